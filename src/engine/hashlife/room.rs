//! Keeps the forest within its memory: it grows while it may, and then forgets.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::HashLife;
use crate::error::invalid;
use crate::world::tree::{EMPTY, Leases, Marks, Node, Tallies};
use crate::{Result, memory};

/// Short steps fill memory with squares that never come again, so they get only this, or a multiple of the world.
const ROOM_FOR_SHORT_STEPS: u64 = 128 << 20;
const ROOM_PER_WORLD: u64 = 16;
/// A smaller forest does not ask the system how much is free.
const SMALL: u64 = 16 << 20;

/// What a collection keeps besides the world.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    /// The newest branches, which the unfinished step and the next ones will want, and the results of all that stays.
    Recent,
    Results,
    Nothing,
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
        allowed.min(wanted).saturating_sub(self.tallies.bytes())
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

    /// After a table has filled, or if none has, nothing. Returns whether it had to collect.
    pub(super) fn make_room(&mut self) -> bool {
        if !self.is_full() || self.grow(Some(self.limit())).unwrap_or(false) {
            return false;
        }
        let tables = [&self.forest.branches, &self.forest.leaves];
        let leaves_room = |marks: &Marks| {
            marks.counts().iter().zip(tables).all(|(&kept, table)| !table.is_full() || 5 * kept <= 3 * table.len())
        };
        let mut choices = [Keep::Recent, Keep::Results].into_iter().map(|keep| self.marks(keep));
        let marks = choices.find(leaves_room).unwrap_or_else(|| self.marks(Keep::Nothing));
        self.collect(&marks);
        true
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
            self.collect(&self.marks(Keep::Nothing));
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
        let ([branches, leaves], forest) = (self.marks(Keep::Nothing).counts().map(|count| count as u64), &self.forest);
        self.world_bytes = branches * forest.branches.bytes_per_record() + leaves * forest.leaves.bytes_per_record();
        self.world_bytes
    }

    fn marks(&self, keep: Keep) -> Marks {
        let (mut marks, branches, end) =
            (Marks::new(&self.forest), self.forest.branches(), self.forest.branches.len() as Node);
        let recent = if keep == Keep::Recent { end - end / 4..end } else { 0..0 };
        let result = |branch| if keep == Keep::Nothing { EMPTY } else { branches.note(branch).load(Relaxed) as Node };
        marks.add(&self.forest, self.root.quarters.into_iter().chain(recent), result);
        marks
    }

    fn collect(&mut self, marks: &Marks) {
        self.root = self.forest.collect(marks, self.root);
        self.tallies = Tallies::default();
        let idle = self.crew.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        idle.iter_mut().for_each(|scratch| scratch.leases = Leases::default());
        self.measure_world();
    }
}
