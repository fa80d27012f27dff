//! Changes to a running world's cells. Each is a difference, which undoes itself when applied again.

use serde::{Deserialize, Serialize};

use super::World;
use crate::pattern::check_cells;
use crate::{BigPoint, BigRect, Bitmap, Cells, Point, Result};

/// How pasted cells meet those that are there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PasteMode {
    /// The world shows through wherever they are in state 0. Golly calls this Or.
    #[default]
    Add,
    /// Nothing else is left within their bounds: Copy.
    Replace,
    /// Like `Add`, but a live cell that they cover is cleared: Xor.
    Toggle,
    /// Within their bounds only the cells that they cover are left: And.
    Mask,
}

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

    /// The difference that pastes `cells`.
    pub async fn difference_for_paste(&mut self, cells: Cells, mode: PasteMode) -> Result<Cells> {
        let Some(bounds) = cells.bounds() else { return Ok(cells) };
        match mode {
            PasteMode::Add => self.difference_for_overlay(cells).await,
            PasteMode::Replace => self.difference_for_area(&bounds, cells).await,
            PasteMode::Toggle => {
                let plain_rule = self.rule.with_annotation(None)?;
                let covered = self.read_under(&cells).await?.under_rule(&self.rule, &plain_rule)?;
                let laid = self.difference_for_overlay(cells).await?;
                self.apply_difference(&laid).await?;
                let clashing = self.read_under(&covered).await;
                self.apply_difference(&laid).await?;
                laid.difference(clashing?)
            }
            PasteMode::Mask => {
                let covered = self.read_under(&cells).await?;
                self.difference_for_area(&bounds, covered).await
            }
        }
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
