//! Conway's Game of Life and its relatives, on the GPU or the CPU.
//!
//! A [`Pattern`] is a world at rest, read from a file or made from a [`Bitmap`].
//! A [`Simulation`] runs one on a [`Backend`]. For worlds that are larger than memory or beyond 64 bits,
//! start from a [`Snapshot`]. Where calls must not block, use a [`World`].
//!
//! ```
//! use teralife::{Backend, Pattern, Simulation};
//!
//! let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
//! let mut world = Simulation::new(r_pentomino, &Backend::Auto)?;
//! world.advance(1103)?;
//! assert_eq!(world.population()?, 116);
//! println!("{}", world.to_pattern()?.to_rle()?);
//! # Ok::<(), teralife::Error>(())
//! ```

#![warn(missing_docs)]

pub mod census;
mod cpu;
mod engine;
mod error;
#[doc(hidden)]
pub mod faults;
mod gpu;
pub mod memory;
mod names;
mod pattern;
pub mod render;
mod rule;
pub mod search;
mod simulation;
pub mod whole_file;
mod wire;
mod world;

/// Whether this build is for a browser, where there are no threads and no files, and nothing may block.
const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");

pub use error::{Error, Result, RuleError, excerpt};
pub use gpu::{Gpu, KernelShape, hide_expected_panics, yardsticks};
pub use names::{BackendName, EdgesName, EngineName};
pub use pattern::{
    ArrayLayout, BUILT_IN, BuiltIn, Credits, EXAMPLES, Format, Overrides, Pattern, Setup, Snapshot, Soup, Start,
};
pub use render::{Colour, Framing, Look, Photographer, THEMES, Theme};
pub use rule::{Annotation, Conditions, NAMED_RULES, Neighbourhood, Rule, add_rule_folder};
pub use simulation::{
    Backend, Behaviour, CellForecast, Footprint, Forecast, Horizon, Options, PasteMode, Simulation, World, identify,
    is_any_gpu_being_prepared,
};
pub use world::sample::{Level, Raster, Samples, Values};
pub use world::{
    BigPoint, BigRect, Bitmap, Cells, Count, Edges, Fill, LIMIT_POWER, Point, Rect, Ribbon, Run, Size, Topology,
    Transform, abbreviated, parse_count, roughly,
};
