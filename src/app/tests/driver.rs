//! Drives the workbench by its labels, keys and pointer, with no window.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use teralife::{Backend, BigPoint, Overrides, Pattern, Snapshot};

use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::preferences::Preferences;
use crate::app::settings::Settings;
use crate::app::workbench::{Effect, Workbench};
use crate::host::Link;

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
        let file = folder.path().join("window.json");
        let settings = Settings {
            pattern,
            folder: folder.path().into(),
            autosave_folder,
            preferences: Preferences::load(&file),
            preferences_file: Some(file),
            ..Settings::default()
        };
        let link = Link::start(&Backend::Cpu, &settings, || ());
        let workbench = Workbench::new(settings, link);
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

    pub fn desk(&mut self) -> &mut Desk {
        &mut self.workbench().desk
    }

    /// Waits until the worker has answered everything so far.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
        self.until("the selection", |window| !window.workbench().is_reworking());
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

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(egui::Event::Paste(text.into()));
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Replaces a field's text, and leaves it with the focus.
    pub fn type_in(&mut self, label: &str, text: &str) {
        let is_field = |node: &Node| matches!(node.accesskit_node().role(), Role::TextInput | Role::MultilineTextInput);
        self.harness.get_all_by_label(label).find(is_field).unwrap().click();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
    }

    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.key(Key::Enter);
    }

    pub fn drag(&mut self, modifiers: Modifiers, from: (i64, i64), to: (i64, i64)) {
        self.drag_between(modifiers, [&BigPoint::new(from.0, from.1), &BigPoint::new(to.0, to.1)]);
    }

    pub fn click_cell(&mut self, cell: (i64, i64)) {
        self.drag(Modifiers::NONE, cell, cell);
    }

    /// Presses on the first cell, and lets go on the last.
    pub fn drag_between<const N: usize>(&mut self, modifiers: Modifiers, cells: [&BigPoint; N]) {
        for (index, cell) in cells.into_iter().enumerate() {
            let pos = self.point_at(cell);
            for (_, pressed) in [(0, true), (N - 1, false)].into_iter().filter(|&(when, _)| when == index) {
                self.harness.event(egui::Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    modifiers,
                });
            }
        }
        self.settle();
    }

    pub fn point_at(&mut self, cell: &BigPoint) -> egui::Pos2 {
        let position = self.desk().view.camera.pixel_at(cell, [0.5; 2]).map(|pixels| pixels as f32).into();
        self.harness.hover_at(position);
        position
    }

    /// The world, by way of a file.
    pub fn saved(&mut self) -> Pattern {
        let path = self.folder.path().join("saved.rle");
        self.workbench().link.send(Request::Save(path.clone()));
        self.settle();
        Pattern::load(path, Overrides::default()).unwrap()
    }

    /// Those in any state but 0, in reading order.
    pub fn cells(&mut self) -> Vec<(i64, i64)> {
        self.saved().cells.to_cells().iter().map(|(cell, _)| (cell.x, cell.y)).collect()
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
