//! The toolbar at the top and the status bar at the bottom.

use egui::{Align, Layout, RichText, Ui};
use teralife::{Count, EngineName};

use super::buttons::button;
use super::graph;
use crate::app::command::Command;
use crate::app::desk::{Desk, Tab, speeds};
use crate::app::widgets::{briefly, in_full};
use crate::choices::Speed;

/// From this width, in points, the toolbar fits on one line.
const ROOMY: f32 = 1110.0;

pub fn toolbar(desk: &mut Desk, ui: &mut Ui) {
    let is_roomy = ui.available_width() >= ROOMY;
    ui.horizontal_wrapped(|ui| {
        for command in [Command::PlayOrPause, Command::StepBack, Command::Step, Command::Reset] {
            button(desk, ui, command);
        }
        speed(desk, ui);
        for command in [Command::NewSoup, Command::Open, Command::Save, Command::Fit] {
            button(desk, ui, command);
        }
        if desk.is_recording {
            button(desk, ui, Command::Record);
        }
        let mut tabs = [Tab::World, Tab::Patterns, Tab::Edit, Tab::View, Tab::Measure, Tab::Census, Tab::Search];
        if is_roomy {
            tabs.reverse();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                button(desk, ui, Command::Help);
                tabs.into_iter().for_each(|tab| tab_button(desk, ui, tab));
            });
        } else {
            tabs.into_iter().for_each(|tab| tab_button(desk, ui, tab));
            button(desk, ui, Command::Help);
        }
    });
}

fn tab_button(desk: &mut Desk, ui: &mut Ui, tab: Tab) {
    let button = egui::Button::selectable(desk.tab == Some(tab), format!("{tab:?}"));
    if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        desk.tab = Some(tab).filter(|&tab| desk.tab != Some(tab));
    }
}

fn speed(desk: &mut Desk, ui: &mut Ui) {
    let speeds = speeds();
    let mut index = speeds.iter().position(|&speed| speed >= desk.speed).unwrap_or(0);
    ui.add_space(6.0);
    let slider = ui.add(egui::Slider::new(&mut index, 0..=speeds.len() - 1).show_value(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, index as f64, "Speed"));
    if slider.on_hover_text("Generations a second  (+, -)").changed() {
        desk.set_speed(speeds[index]);
    }
    let text = match desk.speed {
        Speed::PerSecond(rate) => format!("{} gen/s", rounded(rate)),
        Speed::Max => "max speed".into(),
        Speed::Doubling => "doubling".into(),
    };
    ui.allocate_ui_with_layout(egui::vec2(84.0, 20.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(84.0);
        ui.label(text);
    });
}

fn rounded(rate: f64) -> String {
    match rate {
        ..9.95 => format!("{}", (rate * 100.0).round() / 100.0),
        ..1e7 => in_full(rate.round()),
        _ => format!("{rate:.1e}").replace(".0e", "e"),
    }
}

/// Pixels to cells, as on a map.
fn scale(pixels_per_cell: f64) -> String {
    if pixels_per_cell >= 1.0 {
        format!("{}:1", rounded(pixels_per_cell))
    } else {
        format!("1:{}", rounded(pixels_per_cell.recip()))
    }
}

pub fn status(desk: &mut Desk, ui: &mut Ui) {
    let status = &desk.status;
    let world = match status.topology.sides() {
        [0, 0] => "open plane".into(),
        sides => sides.map(|side| if side == 0 { "endless".into() } else { side.to_string() }).join(" × "),
    };
    let rule: String = status.rule.to_string().chars().take(28).collect();
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        // Fixed widths keep changing numbers from shaking the rest.
        let field = |ui: &mut Ui, width: f32, text: RichText| {
            let label = ui.label(text);
            let used = label.rect.width();
            ui.add_space((width - used).rem_euclid(if used > width { 24.0 } else { f32::MAX }));
            label
        };
        let count = |ui: &mut Ui, name: &str, count: &Count| {
            field(ui, 124.0, RichText::new(format!("{name} {}", briefly(count))).strong()).on_hover_text(in_full(count))
        };
        count(ui, "Generation", &status.generation);
        count(ui, "Population", &status.population);
        if ui.available_width() > 420.0 {
            graph::sparkline(desk, ui, egui::vec2(110.0, 16.0));
            ui.add_space(8.0);
        }
        field(
            ui,
            90.0,
            if status.playing { format!("{} gen/s", rounded(status.rate)).into() } else { "paused".into() },
        );
        field(ui, 72.0, format!("Scale {}", scale(desk.view.camera.scale())).into()).on_hover_text("Pixels to cells");
        if let Some(cell) = desk.pointer.map(|pixel| desk.view.camera.cell_under(pixel)) {
            field(ui, 96.0, format!("x {}  y {}", briefly(cell.x), briefly(cell.y)).into());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let engine = if status.engine == EngineName::HashLife { "HashLife" } else { "Tiles" };
            ui.add(egui::Label::new(format!("{rule}  ·  {world}  ·  {engine} on {}", status.device)).truncate());
        });
    });
}
