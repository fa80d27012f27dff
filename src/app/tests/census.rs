//! The Census and Search tabs, and the name under the pointer.

use egui::Modifiers;
use egui_kittest::kittest::Queryable;
use teralife::search::Haul;
use teralife::{BigPoint, Rect};

use super::driver::Window;

fn wait_for_label(window: &mut Window, text: &str) {
    window.until(text, |window| window.harness.query_by_label_contains(text).is_some());
}

/// Two blocks, a blinker and a glider.
const SCENE: &str = "2o8b3o$2o9$20b2o$20b2o8$31bo$32bo$30b3o!";

fn selection(window: &mut Window) -> Option<Rect> {
    window.workbench().desk.selection.as_ref().map(|area| area.near().unwrap())
}

#[test]
fn the_census_follows_the_world_and_a_click_finds_the_next_object() {
    let mut window = Window::open(Some(SCENE));
    window.click("Census");
    wait_for_label(&mut window, "4 objects");
    let corners = [(); 3].map(|()| {
        window.click("block");
        selection(&mut window).map(|area| (area.min.x, area.min.y, area.width()))
    });
    assert_eq!(corners, [Some((0, 0, 2)), Some((20, 10, 2)), Some((0, 0, 2))]);

    window.drag(Modifiers::NONE, (-9, -9), (-9, -9));
    wait_for_label(&mut window, "4 objects, and 1 other cell");

    // A ship is found where it is once the world has paused.
    window.click("Play");
    window.until("the glider to move", |window| window.counts().0 > 8);
    window.click("glider");
    window.until("the glider", |window| selection(window).is_some_and(|area| area.width() == 3));
    let status = window.workbench().desk.status.clone();
    assert!(!status.playing);
    assert_eq!(selection(&mut window).unwrap().end, status.bounds.unwrap().near().unwrap().end);
}

#[test]
fn the_pointer_names_what_it_is_over() {
    let mut window = Window::open(Some(SCENE));
    let point_at = |window: &mut Window, x: i64, y: i64| {
        let pixel = window.workbench().desk.view.camera.pixel_at(&BigPoint::new(x, y), [0.5; 2]);
        window.harness.hover_at(pixel.map(|pixels| pixels as f32).into());
        window.settle();
    };
    point_at(&mut window, 11, 0);
    wait_for_label(&mut window, "blinker");
    point_at(&mut window, 31, 21);
    wait_for_label(&mut window, "spaceship, period 4, c/4 diagonal");
    point_at(&mut window, 10, 10);
    assert!(window.harness.query_by_label("glider").is_none());
}

#[test]
fn a_rule_with_no_census_says_why() {
    let mut window = Window::open(Some("WireWorld"));
    window.click("Census");
    wait_for_label(&mut window, "two states");
}

#[test]
fn a_search_fills_a_gallery_whose_soups_play_and_whose_finds_are_saved() {
    let haul = |window: &mut Window| window.workbench().desk.prospect.haul.clone();
    let mut window = Window::open(Some("glider"));
    window.click("Search");
    window.click("Start search");
    window.until("some soups", |window| haul(window).is_some_and(|haul| haul.soups() >= 200));
    window.click("Stop search");
    wait_for_label(&mut window, "Resume search");

    let haul = haul(&mut window).unwrap();
    let rarest = *haul.finds().last().unwrap();
    window.click(rarest.object.label());
    let status = &window.workbench().desk.status;
    assert_eq!(
        (status.playing, &status.credits.name),
        (true, &haul.terms().soup(rarest.samples[0]).unwrap().credits.name)
    );

    window.click("Save finds");
    assert_eq!(Haul::open(&window.folder.path().join("teralife-search-0001.json")).unwrap(), haul);
}
