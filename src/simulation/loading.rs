//! Puts a snapshot in the place of the world before: in a tree, or on tiles on the CPU or a GPU.

use web_time::Instant;

use super::World;
use super::backend::Footprint;
use super::chooser::Chooser;
use super::recovery::Spare;
use crate::cpu::CpuStepper;
use crate::engine::tiles::Tiles;
use crate::world::paving::Paving;
use crate::world::stepper::Stepper;
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Gpu, Result, Snapshot, memory};

impl World {
    /// Fails unless `world` could take this one's place, with `credit` bytes of main memory freed as well.
    pub fn check_room_for(&mut self, world: Footprint, credit: i64) -> Result<()> {
        self.placement.drop_failed_gpu();
        let spare = self.placement.spare.as_ref().map_or(0, |spare| spare.cells.bytes());
        let credit = credit + (self.engine().main_memory() + spare) as i64;
        self.placement.backend.find_room(world, credit).map(drop)
    }

    /// Runs `snapshot` instead of the present world, whose memory is freed first. Only what HashLife remembers
    /// stays, for a tree under the same rule.
    ///
    /// If a valid snapshot fails to load there is no world, and calls fail until another has loaded.
    pub async fn load(&mut self, snapshot: Snapshot) -> Result<()> {
        snapshot.validate()?;
        let Snapshot { cells, rule, topology, generation, credits } = snapshot;
        // Such as a step back: what has been measured still holds.
        let is_alike = (rule, topology) == (self.rule, self.topology) && topology.bounds().is_some();
        self.set_aside();
        if !is_alike {
            (self.placement.chooser, self.placement.vacated_gpu) = (Chooser::default(), None);
        }
        self.placement.scout.note_new_world();
        (self.rule, self.topology, self.generation, self.credits) = (rule, topology, generation, credits);
        self.switch.umpire = Default::default();
        if self.starts_in_tree(&cells) {
            return self.fill_tree(cells);
        }
        self.switch.parked = None;
        self.fill_tiles(cells.into_bitmap()?).await
    }

    /// Loads `cells` into tiles that are empty. If that fails, they stay so.
    pub(super) async fn fill_tiles(&mut self, cells: Bitmap) -> Result<()> {
        let Self { rule, topology, .. } = *self;
        self.placement.chooser.time_afresh();
        self.placement.drop_failed_gpu();
        let cells = cells.aligned_to(Paving::of(topology).origin)?;
        let footprint = Footprint::of_tiles(rule, topology, cells.tiles.len() as u64);
        let gpu = self.placement.backend.find_room(footprint, cells.bytes() as i64)?;
        let cells = cells.with_bitplanes(tile::bitplanes_for(rule.states()));

        let mut map = TileMap::new(topology);
        if topology.bounds().is_none() {
            let mut positions: Vec<_> = cells.tiles.keys().copied().collect();
            positions.sort_unstable();
            map.insert(positions);
        }
        let familiar_gpu = self.placement.vacated_gpu.take().filter(|_| self.placement.backend.chooses());
        let on_gpu = match gpu.or(familiar_gpu) {
            None => None,
            Some(gpu) => match self.stepper_on(&gpu, &map).await {
                Ok(stepper) => Some((gpu, stepper)),
                Err(error) if self.placement.backend.chooses() || self.recovers_from(&error) => {
                    footprint.check_on_cpu(cells.bytes() as i64)?;
                    self.placement.avoid_gpu(&error);
                    None
                }
                Err(error) => return Err(error),
            },
        };
        self.write_tiles(map, cells, on_gpu).await
    }

    async fn write_tiles(
        &mut self,
        map: TileMap,
        cells: Bitmap,
        on_gpu: Option<(Gpu, Box<dyn Stepper>)>,
    ) -> Result<()> {
        let started = Instant::now();
        let (gpu, stepper) = on_gpu.unzip();
        let wants_spare = gpu.is_some() && self.placement.longest_replay.is_some();
        let spare = (wants_spare && memory::check(2 * cells.bytes()).is_ok()).then(|| cells.clone());
        let stepper = stepper.unwrap_or_else(|| Box::new(CpuStepper::new(&self.rule)));
        self.tiles = Tiles::new(self.rule, self.topology, map, stepper).await?;
        let mut loaded: Vec<_> = cells.tiles.into_iter().collect();
        loaded.sort_unstable_by_key(|&(position, _)| position);
        let written = self.tiles.schedule.write(loaded).await;
        self.placement.spare = spare.map(|cells| Spare::new(cells, self.generation.clone(), started.elapsed()));
        self.placement.gpu = gpu;
        self.has_world = written.is_ok();
        match written {
            Err(error) => self.replay(error).await,
            written => written,
        }
    }

    /// Becomes an empty plane on the CPU, which needs no memory and so cannot fail.
    pub fn load_nothing(&mut self) {
        self.vacate();
        let Snapshot { rule, topology, generation, credits, .. } = Snapshot::default();
        (self.rule, self.topology, self.generation, self.credits, self.has_world) =
            (rule, topology, generation, credits, true);
    }

    /// Frees the world. Calls fail until another has loaded.
    pub fn vacate(&mut self) {
        self.set_aside();
        self.switch.parked = None;
    }

    /// The same, but a tree is only parked.
    pub(super) fn set_aside(&mut self) {
        (self.tiles, self.has_world, self.placement.spare) = (Tiles::none(), false, None);
        self.switch.parked = self.tree.take().or(self.switch.parked.take());
        if let Some(gpu) = self.placement.gpu.take() {
            // A failure shows at its next use.
            _ = gpu.settle();
            self.placement.vacated_gpu = Some(gpu);
        }
    }
}
