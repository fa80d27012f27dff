//! The two ways to run a world, behind one trait.

pub mod hashlife;
pub mod tiles;

use std::time::Duration;

use async_trait::async_trait;

use crate::world::sample::{Level, Raster};
use crate::{BigRect, Cells, Count, Result};

/// Holds cells and runs them under one rule. The caller counts the generations.
///
/// A call that runs out of memory has changed nothing.
#[async_trait(?Send)]
pub trait Engine {
    /// Runs some of the `remaining` generations from an `odd` or even one, for about `time`, and returns how many.
    /// If that is none, the next call goes on with the same work.
    async fn advance(&mut self, remaining: &Count, odd: bool, time: Duration) -> Result<Count>;

    async fn population(&mut self) -> Result<Count>;

    async fn population_in(&mut self, area: &BigRect) -> Result<Count>;

    async fn bounds(&mut self) -> Result<Option<BigRect>>;

    /// How many tiles hold cells, or about how many would.
    async fn occupied_tiles(&mut self) -> Result<u64>;

    /// Samples that cover at least `area`.
    async fn sample(&mut self, level: Level, area: &BigRect) -> Result<Raster>;

    /// A copy of all the cells, in the engine's own form.
    async fn snapshot(&mut self) -> Result<Cells>;

    /// The memory that [`Self::snapshot`] would take.
    async fn snapshot_bytes(&mut self) -> Result<u64>;

    /// Like [`Self::snapshot`], as the engine's last act, and with no copy if it can do without.
    async fn take(&mut self) -> Result<Cells>;

    /// The cells in `area`.
    async fn read(&mut self, area: &BigRect) -> Result<Cells>;

    /// The cells wherever `mask` has any.
    async fn read_under(&mut self, mask: &Cells) -> Result<Cells>;

    /// Flips the bits that are set in `difference`.
    async fn apply(&mut self, difference: &Cells) -> Result<()>;

    /// The main memory that dropping the engine would free.
    fn main_memory(&self) -> u64;
}
