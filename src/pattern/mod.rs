//! Cells at rest, with a reader and a writer for each format.

pub(crate) mod apgcode;
pub(crate) mod array;
mod draft;
mod format;
mod gzip;
mod heading;
mod library;
mod life;
mod macrocell;
mod mcell;
mod npy;
mod numbers;
mod pbm;
mod plaintext;
mod png;
mod read;
mod recognise;
mod rle;
mod setup;
mod snapshot;
mod soup;
mod source;
mod write;

pub use array::ArrayLayout;
pub use draft::Overrides;
pub use format::Format;
pub use library::{BUILT_IN, BuiltIn, EXAMPLES};
pub use setup::{Setup, Start};
pub use snapshot::Snapshot;
pub use soup::Soup;

use serde::{Deserialize, Serialize};

use crate::error::invalid;
use crate::{Bitmap, Cells, Rect, Result, Rule, Topology};

/// What a file says about its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credits {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Other remarks, a line each.
    pub comments: Vec<String>,
}

/// A world at rest: everything that a run needs to start or resume.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// The cells.
    pub cells: Bitmap,
    /// The rule that they run.
    pub rule: Rule,
    /// The world's shape.
    pub topology: Topology,
    /// The generation that the cells stand at.
    pub generation: u64,
    /// Name, author and comments.
    pub credits: Credits,
}

impl Pattern {
    /// The rule with its topology, as Golly writes them.
    pub fn rule_text(&self) -> String {
        self.topology.rule_text(&self.rule)
    }

    /// Fails if a cell is outside the grid, or in a state that the rule lacks.
    pub fn validate(&self) -> Result<()> {
        self.topology.check(&self.rule)?;
        check_state(self.cells.highest_state(), &self.rule)?;
        check_grid(self.topology, || Ok(self.cells.bounds()))
    }
}

pub(crate) fn check_cells(cells: &Cells, rule: &Rule, topology: Topology) -> Result<()> {
    topology.check(rule)?;
    check_state(cells.highest_state(), rule)?;
    check_grid(topology, || cells.bounds().map(|bounds| bounds.near()).transpose())
}

fn check_grid(topology: Topology, bounds: impl FnOnce() -> Result<Option<Rect>>) -> Result<()> {
    if let Some(grid) = topology.extent()
        && let Some(bounds) = bounds()?
        && !grid.encloses(bounds)
    {
        let side = |min: i64, end: i64| (-2 * min).max(2 * end - 1);
        let (width, height) = (side(bounds.min.x, bounds.end.x), side(bounds.min.y, bounds.end.y));
        let [own_width, own_height] = topology.sides().map(i64::from);
        let spell = |width: i64, height: i64| match (own_width, own_height) {
            (0, _) => format!("{height} rows"),
            (_, 0) => format!("{width} columns"),
            _ => format!("{width}x{height}"),
        };
        let (own, needed) = (spell(own_width, own_height), spell(width.max(own_width), height.max(own_height)));
        return Err(invalid!("cells lie outside the grid of {own}; they would fit in {needed}"));
    }
    Ok(())
}

fn check_state(state: u8, rule: &Rule) -> Result<()> {
    if u16::from(state) >= rule.states() {
        return Err(invalid!("a cell is in state {state}, but the states of {rule} end at {}", rule.states() - 1));
    }
    Ok(())
}
