//! The question before quitting, and the offer of what earlier windows have left.

use egui::Ui;
use web_time::SystemTime;

use crate::app::desk::{Desk, Dialog};
use crate::app::messages::{Request, SetAside};
use crate::host::FileDialog;

const LIST_HEIGHT: f32 = 180.0;

pub fn question(desk: &mut Desk, ui: &mut Ui) {
    let replaced: Vec<SetAside> = desk.status.set_aside.iter().filter(|work| work.left_at.is_none()).cloned().collect();
    let mut is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    ui.heading("Save your changes?");
    if desk.status.work.is_some() {
        ui.label("This world has edits that no file holds.");
    }
    if !replaced.is_empty() {
        ui.label("These were replaced before they were saved:");
        list(ui, &replaced, |ui, work| {
            if ui.button("Bring back").clicked() || desk.status.work.is_none() && std::mem::take(&mut is_entered) {
                desk.restore(work.id);
                ui.close();
            }
            ui.label(&work.description);
        });
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if desk.status.work.is_some()
            && (ui.add(egui::Button::new("Save and quit").selected(true)).clicked() || is_entered)
        {
            desk.dialog = Some(Dialog::File(FileDialog::to_save(desk.file.as_deref(), true).into()));
            ui.close();
        }
        if desk.status.can_keep_for_later && ui.button("Keep for next time").clicked() {
            desk.request(Request::Leave { keeps_work: true });
        }
        if ui.button("Quit without saving").clicked() {
            desk.request(Request::Leave { keeps_work: false });
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
    });
}

/// It is no dialog, so the world can be used with it open.
pub fn offer(desk: &mut Desk, ui: &Ui) {
    let left: Vec<SetAside> = desk.status.set_aside.iter().filter(|work| work.left_at.is_some()).cloned().collect();
    if left.is_empty() || !desk.forms.offers_earlier_work {
        return;
    }
    let room = ui.available_rect_before_wrap();
    let area = egui::Area::new(egui::Id::unique("offer")).fixed_pos(room.min + egui::vec2(12.0, 10.0));
    area.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).inner_margin(14).corner_radius(8).show(ui, |ui| {
            ui.set_width((room.width() - 54.0).clamp(60.0, 480.0));
            ui.heading("Unsaved work from last time");
            list(ui, &left, |ui, work| {
                if ui.add(egui::Button::new("Bring back").selected(true)).clicked() {
                    desk.restore(work.id);
                }
                if ui.button("Discard").clicked() {
                    desk.request(Request::Discard(work.id));
                }
                ui.label(&work.description);
                ui.weak(work.left_at.map_or(String::new(), age));
            });
            desk.forms.offers_earlier_work = !ui.button("Later").clicked();
        });
    });
}

/// A row for each, the newest first.
fn list(ui: &mut Ui, works: &[SetAside], mut row: impl FnMut(&mut Ui, &SetAside)) {
    egui::ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
        works.iter().rev().for_each(|work| _ = ui.horizontal_wrapped(|ui| row(ui, work)));
    });
}

fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        ..2 => "just now".into(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
