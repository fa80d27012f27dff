//! Turns tiles into samples for drawing. `shaders/sample.wgsl` does the same on the GPU.

use crate::world::sample::{Level, density};
use crate::world::tile::{self, Bitplane, HALO, HEIGHT};

/// Writes a tile's samples into `values`, whose rows are `stride` apart.
#[inline(always)]
pub fn sample_tile(tile: &[Bitplane], level: Level, values: &mut [u8], stride: usize) {
    let (columns, rows) = level.per_tile();
    if level == Level::CELLS {
        for (y, values) in values.chunks_mut(stride).enumerate().take(rows) {
            values[..columns].copy_from_slice(&tile::states_in_row(tile, y)[HALO..][..columns]);
        }
        return;
    }
    let occupied = tile::occupied(tile);
    for column in 0..columns {
        let mask = tile::column_mask((column as i64) << level.0, (column as i64 + 1) << level.0);
        let mut counts = [0; HEIGHT];
        for (y, count) in counts.iter_mut().enumerate() {
            // A sample has at most four bits of each word, so one word can take them all.
            let packed =
                (0..4).fold(0, |bits, word| bits | (occupied.0[word][y] & mask[word]).rotate_left(8 * word as u32));
            *count = packed.count_ones();
        }
        for halvings in 1..=level.0 {
            for y in 0..HEIGHT >> halvings {
                counts[y] = counts[2 * y] + counts[2 * y + 1];
            }
        }
        for (y, &count) in counts[..rows].iter().enumerate() {
            values[y * stride + column] = density(count.into(), (1 << (2 * level.0)) as f32);
        }
    }
}
