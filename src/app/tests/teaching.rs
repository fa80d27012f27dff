//! Counts, the legend, the rule's toggles, and what it takes to be seen from afar.

use egui::{Key, Modifiers};
use teralife::{BigPoint, Point};

use super::driver::Window;
use crate::app::lesson::{Fate, Lesson};

fn words_for(rule: &str) -> String {
    let lesson = Lesson::of(rule.parse().unwrap());
    Vec::from_iter(lesson.clauses.into_iter().map(|(_, text)| text).chain(lesson.note)).join(" ")
}

#[test]
fn the_four_rules_show_on_a_small_board() {
    let mut window = Window::open(None);
    window.click("Teach");
    window.click("Empty 12 × 8");
    [(-1, 0), (0, 0), (1, 0), (0, 1), (0, -1), (4, -3)].into_iter().for_each(|cell| window.click_cell(cell));
    let (forecast, lesson) = (window.desk().forecast.clone().unwrap(), Lesson::of(window.desk().status.rule));
    let at = |x, y| {
        let place = (&BigPoint::from(Point::new(x, y)) - &forecast.origin).near().unwrap();
        let cell = forecast.cells.iter().find(|cell| cell.place == place).unwrap();
        (cell.neighbours.unwrap(), lesson.fate_of(cell))
    };
    assert_eq!(forecast.cells.len(), 96);
    assert_eq!(
        [at(1, 1), at(1, 0), at(4, -3), at(0, 0), at(2, 0)],
        [(3, Some(Fate::Born)), (3, Some(Fate::Survives)), (0, Some(Fate::Lonely)), (4, Some(Fate::Dies)), (1, None)]
    );
    assert!(window.shows("With more than 3, it dies of crowding."));

    window.click("Born with 6");
    window.click("Survives with 2");
    assert_eq!(window.desk().status.rule.to_string(), "B36/S3");
    assert!(window.shows("A dead cell with 3 or 6 live neighbours is born.") && window.shows("With fewer than 3,"));
    window.click("Show counts");
    assert!(window.desk().forecast.is_none() && !window.shows("is born"));
}

#[test]
fn counts_zoom_in_far_enough_to_be_read() {
    let mut window = Window::open(None);
    window.key(Key::E);
    assert!(window.desk().forecast.is_some());
    (0..3).for_each(|_| window.key(Key::OpenBracket));
    assert!(window.desk().forecast.is_none() && window.shows("Zoom in to see the counts."));
}

#[test]
fn a_toggle_that_would_make_no_rule_is_refused() {
    let mut window = Window::open(Some("diamond"));
    window.click("Teach");
    window.click("Born with 0");
    assert!(window.desk().status.rule.to_string() == "/2/3" && window.shows("B0"));
}

#[test]
fn every_kind_of_rule_is_put_in_its_own_words() {
    for (rule, words) in [
        ("Seeds", "A dead cell with 2 live neighbours is born. Every live cell dies."),
        (
            "Day & Night",
            "with 3 or 6 to 8 live neighbours is born. A live cell with 3, 4 or 6 to 8 survives. Any other",
        ),
        ("Gnarl", "with 1 live neighbour is born"),
        ("Bosco", "A live cell with 33 to 57 survives. With fewer than 33,"),
        ("Bosco", "Each cell has 120 neighbours."),
        ("B2/S34H", "Each cell has 6 neighbours."),
        ("Star Wars", "fades for 2 generations"),
        ("tlife", "arranged for birth"),
        ("WireWorld", "A cell takes another state. A table gives"),
        ("B03/S23", "only those that differ"),
    ] {
        assert!(words_for(rule).contains(words), "{rule}: {}", words_for(rule));
    }
    assert!(words_for("B3/S012345678").ends_with("A live cell with 0 to 8 survives."));
}

#[test]
fn help_tells_the_running_rule_and_zooms_the_interface() {
    let mut window = Window::open(Some("diamond"));
    window.click("Help");
    assert!(window.shows("Every live cell dies.") && !window.shows("Conway"));
    window.click("Larger");
    window.key(Key::Escape);
    window.press(Modifiers::COMMAND, Key::Plus);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.2);
    window.press(Modifiers::COMMAND, Key::Num0);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.0);
}

#[test]
fn fit_fills_the_room_beside_a_panel_and_large_cells_get_lines() {
    let mut window = Window::open(Some("x = 1, y = 1, rule = B3/S23:P24,8\no!"));
    let right_edge = |window: &mut Window| window.desk().view.camera.pixel_at(&BigPoint::new(12, 0), [0.0; 2])[0];
    assert!((1100.0..1138.0).contains(&right_edge(&mut window)) && window.desk().look().grid_lines);
    window.key(Key::OpenBracket);
    window.click("Teach");
    window.click("Fit");
    assert!((830.0..866.0).contains(&right_edge(&mut window)));

    window.key(Key::L);
    assert!(!window.desk().look().grid_lines);
    window.click("Strong");
    assert!(window.desk().look().grid_lines && window.desk().look().theme.has_strong_lines);
    assert!(!Window::open(None).desk().look().grid_lines);
}
