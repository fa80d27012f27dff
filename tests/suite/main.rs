//! The tests that go through the public library and the program. They are one binary, to link once.

mod annotations;
mod arrays;
mod census;
#[cfg(feature = "cli")]
mod command_line;
mod engines;
mod examples;
mod forecasts;
mod formats;
mod fuzz;
mod golly;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod gpus;
mod hashlife;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod long_runs;
mod mcell;
mod patterns;
#[cfg(feature = "cli")]
mod pictures;
mod ranged;
mod reference;
mod rules;
mod search;
#[cfg(feature = "cli")]
mod search_commands;
mod support;
mod tables;
mod trees;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
mod wire;
