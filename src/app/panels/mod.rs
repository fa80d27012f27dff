//! The bars, the side panel and the dialogs around the world.

mod buttons;
mod card;
mod census;
mod dialogs;
mod gallery;
mod graph;
mod help;
mod new_world;
mod notes;
mod paste;
mod remarks;
mod rules;
mod search;
mod status;
mod tabs;
mod teach;
mod toolbars;
mod unsaved;
mod view;
mod welcome;

use egui::{Panel, Ui};
use teralife::{Colour, Theme};

use super::desk::{Action, Desk};
use super::widgets::colour32;
use crate::host;

/// In points.
const TAB_WIDTH: f32 = 272.0;
const NARROW: f32 = 600.0;
/// Of a narrow screen's height.
const LOW_TAB_SHARE: f32 = 0.45;

pub fn show(desk: &mut Desk, ui: &mut Ui) -> Vec<Action> {
    let theme = desk.preferences.theme;
    if desk.forms.styled_for.replace(theme) != Some(theme) {
        restyle(ui, theme);
    }
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 5));
    if desk.shows_panels {
        Panel::top("toolbar").frame(frame).show(ui, |ui| toolbars::top(desk, ui));
        Panel::bottom("status").frame(frame).show(ui, |ui| status::show(desk, ui));
        rail_and_tab(desk, ui, frame);
    }
    if desk.wants_counts {
        Panel::bottom("legend").frame(frame.inner_margin(10)).show(ui, |ui| teach::legend(desk, ui));
    }
    if desk.shows_panels {
        toolbars::tools(desk, ui);
        welcome::show(desk, ui);
    } else if host::IS_PAGE {
        toolbars::remote_control(desk, ui);
    }
    paste::show(desk, ui);
    remarks::show(desk, ui);
    unsaved::offer(desk, ui);
    dialogs::show(desk, ui.ctx());
    desk.take_actions()
}

/// At the right or, on a narrow screen, at the bottom.
fn rail_and_tab(desk: &mut Desk, ui: &mut Ui, frame: egui::Frame) {
    let (rail, tab) = match is_narrow(ui) {
        true => (
            Panel::bottom("low rail").exact_size(toolbars::LOW_RAIL_HEIGHT),
            Panel::bottom("low tab").exact_size((LOW_TAB_SHARE * ui.available_height()).round()),
        ),
        false => (Panel::right("rail").exact_size(toolbars::RAIL_WIDTH), Panel::right("tab").exact_size(TAB_WIDTH)),
    };
    rail.frame(frame.inner_margin(4)).resizable(false).show(ui, |ui| toolbars::rail(desk, ui));
    if let Some(chosen) = desk.tab {
        tab.frame(frame.inner_margin(10)).resizable(false).show(ui, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .id_salt(chosen as u8)
                .show(ui, |ui| tabs::show(desk, ui, chosen));
        });
    }
}

/// Such as a phone's, held upright.
fn is_narrow(ui: &Ui) -> bool {
    ui.content_rect().width() < NARROW.min(ui.content_rect().height())
}

/// What is left for the world to be fitted in, after [`show`].
pub fn room(desk: &Desk, ui: &Ui) -> egui::Rect {
    const MARGIN: f32 = 10.0;
    let room = ui.available_rect_before_wrap().shrink(MARGIN);
    if desk.shows_panels && !is_narrow(ui) { room.with_min_x(room.left() + toolbars::TOOLS_WIDTH) } else { room }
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
