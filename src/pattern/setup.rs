//! Turns the rule, size and edges that a user has chosen into a world to start from.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::{ArrayLayout, Overrides, Pattern, Snapshot, Soup, read};
use crate::error::invalid;
use crate::{BackendName, Edges, EdgesName, EngineName, Error, Fill, Result, Ribbon, Rule, Size, Topology};

const OTHER_GRID: Error =
    Error::Conflict { cause: "the rule's suffix names another grid than the size and edges do", way_out: None };

/// The rule and the grid as a user has chosen them. What is left open is taken from the pattern.
///
/// ```
/// use teralife::{EdgesName, Setup};
///
/// let setup = Setup::new(None, Some("30x20".parse()?), Some(EdgesName::Dead))?;
/// assert_eq!(setup.find("glider")?.rule_text(), "B3/S23:P30,20");
/// # Ok::<(), teralife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    rule: Option<Rule>,
    /// With this, or on the open plane, `size` is only that of a soup.
    ribbon: Option<Ribbon>,
    size: Option<Size>,
    /// The inner `None` is the open plane.
    edges: Option<Option<Edges>>,
}

/// What a world starts from.
pub enum Start {
    /// With the seed that it came from, if it did.
    Pattern(Box<Snapshot>, Option<u64>),
    /// The size is `None` if none was chosen.
    Soup(Soup, Option<Size>),
}

impl Setup {
    /// `rule` is as [`Topology::parse_rule`] gives it. It fails if the suffix contradicts the rest.
    pub fn new(rule: Option<(Rule, Option<Topology>)>, size: Option<Size>, edges: Option<EdgesName>) -> Result<Self> {
        let ((rule, suffix), edges) = (rule.unzip(), edges.map(EdgesName::edges));
        let chosen = Self { rule, ribbon: None, size, edges };
        match suffix.flatten() {
            None => Ok(chosen),
            Some(Topology::Ribbon(ribbon)) if edges.is_none() => Ok(Self { ribbon: Some(ribbon), ..chosen }),
            Some(Topology::Plane) if edges.flatten().is_none() => Ok(Self { edges: Some(None), ..chosen }),
            Some(Topology::Grid(own_size, own_edges))
                if size.is_none_or(|size| size == own_size) && edges.is_none_or(|edges| edges == Some(own_edges)) =>
            {
                Ok(Self { size: Some(own_size), edges: Some(Some(own_edges)), ..chosen })
            }
            Some(_) => Err(OTHER_GRID),
        }
    }

    /// The chosen rule, or else Life.
    pub fn rule(&self) -> Rule {
        self.rule.unwrap_or_default()
    }

    /// Like [`Snapshot::find`]. Edges with no size go around a picture, or replace those of a file's grid.
    pub fn find(&self, text: impl AsRef<Path>) -> Result<Snapshot> {
        self.with_edges(read::find(self.draft()?, text.as_ref(), Ok)?)
    }

    /// The same for a stream. Errors call it `name`.
    pub fn read(&self, bytes: impl Read, name: &str) -> Result<Snapshot> {
        self.with_edges(read::read(self.draft()?, bytes, name, Ok)?)
    }

    /// The same for an array in memory. By default it is a torus of its own shape.
    pub fn read_array(&self, layout: ArrayLayout, bytes: &[u8]) -> Result<Snapshot> {
        if layout.line_count().checked_mul(layout.bytes_per_line()) != Some(bytes.len()) {
            return Err(invalid!("{} bytes are not such an array of {} cells", bytes.len(), layout.size));
        }
        let mut draft = self.draft()?;
        layout.read_lines(0, bytes, &self.rule(), &mut draft.cells)?;
        draft.set_shape_of_array(layout.size);
        self.with_edges(draft.finish()?)
    }

    /// Puts `pattern` on the chosen grid, and moves none of its cells.
    pub fn place(&self, pattern: Pattern) -> Result<Snapshot> {
        let pattern = Pattern { topology: self.topology()?.unwrap_or(pattern.topology), ..pattern };
        pattern.validate().and_then(|()| self.with_edges(pattern.into()))
    }

    /// A random soup, on a torus by default. With no `seed`, one is drawn.
    pub fn soup(&self, fill: Option<Fill>, seed: Option<u64>) -> Result<Start> {
        let soup = self.any_soup(fill, seed);
        let Some(ribbon) = self.ribbon else { return Ok(Start::Soup(soup, self.size)) };
        let pattern = soup.pattern(self.size.map_or(ribbon.across(None), Ok)?)?;
        Ok(Start::Pattern(Box::new(Pattern { topology: Topology::Ribbon(ribbon), ..pattern }.into()), Some(soup.seed)))
    }

    /// The same, unless it is for a tube or a strip, which a [`Soup`] cannot describe.
    pub fn recipe(&self, fill: Option<Fill>, seed: Option<u64>) -> Option<(Soup, Option<Size>)> {
        self.ribbon.is_none().then(|| (self.any_soup(fill, seed), self.size))
    }

    fn any_soup(&self, fill: Option<Fill>, seed: Option<u64>) -> Soup {
        let (rule, edges) = (self.rule(), self.edges.unwrap_or(Some(Edges::Wrap)));
        Soup { rule, edges, fill: fill.unwrap_or(Fill::suiting(&rule)), seed: seed.unwrap_or_else(Soup::draw_seed) }
    }

    /// For a pattern. `None` if that is left to it.
    fn topology(&self) -> Result<Option<Topology>> {
        Ok(match (self.ribbon, self.size, self.edges) {
            (Some(_), Some(_), _) => return Err(OTHER_GRID),
            (Some(ribbon), ..) => Some(Topology::Ribbon(ribbon)),
            (_, _, Some(None)) => Some(Topology::Plane),
            (_, size, edges) => size.map(|size| Topology::Grid(size, edges.flatten().unwrap_or(Edges::Wrap))),
        })
    }

    fn draft(&self) -> Result<Draft> {
        let mut draft = Draft::from(Overrides { rule: self.rule, topology: self.topology()? });
        draft.wants_grid = self.edges.flatten().is_some();
        Ok(draft)
    }

    fn with_edges(&self, mut world: Snapshot) -> Result<Snapshot> {
        match (&mut world.topology, self.edges.flatten()) {
            (_, None) => {}
            (Topology::Grid(_, edges), Some(chosen)) => *edges = chosen,
            _ => {
                return Err(Error::Conflict {
                    cause: "this pattern is in a world with no end, so edges need a size",
                    way_out: Some("size"),
                });
            }
        }
        Ok(world)
    }
}

impl Start {
    /// Fails if HashLife is asked for, and cannot run this world or go with that `backend`.
    pub fn check_engine(&self, engine: EngineName, backend: BackendName) -> Result<()> {
        let (rule, is_plane) = match self {
            Self::Pattern(pattern, _) => (pattern.rule, pattern.topology == Topology::Plane),
            Self::Soup(soup, _) => (soup.rule, soup.edges.is_none()),
        };
        let (cause, way_out) = match backend {
            _ if engine != EngineName::HashLife => return Ok(()),
            BackendName::Gpu => ("HashLife runs on the CPU, so it cannot go with a GPU", "engine auto"),
            _ if !rule.suits_hashlife() => ("HashLife cannot run Larger than Life", "engine auto"),
            _ if !is_plane => ("HashLife runs only on the open plane, and this world is a grid", "edges open"),
            _ => return Ok(()),
        };
        Err(Error::Conflict { cause, way_out: Some(way_out) })
    }
}
