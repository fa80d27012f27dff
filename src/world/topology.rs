//! The shape of a world, and Golly's rule suffix that names it.

use super::{Rect, Size};
use crate::{Rule, RuleError};

/// What lies beyond a bounded grid's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// The opposite edge: a torus.
    Wrap,
    /// Cells that never come alive.
    Dead,
    /// The opposite edge, with left and right swapped across the top and bottom: a Klein bottle.
    TwistedTopAndBottom,
    /// The opposite edge, with up and down swapped across the sides: a Klein bottle.
    TwistedSides,
}

/// The shape of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// No edges.
    #[default]
    Plane,
    /// A grid centred on the origin.
    Grid(Size, Edges),
}

impl Topology {
    /// The grid's cells, unless this is the plane.
    pub fn bounds(self) -> Option<Rect> {
        match self {
            Self::Plane => None,
            Self::Grid(size, _) => Some(size.centred()),
        }
    }

    /// The grid's edges, unless this is the plane.
    pub fn edges(self) -> Option<Edges> {
        match self {
            Self::Plane => None,
            Self::Grid(_, edges) => Some(edges),
        }
    }

    /// What Golly appends to a rule for this shape, such as `:T30,20`. The plane has none.
    pub fn suffix(self) -> String {
        let Self::Grid(size, edges) = self else { return String::new() };
        let (width, height) = (size.width(), size.height());
        match edges {
            Edges::Wrap => format!(":T{width},{height}"),
            Edges::Dead => format!(":P{width},{height}"),
            Edges::TwistedTopAndBottom => format!(":K{width}*,{height}"),
            Edges::TwistedSides => format!(":K{width},{height}*"),
        }
    }

    /// Reads a rule, and the shape that its suffix names if it has one.
    ///
    /// ```
    /// use teralife::{Edges, Rule, Topology};
    ///
    /// let torus = Topology::Grid("30x20".parse()?, Edges::Wrap);
    /// assert_eq!(Topology::parse_rule("B3/S23:T30,20")?, (Rule::life(), Some(torus)));
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn parse_rule(text: &str) -> Result<(Rule, Option<Self>), RuleError> {
        let (rule, topology) = Self::split_rule(text)?;
        Ok((rule.parse()?, topology))
    }

    pub(crate) fn split_rule(text: &str) -> Result<(&str, Option<Self>), RuleError> {
        let Some((rule, suffix)) = text.split_once(':') else { return Ok((text, None)) };
        let suffix = suffix.to_uppercase().replace(char::is_whitespace, "");
        let topology = Self::from_suffix(&suffix).map_err(|cause| RuleError::new(text, cause))?;
        Ok((rule, Some(topology)))
    }

    fn from_suffix(suffix: &str) -> Result<Self, String> {
        const MALFORMED: &str = "a grid is written :T30,20 (torus), :P30,20 (dead edges) or :K30*,20 (Klein bottle)";
        let (kind, sides) = suffix.split_at_checked(1).ok_or(MALFORMED)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides.trim_end_matches('*')));
        let edges = match (kind, width.ends_with('*'), height.ends_with('*')) {
            ("C", ..) => return Err("the cross-surface topology (:C) is not supported".into()),
            ("S", ..) => return Err("the sphere topology (:S) is not supported".into()),
            _ if sides.contains(['+', '-']) => return Err("shifted edges are not supported".into()),
            ("T", false, false) => Edges::Wrap,
            ("P", false, false) => Edges::Dead,
            ("K", true, false) => Edges::TwistedTopAndBottom,
            ("K", false, _) => Edges::TwistedSides,
            _ => return Err(MALFORMED.into()),
        };
        let side = |text: &str| text.trim_end_matches('*').parse::<u64>().map_err(|_| MALFORMED);
        match (side(width)?, side(height)?) {
            (0, 0) => Ok(Self::Plane),
            (0, _) | (_, 0) => Err("infinite strips and tubes (a side of 0) are not supported".into()),
            (width, height) => Ok(Self::Grid(Size::new(width, height).map_err(|error| error.to_string())?, edges)),
        }
    }
}
