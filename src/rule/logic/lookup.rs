//! Rule tables that are too large for a circuit: each cell's next state is looked up, several neighbours at a time.

use fearless_simd::prelude::*;

use super::sheet::{Cells, CellsMut};
use super::{Bits, MIDDLE, Wide, choose, each_word, in_column, never};
use crate::rule::checklist::Checklist;
use crate::rule::decisions::Decisions;

/// The most bits that one step of a lookup goes by.
pub const INDEX_BITS: usize = 16;
/// Levels are merged into one step while its table stays this small. Few of the entries are ever in use.
const MOST_ENTRIES: usize = 1 << 18;
/// The words in the widest vector.
const MOST_LANES: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub struct Lookup {
    pub bitplanes: usize,
    pub steps: Vec<Step>,
    /// In place of the steps, for a table that has no tree.
    pub checklist: Option<&'static Checklist>,
}

/// Takes a node and the states in some places to another node, or in the last step to the next state.
#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    /// The first one's state makes the lowest bits of the index, and the node the highest.
    pub places: Vec<usize>,
    /// Their number is a power of two.
    pub entries: Vec<u16>,
}

impl Lookup {
    pub fn of_table(decisions: &Decisions, bitplanes: usize) -> Self {
        let (mut steps, mut levels, states) = (Vec::new(), &decisions.levels[..], decisions.states);
        while let Some(first) = levels.first() {
            let nodes = first.children.len() / states;
            let fits = |count: &usize| count * bitplanes <= INDEX_BITS && nodes << (count * bitplanes) <= MOST_ENTRIES;
            let (merged, rest) = levels.split_at((2..=levels.len()).take_while(fits).last().unwrap_or(1));
            let bits = merged.len() * bitplanes;
            let entry = |index: usize| {
                merged.iter().enumerate().fold((index >> bits) as u16, |node, (depth, level)| {
                    let state = index >> (depth * bitplanes) & ((1 << bitplanes) - 1);
                    level.children[usize::from(node) * states + state.min(states - 1)]
                })
            };
            let mut entries: Vec<u16> = (0..nodes << bits).map(entry).collect();
            entries.resize(entries.len().next_power_of_two(), 0);
            steps.push(Step { places: merged.iter().map(|level| level.place).collect(), entries });
            levels = rest;
        }
        Self { bitplanes, steps, checklist: None }
    }

    /// Stores the next generation. Only cells that have something around them, and saw a change there, are looked up.
    /// The bitplane after the states holds the changes, and `block` is room for the bitplanes of nine places.
    #[inline(always)]
    pub fn step<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
        &self,
        simd: S,
        cells: &mut impl CellsMut<B>,
        block: &mut [Wide<B>],
        room: &mut Room,
    ) {
        let (bitplanes, mut changed) = (self.bitplanes, Wide([B::splat(simd, 0); 4]));
        let mut occupied = changed;
        for bitplane in 0..bitplanes {
            occupied = occupied | in_any_row(cells, bitplane);
        }
        let wanted = widened(occupied) & widened(in_any_row(cells, bitplanes));
        let is_wanted = each_word!(word => wanted.0[word].simd_ne(B::splat(simd, 0)).any_true());
        if is_wanted == [false; 4] {
            for bitplane in 0..bitplanes {
                cells.store(bitplane, cells.load(1, bitplane));
            }
            return cells.store(bitplanes, changed.0);
        }
        for bitplane in 0..bitplanes {
            for (row, loaded) in cells.rows(bitplane).into_iter().enumerate() {
                block[3 * row * bitplanes + bitplane] = Wide(in_column(loaded, 0));
                block[(3 * row + 1) * bitplanes + bitplane] = Wide(loaded);
                block[(3 * row + 2) * bitplanes + bitplane] = Wide(in_column(loaded, 2));
            }
        }
        for word in (0..4).filter(|&word| is_wanted[word]) {
            let next = match self.checklist {
                None => self.next(simd, block, word, wanted.0[word], room),
                Some(list) => self.next_by_list(list, block, word, wanted.0[word]),
            };
            for (own, &next) in block[MIDDLE * bitplanes..][..bitplanes].iter_mut().zip(&next) {
                let (before, after) = (own.0[word], choose(wanted.0[word], own.0[word], next));
                (own.0[word], changed.0[word]) = (after, changed.0[word] | before ^ after);
            }
        }
        for bitplane in 0..bitplanes {
            cells.store(bitplane, block[MIDDLE * bitplanes + bitplane].0);
        }
        cells.store(bitplanes, changed.0);
    }

    /// The bitplanes of the next state for the `wanted` cells of one word. The others' are arbitrary.
    /// `block` holds the bitplanes of each place in turn.
    #[inline(always)]
    fn next<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
        &self,
        simd: S,
        block: &[Wide<B>],
        word: usize,
        wanted: B,
        room: &mut Room,
    ) -> [B; INDEX_BITS] {
        let cells = 32 * B::LEN;
        let listed = room.list(wanted.as_slice());
        room.nodes[..cells].fill(0);
        for step in &self.steps {
            let mut square = [never(wanted); INDEX_BITS];
            for (index, &place) in step.places.iter().enumerate() {
                for bitplane in 0..self.bitplanes {
                    square[index * self.bitplanes + bitplane] = block[place * self.bitplanes + bitplane].0[word];
                }
            }
            transpose(simd, &mut square);
            for (bit, indices) in square.iter().enumerate() {
                indices.store_slice(&mut room.indices[bit * B::LEN..][..B::LEN]);
            }
            let (indices, bits): (&[u16], _) =
                (bytemuck::cast_slice(&room.indices), step.places.len() * self.bitplanes);
            let last = step.entries.len() - 1;
            let entries = &step.entries[..=last];
            let follow = |node: u16, index: u16| entries[(usize::from(node) << bits | usize::from(index)) & last];
            match listed {
                Some(count) => {
                    for &cell in &room.listed[..count] {
                        let cell = usize::from(cell) % (32 * MOST_LANES);
                        room.nodes[cell] = follow(room.nodes[cell], indices[cell]);
                    }
                }
                None if step.entries.len() == 1 << bits => {
                    room.nodes[..cells].iter_mut().zip(indices).for_each(|(node, &index)| *node = follow(0, index));
                }
                None => {
                    room.nodes[..cells].iter_mut().zip(indices).for_each(|(node, &index)| *node = follow(*node, index))
                }
            }
        }
        let mut square = [wanted; INDEX_BITS];
        for (bit, states) in square.iter_mut().enumerate() {
            *states = B::from_slice(simd, &bytemuck::cast_slice(&room.nodes)[bit * B::LEN..][..B::LEN]);
        }
        transpose(simd, &mut square);
        square
    }

    /// For `cells` that have a byte each, in rows of 8: the next generation of the square of that `side`, which then
    /// stands a row higher and a column further left.
    #[inline(always)]
    pub fn step_bytes(&self, cells: &mut [u8; 72], side: usize) {
        let (around, mut nodes) = (|place: usize| &cells[place / 3 * 8 + place % 3..][..48], [0u16; 48]);
        let square = (0..side).flat_map(|y| 8 * y..8 * y + side);
        if let Some(list) = self.checklist {
            for cell in square.clone() {
                nodes[cell] = list.next_state(std::array::from_fn(|place| around(place)[cell])).into();
            }
        }
        for step in &self.steps {
            let mut indices = [0u16; 48];
            for &place in step.places.iter().rev() {
                for (index, &state) in indices.iter_mut().zip(around(place)) {
                    *index = *index << self.bitplanes | u16::from(state);
                }
            }
            let bits = step.places.len() * self.bitplanes;
            for y in 0..side {
                for cell in 8 * y..8 * y + side {
                    nodes[cell] = step.entries[usize::from(nodes[cell]) << bits | usize::from(indices[cell])];
                }
            }
        }
        cells.iter_mut().zip(nodes).for_each(|(cell, state)| *cell = state as u8);
    }

    #[inline(never)]
    fn next_by_list<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
        &self,
        list: &Checklist,
        block: &[Wide<B>],
        word: usize,
        wanted: B,
    ) -> [B; INDEX_BITS] {
        let mut next = [never(wanted); INDEX_BITS];
        let cells = (0..B::LEN).flat_map(|lane| (0..32).map(move |bit| (lane, bit)));
        for (lane, bit) in cells.filter(|&(lane, bit)| wanted.as_slice()[lane] >> bit & 1 == 1) {
            let append =
                |state: u8, bitplane: &Wide<B>| state << 1 | (bitplane.0[word].as_slice()[lane] >> bit & 1) as u8;
            let state_in = |place| block[place * self.bitplanes..][..self.bitplanes].iter().rev().fold(0, append);
            let state = u32::from(list.next_state(std::array::from_fn(state_in)));
            for (bitplane, words) in next[..self.bitplanes].iter_mut().enumerate() {
                words.as_mut_slice()[lane] |= (state >> bitplane & 1) << bit;
            }
        }
        next
    }
}

#[inline(always)]
fn in_any_row<B: Bits>(cells: &impl Cells<B>, bitplane: usize) -> Wide<B> {
    let [above, middle, below] = cells.rows(bitplane);
    Wide(above) | Wide(middle) | Wide(below)
}

#[inline(always)]
fn widened<B: Bits>(cells: Wide<B>) -> Wide<B> {
    Wide(in_column(cells.0, 0)) | cells | Wide(in_column(cells.0, 2))
}

/// Working memory, with a 16-bit number for each cell of a vector.
#[repr(C, align(64))]
pub struct Room {
    nodes: [u16; 32 * MOST_LANES],
    indices: [u32; INDEX_BITS * MOST_LANES],
    listed: [u16; 32 * MOST_LANES],
}

impl Default for Room {
    fn default() -> Self {
        Self { nodes: [0; _], indices: [0; _], listed: [0; _] }
    }
}

impl Room {
    /// Lists where the numbers of the `wanted` cells are and returns how many, unless taking all is quicker.
    #[inline(always)]
    fn list(&mut self, wanted: &[u32]) -> Option<usize> {
        if wanted.iter().map(|bits| bits.count_ones() as usize).sum::<usize>() > 8 * wanted.len() {
            return None;
        }
        let mut count = 0;
        for (lane, mut bits) in wanted.iter().copied().enumerate() {
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                self.listed[count] = (2 * (bit % 16 * wanted.len() + lane) + bit / 16) as u16;
                (count, bits) = (count + 1, bits & (bits - 1));
            }
        }
        Some(count)
    }
}

/// Within each half of each word, exchanges bit `i` of vector `j` with bit `j` of vector `i`.
/// So bitplanes become numbers, and numbers bitplanes.
#[inline(always)]
fn transpose<S: Simd, B: SimdInt<S, Element = u32> + Bits>(simd: S, square: &mut [B; INDEX_BITS]) {
    exchange::<B, 8>(square, B::splat(simd, 0x00ff_00ff));
    exchange::<B, 4>(square, B::splat(simd, 0x0f0f_0f0f));
    exchange::<B, 2>(square, B::splat(simd, 0x3333_3333));
    exchange::<B, 1>(square, B::splat(simd, 0x5555_5555));
}

#[inline(always)]
fn exchange<B: Bits, const DISTANCE: usize>(square: &mut [B; INDEX_BITS], mask: B) {
    for pair in 0..INDEX_BITS / 2 {
        let low = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let differing = (square[low] >> DISTANCE as u32 ^ square[low + DISTANCE]) & mask;
        square[low + DISTANCE] = square[low + DISTANCE] ^ differing;
        square[low] = square[low] ^ differing << DISTANCE as u32;
    }
}
