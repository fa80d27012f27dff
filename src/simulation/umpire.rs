//! Decides, from timings, when a world should change between tiles and a tree.
//!
//! As with a GPU, only a *trial* tells: move, time the real world, and move back if it is slower. But the two are
//! not alike. Tiles have a steady rate, which their number foretells. A tree starts slowly and may then become
//! faster without bound. So it is tried early in a long run, for as long as it gains, and again as the world ages.

use std::time::Duration;

use web_time::Instant;

/// Work is timed in laps of at least this many seconds.
const LAP: f64 = 1e-3;
/// A world that is waited for during less of the time than this is fast enough where it is.
const LEAST_LOAD: f64 = 0.2;
/// The share of a whole run that lost trials of the tree may take.
const WASTE: f64 = 0.08;
/// Between trials of tiles, a world runs for so many times what one costs: if they promise much, and otherwise.
const LEAST_PATIENCE: f64 = 3.0;
const PATIENCE: f64 = 24.0;
/// The seconds for a generation of an occupied tile: before any timing, and at the very least.
const USUAL_TILE: f64 = 60e-9;
const QUICKEST_TILE: f64 = 2e-9;
/// The seconds that each cell adds to a new tree's first few steps.
const PER_CELL: f64 = 25e-9;
/// A tree that is not far behind gets up to so many seconds to learn its world, if the run is long enough.
const LEARNING: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Situation {
    pub is_in_tree: bool,
    /// How many the world takes or would take. Infinity if they are out of the question.
    pub tiles: f64,
    pub cells: f64,
    /// The generations of a step that the tree is in the middle of.
    pub unfinished: f64,
    /// At least so many generations will follow, and exactly so many if that `is_all`.
    pub remaining: f64,
    pub is_all: bool,
}

impl Situation {
    /// The seconds that a move takes, roughly.
    fn price(self) -> f64 {
        LAP / 4.0 + 4e-6 * self.tiles
    }

    /// The same for a new tree's first few steps.
    fn first_steps(self) -> f64 {
        2.0 * LAP + 3e-6 * self.tiles + PER_CELL * self.cells
    }
}

#[derive(Clone, Copy)]
struct Trial {
    /// The seconds for a generation in the engine that was left.
    rival: f64,
    /// How long it is meant to last.
    seconds: f64,
}

/// All that has happened since the world came to its present engine.
#[derive(Default)]
struct Stay {
    seconds: f64,
    generations: f64,
    laps: u32,
    /// The seconds and generations since the last lap ended.
    lap: (f64, f64),
    lap_started: Option<Instant>,
    /// The seconds for a generation in the last lap, and in the one before.
    costs: [Option<f64>; 2],
    is_pressed: bool,
}

#[derive(Default)]
pub struct Umpire {
    spent_seconds: f64,
    stay: Stay,
    trial: Option<Trial>,
    /// The one that begins with the switch that has been asked for.
    next_trial: Option<Trial>,
    /// What the last trial cost beyond staying, if it was lost, and what all have.
    last_loss: f64,
    losses: f64,
    /// The seconds for a generation of one tile, when the world last left them.
    tile_cost: Option<f64>,
}

impl Umpire {
    /// Counts any call on the world: running, counting, drawing or editing.
    pub fn spend(&mut self, seconds: f64) {
        self.spent_seconds += seconds;
        self.stay.seconds += seconds;
        self.stay.lap.0 += seconds;
    }

    /// Takes so many seconds out of the lap, because they will not come again.
    pub fn excuse(&mut self, seconds: f64) {
        self.stay.lap.0 -= seconds;
    }

    pub fn ran(&mut self, generations: f64, now: Instant) {
        let stay = &mut self.stay;
        stay.generations += generations;
        stay.lap.1 += generations;
        if stay.lap.0 < LAP {
            return;
        }
        stay.is_pressed =
            stay.lap_started.is_none_or(|started| stay.lap.0 >= LEAST_LOAD * (now - started).as_secs_f64());
        if generations > 0.0 {
            let (seconds, generations) = std::mem::take(&mut stay.lap);
            (stay.costs, stay.laps, stay.lap_started) =
                ([Some(seconds / generations), stay.costs[0]], stay.laps + 1, Some(now));
        }
    }

    pub fn longest_batch(&self) -> Duration {
        Duration::from_secs_f64(LAP.max(self.stay.seconds / 2.0))
    }

    pub fn is_on_trial(&self) -> bool {
        self.trial.is_some()
    }

    /// The seconds for a generation. Other programs only ever add time, so the better of two laps counts.
    /// A step that is not finished sets a floor.
    fn cost(&self, now: Situation) -> Option<f64> {
        let (seconds, generations) = self.stay.lap;
        let floor = (now.unfinished > 0.0).then(|| seconds / (generations + now.unfinished));
        self.stay.costs.into_iter().flatten().reduce(f64::min).into_iter().chain(floor).reduce(f64::max)
    }

    pub fn should_switch(&mut self, now: Situation) -> bool {
        let Some(cost) = self.cost(now) else { return false };
        // With no end in sight, the best guess is as long again.
        let remaining_seconds = (now.remaining * cost).max(if now.is_all { 0.0 } else { self.spent_seconds });
        if let Some(trial) = self.trial {
            return self.is_lost(trial, now, cost, remaining_seconds);
        }
        let seconds = match now.is_in_tree {
            _ if !self.stay.is_pressed => None,
            true => self.trial_of_tiles(now, cost, remaining_seconds),
            false => self.trial_of_tree(now, cost, remaining_seconds),
        };
        self.next_trial = seconds.map(|seconds| Trial { rival: cost, seconds });
        self.tile_cost = (seconds.is_some() && !now.is_in_tree).then(|| cost / now.tiles).or(self.tile_cost);
        seconds.is_some()
    }

    /// How long to try the tree for, if now is the time.
    fn trial_of_tree(&self, now: Situation, cost: f64, remaining_seconds: f64) -> Option<f64> {
        let seconds = now.first_steps().max(self.stay.seconds / 32.0);
        // Each time, the run is half as old again.
        let is_older = 3.0 * self.stay.seconds >= self.spent_seconds;
        // A crowded world is most likely a soup, and its first generations say little of the rest.
        let is_due =
            is_older && self.stay.laps >= 2 && self.stay.seconds >= 2.0 * self.last_loss.max(PER_CELL * now.cells);
        // A world that has been getting cheaper will probably go on so.
        let remaining_seconds = remaining_seconds * (cost * self.stay.generations / self.stay.seconds).min(1.0);
        let is_affordable = self.losses + 2.0 * seconds <= WASTE * (self.spent_seconds + remaining_seconds);
        (is_due && is_affordable && remaining_seconds > 8.0 * seconds).then_some(seconds)
    }

    /// The same for tiles.
    fn trial_of_tiles(&self, now: Situation, cost: f64, remaining_seconds: f64) -> Option<f64> {
        let (price, loss) = (now.price(), self.last_loss);
        // A tree's first step has nothing to remember, and is its dearest.
        let hope = if self.stay.laps < 2 { 0.5 } else { 1.0 };
        let (cost, remaining_seconds) = (hope * cost, hope * remaining_seconds);
        let would_gain = |per_tile: f64| {
            let share = 1.0 - per_tile * now.tiles / cost;
            share > 0.3 && share * remaining_seconds > 3.0 * price
        };
        let is_promising =
            would_gain(self.tile_cost.unwrap_or(USUAL_TILE)) && self.stay.seconds >= price.max(LEAST_PATIENCE * loss);
        let is_affordable = would_gain(QUICKEST_TILE) && self.stay.seconds >= PATIENCE * (2.0 * price).max(1.5 * loss);
        let forecast = self.tile_cost.unwrap_or(USUAL_TILE) * now.tiles / cost;
        let is_learning = forecast > 0.1 && self.stay.seconds < LEARNING.min(WASTE * forecast * remaining_seconds);
        ((is_promising || is_affordable) && !is_learning).then_some(2.0 * price)
    }

    /// Ends a trial if it is time, and says whether to go back.
    fn is_lost(&mut self, Trial { rival, seconds }: Trial, now: Situation, cost: f64, remaining_seconds: f64) -> bool {
        let Stay { seconds: stayed, laps, generations, costs, .. } = self.stay;
        if !now.is_in_tree {
            self.tile_cost = Some(cost / now.tiles);
        }
        let loss = stayed - generations * rival;
        let is_gaining = matches!(costs, [Some(last), Some(before)] if last < 0.8 * before && cost <= 1.5 * last);
        let most_loss = match now.is_in_tree {
            true if is_gaining => f64::INFINITY,
            true if laps < 3 => 3.0 * seconds,
            true if cost < 3.0 * rival => 4.0 * seconds + self.spent_seconds / 8.0,
            // Tiles wake everything at first, and touch new memory.
            false if laps < 3 => return false,
            _ => seconds,
        };
        let affordable = WASTE * (self.spent_seconds + remaining_seconds * rival / cost) - self.losses;
        let is_lost = cost > rival && loss > most_loss.min(affordable).max(seconds);
        let is_worth_going_back = is_lost && remaining_seconds * (1.0 - rival / cost) > now.price();
        if is_lost || laps > 0 && cost < 0.8 * rival || cost <= rival && stayed > 8.0 * seconds {
            // After a draw the world stays, and the other engine waits as if it had lost.
            let draw = if cost < 0.8 * rival { 0.0 } else { stayed };
            (self.trial, self.last_loss) = (None, if is_lost { loss } else { draw });
            self.losses += if is_lost { loss } else { 0.0 };
        }
        is_worth_going_back
    }

    /// Takes note of a switch that [`Self::should_switch`] asked for, and that took so many seconds.
    pub fn switched(&mut self, seconds: f64) {
        self.spent_seconds += seconds;
        (self.trial, self.stay) = (self.next_trial.take(), Stay { seconds, ..Stay::default() });
        if self.trial.is_none() {
            (self.last_loss, self.losses) = (self.last_loss + seconds, self.losses + seconds);
        }
    }

    /// The same, if there was no room for it. The next try waits at least as long again.
    pub fn could_not_switch(&mut self, seconds: f64) {
        (self.next_trial, self.last_loss) = (None, self.stay.seconds.max(seconds));
    }
}
