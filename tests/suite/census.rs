//! What is in a world, and how it ends.

use proptest::prelude::*;
use teralife::census::{Census, Fate, Identity, Kind, Outcome};
use teralife::{
    BUILT_IN, Backend, Behaviour, Bitmap, Edges, Fill, Pattern, Point, Rect, Rule, Size, Soup, Topology, Transform,
    identify,
};

use crate::support::{after, backends, built_in, seeded};

fn outcome(pattern: &Pattern) -> Outcome {
    Outcome::of(pattern, None, &Backend::Cpu, |_| true).unwrap()
}

fn counts(census: &Census) -> String {
    Vec::from_iter(census.entries.iter().map(|entry| format!("{} {}", entry.count(), entry.object.label()))).join(", ")
}

fn left_by(text: &str) -> String {
    counts(&outcome(&text.parse().unwrap()).census.unwrap())
}

fn identity(pattern: &Pattern) -> String {
    Identity::of(pattern, None, &Backend::Cpu, |_| true).unwrap().describe(pattern.generation)
}

/// Each of the patterns, moved by its step.
fn together(parts: &[(&str, (i64, i64))]) -> Pattern {
    let cells = parts
        .iter()
        .flat_map(|&(text, (x, y))| text.parse::<Pattern>().unwrap().cells.moved(Point::new(x, y)).to_cells());
    Pattern { cells: Bitmap::from_cells(cells).unwrap(), ..Pattern::default() }
}

const SOUTH_EAST: &str = "bo$2bo$3o!";
const SOUTH_WEST: &str = "bo$o$3o!";

#[test]
fn what_evolves_the_same_apart_is_split_and_nothing_else() {
    for (text, objects) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("3o$bo!", "4 blinker"),
        ("7o!", "4 beehive"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "1 pulsar"),
        ("2o$2o2$4o$o2bo!", "1 block on table"),
        ("2o$2o$2b2o$2b2o!", "1 beacon"),
        // These two fall apart only in three or four parts at once.
        ("xs32_bd0mk2sgz1785d0mq", "2 snake, 2 hook with tail, 1 block"),
        ("xs34_4aar0rq1e8gzx64260bd", "1 xs15_321e8gzxbd, 1 block, 1 snake, 1 hat"),
        ("rule = B3/S2-i34q\n3o$bo!", "1 xq5_27"),
    ] {
        assert_eq!(left_by(text), objects, "{text}");
    }
}

#[test]
fn methuselahs_settle_when_they_are_known_to() {
    let methuselahs = BUILT_IN.iter().filter_map(|pattern| {
        Some((pattern.name, pattern.about.strip_prefix("methuselah, settles at ")?.parse::<u64>().unwrap()))
    });
    for (name, generation) in methuselahs {
        assert!(matches!(outcome(&built_in(name)).fate, Fate::Settles { after, .. } if after == generation), "{name}");
    }
    for backend in backends() {
        let outcome = Outcome::of(&built_in("r-pentomino"), None, &backend, |_| true).unwrap();
        assert_eq!(counts(&outcome.census.unwrap()), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    }
    assert_eq!(identity(&built_in("acorn")), "settles at generation 5206, leaving 633 cells and 13 gliders");
    let later = Pattern { generation: 1001, ..built_in("r-pentomino") };
    assert_eq!(outcome(&later).fate, Fate::Settles { after: 2104, population: 116 });
}

#[test]
fn a_ship_that_has_yet_to_hit_something_has_not_settled() {
    for target in [("2o$2o!", (3001, 3000)), (SOUTH_WEST, (6000, 0)), ("xq4_6frc", (9005, 2999))] {
        let far_apart = together(&[(SOUTH_EAST, (0, 0)), target]);
        let pattern = Pattern { cells: far_apart.cells.moved(Point::new(1 << 59, 0)), ..far_apart };
        let outcome = outcome(&pattern);
        let Fate::Settles { after: settled, population } = outcome.fate else { panic!("{outcome}") };
        let [then, long_after] = [settled, 40_000 + settled].map(|time| after(&pattern, &Backend::Cpu, time));
        assert_eq!(then.cells.population(), population);
        assert_eq!(counts(&Census::of(&long_after).unwrap()), counts(&outcome.census.unwrap()));
        assert!(settled > 11_000 || target.0 == "xq4_6frc", "{settled}");
    }
    let missing = together(&[(SOUTH_EAST, (0, 0)), ("2o$2o!", (3020, 3000))]);
    assert_eq!(identity(&missing), "settles at generation 0, leaving 9 cells and a glider");
}

#[test]
fn guns_puffers_and_rakes_are_told_apart() {
    let first_line = |pattern: &Pattern| identity(pattern).lines().next().unwrap().to_owned();
    assert_eq!(first_line(&built_in("gosper glider gun")), "gun, period 30, emits a glider");
    assert_eq!(first_line(&built_in("simkin glider gun")), "gun, period 120, emits a glider");
    let space_rake = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o\
        4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
    assert_eq!(first_line(&space_rake.parse().unwrap()), "rake, period 20, c/2 orthogonal, emits a glider");
    // The code is Catagolue's for the block-laying switch engine.
    assert_eq!(
        identity(&"3obo$o$3b2o$b2obo$obobo!".parse().unwrap()),
        "puffer, period 288, c/12 diagonal, leaves 8 blocks\nyl144_1_16_afb5f3db909e60548f086e22ee3353ac"
    );
}

#[test]
fn a_gun_is_not_believed_while_its_stream_is_on_its_way_to_something() {
    let gun = built_in("gosper glider gun").to_rle().unwrap();
    let mut stream = after(&gun.parse().unwrap(), &Backend::Cpu, 8000).cells.to_cells();
    let (Point { x, y }, _) = stream.pop().unwrap();
    let pattern = together(&[(&gun, (0, 0)), ("2o$2o!", (x, y))]);
    let fate = Outcome::of(&pattern, Some(7000), &Backend::Cpu, |_| true).unwrap().fate;
    assert!(matches!(fate, Fate::Unknown { .. }), "{fate:?}");
}

#[test]
fn what_grows_without_a_period_is_given_up() {
    let replicator = outcome(&"rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!".parse().unwrap());
    assert!(matches!(replicator.fate, Fate::Sprawls { .. }), "{replicator}");
    assert_eq!(
        Vec::from_iter(replicator.census.unwrap().entries.iter().map(|entry| entry.object.kind())),
        [Kind::OtherGrowth]
    );
    assert_eq!(left_by("rule = B2/S\nbo$2bo$3o!"), "1 zz_EXPLOSIVE");
    let called_off = Outcome::of(&built_in("acorn"), None, &Backend::Cpu, |generation| generation < 480).unwrap();
    assert_eq!(called_off.fate, Fate::Unknown { at: 480 });
}

#[test]
fn what_recurs_as_a_whole_has_its_particulars() {
    for (name, text) in [
        ("blinker", "oscillator with period 2\nblinker, xp2_7, heat 4, bounding box 3x3"),
        ("pentadecathlon", "oscillator with period 15\npentadecathlon, xp15_4r4z4r4, heat 22.4, bounding box 9x16"),
        ("eater", "still life\neater 1, xs7_178c"),
        ("loafer", "spaceship with period 7, moving (-1, 0)\nloafer, xq7_3nw17862z6952, c/7 orthogonal"),
        ("diehard", "dies out after 130 generations"),
    ] {
        assert_eq!(identity(&built_in(name)), text);
    }
    // The code has runs of blanks of every kind, and reads back.
    let blocks = together(&[("2o$2o!", (0, 0)), ("2o$2o!", (4, 0)), ("2o$2o!", (9, 0)), ("2o$2o!", (60, 0))]);
    assert_eq!(identity(&blocks), "still life\nxs16_33w33x33yzy633");
    assert_eq!(identity(&together(&[("2o$2o!", (0, 0)), ("2o$2o!", (300, 300))])), "still life\nov_s8");
}

#[test]
fn objects_are_whole_across_joined_edges() {
    let size = Size::new(20, 20).unwrap();
    let beehive: Pattern = "b2o$o2bo$b2o!".parse().unwrap();
    for (edges, is_mirrored) in [(Edges::Wrap, false), (Edges::TwistedTopAndBottom, true)] {
        let wrapped = beehive.cells.to_cells().into_iter().map(|(Point { x, y }, state)| match y + 9 {
            10.. => (Point::new(if is_mirrored { -1 - x } else { x }, y - 11), state),
            y => (Point::new(x, y), state),
        });
        let cells = Bitmap::from_cells(wrapped).unwrap();
        let outcome = outcome(&Pattern { cells, topology: Topology::Grid(size, edges), ..Pattern::default() });
        assert_eq!(outcome.fate, Fate::Settles { after: 0, population: 6 });
        assert_eq!(counts(&outcome.census.unwrap()), "1 beehive", "{edges:?}");
    }
    // A glider goes round a torus for ever, but turns into a block in a corner.
    let on = |edges| outcome(&Pattern { topology: Topology::Grid(size, edges), ..built_in("glider") });
    assert_eq!(on(Edges::Wrap).to_string(), "settles at generation 0, leaving 5 cells and a glider");
    assert_eq!(counts(&on(Edges::Dead).census.unwrap()), "1 block");
}

#[test]
fn a_world_in_turmoil_has_a_census_of_what_is_at_rest() {
    let pattern = together(&[("b2o$2o$bo!", (0, 0)), ("xp15_4r4z4r4", (200, 0)), ("3o!", (0, 200))]);
    let census = Census::of(&pattern).unwrap();
    assert_eq!((counts(&census), census.other_cells), ("1 pentadecathlon, 1 blinker".into(), 5));
    assert_eq!(census.object_at(Point::new(2, 200)).unwrap().describe(), "oscillator, period 2");
    assert_eq!(census.object_at(Point::new(1, 1)), None);
}

#[test]
fn marks_are_looked_past_and_other_families_settle_only_as_a_whole() {
    assert_eq!(outcome(&built_in("LifeHistory")).to_string(), outcome(&built_in("r-pentomino")).to_string());
    let spark = outcome(&"rule = /2/3\nA!".parse().unwrap());
    assert_eq!((spark.fate, spark.census), (Fate::Settles { after: 2, population: 0 }, None));
    let clocks = built_in("WireWorld");
    let Behaviour::Repeats { after, .. } = identify(&clocks, 1000, &Backend::Cpu, || true).unwrap() else { panic!() };
    assert!(matches!(outcome(&clocks).fate, Fate::Settles { after: settled, .. } if settled == after));
    assert!(Census::of(&clocks).unwrap_err().to_string().contains("two states"));
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The judge is `identify`, which only compares whole generations.
    #[test]
    fn ash_is_its_objects_in_any_orientation(
        rule in prop::sample::select(&["B3/S23", "B36/S125", "B3/S2-i34q", "B2/S34H", "B0124/S012", "B3678/S34678"][..]),
        seed: u64,
    ) {
        let rule: Rule = rule.parse().unwrap();
        let soup = Soup { rule, edges: None, fill: Fill::Density(0.45), seed }.pattern(Size::new(24, 24).unwrap()).unwrap();
        let ending = outcome(&soup);
        let (Fate::Settles { after: settled, population }, Some(census)) = (&ending.fate, &ending.census) else { panic!("{ending}") };
        prop_assert_eq!(after(&soup, &Backend::Cpu, *settled).cells.population(), *population);
        let ash = after(&soup, &Backend::Cpu, census.generation).cells;
        let places = Vec::from_iter(census.entries.iter().flat_map(|entry| entry.places.clone()));
        prop_assert!(ash.to_cells().iter().all(|&(cell, _)| places.iter().any(|place| place.contains(cell))));
        for object in census.entries.iter().map(|entry| &entry.object) {
            let alone = Pattern { cells: object.cells().unwrap(), rule, ..Pattern::default() };
            let Behaviour::Repeats { after: 0, period, displacement } = identify(&alone, 3000, &Backend::Cpu, || true).unwrap()
            else { panic!("{object:?}") };
            prop_assert_eq!((Some(period), displacement != Point::default()), (object.period, object.kind() == Kind::Spaceship));
        }
        // A hexagonal grid has only the half turn in common with a square one.
        let turns = if rule.is_hexagonal() { [Transform::Clockwise; 2] } else { [Transform::Clockwise, Transform::FlipVertical] };
        let cells = turns.iter().fold(soup.cells.clone(), |cells, &turn| cells.transformed(turn, Rect::centred(24, 24)).unwrap());
        let turned = outcome(&Pattern { cells, ..soup });
        prop_assert_eq!((&turned.fate, counts(&turned.census.unwrap())), (&ending.fate, counts(census)));
    }
}
