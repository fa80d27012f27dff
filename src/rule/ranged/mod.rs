//! Larger than Life: birth and survival by a count, or a weighted sum, over a large neighbourhood.

mod parse;
mod shape;
mod stencil;

use std::fmt;
use std::sync::OnceLock;

pub use self::parse::{looks_like, parse};
use self::shape::Shape;
pub use self::stencil::{Direction, Stencil, Tap};
use crate::Point;

/// Whole numbers, as the first and last of each run. The runs are in order and apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sums(pub Vec<[i64; 2]>);

impl Sums {
    pub(super) fn new(runs: impl IntoIterator<Item = [i64; 2]>) -> Self {
        let mut runs: Vec<_> = runs.into_iter().filter(|[first, last]| first <= last).collect();
        runs.sort_unstable();
        runs.dedup_by(|later, earlier| {
            let touches = later[0] <= earlier[1] + 1;
            earlier[1] = if touches { earlier[1].max(later[1]) } else { earlier[1] };
            touches
        });
        Self(runs)
    }

    fn contains(&self, sum: i64) -> bool {
        self.0.iter().any(|&[first, last]| (first..=last).contains(&sum))
    }

    fn mapped(&self, map: impl Fn([i64; 2]) -> [i64; 2]) -> Self {
        Self::new(self.0.iter().copied().map(map))
    }

    fn within(&self, [least, most]: [i64; 2]) -> Self {
        self.mapped(|[first, last]| [first.max(least), last.min(most)])
    }

    fn others(&self, [least, most]: [i64; 2]) -> Self {
        let firsts = [least].into_iter().chain(self.0.iter().map(|run| run[1] + 1));
        Self::new(firsts.zip(self.0.iter().map(|run| run[0] - 1).chain([most])).map(<[i64; 2]>::from))
    }
}

/// A cell's *sum* adds up each neighbour's weight in the shape times its state's value. State 0 has the value 0.
pub struct Ranged {
    text: String,
    shape: Shape,
    pub states: u16,
    /// Each state's value. Without these, state 1 has the value 1 and no other counts.
    pub values: Option<Vec<i32>>,
    /// The least and the most that a sum can be.
    pub limits: [i64; 2],
    /// For even and odd generations: the sums for birth, and those for survival.
    pub conditions: [[Sums; 2]; 2],
    pub alternates: bool,
    pub has_b0: bool,
    stencil: OnceLock<Stencil>,
}

impl Ranged {
    /// `birth` and `survival` are in sums.
    fn new(text: String, shape: Shape, states: u16, values: Option<Vec<i32>>, rule: [Sums; 2]) -> Result<Self, String> {
        let ([negative, positive], all_values) = (shape.totals(), values.clone().unwrap_or(vec![0, 1]));
        let [low, high] = [i32::min, i32::max].map(|pick| i64::from(all_values.iter().copied().fold(0, pick)));
        let limits = [positive * low + negative * high, positive * high + negative * low];
        let [birth, survival] = rule.map(|sums| sums.within(limits));
        let has_b0 = birth.contains(0);
        if has_b0 && states > 2 {
            return Err("with more than two states, nothing may be born in empty space".into());
        }
        // Under B0 the stored cells are those that differ from the background, as with range 1.
        let full = (positive + negative) * i64::from(all_values[1]);
        let inverse =
            [&survival, &birth].map(|sums| sums.mapped(|[first, last]| [full - last, full - first]).within(limits));
        let opposite = |rule: &[Sums; 2]| rule.each_ref().map(|sums| sums.others(limits));
        let alternates = has_b0 && !survival.contains(full);
        let conditions = match [birth, survival] {
            rule if alternates => [opposite(&rule), inverse],
            _ if has_b0 => [opposite(&inverse), opposite(&inverse)],
            rule => [rule.clone(), rule],
        };
        Ok(Self { text, shape, states, values, limits, conditions, alternates, has_b0, stencil: OnceLock::new() })
    }

    /// How far the neighbourhood reaches.
    pub fn range(&self) -> i64 {
        self.shape.reach()
    }

    pub fn is_hexagonal(&self) -> bool {
        self.shape.is_hexagonal
    }

    pub fn is_triangular(&self) -> bool {
        self.shape.is_triangular
    }

    /// Whether the neighbourhood is a plain square.
    pub fn is_square(&self) -> bool {
        self.shape.letter == 'M'
    }

    /// The steps from a cell to its neighbours, unless they have weights or differ from cell to cell.
    pub fn plain_neighbours(&self) -> Option<impl Iterator<Item = Point>> {
        let is_plain = !"GW".contains(self.shape.letter) && !self.is_triangular();
        is_plain
            .then(|| self.shape.cells().map(|([x, y], _)| Point::new(x, y)).filter(|&step| step != Point::default()))
    }

    /// How many of those there are, and at how many live ones a cell is born and survives.
    pub fn plain_counts(&self) -> Option<(u32, [Sums; 2])> {
        let (own, [birth, survival]) = (self.shape.excess(false), &self.conditions[0]);
        let neighbours = self.limits[1] - own;
        let counts = [birth.clone(), survival.mapped(|run| run.map(|sum| sum - own))];
        (self.plain_neighbours().is_some() && !self.has_b0)
            .then(|| (neighbours as u32, counts.map(|counts| counts.within([0, neighbours]))))
    }

    pub fn stencil(&self) -> &Stencil {
        self.stencil.get_or_init(|| Stencil::cheapest(&self.shape))
    }
}

impl fmt::Display for Ranged {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
