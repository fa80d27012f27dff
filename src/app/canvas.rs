//! The pointer over the world: drawing, selecting, placing, panning and zooming, and their outlines.

use egui::{Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Sense, Shape, Stroke};

use super::messages::Edit;
use super::panels::colour32;
use super::workbench::Workbench;
use crate::render::Camera;
use crate::{Bitmap, Point, Rect, Result, Transform};

/// A stroke from far out could cross billions of cells.
const LONGEST_LINE: i64 = 50_000;
/// Beyond this many runs of cells, a paste's preview is just its outline.
const MOST_PREVIEWED_RUNS: usize = 20_000;
const ZOOM_PER_SCROLLED_POINT: f64 = 1.006;

#[derive(Clone, Copy)]
pub enum Drag {
    /// The cell that the stroke has reached.
    Draw(Point),
    /// The cell where the selection began.
    Select(Point),
    /// Where the pointer was, in pixels.
    Pan([f64; 2]),
}

/// Cells that follow the pointer until a click places them. They are centred on the origin.
pub struct Floating {
    cells: Bitmap,
    bounds: Rect,
    preview: Vec<Rect>,
}

impl Floating {
    pub fn new(cells: Bitmap) -> Option<Self> {
        let bounds = cells.bounds()?;
        let to_origin = Point::default() - bounds.centre();
        let (cells, mut preview) = (cells.moved(to_origin), Vec::new());
        let listed = cells.try_for_each_run(|run| {
            preview.push(Rect::new(run.start, run.length as i64, 1));
            if preview.len() < MOST_PREVIEWED_RUNS { Ok(()) } else { Err(()) }
        });
        Some(Self { cells, bounds: bounds.moved(to_origin), preview: listed.map_or(Vec::new(), |()| preview) })
    }

    pub fn transform(&mut self, transform: Transform) -> Result<()> {
        if let Some(turned) = Self::new(self.cells.transformed(transform, self.bounds)?) {
            *self = turned;
        }
        Ok(())
    }
}

pub fn show(bench: &mut Workbench, ui: &mut egui::Ui) {
    let area = ui.max_rect();
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    let pixels_per_point = f64::from(ui.pixels_per_point());
    let to_pixel = |position: Pos2| [position.x, position.y].map(|points| f64::from(points) * pixels_per_point);
    let is_free = bench.dialog.is_none() && !egui::Popup::is_any_open(ui.ctx());
    let is_on_world = |position: Pos2| {
        is_free && area.contains(position) && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
    };
    // Each event by itself, so that a slow frame loses no click and cuts no corner of a stroke.
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_on_world(pos) => {
                press(bench, to_pixel(pos), button, modifiers.shift);
            }
            Event::PointerButton { pressed: false, .. } => bench.drag = None,
            Event::PointerMoved(position) => drag(bench, to_pixel(position)),
            _ => {}
        }
    }
    bench.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|&position| is_on_world(position)).map(to_pixel);
    if bench.pointer.is_some() {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
        let factor = ZOOM_PER_SCROLLED_POINT.powf(scrolled.into()) * f64::from(pinched);
        if factor != 1.0 {
            bench.view.zoom_to(bench.view.camera.scale() * factor, bench.pointer);
        }
    }
    response.on_hover_cursor(if matches!(bench.drag, Some(Drag::Pan(_))) {
        CursorIcon::Grabbing
    } else {
        CursorIcon::Crosshair
    });
    draw_overlay(bench, &Overlay { painter: ui.painter(), camera: &bench.view.camera, pixels_per_point });
}

fn press(bench: &mut Workbench, pixel: [f64; 2], button: PointerButton, shift: bool) {
    let cell = bench.view.camera.cell_under(pixel);
    let cells_across =
        bench.floating.as_ref().map_or(1, |floating| floating.bounds.width().max(floating.bounds.height()));
    let would_show = cells_across as f64 * bench.view.camera.scale() >= 1.0;
    bench.drag = if button != PointerButton::Primary {
        Some(Drag::Pan(pixel))
    } else if !would_show && (bench.floating.is_some() || !shift) {
        bench.say("Zoom in to edit: from here it would be smaller than a pixel", false);
        Some(Drag::Pan(pixel))
    } else if let Some(floating) = &bench.floating {
        bench.edit(Edit::Paste(floating.cells.clone().moved(cell)));
        // With Shift, the pattern stays in hand for another copy.
        bench.floating.take_if(|_| !shift);
        None
    } else if shift {
        bench.selection = Some(Rect::new(cell, 1, 1));
        Some(Drag::Select(cell))
    } else {
        bench.edit(Edit::Stroke { cells: vec![cell], begins: true });
        Some(Drag::Draw(cell))
    };
}

fn drag(bench: &mut Workbench, pixel: [f64; 2]) {
    let cell = bench.view.camera.cell_under(pixel);
    match bench.drag {
        Some(Drag::Pan(from)) => {
            bench.view.pan([from[0] - pixel[0], from[1] - pixel[1]]);
            bench.drag = Some(Drag::Pan(pixel));
        }
        Some(Drag::Select(from)) => bench.selection = Some(Rect::spanning(from, cell)),
        Some(Drag::Draw(from)) if from != cell && bench.view.camera.scale() >= 1.0 => {
            bench.edit(Edit::Stroke { cells: line(from, cell), begins: false });
            bench.drag = Some(Drag::Draw(cell));
        }
        _ => {}
    }
}

/// The cells after `from`, up to `to`, each touching the one before.
fn line(from: Point, to: Point) -> Vec<Point> {
    let Point { x, y } = to - from;
    let steps = x.abs().max(y.abs());
    if steps > LONGEST_LINE {
        return vec![to];
    }
    let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    (1..=steps).map(|step| from + Point::new(along(x, step), along(y, step))).collect()
}

struct Overlay<'a> {
    painter: &'a Painter,
    camera: &'a Camera,
    pixels_per_point: f64,
}

impl Overlay<'_> {
    fn area(&self, cells: Rect, fill: Color32, stroke: Stroke) {
        // Only what is in view, because coordinates far outside it are beyond a float.
        let Some(cells) = cells.intersection(self.camera.visible()) else { return };
        let (width, height) = (cells.width() as f64, cells.height() as f64);
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(|corner| {
            let [x, y] = self.camera.pixel_at(cells.min, corner).map(|pixels| (pixels / self.pixels_per_point) as f32);
            Pos2::new(x, y)
        });
        self.painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
    }
}

fn draw_overlay(bench: &Workbench, overlay: &Overlay) {
    let ink = colour32(bench.look.theme.alive);
    let outline = Stroke::new(1.0, ink);
    if let Some(selection) = bench.selection {
        overlay.area(selection, ink.gamma_multiply(0.14), outline);
    }
    let Some(cell) = bench.pointer.map(|pixel| overlay.camera.cell_under(pixel)) else { return };
    if let Some(floating) = &bench.floating {
        overlay.area(
            floating.bounds.moved(cell).grown(1),
            colour32(bench.look.theme.dead).gamma_multiply(0.7),
            outline,
        );
        floating.preview.iter().for_each(|run| overlay.area(run.moved(cell), ink, Stroke::NONE));
    }
}
