//! The ships that a dish knows by sight, in each phase and orientation.

use rustc_hash::FxHashMap;

use crate::census::catalogue::Catalogue;
use crate::census::piece::Piece;
use crate::{Point, Rect};

const MOST_SIGHTS: usize = 1 << 14;

/// By the rows of the box around it. Each piece lies with that box's corner at the origin, in generation 0.
#[derive(Default)]
pub struct Fleet(pub FxHashMap<Box<[u32]>, Piece>);

impl Fleet {
    /// The widest and tallest that a ship may be.
    pub const LARGEST: usize = 16;
    /// Ships with longer periods are not worth the room.
    pub const LONGEST_PERIOD: u64 = 64;

    pub fn find(&self, rows: &[u32], corner: Point, generation: u64) -> Option<Piece> {
        self.0.get(rows).map(|ship| Piece { compound: ship.compound.clone(), origin: ship.origin + corner, generation })
    }

    /// Whether `piece` is a ship that it did not know.
    pub fn learn(&mut self, piece: &Piece, catalogue: &mut Catalogue) -> bool {
        let (cycle, known) = (piece.cycle(), self.0.len());
        if !cycle.moves() || cycle.period() > Self::LONGEST_PERIOD || known > MOST_SIGHTS {
            return false;
        }
        for isometry in catalogue.law.isometries.clone() {
            for phase in cycle.phases.iter().step_by(catalogue.law.beat()) {
                let Some((_, rows)) = rows_of(phase.iter().map(|&cell| isometry.of(cell))) else { continue };
                if rows.len() <= Self::LARGEST
                    && rows.iter().all(|row| row >> Self::LARGEST == 0)
                    && !self.0.contains_key(&rows[..])
                {
                    let cells = Vec::from_iter(super::soup::cells_of(&rows, Point::default()));
                    self.0.extend(catalogue.find(&cells, 0, cycle.period()).map(|ship| (rows.into(), ship)));
                }
            }
        }
        self.0.len() > known
    }
}

/// The corner of the box around `cells`, and its rows, unless those are too wide for a word.
pub fn rows_of(cells: impl Iterator<Item = Point> + Clone) -> Option<(Point, Vec<u32>)> {
    let bounds = Rect::around(cells.clone()).filter(|bounds| bounds.width() <= 32)?;
    let mut rows = vec![0; bounds.height() as usize];
    cells.map(|cell| cell - bounds.min).for_each(|Point { x, y }| rows[y as usize] |= 1 << x);
    Some((bounds.min, rows))
}
