//! The window's state, and the one place where commands take effect. It needs no window or GPU.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Settings;
use super::autosave::WorkId;
use super::canvas::{self, Drag, Floating};
use super::command::Command;
use super::link::Link;
use super::messages::{Edit, Event, Request, Status};
use super::panels::{self, Dialog, FileDialog, Forms, Tab};
use super::view::View;
use crate::world::sample::{Level, Samples};
use crate::{Backend, Look, Pattern, Rect, Size, Soup, THEMES, Topology};

/// The speeds that `+` and `-` step through, in generations a second.
pub const SPEEDS: [f64; 18] =
    [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3, 1e4, 1e5, f64::INFINITY];
/// The generations that the population graph remembers.
const GRAPH_POINTS: usize = 600;
const MOST_MESSAGES: usize = 4;

/// What only the shell can do.
pub enum Effect {
    /// The next samples are of another world.
    Forget,
    Paint(Samples),
    Screenshot,
    ToggleRecording(&'static str),
    ToggleFullScreen,
    /// Read the clipboard, and hand it to [`Workbench::paste`].
    Paste,
    Quit(Option<String>),
}

pub struct Message {
    pub text: String,
    pub is_failure: bool,
    pub until: Instant,
}

pub struct Workbench {
    pub link: Link,
    pub effects: Vec<Effect>,
    pub status: Status,
    pub view: View,
    pub look: Look,
    pub speed: f64,
    pub is_recording: bool,
    /// Generation and population.
    pub graph: VecDeque<(u64, u64)>,
    pub messages: Vec<Message>,
    pub selection: Option<Rect>,
    pub floating: Option<Floating>,
    pub drag: Option<Drag>,
    /// In pixels, while it is over the world.
    pub pointer: Option<[f64; 2]>,
    pub shows_panels: bool,
    pub tab: Option<Tab>,
    pub dialog: Option<Dialog>,
    pub forms: Forms,
    /// The file that was last opened or saved.
    pub file: Option<PathBuf>,
    pub quits_after_saving: bool,
    /// While the worker has yet to say whether it turned the selection: the commands that must wait for that.
    after_turning: Option<Vec<Command>>,
    /// The first world, until the window's size is known.
    opening: Option<(Option<Pattern>, Soup, Option<Size>)>,
    /// Whether the next frame is the first of another world.
    expects_new_world: bool,
    watched: Option<(Level, Rect)>,
    /// The most samples along a side that the GPU can draw from.
    longest_side: u32,
    covered: Option<(Size, Topology)>,
}

impl Workbench {
    pub fn new(settings: Settings, backend: &Backend, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let link = Link::start(backend, &settings, wake);
        link.send(Request::Speed(settings.speed));
        Self {
            link,
            effects: Vec::new(),
            status: Status::default(),
            view: View::new(settings.cell_size),
            look: settings.look,
            speed: settings.speed,
            is_recording: false,
            graph: VecDeque::new(),
            messages: Vec::new(),
            selection: None,
            floating: None,
            drag: None,
            pointer: None,
            shows_panels: true,
            tab: None,
            dialog: None,
            forms: Forms::new(settings.soup, settings.size),
            file: None,
            quits_after_saving: false,
            after_turning: None,
            opening: Some((settings.pattern, settings.soup, settings.size)),
            expects_new_world: false,
            watched: None,
            longest_side: u32::MAX,
            covered: None,
        }
    }

    /// One frame: takes in events and input, and lays out the panels.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let pixels_per_point = ui.pixels_per_point();
        let size = ui.viewport_rect().size() * pixels_per_point;
        let follow_window = |this: &mut Self| {
            this.view.update(
                [size.x, size.y].map(|pixels| (pixels.round() as u32).max(1)),
                pixels_per_point.into(),
                &this.status,
            );
        };
        self.longest_side = ui.input(|input| input.max_texture_side) as u32;
        self.receive(ui.ctx());
        follow_window(self);
        match self.opening.take() {
            Some((Some(pattern), ..)) => self.link.send(Request::Load(pattern.into())),
            Some((None, soup, size)) => self.start_soup(soup, size),
            None => {}
        }
        self.read_keys(ui.ctx());
        panels::show(self, ui);
        egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(self, ui));
        follow_window(self);
        self.tell_worker_of_view();
    }

    fn tell_worker_of_view(&mut self) {
        let watched = self.view.camera.sampling(self.longest_side);
        if self.watched.replace(watched) != Some(watched) {
            self.link.send(Request::Watch(watched.0, watched.1));
        }
        if let Some(size) = self.view.covering_size().filter(|_| self.status.covers_window)
            && self.covered.replace((size, self.status.topology)) != Some((size, self.status.topology))
        {
            self.link.send(Request::Cover(size));
        }
    }

    fn read_keys(&mut self, context: &egui::Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.open(file.path().to_owned());
        }
        if context.text_edit_focused() || matches!(self.dialog, Some(Dialog::File(_) | Dialog::UnsavedWork)) {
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
            let clears = is_mac_delete && self.selection.is_some();
            match (&event, Command::for_event(&event).map(|command| if clears { Command::Clear } else { command })) {
                (egui::Event::Paste(text), _) => self.paste(text),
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
                    self.effects.extend(frame.samples.map(Effect::Paint));
                }
                Event::Replaced => self.expects_new_world = true,
                Event::Copied(text) => context.copy_text(text),
                Event::Turned(area) => {
                    self.selection = self.selection.and(Some(area));
                    self.after_turning.take().into_iter().flatten().for_each(|command| self.apply(command));
                }
                Event::Saved(path) => {
                    self.say(format!("Saved {}", path.display()), false);
                    if std::mem::take(&mut self.quits_after_saving) {
                        self.apply(Command::Quit);
                    }
                }
                Event::Identified(text) => {
                    self.say(text.clone(), false);
                    self.forms.identified = Some(text);
                }
                Event::Notice(text) => self.say(text, false),
                Event::Failed(text) => {
                    self.quits_after_saving = false;
                    self.say(text, true);
                }
                Event::ReadyForScreenshot => self.effects.push(Effect::Screenshot),
                Event::UnsavedWork => self.dialog = Some(Dialog::UnsavedWork),
                Event::Quit(reason) => self.effects.push(Effect::Quit(reason)),
            }
        }
    }

    fn take_status(&mut self, status: Status) {
        let is_new_world = std::mem::take(&mut self.expects_new_world);
        let changed_shape =
            status.topology != self.status.topology && !(status.covers_window && self.status.covers_window);
        if is_new_world || changed_shape {
            self.view.show_new(&status);
            self.selection = None;
            self.graph.clear();
        }
        if is_new_world || changed_shape || status.loads != self.status.loads {
            self.effects.push(Effect::Forget);
        }
        if is_new_world || status.rule != self.status.rule {
            self.forms.rule = status.rule.to_string();
        }
        while self.graph.pop_back_if(|&mut (generation, _)| generation >= status.generation).is_some() {}
        self.graph.push_back((status.generation, status.population));
        self.graph.drain(..self.graph.len().saturating_sub(GRAPH_POINTS));
        self.status = status;
    }

    pub fn say(&mut self, text: impl Into<String>, is_failure: bool) {
        let mut text: String = text.into();
        if let Some(first) = text.get_mut(..1).filter(|_| !is_failure) {
            first.make_ascii_uppercase();
        }
        self.messages.retain(|message| message.text != text);
        self.messages.push(Message {
            text,
            is_failure,
            until: Instant::now() + Duration::from_secs(if is_failure { 12 } else { 4 }),
        });
        self.messages.drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
    }

    pub fn apply(&mut self, command: Command) {
        if let Some(waiting) = &mut self.after_turning {
            return waiting.push(command);
        }
        let everything = self.status.topology.bounds().or(self.status.bounds);
        let area = self.selection.or(everything);
        let scale = self.view.camera.scale();
        match command {
            Command::PlayOrPause => self.link.send(Request::PlayOrPause),
            Command::Step => self.link.send(Request::Step),
            Command::StepBack => self.link.send(Request::StepBack),
            Command::Faster => {
                self.set_speed(SPEEDS.into_iter().find(|&speed| speed > self.speed).unwrap_or(self.speed))
            }
            Command::Slower => {
                self.set_speed(SPEEDS.into_iter().rfind(|&speed| speed < self.speed).unwrap_or(self.speed))
            }
            Command::Reset => self.link.send(Request::Reset),
            Command::NewSoup => {
                let (size, edges) = match self.status.topology {
                    Topology::Grid(size, edges) => (Some(size).filter(|_| !self.status.covers_window), Some(edges)),
                    Topology::Plane => (self.forms.size(), None),
                };
                self.forms.soup.seed = Soup::draw_seed();
                self.start_soup(Soup { edges, rule: self.status.rule, ..self.forms.soup }, size);
            }
            // These land on powers of two, where cells are sharpest.
            Command::ZoomIn => self.view.zoom_to((scale.log2() + 1.25).floor().exp2(), self.pointer),
            Command::ZoomOut => self.view.zoom_to((scale.log2() - 1.25).ceil().exp2(), self.pointer),
            Command::Pan(x, y) => {
                self.view.pan([x, y].map(|sign| f64::from(sign) * f64::from(self.view.camera.size[1] / 10)))
            }
            Command::Fit => self.view.fit(&self.status),
            Command::GridLines => self.look.grid_lines ^= true,
            Command::NextTheme => {
                let present = THEMES.iter().position(|theme| theme.name == self.look.theme.name).unwrap_or(0);
                self.look.theme = THEMES[(present + 1) % THEMES.len()];
            }
            Command::FullScreen => self.effects.push(Effect::ToggleFullScreen),
            Command::Panels => self.shows_panels ^= true,
            Command::Undo => self.link.send(Request::Undo),
            Command::Redo => self.link.send(Request::Redo),
            Command::Cut => self.selection.into_iter().for_each(|area| self.link.send(Request::Cut(area))),
            Command::Copy => area.into_iter().for_each(|area| self.link.send(Request::Copy(area))),
            Command::Paste => self.effects.push(Effect::Paste),
            Command::SelectAll => self.selection = self.status.bounds.or(everything),
            Command::Clear => self.edit(Edit::Clear(self.selection)),
            Command::RandomFill => match self.selection {
                Some(area) => self.edit(Edit::Fill(area, self.forms.density())),
                None => self.say("Select an area first, with Shift and a drag", false),
            },
            Command::Transform(transform) => match (&mut self.floating, self.selection) {
                (Some(floating), _) => {
                    floating.transform(transform).unwrap_or_else(|error| self.say(error.to_string(), true))
                }
                (None, Some(area)) => {
                    self.after_turning = Some(Vec::new());
                    self.edit(Edit::Transform(area, transform));
                }
                (None, None) => self.say("Select an area first, with Shift and a drag", false),
            },
            Command::Cancel => {
                if self.dialog.take().is_none() && self.floating.take().is_none() {
                    self.selection = None;
                }
            }
            Command::Open => self.dialog = Some(Dialog::File(FileDialog::to_open(self.file.as_deref()))),
            Command::Save => self.dialog = Some(Dialog::File(FileDialog::to_save(self.file.as_deref()))),
            Command::Screenshot => {
                self.tell_worker_of_view();
                self.link.send(Request::Screenshot);
            }
            Command::Record => self.effects.push(Effect::ToggleRecording(self.forms.recording_format)),
            Command::Identify => {
                self.forms.identified = Some("Looking…".into());
                self.link.send(Request::Identify(self.selection));
            }
            Command::Help => {
                self.dialog = if matches!(self.dialog, Some(Dialog::Help)) { None } else { Some(Dialog::Help) }
            }
            Command::Quit => self.link.send(Request::Quit),
        }
    }

    pub fn edit(&self, edit: Edit) {
        self.link.send(Request::Edit(edit));
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        self.link.send(Request::Speed(speed));
    }

    /// Without a size, the soup covers the window.
    pub fn start_soup(&mut self, soup: Soup, size: Option<Size>) {
        self.view.camera.hexagonal = soup.rule.is_hexagonal();
        if let Some(extent) = size.or(self.view.covering_size()) {
            self.link.send(Request::NewSoup(soup, extent, size.is_none() && soup.edges.is_some()));
        }
    }

    pub fn open(&mut self, path: PathBuf) {
        self.file = Some(path.clone());
        self.link.send(Request::Open(path));
    }

    pub fn restore(&mut self, work: WorkId) {
        self.file = None;
        self.link.send(Request::Restore(work));
    }

    /// Picks up the pattern in `text`, for a click to place.
    pub fn paste(&mut self, text: &str) {
        match Pattern::read_assuming(self.status.rule, text.as_bytes(), "the clipboard") {
            Ok(pattern) => self.pick_up(pattern),
            Err(error) => self.say(error.to_string(), true),
        }
    }

    pub fn pick_up(&mut self, pattern: Pattern) {
        if pattern.rule != self.status.rule && self.status.population == 0 {
            self.link.send(Request::SetRule(pattern.rule, None));
        } else if pattern.rule != self.status.rule {
            self.say(format!("This pattern is for {}, and the world runs {}", pattern.rule, self.status.rule), true);
        }
        self.floating = Floating::new(pattern.cells);
        if self.floating.is_none() {
            self.say("That pattern has no cells", false);
        }
    }
}
