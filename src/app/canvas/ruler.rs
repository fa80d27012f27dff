//! The scale, as a bar in the corner of the world.

use egui::{Rect, Stroke, Ui, pos2, vec2};

use crate::app::view::View;
use crate::app::widgets::{announce, round_step, rounded};

/// In points. The bar is longer only if one cell is.
const LONGEST_BAR: f64 = 120.0;

pub fn show(view: &View, ui: &Ui) {
    let cells = round_step(LONGEST_BAR / view.cell_points()).max(1.0);
    let (length, scale) = ((cells * view.cell_points()) as f32, view.camera.scale());
    let ratio = if scale >= 1.0 { format!("{}:1", rounded(scale)) } else { format!("1:{}", rounded(scale.recip())) };
    let text = format!("{} cell{}  ·  {ratio}", rounded(cells), if cells == 1.0 { "" } else { "s" });
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let galley = painter.layout_no_wrap(text.clone(), egui::FontId::proportional(11.5), visuals.text_color());
    let size = vec2(length.max(galley.size().x) + 16.0, galley.size().y + 17.0);
    let area = Rect::from_min_size(ui.max_rect().right_bottom() - size - vec2(10.0, 10.0), size);
    painter.rect_filled(area, 6, visuals.panel_fill.gamma_multiply(0.92));
    let (left, right, bottom) = (area.center().x - length / 2.0, area.center().x + length / 2.0, area.bottom() - 6.0);
    let bar = [pos2(left, bottom - 4.0), pos2(left, bottom), pos2(right, bottom), pos2(right, bottom - 4.0)];
    painter.line(bar.into(), Stroke::new(1.5, visuals.strong_text_color()));
    painter.galley(area.center_top() + vec2(-galley.size().x / 2.0, 4.0), galley, visuals.text_color());
    announce(ui, area, &text);
}
