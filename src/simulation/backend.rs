//! Where a simulation runs.

use crate::world::tile;
use crate::{Gpu, KernelShape};

/// Where a simulation runs. Every backend gives the same cells.
#[derive(Clone, Debug, Default)]
pub enum Backend {
    /// On the CPU, until there is enough work to repay starting a hardware GPU, if there is one.
    #[default]
    Auto,
    /// On this GPU, unless and while the world is so small that the CPU is faster.
    Prefer(Gpu),
    /// On the CPU, with no graphics driver.
    Cpu,
    /// On this GPU, which may be a software one.
    Gpu(Gpu, KernelShape),
}

/// A backend as a user names it, before any device is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum BackendName {
    /// A hardware GPU, unless there is none or the CPU would finish first
    #[default]
    Auto,
    /// A GPU, even a software one
    Gpu,
    /// The CPU, with no graphics driver
    Cpu,
}

impl Backend {
    /// On the given GPU, with the default kernel shape.
    pub fn gpu(gpu: Gpu) -> Self {
        Self::Gpu(gpu, KernelShape::default())
    }

    /// Whether so much work, on the CPU at present, should move to a GPU.
    pub(super) fn wants_gpu(&self, awake_tiles: usize, generations: u64) -> bool {
        /// With fewer, launching a pass costs a GPU more than the whole pass costs a CPU.
        const FEWEST_TILES: usize = 8;
        /// With fewer, the gain would be too small to be worth opening a GPU for.
        const FEWEST_TILES_TO_START: usize = 192;
        const GPU_START_SECONDS: f64 = 0.5;
        const CELL_UPDATES_PER_CORE_SECOND: f64 = 1e11;

        let updates = awake_tiles as f64 * tile::CELLS.area() as f64 * generations as f64;
        match self {
            Self::Auto if awake_tiles >= FEWEST_TILES_TO_START => {
                updates / CELL_UPDATES_PER_CORE_SECOND / rayon::current_num_threads() as f64 > GPU_START_SECONDS
            }
            Self::Prefer(_) => awake_tiles >= FEWEST_TILES,
            Self::Auto | Self::Cpu | Self::Gpu(..) => false,
        }
    }
}
