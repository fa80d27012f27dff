use std::time::Duration;

use pollster::block_on;

use super::HashLife;
use super::leaves::LeafRule;
use crate::engine::Engine;
use crate::{Bitmap, Count, Fill, Rect, Rule};

fn soup(rule: Rule, side: i64, memory_limit: Option<u64>) -> HashLife {
    let mut engine = HashLife::new(rule, memory_limit).unwrap();
    engine.load(Bitmap::soup(Rect::centred(side, side), Fill::Density(0.4), 3).unwrap().into()).unwrap();
    engine
}

/// In calls of at most `time`. Returns the cells, and how many calls ran no generation.
fn run(
    engine: &mut HashLife,
    generations: u32,
    time: Duration,
    mut after_call: impl FnMut(&HashLife),
) -> (Bitmap, u32) {
    let (mut generation, mut idle_calls) = (Count::ZERO, 0);
    while generation < generations.into() {
        let done = block_on(engine.advance(&(generations - &generation), generation.bit(0), time)).unwrap();
        idle_calls += u32::from(done == Count::ZERO);
        generation += done;
        after_call(engine);
    }
    (engine.to_bitmap().unwrap(), idle_calls)
}

/// The other tests run only the widest vectors, and judge those by the reference.
#[test]
fn every_width_of_vector_agrees_with_the_widest() {
    for rule in ["B3/S23", "B36/S23", "B03/S23", "B2-a/S12", "B2/S34H", "345/2/4", "2/13/200"] {
        let rule = rule.parse().unwrap();
        let (widest, _) = run(&mut soup(rule, 60, None), 45, Duration::MAX, |_| ());
        assert!(!widest.is_empty(), "{rule} died out");
        for vectors in crate::cpu::tests::levels() {
            let mut engine = HashLife { leaf_rule: LeafRule::new(&rule, vectors).unwrap(), ..soup(rule, 60, None) };
            assert!(run(&mut engine, 45, Duration::MAX, |_| ()).0 == widest, "{rule} at {vectors:?}");
        }
    }
}

#[test]
fn calls_with_no_time_at_all_add_up_to_the_same_world() {
    let (expected, _) = run(&mut soup(Rule::life(), 300, None), 2048, Duration::MAX, |_| ());
    let (cells, idle_calls) = run(&mut soup(Rule::life(), 300, None), 2048, Duration::ZERO, |_| ());
    assert!(cells == expected && idle_calls > 20, "{idle_calls} calls ended within a step");
}

#[test]
fn memory_stays_within_a_limit_that_the_run_would_pass_many_times() {
    const LIMIT: u64 = 1 << 19;
    let mut unlimited = soup(Rule::life(), 300, None);
    let (expected, _) = run(&mut unlimited, 6001, Duration::MAX, |_| ());
    assert!(unlimited.main_memory() > 5 * LIMIT);
    let within_limit = |engine: &HashLife| assert!(engine.main_memory() <= LIMIT, "{} bytes", engine.main_memory());
    assert!(run(&mut soup(Rule::life(), 300, Some(LIMIT)), 6001, Duration::ZERO, within_limit).0 == expected);
}

#[test]
fn a_world_that_is_loaded_again_runs_from_memory() {
    let mut engine = soup(Rule::life(), 100, None);
    let start = block_on(engine.snapshot()).unwrap();
    let (expected, _) = run(&mut engine, 128, Duration::MAX, |_| ());
    let branches = engine.forest.branches.len();
    engine.load(start).unwrap();
    assert!(run(&mut engine, 128, Duration::ZERO, |_| ()) == (expected, 0));
    assert_eq!(engine.forest.branches.len(), branches);
}
