//! HashLife against the reference and the tiles, and far beyond their reach.

use proptest::prelude::*;
use teralife::{
    Backend, BigPoint, BigRect, EngineName, Pattern, Point, Rect, Simulation, Size, Soup, Topology, parse_count,
};

use crate::engines::{any_visits, assert_runs_like_reference};
use crate::support::*;

fn any_limit() -> impl Strategy<Value = Option<u64>> {
    prop_oneof![Just(None), Just(Some(1)), (20_000u64..400_000).prop_map(Some)]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn it_runs_any_rule_like_the_reference(
        rule in any_rule(), seed: u64, limit in any_limit(), steps in prop::collection::vec(0u64..24, 1..4),
    ) {
        let pattern = soup(rule, Topology::Plane, seed);
        let turns: Vec<_> = steps.into_iter().map(|generations| (Vec::new(), generations)).collect();
        assert_runs_like_reference(in_tree(pattern.clone(), limit), &pattern, &turns);
    }

    #[test]
    fn it_runs_any_rule_like_the_tiles(
        rule in any_rule(), seed: u64, start in 0u64..2, limit in any_limit(), steps in prop::collection::vec(0u64..130, 1..4),
    ) {
        let pattern = Pattern { generation: start, ..soup(rule, Topology::Plane, seed) };
        let (mut tree, mut tiles) = (in_tree(pattern.clone(), limit), on_tiles(pattern, &Backend::Cpu));
        for generations in steps {
            [&mut tree, &mut tiles].into_iter().for_each(|world| world.advance(generations).unwrap());
            prop_assert!(tree.to_pattern().unwrap() == tiles.to_pattern().unwrap());
        }
    }

    #[test]
    fn it_takes_edits_between_runs(limit in any_limit(), turns in any_visits()) {
        assert_runs_like_reference(in_tree(Pattern::default(), limit), &Pattern::default(), &turns);
    }
}

#[test]
fn a_long_soup_is_the_same_in_any_memory() {
    let pattern = Soup { edges: None, ..Soup::default() }.pattern(Size::new(400, 400).unwrap()).unwrap();
    let expected = after(&pattern, &Backend::Cpu, 30_011);
    for limit in [None, Some(4 << 20), Some(300 << 10)] {
        let mut world = in_tree(pattern.clone(), limit);
        world.advance(30_011).unwrap();
        assert!(world.to_pattern().unwrap() == expected, "within {limit:?}");
    }
}

#[test]
fn a_gun_is_exact_up_to_the_limit() {
    // Each 60 generations add two gliders, and move the first 15 cells each way.
    let mut early = on_tiles(built_in("gosper glider gun"), &Backend::Cpu);
    early.advance(600).unwrap();
    let (population, bounds) = (early.population().unwrap(), BigRect::from(early.bounding_box().unwrap().unwrap()));
    for periods in ["1e28", "2^994"].map(|text| parse_count(text).unwrap()) {
        let mut world = Simulation::new(built_in("gosper glider gun"), &Backend::Cpu).unwrap();
        world.advance_to(&(&periods * 60u8 + 600u32)).unwrap();
        assert_eq!(world.engine_name(), EngineName::HashLife);
        assert_eq!(world.exact_population().unwrap(), &periods * 10u8 + population);
        let end = &bounds.end + &BigPoint::new(&periods * 15u8, &periods * 15u8);
        assert_eq!(world.exact_bounds().unwrap(), Some(BigRect { end, ..bounds.clone() }));
        assert_eq!(world.region(Rect::centred(100, 100)).unwrap(), early.region(Rect::centred(100, 100)).unwrap());

        assert_eq!(world.generation(), u64::MAX);
        assert!(world.population().is_err() && world.bounding_box().is_err() && world.to_pattern().is_err());
        assert!(world.advance(1).is_err() && world.advance_to(&(parse_count("2^1000").unwrap() + 1u8)).is_err());
    }
}

#[test]
fn a_soup_starts_on_tiles_and_its_gliders_go_on_in_the_tree() {
    let pattern = Soup { edges: None, ..Soup::default() }.pattern(Size::new(300, 300).unwrap()).unwrap();
    let (mut world, mut forced) = (Simulation::new(pattern.clone(), &Backend::Cpu).unwrap(), in_tree(pattern, None));
    assert_eq!(world.engine_name(), EngineName::Tiles);
    [&mut world, &mut forced].into_iter().for_each(|world| world.advance(10u64.pow(18)).unwrap());
    assert_eq!(world.engine_name(), EngineName::HashLife);
    assert!(world.to_pattern().unwrap() == forced.to_pattern().unwrap());
}

#[test]
fn tiles_that_sleep_go_beyond_64_bits_too() {
    let mut world = on_tiles(built_in("blinker"), &Backend::Cpu);
    world.advance_to(&(parse_count("1e30").unwrap() + 1u8)).unwrap();
    assert_eq!(world.region(Rect::centred(9, 9)).unwrap(), after(&built_in("blinker"), &Backend::Cpu, 1).cells);
}

#[test]
fn an_edit_beyond_the_reach_of_tiles_moves_the_world_into_a_tree() {
    let far = BigPoint::new(parse_count("1e40").unwrap(), -5);
    let blinker = [0, 1, 2].map(|x| (Point::new(x, 0), 1));
    let mut world = Simulation::new(built_in("block"), &Backend::Cpu).unwrap();
    let difference = world.difference_for_cells(&far, &blinker).unwrap();
    world.apply_difference(&difference).unwrap();
    world.advance(1).unwrap();
    let upright = BigRect::from(Rect::new(Point::new(1, -1), 1, 3)).moved(&far);
    assert_eq!((world.population().unwrap(), world.read(&upright).unwrap().bounds()), (7, Some(upright)));

    let refusal = on_tiles(built_in("block"), &Backend::Cpu).difference_for_cells(&far, &blinker).unwrap_err();
    assert!(refusal.to_string().contains("2^60"), "{refusal}");
}

#[cfg(feature = "cli")]
mod program {
    use crate::support::program::*;

    #[test]
    fn counts_of_any_size_are_printed_saved_and_resumed_exactly() {
        let folder = Folder::new();
        let report = folder.run("run gosper-glider-gun -g 3e30 -o far.mc -o far.png --json --stats s.csv --every 1e30");
        let zeros = "0".repeat(27);
        assert!(report.starts_with(&format!("{{\"generation\":3000{zeros},\"population\":5{zeros}36,")), "{report}");
        assert!(report.contains("\"engine\":\"hashlife\"") && Png::load(&folder.path("far.png")).width <= 1024);

        folder.run("run far.mc --until 6e30 -o resumed.mc --stats s.csv --every 1e30");
        folder.run("run gosper-glider-gun -g 6e30 -o unbroken.mc --stats t.csv --every 1e30");
        let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
        assert_eq!((read("resumed.mc"), read("s.csv")), (read("unbroken.mc"), read("t.csv")));
        assert_eq!(read("s.csv").lines().count(), 8);
    }

    #[test]
    fn files_are_the_same_for_any_engine_and_any_number_of_threads() {
        let folder = Folder::new();
        let files = |threads: &str, engine: &str| {
            let arguments =
                format!("run --size 1500 --edges open --seed 2 -g 700 -o a.rle -o a.mc -o a.png --engine {engine}");
            succeeded(folder.command_with("RAYON_NUM_THREADS", threads, &arguments).output().unwrap());
            ["a.rle", "a.mc", "a.png"].map(|name| std::fs::read(folder.path(name)).unwrap())
        };
        let expected = files("2", "tiles");
        for (threads, engine) in [("1", "hashlife"), ("2", "hashlife --memory 5MB"), ("7", "hashlife"), ("3", "auto")] {
            assert!(files(threads, engine) == expected, "{engine} on {threads} threads");
        }
    }

    #[test]
    fn what_cannot_be_done_is_refused_with_the_way_out() {
        let folder = Folder::new();
        for (arguments, status, cause) in [
            ("gosper-glider-gun -g 1e30 -o a.rle", 1, "use .mc"),
            ("gosper-glider-gun -g 1e15 -o a.rle", 1, "use .mc"),
            ("gosper-glider-gun -g 1e15 -o a.cells", 1, ".mc"),
            ("gosper-glider-gun -g 1e15 -o a.png --cell-size 1", 1, "as .mc"),
            ("glider -g 2^1001", 2, "limit of 2^1000"),
            ("glider -g 9e999999999", 2, "limit of 2^1000"),
            ("glider -g 1 --memory 500", 2, "500MB"),
            ("glider -g 1 --size 64 --engine hashlife", 2, "--edges open"),
            ("glider -g 1 --backend gpu --engine hashlife", 2, "CPU"),
        ] {
            refusal(folder.command(&format!("run {arguments}")), status, cause);
        }
        assert!(folder.names().is_empty());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_interrupted_tree_stands_at_an_exact_generation() {
        let folder = Folder::new();
        let world = "--size 64 --edges open --seed 1 --rule B34/S34";
        let arguments = format!("run {world} -g 1e30 --engine hashlife -o stopped.mc --stats s.csv --every 1000");
        let mut child = folder.command(&arguments).stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_for("two rows", || {
            std::fs::read_to_string(folder.path("s.csv")).ok().filter(|rows| rows.lines().count() > 2)
        });
        signal("INT", child.id());
        assert_eq!(child.wait().unwrap().code(), Some(1));
        let generation = &folder.json("run stopped.mc -g 0")["generation"];
        folder.run(&format!("run {world} -g {generation} --engine tiles -o expected.mc"));
        assert!(
            std::fs::read(folder.path("stopped.mc")).unwrap() == std::fs::read(folder.path("expected.mc")).unwrap()
        );
    }
}
