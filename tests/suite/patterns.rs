//! The built-in patterns do what their descriptions say, and `identify` is right.

use teralife::{BUILT_IN, Backend, Behaviour, Overrides, Pattern, Point, Simulation, identify};

use crate::support::built_in;

fn behaviour(pattern: &Pattern, limit: u64) -> Behaviour {
    identify(pattern, limit, &Backend::Cpu, || true).unwrap()
}

fn populations(pattern: &Pattern, generations: u64) -> Vec<u64> {
    let mut world = Simulation::new(pattern.clone(), &Backend::Cpu).unwrap();
    (0..generations).map(|_| (world.population().unwrap(), world.advance(1).unwrap()).0).collect()
}

fn observe(pattern: &Pattern, claimed: &str) -> String {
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
