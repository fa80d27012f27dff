//! What the CPU and the GPU each provide: storage for tiles, and passes over them.

use super::sample::{Level, Values};
use super::summary::Summary;
use super::tile::Tile;
use super::tile_map::{Slot, TileMap};
use crate::Result;

/// Several generations, computed without looking beyond a tile's halo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    pub generations: u32,
    /// Whether the rule alternates and the pass starts on an odd generation.
    pub odd: bool,
}

/// Two copies of every tile, which a pass reads and writes in turn.
///
/// Cells sleep while nothing within a halo's reach of them changed in the last pass: the same
/// pass would give the same result, and the other copy already holds it.
///
/// A call that runs out of memory has changed nothing. Only `reserve`, `read`, `take` and `sample` can.
pub trait Stepper: Send {
    /// The most generations in one pass: a power of two.
    fn longest_pass(&self) -> u32;

    /// Makes room for slots below `slots`, which start empty.
    fn reserve(&mut self, slots: usize) -> Result<()>;

    /// Takes note that the tiles in `slots` were inserted into `map`, which wakes them, or removed.
    fn relink(&mut self, map: &TileMap, slots: &[Slot]);

    /// Replaces tiles, and wakes them and their neighbours.
    fn write(&mut self, map: &TileMap, tiles: Vec<(Slot, Tile)>) -> Result<()>;

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Tile>>;

    /// Like [`Self::read`], as the stepper's last act. What is in main memory is handed over, not copied.
    fn take(&mut self, slots: &[Slot]) -> Result<Vec<Tile>> {
        self.read(slots)
    }

    /// The main memory that dropping the stepper would free.
    fn main_memory(&self) -> u64;

    /// Makes the next pass compute every cell. It must precede a pass unlike the last.
    fn wake_all(&mut self, map: &TileMap);

    /// Runs `count` passes, and returns how many tiles were awake in the last.
    fn run(&mut self, map: &TileMap, pass: Pass, count: u32) -> Result<usize>;

    /// Summarises the tiles that changed since the last survey.
    fn survey(&mut self, map: &TileMap) -> Result<Vec<(Slot, Summary)>>;

    /// Samples a rectangle of tiles, `columns` wide, at a level below [`Level::SUMMARIES`].
    fn sample(&mut self, level: Level, slots: &[Slot], columns: usize) -> Result<Values>;
}
