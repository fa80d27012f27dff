//! Drives the workbench by its labels, keys and pointer, with no window.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, PointerButton, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use teralife::{Backend, BigPoint, Overrides, Snapshot};

use crate::app::Settings;
use crate::app::messages::Request;
use crate::app::workbench::{Effect, Workbench};

pub struct Window {
    pub harness: Harness<'static, Workbench>,
    pub folder: tempfile::TempDir,
}

impl Window {
    /// Paused, on a built-in pattern or else on the default soup.
    pub fn open(name: Option<&str>) -> Self {
        Self::open_in(tempfile::tempdir().unwrap(), name)
    }

    /// Ends this one, and starts the next with the same folder.
    pub fn reopen(self, name: Option<&str>) -> Self {
        drop(self.harness);
        Self::open_in(self.folder, name)
    }

    pub fn open_in(folder: tempfile::TempDir, name: Option<&str>) -> Self {
        let autosave_folder = Some(folder.path().join("unsaved"));
        let pattern = name.map(|name| Snapshot::find(name, Overrides::default()).unwrap());
        let settings = Settings { pattern, folder: folder.path().into(), autosave_folder, ..Settings::default() };
        let workbench = Workbench::new(settings, &Backend::Cpu, || ());
        let harness = Harness::builder()
            .with_size([1200.0, 720.0])
            .build_ui_state(|ui, workbench: &mut Workbench| workbench.show(ui), workbench);
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    pub fn workbench(&mut self) -> &mut Workbench {
        self.harness.state_mut()
    }

    pub fn until(&mut self, what: &str, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}");
            self.workbench().link.send(Request::Drawn);
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
    }

    /// Waits until the worker has answered everything so far.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
        self.workbench().link.send(Request::Screenshot);
        self.until("the worker", |window| {
            window.workbench().effects.extract_if(.., |effect| matches!(effect, Effect::Screenshot)).count() > 0
        });
        self.harness.step();
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_role_and_label(Role::Button, label).click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn enter(&mut self, label: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, label).click();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn drag(&mut self, modifiers: Modifiers, from: (i64, i64), to: (i64, i64)) {
        self.drag_between(modifiers, [&BigPoint::new(from.0, from.1), &BigPoint::new(to.0, to.1)]);
    }

    pub fn drag_between(&mut self, modifiers: Modifiers, cells: [&BigPoint; 2]) {
        let camera = &self.workbench().desk.view.camera;
        let [from, to] =
            cells.map(|cell| egui::Pos2::from(camera.pixel_at(cell, [0.5; 2]).map(|pixels| pixels as f32)));
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.harness.event(egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
        }
        self.settle();
    }

    /// Generation and population.
    pub fn counts(&mut self) -> (u64, u64) {
        let status = &self.workbench().desk.status;
        [&status.generation, &status.population].map(|count| u64::try_from(count).unwrap()).into()
    }

    pub fn has_quit(&mut self) -> bool {
        self.workbench().effects.iter().any(|effect| matches!(effect, Effect::Quit(None)))
    }
}
