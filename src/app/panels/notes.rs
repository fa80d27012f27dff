//! The pattern's name, author and comments.

use egui::{TextEdit, Ui};
use teralife::Credits;

use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::widgets::heading;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "About this pattern");
    ui.weak("These are saved with it, and copied with it when nothing is selected.");
    let mut is_changed = false;
    for (label, text) in ["Name", "Author", "Comments"].into_iter().zip(&mut desk.forms.credits) {
        let field =
            if label == "Comments" { TextEdit::multiline(text).desired_rows(12) } else { TextEdit::singleline(text) };
        let label = ui.label(label).id;
        is_changed |= ui
            .add(field.desired_width(f32::INFINITY).margin(egui::Margin::symmetric(6, 4)))
            .labelled_by(label)
            .changed();
    }
    if is_changed {
        let [name, author, comments] = &desk.forms.credits;
        let [name, author] = [name, author].map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
        let comments = comments.trim_end().lines().map(str::to_owned).collect();
        desk.request(Request::SetCredits(Credits { name, author, comments }));
    }
}
