//! How a pattern ends, and what it leaves.

use std::fmt;

use super::catalogue::Catalogue;
use super::law::Law;
use super::phrase::list;
use super::vigil::{Ending, Vigil};
use super::{Census, Growth, Kind};
use crate::simulation::identify::for_watching;
use crate::{Backend, Options, Pattern, Result};

/// How a pattern ends. Generations go by their own numbers, and so are no less than the pattern's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// Only periodic things and ships that will never meet anything remain.
    Settles {
        /// The first generation that holds nothing else.
        after: u64,
        /// The cells then, with those of the ships.
        population: u64,
    },
    /// Beside such things, there are only these guns, puffers or rakes.
    Grows(Vec<Growth>),
    /// It has spread far, and was not seen to grow steadily.
    Sprawls {
        /// Where the run was given up.
        at: u64,
    },
    /// It has grown to many times its size.
    Explodes {
        /// Where the run was given up.
        at: u64,
    },
    /// None of those was seen.
    Unknown {
        /// Where the run was given up.
        at: u64,
    },
}

/// How a pattern ends, and what it leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// How it ends.
    pub fate: Fate,
    /// Taken where the run ended, which is some way past the settling. It is `None` if objects cannot be told apart,
    /// by [`Census::check_rule`] or because of walls. The pattern then settles only if it recurs as a whole.
    pub census: Option<Census>,
}

impl Outcome {
    /// The generations that a pattern is given by default.
    pub const LIMIT: u64 = 1_000_000;

    /// Runs a copy of `pattern` for about `limit` generations at most. `keep_going` is given a generation's number now
    /// and then, and can cut that short.
    pub fn of(
        pattern: &Pattern,
        limit: Option<u64>,
        backend: &Backend,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Self> {
        let (start, skipped) = (for_watching(pattern)?, pattern.generation - pattern.generation % 2);
        let law = Law::of_unmarked(&start.rule);
        let (mut catalogue, own) = (law.map(Catalogue::new), |generation| skipped.saturating_add(generation));
        let mut vigil = Vigil::new(start, Options::for_watching(backend), catalogue.as_mut())?;
        let ending = vigil.keep(limit.unwrap_or(Self::LIMIT), &mut |generation| keep_going(own(generation)))?;
        let (census, at) = (vigil.census(&ending)?, own(vigil.world.generation()));
        let fate = match (vigil.onset(&ending)?, ending, &mut catalogue) {
            (Some((after, population)), ..) => Fate::Settles { after: own(after), population },
            (_, Ending::Grows(_, growers), Some(catalogue)) => {
                Fate::Grows(growers.into_iter().map(|grower| grower.study(catalogue)).collect::<Result<_>>()?)
            }
            (_, Ending::Sprawls, _) => Fate::Sprawls { at },
            (_, Ending::Explodes, _) => Fate::Explodes { at },
            _ => Fate::Unknown { at },
        };
        Ok(Self { fate, census: census.map(|census| census.later_by(skipped)) })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fate {
            Fate::Settles { after, population: 0 } => write!(out, "dies out at generation {after}"),
            Fate::Settles { after, population } => {
                let entries = self.census.iter().flat_map(|census| &census.entries);
                let ships = entries.filter(|entry| entry.object.kind() == Kind::Spaceship);
                let cells = format!("{population} cell{}", if population == 1 { "" } else { "s" });
                let left = list(Some(cells), ships.map(|entry| (&entry.object, entry.count())));
                write!(out, "settles at generation {after}, leaving {left}")
            }
            Fate::Grows(ref growths) => {
                let mut texts: Vec<String> = growths.iter().map(Growth::to_string).collect();
                texts.sort();
                let counted = texts.chunk_by(String::eq).map(|same| match same.len() {
                    1 => same[0].clone(),
                    count => format!("{count} × ({})", same[0]),
                });
                out.write_str(&Vec::from_iter(counted).join("; "))
            }
            Fate::Sprawls { at } => write!(out, "is still spreading at generation {at}"),
            Fate::Explodes { at } => write!(out, "grows explosively, and was given up at generation {at}"),
            Fate::Unknown { at } => write!(out, "has not settled by generation {at}"),
        }
    }
}
