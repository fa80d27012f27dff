//! Turns the runs of an RLE body into cells.

use super::LETTERS;
use crate::error::invalid;
use crate::pattern::draft::States;
use crate::world::BitmapBuilder;
use crate::{Point, Result};

/// Runs up to this long are gathered in a word of 64 cells.
const LONGEST_SHORT_RUN: u64 = 16;

/// A place in a body, which may be in the middle of a run.
#[derive(Clone, Default)]
pub struct Cursor {
    pub at: Point,
    /// The digits that wait for their letter.
    pub count: u64,
    /// A letter from `p` to `y`: the first half of a state, or else a live cell.
    prefix: Option<u8>,
    pub has_seen_live_cells: bool,
    pub is_after_dead_cells: bool,
}

impl Cursor {
    pub fn at_row(y: i64) -> Self {
        Self { at: Point::new(0, y), ..Self::default() }
    }

    /// Returns how many bytes it understood.
    pub fn read(&mut self, bytes: &[u8], states: &States, cells: &mut BitmapBuilder) -> (usize, Result<()>) {
        let mut used = 0;
        while let Some(&byte) = bytes.get(used) {
            let outcome = match byte {
                b'b' | b'o' if self.is_ready_for_short_runs() => self.read_short_runs(&bytes[used..], cells),
                _ => self.read_byte(byte, states, cells).map(usize::from),
            };
            match outcome {
                Ok(count @ 1..) => used += count,
                outcome => return (used, outcome.map(drop)),
            }
        }
        (used, Ok(()))
    }

    fn is_ready_for_short_runs(&self) -> bool {
        self.prefix.is_none() && self.count <= LONGEST_SHORT_RUN && self.at.x < Point::LIMIT - 64
    }

    /// Reads up to a word of two-state cells. In a soup each byte is a coin toss, so nothing branches on which it is.
    #[inline(always)]
    fn read_short_runs(&mut self, bytes: &[u8], cells: &mut BitmapBuilder) -> Result<usize> {
        let (mut used, mut count, mut filled, mut word, mut last_letter) = (0, self.count, 0, 0u64, b'b');
        for &byte in bytes {
            let Symbol { letter, alive, scale, digit } = SYMBOLS[usize::from(byte)];
            if letter | scale == 0 || count > LONGEST_SHORT_RUN || filled >= 64 - LONGEST_SHORT_RUN {
                break;
            }
            let length = count.max(1) * u64::from(letter);
            word |= ((u64::from(alive) << length) - u64::from(alive)) << filled;
            filled += length;
            count = count * u64::from(scale) + u64::from(digit);
            last_letter = std::hint::select_unpredictable(letter == 1, byte, last_letter);
            used += 1;
        }
        cells.set_alive(self.at, word)?;
        (self.at.x, self.count) = (self.at.x + filled as i64, count);
        self.has_seen_live_cells |= word != 0;
        self.is_after_dead_cells = last_letter == b'b';
        Ok(used)
    }

    #[inline(always)]
    fn read_byte(&mut self, byte: u8, states: &States, cells: &mut BitmapBuilder) -> Result<bool> {
        if self.prefix.is_some() && !byte.is_ascii_uppercase() && !byte.is_ascii_whitespace() {
            self.end_prefix(cells)?;
        }
        match byte {
            b'0'..=b'9' => self.count = self.count.saturating_mul(10).saturating_add(u64::from(byte - b'0')),
            b'b' | b'.' => self.put(0, cells)?,
            b'o' => self.put(1, cells)?,
            b'$' => {
                (self.at, self.is_after_dead_cells) = (Point::new(0, self.at.y + self.take_count(self.at.y)?), false)
            }
            b'p'..=b'y' => self.prefix = Some(byte),
            b'A'..=b'X' => {
                let page = self.prefix.take().map_or(0, |prefix| u64::from(prefix - b'o'));
                self.put(states.meaning(page * u64::from(LETTERS) + u64::from(byte - b'A' + 1))?, cells)?;
            }
            b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn end_prefix(&mut self, cells: &mut BitmapBuilder) -> Result<()> {
        self.prefix.take().map_or(Ok(()), |_| self.put(1, cells))
    }

    #[inline(always)]
    fn put(&mut self, state: u8, cells: &mut BitmapBuilder) -> Result<()> {
        let count = self.take_count(self.at.x)?;
        if state != 0 {
            cells.set(self.at, count as u64, state)?;
        }
        self.at.x += count;
        self.has_seen_live_cells |= state != 0;
        self.is_after_dead_cells = state == 0;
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

/// What a byte of a two-state body does, as numbers to compute with. All are 0 for any other byte.
#[derive(Clone, Copy)]
struct Symbol {
    /// 1 if it ends a run, and 1 if that run is alive.
    letter: u8,
    alive: u8,
    /// The count becomes `scale` times itself, plus `digit`.
    scale: u8,
    digit: u8,
}

const SYMBOLS: [Symbol; 256] = {
    const OTHER: Symbol = Symbol { letter: 0, alive: 0, scale: 0, digit: 0 };
    let mut symbols = [OTHER; 256];
    let mut digit = 0;
    while digit < 10 {
        symbols[(b'0' + digit) as usize] = Symbol { scale: 10, digit, ..OTHER };
        digit += 1;
    }
    symbols[b'b' as usize] = Symbol { letter: 1, ..OTHER };
    symbols[b'o' as usize] = Symbol { letter: 1, alive: 1, ..OTHER };
    symbols[b'\n' as usize] = Symbol { scale: 1, ..OTHER };
    symbols[b'\r' as usize] = Symbol { scale: 1, ..OTHER };
    symbols
};
