//! The population graph.

use egui::{Pos2, Sense, Stroke, Ui, Vec2};

use super::{colour32, grouped};
use crate::app::workbench::Workbench;

/// The line alone. Returns the lowest and highest population in it.
pub fn sparkline(bench: &Workbench, ui: &mut Ui, size: Vec2) -> (u64, u64) {
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let populations = || bench.graph.iter().map(|&(_, population)| population);
    let (lowest, highest) = (populations().min().unwrap_or(0), populations().max().unwrap_or(0));
    if let (Some(&(first, _)), Some(&(last, _))) = (bench.graph.front(), bench.graph.back()) {
        let share =
            |value: u64, from: u64, to: u64| if to > from { (value - from) as f32 / (to - from) as f32 } else { 0.5 };
        let point = |&(generation, population): &(u64, u64)| -> Pos2 {
            area.shrink(1.0).lerp_inside([share(generation, first, last), 1.0 - share(population, lowest, highest)])
        };
        let points =
            bench.graph.iter().step_by(bench.graph.len().div_ceil(size.x.max(1.0) as usize)).map(point).collect();
        ui.painter().line(points, Stroke::new(1.3, colour32(bench.look.theme.alive)));
    }
    (lowest, highest)
}

pub fn with_scales(bench: &Workbench, ui: &mut Ui) {
    let frame = egui::Frame::canvas(ui.style()).inner_margin(6);
    let (lowest, highest) = frame.show(ui, |ui| sparkline(bench, ui, egui::vec2(ui.available_width(), 130.0))).inner;
    ui.label(format!("From {} to {} cells", grouped(lowest), grouped(highest)));
    if let (Some(&(first, _)), Some(&(last, _))) = (bench.graph.front(), bench.graph.back()) {
        ui.label(format!("in generations {} to {}", grouped(first), grouped(last)));
    }
}
