//! The two storage textures that hold every tile, and the tables beside them.

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource;

use super::Gpu;
use super::courier::Courier;
use super::layout::{Layout, SLOTS_PER_LINE};
use super::pipelines::{ATLAS_FORMAT, Pipelines};
use super::ranged::Batches;
use super::seams::Seams;
use crate::world::summary::Summary;
use crate::world::tile;
use crate::world::tile_map::{Links, Slot, TileMap};
use crate::{Error, Result, memory};

/// A pass can be cut between submissions at multiples of this many awake tiles.
pub const SLOTS_PER_SLICE: usize = 16_384;
/// What the first texel of both textures holds. Workgroups sign with it; see `tiles.wgsl`.
pub const CANARY: u32 = 0x5eed_c311;
/// A multiple of every adapter's alignment for uniform offsets.
const UNIFORM_STRIDE: usize = 256;
/// The most bytes of tiles that go to or from the GPU in one job.
const LARGEST_TRANSFER: u64 = 8 << 20;
/// What a large atlas must leave free. Drawing allocates all the time, and a refusal there loses the device.
const HEADROOM: u64 = 128 << 20;

/// `Atlas` in `tiles.wgsl`. There is one for each slice.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    lines_per_layer: u32,
    lines_per_page: u32,
    slot_count: u32,
    first_awake: u32,
    padding: [u32; UNIFORM_STRIDE / 4 - 4],
}

/// `Entry` in `survey.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SurveyEntry {
    pub slot: Slot,
    pub summary: Summary,
}

/// The size of `Survey` in `survey.wgsl`, with so many entries.
pub fn survey_bytes(entries: usize) -> usize {
    8 + entries * size_of::<SurveyEntry>()
}

/// The byte offset of a slot's word in a buffer that starts with one counter.
pub fn after_counter(slot: usize) -> u64 {
    4 + 4 * slot as u64
}

/// What the kernels of a pass go by, besides the links.
pub enum Tables {
    Near(Seams),
    Ranged(Batches),
}

impl Tables {
    async fn new(gpu: &Gpu, pipelines: &Pipelines, courier: &mut Courier, map: &TileMap, slots: usize) -> Result<Self> {
        Ok(match pipelines.variant.rule.ranged() {
            None => Self::Near(Seams::new(gpu, pipelines, courier, map, slots).await?),
            Some(rule) => Self::Ranged(Batches::new(gpu, pipelines, courier, map, rule).await?),
        })
    }
}

/// Everything that running, counting, editing and saving need. None of them allocates any more, unless tiles have
/// come or gone.
pub struct Atlas {
    pub layout: Layout,
    /// The two copies of each page.
    textures: Vec<[wgpu::Texture; 2]>,
    /// Which copy holds the present.
    current: Cell<usize>,
    pub links: wgpu::Buffer,
    /// Each is written by the passes that write the textures of the same index.
    activity: [wgpu::Buffer; 2],
    ledger: wgpu::Buffer,
    /// Group 0, for reading each copy and writing the other.
    groups: [wgpu::BindGroup; 2],
    pub tables: Tables,
    /// That of the map for which they were made.
    tables_revision: u64,
    pub survey: wgpu::Buffer,
    /// For each phase.
    pub survey_groups: [wgpu::BindGroup; 2],
    /// The slots and the words of `transfer.wgsl`.
    pub transfer: [wgpu::Buffer; 2],
    pub transfer_group: wgpu::BindGroup,
}

/// A browser would keep the textures until its next collection of garbage.
#[cfg(target_family = "wasm")]
impl Drop for Atlas {
    fn drop(&mut self) {
        self.textures.iter().flatten().for_each(wgpu::Texture::destroy);
    }
}

impl Atlas {
    /// An empty atlas, and the courier that serves it. Its links are left to be sent.
    pub async fn new(gpu: &Gpu, pipelines: &Pipelines, layout: Layout, map: &TileMap) -> Result<(Self, Courier)> {
        gpu.settle()?;
        check_room(gpu, layout)?;
        use wgpu::TextureUsages as Usage;
        let usage = Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let texture = || gpu.texture("atlas", layout.texture_size(), ATLAS_FORMAT, usage);
        let textures = (0..layout.pages()).map(|_| Ok([texture()?, texture()?])).collect::<Result<Vec<_>>>()?;

        let slots = layout.slots();
        let per_slot = |label| gpu.storage(label, after_counter(slots) as usize);
        let (activity, ledger) = ([per_slot("activity")?, per_slot("activity")?], per_slot("ledger")?);
        let links = gpu.storage("links", slots * size_of::<Links>())?;
        let survey = gpu.storage("survey", survey_bytes(slots))?;
        let tile_bytes = tile::bytes(1, layout.bitplanes) as usize;
        let in_transfer = slots.min(LARGEST_TRANSFER as usize / tile_bytes);
        let transfer = [gpu.storage("slots", 4 * in_transfer)?, gpu.storage("tiles", tile_bytes * in_transfer)?];
        let mut courier = Courier::new(gpu, &ledger, (4 + tile_bytes) * in_transfer)?;

        let uniforms = uniforms(gpu, &mut courier, layout).await?;
        let view = |texture: &wgpu::Texture| {
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
        };
        let views: Vec<_> = textures.iter().map(|copies| copies.each_ref().map(view)).collect();
        let group = |from: usize| {
            let size = wgpu::BufferSize::new(UNIFORM_STRIDE as u64);
            let buffers = [&links, &activity[from], &activity[1 - from], &ledger].map(wgpu::Buffer::as_entire_binding);
            let pages =
                views.iter().flat_map(|views| [&views[from], &views[1 - from]].map(BindingResource::TextureView));
            let resources = [BindingResource::Buffer(wgpu::BufferBinding { buffer: &uniforms, offset: 0, size })];
            gpu.bind("atlas", &pipelines.atlas_layout, resources.into_iter().chain(buffers).chain(pages))
        };
        let groups = [group(0)?, group(1)?];
        let tables = Tables::new(gpu, pipelines, &mut courier, map, slots).await?;
        let phase_bits = [gpu.storage("phase", 4)?, gpu.storage("phase", 4)?];
        let survey_group = |phase: usize| gpu.bind_query(pipelines, &phase_bits[phase], &survey);
        let atlas = Self {
            tables_revision: map.revision,
            survey_groups: [survey_group(0)?, survey_group(1)?],
            transfer_group: gpu.bind_query(pipelines, &transfer[0], &transfer[1])?,
            current: Cell::new(0),
            layout,
            textures,
            links,
            activity,
            ledger,
            groups,
            tables,
            survey,
            transfer,
        };
        if layout.bytes() > HEADROOM {
            gpu.storage("headroom", HEADROOM.min(gpu.device.limits().max_buffer_size) as usize)?;
        }

        let mut job = courier.begin()?;
        job.send_texel([CANARY; 4], &atlas.textures[0])?;
        for activity in &atlas.activity {
            // No tile is awake, and the void is quiet.
            job.send([bytemuck::bytes_of(&[0u32, 1])], activity, 0)?;
        }
        for (phase, bit) in phase_bits.iter().enumerate() {
            job.send([bytemuck::bytes_of(&(1u32 << phase))], bit, 0)?;
        }
        job.finish().await?;
        Ok((atlas, courier))
    }

    /// Makes the tables anew if they depend on which tiles exist, and that has changed.
    pub async fn follow(
        &mut self,
        map: &TileMap,
        gpu: &Gpu,
        pipelines: &Pipelines,
        courier: &mut Courier,
    ) -> Result<()> {
        let depend_on_tiles = map.has_joined_edges() || matches!(self.tables, Tables::Ranged(_));
        if depend_on_tiles && self.tables_revision != map.revision {
            self.tables = Tables::new(gpu, pipelines, courier, map, self.layout.slots()).await?;
            self.tables_revision = map.revision;
        }
        Ok(())
    }

    /// The most tiles that go to or from the GPU in one job.
    pub fn tiles_per_transfer(&self) -> usize {
        self.transfer[0].size() as usize / size_of::<Slot>()
    }

    /// What the last pass found, which is also what the next one goes by.
    pub fn last_activity(&self) -> &wgpu::Buffer {
        &self.activity[self.current.get()]
    }

    /// Binds the present as `source`, for a dispatch that starts at `first_awake`.
    pub fn bind_for_reading(&self, pass: &mut wgpu::ComputePass, first_awake: usize) {
        pass.set_bind_group(
            0,
            &self.groups[self.current.get()],
            &[(first_awake / SLOTS_PER_SLICE * UNIFORM_STRIDE) as u32],
        );
    }

    /// Binds the present as `destination`.
    pub fn bind_for_writing(&self, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(0, &self.groups[1 - self.current.get()], &[0]);
    }

    pub fn swap(&self) {
        self.current.set(1 - self.current.get());
    }

    /// Copies the present from a smaller atlas. Every tile will wake, and so fill the other copy.
    pub fn take_over(&self, encoder: &mut wgpu::CommandEncoder, old: &Self) {
        let size = wgpu::Extent3d {
            width: SLOTS_PER_LINE as u32,
            height: tile::HEIGHT as u32,
            depth_or_array_layers: self.layout.bitplanes as u32,
        };
        for line in 0..old.layout.lines {
            encoder.copy_texture_to_texture(old.present_line(line), self.present_line(line), size);
        }
        encoder.copy_buffer_to_buffer(&old.ledger, 0, &self.ledger, 0, old.ledger.size());
    }

    fn present_line(&self, line: usize) -> wgpu::TexelCopyTextureInfo<'_> {
        let (page, origin) = self.layout.locate(line);
        wgpu::TexelCopyTextureInfo { origin, ..self.textures[page][self.current.get()].as_image_copy() }
    }

    /// Does what a driver does that loses video memory.
    #[cfg(test)]
    pub fn wipe(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        for texture in self.textures.as_flattened() {
            let size = [texture.width(), texture.height(), texture.depth_or_array_layers()];
            let zeros = gpu.texture("zeros", size, ATLAS_FORMAT, wgpu::TextureUsages::COPY_SRC).unwrap();
            encoder.copy_texture_to_texture(zeros.as_image_copy(), texture.as_image_copy(), texture.size());
        }
    }
}

/// Refuses what the driver would promise and then not have. Vulkan and DX12 keep to a budget themselves.
fn check_room(gpu: &Gpu, layout: Layout) -> Result<()> {
    // Metal has no budget to ask for through wgpu, but its largest buffer is a safe share of the GPU's memory.
    let most = gpu.device.limits().max_buffer_size;
    if gpu.info().backend == wgpu::Backend::Metal && layout.bytes() > most {
        return Err(Error::GpuMemory(format!("this needs {} MiB, and it has {}", layout.bytes() >> 20, most >> 20)));
    }
    if gpu.has_own_memory() { Ok(()) } else { memory::check(layout.bytes()) }
}

async fn uniforms(gpu: &Gpu, courier: &mut Courier, layout: Layout) -> Result<wgpu::Buffer> {
    let for_slice = |first_awake: usize| Uniforms {
        lines_per_layer: layout.lines_per_layer as u32,
        lines_per_page: layout.lines_per_page as u32,
        slot_count: layout.slots() as u32,
        first_awake: first_awake as u32,
        ..Uniforms::zeroed()
    };
    let uniforms: Vec<_> = (0..layout.slots()).step_by(SLOTS_PER_SLICE).map(for_slice).collect();
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let buffer = gpu.buffer("atlas shape", size_of_val(&uniforms[..]), usage)?;
    courier.begin_by_sending(&uniforms, &buffer).await?.finish().await.map(|()| buffer)
}
