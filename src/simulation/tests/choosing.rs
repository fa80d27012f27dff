//! The chooser against models of a CPU and a GPU, on a clock of its own.

use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::simulation::chooser::Chooser;

#[derive(Clone, Copy, Debug)]
struct Machine {
    /// Tile generations a second.
    cpu_rate: f64,
    gpu_rate: f64,
    /// The least that a generation takes on the GPU.
    gpu_latency: f64,
}

/// For a generation: the awake tiles, and the share of each that is awake on the CPU.
type World = fn(f64) -> (f64, f64);

const WORLDS: [(&str, World); 5] = [
    ("small", |_| (16.0, 1.0)),
    ("large", |_| (1200.0, 1.0)),
    ("huge", |_| (19_000.0, 1.0)),
    ("growing", |generation| (9.0 + generation / 20.0, 1.0)),
    ("settling", |generation| (100.0 + 1100.0 / (1.0 + generation / 6000.0), 0.1 + 0.9 / (1.0 + generation / 1000.0))),
];

impl Machine {
    fn seconds(self, on_gpu: bool, (tiles, share): (f64, f64)) -> f64 {
        if on_gpu { self.gpu_latency.max(tiles / self.gpu_rate) } else { tiles * share / self.cpu_rate }
    }

    /// Runs until generation `end` or for `limit` seconds, and returns the generation, the seconds and the moves.
    fn run(self, world: World, mut on_gpu: bool, chooses: bool, end: u64, limit: f64) -> (u64, f64, u32) {
        let (mut chooser, mut random) = (Chooser::default(), Xoshiro256PlusPlus::seed_from_u64(1));
        let (start, mut generation, mut moves, mut batch) = (Instant::now(), 0, 0, 8);
        let move_seconds = |generation: u64| 0.001 + world(generation as f64).0 * 1.5e-6;
        let mut clock = if on_gpu { move_seconds(0) } else { 0.0 };
        while generation < end && clock < limit {
            let (state, done) = (world(generation as f64), batch.min(end - generation));
            // One batch in ten is held up by another program.
            let noise = if random.random_bool(0.1) { 1.6 } else { random.random_range(1.0..1.1) };
            let seconds = self.seconds(on_gpu, state) * done as f64 * noise;
            chooser.spend(start + Duration::from_secs_f64(clock), start + Duration::from_secs_f64(clock + seconds));
            (clock, generation) = (clock + seconds, generation + done);
            batch =
                ((done as f64 * chooser.longest_batch().as_secs_f64().min(0.04) / seconds) as u64).clamp(8, 4 * batch);
            let Some(outlook) = chooser.ran(done as f64, state.0 as usize, (end - generation) as f64, true) else {
                continue;
            };
            let on_cpu = chooser.cost_there().map_or(f64::MAX, |cost| cost.scaled_to(state.0) / 16.0);
            let best_case = if on_gpu { on_cpu } else { state.0 / self.gpu_rate };
            if chooses && chooser.should_move(outlook, best_case, state.0 as usize) {
                chooser.moved(move_seconds(generation), state.0 as usize);
                (clock, on_gpu, moves, batch) = (clock + move_seconds(generation), !on_gpu, moves + 1, 8);
            }
        }
        (generation, clock, moves)
    }
}

#[test]
fn choosing_costs_at_most_15_percent_more_than_the_better_place() {
    let mut misses = Vec::new();
    for (name, world) in WORLDS {
        for speed_up in [0.1, 0.7, 1.0, 1.3, 3.0, 40.0] {
            for (gpu_latency, seconds) in
                [2e-6, 1e-4].into_iter().flat_map(|latency| [1.5, 5.0, 60.0].map(|seconds| (latency, seconds)))
            {
                let machine = Machine { cpu_rate: 1.5e7, gpu_rate: 1.5e7 * speed_up, gpu_latency };
                let [on_cpu, on_gpu] = [false, true].map(|on_gpu| machine.run(world, on_gpu, false, u64::MAX, seconds));
                let (end, best, _) = if on_gpu.0 > on_cpu.0 { on_gpu } else { on_cpu };
                let (_, chosen, moves) = machine.run(world, false, true, end, f64::MAX);
                if chosen > 1.15 * best {
                    misses.push(format!(
                        "{name} for {seconds} s on {machine:?}: {:.2} times, {moves} moves",
                        chosen / best
                    ));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_world_that_changes_is_faster_for_moving_both_ways() {
    let machine = Machine { cpu_rate: 1.5e7, gpu_rate: 1.5e8, gpu_latency: 2e-5 };
    let world: World = |generation| (if generation < 50_000.0 { 5000.0 } else { 20.0 }, 1.0);
    let time = |on_gpu, chooses| machine.run(world, on_gpu, chooses, 1_000_000, f64::MAX).1;
    assert!(time(false, true) < 0.25 * time(false, false).min(time(true, false)));
}
