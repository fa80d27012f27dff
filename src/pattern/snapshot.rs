//! A world at rest, of any size and at any generation.

use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{Credits, Pattern, check_cells};
use crate::error::invalid;
use crate::{Cells, Count, Error, Result, Rule, Topology};

/// Like a [`Pattern`], without its limits: the cells may be a tree, and the generation is of any size.
///
/// ```
/// use teralife::{Options, Overrides, Simulation, Snapshot, parse_count};
///
/// let gun = Snapshot::find("gosper glider gun", Overrides::default())?;
/// let mut world = Simulation::start(gun, &Options::default())?;
/// world.advance_to(&parse_count("3e30")?)?;
/// assert_eq!(world.exact_population()?, parse_count("5e29")? + 36u8);
/// # Ok::<(), teralife::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// The cells.
    pub cells: Cells,
    /// The rule that they run.
    pub rule: Rule,
    /// The world's shape.
    pub topology: Topology,
    /// The generation that the cells stand at.
    pub generation: Count,
    /// Name, author and comments.
    pub credits: Credits,
}

impl Snapshot {
    /// The rule with its topology, as Golly writes them.
    pub fn rule_text(&self) -> String {
        self.topology.rule_text(&self.rule)
    }

    /// Fails if a cell is outside the grid, or in a state that the rule lacks.
    pub fn validate(&self) -> Result<()> {
        check_cells(&self.cells, &self.rule, self.topology)
    }
}

impl From<Pattern> for Snapshot {
    fn from(Pattern { cells, rule, topology, generation, credits }: Pattern) -> Self {
        Self { cells: cells.into(), rule, topology, generation: generation.into(), credits }
    }
}

/// Expands a tree. It fails at once if that is too large for memory, or if a number is past a pattern's limits.
impl TryFrom<Snapshot> for Pattern {
    type Error = Error;

    fn try_from(Snapshot { cells, rule, topology, generation, credits }: Snapshot) -> Result<Self> {
        let generation = generation.to_u64().ok_or_else(|| invalid!("the generation is past the limit of 2^64 - 1"))?;
        Ok(Self { cells: cells.into_bitmap()?, rule, topology, generation, credits })
    }
}
