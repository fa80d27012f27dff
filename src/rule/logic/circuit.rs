//! Picks the smallest kind of circuit that computes a truth table.

use super::counting::{Few, Total};
use super::diagram::Diagram;
use super::isotropic::Isotropic;
use crate::rule::Neighbourhood;
use crate::rule::truth::Truth;

/// Whether a cell is alive next, from which of the 3 x 3 around it are alive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Circuit {
    /// B3/S23, for which each stepper has a circuit of its own.
    Life,
    Total(Total),
    Hexagonal(Few),
    VonNeumann(Few),
    Isotropic(Isotropic),
    Diagram(Diagram),
}

/// Matches on a circuit, and calls the macro `$judge` with `alive => next` for its kind. `next` is the following
/// generation of the middle row, given three rows as a `Loaded` named `alive`. So a loop in `$judge` has no match in
/// it.
macro_rules! with_circuit {
    ($circuit:expr, $signals:ident, $judge:ident) => {{
        use $crate::rule::logic::circuit::Circuit;
        use $crate::rule::logic::sheet::{Loaded, Rows};
        use $crate::rule::logic::{counting, each_word};
        match *$circuit {
            Circuit::Life => $judge!(alive => counting::life(alive.0)),
            Circuit::Total(total) => $judge!(alive => total.next(alive.0)),
            Circuit::Hexagonal(few) => {
                $judge!(alive => each_word!(word => few.hexagonal(Loaded::block(&alive.columns(), word))))
            }
            Circuit::VonNeumann(few) => {
                $judge!(alive => each_word!(word => few.von_neumann(Loaded::block(&alive.columns(), word))))
            }
            Circuit::Isotropic(isotropic) => $judge!(alive => {
                // In a loop, so that one word at a time has all the registers.
                let (columns, mut next) = (alive.columns(), alive.0[1]);
                for (word, next) in next.iter_mut().enumerate() {
                    *next = isotropic.next(Loaded::block(&columns, word));
                }
                next
            }),
            Circuit::Diagram(ref diagram) => $judge!(alive => {
                diagram.evaluate(&Rows(&alive), $signals);
                $signals[usize::from(diagram.results[0])].0
            }),
        }
    }};
}
pub(crate) use with_circuit;

impl Circuit {
    pub fn of(truth: &Truth) -> Self {
        if *truth == Truth::life() {
            Self::Life
        } else if truth.is_totalistic(Neighbourhood::VonNeumann) {
            Self::VonNeumann(Few::of(truth, Neighbourhood::VonNeumann))
        } else if truth.is_totalistic(Neighbourhood::Hexagonal) {
            Self::Hexagonal(Few::of(truth, Neighbourhood::Hexagonal))
        } else if truth.is_totalistic(Neighbourhood::Moore) {
            Self::Total(Total::of(truth))
        } else if truth.is_isotropic() {
            Self::Isotropic(Isotropic::of(truth))
        } else {
            Self::Diagram(Diagram::smallest(truth))
        }
    }

    /// Roughly, for each word.
    pub fn gates(&self) -> usize {
        match self {
            Self::Life => 17,
            Self::Total(_) | Self::Hexagonal(_) | Self::VonNeumann(_) => 26,
            Self::Isotropic(_) => 100,
            Self::Diagram(diagram) => diagram.gates(),
        }
    }
}
