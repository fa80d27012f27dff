//! The two passes that make a picture: paint the samples, then draw them through the camera.

use std::collections::hash_map::Entry;

use bytemuck::{Pod, Zeroable};
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use super::{Camera, Look, PendingPicture, Theme};
use crate::world::sample::{Level, Samples, Values, stride};
use crate::{BigPoint, Gpu, Point, Result};

pub const PAINT: &str = concat!(include_str!("../../shaders/cover.wgsl"), include_str!("../../shaders/paint.wgsl"));
pub const DRAW: &str = concat!(include_str!("../../shaders/cover.wgsl"), include_str!("../../shaders/draw.wgsl"));
/// Not sRGB, so that a theme's bytes reach the screen and the file unchanged.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The smallest cells that get grid lines or a hexagon's shape.
const DETAILED_SCALE: f64 = 4.0;

/// `Paint` in `paint.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Paint {
    colours: [[f32; 4]; 5],
    palette: [[u8; 4]; 256],
    shift: [i32; 2],
    origin: [u32; 2],
    previous_size: [u32; 2],
    generation: u32,
    advanced: u32,
    style: u32,
    densities: u32,
    padding: [u32; 2],
}

/// `Projection` in `draw.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Projection {
    colours: [[f32; 4]; 3],
    grid: [f32; 4],
    corner: [f32; 2],
    pixel: [f32; 2],
    decade: [i32; 2],
    size: [u32; 2],
    shear: f32,
    lines: f32,
    padding: [u32; 2],
}

/// The samples that were painted last.
struct Painting {
    samples: Samples,
    theme: Theme,
    colours: wgpu::Texture,
    /// Kept to be written again while the size stays the same.
    spare: Option<wgpu::Texture>,
    values: wgpu::Texture,
}

/// Draws samples into any texture, and keeps the cells' ages and trails from one set to the next.
pub struct Renderer {
    gpu: Gpu,
    pipelines: FxHashMap<(&'static str, TextureFormat), wgpu::RenderPipeline>,
    painting: Option<Painting>,
    /// Bound where there is nothing to read.
    blank: wgpu::Texture,
}

impl Renderer {
    /// With nothing to draw yet.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let blank = gpu.texture("blank", [1; 3], FORMAT, TextureUsages::TEXTURE_BINDING)?;
        Ok(Self { gpu: gpu.clone(), pipelines: FxHashMap::default(), painting: None, blank })
    }

    /// Drops the cells' ages and trails, for samples that do not follow from the last.
    pub fn forget(&mut self) {
        self.painting = None;
    }

    /// Takes `samples` as what to draw from now on.
    pub fn paint(&mut self, samples: Samples, theme: Theme) -> Result<()> {
        let raster = &samples.raster;
        let size = [raster.width, raster.height, 1];
        let mut last = self.painting.take();
        let reuse = |texture: Option<wgpu::Texture>, format, usage| match texture {
            Some(texture) if [texture.width(), texture.height(), 1] == size => Ok(texture),
            _ => self.gpu.texture("samples", size, format, usage | TextureUsages::TEXTURE_BINDING),
        };
        let values =
            reuse(last.as_ref().map(|last| last.values.clone()), TextureFormat::R8Uint, TextureUsages::COPY_DST)?;
        let colours =
            reuse(last.as_mut().and_then(|last| last.spare.take()), FORMAT, TextureUsages::RENDER_ATTACHMENT)?;

        let mut encoder = self.gpu.encoder("paint");
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride(raster.width as usize) as u32),
            ..Default::default()
        };
        match &raster.values {
            Values::Host(bytes) => self.gpu.queue.write_texture(values.as_image_copy(), bytes, layout, values.size()),
            Values::Device(buffer) => {
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    values.as_image_copy(),
                    values.size(),
                );
            }
        }
        let history = last.as_ref().filter(|last| {
            (last.samples.raster.level, last.theme.style) == (Level::CELLS, theme.style)
                && last.samples.generation <= samples.generation
        });
        let shift = history.map_or([0.0; 2], |last| (&raster.origin - &last.samples.raster.origin).roughly());
        let (shown, mut palette) = (theme.for_rule(&samples.rule), [[0; 4]; 256]);
        for (bytes, colour) in palette.iter_mut().zip(theme.palette(&samples.rule)) {
            bytes[..3].copy_from_slice(&colour.0);
        }
        let paint = Paint {
            colours: [shown.dead, shown.newborn, shown.alive, shown.old, shown.trail].map(|colour| colour.to_floats()),
            palette,
            shift: shift.map(|cells| cells.clamp(-1e9, 1e9) as i32),
            origin: remainders(&raster.origin, 1 << 32),
            previous_size: history.map_or([0; 2], |last| [last.samples.raster.width, last.samples.raster.height]),
            generation: samples.generation.iter_u32_digits().next().unwrap_or(0),
            advanced: history.is_some_and(|last| last.samples.generation < samples.generation).into(),
            style: shown.style as u32,
            densities: (raster.level != Level::CELLS).into(),
            padding: [0; 2],
        };
        let previous = history.map_or(&self.blank, |last| &last.colours).clone();
        self.cover(
            &mut encoder,
            &colours,
            (PAINT, "colour_sample"),
            bytemuck::bytes_of(&paint),
            &[&values, &previous],
            None,
        )?;
        self.gpu.submit(encoder);
        self.painting = Some(Painting { samples, theme, colours, spare: last.map(|last| last.colours), values });
        Ok(())
    }

    /// Records the drawing of the last samples over all of `target`.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        camera: &Camera,
        look: Look,
    ) -> Result<()> {
        if let Some(stale) = self.painting.as_ref().filter(|painting| painting.theme != look.theme) {
            self.paint(stale.samples.clone(), look.theme)?;
        }
        let samples = self.painting.as_ref().map(|painting| &painting.samples);
        let (raster, nowhere) = (samples.map(|samples| &samples.raster), BigPoint::default());
        let (level, [across, down], origin) = raster
            .map_or((Level::CELLS, [1.0; 2], &nowhere), |raster| (raster.level, raster.sample_size, &raster.origin));
        let in_samples = |[x, y]: [f64; 2]| [x / across, y / down].map(|samples| samples.clamp(-1e30, 1e30) as f32);
        let corner_of = |cell: Point| in_samples((&BigPoint::from(cell) - origin).roughly());
        let grid = samples.and_then(|samples| samples.grid).map(|grid| [corner_of(grid.min), corner_of(grid.end)]);
        let [shear, down] = in_samples(camera.step_in_cells([0.0, 1.0]));
        let detailed = camera.scale() >= DETAILED_SCALE && level == Level::CELLS;
        let Theme { dead, alive, .. } = samples.map_or(look.theme, |samples| look.theme.for_rule(&samples.rule));
        let projection = Projection {
            colours: [dead, dead.mixed(alive, 0.07), dead.mixed(alive, 0.24)].map(|colour| colour.to_floats()),
            grid: bytemuck::cast(grid.unwrap_or([[f32::MIN; 2], [f32::MAX; 2]])),
            corner: in_samples(camera.place_under([0.0; 2], origin)),
            pixel: [in_samples(camera.step_in_cells([1.0, 0.0]))[0], down],
            decade: remainders(origin, 10).map(|cells| cells as i32),
            size: raster.map_or([0; 2], |raster| [raster.width, raster.height]),
            shear,
            lines: (look.grid_lines && detailed).into(),
            padding: [0; 2],
        };
        let entry_point = match camera.hexagonal {
            true if detailed => "hexagons",
            false if detailed || camera.scale().fract() == 0.0 => "squares",
            _ => "averaged",
        };
        let window = samples
            .and_then(|samples| samples.grid)
            .map(|grid| (camera.pixels_of(&grid.into()), projection.colours[1]));
        let colours = self.painting.as_ref().map_or(&self.blank, |painting| &painting.colours).clone();
        self.cover(encoder, target, (DRAW, entry_point), bytemuck::bytes_of(&projection), &[&colours], window)
    }

    /// Starts drawing the last samples into a picture, and returns without waiting for it.
    pub fn capture(&mut self, camera: &Camera, look: Look) -> Result<PendingPicture> {
        let [width, height] = camera.size;
        let target = self.gpu.texture(
            "picture",
            [width, height, 1],
            FORMAT,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        )?;
        let mut encoder = self.gpu.encoder("picture");
        self.draw(&mut encoder, &target, camera, look)?;
        PendingPicture::new(&self.gpu, encoder, &target)
    }

    /// Runs a fragment shader over `target`, or only between two corners with one colour around.
    fn cover(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        (source, entry_point): (&str, &'static str),
        uniforms: &[u8],
        textures: &[&wgpu::Texture],
        window: Option<([[u32; 2]; 2], [f32; 4])>,
    ) -> Result<()> {
        let (gpu, format) = (&self.gpu, target.format().remove_srgb_suffix());
        let pipeline = match self.pipelines.entry((entry_point, format)) {
            Entry::Occupied(compiled) => compiled.into_mut(),
            Entry::Vacant(missing) => {
                missing.insert(gpu.compile(entry_point, |device| compile(device, source, entry_point, format))?)
            }
        };
        let buffer =
            gpu.buffer("uniforms", uniforms.len(), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)?;
        gpu.queue.write_buffer(&buffer, 0, uniforms);
        let views: Vec<_> = textures.iter().map(|texture| texture.create_view(&Default::default())).collect();
        let resources =
            [buffer.as_entire_binding()].into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView));
        let group = gpu.bind(entry_point, &pipeline.get_bind_group_layout(0), resources)?;
        let ([start, end], around) = window.unwrap_or(([[0; 2], [u32::MAX; 2]], [0.0; 4]));
        let [[left, top], [right, bottom]] = [start, end].map(|[x, y]| [x.min(target.width()), y.min(target.height())]);
        let [r, g, b, a] = around.map(f64::from);
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        pass.set_scissor_rect(left, top, right - left, bottom - top);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

/// A render pass that writes colours to `target` as they are, with no conversion to sRGB.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let format = Some(target.format().remove_srgb_suffix());
    let view = &target.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { label: Some("draw"), color_attachments, ..Default::default() })
        .forget_lifetime()
}

fn remainders(point: &BigPoint, divisor: u64) -> [u32; 2] {
    [&point.x, &point.y].map(|cells| cells.mod_floor(&divisor.into()).to_u32().unwrap_or(0))
}

fn compile(device: &wgpu::Device, source: &str, entry_point: &str, format: TextureFormat) -> wgpu::RenderPipeline {
    let label = Some(entry_point);
    let module = &device
        .create_shader_module(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
