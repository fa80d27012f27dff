//! What appears over the world: messages, help and questions.

use std::time::Instant;

use egui::{Context, Modal, RichText, Ui};

use crate::app::command::GROUPS;
use crate::app::desk::{Desk, Dialog};
use crate::app::file_dialog::Choice;
use crate::app::messages::Request;

const MOUSE: [(&str, &str); 5] = [
    ("Click or drag", "Pause, and draw or erase"),
    ("Shift+drag", "Select"),
    ("Right drag, arrows", "Pan"),
    ("Wheel, pinch", "Zoom"),
    ("Drop a file", "Open it"),
];

pub fn messages(desk: &mut Desk, ui: &mut Ui) {
    let now = Instant::now();
    desk.messages.retain(|message| message.until > now);
    if let Some(soonest) = desk.messages.iter().map(|message| message.until).min() {
        ui.request_repaint_after(soonest - now);
    }
    let hint =
        desk.floating.as_ref().map(|_| ("Click to place.  > < X Y turn it, Shift keeps it, Escape cancels.", false));
    let room = ui.available_rect_before_wrap();
    let mut bottom = room.left_bottom() + egui::vec2(10.0, -10.0);
    // Painted rather than laid out, so that they never take a click away from the world.
    for (text, is_failure) in desk.messages.iter().rev().map(|message| (&*message.text, message.is_failure)).chain(hint)
    {
        let visuals = ui.visuals();
        let (colour, padding) = (visuals.strong_text_color(), egui::vec2(10.0, 7.0));
        let galley = ui.painter().layout(
            text.to_owned(),
            egui::FontId::proportional(13.5),
            colour,
            (room.width() - 40.0).clamp(40.0, 640.0),
        );
        let size = galley.size() + 2.0 * padding;
        let area = egui::Rect::from_min_size(bottom - egui::vec2(0.0, size.y), size);
        let stroke = if is_failure { egui::Stroke::new(1.5, visuals.error_fg_color) } else { visuals.window_stroke };
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.scope_id().with("messages")));
        painter.rect(area, 6, visuals.window_fill, stroke, egui::StrokeKind::Inside);
        painter.galley(area.min + padding, galley, colour);
        ui.interact(area, ui.scope_id().with(text), egui::Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
        bottom.y -= size.y + 6.0;
    }
}

pub fn show(desk: &mut Desk, context: &Context) {
    let Some(mut dialog) = desk.dialog.take() else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16).corner_radius(8);
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let modal = Modal::new(id).frame(frame).show(context, |ui| match &mut dialog {
        Dialog::Help => help(ui),
        Dialog::UnsavedWork => super::unsaved::question(desk, ui),
        Dialog::File(files) => match files.show(ui, &desk.status) {
            Some(Choice::Open(path)) => {
                desk.open(path);
                ui.close();
            }
            Some(Choice::Save(path)) => {
                desk.quits_after_saving = files.then_quit;
                desk.file = Some(path.clone());
                desk.request(Request::Save(path));
                ui.close();
            }
            None => {}
        },
    });
    if !modal.should_close() {
        desk.dialog = Some(dialog);
    }
}

fn help(ui: &mut Ui) {
    let room = ui.content_rect().size() - egui::vec2(60.0, 130.0);
    ui.heading("Conway's Game of Life");
    ui.set_max_width(room.x.clamp(60.0, 760.0));
    ui.label(
        "A live cell with two or three live neighbours lives on. A dead cell with three comes alive. All others die.",
    );
    let group = |index: usize| {
        let (title, entries) = GROUPS[index];
        (
            title,
            entries
                .iter()
                .filter(|entry| !entry.help.is_empty())
                .map(|entry| (entry.keys(), entry.help))
                .collect::<Vec<_>>(),
        )
    };
    let mouse = ("Mouse", MOUSE.map(|(action, help)| (action.to_owned(), help)).into());
    let columns = [vec![mouse, group(0), group(3)], vec![group(1), group(2)]];
    egui::ScrollArea::both().max_height(room.y.max(20.0)).min_scrolled_height(room.y.max(20.0)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.spacing_mut().item_spacing.x = 28.0;
        let layout = if room.x >= 740.0 {
            egui::Layout::left_to_right(egui::Align::Min)
        } else {
            egui::Layout::top_down(egui::Align::Min)
        };
        ui.with_layout(layout, |ui| {
            for (index, groups) in columns.into_iter().enumerate() {
                egui::Grid::new(index).spacing([14.0, 3.0]).min_col_width(110.0).show(ui, |ui| {
                    for (title, rows) in groups {
                        ui.label(
                            RichText::new(title).size(14.5).line_height(Some(26.0)).color(ui.visuals().hyperlink_color),
                        );
                        ui.end_row();
                        for (keys, help) in rows {
                            ui.strong(keys);
                            ui.label(help);
                            ui.end_row();
                        }
                    }
                });
            }
        });
    });
}
