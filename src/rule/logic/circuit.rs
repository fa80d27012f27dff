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
