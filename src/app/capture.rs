//! Screenshots and recordings of the window. They are encoded on threads of their own.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pollster::block_on;
use teralife::render::{Camera, PendingPicture, Recorder, Renderer};
use teralife::{Error, Look, Result};

use super::messages::Reporter;
use crate::console::tell;

/// Pictures that may wait for the encoder. When it falls further behind, the last one stays longer.
const WAITING_PICTURES: usize = 8;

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
    /// Each picture, with the frame at which it is first seen.
    pictures: SyncSender<(u64, PendingPicture)>,
    /// The frame at which the last picture ends.
    end: Sender<u64>,
    size: [u32; 2],
    started: Instant,
    /// The frame that the last picture was for.
    last_frame: Option<u64>,
    /// Whether the window has changed since that.
    is_behind: bool,
}

impl Recording {
    fn present_frame(&self) -> u64 {
        (self.started.elapsed().as_secs_f64() * Recorder::USUAL_RATE) as u64
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        _ = self.end.send(self.present_frame() + 1);
    }
}

/// Each picture stays until the next one is due, so a recording takes as long as what it shows.
fn encode(mut recorder: Recorder, pictures: Receiver<(u64, PendingPicture)>, end: &Receiver<u64>) -> Result<()> {
    // A picture can only fail with its GPU, and the recording outlives that.
    let mut pictures =
        pictures.into_iter().filter_map(|(frame, picture)| Some((frame, block_on(picture.finish()).ok()?))).peekable();
    while let Some((frame, picture)) = pictures.next() {
        let until = pictures.peek().map_or_else(|| end.recv().unwrap_or(0), |(next, _)| *next);
        recorder.hold(&picture, until.saturating_sub(frame).max(1))?;
    }
    recorder.finish()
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
        let ((pictures, waiting), (end, last)) = (mpsc::sync_channel(WAITING_PICTURES), mpsc::channel());
        self.recording =
            Some(Recording { pictures, end, size, started: Instant::now(), last_frame: None, is_behind: true });
        self.write_in_background(ending, move |path| encode(Recorder::start(path, size)?, waiting, &last));
    }

    /// The world or its look has changed.
    pub fn note_change(&mut self) {
        self.recording.iter_mut().for_each(|recording| recording.is_behind = true);
    }

    /// Adds what `renderer` shows to a recording that lacks it. If it cannot yet, it returns when to try again.
    pub fn record(&mut self, renderer: &mut Renderer, camera: &Camera, look: Look) -> Result<Option<Duration>> {
        let Some(recording) = self.recording.as_mut().filter(|recording| recording.is_behind) else { return Ok(None) };
        let frame = recording.present_frame();
        if recording.last_frame < Some(frame) {
            let mut camera = camera.clone();
            (camera.size, recording.last_frame) = (recording.size, Some(frame));
            match recording.pictures.try_send((frame, renderer.capture(&camera, look)?)) {
                Ok(()) => recording.is_behind = false,
                Err(TrySendError::Full(_)) => {}
                Err(TrySendError::Disconnected(_)) => self.recording = None,
            }
        }
        let is_behind = self.recording.as_ref().is_some_and(|recording| recording.is_behind);
        Ok(is_behind.then(|| Duration::from_secs_f64(Recorder::USUAL_RATE.recip())))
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
