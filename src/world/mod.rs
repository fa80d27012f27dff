//! Coordinates, topology, and the two ways to store cells: tiles and trees.

pub(crate) mod big;
mod bitmap;
mod builder;
mod cells;
mod geometry;
pub(crate) mod paving;
mod runs;
pub(crate) mod sample;
pub(crate) mod seam;
mod soup;
pub(crate) mod stepper;
pub(crate) mod summary;
pub(crate) mod tile;
pub(crate) mod tile_map;
mod topology;
pub(crate) mod tree;

pub use big::{BigPoint, BigRect, Count, LIMIT_POWER, abbreviated, parse_count, roughly};
pub use bitmap::{Bitmap, Transform};
pub(crate) use builder::BitmapBuilder;
pub use cells::Cells;
pub(crate) use cells::Form;
pub use geometry::{Point, Rect, Size};
pub use runs::Run;
pub(crate) use runs::Strip;
pub use soup::Fill;
pub use topology::{Edges, Ribbon, Topology};

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize & 63);
        bits &= bits.wrapping_sub(1);
        place
    })
}
