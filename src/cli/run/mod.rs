//! `teralife run`: advance a world with no window.

mod outputs;
mod places;
mod resume;
mod shell;
mod stats;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::json;

use self::outputs::Outputs;
use self::resume::Resume;
use super::args::RunArgs;
use super::progress::{Progress, TICK};
use super::{Failure, print, tell, usage};
use crate::error::invalid;
use crate::render::framing;
use crate::{Backend, Error, Rect, Result, Simulation};

/// The generations before a picture that are run one by one, for its ages and trails.
const HISTORY: u64 = 32;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut outputs = Outputs::new(args)?;
    let (pattern, seed, backend) = args.world.open()?;
    let end = last_generation(args, pattern.generation)?;
    let rule = pattern.rule_text();
    let mut world = Simulation::new(pattern, &backend)?;
    world.plan_to_reach(end);
    outputs.prepare(&mut world)?;
    if let (Some(seed), None) = (seed, args.world.seed) {
        tell(format_args!("seed {seed}"));
    }
    crate::signals::on_stop(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            tell("Still writing the outputs. They will appear whole, or not at all if this is killed.");
        }
    });
    if args.record.is_some() {
        let (stage, population) = rehearse(&mut world, end, &backend)?;
        outputs.start_recording(&world, stage, population)?;
    }

    let resume = Resume { args, end, seed };
    let started = Instant::now();
    let stopped = advance(&mut world, &resume, &mut outputs);
    let seconds = started.elapsed().as_secs_f64();
    let (resumable, written) = outputs.finish(&mut world);
    world.take_notice().into_iter().for_each(tell);
    world.leave_scout_behind();
    if let Err(cause) = stopped {
        if !matches!(cause, Error::GpuFailed(_)) {
            written.err().into_iter().for_each(|error| tell(format_args!("error: {error}")));
            tell(format_args!("Stopped at generation {}.", world.generation()));
        }
        let advice = || "To be able to resume, give an output that ends in .rle or .mc.".into();
        tell(resumable.map_or_else(advice, |path| resume.instructions("To resume", path)));
        return Err(cause.into());
    }
    if world.generation() == end {
        report(args, &mut world, &rule, seed, seconds)
            .or_else(|failure| if written.is_ok() { Err(failure) } else { Ok(()) })?;
    }
    Ok(written?)
}

fn last_generation(args: &RunArgs, start: u64) -> Result<u64, Failure> {
    match args.until {
        Some(end) if end < start => {
            Err(usage(format_args!("--until {end} is before the pattern's own generation, {start}")))
        }
        Some(end) => Ok(end),
        None => start
            .checked_add(args.generations.unwrap_or(0))
            .ok_or_else(|| usage("too many generations: with the file's own, they pass the limit of 2^64 - 1")),
    }
}

fn report(args: &RunArgs, world: &mut Simulation, rule: &str, seed: Option<u64>, seconds: f64) -> Result<(), Failure> {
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
    let summary = format!(
        "generation {}: population {population}{extent} ({seconds:.3} s on {})",
        world.generation(),
        world.device_name()
    );
    if outputs::takes_standard_output(args) {
        tell(summary);
        return Ok(());
    }
    print(summary)
}

/// The area that a recording must show, and the most cells seen in it. On the open plane only running a copy can tell.
fn rehearse(world: &mut Simulation, end: u64, backend: &Backend) -> Result<(Rect, u64)> {
    const LOOKS: u64 = 64;
    let (mut stage, mut population) = (framing::subject(world)?, world.population()?);
    if world.topology().bounds().is_some() {
        return Ok((stage, population));
    }
    let (start, mut copy) = (world.generation(), Simulation::new(world.to_pattern()?, backend)?);
    let (between_looks, mut progress) = ((end - start).div_ceil(LOOKS), Progress::new("framing ", start..end));
    while copy.generation() < end {
        let to_next_look = between_looks - (copy.generation() - start) % between_looks;
        match copy.advance_for(to_next_look.min(end - copy.generation()), TICK) {
            // The run itself will stop for the same reason, and save what it has.
            _ if INTERRUPTED.load(Ordering::Relaxed) => return Ok((framing::subject(world)?, world.population()?)),
            Err(error) if error.is_out_of_memory() => break,
            outcome => outcome?,
        };
        progress.reach(copy.generation());
        if copy.generation() == end || (copy.generation() - start).is_multiple_of(between_looks) {
            (stage, population) = (stage.union(framing::subject(&mut copy)?), population.max(copy.population()?));
        }
    }
    Ok((stage, population))
}

/// On any error, the world stands at an exact generation, unless its GPU is gone.
/// With none it stops short only if every output has failed or lost its reader.
fn advance<'a>(world: &mut Simulation, resume: &Resume<'a>, outputs: &mut Outputs<'a>) -> Result<()> {
    let Resume { args, end, .. } = *resume;
    let watch_from = if outputs.has_pictures() { end.saturating_sub(HISTORY) } else { end };
    let mut progress = Progress::new("", world.generation()..end);
    let mut checkpointed = Instant::now();
    loop {
        outputs.sample(world)?;
        outputs.take_warnings().into_iter().chain(world.take_notice()).for_each(|warning| progress.tell(warning));
        let generation = world.generation();
        if generation == end || outputs.have_all_failed() {
            return Ok(());
        }
        // A run that resumed from within these generations would lack them for its picture.
        let is_watching = generation >= watch_from && outputs.watch(world)?;
        if !is_watching && INTERRUPTED.load(Ordering::Relaxed) {
            return Err(invalid!("interrupted"));
        }
        if let Some(path) = args
            .checkpoint
            .as_deref()
            .filter(|_| !is_watching && checkpointed.elapsed().as_secs() >= args.checkpoint_every)
        {
            if outputs.checkpoint(world, path)? {
                progress.tell(resume.instructions("To resume after a crash", path));
            }
            checkpointed = Instant::now();
        }
        let goal = if is_watching {
            generation + 1
        } else if generation < watch_from {
            watch_from
        } else {
            end
        };
        world.advance_for(outputs.next_sample().map_or(goal, |sample| sample.min(goal)) - generation, TICK)?;
        progress.reach(world.generation());
    }
}
