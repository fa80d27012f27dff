//! What is kept in main memory of a world on a GPU, so that it can be replayed if the GPU fails.

use std::time::{Duration, Instant};

use crate::Bitmap;

/// A copy is renewed after this many times what making it took, so copying costs 2% at most.
const LIFETIME_PER_COST: u32 = 50;
const SHORTEST_LIFETIME: Duration = Duration::from_millis(250);

pub struct Spare {
    pub cells: Bitmap,
    pub generation: u64,
    /// The differences applied since, each with its generation.
    pub edits: Vec<(u64, Bitmap)>,
    expires: Instant,
}

impl Spare {
    /// `cost` is what bringing the cells to or from the GPU took.
    pub fn new(cells: Bitmap, generation: u64, cost: Duration) -> Self {
        let mut spare = Self { cells, generation, edits: Vec::new(), expires: Instant::now() };
        spare.extend_life(cost);
        spare
    }

    pub fn extend_life(&mut self, cost: Duration) {
        self.expires = Instant::now() + SHORTEST_LIFETIME.max(LIFETIME_PER_COST * cost);
    }

    /// Whether a world at `generation` should be copied again.
    pub fn is_stale(&self, generation: u64) -> bool {
        (generation != self.generation || !self.edits.is_empty()) && Instant::now() >= self.expires
    }
}
