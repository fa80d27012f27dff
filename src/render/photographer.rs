//! Pictures with no window: decides what is in the frame, and draws it in pieces if it is large.

use std::path::Path;

use super::picture::{Picture, save_png};
use super::theme::Style;
use super::{Camera, Look, Renderer};
use crate::error::invalid;
use crate::{Error, Gpu, Rect, Result, Simulation, Size};

/// The widest and tallest piece that is drawn at once, if the GPU allows it.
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
            && self.is_one_piece(camera)
    }

    fn is_one_piece(&self, camera: &Camera) -> bool {
        let longest_side = self.gpu.longest_side();
        camera.size.iter().all(|&pixels| pixels <= PIECE.min(longest_side))
            && camera.sampling(longest_side).0 == camera.level()
    }

    /// Does `work`. If the GPU fails at it, it is done once more on one that is opened afresh.
    fn retrying<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error @ Error::GpuFailed(_)) => {
                *self = Gpu::open(None).and_then(|gpu| Self::new(&gpu, self.look)).map_err(|_| error)?;
                work(self)
            }
            outcome => outcome,
        }
    }

    /// Looks at a generation without taking a picture, so that the next has it as history.
    pub(crate) fn watch(&mut self, world: &mut Simulation, camera: &Camera) -> Result<()> {
        self.retrying(|photographer| photographer.paint(world, camera))
    }

    fn paint(&mut self, world: &mut Simulation, camera: &Camera) -> Result<()> {
        let (level, area) = camera.sampling(world.gpu().unwrap_or(&self.gpu).longest_side());
        let samples = world.sample(level, area)?;
        if let Some(gpu) = world.gpu().filter(|gpu| !gpu.is_same(&self.gpu)) {
            // Samples cannot leave the device that made them.
            *self = Self::new(gpu, self.look)?;
        }
        self.renderer.paint(samples, self.look.theme)
    }

    pub(crate) fn take(&mut self, world: &mut Simulation, camera: &Camera) -> Result<Picture> {
        if self.is_one_piece(camera) {
            return self.take_piece(world, camera);
        }
        // A side of a piece has up to three times as many samples as pixels, with hexagons from afar.
        let side = PIECE.min(self.gpu.longest_side() / 4);
        let [width, height] = camera.size;
        let mut rgb = vec![0; 3 * width as usize * height as usize];
        for (top, strip) in (0..).step_by(side as usize).zip(rgb.chunks_mut(3 * width as usize * side as usize)) {
            for left in (0..width).step_by(side as usize) {
                let part = camera.part([left, top], [side.min(width - left), side.min(height - top)]);
                let piece = self.take_piece(world, &part)?;
                for (row, pixels) in
                    strip.chunks_mut(3 * width as usize).zip(piece.rgb.chunks(3 * piece.size[0] as usize))
                {
                    row[3 * left as usize..][..pixels.len()].copy_from_slice(pixels);
                }
            }
        }
        Ok(Picture { size: camera.size, rgb })
    }

    fn take_piece(&mut self, world: &mut Simulation, camera: &Camera) -> Result<Picture> {
        self.retrying(|photographer| {
            photographer.paint(world, camera)?;
            photographer.renderer.capture(camera, photographer.look)?.wait()
        })
    }
}
