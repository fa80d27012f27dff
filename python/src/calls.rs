//! Calls into the library: with the GIL released, Ctrl+C heeded, and every failure an ordinary exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use teralife::{Error, Result};

use crate::forks;

/// How long the library works between two looks for a signal. A look may have to wait 5 ms for the GIL.
pub const TICK: Duration = Duration::from_millis(100);

/// Each thread of [`call_aside`] holds a copy.
static THREADS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// For work that is soon done.
pub fn call<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}

/// The same, for a caller that has let go of the GIL already.
pub fn guarded<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(|| forks::with_threads(work))) {
        Ok(outcome) => outcome.map_err(exception),
        Err(_) => Err(PyRuntimeError::new_err("teralife has met a fault of its own; standard error has the details")),
    }
}

/// For long work that changes nothing. On Ctrl+C this returns at once, and tells the work not to keep going.
pub fn call_aside<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&dyn Fn() -> bool) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (is_wanted, (sender, outcome)) = (Arc::new(AtomicBool::new(true)), channel());
    let (flag, counted) = (is_wanted.clone(), THREADS.clone());
    std::thread::Builder::new().name("teralife".into()).spawn(move || {
        let _held = counted;
        _ = sender.send(guarded(|| work(&|| flag.load(Relaxed))));
    })?;
    py.detach(move || {
        loop {
            match outcome.recv_timeout(TICK) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| is_wanted.store(false, Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a thread has been lost")),
            }
        }
    })
}

/// A process can crash if it ends while a thread is inside a graphics driver.
#[pyfunction]
pub fn wait_for_threads(py: Python) -> PyResult<()> {
    while forks::count() == 0 && (teralife::is_any_gpu_being_prepared() || Arc::strong_count(&THREADS) > 1) {
        py.detach(|| std::thread::sleep(Duration::from_millis(5)));
        py.check_signals()?;
    }
    Ok(())
}

/// Passes on what the library has to say, as a warning at the user's own line.
pub fn warn(py: Python, notice: Option<String>) -> PyResult<()> {
    let Some(notice) = notice else { return Ok(()) };
    let category = py.get_type::<pyo3::exceptions::PyRuntimeWarning>();
    py.import("warnings")?.call_method1("warn", (notice, category, 2)).map(drop)
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match if let Error::Pattern { cause, .. } = &error { cause } else { &error } {
        Error::Memory { .. } | Error::GpuMemory(_) => PyMemoryError::new_err(message),
        Error::NoAdapter(_) | Error::GpuUnfit { .. } | Error::GpuFailed(_) => PyRuntimeError::new_err(message),
        // PyO3 picks the subclass, such as FileNotFoundError.
        Error::Io { cause, .. } if cause.raw_os_error().is_some() => std::io::Error::new(cause.kind(), message).into(),
        Error::Io { .. } => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
