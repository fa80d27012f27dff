//! One pass over one tile: gather it with its halo, run the generations in cache, store it back.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::bands::{self, Bands, Marks, ROWS};
use super::logic::{self, Logic, Row, each_word};
use crate::rule::circuit::Circuit;
use crate::world::tile::{self, HALO, HEIGHT, MOST_PLANES, Plane, Tile};
use crate::world::tile_map::{Links, TileMap};

/// One of a tile's two copies.
#[derive(Default)]
pub struct Stored {
    /// Not allocated until there is something to store.
    pub planes: Tile,
    /// Every band outside these is empty.
    pub occupied: Marks,
}

/// The tile, its halo, and room for the widest vector to run over the end.
const WINDOW_ROWS: usize = HEIGHT + 2 * HALO + 32;

/// One plane of a tile with its halo. Each generation overwrites the last one row higher up,
/// which is safe in place, so after `g` of them the tile's first row has the index `HALO - g`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Window([[u32; WINDOW_ROWS]; 4]);

impl Window {
    pub const EMPTY: Self = Self([[0; WINDOW_ROWS]; 4]);
}

/// What all the tiles of a pass have in common.
pub struct Kernel<'a> {
    pub map: &'a TileMap,
    pub source: &'a [Stored],
    /// For the pass's first and second generation, and so on in turn.
    pub circuits: [&'a Circuit; 2],
    pub generations: usize,
    pub states: u16,
}

impl Kernel<'_> {
    /// Brings the `awake` bands of `target` up to date, and returns where they changed.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, links: &Links, awake: Bands, windows: &mut [Window], target: &mut Stored) -> Marks {
        let in_grid = (1 << (links.to_bottom_edge as usize).div_ceil(ROWS)) - 1;
        let occupied = self.occupied_window_bands(links);
        let reachable = u32::from(awake) & in_grid & (occupied | occupied >> 1 | occupied >> 2);
        // Window bands count from the halo, one above the tile's.
        let computed = if reachable == 0 { 0..0 } else { bands::span(reachable) };
        if !computed.is_empty() {
            self.gather(simd, links, computed.start..computed.end + 2, windows);
            let needed = computed.start * ROWS + HALO - self.generations..computed.end * ROWS + HALO + self.generations;
            let occupied = bands::span(occupied);
            self.evolve(simd, links, needed, occupied.start * ROWS..occupied.end * ROWS, windows);
        }
        self.store(simd, links, awake, computed, windows, target)
    }

    #[inline(always)]
    fn occupied_window_bands(&self, links: &Links) -> u32 {
        if links.seam != 0 {
            return (1 << (bands::PER_TILE + 2)) - 1;
        }
        // The tile on the left matters only near its right edge, and the reverse.
        let of = |index: usize| u32::from(self.source[links.around[index] as usize].occupied.0[2 - index % 3]);
        let [above, own, below] = [0, 3, 6].map(|first| of(first) | of(first + 1) | of(first + 2));
        above >> (bands::PER_TILE - 1) | own << 1 | (below & 1) << (bands::PER_TILE + 1)
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, links: &Links, window_bands: Range<usize>, windows: &mut [Window]) {
        const ACROSS: u32 = (tile::WIDTH / 4) as u32;
        const PARTS: [Range<usize>; 3] = [0..1, 1..bands::PER_TILE + 1, bands::PER_TILE + 1..bands::PER_TILE + 2];
        for (plane, window) in windows.iter_mut().enumerate() {
            for (part, bands) in PARTS.into_iter().enumerate() {
                let bands = bands.start.max(window_bands.start)..bands.end.min(window_bands.end);
                if bands.is_empty() {
                    continue;
                }
                let [left, own, right] = [0, 1, 2].map(|column| {
                    let stored = &self.source[links.around[part * 3 + column] as usize];
                    if stored.occupied.0[2 - column] == 0 { &Plane::EMPTY } else { &stored.planes[plane] }
                });
                for band in bands {
                    let row = (band + bands::PER_TILE - 1) % bands::PER_TILE * ROWS;
                    for word in 0..4 {
                        let cells = load(simd, &left.0[word], row) >> ACROSS
                            | load(simd, &own.0[word], row)
                            | load(simd, &right.0[word], row) << ACROSS;
                        cells.store_slice(&mut window.0[word][band * ROWS..][..ROWS]);
                    }
                }
            }
            for patch in self.map.patches_of(links) {
                if let Some(source) = self.source[patch.source as usize].planes.get(plane) {
                    patch.apply(source, &mut window.0, HALO as i32);
                }
            }
        }
    }

    /// Runs the generations. The rows that can be trusted shrink by one at each end every time,
    /// and those that can be occupied grow by one. Only rows that are both need computing.
    #[inline(always)]
    fn evolve<S: Simd>(&self, simd: S, links: &Links, trusted: Range<usize>, occupied: Range<usize>, windows: &mut [Window]) {
        for done in 1..=self.generations {
            let rows = trusted.start.max(occupied.start.saturating_sub(2 * done))..occupied.end.min(trusted.end - 2 * done);
            // Its own function gives each loop all the registers.
            match self.circuits[(done - 1) % 2] {
                Circuit::Life => self.generation(simd, &logic::Life, rows.clone(), windows),
                Circuit::Total { terms } => self.generation(simd, &logic::Total(*terms), rows.clone(), windows),
                Circuit::Cells { cells, terms } => self.generation(simd, &logic::Cells { cells, terms }, rows.clone(), windows),
            }
            if self.map.has_dead_edges() && links.around.contains(&0) | self.nears_far_edges(links) {
                windows.iter_mut().for_each(|window| clear_outside_grid(window, links, HALO - done));
            }
        }
    }

    fn nears_far_edges(&self, links: &Links) -> bool {
        (links.to_right_edge as usize) < tile::WIDTH + HALO || (links.to_bottom_edge as usize) < HEIGHT + HALO
    }

    #[inline(always)]
    fn generation<S: Simd>(&self, simd: S, logic: &impl Logic, rows: Range<usize>, windows: &mut [Window]) {
        let Some((alive, ages)) = windows.split_first_mut() else { return };
        let (mut row, end) = (rows.start, rows.end.min(HEIGHT + 2 * HALO));
        if ages.is_empty() {
            while row < end {
                let next = logic.next([alive.load(simd, row), alive.load(simd, row + 1), alive.load(simd, row + 2)]);
                alive.store::<S>(row, next);
                row += S::u32s::LEN;
            }
            return;
        }
        while row < end {
            let middle = alive.load(simd, row + 1);
            let by_rule = logic.next([alive.load(simd, row), middle, alive.load(simd, row + 2)]);
            let next = each_word!(word => {
                let mut bits = [middle[word]; MOST_PLANES - 1];
                for (bits, window) in bits.iter_mut().zip(&*ages) {
                    *bits = window.load(simd, row + 1)[word];
                }
                let alive = logic::age(middle[word], by_rule[word], &mut bits[..ages.len()], self.states - 2);
                for (bits, window) in bits.iter().zip(&mut *ages) {
                    bits.store_slice(&mut window.0[word][row..][..S::u32s::LEN]);
                }
                alive
            });
            alive.store::<S>(row, next);
            row += S::u32s::LEN;
        }
    }

    /// Writes the `computed` bands from the windows. The other awake bands are empty.
    #[inline(always)]
    fn store<S: Simd>(
        &self,
        simd: S,
        links: &Links,
        awake: Bands,
        computed: Range<usize>,
        windows: &mut [Window],
        target: &mut Stored,
    ) -> Marks {
        let computed_bands = ((1u32 << computed.end) - (1 << computed.start)) as Bands;
        for band in bands::ones((awake & !computed_bands & target.occupied.anywhere()).into()) {
            let words = target.planes.iter_mut().flat_map(|plane| &mut plane.0);
            words.for_each(|word| word[band * ROWS..][..ROWS].fill(0));
        }
        let held = target.occupied.anywhere();
        target.occupied.keep_only(!(awake | computed_bands));

        let top = HALO - self.generations;
        if (links.to_bottom_edge as usize) < HEIGHT {
            let words = windows.iter_mut().flat_map(|window| &mut window.0);
            words.for_each(|word| word[top + links.to_bottom_edge as usize..][..ROWS].fill(0));
        }
        let columns = tile::column_mask(0, links.to_right_edge.min(tile::WIDTH as u32).into());
        let before = &self.source[links.around[4] as usize];
        let mut changed = Marks::default();
        for (plane, window) in windows.iter().enumerate() {
            let before = before.planes.get(plane).unwrap_or(&Plane::EMPTY);
            for band in computed.clone() {
                let row = band % bands::PER_TILE * ROWS;
                let cells = each_word!(word => load(simd, &window.0[word], top + row) & columns[word]);
                let differences = each_word!(word => cells[word] ^ load(simd, &before.0[word], row));
                let occupied = union(cells);
                changed.note(band, union(differences));
                target.occupied.note(band, occupied);
                if occupied != 0 || held >> band & 1 == 1 {
                    if target.planes.is_empty() {
                        target.planes = tile::empty(windows.len());
                    }
                    for (word, cells) in target.planes[plane].0.iter_mut().zip(cells) {
                        cells.store_slice(&mut word[row..][..ROWS]);
                    }
                }
            }
        }
        changed
    }
}

impl Window {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, row: usize) -> Row<S::u32s> {
        each_word!(word => S::u32s::from_slice(simd, &self.0[word][row..][..S::u32s::LEN]))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, row: usize, cells: Row<S::u32s>) {
        for (word, cells) in self.0.iter_mut().zip(cells) {
            cells.store_slice(&mut word[row..][..S::u32s::LEN]);
        }
    }
}

/// One word of the band that starts at `row`.
#[inline(always)]
fn load<S: Simd>(simd: S, word: &[u32], row: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &word[row..][..ROWS])
}

/// All the words of a band, ORed together.
#[inline(always)]
fn union<S: Simd>([a, b, c, d]: Row<u32x8<S>>) -> u32 {
    (a | b | c | d).to_array().into_iter().fold(0, |union, word| union | word)
}

/// `top` is the index of the tile's first row.
#[inline(always)]
fn clear_outside_grid(window: &mut Window, links: &Links, top: usize) {
    let left = if links.around[3] == 0 { 0 } else { -(HALO as i64) };
    for (word, mask) in window.0.iter_mut().zip(tile::column_mask(left, links.to_right_edge.into())) {
        if mask != u32::MAX {
            word[..HEIGHT + 2 * HALO].iter_mut().for_each(|bits| *bits &= mask);
        }
        if links.around[1] == 0 {
            word[..top].fill(0);
        }
        word[top + links.to_bottom_edge as usize..][..HALO].fill(0);
    }
}
