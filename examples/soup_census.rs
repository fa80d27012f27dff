//! Runs a few soups until they settle, and says what each leaves behind.

use teralife::{Backend, Fill, Simulation, Size, Soup, identify};

fn main() -> teralife::Result<()> {
    for seed in 1..=5 {
        let soup = Soup { fill: Fill::Density(0.5), seed, ..Soup::default() }.pattern(Size::new(64, 64)?)?;
        let behaviour = identify(&soup, 20_000, &Backend::Cpu, || true)?;

        let mut world = Simulation::new(soup, &Backend::Auto)?;
        world.advance(20_000)?;
        println!("seed {seed}: {} cells, {behaviour}", world.population()?);
    }
    Ok(())
}
