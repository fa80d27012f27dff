//! The tools, the selection, pasting and a pattern's notes.

use egui::{Key, Modifiers};
use teralife::{BigPoint, BigRect, Credits, Point, Rect, Topology};

use super::driver::Window;
use crate::app::command::Command;
use crate::app::messages::{Event, Request};
use crate::app::workbench::Effect;

const GLIDER: &str = "bo$2bo$3o!";

fn area(from: (i64, i64), to: (i64, i64)) -> Option<BigRect> {
    Some(Rect::spanning(Point::new(from.0, from.1), Point::new(to.0, to.1)).into())
}

fn empty_plane() -> Window {
    let mut window = Window::open(None);
    window.click("New plane");
    window
}

/// What copying puts on the clipboard.
fn copied(window: &mut Window) -> String {
    window.workbench().apply(Command::Copy);
    let text = |event| if let Event::Copied(text) = event { Some(text) } else { None };
    window.workbench().link.events.iter().find_map(text).unwrap()
}

#[test]
fn each_tool_does_its_own_thing_with_a_drag() {
    let mut window = empty_plane();
    assert_eq!((window.counts().1, window.desk().status.topology), (0, Topology::Plane));
    window.click("Line");
    window.drag(Modifiers::NONE, (0, 0), (4, 2));
    assert_eq!(window.cells(), [(0, 0), (1, 1), (2, 1), (3, 2), (4, 2)]);
    // It starts on a live cell, and still draws.
    window.click("Rectangle");
    window.drag(Modifiers::NONE, (0, 0), (-3, -2));
    assert_eq!((window.counts().1, window.desk().status.bounds.clone()), (5 + 10 - 1, area((-3, -2), (4, 2))));
    window.press(Modifiers::COMMAND, Key::Z);

    window.click("Select");
    window.drag(Modifiers::NONE, (1, -1), (3, 5));
    assert!(window.shows("Selected 3 × 7 at x 1  y -1: 3 cells"));
    window.click_cell((9, 9));
    assert_eq!(window.desk().selection, None);

    window.click("Pan");
    let middle = |window: &mut Window| window.desk().view.camera.cell_under([600.0, 360.0]);
    let before = middle(&mut window);
    window.drag(Modifiers::NONE, (0, 0), (5, 0));
    assert_eq!((&before - &middle(&mut window), window.counts().1), (BigPoint::new(5, 0), 5));

    window.click("Draw");
    window.click_cell((0, 0));
    assert_eq!(window.counts().1, 4);
}

#[test]
fn the_ruler_gives_the_scale() {
    let mut window = Window::open(None);
    assert!(window.shows("20 cells  ·  3:1"));
    window.desk().view.zoom_to(1.0 / 64.0, None);
    window.settle();
    assert!(window.shows("5,000 cells  ·  1:64"));
}

#[test]
fn a_dragged_selection_leaves_what_it_crosses_and_is_one_undo() {
    let mut window = Window::open(Some("2o4bo$2o4bo$6bo!"));
    let start = window.cells();
    window.drag(Modifiers::SHIFT, (-1, -1), (2, 2));
    let path = [0, 3, 5, 6, 9, 12].map(|x| BigPoint::new(x, 0));
    window.drag_between(Modifiers::NONE, path.each_ref());
    let moved = [(6, 0), (12, 0), (13, 0), (6, 1), (12, 1), (13, 1), (6, 2)];
    assert_eq!((window.cells(), window.desk().selection.clone()), (moved.into(), area((11, -1), (14, 2))));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.cells(), window.desk().selection.clone()), (start.clone(), area((-1, -1), (2, 2))));
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!((window.cells(), window.desk().selection.clone()), (moved.into(), area((11, -1), (14, 2))));

    // Keys come faster than the worker answers.
    (0..12).for_each(|_| window.workbench().apply(Command::Arrow(-1, 0)));
    window.settle();
    assert_eq!(window.cells(), start);
    window.click_cell((2, 2));
    assert_eq!(window.counts().1, 8, "a click in the selection still draws");
}

#[test]
fn a_selection_stops_at_the_edge_and_a_new_one_takes_all_that_is_in_it() {
    let mut window = Window::open(Some("x = 3, y = 1, rule = B3/S23:P8,8\nobo!"));
    let [(left, y), _] = window.cells()[..] else { panic!() };
    window.drag(Modifiers::SHIFT, (left, y), (left + 1, y));
    window.key(Key::ArrowRight);
    window.press(Modifiers::COMMAND, Key::A);
    (0..9).for_each(|_| window.key(Key::ArrowUp));
    assert_eq!(window.cells(), [(left + 1, -4), (left + 2, -4)]);
    assert!(!window.shows("outside"));
}

#[test]
fn a_selection_or_a_paste_advances_alone() {
    let mut window = Window::open(Some("bo7bo$2bo6bo$3o6bo!"));
    window.drag(Modifiers::SHIFT, (0, 0), (2, 2));
    window.click("Edit");
    window.click("Next phase");
    (0..3).for_each(|_| window.key(Key::A));
    assert_eq!(window.cells(), [(9, 0), (2, 1), (9, 1), (3, 2), (9, 2), (1, 3), (2, 3), (3, 3)]);
    assert_eq!((window.counts().0, window.desk().selection.clone()), (0, area((1, 1), (3, 3))));

    let mut window = empty_plane();
    window.paste("3o!");
    window.click("Next phase");
    window.click_cell((5, 5));
    assert_eq!(window.cells(), [(5, 4), (5, 5), (5, 6)]);
}

#[test]
fn two_gliders_make_a_block_and_go_to_the_clipboard_with_their_notes() {
    let mut window = empty_plane();
    window.paste(GLIDER);
    window.drag(Modifiers::SHIFT, (0, 0), (0, 0));
    [Key::X, Key::Y].into_iter().for_each(|key| window.key(key));
    window.point_at(&BigPoint::new(4, 5));
    [Key::ArrowRight, Key::ArrowDown, Key::ArrowDown].into_iter().for_each(|key| window.key(key));
    window.click_cell((-15, 15));
    assert_eq!(window.desk().status.bounds, area((-1, -1), (6, 8)), "a nudged paste stays where it is");

    window.click("Notes");
    window.type_in("Name", "Two gliders");
    window.type_in("Author", "Zoë");
    window.type_in("Comments", "3o!\nmakes one object");
    assert!(copied(&mut window).contains("#N Two gliders\n#O Zoë\n#C 3o!\n#C makes one object\n"));
    window.workbench().link.send(Request::GoTo(100u8.into()));
    window.until("the collision", |window| window.counts().0 == 100);
    assert_eq!(window.counts().1, 4);
}

#[test]
fn notes_are_unsaved_work_that_outlasts_going_back_and_can_be_undone() {
    let mut window = Window::open(Some("#N Old\n#C one\n#C two\nbo$2bo$3o!"));
    window.click("Step");
    window.click("Step");
    window.click("Notes");
    assert_eq!(window.desk().forms.credits, ["Old", "", "one\ntwo"]);
    window.type_in("Name", "New");
    assert!(window.desk().status.work.is_some());
    let renamed = Credits { name: Some("New".into()), author: None, comments: vec!["one".into(), "two".into()] };
    for label in ["Back", "Reset"] {
        window.click(label);
        assert_eq!(window.desk().status.credits, renamed, "{label}");
    }
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.desk().forms.credits[0], "Old");
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.saved().credits, renamed);
}

#[test]
fn each_paste_mode_meets_the_world_in_its_own_way() {
    for (mode, columns) in
        [("Add", &[0, 1, 2, 4][..]), ("Replace", &[0, 2, 4]), ("Toggle", &[1, 2, 4]), ("Mask", &[0, 4])]
    {
        let mut window = Window::open(Some("2o2bo!"));
        window.paste("obo!");
        window.click(mode);
        window.click_cell((1, 0));
        assert_eq!(Vec::from_iter(window.cells().iter().map(|cell| cell.0)), columns, "{mode}");
    }
}

#[test]
fn a_paste_that_does_not_suit_the_world_says_so_before_the_click() {
    let mut window = Window::open(Some("x = 1, y = 1, rule = B3/S23:T10,10\no!"));
    window.paste("x = 30, y = 1, rule = B36/S23\n30o!");
    assert!(window.shows("This pattern is for HighLife, and the world runs Life."));
    assert!(window.shows("At 30 × 1 it is too large for this grid."));
    window.click("Switch to HighLife");
    window.click("Remove the edges");
    assert!(!window.shows("too large") && !window.shows("is for"));
    window.click_cell((0, 9));
    assert_eq!((window.saved().rule_text(), window.counts().1), ("B36/S23".into(), 31));

    window.paste("x = 2, y = 2, rule = /2/3\n2A$2A!");
    window.click("Open it by itself");
    assert!(window.shows("Brian's Brain  ·  open plane") && window.counts().1 == 4);
}

#[test]
fn a_paste_at_the_edge_stays_on_the_grid() {
    let mut window = Window::open(Some("x = 0, y = 0, rule = B3/S23:P12,8\n!"));
    window.paste(GLIDER);
    window.click_cell((5, 3));
    assert_eq!(window.desk().status.bounds, area((3, 1), (5, 3)));
}

#[test]
fn delete_keeps_a_grid_only_if_the_user_chose_it() {
    for (pattern, sides) in [(None, [0, 0]), (Some("x = 1, y = 1, rule = B3/S23:T10,8\no!"), [10, 8])] {
        let mut window = Window::open(pattern);
        window.key(Key::Delete);
        assert_eq!((window.counts().1, window.desk().status.topology.sides()), (0, sides));
    }
}

#[test]
fn the_clipboard_opens_as_a_world() {
    let mut window = Window::open(None);
    window.click("World");
    window.click("Open clipboard");
    assert!(window.workbench().effects.iter().any(|effect| matches!(effect, Effect::OpenClipboard)));
    window.workbench().link.send(Request::OpenText("Dear Sir,".into()));
    window.settle();
    assert!(window.shows("not a pattern") && window.counts().1 > 1000);
    window.workbench().link.send(Request::OpenText(GLIDER.into()));
    window.settle();
    assert!(!window.shows("not a pattern") && window.shows("open plane") && window.counts().1 == 5);
}
