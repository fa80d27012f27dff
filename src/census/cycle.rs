//! One whole period of cells that recur when they are left alone.

use super::law::{Isometry, Law};
use crate::pattern::apgcode;
use crate::{Point, Rect};

/// Catagolue's limits on an apgcode: the area of the bounding box with a rim of one cell, and the length.
const LARGEST_CODED_AREA: u64 = 40_000;
const LONGEST_CODE: usize = 1280;

pub struct Cycle {
    /// None is empty.
    pub phases: Vec<Vec<Point>>,
    /// How far the cells move in a period.
    pub displacement: Point,
}

/// The phase and orientation that has the shortest code, and of those the first in the alphabet.
pub struct Canon {
    /// The part after the underscore.
    pub code: String,
    pub phase: usize,
    pub isometry: Isometry,
}

impl Cycle {
    /// Unless `cells` take more than `longest` generations to recur.
    pub fn of(cells: &[Point], law: &Law, longest: u64) -> Option<Self> {
        // No known oscillator swells so much, and what explodes would cost more with each generation.
        let most_cells = 16 * cells.len() + 256;
        let (first, mut phases) = (*cells.first()?, vec![cells.to_vec()]);
        for period in 1..=longest as usize {
            let next = law.step(&phases[period - 1], period - 1);
            let displacement = *next.first().filter(|_| next.len() <= most_cells)? - first;
            if period % law.beat() == 0 && next.iter().copied().eq(cells.iter().map(|&cell| cell + displacement)) {
                return Some(Self { phases, displacement });
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != Point::default()
    }

    /// The cells so many generations after the first phase, or before it.
    pub fn cells_at(&self, elapsed: i64) -> impl ExactSizeIterator<Item = Point> + Clone {
        let period = self.period() as i64;
        let step = self.displacement.times(elapsed.div_euclid(period));
        self.phases[elapsed.rem_euclid(period) as usize].iter().map(move |&cell| cell + step)
    }

    /// `None` if it is too large for a code in every phase.
    pub fn canon(&self, law: &Law) -> Option<Canon> {
        let is_small = |cells: &[Point]| {
            Rect::around(cells.iter().copied()).is_some_and(|bounds| bounds.grown(1).area() <= LARGEST_CODED_AREA)
        };
        let phases = self.phases.iter().enumerate().step_by(law.beat()).filter(|(_, cells)| is_small(cells));
        let candidates = phases.flat_map(|(phase, cells)| {
            law.isometries.iter().filter_map(move |&isometry| {
                let turned = cells.iter().map(|&cell| isometry.of(cell));
                let corner = Rect::around(turned.clone())?.min;
                Some(Canon { code: apgcode::spell(turned.map(|cell| cell - corner)), phase, isometry })
            })
        });
        let best = candidates.min_by(|a, b| (a.code.len(), &a.code).cmp(&(b.code.len(), &b.code)));
        best.filter(|best| best.code.len() <= LONGEST_CODE)
    }
}
