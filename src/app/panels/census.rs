//! The objects in the world, and the name of the one under the pointer.

use egui::Ui;
use teralife::census::{Entry, Kind};
use teralife::{BigPoint, BigRect};

use super::card;
use crate::app::command::Command;
use crate::app::counting::Subject;
use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::widgets::in_full;

/// In pixels across a cell. From further out, the pointer cannot pick out an object.
const LEAST_SCALE_FOR_NAMES: f64 = 2.0;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    if desk.census.is_due(&Subject::World, &desk.status) {
        desk.request(Request::Count(Subject::World));
    }
    let Some(counted) = desk.census.counted() else { return drop(ui.label("Counting…")) };
    let census = match &counted.census {
        Ok(census) => census,
        Err(reason) => return drop(ui.label(format!("No census: {reason}."))),
    };
    let objects: u64 = census.entries.iter().map(Entry::count).sum();
    let others = match census.other_cells {
        0 => String::new(),
        1 => ", and 1 other cell".into(),
        cells => format!(", and {} other cells", in_full(cells)),
    };
    ui.label(format!("{} object{}{others}", in_full(objects), if objects == 1 { "" } else { "s" }));
    ui.weak("Click one to find the next of its kind.");
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut must_pause = false;
    for entry in &census.entries {
        if card::of_object(ui, &entry.object, entry.count(), desk.status.rule, desk.preferences.theme).clicked() {
            desk.sought = Some(entry.object.apgcode.clone());
            must_pause = desk.status.playing && entry.object.kind() == Kind::Spaceship;
        }
    }
    // A ship has moved on since it was counted, so it is sought in the next count.
    let sought = census.entries.iter().find(|entry| Some(&entry.object.apgcode) == desk.sought.as_ref());
    if sought.is_none_or(|entry| entry.object.kind() != Kind::Spaceship) || desk.census.is_current(&desk.status) {
        if let Some(place) = sought.and_then(|entry| next_place(entry, &counted.origin, desk.selection.as_ref())) {
            desk.view.close_in_on(&place);
            desk.select(Some(place));
        }
        desk.sought = None;
    }
    if must_pause {
        desk.command(Command::PlayOrPause);
    }
}

/// The first in reading order after the selection, or else the first of all.
fn next_place(entry: &Entry, origin: &BigPoint, selection: Option<&BigRect>) -> Option<BigRect> {
    let last = selection.and_then(|selection| (&selection.min - origin).near().ok());
    let place = entry.places.iter().find(|place| Some(place.min) > last).or(entry.places.first())?;
    Some(BigRect::from(*place).moved(origin))
}

pub fn name_under_pointer(desk: &mut Desk, ui: &Ui) {
    let is_idle = desk.drag.is_none() && desk.floating.is_none() && desk.view.camera.scale() >= LEAST_SCALE_FOR_NAMES;
    let Some(pixel) = desk.pointer.filter(|_| is_idle) else { return };
    let cell = desk.view.camera.cell_under(pixel);
    if desk.surroundings.is_due(&Subject::Near(cell.clone()), &desk.status) {
        desk.request(Request::Count(Subject::Near(cell.clone())));
    }
    let is_fresh = desk.status.playing || desk.surroundings.is_current(&desk.status);
    let Some(object) = desk.surroundings.object_at(&cell).filter(|_| is_fresh) else { return };
    let place = egui::Pos2::from(pixel.map(|pixels| pixels as f32 / ui.pixels_per_point())) + egui::vec2(16.0, 16.0);
    egui::Area::new(ui.scope_id().with("name")).fixed_pos(place).interactable(false).order(egui::Order::Tooltip).show(
        ui.ctx(),
        |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.strong(teralife::excerpt(object.label()));
                ui.small(object.describe());
            });
        },
    );
}
