//! A kind of thing that a census counts, whatever its place, phase and orientation.

use std::fmt;

use num_integer::gcd;
use serde::{Deserialize, Serialize};

use super::cycle::Cycle;
use super::law::Law;
use super::names;
use crate::{Bitmap, Pattern, Point};

/// What an object does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It recurs in its place.
    Oscillator,
    /// It recurs elsewhere.
    Spaceship,
    /// Its population grows at a steady rate, as that of a gun or a puffer does.
    LinearGrowth,
    /// It grows in another way.
    OtherGrowth,
    /// It was not seen to recur or to grow.
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::LinearGrowth => "linear growth",
            Self::OtherGrowth => "other growth",
            Self::Unknown => "unknown",
        })
    }
}

/// A still life, oscillator or spaceship, or something that grows, as Catagolue names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Fields", into = "Fields")]
pub struct Object {
    /// It starts with `xs`, `xp` or `xq` and holds the cells, or with `ov_` if they are too many for that.
    /// Growth is `yl` or `zz_`, and anything else `PATHOLOGICAL`.
    pub apgcode: String,
    /// For linear growth, that of the population's pattern.
    pub period: Option<u64>,
    /// How far it moves in a period. Where the rule allows, this is turned to point right and down.
    pub displacement: Point,
}

/// An object in JSON. Its name, kind and speed follow from the rest, and are not read.
#[derive(Serialize, Deserialize)]
struct Fields {
    apgcode: String,
    #[serde(skip_deserializing)]
    name: Option<String>,
    #[serde(skip_deserializing)]
    kind: String,
    period: Option<u64>,
    #[serde(skip_deserializing)]
    speed: Option<String>,
    dx: i64,
    dy: i64,
}

impl From<Object> for Fields {
    fn from(object: Object) -> Self {
        let (name, kind, speed) = (object.name().map(str::to_owned), object.kind().to_string(), object.speed());
        let Object { apgcode, period, displacement: Point { x: dx, y: dy } } = object;
        Self { apgcode, name, kind, period, speed, dx, dy }
    }
}

impl From<Fields> for Object {
    fn from(Fields { apgcode, period, dx, dy, .. }: Fields) -> Self {
        Self { apgcode, period, displacement: Point::new(dx, dy) }
    }
}

impl Object {
    pub(crate) fn of(cycle: &Cycle, law: &Law) -> Self {
        let images = law.isometries.iter().map(|isometry| isometry.of(cycle.displacement));
        let displacement = images.min_by_key(|step| (step.x.abs() + step.y.abs(), -step.x, -step.y));
        let prefix = match cycle.period() {
            period if cycle.moves() => format!("q{period}"),
            1 => format!("s{}", cycle.phases[0].len()),
            period => format!("p{period}"),
        };
        Self {
            apgcode: cycle
                .canon(law)
                .map_or_else(|| format!("ov_{prefix}"), |canon| format!("x{prefix}_{}", canon.code)),
            period: Some(cycle.period()),
            displacement: displacement.unwrap_or_default(),
        }
    }

    /// One that does not recur.
    pub(crate) fn coded(apgcode: impl Into<String>, period: Option<u64>) -> Self {
        Self { apgcode: apgcode.into(), period, displacement: Point::default() }
    }

    /// By Catagolue's thresholds, for a population that has grown as that power of time.
    pub(crate) fn growing_as(exponent: f64) -> Self {
        match exponent {
            ..0.15 => Self::unknown(),
            ..0.65 => Self::coded("zz_REPLICATOR", None),
            ..1.1 => Self::coded("zz_LINEAR", None),
            ..1.9 => Self::explosive(),
            _ => Self::coded("zz_QUADRATIC", None),
        }
    }

    pub(crate) fn explosive() -> Self {
        Self::coded("zz_EXPLOSIVE", None)
    }

    pub(crate) fn unknown() -> Self {
        Self::coded("PATHOLOGICAL", None)
    }

    /// What it does.
    pub fn kind(&self) -> Kind {
        match self.period {
            None if self.apgcode.starts_with("zz_") => Kind::OtherGrowth,
            None => Kind::Unknown,
            Some(_) if self.apgcode.starts_with("yl") => Kind::LinearGrowth,
            Some(_) if self.displacement != Point::default() => Kind::Spaceship,
            Some(1) => Kind::StillLife,
            Some(_) => Kind::Oscillator,
        }
    }

    /// Its usual name, if it is among the commonest in Conway's Life.
    pub fn name(&self) -> Option<&'static str> {
        names::of(&self.apgcode)
    }

    /// Its name, or else its code.
    pub fn label(&self) -> &str {
        self.name().unwrap_or(&self.apgcode)
    }

    /// A spaceship's speed: "c/4 diagonal", "2c/7 orthogonal" or "(2,1)c/6".
    pub fn speed(&self) -> Option<String> {
        speed(self.displacement, self.period?)
    }

    /// Such as "still life", "oscillator, period 3" or "spaceship, period 4, c/4 diagonal".
    pub fn describe(&self) -> String {
        let period = self.period.filter(|_| self.kind() != Kind::StillLife).map(|period| format!("period {period}"));
        Vec::from_iter([Some(self.kind().to_string()), period, self.speed()].into_iter().flatten()).join(", ")
    }

    /// The cells that its code holds, if it holds any.
    pub fn cells(&self) -> Option<Bitmap> {
        let pattern = self.apgcode.starts_with('x').then(|| self.apgcode.parse::<Pattern>().ok())??;
        Some(pattern.cells)
    }
}

/// `None` for what stays in its place.
pub(super) fn speed(Point { x, y }: Point, period: u64) -> Option<String> {
    let (far, near) = (x.unsigned_abs().max(y.unsigned_abs()), x.unsigned_abs().min(y.unsigned_abs()));
    let common = gcd(gcd(far, near), period);
    let over = if period == common { String::new() } else { format!("/{}", period / common) };
    let direction = match near {
        _ if far == 0 => return None,
        0 => "orthogonal",
        _ if near == far => "diagonal",
        _ => return Some(format!("({},{})c{over}", far / common, near / common)),
    };
    let cells = if far == common { String::new() } else { (far / common).to_string() };
    Some(format!("{cells}c{over} {direction}"))
}
