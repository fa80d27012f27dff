//! How many generations to run and when, apart from the frame rate.

use std::time::{Duration, Instant};

/// How long the world runs between looks at the requests, and the shortest time between frames.
pub const SLICE: Duration = Duration::from_millis(16);
/// A world that is all asleep takes no time, and would otherwise use up the generation count.
const MOST_GENERATIONS_PER_SLICE: u64 = 1 << 20;

pub struct Pace {
    playing: bool,
    speed: f64,
    /// The generations that were due at `counted_until` and have not run.
    owed: f64,
    counted_until: Instant,
    /// Whether the last slice ended before all that was due had run.
    is_behind: bool,
    /// A generation to go to at full speed, and stop at.
    pub target: Option<u64>,
}

impl Pace {
    pub fn new(playing: bool) -> Self {
        Self { playing, speed: 1.0, owed: 0.0, counted_until: Instant::now(), is_behind: false, target: None }
    }

    pub fn is_moving(&self) -> bool {
        self.playing || self.target.is_some()
    }

    /// For a new world, whose first generation is shown for its full time.
    pub fn restart(&mut self) {
        *self = Self { speed: self.speed, ..Self::new(self.playing) };
    }

    pub fn set_speed(&mut self, speed: f64) {
        (self.speed, self.owed) = (speed, self.owed.min(1.0));
    }

    pub fn ran(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(0.0);
        self.is_behind = self.owed >= 8.0;
    }

    pub fn set_playing(&mut self, playing: bool) {
        (self.playing, self.target, self.owed, self.counted_until) = (playing, None, 1.0, Instant::now());
    }

    /// When there will be something to run.
    pub fn next_due(&self) -> Option<Instant> {
        let wait = Duration::from_secs_f64(((1.0 - self.owed) / self.speed).max(0.0));
        // A world that keeps up easily runs once a frame, and not in a busy loop.
        let wait = if self.is_behind { wait } else { wait.max(SLICE) };
        if self.target.is_some() { Some(Instant::now()) } else { self.playing.then(|| self.counted_until + wait) }
    }

    /// The generations to run now.
    pub fn due(&mut self, generation: u64) -> u64 {
        if let Some(target) = self.target {
            return target.saturating_sub(generation);
        }
        let now = Instant::now();
        let earned =
            (self.speed * (now - self.counted_until).as_secs_f64().max(1e-9)).min(MOST_GENERATIONS_PER_SLICE as f64);
        // A device that falls behind does not have to catch up later, but it gets whole passes, which go furthest.
        let most = (self.speed / 10.0).max(earned.min(8.0)).clamp(1.5, MOST_GENERATIONS_PER_SLICE as f64);
        self.owed = (self.owed + earned).min(most);
        self.counted_until = now;
        match self.owed as u64 {
            // Whole passes of one length let tiles stay asleep.
            due @ 16.. => due - due % 8,
            due => due,
        }
    }
}

pub struct Rate {
    since: Instant,
    generations: u64,
    pub per_second: f64,
}

impl Rate {
    pub fn new() -> Self {
        Self { since: Instant::now(), generations: 0, per_second: 0.0 }
    }

    pub fn count(&mut self, generations: u64) {
        self.generations = self.generations.saturating_add(generations);
        let seconds = self.since.elapsed().as_secs_f64();
        if seconds > 0.5 {
            *self = Self { per_second: self.generations as f64 / seconds, ..Self::new() };
        }
    }
}
