//! All that can be told of what one pattern does.

use num_integer::lcm;

use super::{Census, Fate, Kind, Outcome, Portrait};
use crate::{Backend, Behaviour, Horizon, Options, Pattern, Result, Simulation, Topology};

/// By default a pattern gets this long to settle. The longest-lived small ones that are known take half of it.
const LIMIT: u64 = 100_000;
/// A pattern with more cells is compared as a whole first, since that costs far less than telling its objects apart.
const LARGE: u64 = 200_000;

/// All that can be told of what one pattern does.
#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    /// It dies out or recurs as a whole, and then has a portrait, or nothing was found.
    Whole(Behaviour, Option<Portrait>),
    /// It falls apart into things that move apart, or grows.
    Parts(Outcome),
}

impl Identity {
    /// Looks `limit` generations ahead, or as far as seems worthwhile. `keep_going` is given a generation's number
    /// now and then, and can cut that short.
    pub fn of(
        pattern: &Pattern,
        limit: Option<u64>,
        backend: &Backend,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Self> {
        let horizon = limit.map_or_else(Horizon::default, Horizon::exactly);
        let whole = |pattern: &Pattern, behaviour| {
            let Behaviour::Repeats { after, period, .. } = behaviour else { return Ok(Self::Whole(behaviour, None)) };
            Ok(Self::Whole(behaviour, Some(Portrait::of(pattern, after, period, backend)?)))
        };
        let has_objects = pattern.topology == Topology::Plane && Census::check_rule(&pattern.rule).is_ok();
        let mut as_a_whole = None;
        if !has_objects || pattern.cells.population() > LARGE {
            match horizon.identify(pattern, backend, &mut keep_going)? {
                unknown @ Behaviour::Unknown { .. } if has_objects => as_a_whole = Some(unknown),
                behaviour => return whole(pattern, behaviour),
            }
        }
        // Settling is seen only some way past it.
        let reach = limit.map_or(LIMIT, |limit| limit.saturating_mul(2).saturating_add(512));
        let outcome = Outcome::of(pattern, Some(reach), backend, &mut keep_going)?;
        match (&outcome.fate, &outcome.census) {
            (&Fate::Settles { after, .. }, Some(census))
                if limit.is_none_or(|limit| after - pattern.generation <= limit) =>
            {
                let Some(period) = joint_period(census) else { return Ok(Self::Parts(outcome)) };
                let mut world = Simulation::start(pattern.clone().into(), &Options::for_watching(backend))?;
                world.advance(after - pattern.generation)?;
                let settled = world.to_pattern()?;
                match Horizon::exactly(period.min(horizon.limit)).identify(&settled, backend, keep_going)? {
                    Behaviour::Unknown { .. } => Ok(Self::Parts(outcome)),
                    behaviour => whole(&settled, behaviour),
                }
            }
            (Fate::Grows(_), _) => Ok(Self::Parts(outcome)),
            (fate, _) => match as_a_whole.map_or_else(|| horizon.identify(pattern, backend, keep_going), Ok)? {
                Behaviour::Unknown { .. } if matches!(fate, Fate::Sprawls { .. }) => Ok(Self::Parts(outcome)),
                behaviour => whole(pattern, behaviour),
            },
        }
    }

    /// In words, for a pattern that was given at generation `start`: what it does, and then a line of particulars.
    pub fn describe(&self, start: u64) -> String {
        let (what, particulars): (_, Vec<String>) = match self {
            Self::Whole(behaviour, portrait) => {
                let object = portrait.iter().flat_map(|portrait| &portrait.object);
                let labels = object.flat_map(|object| {
                    [object.name().map(str::to_owned), Some(object.apgcode.clone()), object.speed()]
                });
                let figures = portrait.iter().filter(|_| behaviour.kind() == "oscillator").flat_map(|portrait| {
                    let size =
                        portrait.bounds.map(|bounds| format!("bounding box {}x{}", bounds.width(), bounds.height()));
                    [Some(format!("heat {}", (portrait.heat * 100.0).round() / 100.0)), size]
                });
                (behaviour.describe(start), labels.chain(figures).flatten().collect())
            }
            Self::Parts(outcome) => {
                let entries = outcome.census.iter().flat_map(|census| &census.entries);
                let growing =
                    entries.filter(|entry| matches!(entry.object.kind(), Kind::LinearGrowth | Kind::OtherGrowth));
                (outcome.to_string(), growing.map(|entry| entry.object.apgcode.clone()).collect())
            }
        };
        if particulars.is_empty() { what } else { format!("{what}\n{}", particulars.join(", ")) }
    }
}

/// A bound on the period of a settled world as a whole, unless some of it moves and some does not.
fn joint_period(census: &Census) -> Option<u64> {
    let objects = || census.entries.iter().map(|entry| &entry.object);
    let ships = objects().filter(|object| object.kind() == Kind::Spaceship).count();
    let period =
        objects().filter_map(|object| object.period).fold(1, |all, period| lcm(all, period).min(u32::MAX.into()));
    (ships == 0 || ships == census.entries.len()).then_some(if census.other_cells > 0 { u64::MAX } else { period })
}
