//! Cells that recur, at a place and time in a world, and whether two such will ever meet.

use std::sync::Arc;

use num_integer::lcm;
use rustc_hash::FxHashSet;

use super::Object;
use super::catalogue::Compound;
use super::cycle::Cycle;
use crate::{Point, Rect};

/// Cells can affect each other only if they are no further apart than this, across and down.
pub const CONTACT: i64 = 2;
/// Pieces whose hulls overlap for more generations than this are taken to meet.
const LONGEST_PASSING: u64 = 4096;

/// A box that moves at a constant velocity. Each array is across and then down.
#[derive(Clone, Copy)]
pub struct Hull {
    /// The least and the greatest coordinates of any cell.
    pub min: [f64; 2],
    pub max: [f64; 2],
    /// In cells a generation.
    pub velocity: [f64; 2],
}

fn axes(point: Point) -> [f64; 2] {
    [point.x as f64, point.y as f64]
}

impl Hull {
    /// The smallest that holds each phase in its turn.
    pub fn of(cycle: &Cycle) -> Self {
        let velocity = axes(cycle.displacement).map(|cells| cells / cycle.period() as f64);
        let mut hull = Self { min: [f64::MAX; 2], max: [f64::MIN; 2], velocity };
        for (elapsed, cells) in cycle.phases.iter().enumerate() {
            for (axis, place) in cells.iter().flat_map(|&cell| axes(cell).into_iter().enumerate()) {
                let at_first = place - velocity[axis] * elapsed as f64;
                (hull.min[axis], hull.max[axis]) = (hull.min[axis].min(at_first), hull.max[axis].max(at_first));
            }
        }
        hull
    }

    fn union(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])), ..self }
    }

    /// How far it lies past `area`, on a side that it is moving away from. Negative if there is none.
    pub fn lead_over(&self, area: Rect) -> f64 {
        let (min, end) = (axes(area.min), axes(area.end));
        let lead = |axis: usize| match self.velocity[axis] {
            0.0 => -1.0,
            ..0.0 => min[axis] - self.max[axis],
            _ => self.min[axis] - (end[axis] - 1.0),
        };
        lead(0).max(lead(1))
    }

    /// The generations from now in which the two are in contact. The end is infinite if they keep so.
    fn overlap(&self, other: &Self) -> Option<[f64; 2]> {
        // The half makes up for any rounding.
        let reach = CONTACT as f64 + 0.5;
        let (mut first, mut last) = (0.0f64, f64::INFINITY);
        for axis in 0..2 {
            let (near, far) = (other.min[axis] - self.max[axis] - reach, other.max[axis] - self.min[axis] + reach);
            match self.velocity[axis] - other.velocity[axis] {
                0.0 if near > 0.0 || far < 0.0 => return None,
                0.0 => {}
                closing => {
                    let (a, b) = (near / closing, far / closing);
                    (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
                }
            }
        }
        (first <= last).then_some([first, last])
    }
}

#[derive(Clone)]
pub struct Piece {
    pub compound: Arc<Compound>,
    /// Where the compound's first phase lies in that `generation`.
    pub origin: Point,
    pub generation: u64,
}

impl Piece {
    pub fn cycle(&self) -> &Cycle {
        &self.compound.cycle
    }

    /// Each object, with the box around it in the piece's own generation.
    pub fn parts(&self) -> impl Iterator<Item = (&Arc<Object>, Rect)> {
        self.compound.parts.iter().map(|(object, bounds)| (object, bounds.moved(self.origin)))
    }

    /// Its cells in any generation, if nothing disturbs it.
    pub fn cells_at(&self, generation: u64) -> impl ExactSizeIterator<Item = Point> + Clone {
        self.cycle().cells_at(generation as i64 - self.generation as i64).map(|cell| cell + self.origin)
    }

    /// Counted from `anchor`, because a float cannot hold every coordinate.
    pub fn hull_at(&self, generation: u64, anchor: Point) -> Hull {
        let (hull, elapsed) = (self.compound.hull, generation as f64 - self.generation as f64);
        let origin = axes(self.origin - anchor);
        let moved = |corner: [f64; 2]| [0, 1].map(|axis| corner[axis] + origin[axis] + hull.velocity[axis] * elapsed);
        Hull { min: moved(hull.min), max: moved(hull.max), ..hull }
    }

    /// Whether the two may come into contact, in the generation `now` or later.
    pub fn meets(&self, other: &Self, now: u64) -> bool {
        self.first_contact(other, now).is_some()
    }

    fn first_contact(&self, other: &Self, now: u64) -> Option<u64> {
        let [own, others] = [self, other].map(|piece| piece.hull_at(now, self.origin));
        let [first, last] = own.overlap(&others)?;
        let both_periods = || lcm(self.cycle().period(), other.cycle().period());
        let length = if last.is_finite() { (last - first) as u64 + 2 } else { both_periods() };
        (now + first as u64..).take(length as usize).find(|&generation| {
            let near = self.cells_at(generation).flat_map(|cell| Rect::new(cell, 1, 1).grown(CONTACT).points());
            let near: FxHashSet<Point> = near.collect();
            length > LONGEST_PASSING || other.cells_at(generation).any(|cell| near.contains(&cell))
        })
    }
}

/// A ship, another piece, and the generation in which they would come into contact if nothing else were there.
pub type Meeting<'a> = ([&'a Piece; 2], u64);

/// All those to come from the generation `now` on.
pub fn meetings(pieces: &[Piece], now: u64) -> impl Iterator<Item = Meeting<'_>> {
    let resting = || pieces.iter().filter(|piece| !piece.cycle().moves());
    let anchor = pieces.first().map(|piece| piece.origin).unwrap_or_default();
    let all_resting = resting().map(|piece| piece.hull_at(now, anchor)).reduce(Hull::union);
    let ships = Vec::from_iter(pieces.iter().filter(|piece| piece.cycle().moves()));
    (0..ships.len()).flat_map(move |index| {
        let ship = ships[index];
        let is_among_them = all_resting.is_some_and(|all| ship.hull_at(now, anchor).overlap(&all).is_some());
        let others = ships[..index].iter().copied().chain(is_among_them.then(resting).into_iter().flatten());
        Vec::from_iter(others.filter_map(|other| Some(([ship, other], ship.first_contact(other, now)?))))
    })
}
