//! Adds up each cell's neighbourhood by the rule's stencil, a column at a time from left to right.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::columns::{Columns, Lane};
use crate::Rect;
use crate::rule::logic::each_word;
use crate::rule::ranged::{Direction, Ranged, Sums, Tap};

/// The vectors whose sums stay in registers while the taps are read.
const GROUP: usize = 4;

pub struct Adder<S, V> {
    simd: S,
    rule: &'static Ranged,
    cells: Rect,
    /// The cells with their margin.
    pub window: Rect,
    /// Of a column of the window, and of one of the cells. Both are padded to whole vectors.
    pub rows: usize,
    own_rows: usize,
    vector: PhantomData<V>,
}

/// Taps as the number of columns back from the newest, the row for the first cell, and the weight.
/// Those of weight 1 come first, and then those of -1.
struct Taps {
    list: Vec<(usize, usize, i32)>,
    /// Where those two kinds end.
    ends: [usize; 2],
}

impl Taps {
    fn new<'a>(taps: impl Iterator<Item = &'a Tap>, rightmost: i64, margin: i64) -> Self {
        let place = |&([right, down], weight): &Tap| ((rightmost - right) as usize, (margin + down) as usize, weight);
        let mut list: Vec<_> = taps.map(place).collect();
        list.sort_by_key(|&(.., weight)| (weight != 1, weight != -1));
        Self { ends: [list.partition_point(|tap| tap.2 == 1), list.partition_point(|tap| tap.2.abs() == 1)], list }
    }
}

impl<S: Simd, V: SimdInt<S, Element: Lane>> Adder<S, V> {
    pub fn new(simd: S, rule: &'static Ranged, cells: Rect) -> Self {
        let (margin, own_rows) = (rule.stencil().margin, (cells.height() as usize).next_multiple_of(GROUP * V::LEN));
        let rows = own_rows + (2 * margin as usize).next_multiple_of(V::LEN);
        Self { simd, rule, cells, window: cells.grown(margin), rows, own_rows, vector: PhantomData }
    }

    /// Where the cells' sums would let one be born, and where survive, after an `odd` or even generation.
    #[inline(always)]
    pub fn judge(&self, source: &[Columns<V::Element>], odd: bool, parity: i64) -> [Columns<V::Element>; 2] {
        let Self { rule, cells, window, rows, .. } = *self;
        let (stencil, conditions) = (rule.stencil(), &rule.conditions[usize::from(odd)]);
        // A square takes each column out again as it leaves, so it needs only the taps on its right side.
        let span = rule.is_square().then(|| 2 * rule.range() + 1);
        let is_needed = |tap: &&Tap| span.is_none() || tap.0[0] > 0;
        let offsets = || stencil.taps.iter().flatten().filter(is_needed).map(|tap| tap.0[0]);
        let (leftmost, rightmost) = (offsets().min().unwrap_or(0), offsets().max().unwrap_or(0));
        let kinds = Vec::from_iter(stencil.taps.iter().map(|taps| Taps::new(taps.iter().filter(is_needed), rightmost, stencil.margin)));
        let (sideways, downward) = stencil.directions.split_at(stencil.directions.partition_point(|&d| d != Direction::Down));
        // On a triangular grid, each kind of cell is in every other row.
        let marks = |parity: usize| V::from_fn(self.simd, |row| V::Element::wrap((kinds.len() == 1 || row % 2 == parity).into()));
        let marks = [marks(0), marks(1)];

        // The last totals of the columns that taps still read, each in the place of the oldest.
        let (held, width) = ((rightmost - leftmost + 1) as usize, window.width() as usize);
        let (mut recent, mut newest) = (vec![V::Element::default(); held * rows], 0);
        let mut totals = vec![vec![V::Element::default(); rows + width]; sideways.len()];
        let (mut values, mut places) = (vec![V::Element::default(); rows], Vec::new());
        let [mut born, mut survives] = [Columns::new(cells, self.own_rows), Columns::new(cells, self.own_rows)];
        for (index, x) in (window.min.x..cells.end.x + rightmost).enumerate() {
            let mut column;
            if let Some(span) = span {
                let leaving = if x - span >= window.min.x { Some(source[0].column(x - span)) } else { None };
                self.slide(source[0].column(x), leaving, &mut totals[0][..rows]);
                column = &totals[0][..rows];
            } else {
                self.read_values(source, x, &mut values);
                column = &values;
                for (direction, totals) in sideways.iter().zip(&mut totals) {
                    // Along a diagonal, the column moves over the totals.
                    let start = [index, 0, width - index][(direction.step()[1] + 1) as usize];
                    self.add(column, &mut totals[start..][..rows]);
                    column = &totals[start..][..rows];
                }
            }
            if x < cells.min.x + leftmost {
                continue;
            }
            newest = if newest + 1 == held { 0 } else { newest + 1 };
            self.total_down(column, downward.len(), &mut recent[newest * rows..][..rows]);
            let x = x - rightmost;
            for (kind, taps) in kinds.iter().enumerate().take(if x < cells.min.x { 0 } else { 2 }) {
                places.resize(taps.list.len(), 0);
                for (place, &(back, row, _)) in places.iter_mut().zip(&taps.list) {
                    *place = (if back > newest { newest + held - back } else { newest - back }) * rows + row;
                }
                let ((born, bit), (survives, _)) = (born.column_mut(x), survives.column_mut(x));
                let mark = marks[(x + cells.min.y + parity + kind as i64) as usize % 2] << bit;
                for row in (0..self.own_rows).step_by(GROUP * V::LEN) {
                    let sums = self.sums(&recent[row..], taps, &places);
                    self.mark(sums, &conditions[0], mark, &mut born[row..][..GROUP * V::LEN]);
                    self.mark(sums, &conditions[1], mark, &mut survives[row..][..GROUP * V::LEN]);
                }
            }
        }
        [born, survives]
    }

    /// The vector at that `index` of `lanes`.
    #[inline(always)]
    fn load(&self, lanes: &[V::Element], index: usize) -> V {
        V::from_slice(self.simd, &lanes[index * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    fn store(&self, vector: V, lanes: &mut [V::Element], index: usize) {
        vector.store_slice(&mut lanes[index * V::LEN..][..V::LEN]);
    }

    #[inline(always)]
    fn splat(&self, value: i64) -> V {
        V::splat(self.simd, V::Element::wrap(value))
    }

    /// All ones in the lanes that have that `bit`, which is -1.
    #[inline(always)]
    fn minus_bit(&self, lanes: V, bit: V) -> V {
        (lanes & bit).simd_eq(bit).select(self.splat(-1), self.splat(0))
    }

    /// Adds the bits of one column to `totals`, and takes those of another away.
    #[inline(always)]
    fn slide(&self, (new, bit): (&[V::Element], u32), leaving: Option<(&[V::Element], u32)>, totals: &mut [V::Element]) {
        let (new, bit) = (&new[..totals.len()], self.splat(1 << bit));
        let Some((old, old_bit)) = leaving else {
            for index in 0..totals.len() / V::LEN {
                self.store(self.load(totals, index) - self.minus_bit(self.load(new, index), bit), totals, index);
            }
            return;
        };
        let (old, old_bit) = (&old[..totals.len()], self.splat(1 << old_bit));
        for index in 0..totals.len() / V::LEN {
            let change = self.minus_bit(self.load(old, index), old_bit) - self.minus_bit(self.load(new, index), bit);
            self.store(self.load(totals, index) + change, totals, index);
        }
    }

    #[inline(always)]
    fn read_values(&self, source: &[Columns<V::Element>], x: i64, values: &mut [V::Element]) {
        for (bitplane, columns) in source.iter().enumerate() {
            let (line, bit) = columns.column(x);
            let (line, bit, place) = (&line[..values.len()], self.splat(1 << bit), self.splat(1 << bitplane));
            for index in 0..values.len() / V::LEN {
                let lower = if bitplane == 0 { self.splat(0) } else { self.load(values, index) };
                self.store(lower | self.minus_bit(self.load(line, index), bit) & place, values, index);
            }
        }
        if let Some(of_states) = &self.rule.values {
            values.iter_mut().for_each(|state| *state = V::Element::wrap(of_states[state.widen() as usize].into()));
        }
    }

    #[inline(always)]
    fn add(&self, column: &[V::Element], totals: &mut [V::Element]) {
        let column = &column[..totals.len()];
        for index in 0..totals.len() / V::LEN {
            self.store(self.load(totals, index) + self.load(column, index), totals, index);
        }
    }

    /// Takes the running total down `column` so many `times` over.
    #[inline(always)]
    fn total_down(&self, column: &[V::Element], times: usize, totals: &mut [V::Element]) {
        if times == 0 {
            return totals.copy_from_slice(column);
        }
        let (column, mut above) = (&column[..totals.len()], self.splat(0));
        let last_in_block = V::ByteVector::from_fn(self.simd, |byte| (16 - size_of::<V::Element>() + byte % size_of::<V::Element>()) as u8);
        for index in 0..totals.len() / V::LEN {
            self.store(self.running_total(self.load(column, index), &mut above, last_in_block), totals, index);
        }
        for _ in 1..times {
            for index in 0..totals.len() / V::LEN {
                self.store(self.running_total(self.load(totals, index), &mut above, last_in_block), totals, index);
            }
        }
    }

    /// Moving lanes within a block of 16 bytes is far cheaper than between blocks, so those are added up first.
    #[inline(always)]
    fn running_total(&self, mut values: V, above: &mut V, last_in_block: V::ByteVector) -> V {
        let zero = V::ByteVector::splat(self.simd, 0);
        if size_of::<V::Element>() <= 1 {
            values += V::from_bytes(zero.slide_within_blocks::<15>(values.to_bytes()));
        }
        if size_of::<V::Element>() <= 2 {
            values += V::from_bytes(zero.slide_within_blocks::<14>(values.to_bytes()));
        }
        values += V::from_bytes(zero.slide_within_blocks::<12>(values.to_bytes()));
        values += V::from_bytes(zero.slide_within_blocks::<8>(values.to_bytes()));
        // What each block adds up to, which then grows to a pair of blocks and to the whole vector.
        let mut whole = values.swizzle_dyn_within_blocks(last_in_block);
        if size_of::<V>() == 64 {
            let pairs = whole + V::from_bytes(whole.to_bytes().shift_elements_right::<16>(0));
            let before = pairs + V::from_bytes(pairs.to_bytes().shift_elements_right::<32>(0));
            values += before - whole;
        } else if size_of::<V>() == 32 {
            values += V::from_bytes(whole.to_bytes().shift_elements_right::<16>(0));
        }
        if size_of::<V>() >= 32 {
            whole += V::from_bytes(whole.to_bytes().rotate_elements_right::<16>());
        }
        if size_of::<V>() == 64 {
            whole += V::from_bytes(whole.to_bytes().rotate_elements_right::<32>());
        }
        let totals = values + *above;
        *above += whole;
        totals
    }

    #[inline(always)]
    fn sums(&self, totals: &[V::Element], taps: &Taps, places: &[usize]) -> [V; GROUP] {
        let (mut sums, [plus, minus]) = ([self.splat(0); GROUP], taps.ends);
        for &place in &places[..plus] {
            let totals = &totals[place..][..GROUP * V::LEN];
            sums = each_word!(index => sums[index] + self.load(totals, index));
        }
        for &place in &places[plus..minus] {
            let totals = &totals[place..][..GROUP * V::LEN];
            sums = each_word!(index => sums[index] - self.load(totals, index));
        }
        for tap in minus..places.len() {
            let (totals, weight) = (&totals[places[tap]..][..GROUP * V::LEN], self.splat(taps.list[tap].2.into()));
            sums = each_word!(index => sums[index] + self.load(totals, index) * weight);
        }
        sums
    }

    /// Sets `mark` in those lanes of `line` whose sums are among the `runs`.
    #[inline(always)]
    fn mark(&self, sums: [V; GROUP], Sums(runs): &Sums, mark: V, line: &mut [V::Element]) {
        for &[first, last] in runs {
            let (first, extent) = (self.splat(first), self.splat(last - first));
            each_word!(index => {
                let marked = (sums[index] - first).simd_le(extent).select(mark, self.splat(0));
                self.store(self.load(line, index) | marked, line, index)
            });
        }
    }
}
