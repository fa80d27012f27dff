//! Buttons for commands.

use egui::{Response, Sense, Ui, Vec2, vec2};

use crate::app::command::Command;
use crate::app::desk::Desk;
use crate::app::icons::{self, Icon};

const ICON: f32 = 16.0;

/// Where an icon's label shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Caption {
    Hidden,
    Beside,
    Below,
}

fn is_enabled(desk: &Desk, command: Command) -> bool {
    match command {
        Command::Undo => desk.status.can_undo,
        Command::Redo => desk.status.can_redo,
        Command::Cut | Command::RandomFill => desk.selection.is_some(),
        Command::Transform(_) | Command::Advance | Command::Cancel => {
            desk.selection.is_some() || desk.floating.is_some()
        }
        _ => true,
    }
}

/// Its label, and whether it is lit.
fn face(desk: &Desk, command: Command) -> (&'static str, bool) {
    let label = command.entry().label;
    match command {
        Command::PlayOrPause => (if desk.status.playing { "Pause" } else { label }, true),
        Command::Record if desk.is_recording => ("Stop recording", true),
        Command::Panels if !desk.shows_panels => ("Show panels", false),
        Command::Tool(tool) => (label, tool == desk.tool),
        Command::Follow => (label, desk.view.is_following()),
        Command::Counts => (label, desk.wants_counts),
        _ => (label, false),
    }
}

fn answer(desk: &mut Desk, command: Command, response: Response) {
    let (help, keys) = (command.entry().help, command.entry().keys());
    if response.on_hover_text(if keys.is_empty() { help.into() } else { format!("{help}  ({keys})") }).clicked() {
        desk.command(command);
    }
}

pub fn button(desk: &mut Desk, ui: &mut Ui, command: Command) {
    let (label, is_lit) = face(desk, command);
    let widget = egui::Button::new(label).selected(is_lit).wrap_mode(egui::TextWrapMode::Extend);
    let response = ui.add_enabled(is_enabled(desk, command), widget);
    answer(desk, command, response);
}

/// It is at least as large as `size`.
pub fn icon_button(desk: &mut Desk, ui: &mut Ui, (command, icon): (Command, Icon), caption: Caption, size: Vec2) {
    let response = icon_with_label(ui, icon, face(desk, command), caption, size);
    answer(desk, command, response);
}

/// Flat until it is lit or pointed at. Screen readers get the label even where it is hidden.
pub fn icon_with_label(
    ui: &mut Ui,
    icon: Icon,
    (label, is_lit): (&str, bool),
    caption: Caption,
    size: Vec2,
) -> Response {
    let font = egui::FontId::proportional(if caption == Caption::Below { 10.5 } else { 13.0 });
    let text = ui.painter().layout_no_wrap(label.into(), font, egui::Color32::PLACEHOLDER);
    let side = if caption == Caption::Beside { ICON } else { (size.min_elem() * 0.6).clamp(ICON, 20.0).round() };
    let contents = match caption {
        Caption::Hidden => Vec2::splat(side),
        Caption::Beside => vec2(side + 5.0 + text.size().x, side),
        Caption::Below => vec2(side, side + 2.0 + text.size().y),
    };
    let least = if caption == Caption::Below { vec2(text.size().x, contents.y) } else { contents + vec2(14.0, 0.0) };
    let (area, response) = ui.allocate_exact_size(size.max(least), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_lit, label));
    let (painter, style) = (ui.painter(), ui.style().interact_selectable(&response, is_lit));
    if is_lit || response.hovered() {
        painter.rect_filled(area, 6, style.weak_bg_fill);
    }
    let picture = egui::Rect::from_min_size((area.center() - contents / 2.0).round(), Vec2::splat(side));
    icons::paint(painter, icon, picture, style.text_color());
    match caption {
        Caption::Hidden => {}
        Caption::Beside => {
            painter.galley(picture.right_center() + vec2(5.0, -text.size().y / 2.0), text, style.text_color())
        }
        Caption::Below => {
            painter.galley(picture.center_bottom() + vec2(-text.size().x / 2.0, 2.0), text, style.text_color())
        }
    }
    response
}

pub fn buttons(desk: &mut Desk, ui: &mut Ui, commands: &[Command]) {
    ui.horizontal_wrapped(|ui| commands.iter().for_each(|&command| button(desk, ui, command)));
}
