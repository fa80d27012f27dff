//! The greeting, what is remembered, the camera that follows, the graph and messages.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use teralife::{BigPoint, Colour, THEMES};

use super::driver::Window;
use crate::app::graph::Graph;
use crate::app::messages::Request;
use crate::app::preferences::{GridLines, Preferences};
use crate::app::remarks::sentence;
use crate::app::workbench::Effect;

fn go_to(window: &mut Window, generation: u64) {
    window.workbench().link.send(Request::GoTo(generation.into()));
    window.until("the goal", |window| window.counts().0 == generation);
}

#[test]
fn only_a_first_launch_greets_and_only_until_the_user_acts() {
    let mut window = Window::open(None);
    assert!(window.shows("This is the Game of Life"));
    window.key(Key::Space);
    assert!(!window.shows("This is the Game of Life"));
    assert!(!window.reopen(None).shows("This is the Game of Life"));
}

#[test]
fn a_swatch_picks_its_theme_and_the_next_window_has_it() {
    let mut window = Window::open(None);
    for label in ["View", "ember", "Strong"] {
        window.click(label);
    }
    window.press(Modifiers::COMMAND, Key::Minus);
    let Preferences { theme, grid_lines, interface_zoom, .. } = window.reopen(None).desk().preferences.clone();
    assert_eq!((theme.name, grid_lines, interface_zoom), ("ember", GridLines::Strong, 0.9));
}

#[test]
fn preferences_keep_only_what_was_changed_and_survive_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, usual) = (folder.path().join("window.json"), Preferences::default());
    std::fs::write(&path, r#"{"window_size": [900, 600], "grid_lines": "off", "later": 1, "theme": {"name": "dark"}}"#)
        .unwrap();
    // As if an option had asked for this theme.
    let at_start = Preferences { theme: THEMES[1], ..Preferences::load(&path) };
    Preferences { is_maximised: true, ..at_start.clone() }.save_changes(&at_start, &path).unwrap();
    let expected = Preferences { theme: THEMES[2], is_maximised: true, ..at_start };
    assert_eq!((Preferences::load(&path), expected.grid_lines), (expected.clone(), GridLines::Off));
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert!(text.contains("later") && Preferences::load(&path) == expected);

    for damaged in ["{", "[]", r#"{"grid_lines": 7}"#] {
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(Preferences::load(&path), usual);
        let own = Preferences {
            theme: THEMES[3].with_colours(Some(Colour([1, 2, 3])), Some(Colour([9; 3]))),
            ..usual.clone()
        };
        own.save_changes(&usual, &path).unwrap();
        assert_eq!(Preferences::load(&path), own);
    }
    assert_eq!(
        [[1024.0, 600.0], [3000.0, 2000.0]].map(|screen| usual.window_size_on(Some(screen))),
        [[1008.0, 504.0], [1280.0, 720.0]]
    );
}

#[test]
fn the_view_keeps_a_growing_pattern_in_sight_until_it_is_moved() {
    let mut window = Window::open(Some("max"));
    window.click("Follow");
    for generation in [40, 400, 5000, 20] {
        go_to(&mut window, generation);
        let (bounds, seen) = (window.desk().status.bounds.clone().unwrap(), window.desk().view.camera.visible());
        assert!(seen.encloses(&bounds), "{generation}");
    }
    window.until("it to close in again", |window| window.desk().view.camera.scale() > 4.0);
    window.click("World");
    window.click("Diamond");
    assert!(window.desk().view.is_following());
    window.key(Key::ArrowLeft);
    assert!(!window.desk().view.is_following());
}

#[test]
fn the_view_follows_the_selected_ship_however_fast_it_goes() {
    let mut window = Window::open(Some("bo$2bo8b2o$3o8b2o!"));
    window.drag(Modifiers::SHIFT, (10, 0), (13, 3));
    window.click("Follow");
    window.until("the refusal", |window| window.shows("The selection is no spaceship"));
    window.drag(Modifiers::SHIFT, (-1, -1), (3, 3));
    window.click("Follow");
    window.until("its course", |window| window.desk().view.is_following());
    window.key(Key::CloseBracket);
    go_to(&mut window, 4_000_000);
    let (view, ship) = (window.desk().view.clone(), BigPoint::new(1_000_001, 1_000_001));
    assert_eq!(view.camera.cell_under(view.middle()), ship);

    // The very frame that brought it there has it among its samples.
    let is_there = |effect: &Effect| match effect {
        Effect::Paint(samples) if samples.generation == 4_000_000u32.into() => Some(samples.raster.origin.clone()),
        _ => None,
    };
    let origin = window.workbench().effects.iter().find_map(is_there).unwrap();
    assert!((&ship - &origin).roughly().iter().all(|cells| (0.0..300.0).contains(cells)));
}

#[test]
fn the_graph_covers_the_whole_run_and_keeps_its_peaks() {
    let mut graph = Graph::default();
    for generation in 7..100_000u32 {
        graph.add(&generation.into(), &(if generation == 1234 { 900 } else { 10 + generation % 7 }).into());
    }
    assert!(graph.points.len() <= 1025 && graph.points[0][0] == 0.0 && graph.extent() == [99_992.0, 900.0]);
    assert!(graph.points.windows(2).all(|pair| (1.0..1000.0).contains(&(pair[1][0] - pair[0][0]))));
    graph.add(&1000u32.into(), &5u8.into());
    assert_eq!(graph.extent(), [993.0, 16.0]);

    let mut window = Window::open(Some("r-pentomino"));
    window.click("Measure");
    go_to(&mut window, 3000);
    assert!(window.shows("cells in generations 0 to 3,000"));
    window.click("New soup");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.shows("Up to 116 cells"), "the soup's population is none of this world's");
}

#[test]
fn messages_are_sentences_and_go_when_the_user_moves_on() {
    for (said, shown) in [
        ("there is nothing before generation 0", "There is nothing before generation 0."),
        ("gun.rle: line 2 is too long", "gun.rle: line 2 is too long."),
        ("Saved /a/b.png", "Saved /a/b.png"),
        ("spaceship with speed c/2", "Spaceship with speed c/2."),
    ] {
        assert_eq!(sentence(said.into()), shown);
    }
    let mut window = Window::open(Some("block"));
    window.key(Key::X);
    assert!(window.shows("Select an area first"));
    window.click("Select");
    assert!(!window.shows("Select an area first"));

    window.click("Measure");
    window.click("Identify");
    window.until("an answer", |window| window.shows("Still life"));
    window.click("Draw");
    window.click_cell((5, 5));
    assert!(!window.shows("Still life"));
}

#[test]
fn at_800_points_the_toolbar_is_one_line_and_every_tab_is_in_reach() {
    let mut window = Window::open(Some("glider"));
    for width in [800.0, 920.0, 1200.0] {
        window.harness.set_size([width, 500.0].into());
        window.desk().is_recording = true;
        window.settle();
        let area_of = |label| window.harness.get_by_role_and_label(Role::Button, label).rect();
        let areas = ["Play", "Back", "Reset", "New soup", "Save", "Follow", "Stop recording", "Help"].map(area_of);
        assert!(
            areas.windows(2).all(|pair| pair[0].top() == pair[1].top() && pair[0].right() <= pair[1].left()),
            "{width}"
        );
        assert!(areas[7].right() <= width && area_of("Search").bottom() < 480.0, "{width}");
    }
}
