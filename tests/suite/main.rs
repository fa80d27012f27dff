//! The tests that go through the public library and the program. They are one binary, to link once.

#[cfg(feature = "cli")]
mod command_line;
mod engines;
mod formats;
mod fuzz;
mod golly;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod gpus;
mod hashlife;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod long_runs;
mod patterns;
#[cfg(feature = "cli")]
mod pictures;
mod reference;
mod rules;
mod support;
mod trees;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
