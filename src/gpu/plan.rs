//! The way onto a GPU: find its shape, compile and test the shaders, and only then make room for the world.

use super::compiler::Effort;
use super::layout::Layout;
use super::pipelines::Pipelines;
use super::profile::Profile;
use super::proof::proven_pipelines;
use super::shape::{Splitting, Tuning};
use super::stepper::{GpuStepper, Supplier};
use super::{Gpu, KernelShape, tuner};
use crate::rule::table::Law;
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Edges, Error, Result, Rule};

/// A smaller world is bound by the time that a pass takes to start, which no shape changes.
const FEWEST_SLOTS_TO_TUNE: u64 = 1024;

/// All that a world needs on a GPU, short of memory.
pub struct Plan {
    gpu: Gpu,
    pipelines: Pipelines,
    splitting: Splitting,
    layout: Layout,
}

impl Plan {
    /// Fails at once if the GPU cannot hold so many slots.
    pub fn check(gpu: &Gpu, rule: &Rule, slots: u64) -> Result<Layout> {
        gpu.check_simulates()?;
        if rule.table().is_some_and(|table| matches!(table.law, Law::List(_))) {
            // A shader that went through such a list could outlast the system's watchdog.
            return Err(Error::GpuMemory(format!("the table {rule} is too tangled for a tree")));
        }
        Layout::new(&gpu.device.limits(), slots, tile::bitplanes_for(rule.states()))
    }

    /// Measures the adapter, unless that has been done or would not help this world.
    pub async fn tune(gpu: &Gpu, shape: KernelShape, slots: u64) -> Result<()> {
        let is_open = shape.generations.is_none() || shape.workgroup.is_none() || shape.three_input_gates.is_none();
        let is_worth_it = is_open && slots >= FEWEST_SLOTS_TO_TUNE && tuner::CAN_TIME;
        if is_worth_it && !Profile::load(&gpu.info()).is_some_and(|known| known.is_tuned) {
            match tuner::measure(gpu, Effort::full(), |_| true).await {
                Ok(profile) => profile.save(&gpu.info()),
                Err(error @ Error::GpuFailed(_)) => return Err(error),
                // The guessed shape may still work.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// This can take seconds the first time, and takes none after that.
    pub async fn new(
        gpu: &Gpu,
        shape: KernelShape,
        rule: Rule,
        edges: Option<Edges>,
        slots: u64,
        effort: Effort<'_>,
    ) -> Result<Self> {
        shape.validate()?;
        let (layout, guess) = (Self::check(gpu, &rule, slots)?, Tuning::guess(&gpu.info()));
        let tuning = Profile::load(&gpu.info()).map_or(guess, |profile| profile.tuning);
        let [tuned, guessed] =
            [tuning, guess].map(|tuning| shape.variant(gpu.info().backend, tuning, rule, edges, layout.pages()));
        let pipelines = match proven_pipelines(gpu, tuned, effort).await {
            // A driver's mistake in one shape may be just what made that the fastest.
            Err(Error::GpuUnfit { .. }) if tuned != guessed => proven_pipelines(gpu, guessed, effort).await,
            outcome => outcome,
        }?;
        Ok(Self { gpu: gpu.clone(), pipelines, splitting: shape.splitting(tuning), layout })
    }

    /// An empty stepper. `map` has the slots that were planned for.
    pub async fn stepper(self, map: &TileMap) -> Result<GpuStepper> {
        let supplier: Supplier = |gpu, variant| Box::pin(proven_pipelines(gpu, variant, Effort::full()));
        GpuStepper::new(&self.gpu, self.pipelines, Some(supplier), self.splitting, self.layout, map).await
    }
}
