//! The open and save dialogs. They are drawn here, so they work on every desktop and need no portal.

use std::path::{Path, PathBuf};

use egui::Ui;
use teralife::{EngineName, Error, Format};

use super::messages::Status;
use super::widgets::{text_field, was_entered};

pub enum Choice {
    Open(PathBuf),
    Save(PathBuf),
}

pub struct FileDialog {
    saving: bool,
    pub then_quit: bool,
    folder: PathBuf,
    /// Whether each is a file, and its name. Folders sort first.
    entries: Vec<(bool, String)>,
    name: String,
    problem: Option<String>,
    /// The existing file that the next Enter will replace.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

impl FileDialog {
    /// `last` is the file that was last opened or saved.
    pub fn to_open(last: Option<&Path>) -> Self {
        Self::new(false, last, String::new())
    }

    pub fn to_save(last: Option<&Path>) -> Self {
        Self::new(
            true,
            last,
            last.and_then(Path::file_name).map_or(String::new(), |name| name.to_string_lossy().into_owned()),
        )
    }

    fn new(saving: bool, last: Option<&Path>, name: String) -> Self {
        let folder =
            last.and_then(|file| std::path::absolute(file).ok()).and_then(|file| Some(file.parent()?.to_owned()));
        let mut dialog = Self {
            saving,
            then_quit: false,
            folder: PathBuf::new(),
            entries: Vec::new(),
            name,
            problem: None,
            replacing: None,
            wants_focus: true,
        };
        dialog.enter(&folder.or_else(|| std::env::current_dir().ok()).unwrap_or_else(|| ".".into()));
        dialog
    }

    fn enter(&mut self, folder: &Path) {
        match folder.read_dir() {
            Ok(listing) => {
                let entries = listing
                    .flatten()
                    .map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()));
                self.entries = entries.filter(|(_, name)| !name.starts_with('.')).collect();
                self.entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
                (self.folder, self.problem, self.replacing) = (folder.to_owned(), None, None);
            }
            Err(cause) => self.problem = Some(Error::reading(folder.display(), cause).to_string()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &Status) -> Option<Choice> {
        let room = ui.content_rect().size();
        ui.set_width((room.x - 60.0).clamp(60.0, 480.0));
        ui.heading(if self.saving { "Save the world" } else { "Open a pattern" });
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            if let (true, Some(parent)) = (ui.add_enabled(parent.is_some(), egui::Button::new("Up")).clicked(), parent)
            {
                self.enter(&parent);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        let mut confirmed = egui::Frame::canvas(ui.style())
            .inner_margin(4)
            .show(ui, |ui| self.listing(ui, (room.y - 260.0).clamp(30.0, 280.0)))
            .inner;

        let hint = if self.saving { "name.rle, .mc, .cells or .lif" } else { "a name, or a whole path" };
        let field = ui.horizontal(|ui| text_field(ui, "File name", &mut self.name, hint, f32::INFINITY)).inner;
        confirmed |= was_entered(&field);
        if field.changed() {
            (self.problem, self.replacing) = (None, None);
        }
        if !ui.is_sizing_pass() && std::mem::replace(&mut self.wants_focus, confirmed) {
            field.request_focus();
        }
        let format = Format::of(Path::new(self.name.trim())).ok().filter(|_| self.saving);
        let caveat = format.and_then(|format| {
            format.check(&world.rule, world.topology).unwrap_or_else(|error| Some(error.to_string()))
        });
        for problem in self.problem.iter().chain(&caveat) {
            ui.colored_label(ui.visuals().warn_fg_color, problem);
        }
        ui.horizontal(|ui| {
            let action = if self.replacing.is_some() {
                "Replace file"
            } else if self.saving {
                "Save file"
            } else {
                "Open file"
            };
            confirmed |= ui.add(egui::Button::new(action).selected(true)).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        confirmed.then(|| self.confirm(world)).flatten()
    }

    /// Returns whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui, height: f32) -> bool {
        let (mut confirmed, mut entered) = (false, None);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical()
            .id_salt(&self.folder)
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height);
        area.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for (is_file, name) in &self.entries[rows] {
                    let label = if *is_file { name.clone() } else { format!("{name}/") };
                    let row = ui.add(egui::Button::selectable(*name == self.name, label).truncate());
                    if row.clicked() && *is_file {
                        (self.name, self.replacing, self.problem, confirmed) =
                            (name.clone(), None, None, row.double_clicked());
                    } else if row.clicked() {
                        entered = Some(self.folder.join(name));
                    }
                }
            });
        });
        entered.into_iter().for_each(|folder| self.enter(&folder));
        confirmed
    }

    fn confirm(&mut self, world: &Status) -> Option<Choice> {
        // File managers copy paths in quotes.
        let name = self.name.trim().trim_matches('"');
        let mut path = match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(name),
        };
        if path.is_dir() {
            self.name.clear();
            self.enter(&path);
            return None;
        } else if !self.saving {
            return Some(Choice::Open(path));
        }
        if path.extension().is_none() {
            path.set_extension(if world.engine == EngineName::HashLife && is_vast(world) { "mc" } else { "rle" });
        }
        if let Err(error) = Format::of(&path) {
            self.problem = Some(error.to_string());
        } else if path.exists() && self.replacing.as_ref() != Some(&path) {
            self.problem = Some(format!("{} exists. Replace it?", path.display()));
            self.replacing = Some(path);
        } else {
            return Some(Choice::Save(path));
        }
        None
    }
}

/// Whether RLE would be unwieldy, or impossible.
fn is_vast(world: &Status) -> bool {
    const MOST_CELLS: u32 = 1_000_000;
    world.population > MOST_CELLS.into() || world.bounds.as_ref().is_some_and(|bounds| bounds.size().near().is_err())
}
