//! The two storage textures that hold every tile, and the tables beside them.
//!
//! A tile is a column of texels. Slots lie side by side in lines, and lines stack up in the
//! layers of a texture array, so no side of a world is bound by the texture limit.

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::pipelines::{ATLAS_FORMAT, Pipelines};
use super::seams::Seams;
use super::shaders::{LONGEST_DISPATCH, WORKGROUP};
use crate::world::summary::Summary;
use crate::world::tile;
use crate::world::tile_map::{Links, Slot};
use crate::{Error, Result, memory};

pub const SLOTS_PER_LINE: usize = 256;
/// A pass can be cut between submissions at multiples of this many awake tiles.
pub const SLICE: usize = 16_384;
/// A multiple of every adapter's alignment for uniform offsets.
const UNIFORM_STRIDE: usize = 256;

/// `Atlas` in `tiles.wgsl`. There is one for each slice.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    lines_per_layer: u32,
    slot_count: u32,
    first_awake: u32,
    padding: [u32; UNIFORM_STRIDE / 4 - 3],
}

/// `Entry` in `survey.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SurveyEntry {
    pub slot: Slot,
    pub summary: Summary,
}

/// The byte offset of a slot's word in a buffer that starts with one counter.
pub fn after_counter(slot: usize) -> u64 {
    4 + 4 * slot as u64
}

pub struct Atlas {
    planes: usize,
    lines: usize,
    lines_per_layer: usize,
    textures: [wgpu::Texture; 2],
    /// Which texture holds the present.
    current: usize,
    pub links: wgpu::Buffer,
    /// Each is written by the passes that write the texture of the same index.
    activity: [wgpu::Buffer; 2],
    unsurveyed: wgpu::Buffer,
    pub survey: wgpu::Buffer,
    /// Group 0, for reading each texture and writing the other.
    groups: [wgpu::BindGroup; 2],
    pub pass_group: wgpu::BindGroup,
}

impl Atlas {
    /// An empty atlas with at least `slots` slots.
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, seams: &Seams, slots: usize) -> Result<Self> {
        let planes = tile::planes_for(pipelines.step.states);
        let lines = slots.div_ceil(SLOTS_PER_LINE);
        let slots = lines * SLOTS_PER_LINE;
        if slots > (LONGEST_DISPATCH * WORKGROUP) as usize {
            return Err(Error::GpuMemory(format!("{slots} tiles are more than one dispatch can cover")));
        }
        if gpu.info().device_type != wgpu::DeviceType::DiscreteGpu {
            // These share main memory, and may promise more of it than there is.
            memory::check(tile::bytes(2 * slots as u64, planes))?;
        }
        let layers = lines.div_ceil(gpu.device.limits().max_texture_dimension_2d as usize / tile::HEIGHT);
        let lines_per_layer = lines.div_ceil(layers);
        let size = [SLOTS_PER_LINE, lines_per_layer * tile::HEIGHT, layers * planes].map(|length| length as u32);
        let usage =
            wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let textures =
            [gpu.texture("atlas", size, ATLAS_FORMAT, usage)?, gpu.texture("atlas", size, ATLAS_FORMAT, usage)?];
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let views = textures
            .each_ref()
            .map(|texture| texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }));

        let uniforms: Vec<_> = (0..slots)
            .step_by(SLICE)
            .map(|first| Uniforms {
                lines_per_layer: lines_per_layer as u32,
                slot_count: slots as u32,
                first_awake: first as u32,
                ..Uniforms::zeroed()
            })
            .collect();
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniform_buffer = gpu.buffer("atlas shape", uniforms.len() * UNIFORM_STRIDE, usage)?;
        gpu.queue.write_buffer(&uniform_buffer, 0, bytemuck::cast_slice(&uniforms));
        let links = gpu.storage("links", slots * size_of::<Links>())?;
        // No tile is awake, and the void is quiet.
        let new_activity = || {
            let buffer = gpu.storage("activity", after_counter(slots) as usize)?;
            gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&[0u32, 1]));
            Ok::<_, Error>(buffer)
        };
        let activity = [new_activity()?, new_activity()?];
        let unsurveyed = gpu.storage("unsurveyed", slots * 4)?;
        let group = |from: usize| {
            let size = wgpu::BufferSize::new(UNIFORM_STRIDE as u64);
            let resources = [
                wgpu::BindingResource::TextureView(&views[from]),
                wgpu::BindingResource::TextureView(&views[1 - from]),
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &uniform_buffer, offset: 0, size }),
                links.as_entire_binding(),
                activity[from].as_entire_binding(),
                activity[1 - from].as_entire_binding(),
                unsurveyed.as_entire_binding(),
            ];
            gpu.bind("atlas", &pipelines.atlas_layout, resources)
        };
        let groups = [group(0)?, group(1)?];
        let awake = gpu.storage("awake", slots * 4)?;

        Ok(Self {
            pass_group: seams.bind_with(gpu, pipelines, &awake)?,
            survey: gpu.storage("survey", 4 + slots * size_of::<SurveyEntry>())?,
            current: 0,
            planes,
            lines,
            lines_per_layer,
            textures,
            links,
            activity,
            unsurveyed,
            groups,
        })
    }

    pub fn slots(&self) -> usize {
        self.lines * SLOTS_PER_LINE
    }

    /// What the last pass found, which is also what the next one goes by.
    pub fn last_activity(&self) -> &wgpu::Buffer {
        &self.activity[self.current]
    }

    /// Binds the present as `source`, for a dispatch that starts at `first_awake`.
    pub fn bind_for_reading(&self, pass: &mut wgpu::ComputePass, first_awake: usize) {
        pass.set_bind_group(0, &self.groups[self.current], &[(first_awake / SLICE * UNIFORM_STRIDE) as u32]);
    }

    /// Binds the present as `destination`.
    pub fn bind_for_writing(&self, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(0, &self.groups[1 - self.current], &[0]);
    }

    pub fn swap(&mut self) {
        self.current = 1 - self.current;
    }

    /// Copies the present from a smaller atlas. Every tile will wake, and so fill the other texture.
    pub fn take_over(&self, encoder: &mut wgpu::CommandEncoder, old: &Self) {
        let size = wgpu::Extent3d {
            width: SLOTS_PER_LINE as u32,
            height: tile::HEIGHT as u32,
            depth_or_array_layers: self.planes as u32,
        };
        for line in 0..old.lines {
            encoder.copy_texture_to_texture(old.present_line(line), self.present_line(line), size);
        }
        for (from, to) in [(&old.links, &self.links), (&old.unsurveyed, &self.unsurveyed)] {
            encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
        }
    }

    fn present_line(&self, line: usize) -> wgpu::TexelCopyTextureInfo<'_> {
        let (y, z) = (line % self.lines_per_layer * tile::HEIGHT, line / self.lines_per_layer * self.planes);
        let origin = wgpu::Origin3d { x: 0, y: y as u32, z: z as u32 };
        wgpu::TexelCopyTextureInfo { origin, ..self.textures[self.current].as_image_copy() }
    }
}
