//! One bit of each cell of a large rectangle, arranged so that a vector takes many rows of one column.

use super::lanes::{Aligned, Lane};
use crate::world::tile::{self, Bitplane, HALO, HEIGHT, WIDTH};
use crate::{Point, Rect};

/// The cells to compute, and the columns that they are computed from.
#[derive(Clone, Copy)]
pub struct Layout {
    pub cells: Rect,
    /// The cells with their margin.
    pub window: Rect,
    /// Of a column of the window, and of one of the cells. Both are padded to whole vectors.
    pub rows: usize,
    pub own_rows: usize,
}

impl Layout {
    /// For vectors of so many `lanes`, of which a `group` is handled at a time.
    pub fn new(cells: Rect, margin: i64, lanes: usize, group: usize) -> Self {
        let own_rows = (cells.height() as usize).next_multiple_of(group * lanes);
        let rows = own_rows + (2 * margin as usize).next_multiple_of(lanes);
        Self { cells, window: cells.grown(margin), rows, own_rows }
    }
}

/// Strips as wide as a tile and in its layout, with each word cut into parts of a lane's size.
/// A *line* is one such part for all the rows.
#[derive(Clone)]
pub struct Columns<T> {
    /// The first strip, and the first row.
    start: Point,
    rows: usize,
    lines: Aligned<T>,
}

impl<T: Lane> Columns<T> {
    const PARTS: usize = 32 / T::BITS;

    /// Empty, with lines of so many `rows`.
    pub fn new(cells: Rect, rows: usize) -> Self {
        let strips = tile::touched_by(cells);
        let lines = Aligned::new(strips.width() as usize * 4 * Self::PARTS * rows);
        Self { start: Point::new(strips.min.x, cells.min.y), rows, lines }
    }

    #[inline(always)]
    fn line_start(&self, strip: i64, word: usize, part: usize) -> usize {
        (((strip - self.start.x) as usize * 4 + word) * Self::PARTS + part) * self.rows
    }

    /// Where the line that holds column `x` starts, and the column's bit in it.
    #[inline(always)]
    fn locate(&self, x: i64) -> (usize, u32) {
        let column = x.rem_euclid(WIDTH as i64) as usize + HALO;
        (self.line_start(x.div_euclid(WIDTH as i64), column % 4, column / 4 / T::BITS), (column / 4 % T::BITS) as u32)
    }

    #[inline(always)]
    pub fn column(&self, x: i64) -> (&[T], u32) {
        let (start, bit) = self.locate(x);
        (&self.lines[start..][..self.rows], bit)
    }

    #[inline(always)]
    pub fn column_mut(&mut self, x: i64) -> (&mut [T], u32) {
        let (start, bit) = self.locate(x);
        (&mut self.lines[start..][..self.rows], bit)
    }

    #[inline(always)]
    pub fn set_strip(&mut self, strip: i64, words: &[Vec<u32>; 4]) {
        for (word, bits) in words.iter().enumerate() {
            for part in 0..Self::PARTS {
                let start = self.line_start(strip, word, part);
                for (to, &bits) in self.lines[start..].iter_mut().zip(bits) {
                    *to = T::wrap((bits >> (part * T::BITS)).into());
                }
            }
        }
    }

    /// Sets the bits of the tile at `position`, in the rows that `part` of it has.
    #[inline(always)]
    pub fn copy_to_tile(&self, position: Point, part: Rect, tile: &mut Bitplane) {
        let first = (position.y * HEIGHT as i64 + part.min.y - self.start.y) as usize;
        for (word, rows) in tile.0.iter_mut().enumerate() {
            for piece in 0..Self::PARTS {
                let line = &self.lines[self.line_start(position.x, word, piece) + first..];
                for (to, bits) in rows[part.min.y as usize..part.end.y as usize].iter_mut().zip(line) {
                    *to |= (bits.unsigned() as u32) << (piece * T::BITS);
                }
            }
        }
    }
}
