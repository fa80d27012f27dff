//! Points, sizes and rectangles, in cells. `y` grows downward.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{excerpt, invalid};

/// A cell's position, or the step from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    /// The row. It comes first so that points sort in reading order.
    pub y: i64,
    /// The column.
    pub x: i64,
}

impl Point {
    /// How far from the origin a cell may be put. Sums of a few coordinates then cannot overflow.
    pub const LIMIT: i64 = 1 << 60;

    /// The point in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x }
    }

    /// So many of this step.
    pub(crate) fn times(self, count: i64) -> Self {
        Self::new(self.x * count, self.y * count)
    }

    /// The position in `text`, if it is two whole numbers.
    pub(crate) fn read(text: &str) -> Option<Result<Self, Error>> {
        let mut numbers =
            text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).map(|word| {
                use std::num::IntErrorKind::{NegOverflow, PosOverflow};
                word.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
                    PosOverflow | NegOverflow => Ok(i64::MAX),
                    _ => Err(error),
                })
            });
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(Ok(x)), Some(Ok(y)), None) => Some(Point::new(x, y).within_limit()),
            _ => None,
        }
    }

    pub(crate) fn within_limit(self) -> Result<Self, Error> {
        if self.x.unsigned_abs().max(self.y.unsigned_abs()) > Self::LIMIT as u64 {
            return Err(invalid!("a coordinate is too large: the limit is 2^60"));
        }
        Ok(self)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// The width and height of a grid or a picture, written `640x480`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The longest side, which is Golly's too.
    pub const LIMIT: u32 = 2_000_000_000;

    /// Fails unless both sides are from 1 to [`Size::LIMIT`].
    pub fn new(width: u64, height: u64) -> Result<Self, Error> {
        let side = |length| u32::try_from(length).ok().filter(|length| (1..=Self::LIMIT).contains(length));
        match (side(width), side(height)) {
            (Some(width), Some(height)) => Ok(Self { width, height }),
            _ => Err(invalid!("{width}x{height} is past the limits: a side is from 1 to {}", Self::LIMIT)),
        }
    }

    /// At least 1.
    pub fn width(self) -> u32 {
        self.width
    }

    /// At least 1.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The rectangle of this size about the origin, where Golly puts a bounded grid.
    pub fn centred(self) -> Rect {
        Rect::centred(self.width.into(), self.height.into())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    /// One number alone is a square.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(invalid!("\"{}\" is not a size such as 640x480", excerpt(text))),
        }
    }
}

/// The cells from `min` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The top-left cell.
    pub min: Point,
    /// One past the bottom-right cell, in both directions.
    pub end: Point,
}

impl Rect {
    /// The rectangle whose top-left cell is `min`.
    pub const fn new(min: Point, width: i64, height: i64) -> Self {
        Self { min, end: Point::new(min.x + width, min.y + height) }
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self::new(a, 1, 1).union(Self::new(b, 1, 1))
    }

    /// The smallest one around the `cells`, if there are any.
    pub fn around(cells: impl IntoIterator<Item = Point>) -> Option<Self> {
        cells.into_iter().map(|cell| Self::new(cell, 1, 1)).reduce(Self::union)
    }

    /// The rectangle of this size about the origin.
    pub const fn centred(width: i64, height: i64) -> Self {
        Self::new(Point::new(-(width / 2), -(height / 2)), width, height)
    }

    /// In cells.
    pub const fn width(self) -> i64 {
        self.end.x - self.min.x
    }

    /// In cells.
    pub const fn height(self) -> i64 {
        self.end.y - self.min.y
    }

    /// The number of cells, or `u64::MAX` if there are more.
    pub fn area(self) -> u64 {
        (self.width() as u64).saturating_mul(self.height() as u64)
    }

    /// The middle cell, or the one below and right of the middle.
    pub fn centre(self) -> Point {
        self.min + Point::new(self.width() / 2, self.height() / 2)
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Point) -> bool {
        (self.min.x..self.end.x).contains(&point.x) && (self.min.y..self.end.y).contains(&point.y)
    }

    /// Whether all of `other` is inside.
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            end: Point::new(self.end.x.max(other.end.x), self.end.y.max(other.end.y)),
        }
    }

    /// The cells in both, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = Point::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let end = Point::new(self.end.x.min(other.end.x), self.end.y.min(other.end.y));
        (min.x < end.x && min.y < end.y).then_some(Self { min, end })
    }

    /// The same size, moved by `step`.
    pub fn moved(self, step: Point) -> Self {
        Self { min: self.min + step, end: self.end + step }
    }

    /// With `margin` more cells on every side.
    pub fn grown(self, margin: i64) -> Self {
        Self { min: self.min - Point::new(margin, margin), end: self.end + Point::new(margin, margin) }
    }

    /// Every cell, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.min.y..self.end.y).flat_map(move |y| (self.min.x..self.end.x).map(move |x| Point::new(x, y)))
    }

    /// The blocks that this touches, in a lattice of `width` x `height` blocks through the origin.
    pub(crate) fn blocks(self, width: i64, height: i64) -> Self {
        let block = |cell: Point| Point::new(cell.x.div_euclid(width), cell.y.div_euclid(height));
        Self::spanning(block(self.min), block(self.end - Point::new(1, 1)))
    }
}
