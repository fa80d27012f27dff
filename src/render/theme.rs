//! Colours and themes.

use std::str::FromStr;

use crate::Error;
use crate::error::{excerpt, invalid};

/// Red, green and blue in sRGB, written `#ff8800`, `#f80` or `orange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

pub(super) const fn rgb(hex: u32) -> Colour {
    Colour([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8])
}

#[rustfmt::skip]
const NAMED: [(&str, u32); 13] = [
    ("black", 0x000000), ("white", 0xffffff), ("gray", 0x808080), ("grey", 0x808080), ("red", 0xff0000),
    ("green", 0x008000), ("lime", 0x00ff00), ("blue", 0x0000ff), ("yellow", 0xffff00), ("cyan", 0x00ffff),
    ("magenta", 0xff00ff), ("orange", 0xffa500), ("purple", 0x800080),
];

impl Colour {
    /// With an `amount` of `other`, from 0 to 1.
    pub fn mixed(self, other: Self, amount: f32) -> Self {
        Self(std::array::from_fn(|i| {
            (f32::from(self.0[i]) * (1.0 - amount) + f32::from(other.0[i]) * amount).round() as u8
        }))
    }

    /// Whether dark text reads better on it than light text.
    pub fn is_light(self) -> bool {
        self.0.iter().zip([3, 6, 1]).map(|(&channel, weight)| u32::from(channel) * weight).sum::<u32>() > 1280
    }

    pub(crate) fn to_floats(self) -> [f32; 4] {
        let [red, green, blue] = self.0.map(|channel| f32::from(channel) / 255.0);
        [red, green, blue, 1.0]
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text);
        let hex = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        let hex = match (hex, digits.len()) {
            (Some(hex), 6) => Some(hex),
            (Some(hex), 3) => Some(((hex & 0xf00) << 8 | (hex & 0xf0) << 4 | hex & 0xf) * 0x11),
            _ => NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, hex)| hex),
        };
        hex.map(rgb).ok_or_else(|| invalid!("\"{}\" is not a colour such as #ff8800 or orange", excerpt(text)))
    }
}

/// How live cells are coloured. The values are those in `shaders/paint.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Flat = 0,
    /// By age, and dead cells leave a fading trail.
    Aged = 1,
    /// Each cell gets a random colour at birth.
    Confetti = 2,
}

/// A set of colours. It has no effect on the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// As given to `--theme`.
    pub name: &'static str,
    /// The colour of dead cells.
    pub dead: Colour,
    /// The colour of live cells, or of those in their prime.
    pub alive: Colour,
    pub(crate) style: Style,
    /// Cells that have just been born.
    pub newborn: Colour,
    /// Old cells, settled regions from afar, and the first stage of dying.
    pub old: Colour,
    /// Trails, and the last stage of dying.
    pub trail: Colour,
    /// Whether grid lines, where there are any, can be seen from across a room.
    pub has_strong_lines: bool,
}

const fn theme(name: &'static str, style: Style, [dead, newborn, alive, old, trail]: [u32; 5]) -> Theme {
    let (dead, newborn, alive, old, trail) = (rgb(dead), rgb(newborn), rgb(alive), rgb(old), rgb(trail));
    Theme { name, style, dead, newborn, alive, old, trail, has_strong_lines: false }
}

/// Every theme. The first is the default.
pub const THEMES: &[Theme] = &[
    theme("aurora", Style::Aged, [0x070a14, 0xd8fff4, 0x35e0c2, 0x5f8dff, 0x34206e]),
    theme("ember", Style::Aged, [0x0d0706, 0xfff6d0, 0xffb53c, 0xe5553b, 0x5c1420]),
    theme("dark", Style::Flat, [0x101216, 0xf2f4f8, 0xf2f4f8, 0x7fb2ff, 0x5a3d99]),
    theme("light", Style::Flat, [0xfbfaf6, 0x1b1e26, 0x1b1e26, 0x2456b3, 0xd98fb0]),
    // Okabe and Ito's yellow, orange and two blues, which stay distinct under each kind of colour blindness.
    theme("colorblind", Style::Aged, [0x000000, 0xf0e442, 0xe69f00, 0x56b4e9, 0x003a5c]),
    theme("confetti", Style::Confetti, [0x0e0d14, 0xffffff, 0xffd9f0, 0xb48cff, 0x3d4f9e]),
];

impl Theme {
    /// Five colours that a world of two states really shows on its background.
    pub fn swatch(self) -> [Colour; 5] {
        match self.style {
            Style::Flat => [self.alive; 5],
            Style::Aged => [self.newborn, self.alive, self.alive.mixed(self.old, 0.5), self.old, self.trail],
            // Among the hues of `random_colour` in `shaders/paint.wgsl`.
            Style::Confetti => [0xff4d4d, 0xd2ff4d, 0x4dffff, 0xff4dd2, 0x4d79ff].map(rgb),
        }
    }

    /// This theme with either colour replaced, or both.
    pub fn with_colours(self, alive: Option<Colour>, dead: Option<Colour>) -> Self {
        let theme = Self { dead: dead.unwrap_or(self.dead), ..self };
        alive.map_or(theme, |alive| theme.with_alive(alive))
    }

    /// This theme with every live cell in one colour.
    pub fn with_alive(self, alive: Colour) -> Self {
        Self {
            style: Style::Flat,
            alive,
            newborn: alive,
            old: alive.mixed(self.dead, 0.3),
            trail: alive.mixed(self.dead, 0.7),
            ..self
        }
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase().replace("colour", "color").replace(['-', ' '], "");
        THEMES.iter().copied().find(|theme| theme.name == name).ok_or_else(|| {
            let names: Vec<_> = THEMES.iter().map(|theme| theme.name).collect();
            invalid!("there is no theme \"{}\"; there are {}", excerpt(text), names.join(", "))
        })
    }
}

/// How a world is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// The colours.
    pub theme: Theme,
    /// Whether lines part the cells, where those are large enough.
    pub grid_lines: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: THEMES[0], grid_lines: false }
    }
}
