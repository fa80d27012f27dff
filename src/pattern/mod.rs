//! Cells at rest, with a reader and a writer for each format.

mod apgcode;
mod draft;
mod gzip;
mod heading;
mod library;
mod life;
mod macrocell;
mod numbers;
mod pbm;
mod plaintext;
mod read;
mod recognise;
mod rle;
mod snapshot;
mod soup;
mod source;
mod write;

pub use draft::Overrides;
pub use library::{BUILT_IN, BuiltIn};
pub use snapshot::Snapshot;
pub use soup::Soup;
pub use write::Format;

use crate::error::invalid;
use crate::{Bitmap, Cells, Rect, Result, Rule, Topology};

/// What a file says about its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
        format!("{}{}", self.rule, self.topology.suffix())
    }

    /// Fails if a cell is outside the grid, or in a state that the rule lacks.
    pub fn validate(&self) -> Result<()> {
        check_state(self.cells.highest_state(), &self.rule)?;
        check_grid(self.topology, || Ok(self.cells.bounds()))
    }
}

pub(crate) fn check_cells(cells: &Cells, rule: &Rule, topology: Topology) -> Result<()> {
    check_state(cells.highest_state(), rule)?;
    check_grid(topology, || cells.bounds().map(|bounds| bounds.near()).transpose())
}

fn check_grid(topology: Topology, bounds: impl FnOnce() -> Result<Option<Rect>>) -> Result<()> {
    if let Some(grid) = topology.bounds()
        && let Some(bounds) = bounds()?
        && !grid.encloses(bounds)
    {
        let side = |min: i64, end: i64| (-2 * min).max(2 * end - 1);
        let (width, height) = (side(bounds.min.x, bounds.end.x), side(bounds.min.y, bounds.end.y));
        return Err(invalid!(
            "cells lie outside the {}x{} grid; they would fit in {}x{}",
            grid.width(),
            grid.height(),
            width.max(grid.width()),
            height.max(grid.height()),
        ));
    }
    Ok(())
}

fn check_state(state: u8, rule: &Rule) -> Result<()> {
    if u16::from(state) >= rule.states() {
        return Err(invalid!("a cell is in state {state}, but the states of {rule} end at {}", rule.states() - 1));
    }
    Ok(())
}
