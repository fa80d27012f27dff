//! Plaintext: `!` comments, then a picture in dots and `O`s, or in other symbols that people use.

use std::io::{self, Write};

use super::draft::Draft;
use super::heading::Heading;
use super::source::Source;
use crate::error::invalid;
use crate::{Bitmap, Point, Result};

const DEAD: [char; 3] = ['.', '·', '□'];
/// A picture keeps to one of these. With two, one might be meant for the dead.
const LIVE: [&str; 4] = ["Oo*", "Xx", "#", "■█"];

/// Which entry of [`LIVE`] has `symbol`.
fn family_of(symbol: char) -> Option<usize> {
    LIVE.iter().position(|family| family.contains(symbol))
}

pub fn is_row(line: &str) -> bool {
    let mut symbols = line.chars().filter(|symbol| !symbol.is_whitespace()).peekable();
    symbols.peek().is_some() && symbols.all(|symbol| DEAD.contains(&symbol) || family_of(symbol).is_some())
}

/// Whether `line` is a row with no live cell but `#`.
pub fn is_row_of_hashes(line: &str) -> bool {
    is_row(line) && line.chars().all(|symbol| symbol == '#' || family_of(symbol).is_none())
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut rows, mut line, mut y) = (Rows::ahead_in(source)?, String::new(), 0);
    while source.read_line(&mut line)? {
        if line.trim_start().starts_with('!') {
            draft.note(line.trim())?;
        } else {
            rows.read(&line, Point::new(0, y), draft)?;
            y += 1;
        }
    }
    Ok(())
}

/// Reads the rows of one picture, which must agree on what their symbols mean.
pub struct Rows {
    /// Where spaces are the dead cells, the margin that all rows share.
    margin_of_spaces: Option<String>,
    /// Otherwise, how far the last row was indented, and how many there have been.
    indent: usize,
    count: u64,
    live: Option<char>,
}

impl Rows {
    /// For the picture that comes next. One with no dots has spaces for its dead cells.
    pub fn ahead_in(source: &mut Source) -> Result<Self> {
        let ahead = source.peek_lines()?;
        let rows = || ahead.iter().filter(|line| is_row(line));
        let shortest_margin =
            rows().map(|row| &row[..row.len() - row.trim_start().len()]).min_by_key(|margin| margin.len());
        let margin_of_spaces = shortest_margin.filter(|_| !rows().any(|row| row.contains(DEAD))).map(str::to_owned);
        Ok(Self { margin_of_spaces, indent: 0, count: 0, live: None })
    }

    /// Reads the row whose first cell is at `start`.
    pub fn read(&mut self, line: &str, start: Point, draft: &mut Draft) -> Result<()> {
        let line = line.trim_end();
        let row = match &self.margin_of_spaces {
            _ if line.is_empty() => return Ok(()),
            Some(margin) => line.strip_prefix(margin).unwrap_or(line),
            None => self.without_indent(line)?,
        };
        // Dotted pictures are often printed with a space after each cell.
        let is_spaced = self.margin_of_spaces.is_none() && row.chars().skip(1).step_by(2).all(char::is_whitespace);
        let (mut word, mut last_word) = (0, 0);
        for (x, symbol) in (0..).zip(row.chars().step_by(1 + usize::from(is_spaced))) {
            // On a soup a branch would be a coin toss, so the common symbols take none.
            let is_live = self.live == Some(symbol);
            let is_live = if is_live | (symbol == '.') { is_live } else { self.is_live(symbol)? };
            word |= u64::from(is_live) << (x % 64);
            if x % 64 == 63 {
                draft.cells.set_alive(start + Point::new(x - 63, 0), std::mem::take(&mut word))?;
            }
            last_word = x - x % 64;
        }
        draft.cells.set_alive(start + Point::new(last_word, 0), word)
    }

    fn without_indent<'a>(&mut self, line: &'a str) -> Result<&'a str> {
        let indent = line.chars().take_while(|symbol| symbol.is_whitespace()).count();
        // Copying often leaves the first row's indent behind.
        if self.count > 0 && indent != self.indent && (self.count, self.indent) != (1, 0) {
            return Err(invalid!("the rows are indented unevenly: use dots or spaces for dead cells, but not both"));
        }
        (self.indent, self.count) = (indent, self.count + 1);
        Ok(line.trim_start())
    }

    fn is_live(&mut self, symbol: char) -> Result<bool> {
        if DEAD.contains(&symbol) || [' ', '\u{a0}'].contains(&symbol) && self.margin_of_spaces.is_some() {
            return Ok(false);
        }
        match (family_of(symbol), self.live.replace(symbol)) {
            (None, _) => Err(invalid!("{symbol:?} is not a cell: a picture has '.' for dead and 'O' or '*' for alive")),
            (family, Some(earlier)) if family != family_of(earlier) => Err(invalid!(
                "both {earlier:?} and {symbol:?} stand for cells: use '.' for dead and one symbol for alive"
            )),
            _ => Ok(true),
        }
    }
}

pub fn write(heading: &Heading, cells: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    heading.write_credits(["!Name: ", "!Author: ", "!"], out)?;
    let bounds = cells.bounds();
    heading.write_settings(bounds.map_or(Point::default(), |bounds| bounds.min), "!", out)?;
    let Some(bounds) = bounds else { return writeln!(out, ".") };
    let mut out = io::BufWriter::new(out);
    let repeat = |out: &mut io::BufWriter<_>, symbols: &[u8; 64], count: u64| {
        (0..count / 64).try_for_each(|_| out.write_all(symbols))?;
        out.write_all(&symbols[..(count % 64) as usize])
    };
    let mut at = bounds.min;
    cells.try_for_each_run(|run| {
        // An empty row gets a dot, because blank lines get lost in pasting.
        for y in at.y..run.start.y {
            out.write_all(if y == at.y { b"\n" } else { b".\n" })?;
            at.x = bounds.min.x;
        }
        repeat(&mut out, &[b'.'; 64], (run.start.x - at.x) as u64)?;
        at = run.start + Point::new(run.length as i64, 0);
        repeat(&mut out, &[b'O'; 64], run.length)
    })?;
    writeln!(out)?;
    out.flush()
}
