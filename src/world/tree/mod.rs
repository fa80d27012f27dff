//! Cells as a quadtree in which equal squares are stored once: what macrocell files hold, and what HashLife runs.

mod algebra;
mod bitmaps;
mod collect;
mod forest;
pub mod leaf;
mod measure;
mod sample;
pub mod table;
mod walk;

pub use algebra::Combination;
pub use collect::Marks;
pub use forest::{EMPTY, Forest, Key, Leases, Node, Quarters, key, quarters_of};
pub use measure::Tallies;
pub use table::Full;

pub use super::big::HIGHEST_LEVEL;
use super::{BigPoint, Point};
use crate::Result;
use crate::error::invalid;

/// The cell below and to the right of every root's centre, as in Golly.
pub const CENTRE: Point = Point::new(0, 1);

/// The whole plane: four squares of one level around [`CENTRE`], and nothing outside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub quarters: Quarters,
    pub level: u32,
}

impl Root {
    pub const EMPTY: Self = Self { quarters: [EMPTY; 4], level: leaf::LEVEL };

    pub fn is_empty(self) -> bool {
        self.quarters == [EMPTY; 4]
    }

    /// The top-left cell, from the centre.
    fn corner(self) -> BigPoint {
        BigPoint::new(-1, -1).map(|side| side << self.level)
    }
}

/// A root with a forest of its own, which holds no other cells.
pub struct Tree {
    pub forest: Forest,
    pub root: Root,
}

impl Tree {
    pub fn build(bitplanes: usize, build: impl FnOnce(&mut Forest) -> Result<Root>) -> Result<Self> {
        let mut forest = Forest::new(bitplanes);
        let root = build(&mut forest)?;
        Ok(Self { root: forest.tightened(root)?, forest })
    }

    /// A copy with a `change` made to it.
    pub fn changed(&self, change: impl FnOnce(&mut Forest, Root) -> Result<Root>) -> Result<Self> {
        let mut both = self.forest.export(self.root)?;
        let root = change(&mut both.forest, both.root)?;
        both.forest.export(root)
    }

    pub fn highest_state(&self) -> u8 {
        if self.forest.bitplanes == 1 {
            return u8::from(!self.root.is_empty());
        }
        self.forest.all_leaves().map(|leaf| leaf::highest_state(&self.forest.leaf(leaf))).max().unwrap_or(0)
    }

    /// With each cell's state changed to the one at that index of `states`.
    pub fn with_states(&self, states: &[u8]) -> Result<Self> {
        let change = |leaf: &leaf::Leaf| {
            leaf::from_states(leaf::to_states(leaf).map(|row| row.map(|old| states[usize::from(old)])))
        };
        Self::build(self.forest.bitplanes, |forest| forest.import_as(&self.forest, self.root, [0, 1, 2, 3], &change))
    }
}

impl Forest {
    /// The same cells in squares of at least that `level`.
    pub fn widened(&mut self, mut root: Root, level: u32) -> Result<Root> {
        while root.level < level {
            for (place, quarter) in root.quarters.iter_mut().enumerate() {
                let mut around = [EMPTY; 4];
                around[3 - place] = *quarter;
                *quarter = self.add_branch(around)?;
            }
            root.level += 1;
        }
        Ok(root)
    }

    /// The same cells in the smallest squares that hold them. It fails if those are past the limit.
    pub fn tightened(&self, mut root: Root) -> Result<Root> {
        while root.level > leaf::LEVEL {
            let parts = root.quarters.map(|quarter| self.quarters(quarter));
            let is_outer = |quarter: usize, part: usize| part != 3 - quarter;
            if (0..4).any(|quarter| (0..4).any(|part| is_outer(quarter, part) && parts[quarter][part] != EMPTY)) {
                break;
            }
            root = Root { quarters: std::array::from_fn(|quarter| parts[quarter][3 - quarter]), level: root.level - 1 };
        }
        if root.level > HIGHEST_LEVEL {
            return Err(invalid!("a coordinate is too large: the limit is 2^{HIGHEST_LEVEL}"));
        }
        Ok(root)
    }

    /// A copy of `root` alone.
    pub fn export(&self, root: Root) -> Result<Tree> {
        Tree::build(self.bitplanes, |forest| forest.import(self, root))
    }
}

/// The corners of a square's four quarters, each of that `level`.
fn corners(corner: &BigPoint, level: u32) -> [BigPoint; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| corner + &BigPoint::new(x, y).map(|side| side << level))
}
