//! Unsaved work, as macrocell files in the worker's memory. The page puts a copy of each in the browser's storage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use teralife::{Error, Overrides, Result, Snapshot, invalid};
use web_time::SystemTime;

use crate::app::messages::WorkId;
use crate::tasks::{Report, report};

#[derive(Serialize, Deserialize)]
pub struct StoredWork {
    pub file: ByteBuf,
    pub time: SystemTime,
}

pub struct Autosave {
    works: RefCell<BTreeMap<WorkId, StoredWork>>,
    unreported_failure: RefCell<Option<Error>>,
}

impl Autosave {
    /// With what earlier pages have left, oldest first.
    pub fn new(orphans: Vec<StoredWork>) -> Self {
        Self { works: RefCell::new((0..).zip(orphans).collect()), unreported_failure: RefCell::default() }
    }

    /// When each of those was written.
    pub fn adopt_orphans(&self) -> Vec<SystemTime> {
        self.works.borrow().values().map(|work| work.time).collect()
    }

    pub fn keep(&self, id: WorkId, world: Snapshot) {
        let kept = world.to_file_bytes(Path::new("unsaved.mc")).map(ByteBuf::from).and_then(|file| {
            self.works.borrow_mut().insert(id, StoredWork { file: file.clone(), time: SystemTime::now() });
            report(Report::Keep(id, Some(file)))
        });
        self.unreported_failure.replace(kept.err());
    }

    pub fn discard(&self, id: WorkId) {
        self.works.borrow_mut().remove(&id);
        self.unreported_failure.replace(report(Report::Keep(id, None)).err());
    }

    pub fn load(&self, id: WorkId) -> Result<Snapshot> {
        let works = self.works.borrow();
        let work = works.get(&id).ok_or_else(|| invalid!("that work was not kept"))?;
        Snapshot::read(&work.file[..], "the unsaved work", Overrides::default())
    }

    pub fn stored_bytes(&self, id: WorkId) -> Option<u64> {
        Some(self.works.borrow().get(&id)?.file.len() as u64)
    }

    /// There is no file that a user could go to.
    pub fn path(&self, _: WorkId) -> Option<PathBuf> {
        None
    }

    pub fn is_working(&self) -> bool {
        self.unreported_failure.borrow().is_none()
    }

    pub fn take_failure(&self) -> Option<Error> {
        self.unreported_failure.take()
    }
}
