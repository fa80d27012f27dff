//! What `run` says at its end, as a line or as JSON.

use std::fmt::Display;

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use teralife::{BigPoint, Count, EngineName, Simulation, Soup};

use super::outputs::takes_standard_output;
use crate::cli::args::RunArgs;
use crate::cli::{Failure, print};
use crate::console::tell;

#[derive(Serialize)]
struct Report {
    generation: Exact<Count>,
    population: Exact<Count>,
    rule: String,
    size: Option<Sides>,
    edges: &'static str,
    density: Option<f64>,
    bounding_box: Option<BoundingBox>,
    engine: String,
    backend: &'static str,
    adapter: Option<String>,
    seed: Option<u64>,
    seconds: f64,
}

/// An endless one is `None`.
#[derive(Serialize)]
struct Sides {
    width: Option<u32>,
    height: Option<u32>,
}

#[derive(Serialize)]
struct BoundingBox {
    x: Exact<String>,
    y: Exact<String>,
    width: Exact<String>,
    height: Exact<String>,
}

/// A whole number with all its digits, which may be more than JSON's usual types hold.
struct Exact<T>(T);

impl<T: Display> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(S::Error::custom)?.serialize(out)
    }
}

/// How a world began, which must be noted before it runs.
#[derive(Clone, Copy)]
pub struct Origin {
    seed: Option<u64>,
    /// At generation 0.
    density: Option<f64>,
}

impl Origin {
    pub fn of(world: &mut Simulation, seed: Option<u64>) -> teralife::Result<Self> {
        let density = match (Soup::noted_in(world.credits()), world.topology().bounds()) {
            (Some((_, density)), _) => Some(density),
            (None, Some(grid)) if world.generation() == 0 => Some(world.population()? as f64 / grid.area() as f64),
            _ => None,
        };
        Ok(Self { seed, density })
    }
}

/// The grid's, or on the plane that of the soup.
fn size_of_world(world: &Simulation) -> Option<Sides> {
    let [width, height] = match world.topology().sides() {
        [0, 0] => Soup::noted_in(world.credits()).map(|(size, _)| [size.width(), size.height()])?,
        sides => sides,
    }
    .map(|side| (side > 0).then_some(side));
    Some(Sides { width, height })
}

pub fn report(args: &RunArgs, world: &mut Simulation, origin: Origin, seconds: f64) -> Result<(), Failure> {
    let (generation, population, bounds) =
        (world.exact_generation().clone(), world.exact_population()?, world.exact_bounds()?);
    if args.json {
        let exact = |BigPoint { x, y }| [x, y].map(|number| Exact(number.to_string()));
        let report = Report {
            generation: Exact(generation),
            population: Exact(population),
            rule: world.rule_text(),
            size: size_of_world(world),
            edges: world.topology().name_of_edges(),
            density: origin.density,
            bounding_box: bounds.map(|bounds| {
                let ([width, height], [x, y]) = (exact(bounds.size()), exact(bounds.min));
                BoundingBox { x, y, width, height }
            }),
            engine: world.engine_name().to_string(),
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: world.gpu().map(|gpu| gpu.info().name),
            seed: origin.seed,
            seconds,
        };
        return print(
            serde_json::to_string(&report)
                .map_err(|cause| teralife::Error::writing("standard output", cause.into()))?,
        );
    }
    let extent = bounds.map_or(String::new(), |bounds| format!(" within {}x{}", bounds.size().x, bounds.size().y));
    let engine = if world.engine_name() == EngineName::HashLife { ", with HashLife" } else { "" };
    let summary = format!(
        "generation {generation}: population {population}{extent} ({seconds:.3} s on {}{engine})",
        world.device_name()
    );
    if takes_standard_output(args) {
        tell(summary);
        return Ok(());
    }
    print(summary)
}
