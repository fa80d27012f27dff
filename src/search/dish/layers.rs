//! The cells of a dish, and how small clusters are picked out of them.
//!
//! A strip's part of a row is bits 4 to 27 of a word, which leaves room for a halo of 4 on each side. The strip keeps
//! its rows in four lists, by their number modulo 4. So eight consecutive words from each list are 24 rows with their
//! halo, and the rows above and below each are in the same lane of another vector, or else one lane along.

use std::ops::Range;

use super::bands::{BAND_HEIGHT, BANDS, Bands, STRIP_WIDTH, STRIPS};
use crate::world::ones;
use crate::{Point, Rect};

pub const HALO: usize = 4;
pub const INTERIOR: u32 = ((1 << STRIP_WIDTH) - 1) << HALO;
/// The widest and tallest cluster that can be picked.
pub const LARGEST_CLUSTER: usize = 32;
/// The columns that a wide row has to the left of its strip.
const WIDE_MARGIN: usize = 20;
/// How far the words of the strip to the left, its own and the one to the right are shifted into a wide row.
const WIDE_SHIFTS: [usize; 3] =
    [STRIP_WIDTH + HALO - WIDE_MARGIN, WIDE_MARGIN - HALO, WIDE_MARGIN + STRIP_WIDTH - HALO];

/// Word `i` of list `w` is row `4 * i + w - HALO`.
pub type Lists = [[u32; BANDS * BAND_HEIGHT / 4 + 8]; 4];

/// Layers 0 and 1 are read and written in turn. This one has every cell that has lived during a tracing pass.
pub const TRAIL: usize = 2;

/// By strip, and then by layer.
pub struct Layers(pub Box<[[Lists; 3]; STRIPS]>);

/// A box around a cluster.
#[derive(Clone, Copy)]
pub struct Frame {
    strip: usize,
    top: usize,
    bottom: usize,
    /// As bits of the strip's wide rows.
    columns: u64,
}

impl Frame {
    pub fn area(self) -> Rect {
        let left = self.strip * STRIP_WIDTH + self.columns.trailing_zeros() as usize - WIDE_MARGIN;
        let width = self.columns.ilog2() + 1 - self.columns.trailing_zeros();
        Rect::new(Point::new(left as i64, self.top as i64), width.into(), (self.bottom + 1 - self.top) as i64)
    }
}

fn words_of(band: usize) -> Range<usize> {
    band * BAND_HEIGHT / 4 + 1..(band + 1) * BAND_HEIGHT / 4 + 1
}

impl Layers {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn word(&mut self, layer: usize, strip: usize, y: usize) -> &mut u32 {
        &mut self.0[strip][layer][y % 4][y / 4 + 1]
    }

    /// The 64 cells around the strip's part of a row.
    #[inline(always)]
    fn wide_row(&self, layer: usize, strip: usize, y: usize) -> u64 {
        let word = |strip: usize| u64::from(self.0[strip][layer][y % 4][y / 4 + 1]);
        word(strip - 1) >> WIDE_SHIFTS[0] | word(strip) << WIDE_SHIFTS[1] | word(strip + 1) << WIDE_SHIFTS[2]
    }

    #[inline(always)]
    pub fn is_empty(&self, layer: usize, strip: usize, band: usize) -> bool {
        self.0[strip][layer].iter().flat_map(|list| &list[words_of(band)]).fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn clear(&mut self, layer: usize, strip: usize, band: usize) {
        self.0[strip][layer].iter_mut().for_each(|list| list[words_of(band)].fill(0));
    }

    /// Flips the cells of `rows`, whose first column and row are at `corner`.
    pub fn toggle(&mut self, layer: usize, corner: Point, rows: &[u32]) {
        for (y, &row) in (corner.y as usize..).zip(rows) {
            let (mut strip, mut wide) =
                (corner.x as usize / STRIP_WIDTH, u64::from(row) << (corner.x as usize % STRIP_WIDTH));
            while wide != 0 {
                *self.word(layer, strip, y) ^= (wide as u32) << HALO & INTERIOR;
                (strip, wide) = (strip + 1, wide >> STRIP_WIDTH);
            }
        }
    }

    /// Grows a box from a band's first cell until no other is in contact with it, unless it outgrows `largest`.
    #[inline(always)]
    pub fn frame(&mut self, layer: usize, strip: usize, band: usize, largest: usize) -> Option<Frame> {
        let mut rows = (band * BAND_HEIGHT..(band + 1) * BAND_HEIGHT).map(|y| (y, *self.word(layer, strip, y)));
        let (y, word) = rows.find(|&(_, word)| word != 0)?;
        let (mut top, mut bottom, mut columns) = (y, y, 1u64 << (word.trailing_zeros() as usize + WIDE_SHIFTS[1]));
        loop {
            let (reach, before) = (columns | columns << 1 | columns << 2 | columns >> 1 | columns >> 2, (top, columns));
            let mut y = top - 2;
            while y <= bottom + 2 {
                let found = self.wide_row(layer, strip, y) & reach;
                (top, bottom) = if found != 0 { (top.min(y), bottom.max(y)) } else { (top, bottom) };
                (columns, y) = (columns | found, y + 1);
            }
            let (left, right) = (columns.trailing_zeros() as usize, columns.ilog2() as usize);
            if left < 2 || right > 61 || (right - left).max(bottom - top) >= largest {
                return None;
            }
            columns = (2 << right) - (1 << left);
            if (top, columns) == before {
                return Some(Frame { strip, top, bottom, columns });
            }
        }
    }

    /// The frame's cells that are in both layers, as rows with the first column in the lowest bit.
    #[inline(always)]
    pub fn read<'a>(
        &mut self,
        frame: Frame,
        [one, other]: [usize; 2],
        rows: &'a mut [u32; LARGEST_CLUSTER],
    ) -> &'a [u32] {
        let Frame { strip, top, bottom, columns } = frame;
        for (y, row) in (top..bottom + 1).zip(rows.iter_mut()) {
            let cells = self.wide_row(one, strip, y) & self.wide_row(other, strip, y) & columns;
            *row = (cells >> columns.trailing_zeros()) as u32;
        }
        &rows[..bottom + 1 - top]
    }

    #[inline(always)]
    pub fn erase(&mut self, Frame { strip, top, bottom, columns }: Frame, layer: usize) {
        for y in top..bottom + 1 {
            *self.word(layer, strip - 1, y) &= !(columns << WIDE_SHIFTS[0]) as u32;
            *self.word(layer, strip, y) &= !(columns >> WIDE_SHIFTS[1]) as u32;
            *self.word(layer, strip + 1, y) &= !(columns >> WIDE_SHIFTS[2]) as u32;
        }
    }

    /// The cells of a layer that lie in those `bands`.
    pub fn cells(&mut self, layer: usize, bands: &Bands) -> Vec<Point> {
        let mut cells = Vec::new();
        for (strip, band) in bands.each() {
            for y in band * BAND_HEIGHT..(band + 1) * BAND_HEIGHT {
                let bits = ones((*self.word(layer, strip, y)).into());
                cells.extend(bits.map(|bit| Point::new((strip * STRIP_WIDTH + bit - HALO) as i64, y as i64)));
            }
        }
        cells
    }
}
