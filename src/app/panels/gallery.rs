//! The built-in patterns, with thumbnails.

use egui::Ui;
use teralife::{BuiltIn, Overrides, Pattern};

use super::card::{self, Face};
use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::widgets::text_field;

pub fn show(desk: &mut Desk, ui: &mut Ui) {
    let patterns = &mut desk.forms.gallery;
    if patterns.is_empty() {
        patterns.extend(
            BuiltIn::all().filter_map(|built_in| Some((built_in, built_in.pattern(Overrides::default()).ok()?))),
        );
    }
    ui.horizontal(|ui| text_field(ui, "Search", &mut desk.forms.search, "gun, period 2, c/4…", f32::INFINITY));
    ui.weak("Click one, then click the world to place it. Double-click to open it by itself.");
    let search = desk.forms.search.trim().to_lowercase();
    let matches = |(built_in, _): &&(BuiltIn, Pattern)| {
        format!("{} {}", built_in.name, built_in.about).to_lowercase().contains(&search)
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut picked = None;
    for (built_in, pattern) in patterns.iter().filter(matches) {
        let face = || Face {
            cells: pattern.cells.clone(),
            rule: pattern.rule,
            about: built_in.about.into(),
            figure: String::new(),
        };
        let response = card::show(ui, built_in.name, desk.preferences.theme, face);
        if response.clicked() {
            picked = Some((pattern.clone(), response.double_clicked()));
        }
    }
    match picked {
        Some((pattern, true)) => {
            desk.floating = None;
            desk.request(Request::Load(Box::new(pattern.into())));
        }
        Some((pattern, false)) => desk.pick_up(pattern.into()),
        None => {}
    }
}
