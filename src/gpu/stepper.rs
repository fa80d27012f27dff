//! The GPU stepper: records dispatches over the atlas and reads back what they find.

use std::ops::Range;
use std::pin::Pin;
use std::time::Duration;

use async_trait::async_trait;
use web_time::Instant;

use super::Gpu;
use super::atlas::{Atlas, SLOTS_PER_SLICE, SurveyEntry, Tables, after_counter, survey_bytes};
use super::courier::{Courier, Job, checksum};
use super::dispatcher::Dispatcher;
use super::layout::{LONGEST_DISPATCH, Layout};
use super::pipelines::Pipelines;
use super::ranged::{Batches, MOST_WORK};
use super::seams::Seams;
use super::shaders::{Kernel, Variant, WORKGROUP};
use super::shape::Splitting;
use crate::world::sample::{Level, Values, stride};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap};
use crate::{Result, memory};

/// What one submission should take at most: far below the two seconds at which Windows resets a GPU.
const SUBMISSION_TIME: Duration = Duration::from_millis(25);
/// Some browsers' clocks are no finer.
const CLOCK_STEP: Duration = Duration::from_millis(crate::IS_IN_BROWSER as u64);
/// So that the GPU starts on some passes while more are being recorded.
const PASSES_PER_SUBMISSION: usize = 32;

/// Gives the pipelines for an atlas that has grown to more pages.
pub type Supplier = fn(&Gpu, Variant) -> Pin<Box<dyn Future<Output = Result<Pipelines>> + '_>>;

pub struct GpuStepper {
    dispatcher: Dispatcher,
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

impl GpuStepper {
    /// Without a `supplier` it cannot grow to more pages.
    pub(super) async fn new(
        gpu: &Gpu,
        pipelines: Pipelines,
        supplier: Option<Supplier>,
        splitting: Splitting,
        layout: Layout,
        map: &TileMap,
    ) -> Result<Self> {
        let (atlas, courier) = Atlas::new(gpu, &pipelines, layout, map).await?;
        Ok(Self {
            dispatcher: Dispatcher { gpu: gpu.clone(), pipelines, links_checksum: 0 },
            supplier,
            splitting,
            atlas,
            courier,
            has_stale_links: true,
            to_wake: Vec::new(),
            awake_tiles: map.slot_count(),
            submission_budget: SLOTS_PER_SLICE,
        })
    }

    /// Goes on in another shape. The bitplanes, edges and pages must be the same.
    pub(super) fn reshape(&mut self, pipelines: Pipelines, splitting: Splitting) {
        (self.dispatcher.pipelines, self.splitting) = (pipelines, splitting);
    }

    async fn grow(&mut self, slots: usize) -> Result<()> {
        let Dispatcher { gpu, pipelines, .. } = &self.dispatcher;
        let layout = Layout::new(&gpu.device.limits(), slots as u64, self.atlas.layout.bitplanes)?;
        let pipelines = match self.supplier {
            _ if layout.pages() == pipelines.variant.pages => pipelines.clone(),
            Some(supply) => supply(gpu, Variant { pages: layout.pages(), ..pipelines.variant }).await?,
            None => return Err(gpu.unfit("this world cannot take more textures")),
        };
        // The tables follow at the next pass, when the new tiles are known.
        let (atlas, mut courier) = Atlas::new(gpu, &pipelines, layout, &TileMap::new(crate::Topology::Plane)).await?;
        let mut job = courier.begin()?;
        atlas.take_over(&mut job.encoder, &self.atlas);
        job.finish().await?;
        (self.dispatcher.pipelines, self.atlas, self.courier, self.has_stale_links) = (pipelines, atlas, courier, true);
        Ok(())
    }
}

#[async_trait(?Send)]
impl Stepper for GpuStepper {
    fn longest_pass(&self) -> u32 {
        self.dispatcher.pipelines.variant.generations
    }

    async fn reserve(&mut self, slots: usize) -> Result<()> {
        let held = self.atlas.layout.slots();
        if slots <= held {
            return Ok(());
        }
        if self.grow(slots.max(held * 3 / 2)).await.is_ok() { Ok(()) } else { self.grow(slots).await }
    }

    fn relink(&mut self, _map: &TileMap, slots: &[Slot]) {
        // A removed tile no longer says who its neighbours were, so the whole table is sent.
        self.has_stale_links = true;
        let runs = slots.chunk_by(|a, b| a + 1 == *b);
        self.to_wake.extend(runs.map(|run| run[0] as usize..run[0] as usize + run.len()));
    }

    async fn write(&mut self, _map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()> {
        let Self { dispatcher, atlas, courier, .. } = self;
        let mut tiles = tiles.into_iter();
        while tiles.len() > 0 {
            let (slots, batch): (Vec<Slot>, Vec<Tile>) = tiles.by_ref().take(atlas.tiles_per_transfer()).unzip();
            let mut job = courier.begin_by_sending(&slots, &atlas.transfer[0]).await?;
            job.send(batch.iter().map(|tile| bytemuck::cast_slice(tile)), &atlas.transfer[1], 0)?;
            job.dispatch(|commands| {
                atlas.bind_for_writing(commands);
                let signed = dispatcher.transfer(commands, atlas, Kernel::Upload, &slots);
                batch.iter().map(|tile| checksum(bytemuck::cast_slice(tile))).fold(signed, u32::wrapping_add)
            })?;
            job.finish().await?;
        }
        Ok(())
    }

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        let Self { dispatcher, atlas, courier, .. } = self;
        let bitplanes = atlas.layout.bitplanes;
        memory::check(tile::bytes(slots.len() as u64, bitplanes))?;
        let (mut tiles, tile_bytes) = (Vec::with_capacity(slots.len()), tile::bytes(1, bitplanes) as usize);
        for slots in slots.chunks(atlas.tiles_per_transfer()) {
            let mut job = courier.begin_by_sending(slots, &atlas.transfer[0]).await?;
            job.dispatch(|commands| {
                atlas.bind_for_reading(commands, 0);
                dispatcher.transfer(commands, atlas, Kernel::Download, slots)
            })?;
            job.fetch_signed(&atlas.transfer[1], 0..slots.len() * tile_bytes, checksum, |bytes| {
                tiles.extend(bytes.chunks(tile_bytes).map(|tile| Tile::from(bytemuck::pod_collect_to_vec(tile))));
            })
            .await?;
        }
        Ok(tiles)
    }

    fn main_memory(&self) -> u64 {
        if self.dispatcher.gpu.has_own_memory() { 0 } else { self.atlas.layout.bytes() }
    }

    fn wake_all(&mut self, map: &TileMap) {
        self.to_wake.clear();
        self.to_wake.push(1..map.slot_count());
    }

    async fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize> {
        let started = Instant::now();
        let Self { dispatcher, atlas, courier, .. } = self;
        atlas.follow(map, &dispatcher.gpu, &dispatcher.pipelines, courier).await?;
        let mut job = match std::mem::take(&mut self.has_stale_links) {
            true => {
                dispatcher.links_checksum = map.slots().fold(0, u32::wrapping_add);
                courier.begin_by_sending(&map.links, &atlas.links).await?
            }
            false => courier.begin()?,
        };
        // Like an empty copy, an empty clear would swallow a barrier.
        for slots in self.to_wake.drain(..).filter(|slots| !slots.is_empty()) {
            job.encoder.clear_buffer(atlas.last_activity(), after_counter(slots.start), Some(4 * slots.len() as u64));
        }
        match &atlas.tables {
            Tables::Near(seams) => {
                let (budget, splits) = (self.submission_budget, self.splitting.splits(self.awake_tiles));
                let passes = Passes { pass, count, tiles: map.slot_count(), splits };
                passes.record(&mut job, dispatcher, (atlas, seams), budget)?;
            }
            Tables::Ranged(batches) => record_ranged(&mut job, dispatcher, (atlas, batches), pass, count)?,
        }
        let awake = job.fetch(atlas.last_activity(), 0..4, |count| word(count, 0) as usize).await?;
        // Going by the fewer of the two counts errs towards short submissions.
        let done = awake.min(self.awake_tiles) as f64 * f64::from(count * pass.generations);
        let budget = done * SUBMISSION_TIME.div_duration_f64(started.elapsed().max(CLOCK_STEP));
        self.submission_budget = self.submission_budget.max(budget as usize);
        self.awake_tiles = awake;
        Ok(awake)
    }

    async fn survey(&mut self, map: &TileMap, phase: usize) -> Result<Vec<(Slot, Summary)>> {
        let Self { dispatcher, atlas, courier, .. } = self;
        let mut job = courier.begin()?;
        job.encoder.clear_buffer(&atlas.survey, 0, Some(survey_bytes(0) as u64));
        job.dispatch(|commands| {
            atlas.bind_for_reading(commands, 0);
            dispatcher.dispatch(
                commands,
                Kernel::Survey,
                &atlas.survey_groups[phase],
                [map.slot_count().div_ceil(WORKGROUP as usize), 1],
            )
        })?;
        // The first entries come along with their number, which for most worlds is all of them.
        let first = 0..survey_bytes(map.slot_count().min(SLOTS_PER_SLICE));
        let mut bytes = job.fetch_signed(&atlas.survey, first, |header| word(header, 1), <[u8]>::to_vec).await?;
        let size = survey_bytes(word(&bytes, 0) as usize);
        while bytes.len() < size {
            let more = bytes.len()..size.min(bytes.len() + courier.capacity());
            courier.begin()?.fetch(&atlas.survey, more, |more| bytes.extend(more)).await?;
        }
        let entries = &bytes[survey_bytes(0)..size];
        if checksum(entries) != word(&bytes, 1) {
            return Err(dispatcher.gpu.fail("its counts arrived damaged"));
        }
        let entries = entries.chunks(size_of::<SurveyEntry>()).map(bytemuck::pod_read_unaligned);
        Ok(entries.map(|SurveyEntry { slot, summary }| (slot, summary)).collect())
    }

    async fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values> {
        let Self { dispatcher, atlas, courier, .. } = self;
        let (across, down) = level.per_tile();
        let (words, rows) = (stride(columns * across) / 4, slots.len() / columns * down);
        let request = [&[level.0, columns as u32, words as u32], slots].concat();
        let input = dispatcher.gpu.storage("sample request", size_of_val(&request[..]))?;
        let samples = dispatcher.gpu.storage("samples", 4 * words * rows)?;
        let group = dispatcher.gpu.bind_query(&dispatcher.pipelines, &input, &samples)?;
        let mut job = courier.begin_by_sending(&request, &input).await?;
        job.dispatch(|commands| {
            atlas.bind_for_reading(commands, 0);
            dispatcher.dispatch(commands, Kernel::Sample, &group, [words.div_ceil(WORKGROUP as usize), rows])
        })?;
        job.finish().await.map(|()| Values::Device(samples))
    }
}

/// A run of passes of range 1, over so many `tiles`.
#[derive(Clone, Copy)]
struct Passes {
    pass: Pass,
    count: u32,
    tiles: usize,
    splits: u32,
}

impl Passes {
    /// In submissions of at most `budget` tile generations.
    fn record(&self, job: &mut Job, dispatcher: &Dispatcher, tables: (&Atlas, &Seams), budget: usize) -> Result<()> {
        // Any tile may wake at any time, so submissions are sized as if all were awake.
        let (Self { pass, count, tiles, splits }, budget) = (*self, budget / self.pass.generations as usize);
        let longest_slice = (LONGEST_DISPATCH * dispatcher.pipelines.variant.workgroup) as usize;
        let slice = (budget.min(longest_slice) / SLOTS_PER_SLICE).max(1) * SLOTS_PER_SLICE;
        let passes_per_submission =
            if slice < tiles { 1 } else { (budget / tiles).clamp(1, PASSES_PER_SUBMISSION) as u32 };
        for first in (0..count).step_by(passes_per_submission as usize) {
            // A submission is either a slice of one pass or several whole passes.
            for start in (0..tiles).step_by(slice) {
                if (first, start) != (0, 0) {
                    job.submit()?;
                }
                job.dispatch(|commands| {
                    (0..passes_per_submission.min(count - first)).fold(0, |tally: u32, _| {
                        let added = dispatcher.pass(commands, tables, pass, start..tiles.min(start + slice), splits);
                        if start + slice >= tiles {
                            tables.0.swap();
                        }
                        tally.wrapping_add(added)
                    })
                })?;
            }
        }
        Ok(())
    }
}

/// So many generations of Larger than Life.
fn record_ranged(
    job: &mut Job,
    dispatcher: &Dispatcher,
    (atlas, batches): (&Atlas, &Batches),
    pass: Pass,
    count: u32,
) -> Result<()> {
    let (mut work, mut recorded) = (0, 0);
    for _ in 0..count {
        for batch in &batches.0 {
            if work + batch.work > MOST_WORK && recorded > 0 || recorded == PASSES_PER_SUBMISSION {
                job.submit()?;
                (work, recorded) = (0, 0);
            }
            job.dispatch(|commands| dispatcher.batch(commands, atlas, batch, pass.odd))?;
            (work, recorded) = (work + batch.work, recorded + 1);
        }
        atlas.swap();
    }
    Ok(())
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}
