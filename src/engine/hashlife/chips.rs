//! Runs leaves under a large rule table by carrying HashLife on below them, with *chips* of 4 x 4 cells.
//!
//! Looking up every cell of four leaves takes many microseconds, and a machine is made of the same few chips
//! over and over. A chip is its own name, so what is remembered of them needs no collecting, and may be lost.

use crate::memory;
use crate::rule::logic::lookup::Lookup;
use crate::world::tree::{Forest, Quarters, leaf, table};

/// Words 0 and 1 hold the low four bits of each state, and words 2 and 3 the high four. See [`place`].
type Chip = [u32; 4];
const EMPTY: Chip = [0; 4];
/// The lowest bit of each cell in a word.
const LOWEST: u32 = 0x1111_1111;
const SLOTS: usize = 1 << 15;

/// The word and the bit at which a cell's state starts. This order is the quickest to make from a leaf's.
fn place(x: usize, y: usize) -> (usize, usize) {
    (x / 2, 8 * y + 4 * (x % 2))
}

/// Four chips, and then a number of generations.
type Key = [Chip; 5];

/// One thread's memory. A slot has a key, and the chip at the middle of its four after those generations.
#[derive(Default)]
pub struct Chips(Vec<[Chip; 6]>);

impl Chips {
    /// Appends the bitplanes of the leaf at the middle of four `leaves`, up to 8 generations later.
    #[inline(always)]
    pub fn run(
        &mut self,
        lookup: &Lookup,
        forest: &Forest,
        leaves: Quarters,
        generations: u32,
        out: &mut Vec<leaf::Bitplane>,
    ) {
        if self.0.is_empty() {
            self.0 = vec![[EMPTY; 6]; SLOTS];
        }
        let mut chips = gather(forest, leaves);
        // Each round takes two generations at most, and half a chip off every side.
        let (start, rounds) = if generations > 4 { (0, 4) } else { (1, 2) };
        for round in 0..rounds {
            let (now, end) = (generations.saturating_sub(2 * round as u32).min(2), start + 3 + rounds - round);
            let mut slots = [[None; 8]; 8];
            for (y, row) in slots[..end].iter_mut().enumerate().skip(start) {
                for (x, slot) in row[..end].iter_mut().enumerate().skip(start) {
                    *slot = self.slot_for(key(&chips, x, y, now));
                }
            }
            for y in start..end {
                for x in start..end {
                    if let Some(slot) = slots[y][x] {
                        chips[y][x] = self.middle(lookup, slot, key(&chips, x, y, now));
                    }
                }
            }
        }

        for bitplane in 0..forest.bitplanes {
            let bits: [u32; 8] = std::array::from_fn(|index| {
                let (row, word) = (&chips[start + index % 4][start..], bitplane / 4 * 2 + index / 4);
                (0..4).fold(0, |bits, x| bits | (row[x][word] >> (bitplane % 4) & LOWEST) << x)
            });
            out.push(bytemuck::cast(bits));
        }
    }

    /// Asks for it to be brought into the cache. Empty chips stay so, and need none.
    #[inline(always)]
    fn slot_for(&self, key: Key) -> Option<u16> {
        let words: [u64; 10] = bytemuck::cast(key);
        if words[..8].iter().fold(0, |any, word| any | word) == 0 {
            return None;
        }
        let slot = table::hash(&words) as usize % SLOTS;
        memory::prefetch(&self.0[slot][0]);
        memory::prefetch(&self.0[slot][5]);
        Some(slot as u16)
    }

    #[inline(always)]
    fn middle(&mut self, lookup: &Lookup, slot: u16, key: Key) -> Chip {
        let [known @ .., middle] = &mut self.0[usize::from(slot)];
        // With `!=` this would be a call.
        if known.as_flattened().iter().zip(key.as_flattened()).fold(0, |differing, (a, b)| differing | a ^ b) != 0 {
            (*known, *middle) = (key, work_out(lookup, key));
        }
        *middle
    }
}

#[inline(always)]
fn gather(forest: &Forest, leaves: Quarters) -> [[Chip; 8]; 8] {
    let mut chips = [[EMPTY; 8]; 8];
    for (quarter, leaf) in leaves.into_iter().enumerate() {
        let mut words = [[[0u32; 8]; 4]; 2];
        for bitplane in 0..forest.bitplanes {
            let bits: [u32; 8] = bytemuck::cast(forest.bitplane(leaf, bitplane));
            for (x, words) in words[bitplane / 4].iter_mut().enumerate() {
                *words = std::array::from_fn(|index| words[index] | (bits[index] >> x & LOWEST) << (bitplane % 4));
            }
        }
        for (x, y) in (0..16).map(|index| (index % 4, index / 4)) {
            chips[quarter / 2 * 4 + y][quarter % 2 * 4 + x] =
                std::array::from_fn(|word| words[word / 2][x][word % 2 * 4 + y]);
        }
    }
    chips
}

#[inline(always)]
fn key(chips: &[[Chip; 8]; 8], x: usize, y: usize, generations: u32) -> Key {
    [chips[y][x], chips[y][x + 1], chips[y + 1][x], chips[y + 1][x + 1], [generations; 4]]
}

#[inline(always)]
fn work_out(lookup: &Lookup, [quarters @ .., [generations, ..]]: Key) -> Chip {
    let mut cells = [0; 72];
    for (quarter, chip) in quarters.into_iter().enumerate() {
        for index in 0..16 {
            let (x, y) = (index % 4, index / 4);
            let (word, bit) = place(x, y);
            let state = chip[word] >> bit & 15 | (chip[2 + word] >> bit & 15) << 4;
            cells[(quarter / 2 * 4 + y) * 8 + quarter % 2 * 4 + x] = state as u8;
        }
    }
    if generations > 0 {
        lookup.step_bytes(&mut cells, 6);
    }
    if generations > 1 {
        lookup.step_bytes(&mut cells, 4);
    }
    let (mut chip, middle) = (EMPTY, &cells[9 * (2 - generations as usize)..][..28]);
    for index in 0..16 {
        let (x, y) = (index % 4, index / 4);
        let (state, (word, bit)) = (u32::from(middle[8 * y + x]), place(x, y));
        chip[word] |= (state & 15) << bit;
        chip[2 + word] |= (state >> 4) << bit;
    }
    chip
}
