//! The public face of a running world. It picks the engine and the backend, and changes them by measurement.

mod backend;
mod blocking;
mod chooser;
mod edit;
mod errand;
mod forecast;
pub(crate) mod identify;
mod loading;
mod placement;
mod recovery;
pub(crate) mod recurrence;
pub(crate) mod scout;
mod switching;
#[cfg(test)]
mod tests;
mod umpire;

use std::time::Duration;

pub use backend::{Backend, Footprint};
pub use blocking::Simulation;
pub use edit::PasteMode;
pub use forecast::{CellForecast, Forecast};
pub use identify::{Behaviour, Horizon, identify};
pub use scout::is_any_gpu_being_prepared;

use web_time::Instant;

use self::placement::Placement;
use self::switching::Switch;
use crate::engine::Engine;
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::error::invalid;
use crate::world::big;
use crate::{
    BigRect, Cells, Count, Credits, EngineName, Gpu, Level, Raster, Rect, Result, Rule, Samples, Snapshot, Topology,
    Values,
};

/// How long an engine is left alone. It bounds how late a deadline is noticed.
const BATCH_TIME: Duration = Duration::from_millis(40);

/// How a world is to run. With the defaults, it runs in whichever way is measured to be fastest.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where tiles run. With [`Backend::Gpu`], the automatic engine is always the tiles.
    pub backend: Backend,
    /// Which engine runs the open plane. Other worlds, and Larger than Life, always run on tiles.
    pub engine: EngineName,
    /// The bytes that HashLife may take. By default, half of what is free.
    pub memory_limit: Option<u64>,
}

impl From<Backend> for Options {
    fn from(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}

/// A world that evolves. Its calls can be awaited, as a browser needs; [`Simulation`] waits for them.
pub struct World {
    rule: Rule,
    topology: Topology,
    credits: Credits,
    generation: Count,
    /// The engine, unless there is a `tree`. These are then empty.
    tiles: Tiles,
    tree: Option<HashLife>,
    /// False until a snapshot has loaded.
    has_world: bool,
    placement: Placement,
    switch: Switch,
    /// The generation at which the caller means to stop, if it has said.
    planned_end: Option<Count>,
}

impl World {
    /// One with no cells yet. Calls fail until [`Self::load`] has given it some.
    pub fn vacant(options: &Options) -> Self {
        Self {
            rule: Rule::life(),
            topology: Topology::Plane,
            credits: Credits::default(),
            generation: Count::ZERO,
            tiles: Tiles::none(),
            tree: None,
            has_world: false,
            placement: Placement::new(&options.backend),
            switch: Switch::new(options),
            planned_end: None,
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

    /// The rule with its topology, as Golly writes them.
    pub fn rule_text(&self) -> String {
        self.topology.rule_text(&self.rule)
    }

    /// The name, author and comments that the world came with.
    pub fn credits(&self) -> &Credits {
        &self.credits
    }

    /// Gives it others, which go into whatever is saved from now on.
    pub fn set_credits(&mut self, credits: Credits) {
        self.credits = credits;
    }

    /// The present generation.
    pub fn exact_generation(&self) -> &Count {
        &self.generation
    }

    /// The GPU that holds the world, or `None` while it is on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.placement.gpu.as_ref()
    }

    /// "CPU", or the GPU's name.
    pub fn device_name(&self) -> String {
        self.gpu().map_or_else(|| "CPU".into(), |gpu| gpu.info().name)
    }

    /// The engine that holds the world now, which is never [`EngineName::Auto`].
    pub fn engine_name(&self) -> EngineName {
        if self.tree.is_some() { EngineName::HashLife } else { EngineName::Tiles }
    }

    /// Why the world has had to stay off a GPU or leave one, if that has happened since the last call.
    pub fn take_notice(&mut self) -> Option<String> {
        self.placement.notice.take()
    }

    /// Says at which generation a run of many short calls will end, so that the world can tell sooner
    /// whether another engine or a GPU is worth trying.
    pub fn plan_to_end_at(&mut self, generation: Count) {
        self.planned_end = Some(generation);
    }

    /// Runs until that generation, unless the world is there or past it.
    ///
    /// If the world [runs out of memory](crate::Error::is_out_of_memory), it stands at
    /// [`Self::exact_generation`] and can still be read.
    pub async fn advance_to(&mut self, goal: &Count) -> Result<()> {
        self.advance_towards(goal, Duration::MAX).await
    }

    /// The same, but it stops soon after `time`. HashLife may then be in the middle of a step, with the
    /// generation unchanged. The next call goes on from there.
    pub async fn advance_towards(&mut self, goal: &Count, time: Duration) -> Result<()> {
        if !big::is_within_limit(goal) {
            return Err(invalid!("too many generations: the count stops at 2^{}", big::LIMIT_POWER));
        }
        let started = Instant::now();
        while self.generation < *goal {
            let batch_time = BATCH_TIME.min(time).min(self.longest_batch());
            let batch = self.attempt(async |world| {
                world.renew_spare().await?;
                let (remaining, odd) = (goal - &world.generation, world.generation.bit(0));
                world.engine().advance(&remaining, odd, batch_time).await
            });
            match batch.await {
                Ok(done) => {
                    self.generation += &done;
                    self.choose(big::roughly(&done), goal).await?;
                }
                Err(error) if error.is_out_of_memory() && self.escape_to_tree().await => {}
                Err(error) => return Err(error),
            }
            if started.elapsed() >= time {
                break;
            }
        }
        Ok(())
    }

    /// While there are few timings to go by, batches are short.
    fn longest_batch(&self) -> Duration {
        let for_backend = self.chooses_backend().then(|| self.placement.chooser.longest_batch());
        let for_engine = self.chooses_engine().then(|| self.switch.umpire.longest_batch());
        for_backend.into_iter().chain(for_engine).fold(Duration::MAX, Duration::min)
    }

    /// After a batch of so many generations: changes the backend or the engine, if their timings say so.
    async fn choose(&mut self, done: f64, goal: &Count) -> Result<()> {
        if !self.chooses_backend() && !self.chooses_engine() {
            return Ok(());
        }
        let planned_end = self.planned_end.as_ref().filter(|&planned| planned >= goal);
        let (remaining, is_all) =
            (big::roughly(&(planned_end.unwrap_or(goal) - &self.generation)), planned_end.is_some());
        if self.chooses_backend()
            && let Some(outlook) = self.placement.chooser.ran(done, self.tiles.schedule.awake, remaining, is_all)
        {
            Box::pin(self.steer(outlook)).await?;
        }
        if self.chooses_engine() && self.should_switch(done, remaining, is_all) {
            Box::pin(self.switch_engines()).await?;
        }
        Ok(())
    }

    /// The number of cells in any state but 0 or, under History and Super, of the live ones.
    /// Only what has changed is counted again.
    pub async fn exact_population(&mut self) -> Result<Count> {
        self.attempt(async |world| world.engine().population().await).await
    }

    /// The same, of the cells in `area`.
    pub async fn population_in(&mut self, area: &BigRect) -> Result<Count> {
        self.attempt(async |world| world.engine().population_in(area).await).await
    }

    /// The smallest rectangle around the cells in any state but 0.
    pub async fn exact_bounds(&mut self) -> Result<Option<BigRect>> {
        self.attempt(async |world| world.engine().bounds().await).await
    }

    /// A copy of the cells in `area`.
    pub async fn read(&mut self, area: &BigRect) -> Result<Cells> {
        self.attempt(async |world| world.engine().read(area).await).await
    }

    /// Samples that cover at least `area`, which should be a few thousand of them across at most.
    pub async fn sample(&mut self, level: Level, area: &BigRect) -> Result<Samples> {
        let raster = self.attempt(async |world| world.engine().sample(level, area).await).await?;
        Ok(self.samples_of(raster))
    }

    /// The same, but never on a GPU, for a renderer that has another.
    pub async fn sample_to_main_memory(&mut self, level: Level, area: &BigRect) -> Result<Samples> {
        let raster = self.attempt(async |world| {
            let mut raster = world.engine().sample(level, area).await?;
            if let (Values::Device(buffer), Some(gpu)) = (&raster.values, world.gpu()) {
                raster.values = Values::Host(gpu.read(buffer).await.inspect(|_| buffer.destroy())?);
            }
            Ok(raster)
        });
        let raster = raster.await?;
        Ok(self.samples_of(raster))
    }

    fn samples_of(&self, raster: Raster) -> Samples {
        Samples { raster, generation: self.generation.clone(), rule: self.rule, grid: self.topology.extent() }
    }

    /// A copy of the whole world, from which a run resumes exactly.
    pub async fn snapshot(&mut self) -> Result<Snapshot> {
        let cells = self.attempt(async |world| world.engine().snapshot().await).await?;
        Ok(self.snapshot_with(cells))
    }

    /// The memory that [`Self::snapshot`] would take.
    pub async fn snapshot_bytes(&mut self) -> Result<u64> {
        self.attempt(async |world| world.engine().snapshot_bytes().await).await
    }

    /// The whole world, with no copy of its tiles, which leaves no world. If it fails, the world is still there.
    pub async fn take_snapshot(&mut self) -> Result<Snapshot> {
        let cells = self.attempt(async |world| world.engine().take().await).await?;
        self.set_aside();
        Ok(self.snapshot_with(cells))
    }

    /// The world's rule, shape, generation and credits, with other cells.
    pub fn snapshot_with(&self, cells: Cells) -> Snapshot {
        let Self { rule, topology, .. } = *self;
        Snapshot { cells, rule, topology, generation: self.generation.clone(), credits: self.credits.clone() }
    }

    pub(crate) async fn occupied_tiles(&mut self) -> Result<u64> {
        self.attempt(async |world| world.engine().occupied_tiles().await).await
    }

    /// Where the cells on tiles are, roughly: the bounds and the population of those in each.
    pub(crate) async fn clusters(&mut self) -> Result<Vec<(Rect, u64)>> {
        self.attempt(async |world| world.tiles.clusters().await).await
    }

    fn engine(&mut self) -> &mut dyn Engine {
        match &mut self.tree {
            Some(tree) => tree,
            None => &mut self.tiles,
        }
    }

    fn chooses_backend(&self) -> bool {
        self.tree.is_none() && self.placement.backend.chooses()
    }
}
