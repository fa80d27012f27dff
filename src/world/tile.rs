//! The bit layout of a tile, which files, both steppers and the shaders all share.
//!
//! A row is four 32-bit words, one texel on the GPU. Column `c` of its 128 lies in word `c % 4`,
//! bit `c / 4`, so a cell's left and right neighbours sit at the same bit of the adjacent words.
//! The outer [`HALO`] columns on each side are zero at rest. A pass fills them from the
//! neighbouring tiles and can then run that many generations without looking outside.

use bytemuck::{Pod, Zeroable};

use super::{Point, Rect};

/// The columns borrowed from each neighbour, and so the most generations in one pass.
pub const HALO: usize = 8;
pub const WIDTH: usize = 128 - 2 * HALO;
pub const HEIGHT: usize = 128;
/// A tile's cells, relative to its top-left one.
pub const CELLS: Rect = Rect::new(Point::new(0, 0), WIDTH as i64, HEIGHT as i64);
pub const MOST_BITPLANES: usize = 8;

/// One bit of each of a tile's cells. A word's rows are adjacent, so a vector holds several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Bitplane(pub [[u32; HEIGHT]; 4]);

/// The cells' states in binary, the lowest bit first.
pub type Tile = Box<[Bitplane]>;

pub fn empty(bitplanes: usize) -> Tile {
    vec![Bitplane::EMPTY; bitplanes].into_boxed_slice()
}

pub fn is_empty(tile: &[Bitplane]) -> bool {
    tile.iter().all(|bitplane| *bitplane == Bitplane::EMPTY)
}

pub fn bytes(tiles: u64, bitplanes: usize) -> u64 {
    tiles.saturating_mul((bitplanes * size_of::<Bitplane>()) as u64)
}

/// The bitplanes that a rule with so many states needs.
pub fn bitplanes_for(states: u16) -> usize {
    (u16::BITS - (states - 1).leading_zeros()) as usize
}

/// The tile that holds `cell`, and the cell's column and row in it.
pub fn locate(cell: Point) -> (Point, usize, usize) {
    let (width, height) = (WIDTH as i64, HEIGHT as i64);
    let tile = Point::new(cell.x.div_euclid(width), cell.y.div_euclid(height));
    (tile, cell.x.rem_euclid(width) as usize, cell.y.rem_euclid(height) as usize)
}

/// The cells of the tile at `position` in the lattice.
pub fn cells_of(position: Point) -> Rect {
    CELLS.moved(Point::new(position.x * WIDTH as i64, position.y * HEIGHT as i64))
}

/// The positions of the tiles that `cells` touches.
pub fn touched_by(cells: Rect) -> Rect {
    cells.blocks(WIDTH as i64, HEIGHT as i64)
}

#[inline(always)]
pub fn state(tile: &[Bitplane], x: usize, y: usize) -> u8 {
    let column = x + HALO;
    let bit = |bitplane: &Bitplane| (bitplane.0[column % 4][y] >> (column / 4) & 1) as u8;
    tile.iter().rev().fold(0, |bits, bitplane| bits << 1 | bit(bitplane))
}

/// A row with its halo, a byte to a cell.
pub type RowOfStates = [u8; WIDTH + 2 * HALO];

/// Four adjacent cells are the same bit of the four words. This brings them into the four bytes of one word, with the
/// next seven such groups in the higher bits. It is its own reverse.
#[inline(always)]
fn transposed_bytes(words: [u32; 4]) -> [u32; 4] {
    std::array::from_fn(|byte| u32::from_le_bytes(words.map(|word| word.to_le_bytes()[byte])))
}

const LOWEST_BIT_OF_BYTES: u32 = 0x0101_0101;

#[inline(always)]
pub fn states_in_row(tile: &[Bitplane], y: usize) -> RowOfStates {
    let mut groups = [[0u32; 8]; 4];
    for bitplane in tile.iter().rev() {
        for (groups, bits) in groups.iter_mut().zip(transposed_bytes(std::array::from_fn(|word| bitplane.0[word][y]))) {
            *groups = std::array::from_fn(|group| groups[group] << 1 | bits >> group & LOWEST_BIT_OF_BYTES);
        }
    }
    bytemuck::cast(groups.map(|groups| groups.map(u32::to_le)))
}

/// Sets the bits of `states` from the cell at `x` and `y` rightward, and clears none.
#[inline(always)]
pub fn add_states_to_row(tile: &mut [Bitplane], x: usize, y: usize, states: &[u8]) {
    let mut row: RowOfStates = [0; _];
    row[HALO + x..][..states.len()].copy_from_slice(states);
    let groups: [[u32; 8]; 4] = bytemuck::cast(row);
    for (bit, bitplane) in tile.iter_mut().enumerate() {
        let gather = |groups: [u32; 8]| {
            (0..8).fold(0, |bits, group| bits | (u32::from_le(groups[group]) >> bit & LOWEST_BIT_OF_BYTES) << group)
        };
        bitplane.0.iter_mut().zip(transposed_bytes(groups.map(gather))).for_each(|(word, bits)| word[y] |= bits);
    }
}

/// The same for a column, from the cell at `x` and `y` down.
#[inline(always)]
pub fn add_states_to_column(tile: &mut [Bitplane], x: usize, y: usize, states: &[u8]) {
    let column = x + HALO;
    for (bit, bitplane) in tile.iter_mut().enumerate() {
        for (word, &state) in bitplane.0[column % 4][y..].iter_mut().zip(states) {
            *word |= (u32::from(state) >> bit & 1) << (column / 4);
        }
    }
}

/// The cells in any state but 0.
#[inline(always)]
pub fn occupied(tile: &[Bitplane]) -> Bitplane {
    let mut all = tile[0];
    for bitplane in &tile[1..] {
        all.combine(bitplane, |a, b| a | b);
    }
    all
}

/// Each word's bits for the columns from `first` up to `end`, which may reach into the halo.
#[inline(always)]
pub fn column_mask(first: i64, end: i64) -> [u32; 4] {
    let below = |x: i64, word: usize| ((1u64 << ((x + (HALO + 3 - word) as i64) / 4).clamp(0, 32)) - 1) as u32;
    std::array::from_fn(|word| below(end, word) & !below(first, word))
}

/// A row's words as plain bits, column 0 lowest.
pub fn to_plain(words: [u32; 4]) -> u128 {
    let spread = |bits: u32| {
        let mut wide = u64::from(bits & 0xffff);
        for (shift, mask) in SPREAD {
            wide = (wide | wide << shift) & mask;
        }
        wide
    };
    let half = |shift: u32| u128::from((0..4).fold(0, |bits, word| bits | spread(words[word] >> shift) << word));
    (half(0) | half(16) << 64) >> HALO
}

fn from_plain(bits: u128) -> [u32; 4] {
    let gather = |half: u64| {
        let mut narrow = half & SPREAD[3].1;
        for (shift, mask) in [(3, SPREAD[2].1), (6, SPREAD[1].1), (12, SPREAD[0].1), (24, 0xffff)] {
            narrow = (narrow | narrow >> shift) & mask;
        }
        narrow as u32
    };
    let bits = bits << HALO;
    std::array::from_fn(|word| gather(bits as u64 >> word) | gather((bits >> 64) as u64 >> word) << 16)
}

/// The shifts and masks that move 16 adjacent bits to every fourth place.
const SPREAD: [(u32, u64); 4] =
    [(24, 0x0000_00ff_0000_00ff), (12, 0x000f_000f_000f_000f), (6, 0x0303_0303_0303_0303), (3, 0x1111_1111_1111_1111)];

impl Bitplane {
    pub const EMPTY: Self = Self([[0; HEIGHT]; 4]);

    /// Row `y` as plain bits, column 0 lowest.
    pub fn row(&self, y: usize) -> u128 {
        to_plain(std::array::from_fn(|word| self.0[word][y]))
    }

    /// Rewrites the `columns` of row `y` to `bits`. Both are plain bits.
    pub fn set_row(&mut self, y: usize, columns: u128, bits: u128) {
        for (word, (columns, bits)) in self.0.iter_mut().zip(from_plain(columns).into_iter().zip(from_plain(bits))) {
            word[y] = word[y] & !columns | bits;
        }
    }

    #[inline(always)]
    pub fn combine(&mut self, other: &Self, operation: impl Fn(u32, u32) -> u32) {
        for (own, &other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own = operation(*own, other);
        }
    }

    pub fn count(&self) -> u64 {
        self.0.as_flattened().iter().map(|word| word.count_ones()).sum::<u32>().into()
    }

    /// Clears all but the cells in `keep`, which lies within [`CELLS`].
    pub fn crop(&mut self, keep: Rect) {
        for (word, mask) in self.0.iter_mut().zip(column_mask(keep.min.x, keep.end.x)) {
            word.iter_mut().for_each(|bits| *bits &= mask);
            word[..keep.min.y as usize].fill(0);
            word[keep.end.y as usize..].fill(0);
        }
    }
}
