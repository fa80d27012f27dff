//! Work on a GPU that goes on beside the world: on a thread of its own or, in a browser, between the world's turns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

use futures_channel::oneshot;

use super::scout::InDriver;
use crate::gpu::Effort;
use crate::{Error, Result};

/// Dropping it waits for the present step.
pub struct Errand<T> {
    outcome: oneshot::Receiver<Result<T>>,
    thread: Option<JoinHandle<()>>,
    is_cancelled: Arc<AtomicBool>,
}

impl<T: Send + 'static> Errand<T> {
    pub fn start(work: impl AsyncFnOnce(Effort) -> Result<T> + Send + 'static) -> Self {
        let (is_cancelled, (sender, outcome)) = (Arc::new(AtomicBool::new(false)), oneshot::channel());
        let (flag, threads) = (is_cancelled.clone(), (rayon::current_num_threads() / 4).max(1));
        let in_driver = InDriver::enter();
        let thread = spawn(async move || {
            let _held = in_driver;
            _ = sender.send(work(Effort { threads, is_cancelled: &flag }).await);
        });
        Self { outcome, thread, is_cancelled }
    }

    /// `None` until it has ended.
    pub fn take_outcome(&mut self) -> Option<Result<T>> {
        self.outcome.try_recv().unwrap_or_else(|_| Some(Err(Error::GpuFailed("it could not be started".into()))))
    }
}

impl<T> Drop for Errand<T> {
    fn drop(&mut self) {
        // A process that exits while a thread is inside a driver can crash.
        self.is_cancelled.store(true, Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(not(target_family = "wasm"))]
fn spawn(task: impl AsyncFnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    std::thread::Builder::new().spawn(move || pollster::block_on(task())).ok()
}

#[cfg(target_family = "wasm")]
fn spawn(task: impl AsyncFnOnce() + 'static) -> Option<JoinHandle<()>> {
    wasm_bindgen_futures::spawn_local(async move { task().await });
    None
}
