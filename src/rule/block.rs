//! Rules in which the live cells of a 3 x 3 block decide whether its centre lives.

use super::truth::{FULL, Truth};

/// Which of the eight surrounding cells count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// All but the north-east and south-west corners, as in Golly.
    Hexagonal,
    /// The four that share an edge.
    VonNeumann,
}

impl Neighbourhood {
    /// The neighbours' bits in a truth table's index.
    pub(super) const fn mask(self) -> u16 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// Their places in the 3 x 3 block, in reading order.
    #[inline(always)]
    pub(crate) fn places(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |place| self.mask() >> (8 - place) & 1 == 1)
    }

    /// The bit of that index that each bit of a MAP rule's entry number stands for, lowest first.
    pub(super) fn map_order(self, has_more_states: bool) -> &'static [u16] {
        match self {
            Self::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            // Golly's two-state engines read a hexagonal MAP in this order, unlike its others.
            Self::Hexagonal if !has_more_states => &[7, 8, 3, 4, 5, 0, 1],
            Self::Hexagonal => &[0, 1, 3, 4, 5, 7, 8],
            Self::VonNeumann => &[1, 3, 4, 5, 7],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub truth: Truth,
    pub neighbourhood: Neighbourhood,
    /// Beyond two, they are the stages of dying.
    pub states: u16,
}

impl Block {
    pub fn alternates(&self) -> bool {
        self.truth.get(0) && !self.truth.get(FULL)
    }

    /// The table to run on an even or odd generation. Under B0 the stored cells are those that
    /// differ from the background, as in Golly, so the result never has B0.
    pub fn truth_to_run(&self, odd: bool) -> Truth {
        let rule = self.truth;
        let inverse = |block: u16| block ^ FULL;
        match (rule.get(0), rule.get(FULL), odd) {
            (false, _, _) => rule,
            (true, true, _) => Truth::from_fn(|block| !rule.get(inverse(block))),
            (true, false, false) => Truth::from_fn(|block| !rule.get(block)),
            (true, false, true) => Truth::from_fn(|block| rule.get(inverse(block))),
        }
    }
}
