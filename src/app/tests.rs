//! Drives the workbench by its labels, keys and pointer, with no window.

use std::time::{Duration, Instant};

use egui::os::OperatingSystem;
use egui::{Key, Modifiers, PointerButton, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Settings;
use super::command::{Command, GROUPS};
use super::history::{History, Step, Story};
use super::messages::{Edit, Request};
use super::session::Session;
use super::snapshot::Snapshot;
use super::workbench::{Effect, Workbench};
use crate::faults::Fault;
use crate::{Backend, Bitmap, Gpu, Overrides, Pattern, Point, Rect, Size, Soup};

struct Window {
    harness: Harness<'static, Workbench>,
    folder: tempfile::TempDir,
}

impl Window {
    /// Paused, on a built-in pattern or else on the default soup.
    fn open(name: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let pattern = name.map(|name| Pattern::find(name, Overrides::default()).unwrap());
        let settings = Settings { pattern, speed: 30.0, folder: folder.path().into(), ..Settings::default() };
        let bench = Workbench::new(settings, &Backend::Cpu, || ());
        let harness = Harness::builder()
            .with_size([1200.0, 720.0])
            .build_ui_state(|ui, bench: &mut Workbench| bench.show(ui), bench);
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    fn bench(&mut self) -> &mut Workbench {
        self.harness.state_mut()
    }

    fn until(&mut self, what: &str, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}");
            self.bench().link.send(Request::Drawn);
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
    }

    /// Waits until the worker has answered everything so far.
    fn settle(&mut self) {
        self.harness.run_steps(3);
        self.bench().link.send(Request::Screenshot);
        self.until("the worker", |window| {
            window.bench().effects.extract_if(.., |effect| matches!(effect, Effect::Screenshot)).count() > 0
        });
        self.harness.step();
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_role_and_label(Role::Button, label).click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, label).click();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn drag(&mut self, modifiers: Modifiers, from: (i64, i64), to: (i64, i64)) {
        let camera = self.bench().view.camera;
        let [from, to] = [from, to]
            .map(|(x, y)| egui::Pos2::from(camera.pixel_at(Point::new(x, y), [0.5; 2]).map(|pixels| pixels as f32)));
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.harness.event(egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
        }
        self.settle();
    }

    /// Generation and population.
    fn counts(&mut self) -> (u64, u64) {
        (self.bench().status.generation, self.bench().status.population)
    }

    fn has_quit(&mut self) -> bool {
        self.bench().effects.iter().any(|effect| matches!(effect, Effect::Quit(None)))
    }
}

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
    assert!(!window.bench().status.playing);
    // Tab must not give a button the focus, or Space would press that too.
    for key in [Key::Tab, Key::Tab, Key::Space] {
        window.press(Modifiers::NONE, key);
    }
    assert_eq!((window.counts().0, window.bench().status.playing), (paused_at + 1, false));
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
    assert_eq!(window.bench().status.bounds, Some(Rect::new(Point::new(-1, 1), 3, 1)));
    window.bench().forms.soup.fill = crate::Fill::Density(1.0);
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
    assert_eq!(window.bench().status.bounds, Some(Rect::spanning(Point::new(0, 0), Point::new(9, 10))));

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
    assert_eq!(window.bench().status.rule.to_string(), "B3/S23");
    window.enter("Rule", "Seeds");
    assert_eq!(window.bench().status.rule.to_string(), "B2/S");
    assert_eq!(window.counts(), (0, 5), "typing must not reach the world as keys");
}

#[test]
fn an_empty_world_takes_a_pasted_rule_only_if_one_is_named() {
    let mut window = Window::open(Some("glider"));
    window.press(Modifiers::NONE, Key::Delete);
    for text in ["x = 1, y = 1, rule = B2/S\no!", "x = 1, y = 1\no!"] {
        window.harness.event(egui::Event::Paste(text.into()));
        window.settle();
        assert_eq!(window.bench().status.rule.to_string(), "B2/S");
    }
}

#[test]
fn identify_names_what_the_world_is() {
    let mut window = Window::open(Some("lwss"));
    window.click("Measure");
    window.click("Identify");
    window.until("an answer", |window| window.harness.query_by_label_contains("spaceship with period 4").is_some());
}

#[test]
fn the_default_soup_grows_with_the_window_and_never_shrinks() {
    let mut window = Window::open(None);
    let grid = |window: &mut Window| window.bench().status.topology.bounds().map(|grid| (grid.width(), grid.height()));
    let (counts, bounds) = (window.counts(), window.bench().status.bounds);
    assert_eq!(grid(&mut window), Some((400, 240)));
    for size in [[1500.0, 600.0], [1.0, 1.0]] {
        window.harness.set_size(size.into());
        window.settle();
        assert_eq!(
            (grid(&mut window), window.counts(), window.bench().status.bounds),
            (Some((500, 240)), counts, bounds)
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
    assert!(window.has_quit());
}

#[test]
fn a_file_that_cannot_be_opened_is_a_message_and_costs_nothing() {
    let mut window = Window::open(Some("glider"));
    window.click("Open");
    window.enter("File name", "no-such-file.rle");
    window.harness.get_by_label_contains("cannot read");
    assert_eq!(window.counts(), (0, 5));
}

#[test]
fn help_lists_every_command_and_no_key_has_two() {
    let mut window = Window::open(Some("glider"));
    window.press(Modifiers::NONE, Key::F1);
    let mut keys = Vec::new();
    for entry in GROUPS.iter().flat_map(|(_, entries)| *entries) {
        assert!(
            matches!(entry.command, Command::Pan(..)) || window.harness.query_all_by_label(entry.help).count() > 0,
            "{}",
            entry.label
        );
        for key in entry.keys().split(", ") {
            assert!(!keys.contains(&key.to_owned()), "{key} is bound twice");
            keys.push(key.to_owned());
        }
    }
}

fn session(backend: Backend) -> Session {
    let mut session = Session::new(&backend);
    session.replace(Soup::default().pattern(Size::new(150, 150).unwrap()).unwrap(), false).unwrap();
    session
}

fn draw_line(session: &mut Session, y: i64) {
    session.edit(Edit::Stroke { cells: (0..40).map(|x| Point::new(x, y)).collect(), begins: true }).unwrap();
}

#[test]
fn rewinding_replays_through_edits_and_rule_changes() {
    let mut session = session(Backend::Cpu);
    let mut seen = Vec::new();
    for generation in 0..30 {
        match generation {
            10 => draw_line(&mut session, 3),
            20 => session.set_rule("HighLife".parse().unwrap(), None).unwrap(),
            _ => {}
        }
        seen.push(session.world.to_pattern().unwrap());
        session.advance(1, Duration::MAX).unwrap();
    }
    for expected in seen.iter().rev() {
        session.rewind(expected.generation).unwrap();
        session.advance(expected.generation - session.world.generation(), Duration::MAX).unwrap();
        assert!(session.world.to_pattern().unwrap() == *expected, "generation {}", expected.generation);
    }
}

#[test]
fn a_drawing_outlives_its_gpu() {
    let gpu = Gpu::open(None).unwrap();
    let mut session = session(Backend::gpu(gpu.clone()));
    session.advance(16, Duration::MAX).unwrap();
    draw_line(&mut session, 1);
    draw_line(&mut session, 5);
    let drawn = session.world.to_pattern().unwrap();
    gpu.device.destroy();
    assert!(session.salvage() == Some(drawn));
    assert!(session.take_notice().is_some_and(|notice| notice.contains("running on the CPU")));

    session.undo().unwrap();
    let mut expected = self::session(Backend::Cpu);
    expected.advance(16, Duration::MAX).unwrap();
    draw_line(&mut expected, 1);
    assert!(session.world.to_pattern().unwrap() == expected.world.to_pattern().unwrap());
}

#[test]
fn back_reset_and_new_soup_need_room_for_one_world_on_the_gpu() {
    let gpu = Gpu::open(None).unwrap();
    let soup = |seed| Snapshot::Recipe(Soup { seed, ..Soup::default() }.into(), Size::new(3000, 3000).unwrap());
    let mut session = Session::new(&Backend::gpu(gpu.clone()));
    session.replace(soup(1), false).unwrap();
    let start = session.world.to_pattern().unwrap();
    let held = gpu.device.generate_allocator_report().unwrap().total_allocated_bytes;
    gpu.faults.plan(Fault::GpuMemory, held + held / 8);

    session.advance(9, Duration::MAX).unwrap();
    session.rewind(8).unwrap();
    session.advance(8, Duration::MAX).unwrap();
    session.reset().unwrap();
    assert!(session.world.to_pattern().unwrap() == start);
    session.replace(soup(2), false).unwrap();
    session.undo().unwrap();
    assert!(session.world.gpu().is_some() && session.world.to_pattern().unwrap() == start);
}

#[test]
fn a_world_that_cannot_be_loaded_leaves_the_last_one_and_its_edits() {
    let gpu = Gpu::open(None).unwrap();
    let mut session = session(Backend::gpu(gpu.clone()));
    draw_line(&mut session, 1);
    let drawn = session.world.to_pattern().unwrap();
    let next = || Soup { seed: 9, ..Soup::default() }.pattern(Size::new(200, 200).unwrap()).unwrap();
    gpu.faults.plan(Fault::Allocate, 1);
    assert!(session.replace(next(), false).unwrap_err().is_out_of_memory());
    assert!(session.has_unsaved_work() && session.world.to_pattern().unwrap() == drawn);

    // Nor is there room for the last one again, until later.
    gpu.faults.plan(Fault::Allocate, 1);
    gpu.faults.plan(Fault::Allocate, 2);
    assert!(session.replace(next(), false).is_err());
    session.undo().unwrap();
    assert!(session.has_unsaved_work() && session.world.to_pattern().unwrap() == drawn);
}

#[test]
fn history_keeps_to_its_budget_and_keeps_the_newest_step() {
    let cell = Bitmap::from_cells([(Point::default(), 1)]).unwrap();
    let (mut history, mut story) = (History::default(), Story::default());
    (0..10).for_each(|_| history.record(Step::Edit(vec![cell.clone()])));
    history.trim(&mut story, 4 * cell.bytes());
    assert_eq!(history.undo.len(), 4);
    history.trim(&mut story, 0);
    assert_eq!(history.undo.len(), 1);
}
