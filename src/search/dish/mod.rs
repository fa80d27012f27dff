//! A small, sparse world in which one soup after another runs until it rests. `shaders/search` is its twin.
//! A soup that outgrows it is left to the general engine.

mod bands;
mod lanes;
mod layers;
mod pass;
mod ships;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use rustc_hash::FxHashMap;

use self::bands::{BAND_HEIGHT, BANDS, Bands, STRIP_WIDTH, STRIPS};
use self::lanes::{Abreast, AnyRule, Judge, Lanes, Life, program_for};
use self::layers::{HALO, LARGEST_CLUSTER, Layers, TRAIL};
use self::pass::{GENERATIONS, Window};
pub use self::ships::{LEAD_TO_STAY, LOOK_INTERVAL};
use super::fleet::Fleet;
use crate::census::law::Law;
use crate::census::piece::{CONTACT, Piece};
use crate::census::survey::{Mark, flood};
use crate::rule::logic::program::{Program, apart};
use crate::world::ones;
use crate::world::paving::Paving;
use crate::{Point, Rect, Topology};

const ALL_CELLS: Rect = Rect::new(Point::new(0, 0), (STRIPS * STRIP_WIDTH) as i64, (BANDS * BAND_HEIGHT) as i64);
/// Where a soup's origin lies. A soup with no symmetry is then in the middle of one window.
pub const CENTRE: Point = Point::new(ALL_CELLS.end.x / 2 + HALO as i64, ALL_CELLS.end.y / 2 + HALO as i64);
const LAST_GENERATION: u64 = 100_000;
/// A soup that needs more in one pass has most likely exploded.
const MOST_WINDOWS: usize = 1000;

/// All that a dish holds.
pub struct Field {
    layers: Layers,
    /// The one that holds the present generation.
    layer: usize,
    /// For each layer, what may change in the pass that reads it. The rest is the same in both.
    awake: [Bands; 2],
    /// What has any cells now, and what has any in the trail.
    occupied: Bands,
    traced: Bands,
    /// Those of the last pass.
    windows: Vec<Window>,
    pub generation: u64,
    /// Those that have been lifted out.
    pub ships: Vec<Piece>,
}

/// Cells at rest that are not in contact with any others.
pub enum Cluster<'a> {
    Small(&'a [u32]),
    Large(&'a [Point]),
}

pub struct Dish {
    pub field: Field,
    program: Program,
    vectors: Level,
}

impl Dish {
    pub fn new(law: &Law) -> Self {
        let [even, odd, occupied, traced] = [Bands::NONE; 4];
        let (windows, ships) = Default::default();
        let field = Field {
            layers: Layers::new(),
            layer: 0,
            awake: [even, odd],
            occupied,
            traced,
            windows,
            generation: 0,
            ships,
        };
        Self { field, program: program_for(law), vectors: Level::new() }
    }

    /// Runs until what is left seems to repeat, and then for one more period, of which it keeps a trail.
    /// Gives that period in generations, or `None` if the soup is too much for a dish.
    pub fn settle(&mut self, fleet: &Fleet) -> Option<u64> {
        let (field, program) = (&mut self.field, &self.program);
        macro_rules! settle {
            ($simd:ident, $vector:ident, $life:expr) => {
                if program.is_life() {
                    apart(
                        $simd,
                        #[inline(always)]
                        || field.settle::<_, $vector<_>>($simd, $life, fleet),
                    )
                } else {
                    apart(
                        $simd,
                        #[inline(always)]
                        || field.settle::<_, $vector<_>>($simd, AnyRule::new($simd, program), fleet),
                    )
                }
            };
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(gates) = self.vectors.as_avx512() {
            use fearless_simd::u32x16;
            return settle!(gates, u32x16, gates);
        }
        dispatch!(self.vectors, simd => settle!(simd, u32x8, Life))
    }
}

impl Field {
    /// Empties it, for cells of that `generation`.
    pub fn reset(&mut self, generation: u64) {
        let [even, odd] = &mut self.awake;
        for bands in [even, odd, &mut self.occupied, &mut self.traced] {
            bands.each().for_each(|(strip, band)| (0..3).for_each(|layer| self.layers.clear(layer, strip, band)));
            bands.clear();
        }
        self.generation = generation;
        self.ships.clear();
        self.windows.clear();
    }

    /// Flips some cells. Fails, changing nothing, if they are near the rim or past it.
    pub fn toggle(&mut self, corner: Point, rows: &[u32]) -> Option<()> {
        let columns = rows.iter().fold(0, |all, row| all | row);
        let (top, bottom) = (rows.iter().position(|&row| row != 0)?, rows.iter().rposition(|&row| row != 0)?);
        let first = corner + Point::new(columns.trailing_zeros().into(), top as i64);
        let area = Rect::spanning(first, corner + Point::new(columns.ilog2().into(), bottom as i64));
        ALL_CELLS.grown(-((STRIP_WIDTH + HALO) as i64)).encloses(area).then(|| {
            self.layers.toggle(self.layer, corner, rows);
            self.note_edit(area);
        })
    }

    fn note_edit(&mut self, area: Rect) {
        let near = area.grown(HALO as i64).blocks(STRIP_WIDTH as i64, BAND_HEIGHT as i64);
        for strip in near.min.x as usize..near.end.x as usize {
            for band in near.min.y as usize..near.end.y as usize {
                self.awake[self.layer].add(strip, 1 << band);
                self.occupied.in_strip[strip] &= !(1 << band);
                self.occupied.in_strip[strip] |= u64::from(!self.layers.is_empty(self.layer, strip, band)) << band;
            }
            self.occupied.recount(1 << strip);
        }
    }

    #[inline(always)]
    fn settle<S: Simd, V: Abreast<S>>(
        &mut self,
        simd: S,
        mut rule: impl Judge<Lanes<S, V>>,
        fleet: &Fleet,
    ) -> Option<u64> {
        // Brent's method, on a hash. The census checks what it finds.
        let (mut remembered, mut since, mut period, mut passes_to_look) = (None, 0, None, 0);
        let period = loop {
            if passes_to_look == 0 || period.is_some() {
                let ships = self.ships.len();
                passes_to_look = self.mind_ships(fleet)?;
                if self.windows.len() > MOST_WINDOWS || self.generation > LAST_GENERATION {
                    return None;
                } else if let Some(period) = period.filter(|_| self.ships.len() == ships) {
                    break period;
                }
            }
            self.pass::<S, V, false>(simd, &mut rule)?;
            (self.generation, passes_to_look, since) = (self.generation + GENERATIONS, passes_to_look - 1, since + 1);
            // This takes no time, and is seldom the same by chance.
            let sketch = (self.awake[self.layer].strips, self.awake[self.layer].heights(), self.windows.len());
            let has_recurred = remembered.is_some_and(|(old, hash)| old == sketch && hash == self.hash());
            period = if sketch.0 == 0 { Some(1) } else { has_recurred.then_some(since) };
            if since > 24 + self.generation / 32 {
                (remembered, since) = (Some((sketch, self.hash())), 0);
            }
        };
        // What oscillates may reach into an empty band.
        for strip in ones(self.occupied.strips) {
            let bands = self.occupied.in_strip[strip];
            (strip - 1..strip + 2).for_each(|near| self.awake[self.layer].add(near, bands | bands << 1 | bands >> 1));
        }
        for _ in 0..period {
            self.pass::<S, V, true>(simd, &mut rule)?;
        }
        let is_clear = self.least_lead(&self.ships, &self.traced).is_none_or(|(_, lead)| lead > CONTACT as f64 + 0.5);
        is_clear.then_some(period * GENERATIONS)
    }

    /// After [`Dish::settle`], visits the cells by clusters of their trail, until `visit` fails.
    pub fn harvest(&mut self, mut visit: impl FnMut(Cluster) -> Option<()>) -> Option<()> {
        let Self { layers, layer, traced, .. } = self;
        let (rows, mut has_large) = (&mut [0; LARGEST_CLUSTER], false);
        for (strip, band) in traced.each() {
            while !layers.is_empty(TRAIL, strip, band) {
                let Some(frame) = layers.frame(TRAIL, strip, band, LARGEST_CLUSTER) else {
                    has_large = true;
                    break;
                };
                visit(Cluster::Small(layers.read(frame, [TRAIL, *layer], rows)))?;
                layers.erase(frame, TRAIL);
            }
        }
        if has_large {
            let mut marks =
                FxHashMap::from_iter(layers.cells(TRAIL, traced).into_iter().map(|cell| (cell, Mark::Trail)));
            let mut live = layers.cells(*layer, traced);
            live.retain(|cell| marks.get_mut(cell).map(|mark| *mark = Mark::Known).is_some());
            let clusters = flood(&mut marks, &live, &Paving::of(Topology::Plane));
            clusters.iter().try_for_each(|cluster| visit(Cluster::Large(&cluster.cells)))?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u32x8, u32x16};

    use super::{CENTRE, Dish, Fleet, Law, Life};
    use crate::Rule;
    use crate::search::Symmetry;

    /// For processors without AVX-512, where nothing else runs two windows side by side.
    #[test]
    fn two_windows_at_once_give_the_cells_of_one_at_a_time() {
        let (mut dish, fleet, mut settled) = (Dish::new(&Law::of(&Rule::life()).unwrap()), Fleet::default(), 0);
        for index in 0..200 {
            let [single, paired] = [false, true].map(|in_pairs| {
                let field = &mut dish.field;
                field.reset(0);
                field.toggle(CENTRE, &Symmetry::default().rows(&index.to_string()));
                let period = dispatch!(Level::new(), simd => match in_pairs {
                    false => field.settle::<_, u32x8<_>>(simd, Life, &fleet),
                    true => field.settle::<_, u32x16<_>>(simd, Life, &fleet),
                });
                (period, field.generation, field.layers.cells(field.layer, &field.occupied))
            });
            settled += usize::from(single.0.is_some());
            assert_eq!(single, paired, "soup {index}");
        }
        assert!(settled > 50);
    }
}
