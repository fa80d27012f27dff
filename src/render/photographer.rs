//! Pictures with no window: draws them in pieces if they are large.

use std::path::Path;

use pollster::block_on;

use super::framing::{Framing, MAP_MARGIN, Shot, on_tiles};
use super::picture::{Picture, save_png};
use super::theme::Style;
use super::{Camera, Look, Renderer, Theme};
use crate::{BigRect, Error, Gpu, Level, Result, Simulation};

/// The widest and tallest piece that is drawn at once, if the GPU allows it.
const PIECE: u32 = 4096;
/// A picture in pieces takes its contrast from a square of this side in its middle.
const METERED_SIDE: u32 = 512;
/// The most bytes in a strip of pieces.
const STRIP_BYTES: u32 = 64 << 20;
/// Beyond this, looking at earlier generations would slow a run noticeably.
const MOST_CELLS_WITH_HISTORY: f64 = 300_000.0;

/// Draws simulations to PNG files with the window's shaders. It needs an adapter, but no display.
pub struct Photographer {
    gpu: Gpu,
    renderer: Renderer,
    look: Look,
    /// Whether each picture has its generation written in a corner.
    pub has_caption: bool,
}

impl Photographer {
    /// Draws on `gpu`, unless a simulation runs on another.
    pub fn new(gpu: &Gpu, look: Look) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(gpu)?, look, has_caption: false })
    }

    fn move_to(&mut self, gpu: &Gpu) -> Result<()> {
        (self.renderer, self.gpu) = (Renderer::new(gpu)?, gpu.clone());
        Ok(())
    }

    /// Writes a PNG, which may be far larger than a texture can be.
    pub fn save_png(&mut self, world: &mut Simulation, framing: Framing, path: impl AsRef<Path>) -> Result<()> {
        let shot = framing.shot(world)?;
        self.save_shot(world, shot, path.as_ref())
    }

    /// The same, of what `camera` sees.
    pub fn save_view(&mut self, world: &mut Simulation, camera: Camera, path: impl AsRef<Path>) -> Result<()> {
        self.save_shot(world, Shot { camera, map: None }, path.as_ref())
    }

    fn save_shot(&mut self, world: &mut Simulation, Shot { camera, map }: Shot, path: &Path) -> Result<()> {
        let mut copy = on_tiles(world)?;
        let is_whole = copy.as_mut().map(Simulation::exact_population).transpose()? == Some(world.exact_population()?);
        let world = copy.as_mut().filter(|_| is_whole).unwrap_or(world);
        let [width, height] = camera.size;
        let rows = (STRIP_BYTES / (3 * width)).clamp(1, PIECE);
        let strips = (0..height).step_by(rows as usize).map(|top| {
            let mut strip = self.take_part(world, &camera.part([0, top], [width, rows.min(height - top)]), &camera)?;
            if top == 0 {
                self.add_caption(&mut strip, world);
            }
            if let Some((map, marked)) = map.as_ref().filter(|_| top == 0) {
                strip.lay(&self.take_map(world, map, marked)?, [width - map.size[0] - MAP_MARGIN, MAP_MARGIN]);
            }
            Ok(strip.rgb)
        });
        save_png(path, camera.size, strips)
    }

    /// A picture with a border, and an outline around the `marked` cells.
    fn take_map(&mut self, world: &mut Simulation, camera: &Camera, marked: &BigRect) -> Result<Picture> {
        let mut map = self.take_part(world, camera, camera)?;
        let Theme { dead, alive, .. } = self.look.theme;
        map.outline([[0; 2], camera.size], dead.mixed(alive, 0.35));
        let [corner, end] = camera.pixels_of(marked);
        map.outline([corner.map(|pixel| pixel.saturating_sub(5)), end.map(|pixel| pixel + 5)], alive);
        Ok(map)
    }

    /// Whether looking at the generations before a picture would give it ages and trails.
    pub fn can_use_history(&self, camera: &Camera) -> bool {
        self.look.theme.style != Style::Flat
            && camera.visible().size().roughly().iter().product::<f64>() <= MOST_CELLS_WITH_HISTORY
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
                Gpu::open(None).and_then(|gpu| self.move_to(&gpu)).map_err(|_| error)?;
                work(self)
            }
            outcome => outcome,
        }
    }

    /// Looks at a generation without taking a picture, so that the next has it as history.
    pub fn watch(&mut self, world: &mut Simulation, camera: &Camera) -> Result<()> {
        self.retrying(|photographer| photographer.paint(world, camera))
    }

    fn paint(&mut self, world: &mut Simulation, camera: &Camera) -> Result<()> {
        let (level, area) = camera.sampling(world.gpu().unwrap_or(&self.gpu).longest_side());
        let samples = world.sample(level, &area)?;
        if let Some(gpu) = world.gpu().filter(|gpu| !gpu.is_same(&self.gpu)) {
            // Samples cannot leave the device that made them.
            self.move_to(gpu)?;
        }
        self.renderer.paint(samples, self.look.theme)
    }

    /// What `camera` sees of the world.
    pub fn take(&mut self, world: &mut Simulation, camera: &Camera) -> Result<Picture> {
        let mut picture = self.take_part(world, camera, camera)?;
        self.add_caption(&mut picture, world);
        Ok(picture)
    }

    fn add_caption(&self, picture: &mut Picture, world: &Simulation) {
        if self.has_caption {
            picture.caption(world.exact_generation(), self.look.theme.for_rule(&world.rule()));
        }
    }

    /// What `camera` sees, with the contrast that suits the `whole` picture.
    fn take_part(&mut self, world: &mut Simulation, camera: &Camera, whole: &Camera) -> Result<Picture> {
        if camera.size == whole.size && self.is_one_piece(camera) {
            return self.take_piece(world, camera);
        }
        // A side of a piece has up to three times as many samples as pixels, with hexagons from afar.
        let side = PIECE.min(self.gpu.longest_side() / 4);
        if whole.level() != Level::CELLS {
            let middle = whole.size.map(|pixels| pixels.min(side).min(METERED_SIDE));
            self.watch(world, &whole.part([0, 1].map(|axis| (whole.size[axis] - middle[axis]) / 2), middle))?;
        }
        self.renderer.painter.holds_exposure = true;
        let picture = if self.is_one_piece(camera) {
            self.take_piece(world, camera)
        } else {
            self.take_pieces(world, camera, side)
        };
        self.renderer.painter.holds_exposure = false;
        picture
    }

    fn take_pieces(&mut self, world: &mut Simulation, camera: &Camera, side: u32) -> Result<Picture> {
        let [width, height] = camera.size;
        let mut picture = Picture { size: camera.size, rgb: vec![0; 3 * width as usize * height as usize] };
        for top in (0..height).step_by(side as usize) {
            for left in (0..width).step_by(side as usize) {
                let part = camera.part([left, top], [side.min(width - left), side.min(height - top)]);
                picture.lay(&self.take_piece(world, &part)?, [left, top]);
            }
        }
        Ok(picture)
    }

    fn take_piece(&mut self, world: &mut Simulation, camera: &Camera) -> Result<Picture> {
        self.retrying(|photographer| {
            photographer.paint(world, camera)?;
            block_on(photographer.renderer.capture(camera, photographer.look)?.finish())
        })
    }
}
