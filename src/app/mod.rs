//! The window.
//!
//! The `shell` owns what the system provides and draws the `workbench`, which turns input into
//! commands. The world lives in a `session` on the `worker`'s thread, so input never waits for it.

mod autosave;
mod canvas;
mod capture;
mod command;
mod display;
mod history;
mod link;
mod messages;
mod opener;
mod pace;
mod panels;
mod probe;
mod session;
mod shell;
mod snapshot;
#[cfg(test)]
mod tests;
mod view;
mod workbench;
mod worker;

use std::path::PathBuf;

pub use autosave::default_folder as default_autosave_folder;
pub use probe::Probe;
pub use shell::run;

use crate::simulation::BackendName;
use crate::{Look, Pattern, Size, Soup};

/// How the window starts.
#[derive(Default)]
pub struct Settings {
    /// Without one, the window opens on `soup`.
    pub pattern: Option<Pattern>,
    pub soup: Soup,
    /// The soup's size. Without one, it covers the window.
    pub size: Option<Size>,
    pub playing: bool,
    /// Generations a second. Infinity is as fast as possible.
    pub speed: f64,
    pub cell_size: Option<f64>,
    pub look: Look,
    /// Where screenshots, recordings and rescued work go.
    pub folder: PathBuf,
    /// Where unsaved work is kept, and looked for at the start.
    pub autosave_folder: Option<PathBuf>,
    pub backend: BackendName,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
}
