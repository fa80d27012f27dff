//! The states of History and Super rules. The odd ones are alive.

use super::{Around, Gates, MIDDLE, choose, each_word, never};
use crate::rule::Neighbourhood;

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

/// The walls in one `place`, if no state is above 6.
#[inline(always)]
fn walls<B: Gates>(cells: &impl Around<B>, place: usize) -> B {
    cells.get(place, 1) & cells.get(place, 2)
}

/// The cells that have a wall among the neighbours that the [`masks`] pick.
#[inline(always)]
pub fn beside_walls<B: Gates>(cells: &impl Around<B>, [edges, falling, rising]: [B; 3]) -> B {
    edges & (walls(cells, 1) | walls(cells, 7) | walls(cells, 3) | walls(cells, 5))
        | falling & (walls(cells, 0) | walls(cells, 8))
        | rising & (walls(cells, 2) | walls(cells, 6))
}

/// The next state under History, given which cells live `by_rule`. 1 leaves 2 behind. 3 and 4 are a mark, alive
/// and dead, and 5 is a mark that has never died. 6 is a wall, which kills its neighbours.
#[inline(always)]
pub fn history<B: Gates>([odd, two, four]: [B; 3], is_beside_wall: B, by_rule: B) -> [B; 3] {
    let (is_wall, is_marked) = (four & two, choose(two, four, odd));
    let alive = by_rule & !(is_wall | odd & is_beside_wall);
    let becomes_three = is_marked & alive & !(four & odd);
    let becomes_two = !(is_marked | alive) & (odd | two);
    [alive, becomes_three | becomes_two, is_wall | is_marked ^ becomes_three]
}

/// States under Super, a bit at a time.
#[derive(Clone, Copy)]
struct States<B>([B; 5]);

impl<B: Gates> States<B> {
    #[inline(always)]
    fn at(cells: &impl Around<B>, place: usize) -> Self {
        let [a, b, c, d] = each_word!(bitplane => cells.get(place, bitplane));
        Self([a, b, c, d, cells.get(place, 4)])
    }

    #[inline(always)]
    fn is<const STATE: u8>(&self) -> B {
        let [a, b, c, d] = each_word!(bit => if STATE >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] });
        // From the top, so that tests for nearby states share their first gates.
        (if STATE >= 16 { self.0[4] } else { !self.0[4] }) & d & c & b & a
    }

    /// The odd states from 13.
    #[inline(always)]
    fn leaves_no_trail(&self) -> B {
        self.0[0] & (self.0[4] | self.0[3] & self.0[2])
    }

    #[inline(always)]
    fn set<const STATE: u8>(&mut self, cells: B) {
        for (bit, bits) in self.0.iter_mut().enumerate() {
            *bits = if STATE >> bit & 1 == 1 { *bits | cells } else { *bits & !cells };
        }
    }

    #[inline(always)]
    fn copy(&mut self, cells: B, from: &Self) {
        for bit in 0..5 {
            self.0[bit] = choose(cells, self.0[bit], from.0[bit]);
        }
    }
}

/// What a cell finds among its neighbours under Super.
struct Company<B> {
    wall: B,
    /// A live cell, or state 14.
    stir: B,
    /// States 18, 20 and 22.
    labels: [B; 3],
    /// State 1 or 5.
    plain: B,
    /// States 3, 7, 9 and 11.
    marked: [B; 4],
    /// For each bit but the lowest: a cell that leaves no trail and has it set, and one that has it clear.
    set: [B; 4],
    clear: [B; 4],
}

impl<B: Gates> Company<B> {
    #[inline(always)]
    fn of(cells: &impl Around<B>, neighbourhood: Neighbourhood) -> Self {
        let no = never(cells.get(MIDDLE, 0));
        let mut all =
            Self { wall: no, stir: no, labels: [no; 3], plain: no, marked: [no; 4], set: [no; 4], clear: [no; 4] };
        for place in neighbourhood.places() {
            let other = States::at(cells, place);
            let marked = [other.is::<3>(), other.is::<7>(), other.is::<9>(), other.is::<11>()];
            let ([a, b, c], trailless) = (all.labels, other.leaves_no_trail());
            all = Self {
                wall: all.wall | other.is::<6>(),
                stir: all.stir | other.0[0] | other.is::<14>(),
                labels: [a | other.is::<18>(), b | other.is::<20>(), c | other.is::<22>()],
                plain: all.plain | other.is::<1>() | other.is::<5>(),
                marked: each_word!(index => all.marked[index] | marked[index]),
                set: each_word!(bit => all.set[bit] | trailless & other.0[bit + 1]),
                clear: each_word!(bit => all.clear[bit] | trailless & !other.0[bit + 1]),
            };
        }
        all
    }

    /// The state that a newborn cell takes from its live neighbours.
    #[inline(always)]
    fn heir(&self) -> States<B> {
        let Self { plain, marked: [three, seven, nine, eleven], set: [a, b, c, d], clear, .. } = *self;
        let (no, trailless) = (never(plain), d | clear[3]);
        let disagree = a & clear[0] | b & clear[1] | c & clear[2] | d & clear[3];
        let (mut heir, has_no_trail) = (States([!no, no, no, no, no]), !(plain | nine | eleven));
        heir.set::<9>(!(plain | three | trailless) & nine & !eleven);
        heir.set::<11>(!(plain | three | trailless) & eleven & !nine);
        heir.set::<13>(has_no_trail & !three & (seven | trailless));
        heir.copy(has_no_trail & !seven & trailless & !disagree, &States([!no, a, b, c, d]));
        heir
    }
}

/// The cells in one `place` whose state is above 6. Far from those, Super is History.
#[inline(always)]
pub fn beyond_history<B: Gates>(cells: &impl Around<B>, place: usize) -> B {
    let States([odd, two, four, eight, sixteen]) = States::at(cells, place);
    odd & two & four | eight | sixteen
}

/// The next state under Super, which adds to History. 7 and 8 are a mark that ends trails, and 9 and 11 leave
/// 10 and 12 behind. The odd states from 13 leave nothing, and the even ones from 14 are labels.
#[inline(always)]
pub fn super_history<B: Gates>(cells: &impl Around<B>, neighbourhood: Neighbourhood, by_rule: B) -> [B; 5] {
    let (was, company) = (States::at(cells, MIDDLE), Company::of(cells, neighbourhood));
    let (States([odd, two, four, eight, sixteen]), mut next) = (was, was);

    let (stays_dead, [eighteen, twenty, twenty_two]) = (!(odd | by_rule), company.labels);
    next.set::<0>(stays_dead & was.is::<14>());
    next.set::<14>(stays_dead & was.is::<16>() & company.stir);
    next.set::<22>(stays_dead & was.is::<18>() & twenty_two);
    next.set::<18>(stays_dead & (was.is::<20>() & eighteen | was.is::<24>() & (company.stir | eighteen)));
    next.set::<20>(stays_dead & was.is::<22>() & twenty);

    let is_born = by_rule & !(odd | was.is::<6>());
    next.copy(is_born, &company.heir());
    next.set::<3>(is_born & was.is::<4>());
    next.set::<7>(is_born & was.is::<8>());

    let dies = odd & (!by_rule | company.wall);
    next.set::<0>(dies);
    next.set::<2>(dies & was.is::<1>());
    next.set::<4>(dies & (was.is::<3>() | was.is::<5>()));
    next.set::<8>(dies & was.is::<7>());
    next.set::<10>(dies & was.is::<9>());
    next.set::<12>(dies & was.is::<11>());
    next.set::<0>(company.wall & (was.is::<7>() | was.is::<8>() | sixteen | eight & four & two));
    next.0
}
