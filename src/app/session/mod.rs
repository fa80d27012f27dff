//! The world in the window, with its history. Everything here can be undone.

mod swap;
mod unsaved;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::unsaved::Unsaved;
use super::history::{BUDGET, History, Step, Story};
use super::messages::{Edit, Status};
use super::snapshot::Snapshot;
use crate::error::invalid;
use crate::{Backend, Bitmap, Fill, Pattern, Point, Rect, Result, Rule, Simulation, Size, Soup, Topology};

/// The time spent running between checkpoints, and so the longest that a recent step back takes.
const CHECKPOINT_TIME: Duration = Duration::from_millis(500);
/// After a GPU fails, a replay that takes longer than this goes on between requests, in view.
const LONGEST_HIDDEN_REPLAY: Duration = Duration::from_secs(1);

pub struct Session {
    pub world: Simulation,
    story: Story,
    history: History,
    /// Whether nothing but generations has happened since the last step of history.
    running: bool,
    since_checkpoint: Duration,
    /// The state that the present stroke gives to cells.
    ink: u8,
    /// The present world, while it has not changed since it came from a snapshot that costs nothing to keep.
    origin: Option<Snapshot>,
    unsaved: Unsaved,
    /// How often a world has been loaded. What was seen before the last time says nothing about this one.
    loads: u64,
    notice: Option<String>,
}

impl Session {
    /// There is no world until [`Self::replace`]. Unsaved work is kept in `autosave_folder`.
    pub fn new(backend: &Backend, autosave_folder: Option<PathBuf>) -> Self {
        let mut world = Simulation::vacant(backend);
        world.replay_for_at_most(LONGEST_HIDDEN_REPLAY);
        Self {
            world,
            story: Story::default(),
            history: History::default(),
            running: false,
            since_checkpoint: Duration::ZERO,
            ink: 0,
            origin: Some(Pattern::default().into()),
            unsaved: Unsaved::new(autosave_folder),
            loads: 0,
            notice: None,
        }
    }

    /// Something that the user should know, and that no request has failed for.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take().or_else(|| self.world.take_notice()).or_else(|| self.unsaved.take_notice())
    }

    pub fn status(&mut self) -> Result<Status> {
        Ok(Status {
            name: self.world.credits().name.clone(),
            rule: self.world.rule(),
            topology: self.world.topology(),
            covers_window: self.story.covers_window,
            generation: self.world.generation(),
            population: self.world.population()?,
            bounds: self.world.bounding_box()?,
            device: self.world.device_name(),
            can_undo: !self.history.undo.is_empty(),
            can_redo: !self.history.redo.is_empty(),
            unsaved: self.story.edits.is_some(),
            set_aside: self.set_aside(),
            can_keep_for_later: self.can_keep_for_later(),
            loads: self.loads,
            ..Status::default()
        })
    }

    /// Whether history can go back to `generation`.
    #[cfg(test)]
    pub fn remembers(&self, generation: u64) -> bool {
        self.story.checkpoint_for(generation).is_some()
    }

    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    /// Runs up to so many generations, for about `time` at most.
    pub fn advance(&mut self, generations: u64, time: Duration) -> Result<u64> {
        if !self.running || self.since_checkpoint > CHECKPOINT_TIME {
            self.checkpoint()?;
        }
        let started = Instant::now();
        let done = self.world.advance_for(generations, time);
        self.since_checkpoint += started.elapsed();
        done
    }

    fn checkpoint(&mut self) -> Result<()> {
        self.keep_edits()?;
        let is_shortcut = self.running;
        let snapshot = match self.origin.take() {
            None if self.can_copy(if is_shortcut { BUDGET / 8 } else { BUDGET })? => {
                Some(self.world.to_pattern()?.into())
            }
            origin => origin,
        };
        (self.running, self.since_checkpoint) = (true, Duration::ZERO);
        if let Some(snapshot) = snapshot {
            if !is_shortcut {
                self.history.record(Step::World(snapshot.clone(), self.story.clone()));
            }
            self.story.add_checkpoint(snapshot, is_shortcut);
            self.history.trim(&mut self.story, BUDGET);
        } else if !is_shortcut {
            // Every older step assumes a world that is about to be left behind.
            self.forget_history();
            self.story.forget_checkpoints();
        }
        self.story.edits.iter_mut().for_each(|edits| edits.has_run_on = true);
        Ok(())
    }

    /// Whether a copy of the world is within `limit`, and leaves the world the memory to run.
    fn can_copy(&mut self, limit: u64) -> Result<bool> {
        let bytes = self.world.pattern_bytes()?;
        Ok(bytes <= limit && crate::memory::check(2 * bytes).is_ok())
    }

    /// Goes back to the last checkpoint at or before `generation`. Running on from there reaches it.
    pub fn rewind(&mut self, generation: u64) -> Result<()> {
        let checkpoint = self.story.checkpoint_for(generation);
        let checkpoint =
            checkpoint.ok_or_else(|| invalid!("generation {generation} is before what history remembers"))?;
        self.world.check_room_for(checkpoint.footprint(), 0)?;
        if !self.running {
            self.checkpoint()?;
        }
        self.keep_edits()?;
        // The fallback is the same world, so a failure matters only if it has left none.
        self.load(checkpoint.clone(), Some(checkpoint))
            .or_else(|error| if self.running { Ok(None) } else { Err(error) })?;
        self.story.edits = self.edits_back_at(generation);
        self.note_story();
        self.story.forget_after(generation);
        self.since_checkpoint = Duration::ZERO;
        Ok(())
    }

    /// Puts another world in this one's place.
    pub fn replace(&mut self, next: impl Into<Snapshot>, covers_window: bool) -> Result<()> {
        let mut story = Story::default();
        story.covers_window = covers_window;
        self.change_world(next.into(), story)
    }

    fn change_world(&mut self, next: Snapshot, story: Story) -> Result<()> {
        if let Some(back) = self.swap(next, story)? {
            self.history.record(back);
        }
        self.history.trim(&mut self.story, BUDGET);
        Ok(())
    }

    /// Goes back to the starting cells. The rule and the grid are settings, and stay as they are.
    pub fn reset(&mut self) -> Result<()> {
        let Some(start) = self.story.start.clone() else {
            return if self.running {
                Err(invalid!("this world is too large for history to remember its start"))
            } else {
                Ok(())
            };
        };
        let mut story = self.story.clone();
        story.forget_after(start.generation());
        story.edits = self.edits_back_at(start.generation());
        // A grid that covers the window grows by itself.
        let topology = Some(self.world.topology()).filter(|_| !story.covers_window);
        self.change_world(start.adapted(self.world.rule(), topology)?, story)
    }

    pub fn set_rule(&mut self, rule: Rule, topology: Option<Topology>) -> Result<()> {
        let mut pattern = self.world.to_pattern()?;
        let mut story = self.story.clone();
        story.covers_window &= topology.is_none_or(|topology| topology == pattern.topology);
        pattern.cells = pattern.cells.within_states(rule.states())?;
        self.change_world(Pattern { rule, topology: topology.unwrap_or(pattern.topology), ..pattern }.into(), story)
    }

    /// Grows a grid that covers the window to at least `size`.
    pub fn cover(&mut self, size: Size) -> Result<()> {
        let Topology::Grid(old, edges) = self.world.topology() else { return Ok(()) };
        let size = Size::new(size.width().max(old.width()).into(), size.height().max(old.height()).into())?;
        if self.story.covers_window && size != old {
            self.keep_edits()?;
            let smaller = self.world.to_pattern()?;
            let larger = Snapshot::from(Pattern { topology: Topology::Grid(size, edges), ..smaller.clone() });
            self.load(larger.clone(), Some(smaller.into()))?;
            self.origin = None;
            if self.running {
                // A replay on the smaller grid would not arrive here.
                self.story.add_checkpoint(larger, false);
            }
        }
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.travel(|history| (&mut history.undo, &mut history.redo))
    }

    pub fn redo(&mut self) -> Result<()> {
        self.travel(|history| (&mut history.redo, &mut history.undo))
    }

    fn travel(&mut self, from_and_to: fn(&mut History) -> (&mut Steps, &mut Steps)) -> Result<()> {
        let Some(step) = from_and_to(&mut self.history).0.pop_back() else { return Ok(()) };
        let reverse = match &step {
            Step::Edit(differences) => differences
                .iter()
                .try_for_each(|difference| self.apply(difference))
                .map(|()| Some(Step::Edit(differences.clone()))),
            Step::World(snapshot, story) => self.swap(snapshot.clone(), story.clone()),
        };
        let (from, to) = from_and_to(&mut self.history);
        match reverse {
            Ok(reverse) => to.extend(reverse),
            Err(error) => {
                from.push_back(step);
                return Err(error);
            }
        }
        self.history.trim(&mut self.story, BUDGET);
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        let grid = self.world.topology().bounds();
        let continues = matches!(edit, Edit::Stroke { begins: false, .. }) && self.history.redo.is_empty();
        let difference = match edit {
            Edit::Stroke { mut cells, begins } => {
                if let Some(&first) = cells.first().filter(|_| begins) {
                    self.ink = u8::from(self.world.region(Rect::new(first, 1, 1))?.get(first) != 1);
                }
                cells.retain(|&cell| grid.is_none_or(|grid| grid.contains(cell)));
                self.world.difference_for_cells(&cells.into_iter().map(|cell| (cell, self.ink)).collect::<Vec<_>>())?
            }
            Edit::Paste(cells) => self.world.difference_for_overlay(cells)?,
            Edit::Clear(None) => {
                let empty = Pattern { rule: self.world.rule(), topology: self.world.topology(), ..Pattern::default() };
                return self.replace(empty, self.story.covers_window);
            }
            Edit::Clear(Some(area)) => self.world.region(area)?,
            Edit::Fill(area, density) => {
                let Some(area) = area.intersection(grid.unwrap_or(area)) else { return Ok(()) };
                self.world.difference_for_area(area, Bitmap::soup(area, Fill::Density(density), Soup::draw_seed())?)?
            }
            Edit::Transform(area, transform) => {
                let cells = self.world.region(area)?;
                let turned = cells.transformed(transform, area)?;
                self.world.difference_for_move(cells, turned)?
            }
        };
        if !difference.is_empty() || !continues {
            self.apply(&difference)?;
            match self.history.undo.back_mut() {
                Some(Step::Edit(differences)) if continues => differences.push(difference),
                _ => self.history.record(Step::Edit(vec![difference])),
            }
            self.history.trim(&mut self.story, BUDGET);
        }
        Ok(())
    }

    fn apply(&mut self, difference: &Bitmap) -> Result<()> {
        self.world.apply_difference(difference)?;
        if !difference.is_empty() {
            self.note_edit(difference);
        }
        (self.running, self.origin) = (false, None);
        Ok(())
    }

    /// The cells in `area` as a pattern of their own, on the open plane.
    pub fn excerpt(&mut self, area: Rect) -> Result<Pattern> {
        // B0 rules store cells by the generation's parity.
        let generation = if self.world.rule().alternates() { self.world.generation() % 2 } else { 0 };
        let cells = self.world.region(area)?;
        let corner = cells.bounds().map_or(area.min, |bounds| bounds.min);
        let cells = cells.moved(Point::default() - corner);
        Ok(Pattern { cells, rule: self.world.rule(), generation, ..Pattern::default() })
    }

    /// The cells in `area` as RLE.
    pub fn copy(&mut self, area: Rect) -> Result<String> {
        const MOST_CELLS: u64 = 50_000_000;
        let excerpt = self.excerpt(area)?;
        if excerpt.cells.population() > MOST_CELLS {
            return Err(invalid!(
                "more than {MOST_CELLS} live cells are too many for the clipboard; save to a file instead"
            ));
        }
        excerpt.to_rle()
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.world.to_pattern()?.save(path)?;
        self.mark_saved();
        Ok(())
    }
}

type Steps = std::collections::VecDeque<Step>;
