//! Compiles a rule to bit-parallel logic. The CPU evaluates the result and the GPU gets it as WGSL.
//!
//! Any boolean function is an exclusive-or of products of its inputs (its Reed-Muller form). Here
//! one or two inputs are kept out of the products and make up each product's coefficient instead.
//! That leaves one AND and one XOR for each term, whatever the rule, and no branch.

use super::table::{CENTRE, Table, with_count};
use super::{Neighbourhood, Rule};

/// A function of two signals `a` and `b`, as a truth table: bit `a + 2b` is the result.
pub type Coefficient = u8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Circuit {
    /// B3/S23, for which each engine has a minimal circuit.
    Life,
    /// Term `i` is multiplied by the bits of the 3 x 3 total that are set in `i`.
    /// The coefficients' signal `a` is the centre cell, and they ignore `b`.
    Total { terms: [Coefficient; 9] },
    /// `cells` are numbered 0 to 8 in reading order. The first two are the coefficients' `a` and
    /// `b`, and term `i` is multiplied by `cells[2 + j]` for each bit `j` that is set in `i`.
    Cells { cells: Vec<usize>, terms: Vec<Coefficient> },
}

impl Rule {
    /// The logic that takes an even or an odd generation to the next.
    pub(crate) fn circuit(&self, odd: bool) -> Circuit {
        let table = self.table_to_run(odd);
        if table == Table::life() {
            Circuit::Life
        } else if table.is_totalistic(Neighbourhood::Moore) {
            from_total(&table)
        } else {
            from_cells(&table, self.neighbourhood)
        }
    }
}

fn from_total(table: &Table) -> Circuit {
    let born = |neighbours| table.get(with_count(Neighbourhood::Moore, neighbours));
    let survives = |neighbours| table.get(with_count(Neighbourhood::Moore, neighbours) | CENTRE);
    let coefficient = |dead: bool, alive: bool| (u8::from(dead) * 0b0101) | (u8::from(alive) * 0b1010);
    // Totals 8 and 9 share their low bits with 0 and 1, and the last term corrects them both.
    // A live cell's total is never 0, so that entry is free to make one correction enough.
    let correction = survives(0) ^ survives(8);
    let mut terms = [0; 9];
    terms[0] = coefficient(born(0), survives(7) ^ correction);
    for total in 1..8 {
        terms[total as usize] = coefficient(born(total), survives(total - 1));
    }
    to_reed_muller(&mut terms[..8]);
    terms[8] = coefficient(born(0) ^ born(8), correction);
    Circuit::Total { terms }
}

fn from_cells(table: &Table, neighbourhood: Neighbourhood) -> Circuit {
    let cells: Vec<usize> = neighbourhood.cells().map(|bit| usize::from(8 - bit)).collect();
    let entry = |index| u8::from(table.get(neighbourhood.spread(index)));
    let coefficient = |term: u16| (0..4).map(|signals| entry(term << 2 | signals) << signals).sum();
    let mut terms: Vec<_> = (0..1 << (cells.len() - 2)).map(coefficient).collect();
    to_reed_muller(&mut terms);
    Circuit::Cells { cells, terms }
}

/// Turns a function's values into the coefficients of its products.
fn to_reed_muller(values: &mut [Coefficient]) {
    for bit in 0..values.len().ilog2() {
        for index in (0..values.len()).filter(|index| index >> bit & 1 == 1) {
            values[index] ^= values[index ^ 1 << bit];
        }
    }
}
