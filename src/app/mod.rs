//! The simulator's interface, for the desktop's window and the web page alike.
//!
//! The `workbench` carries out the actions that `panels` and `canvas` return. The world lives in a `session`
//! that the `worker` owns, on another thread, so input never waits for it.
//!
//! Threads, files and the screen come from `crate::host`, which is `src/desktop` or `web/src/host`.

mod canvas;
pub mod capture;
pub mod command;
mod counting;
pub mod desk;
mod floating;
mod frame;
mod graph;
mod history;
mod icons;
pub mod inquiry;
pub mod lesson;
pub mod messages;
mod pace;
mod panels;
pub mod permalink;
pub mod preferences;
pub mod prospect;
pub mod remarks;
mod rework;
pub mod session;
pub mod settings;
#[cfg(test)]
mod tests;
pub mod view;
mod waypoint;
pub mod widgets;
pub mod workbench;
pub mod worker;
