//! What a desktop writes to files is downloaded, except for the preferences, which the browser stores.

use std::path::{Path, PathBuf};

use serde_json::Value;
use teralife::search::Haul;
use teralife::{Result, Snapshot};

use crate::browser;
use crate::tasks::{Report, report};

fn download(path: &Path, bytes: Vec<u8>) -> Result<()> {
    report(Report::Download(path.to_string_lossy().into(), bytes.into()))
}

pub fn save(world: &Snapshot, path: &Path) -> Result<()> {
    download(path, world.to_file_bytes(path)?)
}

pub fn save_haul(haul: &Haul, path: &Path) -> Result<()> {
    download(path, (haul.to_json() + "\n").into())
}

/// The browser picks the folder, and numbers the name if it is taken.
pub fn save_new(_folder: &Path, stem: &str, ending: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let path = Path::new(stem).with_extension(ending);
    write(&path).map(|()| path)
}

pub fn read_preferences(key: &Path) -> Option<Value> {
    serde_json::from_str(&browser::read_text(key.to_str()?).ok()??).ok()
}

pub fn write_preferences(fields: &Value, key: &Path) -> Option<()> {
    browser::write_text(key.to_str()?, &fields.to_string()).ok()
}
