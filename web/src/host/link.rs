//! Starts the world's worker and the others, and connects the workbench to them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use teralife::search::Haul;
use teralife::{BackendName, EngineName, Result};
use wasm_bindgen_futures::spawn_local;

use super::{StoredWork, prospector};
use crate::app::inquiry::Question;
use crate::app::messages::{Event, Reporter, Request};
use crate::browser::{self, cause};
use crate::mailbox::{Helper, Mailbox};
use crate::tasks::{Report, Task};

pub struct Link {
    worker: Helper,
    pub events: Receiver<Event>,
    pub reporter: Reporter,
    is_searching: Rc<Cell<bool>>,
}

impl Link {
    pub fn start(backend: BackendName, engine: EngineName, orphans: Vec<StoredWork>, wake: fn()) -> Result<Self> {
        let (worker, (reporter, events)) =
            (Helper::on(&Task::World { backend, engine, orphans })?, Reporter::channel(wake));
        spawn_local(pass_on_reports(worker.0.clone(), reporter.clone()));
        Ok(Self { worker, events, reporter, is_searching: Rc::default() })
    }

    pub fn send(&self, request: Request) {
        if matches!(request, Request::SaveHaul(_)) {
            browser::ask_before_leaving(false);
        }
        self.worker.0.send(&request).unwrap_or_else(|error| self.reporter.outcome(Err(error)));
    }

    /// It sends [`Event::Searched`] now and then, and [`Event::SearchEnded`] last.
    pub fn start_search(&mut self, haul: Haul) {
        self.stop_search();
        self.is_searching = Rc::new(true.into());
        spawn_local(prospector::run(haul, self.is_searching.clone(), self.reporter.clone()));
    }

    pub fn stop_search(&self) {
        self.is_searching.set(false);
    }
}

async fn pass_on_reports(mailbox: Mailbox, reporter: Reporter) {
    let has_storage = Rc::new(Cell::new(true));
    loop {
        match mailbox.receive().await {
            Ok(Report::Event(event)) => reporter.send(event),
            Ok(Report::Download(name, bytes)) => browser::download(&name, &bytes),
            Ok(Report::Keep(id, file)) => {
                let (reporter, has_storage) = (reporter.clone(), has_storage.clone());
                spawn_local(async move {
                    let kept = browser::keep_work(id as u32, file.map(|file| file.into_vec())).await;
                    // Only the first of a series of failures is told.
                    if let (true, Err(thrown)) = (has_storage.replace(kept.is_ok()), kept) {
                        reporter
                            .send(Event::Failed(format!("unsaved edits will not outlive a reload: {}", cause(thrown))));
                    }
                });
            }
            Err(error) => return reporter.send(Event::Quit(Some(error.to_string()))),
        }
    }
}

/// Has another worker answer it. One is kept for the next question, which may come with the pointer's next move.
pub fn ask(question: Question, reporter: &Reporter) {
    thread_local! {
        static IDLE: RefCell<Option<Helper>> = const { RefCell::new(None) };
    }
    let (helper, reporter) = (IDLE.take().unwrap_or_else(Helper::start), reporter.clone());
    let failure = question.failure();
    spawn_local(async move {
        let answer = async { helper.0.send(&Task::Answer(question)).map(|()| helper.0.receive())?.await }.await;
        reporter.send(answer.inspect(|_| IDLE.set(Some(helper))).unwrap_or_else(failure));
    });
}
