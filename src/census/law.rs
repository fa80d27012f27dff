//! What a census needs of a rule: its truth tables, for lists of cells, and its symmetries.

use crate::error::invalid;
use crate::rule::truth::{FULL, Truth};
use crate::{Point, Result, Rule};

/// A rotation or reflection about the origin: where the steps to the right and down go.
#[derive(Clone, Copy)]
pub struct Isometry([Point; 2]);

impl Isometry {
    pub const IDENTITY: Self = Self([Point::new(1, 0), Point::new(0, 1)]);
    pub const TRANSPOSE: Self = Self([Point::new(0, 1), Point::new(1, 0)]);
    const QUARTER_TURN: Self = Self([Point::new(0, 1), Point::new(-1, 0)]);
    /// On Golly's hexagonal grid, which is a square one sheared.
    const SIXTH_TURN: Self = Self([Point::new(1, 1), Point::new(-1, 0)]);

    pub fn of(self, cell: Point) -> Point {
        self.0[0].times(cell.x) + self.0[1].times(cell.y)
    }

    /// A truth table's index, less the cells that this moves out of the 3 x 3 block.
    pub fn of_block(self, block: u16) -> u16 {
        let cells = (0..9).filter(|&bit| block >> bit & 1 == 1).map(|bit| self.of(offset_of(bit)));
        cells.filter_map(|cell| (0..9).find(|&bit| offset_of(bit) == cell)).map(|bit| 1 << bit).sum()
    }
}

/// Where the cell in one bit of a truth table's index lies from the centre.
fn offset_of(bit: i64) -> Point {
    Point::new(1 - bit % 3, 1 - bit / 3)
}

/// A rule of two states and range 1. Lists of cells are in reading order, and start at an even generation.
#[derive(Clone)]
pub struct Law {
    pub rule: Rule,
    truths: [Truth; 2],
    /// For each of those, the blocks in which some of the cells would cause a birth without the others.
    fertile: [Truth; 2],
    /// Those that leave the rule as it is.
    pub isometries: Vec<Isometry>,
}

impl Law {
    /// History and Super count as the rule of their live cells.
    pub fn of(rule: &Rule) -> Result<Self> {
        let (rule, truths) = rule.two_state_core().ok_or_else(|| {
            invalid!("objects are told apart only under rules of two states and range 1, and {rule} is not one")
        })?;
        let (turn, turns) = if rule.is_hexagonal() { (Isometry::SIXTH_TURN, 6) } else { (Isometry::QUARTER_TURN, 4) };
        let turned = |first| {
            std::iter::successors(Some(first), |last: &Isometry| Some(Isometry(last.0.map(|step| turn.of(step)))))
        };
        let isometries = [Isometry::IDENTITY, Isometry::TRANSPOSE]
            .into_iter()
            .flat_map(|first| turned(first).take(turns))
            .filter(|isometry| (0..=FULL).all(|block| truths[0].get(block) == truths[0].get(isometry.of_block(block))));
        let parts =
            |block: u16| std::iter::successors(Some(block), move |&part| (part > 0).then(|| (part - 1) & block));
        let fertile = truths.map(|truth| Truth::from_fn(|block| parts(block).any(|part| truth.get(part))));
        Ok(Self { rule, truths, fertile, isometries: isometries.collect() })
    }

    /// `None` also for a rule that has kept its marks, because its world has walls.
    pub fn of_unmarked(rule: &Rule) -> Option<Self> {
        Self::of(rule).ok().filter(|_| rule.annotation().is_none())
    }

    pub fn truth(&self, generation: usize) -> &Truth {
        &self.truths[generation % 2]
    }

    /// Whether some of the cells of `block` would cause a birth without the others.
    pub fn has_fertile_part(&self, block: u16, generation: usize) -> bool {
        self.fertile[generation % 2].get(block)
    }

    /// 2 if even and odd generations run different tables, so that only the even ones can be compared. Otherwise 1.
    pub fn beat(&self) -> usize {
        1 + usize::from(self.truths[0] != self.truths[1])
    }

    /// The cells that follow those of a `generation`.
    pub fn step(&self, cells: &[Point], generation: usize) -> Vec<Point> {
        let (mut next, truth) = (Vec::with_capacity(2 * cells.len()), self.truth(generation));
        for_each_block(cells, |place, block| next.extend(truth.get(block).then_some(place)));
        next
    }
}

/// Visits each place that has any of the `cells` among the 3 x 3 around it, in reading order, with its index in a
/// truth table.
pub fn for_each_block(cells: &[Point], mut visit: impl FnMut(Point, u16)) {
    const END: Point = Point::new(i64::MAX, i64::MAX);
    // Three cursors give each cell to the row below it, its own and the one above. Their columns then slide by.
    let (mut cursors, mut place, mut block) = ([0; 3], END, 0);
    loop {
        let seen_from = |row: usize| cells.get(cursors[row]).map_or(END, |&cell| cell + Point::new(0, 1 - row as i64));
        let heads = [seen_from(0), seen_from(1), seen_from(2)];
        let column = heads[0].min(heads[1]).min(heads[2]);
        while block & 0b011_011_011 != 0 && place + Point::new(2, 0) != column {
            (place.x, block) = (place.x + 1, (block & 0b011_011_011) << 1);
            visit(place, block);
        }
        if column == END {
            return;
        }
        (place, block) = (column - Point::new(1, 0), (block & 0b011_011_011) << 1);
        for row in (0..3).filter(|&row| heads[row] == column) {
            (block, cursors[row]) = (block | 1 << (6 - 3 * row), cursors[row] + 1);
        }
        visit(place, block);
    }
}
