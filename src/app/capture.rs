//! Screenshots and recordings of the window. They are encoded on threads of their own.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pollster::block_on;
use teralife::render::{Camera, PendingPicture, Recorder, Renderer};
use teralife::{Error, Look, Result};

use super::messages::Reporter;
use crate::console::tell;

/// Frames that may wait for the encoder. When it falls further behind, frames are left out.
const WAITING_FRAMES: usize = 8;
/// A little under the time that a recorded frame is shown for.
const FRAME_GAP: Duration = Duration::from_millis(30);

/// Calls `write` with a numbered path in `folder` that no file had, and returns that path.
pub fn fresh_path(folder: &Path, stem: &str, ending: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut number = 1;
    let (path, claim) = loop {
        let path = folder.join(format!("{stem}-{number:04}.{ending}"));
        // The name is claimed through a hidden file, so that nothing half-made is ever seen under it.
        let claim = path.with_file_name(format!(".{stem}-{number:04}.claim"));
        match File::create_new(&claim) {
            Ok(_) if path.symlink_metadata().is_err() => break (path, claim),
            Ok(_) => _ = fs::remove_file(claim),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::writing(path.display(), cause)),
        }
        number += 1;
    };
    let written = write(&path);
    _ = fs::remove_file(claim);
    written.map(|()| std::path::absolute(&path).unwrap_or(path))
}

struct Recording {
    frames: SyncSender<PendingPicture>,
    size: [u32; 2],
    last_frame: Option<Instant>,
}

/// Dropping this waits until every file is complete.
pub struct Captures {
    folder: PathBuf,
    reporter: Reporter,
    recording: Option<Recording>,
    threads: Vec<JoinHandle<()>>,
}

impl Captures {
    pub fn new(folder: PathBuf, reporter: Reporter) -> Self {
        Self { folder, reporter, recording: None, threads: Vec::new() }
    }

    pub fn screenshot(&mut self, picture: PendingPicture) {
        self.write_in_background("png", |path| block_on(picture.finish())?.save_png(path));
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Starts a recording with this ending, or stops the one under way.
    pub fn toggle_recording(&mut self, ending: &'static str, size: [u32; 2]) {
        if self.recording.take().is_some() {
            return;
        }
        let size = size.map(|pixels| pixels.min(Recorder::LONGEST_SIDE));
        let (frames, pictures) = mpsc::sync_channel::<PendingPicture>(WAITING_FRAMES);
        self.recording = Some(Recording { frames, size, last_frame: None });
        self.write_in_background(ending, move |path| {
            let mut recorder = Recorder::start(path, size)?;
            // A picture can only fail with its GPU, and the recording outlives that.
            pictures
                .into_iter()
                .filter_map(|picture| block_on(picture.finish()).ok())
                .try_for_each(|picture| recorder.add(&picture))?;
            recorder.finish()
        });
    }

    /// Adds what `renderer` shows to the recording, if one is under way and it is time.
    pub fn record(&mut self, renderer: &mut Renderer, camera: &Camera, look: Look) -> Result<()> {
        let is_due = |recording: &&mut Recording| recording.last_frame.is_none_or(|last| last.elapsed() >= FRAME_GAP);
        if let Some(recording) = self.recording.as_mut().filter(is_due) {
            let mut camera = camera.clone();
            (camera.size, recording.last_frame) = (recording.size, Some(Instant::now()));
            if let Err(mpsc::TrySendError::Disconnected(_)) =
                recording.frames.try_send(renderer.capture(&camera, look)?)
            {
                self.recording = None;
            }
        }
        Ok(())
    }

    fn write_in_background(&mut self, ending: &'static str, write: impl FnOnce(&Path) -> Result<()> + Send + 'static) {
        let (folder, reporter) = (self.folder.clone(), self.reporter.clone());
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread::spawn(move || {
            let saved = fresh_path(&folder, "teralife", ending, write).map(|path| format!("Saved {}", path.display()));
            // Also for whoever started the window from a terminal, and for after it has closed.
            tell(saved.as_ref().map_or_else(|error| format!("error: {error}"), String::clone));
            reporter.outcome(saved);
        }));
    }
}

impl Drop for Captures {
    fn drop(&mut self) {
        self.recording = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
