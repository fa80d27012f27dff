//! The population graph.

use egui::{Pos2, Sense, Stroke, Ui, Vec2};
use teralife::{Count, roughly};

use crate::app::desk::Desk;
use crate::app::widgets::{briefly, colour32};

/// The line alone. Returns the lowest and highest population in it.
pub fn sparkline(desk: &Desk, ui: &mut Ui, size: Vec2) -> (Count, Count) {
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let populations = || desk.graph.iter().map(|(_, population)| population);
    let (lowest, highest) =
        (populations().min().cloned().unwrap_or_default(), populations().max().cloned().unwrap_or_default());
    if let (Some((first, _)), Some((last, _))) = (desk.graph.front(), desk.graph.back()) {
        let share = |value: &Count, from: &Count, to: &Count| {
            if to > from { (roughly(&(value - from)) / roughly(&(to - from))) as f32 } else { 0.5 }
        };
        let point = |(generation, population): &(Count, Count)| -> Pos2 {
            area.shrink(1.0).lerp_inside([share(generation, first, last), 1.0 - share(population, &lowest, &highest)])
        };
        let points =
            desk.graph.iter().step_by(desk.graph.len().div_ceil(size.x.max(1.0) as usize)).map(point).collect();
        ui.painter().line(points, Stroke::new(1.3, colour32(desk.look.theme.alive)));
    }
    (lowest, highest)
}

pub fn with_scales(desk: &Desk, ui: &mut Ui) {
    let frame = egui::Frame::canvas(ui.style()).inner_margin(6);
    let (lowest, highest) = frame.show(ui, |ui| sparkline(desk, ui, egui::vec2(ui.available_width(), 130.0))).inner;
    ui.label(format!("From {} to {} cells", briefly(lowest), briefly(highest)));
    if let (Some((first, _)), Some((last, _))) = (desk.graph.front(), desk.graph.back()) {
        ui.label(format!("in generations {} to {}", briefly(first), briefly(last)));
    }
}
