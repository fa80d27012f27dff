//! A rule table as a list of transitions, of which the first that matches counts.
//!
//! It is far slower than a tree, and is for tables whose tree would be huge: a variable that is bound over
//! a hundred states, or a few transitions with many wildcards and symmetries, can be enough.

use super::logic::MIDDLE;

pub const LONGEST_CHECKLIST: usize = 1 << 17;

#[derive(Debug, PartialEq, Eq)]
pub struct Checklist {
    pub states: usize,
    /// The cells that it reads, from 0 to 8 in reading order.
    places: &'static [usize],
    /// For each 64 transitions, each of the places and each state: which of the transitions allow it there.
    allowed: Vec<u64>,
    next_states: Vec<u8>,
}

impl Checklist {
    pub fn new(states: usize, places: &'static [usize]) -> Self {
        Self { states, places, allowed: Vec::new(), next_states: Vec::new() }
    }

    /// Appends the transition that allows these states in each of the places. `None` if there are too many.
    pub fn add<'a>(&mut self, allowed: impl Iterator<Item = &'a [u8]>, next_state: u8) -> Option<()> {
        let (number, group_size) = (self.next_states.len(), self.places.len() * self.states);
        let start = number / 64 * group_size;
        self.allowed.resize(start + group_size, 0);
        for (masks, states) in self.allowed[start..].chunks_mut(self.states).zip(allowed) {
            states.iter().for_each(|&state| masks[usize::from(state)] |= 1 << (number % 64));
        }
        self.next_states.push(next_state);
        (number < LONGEST_CHECKLIST).then_some(())
    }

    pub fn next_state(&self, block: [u8; 9]) -> u8 {
        let matching = |group: &[u64]| {
            let allowing = |(index, &place): (usize, &usize)| group[index * self.states + usize::from(block[place])];
            self.places.iter().enumerate().map(allowing).fold(u64::MAX, |all, some| all & some)
        };
        let groups = self.allowed.chunks(self.places.len() * self.states).map(matching);
        let first = groups.zip(self.next_states.chunks(64)).find(|&(matching, _)| matching != 0);
        first.map_or(block[MIDDLE], |(matching, next_states)| next_states[matching.trailing_zeros() as usize])
    }
}
