//! Changes to a running world's cells. Each is a difference, which undoes itself when applied again.

use super::Simulation;
use crate::pattern::check_cells;
use crate::world::tile;
use crate::{Bitmap, Point, Rect, Result};

impl Simulation {
    /// Gives each of the cells a state. Fails, changing nothing, if one lies outside the grid.
    pub fn set_cells(&mut self, cells: &[(Point, u8)]) -> Result<()> {
        let difference = self.difference_for_cells(cells)?;
        self.apply_difference(&difference)
    }

    /// Replaces all of `area` with what `cells` has there. Fails, changing nothing, if that leaves the grid.
    pub fn replace(&mut self, area: Rect, cells: Bitmap) -> Result<()> {
        let difference = self.difference_for_area(area, cells)?;
        self.apply_difference(&difference)
    }

    pub(crate) fn difference_for_cells(&mut self, cells: &[(Point, u8)]) -> Result<Bitmap> {
        let wanted = Bitmap::from_cells(cells.iter().copied())?;
        check_cells(&wanted, &self.rule, self.topology)?;
        let mut positions: Vec<Point> = cells.iter().map(|&(cell, _)| tile::locate(cell - self.origin).0).collect();
        positions.sort_unstable();
        positions.dedup();
        let tiles = self.attempt(|world| world.tiles.read(&positions))?;
        let around = self.bitmap_of(positions.into_iter().zip(tiles));
        Bitmap::from_cells(cells.iter().map(|&(cell, _)| (cell, around.get(cell))))?
            .difference(wanted)?
            .aligned_to(self.origin)
    }

    pub(crate) fn difference_for_area(&mut self, area: Rect, cells: Bitmap) -> Result<Bitmap> {
        let wanted = cells.cropped(area);
        check_cells(&wanted, &self.rule, self.topology)?;
        self.region(area)?.difference(wanted)
    }

    /// Lays `cells` over the world, which shows through wherever they are in state 0.
    pub(crate) fn difference_for_overlay(&mut self, cells: Bitmap) -> Result<Bitmap> {
        check_cells(&cells, &self.rule, self.topology)?;
        let mut difference = cells.aligned_to(self.origin)?.with_planes(tile::planes_for(self.rule.states()));
        let positions: Vec<Point> = difference.tiles.keys().copied().collect();
        let beneath = self.attempt(|world| world.tiles.read(&positions))?;
        for (tile, mut beneath) in difference.tiles.values_mut().zip(beneath) {
            let covered = tile::occupied(tile);
            for (plane, beneath) in tile.iter_mut().zip(&mut beneath) {
                beneath.combine(&covered, |a, b| a & b);
                plane.combine(beneath, |a, b| a ^ b);
            }
        }
        difference.tiles.retain(|_, tile| !tile::is_empty(tile));
        Ok(difference)
    }

    /// Takes away `lifted`, which is part of the world, and then lays `cells` over what is left.
    pub(crate) fn difference_for_move(&mut self, lifted: Bitmap, cells: Bitmap) -> Result<Bitmap> {
        check_cells(&cells, &self.rule, self.topology)?;
        self.apply_difference(&lifted)?;
        let laid = self.difference_for_overlay(cells);
        self.apply_difference(&lifted)?;
        lifted.difference(laid?)
    }

    pub(crate) fn apply_difference(&mut self, difference: &Bitmap) -> Result<()> {
        if difference.origin != self.origin {
            return self.apply_difference(&difference.clone().aligned_to(self.origin)?);
        }
        let positions: Vec<Point> = difference.tiles.keys().copied().collect();
        self.attempt(|world| {
            world.renew_spare()?;
            let mut tiles = world.tiles.read(&positions)?;
            for (tile, flips) in tiles.iter_mut().zip(difference.tiles.values()) {
                tile.iter_mut().zip(flips).for_each(|(plane, flips)| plane.combine(flips, |a, b| a ^ b));
            }
            world.tiles.write(positions.iter().copied().zip(tiles).collect())
        })?;
        self.batch = 1;
        if let Some(spare) = &mut self.placement.spare {
            spare.edits.push((self.generation, difference.clone()));
        }
        Ok(())
    }
}
