//! The built-in patterns do what their descriptions say, and `identify` is right.

use std::collections::BTreeSet;

use proptest::prelude::*;
use teralife::census::Identity;
use teralife::{
    BUILT_IN, Backend, Behaviour, Edges, Overrides, Pattern, Point, Rect, Simulation, Size, Topology, identify,
};

use crate::support::{after, built_in, seeded, soup};

fn behaviour(pattern: &Pattern, limit: u64) -> Behaviour {
    identify(pattern, limit, &Backend::Cpu, || true).unwrap()
}

fn populations(pattern: &Pattern, generations: u64) -> Vec<u64> {
    let mut world = Simulation::new(pattern.clone(), &Backend::Cpu).unwrap();
    (0..generations).map(|_| (world.population().unwrap(), world.advance(1).unwrap()).0).collect()
}

fn observe(pattern: &Pattern, claimed: &str) -> String {
    let population_at = |generation| after(pattern, &Backend::Cpu, generation).cells.population() as f64;
    if claimed.starts_with("puffer") || claimed.starts_with("rake") {
        let identity = Identity::of(pattern, None, &Backend::Cpu, |_| true).unwrap().describe(0);
        return identity.split(" orthogonal").next().unwrap().replace("c/", "speed c/");
    } else if claimed.starts_with("breeder") && (3.6..4.4).contains(&(population_at(16_000) / population_at(8000))) {
        return "breeder: grows as the square of time".into();
    } else if claimed.starts_with("spacefiller") {
        // Its corners fly at c/2, so this square lies well inside.
        let square = Rect::centred(200, 200);
        let filled = after(pattern, &Backend::Cpu, 600).cells.cropped(square).population();
        return format!(
            "spacefiller: covers {} the cells",
            if filled == square.area() / 2 { "half" } else { "some of" }
        );
    }
    let number: u64 = claimed.rsplit(' ').next().unwrap().parse().unwrap_or(0);
    match behaviour(pattern, 300) {
        Behaviour::DiesOut { after } => format!("methuselah, dies out at {after}"),
        Behaviour::Repeats { after: 0, period: 1, .. } => "still life".into(),
        Behaviour::Repeats { after: 0, period, displacement: Point { x: 0, y: 0 } } => {
            format!("oscillator, period {period}")
        }
        Behaviour::Repeats { after: 0, period, displacement: Point { x, y } } => {
            let cells = x.abs().max(y.abs()) as u64;
            let speed =
                if period % cells == 0 { format!("c/{}", period / cells) } else { format!("{cells}c/{period}") };
            format!("spaceship, period {period}, speed {speed}{}", if x * y != 0 { " diagonal" } else { "" })
        }
        Behaviour::Repeats { after, .. } => format!("methuselah, settles at {after}"),
        _ if claimed.starts_with("gun") => {
            let counts = populations(pattern, 1000);
            let adds_a_glider =
                |&period: &usize| (400..600).all(|generation| counts[generation + period] == counts[generation] + 5);
            format!("gun, period {}", (1..400).find(adds_a_glider).unwrap())
        }
        _ => {
            // Gliders escape, so nothing repeats. From here on, the population has the period of blinkers and pulsars.
            let counts = populations(pattern, number + 600);
            let last_change =
                (0..counts.len() - 6).rfind(|&generation| counts[generation] != counts[generation + 6]).unwrap();
            format!("methuselah, settles at {}", last_change + 1)
        }
    }
}

#[test]
fn each_built_in_pattern_is_what_it_says() {
    assert!(BUILT_IN.len() >= 30);
    for built_in in BUILT_IN {
        assert_eq!(
            observe(&built_in.pattern(Overrides::default()).unwrap(), built_in.about),
            built_in.about,
            "{}",
            built_in.name
        );
    }
}

#[test]
fn identify_finds_where_repeating_starts_and_how_far_it_moves() {
    let repeats = |after, period, x, y| Behaviour::Repeats { after, period, displacement: Point::new(x, y) };
    for (pattern, limit, expected) in [
        (built_in("glider"), 4, repeats(0, 4, 1, 1)),
        ("2o$o!".parse().unwrap(), 10, repeats(1, 1, 0, 0)),
        (built_in("pi-heptomino"), 175, repeats(173, 2, 0, 0)),
        (built_in("gosper-glider-gun"), 300, Behaviour::Unknown { within: 300 }),
        ("x = 0, y = 0\n!".parse().unwrap(), 5, Behaviour::DiesOut { after: 0 }),
    ] {
        assert_eq!(behaviour(&pattern, limit), expected);
    }
    // A glider between dead edges is no spaceship: it ends as a block.
    assert_eq!(behaviour(&"x = 3, y = 3, rule = B3/S23:P12,12\nbo$2bo$3o!".parse().unwrap(), 100).kind(), "still life");
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Against trying every earlier generation at every displacement.
    #[test]
    fn identify_is_right_on_a_torus(
        rule in prop::sample::select(&["B3/S23", "B2/S", "B36/S23", "/2/3", "B03/S23"]),
        width in 1i64..8,
        height in 1i64..8,
        seed: u64,
        generation in 0u64..9,
    ) {
        let topology = Topology::Grid(Size::new(width as u64, height as u64).unwrap(), Edges::Wrap);
        let (pattern, strobes) = (Pattern { generation, ..soup(rule.parse().unwrap(), topology, seed) }, rule.starts_with("B0"));
        let moved = |cells: &[(Point, u8)], by: Point| {
            let wrap = |(cell, state): &(Point, u8)| ((cell.x + by.x).rem_euclid(width), (cell.y + by.y).rem_euclid(height), *state);
            cells.iter().map(wrap).collect::<BTreeSet<_>>()
        };
        let (mut world, mut past) = (Simulation::new(pattern.clone(), &Backend::Cpu).unwrap(), Vec::<Vec<_>>::new());
        loop {
            let cells = world.to_pattern().unwrap().cells.to_cells();
            let (now, steps) = (moved(&cells, Point::default()), || Rect::new(Point::new(-4, -4), 9, 9).points());
            let recurs = |&then: &usize| (!strobes || (past.len() - then) % 2 == 0) && steps().any(|by| moved(&past[then], by) == now);
            if cells.is_empty() {
                prop_assert_eq!(behaviour(&pattern, 1000), Behaviour::DiesOut { after: world.generation() });
                break;
            } else if let Some(then) = (0..past.len()).find(recurs) {
                let Behaviour::Repeats { after, period, displacement } = behaviour(&pattern, 1000) else { panic!("{then}") };
                prop_assert_eq!((after, period), (generation + then as u64, (past.len() - then) as u64));
                let length = |by: Point| by.x * by.x + by.y * by.y;
                prop_assert_eq!(moved(&past[then], displacement), now.clone());
                prop_assert_eq!(Some(length(displacement)), steps().filter(|&by| moved(&past[then], by) == now).map(length).min());
                break;
            } else if past.len() == 60 {
                break;
            }
            past.push(cells);
            world.advance(1).unwrap();
        }
    }
}
