//! One generation of a block of cells, as bit logic on vectors.
//!
//! A vector holds one word of several consecutive rows, and four vectors span a tile's width.
//! So the cells above and below come from loads one row apart, and those to the left and right
//! are the adjacent vectors.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::circuit::{Circuit, Diagram, Term};

pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<B> Bits for B where
    B: Copy
        + BitAnd<Output = B>
        + BitOr<Output = B>
        + BitXor<Output = B>
        + Not<Output = B>
        + Shl<u32, Output = B>
        + Shr<u32, Output = B>
{
}

/// The four words of a row.
pub type Row<B> = [B; 4];

/// `[f(0), f(1), f(2), f(3)]` with no closure, which could be compiled without the vector features.
macro_rules! each_word {
    ($word:ident => $value:expr) => {
        [
            {
                let $word = 0;
                $value
            },
            {
                let $word = 1;
                $value
            },
            {
                let $word = 2;
                $value
            },
            {
                let $word = 3;
                $value
            },
        ]
    };
}
pub(crate) use each_word;

pub trait Logic<B> {
    /// The next state of the middle row of three.
    fn next(&mut self, rows: [Row<B>; 3]) -> Row<B>;
}

/// A count from 0 to 3, for each bit.
#[derive(Clone, Copy)]
struct Count<B> {
    ones: B,
    twos: B,
}

/// The live cells in each column of three, from the left of word 0 to the right of word 3.
#[inline(always)]
fn count_columns<B: Bits>([above, middle, below]: [Row<B>; 3]) -> [Count<B>; 6] {
    let [a, b, c, d] = each_word!(word => {
        let differ = above[word] ^ middle[word];
        Count { ones: differ ^ below[word], twos: above[word] & middle[word] | differ & below[word] }
    });
    [Count { ones: d.ones << 1, twos: d.twos << 1 }, a, b, c, d, Count { ones: a.ones >> 1, twos: a.twos >> 1 }]
}

/// The two columns that words 0 and 1, or 2 and 3, have in common, and the third that `word` adds.
/// Both words of a pair name the same two, so the compiler adds those up only once.
#[inline(always)]
fn columns_around<B: Bits>(columns: &[Count<B>; 6], word: usize) -> [Count<B>; 3] {
    let first = (word & 2) + 1;
    [columns[first], columns[first + 1], columns[word + 2 * (word & 1)]]
}

/// B3/S23 in 17 gates a word. `shaders/step.wgsl` explains the same circuit.
pub struct Life;

impl<B: Bits> Logic<B> for Life {
    #[inline(always)]
    fn next(&mut self, rows: [Row<B>; 3]) -> Row<B> {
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
}

/// See [`crate::rule::circuit::Circuit::Total`].
pub struct Total(pub [Term; 9]);

impl<B: Bits> Logic<B> for Total {
    #[inline(always)]
    fn next(&mut self, rows: [Row<B>; 3]) -> Row<B> {
        let columns = count_columns(rows);
        let (centre, never) = (rows[1], rows[1][0] & !rows[1][0]);
        // Loading a term from this table is free, where masking it out would take two gates.
        let terms = [[never; 4], each_word!(word => !centre[word]), centre, [!never; 4]];
        each_word!(word => {
            let [a, b, outer] = columns_around(&columns, word);
            let shared_ones = a.ones ^ b.ones;
            let (shared_twos, shared_fours) = add(a.twos, b.twos, a.ones & b.ones);
            let (twos, carry) = add(shared_twos, outer.twos, shared_ones & outer.ones);
            let term = |index: usize| terms[usize::from(self.0[index] & 3)][word];
            let low_bits = [shared_ones ^ outer.ones, twos, shared_fours ^ carry];
            polynomial(low_bits, from_fn(term)) ^ shared_fours & carry & term(8)
        })
    }
}

/// Room for the signals of any diagram among the `circuits`. `never` has no bit set.
#[inline(always)]
pub fn signals_for<B: Bits>(circuits: [&Circuit; 2], never: B) -> Vec<Row<B>> {
    let mut signals = Vec::new();
    for circuit in circuits {
        if let Circuit::Diagram(diagram) = circuit {
            signals.resize(signals.len().max(diagram.signals()), [!never; 4]);
            signals[0] = [never; 4];
        }
    }
    signals
}

/// Evaluates a diagram, in room from [`signals_for`].
pub struct Choices<'a, B> {
    pub diagram: &'a Diagram,
    pub signals: &'a mut [Row<B>],
}

impl<B: Bits> Logic<B> for Choices<'_, B> {
    #[inline(always)]
    fn next(&mut self, [above, middle, below]: [Row<B>; 3]) -> Row<B> {
        let block =
            [west(above), above, east(above), west(middle), middle, east(middle), west(below), below, east(below)];
        let mut known = 2;
        for ([first, second], choices) in &self.diagram.layers {
            let (first, second, (earlier, later)) = (block[*first], block[*second], self.signals.split_at_mut(known));
            for (signal, choice) in later.iter_mut().zip(choices) {
                let [a, b, c, d] = each_word!(index => &earlier[usize::from(choice[index])]);
                *signal = each_word!(word => {
                    choose(second[word], choose(first[word], a[word], b[word]), choose(first[word], c[word], d[word]))
                });
            }
            known += choices.len();
        }
        self.signals[usize::from(self.diagram.result)]
    }
}

#[inline(always)]
fn west<B: Bits>([a, b, c, d]: Row<B>) -> Row<B> {
    [d << 1, a, b, c]
}

#[inline(always)]
fn east<B: Bits>([a, b, c, d]: Row<B>) -> Row<B> {
    [b, c, d, a >> 1]
}

#[inline(always)]
fn choose<B: Bits>(cell: B, if_dead: B, if_alive: B) -> B {
    if_dead ^ (if_dead ^ if_alive) & cell
}

/// The sum and the carry.
#[inline(always)]
fn add<B: Bits>(a: B, b: B, c: B) -> (B, B) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

#[inline(always)]
fn polynomial<B: Bits>([x, y, z]: [B; 3], t: [B; 8]) -> B {
    t[0] ^ x & t[1] ^ y & (t[2] ^ x & t[3]) ^ z & (t[4] ^ x & t[5] ^ y & (t[6] ^ x & t[7]))
}

/// The Generations step for one word: dying cells block births and count up to `last`, then clear.
/// Returns the live cells.
#[inline(always)]
pub fn age<B: Bits>(was_alive: B, by_rule: B, ages: &mut [B], last: u16) -> B {
    let mut dying = ages[0];
    let mut at_last = was_alive | !was_alive;
    for (bit, &age) in ages.iter().enumerate() {
        dying = dying | age;
        at_last = at_last & if last >> bit & 1 == 1 { age } else { !age };
    }
    let mut carry = dying | was_alive & !by_rule;
    for age in ages {
        (*age, carry) = ((*age ^ carry) & !at_last, *age & carry);
    }
    by_rule & !dying
}
