//! The toolbar at the top and the status bar at the bottom.

use egui::{Align, Layout, RichText, Ui};

use super::{Tab, button, graph, grouped};
use crate::app::command::Command;
use crate::app::workbench::{SPEEDS, Workbench};

/// From this width, in points, the toolbar fits on one line.
const ROOMY: f32 = 960.0;

pub fn toolbar(bench: &mut Workbench, ui: &mut Ui) {
    let is_roomy = ui.available_width() >= ROOMY;
    ui.horizontal_wrapped(|ui| {
        for command in [Command::PlayOrPause, Command::StepBack, Command::Step, Command::Reset] {
            button(bench, ui, command);
        }
        speed(bench, ui);
        for command in [Command::NewSoup, Command::Open, Command::Save, Command::Fit] {
            button(bench, ui, command);
        }
        if bench.is_recording {
            button(bench, ui, Command::Record);
        }
        let mut tabs = [Tab::World, Tab::Patterns, Tab::Edit, Tab::View, Tab::Measure];
        if is_roomy {
            tabs.reverse();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                button(bench, ui, Command::Help);
                tabs.into_iter().for_each(|tab| tab_button(bench, ui, tab));
            });
        } else {
            tabs.into_iter().for_each(|tab| tab_button(bench, ui, tab));
            button(bench, ui, Command::Help);
        }
    });
}

fn tab_button(bench: &mut Workbench, ui: &mut Ui, tab: Tab) {
    let button = egui::Button::selectable(bench.tab == Some(tab), format!("{tab:?}"));
    if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        bench.tab = Some(tab).filter(|&tab| bench.tab != Some(tab));
    }
}

fn speed(bench: &mut Workbench, ui: &mut Ui) {
    let mut index = SPEEDS.iter().position(|&speed| speed >= bench.speed).unwrap_or(0);
    ui.add_space(6.0);
    let slider = ui.add(egui::Slider::new(&mut index, 0..=SPEEDS.len() - 1).show_value(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, index as f64, "Speed"));
    if slider.on_hover_text("Generations a second  (+, -)").changed() {
        bench.set_speed(SPEEDS[index]);
    }
    let text = if bench.speed.is_finite() { format!("{} gen/s", rounded(bench.speed)) } else { "max speed".into() };
    ui.allocate_ui_with_layout(egui::vec2(84.0, 20.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(84.0);
        ui.label(text);
    });
}

fn rounded(rate: f64) -> String {
    if rate < 9.95 { format!("{}", (rate * 100.0).round() / 100.0) } else { grouped(rate.round() as u64) }
}

pub fn status(bench: &mut Workbench, ui: &mut Ui) {
    let status = &bench.status;
    let world =
        status.topology.bounds().map_or("open plane".into(), |grid| format!("{} × {}", grid.width(), grid.height()));
    let rule: String = status.rule.to_string().chars().take(28).collect();
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        // Fixed widths keep changing numbers from shaking the rest.
        let field = |ui: &mut Ui, width: f32, text: RichText| {
            let used = ui.label(text).rect.width();
            ui.add_space((width - used).rem_euclid(if used > width { 24.0 } else { f32::MAX }));
        };
        field(ui, 124.0, RichText::new(format!("Generation {}", grouped(status.generation))).strong());
        field(ui, 124.0, RichText::new(format!("Population {}", grouped(status.population))).strong());
        if ui.available_width() > 420.0 {
            graph::sparkline(bench, ui, egui::vec2(110.0, 16.0));
            ui.add_space(8.0);
        }
        field(
            ui,
            90.0,
            if status.playing { format!("{} gen/s", rounded(status.rate)).into() } else { "paused".into() },
        );
        if let Some(cell) = bench.pointer.map(|pixel| bench.view.camera.cell_under(pixel)) {
            field(ui, 96.0, format!("x {}  y {}", cell.x, cell.y).into());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(format!("{rule}  ·  {world}  ·  {}", status.device)).truncate());
        });
    });
}
