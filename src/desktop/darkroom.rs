//! Writes screenshots and recordings to files, on threads of their own.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use pollster::block_on;
use teralife::Result;
use teralife::render::{PendingPicture, Recorder};

use super::{save_new, tell};
use crate::app::capture::Footage;
use crate::app::messages::Reporter;

/// Dropping this waits until every file is complete.
pub struct Darkroom {
    folder: PathBuf,
    reporter: Reporter,
    threads: Vec<JoinHandle<()>>,
}

impl Darkroom {
    pub fn new(folder: PathBuf, reporter: Reporter) -> Self {
        Self { folder, reporter, threads: Vec::new() }
    }

    pub fn develop_screenshot(&mut self, picture: PendingPicture) {
        self.write_in_background("png", |path| block_on(picture.finish())?.save_png(path));
    }

    pub fn develop_recording(&mut self, ending: &'static str, footage: Footage) {
        self.write_in_background(ending, move |path| {
            let mut recorder = Recorder::start(path, footage.size)?;
            block_on(footage.for_each(async |picture, frames| recorder.hold(&picture, frames)))?;
            recorder.finish()
        });
    }

    fn write_in_background(&mut self, ending: &'static str, write: impl FnOnce(&Path) -> Result<()> + Send + 'static) {
        let (folder, reporter) = (self.folder.clone(), self.reporter.clone());
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread::spawn(move || {
            let saved = save_new(&folder, "teralife", ending, write).map(|path| format!("Saved {}", path.display()));
            // Also for whoever started the window from a terminal, and for after it has closed.
            tell(saved.as_ref().map_or_else(|error| format!("error: {error}"), String::clone));
            reporter.outcome(saved);
        }));
    }
}

impl Drop for Darkroom {
    fn drop(&mut self) {
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
