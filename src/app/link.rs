//! Starts the worker's thread, and connects the workbench to it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use teralife::{Backend, Options};

use super::messages::{Event, Reporter, Request};
use super::settings::Settings;
use super::worker::Worker;

/// The workbench's end of the worker. Dropping it waits for what has been asked, such as a save.
pub struct Link {
    requests: Option<Arc<Sender<Request>>>,
    pub events: Receiver<Event>,
    pub reporter: Reporter,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    pub fn start(backend: &Backend, settings: &Settings, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let ((requests, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let reporter = Reporter { events: outbox, wake: Arc::new(wake) };
        let options =
            Options { backend: backend.clone(), engine: settings.engine, memory_limit: settings.memory_limit };
        let worker = Worker::new(&options, settings, reporter.clone());
        Self {
            requests: Some(requests.into()),
            events,
            reporter,
            thread: Some(thread::spawn(move || worker.work(&inbox))),
        }
    }

    pub fn send(&self, request: Request) {
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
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
