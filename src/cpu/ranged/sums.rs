//! Adds up each cell's neighbourhood by the rule's stencil, a column at a time from left to right.

use fearless_simd::prelude::*;

use super::columns::{Columns, Layout};
use super::lanes::{Aligned, Lane, Lanes};
use crate::rule::logic::each_word;
use crate::rule::ranged::{Direction, Ranged, Sums, Tap};

/// The vectors whose sums stay in registers while the taps are read.
pub const GROUP: usize = 4;

/// Taps as the number of columns back from the newest, the row for the first cell, and the weight.
/// Those of weight 1 come first, and then those of -1.
struct Taps {
    list: Vec<(usize, usize, i32)>,
    /// Where those two kinds end.
    ends: [usize; 2],
}

impl Taps {
    fn new(taps: &[Tap], rightmost: i64, margin: i64) -> Self {
        let place = |&([right, down], weight): &Tap| ((rightmost - right) as usize, (margin + down) as usize, weight);
        let mut list: Vec<_> = taps.iter().map(place).collect();
        list.sort_by_key(|&(.., weight)| (weight != 1, weight != -1));
        Self { ends: [list.partition_point(|tap| tap.2 == 1), list.partition_point(|tap| tap.2.abs() == 1)], list }
    }
}

impl<S: Simd, V: SimdInt<S, Element: Lane>> Lanes<S, V> {
    /// Where the sums would let a cell be born, and where survive.
    #[inline(always)]
    pub fn judge(
        self,
        source: &[Columns<V::Element>],
        Layout { cells, window, rows, own_rows }: Layout,
        rule: &Ranged,
        conditions: &[Sums; 2],
        parity: i64,
    ) -> [Columns<V::Element>; 2] {
        let stencil = rule.stencil();
        let offsets = || stencil.taps.iter().flatten().map(|tap| tap.0[0]);
        let (leftmost, rightmost) = (offsets().min().unwrap_or(0), offsets().max().unwrap_or(0));
        let kinds = Vec::from_iter(stencil.taps.iter().map(|taps| Taps::new(taps, rightmost, stencil.margin)));
        let (sideways, downward) =
            stencil.directions.split_at(stencil.directions.partition_point(|&d| d != Direction::Down));
        // On a triangular grid, each kind of cell is in every other row.
        let marks = |parity: usize| {
            V::from_fn(self.simd, |row| V::Element::wrap((kinds.len() == 1 || row % 2 == parity).into()))
        };
        let marks = [marks(0), marks(1)];

        // The last totals of the columns that taps still read, each in the place of the oldest.
        let (held, width) = ((rightmost - leftmost + 1) as usize, window.width() as usize);
        let (mut recent, mut newest) = (Aligned::new(held * rows), 0);
        let mut totals = vec![Aligned::new(rows + width); sideways.len()];
        let (mut values, mut places) = (Aligned::new(rows), Vec::new());
        let [mut born, mut survives] = [Columns::new(cells, own_rows), Columns::new(cells, own_rows)];
        for (index, x) in (window.min.x..cells.end.x + rightmost).enumerate() {
            self.read_values(source, rule, x, &mut values[..rows]);
            let mut column = &values[..rows];
            for (direction, totals) in sideways.iter().zip(&mut totals) {
                // Along a diagonal, the column moves over the totals.
                let start = [index, 0, width - index][(direction.step()[1] + 1) as usize];
                self.add(column, &mut totals[start..][..rows]);
                column = &totals[start..][..rows];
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
                for row in (0..own_rows).step_by(GROUP * V::LEN) {
                    let sums = self.sums(&recent[row..], taps, &places);
                    self.mark(sums, &conditions[0], mark, &mut born[row..][..GROUP * V::LEN]);
                    self.mark(sums, &conditions[1], mark, &mut survives[row..][..GROUP * V::LEN]);
                }
            }
        }
        [born, survives]
    }

    #[inline(always)]
    fn read_values(self, source: &[Columns<V::Element>], rule: &Ranged, x: i64, values: &mut [V::Element]) {
        for (bitplane, columns) in source.iter().enumerate() {
            let (line, bit) = columns.column(x);
            let (line, bit, place) = (&line[..values.len()], self.splat(1 << bit), self.splat(1 << bitplane));
            for index in 0..values.len() / V::LEN {
                let lower = if bitplane == 0 { self.splat(0) } else { self.load(values, index) };
                self.store(lower | self.minus_bit(self.load(line, index), bit) & place, values, index);
            }
        }
        if let Some(of_states) = &rule.values {
            values.iter_mut().for_each(|state| *state = V::Element::wrap(of_states[state.unsigned() as usize].into()));
        }
    }

    #[inline(always)]
    fn add(self, column: &[V::Element], totals: &mut [V::Element]) {
        let column = &column[..totals.len()];
        for index in 0..totals.len() / V::LEN {
            self.store(self.load(totals, index) + self.load(column, index), totals, index);
        }
    }

    /// Takes the running total down `column` so many `times` over.
    #[inline(always)]
    fn total_down(self, column: &[V::Element], times: usize, totals: &mut [V::Element]) {
        if times == 0 {
            return totals.copy_from_slice(column);
        }
        let (column, mut above) = (&column[..totals.len()], self.splat(0));
        for index in 0..totals.len() / V::LEN {
            self.store(self.running_total(self.load(column, index), &mut above), totals, index);
        }
        for _ in 1..times {
            for index in 0..totals.len() / V::LEN {
                self.store(self.running_total(self.load(totals, index), &mut above), totals, index);
            }
        }
    }

    #[inline(always)]
    fn sums(self, totals: &[V::Element], taps: &Taps, places: &[usize]) -> [V; GROUP] {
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
    fn mark(self, sums: [V; GROUP], Sums(runs): &Sums, mark: V, line: &mut [V::Element]) {
        for &[first, last] in runs {
            let (first, extent) = (self.splat(first), self.splat(last - first));
            each_word!(index => {
                let marked = (sums[index] - first).simd_le(extent).select(mark, self.splat(0));
                self.store(self.load(line, index) | marked, line, index)
            });
        }
    }
}
