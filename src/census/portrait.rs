//! The particulars of a pattern that recurs as a whole.

use super::Object;
use super::cycle::Cycle;
use super::law::Law;
use super::survey::{Mark, cells_in, flood};
use crate::simulation::identify::for_watching;
use crate::world::paving::Paving;
use crate::{Backend, Options, Pattern, Rect, Result, Simulation};

/// A code is looked for only where the cells times the period are at most this.
const MOST_WORK: u64 = 20_000_000;

/// The particulars of a pattern that recurs as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Portrait {
    /// All its cells as one object, even if they could be split. `None` if the rule has no codes, or if the cells
    /// would do something else on the plane.
    pub object: Option<Object>,
    /// The cells that change in a generation, on average.
    pub heat: f64,
    /// The box around all its phases.
    pub bounds: Option<Rect>,
}

impl Portrait {
    /// Of a pattern that recurs in `period` generations from the one numbered `after` on.
    pub fn of(pattern: &Pattern, after: u64, period: u64, backend: &Backend) -> Result<Self> {
        let start = for_watching(pattern)?;
        let law = Law::of_unmarked(&start.rule);
        let mut world = Simulation::start(start, &Options::for_watching(backend))?;
        world.advance(after.saturating_sub(pattern.generation))?;
        world.advance(u64::from(pattern.rule.alternates()) * (world.generation() % 2))?;
        let mut cells = world.to_pattern()?.cells;
        let object = law.filter(|_| cells.population().saturating_mul(period) <= MOST_WORK).and_then(|law| {
            // One cluster may lie across a joined edge.
            let live = cells_in(&cells, |_| true);
            let marks = &mut live.iter().map(|&cell| (cell, Mark::Known)).collect();
            let clusters = flood(marks, &live, &Paving::of(pattern.topology));
            let whole = if let [only] = &clusters[..] { &only.cells } else { &live };
            let cycle = Cycle::of(whole, &law, period).filter(|cycle| cycle.period() == period)?;
            Some(Object::of(&cycle, &law))
        });
        let (mut changes, mut bounds) = (0, None);
        for _ in 0..period {
            bounds = [bounds, cells.bounds()].into_iter().flatten().reduce(Rect::union);
            world.advance(1)?;
            let before = std::mem::replace(&mut cells, world.to_pattern()?.cells);
            changes += before.difference(cells.clone())?.population();
        }
        Ok(Self { object, heat: changes as f64 / period as f64, bounds })
    }
}
