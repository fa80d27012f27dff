//! What a picture shows, and how large it is.

use pollster::block_on;

use super::Camera;
use crate::error::invalid;
use crate::{Backend, BigRect, EngineName, Options, Point, Rect, Result, Simulation, Size, roughly};

const LONGEST_SIDE: f64 = (1 << 22) as f64;
const MOST_PIXELS: f64 = (1u64 << 34) as f64;
/// What image viewers open readily. A larger world is shrunk to half of it.
const LONGEST_AUTOMATIC_SIDE: f64 = 8192.0;
/// Small worlds are enlarged to about this size, by whole pixels, and nearly empty ones are shrunk to it.
const COMFORTABLE_SIDE: f64 = 1024.0;
const LARGEST_AUTOMATIC_CELL: f64 = 16.0;
/// With more room than this for each cell, single pixels would be lost in the dark.
const SPARSE_AREA_PER_CELL: f64 = 2000.0;
/// Dots are larger than their cells, so a picture of them gets this many more pixels each way.
const ROOM_FOR_DOTS: f64 = 24.0;
/// In pixels.
const MAP_SIDE: u32 = 256;
pub const MAP_MARGIN: u32 = 12;
/// A tree that would take more as tiles is drawn as it is.
const MOST_BYTES_EXPANDED: u64 = 64 << 20;

/// What a picture shows. By default: the whole world, at a size that viewers open and people can read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// Pixels across a cell. Without it, the world is scaled to fit.
    pub cell_size: Option<f64>,
    /// The picture's size in pixels. Without it, the picture is cut to fit.
    pub image_size: Option<Size>,
}

pub struct Shot {
    pub camera: Camera,
    /// If `camera` is a close-up: the whole world for its top right corner, and the cells that it is of.
    pub map: Option<(Camera, BigRect)>,
}

/// The cells of a tree that tiles can reach, on tiles, if they are few. A picture then does not depend on the engine.
pub fn on_tiles(world: &mut Simulation) -> Result<Option<Simulation>> {
    if world.engine_name() == EngineName::Tiles {
        return Ok(None);
    }
    let cells = world.read(&Rect::centred(Point::LIMIT, Point::LIMIT).into())?;
    let options = Options { backend: Backend::Cpu, engine: EngineName::Tiles, memory_limit: None };
    (cells.bitmap_bytes() <= MOST_BYTES_EXPANDED)
        .then(|| Simulation::start(world.snapshot_with(cells), &options))
        .transpose()
}

impl Framing {
    /// The grid, or the pattern with a margin.
    pub fn subject(world: &mut Simulation) -> Result<BigRect> {
        match world.topology().bounds() {
            Some(grid) => Ok(grid.into()),
            None => Ok(world.exact_bounds()?.unwrap_or_else(|| Rect::centred(1, 1).into()).grown(2)),
        }
    }

    /// The camera for a still picture of `world`. It fails if that would be too large.
    pub fn still(&self, world: &mut Simulation) -> Result<Camera> {
        Ok(self.shot(world)?.camera)
    }

    /// The same, of `area` alone.
    pub fn still_of(&self, world: &mut Simulation, area: &BigRect) -> Result<Camera> {
        self.camera(area, roughly(&world.population_in(area)?), world.rule().is_hexagonal(), LONGEST_AUTOMATIC_SIDE)
    }

    pub(super) fn shot(&self, world: &mut Simulation) -> Result<Shot> {
        let (whole, hexagonal) = (Self::subject(world)?, world.rule().is_hexagonal());
        let population = roughly(&world.exact_population()?);
        let camera = self.camera(&whole, population, hexagonal, LONGEST_AUTOMATIC_SIDE)?;
        let is_free = self.cell_size.is_none() && self.image_size.is_none() && world.topology().bounds().is_none();
        let core = if is_free && camera.scale() < 3.0 {
            core_of(block_on(on_tiles(world)?.as_mut().unwrap_or(world).clusters())?, population as u64)
        } else {
            None
        };
        let longer_side = |area: &BigRect| area.size().x.max(area.size().y);
        let core = core.map(|core| BigRect::from(core.grown(4)));
        let Some(core) = core.filter(|core| longer_side(core) * 3 < longer_side(&whole)) else {
            return Ok(Shot { camera, map: None });
        };
        let mut camera = self.camera(&core, population, hexagonal, LONGEST_AUTOMATIC_SIDE)?;
        let map_room = MAP_SIDE + 2 * MAP_MARGIN;
        camera.size = [camera.size[0] + map_room, camera.size[1].max(map_room)];
        camera.pan([f64::from(map_room / 2), 0.0]);
        let scale = Camera::fitting_scale(&whole, [f64::from(MAP_SIDE) - ROOM_FOR_DOTS; 2], hexagonal, 1.0);
        Ok(Shot { camera, map: Some((Camera::new(&whole, scale, [MAP_SIDE; 2], hexagonal).with_dots(), core)) })
    }

    /// A camera on `area`, which holds about that `population`.
    /// If neither size is given and a pixel a cell would pass `longest_side`, it shrinks.
    pub fn camera(&self, area: &BigRect, population: f64, hexagonal: bool, longest_side: f64) -> Result<Camera> {
        let extent = Camera::extent_of(area, hexagonal);
        let [across, down] = area.size().roughly();
        let is_sparse = across / SPARSE_AREA_PER_CELL > population / down;
        let fitting = |room: [f64; 2], most| Camera::fitting_scale(area, room, hexagonal, most);
        let room = self.image_size.map(|size| [size.width(), size.height()].map(f64::from));
        let longer_side = extent[0].max(extent[1]);
        let (scale, margin) = match (self.cell_size, room) {
            (Some(scale), _) => (scale, 0.0),
            (_, Some(room)) => (fitting(room, f64::MAX), 0.0),
            _ if is_sparse && longer_side > COMFORTABLE_SIDE => {
                (fitting([COMFORTABLE_SIDE - ROOM_FOR_DOTS; 2], 1.0), ROOM_FOR_DOTS)
            }
            _ if longer_side > longest_side => (fitting([COMFORTABLE_SIDE.max(longest_side / 2.0); 2], 1.0), 0.0),
            _ => (fitting([COMFORTABLE_SIDE; 2], LARGEST_AUTOMATIC_CELL).max(1.0), 0.0),
        };
        // The small term keeps a rounding error from adding a pixel.
        let [width, height] = room.unwrap_or(extent.map(|cells| (cells * scale + margin - 1e-6).ceil().max(1.0)));
        if width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS {
            return Err(invalid!(
                "a picture of {} pixels is too large: the limits are 2^22 a side and 2^34 in all; \
                leave its size open, or save the world as .mc",
                if width.max(height) < 1e12 {
                    format!("{width}x{height}")
                } else {
                    format!("{width:.1e} x {height:.1e}")
                }
            ));
        }
        let camera = Camera::new(area, scale, [width as u32, height as u32], hexagonal);
        Ok(if is_sparse && scale < 1.0 { camera.with_dots() } else { camera })
    }
}

/// The area around most of the `population`, out to the first wide gap. `clusters` are areas with their cells.
fn core_of(mut clusters: Vec<(Rect, u64)>, population: u64) -> Option<Rect> {
    // Sorts by `key`, and finds where that many cells have been passed.
    let mut reach = |cells: u64, key: &dyn Fn(Rect) -> i64| {
        clusters.sort_unstable_by_key(|&(area, _)| key(area));
        let mut sums = clusters.iter().scan(0, |sum, &(area, count)| {
            *sum += count;
            Some((*sum, key(area)))
        });
        sums.find(|&(sum, _)| sum > cells).map(|(_, key)| key)
    };
    let middle =
        Point::new(reach(population / 2, &|area| area.centre().x)?, reach(population / 2, &|area| area.centre().y)?);
    let distance = |area: Rect| {
        [area.min - middle, area.end - middle].iter().map(|corner| corner.x.abs().max(corner.y.abs())).fold(0, i64::max)
    };
    let mut radius = reach(population / 5 * 3, &distance)?;
    let near = clusters.into_iter().map(|(area, _)| area).take_while(|&area| {
        let is_near = distance(area) / 2 <= radius;
        radius = radius.max(distance(area));
        is_near
    });
    near.reduce(Rect::union)
}
