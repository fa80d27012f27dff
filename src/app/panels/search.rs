//! A soup search, and the gallery of what it has found.

use egui::Ui;
use teralife::search::{Haul, Symmetry, Terms};

use super::card;
use crate::app::desk::{Action, Desk};
use crate::app::messages::Request;
use crate::app::widgets::in_full;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    controls(desk, ui);
    let Some(haul) = &desk.prospect.haul else {
        return drop(ui.label("Runs random soups under this world's rule, and collects the objects that they leave."));
    };
    let (terms, mut chosen) = (haul.terms(), None);
    let rate = desk.prospect.rate.map_or(String::new(), |rate| format!(", {} a second", in_full(rate.round())));
    ui.label(format!("{} soups{rate}", in_full(haul.soups())));
    ui.weak("The rarest come first. Click one to watch a soup make it.");
    if let Some(longest) = haul.longest_lived().first().filter(|_| desk.prospect.rate.is_none())
        && ui.button(format!("Longest-lived: {} generations", in_full(longest.generations))).clicked()
    {
        chosen = Some(longest.index);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for find in haul.finds().into_iter().rev() {
        // By its code, so that a click is not lost when the order changes between press and release.
        let card = |ui: &mut Ui| card::of_object(ui, &find.object, find.count, terms.rule(), desk.preferences.theme);
        if ui
            .scope_builder(egui::UiBuilder::new().scope_id(ui.scope_id().with(&find.object.apgcode)), card)
            .inner
            .clicked()
        {
            let next = find.samples.iter().skip_while(|&&index| Some(index) != desk.prospect.played).nth(1);
            chosen = next.or(find.samples.first()).copied();
        }
    }
    match chosen.map(|index| (index, terms.soup(index), terms.id(index))) {
        Some((index, Ok(soup), id)) => {
            desk.prospect.played = Some(index);
            desk.request(Request::Load(Box::new(soup.into())));
            desk.request(Request::Play);
            desk.say(format!("This is the soup {id}"));
        }
        Some((_, Err(error), _)) => desk.complain(error),
        None => {}
    }
}

fn controls(desk: &mut Desk, ui: &mut Ui) {
    let (is_running, rule) =
        (desk.prospect.rate.is_some(), desk.status.rule.with_annotation(None).unwrap_or(desk.status.rule));
    ui.horizontal(|ui| {
        let (label, symmetry) = (ui.label("Symmetry").id, &mut desk.prospect.symmetry);
        ui.add_enabled_ui(!is_running, |ui| {
            let menu = egui::ComboBox::from_id_salt("symmetry").width(64.0).selected_text(symmetry.to_string());
            let choices = |ui: &mut Ui| {
                Symmetry::all().for_each(|choice| _ = ui.selectable_value(symmetry, choice, choice.to_string()))
            };
            menu.show_ui(ui, choices).response.labelled_by(label);
        });
    });
    ui.horizontal(|ui| {
        let (earlier, symmetry) = (desk.prospect.haul.as_ref(), desk.prospect.symmetry);
        let has_finds = earlier.is_some();
        let earlier = earlier.filter(|haul| (haul.terms().rule(), haul.terms().symmetry()) == (rule, symmetry));
        if is_running {
            if ui.button("Stop search").clicked() {
                desk.act(Action::StopSearch);
            }
        } else if ui.button(if earlier.is_some() { "Resume search" } else { "Start search" }).clicked() {
            match earlier.cloned().map_or_else(|| Terms::new(rule, symmetry, None).map(Haul::new), Ok) {
                Ok(haul) => desk.act(Action::Search(haul.into())),
                Err(error) => desk.complain(error),
            }
        }
        let save = ui.add_enabled(has_finds && !is_running, egui::Button::new("Save finds"));
        if save.on_disabled_hover_text("Stop the search first").clicked()
            && let Some(haul) = desk.prospect.haul.clone()
        {
            desk.request(Request::SaveHaul(haul.into()));
        }
    });
}
