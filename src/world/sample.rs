//! A view of the world at about one value a pixel, which is all that drawing needs.

use serde::{Deserialize, Serialize};

use super::summary::{BLOCK_HEIGHT, BLOCK_WIDTH};
use super::tile::{HEIGHT, WIDTH};
use super::{BigPoint, BigRect, Count, Rect};
use crate::Rule;

/// How many cells one sample covers: two to this power down, and about as many across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Level(pub u32);

impl Level {
    /// One cell to a sample.
    pub const CELLS: Self = Self(0);
    /// From here up, samples of tiles are made from their summaries instead of their cells.
    pub(crate) const SUMMARIES: Self = Self(BLOCK_HEIGHT.ilog2());

    /// The size of a sample of tiles. Those never straddle tiles, so they cannot beat against them.
    pub(crate) fn size_in_tiles(self) -> BigPoint {
        match self.0.checked_sub(Self::SUMMARIES.0) {
            None => BigPoint::new(1 << self.0, 1 << self.0),
            Some(merged) => BigPoint::new(BLOCK_WIDTH, BLOCK_HEIGHT).map(|cells| cells << merged),
        }
    }

    /// The samples across and down one tile, below [`Self::SUMMARIES`].
    pub(crate) fn per_tile(self) -> (usize, usize) {
        (WIDTH >> self.0, HEIGHT >> self.0)
    }

    /// The most samples along a side that covering `area` can take. They come in whole tiles or leaves.
    pub(crate) fn most_samples_along(self, area: &BigRect) -> f64 {
        let (across, down) = if self < Self::SUMMARIES { self.per_tile() } else { (1, 1) };
        let [width, height] = area.size().zip(&self.size_in_tiles(), |cells, each| cells / each).roughly();
        (width + 2.0 * across as f64).max(height + 2.0 * down as f64)
    }
}

/// The value of a sample with `count` occupied cells in its `area`: 0 only if there are none, 255 if all are.
#[inline(always)]
pub fn density(count: u64, area: f32) -> u8 {
    (count as f32 * 255.0 / area).ceil() as u8
}

/// One byte a sample, in rows that are padded to a multiple of 256 bytes.
#[derive(Clone, Serialize, Deserialize)]
pub enum Values {
    /// In main memory.
    Host(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Made by the GPU stepper, and drawn without leaving the device.
    #[serde(skip)]
    Device(wgpu::Buffer),
}

/// The bytes from one row of samples to the next, padded for copying into a texture.
pub fn stride(width: usize) -> usize {
    width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

/// A rectangle of samples: cell states at [`Level::CELLS`], and densities above.
#[derive(Clone, Serialize, Deserialize)]
pub struct Raster {
    /// How coarse they are.
    pub level: Level,
    /// The cells across and down one sample.
    pub sample_size: [f64; 2],
    /// The top-left cell of the top-left sample.
    pub origin: BigPoint,
    /// In samples.
    pub width: u32,
    /// In samples.
    pub height: u32,
    /// Row by row.
    pub values: Values,
}

/// All that drawing needs of a world.
#[derive(Clone, Serialize, Deserialize)]
pub struct Samples {
    /// Its cells.
    pub raster: Raster,
    /// The generation that they stand at.
    pub generation: Count,
    /// It says what their states mean.
    pub rule: Rule,
    /// Where cells can be, unless this is the plane.
    pub grid: Option<Rect>,
}
