//! The built-in patterns, with thumbnails.

use egui::{Align2, FontId, Sense, Ui, Vec2, vec2};
use teralife::{BuiltIn, Overrides, Pattern, Theme};

use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::widgets::{colour32, text_field};

const THUMBNAIL: f32 = 44.0;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    let patterns = &mut desk.forms.gallery;
    if patterns.is_empty() {
        patterns.extend(
            BuiltIn::all().filter_map(|built_in| Some((built_in, built_in.pattern(Overrides::default()).ok()?))),
        );
    }
    ui.horizontal(|ui| text_field(ui, "Search", &mut desk.forms.search, "gun, period 2, c/4…", f32::INFINITY));
    ui.weak("Click one, then click the world to place it. Double-click to open it by itself.");
    let search = desk.forms.search.trim().to_lowercase();
    let matches = |(built_in, _): &&(BuiltIn, Pattern)| {
        format!("{} {}", built_in.name, built_in.about).to_lowercase().contains(&search)
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut picked = None;
    for (built_in, pattern) in patterns.iter().filter(matches) {
        let response = card(ui, built_in, pattern, desk.look.theme);
        if response.clicked() {
            picked = Some((pattern.clone(), response.double_clicked()));
        }
    }
    match picked {
        Some((pattern, true)) => {
            desk.floating = None;
            desk.request(Request::Load(Box::new(pattern.into())));
        }
        Some((pattern, false)) => desk.pick_up(pattern.into()),
        None => {}
    }
}

fn card(ui: &mut Ui, built_in: &BuiltIn, pattern: &Pattern, theme: Theme) -> egui::Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), THUMBNAIL + 8.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, built_in.name));
    let (Some(bounds), true) = (pattern.cells.bounds(), ui.is_rect_visible(area)) else { return response };
    let (painter, visuals, palette) = (ui.painter(), ui.visuals(), theme.palette(&pattern.rule));
    if response.hovered() {
        painter.rect_filled(area, 5, visuals.widgets.inactive.bg_fill);
    }
    let picture = egui::Rect::from_min_size(area.min + Vec2::splat(4.0), Vec2::splat(THUMBNAIL));
    painter.rect_filled(picture, 4, colour32(palette[0]));
    let extent = vec2(bounds.width() as f32, bounds.height() as f32);
    let pixel = ui.pixels_per_point().recip();
    let side = (((THUMBNAIL - 6.0) / extent.max_elem()).min(7.0) / pixel).floor().max(1.0) * pixel;
    // A mesh, because shapes one pixel wide are smoothed away.
    let mut cells = egui::Mesh::default();
    for (cell, state) in pattern.cells.to_cells() {
        let offset = vec2((cell.x - bounds.min.x) as f32, (cell.y - bounds.min.y) as f32) - (extent / 2.0).round();
        cells.add_colored_rect(
            egui::Rect::from_min_size(picture.center() + offset * side, Vec2::splat(side)),
            colour32(palette[usize::from(state)]),
        );
    }
    painter.add(cells);
    let text = picture.right_center() + vec2(8.0, 0.0);
    painter.text(text, Align2::LEFT_BOTTOM, built_in.name, FontId::proportional(13.5), visuals.strong_text_color());
    painter.text(
        text + vec2(0.0, 2.0),
        Align2::LEFT_TOP,
        built_in.about,
        FontId::proportional(10.5),
        visuals.text_color(),
    );
    response
}
