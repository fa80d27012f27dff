//! Gives samples their colours, in the light of the samples before them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use num_integer::Integer;
use num_traits::ToPrimitive;
use wgpu::{TextureFormat, TextureUsages};

use super::Theme;
use super::passes::{FAR, METER, PAINT, Pass, Passes};
use crate::world::sample::{Level, Raster, Samples, Values, stride};
use crate::{BigPoint, Result};

/// Not sRGB, so that a theme's bytes reach the screen and the file unchanged.
pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// `POINTS` in `meter.wgsl`.
const METERED_ROWS: u32 = 48;

/// `Paint` in `paint.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Paint {
    colours: [[f32; 4]; 5],
    palette: [[u8; 4]; 256],
    previous: Overlap,
    origin: [u32; 2],
    generation: u32,
    advanced: u32,
    style: u32,
    padding: [u32; 3],
}

/// `Far` in `far.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Far {
    ramp: [[f32; 4]; 5],
    previous: Overlap,
    earlier: Overlap,
}

/// How an older raster lies under a new one. The size is 0 x 0 if there is none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Overlap {
    /// From a new sample to the old one in the same place.
    shift: [i32; 2],
    size: [u32; 2],
}

impl Overlap {
    fn of(older: Option<&Glimpse>, raster: &Raster) -> Self {
        let Some(older) = older.map(|older| &older.samples.raster) else { return Self::zeroed() };
        let cells = (&raster.origin - &older.origin).roughly();
        let shift = [0, 1].map(|axis| (cells[axis] / raster.sample_size[axis]).round().clamp(-1e9, 1e9) as i32);
        Self { shift, size: [older.width, older.height] }
    }
}

/// Samples, and their values as a texture.
struct Glimpse {
    samples: Samples,
    values: wgpu::Texture,
}

impl Glimpse {
    fn leads_to(&self, later: &Samples) -> bool {
        self.samples.raster.sample_size == later.raster.sample_size && self.samples.generation <= later.generation
    }
}

/// The samples that were painted last.
pub struct Painting {
    glimpse: Arc<Glimpse>,
    pub theme: Theme,
    pub colours: wgpu::Texture,
}

impl Painting {
    pub fn samples(&self) -> &Samples {
        &self.glimpse.samples
    }
}

pub struct Painter {
    pub painting: Option<Painting>,
    /// The last glimpse at an even generation, and the last at an odd one.
    by_parity: [Option<Arc<Glimpse>>; 2],
    /// Textures that nothing refers to, kept to be written again.
    spare_values: Option<wgpu::Texture>,
    spare_colours: Option<wgpu::Texture>,
    metered_rows: wgpu::Texture,
    exposure: wgpu::Texture,
    /// While this is set, the contrast stays as it is, so that the pieces of one picture match.
    pub holds_exposure: bool,
    /// Bound where there are no colours to read.
    pub blank: wgpu::Texture,
}

impl Painter {
    pub fn new(passes: &Passes) -> Result<Self> {
        let row = |length, format| passes.texture(None, [length, 1], format, TextureUsages::RENDER_ATTACHMENT);
        Ok(Self {
            painting: None,
            by_parity: Default::default(),
            spare_values: None,
            spare_colours: None,
            metered_rows: row(METERED_ROWS, TextureFormat::Rgba32Uint)?,
            exposure: row(1, TextureFormat::Rgba32Uint)?,
            holds_exposure: false,
            blank: row(1, FORMAT)?,
        })
    }

    pub fn forget(&mut self) {
        (self.painting, self.by_parity) = Default::default();
    }

    pub fn paint(&mut self, passes: &mut Passes, samples: Samples, theme: Theme) -> Result<()> {
        let size = [samples.raster.width, samples.raster.height];
        let values = passes.texture(self.spare_values.take(), size, TextureFormat::R8Uint, TextureUsages::COPY_DST)?;
        let colours = passes.texture(self.spare_colours.take(), size, FORMAT, TextureUsages::RENDER_ATTACHMENT)?;
        let mut encoder = passes.gpu.encoder("paint");
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride(size[0] as usize) as u32), ..Default::default() };
        match &samples.raster.values {
            Values::Host(bytes) => passes.gpu.queue.write_texture(values.as_image_copy(), bytes, layout, values.size()),
            Values::Device(buffer) => encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                values.as_image_copy(),
                values.size(),
            ),
        }
        let next = Painting { glimpse: Glimpse { samples, values }.into(), theme, colours };
        let past = self
            .painting
            .as_ref()
            .filter(|last| last.theme.style == theme.style && last.glimpse.leads_to(next.samples()));
        let parity = usize::from(next.samples().generation.bit(0));
        if next.samples().raster.level == Level::CELLS {
            self.colour_cells(passes, &mut encoder, &next, past)?;
        } else {
            self.colour_densities(passes, &mut encoder, &next, past, self.by_parity[parity].as_deref())?;
        }
        passes.gpu.submit(encoder);
        self.spare_values = self.by_parity[parity].replace(next.glimpse.clone()).map(|older| older.values.clone());
        self.spare_colours = self.painting.replace(next).map(|last| last.colours);
        Ok(())
    }

    fn colour_cells(
        &self,
        passes: &mut Passes,
        encoder: &mut wgpu::CommandEncoder,
        next: &Painting,
        past: Option<&Painting>,
    ) -> Result<()> {
        let Samples { raster, generation, rule, .. } = next.samples();
        let (shown, mut palette) = (next.theme.for_rule(rule), [[0; 4]; 256]);
        for (bytes, colour) in palette.iter_mut().zip(next.theme.palette(rule)) {
            bytes[..3].copy_from_slice(&colour.0);
        }
        let paint = Paint {
            colours: [shown.dead, shown.newborn, shown.alive, shown.old, shown.trail].map(|colour| colour.to_floats()),
            palette,
            previous: Overlap::of(past.map(|past| &*past.glimpse), raster),
            origin: remainders(&raster.origin, 1 << 32),
            generation: generation.iter_u32_digits().next().unwrap_or(0),
            advanced: past.is_some_and(|past| past.samples().generation < *generation).into(),
            style: shown.style as u32,
            padding: [0; 3],
        };
        let textures = &[&next.glimpse.values, past.map_or(&self.blank, |past| &past.colours)];
        let uniforms = bytemuck::bytes_of(&paint);
        passes.record(
            encoder,
            &next.colours,
            Pass { source: PAINT, entry_point: "colour_cell", uniforms, textures, window: None },
        )
    }

    fn colour_densities(
        &self,
        passes: &mut Passes,
        encoder: &mut wgpu::CommandEncoder,
        next: &Painting,
        past: Option<&Painting>,
        of_same_parity: Option<&Glimpse>,
    ) -> Result<()> {
        let (samples, values) = (next.samples(), &next.glimpse.values);
        if !self.holds_exposure {
            let rows = &self.metered_rows;
            for (entry_point, input, output) in [("meter_row", values, rows), ("meter", rows, &self.exposure)] {
                let pass = Pass { source: METER, entry_point, uniforms: &[], textures: &[input], window: None };
                passes.record(encoder, output, pass)?;
            }
        }
        let earlier = of_same_parity
            .filter(|glimpse| glimpse.leads_to(samples) && glimpse.samples.generation < samples.generation);
        let Theme { dead, trail, old, alive, newborn, .. } = next.theme.for_rule(&samples.rule);
        let far = Far {
            ramp: [dead, trail, old, alive, newborn].map(|colour| colour.to_floats()),
            previous: Overlap::of(past.map(|past| &*past.glimpse), &samples.raster),
            earlier: Overlap::of(earlier, &samples.raster),
        };
        let previous = past.map_or(&self.blank, |past| &past.colours);
        let textures = &[values, previous, earlier.map_or(values, |earlier| &earlier.values), &self.exposure];
        let uniforms = bytemuck::bytes_of(&far);
        passes.record(
            encoder,
            &next.colours,
            Pass { source: FAR, entry_point: "colour_density", uniforms, textures, window: None },
        )
    }
}

pub fn remainders(point: &BigPoint, divisor: u64) -> [u32; 2] {
    [&point.x, &point.y].map(|cells| cells.mod_floor(&divisor.into()).to_u32().unwrap_or(0))
}
