//! Whether the pieces of a survey will go on as they are for ever.

use std::collections::BTreeSet;

use super::piece::{CONTACT, Hull, Piece, meetings};
use super::survey::Survey;
use crate::{Options, Result, Simulation, Topology};

impl Survey {
    /// For the `world` that it was taken of.
    pub fn is_at_rest(&self, world: &mut Simulation, options: &Options) -> Result<bool> {
        if !self.loose.is_empty() {
            return Ok(false);
        } else if world.topology() == Topology::Plane {
            return Ok(meetings(&self.pieces, self.generation).next().is_none());
        }
        // Edges stop ships or bring them back. Only along a tube or a strip can one leave for good.
        let [width, height] = world.topology().sides();
        let nears_edge = |piece: &Piece| {
            width > 0 && piece.cycle().displacement.x != 0 || height > 0 && piece.cycle().displacement.y != 0
        };
        if self.pieces.iter().any(nears_edge) || self.may_overtake(usize::from(height == 0)) {
            return Ok(false);
        }
        // They can also make cells do other things than on the plane, so each period is tried.
        let mut copy = Simulation::start(world.snapshot()?, options)?;
        for period in BTreeSet::from_iter(self.pieces.iter().map(|piece| piece.cycle().period())) {
            copy.advance(self.generation + period - copy.generation())?;
            if !self.foretells(&mut copy)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a piece has yet to get past another along an axis. In a tube, far apart across it may mean near.
    fn may_overtake(&self, axis: usize) -> bool {
        let anchor = self.pieces.first().map(|piece| piece.origin).unwrap_or_default();
        let hulls = Vec::from_iter(self.pieces.iter().map(|piece| piece.hull_at(self.generation, anchor)));
        let gains_on = |a: &Hull, b: &Hull| {
            a.velocity[axis] > b.velocity[axis] && a.min[axis] <= b.max[axis] + CONTACT as f64 + 1.0
        };
        let mut ships = hulls.iter().filter(|hull| hull.velocity[axis] != 0.0);
        ships.any(|ship| hulls.iter().any(|other| gains_on(ship, other) || gains_on(other, ship)))
    }
}
