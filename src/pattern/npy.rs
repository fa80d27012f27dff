//! NumPy's `.npy`: a header that is a Python dictionary, and then an array's bytes.

use std::io::{self, Write};

use super::array::{self, ArrayLayout, PIECE};
use super::draft::Draft;
use super::source::Source;
use crate::error::{excerpt, invalid};
use crate::{Bitmap, Rect, Result};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// Only an array of records needs more.
const LONGEST_HEADER: usize = u16::MAX as usize;

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let layout = read_header(source)?;
    let (lines, bytes_per_line) = (layout.line_count(), layout.bytes_per_line());
    let lines_per_piece = PIECE.div_ceil(bytes_per_line);
    for first in (0..lines).step_by(lines_per_piece) {
        let bytes = source.take_bytes(lines_per_piece.min(lines - first) * bytes_per_line, "array")?;
        layout.read_lines(first, bytes, &draft.states.rule, &mut draft.cells)?;
    }
    if !source.peek(1)?.is_empty() {
        return Err(invalid!("more follows the array of {} cells; a file must hold just one", layout.size));
    }
    draft.set_shape_of_array(layout.size);
    Ok(())
}

fn read_header(source: &mut Source) -> Result<ArrayLayout> {
    let bytes_for_length = match source.take_bytes(MAGIC.len() + 2, "header")?[MAGIC.len()] {
        1 => 2,
        2 | 3 => 4,
        version => return Err(invalid!("this is version {version} of .npy, and only 1 to 3 can be read")),
    };
    let length =
        source.take_bytes(bytes_for_length, "header")?.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > LONGEST_HEADER {
        return Err(invalid!("the header is longer than the limit of {LONGEST_HEADER} bytes"));
    }
    let header = String::from_utf8_lossy(source.take_bytes(length, "header")?).into_owned();
    let plain = header.replace(char::is_whitespace, "").replace('"', "'");
    let field = |start: &str, ends: &[char]| Some(plain.split_once(start)?.1.split_once(ends)?.0);
    let fields = || {
        let number_type = field("'descr':", &[',', '}'])?.trim_matches('\'');
        let is_by_column = field("'fortran_order':", &[',', '}'])?.to_lowercase().parse().ok()?;
        // Python 2 wrote an L after some numbers.
        let sides =
            field("'shape':(", &[')'])?.split_terminator(',').map(|side| side.trim_end_matches('L').parse().ok());
        Some(ArrayLayout::new(number_type, &sides.collect::<Option<Vec<_>>>()?, is_by_column))
    };
    fields().ok_or_else(|| invalid!("the array's header is damaged: {}", excerpt(header.trim())))?
}

/// A byte to a cell.
pub fn write(cells: &Bitmap, frame: Rect, out: &mut dyn Write) -> io::Result<()> {
    // With this padding the cells start 128 bytes in, as they do when NumPy saves them.
    const HEADER_LENGTH: u8 = 118;
    let header =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}", frame.height(), frame.width());
    out.write_all(&[MAGIC, &[1, 0, HEADER_LENGTH, 0]].concat())?;
    writeln!(out, "{header:0$}", usize::from(HEADER_LENGTH) - 1)?;
    array::try_for_each_piece(cells, frame, |states| out.write_all(states))
}
