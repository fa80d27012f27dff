//! Runs fragment shaders over whole textures.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, Result};

macro_rules! covering {
    ($file:literal) => {
        concat!(include_str!("../../shaders/cover.wgsl"), include_str!(concat!("../../shaders/", $file)))
    };
}

pub const PAINT: &str = covering!("paint.wgsl");
pub const METER: &str = covering!("meter.wgsl");
pub const FAR: &str = covering!("far.wgsl");
pub const DRAW: &str = covering!("draw.wgsl");

/// One run of a shader. It binds the uniforms, unless there are none, and then the textures.
pub struct Pass<'a> {
    pub source: &'static str,
    pub entry_point: &'static str,
    pub uniforms: &'a [u8],
    pub textures: &'a [&'a wgpu::Texture],
    pub window: Option<Window>,
}

/// Two corners, and the colour that the shader gives to all around them. It need not be run there.
type Window = ([[u32; 2]; 2], [f32; 4]);

pub struct Passes {
    pub gpu: Gpu,
    pipelines: FxHashMap<(&'static str, TextureFormat), wgpu::RenderPipeline>,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pipelines: FxHashMap::default() }
    }

    /// One that shaders can read. It is `spare` if that has the size.
    pub fn texture(
        &self,
        spare: Option<wgpu::Texture>,
        [width, height]: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<wgpu::Texture> {
        let fitting = spare.filter(|spare| [spare.width(), spare.height()] == [width, height]);
        let usage = usage | TextureUsages::TEXTURE_BINDING;
        fitting.map_or_else(|| self.gpu.texture("samples", [width, height, 1], format, usage), Ok)
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, pass: Pass) -> Result<()> {
        self.prepare(target.format(), pass).map(|drawing| drawing.fill(encoder, target))
    }

    pub fn prepare(&mut self, format: TextureFormat, pass: Pass) -> Result<Drawing> {
        let Pass { source, entry_point, uniforms, textures, window } = pass;
        let (gpu, format) = (&self.gpu, format.remove_srgb_suffix());
        let pipeline = match self.pipelines.entry((entry_point, format)) {
            Entry::Occupied(compiled) => compiled.into_mut(),
            Entry::Vacant(missing) => {
                missing.insert(gpu.compile(entry_point, |device| compile(device, source, entry_point, format))?)
            }
        };
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = (!uniforms.is_empty()).then(|| gpu.buffer("uniforms", uniforms.len(), usage)).transpose()?;
        buffer.iter().for_each(|buffer| gpu.queue.write_buffer(buffer, 0, uniforms));
        let views: Vec<_> = textures.iter().map(|texture| texture.create_view(&Default::default())).collect();
        let resources = buffer
            .iter()
            .map(wgpu::Buffer::as_entire_binding)
            .chain(views.iter().map(wgpu::BindingResource::TextureView));
        let group = gpu.bind(entry_point, &pipeline.get_bind_group_layout(0), resources)?;
        Ok(Drawing { pipeline: pipeline.clone(), group, window })
    }
}

/// A picture that is ready to be drawn.
pub struct Drawing {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    window: Option<Window>,
}

impl Drawing {
    pub(super) fn fill(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
        let ([start, end], around) = self.window.unwrap_or(([[0; 2], [u32::MAX; 2]], [0.0; 4]));
        let [[left, top], [right, bottom]] = [start, end].map(|[x, y]| [x.min(target.width()), y.min(target.height())]);
        let [r, g, b, a] = around.map(f64::from);
        let mut commands = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        commands.set_scissor_rect(left, top, right - left, bottom - top);
        self.record(&mut commands);
    }

    /// Covers the target of a pass that is under way.
    pub fn record(&self, commands: &mut wgpu::RenderPass) {
        commands.set_pipeline(&self.pipeline);
        commands.set_bind_group(0, &self.group, &[]);
        commands.draw(0..3, 0..1);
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
