//! Where a simulation may run, and whether there is room for it there.

use super::scout;
use crate::gpu::Plan;
use crate::world::tile_map::TileMap;
use crate::world::{Form, tile};
use crate::{Edges, Error, Gpu, KernelShape, Rect, Result, Rule, Size, Snapshot, Soup, Start, Topology, memory};

/// The main memory that a tile's links and summary take, wherever its cells are.
const TABLE_BYTES: u64 = 128;

/// Where a simulation runs. Every backend gives the same cells.
#[derive(Clone, Debug, Default)]
pub enum Backend {
    /// On the CPU or a hardware GPU, whichever is measured to be faster as the world goes on.
    /// If the GPU fails, the world is replayed on the CPU.
    #[default]
    Auto,
    /// The same, with this GPU.
    Prefer(Gpu),
    /// On the CPU, with no graphics driver.
    Cpu,
    /// On this GPU, which may be a software one.
    Gpu(Gpu, KernelShape),
}

/// How large a world is, which is known before it is made.
#[derive(Clone, Copy)]
pub struct Footprint {
    rule: Rule,
    /// Tiles that the world needs room for.
    slots: u64,
    /// Those that hold cells at the start.
    occupied: u64,
}

impl Footprint {
    /// Of a world that exists already. A tree counts for the memory that it takes.
    pub fn of(snapshot: &Snapshot) -> Self {
        let tiles = match &snapshot.cells.0 {
            Form::Bitmap(bitmap) => bitmap.tiles.len() as u64,
            Form::Tree(_) => snapshot.cells.bytes() / tile::bytes(1, tile::bitplanes_for(snapshot.rule.states())),
        };
        Self::of_tiles(snapshot.rule, snapshot.topology, tiles)
    }

    pub(super) fn of_tiles(rule: Rule, topology: Topology, occupied: u64) -> Self {
        Self { rule, slots: TileMap::grid_of(topology).map_or(occupied, Rect::area), occupied }
    }

    /// Of a soup that has yet to be made.
    pub fn of_soup(soup: &Soup, size: Size) -> Self {
        // On the open plane it covers as many tiles as a grid of its size.
        let slots = TileMap::grid_of(Topology::Grid(size, Edges::Wrap)).map_or(0, Rect::area);
        Self { rule: soup.rule, slots, occupied: slots }
    }

    fn bytes(self, tiles: u64) -> u64 {
        tile::bytes(tiles, tile::bitplanes_for(self.rule.states()))
    }

    /// Fails unless the CPU can run it, with `credit` bytes more than are free now.
    pub(super) fn check_on_cpu(self, credit: i64) -> Result<()> {
        memory::check(self.bytes(self.slots).saturating_mul(2).saturating_sub_signed(credit))
    }

    /// The same for the main memory that a GPU needs. The cells pass through there on their way.
    fn check_beside_gpu(self, has_own_memory: bool, credit: i64) -> Result<()> {
        let tiles = self.occupied.saturating_add(if has_own_memory { 0 } else { self.slots.saturating_mul(2) });
        let needed = self.bytes(tiles).saturating_add(self.slots.saturating_mul(TABLE_BYTES));
        memory::check(needed.saturating_sub_signed(credit))
    }
}

impl Backend {
    /// On the given GPU, in the kernel shape that suits it.
    pub fn gpu(gpu: Gpu) -> Self {
        Self::Gpu(gpu, KernelShape::default())
    }

    /// Fails if there is no room for such a world.
    pub fn check_room_for(&self, world: Footprint) -> Result<()> {
        self.find_room(world, 0).map(drop)
    }

    /// The world to `start` from, and any seed. A soup that is too large to run here is refused before it is made.
    pub fn make(&self, start: Start) -> Result<(Snapshot, Option<u64>)> {
        match start {
            Start::Pattern(pattern, seed) => Ok((*pattern, seed)),
            Start::Soup(soup, Some(size)) => {
                self.check_room_for(Footprint::of_soup(&soup, size))?;
                Ok((soup.pattern(size)?.into(), Some(soup.seed)))
            }
            Start::Soup(_, None) => Err(Error::Conflict {
                cause: "with no pattern this is a random soup, which needs a size",
                way_out: Some("size"),
            }),
        }
    }

    /// Whether worlds move by themselves.
    pub(super) fn chooses(&self) -> bool {
        matches!(self, Self::Auto | Self::Prefer(_))
    }

    /// The GPU that a world must start on, or `None` for the CPU. Fails if there is no room for it,
    /// with `credit` bytes of main memory more than are free now.
    pub(super) fn find_room(&self, world: Footprint, credit: i64) -> Result<Option<Gpu>> {
        if let Self::Gpu(gpu, _) = self {
            world.check_beside_gpu(gpu.has_own_memory(), credit)?;
            return Plan::check(gpu, &world.rule, world.slots + 1).map(|_| Some(gpu.clone()));
        }
        let Err(too_large) = world.check_on_cpu(credit) else { return Ok(None) };
        let gpu = match self {
            _ if world.check_beside_gpu(true, credit).is_err() => None,
            Self::Auto => scout::gpu_with_own_memory(),
            Self::Prefer(gpu) => gpu.has_own_memory().then(|| gpu.clone()),
            Self::Cpu | Self::Gpu(..) => None,
        };
        gpu.filter(|gpu| Plan::check(gpu, &world.rule, world.slots + 1).is_ok()).map(Some).ok_or(too_large)
    }
}
