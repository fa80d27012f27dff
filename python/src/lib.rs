//! The compiled half of the Python package. The other half, in `package`, gives it names, types and documentation.

mod calls;
mod choices;
mod forks;
mod numbers;
mod search;
mod shared;
mod simulation;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::calls::wait_for_threads;
    #[pymodule_export]
    use crate::forks::note_fork;
    #[pymodule_export]
    use crate::search::Haul;
    #[pymodule_export]
    use crate::simulation::Simulation;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn patterns() -> Vec<(&'static str, &'static str)> {
        teralife::BuiltIn::all().map(|pattern| (pattern.name, pattern.about)).collect()
    }

    #[pyfunction]
    fn adapters(py: Python) -> PyResult<Vec<String>> {
        crate::calls::call(py, || {
            crate::forks::check_gpu()?;
            Ok(teralife::Gpu::adapters().into_iter().map(|adapter| adapter.name).collect())
        })
    }

    #[pyfunction]
    fn add_rule_folder(folder: std::path::PathBuf) {
        teralife::add_rule_folder(folder);
    }

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        teralife::hide_expected_panics();
        Ok(())
    }
}
