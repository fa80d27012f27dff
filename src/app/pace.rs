//! How many generations to run and when, apart from the frame rate.

use std::time::Duration;

use num_traits::FromPrimitive;
use teralife::{Count, roughly};
use web_time::Instant;

use crate::choices::Speed;

/// How long the world runs between looks at the requests, and the shortest time between frames.
pub const TURN: Duration = Duration::from_millis(16);
/// A world that is all asleep, or all remembered, takes no time, and would otherwise use up the generation count.
const MOST_GENERATIONS_PER_TURN: f64 = (1u64 << 40) as f64;
/// Slow enough to watch a pattern grow.
const DOUBLING_TIME: Duration = Duration::from_millis(150);

pub struct Pace {
    playing: bool,
    speed: Speed,
    /// The generations that were due at `counted_until` and have not run.
    owed: f64,
    counted_until: Instant,
    /// Whether the last turn ended before all that was due had run.
    is_behind: bool,
    /// For [`Speed::Doubling`]: the generations in a turn, and since when.
    step: (f64, Instant),
    /// A generation to go to at full speed, and stop at.
    pub target: Option<Count>,
}

impl Pace {
    pub fn new(playing: bool) -> Self {
        let (now, speed) = (Instant::now(), Speed::default());
        Self { playing, speed, owed: 0.0, counted_until: now, is_behind: false, step: (1.0, now), target: None }
    }

    pub fn is_moving(&self) -> bool {
        self.playing || self.target.is_some()
    }

    /// For a new world, whose first generation is shown for its full time.
    pub fn restart(&mut self) {
        *self = Self { speed: self.speed, ..Self::new(self.playing) };
    }

    pub fn set_speed(&mut self, speed: Speed) {
        (self.speed, self.owed, self.step) = (speed, self.owed.min(1.0), (1.0, Instant::now()));
    }

    /// For when the world has gone back, where the steps that it had reached would be far too long.
    pub fn shorten_steps(&mut self) {
        self.set_speed(self.speed);
    }

    pub fn ran(&mut self, generations: &Count) {
        self.owed = (self.owed - roughly(generations)).max(0.0);
        self.is_behind = self.owed >= 8.0 || *generations == Count::ZERO;
    }

    pub fn set_playing(&mut self, playing: bool) {
        (self.playing, self.target, self.owed, self.counted_until) = (playing, None, 1.0, Instant::now());
    }

    /// When there will be something to run.
    pub fn next_due(&self) -> Option<Instant> {
        let wait = match self.speed {
            Speed::PerSecond(speed) => Duration::from_secs_f64(((1.0 - self.owed) / speed).max(0.0)),
            Speed::Max | Speed::Doubling => Duration::ZERO,
        };
        // A world that keeps up easily runs once a frame, and not in a busy loop.
        let wait = if self.is_behind { wait } else { wait.max(TURN) };
        if self.target.is_some() { Some(Instant::now()) } else { self.playing.then(|| self.counted_until + wait) }
    }

    /// The generation to run towards now.
    pub fn goal(&mut self, generation: &Count) -> Count {
        if let Some(target) = &self.target {
            return target.clone();
        }
        let now = Instant::now();
        self.owed = match self.speed {
            Speed::PerSecond(speed) => {
                let earned = speed * (now - self.counted_until).as_secs_f64();
                // A device that falls behind does not have to catch up later, but it gets whole passes, which go furthest.
                (self.owed + earned).min((speed / 10.0).max((speed / 4.0).min(8.0)).max(earned.min(8.0)).max(1.5))
            }
            Speed::Max => MOST_GENERATIONS_PER_TURN,
            Speed::Doubling if self.is_behind => self.owed,
            Speed::Doubling => {
                if now - self.step.1 >= DOUBLING_TIME {
                    self.step = (2.0 * self.step.0, now);
                }
                self.step.0
            }
        };
        self.counted_until = now;
        // Round steps let tiles stay asleep, and find what a tree remembers.
        let due = Count::from_f64(self.owed).unwrap_or_default();
        let dropped_bits =
            if due.bits() > 4 && self.speed != Speed::Doubling { due.bits().saturating_sub(6).max(3) } else { 0 };
        generation + (due >> dropped_bits << dropped_bits)
    }
}

pub struct Rate {
    since: Instant,
    generations: f64,
    pub per_second: f64,
}

impl Rate {
    pub fn new() -> Self {
        Self { since: Instant::now(), generations: 0.0, per_second: 0.0 }
    }

    pub fn count(&mut self, generations: &Count) {
        self.generations += roughly(generations);
        let seconds = self.since.elapsed().as_secs_f64();
        if seconds > 0.5 {
            *self = Self { per_second: self.generations / seconds, ..Self::new() };
        }
    }
}
