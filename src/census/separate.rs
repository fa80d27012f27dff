//! Splits cells that recur into parts that each do the same when alone.
//!
//! Cells that touch, in one generation or in consecutive ones, form an *island*. Islands can affect each other in only
//! one way: together they crowd an empty place where some of them alone would cause a birth. So the islands are
//! coloured, in as few colours as will do, so that no colour by itself causes a birth in any such place.

use std::collections::{BTreeMap, BTreeSet};

use super::cycle::Cycle;
use super::law::{Law, for_each_block};
use crate::Point;
use crate::rule::truth::CENTRE;
use crate::world::ones;

/// Islands lie in a plane, so four colours are enough.
const MOST_COLOURS: usize = 4;
/// Past these, cells count as one object.
const MOST_ISLANDS: usize = 1000;
const MOST_STEPS: u32 = 1 << 20;

/// An empty place where a birth is held back.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Crowd {
    parity: usize,
    /// Each island there, and its cells as bits of a truth table's index.
    members: Vec<(usize, u16)>,
}

/// Two or more parts of the first phase, or all of it as one. The parts may split further.
pub fn separate(cycle: &Cycle, law: &Law) -> Vec<Vec<Point>> {
    let (mut islands, crowds) = islands_of(cycle, law);
    let mut linked = islands.clone();
    for crowd in &crowds {
        crowd.members.iter().for_each(|&(island, _)| linked.join(island, crowd.members[0].0));
    }
    let parts = group(cycle, |cell| linked.root(cell));
    if parts.len() > 1 || crowds.is_empty() {
        return parts;
    }
    // There may be several colourings. With the islands in a canonical order, the same one is found in any phase.
    let order = canonical_order(cycle, law, &mut islands);
    let mut colouring = Colouring::new(&order, &crowds, law);
    let is_found = order.len() <= MOST_ISLANDS && (2..=MOST_COLOURS).any(|colours| colouring.extend(0, 0, colours));
    if is_found { group(cycle, |cell| colouring.colours[&islands.root(cell)]) } else { parts }
}

fn group(cycle: &Cycle, mut part_of: impl FnMut(usize) -> usize) -> Vec<Vec<Point>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    cycle.phases[0].iter().enumerate().for_each(|(index, &cell)| parts.entry(part_of(index)).or_default().push(cell));
    parts.into_values().collect()
}

/// The cells of all phases are numbered in a row.
fn islands_of(cycle: &Cycle, law: &Law) -> (Sets, BTreeSet<Crowd>) {
    let total = cycle.phases.iter().map(Vec::len).sum();
    let (mut islands, mut shared, mut first) = (Sets((0..total).collect()), Vec::new(), 0);
    for (generation, cells) in cycle.phases.iter().enumerate() {
        let mut child = (first + cells.len()) % total;
        let (truth, mut next_in_bit) = (law.truth(generation), [first; 9]);
        for_each_block(cells, |_, block| {
            let lives = truth.get(block);
            // Each cell comes by in each of the nine bits, and they come in their order.
            let mut members = [(0, 0); 9];
            for (member, bit) in members.iter_mut().zip(ones(block.into())) {
                (*member, next_in_bit[bit]) = ((next_in_bit[bit], 1 << bit), next_in_bit[bit] + 1);
            }
            let members = &members[..block.count_ones() as usize];
            if lives || block & CENTRE != 0 {
                let one = if lives { child } else { members[0].0 };
                members.iter().for_each(|&(cell, _)| islands.join(one, cell));
                child += usize::from(lives);
            } else if law.has_fertile_part(block, generation) {
                shared.push((generation % law.beat(), members.to_vec()));
            }
        });
        first += cells.len();
    }
    let crowds = shared.into_iter().filter_map(|(parity, cells)| {
        let mut members = BTreeMap::new();
        cells.into_iter().for_each(|(cell, bit)| *members.entry(islands.root(cell)).or_default() |= bit);
        let crowd = Crowd { parity, members: members.into_iter().collect() };
        let holds_back = (1..1 << crowd.members.len()).any(|subset| crowd.gives_birth(law, |at| subset >> at & 1 == 1));
        holds_back.then_some(crowd)
    });
    let crowds = crowds.collect();
    (islands, crowds)
}

/// Every island has cells in every phase.
fn canonical_order(cycle: &Cycle, law: &Law, islands: &mut Sets) -> Vec<usize> {
    let canon = cycle.canon(law);
    let phase = canon.as_ref().map_or(0, |canon| canon.phase);
    let first: usize = cycle.phases[..phase].iter().map(Vec::len).sum();
    let mut cells: Vec<_> = (first..).zip(&cycle.phases[phase]).collect();
    cells.sort_by_key(|&(_, &cell)| canon.as_ref().map_or(cell, |canon| canon.isometry.of(cell)));
    let mut seen = BTreeSet::new();
    cells.into_iter().map(|(cell, _)| islands.root(cell)).filter(|&island| seen.insert(island)).collect()
}

impl Crowd {
    /// With only some of the members, which are named by their place in the list.
    fn gives_birth(&self, law: &Law, is_present: impl Fn(usize) -> bool) -> bool {
        let present = self.members.iter().enumerate().filter(|&(at, _)| is_present(at));
        law.truth(self.parity).get(present.map(|(_, member)| member.1).sum())
    }
}

/// A search by backtracking.
struct Colouring<'a> {
    /// Each island, with the crowds that it is the last member of.
    order: Vec<(usize, Vec<&'a Crowd>)>,
    colours: BTreeMap<usize, usize>,
    law: &'a Law,
    steps: u32,
}

impl<'a> Colouring<'a> {
    fn new(order: &[usize], crowds: &'a BTreeSet<Crowd>, law: &'a Law) -> Self {
        let ranks: BTreeMap<_, _> = order.iter().copied().zip(0..).collect();
        let mut order: Vec<_> = order.iter().map(|&island| (island, Vec::new())).collect();
        for crowd in crowds {
            order[crowd.members.iter().fold(0, |last, member| ranks[&member.0].max(last))].1.push(crowd);
        }
        Self { order, colours: BTreeMap::new(), law, steps: 0 }
    }

    /// Colours the islands from the `next` on, when those before have `used` so many colours of the `wanted`.
    fn extend(&mut self, next: usize, used: usize, wanted: usize) -> bool {
        if next == self.order.len() {
            return used == wanted;
        }
        self.steps += 1;
        (0..wanted.min(used + 1)).any(|colour| {
            let (island, crowds) = &self.order[next];
            self.colours.insert(*island, colour);
            let is_quiet = |crowd: &&Crowd| {
                (0..wanted).all(|alone| !crowd.gives_birth(self.law, |at| self.colours[&crowd.members[at].0] == alone))
            };
            self.steps < MOST_STEPS
                && crowds.iter().all(is_quiet)
                && self.extend(next + 1, used.max(colour + 1), wanted)
        })
    }
}

/// Disjoint sets: each number points towards the least of its set.
#[derive(Clone)]
struct Sets(Vec<usize>);

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
