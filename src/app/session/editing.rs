//! Changes to the session's cells and credits.

use teralife::{
    BigPoint, BigRect, Bitmap, Cells, Credits, Fill, Point, Rect, Result, Size, Snapshot, Soup, Topology, invalid,
};

use super::{Session, Stamp};
use crate::app::history::{BUDGET, Step};
use crate::app::messages::{Edit, Reworking};
use crate::app::rework::Rework;

/// A selection's own cells, kept apart from whatever it has come to lie on. So it picks up nothing on its way, and
/// leaves all as it was.
pub struct Held {
    area: BigRect,
    cells: Cells,
    /// The difference that takes them off the world again.
    footprint: Cells,
    stamp: Stamp,
}

impl Session {
    pub async fn edit(&mut self, edit: Edit) -> Result<()> {
        let grid = self.world.topology().extent().map(BigRect::from);
        let continues = matches!(edit, Edit::Stroke { pen: None, .. }) && self.history.redo.is_empty();
        let difference = match edit {
            Edit::Stroke { origin, cells, pen } => {
                if let Some((&first, pen)) = cells.first().zip(pen) {
                    let inked = Cells::from(Bitmap::from_cells([(first, pen)])?).moved(&origin)?;
                    let there = self.world.read(&BigRect::from(Rect::new(first, 1, 1)).moved(&origin)).await?;
                    self.ink = if there.difference(inked)?.is_empty() { 0 } else { pen };
                }
                self.difference_for_ink(&origin, cells, self.ink).await?
            }
            Edit::Shape { origin, cells, pen } => self.difference_for_ink(&origin, cells, pen).await?,
            Edit::Paste(cells, mode) => self.world.difference_for_paste(cells, mode).await?,
            Edit::Clear(None) => {
                // A grid that only covers the window is no choice of the user's, and would be in a builder's way.
                let topology = if self.story.covers_window { Topology::Plane } else { self.world.topology() };
                return self
                    .replace(Snapshot { rule: self.world.rule(), topology, ..Snapshot::default() }, false)
                    .await;
            }
            Edit::Clear(Some(area)) => self.world.read(&area).await?,
            Edit::Fill(area, density) => {
                let Some(area) = area.intersection(grid.as_ref().unwrap_or(&area)) else { return Ok(()) };
                let size = area.size().near().map_err(|_| invalid!("that area is far too large to fill"))?;
                let (size, seed) = (Size::new(size.x as u64, size.y as u64)?, Soup::draw_seed());
                let soup = Soup { rule: self.world.rule(), edges: None, fill: Fill::Density(density), seed };
                let cells = soup.pattern(size)?.cells.moved(Point::default() - size.centred().min);
                self.world.difference_for_area(&area, Cells::from(cells).moved(&area.min)?).await?
            }
        };
        if !difference.is_empty() || !continues {
            self.apply(&difference).await?;
            match self.history.undo.back_mut() {
                Some(Step::Edit(differences)) if continues => differences.push(difference),
                _ => self.history.record(Step::Edit(vec![difference])),
            }
            self.history.trim(&mut self.story, BUDGET);
        }
        Ok(())
    }

    /// Cells that lie outside the grid are left out.
    async fn difference_for_ink(&mut self, origin: &BigPoint, cells: Vec<Point>, ink: u8) -> Result<Cells> {
        let grid =
            self.world.topology().extent().map(|grid| BigRect::from(grid).moved(&(&BigPoint::default() - origin)));
        let inside = cells.into_iter().filter(|&cell| grid.as_ref().is_none_or(|grid| grid.contains(&cell.into())));
        self.world.difference_for_cells(origin, &Vec::from_iter(inside.map(|cell| (cell, ink)))).await
    }

    /// Returns where the selection is afterwards.
    pub async fn rework(&mut self, Reworking { area, mut rework, is_held, continues }: Reworking) -> Result<BigRect> {
        if let (Rework::MoveTo(corner), Some(grid)) = (&mut rework, self.world.topology().extent()) {
            *corner = &*corner + &area.moved(&(&*corner - &area.min)).step_into(&grid.into());
        }
        let held = self.held.as_ref().filter(|held| is_held && held.area == area && held.stamp == self.stamp());
        let continues = continues && held.is_some();
        let (cells, footprint) = match held {
            Some(held) => (held.cells.clone(), held.footprint.clone()),
            None => self.world.read(&area).await.map(|cells| (cells.clone(), cells))?,
        };
        let (cells, to) = rework.applied(cells, &area, self.world.rule(), self.world.exact_generation())?;
        let difference = self.world.difference_for_move(footprint.clone(), cells.clone()).await?;
        let footprint = footprint.difference(difference.clone())?;
        // A whole drag is one step, and takes no more memory than its two ends.
        let whole_drag = match self.history.undo.back().filter(|_| continues) {
            Some(Step::Rework(earlier, [from, _])) => {
                Some((earlier.clone().difference(difference.clone())?, from.clone()))
            }
            _ => None,
        };
        self.apply(&difference).await?;
        self.history.undo.pop_back_if(|_| whole_drag.is_some());
        let (difference, from) = whole_drag.unwrap_or((difference, area));
        self.history.record(Step::Rework(difference, [from, to.clone()]));
        self.history.trim(&mut self.story, BUDGET);
        self.held = Some(Held { area: to.clone(), cells, footprint, stamp: self.stamp() });
        Ok(to)
    }

    pub(super) async fn apply(&mut self, difference: &Cells) -> Result<()> {
        self.world.apply_difference(difference).await?;
        self.edits += 1;
        if !difference.is_empty() {
            self.note_edit(difference);
        }
        (self.running, self.origin) = (false, None);
        Ok(())
    }

    pub(super) async fn apply_all(&mut self, differences: &[Cells]) -> Result<()> {
        for difference in differences {
            self.apply(difference).await?;
        }
        Ok(())
    }

    /// Changes that follow one another are one step of undo.
    pub fn set_credits(&mut self, credits: Credits) {
        let old = self.swap_credits(credits);
        if !matches!(self.history.undo.back(), Some(Step::Credits(_))) || !self.history.redo.is_empty() {
            self.history.record(Step::Credits(old));
        }
    }

    pub(super) fn swap_credits(&mut self, credits: Credits) -> Credits {
        let old = self.world.credits().clone();
        self.story.credits = Some(credits.clone());
        self.world.set_credits(credits);
        self.note_edit(&Cells::default());
        // Like any edit, this needs a checkpoint before the world runs on.
        (self.running, self.origin) = (false, None);
        old
    }
}
