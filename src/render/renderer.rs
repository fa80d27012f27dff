//! Makes a picture in two steps: paints the samples, then draws them through the camera.

use bytemuck::{Pod, Zeroable};
use wgpu::TextureUsages;

use super::painter::{FORMAT, Painter, Painting, remainders};
use super::passes::{DRAW, Drawing, Pass, Passes};
use super::{Camera, Look, PendingPicture, Theme};
use crate::world::sample::{Level, Samples};
use crate::{BigPoint, Gpu, Point, Result};

/// The smallest cells that get grid lines or a hexagon's shape.
const DETAILED_SCALE: f64 = 4.0;
/// Strong lines are a pixel wide for each so many of a cell.
const SCALE_PER_LINE_PIXEL: f64 = 24.0;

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
    line_width: f32,
    minor_lines: f32,
}

/// Draws samples into any texture, and keeps the cells' ages and trails from one set to the next.
pub struct Renderer {
    passes: Passes,
    pub(super) painter: Painter,
}

impl Renderer {
    /// With nothing to draw yet.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let passes = Passes::new(gpu);
        Ok(Self { painter: Painter::new(&passes)?, passes })
    }

    /// Drops the cells' ages and trails, for samples that do not follow from the last.
    pub fn forget(&mut self) {
        self.painter.forget();
    }

    /// Takes `samples` as what to draw from now on.
    pub fn paint(&mut self, samples: Samples, theme: Theme) -> Result<()> {
        self.painter.paint(&mut self.passes, samples, theme)
    }

    /// Records the drawing of the last samples over all of `target`.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        camera: &Camera,
        look: Look,
    ) -> Result<()> {
        self.prepare(target.format(), camera, look).map(|drawing| drawing.fill(encoder, target))
    }

    /// The same drawing, for a render pass that another library begins, on a target in that `format`.
    pub fn prepare(&mut self, format: wgpu::TextureFormat, camera: &Camera, look: Look) -> Result<Drawing> {
        if let Some(stale) = self.painter.painting.as_ref().filter(|painting| painting.theme != look.theme) {
            self.paint(stale.samples().clone(), look.theme)?;
        }
        let samples = self.painter.painting.as_ref().map(Painting::samples);
        let (raster, nowhere) = (samples.map(|samples| &samples.raster), BigPoint::default());
        let (level, [across, down], origin) = raster
            .map_or((Level::CELLS, [1.0; 2], &nowhere), |raster| (raster.level, raster.sample_size, &raster.origin));
        let in_samples = |[x, y]: [f64; 2]| [x / across, y / down].map(|samples| samples.clamp(-1e30, 1e30) as f32);
        let corner_of = |cell: Point| in_samples((&BigPoint::from(cell) - origin).roughly());
        let grid = samples.and_then(|samples| samples.grid).map(|grid| [corner_of(grid.min), corner_of(grid.end)]);
        let [shear, down] = in_samples(camera.step_in_cells([0.0, 1.0]));
        let detailed = camera.scale() >= DETAILED_SCALE && level == Level::CELLS;
        let Theme { dead, alive, .. } = samples.map_or(look.theme, |samples| look.theme.for_rule(&samples.rule));
        let pixels = camera.scale() / SCALE_PER_LINE_PIXEL;
        let (line_contrast, line_width, minor_lines) = match look.theme.has_strong_lines {
            true => ((pixels as f32).clamp(0.3, 0.65), pixels.round().max(1.0), 1.0),
            false => (0.24, 1.0, 0.5),
        };
        let projection = Projection {
            colours: [dead, dead.mixed(alive, 0.07), dead.mixed(alive, line_contrast)].map(|colour| colour.to_floats()),
            grid: bytemuck::cast(grid.unwrap_or([[f32::MIN; 2], [f32::MAX; 2]])),
            corner: in_samples(camera.place_under([0.0; 2], origin)),
            pixel: [in_samples(camera.step_in_cells([1.0, 0.0]))[0], down],
            decade: remainders(origin, 10).map(|cells| cells as i32),
            size: raster.map_or([0; 2], |raster| [raster.width, raster.height]),
            shear,
            lines: (look.grid_lines && detailed).into(),
            line_width: line_width as f32,
            minor_lines,
        };
        let entry_point = match camera.hexagonal {
            true if detailed => "hexagons",
            false if detailed || camera.scale().fract() == 0.0 => "squares",
            _ => "averaged",
        };
        let window = samples
            .and_then(|samples| samples.grid)
            .map(|grid| (camera.pixels_of(&grid.into()), projection.colours[1]));
        let textures = &[self.painter.painting.as_ref().map_or(&self.painter.blank, |painting| &painting.colours)];
        let uniforms = bytemuck::bytes_of(&projection);
        self.passes.prepare(format, Pass { source: DRAW, entry_point, uniforms, textures, window })
    }

    /// Starts drawing the last samples into a picture, and returns without waiting for it.
    pub fn capture(&mut self, camera: &Camera, look: Look) -> Result<PendingPicture> {
        let ([width, height], gpu) = (camera.size, self.passes.gpu.clone());
        let target = gpu.texture(
            "picture",
            [width, height, 1],
            FORMAT,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        )?;
        let mut encoder = gpu.encoder("picture");
        self.draw(&mut encoder, &target, camera, look)?;
        PendingPicture::new(&gpu, encoder, &target)
    }
}
