//! The `teralife` program. It is a crate of its own, so it has only what the library makes public.

#[cfg(feature = "window")]
mod app;
mod choices;
mod cli;
mod console;
#[cfg(feature = "window")]
mod desktop;

#[cfg(feature = "window")]
use desktop as host;

fn main() -> std::process::ExitCode {
    cli::main()
}
