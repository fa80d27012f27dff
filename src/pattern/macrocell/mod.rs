//! Golly's macrocell format: a quadtree, children first, in which equal subtrees are written once.

mod reader;
mod writer;

pub use reader::read;
pub use writer::{write_bitmap, write_tree};

use crate::Rect;
use crate::world::tree::CENTRE;

/// With two states, the smallest nodes are pictures of 8 x 8 cells.
const PICTURE_LEVEL: u32 = 3;
/// Comes before the root's level in the first line, so that a file cut after a whole subtree is noticed.
const ROOT_LEVEL_TAG: &str = ", root level ";
/// Starts each line of a rule table, which Golly passes over. The digit is the version of this addition.
const TABLE_TAG: &str = "#T1 ";

fn root_square(level: u32) -> Rect {
    Rect::centred(1 << level, 1 << level).moved(CENTRE)
}
