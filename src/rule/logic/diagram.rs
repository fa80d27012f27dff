//! Decision diagrams, for lopsided rules and small rule tables.

use rustc_hash::FxHashMap;

use super::{Around, Gates, choose, each_word};
use crate::rule::decisions::Decisions;
use crate::rule::truth::{FULL, Truth};

/// Beyond about this many, looking cells up one by one is as fast, and a shader takes long to compile.
const MOST_SIGNALS: usize = 160;

/// A place in the 3 x 3 block, and a bitplane.
type Input = (usize, usize);

/// Signal 0 is never set and signal 1 always is. Each choice makes the next signal by picking one of four
/// earlier ones: the one at index `first + 2 * second`, for two inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    /// Two inputs, and the choices that go by them. An input by itself stands twice.
    layers: Vec<([Input; 2], Vec<[u8; 4]>)>,
    /// The signal for each bitplane of the next state.
    pub results: Vec<u8>,
}

impl Diagram {
    pub fn signals(&self) -> usize {
        2 + self.layers.iter().map(|(_, choices)| choices.len()).sum::<usize>()
    }

    /// Roughly, for each word, once the constant signals are folded away.
    pub fn gates(&self) -> usize {
        5 * self.signals()
    }

    /// The order of the cells decides the size, so swap pairs of them for as long as that helps.
    pub fn smallest(truth: &Truth) -> Self {
        let mut order: [usize; 9] = std::array::from_fn(|cell| cell);
        let mut best = Self::in_order(truth, order);
        loop {
            let before = best.signals();
            for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
                order.swap(a, b);
                match Self::in_order(truth, order) {
                    smaller if smaller.signals() < best.signals() => best = smaller,
                    _ => order.swap(a, b),
                }
            }
            if best.signals() == before {
                return best;
            }
        }
    }

    fn in_order(truth: &Truth, order: [usize; 9]) -> Self {
        let block = |index: u16| (0..9).map(|bit| (index >> bit & 1) << (8 - order[bit])).sum();
        let values = (0..=FULL).map(|index| u8::from(truth.get(block(index)))).collect();
        let mut diagram = Self::default();
        diagram.results = diagram.decide(&order.map(|place| (place, 0)), values).expect("nine cells make 59 signals");
        diagram
    }

    /// For a table whose states take so many `bitplanes`, unless that makes too many signals.
    pub fn of_table(decisions: &Decisions, bitplanes: usize) -> Option<Self> {
        let (mut diagram, states) = (Self::default(), decisions.states);
        // For each node of the level below, the signal for each bit of its outcome.
        let mut below: Vec<u8> =
            (0..states).flat_map(|state| (0..bitplanes).map(move |bit| (state >> bit & 1) as u8)).collect();
        for level in decisions.levels.iter().rev() {
            let mut options = Vec::new();
            for children in level.children.chunks(states) {
                for bit in 0..bitplanes {
                    // A code that is no state acts like the one without its top bit, which saves a choice.
                    let state = |code: usize| if code < states { code } else { code - (1 << (bitplanes - 1)) };
                    options.extend(
                        (0..1 << bitplanes).map(|code| below[usize::from(children[state(code)]) * bitplanes + bit]),
                    );
                }
            }
            below = diagram.decide(&Vec::from_iter((0..bitplanes).map(|bit| (level.place, bit))), options)?;
        }
        Some(Self { results: below, ..diagram })
    }

    /// Adds the layers that pick one from each run of `options`, by `inputs` as a binary number, lowest first.
    fn decide(&mut self, inputs: &[Input], mut options: Vec<u8>) -> Option<Vec<u8>> {
        for inputs in inputs.chunks(2) {
            let (mut choices, mut known, first) = (Vec::new(), FxHashMap::default(), self.signals());
            let choose = |options: &[u8]| match std::array::from_fn(|index| options[index % options.len()]) {
                choice if choice == [options[0]; 4] => Some(options[0]),
                choice => {
                    let signal = *known.entry(choice).or_insert_with(|| {
                        choices.push(choice);
                        first + choices.len() - 1
                    });
                    (signal < MOST_SIGNALS).then_some(signal as u8)
                }
            };
            options = options.chunks(1 << inputs.len()).map(choose).collect::<Option<_>>()?;
            self.layers.extend((!choices.is_empty()).then_some(([inputs[0], inputs[inputs.len() - 1]], choices)));
        }
        Some(options)
    }

    /// Works out the `signals` after the first two, which the caller has set.
    #[inline(always)]
    pub fn evaluate<B: Gates>(&self, cells: &impl Around<B>, signals: &mut [B]) {
        let mut known = 2;
        for ([first, second], choices) in &self.layers {
            let (is_single, (earlier, later)) = (first == second, signals.split_at_mut(known));
            let (first, second) = (cells.get(first.0, first.1), cells.get(second.0, second.1));
            for (signal, choice) in later.iter_mut().zip(choices) {
                let [a, b, c, d] = each_word!(index => &earlier[usize::from(choice[index])]);
                let lower = choose(first, *a, *b);
                *signal = if is_single { lower } else { choose(second, lower, choose(first, *c, *d)) };
            }
            known += choices.len();
        }
    }
}
