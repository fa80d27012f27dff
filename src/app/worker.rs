//! What owns the session, apart from the panels: it answers requests, keeps the pace and sends out frames.

use std::path::PathBuf;
use std::time::Duration;

use teralife::faults::{Fault, Faults};
use teralife::{Count, Error, Format, Options, Overrides, Result, Rule, Snapshot, invalid};
use web_time::Instant;

use super::inquiry::Question;
use super::messages::{Edit, Event, File, Reporter, Request, Watch};
use super::pace::{Pace, Rate, TURN};
use super::permalink::Source;
use super::session::{Session, usual_format};
use super::view::Outlook;
use super::waypoint::Waypoint;
use super::{frame, prospect};
use crate::host::{self, Autosave, tell};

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
    /// Rescued work and a search's finds go to `folder`.
    pub fn new(options: &Options, autosave: Autosave, folder: PathBuf, reporter: Reporter) -> Self {
        Self {
            session: Session::new(options, autosave),
            reporter,
            folder,
            has_world: false,
            is_leaving: false,
            faults: Faults::from_environment(),
            pace: Pace::new(false),
            visible: true,
            watched: None,
            changed: false,
            frame_welcome: true,
            next_frame: Instant::now(),
            rate: Rate::new(),
        }
    }

    /// How long to wait for a request before a turn without one. `None` is for ever.
    pub fn patience(&self) -> Option<Duration> {
        self.dues().into_iter().flatten().min().map(|at| at.saturating_duration_since(Instant::now()))
    }

    /// When to send a frame, to keep the edits, and to run.
    fn dues(&self) -> [Option<Instant>; 3] {
        let is_seen = self.visible && (self.frame_welcome || self.next_frame.elapsed() < LONGEST_UNDRAWN);
        [
            (self.changed && self.frame_welcome).then_some(self.next_frame),
            self.session.keeping_due().filter(|_| self.has_world),
            self.pace.next_due().filter(|_| is_seen && self.has_world),
        ]
    }

    /// Answers a request, or else does the most urgent thing that is due. So no backlog waits behind generations.
    pub async fn take_turn(&mut self, request: Option<Request>) {
        let outcome = match (request, self.dues().map(|due| due.is_some_and(|at| at <= Instant::now()))) {
            (Some(request), _) => self.answer(request).await,
            (None, [true, ..]) => self.send_frame().await,
            (None, [_, true, _]) => self.session.keep_edits().await,
            (None, [.., true]) => self.run().await,
            (None, _) => Ok(()),
        };
        if let Err(error) = outcome {
            self.fail(&error).await;
        }
        while let Some(notice) = self.session.take_notice() {
            tell(&notice);
            self.reporter.send(Event::Failed(notice));
        }
    }

    /// After a panic. A world that has not run since its last edit is still sound.
    pub async fn keep_edits(&mut self) {
        _ = self.session.keep_edits().await;
    }

    pub fn report_crash(&self) {
        let reason = ["the simulation stopped unexpectedly".to_owned()].into_iter().chain(self.where_work_is_kept());
        self.reporter.send(Event::Quit(Some(reason.collect::<Vec<_>>().join("\n"))));
    }

    async fn fail(&mut self, error: &Error) {
        if matches!(error, Error::GpuFailed(_))
            && self.has_world
            && let Ok(reached) = self.session.recover(error).await
        {
            (self.pace.target, self.changed) = (self.pace.target.take().or(Some(reached.clone())), true);
            let text = format!("replaying up to generation {reached}; your last command may need repeating");
            return self.reporter.send(Event::Failed(text));
        }
        if matches!(error, Error::GpuFailed(_)) || !self.has_world {
            self.has_world = false;
            self.changed = false;
            let saved = self.rescue().await.map_or(String::new(), |saved| format!("\n{saved}"));
            return self.reporter.send(Event::Quit(Some(format!("{error}{saved}"))));
        }
        self.reporter.send(Event::Failed(error.to_string()));
    }

    /// For an end that nobody was asked about: writes the whole world to a new file if it has unsaved edits,
    /// and says where that and any other unsaved work is.
    pub async fn rescue(&mut self) -> Option<String> {
        if std::mem::replace(&mut self.is_leaving, true) {
            return None;
        }
        _ = self.session.keep_edits().await;
        let write = |world: Snapshot| {
            let ending = if usual_format(&world.cells) == Format::Rle { "rle" } else { "mc" };
            host::save_new(&self.folder, "teralife-rescued", ending, |path| host::save(&world, path))
        };
        let rescued = self.session.salvage().await.map(write).map(|saved| {
            saved.map_or_else(|error| error.to_string(), |path| format!("Your unsaved work is in {}", path.display()))
        });
        rescued.into_iter().chain(self.where_work_is_kept()).reduce(|above, line| format!("{above}\n{line}"))
    }

    fn where_work_is_kept(&self) -> impl Iterator<Item = String> {
        self.session.autosaved_files().into_iter().map(|path| format!("The next window will offer {}", path.display()))
    }

    async fn run(&mut self) -> Result<()> {
        let goal = self.pace.goal(self.session.world.exact_generation());
        if goal > *self.session.world.exact_generation() {
            let done = self.session.advance(&goal, TURN).await.map_err(|error| {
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

    async fn send_frame(&mut self) -> Result<()> {
        let started = Instant::now();
        self.changed = false;
        let mut status = self.session.status().await?;
        status.playing = self.pace.is_moving();
        status.rate = if status.playing { self.rate.per_second } else { 0.0 };
        self.reporter
            .send(Event::Frame(frame::take(&mut self.session.world, status, self.watched.as_deref()).await?.into()));
        // Looking at a running world may take a quarter of the time, and no more.
        let pause = if self.pace.is_moving() { 4 * started.elapsed() } else { Duration::ZERO };
        (self.frame_welcome, self.next_frame) = (false, started + pause);
        Ok(())
    }

    async fn answer(&mut self, request: Request) -> Result<()> {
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
            Request::Pause
                | Request::Step
                | Request::StepBack
                | Request::GoTo(_)
                | Request::Reset
                | Request::Undo
                | Request::Redo
                | Request::Edit(_)
                | Request::Rework(_)
                | Request::SetCredits(_)
                | Request::Restore(..)
        ) {
            self.pace.set_playing(false);
            self.pace.shorten_steps();
        }
        match request {
            Request::PlayOrPause | Request::Play => {
                self.pace.set_playing(!was_playing || matches!(request, Request::Play));
                self.rate = Rate::new();
            }
            Request::Pause => {}
            Request::Step if was_playing => {}
            Request::Step => _ = self.session.advance(&(generation + 1u8), Duration::MAX).await?,
            Request::StepBack if generation == Count::ZERO => {
                return Err(invalid!("there is nothing before generation 0"));
            }
            Request::StepBack => {
                let target = generation - 1u8;
                self.rewind(&target).await?;
                self.session.world.advance_towards(&target, 100 * TURN).await?;
                self.pace.target = Some(target).filter(|target| target > self.session.world.exact_generation());
            }
            Request::GoTo(target) => {
                if target < generation {
                    self.rewind(&target).await?;
                }
                self.pace.target = Some(target).filter(|target| target > self.session.world.exact_generation());
            }
            Request::Speed(speed) => self.pace.set_speed(speed),
            Request::Reset => self.session.reset().await?,
            Request::Undo => {
                self.session.undo().await?.into_iter().for_each(|shift| self.reporter.send(Event::Shifted(shift)))
            }
            Request::Redo => {
                self.session.redo().await?.into_iter().for_each(|shift| self.reporter.send(Event::Shifted(shift)))
            }
            Request::Rework(reworking) => {
                let from = reworking.area.clone();
                let to = self.session.rework(reworking).await;
                self.reporter.send(Event::Reworked([from.clone(), to.as_ref().map_or(from, Clone::clone)]));
                to?;
            }
            Request::SetCredits(credits) => self.session.set_credits(credits),
            Request::Edit(edit) => {
                self.session.edit(edit).await?;
                assert!(!self.faults.strikes(Fault::Panic), "a fault that a test asked for");
            }
            Request::Copy(area) => self.reporter.send(Event::Copied(self.session.copy(area).await?)),
            Request::Cut(area) => {
                Box::pin(self.answer(Request::Copy(Some(area.clone())))).await?;
                Box::pin(self.answer(Request::Edit(Edit::Clear(Some(area))))).await?;
            }
            Request::SetRule(rule, topology) => self.session.set_rule(rule, topology).await?,
            Request::NewSoup(soup, size, covers_window) => {
                self.replace(Waypoint::Recipe(soup.into(), size), covers_window).await?;
                self.session.note_soup(soup, size);
            }
            Request::Load(pattern) => self.replace(*pattern, false).await?,
            Request::Open(file) => self.open(file).await?,
            Request::OpenLink(source, outlook) => {
                let opened = async { self.open_link(*source.map_err(Error::Invalid)?, outlook).await };
                if let Err(error) = opened.await {
                    return self.stand_in().await.and(Err(invalid!("this link does not open: {error}")));
                }
            }
            Request::Share(area) => {
                self.send_frame().await?;
                self.reporter.send(Event::Shareable(self.session.source(area).await?.into()))
            }
            Request::OpenText(text) => {
                self.replace(
                    Snapshot::read_assuming(self.session.world.rule(), text.as_bytes(), "the clipboard")?,
                    false,
                )
                .await?
            }
            Request::Save(path) => {
                self.session.save(&path).await?;
                self.reporter.send(Event::Saved(path));
            }
            Request::Restore(id, outlook) => {
                if let Err(error) = self.session.restore(id).await {
                    return self.stand_in().await.and(Err(error));
                }
                self.show_replaced(outlook).await?;
            }
            Request::Discard(id) => self.session.discard(id),
            Request::Cover(size) => self.session.cover(size).await?,
            Request::Identify(area) => host::ask(Question::identify(&mut self.session, area).await?, &self.reporter),
            Request::PlotCourse(area) => host::ask(Question::course(&mut self.session, &area).await?, &self.reporter),
            Request::Count(subject) => host::ask(Question::count(&mut self.session, subject).await, &self.reporter),
            Request::SaveHaul(haul) => _ = prospect::save_new(&haul, &self.folder, &self.reporter)?,
            Request::Watch(watch) => self.watched = Some(watch),
            Request::Visible(visible) => self.visible = visible,
            Request::Drawn => self.frame_welcome = true,
            Request::Screenshot => {
                self.send_frame().await?;
                self.reporter.send(Event::ReadyForScreenshot);
            }
            Request::Quit if self.session.has_unsaved_work() => {
                // The question goes by the status, so that must be fresh. It is asked even if that fails.
                let shown = self.send_frame().await;
                self.reporter.send(Event::UnsavedWork);
                shown?;
            }
            Request::Quit => Box::pin(self.answer(Request::Leave { keeps_work: false })).await?,
            Request::Leave { keeps_work } => {
                if keeps_work {
                    self.session.keep_edits().await?
                } else {
                    self.session.discard_own_work()
                }
                self.is_leaving = true;
                self.reporter.send(Event::Quit(None));
            }
            Request::Rescue => {
                self.rescue().await.into_iter().for_each(tell);
                self.reporter.send(Event::Quit(None));
            }
            Request::GiveUpGpu(error) => self.session.world.give_up_gpu(error).await?,
            Request::Abandon(error) => {
                self.has_world = false;
                return Err(error);
            }
        }
        Ok(())
    }

    async fn replace(&mut self, next: impl Into<Waypoint>, covers_window: bool) -> Result<()> {
        self.session.replace(next, covers_window).await?;
        self.show_replaced(None).await
    }

    async fn open(&mut self, File { path, bytes }: File) -> Result<()> {
        if Rule::is_table_file(&path) {
            let rule = bytes.map_or_else(|| Rule::load(&path), |bytes| Rule::read(&bytes[..], &path))?;
            return self.session.set_rule(rule, None).await;
        }
        let world = match bytes {
            Some(bytes) => Snapshot::read(&bytes[..], &path.to_string_lossy(), Overrides::default()),
            None => Snapshot::load(&path, Overrides::default()),
        };
        self.replace(world?, false).await.map(|()| self.reporter.send(Event::Opened(path)))
    }

    async fn open_link(&mut self, source: Source, outlook: Option<Outlook>) -> Result<()> {
        let soup = if let Source::Soup { soup, size, .. } = source { Some((soup, size)) } else { None };
        let (start, generation) = source.open().await?;
        self.session.replace(start, false).await?;
        soup.into_iter().for_each(|(soup, size)| self.session.note_soup(soup, size));
        self.show_replaced(outlook).await?;
        self.pace.target = Some(generation).filter(|target| target > self.session.world.exact_generation());
        Ok(())
    }

    /// If the very first world could not be opened, the page goes on with its usual one.
    async fn stand_in(&mut self) -> Result<()> {
        if self.has_world {
            return Ok(());
        }
        self.pace.set_playing(true);
        self.open_link(Source::default(), Some(Outlook::default())).await
    }

    /// Going back undoes all that was done since, and a change of rule is easy to overlook.
    async fn rewind(&mut self, generation: &Count) -> Result<()> {
        let rule = self.session.world.rule();
        self.session.rewind(generation).await?;
        if self.session.world.rule() != rule {
            self.reporter
                .send(Event::Notice(format!("the rule is {} again, as it was then", self.session.world.rule())));
        }
        Ok(())
    }

    async fn show_replaced(&mut self, outlook: Option<Outlook>) -> Result<()> {
        if !std::mem::replace(&mut self.has_world, true) {
            self.session.forget_history();
        }
        self.pace.restart();
        self.reporter.send(Event::Replaced(outlook));
        self.send_frame().await
    }
}
