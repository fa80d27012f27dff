//! A tree's population, size and bounds, each distinct node counted once.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::forest::is_leaf;
use super::{CENTRE, EMPTY, Forest, Node, Root, leaf};
use crate::world::{BigPoint, BigRect, Count, tile};

/// What is known about the branches of one forest.
#[derive(Default)]
pub struct Tallies {
    small: FxHashMap<Node, Tally>,
    /// The populations that a [`Tally`] cannot hold.
    large: FxHashMap<Node, Count>,
    /// Whether only the cells in odd states count.
    are_of_odd_states: bool,
    of_odd_states: Option<Box<Self>>,
}

/// Both stop at `u64::MAX`.
#[derive(Clone, Copy, Default)]
struct Tally {
    cells: u64,
    /// The occupied squares of a tile's height.
    squares: u64,
}

impl Tallies {
    pub fn bytes(&self) -> u64 {
        (self.small.capacity() * size_of::<(Node, Tally)>()) as u64
            + self.of_odd_states.as_deref().map_or(0, Self::bytes)
    }

    /// The cells in odd states.
    pub fn odd_population(&mut self, forest: &Forest, root: Root) -> Count {
        let new = || Box::new(Self { are_of_odd_states: true, ..Self::default() });
        self.of_odd_states.get_or_insert_with(new).population(forest, root)
    }

    pub fn population(&mut self, forest: &Forest, root: Root) -> Count {
        root.quarters.into_iter().map(|quarter| self.exact_cells(forest, quarter, root.level)).sum()
    }

    /// About how many tiles the cells would take, or `u64::MAX` if more.
    pub fn tiles(&mut self, forest: &Forest, root: Root) -> u64 {
        let squares = root.quarters.map(|quarter| self.tally(forest, quarter, root.level).squares);
        let squares = squares.into_iter().fold(0, u64::saturating_add);
        squares.saturating_add(squares / 7)
    }

    /// The share of a node's cells that are occupied, from 0 to 1. It may round to 0.
    #[inline]
    pub(super) fn density(&mut self, forest: &Forest, node: Node, level: u32) -> f64 {
        const PRECISION: u32 = 60;
        match (self.tally(forest, node, level).cells, (2 * level).checked_sub(PRECISION)) {
            (u64::MAX, Some(excess)) => {
                crate::roughly(&(self.exact_cells(forest, node, level) >> excess)) * 0.5f64.powi(PRECISION as i32)
            }
            (cells, None) => cells as f64 / (1u64 << (2 * level)) as f64,
            (cells, Some(_)) => cells as f64 * 0.25f64.powi(level as i32),
        }
    }

    fn exact_cells(&mut self, forest: &Forest, node: Node, level: u32) -> Count {
        match (self.tally(forest, node, level).cells, self.large.get(&node)) {
            (_, Some(known)) => known.clone(),
            (u64::MAX, None) => {
                let cells = self.population(forest, Root { quarters: forest.quarters(node), level: level - 1 });
                self.large.entry(node).or_insert(cells).clone()
            }
            (cells, None) => cells.into(),
        }
    }

    #[inline]
    fn tally(&mut self, forest: &Forest, node: Node, level: u32) -> Tally {
        if node == EMPTY {
            Tally::default()
        } else if is_leaf(node) {
            let cells = if self.are_of_odd_states { forest.bitplane(node, 0) } else { forest.occupied(node) };
            Tally { cells: cells.iter().map(|word| u64::from(word.count_ones())).sum(), squares: 1 }
        } else {
            self.small.get(&node).copied().unwrap_or_else(|| self.add_up(forest, node, level))
        }
    }

    fn add_up(&mut self, forest: &Forest, branch: Node, level: u32) -> Tally {
        let mut sum = Tally::default();
        for quarter in forest.quarters(branch) {
            let Tally { cells, squares } = self.tally(forest, quarter, level - 1);
            sum = Tally { cells: sum.cells.saturating_add(cells), squares: sum.squares.saturating_add(squares) };
        }
        sum.squares = if level <= tile::HEIGHT.ilog2() { 1 } else { sum.squares };
        self.small.insert(branch, sum);
        sum
    }
}

impl Forest {
    /// The smallest rectangle around the occupied cells.
    pub fn bounds(&self, root: Root) -> Option<BigRect> {
        if root.is_empty() {
            return None;
        }
        let margin = |outer: [usize; 2], in_leaf: fn([u16; leaf::SIDE]) -> u32| self.margin(root, outer, in_leaf);
        let left = margin([0, 2], |rows| rows.iter().fold(0, |all, row| all | row).trailing_zeros());
        let right = margin([1, 3], |rows| rows.iter().fold(0, |all, row| all | row).leading_zeros());
        let top = margin([0, 1], |rows| rows.iter().take_while(|&&row| row == 0).count() as u32);
        let bottom = margin([2, 3], |rows| rows.iter().rev().take_while(|&&row| row == 0).count() as u32);
        let (corner, centre) = (root.corner(), BigPoint::from(CENTRE));
        let min = &(&centre + &corner) + &BigPoint::new(left, top);
        Some(BigRect { min, end: &(&centre - &corner) - &BigPoint::new(right, bottom) })
    }

    /// The empty cells from the side of the root where its `outer` quarters are. It follows the outermost
    /// line of occupied squares down through the levels.
    fn margin(&self, root: Root, outer: [usize; 2], in_leaf: fn([u16; leaf::SIDE]) -> u32) -> BigInt {
        let (mut margin, mut squares) = (BigInt::default(), vec![root.quarters]);
        for level in (leaf::LEVEL..=root.level).rev() {
            let occupied = |places: [usize; 2]| -> Vec<Node> {
                squares
                    .iter()
                    .flat_map(|square| places.map(|place| square[place]))
                    .filter(|&node| node != EMPTY)
                    .collect()
            };
            let mut line = occupied(outer);
            if line.is_empty() {
                margin.set_bit(level.into(), true);
                line = occupied(outer.map(|place| 3 - place));
            }
            line.sort_unstable();
            line.dedup();
            if level == leaf::LEVEL {
                margin += line.iter().map(|&leaf| in_leaf(leaf::to_rows(self.occupied(leaf)))).min().unwrap_or(0);
            } else {
                squares = line.into_iter().map(|branch| self.quarters(branch)).collect();
            }
        }
        margin
    }
}
