//! Times `auto` beside the better of the two backends that it chooses between.

use std::time::{Duration, Instant};

use serde_json::json;
use teralife::{Backend, Edges, Fill, Gpu, Result, Size, Soup};

use super::Report;
use super::case::on_tiles;
use crate::cli::Failure;

/// How long each backend runs. `auto` must then get as far as the one that got further.
const RACE: Duration = Duration::from_secs(2);

struct Course {
    name: &'static str,
    side: u64,
    rule: &'static str,
    edges: Option<Edges>,
    /// The generations between counts of the population.
    every: u64,
}

const COURSES: [Course; 4] = [
    Course { name: "small, never settling", side: 256, rule: "B34/S34", edges: Some(Edges::Wrap), every: u64::MAX },
    Course { name: "large, never settling", side: 8192, rule: "B34/S34", edges: Some(Edges::Wrap), every: u64::MAX },
    Course { name: "counted each generation", side: 4096, rule: "B3/S23", edges: Some(Edges::Wrap), every: 1 },
    Course { name: "settling, on the open plane", side: 4096, rule: "B3/S23", edges: None, every: u64::MAX },
];

struct Finish {
    generation: u64,
    population: u64,
    seconds: f64,
    device: String,
}

impl Course {
    /// Loads and runs the soup until generation `end`, or for `time`.
    fn run(&self, backend: &Backend, end: u64, time: Duration) -> Result<Finish> {
        let soup = Soup { rule: self.rule.parse()?, edges: self.edges, fill: Fill::Density(0.5), seed: 1 };
        let pattern = soup.pattern(Size::new(self.side, self.side)?)?;
        let started = Instant::now();
        let mut world = on_tiles(pattern, backend)?;
        world.plan_to_reach(end);
        let mut population = world.population()?;
        while let Some(left) = time.checked_sub(started.elapsed()).filter(|_| world.generation() < end) {
            world.advance_for(self.every.min(end - world.generation()), left)?;
            population = world.population()?;
        }
        let seconds = started.elapsed().as_secs_f64();
        Ok(Finish { generation: world.generation(), population, seconds, device: world.device_name() })
    }
}

impl Report {
    pub(super) fn choices(&mut self, gpu: &Gpu) -> Result<(), Failure> {
        self.line(
            "\nauto, with the GPU open          generations  better backend, s     auto, s   ratio  check  ends on",
        )?;
        let mut findings = Vec::new();
        for course in &COURSES {
            let race = |backend| course.run(&backend, u64::MAX, RACE);
            let (on_cpu, on_gpu) = (race(Backend::Cpu)?, race(Backend::gpu(gpu.clone()))?);
            let (backend, best) = if on_gpu.generation > on_cpu.generation { ("gpu", on_gpu) } else { ("cpu", on_cpu) };
            let auto = course.run(&Backend::Prefer(gpu.clone()), best.generation, Duration::MAX)?;
            let (ratio, correct) = (auto.seconds / best.seconds, auto.population == best.population);
            self.all_correct &= correct;
            let check = if correct { "ok" } else { "WRONG" };
            self.line(format_args!(
                "{:32}{:>12}{backend:>12}{:>7.2}{:>12.2}{ratio:>8.2}  {check:7}{}",
                course.name, best.generation, best.seconds, auto.seconds, auto.device
            ))?;
            findings.push(json!({
                "case": course.name, "generations": best.generation, "better_backend": backend,
                "its_seconds": best.seconds, "auto_seconds": auto.seconds, "ends_on": auto.device, "correct": correct,
            }));
        }
        self.findings.insert("auto".into(), findings.into());
        Ok(())
    }
}
