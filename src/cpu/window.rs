//! A tile with its halo, as a pass holds it in the cache.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::rule::logic::sheet::{Cells, CellsMut, Sheet};
use crate::rule::logic::{Row, counting, each_word};
use crate::world::tile::{HALO, HEIGHT};

/// The tile, its halo, and room for the widest vector to run over the end.
const WINDOW_ROWS: usize = HEIGHT + 2 * HALO + 32;

/// One bitplane of a tile with its halo. Each generation overwrites the last one row higher up,
/// which is safe in place, so after `g` of them the tile's first row has the index `HALO - g`.
///
/// ```text
/// index                  at the start         after one generation
/// 0                      halo row -8          halo row -7
/// HALO - 1               halo row -1          the tile's row 0
/// HALO                   the tile's row 0     the tile's row 1
/// HALO + HEIGHT          halo row 128         halo row 129
/// 2 HALO + HEIGHT - 1    halo row 135         no longer right, and nor is the one before
/// ```
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Window(pub [[u32; WINDOW_ROWS]; 4]);

impl Window {
    pub const EMPTY: Self = Self([[0; WINDOW_ROWS]; 4]);

    /// One generation of Life in these `rows`.
    #[inline(always)]
    pub fn run_life<S: Simd>(&mut self, simd: S, rows: Range<usize>) {
        let (mut row, end) = (rows.start, rows.end.min(HEIGHT + 2 * HALO));
        #[cfg(target_arch = "x86_64")]
        if let Some(gates) = simd.level().as_avx512() {
            while row < end {
                self.store(row, crate::rule::logic::ternary::life(gates, self.rows_from(gates, row)));
                row += S::u32s::LEN;
            }
        }
        while row < end {
            self.store(row, counting::life(self.rows_from(simd, row)));
            row += S::u32s::LEN;
        }
    }

    #[inline(always)]
    fn rows_from<S: Simd>(&self, simd: S, row: usize) -> [Row<S::u32s>; 3] {
        [self.load(simd, row), self.load(simd, row + 1), self.load(simd, row + 2)]
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, row: usize) -> Row<S::u32s> {
        each_word!(word => S::u32s::from_slice(simd, &self.0[word][row..][..S::u32s::LEN]))
    }

    #[inline(always)]
    fn store<S: Simd, V: SimdBase<S, Element = u32>>(&mut self, row: usize, cells: Row<V>) {
        each_word!(word => cells[word].store_slice(&mut self.0[word][row..][..V::LEN]));
    }
}

/// Some `rows` of each window.
pub struct Windows<'a, S: Simd> {
    pub simd: S,
    pub all: &'a mut [Window],
    pub rows: Range<usize>,
}

impl<S: Simd> Cells<S::u32s> for Windows<'_, S> {
    #[inline(always)]
    fn load(&self, row: usize, bitplane: usize) -> Row<S::u32s> {
        self.all[bitplane].load(self.simd, self.rows.start + row.min(2))
    }
}

impl<S: Simd> CellsMut<S::u32s> for Windows<'_, S> {
    #[inline(always)]
    fn store(&mut self, bitplane: usize, cells: Row<S::u32s>) {
        self.all[bitplane].store::<S, _>(self.rows.start, cells);
    }
}

impl<S: Simd> Sheet<S::u32s> for Windows<'_, S> {
    #[inline(always)]
    fn restarted(&mut self) -> impl Sheet<S::u32s> {
        Windows { simd: self.simd, all: &mut *self.all, rows: self.rows.clone() }
    }

    /// The second bound spares the loads their checks.
    #[inline(always)]
    fn has_rows(&self) -> bool {
        self.rows.start < self.rows.end.min(HEIGHT + 2 * HALO)
    }

    #[inline(always)]
    fn move_down(&mut self) {
        self.rows.start += S::u32s::LEN;
    }
}
