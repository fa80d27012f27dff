//! The page's one workbench, what its script may ask of that, and the effects that need a browser.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_time::SystemTime;

use crate::app::capture::Captures;
use crate::app::desk::Desk;
use crate::app::messages::Request;
use crate::app::permalink::Permalink;
use crate::app::preferences::Preferences;
use crate::app::remarks::sentence;
use crate::app::settings::Settings;
use crate::app::workbench::{Effect, Workbench};
use crate::browser::{self, Orphan, cause};
use crate::host::{Darkroom, Link, StoredWork};
use crate::screen;

/// In the browser's local storage. The number is the version of the format.
const PREFERENCES_KEY: &str = "teralife-window-1";

/// It outlasts any one canvas.
pub struct Page {
    pub workbench: Workbench,
    pub captures: Captures,
}

thread_local! {
    pub static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

/// For between frames.
pub fn at_desk(change: impl FnOnce(&mut Desk)) {
    PAGE.with_borrow_mut(|page| page.as_mut().map(|page| page.workbench.at_desk(change)));
    screen::wake();
}

/// Starts the world of the link's `fragment`, or else the one among the `orphans` that this tab had before a reload.
#[wasm_bindgen]
pub fn start(fragment: &str, orphans: Vec<Orphan>) -> Result<(), JsError> {
    browser::report_panics();
    let permalink = fragment.parse::<Permalink>();
    let Permalink { backend, engine, shows_panels, .. } = permalink.as_ref().cloned().unwrap_or_default();
    let stored = |orphan: &Orphan| StoredWork {
        file: orphan.bytes().into(),
        time: SystemTime::UNIX_EPOCH + Duration::from_millis(orphan.time() as u64),
    };
    let link = Link::start(backend, engine, orphans.iter().map(stored).collect(), screen::wake)?;
    let captures = Captures::new(Darkroom::new(link.reporter.clone()));
    let key = PathBuf::from(PREFERENCES_KEY);
    // What is embedded in another page looks as its author chose, and leaves the reader's own choices alone.
    let settings = match shows_panels {
        true => Settings { preferences: Preferences::load(&key), preferences_file: Some(key), ..Settings::default() },
        false => Settings::default(),
    };
    let mut workbench = Workbench::new(settings, link);
    workbench.opening = None;
    let resumed = (0..).zip(&orphans).find_map(|(id, orphan)| Some((id, orphan.outlook()?)));
    workbench.at_desk(|desk| match resumed {
        Some((id, outlook)) => {
            permalink.iter().for_each(|link| desk.adopt_look(link));
            desk.request(Request::Restore(id, serde_json::from_str(&outlook).ok()));
        }
        None => desk.open_link(permalink),
    });
    PAGE.set(Some(Page { workbench, captures }));
    Ok(())
}

/// The address has changed, with no reload.
#[wasm_bindgen(js_name = openLink)]
pub fn open_link(fragment: &str) {
    at_desk(|desk| desk.open_link(fragment.parse()));
}

#[wasm_bindgen(js_name = setVisible)]
pub fn set_visible(is_visible: bool) {
    at_desk(|desk| desk.request(Request::Visible(is_visible)));
}

impl Page {
    /// Those that the captures have left.
    pub fn carry_out_effects(&mut self) {
        for effect in self.workbench.effects.drain(..) {
            match effect {
                Effect::ToggleFullScreen => attempt("fill the screen", browser::toggle_full_screen(), |_, ()| ()),
                Effect::Paste => read_clipboard(|desk, text| desk.paste(&text)),
                Effect::OpenClipboard => read_clipboard(Desk::open_text),
                Effect::Share(link) => share(&link),
                Effect::Quit(reason) => browser::halt(&sentence(reason.unwrap_or_default())),
                _ => {}
            }
        }
    }

    /// Tells the document what the canvas shows, and the browser what to bring back after a reload.
    pub fn publish(&mut self) {
        self.workbench.save_preferences();
        let Desk { status, remarks, view, preferences, .. } = &self.workbench.desk;
        if status.loads == 0 {
            return;
        }
        let outlook = status.work.and_then(|_| serde_json::to_string(&view.outlook()).ok());
        browser::note_resumption(status.work.map(|id| id as u32), &outlook.unwrap_or_default());
        let state = json!({
            "title": status.title(),
            "generation": status.generation.to_string(),
            "population": status.population.to_string(),
            "rule": status.topology.rule_text(&status.rule),
            "playing": status.playing,
            "engine": status.engine.to_string(),
            "device": status.device,
            "zoom": view.cell_points(),
            "theme": preferences.theme.name,
            "soups": self.workbench.desk.prospect.haul.as_ref().map_or(0, |haul| haul.soups()),
            "messages": Vec::from_iter(remarks.0.iter().map(|remark| &remark.text)),
        });
        browser::describe(&state.to_string());
    }
}

/// Asks the browser for something that it may refuse.
fn attempt<T>(
    what: &'static str,
    outcome: impl Future<Output = Result<T, JsValue>> + 'static,
    then: impl FnOnce(&mut Desk, T) + 'static,
) {
    spawn_local(async move {
        match outcome.await {
            Ok(value) => at_desk(|desk| then(desk, value)),
            Err(thrown) => at_desk(|desk| desk.complain(format!("the browser will not {what}: {}", cause(thrown)))),
        }
    });
}

fn read_clipboard(then: fn(&mut Desk, String)) {
    attempt("paste, except by its own keys", browser::read_clipboard(), move |desk, text| {
        then(desk, text.as_string().unwrap_or_default())
    });
}

pub fn copy(text: String) {
    attempt("copy", async move { browser::copy_text(&text).await }, |_, ()| ());
}

fn share(link: &Permalink) {
    let address = browser::address_with(&link.to_string());
    let (text, news, what) = if link.shows_panels {
        browser::show_address(&address);
        (address, "Copied a link to the clipboard", "copy the link, which is in the address bar")
    } else {
        (browser::embedding_tag(&address), "Copied an iframe tag to the clipboard", "copy the tag")
    };
    attempt(what, async move { browser::copy_text(&text).await }, move |desk, ()| desk.say(news));
}
