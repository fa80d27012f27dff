//! Choosing a rule, and a state to draw in.

use egui::Ui;
use teralife::{Annotation, EXAMPLES, NAMED_RULES, Overrides, Rule, RuleError, Topology};

use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::remarks::sentence;
use crate::app::widgets::{colour32, text_field, was_entered};

pub fn chooser(desk: &mut Desk, ui: &mut Ui) {
    let is_entered =
        ui.horizontal(|ui| was_entered(&text_field(ui, "Rule", &mut desk.forms.rule, "B3/S23", f32::INFINITY))).inner;
    let is_chosen = presets(desk, ui) || is_entered;
    // Reading a rule may mean reading a file, so it is not done for every frame.
    desk.forms.read_rule.take_if(|(text, _)| is_chosen || *text != desk.forms.rule);
    let read = || (desk.forms.rule.clone(), read(&desk.forms.rule, desk.status.rule));
    match desk.forms.read_rule.get_or_insert_with(read).1.clone() {
        Ok((rule, topology)) if is_chosen => desk.request(Request::SetRule(rule, topology)),
        Ok((rule, topology))
            if rule != desk.status.rule || topology.is_some_and(|topology| topology != desk.status.topology) =>
        {
            ui.weak("Press Enter to use this rule");
        }
        Ok(_) => {}
        Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, sentence(error.to_string())),
    }
    history(desk, ui);
}

/// The `running` rule may be a table that came with its pattern, and that no name would find.
fn read(text: &str, running: Rule) -> Result<(Rule, Option<Topology>), RuleError> {
    Topology::parse_rule(text).or_else(|error| match text.trim().strip_prefix(&running.to_string()) {
        Some(suffix) if suffix.is_empty() || suffix.starts_with(':') => {
            Ok((running, Topology::parse_rule(&format!("Life{suffix}"))?.1))
        }
        _ => Err(error),
    })
}

/// Returns whether one was picked.
fn presets(desk: &mut Desk, ui: &mut Ui) -> bool {
    let present = desk.status.rule.with_annotation(None).ok().and_then(|rule| rule.name());
    let mut is_picked = false;
    let presets = egui::ComboBox::from_id_salt("presets")
        .selected_text(present.unwrap_or("Presets"))
        .width(ui.available_width())
        .height(400.0)
        .show_ui(ui, |ui| {
            for &(name, rule) in NAMED_RULES {
                if ui.selectable_label(Some(name) == present, name).on_hover_text(rule).clicked() {
                    (desk.forms.rule, is_picked) = (rule.into(), true);
                }
            }
        });
    presets.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Presets"));
    is_picked
}

fn history(desk: &mut Desk, ui: &mut Ui) {
    let rule = desk.status.rule;
    let mut is_on = rule.annotation().is_some();
    let toggled = rule.with_annotation((!is_on).then_some(Annotation::History));
    let checkbox = ui
        .add_enabled(toggled.is_ok(), egui::Checkbox::new(&mut is_on, "Keep history"))
        .on_hover_text("Cells leave a lasting trail, and you can draw marks and walls")
        .on_disabled_hover_text("This rule's own states leave no room for history");
    if let (true, Ok(rule)) = (checkbox.changed(), toggled) {
        desk.request(Request::SetRule(rule, None));
    }
}

/// A button for each family's example, which opens it.
pub fn examples(desk: &mut Desk, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        for example in EXAMPLES {
            let button = egui::Button::new(example.name).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button).on_hover_text(example.about).clicked() {
                match example.pattern(Overrides::default()) {
                    Ok(pattern) => desk.request(Request::Load(Box::new(pattern.into()))),
                    Err(error) => desk.complain(error),
                }
            }
        }
    });
}

/// A swatch for each state but 0.
pub fn palette(desk: &mut Desk, ui: &mut Ui) {
    let rule = desk.status.rule;
    let describe =
        |state: u8| rule.state_name(state).map_or(format!("State {state}"), |name| format!("State {state}: {name}"));
    ui.label(describe(desk.pen()));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for (state, colour) in (0..=u8::MAX).zip(desk.preferences.theme.palette(&rule)).skip(1) {
            let (area, swatch) = ui.allocate_exact_size(egui::Vec2::splat(24.0), egui::Sense::click());
            let is_picked = state == desk.pen();
            swatch.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_picked, format!("State {state}"))
            });
            let ink = if colour.is_light() { egui::Color32::BLACK } else { egui::Color32::WHITE };
            let outline =
                if is_picked { (2.0, ui.visuals().strong_text_color()).into() } else { ui.visuals().window_stroke };
            ui.painter().rect(area.shrink(2.0), 3, colour32(colour), outline, egui::StrokeKind::Outside);
            ui.painter().text(area.center(), egui::Align2::CENTER_CENTER, state, egui::FontId::proportional(10.0), ink);
            if swatch.on_hover_text(describe(state)).clicked() {
                desk.forms.pen = state;
            }
        }
    });
}
