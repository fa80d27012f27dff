//! Measurements of a GPU, for benchmarks.

use pollster::block_on;

pub use super::baseline::copy_bandwidth;
use super::{Effort, Plan, baseline, tuner};
use crate::world::tile;
use crate::{Bitmap, Gpu, KernelShape, Rect, Result, Rule};

/// What a pass of one generation moves for each cell: it reads and writes a 16-byte texel for each row of a tile.
pub const BYTES_PER_UPDATE: f64 = 2.0 * 16.0 / tile::WIDTH as f64;

/// Fails unless worlds can run on the GPU.
pub fn check(gpu: &Gpu) -> Result<()> {
    Plan::check(gpu, &Rule::life(), 0).map(drop)
}

/// Measures the adapter afresh, which also renews what is cached about it.
/// Returns the shape that suits it, and how many invocations it takes to keep it busy.
pub fn tune(gpu: &Gpu) -> Result<(KernelShape, u32)> {
    let profile = block_on(tuner::measure(gpu, Effort::full(), |_| true))?;
    profile.save(&gpu.info());
    Ok((profile.tuning.shape(), profile.tuning.busy_invocations))
}

/// Runs Life in the plainest way, on the torus `grid`, whose side is a power of two from 64 up.
/// Returns the time that the generations took, and the cells after them.
pub fn one_cell_per_texel(
    gpu: &Gpu,
    cells: &Bitmap,
    grid: Rect,
    generations: usize,
) -> Result<(std::time::Duration, Bitmap)> {
    block_on(baseline::one_cell_per_texel(gpu, cells, grid, generations))
}
