//! One generation of Larger than Life. Its neighbourhoods outgrow a halo, so it works on regions of several
//! tiles, each with a margin of its own, and only near the cells that changed last time.

mod columns;
mod lanes;
mod square;
mod sums;

use fearless_simd::prelude::*;
use fearless_simd::{Level as Vectors, dispatch, u32x8};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::columns::{Columns, Layout};
use self::lanes::{Lane, Lanes};
use super::alarms::SlotSet;
use super::bands::Marks;
use super::kernel::Stored;
use crate::rule::logic::program::apart;
use crate::rule::logic::sequel::Sequel;
use crate::rule::logic::sheet::{Cells, CellsMut};
use crate::rule::logic::{Row, Wide, choose, each_word};
use crate::rule::ranged::Ranged;
use crate::world::seam::Patch;
use crate::world::summary;
use crate::world::tile::{self, Bitplane, WIDTH};
use crate::world::tile_map::{Slot, TileMap, VOID};
use crate::{Point, Rect};

/// The fewest cells that are worth handing to other threads.
const CELLS_TO_SHARE: u64 = 1 << 16;

/// The side of a block at short ranges.
const LEAST_BLOCK: i64 = 448;

pub struct Generation<'a> {
    pub vectors: Vectors,
    pub rule: &'static Ranged,
    pub sequel: Sequel,
    pub odd: bool,
    pub bitplanes: usize,
    pub map: &'a TileMap,
    pub source: &'a [Stored],
}

struct Region {
    cells: Rect,
    tiles: Vec<Target>,
}

struct Target {
    position: Point,
    slot: Slot,
    stored: Stored,
    changed: Option<Rect>,
}

impl Generation<'_> {
    /// Computes all within range of the `changes`, and replaces those by its own. Returns how many tiles it touched.
    pub fn run(&self, changes: &mut Vec<Rect>, targets: &mut [Stored], unsurveyed: &[SlotSet]) -> usize {
        let mut regions = self.regions(changes.drain(..), targets);
        if regions.len() > 1 && regions.iter().map(|region| region.cells.area()).sum::<u64>() > CELLS_TO_SHARE {
            regions.par_iter_mut().with_max_len(1).for_each(|region| self.compute(region));
        } else {
            regions.iter_mut().for_each(|region| self.compute(region));
        }
        let awake_tiles = regions.iter().map(|region| region.tiles.len()).sum();
        for region in regions {
            changes.extend(region.tiles.iter().filter_map(|target| target.changed).reduce(Rect::union));
            for Target { slot, stored, changed, .. } in region.tiles {
                targets[slot as usize] = stored;
                unsurveyed.iter().filter(|_| changed.is_some()).for_each(|slots| slots.insert(slot));
            }
        }
        awake_tiles
    }

    /// At most one in each block of tiles. Blocks grow with the range, so that margins stay a small share of them.
    fn regions(&self, changes: impl Iterator<Item = Rect>, targets: &mut [Stored]) -> Vec<Region> {
        let Point { x: width, y: height } = self.map.paving.block_size((4 * self.rule.range()).max(LEAST_BLOCK));
        let mut awake: FxHashMap<Point, Rect> = FxHashMap::default();
        for seen in changes.flat_map(|changed| self.map.paving.seen_in(changed.grown(self.rule.range()))) {
            for block in seen.blocks(width, height).points() {
                let within = seen.intersection(Rect::new(Point::new(block.x * width, block.y * height), width, height));
                awake.extend(within.map(|within| (block, awake.get(&block).map_or(within, |all| all.union(within)))));
            }
        }
        let region = |cells: Rect| {
            let slots = tile::touched_by(cells).points().map(|position| (position, self.map.slot(position)));
            let target = |(position, slot): (Point, Slot)| Target {
                position,
                slot,
                stored: std::mem::take(&mut targets[slot as usize]),
                changed: None,
            };
            let tiles: Vec<Target> = slots.filter(|&(_, slot)| slot != VOID).map(target).collect();
            let existing = tiles.iter().map(|target| tile::cells_of(target.position)).reduce(Rect::union)?;
            Some(Region { cells: cells.intersection(existing)?, tiles })
        };
        awake.into_values().filter_map(region).collect()
    }

    /// In the narrowest lanes that hold the sums.
    fn compute(&self, region: &mut Region) {
        dispatch!(self.vectors, simd => self.compute_with(simd, region));
    }

    #[inline(always)]
    fn compute_with<S: Simd>(&self, simd: S, region: &mut Region) {
        let ([least, most], changes_fit_a_byte) = (self.rule.limits, 2 * self.rule.range() < i8::MAX.into());
        match (self.rule.is_square(), most - least) {
            (true, ..=0xff) => self.by_square::<S, S::u8s, S::u8s>(simd, region),
            (true, _) if changes_fit_a_byte => self.by_square::<S, S::u8s, S::u16s>(simd, region),
            (true, ..=0xffff) => self.by_square::<S, S::u16s, S::u16s>(simd, region),
            (true, _) => self.by_square::<S, S::u16s, S::u32s>(simd, region),
            (false, ..=0xff) => self.by_taps::<S, S::u8s>(simd, region),
            (false, ..=0xffff) => self.by_taps::<S, S::u16s>(simd, region),
            (false, _) => self.by_taps::<S, S::u32s>(simd, region),
        }
    }

    fn by_square<S: Simd, V: SimdInt<S, Element: Lane>, W: square::Sum<S, V>>(&self, simd: S, region: &mut Region) {
        let (range, conditions) = (self.rule.range(), &self.rule.conditions[usize::from(self.odd)]);
        let layout = Layout::new(region.cells, range + 1, V::LEN, 1);
        let alive = &self.gather(simd, layout)[0];
        let verdicts = apart(
            simd,
            #[inline(always)]
            || square::judge::<S, V, W>(simd, alive, layout, range, conditions),
        );
        self.store(simd, region, &verdicts);
    }

    fn by_taps<S: Simd, V: SimdInt<S, Element: Lane>>(&self, simd: S, region: &mut Region) {
        let (parity, conditions) = (self.map.paving.parity, &self.rule.conditions[usize::from(self.odd)]);
        let layout = Layout::new(region.cells, self.rule.stencil().margin, V::LEN, sums::GROUP);
        let source = self.gather(simd, layout);
        let verdicts = apart(
            simd,
            #[inline(always)]
            || Lanes::<S, V>::new(simd).judge(&source, layout, self.rule, conditions, parity),
        );
        self.store(simd, region, &verdicts);
    }

    fn gather<S: Simd, T: Lane>(&self, simd: S, Layout { window, rows, .. }: Layout) -> Vec<Columns<T>> {
        apart(
            simd,
            #[inline(always)]
            || self.columns_of(window, rows),
        )
    }

    fn store<S: Simd, T: Lane>(&self, simd: S, region: &mut Region, verdicts: &[Columns<T>; 2]) {
        for target in &mut region.tiles {
            apart(
                simd,
                #[inline(always)]
                || self.store_tile(simd, region.cells, verdicts, target),
            );
        }
    }

    /// The live cells in `window` or, if states have values, each bitplane.
    #[inline(always)]
    fn columns_of<T: Lane>(&self, window: Rect, rows: usize) -> Vec<Columns<T>> {
        let has_values = self.rule.values.is_some();
        let (read, kept) = match self.sequel {
            Sequel::Ageing { .. } => (self.bitplanes, if has_values { self.bitplanes } else { 1 }),
            _ => (1, 1),
        };
        let (mut gathered, mut words) =
            (vec![Columns::new(window, rows); kept], vec![[(); 4].map(|()| vec![0; rows]); read]);
        let tiles = tile::touched_by(window);
        for strip in tiles.min.x..tiles.end.x {
            let corner = Point::new(strip * WIDTH as i64, window.min.y);
            let Some(part) = Rect::new(corner, WIDTH as i64, window.height()).intersection(window) else { continue };
            words.iter_mut().flatten().for_each(|word| word.fill(0));
            for piece in self.map.paving.pieces(part) {
                let (patch, source) = (Patch::of(&piece, corner), &self.source[self.map.slot(piece.tile) as usize]);
                for (source, words) in source.bitplanes.iter().zip(&mut words) {
                    patch.apply(source, words, 0);
                }
            }
            let (lower, upper) = words.split_at_mut(kept);
            for (index, dying) in upper.iter().flatten().enumerate() {
                lower[0][index % 4].iter_mut().zip(dying).for_each(|(alive, dying)| *alive &= !dying);
            }
            for (columns, words) in gathered.iter_mut().zip(lower) {
                columns.set_strip(strip, words);
            }
        }
        gathered
    }

    /// Gives a tile its next generation within `cells`, from where those would be born and where they would survive.
    #[inline(always)]
    fn store_tile<S: Simd, T: Lane>(&self, simd: S, cells: Rect, verdicts: &[Columns<T>; 2], target: &mut Target) {
        let corner = tile::cells_of(target.position).min;
        let Some(part) = cells.moved(Point::default() - corner).intersection(tile::CELLS) else { return };
        let [mut born, mut survives] = [Bitplane::EMPTY; 2];
        verdicts[0].copy_to_tile(target.position, part, &mut born);
        verdicts[1].copy_to_tile(target.position, part, &mut survives);
        let before = &self.source[target.slot as usize].bitplanes[..];
        if target.stored.bitplanes.is_empty() {
            if before.is_empty() && born == Bitplane::EMPTY {
                return;
            }
            target.stored.bitplanes = tile::empty(self.bitplanes);
        }
        target.stored.occupied = Marks::EVERYWHERE;
        let (columns, mut differences) = (tile::column_mask(part.min.x, part.end.x), Bitplane::EMPTY);
        for row in (part.min.y as usize & !7..part.end.y as usize).step_by(8) {
            let rows = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + row as u32 - part.min.y as u32;
            let rows: u32x8<S> = rows.simd_lt(part.height() as u32).to_vector().bitcast();
            let inside = each_word!(word => rows & columns[word]);
            let after = &mut target.stored.bitplanes;
            let band = &mut Band { simd, row, inside, before, after, differences: &mut differences };
            let (born, survives) = (Wide(band.of(&born)), Wide(band.of(&survives)));
            let lives = choose(Wide(band.load(1, 0)), born, survives).0;
            match self.sequel {
                // What is marked for a dying cell does not matter.
                Sequel::Ageing { last } => _ = band.age(last, lives),
                Sequel::History(_) => band.record_history([u32x8::splat(simd, 0); 4], lives),
                Sequel::None | Sequel::Super(_) => band.store(0, lives),
            }
        }
        target.changed = summary::bounds(&differences).map(|changed| changed.moved(corner));
    }
}

/// Eight rows of a tile. It stands in for the rows above and below as well, which no sequel here heeds.
struct Band<'a, S: Simd> {
    simd: S,
    row: usize,
    /// The other cells stay as they were.
    inside: Row<u32x8<S>>,
    before: &'a [Bitplane],
    after: &'a mut [Bitplane],
    differences: &'a mut Bitplane,
}

impl<S: Simd> Band<'_, S> {
    #[inline(always)]
    fn of(&self, bitplane: &Bitplane) -> Row<u32x8<S>> {
        each_word!(word => u32x8::from_slice(self.simd, &bitplane.0[word][self.row..][..8]))
    }
}

impl<S: Simd> Cells<u32x8<S>> for Band<'_, S> {
    #[inline(always)]
    fn load(&self, _: usize, bitplane: usize) -> Row<u32x8<S>> {
        self.of(self.before.get(bitplane).unwrap_or(&Bitplane::EMPTY))
    }
}

impl<S: Simd> CellsMut<u32x8<S>> for Band<'_, S> {
    #[inline(always)]
    fn store(&mut self, bitplane: usize, cells: Row<u32x8<S>>) {
        let (before, so_far) = (self.load(1, bitplane), self.of(self.differences));
        for word in 0..4 {
            let differing = (before[word] ^ cells[word]) & self.inside[word];
            (before[word] ^ differing).store_slice(&mut self.after[bitplane].0[word][self.row..][..8]);
            (so_far[word] | differing).store_slice(&mut self.differences.0[word][self.row..][..8]);
        }
    }
}
