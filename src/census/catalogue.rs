//! Remembers what each cluster of cells has turned out to be.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Object;
use super::cycle::Cycle;
use super::law::Law;
use super::piece::{Hull, Piece};
use super::separate::separate;
use crate::{Point, Rect};

/// With more cells than this in all its phases, a catalogue starts afresh.
const MOST_CELLS: usize = 1 << 20;

/// Cells that recur together, and the objects that they are made of.
pub struct Compound {
    pub cycle: Cycle,
    pub hull: Hull,
    /// Each with the box around its cells in the first phase.
    pub parts: Vec<(Arc<Object>, Rect)>,
}

enum Entry {
    Recurs(Arc<Compound>),
    NotWithin(u64),
}

pub struct Catalogue {
    pub law: Law,
    /// By the cells, counted from the first of them.
    entries: FxHashMap<Vec<Point>, Entry>,
    cells: usize,
}

impl Catalogue {
    pub fn new(law: Law) -> Self {
        Self { law, entries: FxHashMap::default(), cells: 0 }
    }

    /// What `cells` are, at an even `generation`, unless they take more than `longest` to recur when alone.
    pub fn find(&mut self, cells: &[Point], generation: u64, longest: u64) -> Option<Piece> {
        let origin = *cells.first()?;
        let shape: Vec<Point> = cells.iter().map(|&cell| cell - origin).collect();
        let compound = match self.entries.get(&shape) {
            Some(Entry::Recurs(compound)) => Some(compound.clone()).filter(|known| known.cycle.period() <= longest),
            Some(&Entry::NotWithin(tried)) if tried >= longest => None,
            _ => self.study(shape, longest),
        };
        Some(Piece { compound: compound?, origin, generation })
    }

    fn study(&mut self, shape: Vec<Point>, longest: u64) -> Option<Arc<Compound>> {
        let compound = Cycle::of(&shape, &self.law, longest).map(|cycle| {
            let parts = self.parts_of(&cycle);
            Arc::new(Compound { hull: Hull::of(&cycle), cycle, parts })
        });
        if self.cells > MOST_CELLS {
            *self = Self::new(self.law.clone());
        }
        self.cells += shape.len() + compound.iter().flat_map(|known| &known.cycle.phases).map(Vec::len).sum::<usize>();
        self.entries.insert(shape, compound.clone().map_or(Entry::NotWithin(longest), Entry::Recurs));
        compound
    }

    fn parts_of(&mut self, cycle: &Cycle) -> Vec<(Arc<Object>, Rect)> {
        let pieces = Some(separate(cycle, &self.law)).filter(|parts| parts.len() > 1).and_then(|parts| {
            parts.iter().map(|cells| self.find(cells, 0, cycle.period())).collect::<Option<Vec<_>>>()
        });
        match pieces {
            Some(pieces) => pieces.iter().flat_map(Piece::parts).map(|(object, at)| (object.clone(), at)).collect(),
            None => Vec::from_iter(
                Rect::around(cycle.cells_at(0)).map(|bounds| (Arc::new(Object::of(cycle, &self.law)), bounds)),
            ),
        }
    }
}
