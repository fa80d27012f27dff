//! Decides, from timings alone, when a world should move from where it runs to the other place.
//!
//! The only sure way to know the other place's speed is a *trial*: move there, time the real world,
//! and move back if it is slower. The generations of a trial count, but a lost one costs two moves.
//! So a trial is made at once if it promises much, and otherwise only as often as can be afforded.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

/// Work is timed in laps of at least this many seconds.
const LAP: f64 = 0.01;
/// The best of so many laps counts, because other programs and page faults only ever add time.
const LAPS: usize = 3;
/// Between trials that promise little, the world runs for at least this many times their price.
const LEAST_PATIENCE: f64 = 16.0;
const MOST_PATIENCE: f64 = 256.0;
/// A world that is waited for during less of the time than this is fast enough where it is.
const LEAST_LOAD: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// For one generation, with all the counting and drawing that goes with it.
    pub seconds: f64,
    pub awake_tiles: f64,
}

impl Cost {
    /// The seconds for so many tiles, if they go in proportion.
    pub fn scaled_to(self, awake_tiles: f64) -> f64 {
        self.seconds * awake_tiles / self.awake_tiles
    }

    fn is_unlike(self, other: Self) -> bool {
        let ratios = [self.seconds / other.seconds, self.awake_tiles / other.awake_tiles];
        ratios.into_iter().any(|ratio| ratio.max(ratio.recip()) > 1.5)
    }
}

/// How things stand at the end of a lap.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub cost: Cost,
    /// All that the world has taken so far.
    pub spent_seconds: f64,
    /// What the rest would take at this cost.
    pub remaining_seconds: f64,
    /// Whether a faster world would make any difference to its owner.
    pub is_pressed: bool,
}

#[derive(Clone, Copy, Default)]
struct Work {
    seconds: f64,
    generations: f64,
}

pub struct Chooser {
    lap: Work,
    lap_times: Option<[Instant; 2]>,
    recent: VecDeque<Cost>,
    /// The first batch in a new place wakes every tile and touches new memory, so it counts as moving.
    has_arrived: bool,
    spent_seconds: f64,
    /// The cost in the other place, when the world was last there.
    there: Option<Cost>,
    /// The work since the last move, or since the end of the last trial.
    since: Work,
    is_on_trial: bool,
    is_going_back: bool,
    /// The cost, in the place that won, at the end of the last trial.
    winner: Option<Cost>,
    /// The world's tiles and the seconds, for the last move.
    last_move: (f64, f64),
    /// What the last trial cost beyond staying, if it was lost.
    last_loss: f64,
    patience: f64,
}

impl Default for Chooser {
    fn default() -> Self {
        Self {
            lap: Work::default(),
            lap_times: None,
            recent: VecDeque::new(),
            has_arrived: false,
            spent_seconds: 0.0,
            there: None,
            since: Work::default(),
            is_on_trial: false,
            is_going_back: false,
            winner: None,
            // About 1 GB a second.
            last_move: (500_000.0, 1.0),
            last_loss: 0.0,
            patience: LEAST_PATIENCE,
        }
    }
}

impl Chooser {
    /// Counts any call on the world: running, counting, drawing or editing.
    pub fn spend(&mut self, started: Instant, ended: Instant) {
        let seconds = (ended - started).as_secs_f64();
        self.lap_times = Some([self.lap_times.map_or(started, |[first, _]| first), ended]);
        self.lap.seconds += seconds;
        self.since.seconds += seconds;
        self.spent_seconds += seconds;
    }

    /// Counts a batch of generations, and gives an outlook if that ends a lap.
    /// At least `remaining` more will follow, and exactly so many if that `is_all`.
    pub fn ran(&mut self, generations: f64, awake_tiles: usize, remaining: f64, is_all: bool) -> Option<Outlook> {
        self.lap.generations += generations;
        self.since.generations += generations;
        if self.has_arrived && self.lap.seconds < LAP {
            return None;
        }
        let (lap, [first, last]) = (std::mem::take(&mut self.lap), self.lap_times.take()?);
        if !std::mem::replace(&mut self.has_arrived, true) {
            self.last_move.1 += if self.there.is_some() { lap.seconds } else { 0.0 };
            return None;
        }
        self.recent.push_back(Cost { seconds: lap.seconds / lap.generations, awake_tiles: awake_tiles.max(1) as f64 });
        self.recent.drain(..self.recent.len().saturating_sub(LAPS));
        let cost = self.cost()?;
        // With no end in sight, the best guess is as long again.
        let guess = if is_all { 0.0 } else { self.spent_seconds };
        Some(Outlook {
            cost,
            spent_seconds: self.spent_seconds,
            remaining_seconds: guess.max(remaining * cost.seconds),
            is_pressed: lap.seconds >= LEAST_LOAD * (last - first).as_secs_f64(),
        })
    }

    fn cost(&self) -> Option<Cost> {
        self.recent.iter().copied().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// While there are too few laps to go by, a batch should be no longer than one.
    pub fn longest_batch(&self) -> Duration {
        if self.recent.len() < LAPS { Duration::from_secs_f64(LAP) } else { Duration::MAX }
    }

    pub fn cost_there(&self) -> Option<Cost> {
        self.there
    }

    /// Drops the laps so far, which no longer tell how the world runs.
    pub fn time_afresh(&mut self) {
        (self.lap, self.lap_times) = (Work::default(), None);
        self.recent.clear();
    }

    /// For a world of so many `tiles`, one generation of which cannot take less than `best_case` seconds there.
    pub fn should_move(&mut self, outlook: Outlook, best_case: f64, tiles: usize) -> bool {
        let Outlook { cost, remaining_seconds, .. } = outlook;
        let move_seconds = self.last_move.1 * (tiles as f64 / self.last_move.0);
        let saving_at = |seconds: f64| remaining_seconds * (1.0 - seconds / cost.seconds);
        if let Some(before) = self.there.filter(|_| self.is_on_trial) {
            if self.recent.len() < LAPS && cost.seconds < 2.0 * before.seconds {
                return false;
            }
            return self.end_trial(cost, before, saving_at(before.seconds) > move_seconds);
        }
        if self.winner.take_if(|winner| winner.is_unlike(cost)).is_some() {
            self.patience = LEAST_PATIENCE;
        }
        let price = self.last_loss.max(2.0 * move_seconds + LAP);
        let forecast = self.there.map_or(best_case, |there| there.scaled_to(cost.awake_tiles).max(best_case));
        let promises_much = forecast < 0.8 * cost.seconds && saving_at(forecast) > 2.0 * price;
        let is_affordable = self.since.seconds > self.patience * price * (forecast / cost.seconds).clamp(1.0, 4.0);
        let might_win = best_case < 0.9 * cost.seconds && saving_at(best_case) > price;
        outlook.is_pressed && self.recent.len() == LAPS && might_win && (promises_much || is_affordable)
    }

    fn end_trial(&mut self, here: Cost, before: Cost, is_lost: bool) -> bool {
        let trial = std::mem::take(&mut self.since);
        (self.is_on_trial, self.is_going_back) = (false, is_lost);
        (self.winner, self.last_loss, self.patience) = if is_lost {
            let loss = trial.seconds - trial.generations * before.seconds + self.last_move.1;
            (Some(before), loss, MOST_PATIENCE.min(2.0 * self.patience))
        } else {
            (Some(here), 0.0, LEAST_PATIENCE)
        };
        is_lost
    }

    /// Takes note of a move that [`Self::should_move`] asked for.
    pub fn moved(&mut self, seconds: f64, tiles: usize) {
        self.there = self.cost();
        self.time_afresh();
        self.is_on_trial = !std::mem::take(&mut self.is_going_back);
        (self.has_arrived, self.last_move) = (false, (tiles as f64, seconds));
        self.since = Work { seconds, generations: 0.0 };
        self.spent_seconds += seconds;
    }
}
