//! Keeps the library working after a fork, which is how `multiprocessing` may start its workers.
//!
//! The child has none of its parent's threads, so work for rayon's own pool would wait for ever. Nor can it use a
//! graphics driver that the parent may have loaded.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use teralife::{Backend, BackendName, Error, Result, invalid};

static HAS_WORKED: AtomicBool = AtomicBool::new(false);
static FORKS: AtomicU32 = AtomicU32::new(0);
/// With the count of forks at which it was made. An inherited one must never be dropped.
static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

/// Python calls this in the child.
#[pyfunction]
pub fn note_fork() {
    FORKS.fetch_add(HAS_WORKED.load(Relaxed).into(), Relaxed);
}

/// The forks between the library's first work and this process.
pub fn count() -> u32 {
    FORKS.load(Relaxed)
}

/// Does `work` where the threads that it may ask for exist.
pub fn with_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    HAS_WORKED.store(true, Relaxed);
    if count() == 0 { work() } else { own_pool()?.install(work) }
}

fn own_pool() -> Result<&'static ThreadPool> {
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = kept.filter(|&(forks, _)| forks == count()) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build().map_err(|cause| invalid!("cannot start a thread: {cause}"))?;
    Ok(kept.insert((count(), Box::leak(pool.into()))).1)
}

pub fn check_gpu() -> Result<()> {
    let advice = "a forked process cannot use a GPU once its parent has used teralife; use the \"spawn\" start method";
    if count() == 0 { Ok(()) } else { Err(Error::NoAdapter(advice.into())) }
}

pub fn open_backend(name: BackendName, adapter: Option<&str>) -> Result<Backend> {
    match (name.given(adapter), check_gpu()) {
        (_, Ok(())) => name.open(adapter),
        (BackendName::Gpu, Err(refusal)) => Err(refusal),
        (_, Err(_)) => Ok(Backend::Cpu),
    }
}
