//! A row of a list to click, with a thumbnail, a name and a line about it.

use egui::{Align2, FontId, Response, Sense, Ui, Vec2, vec2};
use teralife::census::Object;
use teralife::{Bitmap, Rule, Theme};

use crate::app::widgets::{colour32, in_full};

const THUMBNAIL: f32 = 44.0;

/// What a card shows. It is asked for only while the card is in view.
pub struct Face {
    pub cells: Bitmap,
    pub rule: Rule,
    pub about: String,
    /// Shown to the right of the name.
    pub figure: String,
}

pub fn of_object(ui: &mut Ui, object: &Object, count: u64, rule: Rule, theme: Theme) -> Response {
    let about = || object.describe();
    let face = || Face { cells: object.cells().unwrap_or_default(), rule, about: about(), figure: in_full(count) };
    show(ui, object.label(), theme, face).on_hover_text(&object.apgcode)
}

pub fn show(ui: &mut Ui, name: &str, theme: Theme, face: impl FnOnce() -> Face) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), THUMBNAIL + 8.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    if !ui.is_rect_visible(area) {
        return response;
    }
    let (painter, visuals, face) = (ui.painter(), ui.visuals(), face());
    if response.hovered() {
        painter.rect_filled(area, 5, visuals.widgets.inactive.bg_fill);
    }
    let picture = egui::Rect::from_min_size(area.min + Vec2::splat(4.0), Vec2::splat(THUMBNAIL));
    thumbnail(ui, picture, &face, theme);
    let (start, end) = (picture.right_center() + vec2(8.0, 0.0), area.right_center() - vec2(12.0, 0.0));
    let (large, strong) = (FontId::proportional(13.5), visuals.strong_text_color());
    let figure = painter.text(end, Align2::RIGHT_BOTTOM, face.figure, large.clone(), visuals.text_color());
    let mut title = egui::text::LayoutJob::simple_singleline(name.into(), large, strong);
    title.wrap = egui::text::TextWrapping::truncate_at_width(figure.left() - 6.0 - start.x);
    let title = painter.layout_job(title);
    painter.galley(start - vec2(0.0, title.size().y), title, strong);
    painter.text(
        start + vec2(0.0, 2.0),
        Align2::LEFT_TOP,
        face.about,
        FontId::proportional(10.5),
        visuals.text_color(),
    );
    response
}

fn thumbnail(ui: &Ui, picture: egui::Rect, face: &Face, theme: Theme) {
    let (painter, palette) = (ui.painter_at(picture), theme.palette(&face.rule));
    painter.rect_filled(picture, 4, colour32(palette[0]));
    let Some(bounds) = face.cells.bounds() else {
        painter.text(picture.center(), Align2::CENTER_CENTER, "∞", FontId::proportional(24.0), colour32(palette[1]));
        return;
    };
    let extent = vec2(bounds.width() as f32, bounds.height() as f32);
    let pixel = ui.pixels_per_point().recip();
    let fitting = ((THUMBNAIL - 6.0) / extent.max_elem()).min(7.0);
    let side = (fitting / pixel).floor().max(1.0) * pixel;
    // A mesh, because shapes one pixel wide are smoothed away.
    let mut cells = egui::Mesh::default();
    for (cell, state) in face.cells.to_cells() {
        let offset = vec2((cell.x - bounds.min.x) as f32, (cell.y - bounds.min.y) as f32) - extent / 2.0;
        let corner = ((picture.center() + offset * side.min(fitting)) / pixel).round() * pixel;
        cells.add_colored_rect(
            egui::Rect::from_min_size(corner, Vec2::splat(side)),
            colour32(palette[usize::from(state)]),
        );
    }
    painter.add(cells);
}
