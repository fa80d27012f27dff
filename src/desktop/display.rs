//! The window's surface, on which the world is drawn and then the panels over it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use teralife::render::begin_pass;
use teralife::render::{Camera, Renderer};
use teralife::{Error, Gpu, Look, Result};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::window::Window;

/// How often in a row a frame may fail to arrive before the window gives up.
const MOST_FAILURES: u32 = 100;

pub struct Display {
    pub gpu: Gpu,
    pub renderer: Renderer,
    window: Arc<Window>,
    instance: wgpu::Instance,
    /// `None` after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    /// The size is 0 x 0 while the surface needs configuring.
    configuration: wgpu::SurfaceConfiguration,
    panels: egui_wgpu::Renderer,
    failures: u32,
}

impl Display {
    pub fn new(window: Arc<Window>, instance: &wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        let surface = create_surface(instance, &window)?;
        let unusable = || Error::NoAdapter(format!("{} cannot draw in this window", adapter.get_info().name));
        let mut configuration = surface.get_default_config(&adapter, 0, 0).ok_or_else(unusable)?;
        let gpu = Gpu::on(adapter)?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        configuration.format =
            surface.get_capabilities(&gpu.adapter).formats.into_iter().find(is_plain).unwrap_or(configuration.format);
        let format = configuration.format.remove_srgb_suffix();
        configuration.view_formats = Vec::from_iter((format != configuration.format).then_some(format));
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let panels = gpu.compile("panels", |device| egui_wgpu::Renderer::new(device, format, options))?;
        Ok(Self {
            renderer: Renderer::new(&gpu)?,
            gpu,
            window,
            instance: instance.clone(),
            surface: Some(surface),
            configuration,
            panels,
            failures: 0,
        })
    }

    pub fn update_texture(&mut self, id: egui::TextureId, changes: &[egui::epaint::ImageDelta]) {
        changes.iter().for_each(|change| self.panels.update_texture(&self.gpu.device, &self.gpu.queue, id, change));
    }

    /// Returns whether the frame reached the window.
    pub fn present(
        &mut self,
        camera: &Camera,
        look: Look,
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) -> Result<bool> {
        output.textures_delta.set.drain().for_each(|(id, changes)| self.update_texture(id, &changes));
        let unused = std::mem::take(&mut output.textures_delta.free);
        let frame = self.acquire(camera.size)?;
        let was_acquired = frame.is_some();
        if let Some(frame) = frame {
            let mut encoder = self.gpu.encoder("frame");
            self.renderer.draw(&mut encoder, &frame.texture, camera, look)?;
            let meshes = context.tessellate(output.shapes, output.pixels_per_point);
            let size_in_pixels = [frame.texture.width(), frame.texture.height()];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            self.panels.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, &meshes, &screen);
            self.panels.render(&mut begin_pass(&mut encoder, &frame.texture, wgpu::LoadOp::Load), &meshes, &screen);
            self.gpu.submit(encoder);
            self.window.pre_present_notify();
            self.gpu.queue.present(frame);
        }
        unused.iter().for_each(|id| self.panels.free_texture(id));
        self.gpu.check().map(|()| was_acquired)
    }

    fn drop_surface(&mut self) {
        // If the device was lost in the middle of a frame, wgpu panics here, and frees the surface all the same.
        _ = catch_unwind(AssertUnwindSafe(|| drop(self.surface.take())));
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        self.gpu.check()?;
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(create_surface(&self.instance, &self.window)?),
        };
        let configuration = &mut self.configuration;
        let size = size.map(|pixels| pixels.min(self.gpu.longest_side()));
        let mut acquired = Acquired::Outdated;
        let is_configured = [configuration.width, configuration.height] == size || {
            [configuration.width, configuration.height] = size;
            // The window may have changed size again already. That is an error, and a harmless one.
            self.gpu.allocate(|device| self.gpu.exclusively(|| surface.configure(device, configuration))).is_ok()
        };
        if is_configured {
            acquired = self.gpu.allocate(|_| surface.get_current_texture()).unwrap_or(Acquired::Lost);
        }
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => {
                self.failures = 0;
                return Ok(Some(frame));
            }
            Acquired::Timeout | Acquired::Occluded => return Ok(None),
            Acquired::Lost => self.drop_surface(),
            Acquired::Outdated | Acquired::Validation => {}
        }
        (self.configuration.width, self.failures) = (0, self.failures + 1);
        if self.failures > MOST_FAILURES { Err(self.gpu.fail("it can no longer draw in the window")) } else { Ok(None) }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.drop_surface();
    }
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    let surface = instance.create_surface(window.clone());
    #[cfg(target_os = "linux")]
    let surface = surface.or_else(|error| create_xcb_surface(instance, window).ok_or(error));
    surface.map_err(|error| Error::NoAdapter(format!("cannot draw in the window: {error}")))
}

/// winit describes an X11 window in Xlib's terms, and some Vulkan drivers, such as SwiftShader, know only XCB's.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn create_xcb_surface(instance: &wgpu::Instance, window: &Window) -> Option<wgpu::Surface<'static>> {
    use wgpu::rwh::{self, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
    let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = handles else { return None };
    let library = x11_dl::xlib_xcb::Xlib_xcb::open().ok()?;
    // SAFETY: the pointer is winit's open display.
    let connection = std::ptr::NonNull::new(unsafe { (library.XGetXCBConnection)(display.display?.as_ptr().cast()) });
    let target = wgpu::SurfaceTargetUnsafe::RawHandle {
        raw_display_handle: Some(rwh::XcbDisplayHandle::new(connection, display.screen).into()),
        raw_window_handle: rwh::XcbWindowHandle::new(u32::try_from(window.window).ok()?.try_into().ok()?).into(),
    };
    // SAFETY: a `Display` holds the window, and with it the connection, for longer than its surface.
    unsafe { instance.create_surface_unsafe(target) }.ok()
}
