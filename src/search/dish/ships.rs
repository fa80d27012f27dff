//! Lifts ships out of a dish once they are well clear of everything else and moving away, and puts them back if
//! anything comes near. So the result is that of the open plane.

use super::Field;
use super::bands::Bands;
use super::layers::LARGEST_CLUSTER;
use super::pass::GENERATIONS;
use crate::Point;
use crate::census::piece::{CONTACT, Piece};
use crate::search::fleet::{Fleet, rows_of};
use crate::world::ones;

/// The lead, over all that holds other cells, that a ship needs to be lifted out and to stay out for another pass.
const LEAD_TO_LEAVE: f64 = 16.0;
pub const LEAD_TO_STAY: f64 = (CONTACT + 1 + GENERATIONS as i64) as f64;
/// The most passes between two looks at the ships.
pub const LOOK_INTERVAL: u64 = 8;
/// So few bands may hold nothing but ships, with no gap to set those apart.
const MOST_LONE_BANDS: u32 = 8;

impl Field {
    /// Gives the passes for which all the ships that are out will be safe, or `None` if one cannot be put back.
    pub fn mind_ships(&mut self, fleet: &Fleet) -> Option<u64> {
        if self.occupied.count() <= MOST_LONE_BANDS {
            self.lift_ships(!0, !0, fleet)?;
        }
        for strips in fringes(self.occupied.strips) {
            self.lift_ships(strips, !0, fleet)?;
        }
        for heights in fringes(self.occupied.heights()) {
            self.lift_ships(!0, heights, fleet)?;
        }
        while let Some((nearest, lead)) = self.least_lead(&self.ships, &self.occupied) {
            if lead >= LEAD_TO_STAY {
                return Some(LOOK_INTERVAL.min(1 + (lead - LEAD_TO_STAY) as u64 / GENERATIONS));
            }
            self.put_back(nearest)?;
        }
        Some(LOOK_INTERVAL)
    }

    /// Empties the bands in those strips and at those heights, if they hold only ships that may leave.
    fn lift_ships(&mut self, strips: u64, heights: u64, fleet: &Fleet) -> Option<()> {
        let (layer, earlier, strips) = (self.layer, self.ships.len(), strips & self.occupied.strips);
        let bands_in = |field: &Self, strip: usize| field.occupied.in_strip[strip] & heights;
        if ones(strips).any(|strip| bands_in(self, strip) & !self.awake[layer].in_strip[strip] != 0) {
            return Some(());
        }
        let mut are_all_ships = true;
        while are_all_ships && let Some(strip) = ones(strips).find(|&strip| bands_in(self, strip) != 0) {
            are_all_ships = self.lift_first(strip, bands_in(self, strip).trailing_zeros() as usize, fleet).is_some();
        }
        let meets_another =
            |new: usize| self.ships[..new].iter().any(|old| old.meets(&self.ships[new], self.generation));
        if !are_all_ships
            || self.least_lead(&self.ships[earlier..], &self.occupied).is_some_and(|(_, lead)| lead < LEAD_TO_LEAVE)
            || (earlier..self.ships.len()).any(meets_another)
        {
            (earlier..self.ships.len()).rev().try_for_each(|ship| self.put_back(ship))?;
        }
        Some(())
    }

    /// Lifts a band's first cluster, if that is a ship.
    fn lift_first(&mut self, strip: usize, band: usize, fleet: &Fleet) -> Option<()> {
        let (frame, rows) = (self.layers.frame(self.layer, strip, band, Fleet::LARGEST)?, &mut [0; LARGEST_CLUSTER]);
        self.ships.push(fleet.find(
            self.layers.read(frame, [self.layer; 2], rows),
            frame.area().min,
            self.generation,
        )?);
        self.layers.erase(frame, self.layer);
        self.note_edit(frame.area());
        Some(())
    }

    fn put_back(&mut self, ship: usize) -> Option<()> {
        let (corner, rows) = rows_of(self.ships.swap_remove(ship).cells_at(self.generation))?;
        self.toggle(corner, &rows)
    }

    /// Which of the `ships` has the least lead over the `bands`, and that lead.
    pub fn least_lead(&self, ships: &[Piece], bands: &Bands) -> Option<(usize, f64)> {
        let bounds = ships.first().and_then(|_| bands.bounds())?;
        let leads = ships.iter().map(|ship| ship.hull_at(self.generation, Point::default()).lead_over(bounds));
        leads.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The lowest run of set bits and the highest, if there is a gap between them.
fn fringes(lines: u64) -> impl Iterator<Item = u64> {
    let lowest_run = |bits: u64| bits & !bits.wrapping_add(bits & bits.wrapping_neg());
    [lowest_run(lines), lowest_run(lines.reverse_bits()).reverse_bits()].into_iter().filter(move |&run| run != lines)
}
