//! Questions about the world. The worker copies the cells, and another thread works out the answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use teralife::census::{Census, Identity};
use teralife::{
    Backend, Behaviour, BigPoint, BigRect, Count, Horizon, Pattern, Point, Result, Snapshot, Topology, invalid,
};
use web_time::Instant;

use super::counting::{Counted, Subject};
use super::messages::Event;
use super::session::Session;
use super::view::Course;
use super::widgets::in_full;

const IDENTIFY_TIME: Duration = Duration::from_secs(10);
const COURSE_TIME: Duration = Duration::from_secs(1);
/// In a census of the world, and in one that is only for a name.
const MOST_CELLS: u64 = 3_000_000;
const MOST_CELLS_FOR_A_NAME: u64 = 200_000;

/// It holds all that its answer needs.
#[derive(Serialize, Deserialize)]
pub enum Question {
    Identify {
        cells: Snapshot,
        generation: u64,
    },
    /// How a ship flies, which has its centre there at that generation.
    Course {
        ship: Snapshot,
        centre: BigPoint,
        generation: Count,
    },
    /// With the cell of the world that lies at the copy's origin, or else why there is no copy.
    Count(Subject, Result<(Snapshot, BigPoint), String>),
}

impl Question {
    /// Of the cells in `area`, or of all.
    pub async fn identify(session: &mut Session, area: Option<BigRect>) -> Result<Self> {
        // Beyond 64 bits, generations are counted from the present one, or the even one before it.
        let present = session.world.exact_generation();
        let generation = u64::try_from(present).unwrap_or(present.bit(0).into());
        let world = &mut session.world;
        let area =
            if area.is_none() && world.topology().bounds().is_none() { world.exact_bounds().await? } else { area };
        let cells = match area {
            Some(area) => session.excerpt(&area).await?,
            None => session.world.snapshot().await?,
        };
        Ok(Self::Identify { cells, generation })
    }

    /// Of the ship in `area`.
    pub async fn course(session: &mut Session, area: &BigRect) -> Result<Self> {
        let bounds = session.world.read(area).await?.bounds();
        let centre = bounds.ok_or_else(|| invalid!("there is nothing in the selection to follow"))?.centre();
        Ok(Self::Course {
            ship: session.excerpt(area).await?,
            centre,
            generation: session.world.exact_generation().clone(),
        })
    }

    /// It is always answered, if only with a reason.
    pub async fn count(session: &mut Session, subject: Subject) -> Self {
        let copy = copy_for(session, &subject).await.map_err(|error| error.to_string());
        Self::Count(subject, copy)
    }

    /// What to send instead of an answer, so that nobody waits for one.
    #[cfg(target_family = "wasm")]
    pub fn failure(&self) -> impl FnOnce(teralife::Error) -> Event + use<> {
        let subject = if let Self::Count(subject, _) = self { Some(subject.clone()) } else { None };
        move |error| match subject {
            Some(subject) => Self::Count(subject, Err(error.to_string())).answer(),
            None => Event::Identified(error.to_string()),
        }
    }

    /// This can take seconds.
    pub fn answer(self) -> Event {
        let started = Instant::now();
        match self {
            Self::Identify { cells, generation } => {
                let found =
                    Pattern::try_from(Snapshot { generation: generation.into(), ..cells }).and_then(|pattern| {
                        Identity::of(&pattern, None, &Backend::Cpu, |_| started.elapsed() < IDENTIFY_TIME)
                    });
                Event::Identified(
                    found.map_or_else(|error| error.to_string(), |identity| identity.describe(generation)),
                )
            }
            Self::Course { ship, centre, generation } => {
                let keep_going = |_| started.elapsed() < COURSE_TIME;
                match Pattern::try_from(ship)
                    .and_then(|ship| Horizon::default().identify(&ship, &Backend::Cpu, keep_going))
                {
                    Ok(Behaviour::Repeats { period, displacement, .. }) if displacement != Point::default() => {
                        Event::Course(Course { centre, generation, period, displacement })
                    }
                    Ok(_) => Event::Failed(
                        "the selection is no spaceship; with nothing selected, the view follows all".into(),
                    ),
                    Err(error) => Event::Failed(error.to_string()),
                }
            }
            Self::Count(subject, copy) => {
                let origin = copy.as_ref().map(|(_, origin)| origin.clone()).unwrap_or_default();
                let census = copy.and_then(|(cells, _)| {
                    Pattern::try_from(cells).and_then(|pattern| Census::of(&pattern)).map_err(|error| error.to_string())
                });
                Event::Counted(Counted { subject, origin, census }.into())
            }
        }
    }
}

async fn copy_for(session: &mut Session, subject: &Subject) -> Result<(Snapshot, BigPoint)> {
    let world = &mut session.world;
    Census::check_rule(&world.rule())?;
    let generation = Count::from(world.exact_generation().bit(0));
    // What lies across an edge can be seen only in the world as a whole.
    let extent = world.topology().extent().map(BigRect::from);
    let is_clear_of_edges = |area: &BigRect| extent.as_ref().is_none_or(|extent| extent.encloses(area));
    let area = subject.area().filter(is_clear_of_edges);
    let most_cells = if *subject == Subject::World { MOST_CELLS } else { MOST_CELLS_FOR_A_NAME };
    if area.is_none() && world.exact_population().await? > most_cells.into() {
        return Err(invalid!(
            "the window counts up to {} cells; `teralife census` has no such limit",
            in_full(most_cells)
        ));
    }
    let area = if area.is_none() && world.topology() == Topology::Plane { world.exact_bounds().await? } else { area };
    let Some(area) = area else { return Ok((Snapshot { generation, ..world.snapshot().await? }, BigPoint::default())) };
    let cells = world.read(&area).await?.moved(&(&BigPoint::default() - &area.min))?;
    Ok((Snapshot { cells, rule: world.rule(), generation, ..Snapshot::default() }, area.min))
}
