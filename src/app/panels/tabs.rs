//! The side panel's tabs.

use egui::{DragValue, RichText, Ui};
use teralife::{BigRect, Edges, Fill, LIMIT_POWER, Size, Soup, THEMES, Transform, parse_count};

use super::buttons::{button, buttons};
use super::{census, gallery, graph, rules, search};
use crate::app::command::Command;
use crate::app::desk::{Desk, Tab};
use crate::app::messages::Request;
use crate::app::widgets::{briefly, colour32, text_field, was_entered};

const EDGES: [(Option<Edges>, &str); 6] = [
    (Some(Edges::Wrap), "Wrap"),
    (Some(Edges::Dead), "Dead"),
    (None, "None"),
    (Some(Edges::TwistedTopAndBottom), "Klein"),
    (Some(Edges::CrossSurface), "Cross"),
    (Some(Edges::Sphere), "Sphere"),
];

pub fn show(desk: &mut Desk, ui: &mut Ui, tab: Tab) {
    match tab {
        Tab::World => {
            heading(ui, "How cells live");
            rules::chooser(desk, ui);
            go_to(desk, ui);
            new_world(desk, ui);
            heading(ui, "Other kinds of life");
            rules::examples(desk, ui);
        }
        Tab::Patterns => gallery::show(desk, ui),
        Tab::Edit => edit(desk, ui),
        Tab::View => view(desk, ui),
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

fn heading(ui: &mut Ui, text: &str) {
    if ui.cursor().top() > ui.min_rect().top() {
        ui.add_space(10.0);
    }
    ui.label(RichText::new(text).strong().size(14.5));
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

fn new_world(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "New world");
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
    if ui.button("Create").clicked() {
        desk.start_soup(Soup { rule: desk.status.rule, ..desk.forms.soup }, desk.forms.size());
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
        Some(area) => ui.label(format!("{} cells", sides_of(area))),
        None => ui.label("Click or drag to draw. Hold Shift and drag to select."),
    };
    buttons(desk, ui, &[Command::SelectAll, Command::Cancel]);
    buttons(desk, ui, &[Command::Cut, Command::Copy, Command::Paste]);
    buttons(desk, ui, &[Command::Clear, Command::RandomFill]);
    heading(ui, "Turn");
    buttons(desk, ui, &[Transform::Anticlockwise, Transform::Clockwise].map(Command::Transform));
    buttons(desk, ui, &[Transform::FlipHorizontal, Transform::FlipVertical].map(Command::Transform));
}

fn view(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "Theme");
    for theme in THEMES {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(egui::vec2(84.0, 20.0), egui::Sense::hover());
            ui.painter().rect(swatch, 4, colour32(theme.dead), ui.visuals().window_stroke, egui::StrokeKind::Inside);
            for (index, colour) in [theme.newborn, theme.alive, theme.old, theme.trail].into_iter().enumerate() {
                let centre = swatch.left_center() + egui::vec2(15.0 + 18.0 * index as f32, 0.0);
                ui.painter().rect_filled(
                    egui::Rect::from_center_size(centre, egui::Vec2::splat(10.0)),
                    1,
                    colour32(colour),
                );
            }
            if ui.selectable_label(desk.look.theme.name == theme.name, theme.name).clicked() {
                desk.look.theme = *theme;
            }
        });
    }
    ui.horizontal(|ui| {
        let theme = &mut desk.look.theme;
        let (label, mut alive) = (ui.label("Live cells").id, theme.alive);
        if ui.color_edit_button_srgb(&mut alive.0).labelled_by(label).changed() {
            *theme = theme.with_alive(alive);
        }
        let label = ui.label("Dead cells").id;
        ui.color_edit_button_srgb(&mut theme.dead.0).labelled_by(label);
    });
    heading(ui, "Window");
    buttons(desk, ui, &[Command::ZoomIn, Command::ZoomOut, Command::GridLines, Command::FullScreen, Command::Panels]);
    heading(ui, "Pictures");
    buttons(desk, ui, &[Command::Screenshot]);
    ui.horizontal(|ui| {
        for (ending, name) in [("gif", "GIF"), ("png", "APNG"), ("mp4", "MP4"), ("webm", "WebM")] {
            ui.selectable_value(&mut desk.forms.recording_format, ending, name);
        }
    });
    if !desk.is_recording {
        button(desk, ui, Command::Record);
    }
}

fn measure(desk: &mut Desk, ui: &mut Ui) {
    heading(ui, "Population over time");
    graph::with_scales(desk, ui);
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

fn sides_of(area: &BigRect) -> String {
    format!("{} × {}", briefly(area.size().x), briefly(area.size().y))
}
