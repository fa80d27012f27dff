//! The pointer over the world: what each tool does with it, and what is drawn over the cells.

pub mod marks;
mod overlay;
mod ruler;
mod shapes;
mod touch;

use egui::{CursorIcon, Event, PointerButton, Pos2, Sense, TouchPhase};
use teralife::{BigPoint, BigRect, Point};

pub use self::touch::Fingers;
use super::desk::{Action, Desk};
use super::messages::Edit;

const ZOOM_PER_SCROLLED_POINT: f64 = 1.006;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Line,
    Rectangle,
    Select,
    Pan,
}

pub enum Drag {
    /// The cell that the stroke has reached.
    Draw(BigPoint),
    /// A line or a rectangle, from the cell where it began to the pointer's.
    Shape(Tool, [BigPoint; 2]),
    /// The cell where the selection began.
    Select(BigPoint),
    /// The step from the pointer's cell to the selection's corner, and where that corner was last sent.
    Move { grip: BigPoint, corner: BigPoint, has_moved: bool },
    /// Where the pointer was, in pixels.
    Pan([f64; 2]),
}

pub fn show(desk: &mut Desk, ui: &mut egui::Ui) -> Vec<Action> {
    let area = ui.max_rect();
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    let pixels_per_point = f64::from(ui.pixels_per_point());
    let to_pixel = |position: Pos2| [position.x, position.y].map(|points| f64::from(points) * pixels_per_point);
    let is_free = desk.dialog.is_none() && !egui::Popup::is_any_open(ui.ctx());
    let is_on_world = |position: Pos2| {
        is_free && area.contains(position) && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
    };
    let events = ui.input(|input| input.events.clone());
    // A finger comes as the pointer too.
    let is_touched = desk.fingers.are_down() || events.iter().any(|event| matches!(event, Event::Touch { .. }));
    // Each event by itself, so that a slow frame loses no click and cuts no corner of a stroke.
    for event in events {
        match event {
            Event::Touch { id, phase, pos, .. } if phase != TouchPhase::Start || is_on_world(pos) => {
                touch::follow(desk, id, phase, to_pixel(pos), pixels_per_point)
            }
            _ if is_touched => {}
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_on_world(pos) => {
                desk.move_on();
                desk.drag = press(desk, to_pixel(pos), button, modifiers.shift);
            }
            Event::PointerButton { pressed: false, .. } => release(desk),
            Event::PointerMoved(position) => drag(desk, to_pixel(position)),
            _ => {}
        }
    }
    desk.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|&position| is_on_world(position)).map(to_pixel);
    if desk.pointer.is_some() && !is_touched {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
        let factor = ZOOM_PER_SCROLLED_POINT.powf(scrolled.into()) * f64::from(pinched);
        if factor != 1.0 {
            desk.move_on();
            desk.view.zoom_to(desk.view.camera.scale() * factor, desk.pointer);
        }
    }
    response.on_hover_cursor(cursor(desk));
    overlay::show(desk, ui);
    if desk.shows_panels && !desk.can_show_counts() {
        ruler::show(&desk.view, ui);
    }
    desk.take_actions()
}

fn cursor(desk: &Desk) -> CursorIcon {
    let is_on_selection =
        desk.selection.as_ref().zip(desk.pointed_cell()).is_some_and(|(area, cell)| area.contains(&cell));
    match desk.drag {
        Some(Drag::Pan(_)) => CursorIcon::Grabbing,
        Some(Drag::Move { .. }) => CursorIcon::Move,
        None if desk.floating.is_none() && desk.tool == Tool::Pan => CursorIcon::Grab,
        None if desk.floating.is_none() && is_on_selection && matches!(desk.tool, Tool::Draw | Tool::Select) => {
            CursorIcon::Move
        }
        _ => CursorIcon::Crosshair,
    }
}

fn press(desk: &mut Desk, pixel: [f64; 2], button: PointerButton, shift: bool) -> Option<Drag> {
    let cell = desk.view.camera.cell_under(pixel);
    let [across, down] = desk.floating.as_ref().map_or([1.0; 2], |floating| floating.bounds.size().roughly());
    let would_show = across.max(down) * desk.view.camera.scale() >= 1.0;
    let gripped = desk.selection.clone().filter(|area| area.contains(&cell));
    match (desk.floating.is_some(), desk.tool, gripped) {
        _ if button != PointerButton::Primary => Some(Drag::Pan(pixel)),
        (true, ..) if would_show => {
            // With Shift, the pattern stays in hand for another copy.
            desk.place_paste(cell, shift);
            None
        }
        (false, Tool::Draw | Tool::Select, Some(area)) if !shift => {
            Some(Drag::Move { grip: &area.min - &cell, corner: area.min, has_moved: false })
        }
        (false, tool, _) if shift || tool == Tool::Select => {
            // A click alone with the tool deselects.
            desk.select(shift.then(|| BigRect::spanning(&cell, &cell)));
            Some(Drag::Select(cell))
        }
        (false, Tool::Pan, _) => Some(Drag::Pan(pixel)),
        _ if !would_show => {
            desk.hint("Zoom in to edit: from here it would be smaller than a pixel");
            Some(Drag::Pan(pixel))
        }
        (_, Tool::Draw, _) => {
            toggle(desk, cell.clone());
            Some(Drag::Draw(cell))
        }
        (_, tool, _) => Some(Drag::Shape(tool, [cell.clone(), cell])),
    }
}

fn toggle(desk: &mut Desk, cell: BigPoint) {
    desk.edit(Edit::Stroke { origin: cell, cells: vec![Point::default()], pen: Some(desk.pen()) });
}

fn drag(desk: &mut Desk, pixel: [f64; 2]) {
    let cell = desk.view.camera.cell_under(pixel);
    desk.drag = match desk.drag.take() {
        Some(Drag::Pan(from)) => {
            desk.view.pan([from[0] - pixel[0], from[1] - pixel[1]]);
            Some(Drag::Pan(pixel))
        }
        Some(Drag::Select(from)) if from != cell || desk.selection.is_some() => {
            desk.select(Some(BigRect::spanning(&from, &cell)));
            Some(Drag::Select(from))
        }
        Some(Drag::Move { grip, corner, has_moved }) if &cell + &grip != corner => {
            let corner = &cell + &grip;
            desk.act(Action::Carry { corner: corner.clone(), continues: has_moved });
            Some(Drag::Move { grip, corner, has_moved: true })
        }
        Some(Drag::Draw(from)) if from != cell && desk.view.camera.scale() >= 1.0 => {
            desk.edit(Edit::Stroke { origin: cell.clone(), cells: shapes::line_from(&(&from - &cell)), pen: None });
            Some(Drag::Draw(cell))
        }
        Some(Drag::Shape(tool, [from, _])) => Some(Drag::Shape(tool, [from, cell])),
        unchanged => unchanged,
    };
}

fn release(desk: &mut Desk) {
    match desk.drag.take() {
        Some(Drag::Shape(tool, [from, to])) => {
            desk.edit(Edit::Shape { cells: shapes::cells_of(tool, &(&from - &to)), origin: to, pen: desk.pen() })
        }
        // A click that moves nothing still draws.
        Some(Drag::Move { grip, corner, has_moved: false })
            if desk.tool == Tool::Draw && desk.view.camera.scale() >= 1.0 =>
        {
            toggle(desk, &corner - &grip)
        }
        _ => {}
    }
}
