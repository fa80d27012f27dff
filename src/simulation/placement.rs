//! Moves a world between the CPU and a GPU.

use std::time::Duration;

use web_time::Instant;

use super::World;
use super::backend::{Backend, Footprint};
use super::chooser::{Chooser, Outlook};
use super::recovery::Spare;
use super::scout::{Need, News, Scout};
use crate::cpu::{self, CpuStepper};
use crate::gpu::{Effort, Plan};
use crate::world::stepper::Stepper;
use crate::world::tile_map::TileMap;
use crate::{Count, Error, Gpu, KernelShape, Result};

/// What a simulation knows about where its worlds run. It outlasts any one of them.
pub struct Placement {
    pub backend: Backend,
    /// The GPU that holds the world.
    pub gpu: Option<Gpu>,
    /// The one that held the last world, between that and the next.
    pub vacated_gpu: Option<Gpu>,
    pub chooser: Chooser,
    pub scout: Scout,
    pub spare: Option<Spare>,
    /// How long a call may spend replaying after a GPU has failed. With `None`, no spare is kept.
    pub longest_replay: Option<Duration>,
    /// The generation that a replay was bound for when its time ran out.
    pub replay_goal: Option<Count>,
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
            replay_goal: None,
            notice: None,
        }
    }

    /// Keeps worlds from the GPU that gave `error`, and says why.
    pub fn avoid_gpu(&mut self, error: &Error) {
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
    pub fn abandon_gpus(&mut self, error: &Error) {
        if !matches!(self.backend, Backend::Cpu) {
            self.avoid_gpu(error);
            (self.backend, self.scout) = (Backend::Cpu, Scout::default());
        }
    }

    /// Stops using a GPU that was asked for if it is known to have failed, and worlds may do without it.
    pub fn drop_failed_gpu(&mut self) {
        if let (Backend::Gpu(gpu, _), Some(_)) = (&self.backend, self.longest_replay)
            && let Err(error) = gpu.check()
        {
            self.avoid_gpu(&error);
        }
    }
}

impl World {
    pub(super) async fn stepper_on(&self, gpu: &Gpu, map: &TileMap) -> Result<Box<dyn Stepper>> {
        let shape = if let Backend::Gpu(_, shape) = self.placement.backend { shape } else { KernelShape::default() };
        let slots = map.slot_count() as u64;
        Plan::tune(gpu, shape, slots).await?;
        let plan = Plan::new(gpu, shape, self.rule, self.topology.edges(), slots, Effort::full()).await?;
        Ok(Box::new(plan.stepper(map).await?))
    }

    /// For a process that is about to end, and should not wait for a GPU that is still being prepared.
    /// See [`is_any_gpu_being_prepared`](crate::is_any_gpu_being_prepared).
    pub fn leave_scout_behind(&mut self) {
        std::mem::forget(std::mem::take(&mut self.placement.scout));
    }

    /// Moves the world if its timings say so.
    pub(super) async fn steer(&mut self, outlook: Outlook) -> Result<()> {
        let Placement { gpu, chooser, scout, .. } = &mut self.placement;
        let slots = self.tiles.schedule.map.slot_count();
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
        if chooser.should_move(outlook, best_case, slots) { self.change_places(target).await } else { Ok(()) }
    }

    /// Moves to `gpu`, or with `None` to the CPU. If that cannot be done, the world stays.
    pub(crate) async fn change_places(&mut self, gpu: Option<Gpu>) -> Result<()> {
        let started = Instant::now();
        let moved = match gpu {
            Some(gpu) => self.move_to_gpu(gpu).await,
            None => self.move_to_cpu().await,
        };
        match moved {
            Ok(()) => {
                self.placement.chooser.moved(started.elapsed().as_secs_f64(), self.tiles.schedule.map.slot_count())
            }
            Err(error) if self.placement.gpu.is_none() => self.placement.avoid_gpu(&error),
            // With nothing known about the CPU, the world will not try to go there again.
            Err(error) if error.is_out_of_memory() => self.placement.chooser = Chooser::default(),
            Err(error) => return self.replay(error).await,
        }
        Ok(())
    }

    async fn move_to_gpu(&mut self, gpu: Gpu) -> Result<()> {
        let started = Instant::now();
        let stepper = self.stepper_on(&gpu, &self.tiles.schedule.map).await?;
        let mut on_cpu = self.tiles.move_to(stepper).await?;
        self.placement.gpu = Some(gpu);
        let (slots, positions) = self.tiles.schedule.list_occupied(None).await?;
        let cells = self.tiles.bitmap_of(positions.into_iter().zip(on_cpu.take(&slots).await?));
        self.placement.spare = Some(Spare::new(cells, self.generation.clone(), started.elapsed()));
        Ok(())
    }

    pub(super) async fn move_to_cpu(&mut self) -> Result<()> {
        Footprint::of_tiles(self.rule, self.topology, self.tiles.schedule.map.slot_count() as u64).check_on_cpu(0)?;
        self.tiles.move_to(Box::new(CpuStepper::new(&self.rule))).await?;
        self.placement.spare = None;
        // So that the atlas is freed now. A failure shows at the GPU's next use.
        _ = self.placement.gpu.take().map(|gpu| gpu.settle());
        Ok(())
    }
}
