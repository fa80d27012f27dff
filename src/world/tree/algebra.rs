//! Trees from other trees. Each distinct node is worked on once, so the time goes by nodes and not by cells.

use std::array::from_fn;

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::forest::is_leaf;
use super::leaf::{self, Leaf, SIDE};
use super::{CENTRE, EMPTY, Forest, Node, Quarters, Root, corners};
use crate::Result;
use crate::world::{BigPoint, BigRect, Transform};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combination {
    /// The bits in which two trees differ.
    Difference,
    /// The first tree's cells, wherever the second has any.
    Masked,
}

fn each_quarter(mut quarter: impl FnMut(usize) -> Result<Node>) -> Result<Quarters> {
    Ok([quarter(0)?, quarter(1)?, quarter(2)?, quarter(3)?])
}

/// What [`Forest::import_as`] does to each node.
struct Import<'a> {
    from: &'a Forest,
    order: [usize; 4],
    change_leaf: &'a dyn Fn(&Leaf) -> Leaf,
    known: FxHashMap<Node, Node>,
}

impl Forest {
    /// Takes in a root of another forest.
    pub fn import(&mut self, from: &Self, root: Root) -> Result<Root> {
        self.import_as(from, root, [0, 1, 2, 3], &|leaf| *leaf)
    }

    /// The same, with every leaf changed, and the quarters of every square taken in that `order`.
    pub(super) fn import_as(
        &mut self,
        from: &Self,
        root: Root,
        order: [usize; 4],
        change_leaf: &dyn Fn(&Leaf) -> Leaf,
    ) -> Result<Root> {
        let import = &mut Import { from, order, change_leaf, known: FxHashMap::from_iter([(EMPTY, EMPTY)]) };
        Ok(Root { quarters: each_quarter(|place| self.import_node(root.quarters[order[place]], import))?, ..root })
    }

    fn import_node(&mut self, node: Node, import: &mut Import) -> Result<Node> {
        if let Some(&known) = import.known.get(&node) {
            return Ok(known);
        }
        let imported = if is_leaf(node) {
            self.add_leaf_from(|_| (import.change_leaf)(&import.from.leaf(node)))?
        } else {
            let quarters = import.from.quarters(node);
            let quarters = each_quarter(|place| self.import_node(quarters[import.order[place]], import))?;
            self.add_branch(quarters)?
        };
        import.known.insert(node, imported);
        Ok(imported)
    }

    /// Keeps a leaf's bitplanes out of the stack frames of a recursion that may be a thousand deep.
    #[inline(never)]
    fn add_leaf_from(&mut self, make: impl FnOnce(&Self) -> Leaf) -> Result<Node> {
        self.add_leaf(&make(self))
    }

    pub fn combined(&mut self, [first, second]: [Root; 2], combination: Combination) -> Result<Root> {
        let level = first.level.max(second.level);
        let (first, second, known) =
            (self.widened(first, level)?, self.widened(second, level)?, &mut Default::default());
        let pair = |place: usize| [first.quarters[place], second.quarters[place]];
        let quarters = each_quarter(|place| self.combine(pair(place), combination, known))?;
        self.tightened(Root { quarters, level })
    }

    fn combine(&mut self, pair: [Node; 2], how: Combination, known: &mut FxHashMap<[Node; 2], Node>) -> Result<Node> {
        let combined = match (pair, how, known.get(&pair)) {
            (_, _, Some(&known)) => return Ok(known),
            ([EMPTY, _] | [_, EMPTY], Combination::Masked, _) => return Ok(EMPTY),
            ([EMPTY, other] | [other, EMPTY], Combination::Difference, _) => return Ok(other),
            ([first, second], ..) if is_leaf(first) => self.add_leaf_from(|forest| {
                let (first, mask, second) = (forest.leaf(first), forest.occupied(second), forest.leaf(second));
                from_fn(|bitplane| {
                    from_fn(|word| match how {
                        Combination::Difference => first[bitplane][word] ^ second[bitplane][word],
                        Combination::Masked => first[bitplane][word] & mask[word],
                    })
                })
            })?,
            _ => {
                let [first, second] = pair.map(|branch| self.quarters(branch));
                let quarters = each_quarter(|place| self.combine([first[place], second[place]], how, known))?;
                self.add_branch(quarters)?
            }
        };
        known.insert(pair, combined);
        Ok(combined)
    }

    /// Only the cells inside `keep`.
    pub fn cropped(&mut self, root: Root, keep: &BigRect) -> Result<Root> {
        let keep = keep.moved(&(&BigPoint::default() - &CENTRE.into()));
        let (corners, known) = (corners(&root.corner(), root.level), &mut Default::default());
        let quarters =
            each_quarter(|place| self.crop(root.quarters[place], root.level, &corners[place], &keep, known))?;
        self.tightened(Root { quarters, ..root })
    }

    /// An edge cuts all the squares of one level in the same place, so `known` need only say which edges cut.
    fn crop(
        &mut self,
        node: Node,
        level: u32,
        corner: &BigPoint,
        keep: &BigRect,
        known: &mut FxHashMap<(Node, [bool; 4]), Node>,
    ) -> Result<Node> {
        let Some(cuts) = cuts(corner, level, keep).filter(|_| node != EMPTY) else { return Ok(EMPTY) };
        let cropped = match known.get(&(node, cuts)) {
            Some(&known) => return Ok(known),
            None if cuts == [false; 4] => return Ok(node),
            None if is_leaf(node) => self.add_leaf_from(|forest| {
                let within =
                    |edge: &BigPoint| (edge - corner).roughly().map(|cells| cells.clamp(0.0, SIDE as f64) as usize);
                let ([left, top], [right, bottom]) = (within(&keep.min), within(&keep.end));
                let columns = ((1u32 << right) - (1 << left)) as u16;
                let mask = leaf::from_rows(from_fn(|y| if (top..bottom).contains(&y) { columns } else { 0 }));
                forest.leaf(node).map(|bitplane| from_fn(|word| bitplane[word] & mask[word]))
            })?,
            None => {
                let (quarters, corners) = (self.quarters(node), Box::new(corners(corner, level - 1)));
                let quarters =
                    each_quarter(|place| self.crop(quarters[place], level - 1, &corners[place], keep, known))?;
                self.add_branch(quarters)?
            }
        };
        known.insert((node, cuts), cropped);
        Ok(cropped)
    }

    /// The same cells, moved by `step`.
    pub fn moved(&mut self, root: Root, step: &BigPoint) -> Result<Root> {
        let root = self.widened(root, root.level.max(step.bits() as u32) + 1)?;
        let back = &BigPoint::default() - step;
        let [left, top] = [&back.x, &back.y].map(|cells| (cells >> root.level).to_i64().unwrap_or_default());
        let old = |x: i64, y: i64| match (x, y) {
            (0..2, 0..2) => root.quarters[(2 * y + x) as usize],
            _ => EMPTY,
        };
        let known = &mut Default::default();
        let quarters = each_quarter(|place| {
            let (x, y) = (left + place as i64 % 2, top + place as i64 / 2);
            self.window([old(x, y), old(x + 1, y), old(x, y + 1), old(x + 1, y + 1)], root.level, &back, known)
        })?;
        self.tightened(Root { quarters, ..root })
    }

    /// The square that starts within the first of `four`, at the low bits of `offset`.
    fn window(
        &mut self,
        four: Quarters,
        level: u32,
        offset: &BigPoint,
        known: &mut FxHashMap<Quarters, Node>,
    ) -> Result<Node> {
        let is_aligned =
            [&offset.x, &offset.y].iter().all(|cells| cells.trailing_zeros().is_none_or(|zeros| zeros >= level.into()));
        let bit = |bit: u32| [&offset.x, &offset.y].map(|cells| usize::from(cells.bit(bit.into())));
        let window = match known.get(&four) {
            Some(&known) => return Ok(known),
            None if is_aligned || four == [EMPTY; 4] => return Ok(four[0]),
            None if level == leaf::LEVEL => self.add_leaf_from(|forest| {
                let [left, top] = from_fn(|axis| (0..level).map(|place| bit(place)[axis] << place).sum::<usize>());
                let mut window = leaf::EMPTY;
                for (bitplane, cells) in window.iter_mut().enumerate().take(forest.bitplanes) {
                    let rows = four.map(|leaf| leaf::to_rows(forest.bitplane(leaf, bitplane)));
                    let row = |y: usize| {
                        u32::from(rows[y / SIDE * 2][y % SIDE]) | u32::from(rows[y / SIDE * 2 + 1][y % SIDE]) << SIDE
                    };
                    *cells = leaf::from_rows(from_fn(|y| (row(top + y) >> left) as u16));
                }
                window
            })?,
            None => {
                let (parts, [left, top]) = (four.map(|branch| self.quarters(branch)), bit(level - 1));
                let part = |x: usize, y: usize| parts[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
                let quarters = each_quarter(|place| {
                    let (x, y) = (left + place % 2, top + place / 2);
                    self.window(
                        [part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1)],
                        level - 1,
                        offset,
                        known,
                    )
                })?;
                self.add_branch(quarters)?
            }
        };
        known.insert(four, window);
        Ok(window)
    }

    /// The cells turned or reflected about the centre of `frame`.
    pub fn transformed(&mut self, root: Root, transform: Transform, frame: &BigRect) -> Result<Root> {
        // First about the root's centre, which keeps squares whole.
        let BigRect { min, end } = frame.moved(&(&BigPoint::default() - &CENTRE.into()));
        let (order, corner) = match transform {
            Transform::Clockwise => ([2, 0, 3, 1], BigPoint::new(-end.y, min.x)),
            Transform::Anticlockwise => ([1, 3, 0, 2], BigPoint::new(min.y, -end.x)),
            Transform::FlipHorizontal => ([1, 0, 3, 2], BigPoint::new(-end.x, min.y)),
            Transform::FlipVertical => ([2, 3, 0, 1], BigPoint::new(min.x, -end.y)),
        };
        let turn_leaf = |leaf: &Leaf| {
            let (mut turned, last) = ([[0; SIDE]; SIDE], crate::Point::new(SIDE as i64 - 1, SIDE as i64 - 1));
            for (y, row) in (0..).zip(leaf::to_states(leaf)) {
                for (x, state) in (0..).zip(row) {
                    let cell = transform.cell(crate::Point::new(x, y), last);
                    turned[cell.y as usize][cell.x as usize] = state;
                }
            }
            leaf::from_states(turned)
        };
        let original = self.export(root)?;
        let turned = self.import_as(&original.forest, original.root, order, &turn_leaf)?;
        self.moved(turned, &(&transform.big_frame(frame).min - &(&corner + &CENTRE.into())))
    }
}

/// Which edges of `keep` cut the square, unless it lies outside.
#[inline(never)]
fn cuts(corner: &BigPoint, level: u32, keep: &BigRect) -> Option<[bool; 4]> {
    let end = corner + &BigPoint::new(1, 1).map(|side| side << level);
    let touches = corner.x < keep.end.x && corner.y < keep.end.y && end.x > keep.min.x && end.y > keep.min.y;
    touches.then(|| [corner.x < keep.min.x, corner.y < keep.min.y, end.x > keep.end.x, end.y > keep.end.y])
}
