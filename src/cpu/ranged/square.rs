//! The square neighbourhood, whose sum moves one column to the right by what enters less what leaves.
//!
//! That change is small whatever the range, so it is worked out in narrow lanes `V`. Only the sums are in
//! lanes `W`, which may be twice as wide. A vector of changes then goes to two of sums: the even rows and the odd.

use fearless_simd::prelude::*;

use super::columns::{Columns, Layout};
use super::lanes::{Aligned, Lane, Lanes};
use crate::rule::logic::never;
use crate::rule::ranged::Sums;

/// A vector of the same size as `V`.
pub trait Sum<S: Simd, V: SimdInt<S>>: SimdInt<S, Element: Lane, ByteVector = V::ByteVector> {}

impl<S: Simd, V: SimdInt<S>, W: SimdInt<S, Element: Lane, ByteVector = V::ByteVector>> Sum<S, V> for W {}

/// Where the sums would let a cell be born, and where survive.
#[inline(always)]
pub fn judge<S: Simd, V: SimdInt<S, Element: Lane>, W: Sum<S, V>>(
    simd: S,
    alive: &Columns<V::Element>,
    layout: Layout,
    range: i64,
    [Sums(birth), Sums(survival)]: &[Sums; 2],
) -> [Columns<V::Element>; 2] {
    let (Layout { cells, rows, own_rows, .. }, lanes) = (layout, Lanes::<S, V>::new(simd));
    // For the first cell: the rows just above its square, and at the bottom of it.
    let top = (cells.min.y - range - 1 - layout.window.min.y) as usize;
    let bottom = top + 2 * range as usize + 1;
    let mut sums = first_sums::<S, V, W>(lanes, alive, layout, range, [top, bottom]);
    let [mut totals, mut earlier] = [Aligned::new(rows), Aligned::new(rows)];
    let [mut born, mut survives] = [Columns::new(cells, own_rows), Columns::new(cells, own_rows)];
    for x in cells.min.x..=cells.end.x {
        let ((entering, bit), (leaving, old_bit)) = (alive.column(x + range), alive.column(x - range - 1));
        let (bit, old_bit, mut above) = (lanes.splat(1 << bit), lanes.splat(1 << old_bit), lanes.splat(0));
        let (entering, leaving, column) = (&entering[..rows], &leaving[..rows], &mut totals[..rows]);
        for index in 0..rows / V::LEN {
            let change = lanes.minus_bit(lanes.load(leaving, index), old_bit)
                - lanes.minus_bit(lanes.load(entering, index), bit);
            lanes.store(lanes.running_total(change, &mut above), column, index);
        }
        // A column late, because loads that straddle two recent stores would have to wait for them.
        std::mem::swap(&mut totals, &mut earlier);
        if x == cells.min.x {
            continue;
        }
        let ((born, bit), (survives, _)) = (born.column_mut(x - 1), survives.column_mut(x - 1));
        for index in 0..birth.len().max(survival.len()).max(1) {
            let tests = [Test::<W>::new(simd, birth.get(index), bit), Test::new(simd, survival.get(index), bit)];
            // After the first time, the sums stay as they are.
            let ends = [&totals[top..], &totals[if index == 0 { bottom } else { top }..]];
            update(lanes, &mut sums[..own_rows], ends, tests, [&mut *born, &mut *survives]);
        }
    }
    [born, survives]
}

/// Those of the column to the left of the cells.
#[inline(always)]
fn first_sums<S: Simd, V: SimdInt<S, Element: Lane>, W: Sum<S, V>>(
    lanes: Lanes<S, V>,
    alive: &Columns<V::Element>,
    Layout { cells, rows, own_rows, .. }: Layout,
    range: i64,
    [top, bottom]: [usize; 2],
) -> Aligned<W::Element> {
    let (mut in_rows, mut sums) = (Aligned::new(rows), Aligned::new(own_rows));
    for x in cells.min.x - range - 1..cells.min.x + range {
        let (line, bit) = alive.column(x);
        let (line, bit, in_rows) = (&line[..rows], lanes.splat(1 << bit), &mut in_rows[..rows]);
        for index in 0..rows / V::LEN {
            lanes.store(lanes.load(in_rows, index) - lanes.minus_bit(lanes.load(line, index), bit), in_rows, index);
        }
    }
    let mut sum: i64 = in_rows[top..bottom].iter().map(|count| count.unsigned()).sum();
    let parts = V::LEN / W::LEN;
    for row in 0..own_rows {
        sum += in_rows[bottom + row].unsigned() - in_rows[top + row].unsigned();
        sums[row - row % V::LEN + row % parts * W::LEN + row % V::LEN / parts] = W::Element::wrap(sum);
    }
    sums
}

/// Gives `mark` for the sums in one run. Vectors compare signed numbers best, so the run is moved to the least of those.
#[derive(Clone, Copy)]
struct Test<W> {
    offset: W,
    last: W,
    mark: W,
}

impl<W> Test<W> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, run: Option<&[i64; 2]>, bit: u32) -> Self
    where
        W: SimdInt<S, Element: Lane>,
    {
        let ([first, last], least) = (run.copied().unwrap_or_default(), 1 << (W::Element::BITS - 1));
        let [offset, last, mark] =
            [least - first, least + last - first, i64::from(run.is_some()) << bit].map(W::Element::wrap);
        Self { offset: W::splat(simd, offset), last: W::splat(simd, last), mark: W::splat(simd, mark) }
    }
}

/// Adds `lower` less `upper` to the `sums`, and marks the `lines` by their `tests`.
#[inline(always)]
fn update<S: Simd, V: SimdInt<S, Element: Lane>, W: Sum<S, V>>(
    lanes: Lanes<S, V>,
    sums: &mut [W::Element],
    [upper, lower]: [&[V::Element]; 2],
    tests: [Test<W>; 2],
    [born, survives]: [&mut [V::Element]; 2],
) {
    let (rows, parts, bits) = (sums.len(), V::LEN / W::LEN, V::Element::BITS as u32);
    let (upper, lower, born, survives) = (&upper[..rows], &lower[..rows], &mut born[..rows], &mut survives[..rows]);
    for index in 0..rows / V::LEN {
        let changes = W::from_bytes((lanes.load(lower, index) - lanes.load(upper, index)).to_bytes()).cast_signed();
        let mut lines = [lanes.load(born, index), lanes.load(survives, index)];
        let sums = &mut sums[index * V::LEN..][..V::LEN];
        for part in 0..parts {
            let change = changes << ((parts - 1 - part) as u32 * bits) >> ((parts - 1) as u32 * bits);
            let sum = W::from_slice(lanes.simd, &sums[part * W::LEN..][..W::LEN]) + W::from_bytes(change.to_bytes());
            sum.store_slice(&mut sums[part * W::LEN..][..W::LEN]);
            for (line, Test { offset, last, mark }) in lines.iter_mut().zip(&tests) {
                let is_beyond = (sum + *offset).cast_signed().simd_gt(last.cast_signed());
                *line |= V::from_bytes(is_beyond.select(never(*mark), *mark << (part as u32 * bits)).to_bytes());
            }
        }
        lanes.store(lines[0], born, index);
        lanes.store(lines[1], survives, index);
    }
}
