//! Plaintext: `!` comments, then a picture in dots and `O`s.

use std::io::{self, Read, Write};

use super::Pattern;
use super::read::Draft;
use super::source::Source;
use super::write::write_credits;
use crate::error::invalid;
use crate::{Point, Result};

pub fn is_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| ".oO*".contains(c))
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut line, mut y) = (String::new(), 0);
    while source.read_line(&mut line)? {
        match line.trim().strip_prefix('!') {
            Some(comment) => draft.remark(comment)?,
            // Blank lines are rows, except before the first.
            None if y == 0 && line.trim().is_empty() => {}
            None => {
                read_row(&line, Point::new(0, y), draft)?;
                y += 1;
            }
        }
    }
    Ok(())
}

/// Reads one row of a picture, whose first cell is at `start`.
pub fn read_row(row: &str, start: Point, draft: &mut Draft) -> Result<()> {
    for (x, symbol) in (0..).zip(row.trim().chars()) {
        match symbol {
            '.' => {}
            'O' | 'o' | '*' => draft.cells.set(start + Point::new(x, 0), 1, 1)?,
            other => {
                return Err(invalid!("{other:?} is not a cell: this format has '.' for dead and 'O' or '*' for alive"));
            }
        }
    }
    Ok(())
}

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    write_credits(&pattern.credits, ["!Name: ", "!Author: ", "!"], out)?;
    let Some(bounds) = pattern.cells.bounds() else { return writeln!(out, ".") };
    let mut out = io::BufWriter::new(out);
    let repeat = |out: &mut io::BufWriter<_>, byte, count| io::copy(&mut io::repeat(byte).take(count), out).map(drop);
    let mut at = bounds.min;
    pattern.cells.try_for_each_run(|run| {
        // An empty row gets a dot, because blank lines get lost in pasting.
        for y in at.y..run.start.y {
            out.write_all(if y == at.y { b"\n" } else { b".\n" })?;
            at.x = bounds.min.x;
        }
        repeat(&mut out, b'.', (run.start.x - at.x) as u64)?;
        at = run.start + Point::new(run.length as i64, 0);
        repeat(&mut out, b'O', run.length)
    })?;
    writeln!(out)?;
    out.flush()
}
