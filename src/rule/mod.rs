//! Rules of every family: from their text to the logic that steppers run.

mod block;
mod checklist;
mod conditions;
mod decisions;
mod hensel;
mod kept;
pub(crate) mod logic;
mod names;
mod parse;
pub(crate) mod ranged;
mod spell;
pub(crate) mod table;
pub(crate) mod truth;

use self::block::Block;
pub use self::block::Neighbourhood;
pub use self::conditions::Conditions;
use self::kept::Kept;
use self::logic::circuit::Circuit;
use self::logic::program::Program;
use self::logic::sequel::Sequel;
pub use self::names::NAMED_RULES;
use self::ranged::Ranged;
use self::table::Table;
pub use self::table::folders::add_rule_folder;
use self::truth::Truth;
use crate::RuleError;

/// How a cell's next state follows from the cells around it.
///
/// ```
/// use teralife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("Brian's Brain".parse::<Rule>()?.to_string(), "/2/3");
/// assert_eq!("Bosco".parse::<Rule>()?.range(), 5);
/// assert_eq!("WireWorld".parse::<Rule>()?.states(), 4);
/// # Ok::<(), teralife::RuleError>(())
/// ```
///
/// A rule is cheap to copy, because each different table and Larger than Life rule is kept until the program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    family: Family,
    annotation: Option<Annotation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Block(Block),
    Ranged(Kept<Ranged>),
    Table(Kept<Table>),
}

/// States that record trails, marks and walls on top of a two-state rule. The odd ones are alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// Seven states.
    History,
    /// Those and 19 more, for labels and for cells that pass their colour on.
    Super,
}

/// What a stepper runs.
pub(crate) enum Method {
    Near(Program),
    Ranged(&'static Ranged, Sequel),
}

impl From<Family> for Rule {
    fn from(family: Family) -> Self {
        Self { family, annotation: None }
    }
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub fn life() -> Self {
        Family::Block(Block { truth: Truth::life(), states: 2, neighbourhood: Neighbourhood::Moore }).into()
    }

    /// One for cells that are saved and never run. It has every state that the bits of so many `states` can make.
    pub fn for_any_bits_of(states: u16) -> Self {
        let states = states.clamp(2, 256).next_power_of_two();
        Family::Block(Block { truth: Truth::life(), states, neighbourhood: Neighbourhood::Moore }).into()
    }

    /// The number of cell states. 0 is dead and 1 alive. Any others are stages of dying, unless the rule
    /// has an [annotation](Self::annotation) or [is a table](Self::is_table).
    pub fn states(&self) -> u16 {
        match (self.annotation, self.family) {
            (Some(Annotation::History), _) => 7,
            (Some(Annotation::Super), _) => 26,
            (None, Family::Block(block)) => block.states,
            (None, Family::Ranged(rule)) => rule.0.states,
            (None, Family::Table(table)) => table.0.law.states() as u16,
        }
    }

    /// How far away a neighbour can be: 1, except in Larger than Life.
    pub fn range(&self) -> u32 {
        self.ranged().map_or(1, |rule| rule.range() as u32)
    }

    /// Which cells are neighbours. For Larger than Life, it tells only a hexagonal grid from a square one.
    pub fn neighbourhood(&self) -> Neighbourhood {
        match self.family {
            Family::Block(block) => block.neighbourhood,
            Family::Ranged(rule) if rule.0.is_hexagonal() => Neighbourhood::Hexagonal,
            Family::Ranged(_) => Neighbourhood::Moore,
            Family::Table(table) => table.0.neighbourhood,
        }
    }

    /// Whether the rule, as written, makes the centre of `block` alive. Under Larger than Life and tables of more than
    /// two states, nine bits cannot tell, and it is false.
    /// `block` holds the nine cells in reading order, north-west in bit 8 and south-east in bit 0.
    pub fn is_alive_after(&self, block: u16) -> bool {
        self.block().is_some_and(|rule| rule.truth.get(block))
    }

    /// Whether its cells are best drawn as hexagons.
    pub fn is_hexagonal(&self) -> bool {
        self.neighbourhood() == Neighbourhood::Hexagonal
    }

    /// Whether empty space flashes, so that even and odd generations run different tables.
    pub fn alternates(&self) -> bool {
        match self.family {
            Family::Block(block) => block.alternates(),
            Family::Ranged(rule) => rule.0.alternates,
            Family::Table(_) => false,
        }
    }

    /// Whether it is a rule table, in which states mean whatever the table says.
    pub fn is_table(&self) -> bool {
        self.table().is_some()
    }

    /// Whether HashLife can run it, which holds for all but Larger than Life.
    pub fn suits_hashlife(&self) -> bool {
        self.ranged().is_none()
    }

    /// Whether it is a History or a Super rule.
    pub fn annotation(&self) -> Option<Annotation> {
        self.annotation
    }

    /// The same rule with another annotation, or with none. Only a rule of two states can take one.
    pub fn with_annotation(self, annotation: Option<Annotation>) -> Result<Self, RuleError> {
        let plain = Self::from(self.family);
        let refusal = |cause| Err(RuleError::new(&plain.to_string(), cause));
        match (annotation, plain.block()) {
            (None, _) => Ok(plain),
            _ if plain.states() > 2 => refusal("History and Super need a rule of two states"),
            (Some(Annotation::Super), None) => refusal("Super needs a rule of range 1; History takes any"),
            (_, block) => Ok(Self { family: block.map_or(self.family, Family::Block), annotation }),
        }
    }

    /// What it is commonly called, if it is among the [`NAMED_RULES`].
    pub fn name(&self) -> Option<&'static str> {
        let notation = self.to_string();
        NAMED_RULES.iter().find(|(_, known)| *known == notation).map(|&(name, _)| name)
    }

    /// Whether a cell in `state` counts as alive. Under a table, any but 0 does.
    pub fn is_live_state(&self, state: u8) -> bool {
        match self.annotation {
            Some(_) => state % 2 == 1,
            None => state == 1 || state > 1 && self.is_table(),
        }
    }

    /// What a state is called, if it has a name.
    pub fn state_name(&self, state: u8) -> Option<&'static str> {
        match self.table() {
            Some(table) => table.appearance.names.get(usize::from(state))?.as_deref(),
            None => names::of_state(state, self.annotation.is_some()).filter(|_| u16::from(state) < self.states()),
        }
    }

    /// What a cell in `state` becomes when its world changes from this rule to `other`. It is dead if `other` has no
    /// state that means the same.
    pub fn state_under(&self, other: &Self, state: u8) -> u8 {
        let is_kept = u16::from(state) < other.states()
            && (self.is_table() || other.is_table() || self.annotation.is_some() == other.annotation.is_some());
        match state {
            _ if is_kept => state,
            _ if self.annotation.is_some() => state % 2,
            _ => u8::from(state == 1),
        }
    }

    pub(crate) fn ranged(&self) -> Option<&'static Ranged> {
        if let Family::Ranged(rule) = self.family { Some(rule.0) } else { None }
    }

    pub(crate) fn table(&self) -> Option<&'static Table> {
        if let Family::Table(table) = self.family { Some(table.0) } else { None }
    }

    fn block(&self) -> Option<Block> {
        match self.family {
            Family::Block(block) => Some(block),
            Family::Ranged(_) => None,
            Family::Table(Kept(table)) => {
                table.truth().map(|truth| Block { truth, neighbourhood: table.neighbourhood, states: 2 })
            }
        }
    }

    /// The rule of the live cells alone, with the tables that even and odd generations run, if nine bits decide a cell.
    pub(crate) fn two_state_core(&self) -> Option<(Self, [Truth; 2])> {
        let block = self.block().filter(|block| block.states == 2)?;
        Some((Family::Block(block).into(), [false, true].map(|odd| block.truth_to_run(odd))))
    }

    /// Whether it is known to be the same when reflected, and with `turned` also after a quarter turn.
    pub(crate) fn is_symmetric(&self, turned: bool) -> bool {
        let Family::Block(Block { truth, neighbourhood, .. }) = self.family else { return false };
        // Walls and colours reach the neighbours whether the truth table heeds those or not.
        let has_lopsided_marks = self.annotation.is_some() && neighbourhood == Neighbourhood::Hexagonal;
        !has_lopsided_marks && if turned { truth.is_isotropic() } else { truth.is_mirror_symmetric() }
    }

    pub(crate) fn method(&self) -> Method {
        let sequel = match (self.annotation, self.states()) {
            (Some(Annotation::History), _) => Sequel::History(self.ranged().is_none().then(|| self.neighbourhood())),
            (Some(Annotation::Super), _) => Sequel::Super(self.neighbourhood()),
            (None, 2) => Sequel::None,
            (None, states) => Sequel::Ageing { last: (states - 1) as u8 },
        };
        match self.family {
            Family::Block(block) => {
                let even = Circuit::of(&block.truth_to_run(false));
                let odd = if block.alternates() { Circuit::of(&block.truth_to_run(true)) } else { even.clone() };
                Method::Near(Program::Circuits([even, odd], sequel))
            }
            Family::Ranged(rule) => Method::Ranged(rule.0, sequel),
            Family::Table(table) => Method::Near(table.0.program()),
        }
    }
}

impl Method {
    /// Roughly the operations for 32 cells.
    pub fn cost(&self) -> usize {
        match self {
            Self::Near(program) => program.gates(),
            Self::Ranged(rule, _) => 200 * rule.stencil().cost(),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}
