//! Turns the world options into a pattern and a backend.

use std::path::Path;

use teralife::{
    Backend, Edges, EngineName, Fill, Footprint, Gpu, Options, Overrides, Pattern, Ribbon, Rule, Size, Snapshot, Soup,
    Topology, add_rule_folder,
};

use super::args::{EdgesName, WorldArgs};
use super::{Failure, usage};
use crate::choices::BackendName;
use crate::console::tell;

const OTHER_GRID: &str = "the rule's suffix names another grid than --size and --edges do";

/// What a world starts from.
pub enum Start {
    /// With the seed that it came from, if it did.
    Pattern(Box<Snapshot>, Option<u64>),
    /// The size is `None` if the options give none.
    Soup(Soup, Option<Size>),
}

impl WorldArgs {
    pub fn start(&self) -> Result<Start, Failure> {
        let wants_tree = self.engine == EngineName::HashLife;
        if wants_tree && self.backend_name() == BackendName::Gpu {
            return Err(usage("HashLife runs on the CPU, so `--engine hashlife` cannot go with a GPU"));
        }
        let start = self.find_start()?;
        let (rule, is_grid) = match &start {
            Start::Pattern(pattern, _) => (pattern.rule, pattern.topology != Topology::Plane),
            Start::Soup(soup, _) => (soup.rule, soup.edges.is_some()),
        };
        if wants_tree && !rule.suits_hashlife() {
            return Err(usage("HashLife cannot run Larger than Life; leave out `--engine hashlife`"));
        } else if wants_tree && is_grid {
            return Err(usage(
                "HashLife runs only on the open plane, and this world is a grid; `--edges open` removes its edges",
            ));
        }
        Ok(start)
    }

    fn find_start(&self) -> Result<Start, Failure> {
        let (rule, suffix) = self.read_rule()?;
        if let Some(Topology::Ribbon(ribbon)) = suffix {
            return self.start_on(ribbon, rule.unwrap_or_default());
        }
        let (suffix_size, suffix_edges) = match suffix {
            Some(Topology::Grid(size, edges)) => (Some(size), Some(Some(edges))),
            Some(Topology::Plane) => (None, Some(None)),
            _ => (None, None),
        };
        // The inner `None` is the open plane.
        let edges = self.edges.map(|edges| match edges {
            EdgesName::Wrap => Some(Edges::Wrap),
            EdgesName::Dead => Some(Edges::Dead),
            EdgesName::Open => None,
        });
        if self.size.zip(suffix_size).is_some_and(|(a, b)| a != b)
            || edges.zip(suffix_edges).is_some_and(|(a, b)| a != b)
        {
            return Err(usage(OTHER_GRID));
        }
        let (size, edges) = (self.size.or(suffix_size), edges.or(suffix_edges));

        if self.pattern.is_none() && self.soup.is_none() {
            return Ok(Start::Soup(self.soup(rule.unwrap_or_default(), edges.unwrap_or(Some(Edges::Wrap))), size));
        }
        let topology = match (size, edges) {
            (_, Some(None)) => Some(Topology::Plane),
            (Some(size), edges) => Some(Topology::Grid(size, edges.flatten().unwrap_or(Edges::Wrap))),
            (None, _) => None,
        };
        let mut pattern = self.read(Overrides { rule, topology })?;
        if let (None, Some(Some(wanted))) = (size, edges) {
            let Topology::Grid(_, edges) = &mut pattern.topology else {
                return Err(usage("--edges needs --size: this pattern is in a world with no end"));
            };
            *edges = wanted;
        }
        Ok(Start::Pattern(pattern.into(), self.seed))
    }

    /// The pattern, or else the soup with that id.
    fn read(&self, overrides: Overrides) -> teralife::Result<Snapshot> {
        match self.pattern.as_deref() {
            Some(source) if source == "-" => Snapshot::read(std::io::stdin().lock(), "standard input", overrides),
            Some(source) => Snapshot::find(source, overrides),
            None => {
                let id = self.soup.as_deref().unwrap_or_default().trim();
                let soup = self.symmetry.unwrap_or_default().soup(id, overrides.rule.unwrap_or_default())?;
                let soup = Pattern { topology: overrides.topology.unwrap_or(soup.topology), ..soup };
                soup.validate().map(|()| soup.into())
            }
        }
    }

    /// A table that `--rule` names may lie beside the pattern.
    fn read_rule(&self) -> Result<(Option<Rule>, Option<Topology>), Failure> {
        self.rules.iter().for_each(add_rule_folder);
        let Some(text) = &self.rule else { return Ok((None, None)) };
        let beside = self.pattern.as_deref().filter(|path| path.is_file()).and_then(Path::parent);
        beside.into_iter().filter(|folder| !folder.as_os_str().is_empty()).for_each(add_rule_folder);
        Topology::parse_rule(text).map(|(rule, suffix)| (Some(rule), suffix)).map_err(usage)
    }

    fn soup(&self, rule: Rule, edges: Option<Edges>) -> Soup {
        let fill = self.cells.map(Fill::Cells).or(self.random.map(Fill::Density)).unwrap_or(Fill::suiting(&rule));
        Soup { rule, edges, fill, seed: self.seed.unwrap_or_else(Soup::draw_seed) }
    }

    /// In a tube or a strip, `--size` is only the size of a soup.
    fn start_on(&self, ribbon: Ribbon, rule: Rule) -> Result<Start, Failure> {
        let topology = Topology::Ribbon(ribbon);
        let (pattern, seed) = match (self.pattern.is_some() || self.soup.is_some(), self.size, self.edges) {
            (true, None, None) => (self.read(Overrides { rule: Some(rule), topology: Some(topology) })?, self.seed),
            (false, size, None) => {
                let soup = self.soup(rule, None);
                (Snapshot { topology, ..soup.pattern(size.map_or(ribbon.across(None), Ok)?)?.into() }, Some(soup.seed))
            }
            _ => return Err(usage(OTHER_GRID)),
        };
        Ok(Start::Pattern(pattern.into(), seed))
    }

    /// For a command with no window: the pattern, the seed that it came from, and how to run it.
    pub fn open(&self) -> Result<(Snapshot, Option<u64>, Options), Failure> {
        match self.start()? {
            Start::Pattern(pattern, seed) => Ok((*pattern, seed, self.options()?)),
            Start::Soup(soup, Some(size)) => {
                let options = self.options()?;
                // So that a soup too large to run is refused before it is made.
                options.backend.check_room_for(Footprint::of_soup(&soup, size))?;
                Ok((soup.pattern(size)?.into(), Some(soup.seed), options))
            }
            Start::Soup(..) => Err(usage("give a pattern, or --size for a random soup")),
        }
    }

    pub fn backend_name(&self) -> BackendName {
        self.backend.given(self.adapter.as_deref())
    }

    /// For a `command` that looks at the world every few generations.
    pub fn open_to_watch(&self, command: &str) -> Result<(Pattern, Backend), Failure> {
        if self.engine == EngineName::HashLife {
            return Err(usage(format_args!(
                "{command} looks at the world all the time, so it runs on tiles; leave out `--engine hashlife`"
            )));
        }
        let (snapshot, seed, options) = self.open()?;
        if let (Some(seed), None) = (seed, self.seed) {
            tell(format_args!("seed {seed}"));
        }
        Ok((snapshot.try_into()?, options.backend))
    }

    fn options(&self) -> teralife::Result<Options> {
        let backend = open_backend(self.backend, self.adapter.as_deref())?;
        Ok(Options { backend, engine: self.engine, memory_limit: self.memory })
    }
}

pub fn open_backend(name: BackendName, adapter: Option<&str>) -> teralife::Result<Backend> {
    Ok(match name.given(adapter) {
        BackendName::Auto => Backend::Auto,
        BackendName::Cpu => Backend::Cpu,
        BackendName::Gpu => Backend::gpu(Gpu::open(adapter)?),
    })
}
