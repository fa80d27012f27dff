//! What becomes of a cell with more than two states, once a circuit has said whether it would be alive.

use super::{Around, Gates, MIDDLE, choose, never};
use crate::rule::Neighbourhood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// There are only two states.
    None,
    /// Generations: only state 1 is alive. A cell that fails to survive counts up to the `last` state and then
    /// clears, and nothing is born there meanwhile.
    Ageing { last: u8 },
    /// Odd states are alive. Walls kill the cells that they are neighbours of, if there is a neighbourhood.
    History(Option<Neighbourhood>),
    Super(Neighbourhood),
}

impl Sequel {
    /// The cells in one `place` that count as alive.
    #[inline(always)]
    pub fn alive<B: Gates>(self, cells: &impl Around<B>, place: usize) -> B {
        let mut alive = cells.get(place, 0);
        if let Self::Ageing { last } = self {
            for bitplane in 1..bits_in(last) {
                alive = alive & !cells.get(place, bitplane);
            }
        }
        alive
    }

    /// Roughly, for each word.
    pub fn gates(self) -> usize {
        match self {
            Self::None => 0,
            Self::Ageing { last } => 7 * bits_in(last),
            Self::History(_) => 30,
            Self::Super(_) => 400,
        }
    }
}

#[inline(always)]
pub fn bits_in(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// Adds one to the states that move on, a bitplane at a time.
pub struct Ageing<B> {
    carry: B,
    clears: B,
}

impl<B: Gates> Ageing<B> {
    #[inline(always)]
    pub fn new(cells: &impl Around<B>, last: u8, by_rule: B) -> Self {
        let (mut dying, mut clears) = (never(by_rule), !never(by_rule));
        for bitplane in 0..bits_in(last) {
            let bits = cells.get(MIDDLE, bitplane);
            dying = if bitplane > 0 { dying | bits } else { dying };
            // No state is above the last, so having all its bits is enough.
            clears = if last >> bitplane & 1 == 1 { clears & bits } else { clears };
        }
        Self { carry: dying | cells.get(MIDDLE, 0) ^ by_rule, clears }
    }

    /// Takes the bitplanes lowest first.
    #[inline(always)]
    pub fn next(&mut self, bits: B) -> B {
        let sum = bits ^ self.carry;
        self.carry = self.carry & bits;
        sum & !self.clears
    }
}

/// The states of some cells, a bit at a time.
#[derive(Clone, Copy)]
struct States<B, const BITS: usize>([B; BITS]);

impl<B: Gates, const BITS: usize> States<B, BITS> {
    #[inline(always)]
    fn at(cells: &impl Around<B>, place: usize) -> Self {
        let mut bits = [cells.get(place, 0); BITS];
        for (bitplane, bits) in bits.iter_mut().enumerate() {
            *bits = cells.get(place, bitplane);
        }
        Self(bits)
    }

    #[inline(always)]
    fn is(self, state: u8) -> B {
        let mut is = !never(self.0[0]);
        // From the top, so that tests for nearby states share their first gates.
        for bit in (0..BITS).rev() {
            is = is & if state >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        }
        is
    }

    #[inline(always)]
    fn set(&mut self, cells: B, state: u8) {
        for (bit, bits) in self.0.iter_mut().enumerate() {
            *bits = if state >> bit & 1 == 1 { *bits | cells } else { *bits & !cells };
        }
    }
}

/// Whether `$test` holds for the states of any neighbour. Masks leave out those that a neighbourhood lacks.
macro_rules! any_neighbour {
    ($cells:expr, $masks:expr, $states:ident => $test:expr) => {{
        let [edges, falling, rising] = $masks;
        macro_rules! at {
            ($place:expr) => {{
                let $states = States::at($cells, $place);
                $test
            }};
        }
        edges & (at!(1) | at!(7) | at!(3) | at!(5)) | falling & (at!(0) | at!(8)) | rising & (at!(2) | at!(6))
    }};
}

/// Whether the edges are neighbours, the north-west and south-east corners, and the other two corners.
#[inline(always)]
pub fn masks<B: Gates>(neighbourhood: Option<Neighbourhood>, any: B) -> [B; 3] {
    let (no, yes) = (never(any), !never(any));
    match neighbourhood {
        None => [no, no, no],
        Some(Neighbourhood::VonNeumann) => [yes, no, no],
        Some(Neighbourhood::Hexagonal) => [yes, yes, no],
        Some(Neighbourhood::Moore) => [yes, yes, yes],
    }
}

/// The next state under History. 1 leaves 2 behind. 3 and 4 are a mark, alive and dead, and 5 is a mark that has
/// never died. 6 is a wall.
#[inline(always)]
pub fn history<B: Gates>(cells: &impl Around<B>, masks: [B; 3], by_rule: B) -> [B; 3] {
    let States([odd, two, four]) = States::at(cells, MIDDLE);
    let (is_wall, is_marked) = (four & two, choose(two, four, odd));
    let is_beside_wall = any_neighbour!(cells, masks, states => {
        let States([_, two, four]) = states;
        four & two
    });
    let alive = by_rule & !(is_wall | odd & is_beside_wall);
    let becomes_three = is_marked & alive & !(four & odd);
    let becomes_two = !is_marked & !alive & (odd | two);
    [alive, becomes_three | becomes_two, is_wall | is_marked ^ becomes_three]
}

/// The next state under Super, which adds to History. 7 and 8 are a mark that ends trails, and 9 and 11 leave
/// 10 and 12 behind. The odd states from 13 leave nothing, and the even ones from 14 are labels.
#[inline(always)]
pub fn super_history<B: Gates>(cells: &impl Around<B>, masks: [B; 3], by_rule: B) -> [B; 5] {
    let was = States::<B, 5>::at(cells, MIDDLE);
    macro_rules! beside {
        ($state:expr) => {
            any_neighbour!(cells, masks, states => States::<B, 5>::is(states, $state))
        };
    }
    let (odd, mut next) = (was.0[0], was);

    let (dead, beside_wall) = (!odd & !by_rule, beside!(6));
    let wakes_labels = any_neighbour!(cells, masks, states => States::<B, 5>::is_alive(states)) | beside!(14);
    next.set(dead & was.is(14), 0);
    next.set(dead & was.is(16) & wakes_labels, 14);
    next.set(dead & was.is(18) & beside!(22), 22);
    next.set(dead & (was.is(20) & beside!(18) | was.is(24) & (wakes_labels | beside!(18))), 18);
    next.set(dead & was.is(22) & beside!(20), 20);

    let born = !odd & by_rule & !was.is(6);
    let inherited = inherited(cells, masks);
    for (bits, inherited) in next.0.iter_mut().zip(inherited.0) {
        *bits = choose(born, *bits, inherited);
    }
    next.set(born & was.is(4), 3);
    next.set(born & was.is(8), 7);

    let dies = odd & (!by_rule | beside_wall);
    next.set(dies, 0);
    for (from, to) in [(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12)] {
        next.set(dies & was.is(from), to);
    }
    let [_, two, four, eight, sixteen] = was.0;
    next.set(beside_wall & (was.is(7) | was.is(8) | sixteen | eight & four & two), 0);
    next.0
}

impl<B: Gates> States<B, 5> {
    #[inline(always)]
    fn is_alive(self) -> B {
        self.0[0]
    }

    /// The odd states from 13.
    #[inline(always)]
    fn leaves_no_trail(self) -> B {
        self.0[0] & (self.0[4] | self.0[3] & self.0[2])
    }
}

/// The state that a newborn cell takes from its live neighbours under Super.
#[inline(always)]
fn inherited<B: Gates>(cells: &impl Around<B>, masks: [B; 3]) -> States<B, 5> {
    macro_rules! any {
        ($states:ident => $test:expr) => {
            any_neighbour!(cells, masks, states => {
                let $states: States<B, 5> = states;
                $test
            })
        };
    }
    let (three, seven, nine, eleven) = (any!(s => s.is(3)), any!(s => s.is(7)), any!(s => s.is(9)), any!(s => s.is(11)));
    let (plain, trailless) = (any!(s => s.is(1) | s.is(5)), any!(s => s.leaves_no_trail()));
    let (no, mut state) = (never(plain), States([never(plain); 5]));
    // The neighbours that leave no trail agree unless some bit is set in one and clear in another.
    let (mut common, mut disagree) = ([!no; 5], no);
    for (bit, common) in common.iter_mut().enumerate().skip(1) {
        *common = any!(s => s.leaves_no_trail() & s.0[bit]);
        disagree = disagree | *common & any!(s => s.leaves_no_trail() & !s.0[bit]);
    }
    state.set(!no, 1);
    state.set(!(plain | three | trailless) & nine & !eleven, 9);
    state.set(!(plain | three | trailless) & eleven & !nine, 11);
    let has_no_trail = !(plain | nine | eleven);
    state.set(has_no_trail & !three & (seven | trailless), 13);
    let follows = has_no_trail & !seven & trailless & !disagree;
    for (bits, common) in state.0.iter_mut().zip(common) {
        *bits = choose(follows, *bits, common);
    }
    state
}
