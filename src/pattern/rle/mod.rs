//! Run-length encoding, with Golly's extensions for position, generation and many states.

mod cursor;
mod parallel;
mod reader;
mod writer;

pub use reader::{find_after_words, is_unmistakable, looks_like, read};
pub use writer::write;

/// The states that each prefix letter spans.
pub const LETTERS: u8 = 24;
