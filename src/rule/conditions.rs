//! A rule as the numbers of live neighbours at which a cell is born or survives.

use std::ops::RangeInclusive;

use super::block::Block;
use super::ranged::Sums;
use super::truth::{CENTRE, Truth, with_count};
use super::{Family, Rule};
use crate::{Point, RuleError};

/// What decides a cell under a rule that only counts. A cell is never its own neighbour here, whatever the notation.
///
/// ```
/// let conditions = teralife::Rule::life().conditions().unwrap();
/// assert_eq!((conditions.birth, conditions.survival), (vec![3..=3], vec![2..=3]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// How many neighbours a cell has.
    pub neighbours: u32,
    /// The counts at which a dead cell comes alive, in rising runs.
    pub birth: Vec<RangeInclusive<u32>>,
    /// Those at which a live cell stays so.
    pub survival: Vec<RangeInclusive<u32>>,
}

impl Rule {
    /// `None` for a table, and if it matters where the live neighbours are. Also for Larger than Life with B0.
    pub fn conditions(&self) -> Option<Conditions> {
        let (neighbours, [birth, survival]) = match self.family {
            Family::Block(Block { truth, neighbourhood, .. }) if truth.is_totalistic(neighbourhood) => {
                let neighbours = neighbourhood.mask().count_ones();
                let counts = |centre: u16| {
                    let holding =
                        (0..=neighbours).filter(|&count| truth.get(with_count(neighbourhood, count) | centre));
                    Sums::new(holding.map(|count| [count.into(); 2]))
                };
                (neighbours, [0, CENTRE].map(counts))
            }
            Family::Ranged(rule) => rule.0.plain_counts()?,
            _ => return None,
        };
        let runs = |counts: Sums| counts.0.into_iter().map(|[first, last]| first as u32..=last as u32).collect();
        Some(Conditions { neighbours, birth: runs(birth), survival: runs(survival) })
    }

    /// The same rule of range 1, but with the opposite outcome for a live or a dead cell that has `count` neighbours.
    pub fn with_opposite_outcome(self, is_alive: bool, count: u32) -> Result<Self, RuleError> {
        let Family::Block(block) = self.family else {
            return Err(RuleError::new(&self.to_string(), "only a rule of range 1 can be changed count by count"));
        };
        let is_meant =
            |cells: u16| (cells & CENTRE != 0, (cells & block.neighbourhood.mask()).count_ones()) == (is_alive, count);
        let truth = Truth::from_fn(|cells| block.truth.get(cells) != is_meant(cells));
        // Reading it back refuses what no rule may be.
        Self { family: Family::Block(Block { truth, ..block }), ..self }.to_string().parse()
    }

    /// Whether cells are born in empty space. A world then holds the cells that differ from its background.
    pub fn has_b0(&self) -> bool {
        self.ranged().map_or_else(|| self.is_alive_after(0), |rule| rule.has_b0)
    }

    /// The steps from a cell to its neighbours, if a count of the live ones has any bearing on it.
    pub(crate) fn counted_neighbours(&self) -> Option<Vec<Point>> {
        match self.family {
            Family::Block(block) => Some(
                block
                    .neighbourhood
                    .places()
                    .map(|place| Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1))
                    .collect(),
            ),
            Family::Ranged(rule) => rule.0.plain_neighbours().map(Iterator::collect),
            Family::Table(_) => None,
        }
    }
}
