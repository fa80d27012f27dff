//! Conway's Game of Life and its relatives, on the GPU or the CPU.
//!
//! A [`Pattern`] is a world at rest, read from a file or made from a [`Bitmap`].
//! A [`Simulation`] runs one on a [`Backend`].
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
// Some internals serve only the window and the command line.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

#[cfg(feature = "window")]
mod app;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
mod error;
mod faults;
mod gpu;
mod memory;
mod pattern;
mod render;
mod rule;
#[cfg(feature = "cli")]
mod signals;
mod simulation;
mod whole_file;
mod world;

pub use error::{Error, Result, RuleError};
pub use gpu::{Gpu, KernelShape};
pub use pattern::{BUILT_IN, BuiltIn, Credits, Format, Overrides, Pattern, Soup};
pub use render::{Colour, Framing, Look, Photographer, THEMES, Theme};
pub use rule::{NAMED_RULES, Neighbourhood, Rule};
pub use simulation::{Backend, Behaviour, Simulation, identify};
pub use world::{Bitmap, Edges, Fill, Point, Rect, Run, Size, Topology, Transform};
