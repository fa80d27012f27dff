//! Unsaved work, as macrocell files in the worker's memory. The page puts a copy of each in the browser's storage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use teralife::{Error, Overrides, Result, Snapshot, invalid};
use wasm_bindgen_futures::spawn_local;
use web_time::SystemTime;

use crate::app::messages::WorkId;
use crate::mailbox::Helper;
use crate::tasks::{Report, Task, report};

#[derive(Serialize, Deserialize)]
pub struct StoredWork {
    pub file: ByteBuf,
    pub time: SystemTime,
}

pub struct Autosave(Rc<RefCell<Shelf>>);

#[derive(Default)]
struct Shelf {
    files: BTreeMap<WorkId, StoredWork>,
    /// Newer than their files, until the writer has caught up.
    pending: BTreeMap<WorkId, Rc<Snapshot>>,
    is_writing: bool,
    idle_writer: Option<Helper>,
    unreported_failure: Option<Error>,
}

impl Autosave {
    /// With what earlier pages have left, oldest first.
    pub fn new(orphans: Vec<StoredWork>) -> Self {
        Self(Rc::new(Shelf { files: (0..).zip(orphans).collect(), ..Shelf::default() }.into()))
    }

    /// When each of those was written.
    pub fn adopt_orphans(&self) -> Vec<SystemTime> {
        self.0.borrow().files.values().map(|work| work.time).collect()
    }

    pub fn keep(&self, id: WorkId, world: Snapshot) {
        let (mut shelf, writers_shelf) = (self.0.borrow_mut(), self.0.clone());
        shelf.pending.insert(id, world.into());
        if !std::mem::replace(&mut shelf.is_writing, true) {
            spawn_local(async move {
                let failure = write_pending(&writers_shelf).await.err();
                let mut shelf = writers_shelf.borrow_mut();
                (shelf.is_writing, shelf.unreported_failure) = (false, failure);
            });
        }
    }

    pub fn discard(&self, id: WorkId) {
        let mut shelf = self.0.borrow_mut();
        shelf.files.remove(&id);
        shelf.pending.remove(&id);
        shelf.unreported_failure = report(Report::Keep(id, None)).err();
    }

    pub fn load(&self, id: WorkId) -> Result<Snapshot> {
        let shelf = self.0.borrow();
        match (shelf.pending.get(&id), shelf.files.get(&id)) {
            (Some(world), _) => Ok(Snapshot::clone(world)),
            (None, Some(work)) => Snapshot::read(&work.file[..], "the unsaved work", Overrides::default()),
            (None, None) => Err(invalid!("that work was not kept")),
        }
    }

    pub fn stored_bytes(&self, id: WorkId) -> Option<u64> {
        Some(self.0.borrow().files.get(&id)?.file.len() as u64)
    }

    /// There is no file that a user could go to.
    pub fn path(&self, _: WorkId) -> Option<PathBuf> {
        None
    }

    pub fn is_working(&self) -> bool {
        self.0.borrow().unreported_failure.is_none()
    }

    pub fn take_failure(&self) -> Option<Error> {
        self.0.borrow_mut().unreported_failure.take()
    }
}

/// On another worker, since a large world takes a second. A burst of changes is written once, as the last of them.
async fn write_pending(shelf: &RefCell<Shelf>) -> Result<()> {
    let writer = shelf.borrow_mut().idle_writer.take().unwrap_or_else(Helper::start);
    let next = || shelf.borrow().pending.first_key_value().map(|(&id, world)| (id, world.clone()));
    while let Some((id, world)) = next() {
        writer.0.send(&Task::Macrocell(Snapshot::clone(&world)))?;
        let file: ByteBuf = writer.outcome().await?;
        let mut shelf = shelf.borrow_mut();
        // It may have been discarded meanwhile, or changed again.
        let Some(latest) = shelf.pending.get(&id) else { continue };
        if Rc::ptr_eq(latest, &world) {
            shelf.pending.remove(&id);
        }
        shelf.files.insert(id, StoredWork { file: file.clone(), time: SystemTime::now() });
        report(Report::Keep(id, Some(file)))?;
    }
    shelf.borrow_mut().idle_writer = Some(writer);
    Ok(())
}
