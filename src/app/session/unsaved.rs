//! Work that no file of the user's holds: the edits in this world, in worlds that it replaced, and from earlier windows.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashSet;
use teralife::{Bitmap, Cells, Count, EngineName, Rect, Result, Snapshot, excerpt};
use web_time::{Instant, SystemTime};

use super::Session;
use crate::app::history::Edits;
use crate::app::messages::{SetAside, WorkId};
use crate::host::Autosave;

/// Of a larger world on tiles, only the edited tiles are kept. All of it would take seconds and gigabytes for each click.
const LARGEST_WHOLE_WORLD: u64 = 16 << 20;
const MOST_EDITED_TILES: usize = 8192;
/// The least time from one copy to the next, while edits keep coming.
const PAUSE: Duration = Duration::from_millis(100);
/// A larger file from an earlier window is not read just to describe it.
const LARGEST_DESCRIBED_FILE: u64 = 4 << 20;

pub struct Unsaved {
    autosave: Autosave,
    works: BTreeMap<WorkId, Work>,
    next_id: WorkId,
    /// The areas of the tiles that were edited last, in any world.
    edited: VecDeque<Rect>,
    /// Whether the world has edits that are not yet kept.
    is_behind: bool,
    paused_until: Instant,
}

#[derive(Default)]
struct Work {
    description: String,
    /// When an earlier window left it, until it is opened.
    left_at: Option<SystemTime>,
}

impl Unsaved {
    pub fn new(autosave: Autosave) -> Self {
        let adopt = |(id, time)| {
            let is_small = autosave.stored_bytes(id).is_some_and(|bytes| bytes <= LARGEST_DESCRIBED_FILE);
            let description = is_small
                .then(|| autosave.load(id).ok())
                .flatten()
                .map_or("A large world".into(), |pattern| describe(&pattern));
            (id, Work { description, left_at: Some(time) })
        };
        let works: BTreeMap<_, _> = (0..).zip(autosave.adopt_orphans()).map(adopt).collect();
        Self {
            next_id: works.len() as WorkId,
            works,
            autosave,
            edited: VecDeque::new(),
            is_behind: false,
            paused_until: Instant::now(),
        }
    }

    fn fresh_id(&mut self) -> WorkId {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn take_notice(&self) -> Option<String> {
        self.autosave.take_failure().map(|error| format!("unsaved edits will not outlive a crash: {error}"))
    }
}

impl Session {
    /// Whether this window has made any, in this world or another.
    pub fn has_unsaved_work(&self) -> bool {
        self.unsaved.works.values().any(|work| work.left_at.is_none())
    }

    /// All but this world's own.
    pub fn set_aside(&self) -> Vec<SetAside> {
        let others =
            self.unsaved.works.iter().filter(|&(&id, _)| self.story.edits.as_ref().is_none_or(|edits| edits.id != id));
        others
            .map(|(&id, work)| SetAside { id, description: work.description.clone(), left_at: work.left_at })
            .collect()
    }

    /// The files that hold this window's unsaved work, if they do.
    pub fn autosaved_files(&self) -> Vec<PathBuf> {
        let own = self.unsaved.works.iter().filter(|(_, work)| work.left_at.is_none() && self.can_keep_for_later());
        own.filter_map(|(&id, _)| self.unsaved.autosave.path(id)).collect()
    }

    pub fn can_keep_for_later(&self) -> bool {
        self.unsaved.autosave.is_working()
    }

    pub(super) fn note_edit(&mut self, difference: &Cells) {
        let generation = self.world.exact_generation().clone();
        let (id, first) = self
            .story
            .edits
            .take()
            .map_or_else(|| (self.unsaved.fresh_id(), generation.clone()), |edits| (edits.id, edits.first));
        self.story.edits = Some(Edits { id, first, last: generation, has_run_on: false });
        self.unsaved.works.entry(id).or_default();
        let edited = &mut self.unsaved.edited;
        // An edit beyond the limit is a fill or a paste, and must not push out what was drawn by hand.
        let bitmap =
            (difference.bitmap_bytes() <= LARGEST_WHOLE_WORLD / 2).then(|| difference.clone().into_bitmap().ok());
        if let Some(bitmap) = bitmap.flatten() {
            let areas = || bitmap.tile_areas();
            let corners: FxHashSet<_> = areas().map(|area| area.min).collect();
            edited.retain(|earlier| !corners.contains(&earlier.min));
            edited.extend(areas());
        }
        edited.drain(..edited.len().saturating_sub(MOST_EDITED_TILES));
        self.unsaved.is_behind = true;
    }

    /// After the story has been exchanged: its edits may be older than what is kept of them, or have been saved since.
    pub(super) fn note_story(&mut self) {
        self.story.credits.iter().for_each(|credits| self.world.set_credits(credits.clone()));
        let Some(edits) = &self.story.edits else { return self.unsaved.is_behind = false };
        self.unsaved.is_behind = !edits.has_run_on || !self.unsaved.works.contains_key(&edits.id);
        self.unsaved.works.entry(edits.id).or_default().left_at = None;
    }

    /// For a story that goes back to `generation`. If that leaves edits behind, they are set aside as they are,
    /// and any earlier ones become work of their own.
    pub(super) fn edits_back_at(&mut self, generation: &Count) -> Option<Edits> {
        let edits = self.story.edits.clone()?;
        if edits.last <= *generation && edits.has_run_on {
            return Some(edits);
        }
        let id = (edits.first <= *generation).then(|| self.unsaved.fresh_id())?;
        Some(Edits { id, last: generation.clone(), has_run_on: true, ..edits })
    }

    /// When [`Self::keep_edits`] should be called, unless the world changes first.
    pub fn keeping_due(&self) -> Option<Instant> {
        self.unsaved.is_behind.then_some(self.unsaved.paused_until)
    }

    /// Hands a copy of the edited world to the autosave. This comes before anything but another edit changes the world.
    pub async fn keep_edits(&mut self) -> Result<()> {
        let Some(&Edits { id, .. }) = self.story.edits.as_ref().filter(|_| self.unsaved.is_behind) else {
            return Ok(());
        };
        let started = Instant::now();
        // After a failure, the next try can wait.
        self.unsaved.paused_until = started + 50 * PAUSE;
        let work = self.unsaved.works.entry(id).or_default();
        let pattern = if self.world.engine_name() == EngineName::HashLife
            || self.world.snapshot_bytes().await? <= LARGEST_WHOLE_WORLD
        {
            self.world.snapshot().await?
        } else {
            let cells = self.world.read_under(&Bitmap::filled(self.unsaved.edited.iter().copied())?.into()).await?;
            let mut part = self.world.snapshot_with(cells);
            part.credits
                .comments
                .push("Only the surroundings of the edits, from a world too large to keep whole.".into());
            part
        };
        work.description = describe(&pattern);
        self.unsaved.autosave.keep(id, pattern);
        (self.unsaved.is_behind, self.unsaved.paused_until) = (false, started + PAUSE.max(10 * started.elapsed()));
        Ok(())
    }

    pub(super) fn mark_saved(&mut self) {
        if let Some(edits) = self.story.edits.take() {
            self.discard(edits.id);
            self.unsaved.is_behind = false;
        }
    }

    pub fn discard(&mut self, id: WorkId) {
        self.unsaved.works.remove(&id);
        self.unsaved.autosave.discard(id);
    }

    /// Discards what this window has made, and leaves what earlier ones have.
    pub fn discard_own_work(&mut self) {
        self.mark_saved();
        self.set_aside().iter().filter(|work| work.left_at.is_none()).for_each(|work| self.discard(work.id));
    }

    /// Puts work that was set aside in this world's place.
    pub async fn restore(&mut self, id: WorkId) -> Result<()> {
        let pattern = self.unsaved.autosave.load(id)?;
        let mut story = self.new_story();
        story.edits =
            Some(Edits { id, first: pattern.generation.clone(), last: pattern.generation.clone(), has_run_on: false });
        self.change_world(pattern.into(), story).await
    }
}

fn describe(pattern: &Snapshot) -> String {
    let name = pattern.credits.name.as_deref().map_or("A drawing".into(), excerpt);
    let cells = pattern.cells.population();
    format!("{name}: {cells} cell{}, {}", if cells == 1u8.into() { "" } else { "s" }, excerpt(&pattern.rule_text()))
}
