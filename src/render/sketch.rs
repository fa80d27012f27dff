//! A small, flat picture that needs no adapter, for a notebook on a machine that may have none.

use pollster::block_on;

use super::{Camera, Framing, Picture, Theme};
use crate::{Level, Result, Simulation, Values, roughly};

/// In pixels.
const SIDE: f64 = 512.0;
const LARGEST_CELL: f64 = 16.0;
/// How far from the background the thinnest sample is drawn, so that a lone glider shows.
const FAINTEST: f32 = 0.25;

impl Picture {
    /// The whole world in about 512 pixels a side, drawn on the CPU with no ages or trails.
    pub fn sketch(world: &mut Simulation, theme: Theme) -> Result<Self> {
        let (area, rule) = (Framing::subject(world)?, world.rule());
        let cell_size = Some(Camera::fitting_scale(&area, [SIDE; 2], rule.is_hexagonal(), LARGEST_CELL));
        let population = roughly(&world.exact_population()?);
        let camera = Framing { cell_size, image_size: None }.camera(&area, population, rule.is_hexagonal(), SIDE)?;
        let (level, sampled) = camera.sampling(u32::MAX);
        let raster = block_on(world.sample_to_main_memory(level, &sampled))?.raster;
        let values = if let Values::Host(values) = &raster.values { &values[..] } else { &[] };

        let (mut colours, Theme { dead, alive, .. }) = (theme.palette(&rule), theme.for_rule(&rule));
        if raster.level != Level::CELLS {
            let densest = f32::from(values.iter().copied().fold(1, u8::max));
            let lit =
                |density| dead.mixed(alive, FAINTEST + (1.0 - FAINTEST) * (f32::from(density) / densest).min(1.0));
            colours = [dead].into_iter().chain((1..=u8::MAX).map(lit)).collect();
        }
        let ([width, height], corner) = (camera.size, camera.place_under([0.0; 2], &raster.origin));
        let stride = crate::world::sample::stride(raster.width as usize);
        let colour_at = |pixel: [u32; 2]| {
            let step = camera.step_in_cells(pixel.map(|pixel| f64::from(pixel) + 0.5));
            let [x, y] = [0, 1].map(|axis| (corner[axis] + step[axis]) / raster.sample_size[axis]);
            let is_sampled = (0.0..raster.width.into()).contains(&x) && (0.0..raster.height.into()).contains(&y);
            let value = values.get(y as usize * stride + x as usize).filter(|_| is_sampled);
            value.map_or(dead, |&value| colours[usize::from(value)]).0
        };
        let rgb = (0..height).flat_map(|y| (0..width).flat_map(move |x| colour_at([x, y]))).collect();
        Ok(Self { size: camera.size, rgb })
    }
}
