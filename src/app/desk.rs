//! What the panels and the canvas show and change. All else they ask for, as actions.

use std::path::PathBuf;

use teralife::search::Haul;
use teralife::{
    BigPoint, BigRect, BuiltIn, Edges, Fill, Forecast, Look, PasteMode, Pattern, Rule, RuleError, Size, Snapshot, Soup,
    Theme, Topology,
};
use web_time::Instant;

use super::canvas::{Drag, Fingers, Tool};
use super::command::Command;
use super::counting::Counter;
use super::floating::Floating;
use super::graph::Graph;
use super::messages::{Edit, Request, Status, WorkId};
use super::permalink::{self, Permalink, Source};
use super::preferences::{GridLines, Preferences};
use super::prospect::Prospect;
use super::remarks::{Remarks, Tone};
use super::settings::Settings;
use super::view::{Outlook, View};
use crate::choices::Speed;
use crate::host::FileDialog;

/// The least that a cell measures, in points, to get grid lines by itself, and to hold a number.
const LINED_CELL_POINTS: f64 = 12.0;
pub const COUNTED_CELL_POINTS: f64 = 16.0;

#[rustfmt::skip]
pub const PASTE_MODES: [(PasteMode, &str); 4] = [
    (PasteMode::Add, "Its cells join those that are there. Golly's Or"),
    (PasteMode::Replace, "Nothing else is left in its rectangle. Golly's Copy"),
    (PasteMode::Toggle, "It clears the live cells that it covers. Golly's Xor"),
    (PasteMode::Mask, "In its rectangle, only the cells that it covers are left. Golly's And"),
];

/// The speeds that `+` and `-` step through.
pub fn speeds() -> Vec<Speed> {
    let slow = [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3];
    let rates = slow.into_iter().chain([1e4, 1e5, 1e6, 1e7, 1e9, 1e12]);
    rates.map(Speed::PerSecond).chain([Speed::Max, Speed::Doubling]).collect()
}

pub enum Action {
    Command(Command),
    Request(Request),
    /// Move the selection's top-left corner there, in a new drag or as it continues.
    Carry {
        corner: BigPoint,
        continues: bool,
    },
    /// Go on with this haul, until told to stop.
    Search(Box<Haul>),
    StopSearch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    World,
    Patterns,
    Edit,
    Notes,
    Teach,
    View,
    Measure,
    Census,
    Search,
}

pub enum Dialog {
    Help,
    File(Box<FileDialog>),
    UnsavedWork,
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
    /// The name, the author and the comments.
    pub credits: [String; 3],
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
            credits: Default::default(),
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
    pub preferences: Preferences,
    /// It came with a link, so it is no preference of the user's.
    pub linked_theme: Option<Theme>,
    pub speed: Speed,
    pub is_recording: bool,
    pub graph: Graph,
    pub remarks: Remarks,
    /// While a first launch's greeting shows.
    pub welcome_since: Option<Instant>,
    pub wants_counts: bool,
    pub forecast: Option<Forecast>,
    pub tool: Tool,
    pub selection: Option<BigRect>,
    /// Whether it has only been moved, turned or advanced since it was made.
    pub is_selection_held: bool,
    pub paste_mode: PasteMode,
    pub floating: Option<Floating>,
    pub drag: Option<Drag>,
    pub fingers: Fingers,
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
            preferences: Preferences { was_welcomed: true, ..settings.preferences.clone() },
            linked_theme: None,
            speed: settings.speed,
            is_recording: false,
            graph: Graph::default(),
            remarks: Remarks::default(),
            welcome_since: (!settings.preferences.was_welcomed).then(Instant::now),
            wants_counts: false,
            forecast: None,
            tool: Tool::default(),
            selection: None,
            is_selection_held: false,
            paste_mode: PasteMode::default(),
            floating: None,
            drag: None,
            fingers: Fingers::default(),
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

    pub fn say(&mut self, text: impl ToString) {
        self.remarks.add(Tone::News, text);
    }

    pub fn hint(&mut self, text: impl ToString) {
        self.remarks.add(Tone::Hint, text);
    }

    pub fn complain(&mut self, text: impl ToString) {
        self.remarks.add(Tone::Failure, text);
    }

    /// The user has done something, so what was said before is out of date.
    pub fn move_on(&mut self) {
        self.remarks.move_on();
        self.welcome_since = None;
    }

    pub fn look(&self) -> Look {
        let mut theme = self.preferences.theme;
        theme.has_strong_lines = self.preferences.grid_lines == GridLines::Strong;
        let grid_lines = match self.preferences.grid_lines {
            GridLines::Auto => self.view.cell_points() >= LINED_CELL_POINTS,
            chosen => chosen != GridLines::Off,
        };
        Look { theme, grid_lines }
    }

    /// Whether they are asked for, and there is room for them.
    pub fn can_show_counts(&self) -> bool {
        self.wants_counts
            && self.view.cell_points() >= COUNTED_CELL_POINTS
            && self.status.rule.range() <= Forecast::LONGEST_RANGE
    }

    pub fn pointed_cell(&self) -> Option<BigPoint> {
        self.pointer.map(|pixel| self.view.camera.cell_under(pixel))
    }

    /// As much of `area` as lies on the grid.
    pub fn select(&mut self, area: Option<BigRect>) {
        self.selection = area.and_then(|area| area.intersection(&self.status.extent().unwrap_or(area.clone())));
        self.is_selection_held = false;
    }

    /// Opens a world with no cells, under the present rule.
    pub fn start_empty(&mut self, topology: Topology) {
        self.request(Request::Load(Snapshot { rule: self.status.rule, topology, ..Snapshot::default() }.into()));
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

    /// A pattern or a link.
    pub fn open_text(&mut self, text: String) {
        match permalink::fragment_in(&text) {
            Some(fragment) => self.open_link(fragment.parse()),
            None => self.request(Request::OpenText(text)),
        }
    }

    pub fn open_link(&mut self, link: teralife::Result<Permalink>) {
        let link = match link {
            Ok(link) => link,
            Err(error) => return self.request(Request::OpenLink(Err(error.to_string()), None)),
        };
        self.adopt_look(&link);
        self.request(if link.is_playing { Request::Play } else { Request::Pause });
        self.request(Request::OpenLink(Ok(link.source.into()), link.outlook));
    }

    /// Takes on a link's theme, speed and panels.
    pub fn adopt_look(&mut self, link: &Permalink) {
        (self.file, self.shows_panels, self.linked_theme) = (None, link.shows_panels, link.theme);
        self.preferences.theme = link.theme.unwrap_or(self.preferences.theme);
        self.set_speed(link.speed);
    }

    /// A link that shows `source` as the window shows its world.
    pub fn link_to(&self, source: Source) -> Permalink {
        Permalink {
            source,
            outlook: Some(self.selection.as_ref().map_or(self.view.outlook(), |area| Outlook::Area(area.grown(8)))),
            theme: Some(self.preferences.theme),
            speed: self.speed,
            is_playing: self.status.playing,
            ..Permalink::default()
        }
    }

    /// It has been opened or saved.
    pub fn note_file(&mut self, path: PathBuf) {
        self.preferences.note_file(&path);
        self.file = Some(path);
    }

    pub fn restore(&mut self, work: WorkId) {
        self.file = None;
        self.request(Request::Restore(work, None));
    }

    /// Picks up the pattern in `text`, for a click to place. A link is opened.
    pub fn paste(&mut self, text: &str) {
        if permalink::fragment_in(text).is_some() {
            return self.open_text(text.into());
        }
        match Snapshot::read_assuming(self.status.rule, text.as_bytes(), "the clipboard") {
            Ok(pattern) => self.pick_up(pattern),
            Err(error) => self.complain(error),
        }
    }

    pub fn pick_up(&mut self, pattern: Snapshot) {
        self.floating = None;
        let floating = match Floating::new(pattern) {
            Ok(Some(floating)) => floating,
            Ok(None) => return self.hint("That pattern has no cells"),
            Err(error) => return self.complain(error),
        };
        self.remarks.succeed();
        self.move_on();
        let (rule, is_foreign) = (floating.source.rule, floating.is_foreign_to(&self.status));
        if !is_foreign && rule.states() > self.status.rule.states() {
            self.say(format!("The world now runs {rule}, to keep this pattern's marks"));
            self.request(Request::SetRule(rule, None));
        } else if is_foreign && self.status.bounds.is_none() {
            self.request(Request::SetRule(rule, None));
        }
        self.floating = Some(floating);
    }

    /// Where the paste is held, with the pointer on this cell or off the world.
    pub fn place_for_paste(&self, pointed: Option<BigPoint>) -> Option<BigPoint> {
        let floating = self.floating.as_ref()?;
        let wanted =
            floating.pinned.clone().or(pointed).unwrap_or_else(|| self.view.camera.cell_under(self.view.middle()));
        Some(floating.place_near(wanted, &self.status))
    }

    pub fn place_paste(&mut self, pointed: BigPoint, keeps_it: bool) {
        let place = self.place_for_paste(Some(pointed));
        let Some((floating, place)) =
            self.floating.as_mut().filter(|floating| floating.fits_in(&self.status)).zip(place)
        else {
            return self.hint("It is too large for this grid");
        };
        floating.pinned = None;
        match floating.cells.clone().moved(&place) {
            Ok(cells) => self.edit(Edit::Paste(cells, self.paste_mode)),
            Err(error) => self.complain(error),
        }
        self.floating.take_if(|_| !keeps_it);
    }
}
