//! Coordinates, topology, the bit layout and which tiles exist, written once for both steppers.

mod bitmap;
mod builder;
mod geometry;
mod runs;
pub(crate) mod sample;
pub(crate) mod seam;
mod soup;
pub(crate) mod stepper;
pub(crate) mod summary;
pub(crate) mod tile;
pub(crate) mod tile_map;
mod topology;

pub use bitmap::{Bitmap, Transform};
pub(crate) use builder::BitmapBuilder;
pub use geometry::{Point, Rect, Size};
pub use runs::Run;
pub(crate) use runs::Strip;
pub use soup::Fill;
pub use topology::{Edges, Topology};
