//! The bar that shows while a paste is in hand: its mode, and what stands in its way.

use egui::Ui;
use teralife::Topology;

use super::buttons::button;
use super::is_narrow;
use crate::app::command::Command;
use crate::app::desk::{Desk, PASTE_MODES};
use crate::app::lesson::title_of;
use crate::app::messages::Request;
use crate::app::widgets::{card_frame, sides_of};

pub fn show(desk: &mut Desk, ui: &Ui) {
    let Some(floating) = &desk.floating else { return };
    let advice = match floating.pinned {
        None if is_narrow(ui) => "Tap to place it. The Edit tab turns it.",
        None => "Click to place it, with Shift to keep it. Arrows nudge it, and > < X Y turn it.",
        Some(_) => "Click anywhere to place it where it is now.",
    };
    let room = ui.available_rect_before_wrap();
    let area = egui::Area::new(egui::Id::unique("paste")).pivot(egui::Align2::CENTER_TOP).fade_in(false);
    area.fixed_pos(room.center_top() + egui::vec2(0.0, 10.0)).show(ui.ctx(), |ui| {
        card_frame(ui).inner_margin(8).show(ui, |ui| {
            ui.set_width((room.width() - 40.0).clamp(60.0, 440.0));
            ui.horizontal_wrapped(|ui| {
                modes(desk, ui);
                ui.add_space(12.0);
                button(desk, ui, Command::Advance);
                if ui.button("Cancel paste").clicked() {
                    desk.command(Command::Cancel);
                }
            });
            ui.label(advice);
            obstacles(desk, ui);
        });
    });
}

pub fn modes(desk: &mut Desk, ui: &mut Ui) {
    for (mode, help) in PASTE_MODES {
        ui.selectable_value(&mut desk.paste_mode, mode, format!("{mode:?}")).on_hover_text(format!("{help}  (M)"));
    }
}

fn obstacles(desk: &mut Desk, ui: &mut Ui) {
    let Some(floating) = &desk.floating else { return };
    let (rule, own_rule, mut offers) = (desk.status.rule, floating.source.rule, Vec::new());
    let warn = |ui: &mut Ui, text: String| ui.colored_label(ui.visuals().warn_fg_color, text);
    if floating.is_foreign_to(&desk.status) {
        warn(ui, format!("This pattern is for {}, and the world runs {}.", title_of(own_rule), title_of(rule)));
        offers.push((format!("Switch to {}", title_of(own_rule)), Request::SetRule(own_rule, None)));
    }
    if !floating.fits_in(&desk.status) {
        warn(ui, format!("At {} it is too large for this grid.", sides_of(&floating.bounds)));
        offers.push(("Remove the edges".into(), Request::SetRule(rule, Some(Topology::Plane))));
    }
    if offers.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (label, request) in offers {
            if ui.add(egui::Button::new(label).selected(true)).clicked() {
                desk.request(request);
            }
        }
        if ui.button("Open it by itself").clicked()
            && let Some(floating) = desk.floating.take()
        {
            desk.request(Request::Load(floating.source.into()));
        }
    });
}
