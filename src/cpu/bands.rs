//! Sets of rows, eight at a time. The CPU sleeps and skips by band rather than by whole tile.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use crate::world::tile::{HALO, HEIGHT};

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
}

/// Works out marks from bands, without leaving the vector registers until all have been seen.
pub struct Marker<S: Simd> {
    /// For each row within a band, the bands in which it is empty: near the left edge in the low
    /// half, and near the right edge in the high half.
    clear_edges: u16x16<S>,
    /// The same for the whole width.
    clear: u32x8<S>,
    count: u32,
}

impl<S: Simd> Marker<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { clear_edges: u16x16::splat(simd, 0), clear: u32x8::splat(simd, 0), count: 0 }
    }

    /// Takes the union of a band's four words. Bands come from the bottom up.
    #[inline(always)]
    pub fn push(&mut self, words: u32x8<S>) {
        const LEFT: u32 = 0b11 << (HALO / 4);
        let edges: u16x16<S> = (words & (LEFT | LEFT.reverse_bits())).bitcast();
        // A true comparison is -1, so subtracting it shifts in a 1.
        self.clear_edges = self.clear_edges + self.clear_edges - edges.simd_eq(0).to_vector().bitcast::<u16x16<S>>();
        self.clear = self.clear + self.clear - words.simd_eq(0).to_vector().bitcast::<u32x8<S>>();
        self.count += 1;
    }

    /// `first` is the band that came last.
    #[inline(always)]
    pub fn add_to(self, marks: &mut Marks, first: usize) {
        let in_any_row = |clear: u32x8<S>| !clear.as_slice().iter().fold(u32::MAX, |all, row| all & row);
        let (edges, anywhere) = (in_any_row(self.clear_edges.bitcast()), in_any_row(self.clear));
        for (bands, found) in marks.0.iter_mut().zip([edges, anywhere, edges >> 16]) {
            *bands |= ((found & ((1 << self.count) - 1)) << first) as Bands;
        }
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
