//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A file that takes its name only once it is complete. Dropped before that, it leaves no trace.
pub struct WholeFile {
    path: PathBuf,
    /// Where `path` leads, so that a symbolic link is written through and not replaced.
    target: PathBuf,
    draft: tempfile::NamedTempFile,
}

impl WholeFile {
    /// Fails unless a file can be written there. An old one stays as it is for now.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let target = resolve(path)?;
            let old = fs::metadata(&target).ok();
            match &old {
                Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
                Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
                _ => {}
            }
            let folder = folder_of(&target);
            // The ending stays, for tools that go by it.
            let ending = format!(".{}", path.extension().unwrap_or_default().display());
            let mut builder = tempfile::Builder::new();
            let draft = builder.prefix(".teralife-").suffix(&ending).make_in(folder, |path| File::create_new(path))?;
            if let Some(old) = old {
                draft.as_file().set_permissions(old.permissions())?;
            }
            Ok(Self { path: path.to_owned(), target, draft })
        };
        create().map_err(|cause| Error::writing(path.display(), cause))
    }

    /// What to write to.
    pub fn handle(&self) -> &File {
        self.draft.as_file()
    }

    /// For another program to write to.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// An error in writing it, which names the file.
    pub fn error(&self, cause: impl Into<io::Error>) -> Error {
        Error::writing(self.path.display(), cause.into())
    }

    /// Puts it on the disk, under its name.
    pub fn commit(self) -> Result<()> {
        self.handle().sync_all().map_err(|cause| self.error(cause))?;
        self.draft.persist(&self.target).map_err(|failure| Error::writing(self.path.display(), failure.error))?;
        // So that the new name outlives a power cut too. Not every system can do this.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// The full path that writing to `path` would reach, through any symbolic links. The file need not exist.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    // Some of Windows's drives have no canonical names.
    let canonical = |path: &Path| match fs::canonicalize(path) {
        Err(_) if cfg!(windows) && path.exists() => std::path::absolute(path),
        outcome => outcome,
    };
    match canonical(path) {
        Err(missing) if missing.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => resolve(&folder_of(path).join(target)),
            Err(_) => Ok(canonical(folder_of(path))?.join(path.file_name().ok_or(missing)?)),
        },
        outcome => outcome,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
