//! A view of the world at about one value a pixel, which is all that drawing needs.

use super::summary::{BLOCK_HEIGHT, BLOCK_WIDTH};
use super::tile::{HEIGHT, WIDTH};
use super::{Point, Rect};

/// How many cells one sample covers. Samples never straddle tiles, so they cannot beat against them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub u32);

impl Level {
    /// One cell to a sample.
    pub const CELLS: Self = Self(0);
    /// From here up, samples are made from tile summaries instead of cells.
    pub const SUMMARIES: Self = Self(BLOCK_HEIGHT.ilog2());

    pub fn width(self) -> i64 {
        if self < Self::SUMMARIES { self.height() } else { (BLOCK_WIDTH as i64) << (self.0 - Self::SUMMARIES.0) }
    }

    pub fn height(self) -> i64 {
        1 << self.0
    }

    /// The samples across and down one tile, below [`Self::SUMMARIES`].
    pub fn per_tile(self) -> (usize, usize) {
        (WIDTH >> self.0, HEIGHT >> self.0)
    }

    /// The most samples along a side that covering `area` can take. They come in whole tiles.
    pub fn most_samples_along(self, area: Rect) -> i64 {
        let (across, down) = if self < Self::SUMMARIES { self.per_tile() } else { (1, 1) };
        (area.width() / self.width() + 2 * across as i64).max(area.height() / self.height() + 2 * down as i64)
    }

    /// The value of a sample with `count` occupied cells: 0 only if there are none, 255 if all are.
    #[inline(always)]
    pub fn density(self, count: u64) -> u8 {
        let area = self.width() as f32 * self.height() as f32;
        (count as f32 * 255.0 / area).ceil() as u8
    }
}

/// One byte a sample, in rows of [`stride`] bytes.
#[derive(Clone)]
pub enum Values {
    Host(Vec<u8>),
    /// Made by the GPU stepper, and drawn without leaving the device.
    Device(wgpu::Buffer),
}

/// The bytes from one row of samples to the next, padded for copying into a texture.
pub fn stride(width: usize) -> usize {
    width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

/// A rectangle of samples: cell states at [`Level::CELLS`], and densities above.
#[derive(Clone)]
pub struct Samples {
    pub level: Level,
    /// The top-left cell of the top-left sample.
    pub origin: Point,
    pub width: u32,
    pub height: u32,
    pub values: Values,
    pub generation: u64,
    pub states: u16,
    /// The bounded grid, if there is one.
    pub grid: Option<Rect>,
}
