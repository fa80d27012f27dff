//! Which tiles exist, where each is stored and who its neighbours are.
//!
//! Worlds of different shapes differ only in this table.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::paving::Paving;
use super::seam::{self, Patch};
use super::{Edges, Point, Rect, Topology, tile};

/// A tile's place in a stepper's storage.
pub type Slot = u32;
/// The slot that stands for every missing tile. It is always empty.
pub const VOID: Slot = 0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Links {
    /// The 3 x 3 tiles around this one in reading order. All are [`VOID`] if the slot is unused.
    pub around: [Slot; 9],
    /// The cells from the tile's top-left corner to the grid's right and bottom edges,
    /// capped at the far side of the halo.
    pub to_right_edge: u32,
    pub to_bottom_edge: u32,
    /// An index into [`TileMap::seams`]. Seam 0 has no patches.
    pub seam: u32,
}

impl Links {
    /// The tile's own slot, or [`VOID`] if that is unused.
    #[inline(always)]
    pub fn slot(&self) -> Slot {
        self.around[4]
    }
}

const UNBOUNDED: Links = Links {
    around: [VOID; 9],
    to_right_edge: (tile::WIDTH + tile::HALO) as u32,
    to_bottom_edge: (tile::HEIGHT + tile::HALO) as u32,
    seam: 0,
};

/// Tile positions are relative to the lattice of the `paving`.
pub struct TileMap {
    topology: Topology,
    pub paving: Paving,
    /// The positions of a bounded grid's tiles, whose slots follow in reading order.
    grid: Option<Rect>,
    plane_slots: FxHashMap<Point, Slot>,
    unused: Vec<Slot>,
    positions: Vec<Point>,
    pub links: Vec<Links>,
    /// Each seam's first and end index in `patches`.
    pub seams: Vec<[u32; 2]>,
    pub patches: Vec<Patch>,
    /// How often tiles have come or gone.
    pub revision: u64,
}

impl TileMap {
    /// The positions of a bounded grid's tiles.
    pub fn grid_of(topology: Topology) -> Option<Rect> {
        topology.bounds().map(|bounds| tile::touched_by(bounds.moved(Point::default() - bounds.min)))
    }

    /// All the tiles of a bounded grid, or none of an endless world.
    pub fn new(topology: Topology) -> Self {
        let mut map = Self {
            topology,
            paving: Paving::of(topology),
            revision: 0,
            grid: Self::grid_of(topology),
            plane_slots: FxHashMap::default(),
            unused: Vec::new(),
            positions: vec![Point::default()],
            links: vec![UNBOUNDED],
            seams: vec![[0, 0]],
            patches: Vec::new(),
        };
        for position in map.grid.into_iter().flat_map(Rect::points) {
            map.positions.push(position);
            map.links.push(map.links_at(position));
        }
        map.join_edges();
        map
    }

    fn links_at(&self, position: Point) -> Links {
        let to_edges = self.paving.cells.end - tile::cells_of(position).min;
        Links {
            around: surroundings(position).map(|neighbour| self.slot(neighbour)),
            to_right_edge: to_edges.x.min(UNBOUNDED.to_right_edge.into()) as u32,
            to_bottom_edge: to_edges.y.min(UNBOUNDED.to_bottom_edge.into()) as u32,
            seam: 0,
        }
    }

    /// Works out the seams afresh.
    fn join_edges(&mut self) {
        if !self.has_joined_edges() {
            return;
        }
        (self.seams, self.patches) = (vec![[0, 0]], Vec::new());
        for slot in Vec::from_iter(self.slots()) {
            let slot_at = |position| Some(self.slot(position)).filter(|&slot| slot != VOID);
            let patches = seam::patches(&self.paving, self.position(slot), slot_at);
            self.links[slot as usize].seam = if patches.is_empty() { 0 } else { self.seams.len() as u32 };
            if !patches.is_empty() {
                self.seams.push([self.patches.len(), self.patches.len() + patches.len()].map(|index| index as u32));
                self.patches.extend(patches);
            }
        }
    }

    pub fn has_joined_edges(&self) -> bool {
        self.paving.edges != Edges::Dead
    }

    pub fn has_dead_edges(&self) -> bool {
        self.topology.edges() == Some(Edges::Dead)
    }

    /// One past the highest slot.
    pub fn slot_count(&self) -> usize {
        self.links.len()
    }

    /// What [`Self::slot_count`] will be after `added` insertions.
    pub fn slot_count_with(&self, added: usize) -> usize {
        self.links.len() + added.saturating_sub(self.unused.len())
    }

    pub fn slot(&self, position: Point) -> Slot {
        match self.grid {
            Some(grid) if grid.contains(position) => (1 + position.y * grid.width() + position.x) as Slot,
            Some(_) => VOID,
            None => self.plane_slots.get(&position).copied().unwrap_or(VOID),
        }
    }

    pub fn position(&self, slot: Slot) -> Point {
        self.positions[slot as usize]
    }

    /// The slots in use.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.links.iter().map(Links::slot).filter(|&slot| slot != VOID)
    }

    pub fn patches_of(&self, links: &Links) -> &[Patch] {
        let [first, end] = self.seams[links.seam as usize];
        &self.patches[first as usize..end as usize]
    }

    /// Visits the position and the slot of each tile that has cells within `reach` of the one in `slot`, which is
    /// at least a tile's width. It may visit one twice.
    pub fn for_each_within(&self, slot: Slot, reach: i64, mut visit: impl FnMut(Point, Slot)) {
        let position = self.position(slot);
        if self.topology == Topology::Plane && reach <= tile::WIDTH as i64 {
            let around = surroundings(position).into_iter().zip(self.links[slot as usize].around);
            return around.for_each(|(position, slot)| visit(position, slot));
        }
        let cells = tile::cells_of(position).intersection(self.paving.cells);
        let seen = cells.into_iter().flat_map(|cells| self.paving.seen_in(cells.grown(reach)));
        seen.flat_map(|cells| tile::touched_by(cells).points())
            .for_each(|position| visit(position, self.slot(position)));
    }

    /// Adds tiles to an endless world, where there are none.
    pub fn insert(&mut self, positions: impl IntoIterator<Item = Point>) -> Vec<Slot> {
        let insert = |position| {
            let slot = self.unused.pop().unwrap_or_else(|| {
                self.positions.push(position);
                self.links.push(UNBOUNDED);
                (self.links.len() - 1) as Slot
            });
            self.plane_slots.insert(position, slot);
            (self.positions[slot as usize], self.links[slot as usize]) = (position, self.links_at(position));
            self.point_neighbours_of(slot, slot);
            slot
        };
        let slots = positions.into_iter().map(insert).collect();
        self.revision += 1;
        self.join_edges();
        slots
    }

    /// Takes tiles out of an endless world.
    pub fn remove(&mut self, slots: &[Slot]) {
        for &slot in slots {
            self.plane_slots.remove(&self.positions[slot as usize]);
            self.point_neighbours_of(slot, VOID);
            self.links[slot as usize] = UNBOUNDED;
            self.unused.push(slot);
        }
        self.revision += 1;
        self.join_edges();
    }

    fn point_neighbours_of(&mut self, slot: Slot, at: Slot) {
        for (index, neighbour) in self.links[slot as usize].around.into_iter().enumerate() {
            if neighbour != VOID {
                self.links[neighbour as usize].around[8 - index] = at;
            }
        }
    }
}

/// The 3 x 3 positions around one, in reading order.
pub fn surroundings(position: Point) -> [Point; 9] {
    std::array::from_fn(|index| position + Point::new(index as i64 % 3 - 1, index as i64 / 3 - 1))
}
