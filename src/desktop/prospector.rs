//! A soup search behind the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use teralife::search::{Haul, Search};
use teralife::{Backend, Result};

use crate::app::messages::{Event, Reporter};
use crate::app::prospect::{REPORT_INTERVAL, WORTH_KEEPING, save_new};

/// The thread of a search that goes on until it is told to stop. Dropping it waits for that.
pub struct Prospector {
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Prospector {
    pub fn start(haul: Haul, backend: Backend, folder: PathBuf, reporter: Reporter) -> Self {
        let is_stopped = Arc::new(AtomicBool::new(false));
        let own_flag = is_stopped.clone();
        let thread = thread::spawn(move || {
            match search(haul, &backend, &folder, &own_flag, &reporter) {
                Ok(haul) => reporter.send(Event::Searched(haul.into(), 0.0)),
                Err(error) => reporter.send(Event::Failed(error.to_string())),
            }
            reporter.send(Event::SearchEnded);
        });
        Self { is_stopped, thread: Some(thread) }
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl Drop for Prospector {
    fn drop(&mut self) {
        self.stop();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Once it is worth keeping, it saves itself as often, and at its end.
fn search(haul: Haul, backend: &Backend, folder: &Path, is_stopped: &AtomicBool, reporter: &Reporter) -> Result<Haul> {
    let (soups_before, started) = (haul.soups(), Instant::now());
    let (mut search, mut saved, mut file) = (Search::start(haul, 0..u64::MAX, backend)?, started, None::<PathBuf>);
    search.leave_gpu_behind();
    let mut keep = |haul: &Haul| {
        let written = match &file {
            Some(path) => haul.save(path),
            None => save_new(haul, folder, reporter).map(|path| file = Some(path)),
        };
        written.unwrap_or_else(|error| reporter.send(Event::Failed(error.to_string())));
    };
    while !is_stopped.load(Relaxed) && search.wait(REPORT_INTERVAL)? {
        let rate = (search.counts().soups() - soups_before) as f64 / started.elapsed().as_secs_f64();
        reporter.send(Event::Searched(search.counts().clone().into(), rate));
        search.take_notice().into_iter().for_each(|notice| reporter.send(Event::Failed(notice)));
        if saved.elapsed() >= WORTH_KEEPING {
            keep(search.haul()?);
            saved = Instant::now();
        }
    }
    search.stop().inspect(|haul| Some(haul).filter(|_| started.elapsed() >= WORTH_KEEPING).into_iter().for_each(keep))
}
