//! Finds and opens a GPU, and turns everything that can go wrong on it into an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};

use rustc_hash::FxHashMap;
use wgpu::DeviceType;

use crate::error::excerpt;
use crate::{Error, Result};

const WHAT_TO_INSTALL: &str = "install a Vulkan, Metal or DX12 driver; on Debian or Ubuntu, \
    `apt-get install mesa-vulkan-drivers libvulkan1` brings one that needs no GPU";

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The first error that no scope caught. Nothing on the device is trusted after it.
    failure: Arc<OnceLock<String>>,
    /// Held to submit, because wgpu refuses to resize a surface while another thread does that.
    submitting: Arc<Mutex<()>>,
    /// Pipelines by their source and entry point, so that the next world starts without compiling.
    pub(super) compiled: Arc<Mutex<FxHashMap<(String, &'static str), wgpu::ComputePipeline>>>,
}

impl Gpu {
    /// Opens the fastest adapter, or the fastest whose name contains `name`. It may be a software one.
    pub fn open(name: Option<&str>) -> Result<Self> {
        Self::on(Self::pick(&Self::instance(), name, None)?)
    }

    /// Every adapter, fastest first. `WGPU_BACKEND` narrows the list.
    pub fn adapters() -> Vec<wgpu::AdapterInfo> {
        Self::ranked(&Self::instance()).iter().map(wgpu::Adapter::get_info).collect()
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> wgpu::AdapterInfo {
        self.adapter.get_info()
    }

    /// False for an adapter that runs on the CPU.
    pub fn is_hardware(&self) -> bool {
        self.info().device_type != DeviceType::Cpu
    }

    /// Opens the fastest adapter that is not a software one, if that can be done.
    pub(crate) fn open_hardware() -> Option<Self> {
        let adapter = Self::pick(&Self::instance(), None, None).ok()?;
        (adapter.get_info().device_type != DeviceType::Cpu).then(|| Self::on(adapter).ok())?
    }

    pub(crate) fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Refusing an allocation early beats having the driver page the atlas in and out.
        descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
        wgpu::Instance::new(descriptor.with_env())
    }

    fn ranked(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        });
        adapters
    }

    pub(crate) fn pick(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface>,
    ) -> Result<wgpu::Adapter> {
        let mut adapters = Self::ranked(instance);
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let wanted = name.unwrap_or("").to_lowercase();
        match names.iter().position(|name| name.to_lowercase().contains(&wanted)) {
            Some(index) => Ok(adapters.swap_remove(index)),
            None if names.is_empty() => Err(Error::NoAdapter(format!("no graphics adapter found: {WHAT_TO_INSTALL}"))),
            None => Err(Error::NoAdapter(format!(
                "no adapter is named \"{}\"; there is: {}",
                excerpt(&wanted),
                names.join("; ")
            ))),
        }
    }

    pub(crate) fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let limits = adapter.limits();
        Self::with_limits(adapter, limits)
    }

    pub(crate) fn with_limits(adapter: wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor { label: Some("teralife"), required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::NoAdapter(format!("cannot open {}: {error}", adapter.get_info().name)))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(format!("the device was lost ({reason:?}) {message}").trim_end().to_owned());
        });
        Ok(Self { adapter, device, queue, failure, submitting: Arc::default(), compiled: Arc::default() })
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }

    /// Fails if anything has ever gone wrong on the device.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::GpuFailed(cause.clone())))
    }

    /// Creates resources. A refusal is an error that leaves the device as it was.
    pub(crate) fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let created = create(&self.device);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check()?;
        let Some(error) = errors.first() else { return Ok(created) };
        let error: &dyn std::error::Error = error;
        let root = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Err(Error::GpuMemory(root.to_string()))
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

    pub(crate) fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let size = size.max(1).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT as usize) as u64;
        self.allocate(|device| {
            device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
        })
    }

    /// A zeroed buffer for shaders, which can be copied to and from.
    pub(crate) fn storage(&self, label: &str, size: usize) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub(crate) fn storage_with<T: bytemuck::Pod>(&self, label: &str, contents: &[T]) -> Result<wgpu::Buffer> {
        let buffer = self.storage(label, size_of_val(contents).max(size_of::<T>()))?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        Ok(buffer)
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

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        self.exclusively(|| self.queue.submit([commands]))
    }

    /// Runs `action` while no other thread submits.
    pub(crate) fn exclusively<T>(&self, action: impl FnOnce() -> T) -> T {
        let _held = self.submitting.lock().unwrap_or_else(PoisonError::into_inner);
        action()
    }

    pub(crate) fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu reports a device that is lost during the wait by panicking.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        if !matches!(outcome, Ok(Ok(_))) {
            _ = self.failure.set("the device was lost".into());
        }
        self.check()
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
        let (sender, mapped) = mpsc::channel();
        encoder
            .map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome.is_ok()));
        Ok(Reading { submission: self.submit(encoder), gpu: self.clone(), staging, mapped })
    }

    /// Submits `encoder`, and lends the first `size` bytes of `buffer` to `take` when it is done.
    pub(crate) fn read<T>(
        &self,
        encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        size: usize,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &_| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, size as u64)
        };
        self.start_reading(encoder, size, copy)?.finish(take)
    }
}

/// Bytes on their way from the GPU. Any thread may wait for them.
pub struct Reading {
    gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    staging: wgpu::Buffer,
    mapped: mpsc::Receiver<bool>,
}

impl Reading {
    pub fn finish<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.gpu.wait_for(self.submission)?;
        // Another thread's poll may be the one that runs the callback, a moment from now.
        let view =
            self.mapped.recv().is_ok_and(|mapped| mapped).then(|| self.staging.get_mapped_range(..).ok()).flatten();
        let view = view.ok_or_else(|| Error::GpuFailed("its results could not be read back".into()))?;
        Ok(take(&view))
    }
}
