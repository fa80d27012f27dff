//! The work that a search's threads share.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::census::piece::Piece;

/// The soups that a thread takes at once.
const SOUPS_PER_JOB: u64 = 128;

/// Soups to count.
pub struct Job {
    pub soups: Range<u64>,
    /// A GPU's record of each, in any order, or none at all.
    pub words: Vec<u32>,
}

#[derive(Default)]
struct State {
    unclaimed: VecDeque<Range<u64>>,
    from_gpu: VecDeque<Job>,
    /// Whether more may come from a GPU.
    has_gpu: bool,
    /// Those that threads have learnt, and that the GPU has yet to hear of.
    ships: Vec<Piece>,
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    is_stopped: AtomicBool,
    /// Whether all soups go through the GPU first.
    is_for_gpu: bool,
}

impl State {
    fn claim(&mut self, most: u64) -> Option<Range<u64>> {
        let range = self.unclaimed.pop_front()?;
        let end = range.end.min(range.start.saturating_add(most));
        if end < range.end {
            self.unclaimed.push_front(end..range.end);
        }
        Some(range.start..end)
    }
}

impl Queue {
    pub fn new(soups: Vec<Range<u64>>, is_for_gpu: bool) -> Self {
        let state = State { unclaimed: soups.into(), has_gpu: is_for_gpu, ..State::default() };
        Self { state: state.into(), changed: Condvar::new(), is_stopped: false.into(), is_for_gpu }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        self.change(|_| self.is_stopped.store(true, Relaxed));
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// Waits for a job, unless none will come. What a GPU has done goes first.
    pub fn next_job(&self) -> Option<Job> {
        let mut state = self.lock();
        while !self.is_stopped() {
            if let Some(job) = state.from_gpu.pop_front() {
                self.changed.notify_all();
                return Some(job);
            } else if let Some(soups) = (!self.is_for_gpu).then(|| state.claim(SOUPS_PER_JOB)).flatten() {
                return Some(Job { soups, words: Vec::new() });
            } else if !state.has_gpu {
                break;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// The soups that no thread has taken after so much `time`. It is 0, and sooner, if the search ends.
    pub fn unclaimed_after(&self, time: Duration) -> u64 {
        let waited = self.changed.wait_timeout_while(self.lock(), time, |_| !self.is_stopped());
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.unclaimed.iter().filter(|_| !self.is_stopped()).map(|range| range.end - range.start).sum()
    }

    /// From here until [`Self::give_back`], threads wait for the GPU's soups.
    pub fn claim_for_gpu(&self, most: u64) -> Option<Range<u64>> {
        let mut state = self.lock();
        let soups = state.claim(most)?;
        state.has_gpu = true;
        Some(soups)
    }

    /// Waits while the threads are far behind.
    pub fn deliver(&self, job: Job) {
        const MOST_WAITING: usize = 128;
        let is_full = |state: &mut State| state.from_gpu.len() >= MOST_WAITING && !self.is_stopped();
        self.changed.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner).from_gpu.push_back(job);
        self.changed.notify_all();
    }

    /// Takes back the soups that were left `unfinished`. No more will come from a GPU.
    pub fn give_back(&self, unfinished: impl IntoIterator<Item = Range<u64>>) {
        self.change(|state| {
            state.unclaimed = unfinished.into_iter().chain(state.unclaimed.drain(..)).collect();
            state.has_gpu = false;
        });
    }

    pub fn tell_of_ships(&self, ships: &[Piece]) {
        self.lock().ships.extend_from_slice(ships);
    }

    pub fn take_ships(&self) -> Vec<Piece> {
        std::mem::take(&mut self.lock().ships)
    }
}
