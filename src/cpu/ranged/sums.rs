//! Adds up each cell's neighbourhood by the rule's stencil, a column at a time from left to right.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::columns::{Columns, Lane};
use crate::Rect;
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

impl<S: Simd, V: SimdInt<S, Element: Lane>> Adder<S, V> {
    #[inline(always)]
    pub fn new(simd: S, rule: &'static Ranged, cells: Rect) -> Self {
        let (margin, own_rows) = (rule.stencil().margin, (cells.height() as usize).next_multiple_of(GROUP * V::LEN));
        let rows = own_rows + (2 * margin as usize).next_multiple_of(V::LEN);
        Self { simd, rule, cells, window: cells.grown(margin), rows, own_rows, vector: PhantomData }
    }

    /// Where the cells' sums would let one be born, and where survive, after an `odd` or even generation.
    #[inline(always)]
    pub fn judge(&self, source: &[Columns<V::Element>], odd: bool, parity: i64) -> [Columns<V::Element>; 2] {
        let Self { rule, cells, window, rows, .. } = *self;
        let stencil = rule.stencil();
        // A square takes each column out again as it leaves, so it needs only the taps on its right side.
        let span = rule.is_square().then(|| 2 * rule.range() + 1);
        let is_needed = |tap: &&Tap| span.is_none() || tap.0[0] > 0;
        let taps: Vec<Vec<Tap>> = stencil.taps.iter().map(|taps| taps.iter().filter(is_needed).copied().collect()).collect();
        let offsets = || taps.iter().flatten().map(|tap| tap.0[0]);
        let (leftmost, rightmost) = (offsets().min().unwrap_or(0), offsets().max().unwrap_or(0));
        let (sideways, downward) = stencil.directions.split_at(stencil.directions.partition_point(|&d| d != Direction::Down));

        // The last totals of the columns that taps still read, each in the place of the oldest.
        let held = (rightmost - leftmost + 1) as usize;
        let (mut recent, mut newest) = (vec![V::Element::default(); held * rows], 0);
        let width = window.width() as usize;
        let mut totals = vec![vec![V::Element::default(); rows + width]; sideways.len()];
        let (mut values, mut places) = (vec![V::Element::default(); rows], Vec::new());
        let mut verdicts = [Columns::new(cells, self.own_rows), Columns::new(cells, self.own_rows)];
        for (index, x) in (window.min.x..cells.end.x + rightmost).enumerate() {
            let mut column;
            if let Some(span) = span {
                let leaving = (x - span >= window.min.x).then(|| source[0].column(x - span));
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
            for (kind, taps) in taps.iter().enumerate().filter(|_| x >= cells.min.x) {
                places.clear();
                places.extend(taps.iter().map(|&([right, down], weight)| {
                    let back = (rightmost - right) as usize;
                    let column = if back > newest { newest + held - back } else { newest - back };
                    (column * rows + (stencil.margin + down) as usize, V::Element::wrap(weight.into()))
                }));
                // On a triangular grid, each list of taps is for every other row.
                let is_of_kind = |row: usize| !rule.is_triangular() || (x + cells.min.y + parity + (row + kind) as i64) % 2 == 0;
                let lanes = V::from_fn(self.simd, |row| V::Element::wrap(is_of_kind(row % 2).into()));
                self.compare(&recent, &places, &rule.conditions[usize::from(odd)], lanes, x, &mut verdicts);
            }
        }
        verdicts
    }

    #[inline(always)]
    fn load(&self, lanes: &[V::Element]) -> V {
        V::from_slice(self.simd, lanes)
    }

    #[inline(always)]
    fn splat(&self, value: i64) -> V {
        V::splat(self.simd, V::Element::wrap(value))
    }

    /// Adds the bits of one column to `totals`, and takes those of another away.
    #[inline(always)]
    fn slide(&self, entering: (&[V::Element], u32), leaving: Option<(&[V::Element], u32)>, totals: &mut [V::Element]) {
        let (one, counts) = (self.splat(1), self.splat(leaving.is_some().into()));
        let leaving = leaving.unwrap_or(entering);
        let columns = entering.0.chunks_exact(V::LEN).zip(leaving.0.chunks_exact(V::LEN));
        for (total, (new, old)) in totals.chunks_exact_mut(V::LEN).zip(columns) {
            let change = (self.load(new) >> entering.1 & one) - (self.load(old) >> leaving.1 & counts);
            (self.load(total) + change).store_slice(total);
        }
    }

    #[inline(always)]
    fn read_values(&self, source: &[Columns<V::Element>], x: i64, values: &mut [V::Element]) {
        for (bitplane, columns) in source.iter().enumerate() {
            let ((line, bit), lower) = (columns.column(x), self.splat((1 << bitplane) - 1));
            for (value, bits) in values.chunks_exact_mut(V::LEN).zip(line.chunks_exact(V::LEN)) {
                (self.load(value) & lower | (self.load(bits) >> bit & self.splat(1)) << bitplane as u32).store_slice(value);
            }
        }
        if let Some(of_states) = &self.rule.values {
            values.iter_mut().for_each(|state| *state = V::Element::wrap(of_states[state.widen() as usize].into()));
        }
    }

    #[inline(always)]
    fn add(&self, column: &[V::Element], totals: &mut [V::Element]) {
        for (total, values) in totals.chunks_exact_mut(V::LEN).zip(column.chunks_exact(V::LEN)) {
            (self.load(total) + self.load(values)).store_slice(total);
        }
    }

    /// Takes the running total down `column` so many `times` over.
    #[inline(always)]
    fn total_down(&self, column: &[V::Element], times: usize, totals: &mut [V::Element]) {
        if times == 0 {
            return totals.copy_from_slice(column);
        }
        let mut above = self.splat(0);
        for (total, values) in totals.chunks_exact_mut(V::LEN).zip(column.chunks_exact(V::LEN)) {
            self.running_total(self.load(values), &mut above).store_slice(total);
        }
        for _ in 1..times {
            for total in totals.chunks_exact_mut(V::LEN) {
                self.running_total(self.load(total), &mut above).store_slice(total);
            }
        }
    }

    #[inline(always)]
    fn running_total(&self, mut values: V, above: &mut V) -> V {
        let zero = V::Element::default();
        values += values.shift_elements_right::<1>(zero);
        values += values.shift_elements_right::<2>(zero);
        if V::LEN > 4 {
            values += values.shift_elements_right::<4>(zero);
        }
        if V::LEN > 8 {
            values += values.shift_elements_right::<8>(zero);
        }
        if V::LEN > 16 {
            values += values.shift_elements_right::<16>(zero);
        }
        let totals = values + *above;
        *above += V::splat(self.simd, values.as_slice()[V::LEN - 1]);
        totals
    }

    /// Reads the taps of column `x` from their `places`, and marks the verdicts in those `lanes` that hold a 1.
    #[inline(always)]
    fn compare(
        &self,
        totals: &[V::Element],
        places: &[(usize, V::Element)],
        conditions: &[Sums; 2],
        lanes: V,
        x: i64,
        verdicts: &mut [Columns<V::Element>; 2],
    ) {
        let [(born, bit), (survives, _)] = verdicts.each_mut().map(|columns| columns.column_mut(x));
        let (mark, length) = (lanes << bit, GROUP * V::LEN);
        for (group, lines) in born.chunks_exact_mut(length).zip(survives.chunks_exact_mut(length)).enumerate() {
            let mut sums = [self.splat(0); GROUP];
            for &(place, weight) in places {
                let (totals, weight) = (&totals[place + group * length..][..length], V::splat(self.simd, weight));
                for (sum, totals) in sums.iter_mut().zip(totals.chunks_exact(V::LEN)) {
                    *sum += self.load(totals) * weight;
                }
            }
            for (line, Sums(runs)) in [(lines.0, &conditions[0]), (lines.1, &conditions[1])] {
                for &[first, last] in runs {
                    let (first, extent) = (self.splat(first), self.splat(last - first));
                    for (&sum, bits) in sums.iter().zip(line.chunks_exact_mut(V::LEN)) {
                        (self.load(bits) | (sum - first).simd_le(extent).select(mark, self.splat(0))).store_slice(bits);
                    }
                }
            }
        }
    }
}
