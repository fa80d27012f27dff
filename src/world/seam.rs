//! What a tile at a joined edge sees beyond it.
//!
//! A grid's size is rarely a whole number of tiles, so the cells across an edge do not line up
//! with the lattice. They reach a tile's halo as patches: rectangles cut from other tiles.

use bytemuck::{Pod, Zeroable};

use super::paving::{Paving, Piece, Turn};
use super::tile::{self, Bitplane, HALO};
use super::{Edges, Point, Rect};

/// Copies a rectangle of cells from a tile to another place, perhaps flipped or turned.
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
    /// The source of `first_row`: a row or, if the copy is transposed, a column.
    source_row: i32,
    /// -1 if the copy is upside down, else 1.
    row_step: i32,
    /// The slot of the tile to copy from.
    pub source: u32,
    /// Not 0 if rows and columns change places. The words and rotations are then unused.
    transposed: u32,
    /// If so: the source row of the target's leftmost halo column. Those of the others count up or, if mirrored, down.
    row_for_columns: i32,
}

impl Patch {
    /// Copies to `target` from the rectangle whose top-left cell is `from`. Each is relative to its own tile.
    pub fn new(from: Point, target: Rect, turn: Turn) -> Self {
        let Turn { is_mirrored: mirrored, is_upside_down: upside_down, is_transposed } = turn;
        let (first_source, first_column) = (if is_transposed { from.x } else { from.y }, HALO as i64 + target.min.x);
        let mut patch = Self {
            mask: tile::column_mask(target.min.x, target.end.x),
            mirrored: mirrored.into(),
            first_row: target.min.y as i32,
            end_row: target.end.y as i32,
            source_row: (first_source + if upside_down { target.height() - 1 } else { 0 }) as i32,
            row_step: if upside_down { -1 } else { 1 },
            transposed: is_transposed.into(),
            row_for_columns: (from.y + if mirrored { target.width() - 1 + first_column } else { -first_column }) as i32,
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

    /// Copies `piece` to its place relative to `corner`.
    pub fn of(piece: &Piece, corner: Point) -> Self {
        Self::new(
            piece.from.min - tile::cells_of(piece.tile).min,
            piece.to.moved(Point::default() - corner),
            piece.turn,
        )
    }

    pub fn covers_row(&self, row: i32) -> bool {
        (self.first_row..self.end_row).contains(&row)
    }

    /// Adds the patch's cells to `target`, in which the tile's first row has the index `top`.
    #[inline(always)]
    pub fn apply(&self, source: &Bitplane, target: &mut [impl AsMut<[u32]>; 4], top: i32) {
        for (word, target) in target.iter_mut().enumerate() {
            let target = &mut target.as_mut()[(top + self.first_row) as usize..(top + self.end_row) as usize];
            if self.transposed != 0 {
                self.apply_transposed(source, word, target);
                continue;
            }
            let source = &source.0[self.source_word[word] as usize];
            let (rotation, mask) = (self.rotation[word], self.mask[word]);
            let place = |bits: u32| bits.rotate_left(rotation) & mask;
            if self.mirrored == 0 && self.row_step == 1 {
                // The same as below, in forms that vectorise.
                let rows = target.iter_mut().zip(&source[self.source_row as usize..]);
                match rotation {
                    0 => rows.for_each(|(to, &from)| *to |= from & mask),
                    _ => rows.for_each(|(to, &from)| *to |= place(from)),
                }
                continue;
            }
            for (row, to) in (0..).zip(target) {
                let from = source[(self.source_row + row * self.row_step) as usize];
                *to |= place(if self.mirrored == 0 { from } else { from.reverse_bits() });
            }
        }
    }

    fn apply_transposed(&self, source: &Bitplane, word: usize, target: &mut [u32]) {
        for bit in (0..32).filter(|bit| self.mask[word] >> bit & 1 == 1) {
            let y = self.row_for_columns + (4 * bit + word as i32) * if self.mirrored == 0 { 1 } else { -1 };
            for (row, to) in (0..).zip(&mut *target) {
                let x = self.source_row + row * self.row_step;
                *to |= u32::from(tile::state(std::slice::from_ref(source), x as usize, y as usize)) << bit;
            }
        }
    }
}

/// The patches for the tile at `position`. `slot_at` gives each tile that exists.
pub fn patches(paving: &Paving, position: Point, slot_at: impl Fn(Point) -> Option<u32>) -> Vec<Patch> {
    let cells = tile::cells_of(position);
    let window = cells.intersection(paving.cells).unwrap_or(cells).grown(HALO as i64);
    if paving.edges == Edges::Dead || paving.cells.encloses(window) {
        return Vec::new();
    }
    let beyond = paving.pieces(window).into_iter().filter(|piece| piece.is_beyond);
    beyond.filter_map(|piece| Some(Patch { source: slot_at(piece.tile)?, ..Patch::of(&piece, cells.min) })).collect()
}
