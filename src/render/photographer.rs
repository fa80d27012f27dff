//! Pictures with no window: decides what is in the frame, and draws it in pieces if it is large.

use std::path::Path;

use super::picture::{Picture, save_png};
use super::theme::Style;
use super::{Camera, Look, Renderer};
use crate::error::invalid;
use crate::{Gpu, Rect, Result, Simulation, Size};

/// The widest and tallest piece that is drawn at once.
const PIECE: u32 = 4096;
/// The most bytes in a strip of pieces.
const STRIP_BYTES: u32 = 64 << 20;
const LONGEST_SIDE: f64 = (1 << 22) as f64;
const MOST_PIXELS: f64 = (1u64 << 34) as f64;
/// Small worlds are enlarged to about this size, by whole pixels.
const COMFORTABLE_SIDE: f64 = 1024.0;
/// Beyond this, looking at earlier generations would slow a run noticeably.
const MOST_CELLS_WITH_HISTORY: u64 = 300_000;
const LARGEST_AUTOMATIC_CELL: f64 = 16.0;

/// What a picture shows. By default: the whole world, at one pixel a cell or more.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// Pixels across a cell. Without it, the world is scaled to fit.
    pub cell_size: Option<f64>,
    /// The picture's size in pixels. Without it, the picture is cut to fit.
    pub image_size: Option<Size>,
}

impl Framing {
    /// A camera on `area`. If neither size is given and a pixel a cell would pass `longest_side`, it shrinks.
    pub(crate) fn camera(&self, area: Rect, hexagonal: bool, longest_side: f64) -> Result<Camera> {
        let extent = Camera::extent_of(area, hexagonal);
        let is_possible =
            |[width, height]: [f64; 2]| width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS;
        let room = self.image_size.map(|size| [size.width(), size.height()].map(f64::from));
        let scale = self.cell_size.unwrap_or_else(|| match room {
            Some(room) => Camera::fitting_scale(area, room, hexagonal, f64::MAX),
            None if !is_possible(extent) || extent[0].max(extent[1]) > longest_side => {
                Camera::fitting_scale(area, [longest_side.min(PIECE.into()); 2], hexagonal, 1.0)
            }
            None => Camera::fitting_scale(area, [COMFORTABLE_SIDE; 2], hexagonal, LARGEST_AUTOMATIC_CELL).max(1.0),
        });
        let size = room.unwrap_or(extent.map(|cells| (cells * scale).ceil().max(1.0)));
        if !is_possible(size) {
            return Err(invalid!(
                "a picture of {}x{} pixels is too large: the limits are 2^22 a side and 2^34 in all",
                size[0],
                size[1]
            ));
        }
        Ok(Camera::new(area, scale, size.map(|pixels| pixels as u32), hexagonal))
    }
}

/// Draws simulations to PNG files with the window's shaders. It needs an adapter, but no display.
pub struct Photographer {
    gpu: Gpu,
    renderer: Renderer,
    look: Look,
}

impl Photographer {
    /// Draws on `gpu`, unless a simulation runs on another.
    pub fn new(gpu: &Gpu, look: Look) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(gpu)?, look })
    }

    /// Writes a PNG, which may be far larger than a texture can be.
    pub fn save_png(&mut self, world: &mut Simulation, framing: Framing, path: impl AsRef<Path>) -> Result<()> {
        let camera = Self::frame(world, framing)?;
        let [width, height] = camera.size;
        let rows = (STRIP_BYTES / (3 * width)).clamp(1, PIECE);
        let strips = (0..height)
            .step_by(rows as usize)
            .map(|top| Ok(self.take(world, &camera.part([0, top], [width, rows.min(height - top)]))?.rgb));
        save_png(path.as_ref(), camera.size, strips)
    }

    /// The grid, or the pattern with a margin.
    pub(crate) fn subject(world: &mut Simulation) -> Result<Rect> {
        match world.topology().bounds() {
            Some(grid) => Ok(grid),
            None => Ok(world.bounding_box()?.unwrap_or(Rect::centred(1, 1)).grown(2)),
        }
    }

    pub(crate) fn frame(world: &mut Simulation, framing: Framing) -> Result<Camera> {
        framing.camera(Self::subject(world)?, world.rule().is_hexagonal(), f64::MAX)
    }

    /// Whether looking at the generations before a picture would give it ages and trails.
    pub(crate) fn can_use_history(&self, camera: &Camera) -> bool {
        self.look.theme.style != Style::Flat
            && camera.visible().area() <= MOST_CELLS_WITH_HISTORY
            && camera.scale() >= 1.0
            && camera.size.iter().all(|&pixels| pixels <= PIECE)
    }

    /// Looks at a generation without taking a picture, so that the next has it as history.
    pub(crate) fn watch(&mut self, world: &mut Simulation, camera: &Camera) -> Result<()> {
        if let Some(gpu) = world.gpu().filter(|gpu| !gpu.is_same(&self.gpu)) {
            // Samples cannot leave the device that made them.
            *self = Self::new(gpu, self.look)?;
        }
        self.renderer.paint(world.sample(camera.level(), camera.visible())?, self.look.theme)
    }

    /// A picture that is at most [`PIECE`] pixels tall.
    pub(crate) fn take(&mut self, world: &mut Simulation, camera: &Camera) -> Result<Picture> {
        let [width, height] = camera.size;
        let mut rgb = vec![0; 3 * width as usize * height as usize];
        for left in (0..width).step_by(PIECE as usize) {
            let piece = camera.part([left, 0], [PIECE.min(width - left), height]);
            self.watch(world, &piece)?;
            let piece = self.renderer.capture(&piece, self.look)?.wait()?;
            for (row, pixels) in rgb.chunks_mut(3 * width as usize).zip(piece.rgb.chunks(3 * piece.size[0] as usize)) {
                row[3 * left as usize..][..pixels.len()].copy_from_slice(pixels);
            }
        }
        Ok(Picture { size: camera.size, rgb })
    }
}
