//! Runs a world until it can tell how that ends.

use super::catalogue::Catalogue;
use super::growth::{Grower, may_be_upset, take_growers, works_as_one};
use super::survey::{Effort, Survey};
use super::trend::{STRIDE, Samples, Trend};
use super::{Census, Object};
use crate::simulation::recurrence::{Remembered, first_where, recurs_after};
use crate::{Options, Rect, Result, Simulation, Snapshot, Topology};

/// A world with no end has exploded when it has this many cells more than so many times its first, and has grown
/// faster than this power of time. With that many times as many again, how fast does not matter.
const EXPLODED_POPULATION: u64 = 50_000;
const EXPLODED_FACTOR: u64 = 16;
const EXPLODED_EXPONENT: f64 = 1.5;
/// It sprawls when two routine surveys in a row find loose cells this far outside of its first bounds, and it has had
/// the time that a dirty puffer takes to fall into step.
const SPRAWL: i64 = 1024;
const SPRAWL_BELIEVED: u64 = 16_384;
/// From this generation on, a world is surveyed each time that its age doubles.
const FIRST_ROUTINE_SURVEY: u64 = 2048;
/// By this generation, steady growth is believed even if its ships keep crashing into other things.
const GROWTH_BELIEVED: u64 = 16_384;

pub enum Ending {
    Dies,
    /// Only pieces are left, and none will meet another.
    Settled(Survey),
    /// The whole world recurs in so many generations, and is not made of pieces alone.
    Recurs(u64),
    /// Beside the pieces, there is only steady growth.
    Grows(Survey, Vec<Grower>),
    Sprawls,
    Explodes,
    /// The limit was reached, or the caller called it off.
    Unknown,
}

pub struct Vigil<'a> {
    pub world: Simulation,
    options: Options,
    /// `None` under a rule whose objects cannot be told apart.
    catalogue: Option<&'a mut Catalogue>,
    samples: Samples,
    /// The start, and the last few at ages that double.
    checkpoints: Vec<Snapshot>,
    /// In a world with no end: what loose cells stay within unless they sprawl, and whether they were last outside.
    home: Option<Rect>,
    was_far_out: bool,
}

impl<'a> Vigil<'a> {
    /// `start` is at generation 0 or 1.
    pub fn new(start: Snapshot, options: Options, catalogue: Option<&'a mut Catalogue>) -> Result<Self> {
        let mut world = Simulation::start(start.clone(), &options)?;
        let home = world.bounding_box()?.filter(|_| start.topology.bounds().is_none()).map(|first| first.grown(SPRAWL));
        Ok(Self {
            world,
            options,
            catalogue,
            samples: Samples::default(),
            checkpoints: vec![start],
            home,
            was_far_out: false,
        })
    }

    /// Up to about the generation `limit`. `keep_going` is given the generation now and then.
    pub fn keep(&mut self, limit: u64, keep_going: &mut dyn FnMut(u64) -> bool) -> Result<Ending> {
        let most_cells = EXPLODED_POPULATION + EXPLODED_FACTOR * self.world.population()?;
        let (mut remembered, mut next_look, mut next_doubling) = (None::<(Remembered, u64)>, 0, 256);
        loop {
            let (generation, population) = (self.world.generation(), self.world.population()?);
            self.samples.0.push(population);
            if population == 0 {
                return Ok(Ending::Dies);
            } else if self.home.is_some()
                && population > most_cells
                && (self.samples.exponent() > EXPLODED_EXPONENT || population > EXPLODED_FACTOR * most_cells)
            {
                return Ok(Ending::Explodes);
            } else if let Some((cells, earlier)) = &remembered
                && cells.recurs_in(&mut self.world)?.is_some()
            {
                return Ok(self.settled()?.unwrap_or(Ending::Recurs(generation - earlier)));
            }
            let mut ending = None;
            if generation >= next_look.min(next_doubling) {
                remembered = Some((Remembered::of(&mut self.world)?, generation));
                next_look = generation + generation / 8 + 4 * STRIDE;
                ending = match self.samples.trend() {
                    Trend::Steady => self.settled()?,
                    Trend::Linear(period) => self.growing(period)?,
                    Trend::Irregular => None,
                };
            }
            if ending.is_none() && generation >= next_doubling {
                next_doubling *= 2;
                ending = self.at_doubling()?;
            }
            match ending {
                Some(ending) => return Ok(ending),
                None if generation >= limit || !keep_going(generation) => return Ok(Ending::Unknown),
                None => self.world.advance(STRIDE)?,
            }
        }
    }

    fn survey(&mut self, effort: Effort) -> Result<Option<Survey>> {
        let Some(catalogue) = &mut self.catalogue else { return Ok(None) };
        Survey::take(self.world.snapshot()?, catalogue, effort).map(Some)
    }

    fn settled(&mut self) -> Result<Option<Ending>> {
        let Some(survey) = self.survey(Effort::THOROUGH)? else { return Ok(None) };
        Ok(survey.is_at_rest(&mut self.world, &self.options)?.then_some(Ending::Settled(survey)))
    }

    fn growing(&mut self, period: u64) -> Result<Option<Ending>> {
        let (is_on_plane, now) = (self.world.topology() == Topology::Plane, self.world.generation());
        let Some(catalogue) = self.catalogue.as_mut().filter(|_| is_on_plane) else { return Ok(None) };
        let mut survey = Survey::take(self.world.snapshot()?, catalogue, Effort::SHORT_PERIODS)?;
        if may_be_upset(&mut survey, period, now >= GROWTH_BELIEVED)? {
            return Ok(None);
        }
        let growers = take_growers(&mut survey, period, catalogue)?;
        if !survey.loose.is_empty()
            && !growers.is_empty()
            && works_as_one(self.world.snapshot()?, 2 * period, catalogue)?
        {
            survey.forget_loose()?;
        }
        Ok((survey.loose.is_empty() && !growers.is_empty()).then_some(Ending::Grows(survey, growers)))
    }

    /// The survey here is for sprawl, and for many periods together, which keep the population from repeating.
    fn at_doubling(&mut self) -> Result<Option<Ending>> {
        if self.checkpoints.len() > 3 {
            self.checkpoints.remove(1);
        }
        self.checkpoints.push(self.world.snapshot()?);
        // A large world's survey costs as much as many generations.
        if self.world.generation() < FIRST_ROUTINE_SURVEY.max(self.world.population()? / 16) {
            return Ok(None);
        }
        let Some(survey) = self.survey(Effort::ROUTINE)? else { return Ok(None) };
        let is_far_out = self.home.zip(survey.loose_bounds()).is_some_and(|(home, loose)| !home.encloses(loose));
        if std::mem::replace(&mut self.was_far_out, is_far_out)
            && is_far_out
            && self.world.generation() >= SPRAWL_BELIEVED
        {
            return Ok(Some(Ending::Sprawls));
        }
        Ok(survey.is_at_rest(&mut self.world, &self.options)?.then_some(Ending::Settled(survey)))
    }

    /// What the world holds after that `ending`. All that grows at no steady rate counts as one object.
    pub fn census(&mut self, ending: &Ending) -> Result<Option<Census>> {
        let (world, nothing) = (&mut self.world, Census::default());
        let Some(catalogue) = &mut self.catalogue else { return Ok(None) };
        Ok(Some(match ending {
            Ending::Dies => Census { generation: world.generation(), ..nothing },
            Ending::Settled(survey) => Census::of_survey(survey),
            Ending::Grows(survey, growers) => Census::of_survey(survey).with(growers.iter().map(Grower::entry)),
            Ending::Recurs(period) => {
                let mut survey = Survey::take(world.snapshot()?, catalogue, Effort::THOROUGH)?;
                survey.resolve(*period, catalogue, Effort::THOROUGH)?;
                Census::of_survey(&survey)
            }
            Ending::Sprawls => {
                let mut survey = Survey::take(world.snapshot()?, catalogue, Effort::SHORT_PERIODS)?;
                let growers = take_growers(&mut survey, 0, catalogue)?;
                let rest = survey.loose_bounds().map(|place| (Object::growing_as(self.samples.exponent()), place));
                survey.forget_loose()?;
                Census::of_survey(&survey).with(growers.iter().map(Grower::entry).chain(rest))
            }
            Ending::Explodes => {
                let all = world.bounding_box()?.map(|place| (Object::explosive(), place));
                Census { generation: world.generation(), ..nothing }.with(all)
            }
            Ending::Unknown => Census::of_survey(&Survey::take(world.snapshot()?, catalogue, Effort::GLANCE)?),
        }))
    }

    /// For an `ending` that is for good: the first generation that it holds from, and the population then.
    pub fn onset(mut self, ending: &Ending) -> Result<Option<(u64, u64)>> {
        let mut last = match *ending {
            Ending::Dies => self.world.generation(),
            Ending::Settled(ref survey) => survey.generation,
            Ending::Recurs(period) => self.world.generation() - period,
            _ => return Ok(None),
        };
        let holds = |world: &mut Simulation| match *ending {
            Ending::Settled(ref survey) => survey.foretells(world),
            Ending::Recurs(period) => recurs_after(world, period),
            _ => Ok(world.population()? == 0),
        };
        while let Some(checkpoint) = self.checkpoints.pop() {
            self.world.load(checkpoint.clone())?;
            let generation = self.world.generation();
            if self.checkpoints.is_empty() || !holds(&mut self.world)? {
                return first_where(checkpoint, last, &self.options, holds).map(Some);
            }
            last = last.min(generation);
        }
        Ok(None)
    }
}
