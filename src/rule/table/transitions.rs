//! Reads a `@TABLE` section: a list of transitions, of which the first that matches a cell counts.

use rustc_hash::FxHashMap;

use super::compile::{Compiler, StateSet};
use super::{Flaw, Law, Line, parse_state};
use crate::error::excerpt;
use crate::rule::Neighbourhood;

/// After bound variables and rotations have been spelled out.
const MOST_TRANSITIONS: usize = 1 << 20;

struct Layout {
    name: &'static str,
    neighbourhood: Neighbourhood,
    /// The centre and then the ring of neighbours, as places in reading order.
    places: &'static [usize],
    /// Besides `none` and `permute`: each one's name, its turns of the ring, and whether it reflects.
    symmetries: &'static [(&'static str, usize, bool)],
}

#[rustfmt::skip]
const LAYOUTS: [Layout; 4] = [
    Layout { name: "vonNeumann", neighbourhood: Neighbourhood::VonNeumann, places: &[4, 1, 5, 7, 3],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)] },
    Layout { name: "Moore", neighbourhood: Neighbourhood::Moore, places: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[("rotate4", 4, false), ("rotate8", 8, false), ("rotate4reflect", 4, true),
            ("rotate8reflect", 8, true), ("reflect_horizontal", 1, true)] },
    Layout { name: "hexagonal", neighbourhood: Neighbourhood::Hexagonal, places: &[4, 1, 5, 8, 7, 3, 0],
        symmetries: &[("rotate2", 2, false), ("rotate3", 3, false), ("rotate6", 6, false), ("rotate6reflect", 6, true)] },
    Layout { name: "oneDimensional", neighbourhood: Neighbourhood::Moore, places: &[4, 3, 5],
        symmetries: &[("reflect", 2, false)] },
];

#[derive(Default)]
struct Reader<'a> {
    states: Option<usize>,
    layout: Option<&'static Layout>,
    /// The orders in which a transition's ring is also taken. There are none for `permute`.
    orders: Option<Vec<Vec<usize>>>,
    variables: FxHashMap<&'a str, StateSet>,
    compiler: Compiler,
    transitions: usize,
}

pub fn read(start: usize, lines: &[Line]) -> Result<(Law, Neighbourhood), Flaw> {
    let mut reader = Reader::default();
    for &(line, text) in lines {
        reader.read_line(text).map_err(|cause| Flaw { line, cause })?;
    }
    let finish = |reader: Reader| {
        let (states, layout) = reader.settings()?;
        Ok((reader.compiler.finish(states, layout.places)?, layout.neighbourhood))
    };
    finish(reader).map_err(|cause| Flaw { line: start, cause })
}

impl<'a> Reader<'a> {
    fn settings(&self) -> Result<(usize, &'static Layout), String> {
        let settings = self.states.zip(self.layout).filter(|_| self.orders.is_some());
        settings.ok_or_else(|| "a table starts with the lines n_states:, neighborhood: and symmetries:".into())
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), String> {
        if let Some((key, value)) = line.split_once(':') {
            return self.set(&key.trim().to_lowercase(), value.trim());
        }
        let (states, layout) = self.settings()?;
        match line.split_once(char::is_whitespace) {
            Some((keyword, definition)) if keyword.eq_ignore_ascii_case("var") => self.define(definition, states),
            _ => self.add_transition(line, states, layout.places.len()),
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        if self.transitions > 0 || !self.variables.is_empty() {
            return Err(format!("{} must come before the variables and transitions", excerpt(key)));
        }
        match key {
            "n_states" => {
                let states = value.parse().ok().filter(|states| (2..=256).contains(states));
                self.states = Some(states.ok_or("n_states must be from 2 to 256")?);
            }
            "neighborhood" | "neighbourhood" => {
                let layout = LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(value));
                let names = LAYOUTS.map(|layout| layout.name).join(", ");
                self.layout = Some(layout.ok_or_else(|| format!("the neighborhood must be one of {names}"))?);
                self.orders = None;
            }
            "symmetries" => {
                let layout = self.layout.ok_or("the neighborhood must come before the symmetries")?;
                self.orders = Some(layout.orders(&value.to_lowercase())?);
            }
            _ => return Err(format!("a table has no setting \"{}\"", excerpt(key))),
        }
        Ok(())
    }

    fn define(&mut self, definition: &'a str, states: usize) -> Result<(), String> {
        let mut words = definition.split(['=', '{', '}', ',', ' ', '\t']).filter(|word| !word.is_empty());
        let (name, mut set) = (words.next(), StateSet::default());
        for word in words {
            set = set.union(self.states_for(word, states)?);
        }
        let name = name.filter(|_| set.len() > 0).ok_or("a variable is written var a={0,1,2}")?;
        self.variables.insert(name, set);
        Ok(())
    }

    fn states_for(&self, word: &str, states: usize) -> Result<StateSet, String> {
        self.variables.get(word).map_or_else(|| parse_state(word, states).map(StateSet::only), |&set| Ok(set))
    }

    fn add_transition(&mut self, line: &str, states: usize, inputs: usize) -> Result<(), String> {
        let mut words: Vec<&str> = line.split([',', ' ', '\t']).filter(|word| !word.is_empty()).collect();
        // With few states, the commas may be left out.
        if let Some(&digits) = words.first().filter(|word| states <= 10 && !line.contains(',') && word.len() > inputs) {
            words = digits.split_inclusive(|_| true).collect();
        }
        if words.len() <= inputs {
            return Err(format!("a transition here has {} entries, and this has {}", inputs + 1, words.len()));
        }
        let words = &words[..=inputs];
        let mut sets = words.iter().map(|word| self.states_for(word, states)).collect::<Result<Vec<_>, _>>()?;
        // A variable that stands twice has the same value in both places.
        let places_of = |first: usize| Vec::from_iter((0..=inputs).filter(|&place| words[place] == words[first]));
        let bound: Vec<(Vec<usize>, Vec<u8>)> = (0..=inputs)
            .map(|first| (first, places_of(first)))
            .filter(|(first, places)| places.len() > 1 && places[0] == *first)
            .map(|(first, places)| (places, sets[first].states().collect()))
            .collect();
        if sets[inputs].len() > 1 && places_of(inputs).len() == 1 {
            return Err("the new state must be a number, or a variable that also stands among the old ones".into());
        }
        let orders = self.orders.as_deref().unwrap_or_default();
        let choices = bound.iter().fold(1, |count: usize, (_, values)| count.saturating_mul(values.len()));
        self.transitions = self.transitions.saturating_add(choices.saturating_mul(orders.len().max(1)));
        if self.transitions > MOST_TRANSITIONS {
            return Err(format!("the table expands past the limit of {MOST_TRANSITIONS} transitions"));
        }
        for mut choice in 0..choices {
            for (places, values) in &bound {
                places.iter().for_each(|&place| sets[place] = StateSet::only(values[choice % values.len()]));
                choice /= values.len();
            }
            let (ring, next) = (&sets[1..inputs], sets[inputs].states().next().unwrap_or(0));
            if orders.is_empty() {
                self.compiler.add(sets[0], ring.iter().copied(), true, next);
            }
            for order in orders {
                self.compiler.add(sets[0], order.iter().map(|&index| ring[index]), false, next);
            }
        }
        Ok(())
    }
}

impl Layout {
    fn orders(&self, symmetry: &str) -> Result<Vec<Vec<usize>>, String> {
        let (turns, reflects) = match (symmetry, self.symmetries.iter().find(|(name, ..)| *name == symmetry)) {
            ("permute", _) => return Ok(Vec::new()),
            ("none", _) => (1, false),
            (_, Some(&(_, turns, reflects))) => (turns, reflects),
            (_, None) => {
                let names: Vec<_> = self.symmetries.iter().map(|(name, ..)| *name).collect();
                return Err(format!("the symmetries of {} are none, {} and permute", self.name, names.join(", ")));
            }
        };
        let ring = self.places.len() - 1;
        let order = |start: usize, step: usize| (0..ring).map(|index| (start + step * index) % ring).collect();
        let steps = if reflects { vec![1, ring - 1] } else { vec![1] };
        Ok(steps.iter().flat_map(|&step| (0..turns).map(move |turn| order(turn * ring / turns, step))).collect())
    }
}
