//! The form for a new soup.

use egui::{DragValue, Ui};
use teralife::{Edges, Fill, Size, Soup};

use super::buttons::button;
use crate::app::command::Command;
use crate::app::desk::Desk;

const EDGES: [(Option<Edges>, &str); 6] = [
    (Some(Edges::Wrap), "Wrap"),
    (Some(Edges::Dead), "Dead"),
    (None, "None"),
    (Some(Edges::TwistedTopAndBottom), "Klein"),
    (Some(Edges::CrossSurface), "Cross"),
    (Some(Edges::Sphere), "Sphere"),
];

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    let forms = &mut desk.forms;
    ui.checkbox(&mut forms.covers_window, "As large as the window");
    egui::Grid::new("new world").num_columns(2).show(ui, |ui| {
        let label = ui.label("Size").id;
        ui.add_enabled_ui(!forms.covers_window, |ui| {
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut forms.size[0]).range(1..=Size::LIMIT).speed(8)).labelled_by(label);
                ui.label("×");
                ui.add(DragValue::new(&mut forms.size[1]).range(1..=Size::LIMIT).speed(8)).labelled_by(label);
            });
        });
        ui.end_row();

        for (label, row) in ["Edges", ""].into_iter().zip(EDGES.chunks(3)) {
            ui.label(label);
            ui.horizontal(|ui| {
                for &(edges, name) in row {
                    ui.selectable_value(&mut forms.soup.edges, edges, name);
                }
            });
            ui.end_row();
        }

        let (label, mut percent) = (ui.label("Density").id, forms.density() * 100.0);
        if ui.add(egui::Slider::new(&mut percent, 0.0..=100.0).max_decimals(1).suffix("%")).labelled_by(label).changed()
        {
            forms.soup.fill = Fill::Density(percent / 100.0);
        }
        ui.end_row();

        let label = ui.label("Seed").id;
        ui.horizontal(|ui| {
            // As text, because a number field goes through a float and would round a long seed.
            let mut seed = forms.soup.seed.to_string();
            let field =
                egui::TextEdit::singleline(&mut seed).desired_width(112.0).margin(egui::Margin::symmetric(6, 4));
            if ui.add(field).labelled_by(label).changed() {
                forms.soup.seed = if seed.is_empty() { 0 } else { seed.parse().unwrap_or(forms.soup.seed) };
            }
            if ui.button("Shuffle").clicked() {
                forms.soup.seed = Soup::draw_seed();
            }
        });
        ui.end_row();
    });
    ui.horizontal(|ui| {
        if ui.button("Create").clicked() {
            desk.start_soup(Soup { rule: desk.status.rule, ..desk.forms.soup }, desk.forms.size());
        }
        button(desk, ui, Command::OpenClipboard);
    });
}
