//! What the workbench and the worker say to each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::SystemTime;

use teralife::search::Haul;
use teralife::{
    BigPoint, BigRect, Cells, Count, Credits, EngineName, Error, Forecast, PasteMode, Point, Result, Rule, Samples,
    Size, Snapshot, Soup, Topology,
};

use super::autosave::WorkId;
use super::counting::{Counted, Subject};
use super::rework::Rework;
use super::view::{Course, View};
use crate::choices::Speed;

pub enum Request {
    PlayOrPause,
    Play,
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
    Open(PathBuf),
    /// The clipboard's text.
    OpenText(String),
    Save(PathBuf),
    /// Open work that was set aside, or delete it.
    Restore(WorkId),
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
    /// The window has lost its GPU, so the world must let go of it too.
    GiveUpGpu(Error),
    /// Save any unsaved work without asking, and quit.
    Rescue,
    /// The same, because the window cannot go on.
    Abandon(Error),
}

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
pub struct Reworking {
    pub area: BigRect,
    pub rework: Rework,
    /// Whether the selection is the very one that the last of these left.
    pub is_held: bool,
    /// Whether it is more of the same drag.
    pub continues: bool,
}

/// What frames are to show from now on.
#[derive(Clone, PartialEq)]
pub struct Watch {
    pub view: View,
    /// The most samples along a side that the GPU can draw from.
    pub longest_side: u32,
    pub selection: Option<BigRect>,
    pub wants_forecast: bool,
}

pub enum Event {
    Frame(Box<Frame>),
    /// Another world has taken the old one's place.
    Replaced,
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

pub struct Frame {
    pub status: Status,
    pub samples: Option<Samples>,
    pub forecast: Option<Forecast>,
}

#[derive(Clone, Default)]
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
    /// Whether this world has edits that no file of the user's holds.
    pub unsaved: bool,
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
    /// Where cells can be, unless this is the plane.
    pub fn extent(&self) -> Option<BigRect> {
        self.topology.extent().map(BigRect::from)
    }
}

/// Unsaved work that is not in the present world.
#[derive(Clone)]
pub struct SetAside {
    pub id: WorkId,
    pub description: String,
    /// `None` if it is from this window.
    pub left_at: Option<SystemTime>,
}

/// Sends events to the workbench, and wakes the window for each.
#[derive(Clone)]
pub struct Reporter {
    pub events: Sender<Event>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Reporter {
    pub fn send(&self, event: Event) {
        // The window may be gone already.
        _ = self.events.send(event);
        (self.wake)();
    }

    pub fn outcome(&self, outcome: Result<String>) {
        self.send(outcome.map_or_else(|error| Event::Failed(error.to_string()), Event::Notice));
    }
}
