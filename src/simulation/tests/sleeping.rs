//! Settled tiles stay asleep, however the generations are asked for.

use crate::{Backend, Bitmap, Edges, Gpu, Overrides, Pattern, Point, Rect, Topology};

#[test]
fn ash_sleeps_through_steps_of_any_length() {
    let cells_of = |name, at| Pattern::find(name, Overrides::default()).unwrap().cells.moved(at).to_cells();
    let places = Rect::new(Point::default(), 24, 24).points().map(|place| Point::new(place.x * 97, place.y * 101));
    let ash = places.zip(["block", "blinker", "beacon"].into_iter().cycle()).flat_map(|(at, name)| cells_of(name, at));
    let cells = Bitmap::from_cells(ash.chain(cells_of("pulsar", Point::new(540, 540)))).unwrap();
    let torus = Topology::Grid("2400x2500".parse().unwrap(), Edges::Wrap);
    let backends = [Backend::Cpu, Backend::gpu(Gpu::open(None).unwrap())];
    for (backend, topology) in backends.iter().flat_map(|backend| [(backend, Topology::Plane), (backend, torus)]) {
        let mut world = super::on_tiles(
            Pattern { cells: cells.clone().moved(Point::new(-1195, -1245)), topology, ..Pattern::default() },
            backend,
        );
        for steps in [[96; 3], [10; 3], [12; 3], [7; 3], [1; 3], [3, 8, 2]] {
            steps.iter().for_each(|&step| world.advance(step).unwrap());
            let wakings = world.tiles.schedule.wakings;
            for step in steps {
                world.advance(step).unwrap();
                assert!(
                    world.tiles.schedule.awake <= 9,
                    "{} tiles are awake after {steps:?}",
                    world.tiles.schedule.awake
                );
            }
            assert_eq!(world.tiles.schedule.wakings, wakings, "{steps:?}");
        }
    }
}
