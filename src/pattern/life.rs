//! Life 1.05, which is pictures at positions, and Life 1.06, which is a list of coordinates.

use std::io::{self, Write};

use super::draft::Draft;
use super::heading::Heading;
use super::plaintext::Rows;
use super::source::Source;
use crate::error::{excerpt, invalid};
use crate::{BigPoint, Bitmap, Point, Result};

/// Calls `read` with each line that is not a `#` line, and gives those to the draft.
fn read_lines(
    source: &mut Source,
    draft: &mut Draft,
    mut read: impl FnMut(&str, &mut Draft) -> Result<()>,
) -> Result<()> {
    draft.position = Some(BigPoint::default());
    let mut line = String::new();
    while source.read_line(&mut line)? {
        match line.trim() {
            line if line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#life")) => {}
            "#P" => draft.block = Some(Point::default()),
            // In Life 1.05 this means the normal rules.
            "#N" => draft.set_rule("Life")?,
            line if line.starts_with('#') => draft.note(line)?,
            _ => read(&line, draft)?,
        }
    }
    Ok(())
}

pub fn read_105(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut rows, mut at) = (Rows::ahead_in(source)?, Point::default());
    read_lines(source, draft, |row, draft| {
        // As in Golly, a blank line is no row here.
        if !row.trim().is_empty() {
            at = draft.block.take().unwrap_or(at);
            rows.read(row, at, draft)?;
            at.y += 1;
        }
        Ok(())
    })
}

pub fn read_106(source: &mut Source, draft: &mut Draft) -> Result<()> {
    read_lines(source, draft, |line, draft| match Point::read(line) {
        Some(cell) => draft.cells.set(cell?, 1, 1),
        None if line.trim().is_empty() => Ok(()),
        None => Err(invalid!("\"{}\" is not a cell: Life 1.06 has an x and a y on each line", excerpt(line))),
    })
}

pub fn write_106(heading: &Heading, cells: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    heading.write_settings(Point::default(), "#D ", out)?;
    cells.try_for_each_run(|run| {
        (run.start.x..run.start.x + run.length as i64).try_for_each(|x| writeln!(out, "{x} {}", run.start.y))
    })
}
