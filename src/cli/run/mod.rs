//! `teralife run`: advance a world with no window.

mod outputs;
mod places;
mod report;
mod resume;
mod shell;
mod stats;

use std::time::Instant;

use teralife::census::{Fate, Outcome};
use teralife::{BigRect, Count, Error, Framing, LIMIT_POWER, Options, Result, Simulation, invalid, roughly};

use self::outputs::Outputs;
use self::report::{Origin, report};
use self::resume::Resume;
use super::args::{RunArgs, Until};
use super::progress::{Progress, TICK};
use super::{Failure, tell, usage};
use crate::console::Interruption;

/// The generations before a picture that are run one by one, for its ages and trails.
const HISTORY: u64 = 32;

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut outputs = Outputs::new(args)?;
    let (pattern, seed, options) = args.world.open()?;
    let planned_end = last_generation(args, &pattern.generation)?;
    let mut world = Simulation::start(pattern, &options)?;
    let origin = Origin::of(&mut world, seed)?;
    outputs.prepare(&mut world)?;
    args.world.tell_if_drawn(seed);
    let interruption = Interruption::catch();
    let end = &planned_end.map_or_else(|| settling_generation(&mut world, &options, interruption), Ok)?;
    world.plan_to_end_at(end.clone());
    if args.record.is_some() {
        let (stage, population) = match &args.region {
            Some(region) => (region.clone(), roughly(&world.exact_population()?)),
            None => rehearse(&mut world, end, &options, interruption)?,
        };
        outputs.start_recording(&world, &stage, population)?;
    }

    let resume = Resume { args, end, seed };
    let started = Instant::now();
    let stopped = advance(&mut world, &resume, &mut outputs, interruption);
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
        report(args, &mut world, origin, seconds)
            .or_else(|failure| if written.is_ok() { Err(failure) } else { Ok(()) })?;
    }
    Ok(written?)
}

/// `None` if that is where the world settles.
fn last_generation(args: &RunArgs, start: &Count) -> Result<Option<Count>, Failure> {
    let end = match &args.until {
        Some(Until::Settled) => return Ok(None),
        Some(Until::Generation(end)) => end.clone(),
        None => start + args.generations.clone().unwrap_or_default(),
    };
    match end {
        end if end < *start => {
            Err(usage(format_args!("--until {end} is before the pattern's own generation, {start}")))
        }
        end if end > Count::from(1u8) << LIMIT_POWER => Err(usage(format_args!(
            "too many generations: with the file's own, they pass the limit of 2^{LIMIT_POWER}"
        ))),
        end => Ok(Some(end)),
    }
}

/// Only running a copy some way past it can tell.
fn settling_generation(world: &mut Simulation, options: &Options, interruption: Interruption) -> Result<Count> {
    let (pattern, mut progress) = (world.to_pattern()?, Progress::with_no_end("settling "));
    let keep_going = |generation| progress.pass(generation) && !interruption.has_come();
    let outcome = Outcome::of(&pattern, None, &options.backend, keep_going)?;
    match outcome.fate {
        Fate::Settles { after, .. } => Ok(after.into()),
        _ if interruption.has_come() => Err(invalid!("interrupted")),
        Fate::Grows(_) => Err(invalid!("the pattern never settles: {outcome}")),
        _ if outcome.census.is_none() => Err(invalid!(
            "the pattern {outcome}; under {} only a world that recurs as a whole counts as settled",
            pattern.rule
        )),
        _ => Err(invalid!("the pattern {outcome}")),
    }
}

/// The area that a recording must show, and the most cells seen in it. On the open plane only running a copy can tell.
fn rehearse(
    world: &mut Simulation,
    end: &Count,
    options: &Options,
    interruption: Interruption,
) -> Result<(BigRect, f64)> {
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
                _ if interruption.has_come() => return look(world),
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
fn advance<'a>(
    world: &mut Simulation,
    resume: &Resume<'a>,
    outputs: &mut Outputs<'a>,
    interruption: Interruption,
) -> Result<()> {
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
        if !is_watching && interruption.has_come() {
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
