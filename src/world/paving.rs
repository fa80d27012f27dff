//! What is seen beyond a joined edge. Copies of the grid pave the plane, each shifted, flipped or turned as the
//! edges say. Everything here counts cells from the origin of the lattice of tiles.

use super::topology::ENDLESS;
use super::{Edges, Point, Rect, Topology, tile, tree};

/// How a copy lies. To get back to the grid, undo the flips and then exchange rows and columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub is_mirrored: bool,
    pub is_upside_down: bool,
    pub is_transposed: bool,
}

/// A rectangle within one tile, and where a window shows it.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The tile's position.
    pub tile: Point,
    pub from: Rect,
    pub to: Rect,
    pub turn: Turn,
    /// Whether it is seen across an edge.
    pub is_beyond: bool,
}

#[derive(Clone, Copy)]
pub struct Paving {
    /// The cell of the world at which the lattice starts: a grid's top left. On the plane, tiles line up
    /// with a tree's leaves.
    pub origin: Point,
    /// Where cells can be.
    pub cells: Rect,
    /// The plane counts as a vast grid with dead edges.
    pub edges: Edges,
    /// What makes `x + y` even for a triangular grid's first kind of cell. Golly counts from a grid's top left.
    pub parity: i64,
}

/// One copy of the grid.
#[derive(Clone, Copy)]
struct Slab {
    cells: Rect,
    turn: Turn,
}

impl Paving {
    pub fn of(topology: Topology) -> Self {
        let extent = topology.extent().unwrap_or(Rect::centred(ENDLESS, ENDLESS));
        let start = |min: i64, side: u32| if side == 0 { 0 } else { min };
        let origin = match topology.sides() {
            [0, 0] => tree::CENTRE,
            [width, height] => Point::new(start(extent.min.x, width), start(extent.min.y, height)),
        };
        Self {
            origin,
            cells: extent.moved(Point::default() - origin),
            edges: topology.edges().unwrap_or(Edges::Dead),
            parity: if topology == Topology::Plane { origin.x + origin.y } else { 0 },
        }
    }

    /// Of blocks of whole tiles that are about `side` across and down, and that divide a grid evenly.
    pub fn block_size(&self, side: i64) -> Point {
        let along = |length: i64, tile: usize| {
            let blocks = ((length + side / 2) / side).max(1) as u64;
            (length as u64).div_ceil(blocks).next_multiple_of(tile as u64) as i64
        };
        Point::new(along(self.cells.width(), tile::WIDTH), along(self.cells.height(), tile::HEIGHT))
    }

    /// The cells that `window` shows, in one rectangle for each copy of the grid.
    pub fn seen_in(&self, window: Rect) -> impl Iterator<Item = Rect> {
        let seen = move |slab: Slab| Some(slab.to_grid(window.intersection(slab.cells)?, self.cells));
        self.slabs_under(window).into_iter().filter_map(seen)
    }

    /// The cell of the world that is seen at `place`, unless that is beyond a dead edge. Both count from the world's
    /// origin.
    pub fn fold(&self, place: Point) -> Option<Point> {
        if self.cells.contains(place - self.origin) {
            return Some(place);
        }
        Some(self.seen_in(Rect::new(place - self.origin, 1, 1)).next()?.min + self.origin)
    }

    /// Pieces that cover `window`. Beyond a dead edge, they name tiles that do not exist.
    pub fn pieces(&self, window: Rect) -> Vec<Piece> {
        let (mut pieces, grid) = (Vec::new(), if self.edges == Edges::Dead { window } else { self.cells });
        for slab in (Self { cells: grid, ..*self }).slabs_under(window) {
            let Some(seen) = window.intersection(slab.cells).map(|shown| slab.to_grid(shown, grid)) else { continue };
            pieces.extend(tile::touched_by(seen).points().filter_map(|tile| {
                let from = tile::cells_of(tile).intersection(seen)?;
                Some(Piece { tile, from, to: slab.place(from, grid), turn: slab.turn, is_beyond: slab.cells != grid })
            }));
        }
        pieces
    }

    fn slabs_under(&self, window: Rect) -> Vec<Slab> {
        if self.edges == Edges::Dead || self.cells.encloses(window) {
            return vec![Slab { cells: self.cells, turn: Turn::default() }];
        }
        let (width, height) = (self.cells.width(), self.cells.height());
        let under = |window: Rect| window.moved(Point::default() - self.cells.min).blocks(width, height);
        let (mut slabs, unshifted) = (Vec::new(), under(window));
        let is_in_columns = matches!(self.edges, Edges::ShiftedSides(_) | Edges::TwistedAndShiftedSides);
        // Each row of copies, or each column, has a shift of its own.
        for line in if is_in_columns { unshifted.min.x..unshifted.end.x } else { unshifted.min.y..unshifted.end.y } {
            let by = match self.edges {
                Edges::ShiftedTopAndBottom(shift) | Edges::ShiftedSides(shift) => -line * i64::from(shift),
                Edges::TwistedAndShiftedTopAndBottom | Edges::TwistedAndShiftedSides => -(line & 1),
                _ => 0,
            };
            let shift = if is_in_columns { Point::new(0, by) } else { Point::new(by, 0) };
            let is_in_line = |copy: &Point| line == if is_in_columns { copy.x } else { copy.y };
            slabs.extend(under(window.moved(Point::default() - shift)).points().filter(is_in_line).map(|copy| Slab {
                cells: self.cells.moved(Point::new(copy.x * width, copy.y * height) + shift),
                turn: self.turn_of(copy),
            }));
        }
        slabs
    }

    fn turn_of(&self, copy: Point) -> Turn {
        let (is_odd_across, is_odd_down) = (copy.x % 2 != 0, copy.y % 2 != 0);
        let (is_mirrored, is_upside_down) = match self.edges {
            Edges::TwistedTopAndBottom | Edges::TwistedAndShiftedTopAndBottom => (is_odd_down, false),
            Edges::TwistedSides | Edges::TwistedAndShiftedSides => (false, is_odd_across),
            Edges::CrossSurface => (is_odd_down, is_odd_across),
            Edges::Sphere => (is_odd_across, is_odd_down),
            _ => (false, false),
        };
        Turn { is_mirrored, is_upside_down, is_transposed: self.edges == Edges::Sphere && is_odd_across != is_odd_down }
    }
}

impl Slab {
    fn to_grid(self, rect: Rect, grid: Rect) -> Rect {
        self.transposed(self.flipped(rect).moved(grid.min - self.cells.min))
    }

    fn place(self, rect: Rect, grid: Rect) -> Rect {
        self.flipped(self.transposed(rect).moved(self.cells.min - grid.min))
    }

    fn flipped(self, rect: Rect) -> Rect {
        let Rect { min, end } = self.cells;
        let x = if self.turn.is_mirrored { min.x + (end.x - rect.end.x) } else { rect.min.x };
        let y = if self.turn.is_upside_down { min.y + (end.y - rect.end.y) } else { rect.min.y };
        Rect::new(Point::new(x, y), rect.width(), rect.height())
    }

    fn transposed(self, rect: Rect) -> Rect {
        let exchanged = Rect::new(Point::new(rect.min.y, rect.min.x), rect.height(), rect.width());
        if self.turn.is_transposed { exchanged } else { rect }
    }
}
