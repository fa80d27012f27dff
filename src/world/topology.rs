//! The shape of a world, and Golly's rule suffix that names it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{BigRect, Point, Rect, Size};
use crate::error::invalid;
use crate::{Result, Rule, RuleError};

/// What lies beyond a bounded grid's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edges {
    /// The opposite edge: a torus.
    Wrap,
    /// Cells that never come alive.
    Dead,
    /// The opposite edge, with left and right swapped across the top and bottom: a Klein bottle.
    TwistedTopAndBottom,
    /// The opposite edge, with up and down swapped across the sides: a Klein bottle.
    TwistedSides,
    /// A torus on which what leaves at the bottom comes in at the top so many cells further right.
    ShiftedTopAndBottom(i32),
    /// A torus on which what leaves at the right comes in at the left so many cells further down.
    ShiftedSides(i32),
    /// [`Self::TwistedTopAndBottom`], and shifted there by one cell.
    TwistedAndShiftedTopAndBottom,
    /// [`Self::TwistedSides`], and shifted there by one cell.
    TwistedAndShiftedSides,
    /// Both pairs of edges are twisted.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right. The grid must be square.
    Sphere,
}

impl Edges {
    /// Whether the world beyond an edge is seen in a mirror.
    pub(crate) fn are_twisted(self) -> bool {
        !matches!(self, Self::Wrap | Self::Dead | Self::ShiftedTopAndBottom(_) | Self::ShiftedSides(_) | Self::Sphere)
    }
}

/// A world with two parallel edges and no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ribbon {
    /// Whether it runs on to the left and right, and not up and down.
    pub is_horizontal: bool,
    /// The cells from edge to edge.
    pub breadth: u32,
    /// Whether the edges are joined, which makes a tube. Otherwise they are dead, which makes a strip.
    pub is_tube: bool,
}

impl Ribbon {
    /// The size of a soup that reaches from edge to edge. It is as long as `like`, or else square.
    pub fn across(self, like: Option<Size>) -> Result<Size> {
        let [width, height] = like.map_or([self.breadth; 2], |like| [like.width(), like.height()]).map(u64::from);
        if self.is_horizontal { Size::new(width, self.breadth.into()) } else { Size::new(self.breadth.into(), height) }
    }
}

/// The shape of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topology {
    /// No edges.
    #[default]
    Plane,
    /// A grid centred on the origin.
    Grid(Size, Edges),
    /// A tube or a strip through the origin.
    Ribbon(Ribbon),
}

impl Topology {
    /// The grid's cells, unless the world has no end.
    pub fn bounds(self) -> Option<Rect> {
        if let Self::Grid(size, _) = self { Some(size.centred()) } else { None }
    }

    /// Where cells can be, unless this is the plane. A ribbon's ends are further out than any cell.
    pub fn extent(self) -> Option<Rect> {
        match self {
            Self::Ribbon(Ribbon { is_horizontal: true, breadth, .. }) => Some(Rect::centred(ENDLESS, breadth.into())),
            Self::Ribbon(Ribbon { breadth, .. }) => Some(Rect::centred(breadth.into(), ENDLESS)),
            _ => self.bounds(),
        }
    }

    /// What an array shows of a world whose cells have those `bounds`: up to any edges, and otherwise no more than it must.
    pub fn frame_around(self, bounds: Option<BigRect>) -> BigRect {
        let mut frame = bounds.unwrap_or_else(|| Rect::centred(1, 1).into());
        let [width, height] = self.sides().map(i64::from);
        let grid = BigRect::from(Rect::centred(width, height));
        if width > 0 {
            (frame.min.x, frame.end.x) = (grid.min.x, grid.end.x);
        }
        if height > 0 {
            (frame.min.y, frame.end.y) = (grid.min.y, grid.end.y);
        }
        frame
    }

    /// "open", "wrap", "dead", "shifted", "klein", "cross-surface" or "sphere". The [suffix](Self::suffix) tells more.
    pub fn name_of_edges(self) -> &'static str {
        match self.edges() {
            None => "open",
            Some(Edges::Wrap) => "wrap",
            Some(Edges::Dead) => "dead",
            Some(Edges::ShiftedTopAndBottom(_) | Edges::ShiftedSides(_)) => "shifted",
            Some(Edges::CrossSurface) => "cross-surface",
            Some(Edges::Sphere) => "sphere",
            Some(_) => "klein",
        }
    }

    /// The edges, unless this is the plane.
    pub fn edges(self) -> Option<Edges> {
        match self {
            Self::Plane => None,
            Self::Grid(_, edges) => Some(edges),
            Self::Ribbon(ribbon) => Some(if ribbon.is_tube { Edges::Wrap } else { Edges::Dead }),
        }
    }

    /// The width and height, of which an endless one is 0.
    pub fn sides(self) -> [u32; 2] {
        let extent = self.extent().map_or([ENDLESS; 2], |extent| [extent.width(), extent.height()]);
        extent.map(|side| u32::try_from(side).unwrap_or(0))
    }

    /// Fails unless a world of this shape can run `rule`.
    pub(crate) fn check(self, rule: &Rule) -> Result<()> {
        let ([width, height], least) = (self.sides(), if rule.ranged().is_some() { 2 * rule.range() } else { 1 });
        match self {
            Self::Ribbon(Ribbon { breadth, .. }) => _ = Size::new(breadth.into(), breadth.into())?,
            Self::Grid(size, Edges::Sphere) if width != height => {
                return Err(invalid!("a sphere is square, not {size}"));
            }
            _ => {}
        }
        // Golly would enlarge the grid without a word.
        if (1..least).contains(&width) || (1..least).contains(&height) {
            return Err(invalid!("under {rule} a grid's side is at least {least}, which is twice the range"));
        }
        Ok(())
    }

    /// What Golly appends to a rule for this shape, such as `:T30,20`. The plane has none.
    pub fn suffix(self) -> String {
        let ([width, height], Some(edges)) = (self.sides(), self.edges()) else { return String::new() };
        match edges {
            Edges::Wrap => format!(":T{width},{height}"),
            Edges::Dead => format!(":P{width},{height}"),
            Edges::TwistedTopAndBottom => format!(":K{width}*,{height}"),
            Edges::TwistedSides => format!(":K{width},{height}*"),
            Edges::ShiftedTopAndBottom(shift) => format!(":T{width}{shift:+},{height}"),
            Edges::ShiftedSides(shift) => format!(":T{width},{height}{shift:+}"),
            Edges::TwistedAndShiftedTopAndBottom => format!(":K{width}*+1,{height}"),
            Edges::TwistedAndShiftedSides => format!(":K{width},{height}*+1"),
            Edges::CrossSurface => format!(":C{width},{height}"),
            Edges::Sphere => format!(":S{width}"),
        }
    }

    /// The `rule` with that suffix.
    pub fn rule_text(self, rule: &Rule) -> String {
        format!("{rule}{}", self.suffix())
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
        // A path may have a colon of its own.
        let parts = text.rsplit_once(':').filter(|_| !Rule::is_table_file(Path::new(text.trim())));
        let Some((rule, suffix)) = parts else { return Ok((text, None)) };
        let suffix = suffix.to_uppercase().replace(char::is_whitespace, "");
        let topology = Self::from_suffix(&suffix).map_err(|cause| RuleError::new(text, cause))?;
        Ok((rule, Some(topology)))
    }

    fn from_suffix(suffix: &str) -> Result<Self, String> {
        let (kind, sides) = suffix.split_at_checked(1).ok_or(MALFORMED)?;
        let (across, down) = match sides.split_once(',') {
            Some((across, down)) => (Side::read(across)?, Side::read(down)?),
            None => Side::read(sides).map(|side| (side, Side { is_twisted: false, shift: 0, ..side }))?,
        };
        let size = |width, height| Size::new(width, height).map_err(|error| error.to_string());
        // Golly shifts a twisted edge by one cell, and only if its length is even.
        let is_shifted = |side: Side| side.shift != 0 && side.length.is_multiple_of(2);
        let edges = match (kind, [across.is_twisted, down.is_twisted], [across.shift, down.shift]) {
            ("T", [false, false], [0, 0]) => Edges::Wrap,
            ("T", [false, false], [shift, 0]) => Edges::ShiftedTopAndBottom(shift),
            ("T", [false, false], [0, shift]) => Edges::ShiftedSides(shift),
            ("P", [false, false], [0, 0]) => Edges::Dead,
            ("K", [true, false], [_, 0]) if is_shifted(across) => Edges::TwistedAndShiftedTopAndBottom,
            ("K", [true, false], [_, 0]) => Edges::TwistedTopAndBottom,
            ("K", [false, true], [0, _]) if is_shifted(down) => Edges::TwistedAndShiftedSides,
            ("K", [false, true], [0, _]) | ("K", [false, false], [0, 0]) => Edges::TwistedSides,
            ("C", [false, false], [0, 0]) => Edges::CrossSurface,
            ("S", [false, false], [0, 0]) if across.length == down.length => Edges::Sphere,
            _ => return Err(MALFORMED.into()),
        };
        match (across.length, down.length) {
            (0, 0) => Ok(Self::Plane),
            (0, breadth) | (breadth, 0) if matches!(edges, Edges::Wrap | Edges::Dead) => Ok(Self::Ribbon(Ribbon {
                is_horizontal: across.length == 0,
                breadth: size(breadth, breadth)?.width(),
                is_tube: edges == Edges::Wrap,
            })),
            (0, _) | (_, 0) => Err("only a plain :T or :P can have an endless side, which is written 0".into()),
            (width, height) => Ok(Self::Grid(size(width, height)?, edges)),
        }
    }
}

/// The length of a side that has no end. It leaves room to add coordinates.
pub(super) const ENDLESS: i64 = 4 * Point::LIMIT;

const MALFORMED: &str = "a grid is written :T30,20 (torus), :P30,20 (dead edges), :K30*,20 (Klein bottle), \
    :C30,20 (cross-surface) or :S30 (sphere), and one pair of edges may be shifted as in :T30+5,20 or :K30*+1,20";

/// Such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    is_twisted: bool,
    shift: i32,
}

impl Side {
    fn read(text: &str) -> Result<Self, &'static str> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift: i32 = if shift.is_empty() { 0 } else { shift.parse().map_err(|_| MALFORMED)? };
        let is_twisted = length.ends_with('*');
        let length: u64 = length.trim_end_matches('*').parse().map_err(|_| MALFORMED)?;
        let shift = i32::try_from(length).ok().and_then(|length| shift.checked_rem(length)).unwrap_or(shift);
        Ok(Self { length, is_twisted, shift })
    }
}
