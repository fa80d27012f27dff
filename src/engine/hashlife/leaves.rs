//! Where the recursion ends: four leaves run for up to 8 generations, in vector registers.

use std::sync::{Mutex, PoisonError};

use fearless_simd::prelude::*;
use fearless_simd::{Level as Vectors, dispatch, u8x32, u32x8, u64x4};

use super::chips::Chips;
use crate::error::invalid;
use crate::rule::Method;
use crate::rule::logic::program::Program;
use crate::rule::logic::sheet::{Cells, CellsMut, Sheet};
use crate::rule::logic::{Row, counting, each_word};
use crate::world::tile::MOST_BITPLANES;
use crate::world::tree::{Forest, Quarters, leaf};
use crate::{Result, Rule};

/// Life cannot reach the middle leaf from outside the four in so many generations.
pub const MOST_GENERATIONS: u32 = leaf::SIDE as u32 / 2;

/// All that HashLife knows of a rule.
pub struct LeafRule {
    vectors: Vectors,
    program: Program,
    /// For a lookup: one for each thread, and one for the caller.
    chips: Vec<Mutex<Chips>>,
}

/// One bitplane of 32 x 32 cells. Each vector is a word of the tiles' layout, with a byte for each row.
/// The logic's shifts carry bits from row to row, but only into the outermost columns, which are not kept.
type Block<S> = Row<u32x8<S>>;

/// All the bitplanes, and a spare one. A vector holds all their rows.
struct Blocks<'a, S: Simd> {
    all: &'a mut [Block<S>; MOST_BITPLANES + 1],
    has_rows: bool,
}

impl<S: Simd> Cells<u32x8<S>> for Blocks<'_, S> {
    #[inline(always)]
    fn load(&self, row: usize, bitplane: usize) -> Block<S> {
        match (row, self.all[bitplane]) {
            (0, block) => block,
            (1, block) => each_word!(word => raised::<S, 1>(block[word])),
            (_, block) => each_word!(word => raised::<S, 2>(block[word])),
        }
    }
}

impl<S: Simd> CellsMut<u32x8<S>> for Blocks<'_, S> {
    #[inline(always)]
    fn store(&mut self, bitplane: usize, cells: Block<S>) {
        self.all[bitplane] = cells;
    }
}

impl<S: Simd> Sheet<u32x8<S>> for Blocks<'_, S> {
    #[inline(always)]
    fn restarted(&mut self) -> impl Sheet<u32x8<S>> {
        Blocks { all: &mut *self.all, has_rows: true }
    }

    #[inline(always)]
    fn has_rows(&self) -> bool {
        self.has_rows
    }

    #[inline(always)]
    fn move_down(&mut self) {
        self.has_rows = false;
    }
}

impl LeafRule {
    pub fn new(rule: &Rule, vectors: Vectors) -> Result<Self> {
        match rule.method() {
            Method::Near(program) => {
                let chips = (0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect();
                Ok(Self { vectors, program, chips })
            }
            Method::Ranged(..) => Err(invalid!("HashLife cannot run Larger than Life")),
        }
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
        if let Program::Lookup(lookup) = self.program {
            let thread = rayon::current_thread_index().map_or(0, |index| index + 1) % self.chips.len();
            let mut chips = self.chips[thread].lock().unwrap_or_else(PoisonError::into_inner);
            return dispatch!(self.vectors, _ => for &leaves in blocks {
                chips.run(lookup, forest, leaves, generations, out)
            });
        } else if !self.program.is_life() {
            return self.run_any(forest, blocks, generations, odd, out);
        }
        dispatch!(self.vectors, simd => {
            for &leaves in blocks {
                let mut block = gather(simd, forest, leaves, 0);
                for _ in 0..generations {
                    block = counting::life(rows_around(block));
                }
                out.push(middle(block, generations));
            }
        });
    }

    fn run_any(
        &self,
        forest: &Forest,
        blocks: &[Quarters],
        generations: u32,
        odd: bool,
        out: &mut Vec<leaf::Bitplane>,
    ) {
        dispatch!(self.vectors, simd => {
            let none = u32x8::splat(simd, 0);
            let mut workspace = self.program.workspace(none);
            let mut sheet = Blocks { all: &mut [[none; 4]; MOST_BITPLANES + 1], has_rows: true };
            for &leaves in blocks {
                for bitplane in 0..forest.bitplanes {
                    sheet.store(bitplane, gather(simd, forest, leaves, bitplane));
                }
                self.program.prepare(simd, &mut sheet);
                for done in 0..generations {
                    self.program.step(simd, odd != (done % 2 == 1), &mut sheet, &mut workspace);
                }
                for &block in &sheet.all[..forest.bitplanes] {
                    out.push(middle(block, generations));
                }
            }
        });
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
