//! The population graph.

use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use num_traits::FromPrimitive;
use teralife::{Count, roughly};

use crate::app::desk::Desk;
use crate::app::widgets::{briefly, colour32, round_step, rounded};

/// Where a point of the graph lies in `area`, whose axes reach `extent`.
fn position(area: Rect, extent: [f64; 2], [elapsed, population]: [f64; 2]) -> Pos2 {
    area.lerp_inside([(elapsed / extent[0].max(1.0)) as f32, 1.0 - (population / extent[1].max(1.0)) as f32])
}

/// Through every `step`th point.
fn line(desk: &Desk, ui: &Ui, area: Rect, extent: [f64; 2], step: usize) {
    let stroke = Stroke::new(1.3, colour32(desk.preferences.theme.alive));
    let points = Vec::from_iter(desk.graph.points.iter().step_by(step).map(|&point| position(area, extent, point)));
    // Segments, because a path's sharp corners would grow spikes.
    points.windows(2).for_each(|pair| _ = ui.painter().line_segment([pair[0], pair[1]], stroke));
}

pub fn sparkline(desk: &Desk, ui: &mut Ui, size: Vec2) {
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    line(desk, ui, area.shrink(1.0), desk.graph.extent(), 1 + desk.graph.points.len() / size.x as usize);
}

pub fn with_axes(desk: &Desk, ui: &mut Ui) {
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), 190.0), Sense::hover());
    let area = Rect::from_min_max(whole.min + vec2(40.0, 8.0), whole.max - vec2(12.0, 32.0));
    let (graph, painter, visuals) = (&desk.graph, ui.painter(), ui.visuals());
    let [span, highest] = graph.extent();
    let (start, extent) = (roughly(&graph.start), [span, 1.05 * highest]);
    let write = |place: Pos2, anchor: Align2, text: String| {
        painter.text(place, anchor, text, FontId::proportional(10.5), visuals.text_color());
    };
    let (faint, firm) = (visuals.widgets.noninteractive.bg_stroke, Stroke::new(1.0, visuals.weak_text_color()));
    painter.rect_filled(area, 0, visuals.extreme_bg_color);
    for population in ticks(0.0, extent[1]) {
        let y = position(area, extent, [0.0, population]).y;
        painter.hline(area.x_range(), y, faint);
        write(pos2(area.left() - 5.0, y), Align2::RIGHT_CENTER, abridged(population));
    }
    // Far from generation 0, only the generations since the start differ enough to tell ticks apart.
    let base = if start > 10.0 * span.max(1.0) { 0.0 } else { start };
    for generation in ticks(base, span) {
        let x = position(area, extent, [generation - base, 0.0]).x;
        painter.vline(x, area.y_range(), faint);
        write(pos2(x, area.bottom() + 3.0), Align2::CENTER_TOP, abridged(generation));
    }
    let title =
        if base == start { "Generation".into() } else { format!("Generations after {}", briefly(&graph.start)) };
    write(pos2(area.center().x, whole.bottom()), Align2::CENTER_BOTTOM, title);
    painter.line(vec![area.left_top(), area.left_bottom(), area.right_bottom()], firm);
    line(desk, ui, area, extent, 1);

    let generation_at = |elapsed: f64| briefly(&graph.start + Count::from_f64(elapsed).unwrap_or_default());
    let distance = |point: [f64; 2], pointer: Pos2| (position(area, extent, point).x - pointer.x).abs();
    let nearest =
        |pointer| graph.points.iter().copied().min_by(|&a, &b| distance(a, pointer).total_cmp(&distance(b, pointer)));
    if let Some(point) = response.hover_pos().and_then(nearest) {
        painter.circle_filled(position(area, extent, point), 3.0, visuals.strong_text_color());
        response.on_hover_text_at_pointer(format!("{} at generation {}", rounded(point[1]), generation_at(point[0])));
    }
    ui.label(format!(
        "Up to {} cells in generations {} to {}",
        rounded(highest),
        generation_at(0.0),
        generation_at(span)
    ));
}

/// A few round whole numbers from `start` on, within `span`.
fn ticks(start: f64, span: f64) -> impl Iterator<Item = f64> {
    let step = round_step(span.max(2.0) / 2.0);
    let first = (start / step).ceil();
    (0..6).map(move |index| (first + f64::from(index)) * step).take_while(move |&tick| tick <= start + span)
}

/// Such as 500, 20k or 1.5M.
fn abridged(number: f64) -> String {
    match number {
        ..1e3 => number.to_string(),
        ..1e6 => format!("{}k", number / 1e3),
        ..1e9 => format!("{}M", number / 1e6),
        _ => rounded(number),
    }
}
