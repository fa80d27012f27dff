//! Maps between pixels and cells.

use crate::world::sample::Level;
use crate::{Point, Rect};

/// The height of a row of hexagons that are 1 wide.
const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;
const MOST_PIXELS_PER_CELL: f64 = 256.0;
/// Far enough out for every coordinate, and not so far that the view's own would overflow.
const LEAST_PIXELS_PER_CELL: f64 = 1.0 / (1u64 << 47) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The cell at the centre of the view. With `within`, it is exact however far from the origin.
    anchor: Point,
    within: [f64; 2],
    /// Pixels across a cell.
    scale: f64,
    /// The view's size in pixels.
    pub size: [u32; 2],
    /// Whether rows are staggered, so that a cell's six neighbours surround it.
    pub hexagonal: bool,
    /// Whether samples are several pixels wide, so that a lone cell shows from any distance.
    has_dots: bool,
}

impl Camera {
    /// Centred on `area`.
    pub fn new(area: Rect, scale: f64, size: [u32; 2], hexagonal: bool) -> Self {
        let within = [area.width(), area.height()].map(|length| (length % 2) as f64 / 2.0);
        Self {
            anchor: area.centre(),
            within,
            scale: scale.clamp(LEAST_PIXELS_PER_CELL, MOST_PIXELS_PER_CELL),
            size,
            hexagonal,
            has_dots: false,
        }
    }

    pub fn with_dots(self) -> Self {
        Self { has_dots: true, ..self }
    }

    /// The width and height that `area` takes up when a cell is one pixel across.
    pub fn extent_of(area: Rect, hexagonal: bool) -> [f64; 2] {
        let (width, height) = (area.width() as f64, area.height() as f64);
        if hexagonal { [width + height / 2.0, height * HEXAGON_ROW] } else { [width, height] }
    }

    /// The largest scale, up to `most`, at which `area` fits in `room`. Cells get whole pixels if they can.
    pub fn fitting_scale(area: Rect, room: [f64; 2], hexagonal: bool, most: f64) -> f64 {
        let [width, height] = Self::extent_of(area, hexagonal);
        let scale = (room[0] / width).min(room[1] / height).min(most);
        if scale >= 1.0 { scale.floor() } else { scale }
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The cells that a step of so many pixels covers.
    pub fn step_in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x, y] = [x / self.scale, y / self.scale];
        if self.hexagonal { [x + y / HEXAGON_ROW / 2.0, y / HEXAGON_ROW] } else { [x, y] }
    }

    /// The place under `pixel`, in cells from the top-left corner of the cell `from`.
    pub fn place_under(&self, pixel: [f64; 2], from: Point) -> [f64; 2] {
        let [x, y] = self.step_in_cells(pixel);
        let ([left, top], anchor) = (self.corner(), self.anchor - from);
        [anchor.x as f64 + left + x, anchor.y as f64 + top + y]
    }

    /// The place under the view's top-left corner, from the anchor. Square cells' edges meet pixels' edges.
    fn corner(&self) -> [f64; 2] {
        let half = self.step_in_cells(self.size.map(|length| f64::from(length) / 2.0));
        let corner = [self.within[0] - half[0], self.within[1] - half[1]];
        if self.hexagonal || self.scale.fract() != 0.0 {
            corner
        } else {
            corner.map(|cells| (cells * self.scale + 0.25).floor() / self.scale)
        }
    }

    /// The pixel at a place given in cells from the top-left corner of the cell `from`.
    pub fn pixel_at(&self, from: Point, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, top] = self.place_under([0.0; 2], from);
        let (x, y) = ((x - left) * self.scale, (y - top) * self.scale);
        if self.hexagonal { [x - y / 2.0, y * HEXAGON_ROW] } else { [x, y] }
    }

    /// Two corners of a rectangle of pixels that holds all of `area`.
    pub fn pixels_of(&self, area: Rect) -> [[u32; 2]; 2] {
        let area = area.grown(1);
        let (width, height) = (area.width() as f64, area.height() as f64);
        let ([left, bottom], [right, top]) =
            (self.pixel_at(area.min, [0.0, height]), self.pixel_at(area.min, [width, 0.0]));
        [[left as u32, top as u32], [(right + 1.0) as u32, (bottom + 1.0) as u32]]
    }

    pub fn cell_under(&self, pixel: [f64; 2]) -> Point {
        let place = self.place_under(pixel, self.anchor);
        let square = self.anchor + Point::new(place[0].floor() as i64, place[1].floor() as i64);
        let distance = |cell: &Point| {
            let [x, y] = self.pixel_at(*cell, [0.5; 2]);
            (x - pixel[0]).hypot(y - pixel[1])
        };
        let candidates = Rect::new(square, 1, 1).grown(self.hexagonal.into());
        candidates.points().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(square)
    }

    /// Moves the view by so many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let step = self.step_in_cells(pixels);
        for ((anchor, within), step) in
            [&mut self.anchor.x, &mut self.anchor.y].into_iter().zip(&mut self.within).zip(step)
        {
            let place = *within + step;
            *anchor = anchor.saturating_add(place.floor() as i64).clamp(-Point::LIMIT, Point::LIMIT);
            *within = place - place.floor();
        }
    }

    /// Changes the scale, and keeps what is under `pixel` there.
    pub fn zoom_to(&mut self, scale: f64, pixel: [f64; 2]) {
        let from_centre = [0, 1].map(|axis| pixel[axis] - f64::from(self.size[axis]) / 2.0);
        self.pan(from_centre);
        self.scale = scale.clamp(LEAST_PIXELS_PER_CELL, MOST_PIXELS_PER_CELL);
        self.pan(from_centre.map(|pixels| -pixels));
    }

    /// A camera for the `size` pixels of this view that start at `corner`.
    pub fn part(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let mut part = Self { size, within: self.corner(), ..*self };
        part.pan([0, 1].map(|axis| f64::from(corner[axis]) + f64::from(size[axis]) / 2.0));
        part
    }

    /// The coarsest samples that still show all that the pixels can.
    pub fn level(&self) -> Level {
        /// Under two, for the shader's filter, even with the narrow samples of the higher levels.
        const MOST_SAMPLES_PER_PIXEL: f64 = 1.5;
        const MOST_DOTS_PER_PIXEL: f64 = 0.35;
        let [_, cells] = self.step_in_cells([0.0, 1.0]);
        Level((cells / if self.has_dots { MOST_DOTS_PER_PIXEL } else { MOST_SAMPLES_PER_PIXEL }).log2().ceil() as u32)
    }

    /// The cells in view, with a few samples to spare.
    pub fn visible(&self) -> Rect {
        self.visible_at(self.level())
    }

    fn visible_at(&self, level: Level) -> Rect {
        Rect::spanning(self.cell_under([0.0; 2]), self.cell_under(self.size.map(f64::from))).grown(2 * level.height())
    }

    /// What to sample: at [`Self::level`], or coarser if the samples would not fit in a texture.
    pub fn sampling(&self, longest_side: u32) -> (Level, Rect) {
        let mut level = self.level();
        while level.most_samples_along(self.visible_at(level)) > longest_side.into() {
            level.0 += 1;
        }
        (level, self.visible_at(level))
    }
}
