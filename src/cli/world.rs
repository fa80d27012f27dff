//! Turns the world options into a pattern and a backend.

use std::path::Path;

use teralife::{Backend, Edges, EngineName, Fill, Footprint, Gpu, Options, Overrides, Size, Snapshot, Soup, Topology};

use super::args::{EdgesName, WorldArgs};
use super::{Failure, usage};
use crate::choices::BackendName;

/// What a world starts from.
pub enum Start {
    Pattern(Box<Snapshot>),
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
        let is_grid = match &start {
            Start::Pattern(pattern) => pattern.topology != Topology::Plane,
            Start::Soup(soup, _) => soup.edges.is_some(),
        };
        if wants_tree && is_grid {
            return Err(usage(
                "HashLife runs only on the open plane, and this world is a grid; `--edges open` removes its edges",
            ));
        }
        Ok(start)
    }

    fn find_start(&self) -> Result<Start, Failure> {
        let (rule, suffix) = self.rule.map_or((None, None), |(rule, suffix)| (Some(rule), suffix));
        let (suffix_size, suffix_edges) = match suffix {
            Some(Topology::Grid(size, edges)) => (Some(size), Some(Some(edges))),
            Some(Topology::Plane) => (None, Some(None)),
            None => (None, None),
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
            return Err(usage("the rule's suffix names another grid than --size and --edges do"));
        }
        let (size, edges) = (self.size.or(suffix_size), edges.or(suffix_edges));

        let Some(source) = &self.pattern else {
            let fill = self.cells.map(Fill::Cells).or(self.random.map(Fill::Density)).unwrap_or_default();
            let seed = self.seed.unwrap_or_else(Soup::draw_seed);
            return Ok(Start::Soup(
                Soup { rule: rule.unwrap_or_default(), edges: edges.unwrap_or(Some(Edges::Wrap)), fill, seed },
                size,
            ));
        };
        let topology = match (size, edges) {
            (_, Some(None)) => Some(Topology::Plane),
            (Some(size), edges) => Some(Topology::Grid(size, edges.flatten().unwrap_or(Edges::Wrap))),
            (None, _) => None,
        };
        let overrides = Overrides { rule, topology };
        let mut pattern = match source == Path::new("-") {
            true => Snapshot::read(std::io::stdin().lock(), "standard input", overrides)?,
            false => Snapshot::find(source, overrides)?,
        };
        if let (None, Some(Some(wanted))) = (size, edges) {
            let Topology::Grid(_, edges) = &mut pattern.topology else {
                return Err(usage("--edges needs --size: this pattern is on the open plane"));
            };
            *edges = wanted;
        }
        Ok(Start::Pattern(pattern.into()))
    }

    /// For a command with no window: the pattern, the seed that it came from, and how to run it.
    pub fn open(&self) -> Result<(Snapshot, Option<u64>, Options), Failure> {
        match self.start()? {
            Start::Pattern(pattern) => Ok((*pattern, self.seed, self.options()?)),
            Start::Soup(soup, Some(size)) => {
                let options = self.options()?;
                // So that a soup too large to run is refused before it is made.
                options.backend.check_room_for(Footprint::of_soup(&soup, size))?;
                Ok((soup.pattern(size)?.into(), Some(soup.seed), options))
            }
            Start::Soup(..) => Err(usage("give a pattern, or --size for a random soup")),
        }
    }

    /// Naming an adapter asks for the GPU.
    pub fn backend_name(&self) -> BackendName {
        if self.backend == BackendName::Auto && self.adapter.is_some() { BackendName::Gpu } else { self.backend }
    }

    fn options(&self) -> teralife::Result<Options> {
        let backend = match self.backend_name() {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::gpu(Gpu::open(self.adapter.as_deref())?),
        };
        Ok(Options { backend, engine: self.engine, memory_limit: self.memory })
    }
}
