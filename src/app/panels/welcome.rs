//! A first launch's greeting. It goes at the first thing that the user does, or by itself.

use std::time::Duration;

use egui::{RichText, Ui};

use super::is_narrow;
use crate::app::desk::Desk;
use crate::app::widgets::card_frame;

const LONGEST_STAY: Duration = Duration::from_secs(30);

pub fn show(desk: &Desk, ui: &Ui) {
    let Some(left) = desk.welcome_since.and_then(|since| LONGEST_STAY.checked_sub(since.elapsed())) else { return };
    ui.request_repaint_after(left);
    let room = ui.available_rect_before_wrap();
    // It takes no clicks, so even one on it reaches the world and ends it.
    let area = egui::Area::new(egui::Id::unique("welcome")).pivot(egui::Align2::CENTER_BOTTOM).interactable(false);
    area.fixed_pos(room.center_bottom() - egui::vec2(0.0, 60.0)).fade_in(false).show(ui.ctx(), |ui| {
        card_frame(ui).inner_margin(egui::Margin::symmetric(20, 14)).show(ui, |ui| {
            ui.set_width((room.width() - if is_narrow(ui) { 80.0 } else { 160.0 }).clamp(120.0, 580.0));
            ui.vertical_centered(|ui| {
                let what = "This is the Game of Life: each cell lives or dies by its neighbours.";
                ui.label(RichText::new(what).strong().size(18.0));
                let how = match is_narrow(ui) {
                    true => "Tap to draw, pinch to zoom, or try Patterns and Teach below.",
                    false => "Drag to draw, scroll to zoom, or try Patterns and Teach on the right.",
                };
                ui.label(RichText::new(how).size(14.5));
            });
        });
    });
}
