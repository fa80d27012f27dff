//! The colour of each state: a table's own, the customary ones for History and Super, or else the theme's.

use super::theme::{Style, rgb};
use super::{Colour, THEMES, Theme};
use crate::Rule;

/// From state 3 on. The hues are those that the community reads marks by.
#[rustfmt::skip]
const MARKS: [u32; 23] = [
    0xffffff, 0xe8333c, 0xffe040, 0x70747c, 0xff69b4, 0x8a1f8f, 0x18b8ff, 0x124878, 0x9af0e0, 0x0f7a48, 0xe6e6f0,
    0xf06040, 0xfa8a78, 0xd06890, 0xffa020, 0xe8d0a0, 0x30ffff, 0xb4b4b8, 0xc0ff80, 0xf8b0c0, 0x20f080, 0x202028, 0xff1c80,
];

impl Theme {
    /// This theme as it is drawn under `rule`. A table's colours are made for a background of its own, or a dark one.
    pub fn for_rule(self, rule: &Rule) -> Self {
        let Some(table) = rule.table() else { return self };
        let (own, stock) = (&table.appearance.colours, self.name.parse().unwrap_or(self));
        let is_light =
            own[0].map_or(stock.dead.is_light() && own.iter().all(Option::is_none), |own| Colour(own).is_light());
        let fitting = [stock].into_iter().chain(THEMES.iter().copied()).find(|theme| theme.dead.is_light() == is_light);
        // A background that was asked for stays.
        let theme = match fitting.filter(|_| self.dead == stock.dead) {
            Some(fitting) if fitting != stock => Self { dead: own[0].map_or(fitting.dead, Colour), ..fitting },
            Some(_) => Self { dead: own[0].map_or(self.dead, Colour), ..self },
            None => self,
        };
        let is_flat = rule.states() > 2 || own[1].is_some();
        let alive = own[1].filter(|_| self.alive == stock.alive).map_or(theme.alive, Colour);
        Self { style: if is_flat { Style::Flat } else { theme.style }, alive, ..theme }
    }

    /// The colour of each of the rule's states. Live cells may be drawn in others as they age.
    pub fn palette(self, rule: &Rule) -> Vec<Colour> {
        let (Self { dead, alive, old, trail, .. }, states) = (self.for_rule(rule), usize::from(rule.states()));
        let colour = |state: usize| match (state, rule.table(), rule.annotation()) {
            (0, ..) => dead,
            (1, ..) => alive,
            (_, Some(table), _) => table.appearance.colours[state].map_or_else(|| distinct(state, dead), Colour),
            (2, _, Some(_)) => trail,
            (3 | 13, _, Some(_)) if dead.is_light() => rgb(0x7a1fd0).mixed(dead, state as f32 / 40.0),
            (_, _, Some(_)) => rgb(MARKS[state - 3]),
            (_, None, None) => {
                let faded = (state - 2) as f32 / (states - 2) as f32;
                old.mixed(trail, (1.5 * faded).min(1.0)).mixed(dead, 0.8 * faded)
            }
        };
        (0..states).map(colour).collect()
    }
}

/// Hues a golden angle apart, so that nearby states never look alike.
fn distinct(state: usize, background: Colour) -> Colour {
    let channel = |offset: f32| {
        let angle = std::f32::consts::TAU * (state as f32 * 0.381_966 + offset / 3.0);
        ((if background.is_light() { 110.0 } else { 165.0 }) + 90.0 * angle.cos()) as u8
    };
    Colour([0.0, 1.0, 2.0].map(channel))
}
