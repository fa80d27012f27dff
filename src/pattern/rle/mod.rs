//! Run-length encoding, with Golly's extensions for position, generation and many states.

mod reader;
mod writer;

pub use reader::{looks_like, read, read_extension};
pub use writer::write;

/// The states that each prefix letter spans.
const LETTERS: u8 = 24;
