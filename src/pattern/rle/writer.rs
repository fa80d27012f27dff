//! Writes RLE, a few strips at a time on all cores.

use std::convert::Infallible;
use std::io::{self, Write};

use rayon::prelude::*;

use super::LETTERS;
use crate::pattern::heading::Heading;
use crate::world::Strip;
use crate::{BigPoint, Bitmap, Point, Rect};

/// With room for the `!` at the end, lines stay within the customary 70.
const LINE_WIDTH: usize = 69;

pub fn write(heading: &Heading, cells: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    let bounds = cells.bounds().unwrap_or(Rect::new(Point::default(), 0, 0));
    // Golly looks for this line only at the very top.
    let BigPoint { x, y } = &heading.offset + &bounds.min.into();
    write!(out, "#CXRLE Pos={x},{y}")?;
    if heading.generation.bits() > 0 {
        write!(out, " Gen={}", heading.generation)?;
    }
    writeln!(out)?;
    heading.write_credits(["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width(), bounds.height(), heading.rule_text())?;

    let two_states = heading.rule.states() == 2;
    let mut last_row = None;
    for strips in cells.strips().chunks(8 * rayon::current_num_threads()) {
        let encode = |strip| encode(strip, bounds.min.x, two_states);
        let encoded: Vec<_> = strips.par_iter().filter_map(encode).collect();
        for Encoded { first_row, last_row: last, text } in encoded {
            if let Some(above) = last_row.replace(last) {
                writeln!(out, "\n{}$", first_row - above)?;
            }
            out.write_all(&text)?;
        }
    }
    writeln!(out, "!")?;
    heading.write_table("", out)
}

struct Encoded {
    first_row: i64,
    last_row: i64,
    text: Vec<u8>,
}

/// From the strip's first run to its last, if it has any. Rows start in column `left`.
fn encode(strip: &Strip, left: i64, two_states: bool) -> Option<Encoded> {
    let (mut lines, mut first_row, mut at) = (Lines::default(), None, Point::new(left, 0));
    let Ok(()) = strip.try_for_each_run(|run| {
        if first_row.is_none() {
            first_row = Some(run.start.y);
        } else if run.start.y > at.y {
            lines.push((run.start.y - at.y) as u64, b"$");
            at.x = left;
        }
        if run.start.x > at.x {
            lines.push((run.start.x - at.x) as u64, if two_states { b"b" } else { b"." });
        }
        at = run.start + Point::new(run.length as i64, 0);
        match ((run.state - 1) / LETTERS, b'A' + (run.state - 1) % LETTERS) {
            _ if two_states => lines.push(run.length, b"o"),
            (0, letter) => lines.push(run.length, &[letter]),
            (page, letter) => lines.push(run.length, &[b'o' + page, letter]),
        }
        Ok::<(), Infallible>(())
    });
    Some(Encoded { first_row: first_row?, last_row: at.y, text: lines.text })
}

/// Wraps runs into lines, never inside one.
#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    line_start: usize,
}

impl Lines {
    #[inline(always)]
    fn push<const LENGTH: usize>(&mut self, count: u64, tag: &[u8; LENGTH]) {
        let start = self.text.len();
        if count < 100 {
            // In a soup, the number of digits is a coin toss, so this avoids branching on it.
            let (tens, ones) = (b'0' + count as u8 / 10, b'0' + count as u8 % 10);
            self.text.extend_from_slice(&[if count < 10 { ones } else { tens }, ones]);
            self.text.truncate(start + usize::from(count > 1) + usize::from(count > 9));
        } else {
            self.text.extend_from_slice(count.to_string().as_bytes());
        }
        self.text.extend_from_slice(tag);
        if self.text.len() - self.line_start > LINE_WIDTH {
            self.text.insert(start, b'\n');
            self.line_start = start + 1;
        }
    }
}
