//! The toolbar at the top, the tools on the left and the rail of tabs on the right.

use egui::{Align, Layout, Ui, vec2};

use super::buttons::{Caption, icon_button, icon_with_label};
use crate::app::canvas::Tool;
use crate::app::command::Command;
use crate::app::desk::{Desk, Tab, speeds};
use crate::app::icons::{self, Icon};
use crate::app::widgets::{card_frame, rounded};
use crate::choices::Speed;

/// In points.
pub const RAIL_WIDTH: f32 = 62.0;
pub const TOOLS_WIDTH: f32 = 46.0;
const BUTTON: f32 = 28.0;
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

pub fn top(desk: &mut Desk, ui: &mut Ui) {
    let [some, all] = [ROOM_FOR_SOME_NAMES, ROOM_FOR_ALL_NAMES]
        .map(|width| if ui.available_width() >= width { Caption::Beside } else { Caption::Hidden });
    let group = |desk: &mut Desk, ui: &mut Ui, caption, buttons: &[(Command, Icon)]| {
        buttons.iter().for_each(|&button| icon_button(desk, ui, button, caption, vec2(BUTTON, BUTTON)));
    };
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.y = BUTTON;
    ui.horizontal_wrapped(|ui| {
        // Play and Pause take the same room, so that nothing beside them moves.
        let icon = if desk.status.playing { icons::PAUSE } else { icons::PLAY };
        icon_button(desk, ui, (Command::PlayOrPause, icon), Caption::Beside, vec2(76.0, BUTTON));
        group(
            desk,
            ui,
            all,
            &[(Command::StepBack, icons::BACK), (Command::Step, icons::STEP), (Command::Reset, icons::RESET)],
        );
        speed(desk, ui);
        group(desk, ui, some, &[(Command::NewSoup, icons::SOUP), (Command::NewPlane, icons::BLANK)]);
        group(desk, ui, some, &[(Command::Open, icons::OPEN), (Command::Save, icons::SAVE)]);
        ui.add_space(12.0);
        group(desk, ui, all, &[(Command::Fit, icons::FIT), (Command::Follow, icons::FOLLOW)]);
        if desk.is_recording {
            group(desk, ui, all, &[(Command::Record, icons::STOP)]);
        }
        ui.add_space((ui.available_size_before_wrap().x - 66.0).max(0.0));
        icon_button(desk, ui, (Command::Help, icons::HELP), Caption::Beside, vec2(64.0, BUTTON));
    });
}

fn speed(desk: &mut Desk, ui: &mut Ui) {
    const READING_WIDTH: f32 = 100.0;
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
    ui.spacing_mut().item_spacing.y = GAP;
    let size = vec2(ui.available_width(), (ui.available_height() / TABS.len() as f32 - GAP).clamp(40.0, 50.0).floor());
    egui::ScrollArea::vertical().show(ui, |ui| {
        for (tab, icon) in TABS {
            if icon_with_label(ui, icon, (&format!("{tab:?}"), desk.tab == Some(tab)), Caption::Below, size).clicked() {
                desk.tab = Some(tab).filter(|&tab| desk.tab != Some(tab));
                desk.move_on();
            }
        }
    });
}
