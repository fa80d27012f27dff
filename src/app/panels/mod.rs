//! The bars, the side panel and the dialogs around the world.

mod bars;
mod dialogs;
mod files;
mod gallery;
mod graph;
mod tabs;
mod unsaved;

use egui::{Color32, Response, Ui};
pub use files::FileDialog;

use super::command::Command;
use super::workbench::Workbench;
use crate::{Colour, Fill, Size, Soup, Theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    World,
    Patterns,
    Edit,
    View,
    Measure,
}

pub enum Dialog {
    Help,
    File(FileDialog),
    UnsavedWork,
}

/// What has been typed and chosen in the panels.
pub struct Forms {
    pub rule: String,
    pub soup: Soup,
    pub identified: Option<String>,
    pub recording_format: &'static str,
    offers_earlier_work: bool,
    covers_window: bool,
    size: [u32; 2],
    generation: String,
    search: String,
    gallery: gallery::Gallery,
    /// The theme that the panels were last styled for.
    styled_for: Option<Theme>,
}

impl Forms {
    pub fn new(soup: Soup, size: Option<Size>) -> Self {
        Self {
            rule: String::new(),
            soup,
            identified: None,
            recording_format: "gif",
            offers_earlier_work: true,
            covers_window: size.is_none(),
            size: size.map_or([2048; 2], |size| [size.width(), size.height()]),
            generation: String::new(),
            search: String::new(),
            gallery: gallery::Gallery::default(),
            styled_for: None,
        }
    }

    /// The size for a new soup, unless it is to cover the window.
    pub fn size(&self) -> Option<Size> {
        Size::new(self.size[0].into(), self.size[1].into()).ok().filter(|_| !self.covers_window)
    }

    pub fn density(&self) -> f64 {
        if let Fill::Density(density) = self.soup.fill { density } else { 0.5 }
    }
}

pub fn show(bench: &mut Workbench, ui: &mut Ui) {
    if bench.forms.styled_for.replace(bench.look.theme) != Some(bench.look.theme) {
        restyle(ui, bench.look.theme);
    }
    if bench.shows_panels {
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::top("toolbar").frame(frame).show(ui, |ui| bars::toolbar(bench, ui));
        egui::Panel::bottom("status").frame(frame).show(ui, |ui| bars::status(bench, ui));
        if let Some(tab) = bench.tab {
            egui::Panel::right("tab").frame(frame.inner_margin(10)).resizable(false).exact_size(272.0).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .id_salt(tab as u8)
                    .show(ui, |ui| tabs::show(bench, ui, tab));
            });
        }
    }
    dialogs::messages(bench, ui);
    unsaved::offer(bench, ui.ctx());
    dialogs::show(bench, ui.ctx());
}

pub fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Tints the panels to go with the world.
fn restyle(ui: &mut Ui, theme: Theme) {
    let light = theme.dead.is_light();
    let ink = Colour(if light { [0x14, 0x16, 0x1c] } else { [0xe8, 0xec, 0xf4] });
    let shade = |amount| colour32(theme.dead.mixed(ink, amount));
    let mut style = egui::Style {
        visuals: if light { egui::Visuals::light() } else { egui::Visuals::dark() },
        ..Default::default()
    };
    style.spacing.button_padding = egui::vec2(8.0, 4.0);
    style.spacing.interact_size.y = 24.0;
    style.spacing.item_spacing = egui::vec2(6.0, 6.0);
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (shade(0.05), shade(0.06), shade(0.0));
    visuals.window_stroke.color = shade(0.2);
    visuals.selection.bg_fill = colour32(theme.dead.mixed(theme.old, if light { 0.3 } else { 0.5 }));
    visuals.selection.stroke.color = shade(1.0);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (shade(0.78), shade(0.14));
    for (state, amount) in [
        (&mut widgets.inactive, 0.13),
        (&mut widgets.open, 0.18),
        (&mut widgets.hovered, 0.22),
        (&mut widgets.active, 0.3),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) =
            (shade(amount), shade(amount), shade(0.8 + amount / 1.5));
        state.corner_radius = 5.into();
    }
    ui.ctx().set_theme(if light { egui::Theme::Light } else { egui::Theme::Dark });
    ui.ctx().set_global_style(style.clone());
    ui.set_style(style);
}

fn button(bench: &mut Workbench, ui: &mut Ui, command: Command) {
    let enabled = match command {
        Command::Undo => bench.status.can_undo,
        Command::Redo => bench.status.can_redo,
        Command::Cut | Command::RandomFill => bench.selection.is_some(),
        Command::Transform(_) | Command::Cancel => bench.selection.is_some() || bench.floating.is_some(),
        _ => true,
    };
    let (label, selected) = match command {
        Command::PlayOrPause if bench.status.playing => ("Pause", true),
        Command::Record if bench.is_recording => ("Stop recording", true),
        Command::GridLines => (command.entry().label, bench.look.grid_lines),
        _ => (command.entry().label, command == Command::PlayOrPause),
    };
    // Play and Pause take the same room, so that nothing beside them moves.
    let width = if command == Command::PlayOrPause { 56.0 } else { 0.0 };
    let widget = egui::Button::new((egui::Atom::grow(), label, egui::Atom::grow()))
        .gap(0.0)
        .selected(selected)
        .min_size(egui::vec2(width, 0.0));
    let response = ui.add_enabled(enabled, widget.wrap_mode(egui::TextWrapMode::Extend));
    if response.on_hover_text(format!("{}  ({})", command.entry().help, command.entry().keys())).clicked() {
        bench.apply(command);
    }
}

fn buttons(bench: &mut Workbench, ui: &mut Ui, commands: &[Command]) {
    ui.horizontal_wrapped(|ui| commands.iter().for_each(|&command| button(bench, ui, command)));
}

/// A text field that can be found by its `label`.
fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let label = ui.label(label);
    let field =
        egui::TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(egui::Margin::symmetric(6, 4));
    ui.add(field).labelled_by(label.id)
}

fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// With its digits in groups of three.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
