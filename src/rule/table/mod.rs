//! Golly's `.rule` files: any function of a cell and its neighbours, with up to 256 states.

mod appearance;
pub mod built_in;
mod compile;
pub mod folders;
mod transitions;
mod tree;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

pub use self::appearance::Appearance;
use super::Neighbourhood;
use super::checklist::Checklist;
use super::decisions::Decisions;
use super::kept::{Keeper, Kept};
use super::logic::circuit::Circuit;
use super::logic::diagram::Diagram;
use super::logic::lookup::Lookup;
use super::logic::program::Program;
use super::logic::sequel::{Sequel, bits_in};
use super::truth::Truth;
use crate::error::excerpt;

/// In bytes.
pub const LARGEST_TEXT: usize = 16 << 20;

static LATEST: Mutex<BTreeMap<&str, Kept<Table>>> = Mutex::new(BTreeMap::new());

pub struct Table {
    pub name: String,
    /// All of its file, which is saved along with a pattern. `None` if it is built in.
    pub text: Option<String>,
    pub neighbourhood: Neighbourhood,
    pub law: Law,
    pub appearance: Appearance,
    logic: OnceLock<Result<Diagram, Lookup>>,
}

/// How a table finds a cell's next state.
pub enum Law {
    Tree(Decisions),
    List(Checklist),
}

impl Law {
    pub fn states(&self) -> usize {
        let (Self::Tree(Decisions { states, .. }) | Self::List(Checklist { states, .. })) = self;
        *states
    }

    fn next_state(&self, block: [u8; 9]) -> u8 {
        match self {
            Self::Tree(tree) => tree.next_state(block),
            Self::List(list) => list.next_state(block),
        }
    }
}

/// What is wrong with a table, and in which line, counted from 1.
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

/// A line with its number.
type Line<'a> = (usize, &'a str);

/// The line that starts the section of that `name`, and then the section's lines, without comments and blank ones.
fn section<'a>(text: &'a str, name: &str) -> Option<(usize, Vec<Line<'a>>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let (start, _) = lines.find(|(_, line)| is_heading(line, name))?;
    let within = lines.take_while(|(_, line)| !line.starts_with('@'));
    let without_comment = |(number, line): Line<'a>| (number, line.split('#').next().unwrap_or(line).trim_end());
    Some((start, within.map(without_comment).filter(|(_, line)| !line.is_empty()).collect()))
}

fn is_heading(line: &str, name: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(name))
}

/// The name in a line such as `@RULE WireWorld`.
pub fn name_in(line: &str) -> Option<&str> {
    is_heading(line, "@RULE").then(|| line.trim()["@RULE".len()..].trim())
}

/// Whether `text` has more than colours and icons.
pub fn has_transitions(text: &str) -> bool {
    text.lines().any(|line| is_heading(line, "@TABLE") || is_heading(line, "@TREE"))
}

impl Table {
    /// Reads the `text` of a `.rule` file. The table goes by `name`, whatever the text calls it.
    pub fn read(name: &str, text: &str) -> Result<Kept<Self>, Flaw> {
        // In Golly a table after a pattern must start so, and one can be pasted in twice only if it is kept alike.
        let mut lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
        let heading = format!("@RULE {name}");
        lines.retain(|line| name_in(line).is_none());
        lines.insert(0, &heading);
        static TABLES: Keeper<Table> = Keeper::new();
        let tidy = lines.join("\n") + "\n";
        let table = TABLES.keep(&tidy, || Ok(Self { text: Some(tidy.clone()), ..Self::parse(name, text)? }))?;
        LATEST.lock().unwrap_or_else(PoisonError::into_inner).insert(&table.0.name, table);
        Ok(table)
    }

    /// The last that was read under that `name`.
    pub fn latest(name: &str) -> Option<Kept<Self>> {
        LATEST.lock().unwrap_or_else(PoisonError::into_inner).get(name).copied()
    }

    fn parse(name: &str, text: &str) -> Result<Self, Flaw> {
        let (table, tree) = (section(text, "@TABLE"), section(text, "@TREE"));
        // As in Golly, the first counts.
        let (start, (law, neighbourhood)) = match (table, tree) {
            (Some((start, lines)), tree) if tree.as_ref().is_none_or(|(later, _)| *later > start) => {
                (start, transitions::read(start, &lines)?)
            }
            (_, Some((start, lines))) => (start, tree::read(start, &lines)?),
            _ => return Err(Flaw { line: 1, cause: "there is no @TABLE or @TREE section".into() }),
        };
        if let state @ 1.. = law.next_state([0; 9]) {
            let cause = format!("it turns empty space into state {state}, and state 0 must stay among its own kind");
            return Err(Flaw { line: start, cause });
        }
        let appearance = Appearance::read(text, law.states());
        Ok(Self { name: name.to_owned(), text: None, neighbourhood, law, appearance, logic: OnceLock::new() })
    }

    /// With two states, it is an ordinary rule.
    pub fn truth(&self) -> Option<Truth> {
        let cells = |block: u16| std::array::from_fn(|place| (block >> (8 - place) & 1) as u8);
        (self.law.states() == 2).then(|| Truth::from_fn(|block| self.law.next_state(cells(block)) == 1))
    }

    pub fn program(&'static self) -> Program {
        if let Some(circuit) = self.truth().as_ref().map(Circuit::of) {
            return Program::Circuits([circuit.clone(), circuit], Sequel::None);
        }
        let bitplanes = bits_in((self.law.states() - 1) as u8);
        let compile = || match &self.law {
            Law::Tree(tree) => Diagram::of_table(tree, bitplanes).ok_or_else(|| Lookup::of_table(tree, bitplanes)),
            Law::List(list) => Err(Lookup { bitplanes, steps: Vec::new(), checklist: Some(list) }),
        };
        self.logic.get_or_init(compile).as_ref().map_or_else(Program::Lookup, Program::Diagram)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

/// The number in `text`, which must be one of the `states`.
fn parse_state(text: &str, states: usize) -> Result<u8, String> {
    match text.parse::<usize>() {
        Ok(state) if state < states => Ok(state as u8),
        Ok(state) => Err(format!("there is no state {state}: they end at {}", states - 1)),
        Err(_) => Err(format!("\"{}\" is neither a state nor a variable", excerpt(text))),
    }
}
