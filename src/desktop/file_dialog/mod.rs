//! The open and save dialogs. They are drawn here, so they work on every desktop and need no portal.

mod listing;
mod preview;

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, Ui};
use teralife::{Format, Theme};

use self::listing::{Kind, Listing, Row};
use self::preview::Preview;
use crate::app::desk::{Desk, Dialog};
use crate::app::messages::{Request, Status};
use crate::app::remarks::sentence;
use crate::app::widgets::{text_field, was_entered};

enum Choice {
    Open(PathBuf),
    Save(PathBuf),
}

pub fn choose_file_to_open(desk: &mut Desk) {
    desk.dialog =
        Some(Dialog::File(FileDialog::default().beside(desk.file.as_deref(), &desk.preferences.recent_files).into()));
}

#[derive(Default)]
pub struct FileDialog {
    saving: bool,
    then_quit: bool,
    listing: Listing,
    /// What is typed. In opening, it is also the filter.
    name: String,
    shows_all: bool,
    /// In opening: the row that Enter takes.
    chosen: Option<PathBuf>,
    preview: Preview,
    problem: Option<String>,
    /// The existing file that the next Enter will replace.
    replacing: Option<PathBuf>,
    has_had_focus: bool,
}

impl FileDialog {
    /// `last` is the file that this window last opened or saved.
    pub fn to_save(last: Option<&Path>, then_quit: bool) -> Self {
        let name = last.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
        Self { saving: true, then_quit, name, ..Self::default() }.beside(last, &[])
    }

    fn beside(mut self, file: Option<&Path>, recent: &[PathBuf]) -> Self {
        let folder =
            file.and_then(|file| std::path::absolute(file).ok()).and_then(|file| Some(file.parent()?.to_owned()));
        self.enter(&folder.or_else(|| std::env::current_dir().ok()).unwrap_or_else(|| ".".into()), recent);
        self
    }

    fn enter(&mut self, folder: &Path, recent: &[PathBuf]) {
        match Listing::of(folder, recent) {
            Ok(listing) => (self.listing, self.chosen, self.problem, self.replacing) = (listing, None, None, None),
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    pub fn show(&mut self, desk: &mut Desk, ui: &mut Ui) {
        match self.ask(ui, &desk.status, desk.preferences.theme) {
            Some(Choice::Open(path)) => desk.request(Request::Open(path.into())),
            Some(Choice::Save(path)) => {
                desk.quits_after_saving = self.then_quit;
                desk.request(Request::Save(path));
            }
            None => return,
        }
        ui.close();
    }

    fn ask(&mut self, ui: &mut Ui, world: &Status, theme: Theme) -> Option<Choice> {
        let room = ui.content_rect().size();
        let has_preview = !self.saving && room.x >= 640.0;
        ui.set_width((room.x - 60.0).clamp(60.0, if has_preview { 680.0 } else { 480.0 }));
        ui.heading(if self.saving { "Save the world" } else { "Open a pattern" });
        self.folder_bar(ui);
        let height = (room.y - 260.0).clamp(30.0, 300.0);
        let mut confirmed = false;
        ui.horizontal_top(|ui| {
            let width = ui.available_width() - if has_preview { preview::SIDE + 22.0 } else { 12.0 };
            let frame = egui::Frame::canvas(ui.style()).inner_margin(4);
            confirmed = frame.show(ui, |ui| ui.vertical(|ui| self.rows(ui, egui::vec2(width, height))).inner).inner;
            if let Some(path) = self.chosen.as_ref().filter(|path| has_preview && !path.is_dir()) {
                let area =
                    egui::ScrollArea::vertical().id_salt("preview").max_height(height).min_scrolled_height(height);
                area.show(ui, |ui| ui.vertical(|ui| self.preview.show(ui, path, theme)));
            }
        });

        let hint = if self.saving { "name.rle, .mc, .cells or .lif" } else { "part of a name, or a whole path" };
        let field = ui.horizontal(|ui| text_field(ui, "File name", &mut self.name, hint, f32::INFINITY)).inner;
        confirmed |= was_entered(&field);
        if field.changed() {
            (self.problem, self.replacing) = (None, None);
            self.chosen = self.best_match();
        }
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_had_focus, !confirmed) {
            field.request_focus();
        }
        let format = Format::of(Path::new(self.name.trim())).ok().filter(|_| self.saving);
        let caveat = format.and_then(|format| {
            format.check(&world.rule, world.topology).unwrap_or_else(|error| Some(error.to_string()))
        });
        for problem in self.problem.iter().chain(&caveat) {
            ui.colored_label(ui.visuals().warn_fg_color, sentence(problem.clone()));
        }
        ui.horizontal(|ui| {
            let action = match (self.saving, &self.replacing) {
                (false, _) => "Open file",
                (true, None) => "Save file",
                (true, Some(_)) => "Replace file",
            };
            confirmed |= ui.add(egui::Button::new(action).selected(true)).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            ui.checkbox(&mut self.shows_all, "All files");
        });
        confirmed.then(|| self.confirm(world)).flatten()
    }

    fn folder_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let parent = self.listing.folder.parent().map(Path::to_owned);
            if let (true, Some(parent)) = (ui.add_enabled(parent.is_some(), egui::Button::new("Up")).clicked(), parent)
            {
                self.enter(&parent, &[]);
            }
            ui.add(egui::Label::new(self.listing.folder.display().to_string()).truncate());
        });
    }

    fn matching(&self) -> Vec<&Row> {
        self.listing.matching(if self.saving { "" } else { &self.name }, self.shows_all)
    }

    fn typed_path(&self) -> PathBuf {
        // File managers copy paths in quotes.
        let name = self.name.trim().trim_matches('"');
        match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.listing.folder.join(name),
        }
    }

    /// The very file that is typed, or else the first that has it in its name.
    fn best_match(&self) -> Option<PathBuf> {
        let first = || self.matching().first().map(|row| row.path.clone());
        let typed = Some(self.typed_path()).filter(|path| path.exists());
        typed.or_else(first).filter(|_| !self.saving && !self.name.trim().is_empty())
    }

    /// Returns whether a file was double-clicked.
    fn rows(&mut self, ui: &mut Ui, size: egui::Vec2) -> bool {
        ui.set_width(size.x.max(20.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        let (rows, row_height) = (self.matching(), ui.spacing().interact_size.y);
        let mut area = egui::ScrollArea::vertical().id_salt(&self.listing.folder).auto_shrink(false);
        let mut chosen = rows.iter().position(|row| Some(&row.path) == self.chosen.as_ref());
        let mut picked = None;
        for (key, step) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1)] {
            if !self.saving && !rows.is_empty() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                // The key would also take the focus from the name to a button, which Enter would then press.
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                let index =
                    *chosen.insert(chosen.map_or(0, |index| index.saturating_add_signed(step).min(rows.len() - 1)));
                area = area.vertical_scroll_offset((index as f32 * row_height - size.y / 2.0).max(0.0));
                picked = Some((rows[index], false));
            }
        }
        area.max_height(size.y).min_scrolled_height(size.y).show_rows(ui, row_height, rows.len(), |ui, shown| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                if rows.is_empty() && !self.saving {
                    ui.weak(if self.name.is_empty() {
                        "There are no patterns here."
                    } else {
                        "Nothing here has that name."
                    });
                }
                for (index, row) in shown.map(|index| (index, rows[index])) {
                    let label = if row.kind == Kind::Folder { format!("{}/", row.name) } else { row.name.clone() };
                    let is_chosen = chosen == Some(index) || self.saving && row.name == self.name;
                    let button = ui.add(egui::Button::selectable(is_chosen, label).truncate());
                    if row.kind == Kind::Recent {
                        let (end, small) =
                            (button.rect.right_center() - egui::vec2(14.0, 0.0), egui::FontId::proportional(11.0));
                        ui.painter().text(
                            end,
                            egui::Align2::RIGHT_CENTER,
                            "recent",
                            small,
                            ui.visuals().hyperlink_color,
                        );
                        button.clone().on_hover_text(row.path.display().to_string());
                    }
                    if button.clicked() {
                        picked = Some((row, row.kind == Kind::Folder || button.double_clicked()));
                    }
                }
            });
        });
        let Some((row, is_taken)) = picked else { return false };
        let (kind, path, name) = (row.kind, row.path.clone(), row.name.clone());
        (self.has_had_focus, self.problem, self.replacing) = (false, None, None);
        match (self.saving, kind) {
            (false, _) => self.chosen = Some(path),
            (true, Kind::Folder) => self.enter(&path, &[]),
            (true, _) => self.name = name,
        }
        is_taken && !(self.saving && kind == Kind::Folder)
    }

    fn confirm(&mut self, world: &Status) -> Option<Choice> {
        let mut path = self.chosen.clone().unwrap_or_else(|| self.typed_path());
        if path.is_dir() {
            self.name.clear();
            self.enter(&path, &[]);
            return None;
        } else if !self.saving {
            return Some(Choice::Open(path));
        }
        if path.extension().is_none() {
            path.set_extension(world.usual_ending());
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
