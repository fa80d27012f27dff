//! A cell's count of neighbours, and the sign for its fate. The signs differ in shape as well as in colour.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use teralife::Theme;

use crate::app::lesson::Fate;
use crate::app::widgets::colour32;

pub const RED: Color32 = Color32::from_rgb(0xe0, 0x2d, 0x3c);
const AMBER: Color32 = Color32::from_rgb(0xff, 0xb0, 0x20);
const GREEN: Color32 = Color32::from_rgb(0x2f, 0xc8, 0x5a);
const NAVY: Color32 = Color32::from_rgb(0x12, 0x2a, 0x5c);
const VIOLET: Color32 = Color32::from_rgb(0x8a, 0x4d, 0xe8);

/// On a cell that is `side` points across.
pub fn paint(painter: &Painter, centre: Pos2, side: f32, fate: Option<Fate>, count: Option<u32>, theme: Theme) {
    let plain = if theme.dead.is_light() { Color32::BLACK } else { Color32::WHITE };
    // With no number to hold, a sign leaves more of the cell's own colour to see.
    let radius = side * if count.is_some() { 0.34 } else { 0.24 };
    let (disc, ink) = match fate {
        None => (None, colour32(theme.dead).lerp_to_gamma(plain, 0.55)),
        Some(Fate::Born) => (None, plain),
        Some(Fate::Survives) => (Some(NAVY), Color32::WHITE),
        Some(Fate::Lonely) => (Some(AMBER), Color32::BLACK),
        Some(Fate::Dies) => (Some(RED), Color32::WHITE),
        Some(Fate::Changes) => (Some(VIOLET), Color32::WHITE),
    };
    if fate == Some(Fate::Born) {
        painter.circle(centre, radius, GREEN.gamma_multiply(0.22), Stroke::new(side * 0.08, GREEN));
    }
    if let Some(colour) = disc {
        let strokes = match fate {
            Some(Fate::Lonely) => &[vec2(1.0, -1.0)][..],
            Some(Fate::Dies) => &[vec2(1.0, -1.0), vec2(1.0, 1.0)],
            _ => &[],
        };
        for reach in strokes.iter().map(|&direction| direction * side * 0.41) {
            painter.line_segment([centre - reach, centre + reach], Stroke::new(side * 0.13, colour));
        }
        painter.circle(
            centre,
            radius,
            colour,
            Stroke::new(side * 0.025, if ink == Color32::BLACK { NAVY } else { ink }),
        );
    }
    if let Some(count) = count.filter(|&count| count > 0 || fate.is_some()) {
        let share = match count {
            ..10 => 0.52,
            10..100 => 0.42,
            _ => 0.3,
        };
        // Whole sizes, since each one takes its own room among the glyphs.
        let size = (side * share).round();
        painter.text(centre, Align2::CENTER_CENTER, count, FontId::proportional(size), ink);
    }
}
