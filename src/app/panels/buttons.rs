//! Buttons for commands.

use egui::Ui;

use crate::app::command::Command;
use crate::app::desk::Desk;

pub fn button(desk: &mut Desk, ui: &mut Ui, command: Command) {
    let enabled = match command {
        Command::Undo => desk.status.can_undo,
        Command::Redo => desk.status.can_redo,
        Command::Cut | Command::RandomFill => desk.selection.is_some(),
        Command::Transform(_) | Command::Cancel => desk.selection.is_some() || desk.floating.is_some(),
        _ => true,
    };
    let (label, selected) = match command {
        Command::PlayOrPause if desk.status.playing => ("Pause", true),
        Command::Record if desk.is_recording => ("Stop recording", true),
        Command::GridLines => (command.entry().label, desk.look.grid_lines),
        _ => (command.entry().label, command == Command::PlayOrPause),
    };
    // Play and Pause take the same room, so that nothing beside them moves.
    let width = if command == Command::PlayOrPause { 56.0 } else { 0.0 };
    let widget = egui::Button::new((egui::Atom::grow(), label, egui::Atom::grow()))
        .gap(0.0)
        .selected(selected)
        .min_size(egui::vec2(width, 0.0));
    let response = ui.add_enabled(enabled, widget.wrap_mode(egui::TextWrapMode::Extend));
    if response.on_hover_text(format!("{}  ({})", command.entry().help, command.entry().keys())).clicked() {
        desk.command(command);
    }
}

pub fn buttons(desk: &mut Desk, ui: &mut Ui, commands: &[Command]) {
    ui.horizontal_wrapped(|ui| commands.iter().for_each(|&command| button(desk, ui, command)));
}
