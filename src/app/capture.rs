//! Paints the world's frames, and takes screenshots and recordings of them. The host's darkroom encodes those.

use std::time::Duration;

use futures_channel::{mpsc, oneshot};
use teralife::render::{Camera, PendingPicture, Picture, Recorder, Renderer};
use teralife::{Look, Result};
use web_time::Instant;

use super::workbench::{Effect, Workbench};
use crate::host::Darkroom;

/// Pictures that may wait for the encoder. When it falls further behind, the last one stays longer.
const WAITING_PICTURES: usize = 8;

struct Recording {
    /// Each picture, with the frame at which it is first seen.
    pictures: mpsc::Sender<(u64, PendingPicture)>,
    /// The frame at which the last picture ends.
    end: Option<oneshot::Sender<u64>>,
    size: [u32; 2],
    started: Instant,
    /// The frame that the last picture was for.
    last_frame: Option<u64>,
    /// Whether the window has changed since that.
    is_behind: bool,
}

impl Recording {
    fn start(size: [u32; 2]) -> (Self, Footage) {
        let size = size.map(|pixels| pixels.min(Recorder::LONGEST_SIDE));
        let ((pictures, waiting), (end, last)) = (mpsc::channel(WAITING_PICTURES), oneshot::channel());
        let recording =
            Self { pictures, end: Some(end), size, started: Instant::now(), last_frame: None, is_behind: true };
        (recording, Footage { size, pictures: waiting, end: last })
    }

    fn present_frame(&self) -> u64 {
        (self.started.elapsed().as_secs_f64() * Recorder::USUAL_RATE) as u64
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        _ = self.end.take().map(|end| end.send(self.present_frame() + 1));
    }
}

/// The darkroom's end of a recording.
pub struct Footage {
    pub size: [u32; 2],
    pictures: mpsc::Receiver<(u64, PendingPicture)>,
    end: oneshot::Receiver<u64>,
}

impl Footage {
    /// Hands over each picture with the frames until the next, so that a recording takes as long as what it shows.
    pub async fn for_each(mut self, mut hold: impl AsyncFnMut(Picture, u64) -> Result<()>) -> Result<()> {
        let mut last: Option<(u64, Picture)> = None;
        while let Ok((frame, pending)) = self.pictures.recv().await {
            // A picture can only fail with its GPU, and the recording outlives that.
            if let Ok(picture) = pending.finish().await
                && let Some((since, earlier)) = last.replace((frame, picture))
            {
                hold(earlier, frame - since).await?;
            }
        }
        let Some((since, picture)) = last else { return Ok(()) };
        hold(picture, self.end.await.unwrap_or(0).saturating_sub(since).max(1)).await
    }
}

pub struct Captures {
    // The darkroom may wait for this to end, so it is dropped first.
    recording: Option<Recording>,
    pub darkroom: Darkroom,
    last_look: Look,
}

impl Captures {
    pub fn new(darkroom: Darkroom) -> Self {
        Self { recording: None, darkroom, last_look: Look::default() }
    }

    /// Carries out those of the workbench's effects that need the `renderer`. Returns when to draw again, if at all.
    pub fn keep_up(&mut self, workbench: &mut Workbench, renderer: &mut Renderer) -> Result<Option<Duration>> {
        let (camera, look) = (&workbench.desk.view.camera, workbench.desk.look());
        let mut has_changed = std::mem::replace(&mut self.last_look, look) != look;
        let is_about_pictures = |effect: &mut Effect| {
            matches!(effect, Effect::Forget | Effect::Paint(_) | Effect::Screenshot | Effect::ToggleRecording(_))
        };
        for effect in Vec::from_iter(workbench.effects.extract_if(.., is_about_pictures)) {
            match effect {
                Effect::Forget => renderer.forget(),
                Effect::Paint(samples) => renderer.paint(*samples, look.theme).map(|()| has_changed = true)?,
                Effect::Screenshot => self.darkroom.develop_screenshot(renderer.capture(camera, look)?),
                Effect::ToggleRecording(format) if self.recording.take().is_none() => {
                    let (recording, footage) = Recording::start(camera.size);
                    self.recording = Some(recording);
                    self.darkroom.develop_recording(format.ending(), footage);
                }
                _ => {}
            }
        }
        self.recording.iter_mut().for_each(|recording| recording.is_behind |= has_changed);
        let wait = self.record(renderer, camera, look)?;
        let was_recording = std::mem::replace(&mut workbench.desk.is_recording, self.recording.is_some());
        Ok(if was_recording == workbench.desk.is_recording { wait } else { Some(Duration::ZERO) })
    }

    /// Adds what `renderer` shows to a recording that lacks it. If it cannot yet, it returns when to try again.
    fn record(&mut self, renderer: &mut Renderer, camera: &Camera, look: Look) -> Result<Option<Duration>> {
        let Some(recording) = self.recording.as_mut().filter(|recording| recording.is_behind) else { return Ok(None) };
        let frame = recording.present_frame();
        if recording.last_frame < Some(frame) {
            let mut camera = camera.clone();
            (camera.size, recording.last_frame) = (recording.size, Some(frame));
            match recording.pictures.try_send((frame, renderer.capture(&camera, look)?)) {
                Ok(()) => recording.is_behind = false,
                Err(refusal) if refusal.is_full() => {}
                Err(_) => self.recording = None,
            }
        }
        let is_behind = self.recording.as_ref().is_some_and(|recording| recording.is_behind);
        Ok(is_behind.then(|| Duration::from_secs_f64(Recorder::USUAL_RATE.recip())))
    }
}
