//! Sets of rows, eight at a time. The CPU sleeps and skips by band rather than by whole tile.

use std::ops::Range;

use crate::world::tile::{self, HALO, HEIGHT, WIDTH};

/// The rows in a band. In one pass, a change reaches no further than the next band.
pub const ROWS: usize = HALO;
pub const PER_TILE: usize = HEIGHT / ROWS;

/// One bit for each band of a tile, the top one lowest.
pub type Bands = u16;
pub const ALL: Bands = Bands::MAX;

/// The bands in which something was seen: near the left edge, anywhere, and near the right edge.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks(pub [Bands; 3]);

impl Marks {
    pub const EVERYWHERE: Self = Self([ALL; 3]);

    pub fn anywhere(self) -> Bands {
        self.0[1]
    }

    /// Marks `band` from the union of all the words in it.
    #[inline(always)]
    pub fn note(&mut self, band: usize, union: u32) {
        let [left, right] = [0, WIDTH - HALO].map(|x| tile::column_mask(x as i64, (x + HALO) as i64)[0]);
        for (bands, mask) in self.0.iter_mut().zip([left, u32::MAX, right]) {
            *bands |= Bands::from(union & mask != 0) << band;
        }
    }

    pub fn keep_only(&mut self, keep: Bands) {
        self.0.iter_mut().for_each(|bands| *bands &= keep);
    }
}

/// From the first set bit to one past the last.
pub fn span(bits: u32) -> Range<usize> {
    bits.trailing_zeros() as usize..(u32::BITS - bits.leading_zeros()) as usize
}

/// The positions of the set bits.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
