//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use teralife::render::Recorder;
use teralife::search::Symmetry;
use teralife::{BackendName, BigRect, Colour, Count, EdgesName, EngineName, Look, Size, THEMES, Theme, parse_count};

use crate::choices::{Speed, cell_size, density, number_in, small_count};

const EXAMPLES: &str = "\
Examples:
  teralife                                  a window full of living soup
  teralife gosper-glider-gun                a built-in pattern on the open plane
  teralife --size 20000x20000 --speed max   400 million cells
  teralife --rule \"Brian's Brain\"           another rule
  teralife run acorn -g 5206 -o ash.rle     no window
  teralife identify xq4_153                 what does this pattern do?
  teralife census acorn                     what does it leave?
  teralife search --soups 1e6               what do a million soups leave?";

const SEARCH_EXAMPLES: &str = "\
Examples:
  teralife search --soups 1e6
  teralife search --soups 1e9 --symmetry D2_+1 -o finds.json    run it again to resume
  teralife search --soups 1e5 --rule HighLife --root k_mine --csv
  teralife --soup k_mine4711 --rule HighLife                    watch one of them";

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
    /// Tell whether a pattern is an oscillator, a spaceship, a gun or a puffer, or when it settles
    #[command(mut_arg("pattern", |pattern| pattern.required_unless_present("soup")))]
    Identify(Box<IdentifyArgs>),
    /// Run a world until it has settled, and list its objects
    Census(Box<CensusArgs>),
    /// Run many of Catagolue's soups, and count the objects that they leave
    #[command(after_help = SEARCH_EXAMPLES)]
    Search(Box<SearchArgs>),
    /// Add up the results of searches over separate ranges
    Merge(MergeArgs),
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
    #[arg(long, value_name = "GENS_PER_S|max|doubling", default_value = "30")]
    #[arg(allow_negative_numbers = true)]
    pub speed: Speed,
    /// Keep the pattern in view as it moves and grows
    #[arg(long)]
    pub follow: bool,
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
    /// The generation to stop at, whichever the file starts from, or the first with only periodic things and escaping ships
    #[arg(long, value_name = "N|settled", value_parser = until, allow_negative_numbers = true)]
    pub until: Option<Until>,
    /// Write the result: .rle, .cells, .lif, .mc, .npy or .pbm (each with optional .gz), .png, or - for RLE on standard output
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
    /// The cells that pictures, recordings and arrays show: the top-left one, and how many across and down [default: all]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    pub region: Option<BigRect>,
    /// Frames a second in a recording, up to 50 for a GIF
    #[arg(long, value_name = "N", default_value_t = Recorder::USUAL_RATE, value_parser = frame_rate)]
    #[arg(requires = "record", allow_negative_numbers = true)]
    pub fps: f64,
    /// Write the generation in a corner of pictures and recordings
    #[arg(long)]
    pub caption: bool,
}

#[derive(Clone)]
pub enum Until {
    Generation(Count),
    Settled,
}

#[derive(Args)]
pub struct IdentifyArgs {
    /// Look this many generations ahead [default: 100000 on the plane and otherwise 10000, or until it explodes]
    #[arg(long, value_name = "N", value_parser = small_count)]
    pub limit: Option<u64>,
    /// Report as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct CensusArgs {
    /// Stop after about this many generations, and list what is there [default: 1000000]
    #[arg(long, value_name = "N", value_parser = small_count, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    /// Report as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct SearchArgs {
    /// How many soups: 1000, 1e9 ...
    #[arg(long, value_name = "N", value_parser = small_count, allow_negative_numbers = true)]
    pub soups: u64,
    /// A soup's id is this text followed by its index [default: drawn, and reported]
    #[arg(long, value_name = "TEXT")]
    pub root: Option<String>,
    /// The index of the first soup
    #[arg(long, value_name = "I", default_value = "0", value_parser = small_count, allow_negative_numbers = true)]
    pub first: u64,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4 [default: C1]
    #[arg(long, value_name = "S")]
    pub symmetry: Option<Symmetry>,
    /// Any rule of two states and range 1 [default: B3/S23]
    #[arg(long)]
    pub rule: Option<String>,
    /// Where soups run. In a long search, `auto` uses the CPU and a hardware GPU together
    #[arg(long, value_enum, default_value_t, hide_possible_values = true, value_name = "auto|gpu|cpu")]
    pub backend: BackendName,
    /// Use the GPU whose name contains this
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Print a line for each soup instead: its index, a tab, and apgcode:count for each of its objects
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    pub each: bool,
    #[command(flatten)]
    pub report: HaulOutputArgs,
}

#[derive(Args)]
pub struct MergeArgs {
    /// Results that `search` has written as JSON
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub report: HaulOutputArgs,
}

#[derive(Args)]
pub struct HaulOutputArgs {
    /// Keep the result in this file, as JSON or .csv. A search resumes from it
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print the result as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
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
    /// What lies beyond the grid. With no --size, the grid is the picture's or array's own [default: wrap]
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
    /// Catagolue's soup with this id, such as k_test1
    #[arg(long, value_name = "ID", conflicts_with_all = ["pattern", "random", "cells", "seed"], help_heading = "World")]
    pub soup: Option<String>,
    /// That soup's symmetry: C1, D2_+1, D8_4 ... [default: C1]
    #[arg(long, value_name = "S", requires = "soup", conflicts_with_all = ["pattern", "random", "cells", "seed"], help_heading = "World")]
    pub symmetry: Option<Symmetry>,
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
    /// aurora, ember, dark, light, colorblind or confetti [default: aurora, or in the window the last one]
    #[arg(long, value_name = "NAME")]
    theme: Option<Theme>,
    /// One colour for all live cells, such as "#ff8800" or orange
    #[arg(long, value_name = "COLOR", alias = "alive-colour")]
    alive_color: Option<Colour>,
    /// The colour of dead cells
    #[arg(long, value_name = "COLOR", alias = "dead-colour")]
    dead_color: Option<Colour>,
    /// Draw lines between cells of 4 pixels or more
    #[arg(long)]
    pub grid_lines: bool,
}

impl ViewArgs {
    /// `None` if no colours were asked for.
    pub fn theme(&self) -> Option<Theme> {
        let theme = self.theme.or(self.alive_color.or(self.dead_color).map(|_| THEMES[0]))?;
        Some(theme.with_colours(self.alive_color, self.dead_color))
    }

    pub fn look(&self) -> Look {
        Look { theme: self.theme().unwrap_or(THEMES[0]), grid_lines: self.grid_lines }
    }
}

fn until(text: &str) -> Result<Until, String> {
    match text.trim().eq_ignore_ascii_case("settled") {
        true => Ok(Until::Settled),
        false => parse_count(text).map(Until::Generation).map_err(|error| format!("{error}, or \"settled\"")),
    }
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

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    number_in(text, Recorder::RATES, "a rate is a number from 0.1 to 240")
}
