//! Moves a world between tiles and a tree.

use web_time::Instant;

use super::umpire::{Situation, Umpire};
use super::{Footprint, Options, World};
use crate::engine::Engine;
use crate::engine::hashlife::HashLife;
use crate::world::{Form, big, tile};
use crate::{Backend, Cells, EngineName, Error, Result, Topology};

/// Tiles may always take this much. Beyond it, they must not take many times what the tree does.
const ROOM_FOR_TILES: u64 = 256 << 20;
/// A tree up to this size is kept while tiles run, so that its next trial goes on with what it has learnt.
const ROOM_FOR_PARKING: u64 = 64 << 20;
/// With fewer cells to a tile than this, a tree takes far less memory.
const THIN: u64 = 64;
/// Fewer tiles are so quickly made that they can be tried first.
const MANY_TILES: u64 = 8192;

/// What a world knows about its choice of engine.
pub struct Switch {
    wanted: EngineName,
    memory_limit: Option<u64>,
    pub umpire: Umpire,
    /// A tree that holds no world now, with all that it remembers.
    pub parked: Option<HashLife>,
    /// How many tiles the tree's world would take, and when that is worth counting again.
    tile_count: Option<(u64, Instant)>,
}

impl Switch {
    pub fn new(options: &Options) -> Self {
        let Options { engine: wanted, memory_limit, .. } = *options;
        Self { wanted, memory_limit, umpire: Umpire::default(), parked: None, tile_count: None }
    }
}

/// About how many tiles the tree's world would take. Those around thinly spread cells count for more than the rest.
fn tiles_for(tree: &HashLife) -> u64 {
    let (tiles, cells) = tree.size();
    tiles.saturating_mul(if cells / THIN < tiles.into() { 3 } else { 1 })
}

impl World {
    pub(super) fn chooses_engine(&self) -> bool {
        let is_bound_to_gpu = matches!(self.placement.backend, Backend::Gpu(..));
        self.switch.wanted == EngineName::Auto && self.suits_tree() && !is_bound_to_gpu
    }

    fn suits_tree(&self) -> bool {
        self.topology == Topology::Plane && self.rule.suits_hashlife()
    }

    /// With no timings yet, the form that the cells come in is the best guess.
    pub(super) fn starts_in_tree(&self, cells: &Cells) -> bool {
        if !self.chooses_engine() {
            return self.switch.wanted == EngineName::HashLife && self.suits_tree();
        }
        let is_familiar = self.switch.parked.as_ref().is_some_and(|tree| tree.rule() == self.rule);
        // In a soup, hardly any squares repeat.
        let is_soup = || {
            let bytes = cells.bitmap_bytes();
            bytes / 2 < cells.bytes()
                && cells.bounds().is_none_or(|bounds| bounds.near().is_ok())
                && crate::memory::check(bytes.saturating_mul(3)).is_ok()
        };
        match &cells.0 {
            Form::Tree(_) => is_familiar || !is_soup(),
            Form::Bitmap(bitmap) => {
                let counts = bitmap.tiles.values().map(|tile| tile::occupied(tile).count());
                bitmap.tiles.len() as u64 >= MANY_TILES && counts.take(256).sum::<u64>() < 256 * THIN
            }
        }
    }

    /// Loads `cells` into a tree, and frees the tiles. If that fails, nothing has changed.
    pub(super) fn fill_tree(&mut self, cells: Cells) -> Result<()> {
        let parked = self.switch.parked.take().filter(|tree| tree.rule() == self.rule);
        let mut tree = parked.map_or_else(|| HashLife::new(self.rule, self.switch.memory_limit), Ok)?;
        tree.load(cells)?;
        self.set_aside();
        (self.tree, self.has_world, self.switch.tile_count) = (Some(tree), true, None);
        Ok(())
    }

    /// After a batch of so many generations, with at least `remaining` to follow, and exactly so many if that `is_all`.
    pub(super) fn should_switch(&mut self, done: f64, remaining: f64, is_all: bool) -> bool {
        let Switch { umpire, tile_count, .. } = &mut self.switch;
        let now = Instant::now();
        self.tree.iter_mut().for_each(|tree| umpire.excuse(tree.take_time_growing().as_secs_f64()));
        umpire.ran(done, now);
        let situation = match &mut self.tree {
            None => {
                let (tiles, cells) =
                    (self.tiles.schedule.map.slot_count() as f64, self.tiles.schedule.last_population() as f64);
                Situation { is_in_tree: false, tiles, cells, unfinished: 0.0, remaining, is_all }
            }
            Some(tree) => {
                // Counting takes 2% of the time at most.
                let counted = tile_count.filter(|&(_, expiry)| now < expiry);
                let (tiles, _) =
                    *tile_count.insert(counted.unwrap_or_else(|| (tiles_for(tree), now + 50 * now.elapsed())));
                let bytes = tile::bytes(tiles.saturating_mul(2), tile::bitplanes_for(self.rule.states()));
                let tiles = if bytes <= ROOM_FOR_TILES + 2 * tree.main_memory() { tiles as f64 } else { f64::INFINITY };
                let unfinished = tree.unfinished().map_or(0.0, big::roughly);
                Situation { is_in_tree: true, tiles, cells: 0.0, unfinished, remaining, is_all }
            }
        };
        let should_switch = umpire.should_switch(situation);
        if !should_switch && !umpire.is_on_trial() {
            self.switch.parked.take_if(|tree| tree.main_memory() > ROOM_FOR_PARKING);
        }
        should_switch
    }

    /// Moves to the other engine. If there is no room there, the world stays.
    pub(super) async fn switch_engines(&mut self) -> Result<()> {
        let started = Instant::now();
        let moved = if self.tree.is_some() { self.move_to_tiles().await } else { self.move_to_tree().await };
        match moved {
            Ok(()) => self.switch.umpire.switched(started.elapsed().as_secs_f64()),
            Err(error @ Error::GpuFailed(_)) => return Err(error),
            Err(_) => self.switch.umpire.could_not_switch(started.elapsed().as_secs_f64()),
        }
        Ok(())
    }

    async fn move_to_tree(&mut self) -> Result<()> {
        let cells = self.attempt(async |world| world.engine().snapshot().await).await?;
        self.fill_tree(cells)?;
        self.tree.iter_mut().for_each(HashLife::start_with_short_steps);
        Ok(())
    }

    async fn move_to_tiles(&mut self) -> Result<()> {
        let Some(tree) = self.tree.take() else { return Ok(()) };
        let footprint = Footprint::of_tiles(self.rule, self.topology, tiles_for(&tree));
        let filled = match footprint.check_on_cpu(0).and_then(|()| tree.to_bitmap()) {
            Ok(cells) => self.fill_tiles(cells).await,
            Err(error) => Err(error),
        };
        if filled.is_ok() {
            self.switch.parked = Some(tree);
        } else {
            self.vacate();
            (self.tree, self.has_world) = (Some(tree), true);
        }
        filled
    }

    /// For tiles that have outgrown memory. Thinly spread cells take far less as a tree. Returns whether they have moved.
    pub(super) async fn escape_to_tree(&mut self) -> bool {
        let schedule = &self.tiles.schedule;
        let is_thin = schedule.last_population() < THIN * schedule.map.slot_count() as u64;
        let has_escaped =
            self.tree.is_none() && self.chooses_engine() && is_thin && Box::pin(self.move_to_tree()).await.is_ok();
        if has_escaped {
            self.switch.umpire = Umpire::default();
        }
        has_escaped
    }

    /// Moves to a tree before an edit with `cells` that are too far out or too many for tiles.
    pub(super) async fn reach(&mut self, cells: &Cells) -> Result<()> {
        let is_beyond_tiles =
            || cells.bitmap_bytes() > ROOM_FOR_TILES || cells.bounds().is_some_and(|bounds| bounds.near().is_err());
        if self.tree.is_none() && self.chooses_engine() && cells.is_tree() && is_beyond_tiles() {
            self.move_to_tree().await?;
            self.switch.umpire = Umpire::default();
        }
        Ok(())
    }
}
