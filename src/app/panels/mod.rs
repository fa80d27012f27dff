//! The bars, the side panel and the dialogs around the world.

mod bars;
mod buttons;
mod card;
mod census;
mod dialogs;
mod gallery;
mod graph;
mod rules;
mod search;
mod tabs;
mod unsaved;

use egui::Ui;
use teralife::{Colour, Theme};

use super::desk::{Action, Desk};
use super::widgets::colour32;

pub fn show(desk: &mut Desk, ui: &mut Ui) -> Vec<Action> {
    if desk.forms.styled_for.replace(desk.look.theme) != Some(desk.look.theme) {
        restyle(ui, desk.look.theme);
    }
    if desk.shows_panels {
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::top("toolbar").frame(frame).show(ui, |ui| bars::toolbar(desk, ui));
        egui::Panel::bottom("status").frame(frame).show(ui, |ui| bars::status(desk, ui));
        if let Some(tab) = desk.tab {
            egui::Panel::right("tab").frame(frame.inner_margin(10)).resizable(false).exact_size(272.0).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .id_salt(tab as u8)
                    .show(ui, |ui| tabs::show(desk, ui, tab));
            });
        }
    }
    dialogs::messages(desk, ui);
    unsaved::offer(desk, ui.ctx());
    dialogs::show(desk, ui.ctx());
    desk.take_actions()
}

/// What floats over the world, once the canvas has seen the pointer.
pub fn show_over_world(desk: &mut Desk, ui: &Ui) -> Vec<Action> {
    if desk.shows_panels {
        census::name_under_pointer(desk, ui);
    }
    desk.take_actions()
}

/// Tints the panels to go with the world.
fn restyle(ui: &mut Ui, theme: Theme) {
    let light = theme.dead.is_light();
    let ink = Colour(if light { [0x14, 0x16, 0x1c] } else { [0xe8, 0xec, 0xf4] });
    let shade = |amount| colour32(theme.dead.mixed(ink, amount));
    let mut style = egui::Style {
        visuals: if light { egui::Visuals::light() } else { egui::Visuals::dark() },
        ..Default::default()
    };
    style.spacing.button_padding = egui::vec2(8.0, 4.0);
    style.spacing.interact_size.y = 24.0;
    style.spacing.item_spacing = egui::vec2(6.0, 6.0);
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (shade(0.05), shade(0.06), shade(0.0));
    visuals.window_stroke.color = shade(0.2);
    visuals.selection.bg_fill = colour32(theme.dead.mixed(theme.old, if light { 0.3 } else { 0.5 }));
    visuals.selection.stroke.color = shade(1.0);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (shade(0.78), shade(0.14));
    for (state, amount) in [
        (&mut widgets.inactive, 0.13),
        (&mut widgets.open, 0.18),
        (&mut widgets.hovered, 0.22),
        (&mut widgets.active, 0.3),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) =
            (shade(amount), shade(amount), shade(0.8 + amount / 1.5));
        state.corner_radius = 5.into();
    }
    ui.ctx().set_theme(if light { egui::Theme::Light } else { egui::Theme::Dark });
    ui.ctx().set_global_style(style.clone());
    ui.set_style(style);
}
