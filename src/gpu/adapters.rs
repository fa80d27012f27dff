//! Finds the graphics adapters, and tries them in turn.

use wgpu::wgt::WgpuHasDisplayHandle;
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor};

use crate::error::excerpt;
use crate::{Error, Result};

const WHAT_TO_INSTALL: &str = "install a Vulkan, Metal or DX12 driver; on Debian or Ubuntu, \
    `apt-get install mesa-vulkan-drivers libvulkan1` brings one that needs no GPU";

/// OpenGL only draws, and takes time to start, so it is not asked while any other API serves.
const APIS: [Backends; 2] = [Backends::PRIMARY, Backends::GL];

/// Starts those of `apis` that `WGPU_BACKEND` allows, and lists their adapters, fastest first.
fn start(apis: Backends, display: Option<Box<dyn WgpuHasDisplayHandle>>) -> (Instance, Vec<Adapter>) {
    let mut descriptor = InstanceDescriptor { display, ..InstanceDescriptor::new_without_display_handle_from_env() };
    descriptor.backends &= apis;
    // Refusing an allocation beats having the driver page the atlas in and out.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
    let instance = Instance::new(descriptor);
    let mut adapters = pollster::block_on(instance.enumerate_adapters(apis));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    (instance, adapters)
}

/// In the order in which they are tried.
pub fn all() -> Vec<Adapter> {
    APIS.into_iter().flat_map(|apis| start(apis, None).1).collect()
}

/// Those that might run a world faster than the CPU does. A browser's cannot be waited for, and must be handed over.
pub fn hardware() -> Vec<Adapter> {
    if crate::IS_IN_BROWSER {
        return Vec::new();
    }
    let (_, mut adapters) = start(Backends::PRIMARY, None);
    adapters.retain(|adapter| adapter.get_info().device_type != DeviceType::Cpu);
    adapters
}

/// See [`crate::Gpu::try_adapters`].
pub fn first_that_works<T>(
    name: Option<&str>,
    mut display: Option<Box<dyn WgpuHasDisplayHandle>>,
    mut attempt: impl FnMut(&Instance, Adapter) -> Result<T>,
) -> Result<T> {
    let wanted = name.unwrap_or("").to_lowercase();
    let (mut other_names, mut failures) = (Vec::new(), Vec::new());
    for apis in APIS {
        let (instance, adapters) = start(apis, display.take_if(|_| apis == Backends::GL));
        for adapter in adapters {
            let name = adapter.get_info().name;
            if !name.to_lowercase().contains(&wanted) {
                other_names.push(name);
                continue;
            }
            match attempt(&instance, adapter) {
                Ok(done) => return Ok(done),
                Err(error) => failures.push(error.to_string()),
            }
        }
    }
    other_names.dedup();
    Err(Error::NoAdapter(match (&failures[..], &other_names[..]) {
        ([], []) => format!("no graphics adapter found: {WHAT_TO_INSTALL}"),
        ([], names) => format!("no adapter is named \"{}\"; there is: {}", excerpt(&wanted), names.join("; ")),
        (failures, _) => failures.join("; "),
    }))
}
