mod faults;
mod limits;
mod shaders;

use crate::{Backend, Pattern, Simulation, Size, Soup};

fn soup(side: u64) -> Pattern {
    Soup::default().pattern(Size::new(side, side).unwrap()).unwrap()
}

fn after(pattern: Pattern, backend: &Backend, generations: u64) -> Pattern {
    let mut world = Simulation::new(pattern, backend).unwrap();
    world.advance(generations).unwrap();
    world.to_pattern().unwrap()
}
