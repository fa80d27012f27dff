//! Larger than Life, against sums taken cell by cell.

use std::rc::Rc;

use proptest::prelude::*;
use teralife::{
    Annotation, Backend, Behaviour, Edges, Fill, Pattern, Point, Rect, Rule, Size, Soup, Topology, identify,
};

use crate::engines::{Turn, assert_runs_like};
use crate::golly::{in_golly, shape};
use crate::reference::{Law, Reference, aged, annotated};
use crate::support::*;

#[derive(Clone, Debug)]
struct Ranged {
    range: i64,
    letter: char,
    /// For `@` and `W`, in reading order.
    listed: Vec<i64>,
    /// Only for `W`. Empty if only state 1 counts.
    of_states: Vec<i64>,
    is_triangular: bool,
    states: u16,
    has_history: bool,
    /// As shares of the highest count.
    birth: Vec<(f64, f64)>,
    survival: Vec<(f64, f64)>,
}

impl Ranged {
    /// Golly's manual draws these. The centre is left out, except by weights.
    fn weight(&self, x: i64, y: i64) -> i64 {
        let (r, [near, far]) = (self.range, [x.abs().min(y.abs()), x.abs().max(y.abs())]);
        i64::from(match self.letter {
            'L' => far > 0 && y.abs() <= r && x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y },
            _ if far > r => false,
            'W' => return self.listed[((y + r) * (2 * r + 1) + x + r) as usize],
            'G' => return (r + 1 - near) * (r + 1 - far),
            _ if far == 0 => false,
            '@' => self.listed[((y + r) * (2 * r + 1) + x + r) as usize] > 0,
            'N' => near + far <= r,
            'C' => (x as f64).hypot(y as f64) < r as f64 + 0.5,
            '2' => near * near + far * far <= r * r,
            'B' | 'D' => (near + far) % 2 == i64::from(self.letter == 'B'),
            '+' => near == 0,
            'X' => near == far,
            '*' => near == 0 || near == far,
            '#' => near == 1 || far == 1,
            'H' => x * y >= 0 || near + far <= r,
            'A' => near == 0 || x == y,
            '3' => near == 0 && x + y < 0 || x == y && x > 0,
            _ => true,
        })
    }

    fn weights(&self) -> Vec<(Point, i64)> {
        let places = Rect::new(Point::default(), 1, 1).grown(2 * self.range).points();
        places.map(|place| (place, self.weight(place.x, place.y))).filter(|&(_, weight)| weight != 0).collect()
    }

    fn counts(&self) -> [Vec<(i64, i64)>; 2] {
        let most = self.weights().iter().map(|(_, weight)| weight.max(&0)).sum::<i64>()
            * self.of_states.iter().max().unwrap_or(&1);
        let run = |&(start, length): &(f64, f64)| {
            ((start * most as f64) as i64, ((start + length).min(1.0) * most as f64) as i64)
        };
        [&self.birth, &self.survival].map(|runs| runs.iter().map(run).collect())
    }

    fn rule(&self) -> Option<Rule> {
        let list = |runs: Vec<(i64, i64)>| {
            Vec::from_iter(runs.iter().map(|(first, last)| format!("{first}-{last}"))).join(",")
        };
        let [birth, survival] = self.counts().map(list);
        let mut bits: Vec<_> = self.listed.iter().map(|&weight| u8::from(weight > 0)).collect();
        bits.remove(bits.len() / 2);
        let mut listing: String = match self.letter {
            'W' => self
                .listed
                .iter()
                .map(|&weight| format!("{:02x}", weight.abs() + 128 * i64::from(weight < 0)))
                .collect(),
            '@' => {
                bits.chunks(4).map(|bits| format!("{:x}", bits.iter().fold(0, |digit, bit| 2 * digit + bit))).collect()
            }
            _ => String::new(),
        };
        listing.extend((!self.of_states.is_empty()).then_some(','));
        listing.extend(self.of_states.iter().map(|weight| format!("{weight:x}")));
        listing.extend((self.is_triangular && self.letter != 'L').then_some('L'));
        let text = format!("R{},C{},S{survival},B{birth},N{}{listing}", self.range, self.states, self.letter);
        match text.parse::<Rule>() {
            Err(error) if error.to_string().contains("empty space") => None,
            rule => rule.unwrap().with_annotation(self.has_history.then_some(Annotation::History)).ok(),
        }
    }

    fn law(self, topology: Topology) -> Law {
        let (weights, counts) = (self.weights(), self.counts());
        let corner = topology.sides().map(|side| i64::from(side / 2)).into_iter().sum::<i64>();
        Rc::new(move |at, place, generation| {
            let value = |state: u8| self.of_states.get(usize::from(state)).copied().unwrap_or((state == 1).into());
            let down = if self.is_triangular && (place.x + place.y + corner) % 2 != 0 { -1 } else { 1 };
            let lives = |state_at: &dyn Fn(Point) -> u8| {
                let count: i64 = weights.iter().map(|&(step, weight)| weight * value(state_at(step))).sum();
                counts[usize::from(state_at(Point::default()) == 1)]
                    .iter()
                    .any(|&(first, last)| (first..=last).contains(&count))
            };
            // Under B0, the cells are those that differ from the background.
            let background = |generation: u64| lives(&|_| 0) && (lives(&|_| 1) || generation % 2 == 1);
            let (flip, mask) = (u8::from(background(generation)), if self.has_history { 1 } else { 255 });
            let lives = lives(&|step| at(step.x, down * step.y) & mask ^ flip) != background(generation + 1);
            if self.has_history { annotated(at(0, 0), lives, &[]) } else { aged(at(0, 0), lives, self.states) }
        })
    }
}

fn any_ranged(letters: &'static str) -> impl Strategy<Value = Ranged> {
    let runs = |least: f64| prop::collection::vec((least..0.5, 0.0..0.3), 1..4);
    let shape = (prop::sample::select(Vec::from_iter(letters.chars())), prop_oneof![3 => 1i64..5, 1 => 5i64..10]);
    let (listed, of_states) = (prop::collection::vec(-20i64..100, 361), prop::collection::vec(0i64..16, 9));
    let states = prop_oneof![Just(2), Just(2), 3u16..10];
    (shape, listed, of_states, states, any::<[u8; 4]>(), runs(0.1), runs(0.0)).prop_map(
        |((letter, range), mut listed, mut of_states, states, dice, mut birth, survival)| {
            listed.truncate((2 * range as usize + 1).pow(2));
            listed.iter_mut().filter(|_| letter == '@').for_each(|weight| *weight -= 40);
            of_states.truncate(if letter == 'W' && dice[0] < 128 { states.into() } else { 0 });
            birth.extend((states == 2 && dice[1] < 40).then_some((0.0, 0.05)));
            let is_triangular = letter == 'L' || "@W".contains(letter) && dice[2] < 80;
            let has_history = states == 2 && dice[3] < 50;
            Ranged { range, letter, listed, of_states, is_triangular, states, has_history, birth, survival }
        },
    )
}

/// A few generations of a patch at a corner of the world, and then of a block drawn somewhere else.
fn assert_follows(ranged: Ranged, topology: Topology, seed: u64, backend: &Backend) {
    let Some(rule) = ranged.rule() else { return };
    let mut pattern = soup(rule, topology, seed);
    let corner = pattern.cells.bounds().map_or(Point::default(), |bounds| bounds.min);
    pattern.cells = pattern.cells.cropped(Rect::new(corner, 30, 24));
    if let Err(error) = pattern.validate() {
        return assert!(error.to_string().contains("twice the range"), "{error}");
    }
    let block = Rect::new(Point::new(104, 122), 7, 9).points().map(|cell| (cell, 1)).collect();
    let turns: [Turn; 3] = [(vec![], 1), (vec![], 2), (block, 2)];
    assert_runs_like(on_tiles(pattern.clone(), backend), Reference::under(ranged.law(topology), &pattern), &turns);
}

const LETTERS: &str = "MMMNC2BD+X*#HA3LG@WW";

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_cpu_runs_any_neighbourhood_on_any_world(ranged in any_ranged(LETTERS), topology in any_topology(), seed: u64) {
        assert_follows(ranged, topology, seed, &Backend::Cpu);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_gpu_runs_any_neighbourhood_on_any_world(ranged in any_ranged(LETTERS), topology in any_topology(), seed: u64) {
        assert_follows(ranged, topology, seed, &Backend::gpu(gpu()));
    }

    /// Debian's bgolly has only this notation, and three neighbourhoods.
    #[test]
    fn golly_agrees(letter in "[MNC]", range in 1u32..24, middle in 0..2, states in 0..6, grid in 0usize..3, seed: u64) {
        let count = |share: u32| 1 + (if letter == "N" { 2 } else { 3 }) * range * range * share / 100;
        let (survival, birth) = (format!("{}..{}", count(25), count(60)), format!("{}..{}", count(30), count(50)));
        let text = format!("R{range},C{states},M{middle},S{survival},B{birth},N{letter}{}", ["", ":T230,97", ":P61,260"][grid]);
        let (rule, topology) = Topology::parse_rule(&text).unwrap();
        let mut pattern = soup(rule, topology.unwrap_or(Topology::Grid(Size::new(90, 70).unwrap(), Edges::Dead)), seed);
        pattern.topology = topology.unwrap_or_default();
        let theirs = in_golly(&pattern, "rle", 12);
        prop_assert_eq!(theirs.rule, rule);
        prop_assert!(shape(theirs) == shape(after(&pattern, &Backend::Cpu, 12)));
    }
}

#[test]
fn ranges_that_outgrow_a_tile_agree_with_golly() {
    // On each side of where the CPU changes the width of its lanes.
    for (letter, range, side, edges) in [
        ('M', 63, 400, None),
        ('M', 64, 400, Some(Edges::Dead)),
        ('M', 127, 500, Some(Edges::Wrap)),
        ('M', 128, 500, None),
        ('M', 500, 1100, Some(Edges::Dead)),
        ('N', 190, 500, None),
    ] {
        let half = if letter == 'M' { 2 * range * (range + 1) } else { range * (range + 1) };
        let rule = format!("R{range},C0,M1,S{}..{half},B{}..{half},N{letter}", half / 2, half / 4).parse().unwrap();
        let pattern =
            Soup { rule, edges, fill: Fill::Density(0.5), seed: 1 }.pattern(Size::new(side, side).unwrap()).unwrap();
        let theirs = shape(in_golly(&pattern, "rle", 2));
        assert!(theirs.len() > 1000, "{rule} died out");
        for backend in backends() {
            assert!(shape(after(&pattern, &backend, 2)) == theirs, "{rule}");
        }
    }
}

#[test]
fn bugs_fly_alike_on_both_backends_while_the_world_grows_shrinks_and_sleeps() {
    for suffix in ["", ":T0,140", ":K300*,260"] {
        let topology = Topology::parse_rule(&format!("Life{suffix}")).unwrap().1.unwrap_or_default();
        let pattern = Pattern { topology, ..built_in("bosco") };
        let [cpu, gpu] = backends().map(|backend| after(&pattern, &backend, 500));
        assert!(cpu == gpu && (!cpu.cells.is_empty() || !suffix.is_empty()), "{suffix}");
    }
    let pattern = built_in("bosco");
    assert!(shape(after(&pattern, &Backend::Cpu, 1200)) == shape(in_golly(&pattern, "rle", 1200)));
}

#[test]
fn a_settled_world_costs_nothing() {
    let soup = Soup { rule: "Majority".parse().unwrap(), fill: Fill::Density(0.5), seed: 2, edges: Some(Edges::Wrap) };
    let pattern = soup.pattern(Size::new(150, 140).unwrap()).unwrap();
    let Behaviour::Repeats { after: settled, period: 1, .. } =
        identify(&pattern, 2000, &Backend::Cpu, || true).unwrap()
    else {
        panic!("it does not settle")
    };
    for backend in backends() {
        assert!(after(&pattern, &backend, 1 << 50).cells == after(&pattern, &Backend::Cpu, settled).cells);
    }
}
