//! Which bands of which tiles must wake for the next pass.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use super::bands::{self, Bands, Marks};
use crate::world::tile_map::{Slot, TileMap, VOID};

/// A set of slots that many threads may add to.
#[derive(Default)]
pub struct SlotSet(Vec<AtomicU64>);

impl SlotSet {
    pub fn reserve(&mut self, slots: usize) {
        self.0.resize_with(slots.div_ceil(64), AtomicU64::default);
    }

    #[inline(always)]
    pub fn insert(&self, slot: Slot) {
        let (word, bit) = (&self.0[slot as usize / 64], 1 << (slot % 64));
        // Looking first keeps the cache line shared between threads.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Empties the set, in rising order.
    pub fn drain(&mut self) -> impl Iterator<Item = usize> {
        let words = self.0.iter_mut().map(AtomicU64::get_mut).enumerate().filter(|(_, bits)| **bits != 0);
        words.flat_map(|(index, bits)| bands::ones(std::mem::take(bits)).map(move |bit| index * 64 + bit))
    }
}

#[derive(Default)]
pub struct Alarms {
    tiles: SlotSet,
    bands: Vec<AtomicU16>,
}

impl Alarms {
    pub fn reserve(&mut self, slots: usize) {
        self.tiles.reserve(slots);
        self.bands.resize_with(slots, AtomicU16::default);
    }

    #[inline(always)]
    pub fn wake(&self, slot: Slot, bands: Bands) {
        let awake = &self.bands[slot as usize];
        if bands != 0 && slot != VOID && bands & !awake.load(Relaxed) != 0 && awake.fetch_or(bands, Relaxed) == 0 {
            self.tiles.insert(slot);
        }
    }

    /// Wakes every band that a change in `slot` can reach within a pass.
    #[inline(always)]
    pub fn wake_around(&self, map: &TileMap, slot: Slot, changed: Marks) {
        let links = &map.links[slot as usize];
        for (column, changed) in changed.0.into_iter().enumerate() {
            self.wake(links.around[column], changed << (bands::PER_TILE - 1));
            self.wake(links.around[column + 3], changed << 1 | changed | changed >> 1);
            self.wake(links.around[column + 6], changed >> (bands::PER_TILE - 1));
        }
        // Across a seam, tiles read from each other, so this one's sources are also its readers.
        map.patches_of(links).iter().for_each(|patch| self.wake(patch.source, bands::ALL));
    }

    pub fn awake_tiles(&mut self) -> usize {
        self.tiles.0.iter_mut().map(|bits| bits.get_mut().count_ones() as usize).sum()
    }

    /// Each awake slot with its bands, in rising order. All are asleep afterwards.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, Bands)> {
        self.tiles.drain().map(|slot| (slot, std::mem::take(self.bands[slot].get_mut())))
    }
}
