//! What becomes of a cell with more than two states, once a circuit has said whether it would be alive.

use super::{Around, Gates, MIDDLE, never};
use crate::rule::Neighbourhood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// There are only two states.
    None,
    /// Generations: only state 1 is alive. A cell that fails to survive counts up to the `last` state and then
    /// clears, and nothing is born there meanwhile.
    Ageing {
        last: u8,
    },
    /// See `annotation.rs`. Walls kill the cells that they are neighbours of, if there is a neighbourhood.
    History(Option<Neighbourhood>),
    Super(Neighbourhood),
}

impl Sequel {
    /// The cells in one `place` that count as alive.
    #[inline(always)]
    pub fn alive<B: Gates>(self, cells: &impl Around<B>, place: usize) -> B {
        let mut alive = cells.get(place, 0);
        if let Self::Ageing { last } = self {
            for bitplane in 1..bits_in(last) {
                alive = alive & !cells.get(place, bitplane);
            }
        }
        alive
    }

    /// Of the states.
    #[inline(always)]
    pub fn bitplanes(self) -> usize {
        match self {
            Self::None => 1,
            Self::Ageing { last } => bits_in(last),
            Self::History(_) => 3,
            Self::Super(_) => 5,
        }
    }

    /// Roughly, for each word.
    pub fn gates(self) -> usize {
        match self {
            Self::None => 0,
            Self::Ageing { last } => 7 * bits_in(last),
            Self::History(_) => 30,
            Self::Super(_) => 400,
        }
    }
}

#[inline(always)]
pub fn bits_in(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// Adds one to the states that move on, a bitplane at a time.
pub struct Ageing<B> {
    /// In the next generation.
    pub alive: B,
    carry: B,
    clears: B,
}

impl<B: Gates> Ageing<B> {
    #[inline(always)]
    pub fn new(cells: &impl Around<B>, last: u8, by_rule: B) -> Self {
        let (mut dying, mut clears) = (never(by_rule), !never(by_rule));
        for bitplane in 0..bits_in(last) {
            let bits = cells.get(MIDDLE, bitplane);
            dying = if bitplane > 0 { dying | bits } else { dying };
            // No state is above the last, so having all its bits is enough.
            clears = if last >> bitplane & 1 == 1 { clears & bits } else { clears };
        }
        Self { alive: by_rule & !dying, carry: dying | cells.get(MIDDLE, 0) ^ by_rule, clears }
    }

    /// Takes the bitplanes lowest first.
    #[inline(always)]
    pub fn next(&mut self, bits: B) -> B {
        let sum = bits ^ self.carry;
        self.carry = self.carry & bits;
        sum & !self.clears
    }
}
