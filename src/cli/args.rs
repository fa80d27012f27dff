//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use teralife::{Colour, Count, EngineName, Look, Size, Theme, parse_count};

use crate::choices::{BackendName, Speed};

const EXAMPLES: &str = "\
Examples:
  teralife                                  a window full of living soup
  teralife gosper-glider-gun                a built-in pattern on the open plane
  teralife --size 20000x20000 --speed max   400 million cells
  teralife --rule \"Brian's Brain\"           another rule
  teralife run acorn -g 5206 -o ash.rle     no window
  teralife identify xq4_153                 what does this pattern do?";

const RUN_EXAMPLES: &str = "\
Examples:
  teralife run acorn -g 5206 --json
  teralife run --size 4096x4096 --random 0.5 --seed 1 -g 10000 -o ash.rle.gz -o ash.png
  teralife run gosper-glider-gun -g 1e30 -o far.mc
  teralife run r-pentomino -g 1200 --stats population.csv --record r.gif --every 10";

#[derive(Parser)]
#[command(name = "teralife", version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a world with no window, and save or measure the result
    #[command(after_help = RUN_EXAMPLES)]
    Run(Box<RunArgs>),
    /// Tell whether a pattern is a still life, an oscillator or a spaceship, or dies out
    #[command(mut_arg("pattern", |pattern| pattern.required(true)))]
    Identify(Box<IdentifyArgs>),
    /// Measure this machine, and check its results
    Bench(BenchArgs),
    /// List the graphics adapters, fastest first
    Adapters,
    /// List the built-in patterns
    Patterns,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct WindowArgs {
    /// Start paused
    #[arg(long)]
    pub paused: bool,
    /// Generations a second, "max", or "doubling" for steps that keep growing
    #[arg(long, value_name = "GENS_PER_S|max|doubling", default_value = "30", value_parser = speed)]
    #[arg(allow_negative_numbers = true)]
    pub speed: Speed,
    /// Where screenshots and recordings go
    #[arg(long, value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub screenshot_dir: PathBuf,
    #[command(flatten)]
    pub world: WorldArgs,
    #[command(flatten)]
    pub view: ViewArgs,
}

#[derive(Args)]
#[command(group(clap::ArgGroup::new("length").required(true).args(["generations", "until"])))]
pub struct RunArgs {
    /// How many generations to advance, from the file's own: 1000, 1e30, 2^100 ...
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub generations: Option<Count>,
    /// The generation to stop at, whichever the file starts from
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub until: Option<Count>,
    /// Write the result: .rle, .cells, .lif or .mc (each with optional .gz), .png, or - for RLE on standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// Report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Record an animation: .gif, .png, or with ffmpeg .mp4 or .webm
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write the population over time as CSV, or with - print it. A resumed run continues its file
    #[arg(long, value_name = "FILE.csv")]
    pub stats: Option<PathBuf>,
    /// Record and measure the start and each Kth generation after it
    #[arg(long, value_name = "K", default_value = "1", value_parser = positive_count, allow_negative_numbers = true)]
    pub every: Count,
    /// Save the world here at intervals (.rle or .mc), to resume from after a crash
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = positive_count, requires = "checkpoint")]
    pub checkpoint_every: Count,
    #[command(flatten)]
    pub world: WorldArgs,
    #[command(flatten)]
    pub view: ViewArgs,
    /// The size of pictures and recordings [default: one that suits the world]
    #[arg(long, value_name = "WxH")]
    pub image_size: Option<Size>,
}

#[derive(Args)]
pub struct IdentifyArgs {
    /// Look for a repeat within this many generations [default: 10000, or until the pattern explodes]
    #[arg(long, value_name = "N", value_parser = small_count)]
    pub limit: Option<u64>,
    /// Report as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Also time the GPU kernel's shapes, both engines, and how well `auto` chooses. This takes a few minutes
    #[arg(long)]
    pub full: bool,
    /// Time only the GPU kernel's shapes
    #[arg(long, conflicts_with = "full")]
    pub sweep: bool,
    /// Time the window's frames and its answers to input instead
    #[cfg(feature = "window")]
    #[arg(long, conflicts_with_all = ["sweep", "full"])]
    pub window: bool,
    /// Measure only this backend [default: both]
    #[arg(long, value_enum, default_value_t, hide_default_value = true)]
    pub backend: BackendName,
    /// Use the GPU whose name contains this
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

#[derive(Args)]
pub struct WorldArgs {
    /// A file, - for standard input, RLE in single quotes, an apgcode, or a built-in pattern [default: a random soup]
    #[arg(value_hint = ValueHint::FilePath, conflicts_with_all = ["random", "cells"])]
    pub pattern: Option<PathBuf>,
    /// A bounded grid [default: the open plane for a pattern]
    #[arg(long, value_name = "WxH", help_heading = "World", allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// What lies beyond the grid [default: wrap]
    #[arg(long, value_enum, help_heading = "World")]
    pub edges: Option<EdgesName>,
    /// B3/S23, HighLife, 345/2/4, Bosco, WireWorld, LifeHistory, B3/S23:T100,100, my.rule ... Replaces the file's rule
    #[arg(long, help_heading = "World")]
    pub rule: Option<String>,
    /// A folder of .rule files, to be searched before those in TERALIFE_RULES. May be repeated
    #[arg(long, value_name = "DIR", value_parser = folder, value_hint = ValueHint::DirPath, help_heading = "World")]
    pub rules: Vec<PathBuf>,
    /// Fill the grid at this density, from 0 to 1 [default: 0.35, or 0.5 for Larger than Life]
    #[arg(long, value_name = "DENSITY", value_parser = density, help_heading = "World", allow_negative_numbers = true)]
    pub random: Option<f64>,
    /// Scatter exactly this many live cells
    #[arg(long, value_name = "N", value_parser = small_count, allow_negative_numbers = true)]
    #[arg(conflicts_with = "random", help_heading = "World")]
    pub cells: Option<u64>,
    /// One seed gives one soup on every backend and system [default: drawn, and reported]
    #[arg(long, value_name = "N", help_heading = "World")]
    pub seed: Option<u64>,
    /// How the open plane runs. Grids and Larger than Life always run on tiles
    #[arg(long, value_enum, default_value_t, help_heading = "World")]
    pub engine: EngineName,
    /// The most that HashLife takes, such as 500MB or 8GiB [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory, help_heading = "World", allow_hyphen_values = true)]
    pub memory: Option<u64>,
    /// Where tiles run
    #[arg(long, value_enum, default_value_t, help_heading = "World")]
    pub backend: BackendName,
    /// Use the GPU whose name contains this
    #[arg(long, value_name = "NAME", help_heading = "World")]
    pub adapter: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// Physical pixels across a cell, up to 256
    #[arg(long, value_name = "PX", value_parser = cell_size, allow_negative_numbers = true)]
    pub cell_size: Option<f64>,
    /// aurora, ember, dark, light, colorblind or confetti
    #[arg(long, value_name = "NAME", default_value = "aurora")]
    theme: Theme,
    /// One colour for all live cells, such as "#ff8800" or orange
    #[arg(long, value_name = "COLOR", alias = "alive-colour")]
    alive_color: Option<Colour>,
    /// The colour of dead cells
    #[arg(long, value_name = "COLOR", alias = "dead-colour")]
    dead_color: Option<Colour>,
    /// Draw lines between cells of 4 pixels or more
    #[arg(long)]
    grid_lines: bool,
}

impl ViewArgs {
    pub fn look(&self) -> Look {
        let mut theme = self.theme;
        theme.dead = self.dead_color.unwrap_or(theme.dead);
        Look { theme: self.alive_color.map_or(theme, |alive| theme.with_alive(alive)), grid_lines: self.grid_lines }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EdgesName {
    /// The opposite edge
    Wrap,
    /// Cells that never live
    Dead,
    /// The open plane: --size only says how large the soup is
    Open,
}

fn small_count(text: &str) -> Result<u64, &'static str> {
    parse_count(text)
        .ok()
        .and_then(|count| count.try_into().ok())
        .ok_or("expected a whole number from 0 to the limit of 2^64 - 1")
}

fn positive_count(text: &str) -> Result<Count, &'static str> {
    parse_count(text).ok().filter(|count| count.bits() > 0).ok_or("expected a whole number from 1 up")
}

/// A bare number is refused, because other programs take it for bytes and Golly for megabytes.
fn memory(text: &str) -> Result<u64, &'static str> {
    let has_unit = text.trim_end().ends_with(char::is_alphabetic);
    let bytes = text.trim().parse::<bytesize::ByteSize>().ok().filter(|_| has_unit).map(|size| size.as_u64());
    bytes.filter(|&bytes| bytes > 0).ok_or("expected a size with its unit, such as 500MB or 8GiB")
}

fn number_in(text: &str, range: std::ops::RangeInclusive<f64>, expected: &'static str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or(expected)
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn density(text: &str) -> Result<f64, &'static str> {
    number_in(text, 0.0..=1.0, "a density is a number from 0 to 1")
}

fn cell_size(text: &str) -> Result<f64, &'static str> {
    number_in(text, 1e-12..=256.0, "a cell size is a number above 0, up to 256")
}

fn speed(text: &str) -> Result<Speed, &'static str> {
    match text.to_lowercase().as_str() {
        "max" => Ok(Speed::Max),
        "doubling" => Ok(Speed::Doubling),
        _ => number_in(text, 0.01..=1e12, "a speed is \"max\", \"doubling\", or a number from 0.01 to 1e12")
            .map(Speed::PerSecond),
    }
}
