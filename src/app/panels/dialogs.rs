//! The dialogs, which hold the window until they are answered.

use egui::{Context, Modal};

use crate::app::desk::{Desk, Dialog};
use crate::app::file_dialog::Choice;
use crate::app::messages::Request;

pub fn show(desk: &mut Desk, context: &Context) {
    let Some(mut dialog) = desk.dialog.take() else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16).corner_radius(8);
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let modal = Modal::new(id).frame(frame).show(context, |ui| match &mut dialog {
        Dialog::Help => super::help::show(desk, ui),
        Dialog::UnsavedWork => super::unsaved::question(desk, ui),
        Dialog::File(files) => match files.show(ui, &desk.status, desk.preferences.theme) {
            Some(Choice::Open(path)) => {
                desk.open(path);
                ui.close();
            }
            Some(Choice::Save(path)) => {
                desk.quits_after_saving = files.then_quit;
                desk.request(Request::Save(path));
                ui.close();
            }
            None => {}
        },
    });
    if !modal.should_close() {
        desk.dialog = Some(dialog);
    }
}
