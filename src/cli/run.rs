//! `teralife run`: advance a world with no window.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::args::RunArgs;
use super::outputs::Outputs;
use super::shell::{self, Dialect};
use super::{Failure, print, tell, usage};
use crate::error::invalid;
use crate::{Error, Result, Simulation};

/// How often the progress bar moves and Ctrl+C is noticed.
const SLICE: Duration = Duration::from_millis(100);
/// The generations before a picture that are run one by one, for its ages and trails.
const HISTORY: u64 = 32;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut outputs = Outputs::new(args)?;
    let (pattern, seed, backend) = args.world.open()?;
    let end = pattern.generation.checked_add(args.generations);
    let end = end.ok_or_else(|| usage("too many generations: with the file's own, they pass the limit of 2^64 - 1"))?;
    let rule = pattern.rule_text();
    let mut world = Simulation::new(pattern, &backend)?;
    world.plan_to_reach(end);
    outputs.prepare(&mut world, &backend)?;
    if let (Some(seed), None) = (seed, args.world.seed) {
        tell(format_args!("seed {seed}"));
    }
    // Without a handler the run merely cannot stop gracefully, so a failure to set it is ignored.
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            tell("Still writing the outputs. They will appear whole, or not at all if this is killed.");
        }
    });

    let started = Instant::now();
    let stopped = advance(&mut world, end, args, &mut outputs);
    let seconds = started.elapsed().as_secs_f64();
    let resumable = outputs.resumable();
    let written = outputs.finish(&mut world);
    world.take_notice().into_iter().for_each(tell);
    world.leave_scout_behind();
    if let Err(cause @ Error::GpuFailed(_)) = stopped {
        let last_saved = args.checkpoint.as_deref().filter(|path| path.exists());
        last_saved.into_iter().for_each(|path| tell(format_args!("{} holds the last checkpoint.", path.display())));
        return Err(cause.into());
    } else if let Err(cause) = stopped {
        tell(format_args!("Stopped at generation {}.", world.generation()));
        match (written, resumable) {
            (Err(error), _) => tell(format_args!("error: {error}")),
            (Ok(()), None) => tell("To be able to resume, give an output that ends in .rle or .mc."),
            (Ok(()), Some(path)) => tell(how_to_resume(path, end - world.generation())),
        }
        return Err(cause.into());
    }
    written?;

    let (population, bounds) = (world.population()?, world.bounding_box()?);
    if args.json {
        return print(json!({
            "generation": world.generation(),
            "population": population,
            "rule": rule,
            "bounding_box": bounds.map(|bounds| json!({
                "x": bounds.min.x, "y": bounds.min.y, "width": bounds.width(), "height": bounds.height(),
            })),
            "backend": if world.gpu().is_some() { "gpu" } else { "cpu" },
            "adapter": world.gpu().map(|gpu| gpu.info().name),
            "seed": seed,
            "seconds": seconds,
        }));
    }
    let extent = bounds.map_or(String::new(), |bounds| format!(" within {}x{}", bounds.width(), bounds.height()));
    let summary =
        format!("generation {end}: population {population}{extent} ({seconds:.3} s on {})", world.device_name());
    if args.output.iter().any(|path| path == "-") {
        tell(summary);
        return Ok(());
    }
    print(summary)
}

/// On any error, the world stands at an exact generation, unless its GPU is gone.
fn advance(world: &mut Simulation, end: u64, args: &RunArgs, outputs: &mut Outputs) -> Result<()> {
    let start = world.generation();
    let watch_from = if outputs.has_pictures() { end.saturating_sub(HISTORY) } else { end };
    let style = ProgressStyle::with_template("{wide_bar} {percent}%  generation {msg}  {per_sec:1}  {eta} left");
    let bar = ProgressBar::new(end - start).with_finish(indicatif::ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (mut checkpointed, mut shown) = (Instant::now(), Instant::now());
    loop {
        let since_sample = (world.generation() - start) % args.every;
        if since_sample == 0 {
            outputs.sample(world)?;
        }
        if world.generation() == end {
            return Ok(());
        } else if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(invalid!("interrupted"));
        }
        let mut step = watch_from.saturating_sub(world.generation());
        if step == 0 {
            step = if outputs.watch(world)? { 1 } else { end - world.generation() };
        }
        world.advance_for(if outputs.samples() { step.min(args.every - since_sample) } else { step }, SLICE)?;
        if let Some(notice) = world.take_notice() {
            bar.suspend(|| tell(notice));
        }
        if shown.elapsed() >= SLICE {
            bar.set_message(world.generation().to_string());
            bar.set_position(world.generation() - start);
            shown = Instant::now();
        }
        if let Some(path) =
            args.checkpoint.as_ref().filter(|_| checkpointed.elapsed().as_secs() >= args.checkpoint_every)
        {
            world.to_pattern()?.save(path)?;
            checkpointed = Instant::now();
        }
    }
}

fn how_to_resume(path: &Path, generations: u64) -> String {
    // As it was called, because it may not be on the PATH.
    let program = std::env::args_os().next().unwrap_or_else(|| "teralife".into());
    // A leading dash would make the file an option.
    let path = if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.to_owned() };
    let (program, path, generations) = (program.to_string_lossy(), path.to_string_lossy(), generations.to_string());
    shell::instructions("To resume", &[&program, "run", &path, "-g", &generations, "-o", &path], Dialect::LIKELY)
}
