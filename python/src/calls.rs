//! Calls into the library: with the GIL released, Ctrl+C heeded, and every failure an ordinary exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyRuntimeWarning, PySystemExit, PyValueError};
use pyo3::prelude::*;
use teralife::{Error, Gpu, Result};

use crate::forks;

/// How long the library works between two looks for a signal. A look may have to wait 5 ms for the GIL.
pub const TICK: Duration = Duration::from_millis(100);

/// The longest that Python is kept from ending. It covers a slow shader compiler.
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(20);

static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
/// The thread that is ending Python, once one is.
static EXITING: OnceLock<ThreadId> = OnceLock::new();

/// For work that is soon done.
pub fn call<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}

/// The same, for a caller that has let go of the GIL already.
pub fn guarded<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    CALLS_UNDER_WAY.fetch_add(1, Relaxed);
    let outcome = catch_unwind(AssertUnwindSafe(|| forks::with_threads(work)));
    CALLS_UNDER_WAY.fetch_sub(1, Relaxed);
    match outcome {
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
    let flag = is_wanted.clone();
    thread::Builder::new().name("teralife".into()).spawn(move || {
        _ = sender.send(guarded(|| work(&|| flag.load(Relaxed))));
    })?;
    py.detach(move || {
        loop {
            match outcome.recv_timeout(TICK) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(check_for_stop).inspect_err(|_| is_wanted.store(false, Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a thread has been lost")),
            }
        }
    })
}

/// Fails if a signal's handler raises an exception, or if Python is ending and this is a thread that it leaves behind.
pub fn check_for_stop(py: Python) -> PyResult<()> {
    match EXITING.get() {
        Some(&exiting) if exiting != thread::current().id() => Err(PySystemExit::new_err(())),
        _ => py.check_signals(),
    }
}

/// A process can crash if it ends while a thread is inside a graphics driver.
#[pyfunction]
pub fn wait_for_threads(py: Python) -> PyResult<()> {
    let (started, _) = (Instant::now(), EXITING.set(thread::current().id()));
    let may_be_in_driver =
        || teralife::is_any_gpu_being_prepared() || Gpu::has_opened_any() && CALLS_UNDER_WAY.load(Relaxed) > 0;
    while forks::count() == 0 && may_be_in_driver() && started.elapsed() < PATIENCE_AT_EXIT {
        py.detach(|| thread::sleep(Duration::from_millis(5)));
        py.check_signals()?;
    }
    Ok(())
}

/// Passes on what the library has to say, as a warning at the user's own line.
pub fn warn(py: Python, notice: Option<String>) -> PyResult<()> {
    let Some(notice) = notice else { return Ok(()) };
    let category = py.get_type::<PyRuntimeWarning>();
    py.import("warnings")?.call_method1("warn", (notice, category, 2)).map(drop)
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match if let Error::Pattern { cause, .. } = &error { cause } else { &error } {
        Error::Conflict { cause, way_out: Some(option) } => {
            let (name, value) =
                option.split_once(' ').map_or((*option, String::new()), |(name, value)| (name, format!("\"{value}\"")));
            PyValueError::new_err(format!("{cause}; give {}={value}", name.replace("size", "shape")))
        }
        Error::Memory { .. } | Error::GpuMemory(_) => PyMemoryError::new_err(message),
        Error::NoAdapter(_) | Error::GpuUnfit { .. } | Error::GpuFailed(_) => PyRuntimeError::new_err(message),
        // PyO3 picks the subclass, such as FileNotFoundError.
        Error::Io { cause, .. } if cause.raw_os_error().is_some() => std::io::Error::new(cause.kind(), message).into(),
        Error::Io { .. } => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
