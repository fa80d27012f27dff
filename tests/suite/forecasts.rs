//! What the library tells about a part of a world: its forecast and its population. And how a paste meets it.

use proptest::prelude::*;
use teralife::{Backend, Bitmap, Conditions, PasteMode, Pattern, Point, Rect, Rule, Topology};

use crate::support::*;

fn any_family() -> impl Strategy<Value = Rule> {
    const OTHERS: [&str; 7] = [
        "Bosco",
        "R2,C4,S3-5,7,B4-5,NN",
        "R3,C0,S5-9,B6-8,NH",
        "R2,C0,S2-3,B2,N3",
        "R1,C0,S3-5,B4,NL",
        "R2,C0,S4-20,B0-9",
        "WireWorld",
    ];
    prop_oneof![2 => any_rule(), 1 => prop::sample::select(&OTHERS).prop_map(|text| text.parse().unwrap())]
}

fn any_area() -> impl Strategy<Value = Rect> {
    (-150i64..100, -150i64..100, 1i64..250, 1i64..250)
        .prop_map(|(x, y, width, height)| Rect::new(Point::new(x, y), width, height))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_forecast_comes_true_and_its_counts_explain_it(
        rule in any_family(),
        topology in any_topology(),
        area in any_area(),
        seed: u64,
        generation in 0u64..2,
    ) {
        let pattern = Pattern { generation, ..soup(rule, topology, seed) };
        prop_assume!(teralife::Snapshot::from(pattern.clone()).validate().is_ok());
        let forecast = on_tiles(pattern.clone(), &Backend::Cpu).forecast(&area.into()).unwrap();
        let (next, origin) = (after(&pattern, &Backend::Cpu, 1).cells, forecast.origin.near().unwrap());
        let inside = area.intersection(topology.extent().unwrap_or(area));
        prop_assert!(forecast.cells.iter().map(|cell| origin + cell.place).eq(inside.into_iter().flat_map(Rect::points)));
        let conditions = rule.conditions().filter(|_| !rule.has_b0() && rule.annotation().is_none());
        for cell in forecast.cells {
            let place = origin + cell.place;
            prop_assert_eq!((cell.state, cell.next_state), (pattern.cells.get(place), next.get(place)), "{:?}", place);
            if let Some(Conditions { birth, survival, .. }) = conditions.as_ref().filter(|_| cell.state < 2) {
                let lives = [birth, survival][usize::from(cell.state)].iter().any(|run| run.contains(&cell.neighbours.unwrap()));
                prop_assert_eq!(lives, cell.next_state == 1, "{:?}", cell);
            }
        }
    }

    #[test]
    fn the_population_of_an_area_is_that_of_its_cells_alone(rule in any_rule(), topology in any_topology(), area in any_area(), seed: u64) {
        let pattern = soup(rule, topology, seed);
        let part = Pattern { cells: pattern.cells.clone().cropped(area), ..pattern.clone() };
        let expected = on_tiles(part, &Backend::Cpu).exact_population().unwrap();
        let tree = (topology == Topology::Plane).then(|| in_tree(pattern.clone(), None));
        for mut world in tree.into_iter().chain([on_tiles(pattern, &Backend::Cpu)]) {
            prop_assert_eq!(&world.population_in(&area.into()).unwrap(), &expected);
        }
    }
}

#[test]
fn whole_tiles_in_an_area_are_counted_on_both_backends() {
    let (topology, area) =
        (Topology::parse_rule("Life:T600,600").unwrap().1.unwrap(), Rect::new(Point::new(-250, -270), 501, 433));
    for (rule, backend) in
        ["Life", "LifeHistory"].into_iter().flat_map(|rule| backends().map(|backend| (rule, backend)))
    {
        let pattern = soup(rule.parse().unwrap(), topology, 5);
        let live =
            pattern.cells.to_cells().iter().filter(|&&(cell, state)| area.contains(cell) && state % 2 == 1).count();
        assert_eq!(on_tiles(pattern, &backend).population_in(&area.into()).unwrap(), live.into(), "{rule}");
    }
}

#[test]
fn too_large_a_forecast_is_refused() {
    let error =
        on_tiles(built_in("glider"), &Backend::Cpu).forecast(&Rect::centred(1 << 40, 1 << 40).into()).unwrap_err();
    assert!(error.to_string().contains("up to 65536 cells"), "{error}");
}

#[test]
fn a_toggling_paste_clears_live_cells_and_covers_trails() {
    let row =
        |states: &[u8]| Bitmap::from_cells((0..).zip(states).map(|(x, &state)| (Point::new(x, 0), state))).unwrap();
    let pattern = Pattern { cells: row(&[1, 2, 3, 0, 5]), rule: "LifeHistory".parse().unwrap(), ..Pattern::default() };
    for mut world in [on_tiles(pattern.clone(), &Backend::Cpu), in_tree(pattern, None)] {
        let difference = world.difference_for_paste(row(&[5, 1, 1, 3]).into(), PasteMode::Toggle).unwrap();
        world.apply_difference(&difference).unwrap();
        assert_eq!(world.to_pattern().unwrap().cells, row(&[0, 1, 0, 3, 5]));
    }
}

#[test]
fn an_outcome_is_reversed_in_any_rule_that_counts() {
    for (rule, is_alive, count, expected) in [
        ("B3/S23", false, 6, "B36/S23"),
        ("B2/S34H", true, 3, "B2/S4H"),
        ("345/2/4", true, 0, "0345/2/4"),
        ("LifeHistory", true, 8, "B3/S238History"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        assert_eq!(rule.with_opposite_outcome(is_alive, count).unwrap().to_string(), expected);
    }
    for &(name, notation) in teralife::NAMED_RULES {
        assert_eq!(notation.parse::<Rule>().unwrap().name(), Some(name));
    }
}
