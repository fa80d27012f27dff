//! What the workbench and the worker say to each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use serde::{Deserialize, Serialize};
use teralife::search::Haul;
use teralife::{
    BigPoint, BigRect, Cells, Count, Credits, EngineName, Error, Forecast, PasteMode, Point, Result, Rule, Samples,
    Size, Snapshot, Soup, Topology,
};
use web_time::SystemTime;

use super::counting::{Counted, Subject};
use super::permalink::Source;
use super::rework::Rework;
use super::view::{Course, Outlook, View};
use crate::choices::Speed;

/// Tells one piece of unsaved work from the others in a window.
pub type WorkId = u64;

#[derive(Serialize, Deserialize)]
pub enum Request {
    PlayOrPause,
    Play,
    Pause,
    /// Pause if playing, else run one generation.
    Step,
    StepBack,
    GoTo(Count),
    Speed(Speed),
    Reset,
    Undo,
    Redo,
    Edit(Edit),
    /// Asks for [`Event::Reworked`].
    Rework(Reworking),
    SetCredits(Credits),
    /// An area, or everything with its credits.
    Copy(Option<BigRect>),
    /// Copy, and clear if that worked.
    Cut(BigRect),
    SetRule(Rule, Option<Topology>),
    /// The flag says that the grid is to grow with the window.
    NewSoup(Soup, Size, bool),
    Load(Box<Snapshot>),
    /// A pattern, or a rule table for the present cells.
    Open(File),
    /// Or why the link has none.
    OpenLink(Result<Box<Source>, String>, Option<Outlook>),
    /// Asks for [`Event::Shareable`], of an area or of everything.
    Share(Option<BigRect>),
    /// The clipboard's text.
    OpenText(String),
    Save(PathBuf),
    /// Open work that was set aside, or delete it.
    Restore(WorkId, Option<Outlook>),
    Discard(WorkId),
    /// The size that would cover the window now.
    Cover(Size),
    /// Identify the cells in this area, or all.
    Identify(Option<BigRect>),
    /// Asks for [`Event::Course`], of the ship in this area.
    PlotCourse(BigRect),
    /// Asks for [`Event::Counted`].
    Count(Subject),
    /// To a new file, beside the screenshots.
    SaveHaul(Box<Haul>),
    Watch(Box<Watch>),
    /// Whether anyone can see the window.
    Visible(bool),
    /// The last frame has been drawn, so another is welcome.
    Drawn,
    /// Asks for [`Event::ReadyForScreenshot`].
    Screenshot,
    /// Asks for [`Event::Quit`], or for [`Event::UnsavedWork`].
    Quit,
    /// The user's answer to that question.
    Leave {
        keeps_work: bool,
    },
    /// Save any unsaved work without asking, and quit.
    Rescue,
    // These two are only for a worker that shares the window's GPU. Serde can skip only the last variants.
    /// The window has lost its GPU, so the world must let go of it too.
    #[serde(skip)]
    GiveUpGpu(Error),
    /// Like `Rescue`, because the window cannot go on.
    #[serde(skip)]
    Abandon(Error),
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: PathBuf,
    /// A browser hands these over, and has only a name for a path.
    pub bytes: Option<serde_bytes::ByteBuf>,
}

impl From<PathBuf> for File {
    fn from(path: PathBuf) -> Self {
        Self { path, bytes: None }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Edit {
    /// The first cell of a stroke takes the pen's state, or dies if it has that already. The rest follow it.
    Stroke {
        origin: BigPoint,
        /// Counted from the `origin`.
        cells: Vec<Point>,
        /// Only for the first part of a stroke.
        pen: Option<u8>,
    },
    /// These take the pen's state, whatever they had.
    Shape {
        origin: BigPoint,
        cells: Vec<Point>,
        pen: u8,
    },
    Paste(Cells, PasteMode),
    /// An area, or everything.
    Clear(Option<BigRect>),
    Fill(BigRect, f64),
}

/// A change to the selected cells.
#[derive(Serialize, Deserialize)]
pub struct Reworking {
    pub area: BigRect,
    pub rework: Rework,
    /// Whether the selection is the very one that the last of these left.
    pub is_held: bool,
    /// Whether it is more of the same drag.
    pub continues: bool,
}

/// What frames are to show from now on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub view: View,
    /// The most samples along a side that the GPU can draw from.
    pub longest_side: u32,
    pub selection: Option<BigRect>,
    pub wants_forecast: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Frame(Box<Frame>),
    /// Another world has taken the old one's place, and may say how it is to be seen.
    Replaced(Option<Outlook>),
    Shareable(Box<Source>),
    Copied(String),
    /// Where the selection was, and where it is now.
    Reworked([BigRect; 2]),
    /// The same, after undo or redo.
    Shifted([BigRect; 2]),
    Course(Course),
    Opened(PathBuf),
    Saved(PathBuf),
    Identified(String),
    Counted(Box<Counted>),
    /// What a search has found so far, and its soups a second.
    Searched(Box<Haul>, f64),
    SearchEnded,
    Notice(String),
    Failed(String),
    /// Every earlier request shows in the frame before this.
    ReadyForScreenshot,
    UnsavedWork,
    /// With the reason, if it is a failure.
    Quit(Option<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub status: Status,
    pub samples: Option<Samples>,
    pub forecast: Option<Forecast>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Status {
    pub credits: Credits,
    pub rule: Rule,
    pub topology: Topology,
    pub covers_window: bool,
    pub generation: Count,
    pub population: Count,
    pub bounds: Option<BigRect>,
    /// The population of the selection that is being watched.
    pub selected: Option<Count>,
    pub playing: bool,
    /// Generations a second, as measured.
    pub rate: f64,
    pub engine: EngineName,
    pub device: String,
    pub can_undo: bool,
    pub can_redo: bool,
    /// What this world's edits are kept as, if it has any that no file of the user's holds.
    pub work: Option<WorkId>,
    pub set_aside: Vec<SetAside>,
    /// Whether unsaved work would be there at the next start.
    pub can_keep_for_later: bool,
    /// This changes when another world takes the place of this one, by undo too.
    pub story: u64,
    /// This changes whenever the cells do not follow from the last frame's by running or editing.
    pub loads: u64,
    /// This changes with each edit.
    pub edits: u64,
}

impl Status {
    /// For the window or the browser's tab.
    pub fn title(&self) -> String {
        let name = self.credits.name.as_deref().map_or(String::new(), |name| format!(" - {}", teralife::excerpt(name)));
        format!("teralife{name}{}", if self.work.is_some() { " (edited)" } else { "" })
    }

    /// For a file of this world: "rle", unless that would be unwieldy or impossible.
    pub fn usual_ending(&self) -> &'static str {
        const MOST_CELLS: u32 = 1_000_000;
        let is_vast = self.population > MOST_CELLS.into()
            || self.bounds.as_ref().is_some_and(|bounds| bounds.size().near().is_err());
        if self.engine == EngineName::HashLife && is_vast { "mc" } else { "rle" }
    }

    /// Where cells can be, unless this is the plane.
    pub fn extent(&self) -> Option<BigRect> {
        self.topology.extent().map(BigRect::from)
    }
}

/// Unsaved work that is not in the present world.
#[derive(Clone, Serialize, Deserialize)]
pub struct SetAside {
    pub id: WorkId,
    pub description: String,
    /// `None` if it is from this window.
    pub left_at: Option<SystemTime>,
}

/// Sends events to the workbench.
#[derive(Clone)]
pub struct Reporter(Arc<dyn Fn(Event) + Send + Sync>);

impl Reporter {
    pub fn new(deliver: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(deliver))
    }

    /// To a workbench that shares this memory. `wake` is called after each event.
    pub fn channel(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        // The window may be gone already.
        (Self::new(move |event| sender.send(event).into_iter().for_each(|()| wake())), events)
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    pub fn outcome(&self, outcome: Result<String>) {
        self.send(outcome.map_or_else(|error| Event::Failed(error.to_string()), Event::Notice));
    }
}
