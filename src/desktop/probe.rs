//! Drives the window for `teralife bench --window`, and times it.

use std::time::{Duration, Instant};

use teralife::{Size, Soup};

use crate::app::command::Command;
use crate::app::messages::Request;
use crate::app::workbench::Workbench;
use crate::choices::Speed;

/// The seconds from the start in which the default speed is checked.
const FIRST_SECONDS: usize = 4;
const WARM_UP: Duration = Duration::from_secs(1);
const COUNTING: Duration = Duration::from_secs(4);
const PLAY_BETWEEN_PAUSES: Duration = Duration::from_millis(150);
const PAUSES: usize = 12;

#[derive(Default)]
pub struct Timings {
    /// The default soup's generations a second at the default speed, in each of its first seconds on the screen.
    pub first_rates: Vec<f64>,
    /// Frames that show a new generation of the default soup, at full speed.
    pub frames_per_second: f64,
    /// In the large world at full speed: from a pause command to the end of the frame that shows it.
    pub answers: Vec<Duration>,
    /// The longest that input had to wait for the window's thread in the large world.
    pub longest_frame: Duration,
}

enum Phase {
    Opening,
    Starting { from_generation: u64 },
    Counting { frames: u32 },
    Loading,
    Playing,
    Pausing,
}

pub struct Probe {
    pub timings: Timings,
    large: Size,
    phase: Phase,
    since: Instant,
    generation: u64,
}

impl Probe {
    pub fn new(large: Size) -> Self {
        Self { timings: Timings::default(), large, phase: Phase::Opening, since: Instant::now(), generation: 0 }
    }

    pub fn after_frame(&mut self, workbench: &mut Workbench, frame_time: Duration) {
        let generation = u64::try_from(&workbench.desk.status.generation).unwrap_or(u64::MAX);
        let is_new = std::mem::replace(&mut self.generation, generation) != generation;
        let elapsed = self.since.elapsed();
        if matches!(self.phase, Phase::Playing | Phase::Pausing) {
            self.timings.longest_frame = self.timings.longest_frame.max(frame_time);
        }
        let next = match &mut self.phase {
            Phase::Opening if workbench.desk.status.bounds.is_some() => {
                Phase::Starting { from_generation: self.generation }
            }
            Phase::Starting { from_generation } if is_new && elapsed.as_secs() >= 1 => {
                self.timings.first_rates.push((self.generation - *from_generation) as f64 / elapsed.as_secs_f64());
                if self.timings.first_rates.len() < FIRST_SECONDS {
                    Phase::Starting { from_generation: self.generation }
                } else {
                    workbench.at_desk(|desk| desk.set_speed(Speed::Max));
                    Phase::Counting { frames: 0 }
                }
            }
            Phase::Counting { frames } if elapsed < WARM_UP + COUNTING => {
                return *frames += u32::from(is_new && elapsed > WARM_UP);
            }
            Phase::Counting { frames } => {
                self.timings.frames_per_second = f64::from(*frames) / COUNTING.as_secs_f64();
                workbench.at_desk(|desk| desk.start_soup(Soup::default(), Some(self.large)));
                Phase::Loading
            }
            Phase::Loading
                if workbench.desk.status.topology.bounds() == Some(self.large.centred()) && self.generation > 32 =>
            {
                Phase::Playing
            }
            Phase::Playing if workbench.desk.status.playing && elapsed > PLAY_BETWEEN_PAUSES => {
                workbench.apply(Command::PlayOrPause);
                Phase::Pausing
            }
            Phase::Pausing if !workbench.desk.status.playing => {
                self.timings.answers.push(elapsed);
                workbench.link.send(if self.timings.answers.len() < PAUSES {
                    Request::PlayOrPause
                } else {
                    Request::Quit
                });
                Phase::Playing
            }
            _ => return,
        };
        (self.phase, self.since) = (next, Instant::now());
    }
}
