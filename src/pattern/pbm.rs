//! Netpbm's bitmaps, as digits (`P1`) or as bits (`P4`). Black, which is 1, is alive.

use super::draft::Draft;
use super::source::Source;
use crate::error::invalid;
use crate::{Point, Result};

/// Whether `line` starts any of Netpbm's formats.
pub fn looks_like(line: &str) -> bool {
    let magic = line.split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or(line);
    let is_followed_by_words = line[magic.len()..].trim_start().starts_with(char::is_alphabetic);
    matches!(magic.as_bytes(), [b'P', b'1'..=b'6']) && !is_followed_by_words
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    next_symbol(source)?;
    let is_packed = match next_byte(source)? {
        Some(b'1') => false,
        Some(b'4') => true,
        _ => {
            return Err(invalid!("this picture has greys or colours; only black-and-white PBM (P1 or P4) can be read"));
        }
    };
    let (width, height) = (read_side(source)?, read_side(source)?);
    draft.declared_size = Some((width, height));
    let cells_per_symbol = if is_packed { 8 } else { 1 };
    for y in 0..height {
        for x in (0..width).step_by(cells_per_symbol) {
            let bits = match if is_packed { next_byte(source)? } else { next_symbol(source)? } {
                None => return Err(invalid!("the picture is cut short: it ends after {y} of its {height} rows")),
                Some(byte) if is_packed => (byte & !u8::MAX.unbounded_shr((width - x).min(8) as u32)).reverse_bits(),
                Some(digit @ (b'0' | b'1')) => digit - b'0',
                Some(other) => return Err(invalid!("{:?} is not a cell: PBM has 0 and 1", char::from(other))),
            };
            draft.cells.set_alive(Point::new(x, y), bits.into())?;
        }
    }
    match next_symbol(source)? {
        Some(_) => Err(invalid!("the picture has more cells than the {width}x{height} in its header")),
        None => Ok(()),
    }
}

/// Also takes the one space that follows.
fn read_side(source: &mut Source) -> Result<i64> {
    let (mut side, mut byte) = (0i64, next_symbol(source)?);
    while let Some(digit @ b'0'..=b'9') = byte {
        side = side.saturating_mul(10).saturating_add((digit - b'0').into());
        byte = next_byte(source)?;
    }
    match byte {
        Some(space) if space.is_ascii_whitespace() && (1..=Point::LIMIT).contains(&side) => Ok(side),
        _ => Err(invalid!("a PBM header gives a width and a height, from 1 to the limit of 2^60")),
    }
}

/// The next byte that is no space and in no comment.
fn next_symbol(source: &mut Source) -> Result<Option<u8>> {
    loop {
        match next_byte(source)? {
            Some(b'#') => _ = source.read_line(&mut String::new())?,
            Some(space) if space.is_ascii_whitespace() => {}
            symbol => return Ok(symbol),
        }
    }
}

fn next_byte(source: &mut Source) -> Result<Option<u8>> {
    let byte = source.peek(1)?.first().copied();
    source.consume(byte.is_some().into());
    Ok(byte)
}
