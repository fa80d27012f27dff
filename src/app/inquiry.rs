//! Questions about the world. The worker copies the cells, and another thread works out the answer.

use std::thread;
use std::time::{Duration, Instant};

use teralife::census::{Census, Identity};
use teralife::{
    Backend, Behaviour, BigPoint, BigRect, Count, Horizon, Pattern, Point, Result, Snapshot, Topology, invalid,
};

use super::counting::{Counted, Subject};
use super::messages::{Event, Reporter};
use super::session::Session;
use super::view::Course;
use super::widgets::in_full;

const IDENTIFY_TIME: Duration = Duration::from_secs(10);
const COURSE_TIME: Duration = Duration::from_secs(1);
/// In a census of the world, and in one that is only for a name.
const MOST_CELLS: u64 = 3_000_000;
const MOST_CELLS_FOR_A_NAME: u64 = 200_000;

/// Of the cells in `area`, or of all.
pub fn identify(session: &mut Session, area: Option<BigRect>, reporter: Reporter) -> Result<()> {
    // Beyond 64 bits, generations are counted from the present one, or the even one before it.
    let present = session.world.exact_generation();
    let generation = u64::try_from(present).unwrap_or(present.bit(0).into());
    let world = &mut session.world;
    let area = if area.is_none() && world.topology().bounds().is_none() { world.exact_bounds()? } else { area };
    let snapshot = match area {
        Some(area) => session.excerpt(&area),
        None => session.world.snapshot(),
    };
    thread::spawn(move || {
        let started = Instant::now();
        let found = snapshot.and_then(|snapshot| {
            let pattern = Pattern::try_from(Snapshot { generation: generation.into(), ..snapshot })?;
            Identity::of(&pattern, None, &Backend::Cpu, |_| started.elapsed() < IDENTIFY_TIME)
        });
        let text = found.map_or_else(|error| error.to_string(), |identity| identity.describe(generation));
        reporter.send(Event::Identified(text));
    });
    Ok(())
}

/// Finds how the ship in `area` flies.
pub fn plot_course(session: &mut Session, area: &BigRect, reporter: Reporter) -> Result<()> {
    let (generation, centre) = (session.world.exact_generation().clone(), session.world.read(area)?.bounds());
    let centre = centre.ok_or_else(|| invalid!("there is nothing in the selection to follow"))?.centre();
    let excerpt = session.excerpt(area)?;
    thread::spawn(move || {
        let started = Instant::now();
        let keep_going = |_| started.elapsed() < COURSE_TIME;
        let found =
            Pattern::try_from(excerpt).and_then(|ship| Horizon::default().identify(&ship, &Backend::Cpu, keep_going));
        reporter.send(match found {
            Ok(Behaviour::Repeats { period, displacement, .. }) if displacement != Point::default() => {
                Event::Course(Course { centre, generation, period, displacement })
            }
            Ok(_) => Event::Failed("the selection is no spaceship; with nothing selected, the view follows all".into()),
            Err(error) => Event::Failed(error.to_string()),
        });
    });
    Ok(())
}

/// It always answers, if only with a reason.
pub fn count(session: &mut Session, subject: Subject, reporter: Reporter) {
    let copy = copy_for(session, &subject);
    thread::spawn(move || {
        let origin = copy.as_ref().map(|(_, origin)| origin.clone()).unwrap_or_default();
        let census =
            copy.and_then(|(snapshot, _)| Census::of(&snapshot.try_into()?)).map_err(|error| error.to_string());
        reporter.send(Event::Counted(Counted { subject, origin, census }.into()));
    });
}

/// With the cell of the world that lies at its origin.
fn copy_for(session: &mut Session, subject: &Subject) -> Result<(Snapshot, BigPoint)> {
    let world = &mut session.world;
    Census::check_rule(&world.rule())?;
    let generation = Count::from(world.exact_generation().bit(0));
    // What lies across an edge can be seen only in the world as a whole.
    let extent = world.topology().extent().map(BigRect::from);
    let is_clear_of_edges = |area: &BigRect| extent.as_ref().is_none_or(|extent| extent.encloses(area));
    let area = subject.area().filter(is_clear_of_edges);
    let most_cells = if *subject == Subject::World { MOST_CELLS } else { MOST_CELLS_FOR_A_NAME };
    if area.is_none() && world.exact_population()? > most_cells.into() {
        return Err(invalid!(
            "the window counts up to {} cells; `teralife census` has no such limit",
            in_full(most_cells)
        ));
    }
    let area = if area.is_none() && world.topology() == Topology::Plane { world.exact_bounds()? } else { area };
    let Some(area) = area else { return Ok((Snapshot { generation, ..world.snapshot()? }, BigPoint::default())) };
    let cells = world.read(&area)?.moved(&(&BigPoint::default() - &area.min))?;
    Ok((Snapshot { cells, rule: world.rule(), generation, ..Snapshot::default() }, area.min))
}
