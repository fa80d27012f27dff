//! How tiles are arranged in textures, within a device's limits.
//!
//! A tile is a column of texels. Tiles lie side by side in *lines*, and lines stack up in the
//! layers of a texture array, so no side of a world is bound by the limit on a texture's side.
//! A world that passes the limit on one allocation takes several such arrays, or *pages*.

use crate::world::tile;
use crate::{Error, Result};

pub const SLOTS_PER_LINE: usize = 256;
/// The most workgroups that any adapter allows along one axis.
pub const LONGEST_DISPATCH: u32 = 65_535;
/// Each makes every load from the atlas longer.
pub const MOST_PAGES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub bitplanes: usize,
    /// In all pages together.
    pub lines: usize,
    pub lines_per_layer: usize,
    pub lines_per_page: usize,
}

impl Layout {
    /// For at least `slots` slots.
    pub fn new(limits: &wgpu::Limits, slots: u64, bitplanes: usize) -> Result<Self> {
        let fit_in_layer = limits.max_texture_dimension_2d as usize / tile::HEIGHT;
        // Less a share for the driver's padding, and for rounding up to whole layers.
        let allocation = limits.max_buffer_size - limits.max_buffer_size / 16;
        let fit_in_page = ((allocation / tile::bytes(SLOTS_PER_LINE as u64, bitplanes)) as usize)
            .min(limits.max_texture_array_layers as usize / bitplanes * fit_in_layer);
        let most_pages = MOST_PAGES.min(limits.max_storage_textures_per_shader_stage as usize);
        // One dispatch lists the awake tiles, with a workgroup for each line.
        let most_lines = (fit_in_page * most_pages).min(LONGEST_DISPATCH as usize);
        // The canary takes one place.
        let lines = slots / SLOTS_PER_LINE as u64 + 1;
        if lines > most_lines as u64 {
            let most = most_lines * SLOTS_PER_LINE;
            return Err(Error::GpuMemory(format!("this needs {slots} tiles, and its textures hold {most}")));
        }
        let lines = lines as usize;
        let lines_per_page = lines.div_ceil(lines.div_ceil(fit_in_page));
        let lines_per_layer = lines_per_page.div_ceil(lines_per_page.div_ceil(fit_in_layer));
        Ok(Self { bitplanes, lines, lines_per_layer, lines_per_page })
    }

    /// The smallest that has so many pages.
    pub fn with_pages(pages: usize, bitplanes: usize) -> Self {
        Self { bitplanes, lines: pages, lines_per_layer: 1, lines_per_page: 1 }
    }

    pub fn slots(self) -> usize {
        self.lines * SLOTS_PER_LINE - 1
    }

    pub fn pages(self) -> usize {
        self.lines.div_ceil(self.lines_per_page)
    }

    /// Both copies of every tile.
    pub fn bytes(self) -> u64 {
        tile::bytes(2 * self.slots() as u64, self.bitplanes)
    }

    /// A page's width, height and layers.
    pub fn texture_size(self) -> [u32; 3] {
        let layers = self.lines_per_page.div_ceil(self.lines_per_layer) * self.bitplanes;
        [SLOTS_PER_LINE, self.lines_per_layer * tile::HEIGHT, layers].map(|length| length as u32)
    }

    /// A line's page, and its corner there. `place_of` in `tiles.wgsl` agrees.
    pub fn locate(self, line: usize) -> (usize, wgpu::Origin3d) {
        let (page, line) = (line / self.lines_per_page, line % self.lines_per_page);
        let (y, z) = (line % self.lines_per_layer * tile::HEIGHT, line / self.lines_per_layer * self.bitplanes);
        (page, wgpu::Origin3d { x: 0, y: y as u32, z: z as u32 })
    }
}
