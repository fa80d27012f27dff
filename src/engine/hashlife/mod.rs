//! HashLife: a tree of squares, each of which remembers its future. `docs/hashlife.md` explains the design.

mod chips;
mod descent;
mod leaves;
mod room;
mod scratch;
mod step;
mod stride;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use web_time::Instant;

use self::descent::{Crew, Descent};
use self::leaves::LeafRule;
use self::room::Remedy;
use self::scratch::Work;
use self::step::Step;
use self::stride::Stride;
use super::Engine;
use crate::world::sample::{Level, Raster};
use crate::world::tree::{Combination, Forest, Node, Root, Tallies, Tree};
use crate::world::{Form, tile};
use crate::{BigRect, Bitmap, Cells, Count, Result, Rule};

/// The recursion is as deep as the tree, and a thread that waits for another takes on more. Without threads, there is none.
static THREADS: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(32 << 20).build().ok()
});
/// A step is begun on the caller's thread, because waking others takes longer than many steps do.
const TIME_ALONE: Duration = Duration::from_micros(300);
/// Any thread's stack has room for a recursion of this depth.
const MOST_LEVELS_ALONE: u32 = 128;

/// A step that takes more may be going round in circles.
const MOST_COLLECTIONS: u32 = 256;

pub struct HashLife {
    forest: Forest,
    root: Root,
    rule: Rule,
    leaf_rule: LeafRule,
    crew: Crew,
    tallies: Tallies,
    stride: Stride,
    unfinished: Option<Attempt>,
    /// Without one, it takes up to half of what is free.
    memory_limit: Option<u64>,
    /// What the world alone took, when that was last measured.
    world_bytes: u64,
    /// Whether the caller stops so often that most work is the price of stopping.
    takes_short_steps: bool,
    time_growing: Duration,
}

/// A step that has been begun.
#[derive(Default)]
struct Attempt {
    generations: Count,
    work: Work,
    time: Duration,
    collections: u32,
    is_too_large: bool,
}

impl HashLife {
    /// An empty plane.
    pub fn new(rule: Rule, memory_limit: Option<u64>) -> Result<Self> {
        Ok(Self {
            forest: Forest::new(tile::bitplanes_for(rule.states())),
            root: Root::EMPTY,
            rule,
            leaf_rule: LeafRule::new(&rule, fearless_simd::Level::new())?,
            crew: Crew::default(),
            tallies: Tallies::default(),
            stride: Stride::default(),
            unfinished: None,
            memory_limit,
            world_bytes: 0,
            takes_short_steps: false,
            time_growing: Duration::ZERO,
        })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Puts `cells` in the world's place. All that is remembered stays, so running on from an earlier state is quick.
    pub fn load(&mut self, cells: Cells) -> Result<()> {
        let is_new = self.forest.branches.len() == 1 && self.forest.leaves.len() == 1;
        let root = match cells.0 {
            Form::Tree(tree)
                if is_new && tree.forest.bitplanes == self.forest.bitplanes && Arc::strong_count(&tree) == 1 =>
            {
                let Tree { forest, root } = Arc::into_inner(tree).expect("nothing else holds the tree");
                self.forest = forest;
                root
            }
            form => self.take_in(&Cells(form))?,
        };
        self.start_from(root);
        self.measure_world();
        Ok(())
    }

    fn start_from(&mut self, root: Root) {
        (self.root, self.stride, self.unfinished) = (root, Stride::default(), None);
    }

    fn population_of(&mut self, root: Root) -> Count {
        let count = if self.rule.annotation().is_some() { Tallies::odd_population } else { Tallies::population };
        count(&mut self.tallies, &self.forest, root)
    }

    fn take_in(&mut self, cells: &Cells) -> Result<Root> {
        self.tidy();
        match &cells.0 {
            Form::Bitmap(bitmap) => self.forest.add_bitmap(bitmap),
            Form::Tree(tree) => self.forest.import(&tree.forest, tree.root),
        }
    }

    /// For a trial, which must soon show whether longer steps gain anything.
    pub fn start_with_short_steps(&mut self) {
        self.stride = Stride::short();
    }

    /// The generations of the step that is under way, if one is.
    pub fn unfinished(&self) -> Option<&Count> {
        self.unfinished.as_ref().map(|attempt| &attempt.generations)
    }

    /// How long steps have stood still for the tables to grow, since the last call.
    pub fn take_time_growing(&mut self) -> Duration {
        std::mem::take(&mut self.time_growing)
    }

    /// About how many tiles hold cells, and the cells.
    pub fn size(&self) -> (u64, Count) {
        let mut tallies = Tallies::default();
        (tallies.tiles(&self.forest, self.root), tallies.population(&self.forest, self.root))
    }

    pub fn to_bitmap(&self) -> Result<Bitmap> {
        self.forest.to_bitmap(self.root)
    }

    /// A branch whose result for so many generations holds all that the world can reach in them, with its level.
    fn top_for(&mut self, generations: &Count) -> Result<(Node, u32)> {
        let root = self.forest.widened(self.root, (self.root.level + 2).max(generations.bits() as u32 + 2))?;
        Ok((self.forest.add_branch(root.quarters)?, root.level + 1))
    }

    /// Works on a step until it is done, a table is full or the `deadline` has passed.
    fn descend(&mut self, attempt: &mut Attempt, odd: bool, deadline: Option<Instant>) -> Result<Option<Root>> {
        let (started, (top, level)) = (Instant::now(), self.top_for(&attempt.generations)?);
        let step = Step::new(&attempt.generations, odd && self.rule.alternates());
        self.crew.idle().iter_mut().for_each(|scratch| scratch.trail.clear());
        let run = |helpers: usize, deadline: Option<Instant>| {
            let (forest, rule, crew) = (&self.forest, &self.leaf_rule, &self.crew);
            Descent { forest, rule, step, crew, helpers, deadline, is_stopped: AtomicBool::new(false) }.run(top, level)
        };
        let result = if attempt.time < TIME_ALONE && level <= MOST_LEVELS_ALONE {
            run(0, deadline.into_iter().chain([started + TIME_ALONE]).min())
        } else if let Some(threads) = &*THREADS {
            threads.install(|| run(threads.current_num_threads() - 1, deadline))
        } else {
            run(0, deadline)
        };
        attempt.time += started.elapsed();
        for scratch in self.crew.idle().iter_mut() {
            let Work { all, short } = std::mem::take(&mut scratch.work);
            (attempt.work, scratch.next_look) =
                (Work { all: attempt.work.all + all, short: attempt.work.short + short }, 0);
        }
        let root = result.ok().map(|result| Root { quarters: self.forest.quarters(result), level: level - 2 });
        root.map(|root| self.forest.tightened(root)).transpose()
    }
}

#[async_trait(?Send)]
impl Engine for HashLife {
    async fn advance(&mut self, remaining: &Count, odd: bool, time: Duration) -> Result<Count> {
        if self.root.is_empty() {
            return Ok(remaining.clone());
        }
        self.trim_tallies();
        let deadline = Instant::now().checked_add(time);
        let unfinished = self.unfinished.take().filter(|attempt| attempt.generations <= *remaining);
        let mut attempt =
            unfinished.unwrap_or_else(|| Attempt { generations: self.stride.next(remaining), ..Attempt::default() });
        loop {
            if let Some(root) = self.descend(&mut attempt, odd, deadline)? {
                let Attempt { generations, work, time, .. } = attempt;
                let was_cut_short = self.stride.exceeds(&generations);
                self.stride.finished(&generations, work, time);
                (self.root, self.takes_short_steps) = (root, was_cut_short && 2 * work.short > work.all);
                return Ok(generations);
            }
            if attempt.is_too_large && attempt.generations.bits() == 1 && self.is_full() {
                self.exceed_limit()?;
            }
            let remedy = self.make_room();
            attempt.collections += u32::from(remedy != Remedy::Growth);
            attempt.is_too_large |= remedy == Remedy::Clearance || attempt.collections > MOST_COLLECTIONS;
            if attempt.is_too_large && attempt.generations.bits() > 1 {
                self.stride.shorten(&attempt.generations);
                return Ok(Count::ZERO);
            } else if self.stride.loses_patience(&attempt.generations, attempt.time) {
                return Ok(Count::ZERO);
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.unfinished = Some(attempt);
                return Ok(Count::ZERO);
            }
        }
    }

    async fn population(&mut self) -> Result<Count> {
        Ok(self.population_of(self.root))
    }

    async fn population_in(&mut self, area: &BigRect) -> Result<Count> {
        let root = self.forest.cropped(self.root, area)?;
        Ok(self.population_of(root))
    }

    async fn bounds(&mut self) -> Result<Option<BigRect>> {
        Ok(self.forest.bounds(self.root))
    }

    async fn occupied_tiles(&mut self) -> Result<u64> {
        Ok(Tallies::default().tiles(&self.forest, self.root))
    }

    async fn sample(&mut self, level: Level, area: &BigRect) -> Result<Raster> {
        Ok(self.forest.sample(self.root, &mut self.tallies, level, area))
    }

    async fn snapshot(&mut self) -> Result<Cells> {
        Ok(self.forest.export(self.root)?.into())
    }

    async fn snapshot_bytes(&mut self) -> Result<u64> {
        Ok(self.measure_world())
    }

    async fn take(&mut self) -> Result<Cells> {
        self.snapshot().await
    }

    async fn read(&mut self, area: &BigRect) -> Result<Cells> {
        let root = self.forest.cropped(self.root, area)?;
        Ok(self.forest.export(root)?.into())
    }

    async fn read_under(&mut self, mask: &Cells) -> Result<Cells> {
        let mask = self.take_in(mask)?;
        let root = self.forest.combined([self.root, mask], Combination::Masked)?;
        Ok(self.forest.export(root)?.into())
    }

    async fn apply(&mut self, difference: &Cells) -> Result<()> {
        let difference = self.take_in(difference)?;
        let root = self.forest.combined([self.root, difference], Combination::Difference)?;
        self.start_from(root);
        Ok(())
    }

    fn main_memory(&self) -> u64 {
        self.forest.bytes() + self.tallies.bytes()
    }
}
