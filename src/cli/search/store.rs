//! The file that a search keeps its haul in.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use teralife::search::Haul;
use teralife::whole_file::{WholeFile, resolve};
use teralife::{Error, Result, invalid};

pub struct Store {
    path: PathBuf,
    /// The same, unless that is CSV. An unfinished search then needs a second file to resume from.
    json_path: PathBuf,
    /// Held so that two searches do not save over each other. The system lets go of it if this one is killed.
    _lock: File,
    lock_path: PathBuf,
}

impl Store {
    /// Fails unless `path` can be written, and no other search is writing it.
    pub fn claim(path: &Path) -> Result<Self> {
        if path == "-" {
            return Err(invalid!("-o takes a file; to print the result, give --json or --csv"));
        }
        drop(WholeFile::create(path)?);
        let failure = |cause| Error::writing(path.display(), cause);
        let lock_path = resolve(path).map_err(failure)?.with_added_extension("lock");
        let lock = File::options().append(true).create(true).open(&lock_path).map_err(failure)?;
        // Some network drives have no locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(invalid!("another search is writing {}", path.display()));
        }
        let json_path = if Haul::is_csv(path) { path.with_added_extension("unfinished.json") } else { path.into() };
        Ok(Self { path: path.into(), json_path, _lock: lock, lock_path })
    }

    pub fn json_path(&self) -> &Path {
        &self.json_path
    }

    /// What it holds already. An empty file, such as `mktemp` makes, holds nothing.
    pub fn earlier(&self) -> Result<Option<Haul>> {
        let has_content = fs::metadata(&self.json_path).is_ok_and(|about| about.len() > 0);
        has_content.then(|| Haul::open(&self.json_path)).transpose()
    }

    pub fn save(&mut self, haul: &Haul, is_complete: bool) -> Result<()> {
        if self.json_path == self.path {
            return haul.save(&self.path);
        } else if !is_complete {
            haul.save(&self.json_path)?;
        }
        haul.save(&self.path)?;
        if is_complete {
            _ = fs::remove_file(&self.json_path);
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if fs::metadata(&self.lock_path).is_ok_and(|about| about.len() == 0) {
            _ = fs::remove_file(&self.lock_path);
        }
    }
}
