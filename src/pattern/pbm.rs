//! Netpbm's bitmaps, as digits (`P1`) or as bits (`P4`). Black, which is 1, is alive.

use std::io::{self, Write};

use super::array;
use super::draft::{Draft, SETTINGS_TAG};
use super::heading::Heading;
use super::source::Source;
use crate::error::invalid;
use crate::{Bitmap, Point, Rect, Result, Size};

/// Before teralife's own comment. No other is read.
const SETTINGS_PREFIX: &str = "#D ";

/// Whether `line` starts any of Netpbm's formats.
pub fn looks_like(line: &str) -> bool {
    let magic = line.split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or(line);
    let is_followed_by_words = line[magic.len()..].trim_start().starts_with(char::is_alphabetic);
    matches!(magic.as_bytes(), [b'P', b'1'..=b'6']) && !is_followed_by_words
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    next_symbol(source, draft)?;
    let read_row = match next_byte(source)? {
        Some(b'1') => read_digits,
        Some(b'4') => read_bits,
        _ => return Err(invalid!("this picture has greys or colours; save it as PNG, or as black-and-white PBM")),
    };
    let size = Size::new(read_side(source, draft)?, read_side(source, draft)?)?;
    draft.set_shape(size);
    (0..size.height().into()).try_for_each(|y| read_row(source, draft, size.width().into(), y))?;
    match next_symbol(source, draft)? {
        Some(_) => Err(invalid!("the picture has more cells than the {size} in its header")),
        None => Ok(()),
    }
}

fn read_digits(source: &mut Source, draft: &mut Draft, width: i64, y: i64) -> Result<()> {
    (0..width).try_for_each(|x| match next_symbol(source, draft)? {
        None => Err(invalid!("the picture is cut short: it ends after {y} rows")),
        Some(digit @ (b'0' | b'1')) => draft.cells.set_alive(Point::new(x, y), (digit - b'0').into()),
        Some(other) => Err(invalid!("{:?} is not a cell: PBM has 0 and 1", char::from(other))),
    })
}

fn read_bits(source: &mut Source, draft: &mut Draft, width: i64, y: i64) -> Result<()> {
    let row = source.take_bytes((width as usize).div_ceil(8), "picture")?;
    (0..).step_by(64).zip(row.chunks(8)).try_for_each(|(x, bytes)| {
        let bits = u64::from_be_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)));
        let padding = u64::MAX.unbounded_shl((width - x).min(64) as u32);
        draft.cells.set_alive(Point::new(x, y), bits.reverse_bits() & !padding)
    })
}

pub fn write(heading: &Heading, cells: &Bitmap, frame: Rect, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "P4")?;
    heading.write_settings(frame.min, SETTINGS_PREFIX, out)?;
    writeln!(out, "{} {}", frame.width(), frame.height())?;
    // The product gathers the lowest bits of eight bytes in the highest one, the first cell leftmost.
    let pack = |states: [u8; 8]| (u64::from_le_bytes(states).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8;
    let mut bits = Vec::new();
    array::try_for_each_piece(cells, frame, |states| {
        bits.clear();
        for (eights, rest) in states.chunks(frame.width() as usize).map(<[u8]>::as_chunks) {
            bits.extend(eights.iter().copied().map(pack));
            bits.extend(rest.first().map(|_| pack(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)))));
        }
        out.write_all(&bits)
    })
}

/// Also takes the one space that follows.
fn read_side(source: &mut Source, draft: &mut Draft) -> Result<u64> {
    let (mut side, mut byte) = (0u64, next_symbol(source, draft)?);
    while let Some(digit @ b'0'..=b'9') = byte {
        side = side.saturating_mul(10).saturating_add((digit - b'0').into());
        byte = next_byte(source)?;
    }
    match byte {
        Some(space) if space.is_ascii_whitespace() => Ok(side),
        _ => Err(invalid!("a PBM header gives a width and a height")),
    }
}

/// The next byte that is no space and in no comment.
fn next_symbol(source: &mut Source, draft: &mut Draft) -> Result<Option<u8>> {
    while source.peek(1)?.first().is_some_and(|&byte| byte == b'#' || byte.is_ascii_whitespace()) {
        if next_byte(source)? == Some(b'#') {
            let mut comment = String::new();
            source.read_line(&mut comment)?;
            comment.insert(0, '#');
            if comment.strip_prefix(SETTINGS_PREFIX).is_some_and(|text| text.starts_with(SETTINGS_TAG)) {
                draft.note(&comment)?;
            }
        }
    }
    next_byte(source)
}

fn next_byte(source: &mut Source) -> Result<Option<u8>> {
    let byte = source.peek(1)?.first().copied();
    source.consume(byte.is_some().into());
    Ok(byte)
}
