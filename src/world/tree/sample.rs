//! Samples straight from a tree, at any zoom. The time goes by the occupied samples, and not by the cells.

use num_traits::ToPrimitive;

use super::leaf::{self, SIDE};
use super::walk::Walk;
use super::{CENTRE, Forest, Node, Root, Tallies};
use crate::world::sample::{Level, Raster, Values, stride};
use crate::world::{BigPoint, BigRect, Point};

impl Forest {
    /// Square samples that cover at least `area`.
    pub fn sample(&self, root: Root, tallies: &mut Tallies, level: Level, area: &BigRect) -> Raster {
        // Whole leaves, so that none needs clipping.
        let unit = level.0.max(leaf::LEVEL);
        let per_unit = 1 << (unit - level.0);
        let square = |level: u32| BigPoint::new(1, 1).map(|side| side << level);
        let units = area.moved(&(&BigPoint::default() - &CENTRE.into())).blocks(&square(unit));
        let [width, height] = [units.size().x, units.size().y].map(|units| units.to_usize().unwrap_or(0) * per_unit);
        let stride = stride(width);
        let mut values = vec![0; stride * height];
        let visit = |node: Node, place: Point| {
            let values = &mut values[(place.y as usize * stride + place.x as usize) * per_unit..];
            if level.0 < leaf::LEVEL {
                self.sample_leaf(node, level, values, stride);
            } else {
                // A root's quarter may fill only a corner of its sample.
                let own_level = level.0.min(root.level);
                let share = if own_level < level.0 { 0.25f64.powi((level.0 - own_level) as i32) } else { 1.0 };
                values[0] = ((tallies.density(self, node, own_level) * share * 255.0).ceil() as u8).max(1);
            }
        };
        Walk { forest: self, unit, level: unit, visit }.over(root, &units);
        Raster {
            level,
            sample_size: square(level.0).roughly(),
            origin: &units.min.map(|units| units << unit) + &CENTRE.into(),
            width: width as u32,
            height: height as u32,
            values: Values::Host(values),
        }
    }

    fn sample_leaf(&self, node: Node, level: Level, values: &mut [u8], stride: usize) {
        let side = 1 << level.0;
        if level == Level::CELLS && self.bitplanes > 1 {
            let states = leaf::to_states(&self.leaf(node));
            return values
                .chunks_mut(stride)
                .zip(states)
                .for_each(|(row, states)| row[..SIDE].copy_from_slice(&states));
        }
        for (values, rows) in values.chunks_mut(stride).zip(leaf::to_rows(self.occupied(node)).chunks(side)) {
            if rows.iter().any(|&row| row != 0) {
                for (x, value) in values[..SIDE / side].iter_mut().enumerate() {
                    let count: u32 = rows.iter().map(|row| (row >> (x * side) & ((1 << side) - 1)).count_ones()).sum();
                    *value =
                        if level == Level::CELLS { count } else { (count * 255).div_ceil(1 << (2 * level.0)) } as u8;
                }
            }
        }
    }
}
