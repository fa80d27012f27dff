//! Starts the worker's thread and those of a search, and connects the workbench to them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pollster::block_on;
use teralife::search::Haul;
use teralife::{Backend, Options};

use super::prospector::Prospector;
use super::{Autosave, tell};
use crate::app::inquiry::Question;
use crate::app::messages::{Event, Reporter, Request};
use crate::app::settings::Settings;
use crate::app::worker::Worker;

/// The workbench's end of the worker. Dropping it waits for what has been asked, such as a save.
pub struct Link {
    requests: Option<Arc<Sender<Request>>>,
    pub events: Receiver<Event>,
    pub reporter: Reporter,
    thread: Option<JoinHandle<()>>,
    /// Where searches run, and where they save their finds.
    backend: Backend,
    folder: PathBuf,
    prospector: Option<Prospector>,
}

impl Link {
    pub fn start(backend: &Backend, settings: &Settings, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let ((requests, inbox), (reporter, events)) = (mpsc::channel(), Reporter::channel(wake));
        let options =
            Options { backend: backend.clone(), engine: settings.engine, memory_limit: settings.memory_limit };
        let autosave = Autosave::new(settings.autosave_folder.clone());
        let worker = Worker::new(&options, autosave, settings.folder.clone(), reporter.clone());
        Self {
            requests: Some(requests.into()),
            events,
            reporter,
            thread: Some(thread::spawn(move || work(worker, &inbox))),
            backend: backend.clone(),
            folder: settings.folder.clone(),
            prospector: None,
        }
    }

    pub fn send(&self, request: Request) {
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
    }

    /// It sends [`Event::Searched`] now and then, and [`Event::SearchEnded`] last.
    pub fn start_search(&mut self, haul: Haul) {
        self.prospector =
            Some(Prospector::start(haul, self.backend.clone(), self.folder.clone(), self.reporter.clone()));
    }

    pub fn stop_search(&self) {
        self.prospector.iter().for_each(Prospector::stop);
    }

    /// For a signal handler, which outlives the link.
    pub fn remote(&self) -> Weak<Sender<Request>> {
        self.requests.as_ref().map_or_else(Weak::new, Arc::downgrade)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Runs until the other end of `inbox` is dropped. However it ends, unsaved work is left in a file.
fn work(mut worker: Worker, inbox: &Receiver<Request>) {
    let serve = || loop {
        match inbox.recv_timeout(worker.patience().unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Disconnected) => return,
            request => block_on(worker.take_turn(request.ok())),
        }
    };
    if catch_unwind(AssertUnwindSafe(serve)).is_ok() {
        return block_on(worker.rescue()).into_iter().for_each(tell);
    }
    _ = catch_unwind(AssertUnwindSafe(|| block_on(worker.keep_edits())));
    worker.report_crash();
}

/// Has it answered on another thread.
pub fn ask(question: Question, reporter: &Reporter) {
    let reporter = reporter.clone();
    thread::spawn(move || reporter.send(question.answer()));
}
