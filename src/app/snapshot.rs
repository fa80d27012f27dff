//! A world that the window can come back to.

use std::sync::Arc;

use crate::pattern::check_cells;
use crate::simulation::Footprint;
use crate::{Pattern, Result, Rule, Size, Soup, Topology, memory};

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

    /// The same cells under `rule`, less any in states that it lacks, and on `topology` if they fit there.
    pub fn adapted(self, rule: Rule, topology: Option<Topology>) -> Result<Self> {
        match self {
            Self::Recipe(soup, size) if topology.is_none_or(|topology| topology == soup.topology(size)) => {
                Ok(Self::Recipe(Soup { rule, ..*soup }.into(), size))
            }
            Self::Stored(ref pattern)
                if pattern.rule == rule && topology.is_none_or(|shape| shape == pattern.topology) =>
            {
                Ok(self)
            }
            _ => {
                let pattern = self.into_pattern()?;
                let cells = pattern.cells.within_states(rule.states())?;
                let topology = topology
                    .filter(|&topology| check_cells(&cells, &rule, topology).is_ok())
                    .unwrap_or(pattern.topology);
                Ok(Pattern { cells, rule, topology, ..pattern }.into())
            }
        }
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
