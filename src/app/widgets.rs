//! Small parts that several panels share.

use egui::{Color32, Response, Ui};
use teralife::{BigRect, Colour, Count};

pub fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A text field that can be found by its `label`.
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let label = ui.label(label);
    let field =
        egui::TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(egui::Margin::symmetric(6, 4));
    ui.add(field).labelled_by(label.id)
}

pub fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A whole number with its digits in groups of three.
pub fn in_full(number: impl ToString) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join(","))
}

/// The same, or for a very long one its first digits, as in `1.234e30`.
pub fn briefly(number: impl ToString) -> String {
    const MOST_DIGITS: usize = 15;
    let text = number.to_string();
    teralife::abbreviated(&text, MOST_DIGITS).unwrap_or_else(|| in_full(text))
}

/// The same for a measurement, of which a few digits are enough.
pub fn rounded(number: f64) -> String {
    match number {
        ..9.95 => format!("{}", (number * 100.0).round() / 100.0),
        ..1e7 => in_full(number.round()),
        _ => format!("{number:.1e}").replace(".0e", "e"),
    }
}

/// The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no more than `most`.
pub fn round_step(most: f64) -> f64 {
    let power = 10f64.powf(most.log10().floor());
    power * [5.0, 2.0].into_iter().find(|factor| factor * power <= most).unwrap_or(1.0)
}

/// Such as "36 × 9".
pub fn sides_of(area: &BigRect) -> String {
    format!("{} × {}", briefly(area.size().x), briefly(area.size().y))
}

/// Such as "1,000 cells".
pub fn cells_in_words(count: &Count) -> String {
    format!("{} cell{}", briefly(count), if *count == 1u8.into() { "" } else { "s" })
}

/// Lets a screen reader find text that was painted, and so takes no click away from the world.
pub fn announce(ui: &Ui, area: egui::Rect, text: &str) {
    ui.interact(area, ui.scope_id().with(text), egui::Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
}

pub fn heading(ui: &mut Ui, text: &str) {
    if ui.cursor().top() > ui.min_rect().top() {
        ui.add_space(10.0);
    }
    ui.label(egui::RichText::new(text).strong().size(14.5));
}

/// For whatever floats over the world.
pub fn card_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::popup(ui.style()).corner_radius(9).shadow(egui::Shadow::NONE)
}
