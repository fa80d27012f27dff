//! The options of a world, from Python's spelling to the library's.

use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use teralife::{BackendName, Error, Options, Result, Setup, Size, Snapshot, Start, Topology, invalid};

use crate::forks;
use crate::numbers::Small;

/// The fields of `teralife._choices.Choices`.
#[derive(FromPyObject)]
pub struct Choices {
    rule: Option<PathBuf>,
    edges: Option<String>,
    /// Rows, and then columns.
    shape: Option<[Small; 2]>,
    engine: String,
    backend: String,
    adapter: Option<String>,
    memory: Option<Small>,
}

impl Choices {
    pub fn setup(&self) -> Result<Setup> {
        let rule = self.rule.as_ref().map(|rule| Topology::parse_rule(&rule.to_string_lossy())).transpose()?;
        let size = self.shape.as_ref().map(|[rows, columns]| Size::new(columns.0, rows.0)).transpose()?;
        Setup::new(rule, size, self.edges.as_deref().map(|edges| named("edges", edges)).transpose()?)
    }

    /// The world, any seed that it came from, and how to run it.
    pub fn open(&self, start: Start) -> Result<(Snapshot, Option<u64>, Options)> {
        let (engine, adapter) = (named("engine", &self.engine)?, self.adapter.as_deref());
        let backend = named::<BackendName>("backend", &self.backend)?.given(adapter);
        start.check_engine(engine, backend)?;
        let memory_limit = self.memory.as_ref().map(|bytes| bytes.0);
        let options = Options { backend: forks::open_backend(backend, adapter)?, engine, memory_limit };
        options.backend.make(start).map(|(snapshot, seed)| (snapshot, seed, options))
    }
}

pub fn named<T: FromStr<Err = Error>>(option: &str, text: &str) -> Result<T> {
    text.parse().map_err(|cause| invalid!("{option}: {cause}"))
}
