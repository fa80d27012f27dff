//! Moving, turning and advancing some cells by themselves, for a selection and a paste alike.

use serde::{Deserialize, Serialize};
use teralife::{Backend, BigPoint, BigRect, Cells, Count, Result, Rule, Simulation, Snapshot, Transform};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rework {
    /// The place for the top-left corner.
    MoveTo(BigPoint),
    Transform(Transform),
    /// To their next phase.
    Advance,
}

impl Rework {
    /// The cells of `area` afterwards, and their area. They belong to a world of that rule and generation.
    pub fn applied(&self, cells: Cells, area: &BigRect, rule: Rule, generation: &Count) -> Result<(Cells, BigRect)> {
        match self {
            Self::MoveTo(corner) => {
                let step = corner - &area.min;
                Ok((cells.moved(&step)?, area.moved(&step)))
            }
            &Self::Transform(transform) => Ok((cells.transformed(transform, area)?, transform.big_frame(area))),
            Self::Advance => {
                let start = Snapshot { cells, rule, generation: generation.bit(0).into(), ..Snapshot::default() };
                let mut alone = Simulation::start(start, &Backend::Cpu.into())?;
                // Where empty space flashes, only every other phase suits the world's present generation.
                alone.advance(1 + u64::from(rule.alternates()))?;
                let area =
                    alone.exact_bounds()?.filter(|bounds| !area.encloses(bounds)).unwrap_or_else(|| area.clone());
                Ok((alone.take_snapshot()?.cells, area))
            }
        }
    }
}
