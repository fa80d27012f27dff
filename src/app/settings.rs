//! How the window starts.

use std::path::PathBuf;

use teralife::{BackendName, EngineName, Size, Snapshot, Soup};

use super::preferences::Preferences;
use crate::choices::Speed;

#[derive(Default)]
pub struct Settings {
    /// Without one, the window opens on `soup`.
    pub pattern: Option<Snapshot>,
    /// The file that the pattern is from.
    pub file: Option<PathBuf>,
    pub soup: Soup,
    /// The soup's size. Without one, it covers the window.
    pub size: Option<Size>,
    pub playing: bool,
    pub speed: Speed,
    /// Whether the view keeps all the cells in sight.
    pub follows: bool,
    pub cell_size: Option<f64>,
    pub preferences: Preferences,
    /// Where changes to those are kept.
    pub preferences_file: Option<PathBuf>,
    /// Where screenshots, recordings and rescued work go.
    pub folder: PathBuf,
    /// Where unsaved work is kept, and looked for at the start.
    pub autosave_folder: Option<PathBuf>,
    pub backend: BackendName,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
    pub engine: EngineName,
    /// The bytes that HashLife may take.
    pub memory_limit: Option<u64>,
}
