//! Opens files through the browser, and asks for the name of a download.

use std::path::{Path, PathBuf};

use egui::Ui;
use teralife::{Error, Format, Result, invalid};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::app::desk::Desk;
use crate::app::messages::{File, Request};
use crate::app::remarks::sentence;
use crate::app::widgets::{text_field, was_entered};
use crate::browser::{self, cause};
use crate::page::at_desk;

/// In bytes. A file is held whole, and copied on its way to the worker.
const LARGEST_FILE: u32 = 256 << 20;

pub fn choose_file_to_open(_: &mut Desk) {
    spawn_local(async { browser::pick_file().await.dyn_into().into_iter().for_each(open_file) });
}

pub fn open_file(file: web_sys::File) {
    spawn_local(async move {
        match read(&file).await {
            Ok(file) => at_desk(|desk| desk.request(Request::Open(file))),
            Err(error) => at_desk(|desk| desk.complain(error)),
        }
    });
}

async fn read(file: &web_sys::File) -> Result<File> {
    let name = file.name();
    if file.size() > LARGEST_FILE.into() {
        return Err(invalid!(
            "{name} is larger than the page's limit of {} MiB; the desktop's program has none",
            LARGEST_FILE >> 20
        ));
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    let buffer = buffer.map_err(|thrown| Error::reading(&name, std::io::Error::other(cause(thrown))))?;
    Ok(File { path: name.into(), bytes: Some(js_sys::Uint8Array::new(&buffer).to_vec().into()) })
}

pub struct FileDialog {
    name: String,
    has_had_focus: bool,
}

impl FileDialog {
    /// `last` is the file that was last opened or saved. A page never quits.
    pub fn to_save(last: Option<&Path>, _then_quit: bool) -> Self {
        let name = last.filter(|path| Format::of(path).is_ok()).map(|path| path.to_string_lossy().into_owned());
        Self { name: name.unwrap_or_default(), has_had_focus: false }
    }

    pub fn show(&mut self, desk: &mut Desk, ui: &mut Ui) {
        ui.set_width((ui.content_rect().width() - 60.0).clamp(60.0, 380.0));
        ui.heading("Download the world");
        let hint = "name.rle, .mc, .cells or .lif";
        let field = ui.horizontal(|ui| text_field(ui, "File name", &mut self.name, hint, f32::INFINITY)).inner;
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_had_focus, true) {
            field.request_focus();
        }
        let mut path = PathBuf::from(Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or("teralife"));
        if path.extension().is_none() {
            path.set_extension(desk.status.usual_ending());
        }
        let checked = Format::of(&path).and_then(|format| format.check(&desk.status.rule, desk.status.topology));
        let is_possible = checked.is_ok();
        if let Some(caveat) = checked.unwrap_or_else(|error| Some(error.to_string())) {
            ui.colored_label(ui.visuals().warn_fg_color, sentence(caveat));
        }
        ui.horizontal(|ui| {
            let is_clicked = ui.add_enabled(is_possible, egui::Button::new("Download").selected(true)).clicked();
            if is_clicked || is_possible && was_entered(&field) {
                desk.request(Request::Save(path));
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}
