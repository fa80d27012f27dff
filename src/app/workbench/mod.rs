//! The one place where commands take effect. It needs no window or GPU.

use std::path::PathBuf;

use teralife::{Backend, BigRect, Fill, Level, Samples, Size, Snapshot, Soup, THEMES, Topology};

use super::command::Command;
use super::counting::Subject;
use super::desk::{Action, Desk, Dialog, speeds};
use super::file_dialog::FileDialog;
use super::link::Link;
use super::messages::{Edit, Event, Request, Status};
use super::prospector::Prospector;
use super::settings::Settings;
use super::{canvas, panels};

/// The generations that the population graph remembers.
const GRAPH_POINTS: usize = 600;

/// What only the shell can do.
pub enum Effect {
    /// The next samples are of another world.
    Forget,
    Paint(Box<Samples>),
    Screenshot,
    ToggleRecording(&'static str),
    ToggleFullScreen,
    /// Read the clipboard, and hand it to [`Desk::paste`].
    Paste,
    Quit(Option<String>),
}

pub struct Workbench {
    pub link: Link,
    pub effects: Vec<Effect>,
    pub desk: Desk,
    /// While the worker has yet to say whether it turned the selection: the commands that must wait for that.
    after_turning: Option<Vec<Command>>,
    /// The first world, until the window's size is known.
    opening: Option<(Option<Snapshot>, Soup, Option<Size>)>,
    /// Whether the next frame is the first of another world.
    expects_new_world: bool,
    watched: Option<(Level, BigRect)>,
    /// The most samples along a side that the GPU can draw from.
    longest_side: u32,
    covered: Option<(Size, Topology)>,
    /// Where searches run, and where they save their finds.
    backend: Backend,
    folder: PathBuf,
    prospector: Option<Prospector>,
}

impl Workbench {
    pub fn new(settings: Settings, backend: &Backend, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let link = Link::start(backend, &settings, wake);
        link.send(Request::Speed(settings.speed));
        Self {
            link,
            effects: Vec::new(),
            desk: Desk::new(&settings),
            after_turning: None,
            opening: Some((settings.pattern, settings.soup, settings.size)),
            expects_new_world: false,
            watched: None,
            longest_side: u32::MAX,
            covered: None,
            backend: backend.clone(),
            folder: settings.folder,
            prospector: None,
        }
    }

    /// One frame: takes in events and input, and lays out the panels.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let pixels_per_point = ui.pixels_per_point();
        let size = ui.viewport_rect().size() * pixels_per_point;
        let follow_window = |this: &mut Self| {
            this.desk.view.update(
                [size.x, size.y].map(|pixels| (pixels.round() as u32).max(1)),
                pixels_per_point.into(),
                &this.desk.status,
            );
        };
        self.longest_side = ui.input(|input| input.max_texture_side) as u32;
        self.receive(ui.ctx());
        follow_window(self);
        match self.opening.take() {
            Some((Some(pattern), ..)) => self.link.send(Request::Load(pattern.into())),
            Some((None, soup, size)) => self.at_desk(|desk| desk.start_soup(soup, size)),
            None => {}
        }
        self.read_keys(ui.ctx());
        let actions = panels::show(&mut self.desk, ui);
        self.carry_out(actions);
        let actions = egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(&mut self.desk, ui)).inner;
        self.carry_out(actions);
        let actions = panels::show_over_world(&mut self.desk, ui);
        self.carry_out(actions);
        follow_window(self);
        self.tell_worker_of_view();
    }

    fn tell_worker_of_view(&mut self) {
        let watched = self.desk.view.camera.sampling(self.longest_side);
        if self.watched.replace(watched.clone()).as_ref() != Some(&watched) {
            self.link.send(Request::Watch(watched.0, watched.1));
        }
        if let Some(size) = self.desk.view.covering_size().filter(|_| self.desk.status.covers_window)
            && self.covered.replace((size, self.desk.status.topology)) != Some((size, self.desk.status.topology))
        {
            self.link.send(Request::Cover(size));
        }
    }

    fn read_keys(&mut self, context: &egui::Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.at_desk(|desk| desk.open(file.path().to_owned()));
        }
        if context.text_edit_focused() || matches!(self.desk.dialog, Some(Dialog::File(_) | Dialog::UnsavedWork)) {
            return;
        }
        // Tab, Space and the arrows belong to the world, so no button may keep the focus.
        context.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
        for event in context.input(|input| input.events.clone()) {
            // The key that a Mac calls delete is Backspace elsewhere.
            let is_mac_delete =
                context.os().is_mac() && matches!(event, egui::Event::Key { key: egui::Key::Backspace, .. });
            let clears = is_mac_delete && self.desk.selection.is_some();
            match (&event, Command::for_event(&event).map(|command| if clears { Command::Clear } else { command })) {
                (egui::Event::Paste(text), _) => self.at_desk(|desk| desk.paste(text)),
                (egui::Event::Key { repeat: true, .. }, Some(command)) if !command.repeats() => {}
                (_, Some(command)) => self.apply(command),
                _ => {}
            }
        }
    }

    /// Takes in what the worker has sent.
    pub fn receive(&mut self, context: &egui::Context) {
        while let Ok(event) = self.link.events.try_recv() {
            match event {
                Event::Frame(frame) => {
                    self.take_status(frame.status);
                    self.effects.extend(frame.samples.map(|samples| Effect::Paint(samples.into())));
                }
                Event::Replaced => self.expects_new_world = true,
                Event::Copied(text) => context.copy_text(text),
                Event::Turned(area) => {
                    self.desk.selection = self.desk.selection.as_ref().and(Some(area));
                    self.after_turning.take().into_iter().flatten().for_each(|command| self.apply(command));
                }
                Event::Saved(path) => {
                    self.desk.say(format!("Saved {}", path.display()), false);
                    if std::mem::take(&mut self.desk.quits_after_saving) {
                        self.apply(Command::Quit);
                    }
                }
                Event::Identified(text) => {
                    self.desk.say(text.clone(), false);
                    self.desk.forms.identified = Some(text);
                }
                Event::Counted(counted) if counted.subject == Subject::World => self.desk.census.receive(*counted),
                Event::Counted(counted) => self.desk.surroundings.receive(*counted),
                Event::Searched(haul, rate) => {
                    (self.desk.prospect.haul, self.desk.prospect.rate) = (Some(*haul), Some(rate))
                }
                Event::SearchEnded => (self.prospector, self.desk.prospect.rate) = (None, None),
                Event::Notice(text) => self.desk.say(text, false),
                Event::Failed(text) => {
                    self.desk.quits_after_saving = false;
                    self.desk.say(text, true);
                }
                Event::ReadyForScreenshot => self.effects.push(Effect::Screenshot),
                Event::UnsavedWork => self.desk.dialog = Some(Dialog::UnsavedWork),
                Event::Quit(reason) => self.effects.push(Effect::Quit(reason)),
            }
        }
    }

    fn take_status(&mut self, status: Status) {
        let is_new_world = std::mem::take(&mut self.expects_new_world);
        let changed_shape =
            status.topology != self.desk.status.topology && !(status.covers_window && self.desk.status.covers_window);
        if is_new_world || changed_shape {
            self.desk.view.show_new(&status);
            self.desk.selection = None;
            self.desk.graph.clear();
            self.desk.census.forget();
            self.desk.surroundings.forget();
        }
        if is_new_world || changed_shape || status.loads != self.desk.status.loads {
            self.effects.push(Effect::Forget);
        }
        if is_new_world || status.rule != self.desk.status.rule {
            (self.desk.forms.rule, self.desk.forms.read_rule) = (status.rule.to_string(), None);
        }
        if self.desk.forms.soup.fill == Fill::suiting(&self.desk.status.rule) {
            self.desk.forms.soup.fill = Fill::suiting(&status.rule);
        }
        while self.desk.graph.pop_back_if(|(generation, _)| *generation >= status.generation).is_some() {}
        self.desk.graph.push_back((status.generation.clone(), status.population.clone()));
        self.desk.graph.drain(..self.desk.graph.len().saturating_sub(GRAPH_POINTS));
        self.desk.status = status;
    }

    fn carry_out(&mut self, actions: Vec<Action>) {
        for action in actions {
            match action {
                Action::Command(command) => self.apply(command),
                Action::Request(request) => self.link.send(request),
                Action::Search(haul) => {
                    self.desk.prospect.rate = Some(0.0);
                    self.prospector = Some(Prospector::start(
                        *haul,
                        self.backend.clone(),
                        self.folder.clone(),
                        self.link.reporter.clone(),
                    ));
                }
                Action::StopSearch => self.prospector.iter().for_each(Prospector::stop),
            }
        }
    }

    /// Has `change` work on the desk, and carries out what that asks for.
    pub fn at_desk(&mut self, change: impl FnOnce(&mut Desk)) {
        change(&mut self.desk);
        let actions = self.desk.take_actions();
        self.carry_out(actions);
    }

    pub fn apply(&mut self, command: Command) {
        if let Some(waiting) = &mut self.after_turning {
            return waiting.push(command);
        }
        let everything = self.desk.status.topology.bounds().map(BigRect::from).or(self.desk.status.bounds.clone());
        let selection = self.desk.selection.clone();
        let area = selection.clone().or(everything.clone());
        let scale = self.desk.view.camera.scale();
        match command {
            Command::PlayOrPause => self.link.send(Request::PlayOrPause),
            Command::Step => self.link.send(Request::Step),
            Command::StepBack => self.link.send(Request::StepBack),
            Command::Faster => self.at_desk(|desk| {
                desk.set_speed(speeds().into_iter().find(|&speed| speed > desk.speed).unwrap_or(desk.speed))
            }),
            Command::Slower => self.at_desk(|desk| {
                desk.set_speed(speeds().into_iter().rfind(|&speed| speed < desk.speed).unwrap_or(desk.speed))
            }),
            Command::Reset => self.link.send(Request::Reset),
            Command::NewSoup => self.at_desk(Desk::renew_soup),
            // These land on powers of two, where cells are sharpest.
            Command::ZoomIn => self.desk.view.zoom_to((scale.log2() + 1.25).floor().exp2(), self.desk.pointer),
            Command::ZoomOut => self.desk.view.zoom_to((scale.log2() - 1.25).ceil().exp2(), self.desk.pointer),
            Command::Pan(x, y) => {
                self.desk.view.pan([x, y].map(|sign| f64::from(sign) * f64::from(self.desk.view.camera.size[1] / 10)))
            }
            Command::Fit => self.desk.view.fit(&self.desk.status),
            Command::GridLines => self.desk.look.grid_lines ^= true,
            Command::NextTheme => {
                let present = THEMES.iter().position(|theme| theme.name == self.desk.look.theme.name).unwrap_or(0);
                self.desk.look.theme = THEMES[(present + 1) % THEMES.len()];
            }
            Command::FullScreen => self.effects.push(Effect::ToggleFullScreen),
            Command::Panels => self.desk.shows_panels ^= true,
            Command::Undo => self.link.send(Request::Undo),
            Command::Redo => self.link.send(Request::Redo),
            Command::Cut => selection.into_iter().for_each(|area| self.link.send(Request::Cut(area))),
            Command::Copy => area.into_iter().for_each(|area| self.link.send(Request::Copy(area))),
            Command::Paste => self.effects.push(Effect::Paste),
            Command::SelectAll => self.desk.selection = self.desk.status.bounds.clone().or(everything),
            Command::Clear => self.link.send(Request::Edit(Edit::Clear(selection))),
            Command::RandomFill => match selection {
                Some(area) => self.link.send(Request::Edit(Edit::Fill(area, self.desk.forms.density()))),
                None => self.desk.say("Select an area first, with Shift and a drag", false),
            },
            Command::Transform(transform) => match (&mut self.desk.floating, selection) {
                (Some(floating), _) => {
                    floating.transform(transform).unwrap_or_else(|error| self.desk.say(error.to_string(), true))
                }
                (None, Some(area)) => {
                    self.after_turning = Some(Vec::new());
                    self.link.send(Request::Edit(Edit::Transform(area, transform)));
                }
                (None, None) => self.desk.say("Select an area first, with Shift and a drag", false),
            },
            Command::Cancel => {
                if self.desk.dialog.take().is_none() && self.desk.floating.take().is_none() {
                    self.desk.selection = None;
                }
            }
            Command::Open => self.desk.dialog = Some(Dialog::File(FileDialog::to_open(self.desk.file.as_deref()))),
            Command::Save => self.desk.dialog = Some(Dialog::File(FileDialog::to_save(self.desk.file.as_deref()))),
            Command::Screenshot => {
                self.tell_worker_of_view();
                self.link.send(Request::Screenshot);
            }
            Command::Record => self.effects.push(Effect::ToggleRecording(self.desk.forms.recording_format)),
            Command::Identify => {
                self.desk.forms.identified = Some("Looking…".into());
                self.link.send(Request::Identify(selection));
            }
            Command::Help => {
                self.desk.dialog =
                    if matches!(self.desk.dialog, Some(Dialog::Help)) { None } else { Some(Dialog::Help) }
            }
            Command::Quit => self.link.send(Request::Quit),
        }
    }
}
