//! The View tab: themes, lines and pictures.

use egui::{Rect, Sense, Ui, Vec2, vec2};
use teralife::{THEMES, Theme};

use super::buttons::{button, buttons};
use crate::app::command::Command;
use crate::app::desk::Desk;
use crate::app::preferences::{GridLines, RecordingFormat};
use crate::app::widgets::{colour32, heading};
use crate::host;

const GLIDER: [[f32; 2]; 5] = [[2.0, 2.0], [2.0, 1.0], [1.0, 2.0], [1.0, 0.0], [0.0, 2.0]];

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "Theme");
    let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0 - 1.0, 48.0);
    ui.horizontal_wrapped(|ui| {
        for &theme in THEMES {
            if swatch(ui, theme, desk.preferences.theme.name == theme.name, size).clicked() {
                desk.preferences.theme = theme;
            }
        }
    });
    ui.horizontal(|ui| {
        let theme = &mut desk.preferences.theme;
        let (label, mut alive) = (ui.label("Live cells").id, theme.alive);
        if ui.color_edit_button_srgb(&mut alive.0).labelled_by(label).changed() {
            *theme = theme.with_alive(alive);
        }
        let label = ui.label("Dead cells").id;
        ui.color_edit_button_srgb(&mut theme.dead.0).labelled_by(label);
    });
    heading(ui, "Grid lines");
    grid_lines(desk, ui);
    heading(ui, "Window");
    buttons(desk, ui, &[Command::ZoomIn, Command::ZoomOut, Command::FullScreen, Command::Panels]);
    heading(ui, "Pictures");
    buttons(desk, ui, &[Command::Screenshot]);
    // The page records only GIFs.
    if !host::IS_PAGE {
        ui.horizontal(|ui| {
            use RecordingFormat::*;
            for (format, name) in [(Gif, "GIF"), (Png, "APNG"), (Mp4, "MP4"), (Webm, "WebM")] {
                ui.selectable_value(&mut desk.preferences.recording_format, format, name);
            }
        });
    }
    if !desk.is_recording {
        button(desk, ui, Command::Record);
    }
    if host::IS_PAGE {
        heading(ui, "In a blog");
        ui.label("Copy an iframe tag that shows this world, with no panels.");
        button(desk, ui, Command::Embed);
    }
}

pub fn grid_lines(desk: &mut Desk, ui: &mut Ui) {
    ui.horizontal(|ui| {
        for lines in [GridLines::Auto, GridLines::Off, GridLines::On, GridLines::Strong] {
            ui.selectable_value(&mut desk.preferences.grid_lines, lines, format!("{lines:?}"));
        }
    });
}

/// A glider and the theme's name, in its own colours.
fn swatch(ui: &mut Ui, theme: Theme, is_chosen: bool, size: Vec2) -> egui::Response {
    const CELL: f32 = 10.0;
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, theme.name));
    let edge = match (is_chosen, response.hovered()) {
        (true, _) => (2.0, ui.visuals().hyperlink_color).into(),
        (_, true) => (1.0, ui.visuals().text_color()).into(),
        _ => ui.visuals().window_stroke,
    };
    ui.painter().rect(area, 6, colour32(theme.dead), edge, egui::StrokeKind::Inside);
    for (cell, colour) in GLIDER.into_iter().zip(theme.swatch()) {
        let corner = area.min + Vec2::splat(9.0) + CELL * Vec2::from(cell);
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(CELL - 1.0)), 0, colour32(colour));
    }
    let (start, font) = (area.left_center() + vec2(48.0, 0.0), egui::FontId::proportional(13.0));
    ui.painter().text(start, egui::Align2::LEFT_CENTER, theme.name, font, colour32(theme.alive));
    response
}
