//! One pass over one tile: gather it with its halo, run the generations in cache, store it back.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::bands::{self, Bands, Marker, Marks, ROWS};
use super::window::{Window, Windows};
use crate::memory;
use crate::rule::logic::program::{Program, Workspace};
use crate::rule::logic::{Row, each_word};
use crate::world::tile::{self, Bitplane, HALO, HEIGHT, Tile};
use crate::world::tile_map::{Links, TileMap, VOID};

/// One of a tile's two copies.
#[derive(Default)]
pub struct Stored {
    /// Not allocated until there is something to store.
    pub bitplanes: Tile,
    /// Every band outside these is empty.
    pub occupied: Marks,
}

/// One tile's part in a pass.
pub struct Job<'a> {
    pub links: &'a Links,
    pub awake: Bands,
    /// The result.
    pub changed: Marks,
    pub target: &'a mut Stored,
}

/// A thread's working memory.
pub struct Scratch<S: Simd> {
    /// One for each bitplane, and perhaps one for [`Program::needs_spare`].
    windows: Vec<Window>,
    workspace: Workspace<S::u32s>,
}

/// What all the tiles of a pass have in common.
pub struct PassPlan<'a> {
    pub map: &'a TileMap,
    pub source: &'a [Stored],
    pub program: &'a Program,
    /// Whether the pass starts on an odd generation.
    pub odd: bool,
    /// How many are computed.
    pub generations: usize,
    pub looks_ahead: bool,
    pub bitplanes: usize,
}

impl PassPlan<'_> {
    #[inline(always)]
    pub fn scratch<S: Simd>(&self, simd: S) -> Scratch<S> {
        let windows = vec![Window::EMPTY; self.bitplanes + usize::from(self.program.needs_spare())];
        Scratch { windows, workspace: self.program.workspace(S::u32s::splat(simd, 0)) }
    }

    /// Brings a tile's awake bands up to date, and returns where they changed.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, job: &mut Job, upcoming: &[Job], scratch: &mut Scratch<S>) -> Marks {
        let Job { links, awake, .. } = *job;
        let in_grid = (1 << (links.to_bottom_edge as usize).div_ceil(ROWS)) - 1;
        let occupied = self.occupied_window_bands(links);
        let reachable = u32::from(awake) & in_grid & (occupied | occupied >> 1 | occupied >> 2);
        // Window bands count from the halo, one above the tile's.
        let computed = if reachable == 0 { 0..0 } else { bands::span(reachable) };
        clear_stale_bands(awake, &computed, job.target);
        if computed.is_empty() {
            return Marks::default();
        }
        self.gather(simd, links, computed.start..computed.end + 2, &mut scratch.windows[..self.bitplanes]);
        let gathered = computed.start * ROWS..(computed.end + 2) * ROWS;
        self.program.prepare(simd, &mut Windows { simd, all: &mut scratch.windows, rows: gathered });
        let needed = computed.start * ROWS + HALO - self.generations..computed.end * ROWS + HALO + self.generations;
        let occupied = occupied_rows(
            simd,
            &scratch.windows[..self.bitplanes],
            bands::span(occupied & ((4 << computed.end) - (1 << computed.start))),
        );
        let ahead = self.bitplanes_ahead(upcoming);
        for done in 1..self.generations + 1 {
            for bitplane in ahead {
                // An eighth at a time, so that the requests do not queue up.
                bitplane.iter().for_each(|bitplane| {
                    prefetch(&bitplane.0[(done - 1) / 2 % 4][(done - 1) % 2 * HEIGHT / 2..][..HEIGHT / 2])
                });
            }
            // The rows that can be trusted shrink by one at each end every time, and those that
            // can be occupied grow by one. Only rows that are both need computing.
            let rows =
                needed.start.max(occupied.start.saturating_sub(2 * done))..occupied.end.min(needed.end - 2 * done);
            self.evolve(simd, links, done, rows, scratch);
            if self.looks_ahead && done == 1 {
                let windows = &mut scratch.windows[..self.bitplanes];
                self.take::<S, true, false>(simd, links, done, computed.clone(), windows, job.target);
            }
        }
        let windows = &mut scratch.windows[..self.bitplanes];
        match self.looks_ahead {
            true => self.take::<S, false, true>(simd, links, self.generations, computed, windows, job.target),
            false => self.take::<S, true, true>(simd, links, self.generations, computed, windows, job.target),
        }
    }

    #[inline(always)]
    fn occupied_window_bands(&self, links: &Links) -> u32 {
        if links.seam != 0 {
            return (1 << (bands::PER_TILE + 2)) - 1;
        }
        // The tile on the left matters only near its right edge, and the reverse.
        let mut rows = [0; 3];
        for (index, &slot) in links.around.iter().enumerate() {
            rows[index / 3] |= u32::from(self.source[slot as usize].occupied.0[2 - index % 3]);
        }
        let [above, own, below] = rows;
        above >> (bands::PER_TILE - 1) | own << 1 | (below & 1) << (bands::PER_TILE + 1)
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, links: &Links, window_bands: Range<usize>, windows: &mut [Window]) {
        const ACROSS: u32 = (tile::WIDTH / 4) as u32;
        const PARTS: [Range<usize>; 3] = [0..1, 1..bands::PER_TILE + 1, bands::PER_TILE + 1..bands::PER_TILE + 2];
        for (bitplane, window) in windows.iter_mut().enumerate() {
            for (part, bands) in PARTS.into_iter().enumerate() {
                let bands = bands.start.max(window_bands.start)..bands.end.min(window_bands.end);
                if bands.is_empty() {
                    continue;
                }
                let mut sources = [&Bitplane::EMPTY; 3];
                for (column, source) in sources.iter_mut().enumerate() {
                    let stored = &self.source[links.around[part * 3 + column] as usize];
                    if stored.occupied.0[2 - column] != 0 {
                        *source = &stored.bitplanes[bitplane];
                    }
                }
                let [left, own, right] = sources;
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
                if let Some(source) = self.source[patch.source as usize].bitplanes.get(bitplane) {
                    patch.apply(source, &mut window.0, HALO as i32);
                }
            }
        }
    }

    /// Computes `rows` of the generation that makes `done`.
    #[inline(always)]
    fn evolve<S: Simd>(&self, simd: S, links: &Links, done: usize, rows: Range<usize>, scratch: &mut Scratch<S>) {
        let Scratch { windows, workspace } = scratch;
        if let ([alive], true) = (&mut windows[..], self.program.is_life()) {
            alive.run_life(simd, rows);
        } else {
            self.program.step(simd, self.odd == (done % 2 == 1), &mut Windows { simd, all: windows, rows }, workspace);
        }
        if self.map.has_dead_edges() && (links.around.contains(&VOID) || self.nears_far_edges(links)) {
            windows.iter_mut().for_each(|window| clear_outside_grid(window, links, HALO - done));
        }
    }

    /// What the next job will find outside the cache, if the world is busy. Asks for the small parts at once.
    #[inline(always)]
    fn bitplanes_ahead<'a>(&'a self, upcoming: &'a [Job]) -> [Option<&'a Bitplane>; 2] {
        let Some(next) = upcoming.first().filter(|next| next.awake.count_ones() > 8) else { return [None; 2] };
        let bitplane = |index: usize| self.source[next.links.around[index] as usize].bitplanes.first();
        for (index, row) in [(2, HEIGHT - ROWS), (8, 0)] {
            bitplane(index).iter().flat_map(|bitplane| &bitplane.0).for_each(|word| prefetch(&word[row..][..ROWS]));
        }
        [bitplane(5), next.target.bitplanes.first()]
    }

    fn nears_far_edges(&self, links: &Links) -> bool {
        (links.to_right_edge as usize) < tile::WIDTH + HALO || (links.to_bottom_edge as usize) < HEIGHT + HALO
    }

    /// Takes the `computed` bands from the windows after `done` generations: it `STORES` them in `target`,
    /// or `COMPARES` them with the start and returns where they differ, or both.
    #[inline(always)]
    fn take<S: Simd, const STORES: bool, const COMPARES: bool>(
        &self,
        simd: S,
        links: &Links,
        done: usize,
        computed: Range<usize>,
        windows: &mut [Window],
        target: &mut Stored,
    ) -> Marks {
        if target.bitplanes.is_empty() {
            target.bitplanes = tile::empty(windows.len());
        }
        let (top, bottom_edge) = (HALO.saturating_sub(done), links.to_bottom_edge as usize);
        if COMPARES && bottom_edge < HEIGHT {
            let words = windows.iter_mut().flat_map(|window| &mut window.0);
            words.for_each(|word| word[top + bottom_edge..][..ROWS].fill(0));
        }
        let columns = tile::column_mask(0, links.to_right_edge.min(tile::WIDTH as u32).into());
        let before = &self.source[links.slot() as usize];
        let mut changed = Marks::default();
        for (bitplane, (window, after)) in windows.iter().zip(&mut target.bitplanes).enumerate() {
            let before = before.bitplanes.get(bitplane).unwrap_or(&Bitplane::EMPTY);
            let (mut differing, mut occupied) = (Marker::new(simd), Marker::new(simd));
            for band in computed.clone().rev() {
                let row = band % bands::PER_TILE * ROWS;
                let cells = each_word!(word => load(simd, &window.0[word], top + row) & columns[word]);
                if COMPARES {
                    differing.push(union(each_word!(word => cells[word] ^ load(simd, &before.0[word], row))));
                }
                if STORES {
                    occupied.push(union(cells));
                    each_word!(word => cells[word].store_slice(&mut after.0[word][row..][..ROWS]));
                }
            }
            differing.add_to(&mut changed, computed.start);
            occupied.add_to(&mut target.occupied, computed.start);
            if !COMPARES && bottom_edge < HEIGHT {
                // The windows must keep what lies beyond the edge, for the generation to come.
                after.0.iter_mut().for_each(|word| word[bottom_edge..].fill(0));
            }
        }
        changed
    }
}

/// Empties the `awake` bands that will not be `computed`, and forgets what any of them held.
#[inline(always)]
fn clear_stale_bands(awake: Bands, computed: &Range<usize>, target: &mut Stored) {
    let computed = ((1u32 << computed.end) - (1 << computed.start)) as Bands;
    for band in bands::ones((awake & !computed & target.occupied.anywhere()).into()) {
        let words = target.bitplanes.iter_mut().flat_map(|bitplane| &mut bitplane.0);
        words.for_each(|word| word[band * ROWS..][..ROWS].fill(0));
    }
    target.occupied.0.iter_mut().for_each(|bands| *bands &= !(awake | computed));
}

/// One word of the band that starts at `row`.
#[inline(always)]
fn load<S: Simd>(simd: S, word: &[u32], row: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &word[row..][..ROWS])
}

#[inline(always)]
fn union<S: Simd>([a, b, c, d]: Row<u32x8<S>>) -> u32x8<S> {
    a | b | c | d
}

/// The rows of the windows' `bands`, less the empty ones at the top of the first and the bottom of the last.
#[inline(always)]
fn occupied_rows<S: Simd>(simd: S, windows: &[Window], bands: Range<usize>) -> Range<usize> {
    let [window] = windows else { return bands.start * ROWS..bands.end * ROWS };
    let [first, last] = [bands.start * ROWS, (bands.end - 1) * ROWS];
    let empty_in_first = union(each_word!(word => load(simd, &window.0[word], first))).simd_eq(0).to_bitmask() as u8;
    let empty_in_last = union(each_word!(word => load(simd, &window.0[word], last))).simd_eq(0).to_bitmask() as u8;
    first + empty_in_first.trailing_ones() as usize..last + ROWS - empty_in_last.leading_ones() as usize
}

/// `top` is the index of the tile's first row.
#[inline(always)]
fn clear_outside_grid(window: &mut Window, links: &Links, top: usize) {
    let left = if links.around[3] == VOID { 0 } else { -(HALO as i64) };
    for (word, mask) in window.0.iter_mut().zip(tile::column_mask(left, links.to_right_edge.into())) {
        if mask != u32::MAX {
            word[..HEIGHT + 2 * HALO].iter_mut().for_each(|bits| *bits &= mask);
        }
        if links.around[1] == VOID {
            word[..top].fill(0);
        }
        word[top + links.to_bottom_edge as usize..][..HALO].fill(0);
    }
}

/// Asks for `words` to be brought into the cache.
#[inline(always)]
fn prefetch(words: &[u32]) {
    for line in words.chunks(16) {
        memory::prefetch(line.as_ptr());
    }
}
