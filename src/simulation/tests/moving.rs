//! Worlds on their way to and from a GPU.

use std::time::Duration;

use pollster::block_on;

use super::built_in;
use crate::faults::Fault;
use crate::simulation::chooser::{Cost, Outlook};
use crate::simulation::scout::{Need, News, Scout};
use crate::{Backend, Error, Gpu, Point, Rule, Simulation, World};

#[test]
fn a_world_is_the_same_however_often_it_moves() {
    let gpu = Gpu::open(None).unwrap();
    let mut world = built_in("gosper glider gun", &Backend::Prefer(gpu.clone()));
    let mut unmoved = built_in("gosper glider gun", &Backend::Cpu);
    for (turn, generations) in (0..).zip([0, 1, 8, 700, 113, 5, 0, 2000, 64]) {
        block_on(world.change_places((turn % 2 == 0).then(|| gpu.clone()))).unwrap();
        assert_eq!(world.gpu().is_some(), turn % 2 == 0);
        for world in [&mut world, &mut unmoved] {
            world.set_cells(&[(Point::new(-200 * turn, 0), 1)]).unwrap();
            world.advance(generations).unwrap();
        }
        assert_eq!(world.population().unwrap(), unmoved.population().unwrap());
    }
    assert_eq!(world.to_pattern().unwrap(), unmoved.to_pattern().unwrap());
}

#[test]
fn a_replay_that_runs_out_of_time_stands_on_the_way_with_every_edit() {
    let gpu = Gpu::open(None).unwrap();
    let mut expected = built_in("acorn", &Backend::Cpu);
    let mut world = Simulation::from(World::vacant(&Backend::gpu(gpu.clone()).into()));
    world.replay_for_at_most(Duration::ZERO);
    world.load(expected.snapshot().unwrap()).unwrap();
    world.placement.spare.as_mut().unwrap().extend_life(Duration::from_secs(3600));
    for world in [&mut world, &mut expected] {
        world.advance(100).unwrap();
        world.set_cells(&[(Point::new(0, 0), 1), (Point::new(1, 0), 1), (Point::new(2, 0), 1)]).unwrap();
        world.advance(500).unwrap();
    }
    gpu.device.destroy();
    assert!(matches!(world.population(), Err(Error::GpuFailed(_))));
    assert!(world.gpu().is_none() && (100..600).contains(&world.generation()));
    assert_eq!(world.take_replay_goal(), Some(600u32.into()));
    world.advance(600 - world.generation()).unwrap();
    assert_eq!(world.to_pattern().unwrap(), expected.to_pattern().unwrap());
}

/// What the scout comes to, for a world of 1,000 tiles at so many seconds a generation.
fn verdict(gpu: &Gpu, seconds: f64, remaining_seconds: f64) -> News {
    let cost = Cost { seconds, awake_tiles: 1000.0 };
    let outlook = Outlook { cost, spent_seconds: 1e6, remaining_seconds, is_pressed: true };
    let mut scout = Scout::with(gpu);
    loop {
        match scout.poll(outlook, Need { rule: Rule::life(), edges: None, slots: 1001 }) {
            News::Returned => {}
            News::Nothing if scout.is_at_work() => std::thread::sleep(Duration::from_millis(5)),
            news => return news,
        }
    }
}

#[test]
fn the_scout_prepares_only_a_gpu_that_might_win_and_reports_one_that_is_unfit() {
    let gpu = Gpu::open(None).unwrap();
    assert!(matches!(verdict(&gpu, 1e3, 0.1), News::Nothing), "the run is about to end");
    assert!(matches!(verdict(&gpu, 1e-6, 1e6), News::Nothing), "no GPU is so fast");
    assert!(matches!(verdict(&gpu, 1e3, 1e6), News::Ready(_, seconds) if seconds < 1e3));

    let unfit = Gpu::open(None).unwrap();
    (1..=20).for_each(|kernel| unfit.faults.plan(Fault::Miscompile, kernel));
    assert!(matches!(verdict(&unfit, 1e3, 1e6), News::Refused(Error::GpuUnfit { .. })));
}
