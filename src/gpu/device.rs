//! An open GPU, on which everything that can go wrong becomes an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use futures_channel::oneshot;
use wgpu::{DeviceType, ErrorFilter};

use super::adapters;
use super::pipelines::{PipelineCache, Pipelines};
use crate::faults::{Fault, Faults};
use crate::{Error, Result};

/// Those of `TERALIFE_FAULT`, until the first GPU to open takes them.
static FAULTS: LazyLock<Mutex<Faults>> = LazyLock::new(|| Faults::from_environment().into());
static HAS_OPENED_ANY: AtomicBool = AtomicBool::new(false);

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter that the device was opened on.
    pub adapter: wgpu::Adapter,
    /// For drawing in a window of one's own.
    pub device: wgpu::Device,
    /// The same. Work goes in through [`Self::submit`].
    pub queue: wgpu::Queue,
    /// The first error that no scope caught. Nothing on the device is trusted after it.
    failure: Arc<OnceLock<String>>,
    /// Held to submit, because wgpu refuses to resize a surface while another thread does that.
    submitting: Arc<Mutex<()>>,
    pub(super) pipelines: Arc<PipelineCache>,
    #[doc(hidden)]
    pub faults: Arc<Faults>,
}

impl Gpu {
    /// Opens the fastest adapter that will open, of those whose name contains `name`.
    /// It may be a software one, or as a last resort an OpenGL one, which only draws.
    pub fn open(name: Option<&str>) -> Result<Self> {
        adapters::first_that_works(name, None, |_, adapter| Self::on(adapter))
    }

    /// Every adapter, fastest first. `WGPU_BACKEND` narrows the list.
    pub fn adapters() -> Vec<wgpu::AdapterInfo> {
        adapters::all().iter().map(wgpu::Adapter::get_info).collect()
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> wgpu::AdapterInfo {
        let mut info = self.adapter.get_info();
        if info.name.is_empty() {
            // Browsers keep it to themselves.
            info.name = "WebGPU".into();
        }
        info
    }

    /// False for an adapter that runs on the CPU.
    pub fn is_hardware(&self) -> bool {
        self.info().device_type != DeviceType::Cpu
    }

    /// False for an adapter that can only draw.
    pub fn can_simulate(&self) -> bool {
        self.info().backend != wgpu::Backend::Gl
    }

    /// Whether it is reached through a browser, which answers everything some milliseconds late.
    pub(crate) fn is_webgpu(&self) -> bool {
        crate::IS_IN_BROWSER && self.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu
    }

    /// Whether what it holds takes no main memory.
    pub fn has_own_memory(&self) -> bool {
        self.info().device_type == DeviceType::DiscreteGpu
    }

    /// The most texels along a texture's side.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Offers `attempt` each adapter whose name contains `name`, fastest first, until it succeeds with one.
    /// To draw in a window, OpenGL must be started with that window's `display`.
    pub fn try_adapters<T>(
        name: Option<&str>,
        display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
        attempt: impl FnMut(&wgpu::Instance, wgpu::Adapter) -> Result<T>,
    ) -> Result<T> {
        adapters::first_that_works(name, display, attempt)
    }

    /// Opens this adapter.
    pub fn on(adapter: wgpu::Adapter) -> Result<Self> {
        pollster::block_on(Self::request(adapter))
    }

    /// The same, for a browser, where it must be awaited.
    pub async fn request(adapter: wgpu::Adapter) -> Result<Self> {
        let limits = adapter.limits();
        Self::with_limits(adapter, limits).await
    }

    pub(crate) async fn with_limits(adapter: wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let refusal = |cause: String| Error::NoAdapter(format!("cannot open {}: {cause}", adapter.get_info().name));
        let faults = match &mut *FAULTS.lock().unwrap_or_else(PoisonError::into_inner) {
            planned if planned.strikes(Fault::Open) => return Err(refusal("an injected fault".into())),
            planned => Arc::new(std::mem::take(planned)),
        };

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("teralife"),
            required_limits,
            // Small blocks, so that the memory of a world that has gone is given back.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| refusal(root_cause(&error)))?;
        Ok(Self { faults, ..Self::adopt(adapter, device, queue) })
    }

    /// Whether this process has ever opened one.
    pub fn has_opened_any() -> bool {
        HAS_OPENED_ANY.load(Relaxed)
    }

    /// Takes over the errors of a device that is open already.
    pub fn adopt(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        HAS_OPENED_ANY.store(true, Relaxed);
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(root_cause(&error))));
        device.set_device_lost_callback(move |_, message| {
            let is_about_memory = message.to_lowercase().contains("memory");
            _ = on_loss
                .set(format!("the device was lost{}", if is_about_memory { ", for lack of memory" } else { "" }));
        });
        let (submitting, pipelines, faults) = Default::default();
        Self { adapter, device, queue, failure, submitting, pipelines, faults }
    }

    /// The same device and pipelines, with any failure forgotten and no fault to come.
    #[cfg(test)]
    pub(crate) fn forgiven(&self) -> Self {
        Self { failure: Arc::default(), faults: Arc::default(), ..self.clone() }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }

    /// Fails if anything has ever gone wrong on the device.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::GpuFailed(cause.clone())))
    }

    /// The same, and also if it can only draw.
    pub(crate) fn check_simulates(&self) -> Result<()> {
        self.check()?;
        let refusal = || self.unfit("through OpenGL it only draws, and a world needs Vulkan, Metal or DX12");
        self.can_simulate().then_some(()).ok_or_else(refusal)
    }

    /// Stops trusting the device, and returns the error that says so.
    pub fn fail(&self, cause: &str) -> Error {
        Error::GpuFailed(self.failure.get_or_init(|| cause.into()).clone())
    }

    pub(crate) fn unfit(&self, cause: impl Into<String>) -> Error {
        Error::GpuUnfit { adapter: self.info().name, cause: cause.into() }
    }

    /// Creates resources. A refusal is an error that leaves the device as it was.
    pub fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        if self.faults.strikes(Fault::Allocate) {
            return Err(Error::GpuMemory("an injected fault".into()));
        }
        let created = self.in_scopes(create, Error::GpuMemory)?;
        let is_over =
            |limit| self.device.generate_allocator_report().is_some_and(|report| report.total_allocated_bytes > limit);
        if self.faults.pending(Fault::GpuMemory).is_some_and(is_over) {
            return Err(Error::GpuMemory("an injected limit".into()));
        }
        Ok(created)
    }

    /// Creates pipelines. A shader that the driver rejects is an error that leaves the device as it was.
    pub fn compile<T>(&self, name: &str, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        self.in_scopes(create, |cause| self.unfit(format!("the shader `{name}` does not compile: {cause}")))
    }

    /// For one of this crate's own shaders, within [`Self::compile`]. With no `layout`, it follows from the shader.
    pub(crate) fn trusted_pipeline(
        device: &wgpu::Device,
        entry_point: &str,
        source: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        let label = Some(entry_point);
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop in these shaders counts up to a bound or uses up a set of bits, so all of them end.
        // The counters that wgpu would add to make sure of it keep drivers from unrolling.
        #[expect(unsafe_code)]
        let module = &unsafe { device.create_shader_module_trusted(descriptor, checks) };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout,
            module,
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    fn in_scopes<T>(&self, create: impl FnOnce(&wgpu::Device) -> T, refusal: impl Fn(String) -> Error) -> Result<T> {
        if self.is_webgpu() {
            // A scope answers only later there. Uncaught, an error marks the GPU as failed, and the tally shows that in time.
            return self.check().map(|()| create(&self.device));
        }
        let scopes = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let created = create(&self.device);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let Some(error) = errors.first() else { return self.check().map(|()| created) };
        // The cause may be a lost device, which wgpu reports only when it is polled.
        self.settle()?;
        Err(refusal(root_cause(error)))
    }

    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height, depth_or_array_layers]: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::Texture> {
        self.allocate(|device| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width, height, depth_or_array_layers },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
            })
        })
    }

    /// One that can be mapped for writing starts so.
    pub(crate) fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let size = size.max(1).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT as usize) as u64;
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        self.allocate(|device| {
            device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation })
        })
    }

    /// A zeroed buffer for shaders, which can be copied to and from.
    pub(crate) fn storage(&self, label: &str, size: usize) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// Binds `resources` to consecutive numbers from 0.
    pub(crate) fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> Result<wgpu::BindGroup> {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.allocate(|device| {
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
        })
    }

    pub(crate) fn bind_query(
        &self,
        pipelines: &Pipelines,
        input: &wgpu::Buffer,
        output: &wgpu::Buffer,
    ) -> Result<wgpu::BindGroup> {
        self.bind("query", &pipelines.query_layout, [input, output].map(wgpu::Buffer::as_entire_binding))
    }

    pub(crate) fn bind_pass(&self, pipelines: &Pipelines, buffers: [&wgpu::Buffer; 4]) -> Result<wgpu::BindGroup> {
        self.bind("pass", &pipelines.pass_layout, buffers.map(wgpu::Buffer::as_entire_binding))
    }

    /// An encoder whose commands go by this name in error messages.
    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Hands commands to the device.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        if self.faults.strikes(Fault::Lose) {
            self.device.destroy();
        }
        self.exclusively(|| self.queue.submit([commands]))
    }

    /// Runs `action` while no other thread submits.
    pub fn exclusively<T>(&self, action: impl FnOnce() -> T) -> T {
        let _held = self.submitting.lock().unwrap_or_else(PoisonError::into_inner);
        action()
    }

    pub(crate) fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.wait(Some(submission))
    }

    /// Waits for all that has been submitted. What was dropped is freed by then. In a browser it only takes note of what is done.
    pub fn settle(&self) -> Result<()> {
        self.wait(None)
    }

    fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let wait = match crate::IS_IN_BROWSER {
            true => wgpu::PollType::Poll,
            false => wgpu::PollType::Wait { submission_index, timeout: None },
        };
        // wgpu reports a device that is lost during the wait by panicking.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_)) => self.check(),
            _ => Err(self.fail("the device was lost")),
        }
    }

    /// Has `copy` record the filling of a new buffer of `size` bytes, and submits `encoder`.
    pub(crate) fn start_reading(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Reading> {
        let staging = self.buffer("read-back", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)?;
        copy(&mut encoder, &staging);
        Ok(self.submit_and_map(encoder, &staging, staging.size()))
    }

    /// Submits `encoder`, which fills the first `size` bytes of `staging`.
    pub(super) fn submit_and_map(&self, encoder: wgpu::CommandEncoder, staging: &wgpu::Buffer, size: u64) -> Reading {
        let mapping = Mapping::after(&encoder, staging, wgpu::MapMode::Read, size);
        Reading { submission: self.submit(encoder), gpu: self.clone(), staging: staging.clone(), size, mapping }
    }

    /// A copy of all that `buffer` holds.
    pub(crate) async fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &_| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size())
        };
        let reading = self.start_reading(self.encoder("read"), buffer.size() as usize, copy)?;
        let staging = reading.staging.clone();
        // A browser would keep it until its next collection of garbage.
        reading.finish(<[u8]>::to_vec).await.inspect(|_| staging.destroy())
    }
}

/// The innermost cause of an error, on one line.
fn root_cause(error: &dyn std::error::Error) -> String {
    const MOST_WORDS: usize = 40;
    let root = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    root.to_string().split_whitespace().take(MOST_WORDS).collect::<Vec<_>>().join(" ")
}

/// A buffer that the CPU will have access to when a submission is done.
pub(super) struct Mapping(oneshot::Receiver<bool>);

impl Mapping {
    pub fn after(encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer, mode: wgpu::MapMode, size: u64) -> Self {
        let (sender, outcome) = oneshot::channel();
        encoder.map_buffer_on_submit(buffer, mode, ..size, move |outcome| _ = sender.send(outcome.is_ok()));
        Self(outcome)
    }

    /// For after the submission. Another thread's poll may be the one that reports it, a moment from now.
    pub async fn succeeded(self) -> bool {
        self.0.await == Ok(true)
    }
}

/// Bytes on their way from the GPU. Any thread may wait for them.
pub struct Reading {
    pub gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    staging: wgpu::Buffer,
    size: u64,
    mapping: Mapping,
}

impl Reading {
    pub async fn finish<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        // In a browser this returns at once, and the mapping is what takes the time.
        self.gpu.wait_for(self.submission)?;
        let view = self.mapping.succeeded().await.then(|| self.staging.get_mapped_range(..self.size).ok()).flatten();
        let view = view.ok_or_else(|| self.gpu.fail("its results could not be read back"))?;
        let taken = if self.gpu.faults.strikes(Fault::Zeros) { take(&vec![0; view.len()]) } else { take(&view) };
        drop(view);
        self.staging.unmap();
        Ok(taken)
    }
}
