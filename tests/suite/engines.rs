//! The shader and the CPU engine against the reference, cell for cell.

use proptest::prelude::*;
use teralife::{
    Backend, Bitmap, Edges, Fill, KernelShape, Pattern, Point, Rect, Rule, Simulation, Size, Soup, Topology, Transform,
};

use crate::reference::{Reference, conway};
use crate::support::*;

#[test]
fn all_512_neighbourhoods_follow_conways_four_rules() {
    // Each in every word of a row and in both rows of a pair, because the circuit differs among them.
    let places = Rect::new(Point::default(), 512, 8);
    let centre = |place: Point| Point::new(place.x * 8 + place.y % 4, place.y * 8 + place.y / 4);
    let block = |place: Point| Rect::new(centre(place), 1, 1).grown(1).points().zip((0..9).rev());
    let cells =
        places.points().flat_map(|place| block(place).map(move |(cell, bit)| (cell, (place.x >> bit & 1) as u8)));
    let pattern = Pattern { cells: Bitmap::from_cells(cells).unwrap(), ..Pattern::default() };
    let with_gates =
        |three| Backend::Gpu(gpu(), KernelShape { three_input_gates: Some(three), ..KernelShape::default() });
    for backend in [Backend::Cpu, with_gates(false), with_gates(true)] {
        let next = after(&pattern, &backend, 1).cells;
        for place in places.points() {
            let expected = conway(place.x & 16 != 0, (place.x & !16).count_ones());
            assert_eq!(next.get(centre(place)) == 1, expected, "{:09b}", place.x);
            assert_eq!(Rule::life().is_alive_after(place.x as u16), expected);
        }
    }
}

#[test]
fn known_populations() {
    for backend in backends() {
        for (name, generation, population) in [("r-pentomino", 1103, 116), ("acorn", 5206, 633)] {
            let mut world = on_tiles(built_in(name), &backend);
            world.advance(generation).unwrap();
            assert_eq!((world.generation(), world.population().unwrap()), (generation, population), "{name}");
        }
    }
}

/// An edit, which is moved into the grid if there is one, and then some generations.
pub type Turn = (Vec<(Point, u8)>, u64);

fn assert_follows_reference(pattern: &Pattern, backend: &Backend, turns: &[Turn]) {
    assert_runs_like_reference(on_tiles(pattern.clone(), backend), pattern, turns);
}

pub fn assert_runs_like_reference(world: Simulation, pattern: &Pattern, turns: &[Turn]) {
    assert_runs_like(world, Reference::new(pattern), turns);
}

pub fn assert_runs_like(mut world: Simulation, mut reference: Reference, turns: &[Turn]) {
    let ([width, height], has_marks) = (world.topology().sides().map(i64::from), world.rule().annotation().is_some());
    for (edit, generations) in turns {
        let within = |place: i64, side: i64| if side == 0 { place } else { place.rem_euclid(side) - side / 2 };
        let inside = |cell: Point| Point::new(within(cell.x, width), within(cell.y, height));
        let edit: Vec<_> = edit.iter().map(|&(cell, state)| (inside(cell), state)).collect();
        if !edit.is_empty() {
            world.set_cells(&edit).unwrap();
        }
        reference.cells.extend(edit);
        world.advance(*generations).unwrap();
        reference.advance(*generations);

        let (cells, expected) = (world.to_pattern().unwrap().cells.to_cells(), reference.to_cells());
        let difference = cells.iter().zip(&expected).find(|(a, b)| a != b);
        assert!(
            cells == expected,
            "generation {}: {} cells for {}, first {difference:?}",
            world.generation(),
            cells.len(),
            expected.len()
        );
        let population = expected.iter().filter(|(_, state)| !has_marks || state % 2 == 1).count();
        assert_eq!(world.population().unwrap(), population as u64);
        assert_eq!(
            world.bounding_box().unwrap(),
            expected.iter().map(|&(cell, _)| Rect::new(cell, 1, 1)).reduce(Rect::union)
        );
    }
}

pub fn any_steps() -> impl Strategy<Value = Vec<Turn>> {
    prop::collection::vec((Just(Vec::new()), 0u64..20), 1..4)
}

/// Small things put down near the corners of tiles, between runs that are long enough for sleep.
pub fn any_visits() -> impl Strategy<Value = Vec<Turn>> {
    let names = &["glider", "glider", "lwss", "block", "blinker", "beacon", "toad", "pulsar", "pi-heptomino"];
    let thing = (prop::sample::select(names), 0..4);
    let place = (-1i64..2, -1i64..2, -24i64..24, -24i64..24)
        .prop_map(|(column, row, x, y)| Point::new(column * 112 + x, row * 128 + y));
    let edit = (thing, place, prop::bool::weighted(0.85)).prop_map(|((name, turns), place, draws)| {
        let turn = |cells: Bitmap, _| cells.transformed(Transform::Clockwise, cells.bounds().unwrap()).unwrap();
        let cells = (0..turns).fold(built_in(name).cells, turn).moved(place).to_cells();
        cells.into_iter().map(|(cell, _)| (cell, draws.into())).collect()
    });
    let steps = prop_oneof![
        (0u64..40).prop_map(|passes| vec![passes * 8]),
        (0u64..200).prop_map(|generations| vec![generations]),
        (1u64..12, 2usize..30).prop_map(|(generations, times)| vec![generations; times]),
        prop::collection::vec(1u64..6, 2..30),
    ];
    let visit = (edit, steps).prop_map(|(mut edit, steps): (Vec<_>, _)| {
        steps.into_iter().map(|generations| (std::mem::take(&mut edit), generations)).collect::<Vec<_>>()
    });
    prop::collection::vec(visit, 1..9).prop_map(|visits| visits.concat())
}

fn any_shape() -> impl Strategy<Value = KernelShape> {
    let one_of = |values: &'static [u32]| prop::option::of(prop::sample::select(values));
    (one_of(&[1, 2, 4, 8]), one_of(&[8, 16, 64, 128]), any::<Option<bool>>()).prop_map(
        |(generations, rows, three_input_gates)| KernelShape { generations, rows, three_input_gates, workgroup: None },
    )
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_cpu_runs_any_rule_on_any_world(rule in any_rule(), topology in any_topology(), seed: u64, turns in any_steps()) {
        assert_follows_reference(&soup(rule, topology, seed), &Backend::Cpu, &turns);
    }

    #[test]
    fn the_cpu_wakes_for_gliders_and_edits(topology in prop_oneof![Just(Topology::Plane), any_topology()], turns in any_visits()) {
        assert_follows_reference(&Pattern { topology, ..Pattern::default() }, &Backend::Cpu, &turns);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_gpu_runs_any_rule_on_any_world(rule in any_rule(), topology in any_topology(), seed: u64, turns in any_steps()) {
        assert_follows_reference(&soup(rule, topology, seed), &Backend::gpu(gpu()), &turns);
    }

    #[test]
    fn the_gpu_runs_life_in_any_shape(shape in any_shape(), topology in any_topology(), seed: u64, turns in any_steps()) {
        assert_follows_reference(&soup(Rule::life(), topology, seed), &Backend::Gpu(gpu(), shape), &turns);
    }

    #[test]
    fn the_gpu_wakes_for_gliders_and_edits(topology in prop_oneof![Just(Topology::Plane), any_topology()], turns in any_visits()) {
        assert_follows_reference(&Pattern { topology, ..Pattern::default() }, &Backend::gpu(gpu()), &turns);
    }

    #[test]
    fn a_soup_has_exactly_the_cells_asked_for(size in any_size(), share in 0.0..=1.0, seed: u64) {
        let count = (size.centred().area() as f64 * share) as u64;
        let cells = Bitmap::soup(size.centred(), Fill::Cells(count), seed).unwrap();
        prop_assert_eq!(cells.population(), count);
        prop_assert!(cells.bounds().is_none_or(|bounds| size.centred().encloses(bounds)));
    }
}

#[test]
fn both_backends_agree_on_a_long_soup_while_the_plane_grows() {
    let pattern = Soup { edges: None, ..Soup::default() }.pattern(Size::new(1500, 1500).unwrap()).unwrap();
    let [cpu, gpu] = backends().map(|backend| after(&pattern, &backend, 3001));
    assert!(cpu == gpu);
    assert!(cpu.cells.bounds().unwrap().width() > 2500);
}

#[test]
fn short_steps_give_what_one_long_step_gives() {
    // Long enough for the plane to grow and shrink many times, and for much of each world to settle.
    for (rule, edges) in [
        ("Life", None),
        ("Life", Some(Edges::Wrap)),
        ("B03/S23", None),
        ("B0123478/S01234678", None),
        ("345/3/6", None),
    ] {
        let soup = Soup { rule: rule.parse().unwrap(), edges, ..Soup::default() };
        let pattern = soup.pattern(Size::new(150, 140).unwrap()).unwrap();
        for (backend, total) in backends().into_iter().zip([if rule == "Life" { 6000 } else { 600 }, 420]) {
            let mut long = on_tiles(pattern.clone(), &Backend::Cpu);
            let mut short = on_tiles(pattern.clone(), &backend);
            for step in [1, 3, 1, 10, 5, 2] {
                (0..total / 6 / step).for_each(|_| short.advance(step).unwrap());
                for _ in 0..3 {
                    long.advance(short.generation() - long.generation()).unwrap();
                    assert_eq!(short.population().unwrap(), long.population().unwrap(), "{rule}, step {step}");
                    assert!(short.to_pattern().unwrap() == long.to_pattern().unwrap(), "{rule}, step {step}");
                    short.advance(1).unwrap();
                }
            }
        }
    }
}

#[test]
fn far_apart_and_far_out_cells_cost_nothing() {
    let glider = built_in("glider").cells;
    let places = [Point::new(0, 0), Point::new(3_000_000, -3_000_000), Point::new(-1 << 59, 1 << 59)];
    let at = |step: i64| {
        places
            .iter()
            .flat_map(|&place| glider.clone().moved(place + Point::new(step, step)).to_cells())
            .collect::<Vec<_>>()
    };
    let pattern = Pattern { cells: Bitmap::from_cells(at(0)).unwrap(), generation: 1 << 62, ..Pattern::default() };
    for backend in backends() {
        let result = after(&pattern, &backend, 1000);
        assert_eq!(
            (result.cells.to_cells(), result.generation),
            (Bitmap::from_cells(at(250)).unwrap().to_cells(), (1 << 62) + 1000)
        );
    }
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let soup = |fill| Bitmap::soup(Size::new(500, 300).unwrap().centred(), fill, 7).unwrap();
    let fingerprint = |cells: Bitmap| {
        (cells.population(), cells.to_cells().iter().map(|(cell, _)| cell.x * 31 + cell.y).sum::<i64>())
    };
    assert_eq!(fingerprint(soup(Fill::Density(0.3))), (45_128, -437_173));
    assert_eq!(fingerprint(soup(Fill::Cells(1000))), (1000, 80_362));
    assert_eq!(soup(Fill::Density(0.0)).population(), 0);
    assert_eq!(soup(Fill::Density(1.0)).population(), 150_000);
}

#[test]
fn edits_that_do_not_fit_change_nothing() {
    let pattern = soup(Rule::life(), Topology::Grid(Size::new(10, 10).unwrap(), Edges::Wrap), 1);
    let mut world = on_tiles(pattern.clone(), &Backend::Cpu);
    assert!(
        world.set_cells(&[(Point::new(0, 0), 1), (Point::new(5, 0), 1)]).unwrap_err().to_string().contains("11x10")
    );
    assert!(world.set_cells(&[(Point::new(0, 0), 2)]).unwrap_err().to_string().contains("state 2"));
    assert_eq!(world.to_pattern().unwrap(), pattern);

    let area = Rect::new(Point::new(-1, -1), 4, 4);
    world.replace(area, built_in("block").cells).unwrap();
    assert_eq!(world.region(area).unwrap(), built_in("block").cells);
}
