//! Catagolue's soups, which are made from the SHA-256 of their ids.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{excerpt, invalid};
use crate::world::ones;
use crate::{Bitmap, Credits, Error, Pattern, Point, Result, Rule};

/// 16 x 16 cells, column 0 in the lowest bit.
type Square = [u16; 16];

/// The 32 x 32 cells around the origin, in the same way.
pub type Rows = [u32; 32];
pub const CORNER: Point = Point::new(-16, -16);

/// One of Catagolue's sixteen symmetries of a square soup, such as `C1`, `D2_+1` or `D8_4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(usize);

/// What is copied into a quadrant, before it is flipped to lie there.
#[derive(Clone, Copy)]
enum Source {
    Hash,
    Transposed,
    /// The hash on and above its diagonal, with the mirror image of that below.
    UpperHalf,
    LowerHalf,
}

struct Recipe {
    name: &'static str,
    /// For the quadrant below and right of the origin, the one to its left, the one above it, and the opposite one.
    quadrants: [Option<Source>; 4],
    /// Whether the flipped quadrants share their last column, and row, with the others.
    overlap: [bool; 2],
}

const RECIPES: [Recipe; 16] = {
    use Source::{Hash, LowerHalf, Transposed, UpperHalf};
    const fn recipe(name: &'static str, quadrants: [Option<Source>; 4], columns: bool, rows: bool) -> Recipe {
        Recipe { name, quadrants, overlap: [columns, rows] }
    }
    let half_turn = [Some(Hash), None, None, Some(Hash)];
    let quarter_turns = [Some(Hash), Some(Transposed), Some(Transposed), Some(Hash)];
    let mirror = [Some(Hash), None, Some(Hash), None];
    let diagonals = [Some(UpperHalf), Some(LowerHalf), Some(LowerHalf), Some(UpperHalf)];
    [
        recipe("C1", [Some(Hash), None, None, None], false, false),
        recipe("C2_1", half_turn, true, true),
        recipe("C2_2", half_turn, true, false),
        recipe("C2_4", half_turn, false, false),
        recipe("C4_1", quarter_turns, true, true),
        recipe("C4_4", quarter_turns, false, false),
        recipe("D2_+1", mirror, false, true),
        recipe("D2_+2", mirror, false, false),
        recipe("D2_x", [Some(UpperHalf), None, None, None], false, false),
        recipe("D4_+1", [Some(Hash); 4], true, true),
        recipe("D4_+2", [Some(Hash); 4], false, true),
        recipe("D4_+4", [Some(Hash); 4], false, false),
        recipe("D4_x1", diagonals, true, true),
        recipe("D4_x4", diagonals, false, false),
        recipe("D8_1", [Some(UpperHalf); 4], true, true),
        recipe("D8_4", [Some(UpperHalf); 4], false, false),
    ]
};

impl Symmetry {
    /// All sixteen, from `C1` on.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..RECIPES.len()).map(Self)
    }

    /// The soup with that id, on the open plane.
    ///
    /// ```
    /// use teralife::search::Symmetry;
    /// use teralife::{Backend, Rule, Simulation};
    ///
    /// let soup = Symmetry::default().soup("k_test1", Rule::life())?;
    /// let mut world = Simulation::new(soup, &Backend::Cpu)?;
    /// world.advance(10_000)?;
    /// assert_eq!(world.population()?, 318);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn soup(self, id: &str, rule: Rule) -> Result<Pattern> {
        let cells = Bitmap::from_cells(cells_of(&self.rows(id), CORNER).map(|cell| (cell, 1)))?;
        let name = Some(format!("Soup {} in {self}", excerpt(id)));
        Ok(Pattern { cells, rule, credits: Credits { name, ..Credits::default() }, ..Pattern::default() })
    }

    pub(crate) fn rows(self, id: &str) -> Rows {
        let digest = Sha256::digest(id);
        let hash: Square =
            std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
        let Recipe { name, quadrants, mut overlap } = RECIPES[self.0];
        // One version of apgsearch made this symmetry the other way round, and Catagolue keeps its soups.
        if name == "C2_2" && id.starts_with("l_") {
            overlap.reverse();
        }
        let mut rows = [0; 32];
        for (quadrant, source) in quadrants.into_iter().enumerate() {
            for (y, row) in source.into_iter().flat_map(|source| source.of(&hash).into_iter().enumerate()) {
                let y = if quadrant < 2 { 16 + y } else { 15 - y + usize::from(overlap[1]) };
                rows[y] |= match quadrant % 2 {
                    0 => u32::from(row) << 16,
                    _ => u32::from(row.reverse_bits()) << u32::from(overlap[0]),
                };
            }
        }
        rows
    }
}

impl Source {
    fn of(self, hash: &Square) -> Square {
        let column = |x: usize| (0..16).map(|y| (hash[y] >> x & 1) << y).sum::<u16>();
        std::array::from_fn(|y| {
            let upper = u16::MAX << y;
            match self {
                Self::Hash => hash[y],
                Self::Transposed => column(y),
                Self::UpperHalf => hash[y] & upper | column(y) & !upper,
                Self::LowerHalf => column(y) & upper | hash[y] & !upper,
            }
        })
    }
}

/// In reading order, for rows with their first column in the lowest bit.
pub fn cells_of(rows: &[u32], corner: Point) -> impl Iterator<Item = Point> {
    (0..).zip(rows).flat_map(move |(y, &row)| ones(row.into()).map(move |x| corner + Point::new(x as i64, y)))
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(RECIPES[self.0].name)
    }
}

/// Catagolue files the same soups under G and H, in place of C and D, if a GPU found them.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_uppercase().replacen('G', "C", 1).replacen('H', "D", 1);
        Self::all().find(|symmetry| symmetry.to_string().to_uppercase() == name).ok_or_else(|| {
            let names = Vec::from_iter(RECIPES.map(|recipe| recipe.name)).join(", ");
            invalid!("\"{}\" is not a symmetry; they are {names}", excerpt(text))
        })
    }
}
