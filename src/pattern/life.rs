//! Life 1.05, which is pictures at positions, and Life 1.06, which is a list of coordinates.

use std::io::{self, Write};

use super::read::Draft;
use super::source::Source;
use super::{Pattern, plaintext};
use crate::error::{excerpt, invalid};
use crate::{Point, Result};

/// The position in `text`, if it is two whole numbers.
pub fn cell_in(text: &str) -> Option<Result<Point>> {
    let mut numbers = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).map(|word| {
        use std::num::IntErrorKind::{NegOverflow, PosOverflow};
        word.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
            PosOverflow | NegOverflow => Ok(i64::MAX),
            _ => Err(error),
        })
    });
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) => Some(Point::new(x, y).within_limit()),
        _ => None,
    }
}

/// Calls `read` with each line that is not a `#` line, and gives those to the draft.
fn read_lines(
    source: &mut Source,
    draft: &mut Draft,
    mut read: impl FnMut(&str, &mut Draft) -> Result<()>,
) -> Result<()> {
    draft.position = Some(Point::default());
    let mut line = String::new();
    while source.read_line(&mut line)? {
        match line.trim() {
            line if line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#life")) => {}
            "#P" => draft.block = Some(Point::default()),
            line if line.starts_with('#') => draft.note(line)?,
            line => read(line, draft)?,
        }
    }
    Ok(())
}

pub fn read_105(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let mut at = Point::default();
    read_lines(source, draft, |row, draft| {
        // As in Golly, a blank line is no row here.
        if !row.is_empty() {
            at = draft.block.take().unwrap_or(at);
            plaintext::read_row(row, at, draft)?;
            at.y += 1;
        }
        Ok(())
    })
}

pub fn read_106(source: &mut Source, draft: &mut Draft) -> Result<()> {
    read_lines(source, draft, |line, draft| match cell_in(line) {
        Some(cell) => draft.cells.set(cell?, 1, 1),
        None if line.is_empty() => Ok(()),
        None => Err(invalid!("\"{}\" is not a cell: Life 1.06 has an x and a y on each line", excerpt(line))),
    })
}

pub fn write_106(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    pattern.cells.try_for_each_run(|run| {
        (run.start.x..run.start.x + run.length as i64).try_for_each(|x| writeln!(out, "{x} {}", run.start.y))
    })
}
