//! The truth table of a 3 x 3 block. An index holds the cells in reading order, north-west in
//! bit 8, as Golly's MAP rules do.

use super::block::Neighbourhood;

pub const CENTRE: u16 = 0b000_010_000;
pub const FULL: u16 = 0b111_111_111;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Truth([u64; 8]);

impl Truth {
    pub fn from_fn(alive: impl Fn(u16) -> bool) -> Self {
        let mut words = [0; 8];
        for block in (0..=FULL).filter(|&block| alive(block)) {
            words[usize::from(block / 64)] |= 1 << (block % 64);
        }
        Self(words)
    }

    pub fn life() -> Self {
        Self::from_fn(|block| match (block & !CENTRE).count_ones() {
            2 => block & CENTRE != 0,
            neighbours => neighbours == 3,
        })
    }

    pub fn get(&self, block: u16) -> bool {
        self.0[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    /// Wolfram's elementary rule of that `number`, with each generation drawn below the last.
    pub fn wolfram(number: u8) -> Self {
        Self::from_fn(|block| block & CENTRE != 0 || number >> (block >> 6) & 1 == 1)
    }

    /// Whether it is the same seen in a mirror, left to right and top to bottom.
    pub fn is_mirror_symmetric(&self) -> bool {
        self.is_unchanged_by(mirror) && self.is_unchanged_by(|block| turn(turn(block)))
    }

    pub fn is_isotropic(&self) -> bool {
        self.is_unchanged_by(mirror) && self.is_unchanged_by(turn)
    }

    fn is_unchanged_by(&self, rearrange: impl Fn(u16) -> u16) -> bool {
        (0..=FULL).all(|block| self.get(block) == self.get(rearrange(block)))
    }

    /// Whether only the number of live neighbours matters, and not where they are.
    pub fn is_totalistic(&self, neighbourhood: Neighbourhood) -> bool {
        let count = |block: u16| (block & neighbourhood.mask()).count_ones();
        self.is_unchanged_by(|block| block & CENTRE | with_count(neighbourhood, count(block)))
    }
}

/// Some block with a dead centre and `count` live neighbours.
pub fn with_count(neighbourhood: Neighbourhood, count: u32) -> u16 {
    let neighbours = (0..9).map(|bit| 1 << bit).filter(|&cell| cell & neighbourhood.mask() != 0);
    neighbours.take(count as usize).sum()
}

/// The block with left and right swapped.
pub fn mirror(block: u16) -> u16 {
    block & 0b010_010_010 | (block & 0b100_100_100) >> 2 | (block & 0b001_001_001) << 2
}

/// The block after a quarter turn.
pub fn turn(block: u16) -> u16 {
    (0..9).map(|bit| (block >> bit & 1) << (bit % 3 * 3 + 2 - bit / 3)).sum()
}
