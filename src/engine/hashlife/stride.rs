//! How many generations to run in one step, so that nobody has to choose.
//!
//! The nodes that run their full span are needed whatever the step. Only those above them, which run a
//! shorter one, are the price of stopping. So steps double while they are quick or that price is a noticeable
//! share, and no further, because a step shows no progress until it is done.

use std::time::Duration;

use super::leaves::MOST_GENERATIONS;
use super::scratch::Work;
use crate::Count;
use crate::world::LIMIT_POWER;

/// Shorter steps would mostly go over the same squares.
const FIRST_POWER: u32 = 7;
const QUICK: Duration = Duration::from_millis(60);
const SLOW: Duration = Duration::from_millis(400);
/// A step is given at least so long before shorter ones are tried.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

pub struct Stride {
    /// Steps are up to two to this power.
    power: u32,
    patience: Duration,
    /// After a step has proved too long for memory: how many more must pass before they grow again.
    held_steps: u32,
}

impl Default for Stride {
    fn default() -> Self {
        Self { power: FIRST_POWER, patience: LEAST_PATIENCE, held_steps: 0 }
    }
}

impl Stride {
    pub fn short() -> Self {
        Self { power: MOST_GENERATIONS.ilog2(), ..Self::default() }
    }

    /// The odd generations go first, while a growing world is still small, and leave a round number.
    pub fn next(&self, remaining: &Count) -> Count {
        match remaining % MOST_GENERATIONS {
            few if few != Count::ZERO && few.bits() <= self.power.into() => few,
            _ => Count::from(1u8) << remaining.trailing_zeros().unwrap_or(0).min(self.power.into()),
        }
    }

    pub fn exceeds(&self, generations: &Count) -> bool {
        generations.bits() <= self.power.into()
    }

    /// Takes note of a step that was finished.
    pub fn finished(&mut self, generations: &Count, work: Work, time: Duration) {
        self.patience = LEAST_PATIENCE.max(4 * time).max(self.patience / 2);
        self.held_steps = self.held_steps.saturating_sub(1);
        if self.exceeds(generations) || self.held_steps > 0 {
            return;
        }
        let price = work.short as f64 / work.all.max(1) as f64;
        if time < QUICK || price > 1.0 / 16.0 {
            self.power = LIMIT_POWER.min(self.power + 1);
        } else if time > SLOW && price < 1.0 / 64.0 {
            self.power = self.power.saturating_sub(1);
        }
    }

    /// Whether to give up a step that has taken so long. Something new has begun within it, and far shorter
    /// steps soon come up to that.
    pub fn loses_patience(&mut self, generations: &Count, time: Duration) -> bool {
        let is_lost = time > self.patience && generations.bits() > u64::from(FIRST_POWER) + 1;
        if is_lost {
            (self.power, self.patience) = (FIRST_POWER.max(generations.bits() as u32 / 2), 2 * self.patience);
        }
        is_lost
    }

    /// After a step of so many generations has proved too long for memory.
    pub fn shorten(&mut self, generations: &Count) {
        (self.power, self.held_steps) = ((generations.bits() as u32).saturating_sub(3), 16);
    }
}
