//! A world that the window can come back to.

use std::sync::Arc;

use crate::simulation::Footprint;
use crate::{Pattern, Result, Size, Soup, memory};

#[derive(Clone)]
pub enum Snapshot {
    Stored(Arc<Pattern>),
    /// A soup is made again from its seed, so remembering one takes no memory.
    Recipe(Box<Soup>, Size),
}

impl From<Pattern> for Snapshot {
    fn from(pattern: Pattern) -> Self {
        Self::Stored(pattern.into())
    }
}

impl Snapshot {
    pub fn stored(&self) -> Option<&Arc<Pattern>> {
        if let Self::Stored(pattern) = self { Some(pattern) } else { None }
    }

    pub fn generation(&self) -> u64 {
        self.stored().map_or(0, |pattern| pattern.generation)
    }

    pub fn footprint(&self) -> Footprint {
        match self {
            Self::Stored(pattern) => Footprint::of(pattern),
            Self::Recipe(soup, size) => Footprint::of_soup(soup, *size),
        }
    }

    /// The memory that no other snapshot shares.
    pub fn own_bytes(&self) -> u64 {
        self.stored().filter(|pattern| Arc::strong_count(pattern) == 1).map_or(0, |pattern| pattern.cells.bytes())
    }

    /// Copies the cells only if they are shared.
    pub fn into_pattern(self) -> Result<Pattern> {
        match self {
            Self::Stored(pattern) => Arc::try_unwrap(pattern)
                .or_else(|shared| memory::check(shared.cells.bytes()).map(|()| Pattern::clone(&shared))),
            Self::Recipe(soup, size) => soup.pattern(size),
        }
    }
}
