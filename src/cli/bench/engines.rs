//! Times `auto` beside each of the two engines that it chooses between.

use std::time::{Duration, Instant};

use serde_json::json;
use teralife::{
    Backend, Count, EngineName, Fill, Options, Overrides, Result, Simulation, Size, Snapshot, Soup, parse_count,
};

use super::Report;
use crate::cli::Failure;

/// An engine that is forced is given up after this.
const PATIENCE: Duration = Duration::from_secs(3);

/// The seconds until `goal` and the population there, unless that takes more than `time`.
fn race(start: &Snapshot, goal: &Count, engine: EngineName, time: Duration) -> Result<Option<(f64, Count)>> {
    let (start, options) = (start.clone(), Options { backend: Backend::Cpu, engine, memory_limit: None });
    let started = Instant::now();
    let mut world = Simulation::start(start, &options)?;
    world.plan_to_end_at(goal.clone());
    world.advance_towards(goal, time)?;
    let population = world.exact_population()?;
    Ok((world.exact_generation() == goal).then(|| (started.elapsed().as_secs_f64(), population)))
}

fn soup(side: u64, rule: &str) -> Result<Snapshot> {
    let soup = Soup { rule: rule.parse()?, edges: None, fill: Fill::Density(0.5), seed: 1 };
    Ok(soup.pattern(Size::new(side, side)?)?.into())
}

impl Report {
    pub(super) fn engines(&mut self) -> Result<(), Failure> {
        self.line("\nengines, on the CPU              generations    tiles, s hashlife, s     auto, s   ratio  check")?;
        let gun = Snapshot::find("gosper glider gun", Overrides::default())?;
        let courses = [
            ("a gun", gun.clone(), "1e5"),
            ("a gun", gun, "1e30"),
            ("a 4096² soup", soup(4096, "B3/S23")?, "2^16"),
            ("a 2048² soup", soup(2048, "B3/S23")?, "1e18"),
            ("an explosion under B34/S34", soup(256, "B34/S34")?, "2^14"),
        ];
        let mut findings = Vec::new();
        for (name, start, generations) in courses {
            let run = |engine, time| race(&start, &parse_count(generations)?, engine, time);
            let finishes = [
                run(EngineName::Tiles, PATIENCE)?,
                run(EngineName::HashLife, PATIENCE)?,
                run(EngineName::Auto, 10 * PATIENCE)?,
            ];
            let populations: Vec<_> = finishes.iter().flatten().map(|(_, population)| population).collect();
            let correct = (populations.len() > 1).then(|| populations.iter().all(|&each| each == populations[0]));
            self.all_correct &= correct != Some(false);
            let seconds @ [tiles, hashlife, auto] = finishes.map(|finish| finish.map(|(seconds, _)| seconds));
            let ratio = auto.zip(tiles.into_iter().chain(hashlife).reduce(f64::min)).map(|(auto, best)| auto / best);
            let cell = |number: Option<f64>, digits| number.map_or("-".into(), |number| format!("{number:.digits$}"));
            let times = seconds.map(|seconds| format!("{:>12}", cell(seconds, 3))).concat();
            let check = correct.map_or("-", |correct| if correct { "ok" } else { "WRONG" });
            self.line(format_args!("{name:32}{generations:>12}{times}{:>8}  {check}", cell(ratio, 2)))?;
            findings.push(json!({
                "case": name, "generations": generations, "tiles_seconds": tiles, "hashlife_seconds": hashlife,
                "auto_seconds": auto, "correct": correct,
            }));
        }
        self.findings.insert("engines".into(), findings.into());
        self.line(format_args!("An engine with no time took over {} s.", PATIENCE.as_secs()))
    }
}
