//! The pointer over the world: drawing, selecting, placing, panning and zooming, and their outlines.

use egui::{Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Sense, Shape, Stroke};
use teralife::render::Camera;
use teralife::{BigPoint, BigRect, Point};

use super::desk::{Action, Desk, Drag};
use super::messages::Edit;
use super::widgets::colour32;

/// A stroke from far out could cross billions of cells.
const LONGEST_LINE: i64 = 50_000;
const ZOOM_PER_SCROLLED_POINT: f64 = 1.006;

pub fn show(desk: &mut Desk, ui: &mut egui::Ui) -> Vec<Action> {
    let area = ui.max_rect();
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    let pixels_per_point = f64::from(ui.pixels_per_point());
    let to_pixel = |position: Pos2| [position.x, position.y].map(|points| f64::from(points) * pixels_per_point);
    let is_free = desk.dialog.is_none() && !egui::Popup::is_any_open(ui.ctx());
    let is_on_world = |position: Pos2| {
        is_free && area.contains(position) && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
    };
    // Each event by itself, so that a slow frame loses no click and cuts no corner of a stroke.
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_on_world(pos) => {
                press(desk, to_pixel(pos), button, modifiers.shift);
            }
            Event::PointerButton { pressed: false, .. } => desk.drag = None,
            Event::PointerMoved(position) => drag(desk, to_pixel(position)),
            _ => {}
        }
    }
    desk.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|&position| is_on_world(position)).map(to_pixel);
    if desk.pointer.is_some() {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
        let factor = ZOOM_PER_SCROLLED_POINT.powf(scrolled.into()) * f64::from(pinched);
        if factor != 1.0 {
            desk.view.zoom_to(desk.view.camera.scale() * factor, desk.pointer);
        }
    }
    response.on_hover_cursor(if matches!(desk.drag, Some(Drag::Pan(_))) {
        CursorIcon::Grabbing
    } else {
        CursorIcon::Crosshair
    });
    draw_overlay(desk, &Overlay { painter: ui.painter(), camera: &desk.view.camera, pixels_per_point });
    desk.take_actions()
}

fn press(desk: &mut Desk, pixel: [f64; 2], button: PointerButton, shift: bool) {
    let cell = desk.view.camera.cell_under(pixel);
    let [across, down] = desk.floating.as_ref().map_or([1.0; 2], |floating| floating.bounds.size().roughly());
    let would_show = across.max(down) * desk.view.camera.scale() >= 1.0;
    desk.drag = if button != PointerButton::Primary {
        Some(Drag::Pan(pixel))
    } else if !would_show && (desk.floating.is_some() || !shift) {
        desk.say("Zoom in to edit: from here it would be smaller than a pixel", false);
        Some(Drag::Pan(pixel))
    } else if let Some(floating) = &desk.floating {
        match floating.cells.clone().moved(&cell) {
            Ok(cells) => desk.edit(Edit::Paste(cells)),
            Err(error) => desk.say(error.to_string(), true),
        }
        // With Shift, the pattern stays in hand for another copy.
        desk.floating.take_if(|_| !shift);
        None
    } else if shift {
        desk.selection = Some(BigRect::spanning(&cell, &cell));
        Some(Drag::Select(cell))
    } else {
        desk.edit(Edit::Stroke { origin: cell.clone(), cells: vec![Point::default()], pen: Some(desk.pen()) });
        Some(Drag::Draw(cell))
    };
}

fn drag(desk: &mut Desk, pixel: [f64; 2]) {
    let cell = desk.view.camera.cell_under(pixel);
    match &desk.drag {
        &Some(Drag::Pan(from)) => {
            desk.view.pan([from[0] - pixel[0], from[1] - pixel[1]]);
            desk.drag = Some(Drag::Pan(pixel));
        }
        Some(Drag::Select(from)) => desk.selection = Some(BigRect::spanning(from, &cell)),
        Some(Drag::Draw(from)) if *from != cell && desk.view.camera.scale() >= 1.0 => {
            desk.edit(Edit::Stroke { origin: cell.clone(), cells: line_from(&(from - &cell)), pen: None });
            desk.drag = Some(Drag::Draw(cell));
        }
        _ => {}
    }
}

/// The cells after `start`, up to the origin, each touching the one before.
fn line_from(start: &BigPoint) -> Vec<Point> {
    let length_of = |start: Point| start.x.abs().max(start.y.abs());
    let Some(start) = start.near().ok().filter(|&start| length_of(start) <= LONGEST_LINE) else {
        return vec![Point::default()];
    };
    let steps = length_of(start);
    let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    (1..=steps).map(|step| start + Point::new(along(-start.x, step), along(-start.y, step))).collect()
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

    fn area(&self, cells: &BigRect, fill: Color32, stroke: Stroke) {
        self.between(self.place_of(&cells.min), self.place_of(&cells.end), fill, stroke);
    }

    fn between(&self, min: [f64; 2], end: [f64; 2], fill: Color32, stroke: Stroke) {
        // Only what is in view or just outside, because pixels far beyond it overflow a float.
        let view = self.camera.step_in_cells(self.camera.size.map(f64::from));
        let [[left, top], [right, bottom]] =
            [min, end].map(|place| [0, 1].map(|axis| place[axis].clamp(-view[axis], 2.0 * view[axis])));
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(|corner| {
            Pos2::from(self.camera.step_in_pixels(corner).map(|pixels| (pixels / self.pixels_per_point) as f32))
        });
        self.painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
    }
}

fn draw_overlay(desk: &Desk, overlay: &Overlay) {
    let theme = desk.look.theme.for_rule(&desk.status.rule);
    let ink = colour32(theme.alive);
    let outline = Stroke::new(1.0, ink);
    if let Some(selection) = &desk.selection {
        overlay.area(selection, ink.gamma_multiply(0.14), outline);
    }
    let Some(cell) = desk.pointer.map(|pixel| overlay.camera.cell_under(pixel)) else { return };
    if let Some(floating) = &desk.floating {
        overlay.area(&floating.bounds.moved(&cell).grown(1), colour32(theme.dead).gamma_multiply(0.7), outline);
        let [x, y] = overlay.place_of(&cell);
        let place_of = |corner: Point| [x + corner.x as f64, y + corner.y as f64];
        floating
            .preview
            .iter()
            .for_each(|run| overlay.between(place_of(run.min), place_of(run.end), ink, Stroke::NONE));
    }
}
