//! What is kept about each tile so that counting and zooming out need not read its cells.

use bytemuck::{Pod, Zeroable};

use super::tile::{self, Bitplane, HEIGHT, WIDTH};
use super::{Point, Rect};

/// A summary counts the cells in this many blocks across and down.
pub const BLOCKS: usize = 4;
pub const BLOCK_WIDTH: usize = WIDTH / BLOCKS;
pub const BLOCK_HEIGHT: usize = HEIGHT / BLOCKS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    /// The occupied cells of each block, row by row.
    pub counts: [[u16; BLOCKS]; BLOCKS],
    /// The occupied cells' left, top, right and bottom, the last two exclusive. 0 if there are none.
    extent: [u8; 4],
    /// The cells in odd states, which are the live ones under History and Super.
    pub odd: u32,
}

impl Summary {
    #[inline(always)]
    pub fn of(tile: &[Bitplane]) -> Self {
        let occupied = tile::occupied(tile);
        let mut summary = Self::default();
        let Some(bounds) = bounds(&occupied) else { return summary };
        summary.extent = [bounds.min.x, bounds.min.y, bounds.end.x, bounds.end.y].map(|edge| edge as u8);
        for block in bounds.blocks(BLOCK_WIDTH as i64, BLOCK_HEIGHT as i64).points() {
            let mask = tile::column_mask(block.x * BLOCK_WIDTH as i64, (block.x + 1) * BLOCK_WIDTH as i64)[0];
            // A block has seven bits of each word, so one word can take all four and be counted once.
            let mut count = 0;
            for y in (0..BLOCK_HEIGHT).map(|y| block.y as usize % BLOCKS * BLOCK_HEIGHT + y) {
                let packed =
                    (0..4).fold(0, |bits, word| bits | (occupied.0[word][y] & mask).rotate_left(8 * word as u32));
                count += packed.count_ones();
            }
            summary.counts[block.y as usize][block.x as usize] = count as u16;
        }
        summary.odd = if tile.len() == 1 { summary.population() } else { tile[0].count() } as u32;
        summary
    }

    pub fn is_empty(&self) -> bool {
        self.extent == [0; 4]
    }

    pub fn population(&self) -> u64 {
        self.counts.as_flattened().iter().map(|&count| u64::from(count)).sum()
    }

    /// The occupied cells' bounds, if the tile is at `position`.
    pub fn bounds(&self, position: Point) -> Option<Rect> {
        let [left, top, right, bottom] = self.extent.map(i64::from);
        let bounds = Rect { min: Point::new(left, top), end: Point::new(right, bottom) };
        (!self.is_empty()).then(|| bounds.moved(tile::cells_of(position).min))
    }
}

/// The smallest rectangle around a bitplane's set bits.
#[inline(always)]
pub fn bounds(bitplane: &Bitplane) -> Option<Rect> {
    let [a, b, c, d] = &bitplane.0;
    let mut rows = 0u128;
    for first in (0..HEIGHT).step_by(32) {
        let used = |y: usize| u32::from(a[first + y] | b[first + y] | c[first + y] | d[first + y] != 0) << y;
        rows |= u128::from((0..32).fold(0, |bits, y| bits | used(y))) << first;
    }
    let columns = tile::to_plain([a, b, c, d].map(|word| word.iter().fold(0, |bits, row| bits | row)));
    let min = Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into());
    Some(Rect::spanning(min, Point::new(columns.checked_ilog2()?.into(), rows.ilog2().into())))
}
