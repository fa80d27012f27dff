//! Puts a pattern on the CPU or a GPU, in the place of the world before.

use std::time::Instant;

use super::Simulation;
use super::backend::Footprint;
use super::chooser::Chooser;
use super::recovery::Spare;
use super::tiles::Tiles;
use crate::cpu::CpuStepper;
use crate::world::stepper::Stepper;
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Gpu, Pattern, Result, memory};

impl Simulation {
    /// Fails unless `world` could take this one's place, with `credit` bytes of main memory freed as well.
    pub(crate) fn check_room_for(&mut self, world: Footprint, credit: i64) -> Result<()> {
        self.placement.drop_failed_gpu();
        let spare = self.placement.spare.as_ref().map_or(0, |spare| spare.cells.bytes());
        self.placement.backend.find_room(world, credit + (self.tiles.stepper.main_memory() + spare) as i64).map(drop)
    }

    /// Runs `pattern` instead of the present world, whose memory is freed first.
    /// If a valid pattern fails to load there is no world, and calls fail until another has loaded.
    pub(crate) fn load(&mut self, pattern: Pattern) -> Result<()> {
        pattern.validate()?;
        let Pattern { cells, rule, topology, generation, credits } = pattern;
        // Such as a step back: what has been measured still holds.
        let is_alike = (rule, topology) == (self.rule, self.topology) && topology.bounds().is_some();
        self.vacate();
        let familiar_gpu = self.placement.vacated_gpu.take().filter(|_| is_alike);
        if !is_alike {
            self.placement.chooser = Chooser::default();
        }
        self.placement.chooser.time_afresh();
        self.placement.scout.note_new_world();
        self.placement.drop_failed_gpu();

        self.origin = topology.bounds().map_or(cells.origin, |bounds| bounds.min);
        let pattern = Pattern { cells: cells.aligned_to(self.origin)?, rule, topology, ..Pattern::default() };
        let (footprint, held) = (Footprint::of(&pattern), pattern.cells.bytes() as i64);
        let gpu = self.placement.backend.find_room(footprint, held)?;
        let cells = pattern.cells.with_planes(tile::planes_for(rule.states()));
        (self.rule, self.topology, self.generation, self.credits) = (rule, topology, generation, credits);

        let mut map = TileMap::new(topology);
        if topology.bounds().is_none() {
            let mut positions: Vec<_> = cells.tiles.keys().copied().collect();
            positions.sort_unstable();
            positions.into_iter().for_each(|position| _ = map.insert(position));
        }
        let on_gpu = match gpu.or(familiar_gpu.filter(|_| self.placement.backend.chooses())) {
            None => None,
            Some(gpu) => match self.stepper_on(&gpu, &map) {
                Ok(stepper) => Some((gpu, stepper)),
                Err(error) if self.placement.backend.chooses() || self.recovers_from(&error) => {
                    footprint.check_on_cpu(cells.bytes() as i64)?;
                    self.placement.avoid_gpu(&error);
                    None
                }
                Err(error) => return Err(error),
            },
        };
        self.fill(map, cells, on_gpu)
    }

    fn fill(&mut self, map: TileMap, cells: Bitmap, on_gpu: Option<(Gpu, Box<dyn Stepper>)>) -> Result<()> {
        let started = Instant::now();
        let (gpu, stepper) = on_gpu.unzip();
        let wants_spare = gpu.is_some() && self.placement.longest_replay.is_some();
        let spare = (wants_spare && memory::check(2 * cells.bytes()).is_ok()).then(|| cells.clone());
        let stepper = stepper.unwrap_or_else(|| Box::new(CpuStepper::new(&self.rule)));
        self.tiles = Tiles::new(map, stepper, self.topology.bounds().is_some())?;
        let mut loaded: Vec<_> = cells.tiles.into_iter().collect();
        loaded.sort_unstable_by_key(|&(position, _)| position);
        let written = self.tiles.write(loaded);
        self.placement.spare = spare.map(|cells| Spare::new(cells, self.generation, started.elapsed()));
        self.placement.gpu = gpu;
        self.has_world = written.is_ok();
        written.or_else(|error| self.replay(error))
    }

    /// Becomes an empty plane on the CPU, which needs no memory and so cannot fail.
    pub(crate) fn load_nothing(&mut self) {
        self.vacate();
        let Pattern { rule, topology, generation, credits, .. } = Pattern::default();
        (self.rule, self.topology, self.generation, self.credits, self.has_world) =
            (rule, topology, generation, credits, true);
    }

    /// Frees the world. Calls fail until another has loaded.
    pub(crate) fn vacate(&mut self) {
        (self.tiles, self.has_world, self.batch) = (Tiles::none(), false, 1);
        self.placement.spare = None;
        if let Some(gpu) = self.placement.gpu.take() {
            // A failure shows at its next use.
            _ = gpu.settle();
            self.placement.vacated_gpu = Some(gpu);
        }
    }
}
