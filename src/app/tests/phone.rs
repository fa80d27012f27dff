//! A narrow screen, and fingers.

use egui::{Pos2, Role, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;
use teralife::BigPoint;

use super::driver::Window;

const SCREEN: egui::Vec2 = vec2(360.0, 700.0);

fn phone() -> Window {
    let mut window = Window::open(Some("block"));
    window.harness.set_size(SCREEN);
    window.settle();
    window.click("New plane");
    window
}

/// The first finger also moves the pointer, as it does in winit and in a browser.
fn touch(window: &mut Window, finger: u64, phase: TouchPhase, pos: Pos2) {
    let touch = egui::Event::Touch { device_id: egui::TouchDeviceId(0), id: finger.into(), phase, pos, force: None };
    let button = |pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let pointer =
        if phase == TouchPhase::Move { egui::Event::PointerMoved(pos) } else { button(phase == TouchPhase::Start) };
    window.harness.input_mut().events.extend((finger == 0).then_some(pointer).into_iter().chain([touch]));
    window.harness.step();
}

fn place_of(window: &mut Window, x: i64, y: i64) -> Pos2 {
    window.desk().view.camera.pixel_at(&BigPoint::new(x, y), [0.5; 2]).map(|pixels| pixels as f32).into()
}

#[test]
fn a_tap_toggles_one_cell_and_a_finger_draws() {
    let mut window = phone();
    let [cell, start, end] = [(1, -5), (0, 2), (4, 2)].map(|(x, y)| place_of(&mut window, x, y));
    for (phase, place) in
        [(TouchPhase::Start, cell), (TouchPhase::Move, cell + vec2(6.0, 6.0)), (TouchPhase::End, cell)]
    {
        touch(&mut window, 0, phase, place);
    }
    for (phase, place) in [(TouchPhase::Start, start), (TouchPhase::Move, end), (TouchPhase::End, end)] {
        touch(&mut window, 0, phase, place);
    }
    touch(&mut window, 0, TouchPhase::Start, cell);
    touch(&mut window, 0, TouchPhase::Cancel, cell);
    assert_eq!(window.cells(), [(1, -5), (0, 2), (1, 2), (2, 2), (3, 2), (4, 2)]);
}

#[test]
fn two_fingers_carry_their_cells_along_and_draw_nothing() {
    let mut window = phone();
    let ([left, right], scale) = ([-3, 3].map(|x| place_of(&mut window, x, 0)), window.desk().view.camera.scale());
    let ends = [left + vec2(0.0, 40.0), right + (right - left) + vec2(0.0, 40.0)];
    for (phase, places) in [(TouchPhase::Start, [left, right]), (TouchPhase::Move, ends), (TouchPhase::End, ends)] {
        (0..).zip(places).for_each(|(finger, place)| touch(&mut window, finger, phase, place));
    }
    assert!((window.desk().view.camera.scale() / scale - 2.0).abs() < 1e-6);
    assert!([-3, 3].into_iter().zip(ends).all(|(x, end)| place_of(&mut window, x, 0).distance(end) < 1.5));
    assert_eq!(window.cells(), []);
}

#[test]
fn no_button_in_any_tab_is_wider_than_the_screen() {
    let mut window = phone();
    for tab in ["World", "Patterns", "Edit", "Notes", "Teach", "View", "Measure", "Census", "Search"] {
        window.click(tab);
        assert_eq!(format!("{:?}", window.desk().tab.unwrap()), tab);
        for button in window.harness.query_all_by_role(Role::Button) {
            assert!(button.rect().left() >= 0.0 && button.rect().right() <= SCREEN.x, "{tab}: {button:?}");
        }
    }
}
