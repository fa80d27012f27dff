//! The CPU stepper: vectors picked at run time, on all cores.

mod alarms;
mod bands;
mod kernel;
mod ranged;
mod sample;
#[cfg(test)]
pub mod tests;
mod window;

use async_trait::async_trait;
use fearless_simd::{Level as Vectors, dispatch};
use rayon::prelude::*;

use self::alarms::{Alarms, SlotSet};
use self::bands::Marks;
pub use self::bands::PER_TILE as BANDS_PER_TILE;
use self::kernel::{Job, PassPlan, Stored};
use self::ranged::Generation;
use crate::rule::Method;
use crate::world::sample::{Level, Values, stride};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap, VOID};
use crate::{Rect, Result, Rule, memory};

/// The fewest awake bands that are worth handing to another thread.
const BANDS_PER_TASK: usize = 96;

/// From so many awake tiles on, a pass is long enough for each thread to wake its own tiles' neighbours.
const LONG_PASS: usize = 1024;

pub struct CpuStepper {
    vectors: Vectors,
    bitplanes: usize,
    method: Method,
    current: Vec<Stored>,
    previous: Vec<Stored>,
    alarms: Alarms,
    /// Under Larger than Life, rectangles around the cells that the last pass changed.
    changes: Vec<Rect>,
    /// For each phase.
    unsurveyed: [SlotSet; 2],
    /// Memory has been checked for this many slots.
    allowance: usize,
}

impl CpuStepper {
    pub fn new(rule: &Rule) -> Self {
        Self::with_vectors(rule, Vectors::new())
    }

    fn with_vectors(rule: &Rule, vectors: Vectors) -> Self {
        Self {
            vectors,
            bitplanes: tile::bitplanes_for(rule.states()),
            method: rule.method(),
            current: Vec::new(),
            previous: Vec::new(),
            alarms: Alarms::default(),
            changes: Vec::new(),
            unsurveyed: Default::default(),
            allowance: 0,
        }
    }

    /// Makes room for slots below `slots`, without asking for the memory.
    pub fn resize(&mut self, slots: usize) {
        if slots > self.current.len() {
            self.current.resize_with(slots, Stored::default);
            self.previous.resize_with(slots, Stored::default);
            self.alarms.reserve(slots);
            self.unsurveyed.iter_mut().for_each(|unsurveyed| unsurveyed.reserve(slots));
        }
    }

    /// Returns how many tiles were awake.
    fn pass(&mut self, map: &TileMap, pass: Pass) -> usize {
        let program = match self.method {
            Method::Near(ref program) => program,
            Method::Ranged(rule, sequel) => {
                self.changes.extend(self.alarms.drain().map(|(slot, _)| tile::cells_of(map.position(slot as Slot))));
                let Self { vectors, bitplanes, .. } = *self;
                let generation =
                    Generation { vectors, rule, sequel, odd: pass.odd, bitplanes, map, source: &self.current };
                let awake_tiles = generation.run(&mut self.changes, &mut self.previous, &self.unsurveyed);
                std::mem::swap(&mut self.current, &mut self.previous);
                return awake_tiles;
            }
        };
        let mut jobs = Vec::with_capacity(self.alarms.awake_tiles());
        let (mut targets, mut next_slot, mut awake_bands) = (self.previous.iter_mut(), 0, 0);
        for (slot, awake) in self.alarms.drain() {
            if let Some(target) = targets.nth(slot - next_slot) {
                jobs.push(Job { links: &map.links[slot], awake, changed: Marks::default(), target });
            }
            next_slot = slot + 1;
            awake_bands += awake.count_ones() as usize;
        }
        let plan = PassPlan {
            map,
            source: &self.current,
            program,
            odd: pass.odd,
            generations: pass.computed() as usize,
            looks_ahead: pass.looks_ahead,
            bitplanes: self.bitplanes,
        };
        let wake_neighbours = |job: &Job| {
            if job.changed.anywhere() != 0 || pass.looks_ahead {
                self.unsurveyed.iter().for_each(|slots| slots.insert(job.links.slot()));
            }
            if job.changed.anywhere() != 0 {
                self.alarms.wake_around(map, job.links.slot(), job.changed);
            }
        };
        // In a short pass, one thread sets all the alarms faster than several can share their cache lines.
        let is_long = jobs.len() > LONG_PASS;
        let run = |mut jobs: &mut [Job]| {
            dispatch!(self.vectors, simd => {
                let scratch = &mut plan.scratch(simd);
                while let Some(job) = jobs.split_off_first_mut() {
                    job.changed = plan.run(simd, job, jobs, scratch);
                    if is_long {
                        wake_neighbours(job);
                    }
                }
            });
        };
        let awake_tiles = jobs.len();
        if awake_bands < 2 * BANDS_PER_TASK {
            run(&mut jobs);
        } else {
            // In a short pass, one share a thread keeps each tile in the same core's cache.
            let threads = rayon::current_num_threads().min(awake_bands / BANDS_PER_TASK);
            let tasks = threads * (awake_bands / (32 * BANDS_PER_TASK * threads)).clamp(1, 128);
            shares(&mut jobs, awake_bands, tasks).into_par_iter().with_max_len(1).for_each(run);
        }
        if !is_long {
            jobs.iter().for_each(wake_neighbours);
        }
        std::mem::swap(&mut self.current, &mut self.previous);
        awake_tiles
    }

    /// Runs up to `count` passes, and stops early once everything sleeps.
    fn passes(&mut self, map: &TileMap, pass: Pass, count: u32) -> usize {
        let mut awake = 0;
        for done in 1..=count {
            awake = self.pass(map, pass);
            if awake == 0 {
                if (count - done) % 2 == 1 {
                    std::mem::swap(&mut self.current, &mut self.previous);
                }
                break;
            }
        }
        awake
    }
}

/// Cuts `jobs`, which have `awake_bands` in all, into `count` runs of about equal work.
fn shares<'a, 'b>(jobs: &'a mut [Job<'b>], awake_bands: usize, count: usize) -> Vec<&'a mut [Job<'b>]> {
    /// What a job costs besides its bands, in bands.
    const OVERHEAD: usize = 2;
    let share = (awake_bands + OVERHEAD * jobs.len()).div_ceil(count);
    let mut work = 0;
    let ends_share = |job: &Job| {
        work += job.awake.count_ones() as usize + OVERHEAD;
        let is_full = work >= share;
        work -= if is_full { share } else { 0 };
        is_full
    };
    jobs.split_inclusive_mut(ends_share).collect()
}

#[async_trait(?Send)]
impl Stepper for CpuStepper {
    fn longest_pass(&self) -> u32 {
        tile::HALO as u32
    }

    async fn reserve(&mut self, slots: usize) -> Result<()> {
        if self.current.is_empty() {
            // The world's creator has checked: only it knows how much is in memory already.
            self.allowance = slots;
        } else if slots > self.allowance {
            // Tiles are allocated during passes, when it is too late to refuse.
            let allowance = slots + slots / 16;
            memory::check_growth(self.main_memory(), tile::bytes(2 * allowance as u64, self.bitplanes))?;
            self.allowance = allowance;
        }
        self.resize(slots);
        Ok(())
    }

    fn relink(&mut self, map: &TileMap, slots: &[Slot]) {
        for &slot in slots {
            if map.links[slot as usize].slot() == VOID {
                self.current[slot as usize] = Stored::default();
                self.previous[slot as usize] = Stored::default();
            } else {
                self.alarms.wake(slot, bands::ALL);
            }
        }
    }

    async fn write(&mut self, map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()> {
        for (slot, bitplanes) in tiles {
            self.current[slot as usize] = Stored { bitplanes, occupied: Marks::EVERYWHERE };
            self.unsurveyed.iter().for_each(|slots| slots.insert(slot));
            self.alarms.wake_around(map, slot, Marks::EVERYWHERE);
        }
        Ok(())
    }

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        // A world that has filled memory must still be saveable. The copies can live where the
        // previous generation does, at the price of computing those tiles again.
        let is_short = memory::check(tile::bytes(slots.len() as u64, self.bitplanes)).is_err();
        let copy = |&slot: &Slot| {
            let bitplanes = &self.current[slot as usize].bitplanes;
            if bitplanes.is_empty() {
                return tile::empty(self.bitplanes);
            } else if !is_short || self.previous[slot as usize].bitplanes.is_empty() {
                return bitplanes.clone();
            }
            self.alarms.wake(slot, bands::ALL);
            let mut copy = std::mem::take(&mut self.previous[slot as usize]).bitplanes;
            copy.copy_from_slice(bitplanes);
            copy
        };
        Ok(slots.iter().map(copy).collect())
    }

    async fn take(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        let take = |&slot: &Slot| match std::mem::take(&mut self.current[slot as usize]).bitplanes {
            bitplanes if bitplanes.is_empty() => tile::empty(self.bitplanes),
            bitplanes => bitplanes,
        };
        Ok(slots.iter().map(take).collect())
    }

    fn main_memory(&self) -> u64 {
        let held = self.current.iter().chain(&self.previous).filter(|stored| !stored.bitplanes.is_empty());
        tile::bytes(held.count() as u64, self.bitplanes)
    }

    fn wake_all(&mut self, map: &TileMap) {
        map.slots().for_each(|slot| self.alarms.wake(slot, bands::ALL));
    }

    async fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize> {
        if count > 1 && map.slot_count() * bands::PER_TILE >= 2 * BANDS_PER_TASK {
            // From inside the pool, a pass starts without waiting for a thread to wake.
            return Ok(rayon::scope(|_| self.passes(map, pass, count)));
        }
        Ok(self.passes(map, pass, count))
    }

    async fn survey(&mut self, _map: &TileMap, phase: usize) -> Result<Vec<(Slot, Summary)>> {
        let mut summaries: Vec<_> =
            self.unsurveyed[phase].drain().map(|slot| (slot as Slot, Summary::default())).collect();
        summaries.par_chunks_mut(128).for_each(|summaries| {
            dispatch!(self.vectors, _ => for (slot, summary) in summaries {
                let stored = &self.current[*slot as usize];
                if stored.occupied.anywhere() != 0 {
                    *summary = Summary::of(&stored.bitplanes);
                }
            });
        });
        Ok(summaries)
    }

    async fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values> {
        let (across, down) = level.per_tile();
        let stride = stride(columns * across);
        let mut values = vec![0; stride * down * slots.len() / columns];
        values.par_chunks_mut(stride * down).zip(slots.par_chunks(columns)).for_each(|(values, slots)| {
            dispatch!(self.vectors, _ => for (column, &slot) in slots.iter().enumerate() {
                let stored = &self.current[slot as usize];
                if stored.occupied.anywhere() != 0 {
                    sample::sample_tile(&stored.bitplanes, level, &mut values[column * across..], stride);
                }
            });
        });
        Ok(Values::Host(values))
    }
}
