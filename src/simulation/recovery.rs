//! Brings a world back from a GPU that fails, by replaying it on the CPU from a spare copy.

use std::pin::Pin;
use std::time::Duration;

use web_time::Instant;

use super::World;
use crate::error::invalid;
use crate::{Bitmap, Cells, Count, Error, Result, Snapshot};

/// A copy is renewed after this many times what making it took, so copying costs 2% at most.
const LIFETIME_PER_COST: u32 = 50;
const SHORTEST_LIFETIME: Duration = Duration::from_millis(250);

/// What is kept in main memory of a world on a GPU.
pub struct Spare {
    pub cells: Bitmap,
    pub generation: Count,
    /// The differences applied since, each with its generation.
    pub edits: Vec<(Count, Cells)>,
    expires: Instant,
}

impl Spare {
    /// `cost` is what bringing the cells to or from the GPU took.
    pub fn new(cells: Bitmap, generation: Count, cost: Duration) -> Self {
        let mut spare = Self { cells, generation, edits: Vec::new(), expires: Instant::now() };
        spare.extend_life(cost);
        spare
    }

    pub fn extend_life(&mut self, cost: Duration) {
        self.expires = Instant::now() + SHORTEST_LIFETIME.max(LIFETIME_PER_COST * cost);
    }

    /// Whether a world at `generation` should be copied again.
    pub fn is_stale(&self, generation: &Count) -> bool {
        (*generation != self.generation || !self.edits.is_empty()) && Instant::now() >= self.expires
    }
}

impl World {
    /// Makes any backend go over to the CPU if its GPU fails. If replaying takes longer than `time`,
    /// the call still fails, and the world stands at an earlier generation with all its edits.
    pub fn replay_for_at_most(&mut self, time: Duration) {
        self.placement.longest_replay = Some(time);
    }

    /// Where the world stood before such a call, if that has happened since this was last asked.
    pub fn take_replay_goal(&mut self) -> Option<Count> {
        self.placement.replay_goal.take()
    }

    /// Does `work`, and counts its time. If the GPU is at fault, it is done again on the CPU where that is allowed.
    pub(super) async fn attempt<T>(&mut self, mut work: impl AsyncFnMut(&mut Self) -> Result<T>) -> Result<T> {
        if !self.has_world {
            return Err(invalid!("there is no world, because the last one could not be loaded"));
        }
        let started = (self.chooses_backend() || self.chooses_engine()).then(Instant::now);
        let outcome = work(self).await;
        if let Some((started, ended)) = started.map(|started| (started, Instant::now())) {
            self.switch.umpire.spend((ended - started).as_secs_f64());
            if self.chooses_backend() {
                self.placement.chooser.spend(started, ended);
            }
        }
        match outcome {
            Err(error @ Error::GpuFailed(_)) => self.replay(error).await?,
            Err(error @ (Error::GpuMemory(_) | Error::GpuUnfit { .. })) if self.placement.backend.chooses() => {
                match Box::pin(self.move_to_cpu()).await {
                    Ok(()) => self.placement.avoid_gpu(&error),
                    Err(failure @ Error::GpuFailed(_)) => self.replay(failure).await?,
                    Err(_) => return Err(error),
                }
            }
            outcome => return outcome,
        }
        work(self).await
    }

    pub(super) fn recovers_from(&self, error: &Error) -> bool {
        matches!(error, Error::GpuFailed(_)) && self.placement.longest_replay.is_some()
    }

    /// Goes back to the spare, on the CPU, and runs on to where the world was. If there is no time for
    /// all of that, it returns `error`, and the world stands on the way there with every edit made.
    pub(super) async fn replay(&mut self, error: Error) -> Result<()> {
        let (Some(time), Some(spare)) = (self.placement.longest_replay, self.placement.spare.take()) else {
            return Err(error);
        };
        let reached = self.generation.clone();
        let replayed = async {
            let snapshot = Snapshot { generation: spare.generation, ..self.snapshot_with(spare.cells.into()) };
            self.load_on_cpu(snapshot, &error).await?;
            for (generation, difference) in spare.edits {
                self.advance_to(&generation).await?;
                self.apply_difference(&difference).await?;
            }
            self.advance_towards(&reached, time).await
        };
        // These calls may lead back here.
        let replayed: Pin<Box<dyn Future<Output = Result<()>>>> = Box::pin(replayed);
        replayed.await?;
        self.placement.replay_goal = Some(reached).filter(|reached| *reached > self.generation);
        if self.placement.replay_goal.is_some() { Err(error) } else { Ok(()) }
    }

    /// For when a GPU has failed at other work than the world's.
    pub async fn give_up_gpu(&mut self, error: Error) -> Result<()> {
        self.placement.abandon_gpus(&error);
        if self.placement.gpu.is_some() { self.replay(error).await } else { Ok(()) }
    }

    /// Loads `snapshot`, and gives up all GPUs because of `error`.
    pub async fn load_on_cpu(&mut self, snapshot: Snapshot, error: &Error) -> Result<()> {
        self.placement.abandon_gpus(error);
        self.load(snapshot).await.map_err(|cause| invalid!("{error}, and the CPU cannot take over: {cause}"))
    }

    /// Copies the world from the GPU again, if it is time.
    pub(super) async fn renew_spare(&mut self) -> Result<()> {
        if !self.placement.spare.as_ref().is_some_and(|spare| spare.is_stale(&self.generation)) {
            return Ok(());
        }
        let started = Instant::now();
        match (self.tiles.read_all().await, &mut self.placement.spare) {
            (Ok(cells), _) => {
                self.placement.spare = Some(Spare::new(cells, self.generation.clone(), started.elapsed()))
            }
            // The old one is still true, and only takes longer to replay.
            (Err(error), Some(old)) if error.is_out_of_memory() => old.extend_life(started.elapsed()),
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }
}
