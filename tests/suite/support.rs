//! What several test files need.

use std::sync::LazyLock;

use base64::Engine;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use teralife::{Annotation, Backend, EngineName, Gpu, Options, Overrides, Pattern, Rule, Simulation, Size, Topology};

/// With no adapter this fails, and the error says what to install.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(|| Gpu::open(None).map_err(|error| error.to_string()));
    GPU.clone().unwrap()
}

pub fn backends() -> [Backend; 2] {
    [Backend::Cpu, Backend::gpu(gpu())]
}

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give others.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(23), failure_persistence: None, max_shrink_iters: 40, ..Config::default() }
}

pub fn built_in(name: &str) -> Pattern {
    Pattern::find(name, Overrides::default()).unwrap()
}

pub fn on_tiles(pattern: Pattern, backend: &Backend) -> Simulation {
    Simulation::start(pattern.into(), &Options { engine: EngineName::Tiles, ..backend.clone().into() }).unwrap()
}

pub fn in_tree(pattern: impl Into<teralife::Snapshot>, memory_limit: Option<u64>) -> Simulation {
    Simulation::start(pattern.into(), &Options { engine: EngineName::HashLife, memory_limit, ..Options::default() })
        .unwrap()
}

pub fn after(pattern: &Pattern, backend: &Backend, generations: u64) -> Pattern {
    let mut world = on_tiles(pattern.clone(), backend);
    world.advance(generations).unwrap();
    world.to_pattern().unwrap()
}

/// Text for a random rule of range 1 that needs no table.
pub fn any_rule_text() -> impl Strategy<Value = String> {
    const LETTERS: [&str; 9] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
    let counts = |from: u32, to: u32| {
        any::<u16>().prop_map(move |bits| {
            (from..=to).filter(|count| bits >> count & 1 == 1).map(|count| count.to_string()).collect::<String>()
        })
    };
    let with_letters = || {
        any::<[u16; 9]>().prop_map(|choices| {
            let part = |count: usize| {
                let letters: String = LETTERS[count]
                    .chars()
                    .enumerate()
                    .filter(|(i, _)| choices[count] >> i & 1 == 1)
                    .map(|(_, c)| c)
                    .collect();
                if letters.is_empty() {
                    String::new()
                } else {
                    format!("{count}{}{letters}", ["", "-"][usize::from(choices[count] >> 15)])
                }
            };
            (1..8).map(part).collect::<String>()
        })
    };
    let map = |bytes| {
        prop::collection::vec(any::<u8>(), bytes)
            .prop_map(|table| base64::engine::general_purpose::STANDARD_NO_PAD.encode(table))
    };
    let states = || prop_oneof![3u16..10, 10u16..=256];
    prop_oneof![
        (counts(0, 8), counts(0, 8)).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")),
        (counts(0, 6), counts(0, 6)).prop_map(|(birth, survival)| format!("B{birth}/S{survival}H")),
        (counts(0, 4), counts(0, 4)).prop_map(|(birth, survival)| format!("B{birth}/S{survival}V")),
        (counts(0, 0), with_letters(), with_letters())
            .prop_map(|(zero, birth, survival)| format!("B{zero}{birth}/S{survival}")),
        prop_oneof![map(64), map(16), map(4)].prop_map(|table| format!("MAP{table}")),
        (counts(0, 8), counts(1, 8), states())
            .prop_map(|(survival, birth, states)| format!("{survival}/{birth}/{states}")),
        (with_letters(), with_letters(), states())
            .prop_map(|(survival, birth, states)| format!("{survival}/{birth}/{states}")),
    ]
}

/// Those, and the two-state ones with History or Super.
pub fn any_rule() -> impl Strategy<Value = Rule> {
    let annotation = prop::sample::select(&[None, None, None, Some(Annotation::History), Some(Annotation::Super)]);
    (any_rule_text(), annotation).prop_map(|(text, annotation)| {
        let rule: Rule = text.parse().unwrap();
        rule.with_annotation(annotation).unwrap_or(rule)
    })
}

/// Sides that are tiny, or just around a tile's, or anything.
pub fn any_size() -> impl Strategy<Value = Size> {
    let side = || prop_oneof![1u64..20, 104u64..140, 1u64..270];
    (side(), side()).prop_map(|(width, height)| Size::new(width, height).unwrap())
}

/// Each in the spelling that Golly gives it.
pub fn any_topology() -> impl Strategy<Value = Topology> {
    const SUFFIXES: [&str; 20] = [
        "", "", "", "", ":Tw,h", ":Tw,h", ":Tw,h", ":Pw,h", ":Kw*,h", ":Kw,h*", ":Kw*+1,h", ":Kw,h*+1", ":Tws,h",
        ":Tw,hs", ":Cw,h", ":Sw", ":T0,h", ":Tw,0", ":P0,h", ":Pw,0",
    ];
    (prop::sample::select(&SUFFIXES), any_size(), -300..300).prop_map(|(suffix, size, shift)| {
        let suffix = suffix.replace('w', &size.width().to_string()).replace('h', &size.height().to_string());
        let (_, topology) =
            Topology::parse_rule(&format!("Life{}", suffix.replace('s', &format!("{shift:+}")))).unwrap();
        topology.unwrap_or_default()
    })
}

/// A soup that reaches each edge of its world, or that lies across four tiles of the plane. Under History, Super
/// and tables, its cells are in a few of the states or in all.
pub fn soup(rule: Rule, topology: Topology, seed: u64) -> Pattern {
    let [width, height] = topology.sides().map(u64::from);
    let size = Size::new(if width == 0 { 30 } else { width }, if height == 0 { 24 } else { height }).unwrap();
    let mut cells = teralife::Bitmap::soup(size.centred(), teralife::Fill::Density(0.4), seed).unwrap().to_cells();
    if rule.annotation().is_some() || rule.is_table() {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let kinds = [2, 4, 50][random.next_u32() as usize % 3];
        let states = Vec::from_iter((0..kinds).map(|_| 1 + random.next_u32() % u32::from(rule.states() - 1)));
        cells.iter_mut().for_each(|(_, state)| *state = states[random.next_u32() as usize % kinds] as u8);
    }
    Pattern { cells: teralife::Bitmap::from_cells(cells).unwrap(), rule, topology, ..Pattern::default() }
}

#[cfg(feature = "cli")]
pub mod program {
    use std::path::{Path, PathBuf};
    use std::process::{Command, Output};

    /// A folder to run the program in.
    pub struct Folder(tempfile::TempDir);

    impl Folder {
        pub fn new() -> Self {
            Self(tempfile::tempdir().unwrap())
        }

        pub fn path(&self, name: &str) -> PathBuf {
            self.0.path().join(name)
        }

        pub fn names(&self) -> Vec<String> {
            let mut names: Vec<_> = self
                .0
                .path()
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap())
                .collect();
            names.sort();
            names
        }

        /// `arguments` are split at spaces.
        pub fn command(&self, arguments: &str) -> Command {
            let mut command = Command::new(env!("CARGO_BIN_EXE_teralife"));
            command
                .args(arguments.split_whitespace())
                .current_dir(self.0.path())
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY");
            command
        }

        /// The same, with one variable of the environment set.
        pub fn command_with(&self, name: &str, value: &str, arguments: &str) -> Command {
            let mut command = self.command(arguments);
            command.env(name, value);
            command
        }

        /// Standard output, of a run that must succeed.
        pub fn run(&self, arguments: &str) -> String {
            succeeded(self.command(arguments).output().unwrap())
        }

        pub fn json(&self, arguments: &str) -> serde_json::Value {
            serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
        }
    }

    pub fn succeeded(output: Output) -> String {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn refusal(mut command: Command, status: i32, cause: &str) {
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && said.contains(cause) && !said.contains("panicked"),
            "{command:?}: {:?} {said}",
            output.status
        );
    }

    #[cfg(target_os = "linux")]
    pub fn signal(name: &str, process: u32) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
    }

    #[cfg(target_os = "linux")]
    pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(90);
        loop {
            if let Some(found) = found() {
                return found;
            }
            assert!(std::time::Instant::now() < deadline, "waited in vain for {what}");
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
    }

    /// How long a recording plays, by ffprobe.
    pub fn seconds_of(recording: &Path) -> f64 {
        let mut probe = Command::new("ffprobe");
        probe.args(["-v", "error", "-show_entries", "packet=duration_time", "-of", "csv=p=0"]).arg(recording);
        let durations = succeeded(probe.output().unwrap());
        durations.lines().filter_map(|line| line.trim_end_matches(',').parse::<f64>().ok()).sum()
    }

    pub struct Png {
        pub width: usize,
        pub height: usize,
        pub pixels: Vec<[u8; 3]>,
    }

    impl Png {
        pub fn load(path: &Path) -> Self {
            let mut reader =
                png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
            let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
            let frame = reader.next_frame(&mut bytes).unwrap();
            Self { width: frame.width as usize, height: frame.height as usize, pixels: bytes.as_chunks().0.to_vec() }
        }

        pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
            self.pixels[y * self.width + x]
        }

        pub fn count(&self, colour: [u8; 3]) -> usize {
            self.pixels.iter().filter(|&&pixel| pixel == colour).count()
        }
    }
}
