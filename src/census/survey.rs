//! Tells a world's cells apart into pieces that recur.
//!
//! A copy of the world runs for a few generations and keeps a trail. Cells whose trails never come into contact have
//! run as they would alone. So if such a cluster recurs within that span, it goes on so until something reaches it.
//! The clusters that do not recur are tried again with a longer span.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::piece::{CONTACT, Piece};
use crate::world::paving::Paving;
use crate::{Annotation, Backend, Bitmap, Options, Point, Rect, Result, Simulation, Snapshot, memory};

/// In generations. The last is the longest period that is looked for.
const SPANS: [u64; 4] = [4, 32, 256, 2048];

/// A survey keeps each live cell in several lists and maps.
const BYTES_PER_CELL: u64 = 200;

/// How much to spend on clusters that may never recur, at each span.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Cells times generations.
    work: u64,
    longest_span: u64,
}

impl Effort {
    /// For a world that may well be in turmoil.
    pub const GLANCE: Self = Self { work: 200_000, longest_span: 256 };
    /// For one that is looked at again and again.
    pub const ROUTINE: Self = Self { work: 30_000, longest_span: 256 };
    /// Only the span limits it, so that like places get like answers.
    pub const SHORT_PERIODS: Self = Self { work: u64::MAX, longest_span: 32 };
    pub const THOROUGH: Self = Self { work: 20_000_000, longest_span: 2048 };
}

/// What is known of a cell in a trail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// It is not alive in the generation surveyed.
    Trail,
    /// It belongs to a piece.
    Known,
    Loose,
}

/// Live cells whose trails are in contact.
pub struct Cluster {
    /// In reading order. Across a joined edge, they lie where they are seen from the others.
    pub cells: Vec<Point>,
    /// Those that belong to no piece, where they really are.
    loose: Vec<Point>,
}

/// The clusters that hold the `seeds`. Their cells are taken out of `marks`.
pub fn flood(marks: &mut FxHashMap<Point, Mark>, seeds: &[Point], paving: &Paving) -> Vec<Cluster> {
    let mut frontier = Vec::new();
    let grow = |&seed: &Point| {
        let mut cluster = Cluster { cells: Vec::new(), loose: Vec::new() };
        frontier.push((seed, seed, marks.remove(&seed)?));
        while let Some((place, cell, mark)) = frontier.pop() {
            cluster.cells.extend((mark != Mark::Trail).then_some(place));
            cluster.loose.extend((mark == Mark::Loose).then_some(cell));
            for y in -CONTACT..=CONTACT {
                for near in (-CONTACT..=CONTACT).map(|x| place + Point::new(x, y)) {
                    frontier.extend(paving.fold(near).and_then(|cell| Some((near, cell, marks.remove(&cell)?))));
                }
            }
        }
        cluster.cells.sort_unstable();
        Some(cluster)
    };
    seeds.iter().filter_map(grow).collect()
}

pub struct Survey {
    /// It is even, if the rule alternates.
    pub generation: u64,
    pub pieces: Vec<Piece>,
    /// The live cells that belong to none of them, in reading order.
    pub loose: Vec<Point>,
    pub paving: Paving,
    live: Vec<Point>,
    /// The copy that keeps the trail.
    history: Simulation,
}

impl Survey {
    /// Of a world under the catalogue's rule. If that alternates, an odd generation is first run on by one.
    pub fn take(world: Snapshot, catalogue: &mut Catalogue, effort: Effort) -> Result<Self> {
        let rule = catalogue.law.rule.with_annotation(Some(Annotation::History))?;
        let mut history = Simulation::start(Snapshot { rule, ..world }, &Options::for_watching(&Backend::Cpu))?;
        history.advance(history.generation() % catalogue.law.beat() as u64)?;
        memory::check(history.population()?.saturating_mul(BYTES_PER_CELL))?;
        let live = cells_in(&history.to_pattern()?.cells, |state| state % 2 == 1);
        let (generation, paving) = (history.generation(), Paving::of(history.topology()));
        let mut survey = Self { generation, pieces: Vec::new(), loose: live.clone(), paving, live, history };
        for span in SPANS.into_iter().filter(|&span| span <= effort.longest_span) {
            if span <= Effort::SHORT_PERIODS.longest_span || survey.loose.len() as u64 <= effort.work / span {
                survey.resolve(span, catalogue, effort)?;
            }
        }
        Ok(survey)
    }

    /// Looks for periods of up to `span` among the loose cells.
    pub fn resolve(&mut self, span: u64, catalogue: &mut Catalogue, effort: Effort) -> Result<()> {
        let (mut work_left, mut found) = (effort.work, Vec::new());
        let mut clusters = self.clusters(span)?;
        // Ships are small, and must not be left loose for want of the work that turmoil takes.
        clusters.sort_by_key(|cluster| cluster.cells.len());
        clusters.retain(|cluster| {
            let work = (cluster.cells.len() as u64).saturating_mul(span);
            let piece = (work <= work_left).then(|| catalogue.find(&cluster.cells, self.generation, span));
            work_left -= if matches!(piece, Some(None)) { work } else { 0 };
            piece.flatten().map(|piece| found.push(piece)).is_some()
        });
        self.set_aside(&clusters);
        self.pieces.append(&mut found);
        Ok(())
    }

    /// Those that hold the loose cells, by trails of at least `span` generations.
    pub fn clusters(&mut self, span: u64) -> Result<Vec<Cluster>> {
        if self.loose.is_empty() {
            return Ok(Vec::new());
        }
        self.history.advance((self.generation + span).saturating_sub(self.history.generation()))?;
        let trail = cells_in(&self.history.to_pattern()?.cells, |_| true);
        let mut marks: FxHashMap<_, _> = trail.into_iter().map(|cell| (cell, Mark::Trail)).collect();
        if self.loose.len() < self.live.len() {
            marks.extend(self.live.iter().map(|&cell| (cell, Mark::Known)));
        }
        marks.extend(self.loose.iter().map(|&cell| (cell, Mark::Loose)));
        Ok(flood(&mut marks, &self.loose, &self.paving))
    }

    /// Forgets the cells of `clusters`, and the pieces among them.
    pub fn set_aside(&mut self, clusters: &[Cluster]) {
        if clusters.iter().map(|cluster| cluster.loose.len()).sum::<usize>() == self.loose.len()
            && self.pieces.is_empty()
        {
            return self.loose.clear();
        }
        let gone = self.cells_of(clusters);
        self.loose.retain(|cell| !gone.contains(cell));
        self.pieces.retain(|piece| !self.paving.fold(piece.origin).is_some_and(|cell| gone.contains(&cell)));
    }

    /// The same for all the loose cells, by the trails as they are.
    pub fn forget_loose(&mut self) -> Result<()> {
        self.clusters(0).map(|clusters| self.set_aside(&clusters))
    }

    /// Where they really are. A piece's origin is one of its cells.
    pub fn cells_of(&self, clusters: &[Cluster]) -> FxHashSet<Point> {
        clusters.iter().flat_map(|cluster| &cluster.cells).filter_map(|&place| self.paving.fold(place)).collect()
    }

    /// Whether `world` holds just what the pieces do in its generation, each by itself.
    pub fn foretells(&self, world: &mut Simulation) -> Result<bool> {
        let generation = world.generation();
        let population: usize = self.pieces.iter().map(|piece| piece.cells_at(generation).len()).sum();
        if world.population()? != population as u64 {
            return Ok(false);
        }
        let foretold = self.pieces.iter().flat_map(|piece| piece.cells_at(generation));
        let Some(mut foretold) = foretold.map(|place| self.paving.fold(place)).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        foretold.sort_unstable();
        Ok(foretold == cells_in(&world.to_pattern()?.cells, |_| true))
    }

    /// The box around the loose cells.
    pub fn loose_bounds(&self) -> Option<Rect> {
        Rect::around(self.loose.iter().copied())
    }
}

/// Those in a state that `counts`, in reading order.
pub fn cells_in(bitmap: &Bitmap, counts: impl Fn(u8) -> bool) -> Vec<Point> {
    bitmap.list_cells(|cell, state| counts(state).then_some(cell))
}
