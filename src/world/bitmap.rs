//! Cells at rest, stored as the tiles that hold any.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::paving::Turn;
use super::seam::Patch;
use super::tile::{self, Tile};
use super::{BigPoint, BigRect, Point, Rect, summary};
use crate::{Result, memory};

/// A quarter turn or a reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transform {
    /// A quarter turn to the right.
    Clockwise,
    /// A quarter turn to the left.
    Anticlockwise,
    /// Left and right change places.
    FlipHorizontal,
    /// Top and bottom change places.
    FlipVertical,
}

impl Transform {
    /// Where `frame` lands when turned about its centre.
    pub fn frame(self, frame: Rect) -> Rect {
        match self {
            Self::Clockwise | Self::Anticlockwise => Rect::centred(frame.height(), frame.width()).moved(frame.centre()),
            Self::FlipHorizontal | Self::FlipVertical => frame,
        }
    }

    /// The same for a frame of any size.
    pub fn big_frame(self, frame: &BigRect) -> BigRect {
        let BigPoint { x: width, y: height } = frame.size();
        let size = match self {
            Self::Clockwise | Self::Anticlockwise => BigPoint::new(height, width),
            Self::FlipHorizontal | Self::FlipVertical => BigPoint::new(width, height),
        };
        let min = frame.centre().zip(&size, |centre, length| centre - length / 2);
        BigRect { end: &min + &size, min }
    }

    /// Where a cell lands in a frame that reaches from the origin to the cell `last`.
    pub(crate) fn cell(self, Point { x, y }: Point, last: Point) -> Point {
        match self {
            Self::Clockwise => Point::new(last.y - y, x),
            Self::Anticlockwise => Point::new(y, last.x - x),
            Self::FlipHorizontal => Point::new(last.x - x, y),
            Self::FlipVertical => Point::new(x, last.y - y),
        }
    }
}

/// Cell states on the open plane. Memory follows the occupied area, at about one bit a cell.
#[derive(Clone)]
pub struct Bitmap {
    /// The top-left cell of the tile at position (0, 0).
    pub(crate) origin: Point,
    pub(crate) bitplanes: usize,
    /// Every tile here has at least one cell in a state other than 0.
    pub(crate) tiles: FxHashMap<Point, Tile>,
}

impl Default for Bitmap {
    fn default() -> Self {
        Self { origin: Point::default(), bitplanes: 1, tiles: FxHashMap::default() }
    }
}

impl Bitmap {
    /// The areas of the tiles that hold the cells, in no order.
    pub fn tile_areas(&self) -> impl ExactSizeIterator<Item = Rect> {
        self.tiles.keys().map(|&position| tile::cells_of(position).moved(self.origin))
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// One cell's state.
    pub fn get(&self, cell: Point) -> u8 {
        let (position, x, y) = tile::locate(cell - self.origin);
        self.tiles.get(&position).map_or(0, |tile| tile::state(tile, x, y))
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> u64 {
        self.tiles.values().map(|tile| tile::occupied(tile).count()).sum()
    }

    /// The smallest rectangle around those cells.
    pub fn bounds(&self) -> Option<Rect> {
        let positions = Rect::around(self.tiles.keys().copied())?;
        let outermost = self.tiles.iter().filter(|(position, _)| !positions.grown(-1).contains(**position));
        let bounds = outermost.filter_map(|(&position, tile)| {
            Some(summary::bounds(&tile::occupied(tile))?.moved(self.origin + tile::cells_of(position).min))
        });
        bounds.reduce(Rect::union)
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        tile::bytes(self.tiles.len() as u64, self.bitplanes)
    }

    /// The same cells, moved by `step`. This takes no time.
    pub fn moved(mut self, step: Point) -> Self {
        self.origin = self.origin + step;
        self
    }

    /// Only the cells inside `keep`.
    pub fn cropped(mut self, keep: Rect) -> Self {
        self.tiles.retain(|&position, tile| {
            let corner = self.origin + tile::cells_of(position).min;
            let Some(kept) = keep.moved(Point::default() - corner).intersection(tile::CELLS) else { return false };
            if kept != tile::CELLS {
                tile.iter_mut().for_each(|bitplane| bitplane.crop(kept));
            }
            !tile::is_empty(tile)
        });
        self
    }

    /// Puts the states in `area` into `zeros`, a byte to a cell in reading order.
    pub(crate) fn spell_out(&self, area: Rect, zeros: &mut [u8]) {
        const FEWEST_CELLS_PER_TASK: usize = 1 << 18;
        let (area, width) = (area.moved(Point::default() - self.origin), area.width() as usize);
        let rows = FEWEST_CELLS_PER_TASK.div_ceil(width).max(16);
        zeros.par_chunks_mut(rows * width).enumerate().for_each(|(index, states)| {
            let corner = area.min + Point::new(0, (index * rows) as i64);
            let band = Rect::new(corner, area.width(), (states.len() / width) as i64);
            for position in tile::touched_by(band).points() {
                let cells = tile::cells_of(position);
                let (Some(tile), Some(shared)) = (self.tiles.get(&position), cells.intersection(band)) else {
                    continue;
                };
                let (from, to, length) = (shared.min - cells.min, shared.min - band.min, shared.width() as usize);
                for (y, states) in
                    (from.y as usize..).zip(states.chunks_mut(width).skip(to.y as usize)).take(shared.height() as usize)
                {
                    let row = tile::states_in_row(tile, y);
                    states[to.x as usize..][..length].copy_from_slice(&row[tile::HALO + from.x as usize..][..length]);
                }
            }
        });
    }

    /// The highest state of any cell.
    pub(crate) fn highest_state(&self) -> u8 {
        if self.bitplanes == 1 {
            return u8::from(!self.is_empty());
        }
        let highest_in = |tile: &Tile| {
            // Narrow down to the cells that have each bit, highest first, whenever some do.
            let mut candidates = tile::occupied(tile);
            tile.iter().rev().fold(0, |bits, bitplane| {
                let mut with_bit = candidates;
                with_bit.combine(bitplane, |a, b| a & b);
                let any = with_bit != tile::Bitplane::EMPTY;
                candidates = if any { with_bit } else { candidates };
                bits << 1 | u8::from(any)
            })
        };
        self.tiles.values().map(highest_in).max().unwrap_or(0)
    }

    /// The same cells in `bitplanes` bitplanes. Any beyond those are dropped.
    pub(crate) fn with_bitplanes(mut self, bitplanes: usize) -> Self {
        if self.bitplanes != bitplanes {
            for tile in self.tiles.values_mut() {
                *tile = (0..bitplanes)
                    .map(|bitplane| tile.get(bitplane).copied().unwrap_or(tile::Bitplane::EMPTY))
                    .collect();
            }
            self.bitplanes = bitplanes;
        }
        self
    }

    /// The same cells, on the lattice through `origin`.
    pub(crate) fn aligned_to(self, origin: Point) -> Result<Self> {
        if self.origin == origin { Ok(self) } else { self.copy_aligned_to(origin) }
    }

    pub(crate) fn copy_aligned_to(&self, origin: Point) -> Result<Self> {
        let step = self.origin - origin;
        let overlapped = |position: Point, step: Point| tile::touched_by(tile::cells_of(position).moved(step)).points();
        let mut positions: Vec<Point> = self.tiles.keys().flat_map(|&position| overlapped(position, step)).collect();
        positions.sort_unstable();
        positions.dedup();
        memory::check(tile::bytes(positions.len() as u64, self.bitplanes))?;
        let assemble = |position: Point| {
            let (cells, mut assembled) = (tile::cells_of(position), tile::empty(self.bitplanes));
            for source in overlapped(position, Point::default() - step) {
                let source_cells = tile::cells_of(source).moved(step);
                let (Some(source), Some(shared)) = (self.tiles.get(&source), source_cells.intersection(cells)) else {
                    continue;
                };
                let patch = Patch::new(
                    shared.min - source_cells.min,
                    shared.moved(Point::default() - cells.min),
                    Turn::default(),
                );
                source.iter().zip(&mut assembled).for_each(|(from, to)| patch.apply(from, &mut to.0, 0));
            }
            (!tile::is_empty(&assembled)).then_some((position, assembled))
        };
        let tiles = positions.into_par_iter().with_min_len(256).filter_map(assemble).collect();
        Ok(Self { origin, bitplanes: self.bitplanes, tiles })
    }

    /// The bits in which the two differ. Applied to either in the same way, it gives the other.
    pub(crate) fn difference(self, other: Self) -> Result<Self> {
        let bitplanes = self.bitplanes.max(other.bitplanes);
        let other = other.aligned_to(self.origin)?.with_bitplanes(bitplanes);
        let mut result = self.with_bitplanes(bitplanes);
        for (position, mut tile) in other.tiles {
            if let Some(own) = result.tiles.remove(&position) {
                tile.iter_mut().zip(&own).for_each(|(bitplane, own)| bitplane.combine(own, |a, b| a ^ b));
            }
            if !tile::is_empty(&tile) {
                result.tiles.insert(position, tile);
            }
        }
        Ok(result)
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Bitmap").field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
