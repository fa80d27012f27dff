//! Thousands of dishes on a GPU: the buffers and dispatches of `shaders/search`.

use bytemuck::{Pod, Zeroable};
use wgpu::DeviceType;

use super::dish::{LEAD_TO_STAY, LOOK_INTERVAL};
use super::fleet::Fleet;
use super::record::HEADING;
use super::soup::Rows;
use crate::census::law::Law;
use crate::census::piece::CONTACT;
use crate::faults::Fault;
use crate::gpu::{Reading, Tuning, rule_code};
use crate::rule::logic::circuit::Circuit;
use crate::{Gpu, Point, Result};

/// Tiles across a dish. About one soup of Life in 700 outgrows that.
const LINES: usize = 24;
const CELL_BYTES: usize = 2 * LINES * LINES * 24 * 4;
const MOST_SHIPS: usize = 64;
const MOST_WORDS: usize = 3072;
/// Of the shader's `Dish`.
pub const DISH_BYTES: usize =
    (4 * (14 + 3 * LINES)).next_multiple_of(16) + MOST_SHIPS * (size_of::<Hull>() + 40) + 4 * MOST_WORDS;
const FLEET: usize = 1024;
const WORKGROUP: usize = 32;
/// The room for each dish's records in one dispatch, and more for the largest.
const POST_WORDS: [usize; 2] = [128, 4 * MOST_WORDS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Hull {
    bounds: [[f32; 2]; 2],
    velocity: [f32; 2],
    key: u64,
}

/// The start of the shader's `Post`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PostHeading {
    next_ticket: u32,
    end_ticket: u32,
    rounds: u32,
    tally: u32,
    reserved: u32,
    written: u32,
}

pub fn shader(law: &Law, three_input_gates: bool) -> String {
    let circuits = [0, 1].map(|parity| Circuit::of(law.truth(parity)));
    format!(
        "const LINES = {LINES}i;
const MOST_SHIPS = {MOST_SHIPS}u;
const MOST_WORDS = {MOST_WORDS}u;
const FLEET = {FLEET}u;
const WORKGROUP = {WORKGROUP}u;
const HEADING = {HEADING}u;
const CONTACT = {CONTACT}f;
const LEAD_TO_STAY = {LEAD_TO_STAY}f;
const LOOK_INTERVAL = {LOOK_INTERVAL}u;
{}{}",
        concat!(
            include_str!("../../shaders/search/dish.wgsl"),
            include_str!("../../shaders/search/passes.wgsl"),
            include_str!("../../shaders/search/clusters.wgsl"),
            include_str!("../../shaders/search/ships.wgsl"),
            include_str!("../../shaders/search/records.wgsl"),
        ),
        rule_code::lives_next(Some(&circuits), false, three_input_gates)
    )
}

pub struct Incubator {
    gpu: Gpu,
    pipeline: wgpu::ComputePipeline,
    rounds: u32,
    shelf: Shelf,
}

struct Shelf {
    dishes: usize,
    bindings: wgpu::BindGroup,
    post: wgpu::Buffer,
    soups: wgpu::Buffer,
    fleet: wgpu::Buffer,
}

impl Shelf {
    fn new(gpu: &Gpu, pipeline: &wgpu::ComputePipeline, dishes: usize) -> Result<Self> {
        let cells = gpu.storage("dishes' cells", dishes * CELL_BYTES)?;
        let states = gpu.storage("dishes", dishes * DISH_BYTES)?;
        let post = gpu.storage("records", size_of::<PostHeading>() + 4 * (dishes * POST_WORDS[0] + POST_WORDS[1]))?;
        let soups = gpu.storage("soups", 4 * dishes * size_of::<Rows>())?;
        let fleet = gpu.storage("fleet", FLEET * size_of::<Hull>())?;
        let buffers = [&cells, &states, &post, &soups, &fleet].map(wgpu::Buffer::as_entire_binding);
        let bindings = gpu.bind("search", &pipeline.get_bind_group_layout(0), buffers)?;
        Ok(Self { dishes, bindings, post, soups, fleet })
    }
}

impl Incubator {
    /// With as many dishes as suit the GPU, its free memory, and so many `soups`.
    pub fn new(gpu: &Gpu, law: &Law, soups: u64) -> Result<Self> {
        gpu.check_simulates()?;
        let (most_dishes, rounds) = match gpu.info().device_type {
            DeviceType::DiscreteGpu => (16_384, 64),
            // Its loops end after 65,535 turns in all.
            DeviceType::Cpu => (256, 8),
            _ => (4096, 32),
        };
        let mut source = shader(law, Tuning::guess(&gpu.info()).three_input_gates);
        if gpu.faults.strikes(Fault::Compile) {
            source.push('?');
        } else if gpu.faults.strikes(Fault::Miscompile) {
            source = source.replacen("vec2(CENTRE - 16), 32", "vec2(CENTRE - 16), 31", 1);
        }
        let pipeline = gpu.compile("search", |device| Gpu::trusted_pipeline(device, "search", &source, None))?;
        let limits = gpu.device.limits();
        let fitting = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size) / CELL_BYTES as u64;
        // A power of two, so that the ring of soups stays in step when the tickets wrap around.
        let mut dishes = 1 << fitting.min(most_dishes).min(soups.saturating_mul(2)).max(WORKGROUP as u64).ilog2();
        loop {
            let has_room =
                if gpu.has_own_memory() { Ok(()) } else { crate::memory::check((2 * dishes * CELL_BYTES) as u64) };
            match has_room.and_then(|()| Shelf::new(gpu, &pipeline, dishes)) {
                Err(error) if error.is_out_of_memory() && dishes > WORKGROUP => dishes /= 2,
                shelf => return Ok(Self { gpu: gpu.clone(), pipeline, rounds, shelf: shelf? }),
            }
        }
    }

    /// How many soups can wait for a dish.
    pub fn capacity(&self) -> u32 {
        4 * self.shelf.dishes as u32
    }

    /// Puts soups in the ring, from that ticket's place on.
    pub fn load(&self, ticket: u32, soups: &[Rows]) {
        let first = (ticket % self.capacity()) as usize;
        let (before_end, after) = soups.split_at(soups.len().min(self.capacity() as usize - first));
        for (place, soups) in [(first, before_end), (0, after)].into_iter().filter(|part| !part.1.is_empty()) {
            self.gpu.queue.write_buffer(
                &self.shelf.soups,
                (place * size_of::<Rows>()) as u64,
                bytemuck::cast_slice(soups),
            );
        }
    }

    #[cfg(test)]
    pub fn skip_to_ticket(&self, ticket: u32) {
        self.gpu.queue.write_buffer(&self.shelf.post, 0, &ticket.to_le_bytes());
    }

    /// Of ships that fit in 8 x 8 cells, those with the fewest are kept.
    pub fn learn(&self, fleet: &Fleet) {
        let small = fleet.0.iter().filter(|(rows, _)| rows.len() <= 8 && rows.iter().all(|&row| row < 1 << 8));
        let mut hulls = Vec::from_iter(small.map(|(rows, ship)| {
            let hull = ship.hull_at(0, Point::default());
            let key = rows.iter().rev().fold(0, |key, &row| key << 8 | u64::from(row));
            let [min, max, velocity] = [hull.min, hull.max, hull.velocity].map(|pair| pair.map(|number| number as f32));
            Hull { bounds: [min, max], velocity, key }
        }));
        hulls.sort_unstable_by_key(|hull| hull.key.count_ones());
        hulls.resize(FLEET, Hull::zeroed());
        hulls.sort_unstable_by_key(|hull| hull.key);
        self.gpu.queue.write_buffer(&self.shelf.fleet, 0, bytemuck::cast_slice(&hulls));
    }

    /// Runs every dish for a few rounds. Dishes may take the soups before `end_ticket`.
    pub fn dispatch(&self, end_ticket: u32) -> Result<Reading> {
        let Shelf { dishes, ref bindings, ref post, .. } = self.shelf;
        self.gpu.queue.write_buffer(post, 4, bytemuck::cast_slice(&[end_ticket, self.rounds, 0, 0, 0]));
        let mut encoder = self.gpu.encoder("search");
        if !self.gpu.faults.strikes(Fault::Skip) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups((dishes / WORKGROUP) as u32, 1, 1);
        }
        self.gpu.start_reading(encoder, post.size() as usize, |encoder, staging| {
            encoder.copy_buffer_to_buffer(post, 0, staging, 0, post.size())
        })
    }

    /// Waits for a dispatch, and gives `take` its records. Returns the first ticket that no dish has taken.
    pub fn collect(&self, reading: Reading, take: impl FnOnce(&[u32]) -> Option<()>) -> Result<u32> {
        let collected = pollster::block_on(reading.finish(|bytes| {
            let (heading, words) = bytes.split_at(size_of::<PostHeading>());
            let heading: PostHeading = bytemuck::pod_read_unaligned(heading);
            let words = bytemuck::pod_collect_to_vec(words.get(..4 * heading.written as usize)?);
            (heading.tally == self.shelf.dishes as u32 * (self.rounds + 1)).then_some(())?;
            take(&words).map(|()| heading.next_ticket)
        }))?;
        collected.ok_or_else(|| self.gpu.fail("it left out part of its work"))
    }
}
