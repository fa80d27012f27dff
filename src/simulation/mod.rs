//! The public face of a running world: advance it, count it, read it and edit it.

mod backend;
mod chooser;
mod edit;
mod identify;
mod loading;
mod placement;
mod recovery;
mod recurrence;
mod sampling;
pub(crate) mod scout;
#[cfg(test)]
mod tests;
mod tiles;

use std::time::{Duration, Instant};

pub use backend::Backend;
pub(crate) use backend::{BackendName, Footprint};
pub(crate) use identify::Horizon;
pub use identify::{Behaviour, identify};

use self::placement::Placement;
use self::tiles::Tiles;
use crate::error::invalid;
use crate::world::stepper::Pass;
use crate::world::summary::Summary;
use crate::world::tile;
use crate::{Bitmap, Credits, Gpu, Pattern, Point, Rect, Result, Rule, Topology};

/// How long a stepper is left alone. It bounds how late a deadline is noticed.
const BATCH_TIME: Duration = Duration::from_millis(40);
const MOST_PASSES_PER_BATCH: u32 = 1 << 14;

/// A world that evolves, on the CPU or a GPU.
pub struct Simulation {
    rule: Rule,
    topology: Topology,
    credits: Credits,
    generation: u64,
    /// The cell at which the lattice of tiles starts.
    origin: Point,
    tiles: Tiles,
    /// False until a pattern has loaded.
    has_world: bool,
    placement: Placement,
    /// The generation at which the caller means to stop, if it has said.
    planned_end: Option<u64>,
    /// The passes that are expected to take [`BATCH_TIME`].
    batch: u32,
}

impl Simulation {
    /// Starts from `pattern`, at its generation.
    pub fn new(pattern: Pattern, backend: &Backend) -> Result<Self> {
        let mut simulation = Self::vacant(backend);
        simulation.load(pattern).map(|()| simulation)
    }

    /// One with no world, until [`Self::load`].
    pub(crate) fn vacant(backend: &Backend) -> Self {
        Self {
            rule: Rule::life(),
            topology: Topology::Plane,
            credits: Credits::default(),
            generation: 0,
            origin: Point::default(),
            tiles: Tiles::none(),
            has_world: false,
            placement: Placement::new(backend),
            planned_end: None,
            batch: 1,
        }
    }

    /// The rule that the world runs.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The world's shape.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The name, author and comments that the world came with.
    pub fn credits(&self) -> &Credits {
        &self.credits
    }

    /// The present generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The GPU that holds the world, or `None` while it is on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.placement.gpu.as_ref()
    }

    /// Why the world has had to stay off a GPU or leave one, if that has happened since the last call.
    pub fn take_notice(&mut self) -> Option<String> {
        self.placement.notice.take()
    }

    /// Says at which generation a run of many short calls will end, so that [`Backend::Auto`] can
    /// tell sooner whether a GPU is worth starting.
    pub fn plan_to_reach(&mut self, generation: u64) {
        self.planned_end = Some(generation);
    }

    /// Runs exactly so many generations.
    ///
    /// If the world [runs out of memory](crate::Error::is_out_of_memory), it stands at
    /// [`Self::generation`] and can still be read.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_for(generations, Duration::MAX).map(drop)
    }

    /// Runs up to so many generations, and at least one. Stops soon after `time`, and returns how many it ran.
    pub fn advance_for(&mut self, generations: u64, time: Duration) -> Result<u64> {
        let (start, started) = (self.generation, Instant::now());
        let end = start
            .checked_add(generations)
            .ok_or_else(|| invalid!("too many generations: the count stops at 2^64 - 1"))?;
        while self.generation < end {
            let longest = if self.placement.backend.chooses() { self.placement.chooser.longest_batch() } else { time };
            let done = self.attempt(|world| {
                world.renew_spare()?;
                world.run_batch(end - world.generation, BATCH_TIME.min(time).min(longest))
            })?;
            self.generation += done;
            if self.placement.backend.chooses() {
                let planned_end = self.planned_end.filter(|&planned| planned >= end);
                let remaining = planned_end.unwrap_or(end) - self.generation;
                let outlook = self.placement.chooser.ran(done, self.tiles.awake, remaining, planned_end.is_some());
                outlook.map_or(Ok(()), |outlook| self.steer(outlook))?;
            }
            if started.elapsed() >= time {
                break;
            }
        }
        Ok(self.generation - start)
    }

    /// Returns how many generations the tiles have run.
    fn run_batch(&mut self, remaining: u64, time: Duration) -> Result<u64> {
        let longest = Pass::longest(self.tiles.stepper.longest_pass(), &self.rule, self.topology.edges());
        let (length, mut passes) = self.tiles.best_passes(remaining, longest);
        let pass = Pass::new(length, longest, &self.rule, self.generation);
        if !self.tiles.repeats(pass) {
            self.batch = 1;
        } else if self.tiles.awake == 0 {
            // What sleeps under a pass that looks ahead comes round in two.
            let skipped = if pass.looks_ahead { passes & !1 } else { passes };
            if skipped > 0 {
                return Ok(skipped * u64::from(length));
            }
        }
        if self.rule.alternates() && length == 1 {
            passes = 1;
        }
        let started = Instant::now();
        let done = self.tiles.run(pass, passes.min(self.batch.into()) as u32)?;
        let fitting = f64::from(done) * time.div_duration_f64(started.elapsed());
        self.batch = (fitting as u32).clamp(1, MOST_PASSES_PER_BATCH.min(4 * self.batch));
        Ok(u64::from(done * length))
    }

    /// The number of cells in any state but 0. Only tiles that changed are counted again.
    pub fn population(&mut self) -> Result<u64> {
        self.attempt(|world| world.tiles.population())
    }

    /// The smallest rectangle around those cells.
    pub fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.attempt(|world| {
            let bounds = world.tiles.occupied(None)?.filter_map(|(_, position, summary)| summary.bounds(position));
            Ok(bounds.reduce(Rect::union).map(|bounds| bounds.moved(world.origin)))
        })
    }

    /// A copy of the cells in `area`.
    pub fn region(&mut self, area: Rect) -> Result<Bitmap> {
        let tiles = self.attempt(|world| world.tiles.read_occupied(Some(world.tiles_under(area))))?;
        Ok(self.bitmap_of(tiles).cropped(area))
    }

    /// A copy of the whole world, from which a run resumes exactly.
    pub fn to_pattern(&mut self) -> Result<Pattern> {
        let tiles = self.attempt(|world| world.tiles.read_occupied(None))?;
        Ok(self.pattern_with(self.bitmap_of(tiles)))
    }

    /// The same with only the tiles that `areas` touch.
    pub(crate) fn pattern_around(&mut self, areas: &[Rect]) -> Result<Pattern> {
        let positions: Vec<Point> = areas.iter().flat_map(|&area| self.tiles_under(area).points()).collect();
        let tiles = self.attempt(|world| world.tiles.read(&positions))?;
        Ok(self
            .pattern_with(self.bitmap_of(positions.into_iter().zip(tiles).filter(|(_, tile)| !tile::is_empty(tile)))))
    }

    /// The whole world without a copy, which leaves no world. If it fails, the world is still there.
    pub(crate) fn take_pattern(&mut self) -> Result<Pattern> {
        let tiles = self.attempt(|world| world.tiles.take_occupied())?;
        self.vacate();
        Ok(self.pattern_with(self.bitmap_of(tiles)))
    }

    /// The memory that [`Self::to_pattern`] would take.
    pub(crate) fn pattern_bytes(&mut self) -> Result<u64> {
        Ok(tile::bytes(self.occupied_tiles()?, tile::planes_for(self.rule.states())))
    }

    fn occupied_tiles(&mut self) -> Result<u64> {
        self.attempt(|world| Ok(world.tiles.occupied(None)?.count() as u64))
    }

    /// Where the cells are, roughly: the bounds and the population of those in each tile.
    pub(crate) fn clusters(&mut self) -> Result<Vec<(Rect, u64)>> {
        self.attempt(|world| {
            let tiles = world.tiles.occupied(None)?;
            let cluster = |(_, position, summary): (_, _, &Summary)| {
                Some((summary.bounds(position)?.moved(world.origin), summary.population()))
            };
            Ok(tiles.filter_map(cluster).collect())
        })
    }

    /// "CPU", or the GPU's name.
    pub fn device_name(&self) -> String {
        self.gpu().map_or_else(|| "CPU".into(), |gpu| gpu.info().name)
    }

    fn tiles_under(&self, area: Rect) -> Rect {
        tile::touched_by(area.moved(Point::default() - self.origin))
    }

    fn pattern_with(&self, cells: Bitmap) -> Pattern {
        let Self { rule, topology, generation, .. } = *self;
        Pattern { cells, rule, topology, generation, credits: self.credits.clone() }
    }

    fn bitmap_of(&self, tiles: impl IntoIterator<Item = (Point, tile::Tile)>) -> Bitmap {
        Bitmap { origin: self.origin, planes: tile::planes_for(self.rule.states()), tiles: tiles.into_iter().collect() }
    }
}
