//! The window's commands, panels and dialogs.

use egui::os::OperatingSystem;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use teralife::render::Camera;
use teralife::{BigPoint, BigRect, Overrides, Pattern, Point, Rect};

use super::driver::Window;
use crate::app::command::{Command, GROUPS};
use crate::app::messages::Request;
use crate::app::workbench::Effect;

#[test]
fn buttons_step_go_back_and_reset() {
    let mut window = Window::open(Some("r-pentomino"));
    window.click("Step");
    window.click("Step");
    assert_eq!(window.counts(), (2, 7));
    window.click("Back");
    assert_eq!(window.counts(), (1, 6));

    window.click("World");
    window.enter("To generation", "1,103");
    window.until("generation 1103", |window| window.counts() == (1103, 116));
    window.harness.get_by_label("Population 116");
    window.click("Reset");
    assert_eq!(window.counts(), (0, 5));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.counts(), (1103, 116));
}

#[test]
fn space_pauses_before_it_steps() {
    let mut window = Window::open(Some("glider"));
    window.press(Modifiers::NONE, Key::P);
    window.until("it to play", |window| window.counts().0 > 2);
    window.press(Modifiers::NONE, Key::Space);
    let (paused_at, _) = window.counts();
    assert!(!window.workbench().desk.status.playing);
    // Tab must not give a button the focus, or Space would press that too.
    for key in [Key::Tab, Key::Tab, Key::Space] {
        window.press(Modifiers::NONE, key);
    }
    assert_eq!((window.counts().0, window.workbench().desk.status.playing), (paused_at + 1, false));
}

#[test]
fn a_stroke_has_no_gaps_keeps_one_state_and_is_one_undo() {
    let mut window = Window::open(Some("block"));
    window.drag(Modifiers::NONE, (-10, 0), (10, 0));
    assert_eq!(window.counts().1, 21 + 2);
    window.drag(Modifiers::NONE, (0, 1), (0, -5));
    assert_eq!(window.counts().1, 21);
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.counts().1, 4);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.counts().1, 23);
}

#[test]
fn a_selection_turns_fills_and_clears() {
    let mut window = Window::open(Some("blinker"));
    window.drag(Modifiers::SHIFT, (-2, -1), (2, 3));
    window.click("Edit");
    window.click("Rotate right");
    assert_eq!(window.workbench().desk.status.bounds, Some(Rect::new(Point::new(-1, 1), 3, 1).into()));
    window.workbench().desk.forms.soup.fill = teralife::Fill::Density(1.0);
    window.click("Random fill");
    assert_eq!(window.counts().1, 25);
    window.click("Cut");
    assert_eq!(window.counts().1, 0);
    window.click("Undo");
    assert_eq!(window.counts().1, 25);
}

#[test]
fn on_a_mac_the_delete_key_clears_a_selection_and_otherwise_steps_back() {
    for (system, counts) in [(OperatingSystem::Mac, (1, 0)), (OperatingSystem::Windows, (0, 5))] {
        let mut window = Window::open(Some("r-pentomino"));
        window.harness.ctx.set_os(system);
        for key in [Key::Space, Key::Space, Key::Backspace] {
            window.press(Modifiers::NONE, key);
        }
        assert_eq!(window.counts(), (1, 6));
        window.press(Modifiers::COMMAND, Key::A);
        window.press(Modifiers::NONE, Key::Backspace);
        assert_eq!(window.counts(), counts);
    }
}

#[test]
fn pasted_and_built_in_patterns_are_placed_by_a_click() {
    let mut window = Window::open(Some("block"));
    window.harness.event(egui::Event::Paste("x = 3, y = 1\n3o!".into()));
    window.harness.event(egui::Event::Text(">".into()));
    window.settle();
    assert_eq!(window.counts().1, 4);
    window.drag(Modifiers::NONE, (9, 9), (9, 9));
    assert_eq!(window.workbench().desk.status.bounds, Some(Rect::spanning(Point::new(0, 0), Point::new(9, 10)).into()));

    window.click("Patterns");
    window.enter("Search", "period 15");
    assert!(window.harness.query_by_label("Glider").is_none());
    window.click("Pentadecathlon");
    window.drag(Modifiers::NONE, (-12, 0), (-12, 0));
    assert_eq!(window.counts().1, 4 + 3 + 12);

    window.harness.event(egui::Event::Paste("Dear Sir,".into()));
    window.settle();
    window.harness.get_by_label_contains("not a pattern");
}

#[test]
fn the_rule_box_explains_errors_and_applies_rules() {
    let mut window = Window::open(Some("glider"));
    window.click("World");
    window.enter("Rule", "B39/S23");
    window.harness.get_by_label_contains("9 is too many");
    assert_eq!(window.workbench().desk.status.rule.to_string(), "B3/S23");
    window.enter("Rule", "Seeds");
    assert_eq!(window.workbench().desk.status.rule.to_string(), "B2/S");
    assert_eq!(window.counts(), (0, 5), "typing must not reach the world as keys");
}

#[test]
fn an_empty_world_takes_a_pasted_rule_only_if_one_is_named() {
    let mut window = Window::open(Some("glider"));
    window.press(Modifiers::NONE, Key::Delete);
    for text in ["x = 1, y = 1, rule = B2/S\no!", "x = 1, y = 1\no!"] {
        window.harness.event(egui::Event::Paste(text.into()));
        window.settle();
        assert_eq!(window.workbench().desk.status.rule.to_string(), "B2/S");
    }
}

#[test]
fn identify_names_what_the_world_is() {
    let mut window = Window::open(Some("lwss"));
    window.click("Measure");
    window.click("Identify");
    window.until("an answer", |window| window.shows("Spaceship with period 4"));
}

#[test]
fn the_default_soup_grows_with_the_window_and_never_shrinks() {
    let mut window = Window::open(None);
    let grid = |window: &mut Window| {
        window.workbench().desk.status.topology.bounds().map(|grid| (grid.width(), grid.height()))
    };
    let (counts, bounds) = (window.counts(), window.workbench().desk.status.bounds.clone());
    assert_eq!(grid(&mut window), Some((400, 240)));
    for size in [[1500.0, 600.0], [1.0, 1.0]] {
        window.harness.set_size(size.into());
        window.settle();
        assert_eq!(
            (grid(&mut window), window.counts(), window.workbench().desk.status.bounds.clone()),
            (Some((500, 240)), counts, bounds.clone())
        );
    }
}

#[test]
fn clear_and_new_soup_can_be_undone_and_an_untouched_soup_just_quits() {
    let mut window = Window::open(None);
    let first = window.counts();
    window.click("New soup");
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.counts().1, 0);
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.counts(), first);
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.has_quit());
}

#[test]
fn quitting_offers_to_save_a_drawing_and_asks_before_replacing_a_file() {
    let mut window = Window::open(Some("block"));
    let path = window.folder.path().join("drawing.rle");
    std::fs::write(&path, "old").unwrap();
    window.drag(Modifiers::NONE, (5, 5), (5, 5));
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save and quit");
    window.enter("File name", path.to_str().unwrap());
    assert_eq!((std::fs::read_to_string(&path).unwrap(), window.has_quit()), ("old".into(), false));
    window.click("Replace file");
    assert_eq!(Pattern::load(&path, Overrides::default()).unwrap().cells.population(), 5);
    window.until("it to quit", Window::has_quit);
    assert!(window.reopen(None).workbench().desk.status.set_aside.is_empty());
}

#[test]
fn quitting_asks_about_a_drawing_that_was_replaced() {
    let replacements: [fn(&mut Window); 4] = [
        |window| window.press(Modifiers::NONE, Key::N),
        |window| window.press(Modifiers::NONE, Key::Delete),
        |window| window.press(Modifiers::NONE, Key::R),
        |window| window.press(Modifiers::NONE, Key::B),
    ];
    for replace in replacements {
        let mut window = Window::open(Some("block"));
        window.click("Step");
        window.drag(Modifiers::NONE, (5, 5), (9, 5));
        replace(&mut window);
        window.press(Modifiers::COMMAND, Key::Q);
        assert!(!window.has_quit() && window.counts() != (1, 9));
        window.click("Bring back");
        assert_eq!((window.counts(), window.workbench().desk.status.work.is_some()), ((1, 9), true));
        window.press(Modifiers::COMMAND, Key::Q);
        window.click("Quit without saving");
        assert!(window.has_quit());
        assert!(window.reopen(None).workbench().desk.status.set_aside.is_empty());
    }
}

#[test]
fn work_that_is_kept_is_offered_until_it_is_saved_or_discarded() {
    let mut window = Window::open(Some("block"));
    window.drag(Modifiers::NONE, (5, 5), (9, 5));
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Keep for next time");
    assert!(window.has_quit());

    let mut window = window.reopen(None);
    window.click("Later");
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.has_quit());

    let mut window = window.reopen(None);
    window.harness.get_by_label("Block: 9 cells, B3/S23");
    window.click("Bring back");
    assert_eq!((window.counts(), window.workbench().desk.status.work.is_some()), ((0, 9), true));

    let mut window = window.reopen(None);
    window.click("Discard");
    assert!(window.reopen(None).workbench().desk.status.set_aside.is_empty());
}

#[test]
fn saving_as_plaintext_keeps_the_rule_and_the_grid_and_warns_first() {
    let mut window = Window::open(Some("x = 1, y = 1, rule = B36/S23:T20,20\no!"));
    let path = window.folder.path().join("drawing.cells");
    window.drag(Modifiers::NONE, (5, 5), (5, 5));
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save and quit");
    window.harness.event(egui::Event::Text(path.display().to_string()));
    window.settle();
    window.harness.get_by_label_contains("only teralife will find the rule");
    window.click("Save file");
    window.until("it to quit", Window::has_quit);
    assert_eq!(Pattern::load(&path, Overrides::default()).unwrap().rule_text(), "B36/S23:T20,20");
}

#[test]
fn a_refused_rotation_leaves_the_selection_for_the_next_key() {
    let mut window = Window::open(Some("x = 9, y = 1, rule = B3/S23:P20,4\n9o!"));
    window.press(Modifiers::COMMAND, Key::A);
    let selection = window.workbench().desk.selection.clone();
    window.workbench().apply(Command::Transform(teralife::Transform::Clockwise));
    window.workbench().apply(Command::Clear);
    window.until("the row to go", |window| window.counts().1 == 0);
    window.harness.get_by_label_contains("outside");
    assert_eq!(window.workbench().desk.selection, selection);
}

#[test]
fn reset_keeps_the_rule_and_generation_0_is_paused() {
    let mut window = Window::open(Some("r-pentomino"));
    window.click("Step");
    window.click("World");
    window.enter("Rule", "Seeds");
    window.click("Step");
    window.click("Reset");
    assert_eq!((window.counts(), window.workbench().desk.status.rule.to_string()), ((0, 5), "B2/S".into()));
    window.click("Step");
    window.enter("To generation", "0");
    assert_eq!((window.counts(), window.workbench().desk.status.playing), ((0, 5), false));
}

#[test]
fn undo_forgets_the_trails_of_the_world_that_it_leaves() {
    let mut window = Window::open(None);
    window.click("New soup");
    window.workbench().effects.clear();
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.workbench().effects.iter().any(|effect| matches!(effect, Effect::Forget)));
}

#[test]
fn a_click_from_too_far_out_to_see_it_edits_nothing() {
    let mut window = Window::open(Some("block"));
    window.workbench().desk.view.zoom_to(0.01, None);
    window.drag(Modifiers::NONE, (900, 900), (900, 900));
    window.harness.get_by_label_contains("Zoom in");
    assert_eq!((window.counts().1, window.workbench().desk.status.work.is_some()), (4, false));
}

#[test]
fn a_file_that_cannot_be_opened_is_a_message_and_costs_nothing() {
    let mut window = Window::open(Some("glider"));
    window.click("Open");
    window.enter("File name", "no-such-file.rle");
    window.harness.get_by_label_contains("Cannot read");
    assert_eq!(window.counts(), (0, 5));
}

#[test]
fn help_lists_every_command_and_no_key_has_two() {
    let mut window = Window::open(Some("glider"));
    window.press(Modifiers::NONE, Key::F1);
    let mut keys = Vec::new();
    let is_for_page = |command| matches!(command, Command::Share | Command::Embed);
    for entry in GROUPS.iter().flat_map(|(_, entries)| *entries).filter(|entry| !is_for_page(entry.command)) {
        assert!(
            matches!(entry.command, Command::Arrow(..)) || window.harness.query_all_by_label(entry.help).count() > 0,
            "{}",
            entry.label
        );
        for key in entry.keys().split(", ") {
            assert!(!keys.contains(&key.to_owned()), "{key} is bound twice");
            keys.push(key.to_owned());
        }
    }
}

/// Counts that may be beyond 64 bits, as text.
fn exact_counts(window: &mut Window) -> [String; 2] {
    let status = &window.workbench().desk.status;
    [&status.generation, &status.population].map(ToString::to_string)
}

#[test]
fn a_gun_at_10_to_the_30_can_be_seen_edited_turned_and_taken_back() {
    let mut window = Window::open(Some("gosper glider gun"));
    window.click("World");
    window.enter("To generation", "3e30");
    window.until("the goal", |window| exact_counts(window)[0].len() == 31 && !window.workbench().desk.status.playing);
    let counts = exact_counts(&mut window);
    assert_eq!(counts[1], format!("5{}36", "0".repeat(27)));
    window.harness.get_by_label("Generation 3.000e30");
    window.harness.get_by_label_contains("HashLife on CPU");

    window.click("Fit");
    let bounds = window.workbench().desk.status.bounds.clone().unwrap();
    let visible = window.workbench().desk.view.camera.visible();
    assert!(visible.union(&bounds) == visible && visible.size().y < bounds.size().y * 2);

    // A click beside the first glider, at the far end of the stream.
    let far = BigRect::spanning(&bounds.end, &bounds.end).grown(20);
    let desk = &mut window.workbench().desk;
    desk.view.pan([0.0; 2]);
    desk.view.camera = Camera::new(&far, 8.0, desk.view.camera.size, false);
    window.settle();
    window.drag_between(Modifiers::NONE, [&bounds.end; 2]);
    assert_eq!(window.workbench().desk.status.bounds.as_ref().unwrap().end, &bounds.end + &BigPoint::new(1, 1));

    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::X);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(exact_counts(&mut window)[1], "0");
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!((exact_counts(&mut window), window.workbench().desk.status.bounds.clone()), (counts, Some(bounds)));

    window.press(Modifiers::NONE, Key::B);
    window.until("the step back", |window| exact_counts(window)[0] == format!("2{}", "9".repeat(30)));
}

#[test]
fn edits_in_a_vast_world_outlive_the_window() {
    let mut window = Window::open(Some("gosper glider gun"));
    window.workbench().link.send(Request::GoTo(teralife::parse_count("1e25").unwrap()));
    window.until("the goal", |window| exact_counts(window)[0].len() == 26);
    window.drag(Modifiers::NONE, (0, -9), (5, -9));
    let counts = exact_counts(&mut window);
    let mut window = window.reopen(Some("block"));
    window.click("Bring back");
    assert_eq!(exact_counts(&mut window), counts);
}

#[test]
fn the_fastest_speed_keeps_doubling_the_step() {
    let mut window = Window::open(Some("glider"));
    (0..20).for_each(|_| window.workbench().apply(Command::Faster));
    window.click("Play");
    window.harness.get_by_label("doubling");
    // One step a frame would take an hour to get here.
    window.until("a far generation", |window| window.workbench().desk.status.generation.bits() > 18);
}

#[test]
fn history_is_turned_on_drawn_in_copied_and_turned_off() {
    let mut window = Window::open(Some("blinker"));
    let toggle = |window: &mut Window| {
        window.click("World");
        window.harness.get_by_label("Keep history").click();
        window.settle();
    };
    let states = |window: &mut Window| Vec::from_iter(window.saved().cells.to_cells().iter().map(|cell| cell.1));
    toggle(&mut window);
    window.click("Step");
    assert_eq!((window.counts(), states(&mut window)), ((1, 3), vec![2, 1, 1, 1, 2]));

    window.click("Edit");
    window.harness.get_by_label("State 6").click();
    window.settle();
    window.harness.get_by_label("State 6: wall");
    window.drag(Modifiers::NONE, (-1, 6), (1, 6));
    window.drag(Modifiers::NONE, (0, 6), (0, 6));
    assert_eq!(states(&mut window), [2, 1, 1, 1, 2, 6, 6]);

    toggle(&mut window);
    assert_eq!(states(&mut window), [1, 1, 1]);
    // Pasted marks bring their rule with them.
    window.harness.event(egui::Event::Paste("x = 1, y = 1, rule = LifeHistory\nD!".into()));
    window.settle();
    window.drag(Modifiers::NONE, (0, 6), (0, 6));
    assert_eq!(states(&mut window), [1, 1, 1, 4]);
}

#[test]
fn each_family_has_an_example_and_a_table_can_be_opened() {
    let mut window = Window::open(Some("glider"));
    window.click("World");
    for example in teralife::EXAMPLES {
        window.click(example.name);
        let pattern = example.pattern(Overrides::default()).unwrap();
        assert_eq!(
            (window.workbench().desk.status.rule, window.counts().1),
            (pattern.rule, pattern.cells.population())
        );
    }
    let path = window.folder.path().join("Fade.rule");
    std::fs::write(&path, "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n1,1,1,0\n").unwrap();
    window.workbench().link.send(Request::Open(path.into()));
    window.settle();
    window.enter("Rule", "Fade:T0,20");
    window.click("Step");
    assert_eq!((window.counts(), window.workbench().desk.status.topology.sides()), ((1, 3), [0, 20]));
    window.click("New soup");
    assert!(window.counts().1 > 1000 && window.workbench().desk.status.topology.sides() == [0, 20]);
}
