//! Where the recursion ends: four leaves run for up to 8 generations, in vector registers.

use fearless_simd::prelude::*;
use fearless_simd::{Level as Vectors, dispatch, u8x32, u32x8, u64x4};

use crate::Rule;
use crate::rule::circuit::Circuit;
use crate::rule::logic::{self, Logic, Row, each_word};
use crate::world::tile::MOST_BITPLANES;
use crate::world::tree::{Forest, Quarters, leaf};

/// Life cannot reach the middle leaf from outside the four in so many generations.
pub const MOST_GENERATIONS: u32 = leaf::SIDE as u32 / 2;

/// All that HashLife knows of a rule.
pub struct LeafRule {
    vectors: Vectors,
    /// For even and odd generations.
    circuits: [Circuit; 2],
    states: u16,
}

/// One bitplane of 32 x 32 cells. Each vector is a word of the tiles' layout, with a byte for each row.
/// The logic's shifts carry bits from row to row, but only into the outermost columns, which are not kept.
type Block<S> = Row<u32x8<S>>;

impl LeafRule {
    pub fn new(rule: &Rule, vectors: Vectors) -> Self {
        Self { vectors, circuits: rule.circuits(), states: rule.states() }
    }

    /// Appends the bitplanes of the leaf at the middle of each of the `blocks`, so many generations later.
    pub fn run(
        &self,
        forest: &Forest,
        blocks: &[Quarters],
        generations: u32,
        odd: bool,
        out: &mut Vec<leaf::Bitplane>,
    ) {
        let circuits = [&self.circuits[usize::from(odd)], &self.circuits[usize::from(!odd)]];
        dispatch!(self.vectors, simd => {
            if let ([Circuit::Life, Circuit::Life], 2) = (circuits, self.states) {
                for &leaves in blocks {
                    let mut block = gather(simd, forest, leaves, 0);
                    for _ in 0..generations {
                        block = logic::Life.next(rows_around(block));
                    }
                    out.push(middle(block, generations));
                }
            } else {
                self.run_any(simd, forest, blocks, generations, circuits, out);
            }
        });
    }

    #[inline(always)]
    fn run_any<S: Simd>(
        &self,
        simd: S,
        forest: &Forest,
        blocks: &[Quarters],
        generations: u32,
        circuits: [&Circuit; 2],
        out: &mut Vec<leaf::Bitplane>,
    ) {
        let never = u32x8::splat(simd, 0);
        let (mut signals, mut bitplanes) = (logic::signals_for(circuits, never), [[never; 4]; MOST_BITPLANES]);
        let bitplanes = &mut bitplanes[..forest.bitplanes];
        for &leaves in blocks {
            for (bitplane, block) in bitplanes.iter_mut().enumerate() {
                *block = gather(simd, forest, leaves, bitplane);
            }
            let Some((alive, ages)) = bitplanes.split_first_mut() else { return };
            for done in 0..generations as usize {
                let rows = rows_around(*alive);
                *alive = match circuits[done % 2] {
                    Circuit::Life => logic::Life.next(rows),
                    Circuit::Total(terms) => logic::Total(*terms).next(rows),
                    Circuit::Diagram(diagram) => logic::Choices { diagram, signals: &mut signals }.next(rows),
                };
                for word in 0..if ages.is_empty() { 0 } else { 4 } {
                    let mut bits = [never; MOST_BITPLANES - 1];
                    for (bits, block) in bits.iter_mut().zip(&*ages) {
                        *bits = raised::<S, 1>(block[word]);
                    }
                    alive[word] = logic::age(rows[1][word], alive[word], &mut bits[..ages.len()], self.states - 2);
                    for (bits, block) in bits.iter().zip(&mut *ages) {
                        block[word] = *bits;
                    }
                }
            }
            for &block in &*bitplanes {
                out.push(middle(block, generations));
            }
        }
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, forest: &Forest, leaves: Quarters, bitplane: usize) -> Block<S> {
    const LOW: u32 = 0x0f0f_0f0f;
    let [nw, ne, sw, se] = each_word!(quarter => forest.bitplane(leaves[quarter], bitplane));
    each_word!(word => {
        let half = word & 2;
        let west: u32x8<S> = u64x4::load_array(simd, [nw[half], nw[half + 1], sw[half], sw[half + 1]]).bitcast();
        let east: u32x8<S> = u64x4::load_array(simd, [ne[half], ne[half + 1], se[half], se[half + 1]]).bitcast();
        if word == half { west & LOW | (east & LOW) << 4 } else { west >> 4 & LOW | east & !LOW }
    })
}

/// The rows above, at and below each row but the first. So each generation moves the cells up by one.
#[inline(always)]
fn rows_around<S: Simd>(block: Block<S>) -> [Block<S>; 3] {
    [block, each_word!(word => raised::<S, 1>(block[word])), each_word!(word => raised::<S, 2>(block[word]))]
}

#[inline(always)]
fn raised<S: Simd, const ROWS: usize>(word: u32x8<S>) -> u32x8<S> {
    word.bitcast::<u8x32<S>>().rotate_elements_left::<ROWS>().bitcast()
}

#[inline(always)]
fn middle<S: Simd>([a, b, c, d]: Block<S>, generations: u32) -> leaf::Bitplane {
    const LOW: u32 = 0x0f0f_0f0f;
    let top = (MOST_GENERATIONS - generations) as usize;
    let halves = [a >> 2 & LOW | b << 2 & !LOW, c >> 2 & LOW | d << 2 & !LOW];
    let mut rows = [[0u8; leaf::SIDE]; 2];
    for (rows, half) in rows.iter_mut().zip(halves) {
        rows.copy_from_slice(&half.bitcast::<u8x32<S>>().as_slice()[top..][..leaf::SIDE]);
    }
    bytemuck::cast(rows)
}
