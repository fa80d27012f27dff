//! Reads RLE as a stream, so that a line may be of any length.

use super::LETTERS;
use crate::pattern::read::Draft;
use crate::pattern::source::Source;

use crate::error::{excerpt, invalid};
use crate::world::tile;
use crate::{Point, Result};

const LOOK_AHEAD: usize = 1 << 20;

/// `start` is the start of a line, in lower case and without spaces.
pub fn looks_like(start: &str) -> bool {
    let cells = start.split('!').next().unwrap_or(start);
    let is_cells = cells.chars().all(|c| c.is_ascii_alphanumeric() || "$.".contains(c));
    let is_two_state = !cells.is_empty() && cells.chars().all(|c| c.is_ascii_digit() || "bo".contains(c));
    is_header(start)
        || is_two_state
        || is_cells && (start.contains('$') || start.ends_with('!') && cells.contains(char::is_numeric))
}

fn is_header(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, _)| ["x", "y", "rule"].contains(&key.trim().to_lowercase().as_str()))
}

/// Reads the `Pos=x,y Gen=n` that follows `#CXRLE`.
pub fn read_extension(fields: &str, draft: &mut Draft) -> Result<()> {
    let fields = fields.split('=').map(str::trim).collect::<Vec<_>>().join("=").replace(", ", ",");
    for (key, value) in fields.split_whitespace().filter_map(|field| field.split_once('=')) {
        if key.eq_ignore_ascii_case("gen") {
            draft.set_generation(value)?;
        } else if key.eq_ignore_ascii_case("pos") {
            let position = crate::pattern::life::cell_in(value)
                .ok_or_else(|| invalid!("position \"{}\" is not x,y", excerpt(value)))?;
            draft.position = Some(position?);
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
    draft.declared_size = number('x').zip(number('y')).filter(|&(x, y)| x.max(y) <= Point::LIMIT);
    match rule.split_once('=') {
        Some((_, rule)) => draft.set_rule(rule.trim().trim_end_matches(',')),
        None if rule.is_empty() => Ok(()),
        None => Err(invalid!("a header looks like \"x = 3, y = 3, rule = B3/S23\"")),
    }
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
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
    draft.cells.allow(fewest_tiles(source.peek(LOOK_AHEAD)?), 1)?;
    let mut cursor = Cursor::default();
    loop {
        let ahead = source.peek(4)?;
        let (used, stop) = cursor.read_cells(ahead, draft);
        let next = String::from_utf8_lossy(&ahead[used..ahead.len().min(used + 4)]).chars().next();
        source.consume(used);
        match (stop, next) {
            (Err(error), _) => {
                source.consume(1);
                return Err(error);
            }
            (Ok(()), None) if used == 0 => return cursor.end_prefix(draft),
            (Ok(()), None) => {}
            (Ok(()), Some('!')) => return Ok(()),
            (Ok(()), Some('#')) => {
                source.read_line(&mut line)?;
                draft.note(line.trim())?;
            }
            // Web pages put no-break and zero-width spaces into what is copied from them.
            (Ok(()), Some(space)) if space.is_whitespace() || space == '\u{200b}' => source.consume(space.len_utf8()),
            // The buffer may end inside a character, so look again from here before judging it.
            (Ok(()), Some(_)) if used > 0 => {}
            (Ok(()), Some(other)) => {
                source.consume(1);
                return Err(invalid!("{other:?} is not part of the RLE format"));
            }
        }
    }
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

#[derive(Default)]
struct Cursor {
    at: Point,
    count: u64,
    /// A letter from `p` to `y`: the first half of a state, or else a live cell.
    prefix: Option<u8>,
}

impl Cursor {
    /// Returns how many bytes it understood.
    fn read_cells(&mut self, bytes: &[u8], draft: &mut Draft) -> (usize, Result<()>) {
        for (index, &byte) in bytes.iter().enumerate() {
            match self.read_byte(byte, draft) {
                Ok(true) => {}
                outcome => return (index, outcome.map(drop)),
            }
        }
        (bytes.len(), Ok(()))
    }

    #[inline(always)]
    fn read_byte(&mut self, byte: u8, draft: &mut Draft) -> Result<bool> {
        if self.prefix.is_some() && !byte.is_ascii_uppercase() && !byte.is_ascii_whitespace() {
            self.end_prefix(draft)?;
        }
        match byte {
            b'0'..=b'9' => self.count = self.count.saturating_mul(10).saturating_add(u64::from(byte - b'0')),
            b'b' | b'.' => self.put(0, draft)?,
            b'o' => self.put(1, draft)?,
            b'$' => self.at = Point::new(0, self.at.y + self.take_count(self.at.y)?),
            b'p'..=b'y' => self.prefix = Some(byte),
            b'A'..=b'X' => {
                let page = self.prefix.take().map_or(0, |prefix| u16::from(prefix - b'o'));
                let state = page * u16::from(LETTERS) + u16::from(byte - b'A' + 1);
                let state =
                    state.try_into().map_err(|_| invalid!("a cell is in state {state}, past the limit of 255"))?;
                self.put(draft.state(state)?, draft)?;
            }
            b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn end_prefix(&mut self, draft: &mut Draft) -> Result<()> {
        self.prefix.take().map_or(Ok(()), |_| self.put(1, draft))
    }

    #[inline(always)]
    fn put(&mut self, state: u8, draft: &mut Draft) -> Result<()> {
        let count = self.take_count(self.at.x)?;
        if state != 0 {
            draft.cells.set(self.at, count as u64, state)?;
        }
        self.at.x += count;
        Ok(())
    }

    #[inline(always)]
    fn take_count(&mut self, from: i64) -> Result<i64> {
        match std::mem::take(&mut self.count).max(1) {
            count if count > (Point::LIMIT - from) as u64 => {
                Err(invalid!("a run is too large: the limit is 2^60 cells"))
            }
            count => Ok(count as i64),
        }
    }
}
