//! Every rule and grid cell by cell, with no tricks. Both engines are judged against this.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use teralife::{Annotation, Edges, Neighbourhood, Pattern, Point, Rect, Rule, Topology};

pub fn conway(alive: bool, neighbours: u32) -> bool {
    match (alive, neighbours) {
        (true, ..2) => false,
        (true, 2 | 3) => true,
        (true, 4..) => false,
        (false, neighbours) => neighbours == 3,
    }
}

/// The state so many cells to the right of one, and so many down.
pub type Surroundings<'a> = &'a dyn Fn(i64, i64) -> u8;
/// A cell's next state, from its surroundings, its place and the generation.
pub type Law = Rc<dyn Fn(Surroundings, Point, u64) -> u8>;

pub struct Reference {
    pub cells: FxHashMap<Point, u8>,
    law: Law,
    range: i64,
    topology: Topology,
    generation: u64,
}

impl Reference {
    /// For a rule that the live cells of a 3 x 3 block decide.
    pub fn new(pattern: &Pattern) -> Self {
        let rule = pattern.rule;
        Self::under(Rc::new(move |at, _, generation| by_block(rule, at, generation)), pattern)
    }

    pub fn under(law: Law, pattern: &Pattern) -> Self {
        let Pattern { rule, topology, generation, .. } = *pattern;
        Self {
            cells: pattern.cells.to_cells().into_iter().collect(),
            law,
            range: rule.range().into(),
            topology,
            generation,
        }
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
        let nearby = self.cells.keys().flat_map(|&cell| Rect::new(cell, 1, 1).grown(self.range).points());
        let candidates: FxHashSet<Point> = nearby.filter_map(|place| self.resolve(place)).collect();
        let state_at = |place| self.resolve(place).and_then(|cell| self.cells.get(&cell)).copied().unwrap_or(0);
        let next = |cell: Point| (cell, (self.law)(&|x, y| state_at(cell + Point::new(x, y)), cell, self.generation));
        self.cells = candidates.into_iter().map(next).filter(|&(_, state)| state != 0).collect();
        self.generation += 1;
    }

    /// The cell that a place stands for, if any. It walks back over one edge at a time.
    fn resolve(&self, place: Point) -> Option<Point> {
        let (Some(grid), Some(edges)) = (self.topology.extent(), self.topology.edges()) else { return Some(place) };
        let (Point { mut x, mut y }, width, height) = (place - grid.min, grid.width(), grid.height());
        loop {
            let (across, down) = (x.div_euclid(width).signum(), y.div_euclid(height).signum());
            let (back_x, back_y) = (x - across * width, y - down * height);
            (x, y) = match (edges, across, down) {
                (_, 0, 0) => return Some(grid.min + Point::new(x, y)),
                (Edges::Dead, ..) => return None,
                (Edges::Sphere, 0, _) => (width - 1 - back_y, x),
                (Edges::Sphere, ..) => (y, height - 1 - back_x),
                (Edges::TwistedTopAndBottom | Edges::CrossSurface, 0, _) => (width - 1 - x, back_y),
                (Edges::TwistedAndShiftedTopAndBottom, 0, _) => (width - 2 - x, back_y),
                (Edges::ShiftedTopAndBottom(shift), 0, _) => (x + down * i64::from(shift), back_y),
                (_, 0, _) => (x, back_y),
                (Edges::TwistedSides | Edges::CrossSurface, ..) => (back_x, height - 1 - y),
                (Edges::TwistedAndShiftedSides, ..) => (back_x, height - 2 - y),
                (Edges::ShiftedSides(shift), ..) => (back_x, y + across * i64::from(shift)),
                _ => (back_x, y),
            };
        }
    }
}

fn by_block(rule: Rule, at: Surroundings, generation: u64) -> u8 {
    let block = std::array::from_fn::<_, 9, _>(|place| at(place as i64 % 3 - 1, place as i64 / 3 - 1));
    let is_alive = |state: u8| if rule.annotation().is_some() { state % 2 == 1 } else { state == 1 };
    let alive = block.iter().fold(0, |bits, &state| bits << 1 | u16::from(is_alive(state)));
    // Under B0, the cells are those that differ from the background.
    let background = |generation: u64| rule.is_alive_after(0) && (rule.is_alive_after(511) || generation % 2 == 1);
    let lives =
        rule.is_alive_after(if background(generation) { alive ^ 511 } else { alive }) != background(generation + 1);
    let places: &[usize] = match rule.neighbourhood() {
        Neighbourhood::Moore => &[0, 1, 2, 3, 5, 6, 7, 8],
        Neighbourhood::Hexagonal => &[0, 1, 3, 5, 7, 8],
        Neighbourhood::VonNeumann => &[1, 3, 5, 7],
    };
    match rule.annotation() {
        None => aged(block[4], lives, rule.states()),
        Some(Annotation::History | Annotation::Super) => {
            annotated(block[4], lives, &Vec::from_iter(places.iter().map(|&place| block[place])))
        }
    }
}

pub fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

/// History is Super with no state above 6.
pub fn annotated(state: u8, lives: bool, neighbours: &[u8]) -> u8 {
    let (has, is_alive) = (|state| neighbours.contains(&state), state % 2 == 1);
    let is_stirred = has(14) || neighbours.iter().any(|state| state % 2 == 1);
    match state {
        7 | 8 | 13.. if has(6) => 0,
        _ if is_alive && lives && !has(6) => state,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => state + 1,
        6 => 6,
        4 | 8 if lives => state - 1,
        _ if lives => heir(neighbours),
        16 if is_stirred => 14,
        18 if has(22) => 22,
        20 if has(18) => 18,
        22 if has(20) => 20,
        24 if is_stirred || has(18) => 18,
        _ if is_alive || state == 14 => 0,
        _ => state,
    }
}

fn heir(neighbours: &[u8]) -> u8 {
    let mut parents = Vec::from_iter(neighbours.iter().copied().filter(|state| state % 2 == 1));
    parents.sort_unstable();
    parents.dedup();
    match parents[..] {
        [only @ 9..=25] | [3, only @ 13..=25] | [7, only @ (9 | 11)] => only,
        [_, ..] if parents.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
        _ => 1,
    }
}
