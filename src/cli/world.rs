//! Turns the world options into a pattern and a backend.

use std::path::Path;

use teralife::{
    Backend, BackendName, EngineName, Fill, Options, Pattern, Rule, Setup, Snapshot, Start, Topology, add_rule_folder,
};

use super::args::WorldArgs;
use super::{Failure, usage};
use crate::console::tell;

impl WorldArgs {
    pub fn start(&self) -> Result<Start, Failure> {
        let setup = Setup::new(self.read_rule()?, self.size, self.edges)?;
        let pattern = match (self.pattern.as_deref(), &self.soup) {
            (Some(source), _) if source == "-" => Some(setup.read(std::io::stdin().lock(), "standard input")?),
            (Some(source), _) => Some(setup.find(source)?),
            (None, Some(id)) => Some(setup.place(self.symmetry.unwrap_or_default().soup(id.trim(), setup.rule())?)?),
            (None, None) => None,
        };
        let start = match pattern {
            Some(pattern) => Start::Pattern(pattern.into(), self.seed),
            None => setup.soup(self.cells.map(Fill::Cells).or(self.random.map(Fill::Density)), self.seed)?,
        };
        start.check_engine(self.engine, self.backend_name())?;
        Ok(start)
    }

    /// A table that `--rule` names may lie beside the pattern.
    fn read_rule(&self) -> Result<Option<(Rule, Option<Topology>)>, Failure> {
        self.rules.iter().for_each(add_rule_folder);
        let Some(text) = &self.rule else { return Ok(None) };
        let beside = self.pattern.as_deref().filter(|path| path.is_file()).and_then(Path::parent);
        beside.into_iter().filter(|folder| !folder.as_os_str().is_empty()).for_each(add_rule_folder);
        Topology::parse_rule(text).map(Some).map_err(usage)
    }

    /// For a command with no window: the pattern, the seed that it came from, and how to run it.
    pub fn open(&self) -> Result<(Snapshot, Option<u64>, Options), Failure> {
        let (start, backend) = (self.start()?, self.backend.open(self.adapter.as_deref())?);
        let (pattern, seed) = backend.make(start)?;
        Ok((pattern, seed, Options { backend, engine: self.engine, memory_limit: self.memory }))
    }

    /// So that the same soup can be had again.
    pub fn tell_if_drawn(&self, seed: Option<u64>) {
        if let (Some(seed), None) = (seed, self.seed) {
            tell(format_args!("seed {seed}"));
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
        self.tell_if_drawn(seed);
        Ok((snapshot.try_into()?, options.backend))
    }
}
