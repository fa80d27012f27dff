//! The window.
//!
//! The `shell` owns what the system provides and draws the `workbench`, which carries out the actions
//! that `panels` and `canvas` return. The world lives in a `session`
//! on the `worker`'s thread, so input never waits for it.

mod autosave;
mod canvas;
mod capture;
mod command;
mod counting;
mod desk;
mod display;
mod file_dialog;
mod floating;
mod frame;
mod graph;
mod history;
mod icons;
mod inquiry;
mod lesson;
mod link;
mod messages;
mod opener;
mod pace;
mod panels;
mod preferences;
mod probe;
mod prospector;
mod remarks;
mod rework;
mod session;
mod settings;
mod shell;
#[cfg(test)]
mod tests;
mod view;
mod waypoint;
mod widgets;
mod workbench;
mod worker;

pub use autosave::default_folder as default_autosave_folder;
pub use preferences::{GridLines, Preferences, default_file as default_preferences_file};
pub use probe::Probe;
pub use settings::Settings;
pub use shell::run;
