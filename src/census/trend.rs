//! What a world's population is doing. It only says when a closer look is worth taking.

/// The generations between samples: a multiple of the commonest periods, and of the tiles' longest pass.
pub const STRIDE: u64 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trend {
    /// The population repeats.
    Steady,
    /// It rises by the same amount in each period of so many generations, or a multiple of them.
    Linear(u64),
    Irregular,
}

/// The population at every [`STRIDE`].
#[derive(Default)]
pub struct Samples(pub Vec<u64>);

impl Samples {
    /// Of the last few.
    pub fn trend(&self) -> Trend {
        let count = self.0.len();
        let fits = |lag: usize| {
            let span = (count / 8).clamp(6, 64).max(2 * lag) + 2 * lag;
            span <= count && rises_evenly(&self.0[count - span..], lag)
        };
        match (1..=count / 4).find(|&lag| fits(lag)).map(|lag| (lag, self.0[count - 1].cmp(&self.0[count - 1 - lag]))) {
            Some((_, std::cmp::Ordering::Equal)) => Trend::Steady,
            Some((lag, std::cmp::Ordering::Greater)) => Trend::Linear(lag as u64 * STRIDE),
            _ => Trend::Irregular,
        }
    }

    /// The power of time that the population has grown as.
    pub fn exponent(&self) -> f64 {
        let total = |samples: &[u64]| samples.iter().sum::<u64>() as f64;
        (total(&self.0) / total(&self.0[..self.0.len() / 2])).log2() - 1.0
    }
}

/// Whether the rise over each `lag` is the same as over the one before.
pub fn rises_evenly(populations: &[u64], lag: usize) -> bool {
    populations.windows(2 * lag + 1).rev().all(|span| span[0] + span[2 * lag] == 2 * span[lag])
}
