//! Bind group layouts and compute pipelines.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use wgpu::{BindingType, BufferBindingType};

use super::Gpu;
use super::shaders::{Kernel, Variant};

pub const ATLAS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// Of each kind of thing that a device keeps for later worlds.
const MOST_CACHED: usize = 128;

/// What a device keeps, so that the next world starts without compiling.
#[derive(Debug, Default)]
pub struct PipelineCache(Mutex<Cached>);

#[derive(Debug, Default)]
pub struct Cached {
    pub by_source: FxHashMap<(String, Kernel), wgpu::ComputePipeline>,
    proven: Vec<Pipelines>,
}

impl PipelineCache {
    pub fn lock(&self) -> MutexGuard<'_, Cached> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.by_source.len().max(cached.proven.len()) > MOST_CACHED {
            *cached = Cached::default();
        }
        cached
    }

    pub fn proven(&self, variant: &Variant) -> Option<Pipelines> {
        self.lock().proven.iter().find(|pipelines| pipelines.variant == *variant).cloned()
    }

    pub fn add_proven(&self, pipelines: Pipelines) {
        self.lock().proven.push(pipelines);
    }
}

#[derive(Clone, Debug)]
pub struct Pipelines {
    pub variant: Variant,
    /// Group 0 of every kernel, declared in `tiles.wgsl`.
    pub atlas_layout: wgpu::BindGroupLayout,
    /// Group 1 of the kernels that make up a pass, declared in `schedule.wgsl` and `ranged.wgsl`.
    pub pass_layout: wgpu::BindGroupLayout,
    /// Group 1 of the others: a buffer to read and a buffer to write.
    pub query_layout: wgpu::BindGroupLayout,
    pub compiled: FxHashMap<Kernel, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn with_layouts(device: &wgpu::Device, variant: Variant) -> Self {
        let view_dimension = wgpu::TextureViewDimension::D2Array;
        let storage = |access| BindingType::StorageTexture { access, format: ATLAS_FORMAT, view_dimension };
        let source = match variant.reads_as_storage() {
            true => storage(wgpu::StorageTextureAccess::ReadOnly),
            false => {
                BindingType::Texture { sample_type: wgpu::TextureSampleType::Uint, view_dimension, multisampled: false }
            }
        };
        let page = [source, storage(wgpu::StorageTextureAccess::WriteOnly)];
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let [read, write] = [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let layout = |label, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::COMPUTE;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let tables = [buffer(BufferBindingType::Uniform, true), read, write, write, write];
        Self {
            atlas_layout: layout("atlas", &[&tables[..], &page.repeat(variant.pages)].concat()),
            pass_layout: layout("pass", &[write, write, read, read]),
            query_layout: layout("query", &[read, write]),
            variant,
            compiled: FxHashMap::default(),
        }
    }

    /// It must be among those that were compiled.
    pub fn get(&self, kernel: Kernel) -> &wgpu::ComputePipeline {
        &self.compiled[&kernel]
    }

    pub fn create(&self, device: &wgpu::Device, kernel: Kernel, source: &str) -> wgpu::ComputePipeline {
        let label = Some(kernel.entry_point());
        let second_group = match kernel {
            Kernel::Upload | Kernel::Download | Kernel::Survey | Kernel::Sample => &self.query_layout,
            _ => &self.pass_layout,
        };
        let bind_group_layouts = &[Some(&self.atlas_layout), Some(second_group)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        Gpu::trusted_pipeline(device, kernel.entry_point(), source, Some(&layout))
    }
}
