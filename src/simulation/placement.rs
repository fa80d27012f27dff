//! Puts a world on the CPU or a GPU, moves it between them, and brings it back from a GPU that fails.

use std::time::{Duration, Instant};

use super::Simulation;
use super::backend::{Backend, Footprint};
use super::chooser::{Chooser, Outlook};
use super::scout::{Need, News, Scout};
use super::spare::Spare;
use super::tiles::Tiles;
use crate::cpu::{self, CpuStepper};
use crate::error::invalid;
use crate::gpu::{Effort, Plan};
use crate::world::stepper::Stepper;
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Error, Gpu, KernelShape, Pattern, Result, memory};

/// What a simulation knows about where its worlds run. It outlasts any one of them.
pub struct Placement {
    pub backend: Backend,
    /// The GPU that holds the world.
    pub gpu: Option<Gpu>,
    /// The one that held the last world, between that and the next.
    vacated_gpu: Option<Gpu>,
    pub chooser: Chooser,
    pub scout: Scout,
    pub spare: Option<Spare>,
    /// How long a call may spend replaying after a GPU has failed. With `None`, no spare is kept.
    pub longest_replay: Option<Duration>,
    pub notice: Option<String>,
}

impl Placement {
    pub fn new(backend: &Backend) -> Self {
        Self {
            backend: backend.clone(),
            gpu: None,
            vacated_gpu: None,
            chooser: Chooser::default(),
            scout: if let Backend::Prefer(gpu) = backend { Scout::with(gpu) } else { Scout::default() },
            spare: None,
            longest_replay: backend.chooses().then_some(Duration::MAX),
            notice: None,
        }
    }

    /// Keeps worlds from the GPU that gave `error`, and says why.
    fn avoid_gpu(&mut self, error: &Error) {
        let reason = match error {
            Error::GpuMemory(cause) => format!("too large for the GPU's memory ({cause})"),
            _ => error.to_string(),
        };
        self.notice = Some(format!("running on the CPU: {reason}"));
        self.scout.note_refusal(error);
        self.chooser = Chooser::default();
        if !self.backend.chooses() {
            self.backend = Backend::Cpu;
        }
    }

    /// Lets go of every GPU, because of `error`.
    fn abandon_gpus(&mut self, error: &Error) {
        if !matches!(self.backend, Backend::Cpu) {
            self.avoid_gpu(error);
            (self.backend, self.scout) = (Backend::Cpu, Scout::default());
        }
    }

    /// Stops using the GPU if it is known to have failed, and the world may do without it.
    pub fn notice_failure(&mut self) {
        if let (Backend::Gpu(gpu, _), Some(_)) = (&self.backend, self.longest_replay)
            && let Err(error) = gpu.check()
        {
            self.avoid_gpu(&error);
        }
    }
}

impl Simulation {
    /// Runs `pattern` instead of the present world, whose memory is freed first.
    /// If a valid pattern fails to load there is no world, and calls fail until another has loaded.
    pub(crate) fn load(&mut self, pattern: Pattern) -> Result<()> {
        pattern.validate()?;
        let Pattern { cells, rule, topology, generation, credits } = pattern;
        // Such as a step back: what has been measured still holds.
        let is_alike = (rule, topology) == (self.rule, self.topology) && topology.bounds().is_some();
        self.vacate();
        let familiar_gpu = self.placement.vacated_gpu.take().filter(|_| is_alike);
        if !is_alike {
            self.placement.chooser = Chooser::default();
        }
        self.placement.chooser.time_afresh();
        self.placement.scout.note_new_world();
        self.placement.notice_failure();

        self.origin = topology.bounds().map_or(cells.origin, |bounds| bounds.min);
        let pattern = Pattern { cells: cells.aligned_to(self.origin)?, rule, topology, ..Pattern::default() };
        let (footprint, held) = (Footprint::of(&pattern), pattern.cells.bytes() as i64);
        let gpu = self.placement.backend.find_room(footprint, held)?;
        let cells = pattern.cells.with_planes(tile::planes_for(rule.states()));
        (self.rule, self.topology, self.generation, self.credits) = (rule, topology, generation, credits);

        let mut map = TileMap::new(topology);
        if topology.bounds().is_none() {
            let mut positions: Vec<_> = cells.tiles.keys().copied().collect();
            positions.sort_unstable();
            positions.into_iter().for_each(|position| _ = map.insert(position));
        }
        let on_gpu = match gpu.or(familiar_gpu.filter(|_| self.placement.backend.chooses())) {
            None => None,
            Some(gpu) => match self.stepper_on(&gpu, &map) {
                Ok(stepper) => Some((gpu, stepper)),
                Err(error) if self.placement.backend.chooses() || self.recovers_from(&error) => {
                    footprint.check_on_cpu(cells.bytes() as i64)?;
                    self.placement.avoid_gpu(&error);
                    None
                }
                Err(error) => return Err(error),
            },
        };
        self.fill(map, cells, on_gpu)
    }

    fn fill(&mut self, map: TileMap, cells: Bitmap, on_gpu: Option<(Gpu, Box<dyn Stepper>)>) -> Result<()> {
        let started = Instant::now();
        let (gpu, stepper) = on_gpu.unzip();
        let wants_spare = gpu.is_some() && self.placement.longest_replay.is_some();
        let spare = (wants_spare && memory::check(2 * cells.bytes()).is_ok()).then(|| cells.clone());
        let stepper = stepper.unwrap_or_else(|| Box::new(CpuStepper::new(&self.rule)));
        self.tiles = Tiles::new(map, stepper, self.topology.bounds().is_some())?;
        let mut loaded: Vec<_> = cells.tiles.into_iter().collect();
        loaded.sort_unstable_by_key(|&(position, _)| position);
        let written = self.tiles.write(loaded);
        self.placement.spare = spare.map(|cells| Spare::new(cells, self.generation, started.elapsed()));
        self.placement.gpu = gpu;
        self.has_world = written.is_ok();
        written.or_else(|error| self.replay(error))
    }

    /// Frees the world. Calls fail until another has loaded.
    pub(crate) fn vacate(&mut self) {
        (self.tiles, self.has_world, self.batch) = (Tiles::none(), false, 1);
        self.placement.spare = None;
        if let Some(gpu) = self.placement.gpu.take() {
            // A failure shows at its next use.
            _ = gpu.settle();
            self.placement.vacated_gpu = Some(gpu);
        }
    }

    fn stepper_on(&self, gpu: &Gpu, map: &TileMap) -> Result<Box<dyn Stepper>> {
        let shape = if let Backend::Gpu(_, shape) = self.placement.backend { shape } else { KernelShape::default() };
        let slots = map.slot_count() as u64;
        Plan::tune(gpu, shape, slots)?;
        Ok(Box::new(Plan::new(gpu, shape, self.rule, self.topology.edges(), slots, Effort::full())?.stepper(map)?))
    }

    /// Does `work`, and counts its time. If the GPU is at fault, it is done again on the CPU where that is allowed.
    pub(super) fn attempt<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        if !self.has_world {
            return Err(invalid!("there is no world, because the last one could not be loaded"));
        }
        let started = self.placement.backend.chooses().then(Instant::now);
        let outcome = work(self);
        started.into_iter().for_each(|started| self.placement.chooser.spend(started, Instant::now()));
        match outcome {
            Err(error @ Error::GpuFailed(_)) => self.replay(error)?,
            Err(error @ (Error::GpuMemory(_) | Error::GpuUnfit { .. })) if self.placement.backend.chooses() => {
                match self.move_to_cpu() {
                    Ok(()) => self.placement.avoid_gpu(&error),
                    Err(failure @ Error::GpuFailed(_)) => self.replay(failure)?,
                    Err(_) => return Err(error),
                }
            }
            outcome => return outcome,
        }
        work(self)
    }

    fn recovers_from(&self, error: &Error) -> bool {
        matches!(error, Error::GpuFailed(_)) && self.placement.longest_replay.is_some()
    }

    /// Goes back to the spare, on the CPU, and runs on to where the world was. If there is no time for
    /// all of that, it returns `error`, and the world stands on the way there with every edit made.
    fn replay(&mut self, error: Error) -> Result<()> {
        let (Some(time), Some(spare)) = (self.placement.longest_replay, self.placement.spare.take()) else {
            return Err(error);
        };
        let reached = self.generation;
        let pattern = Pattern { generation: spare.generation, ..self.pattern_with(spare.cells) };
        self.load_on_cpu(pattern, &error)?;
        for (generation, difference) in spare.edits {
            self.advance(generation - self.generation)?;
            self.apply_difference(&difference)?;
        }
        self.advance_for(reached - self.generation, time)?;
        if self.generation == reached { Ok(()) } else { Err(error) }
    }

    /// For when a GPU has failed at other work than the world's.
    pub(crate) fn give_up_gpu(&mut self, error: Error) -> Result<()> {
        self.placement.abandon_gpus(&error);
        if self.placement.gpu.is_some() { self.replay(error) } else { Ok(()) }
    }

    /// Loads `pattern`, and gives up all GPUs because of `error`.
    pub(crate) fn load_on_cpu(&mut self, pattern: Pattern, error: &Error) -> Result<()> {
        self.placement.abandon_gpus(error);
        self.load(pattern).map_err(|cause| invalid!("{error}, and the CPU cannot take over: {cause}"))
    }

    /// Copies the world from the GPU again, if it is time.
    pub(super) fn renew_spare(&mut self) -> Result<()> {
        if !self.placement.spare.as_ref().is_some_and(|spare| spare.is_stale(self.generation)) {
            return Ok(());
        }
        let started = Instant::now();
        match (self.tiles.read_occupied(None), &mut self.placement.spare) {
            (Ok(tiles), _) => {
                self.placement.spare = Some(Spare::new(self.bitmap_of(tiles), self.generation, started.elapsed()))
            }
            // The old one is still true, and only takes longer to replay.
            (Err(error), Some(old)) if error.is_out_of_memory() => old.extend_life(started.elapsed()),
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    /// For a process that is about to end, and should not wait for a GPU that is still being prepared.
    /// See [`super::scout::is_any_at_work`].
    pub(crate) fn leave_scout_behind(&mut self) {
        std::mem::forget(std::mem::take(&mut self.placement.scout));
    }

    /// Moves the world if its timings say so.
    pub(super) fn steer(&mut self, outlook: Outlook) -> Result<()> {
        let Placement { gpu, chooser, scout, .. } = &mut self.placement;
        let slots = self.tiles.map.slot_count();
        let (target, best_case) = match (gpu, chooser.cost_there()) {
            // The CPU sleeps by bands, so an awake tile may cost it as little as one of those.
            (Some(_), Some(on_cpu)) => (None, on_cpu.scaled_to(outlook.cost.awake_tiles) / cpu::BANDS_PER_TILE as f64),
            (Some(_), None) => return Ok(()),
            (None, _) => {
                let need = Need { rule: self.rule, edges: self.topology.edges(), slots: slots as u64 };
                match scout.poll(outlook, need) {
                    News::Ready(gpu, best_case) => (Some(gpu), best_case),
                    News::Nothing => return Ok(()),
                    News::Returned => {
                        chooser.time_afresh();
                        return Ok(());
                    }
                    News::Refused(error) => {
                        self.placement.avoid_gpu(&error);
                        return Ok(());
                    }
                }
            }
        };
        if chooser.should_move(outlook, best_case, slots) { self.change_places(target) } else { Ok(()) }
    }

    /// Moves to `gpu`, or with `None` to the CPU. If that cannot be done, the world stays.
    pub(crate) fn change_places(&mut self, gpu: Option<Gpu>) -> Result<()> {
        let started = Instant::now();
        let moved = match gpu {
            Some(gpu) => self.move_to_gpu(gpu),
            None => self.move_to_cpu(),
        };
        match moved {
            Ok(()) => self.placement.chooser.moved(started.elapsed().as_secs_f64(), self.tiles.map.slot_count()),
            Err(error) if self.placement.gpu.is_none() => self.placement.avoid_gpu(&error),
            // With nothing known about the CPU, the world will not try to go there again.
            Err(error) if error.is_out_of_memory() => self.placement.chooser = Chooser::default(),
            Err(error) => return self.replay(error),
        }
        Ok(())
    }

    fn move_to_gpu(&mut self, gpu: Gpu) -> Result<()> {
        let started = Instant::now();
        let mut on_cpu = self.tiles.move_to(self.stepper_on(&gpu, &self.tiles.map)?)?;
        (self.placement.gpu, self.batch) = (Some(gpu), 1);
        let (slots, positions) = self.tiles.list_occupied(None)?;
        let cells = self.bitmap_of(positions.into_iter().zip(on_cpu.take(&slots)?));
        self.placement.spare = Some(Spare::new(cells, self.generation, started.elapsed()));
        Ok(())
    }

    fn move_to_cpu(&mut self) -> Result<()> {
        memory::check(tile::bytes(2 * self.tiles.map.slot_count() as u64, tile::planes_for(self.rule.states())))?;
        self.tiles.move_to(Box::new(CpuStepper::new(&self.rule)))?;
        (self.placement.spare, self.batch) = (None, 1);
        // So that the atlas is freed now. A failure shows at the GPU's next use.
        _ = self.placement.gpu.take().map(|gpu| gpu.settle());
        Ok(())
    }
}
