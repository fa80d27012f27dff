//! How to add up a neighbourhood without visiting its cells.
//!
//! Replace each cell by the running total along its row, and a row of the neighbourhood is the difference of two
//! totals. Do the same down the columns, and a square is four totals whatever its size. Diamonds and hexagons
//! need running totals along the diagonals as well. What is left to read are the *taps*.
//!
//! Totals may wrap around and may start from any value: both cancel out.

use super::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Right,
    DownRight,
    UpRight,
    /// It comes last.
    Down,
}

impl Direction {
    const ALL: [Self; 4] = [Self::Right, Self::DownRight, Self::UpRight, Self::Down];

    /// From one cell of a running total to the next.
    pub fn step(self) -> [i64; 2] {
        match self {
            Self::Right => [1, 0],
            Self::DownRight => [1, 1],
            Self::UpRight => [1, -1],
            Self::Down => [0, 1],
        }
    }
}

/// A place relative to a cell, and how often the total there counts.
pub type Tap = ([i64; 2], i32);

#[derive(Clone)]
pub struct Stencil {
    /// The running totals to take, each of the one before.
    pub directions: Vec<Direction>,
    /// On a triangular grid there are two lists, for the cells whose coordinates add up to an even and an odd number.
    pub taps: Vec<Vec<Tap>>,
    /// No tap is further from its cell.
    pub margin: i64,
}

impl Stencil {
    pub(super) fn cheapest(shape: &Shape) -> Self {
        let mut taps = vec![Vec::from_iter(shape.cells())];
        if shape.is_triangular {
            taps.push(taps[0].iter().map(|&([x, y], weight)| ([x, -y], weight)).collect());
            taps[1].sort_unstable();
        }
        let plain = Self { directions: Vec::new(), taps, margin: shape.reach() };
        // A square is the commonest, and would take the longest to search.
        if shape.letter == 'M' { plain.along(Direction::Right).along(Direction::Down) } else { plain.improved(0) }
    }

    /// Roughly the loads for a cell.
    pub fn cost(&self) -> usize {
        self.taps.iter().map(Vec::len).sum::<usize>() + 4 * self.directions.len()
    }

    /// The best of this and all that add directions from the `first` on.
    fn improved(self, first: usize) -> Self {
        const MOST_DIRECTIONS: usize = 4;
        /// If one running total leaves more taps than this, it was the wrong one.
        const HOPELESS: usize = 50_000;
        if self.directions.len() == MOST_DIRECTIONS || !self.directions.is_empty() && self.cost() > HOPELESS {
            return self;
        }
        let longer = (first..Direction::ALL.len()).map(|next| self.along(Direction::ALL[next]).improved(next));
        longer.min_by_key(Self::cost).filter(|best| best.cost() < self.cost()).unwrap_or(self)
    }

    /// The same sum, read from one more running total. Each cell is its total less the one a step back.
    fn along(&self, direction: Direction) -> Self {
        let [right, down] = direction.step();
        let differences = |taps: &Vec<Tap>| {
            let mut both = taps.clone();
            both.extend(taps.iter().map(|&([x, y], weight)| ([x - right, y - down], -weight)));
            // This sort merges the two halves, which are in order already.
            both.sort_by_key(|&(place, _)| place);
            let merged = both.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|tap| tap.1).sum()));
            merged.filter(|&(_, weight)| weight != 0).collect()
        };
        let directions = [&self.directions[..], &[direction]].concat();
        Self { directions, taps: self.taps.iter().map(differences).collect(), margin: self.margin + 1 }
    }
}
