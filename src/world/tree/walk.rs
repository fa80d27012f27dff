//! Visits the part of a tree that lies in an area, in coordinates that are small however far out that is.

use num_traits::ToPrimitive;

use super::{EMPTY, Forest, Node, Root, corners};
use crate::world::{BigPoint, BigRect, Point, Rect};

/// A square of more units a side than two to this power needs big coordinates.
const SMALL_LEVELS: u32 = 60;

pub struct Walk<'a, V> {
    pub forest: &'a Forest,
    /// Positions count squares of this level, from the root's centre.
    pub unit: u32,
    /// The level of the nodes to visit: the unit or higher. A root's quarters are visited even if they are lower.
    pub level: u32,
    /// Is given each node that is not empty, and its place from the area's corner.
    pub visit: V,
}

impl<V: FnMut(Node, Point)> Walk<'_, V> {
    /// `area` is less than 2^62 units a side.
    pub fn over(&mut self, root: Root, area: &BigRect) {
        let size = area.size();
        let within = Rect::new(Point::default(), size.x.to_i64().unwrap_or(0), size.y.to_i64().unwrap_or(0));
        for (quarter, corner) in root.quarters.into_iter().zip(corners(&root.corner(), root.level)) {
            self.far(quarter, root.level, &(&corner.map(|cells| cells >> self.unit) - &area.min), within);
        }
    }

    fn far(&mut self, node: Node, level: u32, corner: &BigPoint, within: Rect) {
        let levels = level.saturating_sub(self.unit);
        if node == EMPTY || !touches(corner, levels, within) {
        } else if let (..=SMALL_LEVELS, Some(x), Some(y)) = (levels, corner.x.to_i64(), corner.y.to_i64()) {
            self.near(node, level, Point::new(x, y), within);
        } else {
            let corners = Box::new(corners(corner, levels - 1));
            for (quarter, corner) in self.forest.quarters(node).into_iter().zip(&*corners) {
                self.far(quarter, level - 1, corner, within);
            }
        }
    }

    fn near(&mut self, node: Node, level: u32, corner: Point, within: Rect) {
        if level <= self.level {
            return (self.visit)(node, corner);
        }
        let side = 1 << (level - 1 - self.unit);
        for (place, quarter) in (0..).zip(self.forest.quarters(node)) {
            let corner = corner + Point::new(place % 2 * side, place / 2 * side);
            if quarter != EMPTY && Rect::new(corner, side, side).intersection(within).is_some() {
                self.near(quarter, level - 1, corner, within);
            }
        }
    }
}

#[inline(never)]
fn touches(corner: &BigPoint, levels: u32, within: Rect) -> bool {
    let end = corner + &BigPoint::new(1, 1).map(|side| side << levels);
    BigRect { min: corner.clone(), end }.intersection(&within.into()).is_some()
}
