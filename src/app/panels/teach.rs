//! Explaining a rule: its tab, and the legend under the world.

use egui::{RichText, Sense, Ui, vec2};
use teralife::{Edges, Forecast, Size, Topology};

use super::buttons::buttons;
use super::view::grid_lines;
use crate::app::canvas::marks;
use crate::app::command::Command;
use crate::app::desk::Desk;
use crate::app::lesson::{Fate, Lesson, title_of};
use crate::app::messages::Request;
use crate::app::widgets::{colour32, heading};
use crate::choices::Speed;

const BOARD: [u64; 2] = [12, 8];
/// Slow enough to follow each generation.
const BOARD_SPEED: Speed = Speed::PerSecond(1.0);

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "See why");
    ui.label("Each cell counts its live neighbours, and a sign tells what that will do to it.");
    buttons(desk, ui, &[Command::Counts]);
    heading(ui, &format!("The rule: {}", title_of(desk.status.rule)));
    toggles(desk, ui);
    heading(ui, "A small board");
    ui.horizontal_wrapped(|ui| {
        for (edges, label) in [(Edges::Dead, "Empty 12 × 8"), (Edges::Wrap, "Wrapping 12 × 8")] {
            if let (true, Ok(size)) = (ui.button(label).clicked(), Size::new(BOARD[0], BOARD[1])) {
                desk.start_empty(Topology::Grid(size, edges));
                desk.wants_counts = true;
                if desk.speed > BOARD_SPEED {
                    desk.set_speed(BOARD_SPEED);
                }
            }
        }
    });
    heading(ui, "Grid lines");
    grid_lines(desk, ui);
    heading(ui, "From across a room");
    buttons(desk, ui, &[Command::InterfaceZoom(-1), Command::InterfaceZoom(1), Command::FullScreen]);
}

/// A row of counts for birth, and one for survival.
fn toggles(desk: &mut Desk, ui: &mut Ui) {
    let rule = desk.status.rule;
    let Some(conditions) = rule.conditions().filter(|_| rule.suits_hashlife()) else {
        return drop(
            ui.label("Only a rule that counts its nearest neighbours has toggles. The World tab has such rules."),
        );
    };
    for (is_alive, verb, runs) in [(false, "Born", conditions.birth), (true, "Survives", conditions.survival)] {
        ui.label(format!("{verb} with so many live neighbours"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for count in 0..=conditions.neighbours {
                let is_on = runs.iter().any(|run| run.contains(&count));
                let toggle = ui.add_sized(
                    [26.0, 30.0],
                    egui::Button::new(RichText::new(count.to_string()).size(15.0)).selected(is_on),
                );
                toggle.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::Button, true, is_on, format!("{verb} with {count}"))
                });
                match toggle.clicked().then(|| rule.with_opposite_outcome(is_alive, count)) {
                    Some(Ok(rule)) => desk.request(Request::SetRule(rule, None)),
                    Some(Err(error)) => desk.complain(error),
                    None => {}
                }
            }
        });
    }
}

pub fn legend(desk: &Desk, ui: &mut Ui) {
    let (rule, lesson) = (desk.status.rule, Lesson::of(desk.status.rule));
    let theme = desk.preferences.theme.for_rule(&rule);
    // As large as the width allows, since it is for the back of a room.
    let columns = if ui.available_width() >= 520.0 { 2 } else { 1 };
    let text_size = (ui.available_width() / columns as f32 / 27.0).clamp(12.0, 26.0).round();
    for row in lesson.clauses.chunks(columns) {
        ui.columns(columns, |uis| {
            for (ui, (fate, text)) in uis.iter_mut().zip(row) {
                ui.horizontal(|ui| {
                    let (cell, _) = ui.allocate_exact_size(vec2(1.7, 1.7) * text_size, Sense::hover());
                    let is_alive = *fate != Fate::Born;
                    ui.painter().rect_filled(cell, 2, colour32(if is_alive { theme.alive } else { theme.dead }));
                    marks::paint(ui.painter(), cell.center(), cell.width(), Some(*fate), None, theme);
                    ui.add(egui::Label::new(RichText::new(text).size(text_size).strong()).wrap());
                });
            }
        });
    }
    let obstacle = match desk.can_show_counts() {
        true => None,
        false if rule.range() > Forecast::LONGEST_RANGE => Some("This rule reaches too far for counts to be shown."),
        false => Some("Zoom in to see the counts."),
    };
    if let Some(text) =
        lesson.note.into_iter().chain(obstacle.map(String::from)).reduce(|text, next| format!("{text} {next}"))
    {
        ui.label(RichText::new(text).size((0.75 * text_size).round().max(12.0)));
    }
}
