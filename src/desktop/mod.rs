//! The window on a desktop: the `app`'s host, which gives it threads, files and a surface.
//!
//! The `shell` owns what the system provides and draws the workbench.

mod autosave;
mod darkroom;
mod display;
mod file_dialog;
mod files;
mod link;
mod opener;
mod probe;
mod prospector;
mod shell;

pub use autosave::{Autosave, default_folder as default_autosave_folder};
pub use darkroom::Darkroom;
pub use file_dialog::{FileDialog, choose_file_to_open};
pub use files::{default_preferences_file, read_preferences, save, save_haul, save_new, write_preferences};
pub use link::{Link, ask};
pub use probe::Probe;
pub use shell::run;

pub use crate::console::tell;

pub const IS_PAGE: bool = false;

pub fn is_mac() -> bool {
    cfg!(target_os = "macos")
}
