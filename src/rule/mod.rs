//! Rule text to truth table to boolean circuit.

pub(crate) mod circuit;
mod hensel;
pub(crate) mod logic;
mod parse;
mod spell;
mod table;

pub use parse::NAMED_RULES;
use table::Table;

/// Which of the eight surrounding cells count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// All but the north-east and south-west corners, as in Golly.
    Hexagonal,
    /// The four that share an edge.
    VonNeumann,
}

impl Neighbourhood {
    /// The neighbours' bits in a table index.
    const fn mask(self) -> u16 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// The table index bit that each bit of a MAP rule's entry number stands for, lowest first.
    fn map_order(self, states: u16) -> &'static [u16] {
        match self {
            Self::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            // Golly's two-state engines read a hexagonal MAP in this order, unlike its Generations engine.
            Self::Hexagonal if states == 2 => &[7, 8, 3, 4, 5, 0, 1],
            Self::Hexagonal => &[0, 1, 3, 4, 5, 7, 8],
            Self::VonNeumann => &[1, 3, 4, 5, 7],
        }
    }
}

/// How a cell's next state follows from the 3 x 3 block around it.
///
/// ```
/// use teralife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("Brian's Brain".parse::<Rule>()?.to_string(), "/2/3");
/// # Ok::<(), teralife::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    table: Table,
    states: u16,
    neighbourhood: Neighbourhood,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub fn life() -> Self {
        Self { table: Table::life(), states: 2, neighbourhood: Neighbourhood::Moore }
    }

    /// The number of cell states: 0 is dead, 1 alive, and any others are stages of dying.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// Which cells are neighbours.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Whether the rule, as written, makes the centre of `block` alive.
    /// `block` holds the nine cells in reading order, north-west in bit 8 and south-east in bit 0.
    pub fn is_alive_after(&self, block: u16) -> bool {
        self.table.get(block)
    }

    /// Whether its cells are best drawn as hexagons.
    pub fn is_hexagonal(&self) -> bool {
        self.neighbourhood == Neighbourhood::Hexagonal
    }

    /// Whether empty space flashes, so that even and odd generations run different tables.
    pub fn alternates(&self) -> bool {
        self.table.get(0) && !self.table.get(table::FULL)
    }

    /// Whether the rule is the same seen in a mirror, left to right and top to bottom.
    pub(crate) fn is_mirror_symmetric(&self) -> bool {
        let upside_down = |block| table::turn(table::turn(table::mirror(block)));
        self.table.is_unchanged_by(table::mirror) && self.table.is_unchanged_by(upside_down)
    }

    /// The table to run on an even or odd generation. Under B0 the stored cells are those that
    /// differ from the background, as in Golly, so the result never has B0.
    fn table_to_run(&self, odd: bool) -> Table {
        let rule = self.table;
        let inverse = |block: u16| block ^ table::FULL;
        match (rule.get(0), rule.get(table::FULL), odd) {
            (false, _, _) => rule,
            (true, true, _) => Table::from_fn(|block| !rule.get(inverse(block))),
            (true, false, false) => Table::from_fn(|block| !rule.get(block)),
            (true, false, true) => Table::from_fn(|block| rule.get(inverse(block))),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}
