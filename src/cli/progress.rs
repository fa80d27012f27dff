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
        let template = format!("{activity}{{wide_bar}} {{percent}}%  generation {{msg}}{forecast}");
        let length = u64::try_from((end - start) >> dropped_bits).unwrap_or(u64::MAX);
        Self { start: start.clone(), dropped_bits, ..Self::styled(&template, length) }
    }

    /// For a run whose last generation is not known.
    pub fn with_no_end(activity: &'static str) -> Self {
        Self::styled(&format!("{activity}{{spinner}} generation {{msg}}"), u64::MAX)
    }

    /// It counts soups in the place of generations.
    pub fn of_soups(soups: u64) -> Self {
        Self::styled("{wide_bar} {percent}%  {human_pos} soups  {per_sec:0}  {eta} left", soups)
    }

    fn styled(template: &str, length: u64) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear).with_style(style);
        Self { bar, start: Count::ZERO, dropped_bits: 0, shown: Instant::now() }
    }

    /// Like [`Self::reach`], for calls that ask whether to keep going.
    pub fn pass(&mut self, generation: u64) -> bool {
        self.reach(&generation.into());
        true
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
