//! The dialogs, which hold the window until they are answered.

use egui::{Context, Modal};

use crate::app::desk::{Desk, Dialog};

pub fn show(desk: &mut Desk, context: &Context) {
    let Some(mut dialog) = desk.dialog.take() else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16).corner_radius(8);
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let modal = Modal::new(id).frame(frame).show(context, |ui| match &mut dialog {
        Dialog::Help => super::help::show(desk, ui),
        Dialog::UnsavedWork => super::unsaved::question(desk, ui),
        Dialog::File(files) => files.show(desk, ui),
    });
    if !modal.should_close() {
        desk.dialog = Some(dialog);
    }
}
