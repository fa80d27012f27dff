//! The engine that computes every cell that is awake, on the CPU or a GPU.

mod sampling;
mod schedule;

use std::time::Duration;

use async_trait::async_trait;
use num_traits::ToPrimitive;
use web_time::Instant;

pub use self::schedule::Schedule;
use super::Engine;
use crate::world::sample::{Level, Raster};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::TileMap;
use crate::world::{Form, tree};
use crate::{BigRect, Bitmap, Cells, Count, Point, Rect, Result, Rule, Topology};

const MOST_PASSES_PER_BATCH: u32 = 1 << 14;

pub struct Tiles {
    rule: Rule,
    topology: Topology,
    /// The cell at which the lattice of tiles starts.
    origin: Point,
    pub schedule: Schedule,
    /// The passes that are expected to fit in the time for a call.
    batch: u32,
}

impl Tiles {
    /// An empty plane under Life, which needs no memory.
    pub fn none() -> Self {
        Self {
            rule: Rule::life(),
            topology: Topology::Plane,
            origin: tree::CENTRE,
            schedule: Schedule::none(),
            batch: 1,
        }
    }

    /// An empty world, with room for the tiles of `map`.
    pub async fn new(rule: Rule, topology: Topology, map: TileMap, stepper: Box<dyn Stepper>) -> Result<Self> {
        let schedule = Schedule::new(map, stepper, topology.bounds().is_some(), rule.range()).await?;
        Ok(Self { rule, topology, origin: schedule.map.paving.origin, schedule, batch: 1 })
    }

    /// Continues on another stepper, and returns the present one. If that fails, nothing has changed.
    pub async fn move_to(&mut self, stepper: Box<dyn Stepper>) -> Result<Box<dyn Stepper>> {
        self.batch = 1;
        self.schedule.move_to(stepper).await
    }

    pub fn bitmap_of(&self, tiles: impl IntoIterator<Item = (Point, Tile)>) -> Bitmap {
        Bitmap { origin: self.origin, bitplanes: self.bitplanes(), tiles: tiles.into_iter().collect() }
    }

    pub async fn read_all(&mut self) -> Result<Bitmap> {
        let tiles = self.schedule.read_occupied(None).await?;
        Ok(self.bitmap_of(tiles))
    }

    /// Where the cells are, roughly: the bounds and the population of those in each tile.
    pub async fn clusters(&mut self) -> Result<Vec<(Rect, u64)>> {
        let cluster = |(_, position, summary): (_, _, &Summary)| {
            Some((summary.bounds(position)?.moved(self.origin), summary.population()))
        };
        Ok(self.schedule.occupied(None).await?.filter_map(cluster).collect())
    }

    fn bitplanes(&self) -> usize {
        tile::bitplanes_for(self.rule.states())
    }

    /// Each of the tiles of `cells` on this lattice, changed in the light of the world's own in that place.
    async fn overlaid(&mut self, cells: &Cells, change: impl Fn(&Tile, &mut Tile)) -> Result<Vec<(Point, Tile)>> {
        let aligned;
        let bitmap = match &cells.0 {
            Form::Bitmap(bitmap) if bitmap.origin == self.origin => bitmap,
            _ => {
                aligned = cells.clone().into_bitmap()?.aligned_to(self.origin)?;
                &aligned
            }
        };
        let positions: Vec<Point> = bitmap.tiles.keys().copied().collect();
        let mut own = self.schedule.read(&positions).await?;
        bitmap.tiles.values().zip(&mut own).for_each(|(given, own)| change(given, own));
        Ok(positions.into_iter().zip(own).collect())
    }
}

#[async_trait(?Send)]
impl Engine for Tiles {
    async fn advance(&mut self, remaining: &Count, odd: bool, time: Duration) -> Result<Count> {
        let longest = Pass::longest(self.schedule.stepper.longest_pass(), &self.rule, self.topology.edges());
        // More would never be run, and could only be slept through.
        let (length, mut passes) = self.schedule.best_passes(remaining.to_u64().unwrap_or(1 << 63), longest);
        let pass = Pass::new(length, longest, &self.rule, odd);
        if !self.schedule.repeats(pass) {
            self.batch = 1;
        } else if self.schedule.awake == 0 {
            // What sleeps under a pass that looks ahead comes round in two.
            let period = length * if pass.looks_ahead { 2 } else { 1 };
            let skipped =
                if remaining.bits() > 64 { remaining.clone() } else { Count::from(passes * u64::from(length)) };
            if skipped >= period.into() {
                return Ok(&skipped - &skipped % period);
            }
        }
        if self.rule.alternates() && length == 1 {
            passes = 1;
        }
        let started = Instant::now();
        let done = self.schedule.run(pass, passes.min(self.batch.into()) as u32).await?;
        let fitting = f64::from(done) * time.div_duration_f64(started.elapsed());
        self.batch = (fitting as u32).clamp(1, MOST_PASSES_PER_BATCH.min(4 * self.batch));
        Ok((done * length).into())
    }

    async fn population(&mut self) -> Result<Count> {
        let [occupied, in_odd_states] = self.schedule.populations().await?;
        Ok(if self.rule.annotation().is_some() { in_odd_states } else { occupied }.into())
    }

    async fn population_in(&mut self, area: &BigRect) -> Result<Count> {
        let Some(area) = area.near_part() else { return Ok(Count::ZERO) };
        let (is_annotated, area) = (self.rule.annotation().is_some(), area.moved(Point::default() - self.origin));
        // Only the tiles that the area cuts through need reading.
        let (mut population, mut cut) = (0, Vec::new());
        for (_, position, summary) in self.schedule.occupied(Some(tile::touched_by(area))).await? {
            if area.encloses(tile::cells_of(position)) {
                population += if is_annotated { summary.odd.into() } else { summary.population() };
            } else {
                cut.push(position);
            }
        }
        let tiles = self.schedule.read(&cut).await?;
        let rim = self.bitmap_of(cut.into_iter().zip(tiles)).cropped(area.moved(self.origin));
        Ok((population + if is_annotated { rim.with_bitplanes(1) } else { rim }.population()).into())
    }

    async fn bounds(&mut self) -> Result<Option<BigRect>> {
        let bounds = self.schedule.occupied(None).await?.filter_map(|(_, position, summary)| summary.bounds(position));
        Ok(bounds.reduce(Rect::union).map(|bounds| bounds.moved(self.origin).into()))
    }

    async fn occupied_tiles(&mut self) -> Result<u64> {
        Ok(self.schedule.occupied(None).await?.count() as u64)
    }

    async fn sample(&mut self, level: Level, area: &BigRect) -> Result<Raster> {
        sampling::sample(&mut self.schedule, self.origin, level, area).await
    }

    async fn snapshot(&mut self) -> Result<Cells> {
        Ok(self.read_all().await?.into())
    }

    async fn snapshot_bytes(&mut self) -> Result<u64> {
        Ok(tile::bytes(self.occupied_tiles().await?, self.bitplanes()))
    }

    async fn take(&mut self) -> Result<Cells> {
        let tiles = self.schedule.take_occupied().await?;
        Ok(self.bitmap_of(tiles).into())
    }

    async fn read(&mut self, area: &BigRect) -> Result<Cells> {
        let Some(area) = area.near_part() else { return Ok(Cells::default()) };
        let tiles =
            self.schedule.read_occupied(Some(tile::touched_by(area.moved(Point::default() - self.origin)))).await?;
        Ok(self.bitmap_of(tiles).cropped(area).into())
    }

    async fn read_under(&mut self, mask: &Cells) -> Result<Cells> {
        let keep_covered = |mask: &Tile, own: &mut Tile| {
            let covered = tile::occupied(mask);
            own.iter_mut().for_each(|bitplane| bitplane.combine(&covered, |a, b| a & b));
        };
        let tiles = self.overlaid(mask, keep_covered).await?;
        Ok(self.bitmap_of(tiles.into_iter().filter(|(_, tile)| !tile::is_empty(tile))).into())
    }

    async fn apply(&mut self, difference: &Cells) -> Result<()> {
        let flip = |flips: &Tile, own: &mut Tile| {
            own.iter_mut().zip(flips).for_each(|(bitplane, flips)| bitplane.combine(flips, |a, b| a ^ b));
        };
        let tiles = self.overlaid(difference, flip).await?;
        self.batch = 1;
        self.schedule.write(tiles).await
    }

    fn main_memory(&self) -> u64 {
        self.schedule.stepper.main_memory()
    }
}
