mod choosing;
mod moving;
mod sleeping;
mod switching;

use pollster::block_on;

use super::{Backend, EngineName, Options, Simulation};
use crate::world::sample::{Level, Raster, Values, stride};
use crate::{Gpu, Overrides, Pattern, Point, Rect, Size, Soup};

fn backends() -> [Backend; 2] {
    [Backend::Cpu, Backend::gpu(Gpu::open(None).unwrap())]
}

fn on_tiles(pattern: Pattern, backend: &Backend) -> Simulation {
    Simulation::start(pattern.into(), &Options { engine: EngineName::Tiles, ..backend.clone().into() }).unwrap()
}

fn built_in(name: &str, backend: &Backend) -> Simulation {
    on_tiles(Pattern::find(name, Overrides::default()).unwrap(), backend)
}

#[test]
fn the_plane_frees_what_a_glider_leaves_behind() {
    for backend in backends() {
        let mut world = built_in("glider", &backend);
        world.advance(10_000).unwrap();
        assert_eq!(world.bounding_box().unwrap(), Some(Rect::new(Point::new(2500, 2500), 3, 3)));
        assert!(world.tiles.schedule.map.slot_count() < 32, "{} slots", world.tiles.schedule.map.slot_count());
    }
}

#[test]
fn settled_tiles_sleep_until_an_edit() {
    for backend in backends() {
        let mut world = built_in("blinker", &backend);
        world.advance(64).unwrap();
        assert_eq!(world.tiles.schedule.awake, 0);
        world.advance(1 << 60).unwrap();
        assert_eq!(world.population().unwrap(), 3);

        world.set_cells(&[(Point::new(0, 0), 0)]).unwrap();
        world.advance(8).unwrap();
        assert_eq!(world.population().unwrap(), 0);
    }
}

fn bytes_of(world: &Simulation, samples: &Raster) -> Vec<u8> {
    match (&samples.values, world.gpu()) {
        (Values::Device(buffer), Some(gpu)) => block_on(gpu.read(buffer)).unwrap(),
        (Values::Host(bytes), _) => bytes.clone(),
        (Values::Device(_), None) => panic!("samples on a device, from a world that is not"),
    }
}

#[test]
fn samples_are_the_states_or_the_densities_at_every_level() {
    let [cpu, gpu] = backends().map(|backend| Options { engine: EngineName::Tiles, ..backend.into() });
    let ways = [cpu, gpu, Options { engine: EngineName::HashLife, ..Options::default() }];
    for (options, rule) in ways.iter().flat_map(|options| ["B3/S23", "345/2/40"].map(|rule| (options, rule))) {
        let soup = Soup { rule: rule.parse().unwrap(), edges: None, ..Soup::default() };
        let mut world = Simulation::start(soup.pattern(Size::new(300, 200).unwrap()).unwrap().into(), options).unwrap();
        world.advance(50).unwrap();
        let cells = world.to_pattern().unwrap().cells;
        for level in (0..11).map(Level) {
            let wanted = Rect::new(Point::new(-170, -60), 280, 190);
            let samples = world.sample(level, &wanted.into()).unwrap().raster;
            let (origin, [across, down]) =
                (samples.origin.near().unwrap(), samples.sample_size.map(|cells| cells as i64));
            let (width, height) = (i64::from(samples.width), i64::from(samples.height));
            assert!(Rect::new(origin, width * across, height * down).encloses(wanted));
            let bytes = bytes_of(&world, &samples);
            for Point { x, y } in Rect::new(Point::default(), width, height).points() {
                let block = Rect::new(origin + Point::new(x * across, y * down), across, down);
                let count = block.points().filter(|&cell| cells.get(cell) != 0).count() as u64;
                let expected = if level == Level::CELLS {
                    cells.get(block.min)
                } else {
                    (count * 255).div_ceil(block.area()) as u8
                };
                assert_eq!(
                    bytes[y as usize * stride(width as usize) + x as usize],
                    expected,
                    "{rule} at {level:?}, {block:?}"
                );
            }
        }
    }
}
