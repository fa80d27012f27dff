//! The files that the window writes.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde_json::Value;
use teralife::search::Haul;
use teralife::whole_file::WholeFile;
use teralife::{Error, Result, Snapshot};

pub fn save(world: &Snapshot, path: &Path) -> Result<()> {
    world.save(path)
}

pub fn save_haul(haul: &Haul, path: &Path) -> Result<()> {
    haul.save(path)
}

/// Calls `write` with a numbered path in `folder` that no file had, and returns that path.
pub fn save_new(folder: &Path, stem: &str, ending: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut number = 1;
    let (path, claim) = loop {
        let path = folder.join(format!("{stem}-{number:04}.{ending}"));
        // The name is claimed through a hidden file, so that nothing half-made is ever seen under it.
        let claim = path.with_file_name(format!(".{stem}-{number:04}.claim"));
        match File::create_new(&claim) {
            Ok(_) if path.symlink_metadata().is_err() => break (path, claim),
            Ok(_) => _ = fs::remove_file(claim),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::writing(path.display(), cause)),
        }
        number += 1;
    };
    let written = write(&path);
    _ = fs::remove_file(claim);
    written.map(|()| std::path::absolute(&path).unwrap_or(path))
}

/// In the user's data folder. The number is the version of the format.
pub fn default_preferences_file() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("teralife").join("window-1.json"))
}

pub fn read_preferences(path: &Path) -> Option<Value> {
    serde_json::from_reader(BufReader::new(DecodeReaderBytes::new(File::open(path).ok()?))).ok()
}

pub fn write_preferences(fields: &Value, path: &Path) -> Option<()> {
    fs::create_dir_all(path.parent()?).ok()?;
    let file = WholeFile::create(path).ok()?;
    writeln!(file.handle(), "{fields:#}").ok()?;
    file.commit().ok()
}
