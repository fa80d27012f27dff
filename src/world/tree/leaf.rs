//! The bit layout of a leaf: 16 x 16 cells, with their columns interleaved as in a tile.
//!
//! Column `c` belongs to word `c % 4`, and is bit `c / 4` of that word's four. A row takes one byte in each
//! half of a bitplane: the first half has words 0 and 1, and the second 2 and 3, the lower word in the lower bits.

use crate::world::tile::{self, MOST_BITPLANES};

pub const LEVEL: u32 = 4;
pub const SIDE: usize = 1 << LEVEL;

/// One bit of each of a leaf's cells. The bitplanes mean what a tile's do.
pub type Bitplane = [u64; 4];
/// With room for any number of states. Bitplanes that a forest lacks are empty.
pub type Leaf = [Bitplane; MOST_BITPLANES];
pub const EMPTY: Leaf = [[0; 4]; MOST_BITPLANES];

/// A bitplane's rows as plain bits, column 0 lowest.
pub fn to_rows(bitplane: Bitplane) -> [u16; SIDE] {
    let [first, second]: [[u8; SIDE]; 2] = bytemuck::cast(bitplane);
    std::array::from_fn(|y| transposed(u16::from_le_bytes([first[y], second[y]])))
}

pub fn from_rows(rows: [u16; SIDE]) -> Bitplane {
    let rows = rows.map(transposed);
    bytemuck::cast([rows.map(|row| row as u8), rows.map(|row| (row >> 8) as u8)])
}

/// Sixteen bits as a square of four by four, with its rows and columns exchanged.
fn transposed(bits: u16) -> u16 {
    let swap = |bits: u16, distance: u32, mask: u16| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    swap(swap(bits, 3, 0x0a0a), 6, 0x00cc)
}

/// The cells in any state but 0.
pub fn occupied(leaf: &[Bitplane]) -> Bitplane {
    leaf.iter().fold([0; 4], |all, bitplane| std::array::from_fn(|word| all[word] | bitplane[word]))
}

pub fn to_states(leaf: &Leaf) -> [[u8; SIDE]; SIDE] {
    let mut bits = [[0; SIDE]; SIDE];
    for (place, &bitplane) in leaf.iter().enumerate().filter(|(_, bitplane)| **bitplane != [0; 4]) {
        for (cells, row) in bits.iter_mut().zip(to_rows(bitplane)) {
            cells.iter_mut().enumerate().for_each(|(x, cell)| *cell |= ((row >> x & 1) as u8) << place);
        }
    }
    bits
}

pub fn from_states(states: [[u8; SIDE]; SIDE]) -> Leaf {
    let bits = states.map(|row| row.map(u16::from));
    let row = |cells: [u16; SIDE], place| cells.iter().rev().fold(0, |row, cell| row << 1 | cell >> place & 1);
    std::array::from_fn(|place| from_rows(bits.map(|cells| row(cells, place))))
}

pub fn highest_state(leaf: &Leaf) -> u8 {
    to_states(leaf).as_flattened().iter().copied().max().unwrap_or(0)
}

/// Where the leaf in this column of a tile starts, in each of the tile's words.
pub fn first_bit(column: usize) -> usize {
    (tile::HALO + column * SIDE) / 4
}

/// The leaf in the given column and row of a tile.
#[inline]
pub fn cut(from: &tile::Bitplane, column: usize, row: usize) -> Bitplane {
    let nibble = |word: usize, y: usize| (from.0[word][row * SIDE + y] >> first_bit(column)) as u8 & 15;
    let half = |word| std::array::from_fn(|y| nibble(word, y) | nibble(word + 1, y) << 4);
    bytemuck::cast::<[[u8; SIDE]; 2], _>([half(0), half(2)])
}

/// The reverse, into a part of the tile that is empty.
#[inline]
pub fn paste(bitplane: Bitplane, to: &mut tile::Bitplane, column: usize, row: usize) {
    let halves: [[u8; SIDE]; 2] = bytemuck::cast(bitplane);
    for (word, rows) in to.0.iter_mut().enumerate() {
        for (bits, byte) in rows[row * SIDE..][..SIDE].iter_mut().zip(halves[word / 2]) {
            *bits |= u32::from(byte >> (word % 2 * 4) & 15) << first_bit(column);
        }
    }
}
