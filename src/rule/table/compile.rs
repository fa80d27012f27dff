//! Turns a table's transitions into a decision tree, or failing that into a checklist.
//!
//! A node stands for the transitions that still match the cells read so far, each cut down to what it asks of the
//! rest. Equal remainders are one, so `permute` never has to be spelled out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Law;
use crate::rule::checklist::{Checklist, LONGEST_CHECKLIST};
use crate::rule::decisions::{Builder, Decisions};

/// About a second's work, counted in remainders handled. It also bounds the memory.
const MOST_WORK: usize = 1 << 26;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u128; 2]);

impl StateSet {
    pub fn only(state: u8) -> Self {
        Self(std::array::from_fn(|half| u128::from(usize::from(state / 128) == half) << (state % 128)))
    }

    pub fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    pub fn len(self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    pub fn states(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&state| self.0[usize::from(state / 128)] >> (state % 128) & 1 == 1)
    }
}

/// An index into [`Compiler::members`].
type SetNumber = u32;
/// An index into [`Compiler::remainders`].
type RemainderNumber = u32;
/// What the next cell may be, and what then remains.
type Move = (SetNumber, RemainderNumber);

/// What a transition asks of the cells that have not been read yet.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Remainder {
    /// Sorted, if they may match `in_any_order`.
    sets: Vec<SetNumber>,
    in_any_order: bool,
    next_state: u8,
}

#[derive(Default)]
pub struct Compiler {
    sets: FxHashMap<StateSet, SetNumber>,
    members: Vec<Vec<u8>>,
    numbers: FxHashMap<Remainder, RemainderNumber>,
    remainders: Vec<Remainder>,
    /// For each remainder, once they are needed.
    moves: Vec<Option<Rc<[Move]>>>,
    /// Each transition's move at the centre, which is read first.
    transitions: Vec<Move>,
    nodes: FxHashMap<Vec<RemainderNumber>, u16>,
    work: usize,
}

impl Compiler {
    pub fn add(&mut self, centre: StateSet, ring: impl Iterator<Item = StateSet>, in_any_order: bool, next_state: u8) {
        let mut sets: Vec<_> = ring.map(|set| self.set_number(set)).collect();
        if in_any_order {
            sets.sort_unstable();
        }
        let transition = (self.set_number(centre), self.number(Remainder { sets, in_any_order, next_state }));
        self.transitions.push(transition);
    }

    pub fn finish(mut self, states: usize, places: &'static [usize]) -> Result<Law, String> {
        let transitions = self.transitions.clone();
        if let Some(tree) = self.tree(states, places) {
            return Ok(Law::Tree(tree));
        }
        let mut list = Checklist::new(states, places);
        match self.spell_out(&mut list, &mut Vec::new(), &transitions) {
            Some(()) => Ok(Law::List(list)),
            None => Err(format!(
                "it is too large: it is too tangled for a tree, and as a list it has over {LONGEST_CHECKLIST} transitions"
            )),
        }
    }

    /// Lists every way in which the `moves` can go on, after cells that were in the `earlier` sets.
    fn spell_out(&mut self, list: &mut Checklist, earlier: &mut Vec<SetNumber>, moves: &[Move]) -> Option<()> {
        for &(set, rest) in moves {
            earlier.push(set);
            match &self.moves_of(rest)[..] {
                [] => {
                    let allowed = earlier.iter().map(|&set| &self.members[set as usize][..]);
                    list.add(allowed, self.remainders[rest as usize].next_state)?
                }
                later => self.spell_out(list, earlier, later)?,
            }
            earlier.pop();
        }
        Some(())
    }

    fn tree(&mut self, states: usize, places: &[usize]) -> Option<Decisions> {
        // A cell that nothing matches stays as it is.
        let all = (0..states).map(|state| state as u8);
        let any = all.clone().map(StateSet::only).fold(StateSet::default(), StateSet::union);
        for state in all {
            self.add(StateSet::only(state), std::iter::repeat_n(any, places.len() - 1), false, state);
        }
        let (mut builder, moves) = (Builder::new(states, places), std::mem::take(&mut self.transitions));
        let root = self.node(&mut builder, states, 0, &moves)?;
        Some(builder.finish(root))
    }

    fn set_number(&mut self, set: StateSet) -> SetNumber {
        *self.sets.entry(set).or_insert_with(|| {
            self.members.push(set.states().collect());
            self.members.len() as SetNumber - 1
        })
    }

    fn number(&mut self, remainder: Remainder) -> RemainderNumber {
        *self.numbers.entry(remainder).or_insert_with_key(|remainder| {
            /// Making one takes about as long as handling so many.
            const COST: usize = 32;
            self.work += COST;
            self.remainders.push(remainder.clone());
            self.moves.push(None);
            self.remainders.len() as RemainderNumber - 1
        })
    }

    fn moves_of(&mut self, number: RemainderNumber) -> Rc<[Move]> {
        if let Some(moves) = &self.moves[number as usize] {
            return moves.clone();
        }
        let whole = self.remainders[number as usize].clone();
        let is_choice = |&index: &usize| index == 0 || whole.in_any_order && whole.sets[index] != whole.sets[index - 1];
        let take = |index: usize| {
            let mut rest = whole.clone();
            (rest.sets.remove(index), self.number(rest))
        };
        let moves: Rc<[_]> = (0..whole.sets.len()).filter(is_choice).map(take).collect();
        self.moves[number as usize].insert(moves).clone()
    }

    /// The node that reads the cell at that `depth`, given the `moves` of the transitions that still match.
    fn node(&mut self, builder: &mut Builder, states: usize, depth: usize, moves: &[Move]) -> Option<u16> {
        // For each state: what remains, up to the first remainder that is sure to match.
        let mut lists = vec![(Vec::new(), false); states];
        for &(set, rest) in moves {
            let is_sure =
                self.remainders[rest as usize].sets.iter().all(|&set| self.members[set as usize].len() == states);
            self.work += self.members[set as usize].len();
            for &state in &self.members[set as usize] {
                if let (list, is_closed @ false) = &mut lists[usize::from(state)] {
                    list.push(rest);
                    *is_closed = is_sure;
                }
            }
            if self.work > MOST_WORK {
                return None;
            }
        }
        let children = lists.into_iter().map(|(list, _)| self.child(builder, states, depth + 1, list));
        let children = children.collect::<Option<_>>()?;
        builder.node(depth, children).ok()
    }

    fn child(
        &mut self,
        builder: &mut Builder,
        states: usize,
        depth: usize,
        mut list: Vec<RemainderNumber>,
    ) -> Option<u16> {
        let next_state = |number: RemainderNumber| self.remainders[number as usize].next_state;
        if self.remainders[list[0] as usize].sets.is_empty() {
            return Some(next_state(list[0]).into());
        }
        // Those just before the sure one that agree with it add nothing, and order counts only between outcomes.
        let sure = list[list.len() - 1];
        while list.pop_if(|&mut last| next_state(last) == next_state(sure)).is_some() {}
        list.chunk_by_mut(|&a, &b| next_state(a) == next_state(b)).for_each(<[_]>::sort_unstable);
        list.dedup();
        list.push(sure);
        if let Some(&node) = self.nodes.get(&list) {
            return Some(node);
        }
        let mut moves = Vec::new();
        list.iter().for_each(|&number| moves.extend_from_slice(&self.moves_of(number)));
        self.work += 4 * (list.len() + states);
        let node = self.node(builder, states, depth, &moves)?;
        self.nodes.insert(list, node);
        Some(node)
    }
}
