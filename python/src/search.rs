//! Soup searches and their results, behind `teralife.search` and `teralife.Haul`.

use std::path::PathBuf;

use pyo3::prelude::*;
use teralife::invalid;
use teralife::search::{self, Search, Terms};

use crate::calls::{TICK, call, check_for_stop, warn};
use crate::choices::named;
use crate::forks;
use crate::numbers::Small;

#[pyclass(frozen, module = "teralife._native")]
pub struct Haul(search::Haul);

#[pymethods]
impl Haul {
    /// Of no soups yet, or else a copy of the `earlier` one, which the terms must agree with.
    #[new]
    fn new(
        py: Python,
        rule: Option<&str>,
        symmetry: Option<&str>,
        root: Option<&str>,
        earlier: Option<&Self>,
    ) -> PyResult<Self> {
        call(py, || {
            let symmetry = symmetry.map(str::parse).transpose()?;
            let mut haul = search::Haul::new(Terms::chosen(rule, symmetry, root, earlier.map(|haul| haul.0.terms()))?);
            earlier.map_or(Ok(()), |earlier| haul.merge(earlier.0.clone())).map(|()| Self(haul))
        })
    }

    /// With those of the soups that it lacks. If a signal stops that, the exception comes with what there is so far.
    fn extended(
        &self,
        py: Python,
        first: Small,
        soups: Small,
        backend: &str,
        adapter: Option<&str>,
    ) -> PyResult<(Self, Option<PyErr>)> {
        let mut search = call(py, || {
            let end =
                first.0.checked_add(soups.0).ok_or_else(|| invalid!("the last soup's index would pass 2^64 - 1"))?;
            let backend = forks::open_backend(named("backend", backend)?, adapter)?;
            match forks::count() {
                0 => Search::start(self.0.clone(), first.0..end, &backend),
                // A search's own threads would not be in the pool that a forked process has.
                _ => Search::start_alone(self.0.clone(), first.0..end),
            }
        })?;
        let mut follow = || {
            while call(py, || search.wait(TICK))? {
                warn(py, search.take_notice())?;
                check_for_stop(py)?;
            }
            warn(py, search.take_notice())
        };
        let stop = follow().err();
        Ok((Self(call(py, || search.stop())?), stop))
    }

    fn merged(&self, py: Python, other: &Self) -> PyResult<Self> {
        call(py, || {
            let mut sum = self.0.clone();
            sum.merge(other.0.clone()).map(|()| Self(sum))
        })
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Self> {
        call(py, || search::Haul::from_json(text).map(Self))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        call(py, || search::Haul::open(&path).map(Self))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        call(py, || self.0.save(&path))
    }
}
