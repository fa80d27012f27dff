//! What is drawn over the cells: the selection, a shape or a paste that is not placed yet, and the counts.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke, Ui};
use teralife::render::Camera;
use teralife::{BigPoint, BigRect, Colour, PasteMode, Point, Rect, Theme};

use super::{Drag, marks, shapes};
use crate::app::desk::Desk;
use crate::app::floating::Floating;
use crate::app::lesson::Lesson;
use crate::app::widgets::colour32;

/// In points around a paste.
const CLEARING: f32 = 10.0;

pub fn show(desk: &Desk, ui: &Ui) {
    let overlay =
        Overlay { painter: ui.painter(), camera: &desk.view.camera, pixels_per_point: ui.pixels_per_point().into() };
    let theme = desk.preferences.theme.for_rule(&desk.status.rule);
    let accent = accent_for(theme);
    if let Some(forecast) = desk.forecast.as_ref().filter(|_| desk.can_show_counts()) {
        let (lesson, [x, y]) = (Lesson::of(desk.status.rule), overlay.place_of(&forecast.origin));
        for cell in &forecast.cells {
            let centre = overlay.position([x + cell.place.x as f64 + 0.5, y + cell.place.y as f64 + 0.5]);
            marks::paint(
                ui.painter(),
                centre,
                desk.view.cell_points() as f32,
                lesson.fate_of(cell),
                cell.neighbours,
                theme,
            );
        }
    }
    if let Some(selection) = &desk.selection {
        overlay.frame(selection, 0.0, accent.gamma_multiply(0.12), accent);
    }
    if let Some(Drag::Shape(tool, [from, to])) = &desk.drag {
        overlay
            .cells(to, shapes::cells_of(*tool, &(from - to)).into_iter().map(|cell| (Rect::new(cell, 1, 1), accent)));
    }
    if let Some((floating, place)) = desk.floating.as_ref().zip(desk.place_for_paste(desk.pointed_cell())) {
        paste(desk, &overlay, floating, &place, accent);
    }
}

fn paste(desk: &Desk, overlay: &Overlay, floating: &Floating, place: &BigPoint, accent: Color32) {
    let (palette, area) = (desk.preferences.theme.palette(&desk.status.rule), floating.bounds.moved(place));
    let (background, edge) = (colour32(palette[0]), if floating.fits_in(&desk.status) { accent } else { marks::RED });
    // What lies under it is dimmed, and still there to aim by.
    let backing = if desk.paste_mode == PasteMode::Replace { background } else { Color32::TRANSPARENT };
    overlay.frame(&area, CLEARING, background.gamma_multiply(0.72), edge);
    overlay.frame(&area, 0.0, backing, Color32::TRANSPARENT);
    let colour_of =
        |state: u8| palette.get(usize::from(state)).filter(|_| state > 1).map_or(edge, |&own| colour32(own));
    overlay.cells(
        place,
        floating.preview.iter().map(|run| (Rect::new(run.start, run.length as i64, 1), colour_of(run.state))),
    );
}

/// The colour that is least like any of the theme's own.
fn accent_for(theme: Theme) -> Color32 {
    let distance =
        |a: Colour, b: Colour| (0..3).map(|channel| u32::from(a.0[channel].abs_diff(b.0[channel])).pow(2)).sum::<u32>();
    let on_dark = [[0xff, 0xc8, 0x3d], [0x3d, 0xdc, 0xff], [0xff, 0x6a, 0xe0]];
    let on_light = [[0xe0, 0x58, 0x00], [0x00, 0x78, 0xe0], [0xc8, 0x10, 0xa0]];
    let clearance =
        |&accent: &Colour| theme.swatch().into_iter().chain([theme.dead]).map(|own| distance(accent, own)).min();
    let candidates = if theme.dead.is_light() { on_light } else { on_dark }.map(Colour);
    // The first that is clear enough, so that most themes share one.
    let clear = candidates.into_iter().find(|accent| clearance(accent) > Some(140 * 140));
    colour32(clear.or(candidates.into_iter().max_by_key(clearance)).unwrap_or(theme.alive))
}

struct Overlay<'a> {
    painter: &'a Painter,
    camera: &'a Camera,
    pixels_per_point: f64,
}

impl Overlay<'_> {
    /// Where a cell's top-left corner is, in cells from the view's.
    fn place_of(&self, cell: &BigPoint) -> [f64; 2] {
        self.camera.place_under([0.0; 2], cell).map(|cells| -cells)
    }

    fn position(&self, place: [f64; 2]) -> Pos2 {
        self.camera.step_in_pixels(place).map(|pixels| (pixels / self.pixels_per_point) as f32).into()
    }

    fn corners(&self, min: [f64; 2], end: [f64; 2]) -> [Pos2; 4] {
        // Only what is in view or just outside, because pixels far beyond it overflow a float.
        let view = self.camera.step_in_cells(self.camera.size.map(f64::from));
        let [[left, top], [right, bottom]] =
            [min, end].map(|place| [0, 1].map(|axis| place[axis].clamp(-view[axis], 2.0 * view[axis])));
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|corner| self.position(corner))
    }

    /// `margin` is in points.
    fn frame(&self, area: &BigRect, margin: f32, fill: Color32, edge: Color32) {
        let margin = f64::from(margin) * self.pixels_per_point / self.camera.scale();
        let (min, end) = (self.place_of(&area.min), self.place_of(&area.end));
        let corners = self.corners(min.map(|place| place - margin), end.map(|place| place + margin));
        self.painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.5, edge)));
    }

    /// Rectangles that are counted from `origin`. Each gets a pixel at least.
    fn cells(&self, origin: &BigPoint, areas: impl Iterator<Item = (Rect, Color32)>) {
        let ([x, y], pixel, mut mesh) = (self.place_of(origin), self.camera.scale().recip(), Mesh::default());
        let place_of = |corner: Point| [x + corner.x as f64, y + corner.y as f64];
        for (area, colour) in areas {
            let (min, end, first) = (place_of(area.min), place_of(area.end), mesh.vertices.len() as u32);
            for corner in self.corners(min, [0, 1].map(|axis| end[axis].max(min[axis] + pixel))) {
                mesh.colored_vertex(corner, colour);
            }
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first, first + 2, first + 3);
        }
        self.painter.add(mesh);
    }
}
