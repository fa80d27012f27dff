//! Fingers on the world: one uses the tool, and two move the view.

use std::collections::BTreeMap;

use egui::{PointerButton, TouchId, TouchPhase};

use super::{drag, press, release};
use crate::app::desk::Desk;

/// In points. Until a finger has moved so far it draws nothing, because a second may be on its way.
const SLACK: f64 = 10.0;

#[derive(Default)]
pub struct Fingers {
    /// In pixels, for those that came down on the world.
    places: BTreeMap<TouchId, [f64; 2]>,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default)]
enum Gesture {
    /// A tap at this pixel, so far.
    Tap([f64; 2]),
    Tool,
    /// It lasts until the last finger is lifted.
    #[default]
    View,
}

impl Fingers {
    pub fn are_down(&self) -> bool {
        !self.places.is_empty()
    }

    /// Their middle, and their mean distance from that.
    fn spread(&self) -> ([f64; 2], f64) {
        let mean = |of: &dyn Fn(&[f64; 2]) -> f64| self.places.values().map(of).sum::<f64>() / self.places.len() as f64;
        let middle = [0, 1].map(|axis| mean(&|place| place[axis]));
        (middle, mean(&|&place| distance(place, middle)))
    }
}

fn distance([x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) -> f64 {
    (to_x - x).hypot(to_y - y)
}

/// A finger that starts anywhere but on the world must be left out at its start, and is then ignored.
pub fn follow(desk: &mut Desk, id: TouchId, phase: TouchPhase, pixel: [f64; 2], pixels_per_point: f64) {
    if phase == TouchPhase::Start {
        desk.move_on();
        desk.fingers.gesture = if desk.fingers.are_down() { Gesture::View } else { Gesture::Tap(pixel) };
        desk.fingers.places.insert(id, pixel);
        return release(desk);
    } else if !desk.fingers.places.contains_key(&id) {
        return;
    }
    match (phase, desk.fingers.gesture) {
        (TouchPhase::Move, Gesture::View) => move_view(desk, id, pixel),
        // A paste follows the finger, and is placed where that is lifted.
        (TouchPhase::Move, Gesture::Tap(_)) if desk.floating.is_some() => desk.fingers.gesture = Gesture::Tap(pixel),
        (TouchPhase::Move, Gesture::Tap(start)) if distance(start, pixel) < SLACK * pixels_per_point => {}
        (TouchPhase::Move, Gesture::Tap(start)) => {
            (desk.drag, desk.fingers.gesture) = (press(desk, start, PointerButton::Primary, false), Gesture::Tool);
            drag(desk, pixel);
        }
        (TouchPhase::Move, Gesture::Tool) => drag(desk, pixel),
        (TouchPhase::End, Gesture::Tap(start)) => desk.drag = press(desk, start, PointerButton::Primary, false),
        _ => {}
    }
    if phase == TouchPhase::Move {
        desk.fingers.places.insert(id, pixel);
    } else {
        desk.fingers.places.remove(&id);
        release(desk);
    }
}

/// Keeps the cells that are under the fingers there.
fn move_view(desk: &mut Desk, id: TouchId, pixel: [f64; 2]) {
    let (from, old_spread) = desk.fingers.spread();
    desk.fingers.places.insert(id, pixel);
    let (to, spread) = desk.fingers.spread();
    desk.view.pan([from[0] - to[0], from[1] - to[1]]);
    if old_spread.min(spread) >= 1.0 {
        desk.view.zoom_to(desk.view.camera.scale() * spread / old_spread, Some(to));
    }
}
