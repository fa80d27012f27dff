//! Tells what a pattern becomes: a still life, an oscillator, a spaceship, or nothing.

use std::fmt;

use super::{Backend, Simulation};
use crate::{Bitmap, Edges, Pattern, Point, Rect, Result};

/// What a pattern does in the long run. Generations count from the pattern's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// No cell is left.
    DiesOut {
        /// The first empty generation.
        after: u64,
    },
    /// The whole pattern recurs.
    Repeats {
        /// The first generation that recurs.
        after: u64,
        /// The generations until it does.
        period: u64,
        /// How far it has moved by then.
        displacement: Point,
    },
    /// No generation up to the limit repeats an earlier one.
    Unknown {
        /// The limit.
        within: u64,
    },
}

impl Behaviour {
    /// "still life", "oscillator", "spaceship", "dies out" or "unknown".
    pub fn kind(&self) -> &'static str {
        match *self {
            Self::DiesOut { .. } => "dies out",
            Self::Repeats { displacement, .. } if displacement != Point::default() => "spaceship",
            Self::Repeats { period: 1, .. } => "still life",
            Self::Repeats { .. } => "oscillator",
            Self::Unknown { .. } => "unknown",
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DiesOut { after: 0 } => write!(out, "is empty"),
            Self::DiesOut { after } => write!(out, "dies out after {after} generations"),
            Self::Unknown { within } => write!(out, "nothing repeated within {within} generations"),
            Self::Repeats { after, period, displacement: Point { x, y } } => {
                write!(out, "{}", self.kind())?;
                if period > 1 || (x, y) != (0, 0) {
                    write!(out, " with period {period}")?;
                }
                if (x, y) != (0, 0) {
                    write!(out, ", moving ({x}, {y})")?;
                }
                if after > 0 { write!(out, ", from generation {after}") } else { Ok(()) }
            }
        }
    }
}

/// Finds any recurrence of the whole pattern within `limit` generations. Cells are compared exactly.
///
/// `keep_going` is asked once a generation, and can cut the search short.
pub fn identify(
    pattern: &Pattern,
    limit: u64,
    backend: &Backend,
    mut keep_going: impl FnMut() -> bool,
) -> Result<Behaviour> {
    let start = || Simulation::new(Pattern { generation: pattern.generation % 2, ..pattern.clone() }, backend);
    let mut world = start()?;
    // Brent's method: compare with one remembered generation, and renew it ever more rarely.
    let (mut remembered, mut remembered_at) = (Shape::of(&mut world)?, 0);
    for elapsed in 0..=limit.saturating_mul(2) {
        if world.population()? == 0 {
            return Ok(Behaviour::DiesOut { after: elapsed });
        }
        if elapsed > remembered_at
            && let Some(displacement) = remembered.recurs_in(&mut world)?
        {
            let period = elapsed - remembered_at;
            return Ok(Behaviour::Repeats {
                after: first_recurring(start, period, remembered_at)?,
                period,
                displacement,
            });
        }
        if !keep_going() {
            return Ok(Behaviour::Unknown { within: remembered_at / 4 });
        }
        if elapsed == limit || elapsed < limit && elapsed.is_power_of_two() {
            (remembered, remembered_at) = (Shape::of(&mut world)?, elapsed);
        }
        world.advance(1)?;
    }
    Ok(Behaviour::Unknown { within: limit })
}

/// Bisects for the first generation that recurs after `period`, given one that does.
fn first_recurring(start: impl Fn() -> Result<Simulation>, period: u64, known: u64) -> Result<u64> {
    let mut candidates = 0..known;
    while !candidates.is_empty() {
        let middle = candidates.start.midpoint(candidates.end);
        let mut world = start()?;
        world.advance(middle)?;
        let shape = Shape::of(&mut world)?;
        world.advance(period)?;
        match shape.recurs_in(&mut world)? {
            Some(_) => candidates.end = middle,
            None => candidates.start = middle + 1,
        }
    }
    Ok(candidates.end)
}

struct Shape {
    generation: u64,
    population: u64,
    bounds: Option<Rect>,
    cells: Bitmap,
}

impl Shape {
    fn of(world: &mut Simulation) -> Result<Self> {
        let (population, bounds) = (world.population()?, world.bounding_box()?);
        Ok(Self { generation: world.generation(), population, bounds, cells: world.to_pattern()?.cells })
    }

    /// How far this shape has moved, if it is what `world` holds now and will evolve as before.
    fn recurs_in(&self, world: &mut Simulation) -> Result<Option<Point>> {
        let other_phase = world.rule().alternates() && self.generation % 2 != world.generation() % 2;
        if other_phase || world.population()? != self.population {
            return Ok(None);
        }
        let (Some(before), Some(now)) = (self.bounds, world.bounding_box()?) else { return Ok(None) };
        let displacement = now.min - before.min;
        // Near a dead or twisted edge, a moved copy has another future.
        let may_move = matches!(world.topology().edges(), None | Some(Edges::Wrap));
        if before.moved(displacement) != now || (!may_move && before != now) {
            return Ok(None);
        }
        let moved_back = world.to_pattern()?.cells.moved(Point::default() - displacement);
        Ok((moved_back.aligned_to(self.cells.origin)? == self.cells).then_some(displacement))
    }
}
