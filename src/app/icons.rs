//! Icons, as strokes on a square of 24 units, so that they are sharp at any size and need no font.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};

use self::Part::{Fill, Line, Ring, Square};

pub type Icon = &'static [Part];

/// Corners are given as x, y, x, y and so on.
pub enum Part {
    Line(&'static [u8]),
    /// It must be convex.
    Fill(&'static [u8]),
    /// Its centre and radius.
    Ring(u8, u8, u8),
    /// Its top-left corner and side.
    Square(u8, u8, u8),
}

#[rustfmt::skip]
mod drawings {
    use super::*;

    pub const PLAY: Icon = &[Fill(&[7, 4, 20, 12, 7, 20])];
    pub const PAUSE: Icon = &[Fill(&[6, 5, 10, 5, 10, 19, 6, 19]), Fill(&[14, 5, 18, 5, 18, 19, 14, 19])];
    pub const STEP: Icon = &[Fill(&[5, 5, 16, 12, 5, 19]), Line(&[18, 5, 18, 19])];
    pub const BACK: Icon = &[Fill(&[19, 5, 19, 19, 8, 12]), Line(&[6, 5, 6, 19])];
    pub const RESET: Icon = &[Line(&[4, 9, 7, 6, 12, 4, 17, 6, 20, 10, 20, 14, 17, 18, 12, 20, 7, 18, 5, 16]), Line(&[4, 3, 4, 9, 10, 9])];
    pub const SOUP: Icon = &[Square(3, 4, 4), Square(13, 3, 4), Square(8, 9, 4), Square(17, 8, 4), Square(3, 15, 4), Square(12, 13, 4), Square(17, 17, 4), Square(8, 18, 4)];
    pub const BLANK: Icon = &[Line(&[5, 3, 14, 3, 19, 8, 19, 21, 5, 21, 5, 3]), Line(&[14, 3, 14, 8, 19, 8])];
    pub const OPEN: Icon = &[Line(&[3, 19, 3, 5, 9, 5, 11, 8, 21, 8, 21, 19, 3, 19])];
    pub const SAVE: Icon = &[Line(&[12, 3, 12, 15]), Line(&[7, 10, 12, 15, 17, 10]), Line(&[4, 15, 4, 20, 20, 20, 20, 15])];
    pub const SHARE: Icon = &[Ring(5, 12, 3), Ring(18, 5, 3), Ring(18, 19, 3), Line(&[8, 11, 15, 6]), Line(&[8, 13, 15, 18])];
    pub const UNDO: Icon = &[Line(&[9, 4, 4, 9, 9, 14]), Line(&[4, 9, 15, 9, 19, 11, 20, 14, 19, 18, 15, 20, 10, 20])];
    pub const PANELS: Icon = &[Line(&[3, 4, 21, 4, 21, 20, 3, 20, 3, 4]), Line(&[3, 9, 21, 9]), Line(&[15, 9, 15, 20])];
    pub const FIT: Icon = &[Line(&[4, 9, 4, 4, 9, 4]), Line(&[15, 4, 20, 4, 20, 9]), Line(&[20, 15, 20, 20, 15, 20]), Line(&[9, 20, 4, 20, 4, 15])];
    pub const FOLLOW: Icon = &[Ring(12, 12, 7), Line(&[12, 2, 12, 8]), Line(&[12, 16, 12, 22]), Line(&[2, 12, 8, 12]), Line(&[16, 12, 22, 12])];
    pub const STOP: Icon = &[Square(6, 6, 12)];
    pub const HELP: Icon = &[Line(&[7, 8, 8, 5, 12, 3, 16, 5, 17, 8, 15, 11, 12, 13, 12, 16]), Ring(12, 20, 1)];

    pub const PENCIL: Icon = &[Line(&[4, 20, 5, 15, 16, 4, 20, 8, 9, 19, 4, 20]), Line(&[13, 7, 17, 11])];
    pub const LINE: Icon = &[Line(&[6, 18, 18, 6]), Square(3, 16, 5), Square(16, 3, 5)];
    pub const RECTANGLE: Icon = &[Line(&[3, 6, 21, 6, 21, 18, 3, 18, 3, 6])];
    pub const SELECT: Icon = &[
        Line(&[4, 7, 4, 4, 7, 4]), Line(&[17, 4, 20, 4, 20, 7]), Line(&[20, 17, 20, 20, 17, 20]), Line(&[7, 20, 4, 20, 4, 17]),
        Line(&[10, 4, 14, 4]), Line(&[10, 20, 14, 20]), Line(&[4, 10, 4, 14]), Line(&[20, 10, 20, 14]),
    ];
    pub const PAN: Icon = &[
        Line(&[12, 3, 12, 21]), Line(&[3, 12, 21, 12]),
        Line(&[9, 6, 12, 3, 15, 6]), Line(&[9, 18, 12, 21, 15, 18]), Line(&[6, 9, 3, 12, 6, 15]), Line(&[18, 9, 21, 12, 18, 15]),
    ];

    pub const WORLD: Icon = &[Ring(12, 12, 9), Line(&[3, 12, 21, 12]), Line(&[12, 3, 9, 7, 8, 12, 9, 17, 12, 21, 15, 17, 16, 12, 15, 7, 12, 3])];
    pub const GLIDER: Icon = &[Square(9, 2, 6), Square(16, 9, 6), Square(2, 16, 6), Square(9, 16, 6), Square(16, 16, 6)];
    pub const SCISSORS: Icon = &[Ring(7, 18, 3), Ring(17, 18, 3), Line(&[9, 15, 17, 3]), Line(&[15, 15, 7, 3])];
    pub const CAP: Icon = &[Line(&[2, 9, 12, 4, 22, 9, 12, 14, 2, 9]), Line(&[6, 11, 6, 17, 12, 20, 18, 17, 18, 11])];
    pub const EYE: Icon = &[Line(&[2, 12, 6, 7, 12, 5, 18, 7, 22, 12, 18, 17, 12, 19, 6, 17, 2, 12]), Ring(12, 12, 3)];
    pub const CHART: Icon = &[Line(&[3, 3, 3, 20, 21, 20]), Line(&[6, 16, 11, 9, 15, 13, 20, 5])];
    pub const LIST: Icon = &[Square(3, 4, 4), Square(3, 10, 4), Square(3, 16, 4), Line(&[10, 6, 21, 6]), Line(&[10, 12, 18, 12]), Line(&[10, 18, 15, 18])];
    pub const LENS: Icon = &[Ring(10, 10, 7), Line(&[15, 15, 21, 21])];
    pub const NOTE: Icon = &[Line(&[5, 3, 19, 3, 19, 21, 5, 21, 5, 3]), Line(&[8, 8, 16, 8]), Line(&[8, 12, 16, 12]), Line(&[8, 16, 13, 16])];
}

pub use drawings::*;

pub fn paint(painter: &Painter, icon: Icon, area: Rect, colour: Color32) {
    let unit = area.width() / 24.0;
    let at = |x: u8, y: u8| area.min + unit * egui::vec2(x.into(), y.into());
    let points = |corners: &[u8]| -> Vec<Pos2> { corners.as_chunks().0.iter().map(|&[x, y]| at(x, y)).collect() };
    let stroke = Stroke::new(1.9 * unit, colour);
    painter.extend(icon.iter().map(|part| match *part {
        Line([corners @ .., x, y]) if corners.starts_with(&[*x, *y]) => Shape::closed_line(points(corners), stroke),
        Line(corners) => Shape::line(points(corners), stroke),
        Fill(corners) => Shape::convex_polygon(points(corners), colour, Stroke::NONE),
        Ring(x, y, radius) => Shape::circle_stroke(at(x, y), unit * f32::from(radius), stroke),
        Square(x, y, side) => Shape::rect_filled(Rect::from_two_pos(at(x, y), at(x + side, y + side)), 1, colour),
    }));
}
