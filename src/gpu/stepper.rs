//! The GPU stepper: records dispatches over the atlas and reads back what they find.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::Gpu;
use super::atlas::{Atlas, CANARY, SLICE, SurveyEntry, after_counter};
use super::courier::Courier;
use super::layout::{LONGEST_DISPATCH, Layout};
use super::pipelines::Pipelines;
use super::shaders::{Kernel, Variant, WORKGROUP};
use super::shape::Splitting;
use crate::faults::Fault;
use crate::world::sample::{Level, Values, stride};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap};
use crate::{Result, memory};

/// What one submission should take at most: far below the two seconds at which Windows resets a GPU.
const SUBMISSION_TIME: Duration = Duration::from_millis(25);
/// So that the GPU starts on some passes while more are being recorded.
const PASSES_PER_SUBMISSION: usize = 32;

/// Gives the pipelines for an atlas that has grown to more pages.
pub type Supplier = fn(&Gpu, Variant) -> Result<Pipelines>;

pub struct GpuStepper {
    kernels: Kernels,
    supplier: Option<Supplier>,
    splitting: Splitting,
    pub(super) atlas: Atlas,
    courier: Courier,
    /// Whether the next pass must first send the links.
    has_stale_links: bool,
    /// The slots that the next pass must first wake.
    to_wake: Vec<Range<usize>>,
    /// In the last pass.
    awake_tiles: usize,
    /// The tile generations that fit in [`SUBMISSION_TIME`], at the best rate measured so far.
    submission_budget: usize,
}

/// Records dispatches. Each method returns what they will add to the job's tally.
struct Kernels {
    gpu: Gpu,
    pipelines: Pipelines,
}

impl Kernels {
    /// Group 0 must be bound already.
    fn dispatch(
        &self,
        commands: &mut wgpu::ComputePass,
        kernel: Kernel,
        group: &wgpu::BindGroup,
        size: [usize; 2],
    ) -> u32 {
        let [across, down] = size.map(|workgroups| workgroups as u32);
        commands.set_bind_group(1, group, &[]);
        commands.set_pipeline(self.pipelines.get(kernel));
        if !self.gpu.faults.strikes(Fault::SkipDispatch) {
            commands.dispatch_workgroups(across, down, 1);
        }
        let signature = match kernel {
            // Together these two also sign for every row of every slot, awake or asleep.
            Kernel::ListAwake => CANARY + WORKGROUP * tile::HEIGHT as u32,
            Kernel::Step(_) => 0,
            _ => CANARY,
        };
        signature.wrapping_mul(across).wrapping_mul(down)
    }

    /// The part of a pass that covers `slice` of the list of awake tiles.
    fn pass(
        &self,
        commands: &mut wgpu::ComputePass,
        atlas: &Atlas,
        pass: Pass,
        slice: Range<usize>,
        splits: u32,
    ) -> u32 {
        atlas.bind_for_reading(commands, slice.start);
        let mut tally = 0u32;
        let mut dispatch =
            |kernel, group, size| tally = tally.wrapping_add(self.dispatch(commands, kernel, group, size));
        if slice.start == 0 {
            dispatch(Kernel::ListAwake, &atlas.pass_group, [atlas.layout.lines, 1]);
            if let Some((group, rows)) = &atlas.seams.fetch {
                let (workgroups, longest) = (rows.div_ceil(WORKGROUP) as usize, LONGEST_DISPATCH as usize);
                dispatch(Kernel::FetchBeyond, group, [workgroups.min(longest), workgroups.div_ceil(longest)]);
            }
        }
        // Invocations past the end of the list return at once, which is cheaper than reading its length.
        let workgroups = slice.len().div_ceil(self.pipelines.variant.workgroup as usize);
        dispatch(Kernel::Step(pass), &atlas.pass_group, [workgroups, splits as usize]);
        tally
    }
}

impl GpuStepper {
    /// Without a `supplier` it cannot grow to more pages.
    pub(super) fn new(
        gpu: &Gpu,
        pipelines: Pipelines,
        supplier: Option<Supplier>,
        splitting: Splitting,
        layout: Layout,
        map: &TileMap,
    ) -> Result<Self> {
        let (atlas, courier) = Atlas::new(gpu, &pipelines, layout, map)?;
        Ok(Self {
            kernels: Kernels { gpu: gpu.clone(), pipelines },
            supplier,
            splitting,
            atlas,
            courier,
            has_stale_links: true,
            to_wake: Vec::new(),
            awake_tiles: map.slot_count(),
            submission_budget: SLICE,
        })
    }

    /// Goes on in another shape. The planes, edges and pages must be the same.
    pub(super) fn reshape(&mut self, pipelines: Pipelines, splitting: Splitting) {
        (self.kernels.pipelines, self.splitting) = (pipelines, splitting);
    }

    fn grow(&mut self, slots: usize) -> Result<()> {
        let Kernels { gpu, pipelines } = &self.kernels;
        let layout = Layout::new(&gpu.device.limits(), slots as u64, self.atlas.layout.planes)?;
        let pipelines = match self.supplier {
            _ if layout.pages() == pipelines.variant.pages => pipelines.clone(),
            Some(supply) => supply(gpu, Variant { pages: layout.pages(), ..pipelines.variant })?,
            None => return Err(gpu.unfit("this world cannot take more textures")),
        };
        // Only the plane grows, and it has no seams.
        let (atlas, mut courier) = Atlas::new(gpu, &pipelines, layout, &TileMap::new(crate::Topology::Plane))?;
        let mut job = courier.begin()?;
        atlas.take_over(&mut job.encoder, &self.atlas);
        job.finish()?;
        (self.kernels.pipelines, self.atlas, self.courier, self.has_stale_links) = (pipelines, atlas, courier, true);
        Ok(())
    }
}

impl Stepper for GpuStepper {
    fn longest_pass(&self) -> u32 {
        self.kernels.pipelines.variant.generations
    }

    fn reserve(&mut self, slots: usize) -> Result<()> {
        let held = self.atlas.layout.slots();
        if slots <= held {
            return Ok(());
        }
        self.grow(slots.max(held * 3 / 2)).or_else(|_| self.grow(slots))
    }

    fn relink(&mut self, _map: &TileMap, slots: &[Slot]) {
        // A removed tile no longer says who its neighbours were, so the whole table is sent.
        self.has_stale_links = true;
        let runs = slots.chunk_by(|a, b| a + 1 == *b);
        self.to_wake.extend(runs.map(|run| run[0] as usize..run[0] as usize + run.len()));
    }

    fn write(&mut self, _map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()> {
        let Self { kernels, atlas, courier, .. } = self;
        let mut tiles = tiles.into_iter();
        while tiles.len() > 0 {
            let (slots, batch): (Vec<Slot>, Vec<Tile>) = tiles.by_ref().take(atlas.tiles_per_transfer()).unzip();
            let mut job = courier.begin_by_sending(&slots, &atlas.transfer[0])?;
            job.send(batch.iter().map(|tile| bytemuck::cast_slice(tile)), &atlas.transfer[1], 0)?;
            job.dispatch(|commands| {
                atlas.bind_for_writing(commands);
                kernels.dispatch(commands, Kernel::Upload, &atlas.transfer_group, [slots.len(), atlas.layout.planes])
            })?;
            job.finish()?;
        }
        Ok(())
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        let Self { kernels, atlas, courier, .. } = self;
        let planes = atlas.layout.planes;
        memory::check(tile::bytes(slots.len() as u64, planes))?;
        let (mut tiles, tile_bytes) = (Vec::with_capacity(slots.len()), tile::bytes(1, planes) as usize);
        for slots in slots.chunks(atlas.tiles_per_transfer()) {
            let mut job = courier.begin_by_sending(slots, &atlas.transfer[0])?;
            job.dispatch(|commands| {
                atlas.bind_for_reading(commands, 0);
                kernels.dispatch(commands, Kernel::Download, &atlas.transfer_group, [slots.len(), planes])
            })?;
            job.fetch(&atlas.transfer[1], 0..slots.len() * tile_bytes, |bytes| {
                tiles.extend(bytes.chunks(tile_bytes).map(|tile| Tile::from(bytemuck::pod_collect_to_vec(tile))));
            })?;
        }
        Ok(tiles)
    }

    fn main_memory(&self) -> u64 {
        if self.kernels.gpu.has_own_memory() { 0 } else { self.atlas.layout.bytes() }
    }

    fn wake_all(&mut self, map: &TileMap) {
        self.to_wake.clear();
        self.to_wake.push(1..map.slot_count());
    }

    fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize> {
        // Any tile may wake at any time, so submissions are sized as if all were awake.
        let (tiles, budget) = (map.slot_count(), self.submission_budget / pass.generations as usize);
        let longest_slice = (LONGEST_DISPATCH * self.kernels.pipelines.variant.workgroup) as usize;
        let slice = (budget.min(longest_slice) / SLICE).max(1) * SLICE;
        let passes_per_submission =
            if slice < tiles { 1 } else { (budget / tiles).clamp(1, PASSES_PER_SUBMISSION) as u32 };
        let splits = self.splitting.splits(self.awake_tiles);

        let started = Instant::now();
        let Self { kernels, atlas, courier, .. } = self;
        let mut job = match std::mem::take(&mut self.has_stale_links) {
            true => courier.begin_by_sending(&map.links, &atlas.links)?,
            false => courier.begin()?,
        };
        for slots in self.to_wake.drain(..) {
            job.encoder.clear_buffer(atlas.last_activity(), after_counter(slots.start), Some(4 * slots.len() as u64));
        }
        for first in (0..count).step_by(passes_per_submission as usize) {
            // A submission is either a slice of one pass or several whole passes.
            for start in (0..tiles).step_by(slice) {
                if (first, start) != (0, 0) {
                    job.submit()?;
                }
                job.dispatch(|commands| {
                    (0..passes_per_submission.min(count - first)).fold(0, |tally: u32, _| {
                        let added = kernels.pass(commands, atlas, pass, start..tiles.min(start + slice), splits);
                        if start + slice >= tiles {
                            atlas.swap();
                        }
                        tally.wrapping_add(added)
                    })
                })?;
            }
        }
        let awake = job.fetch(atlas.last_activity(), 0..4, first_word)?;
        // Going by the fewer of the two counts errs towards short submissions.
        let done = awake.min(self.awake_tiles) as f64 * f64::from(count * pass.generations);
        let budget = done * SUBMISSION_TIME.div_duration_f64(started.elapsed());
        self.submission_budget = self.submission_budget.max(budget as usize);
        self.awake_tiles = awake;
        Ok(awake)
    }

    fn survey(&mut self, map: &TileMap) -> Result<Vec<(Slot, Summary)>> {
        const ENTRY: usize = size_of::<SurveyEntry>();
        let Self { kernels, atlas, courier, .. } = self;
        let mut changes = Vec::new();
        let parse = |bytes: &[u8]| {
            let SurveyEntry { slot, summary } = bytemuck::pod_read_unaligned(bytes);
            (slot, summary)
        };
        let mut job = courier.begin()?;
        job.encoder.clear_buffer(&atlas.survey, 0, Some(4));
        job.dispatch(|commands| {
            atlas.bind_for_reading(commands, 0);
            kernels.dispatch(
                commands,
                Kernel::Survey,
                &atlas.survey_group,
                [map.slot_count().div_ceil(WORKGROUP as usize), 1],
            )
        })?;
        // The first entries come along with their number, which for most worlds is all of them.
        let length = job.fetch(&atlas.survey, 0..4 + map.slot_count().min(SLICE) * ENTRY, |bytes| {
            changes.extend(bytes[4..].chunks(ENTRY).take(first_word(bytes)).map(parse));
            first_word(bytes)
        })?;
        while changes.len() < length {
            let entries = changes.len()..length.min(changes.len() + courier.capacity() / ENTRY);
            let range = 4 + entries.start * ENTRY..4 + entries.end * ENTRY;
            courier.begin()?.fetch(&atlas.survey, range, |bytes| changes.extend(bytes.chunks(ENTRY).map(parse)))?;
        }
        Ok(changes)
    }

    fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values> {
        let Self { kernels, atlas, courier, .. } = self;
        let (across, down) = level.per_tile();
        let (words, rows) = (stride(columns * across) / 4, slots.len() / columns * down);
        let request = [&[level.0, columns as u32, words as u32], slots].concat();
        let input = kernels.gpu.storage("sample request", size_of_val(&request[..]))?;
        let samples = kernels.gpu.storage("samples", 4 * words * rows)?;
        let group = kernels.pipelines.bind_query(&kernels.gpu, &input, &samples)?;
        let mut job = courier.begin_by_sending(&request, &input)?;
        job.dispatch(|commands| {
            atlas.bind_for_reading(commands, 0);
            kernels.dispatch(commands, Kernel::Sample, &group, [words.div_ceil(WORKGROUP as usize), rows])
        })?;
        job.finish().map(|()| Values::Device(samples))
    }
}

fn first_word(bytes: &[u8]) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&bytes[..4]) as usize
}
