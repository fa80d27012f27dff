//! The `teralife` program: its arguments and its commands.

mod args;
mod bench;
mod census;
mod identify;
mod platform;
mod progress;
mod run;
mod search;
mod world;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use teralife::{BuiltIn, Error, Gpu};

use self::args::{Arguments, Command, WindowArgs};
use crate::console::tell;

/// Why a command did not finish.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Failed(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Conflict { cause, way_out: Some(option) } => usage(format_args!("{cause}; give `--{option}`")),
            Error::Conflict { .. } => usage(error),
            _ => Self::Failed(error),
        }
    }
}

fn usage(message: impl ToString) -> Failure {
    Failure::Usage(message.to_string())
}

/// Runs the program. The exit status is 0 if it is done, 1 if it failed and 2 for wrong usage.
pub fn main() -> ExitCode {
    platform::quiet_drivers();
    teralife::hide_expected_panics();
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => window(&arguments.window),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Identify(args)) => identify::identify(&args),
        Some(Command::Census(args)) => census::census(&args),
        Some(Command::Search(args)) => search::search(&args),
        Some(Command::Merge(args)) => search::merge(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Adapters) => adapters(),
        Some(Command::Patterns) => {
            let name = |name: &str| name.to_lowercase().replace(' ', "-").replace('\'', "");
            BuiltIn::all().try_for_each(|pattern| print(format_args!("{:20}{}", name(pattern.name), pattern.about)))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "teralife", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    let status = outcome.map_or_else(
        |failure| {
            tell(format_args!("error: {failure}"));
            if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
        },
        |()| 0,
    );
    if teralife::is_any_gpu_being_prepared() {
        platform::exit_at_once(status);
    }
    ExitCode::from(status)
}

/// A line of results, on standard output.
fn print(line: impl Display) -> Result<(), Failure> {
    Ok(ignoring_closed_pipe(
        writeln!(io::stdout(), "{line}").map_err(|cause| Error::writing("standard output", cause)),
    )?)
}

/// A reader such as `head` may leave early, and that is no failure.
fn ignoring_closed_pipe(outcome: teralife::Result<()>) -> teralife::Result<()> {
    match outcome {
        Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

#[cfg(feature = "window")]
fn window(args: &WindowArgs) -> Result<(), Failure> {
    use crate::app::preferences::{GridLines, Preferences};
    use crate::app::settings::Settings;
    use crate::desktop;
    let (opening, soup, size) = match args.world.start()? {
        teralife::Start::Pattern(pattern, _) => {
            let soup = teralife::Soup { rule: pattern.rule, seed: teralife::Soup::draw_seed(), ..Default::default() };
            (Some(*pattern), soup, None)
        }
        teralife::Start::Soup(soup, size) => (None, soup, size),
    };
    if !args.screenshot_dir.is_dir() {
        std::fs::create_dir_all(&args.screenshot_dir)
            .map_err(|cause| Error::writing(args.screenshot_dir.display(), cause))?;
    }
    args.world.tell_if_drawn(opening.is_none().then_some(soup.seed));
    let preferences_file = desktop::default_preferences_file();
    let mut preferences = preferences_file.as_deref().map(Preferences::load).unwrap_or_default();
    preferences.theme = args.view.theme().unwrap_or(preferences.theme);
    if args.view.grid_lines && preferences.grid_lines != GridLines::Strong {
        preferences.grid_lines = GridLines::On;
    }
    let settings = Settings {
        pattern: opening,
        file: args.world.pattern.clone().filter(|path| path.is_file()),
        soup,
        size,
        playing: !args.paused,
        speed: args.speed,
        follows: args.follow,
        cell_size: args.view.cell_size,
        preferences,
        preferences_file,
        folder: args.screenshot_dir.clone(),
        autosave_folder: desktop::default_autosave_folder(),
        backend: args.world.backend_name(),
        adapter: args.world.adapter.clone(),
        engine: args.world.engine,
        memory_limit: args.world.memory,
    };
    Ok(desktop::run(settings, None)?)
}

#[cfg(not(feature = "window"))]
fn window(_: &WindowArgs) -> Result<(), Failure> {
    Err(usage("this build has no window; see `teralife run --help`"))
}

fn adapters() -> Result<(), Failure> {
    let adapters = Gpu::adapters();
    if adapters.is_empty() {
        // This fails, and says what to install.
        Gpu::open(None)?;
    }
    adapters.iter().try_for_each(|adapter| print(describe(adapter)))
}

fn describe(adapter: &wgpu::AdapterInfo) -> String {
    let kind = match adapter.device_type {
        wgpu::DeviceType::DiscreteGpu => "discrete",
        wgpu::DeviceType::IntegratedGpu => "integrated",
        wgpu::DeviceType::VirtualGpu => "virtual",
        wgpu::DeviceType::Cpu => "software",
        wgpu::DeviceType::Other => "other",
    };
    format!("{}: {kind}, {:?}, {} {}", adapter.name, adapter.backend, adapter.driver, adapter.driver_info)
        .trim_end()
        .to_owned()
}
