//! A world that the window can come back to.

use std::sync::Arc;

use teralife::{Count, Footprint, Result, Rule, Size, Snapshot, Soup, Topology, memory};

#[derive(Clone)]
pub enum Waypoint {
    Stored(Arc<Snapshot>),
    /// A soup is made again from its seed, so remembering one takes no memory.
    Recipe(Box<Soup>, Size),
}

impl<T: Into<Snapshot>> From<T> for Waypoint {
    fn from(snapshot: T) -> Self {
        Self::Stored(Arc::new(snapshot.into()))
    }
}

impl Waypoint {
    pub fn stored(&self) -> Option<&Arc<Snapshot>> {
        if let Self::Stored(snapshot) = self { Some(snapshot) } else { None }
    }

    pub fn generation(&self) -> &Count {
        static START: Count = Count::ZERO;
        self.stored().map_or(&START, |snapshot| &snapshot.generation)
    }

    /// The same cells under `rule`, less any in states that it lacks, and on `topology` if they fit there.
    pub fn adapted(self, rule: Rule, topology: Option<Topology>) -> Result<Self> {
        match self {
            Self::Recipe(soup, size) if topology.is_none_or(|topology| topology == soup.topology(size)) => {
                Ok(Self::Recipe(Soup { rule, ..*soup }.into(), size))
            }
            Self::Stored(ref stored)
                if stored.rule == rule && topology.is_none_or(|shape| shape == stored.topology) =>
            {
                Ok(self)
            }
            _ => {
                let mut snapshot = under_rule(self.into_snapshot()?, rule)?;
                let own_topology = snapshot.topology;
                snapshot.topology = topology.unwrap_or(own_topology);
                snapshot.topology = if snapshot.validate().is_ok() { snapshot.topology } else { own_topology };
                Ok(snapshot.into())
            }
        }
    }

    pub fn footprint(&self) -> Footprint {
        match self {
            Self::Stored(snapshot) => Footprint::of(snapshot),
            Self::Recipe(soup, size) => Footprint::of_soup(soup, *size),
        }
    }

    /// The memory that no other waypoint shares.
    pub fn own_bytes(&self) -> u64 {
        self.stored().filter(|snapshot| Arc::strong_count(snapshot) == 1).map_or(0, |snapshot| snapshot.cells.bytes())
    }

    /// Copies the cells only if they are shared.
    pub fn into_snapshot(self) -> Result<Snapshot> {
        match self {
            Self::Stored(snapshot) => Arc::try_unwrap(snapshot)
                .or_else(|shared| memory::check(shared.cells.bytes()).map(|()| Snapshot::clone(&shared))),
            Self::Recipe(soup, size) => soup.pattern(size).map(Snapshot::from),
        }
    }
}

/// Cells in states that the rule lacks are left out, or lose their marks.
pub fn under_rule(snapshot: Snapshot, rule: Rule) -> Result<Snapshot> {
    Ok(Snapshot { cells: snapshot.cells.under_rule(&snapshot.rule, &rule)?, rule, ..snapshot })
}
