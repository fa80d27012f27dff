//! `teralife run`: advance a world with no window.

mod outputs;
mod places;
mod report;
mod resume;
mod shell;
mod stats;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use teralife::{BigRect, Count, Error, Framing, LIMIT_POWER, Options, Result, Simulation, invalid, roughly};

use self::outputs::Outputs;
use self::report::report;
use self::resume::Resume;
use super::args::RunArgs;
use super::progress::{Progress, TICK};
use super::{Failure, tell, usage};

/// The generations before a picture that are run one by one, for its ages and trails.
const HISTORY: u64 = 32;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut outputs = Outputs::new(args)?;
    let (pattern, seed, options) = args.world.open()?;
    let end = &last_generation(args, &pattern.generation)?;
    let mut world = Simulation::start(pattern, &options)?;
    world.plan_to_end_at(end.clone());
    outputs.prepare(&mut world)?;
    if let (Some(seed), None) = (seed, args.world.seed) {
        tell(format_args!("seed {seed}"));
    }
    crate::console::on_stop(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            tell("Still writing the outputs. They will appear whole, or not at all if this is killed.");
        }
    });
    if args.record.is_some() {
        let (stage, population) = rehearse(&mut world, end, &options)?;
        outputs.start_recording(&world, &stage, population)?;
    }

    let resume = Resume { args, end, seed };
    let started = Instant::now();
    let stopped = advance(&mut world, &resume, &mut outputs);
    let seconds = started.elapsed().as_secs_f64();
    let (resumable, written) = outputs.finish(&mut world, seconds);
    world.take_notice().into_iter().for_each(tell);
    world.leave_scout_behind();
    if let Err(cause) = stopped {
        if !matches!(cause, Error::GpuFailed(_)) {
            written.err().into_iter().for_each(|error| tell(format_args!("error: {error}")));
            tell(format_args!("Stopped at generation {}.", world.exact_generation()));
        }
        let advice = || "To be able to resume, give an output that ends in .rle or .mc.".into();
        tell(resumable.map_or_else(advice, |path| resume.instructions("To resume", path)));
        return Err(cause.into());
    }
    if world.exact_generation() == end {
        report(args, &mut world, seed, seconds)
            .or_else(|failure| if written.is_ok() { Err(failure) } else { Ok(()) })?;
    }
    Ok(written?)
}

fn last_generation(args: &RunArgs, start: &Count) -> Result<Count, Failure> {
    match args.until.clone().unwrap_or_else(|| start + args.generations.clone().unwrap_or_default()) {
        end if end < *start => {
            Err(usage(format_args!("--until {end} is before the pattern's own generation, {start}")))
        }
        end if end > Count::from(1u8) << LIMIT_POWER => Err(usage(format_args!(
            "too many generations: with the file's own, they pass the limit of 2^{LIMIT_POWER}"
        ))),
        end => Ok(end),
    }
}

/// The area that a recording must show, and the most cells seen in it. On the open plane only running a copy can tell.
fn rehearse(world: &mut Simulation, end: &Count, options: &Options) -> Result<(BigRect, f64)> {
    const LOOKS: u8 = 64;
    let look = |world: &mut Simulation| Ok((Framing::subject(world)?, roughly(&world.exact_population()?)));
    let (mut stage, mut population) = look(world)?;
    if world.topology().bounds().is_some() {
        return Ok((stage, population));
    }
    let (start, mut copy) = (&world.exact_generation().clone(), Simulation::start(world.snapshot()?, options)?);
    let (between_looks, mut progress) = ((end - start + (LOOKS - 1)) / LOOKS, Progress::new("framing ", start, end));
    copy.plan_to_end_at(end.clone());
    for next_look in (1..=LOOKS).map(|looks| (start + &between_looks * looks).min(end.clone())) {
        while *copy.exact_generation() < next_look {
            match copy.advance_towards(&next_look, TICK) {
                // The run itself will stop for the same reason, and save what it has.
                _ if INTERRUPTED.load(Ordering::Relaxed) => return look(world),
                Err(error) if error.is_out_of_memory() => return Ok((stage, population)),
                outcome => outcome?,
            }
            progress.reach(copy.exact_generation());
        }
        let (area, cells) = look(&mut copy)?;
        (stage, population) = (stage.union(&area), population.max(cells));
    }
    Ok((stage, population))
}

/// On any error, the world stands at an exact generation, unless its GPU is gone.
/// With none it stops short only if every output has failed or lost its reader.
fn advance<'a>(world: &mut Simulation, resume: &Resume<'a>, outputs: &mut Outputs<'a>) -> Result<()> {
    let Resume { args, end, .. } = *resume;
    let watch_from = &if outputs.has_pictures() { end - end.min(&HISTORY.into()) } else { end.clone() };
    let mut progress = Progress::new("", world.exact_generation(), end);
    let mut checkpointed = Instant::now();
    loop {
        outputs.sample(world)?;
        outputs.take_warnings().into_iter().chain(world.take_notice()).for_each(|warning| progress.tell(warning));
        let generation = &world.exact_generation().clone();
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
            .filter(|_| !is_watching && checkpointed.elapsed().as_secs_f64() >= roughly(&args.checkpoint_every))
        {
            if outputs.checkpoint(world, path)? {
                progress.tell(resume.instructions("To resume after a crash", path));
            }
            checkpointed = Instant::now();
        }
        let goal = if is_watching {
            &(generation + 1u8)
        } else if generation < watch_from {
            watch_from
        } else {
            end
        };
        world.advance_towards(outputs.next_sample().map_or(goal, |sample| sample.min(goal)), TICK)?;
        progress.reach(world.exact_generation());
    }
}
