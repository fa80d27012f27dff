//! Files that hold unsaved work until it is saved or discarded, so that no kind of crash can lose it.
//!
//! Each is a macrocell file, which holds any world, named `WINDOW-NUMBER.mc`. A window locks `WINDOW.lock` while it lives, and takes over the
//! files of windows that have ended by renaming them, so two never offer the same one.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use teralife::{Error, Overrides, Result, Snapshot};

use crate::app::messages::WorkId;

/// In the user's data folder. The number is the version of this layout.
pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("teralife").join("unsaved-1"))
}

/// Dropping this waits until every file is written.
pub struct Autosave {
    shelf: Arc<Shelf>,
    /// Asks the writer to bring one file up to date.
    changes: Option<Sender<WorkId>>,
    writer: Option<JoinHandle<()>>,
}

struct Shelf {
    folder: Option<PathBuf>,
    window: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What each file has yet to become: `None` is deleted. What cannot be written stays here.
    pending: BTreeMap<WorkId, Option<Arc<Snapshot>>>,
    lock: Option<File>,
    has_failed: bool,
    unreported_failure: Option<Error>,
}

impl Autosave {
    /// Without a folder, work is kept only in memory.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let shelf =
            Arc::new(Shelf { folder, window: format!("{:08x}", rand::random::<u32>()), state: Mutex::default() });
        let ((changes, inbox), writers_shelf) = (mpsc::channel(), shelf.clone());
        Self { shelf, changes: Some(changes), writer: Some(thread::spawn(move || writers_shelf.write_changes(&inbox))) }
    }

    /// Takes over what ended windows have left, numbered from 0, and returns when each was written, oldest first.
    pub fn adopt_orphans(&self) -> Vec<SystemTime> {
        let listing = self.shelf.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut orphans: Vec<_> = listing
            .map(|entry| entry.path())
            .filter(|path| has_ended(path))
            .filter_map(|path| Some((path.metadata().and_then(|about| about.modified()).ok()?, path)))
            .collect();
        orphans.sort();
        let mut adopted = Vec::new();
        for (time, path) in orphans {
            if path.extension().is_some_and(|ending| ending == "lock") {
                _ = fs::remove_file(path);
            } else if self
                .shelf
                .claim(adopted.len() as WorkId)
                .is_ok_and(|own| own.is_some_and(|own| fs::rename(path, own).is_ok()))
            {
                adopted.push(time);
            }
        }
        adopted
    }

    pub fn keep(&self, id: WorkId, world: Snapshot) {
        self.change(id, Some(world.into()));
    }

    pub fn discard(&self, id: WorkId) {
        self.change(id, None);
    }

    fn change(&self, id: WorkId, content: Option<Arc<Snapshot>>) {
        self.shelf.state().pending.insert(id, content);
        _ = self.changes.as_ref().map(|changes| changes.send(id));
    }

    pub fn load(&self, id: WorkId) -> Result<Snapshot> {
        let pending = self.shelf.state().pending.get(&id).cloned().flatten();
        pending.map_or_else(
            || Snapshot::load(self.path(id).unwrap_or_default(), Overrides::default()),
            |world| Ok(Snapshot::clone(&world)),
        )
    }

    pub fn path(&self, id: WorkId) -> Option<PathBuf> {
        self.shelf.path(id)
    }

    pub fn stored_bytes(&self, id: WorkId) -> Option<u64> {
        Some(self.path(id)?.metadata().ok()?.len())
    }

    /// Whether everything so far is on the disk, or on its way there.
    pub fn is_working(&self) -> bool {
        self.shelf.folder.is_some() && !self.shelf.state().has_failed
    }

    /// The first of a series of failures, once.
    pub fn take_failure(&self) -> Option<Error> {
        self.shelf.state().unreported_failure.take()
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.changes = None;
        _ = self.writer.take().map(JoinHandle::join);
        if let Some((lock, folder)) = self.shelf.state().lock.take().zip(self.shelf.folder.as_ref()) {
            drop(lock);
            _ = fs::remove_file(lock_path(folder, &self.shelf.window));
        }
    }
}

impl Shelf {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path(&self, id: WorkId) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{}-{id}.mc", self.window)))
    }

    /// Makes the folder and takes the lock, if that is still to do, and returns the file's path.
    fn claim(&self, id: WorkId) -> Result<Option<PathBuf>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder.display(), cause))?;
        if self.state().lock.is_none() {
            let lock = File::create(lock_path(folder, &self.window))
                .map_err(|cause| Error::writing(folder.display(), cause))?;
            // Where there are no locks, the worst is that another window offers this work too soon.
            _ = lock.lock();
            self.state().lock = Some(lock);
        }
        Ok(self.path(id))
    }

    /// A burst of changes to one file is written once, as the last of them.
    fn write_changes(&self, inbox: &Receiver<WorkId>) {
        for id in inbox.iter().filter(|_| self.folder.is_some()) {
            let Some(content) = self.state().pending.get(&id).cloned() else { continue };
            let written = match &content {
                Some(world) => self.claim(id).and_then(|path| path.map_or(Ok(()), |path| world.save(path))),
                None => Ok(_ = self.path(id).map(fs::remove_file)),
            };
            let mut state = self.state();
            let address = |content: &Option<Arc<Snapshot>>| content.as_ref().map(Arc::as_ptr);
            match written {
                Ok(()) if state.pending.get(&id).map(address) == Some(address(&content)) => {
                    _ = state.pending.remove(&id)
                }
                Ok(()) => {}
                Err(error) if !state.has_failed => (state.has_failed, state.unreported_failure) = (true, Some(error)),
                Err(_) => {}
            }
            state.has_failed &= !state.pending.is_empty();
        }
    }
}

fn lock_path(folder: &Path, window: &str) -> PathBuf {
    folder.join(format!("{window}.lock"))
}

/// Whether `path` is a file or the lock of a window that is no longer running.
fn has_ended(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let window = name
        .strip_suffix(".lock")
        .or_else(|| Some(name.strip_suffix(".mc").or(name.strip_suffix(".rle"))?.split_once('-')?.0));
    // Hidden files are half written.
    window.zip(path.parent()).is_some_and(|(window, folder)| {
        let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        !name.starts_with('.') && !File::open(lock_path(folder, window)).is_ok_and(is_held)
    })
}
