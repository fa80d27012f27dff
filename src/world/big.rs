//! Counts, points and rectangles beyond 64 bits, which only HashLife reaches.

use std::ops::{Add, Sub};
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{Point, Rect};
use crate::Result;
use crate::error::{excerpt, invalid};

/// A number of generations or cells.
pub type Count = BigUint;

/// Generations reach two to this power. A float still holds such numbers roughly.
pub const LIMIT_POWER: u32 = 1000;

/// The same for coordinates, and so the level of the largest quarters that a tree's root has.
pub const HIGHEST_LEVEL: u32 = LIMIT_POWER + 2;

/// Reads a whole number such as `1000000`, `1_000_000`, `1e30` or `2^100`, up to the limit of 2^1000.
///
/// ```
/// assert_eq!(teralife::parse_count("2^70")?.to_string(), "1180591620717411303424");
/// assert_eq!(teralife::parse_count("1.5e3")?, teralife::parse_count("1_500")?);
/// # Ok::<(), teralife::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<Count> {
    let plain = text.trim().replace('_', "").replace("**", "^");
    let whole = |digits: &str| digits.trim().parse::<Count>().ok();
    let power = |base: Count, exponent: Count| {
        let is_near = |exponent: &u32| base.bits().saturating_sub(1) * u64::from(*exponent) <= LIMIT_POWER.into();
        exponent.to_u32().filter(is_near).map(|exponent| base.pow(exponent))
    };
    let read = || match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        _ if plain.len() > LIMIT_POWER as usize => None,
        (Some((base, exponent)), _) => power(whole(base)?, whole(exponent)?),
        (_, Some((digits, zeros))) => {
            let (digits, decimals) = digits.split_once('.').unwrap_or((digits, ""));
            let zeros = whole(zeros)?.to_usize()?.checked_sub(decimals.len())?;
            Some(whole(&format!("{digits}{decimals}"))? * power(10u8.into(), zeros.into())?)
        }
        _ => whole(&plain),
    };
    read().filter(is_within_limit).ok_or_else(|| {
        invalid!("\"{}\" is not a whole number from 0 to the limit of 2^{LIMIT_POWER}", excerpt(text.trim()))
    })
}

pub(crate) fn is_within_limit(count: &Count) -> bool {
    count.bits() <= LIMIT_POWER.into() || *count == Count::from(1u8) << LIMIT_POWER
}

/// The first digits of a whole number's `text`, as in `1.234e30`, if it has more than so many.
pub fn abbreviated(text: &str, most_digits: usize) -> Option<String> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let start = digits.get(..4).filter(|_| digits.len() > most_digits)?.split_at_checked(1)?;
    Some(format!("{sign}{}.{}e{}", start.0, start.1, digits.len() - 1))
}

/// The nearest float, and the largest for a number beyond them all.
pub fn roughly(number: &impl ToPrimitive) -> f64 {
    number.to_f64().unwrap_or_default().clamp(f64::MIN, f64::MAX)
}

/// A [`Point`] at any distance.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BigPoint {
    /// The column.
    pub x: BigInt,
    /// The row.
    pub y: BigInt,
}

impl BigPoint {
    /// The point in column `x` and row `y`.
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The position in `text`, if it is two whole numbers with a comma between them.
    pub(crate) fn read(text: &str) -> Option<Result<Self>> {
        let coordinate = |text: &str| {
            let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
            if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
                return None;
            }
            let number = (digits.len() <= LIMIT_POWER as usize).then(|| text.parse::<BigInt>().ok()).flatten();
            let number = number.filter(|number| number.bits() <= HIGHEST_LEVEL.into());
            Some(number.ok_or_else(|| invalid!("a coordinate is too large: the limit is 2^{HIGHEST_LEVEL}")))
        };
        let (x, y) = text.trim_end_matches(',').split_once(',')?;
        let (x, y) = (coordinate(x)?, coordinate(y)?);
        Some(x.and_then(|x| Ok(Self { x, y: y? })))
    }

    /// The same point, unless it is past [`Point::LIMIT`].
    pub fn near(&self) -> Result<Point> {
        Point::new(self.x.to_i64().unwrap_or(i64::MAX), self.y.to_i64().unwrap_or(i64::MAX)).within_limit()
    }

    /// `x` and `y` as floats.
    pub fn roughly(&self) -> [f64; 2] {
        [roughly(&self.x), roughly(&self.y)]
    }

    pub(crate) fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Self {
        Self { x: change(&self.x), y: change(&self.y) }
    }

    pub(crate) fn zip(&self, other: &Self, combine: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        Self { x: combine(&self.x, &other.x), y: combine(&self.y, &other.y) }
    }

    /// The bits of the coordinate that is further from 0.
    pub(crate) fn bits(&self) -> u64 {
        self.x.bits().max(self.y.bits())
    }
}

impl From<Point> for BigPoint {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

impl Add for &BigPoint {
    type Output = BigPoint;

    fn add(self, other: Self) -> BigPoint {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for &BigPoint {
    type Output = BigPoint;

    fn sub(self, other: Self) -> BigPoint {
        self.zip(other, |a, b| a - b)
    }
}

/// A [`Rect`] of any size, at any distance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BigRect {
    /// The top-left cell.
    pub min: BigPoint,
    /// One past the bottom-right cell, in both directions.
    pub end: BigPoint,
}

impl BigRect {
    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: &BigPoint, b: &BigPoint) -> Self {
        Self { min: a.zip(b, |a, b| a.min(b).clone()), end: a.zip(b, |a, b| a.max(b) + 1) }
    }

    /// The width and the height.
    pub fn size(&self) -> BigPoint {
        &self.end - &self.min
    }

    /// The middle cell, or the one below and right of the middle.
    pub fn centre(&self) -> BigPoint {
        self.min.zip(&self.size(), |min, length| min + length / 2)
    }

    /// The smallest rectangle that holds both.
    pub fn union(&self, other: &Self) -> Self {
        let min = self.min.zip(&other.min, |a, b| a.min(b).clone());
        Self { min, end: self.end.zip(&other.end, |a, b| a.max(b).clone()) }
    }

    /// The cells in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let min = self.min.zip(&other.min, |a, b| a.max(b).clone());
        let end = self.end.zip(&other.end, |a, b| a.min(b).clone());
        (min.x < end.x && min.y < end.y).then_some(Self { min, end })
    }

    /// Whether all of `other` lies in this one.
    pub fn encloses(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    /// Whether `cell` does.
    pub fn contains(&self, cell: &BigPoint) -> bool {
        self.encloses(&Self::spanning(cell, cell))
    }

    /// The shortest step that brings it within `room`. One that is too large keeps to the top or the left.
    pub fn step_into(&self, room: &Self) -> BigPoint {
        let (least, most) = (&room.min - &self.min, &room.end - &self.end);
        most.zip(&least, |most, least| most.min(&BigInt::ZERO).max(least).clone())
    }

    /// The same size, moved by `step`.
    pub fn moved(&self, step: &BigPoint) -> Self {
        Self { min: &self.min + step, end: &self.end + step }
    }

    /// With `margin` more cells on every side.
    pub fn grown(&self, margin: impl Into<BigInt>) -> Self {
        let margin = margin.into();
        Self { min: self.min.map(|min| min - &margin), end: self.end.map(|end| end + &margin) }
    }

    /// The same rectangle, unless it reaches past [`Point::LIMIT`].
    pub fn near(&self) -> Result<Rect> {
        let diagonal = Point::new(1, 1);
        Ok(Rect { min: self.min.near()?, end: (&self.end - &diagonal.into()).near()? + diagonal })
    }

    /// The part in which a bitmap can have cells. Those may have crept a little past [`Point::LIMIT`].
    pub(crate) fn near_part(&self) -> Option<Rect> {
        let Self { min, end } = self.intersection(&Rect::centred(0, 0).grown(2 * Point::LIMIT).into())?;
        Some(Rect {
            min: Point::new(min.x.to_i64()?, min.y.to_i64()?),
            end: Point::new(end.x.to_i64()?, end.y.to_i64()?),
        })
    }

    /// The blocks that this touches, in a lattice of blocks of that `size` through the origin.
    pub(crate) fn blocks(&self, size: &BigPoint) -> Self {
        Self { min: self.min.zip(size, Integer::div_floor), end: self.end.zip(size, Integer::div_ceil) }
    }
}

impl FromStr for BigRect {
    type Err = crate::Error;

    /// Reads `X,Y,W,H`: the top-left cell, the width and the height.
    fn from_str(text: &str) -> Result<Self> {
        let numbers: Vec<&str> = text.split(',').map(str::trim).collect();
        let malformed = || invalid!("\"{}\" is not X,Y,W,H: a top-left cell, a width and a height", excerpt(text));
        let [x, y, width, height] = numbers[..] else { return Err(malformed()) };
        let min = BigPoint::read(&format!("{x},{y}")).ok_or_else(malformed)??;
        let size = BigPoint::new(parse_count(width)?, parse_count(height)?);
        if size.x == BigInt::ZERO || size.y == BigInt::ZERO {
            return Err(invalid!("an area is at least one cell wide and high"));
        }
        Ok(Self { end: &min + &size, min })
    }
}

impl From<Rect> for BigRect {
    fn from(rect: Rect) -> Self {
        Self { min: rect.min.into(), end: rect.end.into() }
    }
}
