//! Keeps a census of the world up to date while it is shown, and one of what is around the pointer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use teralife::census::{Census, Object};
use teralife::{BigPoint, BigRect, Count, Rule};
use web_time::Instant;

use super::messages::Status;

/// While a world runs, counting takes at most a fifth of the time, and rests this long at least.
const REST_PER_EFFORT: u32 = 4;
const LEAST_REST: Duration = Duration::from_millis(300);
/// Around the pointer, so many cells are counted on each side. Names are given only in the middle of that.
const SURROUNDINGS: i64 = 64;
const MARGIN: i64 = 44;

/// What a count is of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    World,
    /// The cells around this one.
    Near(BigPoint),
}

impl Subject {
    pub fn area(&self) -> Option<BigRect> {
        let Self::Near(cell) = self else { return None };
        Some(BigRect::spanning(cell, cell).grown(SURROUNDINGS))
    }

    fn serves(&self, wanted: &Self) -> bool {
        match (self.area(), wanted) {
            (Some(area), Self::Near(cell)) => area.grown(-MARGIN).contains(cell),
            _ => self == wanted,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub subject: Subject,
    /// The cell of the world that the census's places count from.
    pub origin: BigPoint,
    /// Or why there is none.
    pub census: Result<Census, String>,
}

/// Whatever changes when the cells do.
type Stamp = (Count, u64, u64, Rule);

fn stamp_of(status: &Status) -> Stamp {
    (status.generation.clone(), status.loads, status.edits, status.rule)
}

#[derive(Default)]
pub struct Counter {
    /// The last count, with the world as it was when that was asked for.
    latest: Option<(Counted, Stamp)>,
    under_way: Option<(Stamp, Instant)>,
    rests_until: Option<Instant>,
}

impl Counter {
    /// Whether to ask for a count now. If so, it expects one.
    pub fn is_due(&mut self, wanted: &Subject, status: &Status) -> bool {
        let is_resting = status.playing && self.rests_until.is_some_and(|until| Instant::now() < until);
        let is_served = self.is_current(status) && self.counted().is_some_and(|counted| counted.subject.serves(wanted));
        let is_due = self.under_way.is_none() && !is_resting && !is_served;
        if is_due {
            self.under_way = Some((stamp_of(status), Instant::now()));
        }
        is_due
    }

    pub fn receive(&mut self, counted: Counted) {
        if let Some((stamp, asked)) = self.under_way.take() {
            self.rests_until = Some(Instant::now() + LEAST_REST.max(REST_PER_EFFORT * asked.elapsed()));
            self.latest = Some((counted, stamp));
        }
    }

    pub fn is_current(&self, status: &Status) -> bool {
        self.latest.as_ref().is_some_and(|(_, stamp)| *stamp == stamp_of(status))
    }

    /// It may be a moment old.
    pub fn counted(&self) -> Option<&Counted> {
        self.latest.as_ref().map(|(counted, _)| counted)
    }

    /// Forgets what was counted in another world.
    pub fn forget(&mut self) {
        self.latest = None;
    }

    pub fn object_at(&self, cell: &BigPoint) -> Option<&Object> {
        let counted = self.counted().filter(|counted| counted.subject.serves(&Subject::Near(cell.clone())))?;
        counted.census.as_ref().ok()?.object_at((cell - &counted.origin).near().ok()?)
    }
}
