//! Exchanges the session's world for another with room for only one, or for itself when its GPU is gone.

use teralife::{Count, Error, Result, Snapshot, invalid};

use super::Session;
use crate::app::history::{History, Step, Story};
use crate::app::waypoint::Waypoint;

impl Session {
    /// Returns the step that would change back, if there is room to keep one.
    pub(super) async fn swap(&mut self, next: Waypoint, story: Story) -> Result<Option<Step>> {
        next.stored().map_or(Ok(()), |snapshot| snapshot.validate())?;
        self.keep_edits().await?;
        (self.partial_copy, self.held) = (None, None);
        let old = self.make_room_for(&next, &story).await?;
        let origin = (next.own_bytes() == 0).then(|| next.clone());
        let old = self.load(next, old).await?;
        (self.running, self.origin) = (false, origin);
        let old_story = std::mem::replace(&mut self.story, story);
        self.note_story();
        Ok(old.map(|old| Step::World(old, old_story)))
    }

    /// Takes the world out, and returns it if there is room for it beside `next`. Otherwise history goes with it.
    /// A failure changes nothing.
    async fn make_room_for(&mut self, next: &Waypoint, next_story: &Story) -> Result<Option<Waypoint>> {
        let (footprint, credit) = (next.footprint(), next.own_bytes() as i64);
        let kept_bytes = if self.origin.is_some() { 0 } else { self.world.snapshot_bytes().await? };
        let old = match (self.world.check_room_for(footprint, credit - kept_bytes as i64), self.origin.clone()) {
            (Ok(()), Some(origin)) => Ok(origin),
            (Ok(()), None) => self.world.take_snapshot().await.map(Waypoint::from),
            (Err(error), _) => Err(error),
        };
        if !old.as_ref().is_err_and(Error::is_out_of_memory) {
            return old.map(Some);
        }
        let history_bytes = self.history.bytes(&self.story).saturating_sub(History::default().bytes(next_story));
        self.world.check_room_for(footprint, credit + history_bytes as i64)?;
        if self.story.edits.is_some() {
            return Err(invalid!("there is no memory to keep this world for undo, so save your edits first"));
        }
        (self.history, self.story, self.origin) = Default::default();
        self.notice = Some("there was no memory to keep the last world, so this cannot be undone".into());
        Ok(None)
    }

    /// Frees the world, loads `next` and hands `fallback` back. If that fails, `fallback` is loaded instead.
    pub(super) async fn load(&mut self, next: Waypoint, fallback: Option<Waypoint>) -> Result<Option<Waypoint>> {
        // For a tree, all that HashLife remembers is worth keeping.
        if !next.stored().is_some_and(|snapshot| snapshot.cells.is_tree()) {
            self.world.vacate();
        }
        self.loads += 1;
        let mut load = async |waypoint: Waypoint| self.world.load(waypoint.into_snapshot()?).await;
        let Err(error) = load(next).await else { return Ok(fallback) };
        let unsaved = fallback.clone().filter(|_| self.story.edits.is_some());
        let is_back = match fallback {
            Some(fallback) => load(fallback).await.is_ok(),
            None => false,
        };
        if !is_back {
            // The world is left empty, and unsaved work waits in history until there is room again.
            let story = std::mem::take(&mut self.story);
            self.forget_history();
            unsaved.into_iter().for_each(|unsaved| self.history.record(Step::World(unsaved, story.clone())));
            (self.running, self.origin) = (false, None);
            self.world.load_nothing();
        }
        Err(error)
    }

    /// After a call has failed with the GPU: makes sure that the world is on the CPU, with every edit.
    /// Returns the generation that it had reached, which it may now be short of.
    pub async fn recover(&mut self, error: &Error) -> Result<Count> {
        let reached = self.world.take_replay_goal().unwrap_or_else(|| self.world.exact_generation().clone());
        if self.world.gpu().is_none() && self.world.exact_population().await.is_ok() {
            return Ok(reached);
        }
        // There was no memory for the simulation's own copy, but history may have a recipe.
        let checkpoint = self.story.checkpoint_for(self.world.exact_generation()).filter(|_| self.running);
        let known = self.origin.clone().or(checkpoint).ok_or_else(|| invalid!("{error}"))?;
        self.world.vacate();
        self.world.load_on_cpu(known.into_snapshot()?, error).await.map(|()| reached)
    }

    /// The world if it has unsaved edits, or if its GPU is lost, the latest state of it that is known.
    pub async fn salvage(&mut self) -> Option<Snapshot> {
        self.story.edits.as_ref()?;
        // The first try may be the one that finds the GPU gone, and starts a replay.
        for _ in 0..2 {
            if let Ok(present) = self.world.snapshot().await {
                return Some(present);
            }
        }
        self.story.last_checkpoint()?.into_snapshot().ok()
    }
}
