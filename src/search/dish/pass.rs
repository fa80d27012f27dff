//! One pass over a dish: four generations of all that is awake.
//!
//! A *window* is two bands of a strip with their halo: 32 x 32 cells, of which the inner 24 x 24 come out right.
//! Windows start at whichever band is awake. With AVX-512, two run side by side.

use std::hash::{Hash, Hasher};

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use rustc_hash::FxHasher;

use super::Field;
use super::bands::{BAND_HEIGHT, BANDS, STRIP_WIDTH, STRIPS};
use super::lanes::{Abreast, Judge, Lanes, lanes};
use super::layers::{HALO, INTERIOR, TRAIL};
use crate::rule::logic::each_word;
use crate::world::ones;

pub const GENERATIONS: u64 = HALO as u64;
const INNER_LANES: [u32; 8] = [0, !0, !0, !0, !0, !0, !0, 0];

/// For each mask of a window's lanes, the bands that lie within so many lanes of them, from the one above the window.
const fn bands_within(reach: usize) -> [u8; 256] {
    let (mut table, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        let (lanes, lane) = (index / 8, index % 8);
        if lanes >> lane & 1 == 1 && lane > 0 && lane < 7 {
            table[lanes] |= 1 << ((lane + 2 - reach) / 3) | 1 << ((lane + 2 + reach) / 3);
        }
        index += 1;
    }
    table
}
const BANDS_HOLDING: [u8; 256] = bands_within(0);
const BANDS_WOKEN: [u8; 256] = bands_within(1);

/// A strip, and the first band.
#[derive(Clone, Copy, Hash)]
pub struct Window(u8, u8);

impl Window {
    /// The strip to its left (0), its own (1), or the one to its right (2).
    #[inline(always)]
    fn beside(self, side: usize) -> usize {
        (usize::from(self.0) + side + STRIPS - 1) % STRIPS
    }

    #[inline(always)]
    fn first_word(self) -> usize {
        usize::from(self.1) % BANDS * BAND_HEIGHT / 4
    }

    /// Moves bits of [`bands_within`] to their places in the strip.
    #[inline(always)]
    fn place(self, bands: u8) -> u64 {
        u64::from(bands).wrapping_shl(u32::from(self.1).wrapping_sub(1))
    }
}

impl Field {
    /// With `TRACES`, it adds to the trail. Fails if what is awake has reached the rim.
    #[inline(always)]
    pub fn pass<S: Simd, V: Abreast<S>, const TRACES: bool>(
        &mut self,
        simd: S,
        rule: &mut impl Judge<Lanes<S, V>>,
    ) -> Option<()> {
        let (from, to) = (self.layer & 1, !self.layer & 1);
        let strips = self.awake[from].strips;
        self.list_windows()?;
        let zero = V::splat(simd, 0);
        let interior = u32x8::from_slice(simd, &INNER_LANES) & u32x8::splat(simd, INTERIOR);
        let interior = V::joined([interior; 2]);
        // Not neighbours in the list, since one's stores would hold up the other's.
        let apart = if V::WINDOWS == 2 { self.windows.len() / 2 } else { 0 };
        for first in 0..self.windows.len() - apart {
            let pair = [self.windows[first], self.windows[first + apart]];
            let before = each_word!(list => self.load::<S, V>(simd, pair, 1, from, list));
            let mut cells = each_word!(list => {
                let (left, right) = (self.load::<S, V>(simd, pair, 0, from, list), self.load::<S, V>(simd, pair, 2, from, list));
                lanes(left >> STRIP_WIDTH as u32 | before[list] | right << STRIP_WIDTH as u32)
            });
            let mut trail = cells;
            for generation in 0..GENERATIONS as usize {
                trail = each_word!(list => trail[list] | cells[list]);
                let (west, east) =
                    (each_word!(list => lanes(cells[list].0 << 1)), each_word!(list => lanes(cells[list].0 >> 1)));
                cells = rule.next([west, cells, east], generation);
            }
            let (mut changed, mut any, mut any_trail) = (zero, zero, zero);
            for list in 0..4 {
                let after = cells[list].0 & interior;
                (changed, any) = (changed | after ^ before[list], any | after);
                self.store(simd, pair, to, list, after);
                if TRACES {
                    let trail = (trail[list].0 | self.load::<S, V>(simd, pair, 1, TRAIL, list)) & interior;
                    any_trail |= trail;
                    self.store(simd, pair, TRAIL, list, trail);
                }
            }
            changed &= interior;
            let [left, right] = [0xf << HALO, 0xf << STRIP_WIDTH];
            let (left, right) = (changed & V::splat(simd, left), changed & V::splat(simd, right));
            let (woken, occupied, traced) = (
                [lanes_in(simd, left), lanes_in(simd, changed), lanes_in(simd, right)],
                lanes_in(simd, any),
                lanes_in(simd, any_trail),
            );
            for (half, window) in pair.into_iter().enumerate().take(V::WINDOWS) {
                for (side, changed) in woken.into_iter().enumerate() {
                    self.awake[to].in_strip[window.beside(side)] |= window.place(BANDS_WOKEN[changed[half]]);
                }
                let own = &mut self.occupied.in_strip[window.beside(1)];
                *own = *own & !window.place(0b110) | window.place(BANDS_HOLDING[occupied[half]]);
                if TRACES {
                    self.traced.add(window.beside(1), window.place(BANDS_HOLDING[traced[half]]));
                }
            }
        }
        self.layer = to;
        self.awake[to].recount(strips << 1 | strips | strips >> 1);
        self.occupied.recount(strips);
        Some(())
    }

    /// Of the last pass's windows, and the cells that they hold now.
    pub fn hash(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for &window in &self.windows {
            window.hash(&mut hasher);
            self.layers.0[window.beside(1)][self.layer]
                .iter()
                .for_each(|list| list[window.first_word()..][..8].hash(&mut hasher));
        }
        hasher.finish()
    }

    /// Covers what is awake, and puts that to sleep.
    #[inline(always)]
    fn list_windows(&mut self) -> Option<()> {
        let (awake, mut heights) = (&mut self.awake[self.layer & 1], 0);
        self.windows.clear();
        for strip in ones(awake.strips) {
            let mut bands = awake.in_strip[strip];
            heights |= bands;
            while bands != 0 {
                self.windows.push(Window(strip as u8, bands.trailing_zeros() as u8));
                bands &= (bands & bands.wrapping_neg()).wrapping_mul(4).wrapping_neg();
            }
        }
        let is_within_rim = heights & (1 | 3 << (BANDS - 2)) == 0 && awake.strips & (1 | 1 << (STRIPS - 1)) == 0;
        is_within_rim.then(|| awake.clear())
    }

    #[inline(always)]
    fn load<S: Simd, V: Abreast<S>>(&self, simd: S, [a, b]: [Window; 2], side: usize, layer: usize, list: usize) -> V {
        let words = |window: Window| &self.layers.0[window.beside(side)][layer][list][window.first_word()..][..8];
        V::joined([u32x8::from_slice(simd, words(a)), u32x8::from_slice(simd, words(b))])
    }

    /// The outer lanes are other windows' rows, and stay as they are.
    #[inline(always)]
    fn store<S: Simd, V: Abreast<S>>(&mut self, simd: S, pair: [Window; 2], layer: usize, list: usize, words: V) {
        let (inner, words) = (u32x8::from_slice(simd, &INNER_LANES), words.parted());
        for half in 0..V::WINDOWS {
            let place = &mut self.layers.0[pair[half].beside(1)][layer][list][pair[half].first_word()..][..8];
            (words[half] & inner | u32x8::from_slice(simd, place) & !inner).store_slice(place);
        }
    }
}

/// For each window, a mask of the lanes that are not zero.
#[inline(always)]
fn lanes_in<S: Simd, V: Abreast<S>>(simd: S, words: V) -> [usize; 2] {
    let lanes = !words.simd_eq(V::splat(simd, 0)).to_bitmask() as usize;
    [lanes & 0xff, lanes >> 8 & 0xff]
}
