//! What a tile at a joined edge sees beyond it.
//!
//! A grid's size is rarely a whole number of tiles, so the cells across an edge do not line up
//! with the lattice. They reach a tile's halo as patches: rectangles cut from other tiles.

use bytemuck::{Pod, Zeroable};

use super::tile::{self, Bitplane, HALO};
use super::{Edges, Point, Rect};

/// Copies a rectangle of cells from a tile to another place, perhaps mirrored.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Patch {
    /// Each target word comes from one source word, rotated left and then masked.
    source_word: [u32; 4],
    rotation: [u32; 4],
    mask: [u32; 4],
    /// Not 0 if the source words' bits are reversed first.
    mirrored: u32,
    first_row: i32,
    end_row: i32,
    /// The source of `first_row`.
    source_row: i32,
    /// -1 if the copy is upside down, else 1.
    row_step: i32,
    /// The slot of the tile to copy from.
    pub source: u32,
    padding: [u32; 2],
}

impl Patch {
    /// Copies to `target` from the rectangle of its size at `from`. Each is relative to its own tile.
    pub fn new(from: Point, target: Rect, [mirrored, upside_down]: [bool; 2]) -> Self {
        let mut patch = Self {
            mask: tile::column_mask(target.min.x, target.end.x),
            mirrored: mirrored.into(),
            first_row: target.min.y as i32,
            end_row: target.end.y as i32,
            source_row: (from.y + if upside_down { target.height() - 1 } else { 0 }) as i32,
            row_step: if upside_down { -1 } else { 1 },
            ..Self::zeroed()
        };
        for offset in 0..4 {
            let column = HALO as i64 + target.min.x + offset;
            let source = HALO as i64 + from.x + if mirrored { target.width() - 1 - offset } else { offset };
            let source_bit = if mirrored { 31 - source / 4 } else { source / 4 };
            patch.source_word[column as usize % 4] = source as u32 % 4;
            patch.rotation[column as usize % 4] = (column / 4 - source_bit).rem_euclid(32) as u32;
        }
        patch
    }

    pub fn covers_row(&self, row: i32) -> bool {
        (self.first_row..self.end_row).contains(&row)
    }

    /// Adds the patch's cells to `target`, in which the tile's first row has the index `top`.
    #[inline(always)]
    pub fn apply<const ROWS: usize>(&self, source: &Bitplane, target: &mut [[u32; ROWS]; 4], top: i32) {
        for (word, target) in target.iter_mut().enumerate() {
            let target = &mut target[(top + self.first_row) as usize..(top + self.end_row) as usize];
            let source = &source.0[self.source_word[word] as usize];
            let place = |bits: u32| bits.rotate_left(self.rotation[word]) & self.mask[word];
            if self.mirrored == 0 && self.row_step == 1 {
                // The same as below, in a form that vectorises.
                target.iter_mut().zip(&source[self.source_row as usize..]).for_each(|(to, &from)| *to |= place(from));
                continue;
            }
            for (row, to) in (0..).zip(target) {
                let from = source[(self.source_row + row * self.row_step) as usize];
                *to |= place(if self.mirrored == 0 { from } else { from.reverse_bits() });
            }
        }
    }
}

/// The patches for the tile at `position` in `grid`, whose top-left cell is the lattice's origin.
pub fn patches(grid: Rect, edges: Edges, position: Point, slot_at: impl Fn(Point) -> u32) -> Vec<Patch> {
    let cells = tile::cells_of(position);
    let window = cells.intersection(grid).unwrap_or(cells).grown(HALO as i64);
    let mut patches = Vec::new();
    if edges == Edges::Dead || grid.encloses(window) {
        return patches;
    }
    // Copies of the grid pave the plane, and a tiny grid repeats many times within one halo.
    for copy in window.blocks(grid.width(), grid.height()).points().filter(|&copy| copy != Point::default()) {
        let corner = Point::new(copy.x * grid.width(), copy.y * grid.height());
        let flips =
            [edges == Edges::TwistedTopAndBottom && copy.y % 2 != 0, edges == Edges::TwistedSides && copy.x % 2 != 0];
        let flip = |rect: Rect| {
            let x = if flips[0] { grid.end.x - rect.end.x } else { rect.min.x };
            let y = if flips[1] { grid.end.y - rect.end.y } else { rect.min.y };
            Rect::new(Point::new(x, y), rect.width(), rect.height())
        };
        let Some(seen) = window.moved(Point::default() - corner).intersection(grid).map(flip) else { continue };
        for source in tile::touched_by(seen).points() {
            let source_cells = tile::cells_of(source);
            let Some(piece) = source_cells.intersection(seen) else { continue };
            let patch = Patch::new(piece.min - source_cells.min, flip(piece).moved(corner - cells.min), flips);
            patches.push(Patch { source: slot_at(source), ..patch });
        }
    }
    patches
}
