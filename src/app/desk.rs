//! What the panels and the canvas show and change. All else they ask for, as actions.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use teralife::search::Haul;
use teralife::{
    BigPoint, BigRect, BuiltIn, Count, Edges, Fill, Look, Pattern, Rule, RuleError, Size, Snapshot, Soup, Theme,
    Topology,
};

use super::autosave::WorkId;
use super::command::Command;
use super::counting::Counter;
use super::file_dialog::FileDialog;
use super::floating::Floating;
use super::messages::{Edit, Request, Status};
use super::prospector::Prospect;
use super::settings::Settings;
use super::view::View;
use crate::choices::Speed;

const MOST_MESSAGES: usize = 4;

/// The speeds that `+` and `-` step through.
pub fn speeds() -> Vec<Speed> {
    let slow = [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3];
    let rates = slow.into_iter().chain([1e4, 1e5, 1e6, 1e7, 1e9, 1e12]);
    rates.map(Speed::PerSecond).chain([Speed::Max, Speed::Doubling]).collect()
}

pub enum Action {
    Command(Command),
    Request(Request),
    /// Go on with this haul, until told to stop.
    Search(Box<Haul>),
    StopSearch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    World,
    Patterns,
    Edit,
    View,
    Measure,
    Census,
    Search,
}

pub enum Dialog {
    Help,
    File(FileDialog),
    UnsavedWork,
}

pub enum Drag {
    /// The cell that the stroke has reached.
    Draw(BigPoint),
    /// The cell where the selection began.
    Select(BigPoint),
    /// Where the pointer was, in pixels.
    Pan([f64; 2]),
}

pub struct Message {
    pub text: String,
    pub is_failure: bool,
    pub until: Instant,
}

type ReadRule = Result<(Rule, Option<Topology>), RuleError>;

/// What has been typed and chosen in the panels.
pub struct Forms {
    pub rule: String,
    /// That text as it was last read, and what it meant.
    pub read_rule: Option<(String, ReadRule)>,
    /// The state that was picked for drawing.
    pub pen: u8,
    pub soup: Soup,
    pub identified: Option<String>,
    pub recording_format: &'static str,
    pub offers_earlier_work: bool,
    pub covers_window: bool,
    pub size: [u32; 2],
    pub generation: String,
    pub search: String,
    /// The built-in patterns, once they have been shown.
    pub gallery: Vec<(BuiltIn, Pattern)>,
    /// The theme that the panels were last styled for.
    pub styled_for: Option<Theme>,
}

impl Forms {
    fn new(soup: Soup, size: Option<Size>) -> Self {
        Self {
            rule: String::new(),
            read_rule: None,
            pen: 1,
            soup,
            identified: None,
            recording_format: "gif",
            offers_earlier_work: true,
            covers_window: size.is_none(),
            size: size.map_or([2048; 2], |size| [size.width(), size.height()]),
            generation: String::new(),
            search: String::new(),
            gallery: Vec::new(),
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

pub struct Desk {
    pub status: Status,
    pub view: View,
    pub look: Look,
    pub speed: Speed,
    pub is_recording: bool,
    /// Generation and population.
    pub graph: VecDeque<(Count, Count)>,
    pub messages: Vec<Message>,
    pub selection: Option<BigRect>,
    pub floating: Option<Floating>,
    pub drag: Option<Drag>,
    /// In pixels, while it is over the world.
    pub pointer: Option<[f64; 2]>,
    pub shows_panels: bool,
    pub tab: Option<Tab>,
    pub dialog: Option<Dialog>,
    pub forms: Forms,
    /// The file that was last opened or saved.
    pub file: Option<PathBuf>,
    pub quits_after_saving: bool,
    /// Of the whole world, and of the cells around the pointer.
    pub census: Counter,
    pub surroundings: Counter,
    /// The code of an object that the view is to move to.
    pub sought: Option<String>,
    pub prospect: Prospect,
    actions: Vec<Action>,
}

impl Desk {
    pub fn new(settings: &Settings) -> Self {
        Self {
            status: Status::default(),
            view: View::new(settings.cell_size),
            look: settings.look,
            speed: settings.speed,
            is_recording: false,
            graph: VecDeque::new(),
            messages: Vec::new(),
            selection: None,
            floating: None,
            drag: None,
            pointer: None,
            shows_panels: true,
            tab: None,
            dialog: None,
            forms: Forms::new(settings.soup, settings.size),
            file: None,
            quits_after_saving: false,
            census: Counter::default(),
            surroundings: Counter::default(),
            sought: None,
            prospect: Prospect::default(),
            actions: Vec::new(),
        }
    }

    /// What has been asked for since the last call, in order.
    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn command(&mut self, command: Command) {
        self.act(Action::Command(command));
    }

    pub fn request(&mut self, request: Request) {
        self.act(Action::Request(request));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.request(Request::Edit(edit));
    }

    pub fn say(&mut self, text: impl Into<String>, is_failure: bool) {
        let mut text: String = text.into();
        if let Some(first) = text.get_mut(..1).filter(|_| !is_failure) {
            first.make_ascii_uppercase();
        }
        self.messages.retain(|message| message.text != text);
        let until = Instant::now() + Duration::from_secs(if is_failure { 12 } else { 4 });
        self.messages.push(Message { text, is_failure, until });
        self.messages.drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.request(Request::Speed(speed));
    }

    /// Without a size, the soup covers the window.
    pub fn start_soup(&mut self, soup: Soup, size: Option<Size>) {
        self.view.camera.hexagonal = soup.rule.is_hexagonal();
        let Some(extent) = size.or(self.view.covering_size()) else { return };
        let side = extent.width().min(extent.height()).into();
        self.request(match Size::new(side, side) {
            Ok(square) if soup.edges == Some(Edges::Sphere) => Request::NewSoup(soup, square, false),
            _ => Request::NewSoup(soup, extent, size.is_none() && soup.edges.is_some()),
        });
    }

    /// Another soup, in a world of the same rule and shape.
    pub fn renew_soup(&mut self) {
        self.forms.soup.seed = Soup::draw_seed();
        let Status { rule, topology, covers_window, .. } = self.status;
        let soup = Soup { edges: topology.edges(), rule, ..self.forms.soup };
        match topology {
            Topology::Grid(size, _) => self.start_soup(soup, Some(size).filter(|_| !covers_window)),
            Topology::Ribbon(ribbon) => {
                let size = ribbon.across(self.forms.size().or(self.view.covering_size())).ok();
                self.start_soup(Soup { edges: None, ..soup }, size);
                self.request(Request::SetRule(rule, Some(topology)));
            }
            _ => self.start_soup(soup, self.forms.size()),
        }
    }

    /// The state to draw in.
    pub fn pen(&self) -> u8 {
        if u16::from(self.forms.pen) < self.status.rule.states() { self.forms.pen } else { 1 }
    }

    pub fn open(&mut self, path: PathBuf) {
        if !Rule::is_table_file(&path) {
            self.file = Some(path.clone());
        }
        self.request(Request::Open(path));
    }

    pub fn restore(&mut self, work: WorkId) {
        self.file = None;
        self.request(Request::Restore(work));
    }

    /// Picks up the pattern in `text`, for a click to place.
    pub fn paste(&mut self, text: &str) {
        match Snapshot::read_assuming(self.status.rule, text.as_bytes(), "the clipboard") {
            Ok(pattern) => self.pick_up(pattern),
            Err(error) => self.say(error.to_string(), true),
        }
    }

    pub fn pick_up(&mut self, pattern: Snapshot) {
        let is_alike = pattern.rule.with_annotation(None) == self.status.rule.with_annotation(None);
        if is_alike && pattern.rule.states() > self.status.rule.states() {
            self.say(format!("The world now runs {}, to keep this pattern's marks", pattern.rule), false);
            self.request(Request::SetRule(pattern.rule, None));
        } else if !is_alike && self.status.bounds.is_none() {
            self.request(Request::SetRule(pattern.rule, None));
        } else if !is_alike {
            self.say(format!("This pattern is for {}, and the world runs {}", pattern.rule, self.status.rule), true);
        }
        self.floating = None;
        match Floating::new(pattern.cells) {
            Ok(None) => self.say("That pattern has no cells", false),
            Ok(floating) => self.floating = floating,
            Err(error) => self.say(error.to_string(), true),
        }
    }
}
