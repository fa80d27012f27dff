//! Gosper's recursion, a batch of nodes at a time and on all cores.
//!
//! A branch's *result* is its middle square, some generations later, and is kept in its note with a tag for
//! the span. The results of nine overlapping parts make four more squares, and their results make the whole:
//!
//! ```text
//!   nw  n  ne
//!    w  c  e      →    nw+n+w+c    n+ne+c+e     →    the result
//!   sw  s  se          w+c+sw+s    c+e+s+se
//! ```
//!
//! No thread ever waits for a node. One that another thread has claimed is put off, and if it is still
//! missing afterwards it is worked out again, which gives the same result. A descent can stop anywhere:
//! the next finds its results, and so comes straight back to the same place.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use web_time::Instant;

use super::leaves::LeafRule;
use super::scratch::{BATCH, Scratch};
use super::step::{FIRST_FREE_TAG, LOWEST, Step, Tag};
use crate::world::tree::{EMPTY, Forest, Full, Key, Node, key, quarters_of};

/// Fewer nodes than this mostly share their parts with their neighbours, so two threads would do the same work.
const FEWEST_NODES_TO_SHARE: usize = 6;
/// In nodes evolved. Less takes no longer than handing it over.
const LEAST_WORK_TO_SHARE: f32 = 100.0;
/// In nodes evolved. Heavy nodes gain nothing from company, and a collection must keep all that a batch has begun.
const MOST_WORK_PER_BATCH: f32 = 30_000.0;
/// In nodes evolved. It is also the least that a descent does, so even the shortest ones add up to a step.
const WORK_BETWEEN_LOOKS: u64 = 1024;

/// The time is up, or a table is full.
pub struct Stopped;

impl From<Full> for Stopped {
    fn from(_: Full) -> Self {
        Self
    }
}

/// What outlasts a descent.
#[derive(Default)]
pub struct Crew {
    idle: Mutex<Vec<Box<Scratch>>>,
    claims: AtomicU32,
    /// Shares of work that no thread has started on.
    offers: AtomicUsize,
}

impl Crew {
    /// The scratches that no thread is using, which between descents is all.
    pub fn idle(&self) -> MutexGuard<'_, Vec<Box<Scratch>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Descent<'a> {
    pub forest: &'a Forest,
    pub rule: &'a LeafRule,
    pub step: Step,
    pub crew: &'a Crew,
    /// The threads besides the first.
    pub helpers: usize,
    pub deadline: Option<Instant>,
    pub is_stopped: AtomicBool,
}

#[inline(always)]
fn tag_of(note: u64) -> Tag {
    (note >> 32) as Tag
}

/// The eastern half of one square and the western half of the next.
#[inline(always)]
fn between(west: Key, east: Key) -> Key {
    [west[0] >> 32 | east[0] << 32, west[1] >> 32 | east[1] << 32]
}

impl Descent<'_> {
    /// The result of `top` for the step.
    pub fn run(&self, top: Node, level: u32) -> Result<Node, Stopped> {
        self.with_scratch(level, |scratch| {
            (scratch.stack[0], scratch.next_look) = (top, scratch.work.all + WORK_BETWEEN_LOOKS);
            self.resolve(scratch, 0..1, level).map(|()| scratch.stack[0])
        })
    }

    fn with_scratch<T>(&self, level: u32, work: impl FnOnce(&mut Scratch) -> Result<T, Stopped>) -> Result<T, Stopped> {
        let mut scratch = self.crew.idle().pop().unwrap_or_else(Scratch::new);
        scratch.deepen(level);
        let outcome = work(&mut scratch).inspect_err(|_| self.is_stopped.store(true, Relaxed));
        self.crew.idle().push(scratch);
        outcome
    }

    /// Replaces the nodes at the top of the stack, in these `places`, by their results.
    #[inline(always)]
    fn resolve(&self, scratch: &mut Scratch, places: Range<usize>, level: u32) -> Result<(), Stopped> {
        let (branches, tag) = (self.forest.branches(), self.step.tag(level));
        scratch.trail.extend_from_slice(&scratch.stack[places.clone()]);
        let (nodes, waiting) = scratch.stack[places.start..].split_at_mut(places.len());
        let mut count = 0;
        for (place, node) in (places.start as u32..).zip(nodes) {
            let note = branches.note(*node).load(Acquire);
            let is_known = (tag_of(note) == tag) | (*node == EMPTY);
            *node = select_unpredictable(is_known, note as Node, *node);
            waiting[count] = place;
            count += usize::from(!is_known);
        }
        if count == 0 {
            return Ok(());
        }
        self.work_out(scratch, places.end..places.end + count, level)
    }

    /// The same for nodes that have no result yet. The stack has their places in `waiting`.
    fn work_out(&self, scratch: &mut Scratch, mut waiting: Range<usize>, level: u32) -> Result<(), Stopped> {
        let (branches, tag) = (self.forest.branches(), self.step.tag(level));
        // The first round leaves out all that is claimed. Later ones have a claim of their own, and leave out only that.
        let mut claim = FIRST_FREE_TAG;
        loop {
            let (stack, mut end) = (&mut scratch.stack[..], waiting.end);
            for index in waiting.clone() {
                let node = stack[stack[index] as usize];
                let note = branches.note(node).load(Relaxed);
                let is_claimed = if claim == FIRST_FREE_TAG { tag_of(note) >= claim } else { tag_of(note) == claim };
                stack[end] = node;
                if !is_claimed & (tag_of(note) != tag) {
                    let claimed = branches.note(node).compare_exchange(note, u64::from(claim) << 32, Relaxed, Relaxed);
                    end += usize::from(claimed.is_ok());
                }
            }
            self.share_out(scratch, waiting.end..end, end, level)?;
            let (stack, mut end) = (&mut scratch.stack[..], waiting.start);
            for index in waiting.clone() {
                let place = stack[index];
                let note = branches.note(stack[place as usize]).load(Acquire);
                if tag_of(note) == tag {
                    stack[place as usize] = note as Node;
                } else {
                    (stack[end], end) = (place, end + 1);
                }
            }
            if end == waiting.start {
                return Ok(());
            }
            (waiting.end, claim) = (end, FIRST_FREE_TAG | self.crew.claims.fetch_add(1, Relaxed));
        }
    }

    /// Evolves the `nodes` in batches, and offers half to other threads if it is worth it. The stack is free from `top` on.
    fn share_out(&self, scratch: &mut Scratch, mut nodes: Range<usize>, top: usize, level: u32) -> Result<(), Stopped> {
        let (branches, tag, depth) = (self.forest.branches(), self.step.tag(level), level as usize);
        while !nodes.is_empty() {
            let half = nodes.len() / 2;
            if half >= FEWEST_NODES_TO_SHARE
                && half as f32 * scratch.weights[depth] > LEAST_WORK_TO_SHARE
                && self.crew.offers.load(Relaxed) < self.helpers
            {
                return self.fork(scratch, nodes, top, level);
            }
            let width = ((MOST_WORK_PER_BATCH / scratch.weights[depth]) as usize).clamp(1, BATCH);
            // Another thread may have done some of them since they were claimed.
            let mut batch = nodes.start..nodes.start;
            while let Some(index) = nodes.by_ref().take(usize::from(batch.len() < width)).next() {
                let node = scratch.stack[index];
                scratch.stack[batch.end] = node;
                batch.end += usize::from(tag_of(branches.note(node).load(Relaxed)) != tag);
            }
            if batch.is_empty() {
                break;
            }
            let (count, caused) = (batch.len() as u64, scratch.caused);
            let trail = scratch.trail.len();
            self.evolve(scratch, batch, top, level)?;
            scratch.trail.truncate(trail);
            scratch.caused += count;
            scratch.weights[depth] += ((scratch.caused - caused) as f32 / count as f32 - scratch.weights[depth]) / 4.0;
            scratch.work.all += count;
            scratch.work.short += if self.step.is_full(level) { 0 } else { count };
            if scratch.work.all >= scratch.next_look {
                scratch.next_look = scratch.work.all + WORK_BETWEEN_LOOKS;
                if self.is_stopped.load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Err(Stopped);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn fork(&self, scratch: &mut Scratch, nodes: Range<usize>, top: usize, level: u32) -> Result<(), Stopped> {
        let middle = nodes.end - nodes.len() / 2;
        let offered = scratch.stack[middle..nodes.end].to_vec();
        self.crew.offers.fetch_add(1, Relaxed);
        let take_offer = || {
            self.crew.offers.fetch_sub(1, Relaxed);
            if self.is_stopped.load(Relaxed) {
                return Err(Stopped);
            }
            self.with_scratch(level, |scratch| {
                let before = scratch.caused;
                scratch.stack[..offered.len()].copy_from_slice(&offered);
                self.share_out(scratch, 0..offered.len(), offered.len(), level)?;
                Ok(scratch.caused - std::mem::replace(&mut scratch.caused, before))
            })
        };
        let own_half = || {
            self.share_out(scratch, nodes.start..middle, top, level)
                .inspect_err(|_| self.is_stopped.store(true, Relaxed))
        };
        let (own, caused_there) = rayon::join(own_half, take_offer);
        scratch.caused += caused_there?;
        own
    }

    /// Gives each node of a `batch` its result.
    #[inline(never)]
    fn evolve(&self, scratch: &mut Scratch, batch: Range<usize>, top: usize, level: u32) -> Result<(), Stopped> {
        let (forest, branches, count) = (self.forest, self.forest.branches(), batch.len());
        let run_blocks = |scratch: &mut Scratch, generations| {
            scratch.run_blocks(forest, self.rule, (generations, self.step.odd), top)
        };
        if level == LOWEST {
            scratch.blocks.extend(scratch.stack[batch.clone()].iter().map(|&node| quarters_of(branches.key(node))));
            run_blocks(scratch, self.step.fewest)?;
        } else {
            let below = level - 1;
            // The four corners of every node come first, and then the other five of every node.
            let (nodes, corners) = scratch.stack.split_at_mut(top);
            let corners = corners[..4 * count].as_chunks_mut().0;
            for (&node, corners) in nodes[batch.clone()].iter().zip(&mut *corners) {
                *corners = quarters_of(branches.key(node));
                corners.iter().for_each(|&corner| branches.prefetch(corner));
            }
            for (&[nw, ne, sw, se], keys) in corners.iter().zip(scratch.keys.as_chunks_mut().0) {
                let [nw, ne, sw, se] = [branches.key(nw), branches.key(ne), branches.key(sw), branches.key(se)];
                let (north, south) = (between(nw, ne), between(sw, se));
                *keys = [north, [nw[1], sw[0]], [north[1], south[0]], [ne[1], se[0]], south];
            }
            scratch.find_branches(forest, top + 4 * count, 5 * count)?;
            self.resolve(scratch, top..top + 9 * count, below)?;

            let (corners, others) = scratch.stack[top..][..9 * count].split_at(4 * count);
            let nines = corners.as_chunks().0.iter().zip(others.as_chunks().0);
            for ((&[nw, ne, sw, se], &[n, w, c, e, s]), keys) in nines.zip(scratch.keys.as_chunks_mut().0) {
                *keys = [key([nw, n, w, c]), key([n, ne, c, e]), key([w, c, sw, s]), key([c, e, s, se])];
            }
            if self.step.is_full(level) {
                scratch.find_branches(forest, top, 4 * count)?;
                self.resolve(scratch, top..top + 4 * count, below)?;
            } else if below == LOWEST {
                scratch.blocks.extend(scratch.keys[..4 * count].iter().map(|&key| quarters_of(key)));
                run_blocks(scratch, 0)?;
            } else {
                // The step is over, and with no time to pass, a result is simply the middle.
                for key in &mut scratch.keys[..4 * count] {
                    let [nw, ne, sw, se] = quarters_of(*key);
                    *key =
                        between([branches.key(nw)[1], branches.key(sw)[0]], [branches.key(ne)[1], branches.key(se)[0]]);
                }
                scratch.find_branches(forest, top, 4 * count)?;
            }

            for (&quarters, slot) in scratch.stack[top..][..4 * count].as_chunks().0.iter().zip(&mut scratch.keys) {
                *slot = key(quarters);
            }
            scratch.find_branches(forest, top, count)?;
        }
        for (&node, &result) in scratch.stack[batch].iter().zip(&scratch.stack[top..]) {
            branches.note(node).store(u64::from(self.step.tag(level)) << 32 | u64::from(result), Release);
        }
        Ok(())
    }
}
