//! A progress bar, which shows only on a terminal and only for work that takes a while.

use std::ops::Range;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How often the bar moves.
pub const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    start: u64,
    shown: Instant,
}

impl Progress {
    /// `activity` goes before the bar, with a space after it if it is not empty.
    pub fn new(activity: &'static str, generations: Range<u64>) -> Self {
        let style =
            ProgressStyle::with_template("{prefix}{wide_bar} {percent}%  generation {msg}  {per_sec:1}  {eta} left");
        let bar = ProgressBar::new(generations.end - generations.start).with_finish(ProgressFinish::AndClear);
        let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_prefix(activity);
        Self { bar, start: generations.start, shown: Instant::now() }
    }

    pub fn reach(&mut self, generation: u64) {
        if self.shown.elapsed() >= TICK {
            self.bar.set_message(generation.to_string());
            self.bar.set_position(generation - self.start);
            self.shown = Instant::now();
        }
    }

    pub fn tell(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| crate::error::tell(message));
    }
}
