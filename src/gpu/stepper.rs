//! The GPU stepper: records dispatches over the atlas and reads back what they find.

use std::time::{Duration, Instant};

use super::atlas::{Atlas, SLICE, SurveyEntry, after_counter};
use super::pipelines::{Kernel, Pipelines};
use super::seams::Seams;
use super::shaders::{LONGEST_DISPATCH, StepVariant, WORKGROUP};
use super::{Gpu, KernelShape};
use crate::world::sample::{Level, Values, stride};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Plane, Tile};
use crate::world::tile_map::{Slot, TileMap};
use crate::{Result, Rule, memory};

/// What one submission should take at most: far below the two seconds at which Windows resets a GPU.
const SUBMISSION_TIME: Duration = Duration::from_millis(25);
const SUBMISSIONS_IN_FLIGHT: usize = 3;
/// So that the GPU starts on some passes while more are being recorded.
const PASSES_PER_SUBMISSION: usize = 32;
/// Planes moved to or from the GPU at a time: 16 MiB.
const PLANES_PER_TRANSFER: usize = 8192;

pub struct GpuStepper {
    gpu: Gpu,
    shape: KernelShape,
    planes: usize,
    pipelines: Pipelines,
    seams: Seams,
    atlas: Atlas,
    /// In the last pass.
    awake_tiles: usize,
    /// The tile generations that fit in [`SUBMISSION_TIME`], at the best rate measured so far.
    submission_budget: usize,
}

impl GpuStepper {
    pub fn new(gpu: &Gpu, shape: KernelShape, rule: &Rule, map: &TileMap) -> Result<Self> {
        shape.validate()?;
        let planes = tile::planes_for(rule.states());
        let step = StepVariant {
            circuits: rule.circuits(),
            states: rule.states(),
            dead_edges: map.has_dead_edges(),
            seams: !map.patches.is_empty(),
            workgroup: shape.workgroup_size(),
            three_input_gates: shape.uses_three_input_gates(gpu),
        };
        let pipelines = Pipelines::new(gpu, step);
        let seams = Seams::new(gpu, &pipelines, map)?;
        let atlas = Atlas::new(gpu, &pipelines, &seams, map.slot_count())?;
        gpu.queue.write_buffer(&atlas.links, 0, bytemuck::cast_slice(&map.links));
        Ok(Self {
            gpu: gpu.clone(),
            shape,
            planes,
            pipelines,
            seams,
            atlas,
            awake_tiles: map.slot_count(),
            submission_budget: SLICE,
        })
    }

    /// Records one dispatch of a kernel that reads `input` and writes `output`.
    fn query(
        &mut self,
        kernel: Kernel,
        input: &wgpu::Buffer,
        output: &wgpu::Buffer,
        groups: [usize; 2],
    ) -> Result<wgpu::CommandEncoder> {
        let buffers = self.gpu.bind(
            "query",
            &self.pipelines.query_layout,
            [input, output].map(wgpu::Buffer::as_entire_binding),
        )?;
        let mut encoder = self.gpu.encoder("query");
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipelines.get(&self.gpu, kernel));
        if kernel == Kernel::Upload {
            self.atlas.bind_for_writing(&mut pass);
        } else {
            self.atlas.bind_for_reading(&mut pass, 0);
        }
        pass.set_bind_group(1, &buffers, &[]);
        pass.dispatch_workgroups(groups[0] as u32, groups[1] as u32, 1);
        drop(pass);
        Ok(encoder)
    }

    /// Records the part of a pass that covers `slice` of the list of awake tiles.
    fn record(&mut self, commands: &mut wgpu::ComputePass, pass: Pass, slice: std::ops::Range<usize>, splits: u32) {
        self.atlas.bind_for_reading(commands, slice.start);
        let mut dispatch = |kernel, group: &wgpu::BindGroup, across, down| {
            commands.set_bind_group(1, group, &[]);
            commands.set_pipeline(&self.pipelines.get(&self.gpu, kernel));
            commands.dispatch_workgroups(across, down, 1);
        };
        if slice.start == 0 {
            dispatch(Kernel::ListAwake, &self.atlas.pass_group, (self.atlas.slots() as u32).div_ceil(WORKGROUP), 1);
            if let Some((group, rows)) = &self.seams.fetch {
                let groups = rows.div_ceil(WORKGROUP);
                dispatch(Kernel::FetchBeyond, group, groups.min(LONGEST_DISPATCH), groups.div_ceil(LONGEST_DISPATCH));
            }
        }
        // Invocations past the end of the list return at once, which is cheaper than reading its length.
        dispatch(
            Kernel::Step(pass),
            &self.atlas.pass_group,
            (slice.len() as u32).div_ceil(self.shape.workgroup_size()),
            splits,
        );
    }
}

impl Stepper for GpuStepper {
    fn longest_pass(&self) -> u32 {
        self.shape.generations_for(&self.pipelines.step.circuits[0], self.planes)
    }

    fn reserve(&mut self, slots: usize) -> Result<()> {
        if slots <= self.atlas.slots() {
            return Ok(());
        }
        let new_atlas = |slots| Atlas::new(&self.gpu, &self.pipelines, &self.seams, slots);
        let larger = new_atlas(slots.max(self.atlas.slots() * 3 / 2)).or_else(|_| new_atlas(slots))?;
        let mut encoder = self.gpu.encoder("grow atlas");
        larger.take_over(&mut encoder, &self.atlas);
        self.atlas = larger;
        self.gpu.wait_for(self.gpu.submit(encoder))
    }

    fn relink(&mut self, map: &TileMap, slots: &[Slot]) -> Result<()> {
        // A removed tile no longer says who its neighbours were, so the whole table is sent.
        self.gpu.queue.write_buffer(&self.atlas.links, 0, bytemuck::cast_slice(&map.links));
        let mut encoder = self.gpu.encoder("wake new tiles");
        for run in slots.chunk_by(|a, b| a + 1 == *b) {
            encoder.clear_buffer(
                self.atlas.last_activity(),
                after_counter(run[0] as usize),
                Some(4 * run.len() as u64),
            );
        }
        self.gpu.submit(encoder);
        self.gpu.check()
    }

    fn write(&mut self, _map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()> {
        let mut tiles = tiles.into_iter();
        while tiles.len() > 0 {
            let (slots, batch): (Vec<Slot>, Vec<Tile>) = tiles.by_ref().take(PLANES_PER_TRANSFER / self.planes).unzip();
            let (input, words) =
                (self.gpu.storage_with("slots", &slots)?, self.gpu.storage_with("tiles", &batch.concat())?);
            let encoder = self.query(Kernel::Upload, &input, &words, [slots.len(), self.planes])?;
            self.gpu.wait_for(self.gpu.submit(encoder))?;
        }
        Ok(())
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        memory::check(tile::bytes(slots.len() as u64, self.planes))?;
        let mut tiles = Vec::with_capacity(slots.len());
        let tile_bytes = self.planes * size_of::<Plane>();
        for slots in slots.chunks(PLANES_PER_TRANSFER / self.planes) {
            let size = slots.len() * tile_bytes;
            let (input, words) = (self.gpu.storage_with("slots", slots)?, self.gpu.storage("tiles", size)?);
            let encoder = self.query(Kernel::Download, &input, &words, [slots.len(), self.planes])?;
            self.gpu.read(encoder, &words, size, |bytes| {
                tiles.extend(bytes.chunks(tile_bytes).map(|tile| Tile::from(bytemuck::pod_collect_to_vec(tile))));
            })?;
        }
        Ok(tiles)
    }

    fn wake_all(&mut self, _map: &TileMap) -> Result<()> {
        let mut encoder = self.gpu.encoder("wake all");
        encoder.clear_buffer(self.atlas.last_activity(), after_counter(1), None);
        self.gpu.submit(encoder);
        self.gpu.check()
    }

    fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize> {
        // Any tile may wake at any time, so submissions are sized as if all were awake.
        let (tiles, budget) = (map.slot_count(), self.submission_budget / pass.generations as usize);
        let longest_slice = (LONGEST_DISPATCH * self.shape.workgroup_size()) as usize;
        let slice = (budget.min(longest_slice) / SLICE).max(1) * SLICE;
        let passes_per_submission =
            if slice < tiles { 1 } else { (budget / tiles).clamp(1, PASSES_PER_SUBMISSION) as u32 };
        let splits = self.shape.splits(&self.gpu, self.awake_tiles);
        self.pipelines.get(&self.gpu, Kernel::Step(pass));

        let started = Instant::now();
        let mut in_flight = Vec::new();
        for first in (0..count).step_by(passes_per_submission as usize) {
            // A submission is either a slice of one pass or several whole passes.
            for start in (0..tiles).step_by(slice) {
                let mut encoder = self.gpu.encoder("passes");
                let mut commands = encoder.begin_compute_pass(&Default::default());
                for _ in 0..passes_per_submission.min(count - first) {
                    self.record(&mut commands, pass, start..tiles.min(start + slice), splits);
                    if start + slice >= tiles {
                        self.atlas.swap();
                    }
                }
                drop(commands);
                in_flight.push(self.gpu.submit(encoder));
                if in_flight.len() > SUBMISSIONS_IN_FLIGHT {
                    self.gpu.wait_for(in_flight.remove(0))?;
                }
            }
        }
        let awake = self.gpu.read(self.gpu.encoder("count awake"), self.atlas.last_activity(), 4, first_word)?;
        // Going by the fewer of the two counts errs towards short submissions.
        let done = awake.min(self.awake_tiles) as f64 * f64::from(count * pass.generations);
        let budget = done * SUBMISSION_TIME.div_duration_f64(started.elapsed());
        self.submission_budget = self.submission_budget.max(budget as usize);
        self.awake_tiles = awake;
        Ok(awake)
    }

    fn survey(&mut self, map: &TileMap) -> Result<Vec<(Slot, Summary)>> {
        let (links, survey) = (self.atlas.links.clone(), self.atlas.survey.clone());
        self.gpu.queue.write_buffer(&survey, 0, &[0; 4]);
        let mut encoder =
            self.query(Kernel::Survey, &links, &survey, [map.slot_count().div_ceil(WORKGROUP as usize), 1])?;
        let mut entries = map.slot_count();
        if entries > SLICE {
            // In a large world, asking how much changed is cheaper than fetching all the space for it.
            entries = self.gpu.read(encoder, &survey, 4, first_word)?;
            encoder = self.gpu.encoder("fetch survey");
        }
        self.gpu.read(encoder, &survey, 4 + entries * size_of::<SurveyEntry>(), |bytes| {
            let entries = bytes[4..].chunks(size_of::<SurveyEntry>()).take(first_word(bytes));
            entries.map(bytemuck::pod_read_unaligned).map(|SurveyEntry { slot, summary }| (slot, summary)).collect()
        })
    }

    fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values> {
        let (across, down) = level.per_tile();
        let (words, rows) = (stride(columns * across) / 4, slots.len() / columns * down);
        let request =
            self.gpu.storage_with("sample request", &[&[level.0, columns as u32, words as u32], slots].concat())?;
        let samples = self.gpu.storage("samples", 4 * words * rows)?;
        let encoder = self.query(Kernel::Sample, &request, &samples, [words.div_ceil(WORKGROUP as usize), rows])?;
        self.gpu.submit(encoder);
        self.gpu.check().map(|()| Values::Device(samples))
    }
}

fn first_word(bytes: &[u8]) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&bytes[..4]) as usize
}
