//! One circuit of about 130 gates for every rule that looks the same when turned or reflected.
//!
//! Each cell's block is reflected until its four edge neighbours stand in one of six standard ways. That leaves
//! 6 x 16 arrangements of edges and corners, and the rule is a polynomial over those.

use super::{Gates, each_term, never, polynomial, terms_for};
use crate::rule::truth::{FULL, Truth};

/// For each way of the edges, the terms of a polynomial in [`Standard::corners`]. A term is a function of the
/// centre and the corners' parity: the exclusive-or of 1, the first, the second and both, by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isotropic([[u8; 8]; 6]);

/// A block after those reflections.
struct Standard<B> {
    /// Of the two axes through the centre: whether either has a live edge cell, and whether both do;
    /// then whether either has two, and whether both do.
    edges: [B; 4],
    parity: B,
    /// With the parity of all four, these decide the corners.
    corners: [B; 3],
}

#[inline(always)]
fn standardise<B: Gates>([nw, n, ne, w, _, e, sw, s, se]: [B; 9]) -> Standard<B> {
    // In these terms a reflection takes four gates, where exchanging two pairs of cells would take eight.
    let (right, bottom) = (ne ^ se, sw ^ se);
    let parity = nw ^ sw ^ right;
    // Left and right change places if the east is alive, and top and bottom if the south is.
    let (right, corner) = (right ^ e & parity, se ^ e & bottom);
    let (bottom, corner) = (bottom ^ s & parity, corner ^ s & right);
    // Rows and columns change places if that brings the fuller axis upright.
    let (any_upright, two_upright, any_level, two_level) = (n | s, n & s, w | e, w & e);
    let differ = right ^ bottom;
    Standard {
        edges: [any_upright | any_level, any_upright & any_level, two_upright | two_level, two_upright & two_level],
        parity,
        corners: [right ^ differ & any_level & !two_upright, differ, corner],
    }
}

impl Isotropic {
    pub fn of(truth: &Truth) -> Self {
        let mut values = [[0u8; 8]; 6];
        for block in (0..=FULL).filter(|&block| truth.get(block)) {
            let cells: [bool; 9] = std::array::from_fn(|place| block >> (8 - place) & 1 == 1);
            let Standard { edges, parity, corners } = standardise(cells);
            let [either, both, either_two, both_two] = edges.map(usize::from);
            let corners = corners.iter().rev().fold(0, |index, &bit| index << 1 | usize::from(bit));
            values[either + both + 2 * either_two + both_two][corners] |=
                1 << (u8::from(cells[4]) + 2 * u8::from(parity));
        }
        // Each way's polynomial only corrects those of the ways that `next` has already counted for it.
        for (way, earlier) in [(5, 4), (4, 3), (3, 1), (2, 1), (1, 0)] {
            values[way] = std::array::from_fn(|index| values[way][index] ^ values[earlier][index]);
        }
        values[4] = std::array::from_fn(|index| values[4][index] ^ values[2][index]);
        let as_sum = |value: u8| {
            let value = value ^ (value & 0b0101) << 1;
            value ^ (value & 0b0011) << 2
        };
        Self(values.map(|values| terms_for(values.map(as_sum))))
    }

    #[inline(always)]
    pub fn next<B: Gates>(&self, block: [B; 9]) -> B {
        let Standard { edges: [either, both, either_two, both_two], parity, corners } = standardise(block);
        // Loading a term from this table is free.
        let (centre, product) = (block[4], block[4] & parity);
        let [a, b, c, d] = [never(centre), !never(centre), centre, !centre];
        let low = [a, b, c, d, a ^ parity, b ^ parity, c ^ parity, d ^ parity];
        let values = [low, each_term!(index => low[index] ^ product)];
        let values = values.as_flattened();
        let two_and_more = self.way(4, corners, values) ^ both_two & self.way(5, corners, values);
        let on_both_axes = self.way(2, corners, values) ^ either_two & two_and_more;
        let on_any = both & on_both_axes ^ either_two & self.way(3, corners, values) ^ self.way(1, corners, values);
        either & on_any ^ self.way(0, corners, values)
    }

    #[inline(always)]
    fn way<B: Gates>(&self, way: usize, corners: [B; 3], values: &[B]) -> B {
        polynomial(corners, each_term!(index => values[usize::from(self.0[way][index] & 15)]))
    }
}
