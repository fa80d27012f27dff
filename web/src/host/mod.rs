//! The `app`'s host in a browser. It has the same names as `src/desktop`.

mod autosave;
mod darkroom;
mod file_dialog;
mod files;
mod link;
mod prospector;

pub use autosave::{Autosave, StoredWork};
pub use darkroom::Darkroom;
pub use file_dialog::{FileDialog, choose_file_to_open, open_file};
pub use files::{read_preferences, save, save_haul, save_new, write_preferences};
pub use link::{Link, ask};

pub use crate::browser::is_mac;

pub const IS_PAGE: bool = true;

pub fn tell(message: impl std::fmt::Display) {
    crate::browser::info(&message.to_string());
}
