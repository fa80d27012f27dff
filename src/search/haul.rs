//! What a search has found, which is the same however the work was divided.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::Symmetry;
use crate::census::Object;
use crate::census::law::Law;
use crate::error::{excerpt, invalid};
use crate::{Pattern, Result, Rule, Topology};

/// Which soups a search is of. A soup's id is the root followed by its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub(super) rule: Rule,
    pub(super) symmetry: Symmetry,
    pub(super) root: String,
}

impl Terms {
    /// The rule must pass [`Census::check_rule`](crate::census::Census::check_rule). With no `root`, one is drawn.
    pub fn new(rule: Rule, symmetry: Symmetry, root: Option<&str>) -> Result<Self> {
        const LETTERS: &[u8] = b"abcdefghijkmnpqrstuvwxyz23456789";
        const LONGEST_ROOT: usize = 200;
        let draw = |_| char::from(LETTERS[rand::random_range(..LETTERS.len())]);
        let root = root.map_or_else(|| format!("t_{}_", String::from_iter((0..10).map(draw))), str::to_owned);
        if root.contains(char::is_control) || root.len() > LONGEST_ROOT {
            return Err(invalid!(
                "a root is at most {LONGEST_ROOT} bytes on one line, and \"{}\" is not",
                excerpt(&root)
            ));
        }
        Ok(Self { rule: Law::of(&rule)?.rule, symmetry, root })
    }

    /// The same, with the `rule` as text. What is left open is as in an `earlier` search, or else the default.
    pub fn chosen(
        rule: Option<&str>,
        symmetry: Option<Symmetry>,
        root: Option<&str>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let rule = match rule.map(Topology::parse_rule).transpose()? {
            None => earlier.map(Self::rule).unwrap_or_default(),
            Some((rule, None | Some(Topology::Plane))) => rule,
            Some(_) => return Err(invalid!("soups run on the open plane; leave the grid out of the rule")),
        };
        Self::new(rule, symmetry.or(earlier.map(Self::symmetry)).unwrap_or_default(), root.or(earlier.map(Self::root)))
    }

    /// The rule that the soups run.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Their symmetry.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// What their ids start with.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The id of one.
    pub fn id(&self, index: u64) -> String {
        format!("{}{index}", self.root)
    }

    pub(super) fn rows(&self, index: u64) -> super::soup::Rows {
        self.symmetry.rows(&self.id(index))
    }

    /// With a root that is always the same, so that all parts of a search are checked alike.
    pub(super) fn for_trials(&self) -> Self {
        Self { root: "trial".into(), ..self.clone() }
    }

    /// The soup itself.
    pub fn soup(&self, index: u64) -> Result<Pattern> {
        self.symmetry.soup(&self.id(index), self.rule)
    }
}

impl std::fmt::Display for Terms {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} in {} from the root \"{}\"", self.rule, self.symmetry, self.root)
    }
}

/// One kind of object in a haul.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Find {
    /// What they are.
    pub object: Object,
    /// How many there are, in all the soups.
    pub count: u64,
    /// The lowest indices of soups that make one, up to [`Haul::SAMPLES`] of them.
    pub samples: Vec<u64>,
}

/// How long a soup takes to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifespan {
    /// The soup's.
    pub index: u64,
    /// Its first settled generation.
    pub generations: u64,
}

/// The census of some soups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Haul {
    pub(super) terms: Terms,
    /// In order, and with gaps between them.
    pub(super) ranges: Vec<Range<u64>>,
    /// By apgcode.
    pub(super) finds: BTreeMap<String, Find>,
    pub(super) longest_lived: Vec<Lifespan>,
}

impl Haul {
    /// The sample soups that are kept for each object, and the longest-lived soups.
    pub const SAMPLES: usize = 10;

    /// Of no soups yet.
    pub fn new(terms: Terms) -> Self {
        Self { terms, ranges: Vec::new(), finds: BTreeMap::new(), longest_lived: Vec::new() }
    }

    /// Which soups it is of.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The indices of those that it has counted.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// How many those are.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// The parts of `wanted` that it has yet to count.
    pub fn lacks(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|range| range.end));
        let gaps = starts.zip(self.ranges.iter().map(|range| range.start).chain([u64::MAX]));
        gaps.map(|(start, end)| start.max(wanted.start)..end.min(wanted.end)).filter(|gap| !gap.is_empty()).collect()
    }

    /// The commonest first.
    pub fn finds(&self) -> Vec<&Find> {
        let mut finds: Vec<_> = self.finds.values().collect();
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    /// The one with that code.
    pub fn find(&self, apgcode: &str) -> Option<&Find> {
        self.finds.get(apgcode)
    }

    /// The soups that took longest to settle, the longest first.
    pub fn longest_lived(&self) -> &[Lifespan] {
        &self.longest_lived
    }

    /// Adds `other`. Fails, changing nothing, if it has other terms or if a soup would count twice.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        if self.terms != other.terms {
            return Err(invalid!("a search of {} cannot be merged with one of {}", self.terms, other.terms));
        }
        self.cover(&other.ranges)?;
        other.finds.into_values().for_each(|find| self.add(find));
        self.add_lifespans(other.longest_lived);
        Ok(())
    }

    pub(super) fn cover(&mut self, more: &[Range<u64>]) -> Result<()> {
        let mut sorted: Vec<_> = self.ranges.iter().chain(more).filter(|range| !range.is_empty()).collect();
        sorted.sort_by_key(|range| range.start);
        let mut joined: Vec<Range<u64>> = Vec::new();
        for range in sorted {
            match joined.last_mut() {
                Some(last) if range.start < last.end => {
                    let last = last.end.min(range.end) - 1;
                    return Err(invalid!("the ranges overlap: soups {} to {last} would count twice", range.start));
                }
                Some(last) if range.start == last.end => last.end = range.end,
                _ => joined.push(range.clone()),
            }
        }
        self.ranges = joined;
        Ok(())
    }

    pub(super) fn add(&mut self, find: Find) {
        let Some(known) = self.finds.get_mut(&find.object.apgcode) else {
            return drop(self.finds.insert(find.object.apgcode.clone(), find));
        };
        known.count = known.count.saturating_add(find.count);
        known.samples.extend(find.samples);
        known.samples.sort_unstable();
        known.samples.truncate(Self::SAMPLES);
    }

    pub(super) fn add_lifespans(&mut self, more: impl IntoIterator<Item = Lifespan>) {
        self.longest_lived.extend(more);
        self.longest_lived.sort_by_key(|lifespan| (Reverse(lifespan.generations), lifespan.index));
        self.longest_lived.truncate(Self::SAMPLES);
    }

    /// No soup that settles sooner can be among the longest-lived.
    pub(super) fn lifespan_to_beat(&self) -> u64 {
        self.longest_lived.get(Self::SAMPLES - 1).map_or(0, |last| last.generations)
    }
}
