//! Grids of states, as NumPy, R and spreadsheets save or print them.

use super::draft::Draft;
use super::source::Source;
use crate::error::{excerpt, invalid};
use crate::{Point, Result, Size};

/// The rows in a line. There can be several if each is in brackets.
fn rows_in(line: &str) -> impl Iterator<Item = &str> {
    let is_bracketed = line.contains([']', '[']);
    let rows = line.split(']').map(move |row| match is_bracketed {
        true => row.rsplit('[').next().unwrap_or(row).trim_matches(|c: char| c.is_whitespace() || ",)".contains(c)),
        false => row,
    });
    rows.filter(|row| row.contains('\t') || !row.trim().is_empty())
}

/// Calls `visit` with each of a row's fields, until it fails. A field may be empty.
fn try_for_each_field<E>(row: &str, visit: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
    fn unquoted(field: &str) -> &str {
        field.trim_ascii().trim_matches('"')
    }
    let digits = row.trim();
    match [';', '\t', ','].into_iter().find(|&separator| row.contains(separator)) {
        // Tabs may also be a mere indent.
        Some(separator) if separator != '\t' || !digits.contains([' ', ',']) || digits.contains('\t') => {
            row.split(separator).map(unquoted).try_for_each(visit)
        }
        _ if digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) => {
            (0..digits.len()).map(|at| &digits[at..=at]).try_for_each(visit)
        }
        _ => row
            .split(|c: char| c.is_whitespace() || c == ',')
            .filter(|field| !field.is_empty())
            .map(unquoted)
            .try_for_each(visit),
    }
}

/// An empty field is a dead cell.
fn value_of(field: &str) -> Option<f64> {
    match field {
        "0" | "" | "0.000000000000000000e+00" => Some(0.0),
        "1" | "1.000000000000000000e+00" => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ => field.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

/// How many of the fields in `line` are numbers, and how many are something else but empty.
pub fn count_fields(line: &str) -> (usize, usize) {
    let mut counts = [0; 2];
    for row in rows_in(line) {
        let Ok(()) = try_for_each_field(row, |field| {
            counts[usize::from(value_of(field).is_none())] += usize::from(!field.is_empty());
            Ok::<(), std::convert::Infallible>(())
        });
    }
    counts.into()
}

/// Whether `line` is a row whose first field is a spreadsheet's error, which would pass for a comment.
pub fn starts_with_error_value(line: &str) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"].iter().any(|error| line.starts_with(error))
}

/// Whether the numbers ahead are Life 1.06 without its first line.
pub fn lists_positions(source: &mut Source) -> Result<bool> {
    let ahead = source.peek_lines()?;
    let lines = ahead.iter().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let Some(cells) = lines.map(|line| Point::read(line)).collect::<Option<Vec<_>>>() else { return Ok(false) };
    let Ok(mut cells) = cells.into_iter().collect::<Result<Vec<_>>>() else { return Ok(true) };
    if cells.iter().any(|cell| (cell.x | cell.y) >> 1 != 0) {
        return Ok(true);
    }
    cells.sort_unstable();
    if cells.is_empty() || cells.array_windows().any(|[a, b]| a == b) {
        return Ok(false);
    }
    Err(invalid!(
        "these numbers could be positions or a grid two cells wide: put \"#Life 1.06\" above positions, or add a column of 0 to a grid"
    ))
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let labels = Labels::of(&source.peek_lines()?, draft.states.rule.states());
    let (mut line, mut at) = (String::new(), Point::new(0, -i64::from(labels.in_first_row)));
    let (mut width, mut has_empty_fields) = (None, false);
    while source.read_line(&mut line)? {
        if line.trim_start().starts_with('#') && !starts_with_error_value(&line) {
            draft.note(line.trim())?;
            continue;
        }
        for row in rows_in(&line) {
            at.x = -i64::from(labels.in_first_column);
            try_for_each_field(row, |field| {
                has_empty_fields |= field.is_empty() && at.x.min(at.y) >= 0;
                if at.x.min(at.y) >= 0 {
                    put(field, at, draft)?;
                }
                at.x += 1;
                Ok::<(), crate::Error>(())
            })?;
            // Where empty fields are the dead cells, editors drop them from the ends of rows.
            let first = if at.y < 0 { at.x } else { *width.get_or_insert(at.x) };
            if at.x != first && !has_empty_fields {
                return Err(invalid!(
                    "this row has {} cells and the first has {first}: the grid is uneven or cut short",
                    at.x
                ));
            }
            at.y += 1;
        }
    }
    if let Some(size) = width.and_then(|width| Size::new(width as u64, at.y as u64).ok()) {
        draft.set_shape(size);
    }
    Ok(())
}

#[inline]
fn put(field: &str, cell: Point, draft: &mut Draft) -> Result<()> {
    match value_of(field) {
        Some(0.0) => Ok(()),
        Some(1.0) => draft.cells.set(cell, 1, 1),
        Some(value) if value > 0.0 && value.fract() == 0.0 => {
            draft.cells.set(cell, 1, draft.states.meaning(value as u64)?)
        }
        _ => Err(invalid!("\"{}\" is not a cell: a grid has 0 for dead and 1 for alive", excerpt(field))),
    }
}

/// Whether rows and columns are numbered, as a data frame saves them.
struct Labels {
    in_first_row: bool,
    in_first_column: bool,
}

impl Labels {
    /// Numbers that count up past the rule's states can be nothing else.
    fn of(lines: &[String], states: u16) -> Self {
        let values = |row: &str, most: usize| {
            let mut values = Vec::new();
            _ = try_for_each_field(row, |field| {
                values.push(value_of(field).unwrap_or(f64::NAN));
                if values.len() < most { Ok(()) } else { Err(()) }
            });
            values
        };
        // The first may be the empty corner, or a cell under it.
        let count_up = |values: &[f64]| {
            values.len() > 2
                && values[1..].array_windows().all(|[a, b]| a + 1.0 == *b)
                && [0.0, values[1] - 1.0].contains(&values[0])
                && values[values.len() - 1] >= states.into()
        };
        let rows = || lines.iter().filter(|line| !line.trim_start().starts_with('#')).flat_map(|line| rows_in(line));
        Self {
            in_first_row: rows().next().is_some_and(|row| count_up(&values(row, usize::MAX))),
            in_first_column: count_up(&rows().flat_map(|row| values(row, 1)).collect::<Vec<_>>()),
        }
    }
}
