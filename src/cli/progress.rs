//! A progress bar, which shows only on a terminal and only for work that takes a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use teralife::Count;

/// How often the bar moves.
pub const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    start: Count,
    /// The bar counts in 64 bits, so of a longer run it leaves out so many of the lowest.
    dropped_bits: u64,
    shown: Instant,
}

impl Progress {
    /// `activity` goes before the bar, with a space after it if it is not empty.
    pub fn new(activity: &'static str, start: &Count, end: &Count) -> Self {
        let dropped_bits = (end - start).bits().saturating_sub(64);
        let forecast = if dropped_bits == 0 { "  {per_sec:1}  {eta} left" } else { "" };
        let style =
            ProgressStyle::with_template(&("{prefix}{wide_bar} {percent}%  generation {msg}".to_owned() + forecast));
        let length = u64::try_from((end - start) >> dropped_bits).unwrap_or(u64::MAX);
        let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
        let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_prefix(activity);
        Self { bar, start: start.clone(), dropped_bits, shown: Instant::now() }
    }

    pub fn reach(&mut self, generation: &Count) {
        if self.shown.elapsed() >= TICK {
            self.bar.set_message(if generation.bits() > 64 {
                format!("{:.3e}", teralife::roughly(generation))
            } else {
                generation.to_string()
            });
            self.bar.set_position(u64::try_from((generation - &self.start) >> self.dropped_bits).unwrap_or(u64::MAX));
            self.shown = Instant::now();
        }
    }

    pub fn tell(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| crate::console::tell(message));
    }
}
