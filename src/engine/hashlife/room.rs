//! Keeps the forest within its memory: it grows while it may, and then forgets.

use std::sync::atomic::Ordering::Relaxed;

use web_time::Instant;

use super::HashLife;
use crate::error::invalid;
use crate::world::tree::{Leases, Marks, Node, Tallies};
use crate::{Result, memory};

/// Short steps fill memory with squares that never come again, so they get only this, or a multiple of the world.
const ROOM_FOR_SHORT_STEPS: u64 = 128 << 20;
const ROOM_PER_WORLD: u64 = 16;
/// The share of a full table that a collection keeps: by choice, and at the most.
const USUALLY_KEPT: f64 = 0.4;
const MOST_KEPT: f64 = 0.7;
/// A smaller forest does not ask the system how much is free.
const SMALL: u64 = 16 << 20;

/// What was done about a table that may have filled.
#[derive(PartialEq, Eq)]
pub enum Remedy {
    /// It has grown, or had no need to.
    Growth,
    Collection,
    /// Even the work of the unfinished step had to go.
    Clearance,
}

impl HashLife {
    fn limit(&self) -> u64 {
        let held = self.forest.bytes();
        let allowed = match self.memory_limit {
            Some(limit) => limit,
            None if held < SMALL => 16 * SMALL,
            None => (held / 2).saturating_add(memory::free_bytes() / 2),
        };
        let wanted =
            if self.takes_short_steps { ROOM_FOR_SHORT_STEPS.max(ROOM_PER_WORLD * self.world_bytes) } else { u64::MAX };
        allowed.saturating_sub(self.tallies.bytes()).min(wanted)
    }

    /// Grows each table that is full, and returns whether all could.
    fn grow(&mut self, limit: Option<u64>) -> Result<bool> {
        let [mut table, mut other] = [&mut self.forest.branches, &mut self.forest.leaves];
        for _ in 0..2 {
            if table.is_full()
                && !table.grow(limit.map(|limit| limit.saturating_sub(other.bytes_with(other.capacity()))))?
            {
                return Ok(false);
            }
            std::mem::swap(&mut table, &mut other);
        }
        Ok(true)
    }

    /// After a descent has stopped.
    pub(super) fn make_room(&mut self) -> Remedy {
        let started = Instant::now();
        if !self.is_full() || self.grow(Some(self.limit())).unwrap_or(false) {
            self.time_growing += started.elapsed();
            return Remedy::Growth;
        }
        let (forest, mut marks) = (&self.forest, self.mark_world());
        let keep_with_results = |marks: &mut Marks, branches: &mut dyn Iterator<Item = Node>| {
            marks.add(
                forest,
                branches.flat_map(|branch| [branch, forest.branches().note(branch).load(Relaxed) as Node]),
            );
        };
        let share_kept = |marks: &Marks| {
            let tables = marks.counts().into_iter().zip([&forest.branches, &forest.leaves]);
            tables
                .filter(|(_, table)| table.is_full())
                .map(|(kept, table)| kept as f64 / table.len() as f64)
                .fold(0.0, f64::max)
        };
        keep_with_results(&mut marks, &mut self.crew.idle().iter().flat_map(|scratch| &scratch.trail).copied());
        if share_kept(&marks) > MOST_KEPT {
            self.collect(&self.mark_world());
            return Remedy::Clearance;
        }
        // The newest branches are what the step will want next, and the oldest tend to be those that every step does.
        let (end, part) = (forest.branches.len() as Node, forest.branches.len() as Node / 64);
        for parts in 0..32 {
            if share_kept(&marks) < USUALLY_KEPT {
                let (oldest, newest) =
                    (parts * part / 2..(parts + 1) * part / 2, end - (parts + 1) * part..end - parts * part);
                keep_with_results(&mut marks, &mut oldest.chain(newest));
            }
        }
        self.collect(&marks);
        Remedy::Collection
    }

    /// For a world that cannot run even one generation within the limit. It fails only if the system has no more.
    pub(super) fn exceed_limit(&mut self) -> Result<()> {
        if self.grow(None)? { Ok(()) } else { Err(invalid!("too many different squares: a tree holds 2^31")) }
    }

    pub(super) fn is_full(&self) -> bool {
        self.forest.branches.is_full() || self.forest.leaves.is_full()
    }

    /// Edits and loads grow the forest as they please, so they come here first.
    pub(super) fn tidy(&mut self) {
        let is_crowded = self.forest.branches.len() > self.forest.branches.capacity() / 8 * 7;
        if is_crowded
            && self.forest.bytes() > SMALL.max(4 * self.world_bytes)
            && self.forest.bytes() > self.limit() / 3 * 2
        {
            self.collect(&self.mark_world());
        }
    }

    /// Most of what was counted for earlier generations is not asked for again.
    pub(super) fn trim_tallies(&mut self) {
        if self.tallies.bytes() > SMALL.max(4 * self.world_bytes) {
            self.tallies = Tallies::default();
            self.measure_world();
        }
    }

    /// The memory that the world would take in a forest of its own.
    pub(super) fn measure_world(&mut self) -> u64 {
        let ([branches, leaves], forest) = (self.mark_world().counts().map(|count| count as u64), &self.forest);
        self.world_bytes = branches * forest.branches.bytes_per_record() + leaves * forest.leaves.bytes_per_record();
        self.world_bytes
    }

    fn mark_world(&self) -> Marks {
        let mut marks = Marks::new(&self.forest);
        marks.add(&self.forest, self.root.quarters);
        marks
    }

    fn collect(&mut self, marks: &Marks) {
        self.root = self.forest.collect(marks, self.root);
        self.tallies = Tallies::default();
        self.crew.idle().iter_mut().for_each(|scratch| scratch.leases = Leases::default());
        self.measure_world();
    }
}
