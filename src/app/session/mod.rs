//! The world in the window, with its history. Everything here can be undone.

mod copying;
mod editing;
mod sharing;
mod swap;
mod unsaved;

use std::path::Path;
use std::time::Duration;

use teralife::{
    BigPoint, BigRect, Cells, Count, Format, Options, Result, Rule, Size, Snapshot, Topology, World, invalid,
};
use web_time::Instant;

use self::copying::PartialCopy;
use self::editing::Held;
use self::unsaved::Unsaved;
use super::history::{BUDGET, History, Step, Story};
use super::messages::Status;
use super::waypoint::{Waypoint, under_rule};
use crate::host::{self, Autosave};

/// The time spent running between checkpoints, and so the longest that a recent step back takes.
const CHECKPOINT_TIME: Duration = Duration::from_millis(500);
/// Checkpoints that take long come more rarely, so that they cost no more than this share of the time.
const RUNNING_PER_CHECKPOINT: u32 = 10;
/// After a GPU fails, a replay that takes longer than this goes on between requests, in view.
const LONGEST_HIDDEN_REPLAY: Duration = Duration::from_secs(1);

/// The session's edits and loads, and the generation. While these stay the same, so do the cells.
type Stamp = (u64, u64, Count);

pub struct Session {
    pub world: World,
    story: Story,
    history: History,
    /// Whether nothing but generations has happened since the last step of history.
    running: bool,
    since_checkpoint: Duration,
    /// What the last checkpoint took, and what the next has taken so far.
    checkpoint_costs: [Duration; 2],
    partial_copy: Option<PartialCopy>,
    /// The state that the present stroke gives to cells.
    ink: u8,
    held: Option<Held>,
    /// The present world, while it has not changed since it came from a waypoint that costs nothing to keep.
    origin: Option<Waypoint>,
    unsaved: Unsaved,
    /// How often a world has been loaded. What was seen before the last time says nothing about this one.
    loads: u64,
    edits: u64,
    notice: Option<String>,
}

impl Session {
    /// There is no world until [`Self::replace`].
    pub fn new(options: &Options, autosave: Autosave) -> Self {
        let mut world = World::vacant(options);
        world.replay_for_at_most(LONGEST_HIDDEN_REPLAY);
        Self {
            world,
            story: Story::default(),
            history: History::default(),
            running: false,
            since_checkpoint: Duration::ZERO,
            checkpoint_costs: Default::default(),
            partial_copy: None,
            ink: 0,
            held: None,
            origin: Some(Snapshot::default().into()),
            unsaved: Unsaved::new(autosave),
            loads: 0,
            edits: 0,
            notice: None,
        }
    }

    /// Something that the user should know, and that no request has failed for.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take().or_else(|| self.world.take_notice()).or_else(|| self.unsaved.take_notice())
    }

    pub async fn status(&mut self) -> Result<Status> {
        Ok(Status {
            credits: self.world.credits().clone(),
            rule: self.world.rule(),
            topology: self.world.topology(),
            covers_window: self.story.covers_window,
            generation: self.world.exact_generation().clone(),
            population: self.world.exact_population().await?,
            bounds: self.world.exact_bounds().await?,
            engine: self.world.engine_name(),
            device: self.world.device_name(),
            can_undo: !self.history.undo.is_empty(),
            can_redo: !self.history.redo.is_empty(),
            work: self.story.edits.as_ref().map(|edits| edits.id),
            set_aside: self.set_aside(),
            can_keep_for_later: self.can_keep_for_later(),
            story: self.story.id,
            loads: self.loads,
            edits: self.edits,
            ..Status::default()
        })
    }

    fn stamp(&self) -> Stamp {
        (self.edits, self.loads, self.world.exact_generation().clone())
    }

    /// Whether history can go back to `generation`.
    #[cfg(test)]
    pub fn remembers(&self, generation: u64) -> bool {
        self.story.checkpoint_for(&generation.into()).is_some()
    }

    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    /// Runs towards `goal`, for about `time` at most, and returns the generations that it has gained.
    pub async fn advance(&mut self, goal: &Count, time: Duration) -> Result<Count> {
        let [last_cost, cost] = self.checkpoint_costs;
        if !self.running || self.since_checkpoint > CHECKPOINT_TIME.max(RUNNING_PER_CHECKPOINT * last_cost) {
            let started = Instant::now();
            if !self.checkpoint(time).await? {
                self.checkpoint_costs = [last_cost, cost + started.elapsed()];
                return Ok(Count::ZERO);
            }
            self.checkpoint_costs = [cost + started.elapsed(), Duration::ZERO];
        }
        let (start, started) = (self.world.exact_generation().clone(), Instant::now());
        let outcome = self.world.advance_towards(goal, time).await;
        self.since_checkpoint += started.elapsed();
        outcome.map(|()| self.world.exact_generation() - start)
    }

    /// Returns false if it needs more `time`.
    async fn checkpoint(&mut self, time: Duration) -> Result<bool> {
        self.keep_edits().await?;
        let is_shortcut = self.running;
        let waypoint = match self.origin.take() {
            None if self.is_copying() || self.can_copy(if is_shortcut { BUDGET / 8 } else { BUDGET }).await? => {
                let Some(copy) = self.copy_world(time).await? else { return Ok(false) };
                Some(copy.into())
            }
            origin => origin,
        };
        (self.running, self.since_checkpoint, self.partial_copy) = (true, Duration::ZERO, None);
        if let Some(waypoint) = waypoint {
            if !is_shortcut {
                self.history.record(Step::World(waypoint.clone(), self.story.clone()));
            }
            self.story.add_checkpoint(waypoint, is_shortcut);
            self.history.trim(&mut self.story, BUDGET);
        } else if !is_shortcut {
            // Every older step assumes a world that is about to be left behind.
            self.forget_history();
            self.story.forget_checkpoints();
        }
        self.story.edits.iter_mut().for_each(|edits| edits.has_run_on = true);
        Ok(true)
    }

    /// Whether a copy of the world is within `limit`, and leaves the world the memory to run.
    async fn can_copy(&mut self, limit: u64) -> Result<bool> {
        let bytes = self.world.snapshot_bytes().await?;
        Ok(bytes <= limit && teralife::memory::check(2 * bytes).is_ok())
    }

    /// Goes back to the last checkpoint at or before `generation`. Running on from there reaches it.
    pub async fn rewind(&mut self, generation: &Count) -> Result<()> {
        let checkpoint = self.story.checkpoint_for(generation);
        let checkpoint =
            checkpoint.ok_or_else(|| invalid!("generation {generation} is before what history remembers"))?;
        self.world.check_room_for(checkpoint.footprint(), 0)?;
        if !self.running {
            self.checkpoint(Duration::MAX).await?;
        }
        self.keep_edits().await?;
        // The fallback is the same world, so a failure matters only if it has left none.
        self.load(checkpoint.clone(), Some(checkpoint))
            .await
            .or_else(|error| if self.running { Ok(None) } else { Err(error) })?;
        self.story.edits = self.edits_back_at(generation);
        self.note_story();
        self.story.forget_after(generation);
        self.since_checkpoint = Duration::ZERO;
        Ok(())
    }

    /// Puts another world in this one's place.
    pub async fn replace(&mut self, next: impl Into<Waypoint>, covers_window: bool) -> Result<()> {
        let mut story = self.new_story();
        story.covers_window = covers_window;
        self.change_world(next.into(), story).await
    }

    fn new_story(&self) -> Story {
        let mut story = Story::default();
        story.id = self.loads + 1;
        story
    }

    async fn change_world(&mut self, next: Waypoint, story: Story) -> Result<()> {
        if let Some(back) = self.swap(next, story).await? {
            self.history.record(back);
        }
        self.history.trim(&mut self.story, BUDGET);
        Ok(())
    }

    /// Goes back to the starting cells. The rule and the grid are settings, and stay as they are.
    pub async fn reset(&mut self) -> Result<()> {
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
        self.change_world(start.adapted(self.world.rule(), topology)?, story).await
    }

    pub async fn set_rule(&mut self, rule: Rule, topology: Option<Topology>) -> Result<()> {
        let snapshot = under_rule(self.world.snapshot().await?, rule)?;
        let mut story = self.story.clone();
        story.covers_window &= topology.is_none_or(|topology| topology == snapshot.topology);
        self.change_world(Snapshot { topology: topology.unwrap_or(snapshot.topology), ..snapshot }.into(), story).await
    }

    /// Grows a grid that covers the window to at least `size`.
    pub async fn cover(&mut self, size: Size) -> Result<()> {
        let Topology::Grid(old, edges) = self.world.topology() else { return Ok(()) };
        let size = Size::new(size.width().max(old.width()).into(), size.height().max(old.height()).into())?;
        if self.story.covers_window && size != old {
            self.keep_edits().await?;
            let smaller = self.world.snapshot().await?;
            let larger = Waypoint::from(Snapshot { topology: Topology::Grid(size, edges), ..smaller.clone() });
            self.load(larger.clone(), Some(smaller.into())).await?;
            self.origin = None;
            if self.running {
                // A replay on the smaller grid would not arrive here.
                self.story.add_checkpoint(larger, false);
            }
        }
        Ok(())
    }

    /// Like [`Self::redo`], it returns where a selection was and is, if the step has moved one.
    pub async fn undo(&mut self) -> Result<Option<[BigRect; 2]>> {
        self.travel(|history| (&mut history.undo, &mut history.redo)).await
    }

    pub async fn redo(&mut self) -> Result<Option<[BigRect; 2]>> {
        self.travel(|history| (&mut history.redo, &mut history.undo)).await
    }

    async fn travel(
        &mut self,
        from_and_to: fn(&mut History) -> (&mut Steps, &mut Steps),
    ) -> Result<Option<[BigRect; 2]>> {
        let Some(step) = from_and_to(&mut self.history).0.pop_back() else { return Ok(None) };
        let mut shift = None;
        let reverse = match &step {
            Step::Edit(differences) => {
                self.apply_all(differences).await.map(|()| Some(Step::Edit(differences.clone())))
            }
            Step::Rework(difference, [before, after]) => {
                let back = shift.insert([after.clone(), before.clone()]).clone();
                self.apply(difference).await.map(|()| Some(Step::Rework(difference.clone(), back)))
            }
            Step::Credits(credits) => Ok(Some(Step::Credits(self.swap_credits(credits.clone())))),
            Step::World(waypoint, story) => self.swap(waypoint.clone(), story.clone()).await,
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
        Ok(shift)
    }

    /// The cells in `area` as a pattern of their own, on the open plane.
    pub async fn excerpt(&mut self, area: &BigRect) -> Result<Snapshot> {
        // B0 rules store cells by the generation's parity.
        let generation = (self.world.rule().alternates() && self.world.exact_generation().bit(0)).into();
        let cells = self.world.read(area).await?;
        let corner = cells.bounds().map(|bounds| bounds.min).unwrap_or_default();
        let cells = cells.moved(&(&BigPoint::default() - &corner))?;
        Ok(Snapshot { cells, rule: self.world.rule(), generation, ..Snapshot::default() })
    }

    /// The cells in `area`, or all with their credits, as RLE. A tree that is too large for that is macrocell.
    pub async fn copy(&mut self, area: Option<BigRect>) -> Result<String> {
        const MOST_CELLS: u32 = 50_000_000;
        const LARGEST_TREE: u64 = 64 << 20;
        let excerpt = match area {
            Some(area) => self.excerpt(&area).await?,
            None => {
                let bounds = self.world.exact_bounds().await?.ok_or_else(|| invalid!("there are no cells to copy"))?;
                Snapshot { credits: self.world.credits().clone(), ..self.excerpt(&bounds).await? }
            }
        };
        let format = match usual_format(&excerpt.cells) {
            Format::Rle if excerpt.cells.population() <= MOST_CELLS.into() => Format::Rle,
            _ if excerpt.cells.is_tree() && excerpt.cells.bytes() <= LARGEST_TREE => Format::Macrocell,
            _ => {
                return Err(invalid!(
                    "more than {MOST_CELLS} live cells are too many for the clipboard; save to a file instead"
                ));
            }
        };
        let mut text = Vec::new();
        excerpt.write(format, &mut text, "the clipboard")?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub async fn save(&mut self, path: &Path) -> Result<()> {
        host::save(&self.world.snapshot().await?, path)?;
        self.mark_saved();
        Ok(())
    }
}

type Steps = std::collections::VecDeque<Step>;

/// RLE, which every program reads, unless the cells are a tree that would be unwieldy in it.
pub fn usual_format(cells: &Cells) -> Format {
    const MOST_BYTES_EXPANDED: u64 = 256 << 20;
    let is_handy = || {
        cells.bitmap_bytes() <= MOST_BYTES_EXPANDED && cells.bounds().is_none_or(|bounds| bounds.size().near().is_ok())
    };
    if !cells.is_tree() || is_handy() { Format::Rle } else { Format::Macrocell }
}
