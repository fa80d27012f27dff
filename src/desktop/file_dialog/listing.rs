//! The rows of a file dialog: recent files, and then a folder's own.

use std::path::{Path, PathBuf};

use teralife::{Error, Result};

/// Of what can be opened, each with or without `.gz`. The readers themselves go by contents.
const ENDINGS: [&str; 11] = ["rle", "mc", "cells", "lif", "life", "mcl", "l", "npy", "pbm", "png", "rule"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Recent,
    Folder,
    Pattern,
    Other,
}

pub struct Row {
    pub kind: Kind,
    pub path: PathBuf,
    pub name: String,
    /// The name in lower case.
    key: String,
}

impl Row {
    fn new(kind: Kind, path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let key = name.to_lowercase();
        let ending = key.strip_suffix(".gz").unwrap_or(&key).rsplit_once('.').map(|(_, ending)| ending);
        let is_pattern = kind == Kind::Other && ending.is_some_and(|ending| ENDINGS.contains(&ending));
        Self { kind: if is_pattern { Kind::Pattern } else { kind }, path, name, key }
    }
}

#[derive(Default)]
pub struct Listing {
    pub folder: PathBuf,
    rows: Vec<Row>,
}

impl Listing {
    pub fn of(folder: &Path, recent: &[PathBuf]) -> Result<Self> {
        let entries = folder.read_dir().map_err(|cause| Error::reading(folder.display(), cause))?.flatten();
        let of_entry = |path: PathBuf| Row::new(if path.is_dir() { Kind::Folder } else { Kind::Other }, path);
        let mut own =
            Vec::from_iter(entries.map(|entry| of_entry(entry.path())).filter(|row| !row.name.starts_with('.')));
        own.sort_by(|a, b| (a.kind != Kind::Folder, &a.key).cmp(&(b.kind != Kind::Folder, &b.key)));
        let recent = recent.iter().filter(|path| path.is_file()).map(|path| Row::new(Kind::Recent, path.clone()));
        Ok(Self { folder: folder.to_owned(), rows: recent.chain(own).collect() })
    }

    /// Those whose names have every word of `filter`. A recent file is listed once.
    pub fn matching(&self, filter: &str, shows_all: bool) -> Vec<&Row> {
        let filter = filter.to_lowercase();
        let recent = &self.rows[..self.rows.partition_point(|row| row.kind == Kind::Recent)];
        let is_wanted = |row: &&Row| {
            (shows_all || row.kind != Kind::Other)
                && filter.split_whitespace().all(|word| row.key.contains(word))
                && (row.kind == Kind::Recent || recent.iter().all(|recent| recent.path != row.path))
        };
        self.rows.iter().filter(is_wanted).collect()
    }
}
