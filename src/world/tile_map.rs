//! Which tiles exist, where each is stored and who its neighbours are.
//!
//! A torus, a grid with dead edges and the open plane differ only in this table.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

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

/// Tile positions are relative to a lattice whose origin is the top-left cell of a bounded grid.
pub struct TileMap {
    topology: Topology,
    /// The positions of a bounded grid's tiles, whose slots follow in reading order.
    grid: Option<Rect>,
    plane_slots: FxHashMap<Point, Slot>,
    unused: Vec<Slot>,
    positions: Vec<Point>,
    pub links: Vec<Links>,
    /// Each seam's first and end index in `patches`.
    pub seams: Vec<[u32; 2]>,
    pub patches: Vec<Patch>,
}

impl TileMap {
    /// The positions of a bounded grid's tiles.
    pub fn grid_of(topology: Topology) -> Option<Rect> {
        topology.bounds().map(|bounds| tile::touched_by(bounds.moved(Point::default() - bounds.min)))
    }

    /// All the tiles of a bounded grid, or none of the plane.
    pub fn new(topology: Topology) -> Self {
        let mut map = Self {
            topology,
            grid: Self::grid_of(topology),
            plane_slots: FxHashMap::default(),
            unused: Vec::new(),
            positions: vec![Point::default()],
            links: vec![UNBOUNDED],
            seams: vec![[0, 0]],
            patches: Vec::new(),
        };
        if let (Topology::Grid(size, edges), Some(grid)) = (topology, map.grid) {
            let cells = Rect::new(Point::default(), size.width().into(), size.height().into());
            grid.points().for_each(|position| map.push_grid_tile(cells, edges, position));
        }
        map
    }

    fn push_grid_tile(&mut self, cells: Rect, edges: Edges, position: Point) {
        let to_edges = cells.end - tile::cells_of(position).min;
        let mut links = Links {
            around: surroundings(position).map(|neighbour| self.slot(neighbour)),
            to_right_edge: UNBOUNDED.to_right_edge.min(to_edges.x as u32),
            to_bottom_edge: UNBOUNDED.to_bottom_edge.min(to_edges.y as u32),
            seam: 0,
        };
        let patches = seam::patches(cells, edges, position, |source| self.slot(source));
        if !patches.is_empty() {
            links.seam = self.seams.len() as u32;
            self.seams.push([self.patches.len(), self.patches.len() + patches.len()].map(|index| index as u32));
            self.patches.extend(patches);
        }
        self.positions.push(position);
        self.links.push(links);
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

    /// The positions beside `slot` that have no tile.
    pub fn missing_neighbours(&self, slot: Slot) -> impl Iterator<Item = Point> {
        let around = self.links[slot as usize].around;
        (0..9).filter(move |&index| around[index] == VOID).map(move |index| surroundings(self.position(slot))[index])
    }

    /// Adds a tile to the plane, where there is none.
    pub fn insert(&mut self, position: Point) -> Slot {
        let slot = self.unused.pop().unwrap_or_else(|| {
            self.positions.push(position);
            self.links.push(UNBOUNDED);
            (self.links.len() - 1) as Slot
        });
        self.plane_slots.insert(position, slot);
        self.positions[slot as usize] = position;
        self.links[slot as usize].around = surroundings(position).map(|neighbour| self.slot(neighbour));
        self.point_neighbours_of(slot, slot);
        slot
    }

    /// Takes a tile out of the plane.
    pub fn remove(&mut self, slot: Slot) {
        self.plane_slots.remove(&self.positions[slot as usize]);
        self.point_neighbours_of(slot, VOID);
        self.links[slot as usize] = UNBOUNDED;
        self.unused.push(slot);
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
