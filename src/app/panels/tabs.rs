//! The side panel's tabs.

use egui::Ui;
use teralife::{LIMIT_POWER, Transform, parse_count};

use super::buttons::buttons;
use super::{census, gallery, graph, new_world, notes, paste, rules, search, teach, view};
use crate::app::command::Command;
use crate::app::desk::{Desk, Tab};
use crate::app::messages::Request;
use crate::app::widgets::{heading, sides_of, text_field, was_entered};

pub fn show(desk: &mut Desk, ui: &mut Ui, tab: Tab) {
    match tab {
        Tab::World => {
            heading(ui, "How cells live");
            rules::chooser(desk, ui);
            go_to(desk, ui);
            heading(ui, "New world");
            new_world::show(desk, ui);
            heading(ui, "Other kinds of life");
            rules::examples(desk, ui);
        }
        Tab::Patterns => gallery::show(desk, ui),
        Tab::Edit => edit(desk, ui),
        Tab::Notes => notes::show(desk, ui),
        Tab::Teach => teach::show(desk, ui),
        Tab::View => view::show(desk, ui),
        Tab::Measure => measure(desk, ui),
        Tab::Census => {
            heading(ui, "What is here");
            census::show(desk, ui);
        }
        Tab::Search => {
            heading(ui, "Soup search");
            search::show(desk, ui);
        }
    }
}

fn go_to(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "Travel");
    let typed = |text: &str| parse_count(&text.replace([',', ' '], ""));
    ui.horizontal(|ui| {
        let entered =
            was_entered(&text_field(ui, "To generation", &mut desk.forms.generation, "1000, 1e18, 2^40", 116.0));
        let target = typed(&desk.forms.generation);
        if let (true, Ok(target)) =
            (ui.add_enabled(target.is_ok(), egui::Button::new("Go")).clicked() || entered, target)
        {
            desk.request(Request::GoTo(target));
        }
    });
    if !desk.forms.generation.is_empty() && typed(&desk.forms.generation).is_err() {
        ui.colored_label(ui.visuals().error_fg_color, format!("A generation is a whole number, up to 2^{LIMIT_POWER}"));
    }
}

fn edit(desk: &mut Desk, ui: &mut Ui) {
    if desk.status.rule.states() > 2 {
        heading(ui, "Draw in");
        rules::palette(desk, ui);
    }
    heading(ui, "Changes");
    buttons(desk, ui, &[Command::Undo, Command::Redo]);
    heading(ui, "Selection");
    match &desk.selection {
        Some(_) => ui.label("Drag it, or nudge it with the arrows."),
        None => ui.label("Drag with the Select tool, or with Shift."),
    };
    buttons(desk, ui, &[Command::SelectAll, Command::Cancel]);
    buttons(desk, ui, &[Command::Cut, Command::Copy, Command::Paste]);
    buttons(desk, ui, &[Command::Clear, Command::RandomFill, Command::Advance]);
    heading(ui, "Turn");
    buttons(desk, ui, &[Transform::Anticlockwise, Transform::Clockwise].map(Command::Transform));
    buttons(desk, ui, &[Transform::FlipHorizontal, Transform::FlipVertical].map(Command::Transform));
    if desk.floating.is_none() {
        heading(ui, "Paste mode");
        ui.horizontal(|ui| paste::modes(desk, ui));
    }
}

fn measure(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "Population over time");
    graph::with_axes(desk, ui);
    if let Some(bounds) = &desk.status.bounds {
        ui.label(format!("Now within {}", sides_of(bounds)));
    }
    heading(ui, "What is it?");
    ui.label("Tells what the selection or the whole world does: whether it oscillates, flies, fires or settles.");
    buttons(desk, ui, &[Command::Identify]);
    if let Some(text) = &desk.forms.identified {
        ui.strong(text);
    }
}
