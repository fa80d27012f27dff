//! The recipe for a random world.

use serde::{Deserialize, Serialize};

use super::{Credits, Pattern};
use crate::{Bitmap, Edges, Fill, Result, Rule, Size, Topology};

/// The recipe for a random world of any size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Soup {
    /// The rule that it runs.
    pub rule: Rule,
    /// `None` sets the soup on the open plane.
    pub edges: Option<Edges>,
    /// How full it is.
    pub fill: Fill,
    /// One seed gives one soup on every system.
    pub seed: u64,
}

impl Default for Soup {
    fn default() -> Self {
        Self { rule: Rule::life(), edges: Some(Edges::Wrap), fill: Fill::default(), seed: 0 }
    }
}

impl Soup {
    /// A new seed, short enough to type and to survive any JSON reader.
    pub fn draw_seed() -> u64 {
        rand::random::<u32>().into()
    }

    /// The size and density of the soup that a world with those `credits` began as, if they tell of one.
    pub fn noted_in(credits: &Credits) -> Option<(Size, f64)> {
        credits.comments.iter().find_map(|comment| {
            let (size, rest) = comment.strip_prefix("From a ")?.split_once(" soup with ")?;
            let (size, fill): (Size, _) = (size.parse().ok()?, rest.split_once(" and seed ")?.0);
            let density = match fill.strip_suffix(" cells") {
                Some(count) => count.parse::<f64>().ok()? / size.centred().area() as f64,
                None => fill.strip_prefix("density ")?.parse().ok()?,
            };
            (0.0..=1.0).contains(&density).then_some((size, density))
        })
    }

    /// The shape of the world that it makes at that size.
    pub fn topology(&self, size: Size) -> Topology {
        self.edges.map_or(Topology::Plane, |edges| Topology::Grid(size, edges))
    }

    /// Makes the soup, centred on the origin. Under a rule table, its cells are in all the states.
    pub fn pattern(&self, size: Size) -> Result<Pattern> {
        let fill = match self.fill {
            Fill::Density(density) => format!("density {density}"),
            Fill::Cells(count) => format!("{count} cells"),
        };
        let mut cells = Bitmap::soup(size.centred(), self.fill, self.seed)?;
        if self.rule.is_table() && self.rule.states() > 2 {
            cells.scatter_states(self.rule.states(), self.seed)?;
        }
        Ok(Pattern {
            cells,
            rule: self.rule,
            topology: self.topology(size),
            generation: 0,
            credits: Credits {
                comments: vec![format!("From a {size} soup with {fill} and seed {}.", self.seed)],
                ..Credits::default()
            },
        })
    }
}
