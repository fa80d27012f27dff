//! Life cell by cell, with no tricks. Both engines are judged against this.

use rustc_hash::{FxHashMap, FxHashSet};
use teralife::{Edges, Pattern, Point, Rect, Rule, Topology};

pub fn conway(alive: bool, neighbours: u32) -> bool {
    match (alive, neighbours) {
        (true, ..2) => false,
        (true, 2 | 3) => true,
        (true, 4..) => false,
        (false, neighbours) => neighbours == 3,
    }
}

pub struct Reference {
    pub cells: FxHashMap<Point, u8>,
    rule: Rule,
    topology: Topology,
    generation: u64,
}

impl Reference {
    pub fn new(pattern: &Pattern) -> Self {
        let Pattern { rule, topology, generation, .. } = *pattern;
        Self { cells: pattern.cells.to_cells().into_iter().collect(), rule, topology, generation }
    }

    pub fn to_cells(&self) -> Vec<(Point, u8)> {
        let mut cells: Vec<_> = self.cells.clone().into_iter().filter(|&(_, state)| state != 0).collect();
        cells.sort_unstable();
        cells
    }

    pub fn advance(&mut self, generations: u64) {
        (0..generations).for_each(|_| self.step());
    }

    fn step(&mut self) {
        let around = Rect::new(Point::new(-1, -1), 3, 3);
        let nearby = self.cells.keys().flat_map(|&cell| around.moved(cell).points());
        let candidates: FxHashSet<Point> = nearby.filter_map(|place| self.resolve(place)).collect();
        let is_alive = |place| self.resolve(place).is_some_and(|cell| self.cells.get(&cell) == Some(&1));
        let next = candidates.into_iter().map(|cell| {
            let block = around.points().fold(0, |block, step| block << 1 | u16::from(is_alive(cell + step)));
            let state = match self.cells.get(&cell).copied().unwrap_or(0) {
                0 | 1 if self.is_alive_after(block) => 1,
                0 => 0,
                state => ((u16::from(state) + 1) % self.rule.states()) as u8,
            };
            (cell, state)
        });
        self.cells = next.filter(|&(_, state)| state != 0).collect();
        self.generation += 1;
    }

    /// Under B0, the cells are those that differ from the background.
    fn is_alive_after(&self, block: u16) -> bool {
        let background =
            |generation: u64| self.rule.is_alive_after(0) && (self.rule.is_alive_after(511) || generation % 2 == 1);
        let actual = if background(self.generation) { block ^ 511 } else { block };
        self.rule.is_alive_after(actual) != background(self.generation + 1)
    }

    /// The cell that a place stands for, if any.
    fn resolve(&self, place: Point) -> Option<Point> {
        let (Some(grid), Some(edges)) = (self.topology.bounds(), self.topology.edges()) else { return Some(place) };
        let Point { x, y } = place - grid.min;
        let (mut inside_x, mut inside_y) = (x.rem_euclid(grid.width()), y.rem_euclid(grid.height()));
        let (crossed_side, crossed_top) = (inside_x != x, inside_y != y);
        match edges {
            Edges::Dead if crossed_side || crossed_top => return None,
            Edges::TwistedTopAndBottom if crossed_top => inside_x = grid.width() - 1 - inside_x,
            Edges::TwistedSides if crossed_side => inside_y = grid.height() - 1 - inside_y,
            _ => {}
        }
        Some(grid.min + Point::new(inside_x, inside_y))
    }
}
