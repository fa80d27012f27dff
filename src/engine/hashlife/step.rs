//! The generations that one descent runs: a power of two, or fewer than a leaf can.
//!
//! A square of level `L` decides its middle for `2^(L-2)` generations, which is its *full* span. Squares that are
//! too large for the step run only the step. So within a descent, all squares of one level run the same span.

use super::leaves::MOST_GENERATIONS;
use crate::Count;
use crate::world::tree::leaf;

/// The level of a branch whose quarters are leaves.
pub const LOWEST: u32 = leaf::LEVEL + 1;

/// Says for how many generations, and from which parity, a remembered result holds. 0 is no result.
pub type Tag = u32;
/// Tags from here on are not those of results.
pub const FIRST_FREE_TAG: Tag = 1 << 31;

#[derive(Clone, Copy)]
pub struct Step {
    /// The highest level that runs its full span.
    full_up_to: u32,
    /// The span of the lowest level.
    pub fewest: u32,
    /// Only even spans come one after another, so all start on this parity.
    pub odd: bool,
}

impl Step {
    /// For a power of two, or fewer than [`MOST_GENERATIONS`].
    pub fn new(generations: &Count, odd: bool) -> Self {
        let fewest = u32::try_from(generations).map_or(MOST_GENERATIONS, |few| few.min(MOST_GENERATIONS));
        Self { full_up_to: generations.bits() as u32 + 1, fewest, odd }
    }

    #[inline(always)]
    pub fn is_full(self, level: u32) -> bool {
        level <= self.full_up_to
    }

    #[inline(always)]
    pub fn tag(self, level: u32) -> Tag {
        (level.min(self.full_up_to) << 4 | self.fewest) << 1 | Tag::from(self.odd)
    }
}
