//! The status bar.

use egui::{Align, Layout, Response, RichText, Ui};
use teralife::{BigPoint, EngineName};

use super::graph;
use crate::app::desk::Desk;
use crate::app::lesson::title_of;
use crate::app::widgets::{briefly, cells_in_words, in_full, rounded, sides_of};

/// In points. In a narrower bar, a selection's figures take the place of the graph and the rate.
const ROOM_FOR_ALL: f32 = 1100.0;
const ROOM_FOR_GRAPH: f32 = 700.0;
const ROOM_FOR_RULE: f32 = 40.0;

pub fn show(desk: &Desk, ui: &mut Ui) {
    let (status, width) = (&desk.status, ui.available_width());
    let is_crowded = desk.selection.is_some() && width < ROOM_FOR_ALL;
    let place = |cell: &BigPoint| format!("x {}  y {}", briefly(&cell.x), briefly(&cell.y));
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        for (name, count) in [("Generation", &status.generation), ("Population", &status.population)] {
            field(ui, 118.0, RichText::new(format!("{name} {}", briefly(count))).strong())
                .on_hover_text(in_full(count));
        }
        if width >= ROOM_FOR_GRAPH && !is_crowded {
            graph::sparkline(desk, ui, egui::vec2(96.0, 16.0));
            ui.add_space(8.0);
        }
        if !is_crowded {
            field(
                ui,
                84.0,
                if status.playing { format!("{} gen/s", rounded(status.rate)).into() } else { "paused".into() },
            );
        }
        if let Some(area) = &desk.selection {
            let population =
                status.selected.as_ref().map_or(String::new(), |count| format!(": {}", cells_in_words(count)));
            let text = format!("Selected {} at {}{population}", sides_of(area), place(&area.min));
            field(ui, 240.0, RichText::new(text).strong());
        }
        if let Some(cell) = desk.pointed_cell().filter(|_| !is_crowded) {
            field(ui, 96.0, place(&cell).into());
        }
        if ui.available_width() < ROOM_FOR_RULE {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let world = match status.topology.sides() {
                [0, 0] => "open plane".into(),
                sides => sides.map(|side| if side == 0 { "endless".into() } else { in_full(side) }).join(" × "),
            };
            let engine = if status.engine == EngineName::HashLife { "HashLife" } else { "Tiles" };
            let text = format!("{}  ·  {world}  ·  {engine} on {}", title_of(status.rule), status.device);
            ui.add(egui::Label::new(text).truncate()).on_hover_text(format!(
                "{}{}",
                status.rule,
                status.topology.suffix()
            ));
        });
    });
}

/// Widths that change in steps keep changing numbers from shaking the rest.
fn field(ui: &mut Ui, width: f32, text: RichText) -> Response {
    let label = ui.label(text);
    let used = label.rect.width();
    ui.add_space(6.0 + (width - used).rem_euclid(if used > width { 24.0 } else { f32::MAX }));
    label
}
