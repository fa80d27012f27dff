//! The one place where commands take effect. It needs no window or GPU.

mod commands;

use std::path::PathBuf;

use teralife::{BigRect, Credits, Fill, Samples, Size, Snapshot, Soup, Topology};

use super::command::Command;
use super::counting::Subject;
use super::desk::{Action, Desk, Dialog};
use super::graph::Graph;
use super::messages::{Event, Request, Status, Watch};
use super::permalink::Permalink;
use super::preferences::{Preferences, RecordingFormat, ZOOMS};
use super::remarks::sentence;
use super::settings::Settings;
use super::view::Outlook;
use super::{canvas, panels};
use crate::host::Link;

/// What only the host can do.
pub enum Effect {
    /// The next samples are of another world.
    Forget,
    Paint(Box<Samples>),
    Screenshot,
    ToggleRecording(RecordingFormat),
    ToggleFullScreen,
    /// Read the clipboard, and hand it to [`Desk::paste`].
    Paste,
    /// Read it, and hand it to [`Desk::open_text`].
    OpenClipboard,
    /// Copy the link, as an `iframe` tag if it hides the panels.
    Share(#[cfg_attr(not(any(test, target_family = "wasm")), expect(dead_code))] Box<Permalink>),
    Quit(Option<String>),
}

pub struct Workbench {
    pub link: Link,
    pub effects: Vec<Effect>,
    pub desk: Desk,
    /// While the worker has yet to say where the selection has gone: what must wait for that.
    after_reworking: Option<Vec<Action>>,
    /// The first world, until the window's size is known.
    pub opening: Option<(Option<Snapshot>, Soup, Option<Size>)>,
    /// Whether the next frame is the first of another world, and how that is to be seen.
    expects_new_world: bool,
    next_outlook: Option<Outlook>,
    watched: Option<Watch>,
    /// The most samples along a side that the GPU can draw from.
    longest_side: u32,
    covered: Option<(Size, Topology)>,
    /// Whether the link that was asked for last is for another page to show.
    wants_embedding: bool,
    /// Where preferences are kept, and what they were when last read or written.
    remembered: Option<(PathBuf, Preferences)>,
}

impl Workbench {
    pub fn new(settings: Settings, link: Link) -> Self {
        link.send(if settings.playing { Request::Play } else { Request::Pause });
        link.send(Request::Speed(settings.speed));
        let mut desk = Desk::new(&settings);
        if settings.follows {
            desk.view.follow(None, &Status::default());
        }
        settings.file.into_iter().for_each(|path| desk.note_file(path));
        Self {
            link,
            effects: Vec::new(),
            desk,
            after_reworking: None,
            opening: Some((settings.pattern, settings.soup, settings.size)),
            expects_new_world: false,
            next_outlook: None,
            watched: None,
            longest_side: u32::MAX,
            covered: None,
            wants_embedding: false,
            remembered: settings.preferences_file.map(|path| (path, settings.preferences)),
        }
    }

    /// One frame: takes in events and input, and lays out the panels.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        ui.ctx().options_mut(|options| options.zoom_with_keyboard = false);
        self.longest_side = ui.input(|input| input.max_texture_side) as u32;
        self.desk.view.resize(ui.viewport_rect().size(), ui.pixels_per_point(), ui.ctx().zoom_factor());
        self.receive(ui.ctx());
        match self.opening.take() {
            Some((Some(pattern), ..)) => self.link.send(Request::Load(pattern.into())),
            Some((None, soup, size)) => self.at_desk(|desk| desk.start_soup(soup, size)),
            None => {}
        }
        self.read_keys(ui.ctx());
        let actions = panels::show(&mut self.desk, ui);
        self.carry_out(actions);
        self.desk.view.update(panels::room(&self.desk, ui), &self.desk.status);
        let actions = egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(&mut self.desk, ui)).inner;
        self.carry_out(actions);
        let actions = panels::show_over_world(&mut self.desk, ui);
        self.carry_out(actions);
        ui.ctx().set_zoom_factor(self.desk.preferences.interface_zoom.clamp(ZOOMS[0], ZOOMS[1]));
        self.tell_worker_of_view();
    }

    fn tell_worker_of_view(&mut self) {
        let Desk { view, selection, .. } = &self.desk;
        let (longest_side, wants_forecast) = (self.longest_side, self.desk.can_show_counts());
        let watch = Watch { view: view.clone(), longest_side, selection: selection.clone(), wants_forecast };
        if self.watched.as_ref() != Some(&watch) {
            self.link.send(Request::Watch(self.watched.insert(watch).clone().into()));
        }
        if let Some(size) = self.desk.view.covering_size().filter(|_| self.desk.status.covers_window)
            && self.covered.replace((size, self.desk.status.topology)) != Some((size, self.desk.status.topology))
        {
            self.link.send(Request::Cover(size));
        }
    }

    fn read_keys(&mut self, context: &egui::Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.link.send(Request::Open(file.path().to_owned().into()));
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
                    self.take_status(frame.status, context.text_edit_focused());
                    self.desk.forecast = frame.forecast;
                    self.effects.extend(frame.samples.map(|samples| Effect::Paint(samples.into())));
                }
                Event::Shareable(source) => {
                    let mut link = self.desk.link_to(*source);
                    link.shows_panels = !self.wants_embedding;
                    self.effects.push(Effect::Share(link.into()));
                }
                Event::Replaced(outlook) => {
                    (self.expects_new_world, self.next_outlook) = (true, outlook);
                    self.desk.remarks.succeed();
                }
                Event::Copied(text) => {
                    context.copy_text(text);
                    self.desk.hint("Copied to the clipboard");
                }
                Event::Reworked(shift) => {
                    self.desk.is_selection_held = self.shift_selection(shift);
                    let mut waiting = self.after_reworking.take().unwrap_or_default();
                    waiting.retain(|action| self.desk.is_selection_held || !matches!(action, Action::Carry { .. }));
                    self.carry_out(waiting);
                }
                Event::Shifted(shift) => _ = self.shift_selection(shift),
                Event::Course(course) => {
                    self.desk.select(None);
                    self.desk.view.follow(Some(course), &self.desk.status);
                }
                Event::Opened(path) => self.desk.note_file(path),
                Event::Saved(path) => {
                    self.desk.remarks.succeed();
                    self.desk.say(format!("Saved {}", path.display()));
                    self.desk.note_file(path);
                    if std::mem::take(&mut self.desk.quits_after_saving) {
                        self.apply(Command::Quit);
                    }
                }
                Event::Identified(text) => {
                    self.desk.hint(&text);
                    self.desk.forms.identified = Some(sentence(text));
                }
                Event::Counted(counted) if counted.subject == Subject::World => self.desk.census.receive(*counted),
                Event::Counted(counted) => self.desk.surroundings.receive(*counted),
                Event::Searched(haul, rate) => {
                    (self.desk.prospect.haul, self.desk.prospect.rate) = (Some(*haul), Some(rate))
                }
                Event::SearchEnded => self.desk.prospect.rate = None,
                Event::Notice(text) => self.desk.say(text),
                Event::Failed(text) => {
                    self.desk.quits_after_saving = false;
                    self.desk.complain(text);
                }
                Event::ReadyForScreenshot => self.effects.push(Effect::Screenshot),
                Event::UnsavedWork => self.desk.dialog = Some(Dialog::UnsavedWork),
                Event::Quit(reason) => self.effects.push(Effect::Quit(reason)),
            }
        }
    }

    fn take_status(&mut self, status: Status, is_typing: bool) {
        let is_new_world = std::mem::take(&mut self.expects_new_world);
        let changed_shape =
            status.topology != self.desk.status.topology && !(status.covers_window && self.desk.status.covers_window);
        if is_new_world || changed_shape {
            self.desk.view.show_new(&status);
            self.next_outlook.take().into_iter().for_each(|outlook| self.desk.view.take_up(outlook, &status));
            self.desk.selection = None;
            self.desk.census.forget();
            self.desk.surroundings.forget();
        }
        if is_new_world || changed_shape || status.loads != self.desk.status.loads {
            self.effects.push(Effect::Forget);
        }
        if is_new_world || status.rule != self.desk.status.rule {
            (self.desk.forms.rule, self.desk.forms.read_rule) = (status.rule.to_string(), None);
        }
        // What is being typed is ahead of the world, which learns of it a moment later.
        if is_new_world || !is_typing && status.credits != self.desk.status.credits {
            let Credits { name, author, comments } = status.credits.clone();
            self.desk.forms.credits = [name.unwrap_or_default(), author.unwrap_or_default(), comments.join("\n")];
        }
        if self.desk.forms.soup.fill == Fill::suiting(&self.desk.status.rule) {
            self.desk.forms.soup.fill = Fill::suiting(&status.rule);
        }
        if (status.loads, status.edits) != (self.desk.status.loads, self.desk.status.edits) {
            self.desk.forms.identified = None;
        }
        if status.story != self.desk.status.story {
            self.desk.graph = Graph::default();
        }
        self.desk.graph.add(&status.generation, &status.population);
        self.desk.view.keep_up(&status);
        self.desk.status = status;
    }

    #[cfg(test)]
    pub fn is_reworking(&self) -> bool {
        self.after_reworking.is_some()
    }

    /// Returns false if the user has made another selection meanwhile.
    fn shift_selection(&mut self, [from, to]: [BigRect; 2]) -> bool {
        self.desk.selection.as_mut().filter(|selection| **selection == from).map(|selection| *selection = to).is_some()
    }

    fn carry_out(&mut self, actions: Vec<Action>) {
        for action in actions {
            match action {
                Action::Command(command) => self.apply(command),
                Action::Request(request) => self.link.send(request),
                Action::Carry { corner, continues } => self.carry(corner, continues),
                Action::Search(haul) => {
                    self.desk.prospect.rate = Some(0.0);
                    self.link.start_search(*haul);
                }
                Action::StopSearch => self.link.stop_search(),
            }
        }
    }

    /// They are only a convenience, so a failure is not reported.
    pub fn save_preferences(&mut self) {
        let Some((path, saved)) = &mut self.remembered else { return };
        let Desk { preferences, linked_theme, .. } = &self.desk;
        saved.theme = linked_theme.filter(|&theme| theme == preferences.theme).unwrap_or(saved.theme);
        if saved != preferences {
            preferences.save_changes(saved, path);
            saved.clone_from(preferences);
        }
    }

    /// Has `change` work on the desk, and carries out what that asks for.
    pub fn at_desk(&mut self, change: impl FnOnce(&mut Desk)) {
        change(&mut self.desk);
        let actions = self.desk.take_actions();
        self.carry_out(actions);
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.save_preferences();
    }
}
