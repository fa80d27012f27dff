//! Brings a world back from a GPU that fails, by replaying it on the CPU from a spare copy.

use std::time::{Duration, Instant};

use super::Simulation;
use crate::error::invalid;
use crate::{Bitmap, Error, Pattern, Result};

/// A copy is renewed after this many times what making it took, so copying costs 2% at most.
const LIFETIME_PER_COST: u32 = 50;
const SHORTEST_LIFETIME: Duration = Duration::from_millis(250);

/// What is kept in main memory of a world on a GPU.
pub struct Spare {
    pub cells: Bitmap,
    pub generation: u64,
    /// The differences applied since, each with its generation.
    pub edits: Vec<(u64, Bitmap)>,
    expires: Instant,
}

impl Spare {
    /// `cost` is what bringing the cells to or from the GPU took.
    pub fn new(cells: Bitmap, generation: u64, cost: Duration) -> Self {
        let mut spare = Self { cells, generation, edits: Vec::new(), expires: Instant::now() };
        spare.extend_life(cost);
        spare
    }

    pub fn extend_life(&mut self, cost: Duration) {
        self.expires = Instant::now() + SHORTEST_LIFETIME.max(LIFETIME_PER_COST * cost);
    }

    /// Whether a world at `generation` should be copied again.
    pub fn is_stale(&self, generation: u64) -> bool {
        (generation != self.generation || !self.edits.is_empty()) && Instant::now() >= self.expires
    }
}

impl Simulation {
    /// Makes any backend go over to the CPU if its GPU fails. If replaying takes longer than `time`,
    /// the call still fails, and the world stands at an earlier generation with all its edits.
    pub(crate) fn replay_for_at_most(&mut self, time: Duration) {
        self.placement.longest_replay = Some(time);
    }

    /// Where the world stood before such a call, if that has happened since this was last asked.
    pub(crate) fn take_replay_goal(&mut self) -> Option<u64> {
        self.placement.replay_goal.take()
    }

    /// Does `work`, and counts its time. If the GPU is at fault, it is done again on the CPU where that is allowed.
    pub(super) fn attempt<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        if !self.has_world {
            return Err(invalid!("there is no world, because the last one could not be loaded"));
        }
        let started = self.placement.backend.chooses().then(Instant::now);
        let outcome = work(self);
        started.into_iter().for_each(|started| self.placement.chooser.spend(started, Instant::now()));
        match outcome {
            Err(error @ Error::GpuFailed(_)) => self.replay(error)?,
            Err(error @ (Error::GpuMemory(_) | Error::GpuUnfit { .. })) if self.placement.backend.chooses() => {
                match self.move_to_cpu() {
                    Ok(()) => self.placement.avoid_gpu(&error),
                    Err(failure @ Error::GpuFailed(_)) => self.replay(failure)?,
                    Err(_) => return Err(error),
                }
            }
            outcome => return outcome,
        }
        work(self)
    }

    pub(super) fn recovers_from(&self, error: &Error) -> bool {
        matches!(error, Error::GpuFailed(_)) && self.placement.longest_replay.is_some()
    }

    /// Goes back to the spare, on the CPU, and runs on to where the world was. If there is no time for
    /// all of that, it returns `error`, and the world stands on the way there with every edit made.
    pub(super) fn replay(&mut self, error: Error) -> Result<()> {
        let (Some(time), Some(spare)) = (self.placement.longest_replay, self.placement.spare.take()) else {
            return Err(error);
        };
        let reached = self.generation;
        let pattern = Pattern { generation: spare.generation, ..self.pattern_with(spare.cells) };
        self.load_on_cpu(pattern, &error)?;
        for (generation, difference) in spare.edits {
            self.advance(generation - self.generation)?;
            self.apply_difference(&difference)?;
        }
        self.advance_for(reached - self.generation, time)?;
        self.placement.replay_goal = Some(reached).filter(|&reached| reached > self.generation);
        self.placement.replay_goal.map_or(Ok(()), |_| Err(error))
    }

    /// For when a GPU has failed at other work than the world's.
    pub(crate) fn give_up_gpu(&mut self, error: Error) -> Result<()> {
        self.placement.abandon_gpus(&error);
        if self.placement.gpu.is_some() { self.replay(error) } else { Ok(()) }
    }

    /// Loads `pattern`, and gives up all GPUs because of `error`.
    pub(crate) fn load_on_cpu(&mut self, pattern: Pattern, error: &Error) -> Result<()> {
        self.placement.abandon_gpus(error);
        self.load(pattern).map_err(|cause| invalid!("{error}, and the CPU cannot take over: {cause}"))
    }

    /// Copies the world from the GPU again, if it is time.
    pub(super) fn renew_spare(&mut self) -> Result<()> {
        if !self.placement.spare.as_ref().is_some_and(|spare| spare.is_stale(self.generation)) {
            return Ok(());
        }
        let started = Instant::now();
        match (self.tiles.read_occupied(None), &mut self.placement.spare) {
            (Ok(tiles), _) => {
                self.placement.spare = Some(Spare::new(self.bitmap_of(tiles), self.generation, started.elapsed()))
            }
            // The old one is still true, and only takes longer to replay.
            (Err(error), Some(old)) if error.is_out_of_memory() => old.extend_life(started.elapsed()),
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }
}
