//! Cells that follow the pointer until a click places them.

use teralife::{BigPoint, BigRect, Cells, Result, Run, Snapshot};

use super::messages::Status;
use super::rework::Rework;

/// Beyond this many runs of cells, or bytes of them, the preview is just an outline.
const MOST_PREVIEWED_RUNS: usize = 20_000;
const MOST_PREVIEWED_BYTES: u64 = 16 << 20;

pub struct Floating {
    /// The pattern as it came.
    pub source: Snapshot,
    /// Its cells as they will be placed, counted from the cell that the pointer holds.
    pub cells: Cells,
    pub bounds: BigRect,
    pub preview: Vec<Run>,
    /// Where that cell is, once the arrow keys have taken it from the pointer.
    pub pinned: Option<BigPoint>,
}

impl Floating {
    /// `None` if there are no cells.
    pub fn new(source: Snapshot) -> Result<Option<Self>> {
        let Some(bounds) = source.cells.bounds() else { return Ok(None) };
        let to_origin = &BigPoint::default() - &bounds.centre();
        let cells = source.cells.clone().moved(&to_origin)?;
        Ok(Some(Self { source, preview: preview_of(&cells), cells, bounds: bounds.moved(&to_origin), pinned: None }))
    }

    /// Returns false, with nothing changed, if no cell would be left.
    pub fn rework(&mut self, rework: &Rework, world: &Status) -> Result<bool> {
        let (cells, _) = rework.applied(self.cells.clone(), &self.bounds, world.rule, &world.generation)?;
        let Some(bounds) = cells.bounds() else { return Ok(false) };
        (self.preview, self.cells, self.bounds) = (preview_of(&cells), cells, bounds);
        Ok(true)
    }

    pub fn fits_in(&self, world: &Status) -> bool {
        world.extent().is_none_or(|grid| grid.encloses(&self.bounds.moved(&self.bounds.step_into(&grid))))
    }

    /// Where the held cell goes if it is `wanted` somewhere: as near as keeps them all on the grid.
    pub fn place_near(&self, wanted: BigPoint, world: &Status) -> BigPoint {
        match world.extent().filter(|_| self.fits_in(world)) {
            Some(grid) => &wanted + &self.bounds.moved(&wanted).step_into(&grid),
            None => wanted,
        }
    }

    /// Whether it was made for a rule under which it would behave differently.
    pub fn is_foreign_to(&self, world: &Status) -> bool {
        self.source.rule.with_annotation(None) != world.rule.with_annotation(None)
    }
}

fn preview_of(cells: &Cells) -> Vec<Run> {
    let bitmap = (cells.bitmap_bytes() <= MOST_PREVIEWED_BYTES).then(|| cells.clone().into_bitmap().ok()).flatten();
    let mut runs = Vec::new();
    let listed = bitmap.unwrap_or_default().try_for_each_run(|run| {
        runs.push(run);
        if runs.len() < MOST_PREVIEWED_RUNS { Ok(()) } else { Err(()) }
    });
    listed.map_or(Vec::new(), |()| runs)
}
