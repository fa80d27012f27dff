//! Changes to a running world's cells. Each is a difference, which undoes itself when applied again.

use super::World;
use crate::pattern::check_cells;
use crate::{BigPoint, BigRect, Bitmap, Cells, Point, Result};

impl World {
    /// A copy of the cells wherever `mask` has any.
    pub async fn read_under(&mut self, mask: &Cells) -> Result<Cells> {
        self.reach(mask).await?;
        self.attempt(async |world| world.engine().read_under(mask).await).await
    }

    /// The difference that gives each of the `cells`, counted from `origin`, its state.
    /// Like all that follow, it fails if the result would not suit the grid or the rule.
    pub async fn difference_for_cells(&mut self, origin: &BigPoint, cells: &[(Point, u8)]) -> Result<Cells> {
        let wanted = Cells::from(Bitmap::from_cells(cells.iter().copied())?).moved(origin)?;
        check_cells(&wanted, &self.rule, self.topology)?;
        let mask = Cells::from(Bitmap::from_cells(cells.iter().map(|&(cell, _)| (cell, 1)))?).moved(origin)?;
        self.read_under(&mask).await?.difference(wanted)
    }

    /// The difference that replaces all of `area` with `cells`, which lie within it.
    pub async fn difference_for_area(&mut self, area: &BigRect, cells: Cells) -> Result<Cells> {
        check_cells(&cells, &self.rule, self.topology)?;
        self.read(area).await?.difference(cells)
    }

    /// The difference that lays `cells` over the world, which shows through wherever they are in state 0.
    pub async fn difference_for_overlay(&mut self, cells: Cells) -> Result<Cells> {
        check_cells(&cells, &self.rule, self.topology)?;
        self.read_under(&cells).await?.difference(cells)
    }

    /// The difference that takes away `lifted`, which is part of the world, and then lays `cells` over what is left.
    pub async fn difference_for_move(&mut self, lifted: Cells, cells: Cells) -> Result<Cells> {
        check_cells(&cells, &self.rule, self.topology)?;
        self.apply_difference(&lifted).await?;
        let laid = self.difference_for_overlay(cells).await;
        self.apply_difference(&lifted).await?;
        lifted.difference(laid?)
    }

    /// Makes the change that one of those calls has worked out, or takes it back.
    pub async fn apply_difference(&mut self, difference: &Cells) -> Result<()> {
        self.reach(difference).await?;
        let applied = self.attempt(async |world| {
            world.renew_spare().await?;
            world.engine().apply(difference).await
        });
        applied.await?;
        if let Some(spare) = &mut self.placement.spare {
            spare.edits.push((self.generation.clone(), difference.clone()));
        }
        Ok(())
    }
}
