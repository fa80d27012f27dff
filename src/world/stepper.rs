//! What the CPU and the GPU each provide: storage for tiles, and passes over them.

use async_trait::async_trait;

use super::sample::{Level, Values};
use super::summary::Summary;
use super::tile::Tile;
use super::tile_map::{Slot, TileMap};
use crate::{Edges, Result, Rule};

/// Several generations, computed without looking beyond a tile's halo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    pub generations: u32,
    /// Whether the rule alternates and the pass starts on an odd generation.
    pub odd: bool,
    /// For a pass of one generation: it computes a second, and keeps only whether that differs from the start.
    /// So blinkers sleep too, with one phase in each of their tile's copies.
    pub looks_ahead: bool,
}

impl Pass {
    /// The one that starts at an `odd` or even generation, in a world whose passes may be up to `longest`.
    pub fn new(generations: u32, longest: u32, rule: &Rule, odd: bool) -> Self {
        Self { generations, odd: rule.alternates() && odd, looks_ahead: generations == 1 && longest > 1 }
    }

    /// The longest that is right in such a world, on a stepper that can run `most`.
    pub fn longest(most: u32, rule: &Rule, edges: Option<Edges>) -> u32 {
        // Beyond a twisted edge the world is mirrored, and the halo would evolve by the wrong rule. On a sphere it is turned.
        let is_turned = edges == Some(Edges::Sphere);
        let is_alike_beyond = !is_turned && !edges.is_some_and(Edges::are_twisted) || rule.is_symmetric(is_turned);
        if is_alike_beyond && rule.ranged().is_none() { most } else { 1 }
    }

    /// The generations that it works out, whether it keeps them or not.
    pub fn computed(self) -> u32 {
        self.generations + u32::from(self.looks_ahead)
    }

    /// Whether what slept in `last` may sleep on in this one.
    pub fn continues(self, last: Self) -> bool {
        self == last || self.looks_ahead && last.looks_ahead
    }
}

/// Two copies of every tile, which a pass reads and writes in turn.
///
/// Cells sleep while nothing within a pass's reach of them changed in the last pass: the same
/// pass would give the same result, and the other copy already holds it.
///
/// A call that runs out of memory has changed nothing. Only `reserve`, `run`, `read`, `take` and `sample` can.
#[async_trait(?Send)]
pub trait Stepper: Send {
    /// The most generations in one pass: a power of two.
    fn longest_pass(&self) -> u32;

    /// Makes room for slots below `slots`, which start empty.
    async fn reserve(&mut self, slots: usize) -> Result<()>;

    /// Takes note that the tiles in `slots` were inserted into `map`, which wakes them, or removed.
    fn relink(&mut self, map: &TileMap, slots: &[Slot]);

    /// Replaces tiles, and wakes them and their neighbours.
    async fn write(&mut self, map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()>;

    async fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>>;

    /// Like [`Self::read`], as the stepper's last act. What is in main memory is handed over, not copied.
    async fn take(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        self.read(slots).await
    }

    /// The main memory that dropping the stepper would free.
    fn main_memory(&self) -> u64;

    /// Makes the next pass compute every cell. It must precede a pass that does not continue the last.
    fn wake_all(&mut self, map: &TileMap);

    /// Runs `count` passes, and returns how many tiles were awake in the last.
    async fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize>;

    /// Summarises the tiles that may have changed since the last survey with the same `phase`, which is 0 or 1.
    /// The caller changes phase with each pass that looks ahead, because sleeping tiles then alternate.
    async fn survey(&mut self, map: &TileMap, phase: usize) -> Result<Vec<(Slot, Summary)>>;

    /// Samples a rectangle of tiles, `columns` wide, at a level below [`Level::SUMMARIES`].
    async fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values>;
}
