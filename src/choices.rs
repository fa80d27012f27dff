//! What a user chooses in the same terms on the command line, in the window and in a link.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use teralife::parse_count;

/// How fast the window runs its world, from slow to fast.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Speed {
    PerSecond(f64),
    /// As fast as the world can go, in steps of a fixed size.
    Max,
    /// Steps start at one generation, and keep doubling.
    Doubling,
}

impl Default for Speed {
    fn default() -> Self {
        Self::PerSecond(30.0)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => rate.fmt(out),
            Self::Max => out.write_str("max"),
            Self::Doubling => out.write_str("doubling"),
        }
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "max" => Ok(Self::Max),
            "doubling" => Ok(Self::Doubling),
            _ => number_in(text, 0.01..=1e12, "a speed is \"max\", \"doubling\", or a number from 0.01 to 1e12")
                .map(Self::PerSecond),
        }
    }
}

pub fn number_in(
    text: &str,
    range: std::ops::RangeInclusive<f64>,
    expected: &'static str,
) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or(expected)
}

pub fn density(text: &str) -> Result<f64, &'static str> {
    number_in(text, 0.0..=1.0, "a density is a number from 0 to 1")
}

pub fn cell_size(text: &str) -> Result<f64, &'static str> {
    number_in(text, 1e-12..=256.0, "a cell size is a number above 0, up to 256")
}

pub fn small_count(text: &str) -> Result<u64, &'static str> {
    parse_count(text)
        .ok()
        .and_then(|count| count.try_into().ok())
        .ok_or("expected a whole number from 0 to the limit of 2^64 - 1")
}
