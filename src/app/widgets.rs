//! Small parts that several panels share.

use egui::{Color32, Response, Ui};
use teralife::Colour;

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
    match text.split_at(usize::from(text.starts_with('-'))) {
        (sign, digits) if digits.len() > MOST_DIGITS => {
            format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
        }
        _ => in_full(text),
    }
}
