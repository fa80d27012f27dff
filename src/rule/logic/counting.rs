//! Circuits for rules in which only the number of live neighbours matters.

use super::{Bits, Gates, Row, each_term, each_word, never, polynomial, terms_for};
use crate::rule::Neighbourhood;
use crate::rule::truth::{CENTRE, Truth, with_count};

/// A function of the centre cell. The values are its truth tables, so they can be XORed.
pub type Term = u8;
pub const WHEN_DEAD: Term = 0b01;
pub const WHEN_ALIVE: Term = 0b10;

fn term(dead: bool, alive: bool) -> Term {
    (Term::from(dead) * WHEN_DEAD) | (Term::from(alive) * WHEN_ALIVE)
}

/// A count from 0 to 3, for each bit.
#[derive(Clone, Copy)]
pub(super) struct Count<B> {
    pub ones: B,
    pub twos: B,
}

#[inline(always)]
fn add<B: Gates>(a: B, b: B, c: B) -> Count<B> {
    let differ = a ^ b;
    Count { ones: differ ^ c, twos: a & b | differ & c }
}

/// The live cells in each column of three.
#[inline(always)]
fn count_columns<B: Bits>([above, middle, below]: [Row<B>; 3]) -> [Count<B>; 6] {
    with_outer_columns(each_word!(word => add(above[word], middle[word], below[word])))
}

/// From the left of word 0 to the right of word 3.
#[inline(always)]
pub(super) fn with_outer_columns<B: Bits>([a, b, c, d]: Row<Count<B>>) -> [Count<B>; 6] {
    [Count { ones: d.ones << 1, twos: d.twos << 1 }, a, b, c, d, Count { ones: a.ones >> 1, twos: a.twos >> 1 }]
}

/// The two columns that words 0 and 1, or 2 and 3, have in common, and the third that `word` adds.
/// Both words of a pair name the same two, so the compiler adds those up only once.
#[inline(always)]
pub(super) fn columns_around<B: Bits>(columns: &[Count<B>; 6], word: usize) -> [Count<B>; 3] {
    let first = (word & 2) + 1;
    [columns[first], columns[first + 1], columns[word + 2 * (word & 1)]]
}

/// B3/S23 for the middle row of three, in 17 gates a word. `shaders/counting.wgsl` explains the same circuit.
#[inline(always)]
pub fn life<B: Bits>(rows: [Row<B>; 3]) -> Row<B> {
    let columns = count_columns(rows);
    each_word!(word => {
        let [a, b, outer] = columns_around(&columns, word);
        let shared_one = a.ones ^ b.ones;
        let differ = a.ones & b.ones ^ b.twos;
        let shared_twos_odd = differ ^ a.twos;
        let shared_twos_one_or_two = differ | a.twos ^ b.twos;

        let total_odd = shared_one ^ outer.ones;
        let any_ones = shared_one | total_odd;
        let wrong_parity = any_ones ^ outer.twos ^ shared_twos_odd;
        let right_amount = outer.twos & any_ones ^ shared_twos_one_or_two;
        (rows[1][word] | total_odd) & right_amount & !wrong_parity
    })
}

/// For rules that count all eight neighbours: a polynomial in the bits of the 3 x 3 total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Total(pub [Term; 9]);

impl Total {
    pub fn of(truth: &Truth) -> Self {
        let born = |neighbours| truth.get(with_count(Neighbourhood::Moore, neighbours));
        let survives = |neighbours| truth.get(with_count(Neighbourhood::Moore, neighbours) | CENTRE);
        // Totals 8 and 9 share their low bits with 0 and 1, and the last term corrects them both.
        // A live cell's total is never 0, so that entry is free to make one correction enough.
        let correction = survives(0) ^ survives(8);
        let value = |total: usize| match total as u32 {
            0 => term(born(0), survives(7) ^ correction),
            total => term(born(total), survives(total - 1)),
        };
        let mut terms = [term(born(0) ^ born(8), correction); 9];
        terms[..8].copy_from_slice(&terms_for(std::array::from_fn(value)));
        Self(terms)
    }

    #[inline(always)]
    pub fn next<B: Bits>(&self, rows: [Row<B>; 3]) -> Row<B> {
        let columns = count_columns(rows);
        let (centre, never) = (rows[1], never(rows[1][0]));
        // Loading a term from this table is free, where masking it out would take two gates.
        let values = [[never; 4], each_word!(word => !centre[word]), centre, [!never; 4]];
        each_word!(word => {
            let [a, b, outer] = columns_around(&columns, word);
            let shared_ones = a.ones ^ b.ones;
            let shared_twos = add(a.twos, b.twos, a.ones & b.ones);
            let twos = add(shared_twos.ones, outer.twos, shared_ones & outer.ones);
            let terms = each_term!(index => values[usize::from(self.0[index] & 3)][word]);
            let last_term = values[usize::from(self.0[8] & 3)][word];
            let low_bits = [shared_ones ^ outer.ones, twos.ones, shared_twos.twos ^ twos.twos];
            polynomial(low_bits, terms) ^ shared_twos.twos & twos.twos & last_term
        })
    }
}

/// For rules that count six neighbours or four: a polynomial in the bits of that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Few([Term; 8]);

impl Few {
    pub fn of(truth: &Truth, neighbourhood: Neighbourhood) -> Self {
        let value = |count: usize| {
            let block = with_count(neighbourhood, count as u32);
            term(truth.get(block), truth.get(block | CENTRE))
        };
        Self(terms_for(std::array::from_fn(value)))
    }

    #[inline(always)]
    pub fn hexagonal<B: Gates>(&self, [nw, n, _, w, centre, e, _, s, se]: [B; 9]) -> B {
        let (upper, lower) = (add(nw, n, w), add(e, s, se));
        let twos = add(upper.twos, lower.twos, upper.ones & lower.ones);
        self.by_count(centre, [upper.ones ^ lower.ones, twos.ones, twos.twos], 6)
    }

    #[inline(always)]
    pub fn von_neumann<B: Gates>(&self, [_, n, _, w, centre, e, _, s, _]: [B; 9]) -> B {
        let three = add(n, w, e);
        let carry = three.ones & s;
        self.by_count(centre, [three.ones ^ s, three.twos ^ carry, three.twos & carry], 4)
    }

    #[inline(always)]
    fn by_count<B: Gates>(&self, centre: B, bits: [B; 3], most: usize) -> B {
        let never = never(centre);
        let values = [never, !centre, centre, !never];
        polynomial(
            bits,
            each_term!(count => if count <= most { values[usize::from(self.0[count] & 3)] } else { never }),
        )
    }
}
