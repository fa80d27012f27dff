//! What the window remembers from one launch to the next. A file that is missing or damaged counts as none.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use teralife::{Colour, THEMES, Theme};

use crate::host;

const MOST_RECENT_FILES: usize = 8;
/// The least and the most that the interface is enlarged.
pub const ZOOMS: [f32; 2] = [0.5, 3.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GridLines {
    /// Where cells are large.
    #[default]
    Auto,
    Off,
    On,
    Strong,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordingFormat {
    #[default]
    Gif,
    Png,
    Mp4,
    Webm,
}

impl RecordingFormat {
    pub fn ending(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Png => "png",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    #[serde(with = "stored_theme")]
    pub theme: Theme,
    pub grid_lines: GridLines,
    pub recording_format: RecordingFormat,
    pub interface_zoom: f32,
    /// In points, while it is neither maximised nor full screen.
    pub window_size: [u32; 2],
    pub is_maximised: bool,
    /// The newest is first.
    pub recent_files: Vec<PathBuf>,
    pub was_welcomed: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: THEMES[0],
            grid_lines: GridLines::default(),
            recording_format: RecordingFormat::default(),
            interface_zoom: 1.0,
            window_size: [1280, 720],
            is_maximised: false,
            recent_files: Vec::new(),
            was_welcomed: false,
        }
    }
}

impl Preferences {
    pub fn load(path: &Path) -> Self {
        serde_json::from_value(fields_in(path).into()).unwrap_or_default()
    }

    /// Writes only what differs from `at_start`, so that neither an option nor another window's choice is lost in it.
    pub fn save_changes(&self, at_start: &Self, path: &Path) -> Option<()> {
        let (now, before) = (serde_json::to_value(self).ok()?, serde_json::to_value(at_start).ok()?);
        let changes = now.as_object()?.clone().into_iter().filter(|(name, value)| before[name] != *value);
        let (stored, mut fields) = (fields_in(path), Map::new());
        let is_sound = serde_json::from_value::<Self>(stored.clone().into()).is_ok();
        fields.extend(stored.into_iter().filter(|_| is_sound).chain(changes));
        host::write_preferences(&fields.into(), path)
    }

    pub fn note_file(&mut self, path: &Path) {
        // JSON holds only text.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent_files.retain(|earlier| *earlier != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MOST_RECENT_FILES);
    }

    /// The window's size on a `screen` of so many points, with room for the desktop's own bars.
    pub fn window_size_on(&self, screen: Option<[f64; 2]>) -> [f64; 2] {
        const SMALLEST: [f64; 2] = [320.0, 240.0];
        const LARGEST: f64 = 4096.0;
        const SPARED: [f64; 2] = [16.0, 96.0];
        [0, 1].map(|axis| {
            let most = screen.map_or(LARGEST, |screen| screen[axis] - SPARED[axis]);
            f64::from(self.window_size[axis]).min(most).max(SMALLEST[axis])
        })
    }
}

fn fields_in(path: &Path) -> Map<String, Value> {
    host::read_preferences(path).and_then(|stored| serde_json::from_value(stored).ok()).unwrap_or_default()
}

/// Those of the live and the dead cells, where they are not what the theme came with.
pub fn own_colours(theme: &Theme) -> [Option<Colour>; 2] {
    let stock: Theme = theme.name.parse().unwrap_or(*theme);
    [(theme.alive, stock.alive), (theme.dead, stock.dead)].map(|(colour, stock)| (colour != stock).then_some(colour))
}

/// A theme's name, and any colours of the user's own.
mod stored_theme {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        name: String,
        alive: Option<[u8; 3]>,
        dead: Option<[u8; 3]>,
    }

    pub fn serialize<S: serde::Serializer>(theme: &Theme, out: S) -> Result<S::Ok, S::Error> {
        let [alive, dead] = own_colours(theme).map(|colour| Some(colour?.0));
        Stored { name: theme.name.into(), alive, dead }.serialize(out)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(input: D) -> Result<Theme, D::Error> {
        let Stored { name, alive, dead } = Stored::deserialize(input)?;
        Ok(name.parse().unwrap_or(THEMES[0]).with_colours(alive.map(Colour), dead.map(Colour)))
    }
}
