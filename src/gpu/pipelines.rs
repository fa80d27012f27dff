//! Bind group layouts, and compute pipelines that are compiled when first needed.

use std::sync::PoisonError;

use rustc_hash::FxHashMap;
use wgpu::{BindingType, BufferBindingType, StorageTextureAccess};

use super::Gpu;
use super::shaders::{self, StepVariant};
use crate::world::stepper::Pass;
use crate::world::tile;

pub const ATLAS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// Pipelines that a device keeps for later worlds.
const MOST_SHARED: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    ListAwake,
    FetchBeyond,
    Step(Pass),
    Upload,
    Download,
    Survey,
    Sample,
}

impl Kernel {
    /// The module's text and the entry point.
    pub fn source(self, step: &StepVariant) -> (String, &'static str) {
        let (body, entry_point) = match self {
            Self::ListAwake => (shaders::SCHEDULE, "list_awake"),
            Self::FetchBeyond => (shaders::SCHEDULE, "fetch_beyond"),
            Self::Step(pass) => (&*step.body(pass), "advance"),
            Self::Upload => (shaders::TRANSFER, "upload"),
            Self::Download => (shaders::TRANSFER, "download"),
            Self::Survey => (shaders::SURVEY, "summarise"),
            Self::Sample => (shaders::SAMPLE, "take_samples"),
        };
        (shaders::module(body, tile::planes_for(step.states)), entry_point)
    }
}

pub struct Pipelines {
    /// Group 0 of every kernel, declared in `tiles.wgsl`.
    pub atlas_layout: wgpu::BindGroupLayout,
    /// Group 1 of the kernels that make up a pass, declared in `schedule.wgsl`.
    pub pass_layout: wgpu::BindGroupLayout,
    /// Group 1 of the others: a buffer to read and a buffer to write.
    pub query_layout: wgpu::BindGroupLayout,
    pub step: StepVariant,
    compiled: FxHashMap<Kernel, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, step: StepVariant) -> Self {
        let texture = |access| BindingType::StorageTexture {
            access,
            format: ATLAS_FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2Array,
        };
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let [read, write] = [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let layout = |label, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::COMPUTE;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let [source, destination] = [StorageTextureAccess::ReadOnly, StorageTextureAccess::WriteOnly].map(texture);
        let uniform = buffer(BufferBindingType::Uniform, true);
        Self {
            atlas_layout: layout("atlas", &[source, destination, uniform, read, write, write, write]),
            pass_layout: layout("pass", &[write, write, read, read]),
            query_layout: layout("query", &[read, write]),
            step,
            compiled: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, kernel: Kernel) -> wgpu::ComputePipeline {
        if !self.compiled.contains_key(&kernel) {
            let mut shared = gpu.compiled.lock().unwrap_or_else(PoisonError::into_inner);
            if shared.len() >= MOST_SHARED {
                shared.clear();
            }
            let entry = shared.entry(kernel.source(&self.step));
            let pipeline = entry
                .or_insert_with_key(|(source, entry_point)| self.compile(&gpu.device, kernel, source, entry_point));
            self.compiled.insert(kernel, pipeline.clone());
        }
        self.compiled[&kernel].clone()
    }

    fn compile(&self, device: &wgpu::Device, kernel: Kernel, source: &str, entry_point: &str) -> wgpu::ComputePipeline {
        let label = Some(entry_point);
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop in these shaders counts up to a fixed bound, so all of them end.
        // The counters that wgpu would add to make sure of it keep drivers from unrolling.
        #[expect(unsafe_code)]
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let second_group = match kernel {
            Kernel::ListAwake | Kernel::FetchBeyond | Kernel::Step(_) => &self.pass_layout,
            Kernel::Upload | Kernel::Download | Kernel::Survey | Kernel::Sample => &self.query_layout,
        };
        let bind_group_layouts = &[Some(&self.atlas_layout), Some(second_group)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
