//! Cells as a rectangle of numbers, laid out as NumPy does in memory and in its files.

use rayon::prelude::*;

use crate::error::{excerpt, invalid};
use crate::world::{BitmapBuilder, tile};
use crate::{BigPoint, BigRect, Bitmap, Cells, Point, Rect, Result, Rule, Size};

/// So that a row always fits in memory.
const LONGEST_SIDE: u32 = 1 << 25;
/// An array spells out every dead cell, so a few gliders far out could fill a disk.
const LARGEST_AREA_ON_THE_PLANE: u64 = 1 << 32;
/// A file passes through memory in pieces of about so many bytes.
pub const PIECE: usize = 4 << 20;

/// How the numbers of a two-dimensional array lie in its bytes.
///
/// ```
/// use teralife::{ArrayLayout, Setup};
///
/// let blinker = Setup::default().read_array(ArrayLayout::new("|u1", &[3, 4], false)?, b"\0\0\0\0\x01\x01\x01\0\0\0\0\0")?;
/// assert_eq!(blinker.rule_text(), "B3/S23:T4,3");
/// # Ok::<(), teralife::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    kind: Kind,
    bytes_per_number: usize,
    is_big_endian: bool,
    pub(super) size: Size,
    is_by_column: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

impl ArrayLayout {
    /// `number_type` is as NumPy spells it, such as `|u1` or `<f8`. `shape` is the rows and the columns.
    /// If it `is_by_column`, as in Fortran, each column's numbers lie together.
    pub fn new(number_type: &str, shape: &[u64], is_by_column: bool) -> Result<Self> {
        let (kind, bytes_per_number) = match number_type.trim_start_matches(['<', '>', '|']).as_bytes() {
            b"b1" => (Kind::Unsigned, b'1'),
            &[b'u', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, bytes),
            &[b'i', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, bytes),
            &[b'f', bytes @ (b'4' | b'8')] => (Kind::Float, bytes),
            _ => {
                return Err(invalid!(
                    "the array's type is {}; cells are booleans, integers, or floats of 32 or 64 bits",
                    excerpt(number_type)
                ));
            }
        };
        let &[height, width] = shape else {
            return Err(invalid!("an array of cells has 2 dimensions, and this has {}", shape.len()));
        };
        let (size, is_big_endian) = (size_within_limit(&BigPoint::new(width, height))?, number_type.starts_with('>'));
        Ok(Self { kind, bytes_per_number: (bytes_per_number - b'0').into(), is_big_endian, size, is_by_column })
    }

    /// How many lines there are, and the cells in each. A line is a row or a column, whichever lies together.
    fn lines(self) -> [usize; 2] {
        let [width, height] = [self.size.width(), self.size.height()].map(|side| side as usize);
        if self.is_by_column { [width, height] } else { [height, width] }
    }

    pub(super) fn line_count(self) -> usize {
        self.lines()[0]
    }

    pub(super) fn bytes_per_line(self) -> usize {
        self.lines()[1] * self.bytes_per_number
    }

    /// Adds the lines in `bytes` to `cells`. They start with the one numbered `first`.
    pub(super) fn read_lines(self, first: usize, bytes: &[u8], rule: &Rule, cells: &mut BitmapBuilder) -> Result<()> {
        let lines = if self.is_by_column { tile::WIDTH } else { tile::HEIGHT };
        let bands = bytes.par_chunks(lines.saturating_mul(self.bytes_per_line())).enumerate();
        // A builder asks for memory only for its own tiles.
        cells.allow_more(bytes.len() / self.bytes_per_number, rule.states())?;
        let bands: Vec<_> = bands.map(|(index, band)| self.read_band(first + index * lines, band, rule)).collect();
        bands.into_iter().try_for_each(|band| cells.absorb(band?))
    }

    fn read_band(self, first: usize, bytes: &[u8], rule: &Rule) -> Result<BitmapBuilder> {
        let (mut cells, mut states) = (BitmapBuilder::default(), vec![0; self.lines()[1]]);
        for (index, line) in (first..).zip(bytes.chunks(self.bytes_per_line())) {
            if !self.read_states(line, rule, &mut states) {
                return Err(self.describe_flaw(index, line, rule));
            }
            let start = if self.is_by_column { Point::new(index as i64, 0) } else { Point::new(0, index as i64) };
            cells.set_states(start, &states, self.is_by_column)?;
        }
        Ok(cells)
    }

    /// False if a number is no state of the `rule`.
    fn read_states(self, bytes: &[u8], rule: &Rule, states: &mut [u8]) -> bool {
        // Each gives its number's lowest byte, and whether that is all of it.
        macro_rules! read {
            ($bits:ty, $narrow:expr) => {{
                let mut are_exact = true;
                for (state, &number) in states.iter_mut().zip(bytes.as_chunks().0) {
                    let bits = if self.is_big_endian {
                        <$bits>::from_be_bytes(number)
                    } else {
                        <$bits>::from_le_bytes(number)
                    };
                    let (narrow, is_exact): (u8, bool) = $narrow(bits);
                    (*state, are_exact) = (narrow, are_exact & is_exact);
                }
                are_exact
            }};
        }
        // Adding 2^52 brings a whole number into the lowest bits, and runs on vectors where a cast would not.
        let of_float = |number: f64| {
            let narrow = (number + (1u64 << 52) as f64).to_bits() as u8;
            (narrow, f64::from(narrow) == number)
        };
        let are_exact = match (self.kind, self.bytes_per_number) {
            (Kind::Float, 4) => read!(u32, |bits| of_float(f32::from_bits(bits).into())),
            (Kind::Float, _) => read!(u64, |bits| of_float(f64::from_bits(bits))),
            (Kind::Signed, 1) => read!(u8, |bits| (bits, bits < 128)),
            (_, 1) => read!(u8, |bits| (bits, true)),
            (_, 2) => read!(u16, |bits| (bits as u8, bits < 256)),
            (_, 4) => read!(u32, |bits| (bits as u8, bits < 256)),
            _ => read!(u64, |bits| (bits as u8, bits < 256)),
        };
        are_exact && u16::from(states.iter().fold(0, |highest, &state| state.max(highest))) < rule.states()
    }

    fn describe_flaw(self, line: usize, bytes: &[u8], rule: &Rule) -> crate::Error {
        let mut numbers = bytes.chunks(self.bytes_per_number);
        let along = numbers.position(|number| !self.read_states(number, rule, &mut [0])).unwrap_or_default();
        let [row, column] = if self.is_by_column { [along, line] } else { [line, along] };
        let states = if rule.states() == 2 {
            "0 and 1".into()
        } else {
            format!("the whole numbers from 0 to {}", rule.states() - 1)
        };
        invalid!("the number at [{row}, {column}] is not a state: {rule} has {states}")
    }
}

fn size_within_limit(BigPoint { x: width, y: height }: &BigPoint) -> Result<Size> {
    let side = |length| u64::try_from(length).ok().filter(|length| (1..=LONGEST_SIDE.into()).contains(length));
    let (width, height) = side(width).zip(side(height)).ok_or_else(|| {
        invalid!(
            "an array of {} cells is past the limits: a side is from 1 to 2^25",
            excerpt(&format!("{width}x{height}"))
        )
    })?;
    Size::new(width, height)
}

/// Fails unless so many cells may be written as an array. Unless someone has chosen the size, the limit is lower.
pub fn size_to_write(size: &BigPoint, is_chosen: bool) -> Result<Size> {
    if !is_chosen && &size.x * &size.y > LARGEST_AREA_ON_THE_PLANE.into() {
        let size = excerpt(&format!("{}x{}", size.x, size.y));
        return Err(invalid!("the pattern spans {size} cells, and the limit for an array is 2^32; name a region"));
    }
    size_within_limit(size)
}

/// The `cells` of `area` with its corner moved to the origin, and where the area then lies.
pub fn framed(cells: Cells, area: &BigRect) -> Result<(Bitmap, Rect)> {
    let size = size_within_limit(&area.size())?;
    let frame = Rect::new(Point::default(), size.width().into(), size.height().into());
    Ok((cells.moved(&(&BigPoint::default() - &area.min))?.into_bitmap()?, frame))
}

/// Visits the states in `area` from top to bottom, some whole rows at a time.
pub fn try_for_each_piece<E>(
    cells: &Bitmap,
    area: Rect,
    mut visit: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let (rows, mut states) = (PIECE.div_ceil(area.width() as usize), Vec::new());
    (area.min.y..area.end.y).step_by(rows).try_for_each(|top| {
        let piece = Rect::new(Point::new(area.min.x, top), area.width(), (area.end.y - top).min(rows as i64));
        states.clear();
        states.resize(piece.area() as usize, 0);
        cells.spell_out(piece, &mut states);
        visit(&states)
    })
}
