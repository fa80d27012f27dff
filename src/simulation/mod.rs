//! The public face of a running world: advance it, count it, read it and edit it.

mod backend;
mod edit;
mod identify;
mod sampling;
#[cfg(test)]
mod tests;
mod tiles;

use std::time::{Duration, Instant};

pub use backend::Backend;
pub(crate) use backend::BackendName;
pub use identify::{Behaviour, identify};

use self::tiles::Tiles;
use crate::cpu::CpuStepper;
use crate::error::invalid;
use crate::gpu::GpuStepper;
use crate::world::stepper::{Pass, Stepper};
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Credits, Edges, Gpu, KernelShape, Pattern, Point, Rect, Result, Rule, Topology, memory};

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
    /// What may still happen: once a choice is made, this is `Cpu` or `Gpu`.
    backend: Backend,
    /// The passes that are expected to take [`BATCH_TIME`].
    batch: u32,
}

impl Simulation {
    /// Starts from `pattern`, at its generation.
    pub fn new(pattern: Pattern, backend: &Backend) -> Result<Self> {
        pattern.validate()?;
        let Pattern { cells, rule, topology, generation, credits } = pattern;
        let planes = tile::planes_for(rule.states());
        let origin = topology.bounds().map_or(cells.origin, |bounds| bounds.min);
        let cells = cells.aligned_to(origin)?;

        let grid = TileMap::grid_of(topology);
        let copies = if matches!(backend, Backend::Gpu(..)) { 1 } else { 2 };
        let needed = tile::bytes(grid.map_or(cells.tiles.len() as u64, Rect::area).saturating_mul(copies), planes);
        memory::check(needed.saturating_sub(cells.bytes()))?;
        let mut map = TileMap::new(topology);
        let mut loaded: Vec<_> = cells.with_planes(planes).tiles.into_iter().collect();
        loaded.sort_unstable_by_key(|&(position, _)| position);
        if grid.is_none() {
            loaded.iter().for_each(|&(position, _)| _ = map.insert(position));
        }

        let stepper: Box<dyn Stepper> = match backend {
            Backend::Gpu(gpu, shape) => Box::new(GpuStepper::new(gpu, *shape, &rule, &map)?),
            _ => Box::new(CpuStepper::new(&rule)),
        };
        let mut tiles = Tiles::new(map, stepper, grid.is_some())?;
        tiles.write(loaded)?;
        let mut simulation =
            Self { rule, topology, credits, generation, origin, tiles, backend: backend.clone(), batch: 1 };
        simulation.consider_gpu(simulation.tiles.map.slot_count(), 0);
        Ok(simulation)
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
        if let Backend::Gpu(gpu, _) = &self.backend { Some(gpu) } else { None }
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
            self.consider_gpu(self.tiles.awake, end - self.generation);
            self.run_batch(end - self.generation, time.min(BATCH_TIME))?;
            if started.elapsed() >= time {
                break;
            }
        }
        Ok(self.generation - start)
    }

    fn run_batch(&mut self, remaining: u64, time: Duration) -> Result<()> {
        let length = 1 << remaining.min(self.longest_pass().into()).ilog2();
        let pass = Pass { generations: length, odd: self.rule.alternates() && self.generation % 2 == 1 };
        let passes = if self.rule.alternates() && length == 1 { 1 } else { remaining / u64::from(length) };
        if !self.tiles.repeats(pass) {
            self.batch = 1;
        } else if self.tiles.awake == 0 {
            self.generation += passes * u64::from(length);
            return Ok(());
        }
        let started = Instant::now();
        let done = self.tiles.run(pass, passes.min(self.batch.into()) as u32)?;
        self.generation += u64::from(done * length);
        let fitting = f64::from(done) * time.div_duration_f64(started.elapsed());
        self.batch = (fitting as u32).clamp(1, MOST_PASSES_PER_BATCH.min(4 * self.batch));
        Ok(())
    }

    fn longest_pass(&self) -> u32 {
        // Beyond a twisted edge the world is mirrored, and the halo would evolve by the wrong rule.
        let twisted = matches!(self.topology.edges(), Some(Edges::TwistedSides | Edges::TwistedTopAndBottom));
        if twisted && !self.rule.is_mirror_symmetric() { 1 } else { self.tiles.stepper.longest_pass() }
    }

    /// Moves to a GPU if the backend wants one now. If that fails, the world stays on the CPU for good.
    fn consider_gpu(&mut self, awake_tiles: usize, generations: u64) {
        if !self.backend.wants_gpu(awake_tiles, generations) {
            return;
        }
        let gpu = match std::mem::replace(&mut self.backend, Backend::Cpu) {
            Backend::Prefer(gpu) => Some(gpu),
            _ => Gpu::open_hardware(),
        };
        if let Some(gpu) = gpu
            && let Ok(stepper) = GpuStepper::new(&gpu, KernelShape::default(), &self.rule, &self.tiles.map)
            && self.tiles.move_to(Box::new(stepper)).is_ok()
        {
            self.backend = Backend::gpu(gpu);
        }
    }

    /// The number of cells in any state but 0. Only tiles that changed are counted again.
    pub fn population(&mut self) -> Result<u64> {
        self.tiles.population()
    }

    /// The smallest rectangle around those cells.
    pub fn bounding_box(&mut self) -> Result<Option<Rect>> {
        let bounds = self.tiles.occupied(None)?.filter_map(|(_, position, summary)| summary.bounds(position));
        Ok(bounds.reduce(Rect::union).map(|bounds| bounds.moved(self.origin)))
    }

    /// A copy of the cells in `area`.
    pub fn region(&mut self, area: Rect) -> Result<Bitmap> {
        let tiles = self.tiles.read_occupied(Some(self.tiles_under(area)))?;
        Ok(self.bitmap_of(tiles).cropped(area))
    }

    /// A copy of the whole world, from which a run resumes exactly.
    pub fn to_pattern(&mut self) -> Result<Pattern> {
        let tiles = self.tiles.read_occupied(None)?;
        Ok(Pattern {
            cells: self.bitmap_of(tiles),
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            credits: self.credits.clone(),
        })
    }

    /// The memory that [`Self::to_pattern`] would take.
    pub(crate) fn pattern_bytes(&mut self) -> Result<u64> {
        Ok(tile::bytes(self.tiles.occupied(None)?.count() as u64, tile::planes_for(self.rule.states())))
    }

    /// "CPU", or the GPU's name.
    pub fn device_name(&self) -> String {
        self.gpu().map_or_else(|| "CPU".into(), |gpu| gpu.info().name)
    }

    fn tiles_under(&self, area: Rect) -> Rect {
        tile::touched_by(area.moved(Point::default() - self.origin))
    }

    fn bitmap_of(&self, tiles: impl IntoIterator<Item = (Point, tile::Tile)>) -> Bitmap {
        Bitmap { origin: self.origin, planes: tile::planes_for(self.rule.states()), tiles: tiles.into_iter().collect() }
    }
}
