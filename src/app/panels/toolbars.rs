//! The toolbar at the top, the tools on the left and the rail of tabs.

use egui::{Align, Layout, Ui, vec2};

use super::buttons::{Caption, icon_button, icon_with_label};
use super::is_narrow;
use crate::app::canvas::Tool;
use crate::app::command::Command;
use crate::app::desk::{Desk, Tab, speeds};
use crate::app::icons::{self, Icon};
use crate::app::widgets::{card_frame, rounded};
use crate::choices::Speed;
use crate::host;

/// In points.
pub const RAIL_WIDTH: f32 = 62.0;
pub const LOW_RAIL_HEIGHT: f32 = 52.0;
pub const TOOLS_WIDTH: f32 = 46.0;
const BUTTON: f32 = 28.0;
const READING_WIDTH: f32 = 100.0;
const FINGER: f32 = 36.0;
/// From these widths the toolbar has room for the names of its files' buttons, and of all.
const ROOM_FOR_SOME_NAMES: f32 = 900.0;
const ROOM_FOR_ALL_NAMES: f32 = 1180.0;

const TOOLS: [(Tool, Icon); 5] = [
    (Tool::Draw, icons::PENCIL),
    (Tool::Line, icons::LINE),
    (Tool::Rectangle, icons::RECTANGLE),
    (Tool::Select, icons::SELECT),
    (Tool::Pan, icons::PAN),
];

const TABS: [(Tab, Icon); 9] = [
    (Tab::World, icons::WORLD),
    (Tab::Patterns, icons::GLIDER),
    (Tab::Edit, icons::SCISSORS),
    (Tab::Notes, icons::NOTE),
    (Tab::Teach, icons::CAP),
    (Tab::View, icons::EYE),
    (Tab::Measure, icons::CHART),
    (Tab::Census, icons::LIST),
    (Tab::Search, icons::LENS),
];

const STEPS: [(Command, Icon); 3] =
    [(Command::StepBack, icons::BACK), (Command::Step, icons::STEP), (Command::Reset, icons::RESET)];
const FILES: [(Command, Icon); 5] = [
    (Command::NewSoup, icons::SOUP),
    (Command::NewPlane, icons::BLANK),
    (Command::Open, icons::OPEN),
    (Command::Save, icons::SAVE),
    (Command::Share, icons::SHARE),
];
const VIEWS: [(Command, Icon); 2] = [(Command::Fit, icons::FIT), (Command::Follow, icons::FOLLOW)];
const STOP_RECORDING: (Command, Icon) = (Command::Record, icons::STOP);
const HELP: (Command, Icon) = (Command::Help, icons::HELP);

fn play(desk: &Desk) -> (Command, Icon) {
    (Command::PlayOrPause, if desk.status.playing { icons::PAUSE } else { icons::PLAY })
}

/// A desktop has no page that a link could lead to.
fn files() -> &'static [(Command, Icon)] {
    &FILES[..FILES.len() - usize::from(!host::IS_PAGE)]
}

pub fn top(desk: &mut Desk, ui: &mut Ui) {
    if is_narrow(ui) {
        return narrow_top(desk, ui);
    }
    let [some, all] = [ROOM_FOR_SOME_NAMES, ROOM_FOR_ALL_NAMES]
        .map(|width| if ui.available_width() >= width { Caption::Beside } else { Caption::Hidden });
    let group = |desk: &mut Desk, ui: &mut Ui, caption, buttons: &[(Command, Icon)]| {
        buttons.iter().for_each(|&button| icon_button(desk, ui, button, caption, vec2(BUTTON, BUTTON)));
    };
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.y = BUTTON;
    ui.horizontal_wrapped(|ui| {
        // Play and Pause take the same room, so that nothing beside them moves.
        icon_button(desk, ui, play(desk), Caption::Beside, vec2(76.0, BUTTON));
        group(desk, ui, all, &STEPS);
        speed(desk, ui);
        group(desk, ui, some, files());
        ui.add_space(12.0);
        group(desk, ui, all, &VIEWS);
        if desk.is_recording {
            group(desk, ui, all, &[STOP_RECORDING]);
        }
        ui.add_space((ui.available_size_before_wrap().x - 66.0).max(0.0));
        icon_button(desk, ui, HELP, Caption::Beside, vec2(64.0, BUTTON));
    });
}

/// Two rows, for fingers. Undo is there since a stray tap draws.
fn narrow_top(desk: &mut Desk, ui: &mut Ui) {
    ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
    ui.spacing_mut().interact_size.y = FINGER;
    let recording = desk.is_recording.then_some(STOP_RECORDING);
    let first = [files(), &VIEWS, &[(Command::Undo, icons::UNDO), recording.unwrap_or(HELP)]].concat();
    let size = vec2((ui.available_width() / first.len() as f32).floor(), FINGER);
    ui.horizontal(|ui| first.into_iter().for_each(|button| icon_button(desk, ui, button, Caption::Hidden, size)));
    ui.horizontal(|ui| {
        [play(desk)].into_iter().chain(STEPS).for_each(|button| icon_button(desk, ui, button, Caption::Hidden, size));
        ui.spacing_mut().slider_width = (ui.available_width() - READING_WIDTH - 20.0).max(30.0);
        speed(desk, ui);
    });
}

/// With the panels hidden, a page may have no keys either.
pub fn remote_control(desk: &mut Desk, ui: &Ui) {
    let area = egui::Area::new(egui::Id::unique("remote control")).fade_in(false);
    area.anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0]).show(ui.ctx(), |ui| {
        ui.set_opacity(if ui.ui_contains_pointer() { 1.0 } else { 0.7 });
        card_frame(ui).inner_margin(2).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.horizontal(|ui| {
                for button in [play(desk), (Command::Reset, icons::RESET), (Command::Panels, icons::PANELS)] {
                    icon_button(desk, ui, button, Caption::Hidden, vec2(BUTTON, BUTTON));
                }
            });
        });
    });
}

fn speed(desk: &mut Desk, ui: &mut Ui) {
    let speeds = speeds();
    let mut index = speeds.iter().position(|&speed| speed >= desk.speed).unwrap_or(0);
    ui.add_space(12.0);
    ui.spacing_mut().interact_size.y = 20.0;
    let slider = ui.add(egui::Slider::new(&mut index, 0..=speeds.len() - 1).show_value(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, index as f64, "Speed"));
    if slider.on_hover_text("Generations a second  (+, -)").changed() {
        desk.set_speed(speeds[index]);
    }
    let text = match desk.speed {
        Speed::PerSecond(rate) => format!("{} gen/s", rounded(rate)),
        Speed::Max => "max speed".into(),
        Speed::Doubling => "doubling".into(),
    };
    ui.add_space(6.0);
    ui.allocate_ui_with_layout(vec2(READING_WIDTH, BUTTON), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(READING_WIDTH);
        ui.label(text);
    });
}

pub fn tools(desk: &mut Desk, ui: &Ui) {
    let area = egui::Area::new(egui::Id::unique("tools")).pivot(egui::Align2::LEFT_CENTER).fade_in(false);
    area.fixed_pos(ui.available_rect_before_wrap().left_center() + vec2(8.0, 0.0)).show(ui.ctx(), |ui| {
        card_frame(ui).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (tool, icon) in TOOLS {
                icon_button(desk, ui, (Command::Tool(tool), icon), Caption::Hidden, vec2(34.0, 34.0));
            }
        });
    });
}

pub fn rail(desk: &mut Desk, ui: &mut Ui) {
    const GAP: f32 = 2.0;
    ui.spacing_mut().item_spacing = vec2(0.0, GAP);
    let (each, is_low) = (ui.available_size() / TABS.len() as f32, is_narrow(ui));
    let size = match is_low {
        true => vec2(each.x.floor(), ui.available_height()),
        false => vec2(ui.available_width(), (each.y - GAP).clamp(40.0, 50.0).floor()),
    };
    let tabs = |ui: &mut Ui| {
        for (tab, icon) in TABS {
            if icon_with_label(ui, icon, (&format!("{tab:?}"), desk.tab == Some(tab)), Caption::Below, size).clicked() {
                desk.tab = Some(tab).filter(|&tab| desk.tab != Some(tab));
                desk.move_on();
            }
        }
    };
    egui::ScrollArea::new([is_low, !is_low])
        .show(ui, |ui| if is_low { ui.horizontal(tabs) } else { ui.vertical(tabs) });
}
