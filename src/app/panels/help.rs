//! The running rule in words, and every key.

use egui::{RichText, Ui};

use super::buttons::button;
use crate::app::command::{Command, GROUPS};
use crate::app::desk::Desk;
use crate::app::lesson::{Lesson, title_of};

const MOUSE: [(&str, &str); 7] = [
    ("Click or drag", "Use the tool, or move the selection"),
    ("Shift+drag", "Select"),
    ("Right drag", "Pan"),
    ("Arrows", "Nudge a paste or selection, or pan"),
    ("Wheel, pinch", "Zoom"),
    ("Two fingers", "Pan and zoom"),
    ("Drop a file", "Open it"),
];
/// In points.
const COLUMN_WIDTH: f32 = 350.0;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    let room = ui.content_rect().size() - egui::vec2(60.0, 70.0);
    let columns = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    ui.set_width((columns as f32 * COLUMN_WIDTH).min(room.x).max(60.0));
    egui::ScrollArea::vertical().max_height(room.y.max(20.0)).min_scrolled_height(room.y.max(20.0)).show(ui, |ui| {
        let (rule, lesson) = (desk.status.rule, Lesson::of(desk.status.rule));
        ui.heading(if rule == teralife::Rule::life() { "Conway's Game of Life".into() } else { title_of(rule) });
        ui.label(Vec::from_iter(lesson.clauses.into_iter().map(|(_, text)| text).chain(lesson.note)).join(" "));
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("Text and buttons: {:.0}%", 100.0 * desk.preferences.interface_zoom));
            [-1, 1, 0].into_iter().for_each(|direction| button(desk, ui, Command::InterfaceZoom(direction)));
        });
        keys(ui, columns);
    });
}

fn keys(ui: &mut Ui, columns: usize) {
    let [run, view, tools, edit, files] = GROUPS.map(|(title, entries)| {
        let explained = entries.iter().filter(|entry| !entry.help.is_empty() && !entry.keys().is_empty());
        (title, Vec::from_iter(explained.map(|entry| (entry.keys(), entry.help))))
    });
    let mouse = ("Mouse", MOUSE.map(|(action, help)| (action.to_owned(), help)).into());
    let groups = [mouse, run, tools, edit, view, files];
    ui.spacing_mut().interact_size.y = 0.0;
    ui.columns(columns, |uis| {
        for (index, (ui, groups)) in uis.iter_mut().zip(groups.chunks(groups.len() / columns)).enumerate() {
            egui::Grid::new(index).spacing([10.0, 3.0]).min_col_width(110.0).show(ui, |ui| {
                for (title, rows) in groups {
                    ui.label(
                        RichText::new(*title).size(14.5).line_height(Some(26.0)).color(ui.visuals().hyperlink_color),
                    );
                    ui.end_row();
                    for (keys, help) in rows {
                        ui.strong(keys);
                        ui.label(*help);
                        ui.end_row();
                    }
                }
            });
        }
    });
}
