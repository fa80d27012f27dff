//! Changes of engine: real ones in mid-run, and the umpire against models of worlds, on a clock of its own.

use std::time::{Duration, Instant};

use pollster::block_on;

use super::on_tiles;
use crate::simulation::umpire::{Situation, Umpire};
use crate::{Backend, EngineName, Gpu, Point, Simulation, Size, Soup};

#[test]
fn a_world_is_the_same_however_often_it_changes_engine() {
    let gpu = Gpu::open(None).unwrap();
    for rule in ["Life", "B03/S23", "B2-a/S12", "345/2/4"] {
        let soup = Soup { rule: rule.parse().unwrap(), edges: None, ..Soup::default() };
        let pattern = soup.pattern(Size::new(130, 140).unwrap()).unwrap();
        let mut world = Simulation::new(pattern.clone(), &Backend::Prefer(gpu.clone())).unwrap();
        let mut unmoved = on_tiles(pattern, &Backend::Cpu);
        block_on(world.change_places(Some(gpu.clone()))).unwrap();
        for (turn, generations) in (0..).zip([0, 1, 8, 131, 5, 0, 64, 3, 200]) {
            let before = world.engine_name();
            block_on(world.switch_engines()).unwrap();
            assert!(world.engine_name() != before && (world.gpu().is_none() || before == EngineName::HashLife));
            for world in [&mut world, &mut unmoved] {
                world.set_cells(&[(Point::new(-20 * turn, 0), 1)]).unwrap();
                world.advance(generations).unwrap();
            }
            assert!(world.to_pattern().unwrap() == unmoved.to_pattern().unwrap(), "{rule}, turn {turn}");
        }
    }
}

/// Seconds, by the generation. A tree also pays for each step, and until it has learnt the world.
struct Model {
    name: &'static str,
    tiles: f64,
    on_tiles: fn(f64) -> f64,
    in_tree: fn(f64) -> f64,
    per_step: f64,
    end: f64,
}

impl Model {
    fn seconds(&self, mut is_in_tree: bool, chooses: bool) -> f64 {
        const TOO_LONG: f64 = 1e3;
        let (mut umpire, start, mut clock, mut generation) = (Umpire::default(), Instant::now(), 0.0, 0.0);
        let (mut step, mut worked) = (128f64, 0.0);
        while generation < self.end && clock < TOO_LONG {
            let (time, remaining) = (umpire.longest_batch().as_secs_f64().min(0.04), self.end - generation);
            let (seconds, done) = if is_in_tree {
                step = step.min(remaining);
                let whole = self.per_step + step * (self.in_tree)(generation + step / 2.0);
                let (seconds, done) = if whole - worked <= time { (whole - worked, step) } else { (time, 0.0) };
                worked = if done > 0.0 { 0.0 } else { worked + seconds };
                step *= if done > 0.0 && (whole < 0.06 || 16.0 * self.per_step > whole) { 2.0 } else { 1.0 };
                (seconds, done)
            } else {
                let done = (time / (self.on_tiles)(generation)).max(8.0).min(remaining);
                (done * (self.on_tiles)(generation), done)
            };
            (clock, generation) = (clock + seconds, generation + done);
            umpire.spend(seconds);
            umpire.ran(done, start + Duration::from_secs_f64(clock));
            let (tiles, unfinished) = (self.tiles, if worked > 0.0 { step } else { 0.0 });
            let now = Situation {
                is_in_tree,
                tiles,
                cells: 100.0 * tiles,
                unfinished,
                remaining: remaining - done,
                is_all: true,
            };
            if chooses && umpire.should_switch(now) {
                umpire.switched(3e-6 * tiles);
                (clock, is_in_tree, step, worked) = (clock + 3e-6 * tiles, !is_in_tree, 8.0, 0.0);
            }
        }
        clock
    }
}

#[test]
fn choosing_costs_at_most_30_percent_more_than_the_better_engine() {
    let chaos = |name, end| Model { name, tiles: 1e3, on_tiles: |_| 7e-5, in_tree: |_| 3e-3, per_step: 5e-3, end };
    let close = |name, in_tree| Model { name, tiles: 3e3, on_tiles: |_| 1e-4, in_tree, per_step: 4e-3, end: 1e5 };
    let models = [
        chaos("chaos", 3e4),
        chaos("long chaos", 2e6),
        close("a little better on tiles", |_| 1.5e-4),
        close("a little better in a tree", |_| 0.6e-4),
        close("twice as good on tiles", |_| 2e-4),
        Model { name: "a machine", tiles: 2e4, on_tiles: |_| 6e-4, in_tree: |_| 5e-6, per_step: 5e-3, end: 1e6 },
        Model {
            name: "a soup that settles",
            tiles: 1e4,
            on_tiles: |generation| 2e-5 + 7e-4 / (1.0 + generation / 1e3),
            in_tree: |generation| 2e-2 / (1.0 + generation / 1e3).powi(3),
            per_step: 1e-2,
            end: 1e18,
        },
    ];
    for model in models {
        let best = model.seconds(false, false).min(model.seconds(true, false));
        for starts_in_tree in [false, true] {
            let ratio = model.seconds(starts_in_tree, true) / best;
            assert!(
                best > 1.0 && ratio < 1.3,
                "{}, from a tree: {starts_in_tree}: {ratio:.2} times {best:.1} s",
                model.name
            );
        }
    }
}

#[test]
fn a_pause_to_grow_does_not_drive_a_world_out_of_its_tree() {
    let now = Situation { is_in_tree: true, tiles: 4e4, cells: 0.0, unfinished: 64.0, remaining: 1e3, is_all: true };
    let leaves = |excused: f64| {
        let (mut umpire, start) = (Umpire::default(), Instant::now());
        for (seconds, generations) in [(0.14, 64.0); 8] {
            umpire.spend(seconds);
            umpire.ran(generations, start);
        }
        umpire.spend(0.5);
        umpire.excuse(excused);
        umpire.should_switch(now)
    };
    assert!(leaves(0.0) && !leaves(0.4));
}
