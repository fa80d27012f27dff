mod faults;
mod limits;
mod shaders;

use crate::{Backend, EngineName, Options, Pattern, Result, Simulation, Size, Soup};

fn soup(side: u64) -> Pattern {
    Soup::default().pattern(Size::new(side, side).unwrap()).unwrap()
}

fn on_tiles(pattern: Pattern, backend: &Backend) -> Result<Simulation> {
    Simulation::start(pattern.into(), &Options { engine: EngineName::Tiles, ..backend.clone().into() })
}

fn after(pattern: Pattern, backend: &Backend, generations: u64) -> Pattern {
    let mut world = on_tiles(pattern, backend).unwrap();
    world.advance(generations).unwrap();
    world.to_pattern().unwrap()
}
