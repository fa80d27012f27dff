//! Tells what a pattern becomes: a still life, an oscillator, a spaceship, or nothing.

use std::fmt;

use pollster::block_on;

use super::recurrence::{Remembered, first_where, recurs_after};
use super::{Backend, Options, Simulation};
use crate::{EngineName, Pattern, Point, Result, Snapshot};

/// A pattern has exploded once it is past both sizes, and has grown by the factor in both.
const EXPLODED_POPULATION: u64 = 10_000;
const EXPLODED_TILES: u64 = 128;
const EXPLODED_FACTOR: u64 = 16;

/// What a pattern does in the long run. `after` is a generation's number, and so no less than the pattern's own.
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
        /// How far it has moved by then: on a torus, the shortest way.
        displacement: Point,
    },
    /// No generation up to the limit repeats an earlier one.
    Unknown {
        /// The limit, counted from the pattern's own generation.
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

    /// In words, for a pattern that was given at generation `start`.
    pub fn describe(&self, start: u64) -> String {
        match *self {
            Self::DiesOut { after } if after == start => "is empty".into(),
            Self::DiesOut { after } if start == 0 => format!("dies out after {after} generations"),
            Self::DiesOut { after } => format!("dies out at generation {after}"),
            Self::Unknown { within } => format!("nothing repeated within {within} generations"),
            Self::Repeats { after, period, displacement: Point { x, y } } => {
                let mut text = self.kind().to_owned();
                text.extend((period > 1 || (x, y) != (0, 0)).then(|| format!(" with period {period}")));
                text.extend(((x, y) != (0, 0)).then(|| format!(", moving ({x}, {y})")));
                text.extend((after > start).then(|| format!(", from generation {after}")));
                text
            }
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.describe(0))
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
    Horizon::exactly(limit).identify(pattern, backend, |_| keep_going())
}

/// How far to look for a recurrence. By default 10,000 generations, or until the pattern explodes.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// In generations after the pattern's own.
    pub limit: u64,
    /// Whether to give up on a pattern that floods the plane, where each generation costs more than the last.
    ends_at_explosion: bool,
}

impl Default for Horizon {
    fn default() -> Self {
        Self { limit: 10_000, ends_at_explosion: true }
    }
}

impl Horizon {
    /// So far, whatever happens.
    pub fn exactly(limit: u64) -> Self {
        Self { limit, ends_at_explosion: false }
    }

    /// The generation at the limit may itself take as long again to recur.
    pub fn most_generations(self) -> u64 {
        self.limit.saturating_mul(2)
    }

    /// Like [`identify`], but `keep_going` is given each generation's number.
    pub fn identify(
        self,
        pattern: &Pattern,
        backend: &Backend,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Behaviour> {
        let (first, options) = (for_watching(pattern)?, Options::for_watching(backend));
        let generation_at = |elapsed: u64| pattern.generation.saturating_add(elapsed);
        let mut world = Simulation::start(first.clone(), &options)?;
        let (first_population, first_tiles) = (world.population()?, block_on(world.occupied_tiles())?);
        let may_explode = self.ends_at_explosion && pattern.topology.bounds().is_none();
        // Brent's method: compare with one remembered generation, and renew it ever more rarely.
        let (mut remembered, mut remembered_at, mut ruled_out) = (Remembered::of(&mut world)?, 0, 0);
        for elapsed in 0..=self.most_generations() {
            let population = world.population()?;
            if population == 0 {
                return Ok(Behaviour::DiesOut { after: generation_at(elapsed) });
            }
            if elapsed > remembered_at
                && let Some(displacement) = remembered.recurs_in(&mut world)?
            {
                let period = elapsed - remembered_at;
                let (start, recurs) = (pattern.generation % 2, |world: &mut _| recurs_after(world, period));
                let after = generation_at(first_where(first, start + remembered_at, &options, recurs)?.0 - start);
                return Ok(Behaviour::Repeats { after, period, displacement });
            }
            ruled_out = remembered_at.min(elapsed - remembered_at).max(ruled_out);
            let has_exploded = may_explode
                && population > EXPLODED_POPULATION.max(EXPLODED_FACTOR * first_population)
                && block_on(world.occupied_tiles())? > EXPLODED_TILES.max(EXPLODED_FACTOR * first_tiles);
            if has_exploded || !keep_going(generation_at(elapsed)) {
                return Ok(Behaviour::Unknown { within: ruled_out });
            }
            if elapsed == self.limit || elapsed < self.limit && elapsed.is_power_of_two() {
                (remembered, remembered_at) = (Remembered::of(&mut world)?, elapsed);
            }
            world.advance(1)?;
        }
        Ok(Behaviour::Unknown { within: self.limit })
    }
}

impl Options {
    /// For a world that is looked at every few generations, which is not what HashLife is good at.
    pub(crate) fn for_watching(backend: &Backend) -> Self {
        Self { backend: backend.clone(), engine: EngineName::Tiles, memory_limit: None }
    }
}

/// The pattern at generation 0 or 1, whichever has its parity, and without its marks, since a trail would keep any
/// spaceship from recurring. Walls change what happens, so with those all the marks stay.
pub fn for_watching(pattern: &Pattern) -> Result<Snapshot> {
    const WALL: u8 = 6;
    let pattern = Pattern { generation: pattern.generation % 2, ..pattern.clone() };
    let has_walls = || pattern.cells.try_for_each_run(|run| if run.state == WALL { Err(()) } else { Ok(()) }).is_err();
    if pattern.rule.annotation().is_none() || has_walls() {
        return Ok(pattern.into());
    }
    let (rule, marked) = (pattern.rule.with_annotation(None)?, Snapshot::from(pattern));
    Ok(Snapshot { cells: marked.cells.under_rule(&marked.rule, &rule)?, rule, ..marked })
}
