//! Tells what is in a world: its objects as Catagolue counts them, and how it ends.
//!
//! ```
//! use teralife::census::{Fate, Outcome};
//! use teralife::{Backend, Pattern};
//!
//! let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
//! let outcome = Outcome::of(&r_pentomino, None, &Backend::Cpu, |_| true)?;
//! assert_eq!(outcome.fate, Fate::Settles { after: 1103, population: 116 });
//! assert_eq!(outcome.to_string(), "settles at generation 1103, leaving 116 cells and 6 gliders");
//! assert_eq!(outcome.census.unwrap().count_of("xs4_33"), 8);
//! # Ok::<(), teralife::Error>(())
//! ```

pub(crate) mod catalogue;
mod cycle;
mod growth;
mod identity;
pub(crate) mod law;
mod names;
mod object;
mod outcome;
mod phrase;
pub(crate) mod piece;
mod portrait;
mod report;
mod rest;
mod separate;
pub(crate) mod survey;
mod trend;
pub(crate) mod vigil;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::catalogue::Catalogue;
pub use self::growth::Growth;
pub use self::identity::Identity;
use self::law::Law;
pub use self::object::{Kind, Object};
pub use self::outcome::{Fate, Outcome};
use self::piece::Piece;
pub use self::portrait::Portrait;
use self::survey::{Effort, Survey};
use crate::{Pattern, Point, Rect, Result, Rule, Snapshot};

/// The objects in a world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    /// The commonest first.
    pub entries: Vec<Entry>,
    /// The live cells that belong to no object, because they are still changing or depend on an edge.
    pub other_cells: u64,
    /// The generation that the places are of.
    pub generation: u64,
}

/// One kind of object in a world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What they are.
    pub object: Object,
    /// The box around each, from top to bottom. It may reach across a joined edge.
    pub places: Vec<Rect>,
}

impl Entry {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.places.len() as u64
    }
}

impl Census {
    /// Fails, and says why, unless the rule has two states and range 1, or is the History or Super of such a rule.
    pub fn check_rule(rule: &Rule) -> Result<()> {
        Law::of(rule).map(drop)
    }

    /// Of a pattern as it stands, which need not have settled. It finds periods of up to 256 where there is little
    /// turmoil, and those that divide 4 anywhere.
    pub fn of(pattern: &Pattern) -> Result<Self> {
        let (mut catalogue, parity) = (Catalogue::new(Law::of(&pattern.rule)?), pattern.generation % 2);
        let world = Snapshot { generation: parity.into(), ..pattern.clone().into() };
        let cells = world.cells.under_rule(&pattern.rule, &catalogue.law.rule)?;
        let survey = Survey::take(Snapshot { cells, ..world }, &mut catalogue, Effort::GLANCE)?;
        Ok(Self::of_survey(&survey).later_by(pattern.generation - parity))
    }

    fn of_survey(survey: &Survey) -> Self {
        let mut places = FxHashMap::<&str, Entry>::default();
        for (object, place) in survey.pieces.iter().flat_map(Piece::parts) {
            let new = || Entry { object: Object::clone(object), places: Vec::new() };
            places.entry(&object.apgcode).or_insert_with(new).places.push(place);
        }
        let entries = places.into_values().collect();
        Self { entries, other_cells: survey.loose.len() as u64, generation: survey.generation }.with(None)
    }

    /// With those added, and all in order.
    fn with(mut self, more: impl IntoIterator<Item = (Object, Rect)>) -> Self {
        for (object, place) in more {
            match self.entries.iter_mut().find(|entry| entry.object == object) {
                Some(entry) => entry.places.push(place),
                None => self.entries.push(Entry { object, places: vec![place] }),
            }
        }
        self.entries.iter_mut().for_each(|entry| entry.places.sort_by_key(|place| place.min));
        self.entries.sort_by(|a, b| (b.count(), &a.object.apgcode).cmp(&(a.count(), &b.object.apgcode)));
        self
    }

    fn later_by(self, generations: u64) -> Self {
        Self { generation: self.generation.saturating_add(generations), ..self }
    }

    /// How many objects have that code.
    pub fn count_of(&self, apgcode: &str) -> u64 {
        self.entries.iter().find(|entry| entry.object.apgcode == apgcode).map_or(0, Entry::count)
    }

    /// The object with the smallest box that holds `cell`.
    pub fn object_at(&self, cell: Point) -> Option<&Object> {
        let boxes = self.entries.iter().flat_map(|entry| entry.places.iter().map(move |place| (place, &entry.object)));
        boxes.filter(|(place, _)| place.contains(cell)).min_by_key(|(place, _)| place.area()).map(|found| found.1)
    }
}
