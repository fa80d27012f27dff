//! The thread that owns the session: it answers requests, keeps the pace and sends out frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use teralife::faults::{Fault, Faults};
use teralife::{Count, Error, Format, Options, Overrides, Result, Rule, Snapshot, invalid};

use super::capture::fresh_path;
use super::messages::{Edit, Event, Reporter, Request, Watch};
use super::pace::{Pace, Rate, TURN};
use super::session::{Session, usual_format};
use super::settings::Settings;
use super::waypoint::Waypoint;
use super::{frame, inquiry, prospector};
use crate::console::tell;

/// Wayland does not say that a window is hidden. It just stops asking for frames.
const LONGEST_UNDRAWN: Duration = Duration::from_secs(2);

pub struct Worker {
    session: Session,
    reporter: Reporter,
    folder: PathBuf,
    has_world: bool,
    /// Whether unsaved work has been dealt with, for quitting.
    is_leaving: bool,
    faults: Faults,
    pace: Pace,
    visible: bool,
    watched: Option<Box<Watch>>,
    /// Whether there is something that no frame has shown.
    changed: bool,
    frame_welcome: bool,
    next_frame: Instant,
    rate: Rate,
}

impl Worker {
    pub fn new(options: &Options, settings: &Settings, reporter: Reporter) -> Self {
        Self {
            session: Session::new(options, settings.autosave_folder.clone()),
            reporter,
            folder: settings.folder.clone(),
            has_world: false,
            is_leaving: false,
            faults: Faults::from_environment(),
            pace: Pace::new(settings.playing),
            visible: true,
            watched: None,
            changed: false,
            frame_welcome: true,
            next_frame: Instant::now(),
            rate: Rate::new(),
        }
    }

    /// Runs until the other end of `inbox` is dropped. However it ends, unsaved work is left in a file.
    pub fn work(mut self, inbox: &Receiver<Request>) {
        if catch_unwind(AssertUnwindSafe(|| self.serve(inbox))).is_ok() {
            return self.rescue().into_iter().for_each(tell);
        }
        // A world that has not run since its last edit is still sound.
        _ = catch_unwind(AssertUnwindSafe(|| self.session.keep_edits()));
        let reason = ["the simulation stopped unexpectedly".to_owned()].into_iter().chain(self.where_work_is_kept());
        self.reporter.send(Event::Quit(Some(reason.collect::<Vec<_>>().join("\n"))));
    }

    fn serve(&mut self, inbox: &Receiver<Request>) {
        loop {
            // Requests come first, so that a backlog of them never waits behind generations.
            let is_seen = self.visible && (self.frame_welcome || self.next_frame.elapsed() < LONGEST_UNDRAWN);
            let due = self.pace.next_due().filter(|_| is_seen && self.has_world);
            let frame_due = (self.changed && self.frame_welcome).then_some(self.next_frame);
            let keeping_due = self.session.keeping_due().filter(|_| self.has_world);
            let timeout = due
                .into_iter()
                .chain(frame_due)
                .chain(keeping_due)
                .min()
                .map(|at| at.saturating_duration_since(Instant::now()));
            let is_past = |due: Option<Instant>| due.is_some_and(|at| at <= Instant::now());
            let outcome = match inbox.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
                Ok(request) => self.answer(request),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if is_past(frame_due) => self.send_frame(),
                Err(RecvTimeoutError::Timeout) if is_past(keeping_due) => self.session.keep_edits(),
                Err(RecvTimeoutError::Timeout) => self.run(),
            };
            if let Err(error) = outcome {
                self.fail(&error);
            }
            while let Some(notice) = self.session.take_notice() {
                tell(&notice);
                self.reporter.send(Event::Failed(notice));
            }
        }
    }

    fn fail(&mut self, error: &Error) {
        if matches!(error, Error::GpuFailed(_))
            && self.has_world
            && let Ok(reached) = self.session.recover(error)
        {
            (self.pace.target, self.changed) = (self.pace.target.take().or(Some(reached.clone())), true);
            let text = format!("replaying up to generation {reached}; your last command may need repeating");
            return self.reporter.send(Event::Failed(text));
        }
        if matches!(error, Error::GpuFailed(_)) || !self.has_world {
            self.has_world = false;
            self.changed = false;
            let saved = self.rescue().map_or(String::new(), |saved| format!("\n{saved}"));
            return self.reporter.send(Event::Quit(Some(format!("{error}{saved}"))));
        }
        self.reporter.send(Event::Failed(error.to_string()));
    }

    /// For an end that nobody was asked about: writes the whole world to a new file if it has unsaved edits,
    /// and says where that and any other unsaved work is.
    fn rescue(&mut self) -> Option<String> {
        if std::mem::replace(&mut self.is_leaving, true) {
            return None;
        }
        _ = self.session.keep_edits();
        let write = |world: Snapshot| {
            let ending = if usual_format(&world.cells) == Format::Rle { "rle" } else { "mc" };
            fresh_path(&self.folder, "teralife-rescued", ending, |path| world.save(path))
        };
        let rescued = self.session.salvage().map(write).map(|saved| {
            saved.map_or_else(|error| error.to_string(), |path| format!("Your unsaved work is in {}", path.display()))
        });
        rescued.into_iter().chain(self.where_work_is_kept()).reduce(|above, line| format!("{above}\n{line}"))
    }

    fn where_work_is_kept(&self) -> impl Iterator<Item = String> {
        self.session.autosaved_files().into_iter().map(|path| format!("The next window will offer {}", path.display()))
    }

    fn run(&mut self) -> Result<()> {
        let goal = self.pace.goal(self.session.world.exact_generation());
        if goal > *self.session.world.exact_generation() {
            let done = self.session.advance(&goal, TURN).map_err(|error| {
                self.changed = true;
                if !matches!(error, Error::GpuFailed(_)) {
                    self.pace.set_playing(false);
                }
                let generation = self.session.world.exact_generation();
                if error.is_out_of_memory() {
                    invalid!("Stopped at generation {generation}, which can still be saved: {error}")
                } else {
                    error
                }
            })?;
            self.pace.ran(&done);
            self.rate.count(&done);
            self.changed |= done != Count::ZERO;
        }
        self.changed |= self.pace.target.take_if(|target| *target <= *self.session.world.exact_generation()).is_some();
        Ok(())
    }

    fn send_frame(&mut self) -> Result<()> {
        let started = Instant::now();
        self.changed = false;
        let mut status = self.session.status()?;
        status.playing = self.pace.is_moving();
        status.rate = if status.playing { self.rate.per_second } else { 0.0 };
        self.reporter.send(Event::Frame(frame::take(&mut self.session.world, status, self.watched.as_deref())?.into()));
        // Looking at a running world may take a quarter of the time, and no more.
        let pause = if self.pace.is_moving() { 4 * started.elapsed() } else { Duration::ZERO };
        (self.frame_welcome, self.next_frame) = (false, started + pause);
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        if self.has_world && !matches!(request, Request::Drawn) {
            self.changed = true;
            // An answer to the user does not wait its turn among the frames of a running world.
            if self.visible && !matches!(request, Request::Watch(..) | Request::Edit(_) | Request::Rework(_)) {
                (self.frame_welcome, self.next_frame) = (true, Instant::now());
            }
        }
        let was_playing = self.pace.is_moving();
        let generation = self.session.world.exact_generation().clone();
        if matches!(
            request,
            Request::Step
                | Request::StepBack
                | Request::GoTo(_)
                | Request::Reset
                | Request::Undo
                | Request::Redo
                | Request::Edit(_)
                | Request::Rework(_)
                | Request::SetCredits(_)
                | Request::Restore(_)
        ) {
            self.pace.set_playing(false);
            self.pace.shorten_steps();
        }
        match request {
            Request::PlayOrPause | Request::Play => {
                self.pace.set_playing(!was_playing || matches!(request, Request::Play));
                self.rate = Rate::new();
            }
            Request::Step if was_playing => {}
            Request::Step => _ = self.session.advance(&(generation + 1u8), Duration::MAX)?,
            Request::StepBack if generation == Count::ZERO => {
                return Err(invalid!("there is nothing before generation 0"));
            }
            Request::StepBack => {
                let target = generation - 1u8;
                self.rewind(&target)?;
                self.session.world.advance_towards(&target, 100 * TURN)?;
                self.pace.target = Some(target).filter(|target| target > self.session.world.exact_generation());
            }
            Request::GoTo(target) => {
                if target < generation {
                    self.rewind(&target)?;
                }
                self.pace.target = Some(target).filter(|target| target > self.session.world.exact_generation());
            }
            Request::Speed(speed) => self.pace.set_speed(speed),
            Request::Reset => self.session.reset()?,
            Request::Undo => {
                self.session.undo()?.into_iter().for_each(|shift| self.reporter.send(Event::Shifted(shift)))
            }
            Request::Redo => {
                self.session.redo()?.into_iter().for_each(|shift| self.reporter.send(Event::Shifted(shift)))
            }
            Request::Rework(reworking) => {
                let from = reworking.area.clone();
                let to = self.session.rework(reworking);
                self.reporter.send(Event::Reworked([from.clone(), to.as_ref().map_or(from, Clone::clone)]));
                to?;
            }
            Request::SetCredits(credits) => self.session.set_credits(credits),
            Request::Edit(edit) => {
                self.session.edit(edit)?;
                assert!(!self.faults.strikes(Fault::Panic), "a fault that a test asked for");
            }
            Request::Copy(area) => self.reporter.send(Event::Copied(self.session.copy(area)?)),
            Request::Cut(area) => {
                self.answer(Request::Copy(Some(area.clone())))?;
                self.answer(Request::Edit(Edit::Clear(Some(area))))?;
            }
            Request::SetRule(rule, topology) => self.session.set_rule(rule, topology)?,
            Request::NewSoup(soup, size, covers_window) => {
                self.replace(Waypoint::Recipe(soup.into(), size), covers_window)?
            }
            Request::Load(pattern) => self.replace(*pattern, false)?,
            Request::Open(path) if Rule::is_table_file(&path) => self.session.set_rule(Rule::load(&path)?, None)?,
            Request::Open(path) => {
                self.replace(Snapshot::load(&path, Overrides::default())?, false)?;
                self.reporter.send(Event::Opened(path));
            }
            Request::OpenText(text) => self.replace(
                Snapshot::read_assuming(self.session.world.rule(), text.as_bytes(), "the clipboard")?,
                false,
            )?,
            Request::Save(path) => {
                self.session.save(&path)?;
                self.reporter.send(Event::Saved(path));
            }
            Request::Restore(id) => {
                self.session.restore(id)?;
                self.show_replaced()?;
            }
            Request::Discard(id) => self.session.discard(id),
            Request::Cover(size) => self.session.cover(size)?,
            Request::Identify(area) => inquiry::identify(&mut self.session, area, self.reporter.clone())?,
            Request::PlotCourse(area) => inquiry::plot_course(&mut self.session, &area, self.reporter.clone())?,
            Request::Count(subject) => inquiry::count(&mut self.session, subject, self.reporter.clone()),
            Request::SaveHaul(haul) => _ = prospector::save_new(&haul, &self.folder, &self.reporter)?,
            Request::Watch(watch) => self.watched = Some(watch),
            Request::Visible(visible) => self.visible = visible,
            Request::Drawn => self.frame_welcome = true,
            Request::Screenshot => {
                self.send_frame()?;
                self.reporter.send(Event::ReadyForScreenshot);
            }
            Request::Quit if self.session.has_unsaved_work() => {
                // The question goes by the status, so that must be fresh. It is asked even if that fails.
                let shown = self.send_frame();
                self.reporter.send(Event::UnsavedWork);
                shown?;
            }
            Request::Quit => self.answer(Request::Leave { keeps_work: false })?,
            Request::Leave { keeps_work } => {
                if keeps_work {
                    self.session.keep_edits()?
                } else {
                    self.session.discard_own_work()
                }
                self.is_leaving = true;
                self.reporter.send(Event::Quit(None));
            }
            Request::Rescue => {
                self.rescue().into_iter().for_each(tell);
                self.reporter.send(Event::Quit(None));
            }
            Request::GiveUpGpu(error) => self.session.world.give_up_gpu(error)?,
            Request::Abandon(error) => {
                self.has_world = false;
                return Err(error);
            }
        }
        Ok(())
    }

    fn replace(&mut self, next: impl Into<Waypoint>, covers_window: bool) -> Result<()> {
        self.session.replace(next, covers_window)?;
        if !std::mem::replace(&mut self.has_world, true) {
            self.session.forget_history();
        }
        self.show_replaced()
    }

    /// Going back undoes all that was done since, and a change of rule is easy to overlook.
    fn rewind(&mut self, generation: &Count) -> Result<()> {
        let rule = self.session.world.rule();
        self.session.rewind(generation)?;
        if self.session.world.rule() != rule {
            self.reporter
                .send(Event::Notice(format!("the rule is {} again, as it was then", self.session.world.rule())));
        }
        Ok(())
    }

    fn show_replaced(&mut self) -> Result<()> {
        self.pace.restart();
        self.reporter.send(Event::Replaced);
        self.send_frame()
    }
}
