//! Messages, in the corner of the world.

use egui::Ui;
use web_time::Instant;

use crate::app::desk::Desk;
use crate::app::remarks::{Remark, Tone};
use crate::app::widgets::announce;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    let (now, remarks) = (Instant::now(), &mut desk.remarks.0);
    remarks.retain(|remark| remark.until() > now);
    if let Some(soonest) = remarks.iter().map(Remark::until).min() {
        ui.request_repaint_after(soonest - now);
    }
    let (room, visuals, padding) = (ui.available_rect_before_wrap(), ui.visuals(), egui::vec2(10.0, 7.0));
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.scope_id().with("remarks")));
    let mut bottom = room.left_bottom() + egui::vec2(10.0, -10.0);
    for Remark { text, tone, .. } in remarks.iter().rev() {
        let (colour, width) = (visuals.strong_text_color(), (room.width() - 40.0).clamp(40.0, 640.0));
        let galley = painter.layout(text.clone(), egui::FontId::proportional(13.5), colour, width);
        let size = galley.size() + 2.0 * padding;
        let area = egui::Rect::from_min_size(bottom - egui::vec2(0.0, size.y), size);
        let stroke = if *tone == Tone::Failure { (1.5, visuals.error_fg_color).into() } else { visuals.window_stroke };
        painter.rect(area, 6, visuals.window_fill, stroke, egui::StrokeKind::Inside);
        painter.galley(area.min + padding, galley, colour);
        announce(ui, area, text);
        bottom.y -= size.y + 6.0;
    }
}
