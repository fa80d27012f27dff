//! Compiles a rule to bit-parallel logic. The CPU evaluates the result and the GPU gets it as WGSL.

use rustc_hash::FxHashMap;

use super::table::{CENTRE, FULL, Table, with_count};
use super::{Neighbourhood, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Circuit {
    /// B3/S23, for which each engine has a circuit of its own.
    Life,
    /// For rules that count all eight neighbours: an exclusive-or of terms (the Reed-Muller form),
    /// in which term `i` is ANDed with those bits of the 3 x 3 total that are set in `i`.
    Total([Term; 9]),
    /// For any other rule.
    Diagram(Diagram),
}

/// A function of the centre cell. The values are its truth tables, so they can be XORed.
pub type Term = u8;
pub const WHEN_DEAD: Term = 0b01;
pub const WHEN_ALIVE: Term = 0b10;

/// A decision diagram. Signal 0 is never set and signal 1 always is. Each choice makes the next
/// signal by picking one of four earlier ones: the one at index `first + 2 * second`, for two cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// Two cells, each from 0 to 8 in reading order, and the choices that go by them.
    pub layers: Vec<([usize; 2], Vec<[u8; 4]>)>,
    pub result: u8,
}

impl Rule {
    /// The logic that takes an even generation to the next, and then an odd one.
    pub(crate) fn circuits(&self) -> [Circuit; 2] {
        let even = Circuit::of(&self.table_to_run(false));
        let odd = if self.alternates() { Circuit::of(&self.table_to_run(true)) } else { even.clone() };
        [even, odd]
    }
}

impl Circuit {
    fn of(table: &Table) -> Self {
        if *table == Table::life() {
            Self::Life
        } else if table.is_totalistic(Neighbourhood::Moore) {
            Self::Total(terms_of(table))
        } else {
            Self::Diagram(Diagram::smallest(table))
        }
    }
}

fn terms_of(table: &Table) -> [Term; 9] {
    let born = |neighbours| table.get(with_count(Neighbourhood::Moore, neighbours));
    let survives = |neighbours| table.get(with_count(Neighbourhood::Moore, neighbours) | CENTRE);
    let term = |dead: bool, alive: bool| (Term::from(dead) * WHEN_DEAD) | (Term::from(alive) * WHEN_ALIVE);
    // Totals 8 and 9 share their low bits with 0 and 1, and the last term corrects them both.
    // A live cell's total is never 0, so that entry is free to make one correction enough.
    let correction = survives(0) ^ survives(8);
    let mut terms = [0; 9];
    terms[0] = term(born(0), survives(7) ^ correction);
    for total in 1..8 {
        terms[total as usize] = term(born(total), survives(total - 1));
    }
    for bit in [1, 2, 4] {
        for index in (0..8).filter(|index| index & bit != 0) {
            terms[index] ^= terms[index ^ bit];
        }
    }
    terms[8] = term(born(0) ^ born(8), correction);
    terms
}

impl Diagram {
    pub fn signals(&self) -> usize {
        2 + self.layers.iter().map(|(_, choices)| choices.len()).sum::<usize>()
    }

    /// The order of the cells decides the size, so swap pairs of them for as long as that helps.
    fn smallest(table: &Table) -> Self {
        let mut order: [usize; 9] = std::array::from_fn(|cell| cell);
        let mut best = Self::in_order(table, order);
        loop {
            let before = best.signals();
            for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
                order.swap(a, b);
                match Self::in_order(table, order) {
                    smaller if smaller.signals() < best.signals() => best = smaller,
                    _ => order.swap(a, b),
                }
            }
            if best.signals() == before {
                return best;
            }
        }
    }

    fn in_order(table: &Table, order: [usize; 9]) -> Self {
        let block = |index: u16| (0..9).map(|bit| (index >> bit & 1) << (8 - order[bit])).sum();
        // For each value of the cells still to come, the signal that gives the result.
        let mut results: Vec<u8> = (0..=FULL).map(|index| u8::from(table.get(block(index)))).collect();
        // Nine cells make at most 59 signals.
        let mut signals = 2..;
        let mut layers = Vec::new();
        for cells in order.chunks(2) {
            let (mut choices, mut known) = (Vec::new(), FxHashMap::default());
            let choose = |options: &[u8]| match std::array::from_fn(|index| options[index % options.len()]) {
                choice if choice == [options[0]; 4] => options[0],
                choice => *known.entry(choice).or_insert_with(|| {
                    choices.push(choice);
                    signals.next().unwrap_or(u8::MAX)
                }),
            };
            results = results.chunks(1 << cells.len()).map(choose).collect();
            // The odd cell out stands twice.
            layers.extend((!choices.is_empty()).then_some(([cells[0], cells[cells.len() - 1]], choices)));
        }
        Self { layers, result: results[0] }
    }
}
