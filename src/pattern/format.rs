//! The formats that can be written: their endings, and what each can hold.

use std::path::Path;

use super::array;
use crate::error::invalid;
use crate::{BigPoint, BigRect, Edges, Point, Result, Rule, Topology};

/// Plaintext spells out every dead cell, so a sparse pattern could fill a disk.
const LARGEST_PLAINTEXT_AREA: u64 = 1 << 32;
const LONGEST_PLAINTEXT_ROW: i64 = 1 << 25;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`, which holds everything.
    Rle,
    /// `.cells`: two states, no position.
    Plaintext,
    /// `.lif`: two states, no comments.
    Life106,
    /// `.mc`, which holds everything.
    Macrocell,
    /// `.npy`: NumPy's array, of states alone.
    Npy,
    /// `.pbm`: a picture of two states.
    Pbm,
}

impl Format {
    /// The format that a name ends in, before any `.gz`.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending) {
            Some("rle") => Ok(Self::Rle),
            Some("cells") => Ok(Self::Plaintext),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Macrocell),
            Some("npy") => Ok(Self::Npy),
            Some("pbm") => Ok(Self::Pbm),
            _ => Err(invalid!(
                "cannot tell the format of {}: patterns end in .rle, .cells, .lif, .mc, .npy or .pbm, with or without .gz",
                path.display()
            )),
        }
    }

    /// Whether it spells out a rectangle: a whole grid, or else the pattern's bounding box.
    pub fn is_array(self) -> bool {
        matches!(self, Self::Npy | Self::Pbm)
    }

    /// Fails if the format cannot hold the rule's states. Otherwise, says what will be missed on reopening, if anything.
    pub fn check(self, rule: &Rule, topology: Topology) -> Result<Option<String>> {
        match self {
            Self::Macrocell if !rule.suits_hashlife() => {
                return Ok(Some("Golly cannot open macrocell files under Larger than Life; it can open .rle".into()));
            }
            Self::Macrocell if rule.alternates() => {
                return Ok(Some(format!(
                    "Golly cannot open macrocell files under {rule}, or any rule with B0 and no S8; it can open .rle"
                )));
            }
            Self::Npy if *rule != Rule::life() || !matches!(topology, Topology::Grid(_, Edges::Wrap)) => {
                return Ok(Some("an array holds only states, so by default it reopens as a torus under Life".into()));
            }
            Self::Rle | Self::Macrocell | Self::Npy => return Ok(None),
            Self::Plaintext | Self::Life106 | Self::Pbm => {}
        }
        let name = self.name();
        if rule.states() > 2 {
            return Err(invalid!("{name} holds 2 states, and {rule} has {}; use .rle or .mc", rule.states()));
        }
        if rule.is_table() {
            return Err(invalid!("{name} has no place for the table {rule}; use .rle or .mc"));
        }
        let lost = match (*rule != Rule::life(), topology != Topology::Plane) {
            _ if self == Self::Pbm => return Ok(None),
            (true, true) => format!("the rule {rule} and the grid {}", topology.suffix()),
            (true, false) => format!("the rule {rule}"),
            (false, true) => format!("the grid {}", topology.suffix()),
            (false, false) => return Ok(None),
        };
        Ok(Some(format!("in {name}, only teralife will find {lost}; other programs need .rle")))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::Npy => "NumPy's format",
            Self::Pbm => "PBM",
        }
    }

    /// Fails if it is an array, and cannot be as large as that grid or region.
    pub fn check_room_for(self, area: &BigRect) -> Result<()> {
        if self.is_array() { array::size_to_write(&area.size(), true).map(drop) } else { Ok(()) }
    }

    pub(super) fn check_size(self, bounds: Option<BigRect>, topology: Topology) -> Result<()> {
        if self.is_array() {
            return array::size_to_write(&topology.frame_around(bounds).size(), topology.bounds().is_some()).map(drop);
        }
        let BigPoint { x: width, y: height } = &bounds.map(|bounds| bounds.size()).unwrap_or_default();
        match self {
            Self::Rle | Self::Plaintext if *width.max(height) > Point::LIMIT.into() => {
                Err(invalid!("a pattern more than 2^60 cells across is too large for {}; use .mc", self.name()))
            }
            Self::Plaintext
                if width * height > LARGEST_PLAINTEXT_AREA.into() || *width > LONGEST_PLAINTEXT_ROW.into() =>
            {
                Err(invalid!("{width}x{height} cells are too large for plaintext; use .rle or .mc"))
            }
            _ => Ok(()),
        }
    }
}
