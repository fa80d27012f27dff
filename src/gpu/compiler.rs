//! Compiles a device's pipelines, on several threads, unless it has them already.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Gpu;
use super::pipelines::Pipelines;
use super::shaders::{Kernel, Variant};
use crate::Result;
use crate::faults::Fault;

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
        match effort.threads.min(tasks.len()) {
            ..=1 => work(),
            threads => std::thread::scope(|scope| {
                for _ in 1..threads {
                    // Without another thread, this one does more.
                    _ = std::thread::Builder::new().spawn_scoped(scope, work);
                }
                work();
            }),
        }
        for (index, kernel, pipeline) in done.into_inner().unwrap_or_else(PoisonError::into_inner) {
            all[index].compiled.insert(kernel, pipeline?);
        }
        Ok(all)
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
}
