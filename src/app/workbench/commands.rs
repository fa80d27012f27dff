//! What each command does.

use teralife::{BigPoint, BigRect, THEMES, Topology};

use super::{Effect, Workbench};
use crate::app::command::Command;
use crate::app::desk::{Action, COUNTED_CELL_POINTS, Desk, Dialog, PASTE_MODES, speeds};
use crate::app::messages::{Edit, Request, Reworking};
use crate::app::preferences::{GridLines, ZOOMS};
use crate::app::rework::Rework;
use crate::host::{self, FileDialog};

const NEEDS_SELECTION: &str = "Select an area first, with the Select tool or Shift and a drag";

impl Workbench {
    pub fn apply(&mut self, command: Command) {
        if let Some(waiting) = &mut self.after_reworking {
            return waiting.push(Action::Command(command));
        }
        let desk = &mut self.desk;
        // A screenshot of what a message is about does not outdate it.
        if command != Command::Screenshot {
            desk.move_on();
        }
        let (selection, scale) = (desk.selection.clone(), desk.view.camera.scale());
        match command {
            Command::PlayOrPause => self.link.send(Request::PlayOrPause),
            Command::Step => self.link.send(Request::Step),
            Command::StepBack => self.link.send(Request::StepBack),
            Command::Faster => self.at_desk(|desk| {
                desk.set_speed(speeds().into_iter().find(|&speed| speed > desk.speed).unwrap_or(desk.speed))
            }),
            Command::Slower => self.at_desk(|desk| {
                desk.set_speed(speeds().into_iter().rfind(|&speed| speed < desk.speed).unwrap_or(desk.speed))
            }),
            Command::Reset => self.link.send(Request::Reset),
            Command::NewSoup => self.at_desk(Desk::renew_soup),
            Command::NewPlane => self.at_desk(|desk| desk.start_empty(Topology::Plane)),
            Command::Tool(tool) => desk.tool = tool,
            // These land on powers of two, where cells are sharpest.
            Command::ZoomIn => desk.view.zoom_to((scale.log2() + 1.25).floor().exp2(), desk.pointer),
            Command::ZoomOut => desk.view.zoom_to((scale.log2() - 1.25).ceil().exp2(), desk.pointer),
            Command::Arrow(x, y) => self.nudge(x, y),
            Command::Fit => desk.view.fit(&desk.status, desk.shows_panels && desk.tab.is_some()),
            Command::Follow => match selection {
                _ if desk.view.is_following() => desk.view.stop_following(),
                Some(area) => self.link.send(Request::PlotCourse(area)),
                None => desk.view.follow(None, &desk.status),
            },
            Command::Counts => {
                desk.wants_counts ^= true;
                if desk.wants_counts && desk.view.cell_points() < COUNTED_CELL_POINTS {
                    desk.view.enlarge_to(2.0 * COUNTED_CELL_POINTS);
                }
            }
            Command::GridLines => {
                desk.preferences.grid_lines = if desk.look().grid_lines { GridLines::Off } else { GridLines::On }
            }
            Command::NextTheme => {
                desk.preferences.theme = *after(THEMES, |theme| theme.name == desk.preferences.theme.name)
            }
            Command::InterfaceZoom(direction) => {
                let zoom = &mut desk.preferences.interface_zoom;
                let tenths = if direction == 0 { 10.0 } else { (*zoom * 10.0).round() + f32::from(direction) };
                *zoom = (tenths / 10.0).clamp(ZOOMS[0], ZOOMS[1]);
            }
            Command::FullScreen => self.effects.push(Effect::ToggleFullScreen),
            Command::Panels => desk.shows_panels ^= true,
            Command::Undo => self.link.send(Request::Undo),
            Command::Redo => self.link.send(Request::Redo),
            Command::Cut => selection.into_iter().for_each(|area| self.link.send(Request::Cut(area))),
            Command::Copy => self.link.send(Request::Copy(selection)),
            Command::Paste => self.effects.push(Effect::Paste),
            Command::SelectAll => {
                desk.select(desk.status.bounds.clone().or(desk.status.topology.bounds().map(BigRect::from)))
            }
            Command::Clear => self.link.send(Request::Edit(Edit::Clear(selection))),
            Command::RandomFill => match selection {
                Some(area) => self.link.send(Request::Edit(Edit::Fill(area, desk.forms.density()))),
                None => desk.hint(NEEDS_SELECTION),
            },
            Command::Transform(transform) => self.rework(Rework::Transform(transform)),
            Command::Advance => self.rework(Rework::Advance),
            Command::NextPasteMode => {
                desk.paste_mode = after(&PASTE_MODES, |(mode, _)| *mode == desk.paste_mode).0;
                if desk.floating.is_none() {
                    desk.hint(format!("The paste mode is {:?}", desk.paste_mode));
                }
            }
            Command::Cancel => {
                if desk.dialog.take().is_none() && desk.floating.take().is_none() {
                    (desk.selection, desk.drag) = (None, None);
                }
            }
            Command::Open => host::choose_file_to_open(desk),
            Command::Share | Command::Embed => {
                self.wants_embedding = command == Command::Embed;
                self.link.send(Request::Share(selection));
            }
            Command::OpenClipboard => self.effects.push(Effect::OpenClipboard),
            Command::Save => desk.dialog = Some(Dialog::File(FileDialog::to_save(desk.file.as_deref(), false).into())),
            Command::Screenshot => {
                self.tell_worker_of_view();
                self.link.send(Request::Screenshot);
            }
            Command::Record => self.effects.push(Effect::ToggleRecording(desk.preferences.recording_format)),
            Command::Identify => {
                desk.forms.identified = Some("Looking…".into());
                self.link.send(Request::Identify(selection));
            }
            Command::Help => desk.dialog = (!matches!(desk.dialog, Some(Dialog::Help))).then_some(Dialog::Help),
            Command::Quit => self.link.send(Request::Quit),
        }
    }

    /// Moves the paste or else the selection by a cell, or else the view.
    fn nudge(&mut self, x: i8, y: i8) {
        let (desk, step) = (&mut self.desk, BigPoint::new(x, y));
        match (desk.place_for_paste(desk.pointed_cell()).zip(desk.floating.as_mut()), &desk.selection) {
            (Some((place, floating)), _) => floating.pinned = Some(&place + &step),
            (None, Some(area)) => {
                let corner = &area.min + &step;
                self.rework_selection(Rework::MoveTo(corner), false);
            }
            (None, None) => {
                desk.view.pan([x, y].map(|sign| f64::from(sign) * f64::from(desk.view.camera.size[1] / 10)))
            }
        }
    }

    /// The paste, or else the selection.
    fn rework(&mut self, rework: Rework) {
        match self.desk.floating.as_mut().map(|floating| floating.rework(&rework, &self.desk.status)) {
            None => self.rework_selection(rework, false),
            Some(Ok(true)) => {}
            Some(Ok(false)) => self.desk.hint("It has no next phase, because it dies out"),
            Some(Err(error)) => self.desk.complain(error),
        }
    }

    fn rework_selection(&mut self, rework: Rework, continues: bool) {
        let Some(area) = self.desk.selection.clone() else { return self.desk.hint(NEEDS_SELECTION) };
        self.after_reworking = Some(Vec::new());
        self.link.send(Request::Rework(Reworking { area, rework, is_held: self.desk.is_selection_held, continues }));
    }

    /// A selection that is slow to move skips the places that the pointer has already left.
    pub(super) fn carry(&mut self, corner: BigPoint, continues: bool) {
        let Some(waiting) = &mut self.after_reworking else {
            return self.rework_selection(Rework::MoveTo(corner), continues);
        };
        match waiting.last_mut() {
            Some(Action::Carry { corner: earlier, .. }) if continues => *earlier = corner,
            _ => waiting.push(Action::Carry { corner, continues }),
        }
    }
}

/// The next of the `choices`, which go round.
fn after<T>(choices: &[T], is_present: impl Fn(&T) -> bool) -> &T {
    &choices[choices.iter().position(is_present).map_or(0, |index| (index + 1) % choices.len())]
}
