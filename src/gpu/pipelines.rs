//! Bind group layouts and compute pipelines.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use wgpu::{BindingType, BufferBindingType};

use super::Gpu;
use super::shaders::{Kernel, Variant};
use crate::Result;
use crate::faults::Fault;

pub const ATLAS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// Of each kind of thing that a device keeps for later worlds.
const MOST_CACHED: usize = 128;

/// How much of the machine a preparation may take.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub threads: usize,
    /// Once this is set, the preparation fails at its next step.
    pub is_cancelled: &'a AtomicBool,
}

impl Effort<'_> {
    /// For when nothing else can go on meanwhile.
    pub fn full() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { threads: rayon::current_num_threads(), is_cancelled: &NEVER }
    }

    pub fn check(self, gpu: &Gpu) -> Result<()> {
        if self.is_cancelled.load(Relaxed) { Err(gpu.unfit("it is no longer wanted")) } else { Ok(()) }
    }
}

/// What a device keeps, so that the next world starts without compiling.
#[derive(Debug, Default)]
pub struct PipelineCache(Mutex<Cached>);

#[derive(Debug, Default)]
struct Cached {
    by_source: FxHashMap<(String, Kernel), wgpu::ComputePipeline>,
    proven: Vec<Pipelines>,
}

impl PipelineCache {
    fn lock(&self) -> MutexGuard<'_, Cached> {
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
    /// Group 1 of the kernels that make up a pass, declared in `schedule.wgsl`.
    pub pass_layout: wgpu::BindGroupLayout,
    /// Group 1 of the others: a buffer to read and a buffer to write.
    query_layout: wgpu::BindGroupLayout,
    compiled: FxHashMap<Kernel, wgpu::ComputePipeline>,
}

impl Pipelines {
    /// Compiles the kernels that are listed with each variant, side by side.
    pub fn compile(gpu: &Gpu, wanted: &[(Variant, Vec<Kernel>)], effort: Effort) -> Result<Vec<Self>> {
        let with_layouts = |&(variant, _): &_| gpu.compile("layouts", |device| Self::with_layouts(device, variant));
        let mut all = wanted.iter().map(with_layouts).collect::<Result<Vec<_>>>()?;
        let mut tasks = Vec::new();
        for (index, (_, kernels)) in wanted.iter().enumerate() {
            tasks.extend(kernels.iter().map(|&kernel| (index, kernel)));
        }
        // Not on rayon's threads, which may be running the world meanwhile.
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while let Some(&(index, kernel)) = tasks.get(next.fetch_add(1, Relaxed)) {
                let pipeline = effort.check(gpu).and_then(|()| all[index].compile_kernel(gpu, kernel));
                done.lock().unwrap_or_else(PoisonError::into_inner).push((index, kernel, pipeline));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..effort.threads.min(tasks.len()) {
                // Without another thread, this one does more.
                _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        for (index, kernel, pipeline) in done.into_inner().unwrap_or_else(PoisonError::into_inner) {
            all[index].compiled.insert(kernel, pipeline?);
        }
        Ok(all)
    }

    fn with_layouts(device: &wgpu::Device, variant: Variant) -> Self {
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

    pub fn bind_query(&self, gpu: &Gpu, input: &wgpu::Buffer, output: &wgpu::Buffer) -> Result<wgpu::BindGroup> {
        gpu.bind("query", &self.query_layout, [input, output].map(wgpu::Buffer::as_entire_binding))
    }

    fn compile_kernel(&self, gpu: &Gpu, kernel: Kernel) -> Result<wgpu::ComputePipeline> {
        let mut source = self.variant.source(kernel);
        if gpu.faults.strikes(Fault::Compile) {
            source.push('?');
        } else if gpu.faults.strikes(Fault::Miscompile) {
            source = source.replacen("vec2(0, row)", "vec2(0, row ^ 33)", 1);
        }
        let key = (source, kernel);
        if let Some(pipeline) = gpu.pipelines.lock().by_source.get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = gpu.compile(kernel.entry_point(), |device| self.create(device, kernel, &key.0))?;
        gpu.pipelines.lock().by_source.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    fn create(&self, device: &wgpu::Device, kernel: Kernel, source: &str) -> wgpu::ComputePipeline {
        let label = Some(kernel.entry_point());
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
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
