//! Hensel's letters, which name the arrangements of live neighbours up to rotation and reflection.

use super::truth::{CENTRE, FULL, mirror, turn};

/// One block for each letter, for one to four neighbours. Five to seven are the complements.
#[rustfmt::skip]
const LETTERS: [(char, u16); 31] = [
    ('c', 0b001_000_000), ('e', 0b010_000_000),
    ('a', 0b011_000_000), ('c', 0b001_000_001), ('e', 0b010_001_000), ('i', 0b010_000_010),
    ('k', 0b010_000_001), ('n', 0b001_000_100),
    ('a', 0b011_001_000), ('c', 0b001_000_101), ('e', 0b010_001_010), ('i', 0b001_001_001),
    ('j', 0b010_001_001), ('k', 0b010_001_100), ('n', 0b011_000_001), ('q', 0b011_000_100),
    ('r', 0b011_000_010), ('y', 0b010_000_101),
    ('a', 0b011_001_001), ('c', 0b101_000_101), ('e', 0b010_101_010), ('i', 0b011_000_011),
    ('j', 0b010_001_110), ('k', 0b010_001_101), ('n', 0b001_001_101), ('q', 0b011_001_100),
    ('r', 0b011_001_010), ('t', 0b010_000_111), ('w', 0b001_001_110), ('y', 0b011_000_101),
    ('z', 0b011_000_110),
];

/// The letters for `count` neighbours in alphabetical order, each with one of its blocks.
pub fn letters(count: u32) -> impl Iterator<Item = (char, u16)> {
    let flip = if count > 4 { FULL ^ CENTRE } else { 0 };
    let blocks = LETTERS.into_iter().map(move |(letter, block)| (letter, block ^ flip));
    blocks.filter(move |(_, block)| block.count_ones() == count)
}

/// The block in all its rotations and reflections.
pub fn orientations(block: u16) -> impl Iterator<Item = u16> {
    let turns = std::iter::successors(Some(block), |&block| Some(turn(block))).take(4);
    turns.flat_map(|block| [block, mirror(block)])
}
