//! Reads RLE as a stream, so that a line may be of any length.

use super::cursor::Cursor;
use super::parallel;
use crate::error::invalid;
use crate::pattern::draft::Draft;
use crate::pattern::source::Source;
use crate::world::tile;
use crate::{Error, Point, Result};

/// How much of the body is searched for runs that would use up all memory.
const BYTES_PREVIEWED: usize = 1 << 20;

/// Whether `line` could be a line of cells.
pub fn looks_like(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or(line).replace(char::is_whitespace, "");
    let is_cells = cells.chars().all(|c| c.is_ascii_digit() || matches!(c, 'b' | 'o'..='y' | 'A'..='X' | '$' | '.'));
    is_two_state(&cells) || is_cells && (cells.contains('$') || line.ends_with('!') && cells.contains(char::is_numeric))
}

/// Whether `line` has a header, or cells that no sentence would be mistaken for.
pub fn is_unmistakable(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or(line).trim();
    is_header(line) || is_two_state(cells) && cells.contains('$')
}

fn is_two_state(cells: &str) -> bool {
    cells.contains(['b', 'o']) && cells.chars().all(|c| c.is_ascii_digit() || "bo$".contains(c))
}

fn is_header(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, _)| ["x", "y", "rule"].contains(&key.trim().to_lowercase().as_str()))
}

/// Where a header, or a whole pattern without one, starts in a line that begins with other words.
pub fn find_after_words(line: &str) -> Option<usize> {
    find_header(line).or_else(|| {
        let first_row_end = line.find('$')?;
        let before_end = first_row_end + line[first_row_end..].find('!')?;
        let words = line[..before_end].trim_end_matches(|c: char| c.is_ascii_digit() || "bo$".contains(c));
        let is_apart = words.ends_with([' ', '`', ']', '>', '"', '\'']) && !words.contains(['$', '=']);
        (is_apart && is_two_state(&line[words.len()..before_end]) && !looks_like(&line[..=before_end]))
            .then_some(words.len())
    })
}

fn find_header(line: &str) -> Option<usize> {
    let x_before = |(equals, _)| Some(line[..equals].trim_end().strip_suffix(['x', 'X'])?.len());
    line.match_indices('=').filter_map(x_before).find(|&at| {
        let tight = line[at..].to_lowercase().replace(char::is_whitespace, "");
        let rest = ["x=", ",y="]
            .iter()
            .try_fold(&*tight, |text, key| Some(text.strip_prefix(key)?.trim_start_matches(char::is_numeric)));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(",rule=") || looks_like(rest))
    })
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    read_header_lines(source, draft)?;
    let line = source.line();
    draft.cells.allow(fewest_tiles(source.peek(BYTES_PREVIEWED)?), 1)?;
    let mut cursor = Cursor::default();
    let has_end_mark = read_body(source, &mut cursor, draft)?;
    if !cursor.has_seen_live_cells && draft.declared_size.is_none() {
        return Err(invalid!("this has no live cells and no header such as \"x = 0, y = 0\", so it is no pattern"));
    }
    if has_end_mark { read_afterword(source, draft) } else { check_whole(&cursor, draft) }?;
    draft.settle_rule().map_err(|error| match error {
        Error::Rule(_) => Error::Pattern { file: String::new(), line, cause: error.into() },
        located => located,
    })
}

fn read_header_lines(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let mut line = String::new();
    while source.peek_line()?.is_some_and(|line| is_header(&line)) {
        source.read_line(&mut line)?;
        // Some web pages turn line breaks into spaces. The cells then follow the header's last value.
        let cells_end = line.find(['$', '!']);
        let last_value = line[..cells_end.unwrap_or(0)].rfind('=').map(|at| line[at + 1..].trim_start());
        let cells = last_value.map_or("", |value| value.trim_start_matches(|c: char| !c.is_whitespace()));
        let header = &line[..line.len() - cells.len()];
        if header.contains(['$', '!']) {
            return Err(invalid!("a line break or a space must part the header from the cells"));
        }
        read_header(header, draft)?;
        if !cells.is_empty() {
            source.unread(cells);
        }
    }
    Ok(())
}

fn read_header(line: &str, draft: &mut Draft) -> Result<()> {
    let lower = line.to_ascii_lowercase();
    let (sizes, rule) = line.split_at(lower.find("rule").unwrap_or(line.len()));
    let number = |key: char| {
        let (_, after) = lower[..sizes.len()].split_once(key)?;
        after.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse::<i64>().ok()
    };
    draft.declared_size = number('x').zip(number('y')).or(draft.declared_size);
    match rule.split_once('=') {
        Some((_, rule)) => draft.set_rule(rule.trim().trim_end_matches(',')),
        None if rule.is_empty() => Ok(()),
        None => Err(invalid!("a header looks like \"x = 3, y = 3, rule = B3/S23\"")),
    }
}

/// Returns whether it ends in a `!`, which is consumed.
fn read_body(source: &mut Source, cursor: &mut Cursor, draft: &mut Draft) -> Result<bool> {
    let mut line = String::new();
    // What other threads could not read is read here, where an error can be given its line.
    let mut bytes_to_read_alone = 0;
    loop {
        if bytes_to_read_alone == 0 {
            bytes_to_read_alone = parallel::read_rows(source, cursor, draft)?;
        }
        let ahead = source.peek(4)?;
        let offered = ahead.len().min(bytes_to_read_alone);
        let (used, outcome) = cursor.read(&ahead[..offered], &draft.states, &mut draft.cells);
        let next = String::from_utf8_lossy(&ahead[used..ahead.len().min(used + 4)]).chars().next();
        bytes_to_read_alone -= used;
        source.consume(used);
        match (outcome, next) {
            (Err(error), _) => {
                source.consume(1);
                return Err(error);
            }
            (Ok(()), None) if used == 0 => return cursor.end_prefix(&mut draft.cells).map(|()| false),
            // The buffer may end inside a character, so look again from here before judging it.
            _ if used > 0 => {}
            (Ok(()), Some('!')) => {
                source.consume(1);
                return Ok(true);
            }
            (Ok(()), Some('#')) => {
                source.read_line(&mut line)?;
                draft.note(line.trim())?;
            }
            // Web pages put no-break and zero-width spaces into what is copied from them.
            (Ok(()), Some(space)) if space.is_whitespace() || space == '\u{200b}' => source.consume(space.len_utf8()),
            (Ok(()), other) => {
                source.consume(1);
                return Err(invalid!("{:?} is not part of the RLE format", other.unwrap_or_default()));
            }
        }
    }
}

/// People leave out the `!`, so its absence alone does not show that cells are missing.
fn check_whole(cursor: &Cursor, draft: &Draft) -> Result<()> {
    let (width, height) = draft.declared_size.unwrap_or_default();
    let Point { x, y } = cursor.at;
    let rows = y + i64::from(x > 0);
    let sign = if rows < height {
        format!("ends after {rows} of its {height} rows")
    } else if cursor.count > 0 || x < width && cursor.is_after_dead_cells {
        "ends within a row".into()
    } else if draft.position.is_some() {
        "was written by a program, as its #CXRLE line shows".into()
    } else {
        return Ok(());
    };
    Err(invalid!("the pattern is cut short: it has no \"!\" at the end, and {sign}"))
}

/// What follows the `!` is kept as comments, unless it is the table of the pattern's rule.
fn read_afterword(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut line, mut blank_lines) = (String::new(), None);
    while source.read_line(&mut line)? {
        // Old files end in Ctrl+Z, or in zeros.
        let text = line.trim_end_matches(|c: char| c.is_whitespace() || c.is_control());
        if draft.take_table_line(text, source.line())? {
            continue;
        } else if text.is_empty() {
            blank_lines = blank_lines.map(|count| count + 1);
            continue;
        }
        (0..blank_lines.unwrap_or(0)).try_for_each(|_| draft.remark(""))?;
        match text.trim_start().split_at_checked(2) {
            Some(("#C" | "#c" | "#N" | "#O", rest)) if rest.is_empty() || rest.starts_with(' ') => {
                draft.note(text.trim_start())?
            }
            _ => draft.remark(if blank_lines.is_none() { text.trim_start() } else { text })?,
        }
        blank_lines = Some(0);
    }
    Ok(())
}

/// A lower bound on the tiles that the start of a body fills. With it, a few long runs that
/// would use up all memory are refused before they have taken any.
fn fewest_tiles(body: &[u8]) -> u64 {
    let (mut tiles, mut widest_in_band, mut in_row) = (0u64, 0, 0u64);
    let (mut count, mut y) = (0u64, 0u64);
    for &byte in body.iter().take_while(|&&byte| !b"!#".contains(&byte)) {
        match byte {
            b'0'..=b'9' => count = count.saturating_mul(10).saturating_add(u64::from(byte - b'0')),
            b'b' | b'.' => count = 0,
            b'$' => {
                let band = y / tile::HEIGHT as u64;
                y = y.saturating_add(std::mem::take(&mut count).max(1));
                widest_in_band = widest_in_band.max(std::mem::take(&mut in_row).div_ceil(tile::WIDTH as u64));
                if y / tile::HEIGHT as u64 > band {
                    tiles = tiles.saturating_add(std::mem::take(&mut widest_in_band));
                }
            }
            b'o' | b'A'..=b'X' => in_row = in_row.saturating_add(std::mem::take(&mut count).max(1)),
            _ => {}
        }
    }
    tiles
}
