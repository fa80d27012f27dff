//! What the window knows of a soup search. The host runs it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use teralife::Result;
use teralife::search::{Haul, Symmetry};

use super::messages::{Event, Reporter};
use crate::host;

pub const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// A search that lasts this long is too much to lose.
pub const WORTH_KEEPING: Duration = Duration::from_secs(60);

/// What the Search tab shows.
#[derive(Default)]
pub struct Prospect {
    pub symmetry: Symmetry,
    pub haul: Option<Haul>,
    /// Soups a second, while it runs.
    pub rate: Option<f64>,
    /// The soup that was played last.
    pub played: Option<u64>,
}

pub fn save_new(haul: &Haul, folder: &Path, reporter: &Reporter) -> Result<PathBuf> {
    let path = host::save_new(folder, "teralife-search", "json", |path| host::save_haul(haul, path))?;
    reporter.send(Event::Notice(format!("saved the search's finds in {}", path.display())));
    Ok(path)
}
