//! Gets a GPU ready in the background while the world runs on the CPU, if and when that seems worth it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use web_time::Instant;

use super::chooser::{Cost, Outlook};
use super::errand::Errand;
use crate::gpu::{Effort, Plan, Profile, adapters, tuner};
use crate::{Edges, Error, Gpu, KernelShape, Result, Rule};

/// No GPU is ready in fewer seconds, so a shorter run does not even look for one.
const QUICKEST_START: f64 = 0.3;
/// What measuring an unknown adapter may take, with the slowest shader compiler.
const SLOWEST_START: f64 = 3.0;
/// No GPU runs a generation in fewer seconds, however small the world.
const QUICKEST_GENERATION: f64 = 2e-6;
/// The share of a run that may go to preparing a GPU that is not expected to win.
const WASTE: f64 = 0.08;
/// How much faster than its timing a GPU may prove on a real world, which may be larger and keep its clocks higher.
const REAL_WORLD_GAIN: f64 = 1.5;
/// The most that tuning is hoped to gain.
const TUNING_GAIN: f64 = 2.0;

/// Shared by all the worlds of a process, so that each device is opened once.
static HARDWARE: OnceLock<Vec<Candidate>> = OnceLock::new();
static ERRANDS: AtomicUsize = AtomicUsize::new(0);

/// Whether a thread may be inside a graphics driver, after
/// [`World::leave_scout_behind`](crate::World::leave_scout_behind)
/// or [`Search::leave_gpu_behind`](crate::search::Search::leave_gpu_behind).
/// The process must then end without running its exit handlers.
pub fn is_any_gpu_being_prepared() -> bool {
    ERRANDS.load(Relaxed) > 0
}

/// Makes [`is_any_gpu_being_prepared`] true while it exists.
pub struct InDriver(());

impl InDriver {
    pub fn enter() -> Self {
        ERRANDS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for InDriver {
    fn drop(&mut self) {
        ERRANDS.fetch_sub(1, Relaxed);
    }
}

/// The fastest hardware GPU with memory of its own. This waits for it to open.
pub fn gpu_with_own_memory() -> Option<Gpu> {
    hardware().iter().filter(|candidate| candidate.is_discrete()).find_map(|candidate| candidate.open().ok())
}

/// The same, with or without such memory.
pub fn any_hardware_gpu() -> Option<Gpu> {
    hardware().iter().find_map(|candidate| candidate.open().ok())
}

fn hardware() -> &'static [Candidate] {
    HARDWARE.get_or_init(|| adapters::hardware().into_iter().map(|adapter| Candidate::new(adapter, None)).collect())
}

/// What a world needs of a GPU.
#[derive(Clone, Copy)]
pub struct Need {
    pub rule: Rule,
    pub edges: Option<Edges>,
    pub slots: u64,
}

#[derive(Clone)]
struct Candidate {
    adapter: wgpu::Adapter,
    gpu: Arc<OnceLock<Gpu>>,
    profile: Option<Profile>,
    ready_for: Option<(Rule, Option<Edges>)>,
}

impl Candidate {
    fn new(adapter: wgpu::Adapter, gpu: Option<Gpu>) -> Self {
        Self { adapter, gpu: Arc::new(gpu.map_or_else(OnceLock::new, OnceLock::from)), profile: None, ready_for: None }
    }

    fn is_discrete(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }

    fn open(&self) -> Result<Gpu> {
        let gpu = self.gpu.get().cloned().map_or_else(|| Gpu::on(self.adapter.clone()), Ok)?;
        Ok(self.gpu.get_or_init(|| gpu).clone())
    }

    fn is_worth_preparing(
        &self,
        Outlook { cost, spent_seconds, remaining_seconds, .. }: Outlook,
        difficulty: f64,
    ) -> bool {
        let (is_promising, start_seconds) = match self.profile {
            // A browser does not say what kind of GPU it has.
            None if self.is_discrete() || crate::IS_IN_BROWSER => (true, QUICKEST_START),
            None => (false, SLOWEST_START),
            Some(profile) if best_case(profile, cost) > 0.9 * cost.seconds => return false,
            Some(profile) => (1.5 * difficulty * cost.awake_tiles / profile.rate < cost.seconds, profile.start_seconds),
        };
        // Preparing takes one core from the run, which at worst ends just as the GPU is ready.
        let waste = start_seconds / rayon::current_num_threads() as f64;
        remaining_seconds > start_seconds && (is_promising || waste < WASTE * (spent_seconds + start_seconds))
    }

    /// Leaves out the world's own shaders if the GPU turns out too slow to beat `cost`.
    async fn prepared(mut self, need: Need, cost: Cost, effort: Effort<'_>) -> Result<Self> {
        let started = Instant::now();
        let gpu = self.open()?;
        Plan::check(&gpu, &need.rule, need.slots)?;
        if !tuner::CAN_TIME {
            Plan::new(&gpu, KernelShape::default(), need.rule, need.edges, need.slots, effort).await?;
            return Ok(Self { ready_for: Some((need.rule, need.edges)), ..self });
        }
        let (opening, was_timed) = (started.elapsed(), self.profile.is_some());
        let might_win = |rate| was_timed || cost.awake_tiles / (REAL_WORLD_GAIN * TUNING_GAIN * rate) < cost.seconds;
        let mut profile = match self.profile {
            Some(profile) if profile.is_tuned => profile,
            _ => {
                let mut measured = tuner::measure(&gpu, effort, might_win).await?;
                measured.start_seconds = started.elapsed().as_secs_f64();
                measured.save(&gpu.info());
                measured
            }
        };
        if profile.is_tuned {
            let compiling = Instant::now();
            Plan::new(&gpu, KernelShape::default(), need.rule, need.edges, need.slots, effort).await?;
            profile.start_seconds = (opening + compiling.elapsed()).as_secs_f64();
            profile.save(&gpu.info());
            self.ready_for = Some((need.rule, need.edges));
        }
        Ok(Self { profile: Some(profile), ..self })
    }
}

/// The fewest seconds that the GPU might take for the generation that has `cost` on the CPU.
fn best_case(profile: Profile, cost: Cost) -> f64 {
    let rate = REAL_WORLD_GAIN * profile.rate * if profile.is_tuned { 1.0 } else { TUNING_GAIN };
    QUICKEST_GENERATION.max(cost.awake_tiles / rate)
}

/// Roughly how many times Life's work a rule is for a GPU.
fn difficulty(rule: &Rule) -> f64 {
    rule.method().cost() as f64 / Rule::life().method().cost() as f64
}

pub enum News {
    Nothing,
    /// An errand has ended, and no longer slows the CPU.
    Returned,
    /// This GPU can take the world, and needs at least so many seconds for a generation.
    Ready(Gpu, f64),
    Refused(Error),
}

#[derive(Default)]
pub struct Scout {
    /// Fastest first. `None` until they have been looked for.
    candidates: Option<Vec<Candidate>>,
    errand: Option<Errand<Vec<Candidate>>>,
    /// Whether the present world has proved too large for the first candidate.
    is_outgrown: bool,
    /// The [`difficulty`] of the present world's rule, once it is needed.
    difficulty: Option<f64>,
}

impl Scout {
    /// One that looks no further than `gpu`.
    pub fn with(gpu: &Gpu) -> Self {
        Self { candidates: Some(vec![Candidate::new(gpu.adapter.clone(), Some(gpu.clone()))]), ..Self::default() }
    }

    pub fn is_at_work(&self) -> bool {
        self.errand.is_some()
    }

    pub fn note_new_world(&mut self) {
        (self.is_outgrown, self.difficulty) = (false, None);
    }

    /// Gives up the first candidate: for this world if `error` is about memory, and otherwise for good.
    pub fn note_refusal(&mut self, error: &Error) {
        match self.candidates.get_or_insert_default() {
            _ if error.is_out_of_memory() => self.is_outgrown = true,
            candidates => _ = candidates.drain(..candidates.len().min(1)),
        }
    }

    /// Takes the next step, and never waits.
    pub fn poll(&mut self, outlook: Outlook, need: Need) -> News {
        if let Some(outcome) = self.errand.as_mut().and_then(Errand::take_outcome) {
            self.errand = None;
            return outcome.map_or_else(News::Refused, |candidates| {
                self.candidates = Some(candidates);
                News::Returned
            });
        } else if self.is_at_work() || self.is_outgrown {
            return News::Nothing;
        }
        let could_gain = outlook.is_pressed
            && outlook.remaining_seconds > QUICKEST_START
            && outlook.cost.seconds > 2.0 * QUICKEST_GENERATION;
        let Some(candidates) = &mut self.candidates else {
            self.errand = could_gain.then(|| Errand::start(async |_| Ok(hardware().to_vec())));
            return News::Nothing;
        };
        let Some(first) = candidates.first_mut() else { return News::Nothing };
        if let Some(gpu) = first.gpu.get()
            && first.ready_for == Some((need.rule, need.edges))
        {
            return News::Ready(
                gpu.clone(),
                first.profile.map_or(QUICKEST_GENERATION, |profile| best_case(profile, outlook.cost)),
            );
        }
        if !could_gain {
            return News::Nothing;
        }
        first.profile = first.profile.or_else(|| Profile::load(&first.adapter.get_info()));
        if first.is_worth_preparing(outlook, *self.difficulty.get_or_insert_with(|| difficulty(&need.rule))) {
            let mut candidates = candidates.clone();
            self.errand = Some(Errand::start(async move |effort| {
                candidates[0] = candidates[0].clone().prepared(need, outlook.cost, effort).await?;
                Ok(candidates)
            }));
        }
        News::Nothing
    }
}
