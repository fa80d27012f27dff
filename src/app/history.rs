//! What undo, redo, step back and reset go back to, within a memory budget.
//!
//! Generations are not stored. Running is so fast that replaying from a checkpoint is enough.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use teralife::{BigRect, Cells, Count, Credits, Size, Soup};

use super::messages::WorkId;
use super::waypoint::Waypoint;

/// The most memory for history. Only the newest step may pass it.
pub const BUDGET: u64 = 1 << 30;
/// The most checkpoints that only shorten replays.
const MOST_SHORTCUTS: usize = 16;
const MOST_CHECKPOINTS: usize = 100;
const MOST_STEPS: usize = 1000;

#[derive(Clone)]
struct Checkpoint {
    waypoint: Waypoint,
    /// Whether a replay from the checkpoint before would arrive at this one.
    is_shortcut: bool,
}

/// What is known about a world besides its cells. Undo brings this back too.
#[derive(Clone, Default)]
pub struct Story {
    /// Tells this world from the others that the window has had.
    pub id: u64,
    /// In rising order. Running on from one gives every generation that the world had before the next.
    checkpoints: Vec<Checkpoint>,
    /// What reset goes back to.
    pub start: Option<Waypoint>,
    /// What it began as, if that was a soup.
    pub soup: Option<(Soup, Size)>,
    pub covers_window: bool,
    pub edits: Option<Edits>,
    /// What the user has written, which outlasts going back to a checkpoint from before that.
    pub credits: Option<Credits>,
}

/// The edits in a world that no file holds.
#[derive(Clone)]
pub struct Edits {
    pub id: WorkId,
    /// The generations of the first and the last.
    pub first: Count,
    pub last: Count,
    /// Whether the world has run since the last, which a checkpoint therefore holds.
    pub has_run_on: bool,
}

impl Story {
    /// Notes the world before it runs on from an edit, or as a shortcut while it runs.
    pub fn add_checkpoint(&mut self, waypoint: Waypoint, is_shortcut: bool) {
        if self.start.as_ref().is_none_or(|start| start.generation() >= waypoint.generation()) {
            self.start = Some(waypoint.clone());
        }
        self.checkpoints.retain(|earlier| earlier.waypoint.generation() < waypoint.generation());
        self.checkpoints.push(Checkpoint { waypoint, is_shortcut });
        let shortcuts: Vec<usize> =
            (1..self.checkpoints.len()).filter(|&index| self.checkpoints[index].is_shortcut).collect();
        if shortcuts.len() > MOST_SHORTCUTS {
            self.checkpoints.remove(shortcuts[0]);
        } else if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints.remove(0);
        }
    }

    /// The last checkpoint at or before `generation`.
    pub fn checkpoint_for(&self, generation: &Count) -> Option<Waypoint> {
        let mut waypoints = self.checkpoints.iter().map(|checkpoint| &checkpoint.waypoint);
        waypoints.rfind(|waypoint| waypoint.generation() <= generation).cloned()
    }

    /// The checkpoint from which running alone leads through all the others, if there is one.
    pub fn unbroken_start(&self) -> Option<&Waypoint> {
        let (first, rest) = self.checkpoints.split_first()?;
        rest.iter().all(|later| later.is_shortcut).then_some(&first.waypoint)
    }

    pub fn last_checkpoint(&self) -> Option<Waypoint> {
        self.checkpoints.last().map(|checkpoint| checkpoint.waypoint.clone())
    }

    pub fn forget_after(&mut self, generation: &Count) {
        self.checkpoints.retain(|checkpoint| checkpoint.waypoint.generation() <= generation);
    }

    /// For when the world runs on from a state that was too large to note.
    pub fn forget_checkpoints(&mut self) {
        self.checkpoints.clear();
    }

    fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        self.checkpoints.iter().map(|checkpoint| &checkpoint.waypoint).chain(&self.start)
    }
}

/// One step of undo or redo.
pub enum Step {
    /// Differences, which undo or redo an edit alike.
    Edit(Vec<Cells>),
    /// One such difference, with where the selection was before it and after.
    Rework(Cells, [BigRect; 2]),
    /// To change places with the present ones.
    Credits(Credits),
    /// A whole world, to change places with the present one.
    World(Waypoint, Story),
}

#[derive(Default)]
pub struct History {
    /// The newest step is last in both.
    pub undo: VecDeque<Step>,
    pub redo: VecDeque<Step>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push_back(step);
    }

    /// Drops the most distant steps, and then the oldest checkpoints of `story`, to fit in `budget`.
    pub fn trim(&mut self, story: &mut Story, budget: u64) {
        while self.undo.len() > MOST_STEPS || self.bytes(story) > budget {
            if self.undo.len() > 1 {
                self.undo.pop_front();
            } else if self.redo.len() > 1 {
                self.redo.pop_front();
            } else if story.checkpoints.len() > 1 {
                story.checkpoints.remove(0);
            } else {
                return;
            }
        }
    }

    /// The memory that it takes, together with `story`.
    pub fn bytes(&self, story: &Story) -> u64 {
        // Steps share their snapshots, so each is counted once.
        let mut snapshots = FxHashMap::default();
        let mut note = |waypoint: &Waypoint| {
            snapshots.extend(waypoint.stored().map(|snapshot| (Arc::as_ptr(snapshot), snapshot.cells.bytes())));
        };
        story.waypoints().for_each(&mut note);
        let mut edits = 0;
        for step in self.undo.iter().chain(&self.redo) {
            match step {
                Step::Edit(differences) => edits += differences.iter().map(Cells::bytes).sum::<u64>(),
                Step::Rework(difference, _) => edits += difference.bytes(),
                Step::Credits(_) => {}
                Step::World(waypoint, story) => story.waypoints().chain([waypoint]).for_each(&mut note),
            }
        }
        edits + snapshots.values().sum::<u64>()
    }
}
