//! Guns, puffers and rakes: what grows at a steady rate.

use std::fmt;

use md5::{Digest, Md5};
use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::law::Law;
use super::object::speed;
use super::phrase::list;
use super::piece::meetings;
use super::survey::{Effort, Survey};
use super::trend::{STRIDE, Samples, Trend, rises_evenly};
use super::{Census, Kind, Object};
use crate::{Backend, Bitmap, Options, Pattern, Point, Rect, Result, Simulation, Snapshot};

/// Trails of this length hold a gun together with its stream, and a puffer with its smoke.
const GROWTH_SPAN: u64 = 1024;
/// In a world that does not grow steadily as a whole, more clusters than this are not tried one by one.
const MOST_UNRELATED: usize = 16;
/// The least time that cells get to show a steady rise.
const PATIENCE: u64 = 20_000;
/// A mechanism's period divides this many times its population's, since it may alternate with its mirror images.
const MOST_IMAGES: u64 = 8;

/// Something whose population grows at a steady rate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    /// Its code starts with `yl`.
    pub object: Object,
    /// The generations in which its working part recurs, or else in which its population rises by a fixed amount.
    pub period: u64,
    /// How far that part moves meanwhile.
    pub displacement: Point,
    /// What it makes meanwhile, and how many of each. It is empty if that is not whole objects, as with a wick.
    pub products: Vec<(Object, u64)>,
}

impl Growth {
    /// "gun", "puffer", "rake" or "linear growth".
    pub fn kind(&self) -> &'static str {
        match &self.products[..] {
            [] => "linear growth",
            _ if self.displacement == Point::default() => "gun",
            products if products.iter().all(|(object, _)| object.kind() == Kind::Spaceship) => "rake",
            _ => "puffer",
        }
    }
}

/// Such as "gun, period 30, emits a glider".
impl fmt::Display for Growth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, period {}", self.kind(), self.period)?;
        speed(self.displacement, self.period).iter().try_for_each(|speed| write!(out, ", {speed}"))?;
        let (ships, rest): (Vec<_>, Vec<_>) = self.products.iter().partition(|made| made.0.kind() == Kind::Spaceship);
        for (verb, products) in [("leaves", rest), ("emits", ships)].iter().filter(|part| !part.1.is_empty()) {
            write!(out, ", {verb} {}", list(None, products.iter().map(|(object, count)| (object, *count))))?;
        }
        Ok(())
    }
}

/// Cells that were seen to grow steadily by themselves.
pub struct Grower {
    object: Object,
    place: Rect,
    period: u64,
    world: Simulation,
}

/// Whether a ship is on its way to something that may change how a world grows. Ships meet things within the works of
/// a gun or a puffer too, but soon. With `trusts_works`, it does not matter what they meet that soon.
pub fn may_be_upset(survey: &mut Survey, period: u64, trusts_works: bool) -> Result<bool> {
    let clusters = survey.clusters(GROWTH_SPAN)?;
    let (works, mut first_meetings) = (survey.cells_of(&clusters), FxHashMap::default());
    for (pair, generation) in meetings(&survey.pieces, survey.generation) {
        if !trusts_works && pair.iter().any(|piece| !works.contains(&piece.origin)) {
            return Ok(true);
        }
        for ship in pair.iter().filter(|piece| piece.cycle().moves()) {
            let first = first_meetings.entry(ship.origin).or_insert(generation);
            *first = generation.min(*first);
        }
    }
    Ok(first_meetings.values().any(|&first| first > survey.generation + period.max(GROWTH_SPAN / 2)))
}

/// Takes the clusters that grow steadily out of the survey, and makes pieces of those with long periods.
/// `period` is that of the whole world's population, or 0 if it has none.
pub fn take_growers(survey: &mut Survey, period: u64, catalogue: &mut Catalogue) -> Result<Vec<Grower>> {
    let (clusters, mut growers) = (survey.clusters(GROWTH_SPAN)?, Vec::new());
    for cluster in Some(clusters).filter(|all| period > 0 || all.len() <= MOST_UNRELATED).unwrap_or_default() {
        if let Some(grower) = Grower::of(&cluster.cells, PATIENCE.max(5 * period), &catalogue.law)? {
            growers.push(grower);
            survey.set_aside(&[cluster]);
        }
    }
    survey.resolve(GROWTH_SPAN, catalogue, Effort::GLANCE)?;
    Ok(growers)
}

/// Whether all of a world's loose cells are there again after so many generations, though perhaps elsewhere.
/// Those that do not grow by themselves are then the smoke of those that do.
pub fn works_as_one(world: Snapshot, generations: u64, catalogue: &mut Catalogue) -> Result<bool> {
    let mut later = Simulation::start(world.clone(), &Options::for_watching(&Backend::Cpu))?;
    later.advance(generations)?;
    let mut look = |world| Survey::take(world, catalogue, Effort::SHORT_PERIODS);
    Ok(change_between(&look(world)?, &look(later.snapshot()?)?).is_some())
}

impl Grower {
    fn of(cells: &[Point], patience: u64, law: &Law) -> Result<Option<Self>> {
        let Some(place) = Rect::around(cells.iter().copied()) else { return Ok(None) };
        let cells = Bitmap::from_cells(cells.iter().map(|&cell| (cell, 1)))?;
        let pattern = Pattern { cells, rule: law.rule, ..Pattern::default() };
        let mut world = Simulation::start(pattern.into(), &Options::for_watching(&Backend::Cpu))?;
        let (mut samples, most_cells) = (Samples::default(), 16 * world.population()? + 100_000);
        let span = loop {
            samples.0.push(world.population()?);
            match samples.trend() {
                Trend::Linear(span) => break span,
                Trend::Irregular if world.generation() < patience && world.population()? < most_cells => {
                    world.advance(STRIDE)?
                }
                _ => return Ok(None),
            }
        };
        let sample = |_| world.advance(1).and_then(|()| world.population());
        let populations = (0..4 * span).map(sample).collect::<Result<Vec<_>>>()?;
        let period = divisors(span).find(|&period| rises_evenly(&populations, period as usize));
        Ok(period.map(|period| {
            let object = Object::coded(code_for(&populations, period as usize), Some(period));
            Self { object, place, period, world }
        }))
    }

    pub fn entry(&self) -> (Object, Rect) {
        (self.object.clone(), self.place)
    }

    /// Finds the part that recurs, and what it adds each time.
    pub fn study(mut self, catalogue: &mut Catalogue) -> Result<Growth> {
        let mut growth =
            Growth { object: self.object, period: self.period, displacement: Point::default(), products: Vec::new() };
        let (options, beat) = (Options::for_watching(&Backend::Cpu), catalogue.law.beat() as u64);
        let mut look = |world: &mut Simulation| Survey::take(world.snapshot()?, catalogue, Effort::SHORT_PERIODS);
        // A slow gun is at times no more than ships on their way between still lifes.
        let (mut first, end) = (look(&mut self.world)?, self.world.generation() + self.period);
        while first.loose.is_empty() && self.world.generation() < end {
            self.world.advance(STRIDE)?;
            first = look(&mut self.world)?;
        }
        for period in divisors(MOST_IMAGES * self.period).filter(|period| period % beat == 0) {
            let mut world = Simulation::start(self.world.snapshot()?, &options)?;
            let mut next = || world.advance(period).and_then(|()| look(&mut world));
            let second = next()?;
            if let Some(change) = change_between(&first, &second)
                && change_between(&second, &next()?).as_ref() == Some(&change)
            {
                (growth.period, (growth.displacement, growth.products)) = (period, change);
                break;
            }
        }
        Ok(growth)
    }
}

fn divisors(number: u64) -> impl Iterator<Item = u64> {
    (1..=number).filter(move |&divisor| number.is_multiple_of(divisor))
}

/// How far the loose cells have moved and which objects are new, if nothing else has changed.
fn change_between(before: &Survey, after: &Survey) -> Option<(Point, Vec<(Object, u64)>)> {
    let step = *after.loose.first()? - *before.loose.first()?;
    if !after.loose.iter().copied().eq(before.loose.iter().map(|&cell| cell + step)) {
        return None;
    }
    let [before, after] = [before, after].map(Census::of_survey);
    let is_kept = before.entries.iter().all(|entry| after.count_of(&entry.object.apgcode) >= entry.count());
    let added = after
        .entries
        .iter()
        .map(|entry| (entry.object.clone(), entry.count() - before.count_of(&entry.object.apgcode).min(entry.count())));
    let mut added: Vec<_> = added.filter(|&(_, count)| count > 0).collect();
    added.sort_by(|a, b| (b.1, &a.0.apgcode).cmp(&(a.1, &b.0.apgcode)));
    (is_kept && !added.is_empty()).then_some((step, added))
}

/// Catagolue's code: the period, that of the rises over one period, and three sums over the rises in that second
/// period, of which the last two are hashed.
fn code_for(populations: &[u64], period: usize) -> String {
    let rise = |from: usize, lag: usize| populations[from + lag] as i64 - populations[from] as i64;
    let repeats = |lag: &usize| (0..period).all(|from| rise(from, period) == rise(from + lag, period));
    let lag = (1..period).find(repeats).unwrap_or(period);
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| (0..period).map(|from| i128::from(rise(from, lag)).pow(power)).sum::<i128>());
    let hash: String = Md5::digest(format!("{squares}#{cubes}")).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("yl{period}_{lag}_{sum}_{hash}")
}
