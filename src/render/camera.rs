//! Maps between pixels and cells.

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use serde::{Deserialize, Serialize};

use crate::world::big::HIGHEST_LEVEL;
use crate::{BigPoint, BigRect, Level, Point, Rect};

/// The height of a row of hexagons that are 1 wide.
const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;
const MOST_PIXELS_PER_CELL: f64 = 256.0;
/// Far enough out for every coordinate, and not so far that the view's own would overflow a float.
const LEAST_PIXELS_PER_CELL: f64 = 1e-301;

/// Where a picture looks, and how closely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The cell at the centre of the view. With `within`, it is exact however far from the origin.
    anchor: BigPoint,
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
    pub fn new(area: &BigRect, scale: f64, size: [u32; 2], hexagonal: bool) -> Self {
        let within = [area.size().x, area.size().y].map(|length| f64::from(length.bit(0)) / 2.0);
        Self {
            anchor: area.centre(),
            within,
            scale: scale.clamp(LEAST_PIXELS_PER_CELL, MOST_PIXELS_PER_CELL),
            size,
            hexagonal,
            has_dots: false,
        }
    }

    pub(super) fn with_dots(self) -> Self {
        Self { has_dots: true, ..self }
    }

    /// The width and height that `area` takes up when a cell is one pixel across.
    pub(super) fn extent_of(area: &BigRect, hexagonal: bool) -> [f64; 2] {
        let [width, height] = area.size().roughly();
        if hexagonal { [width + height / 2.0, height * HEXAGON_ROW] } else { [width, height] }
    }

    /// The largest scale, up to `most`, at which `area` fits in `room`. Cells get whole pixels if they can.
    pub fn fitting_scale(area: &BigRect, room: [f64; 2], hexagonal: bool, most: f64) -> f64 {
        let [width, height] = Self::extent_of(area, hexagonal);
        let scale = (room[0] / width).min(room[1] / height).min(most);
        if scale >= 1.0 { scale.floor() } else { scale }
    }

    /// Pixels across a cell.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The cells that a step of so many pixels covers.
    pub fn step_in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [x, y] = [x / self.scale, y / self.scale];
        if self.hexagonal { [x + y / HEXAGON_ROW / 2.0, y / HEXAGON_ROW] } else { [x, y] }
    }

    /// The place under `pixel`, in cells from the top-left corner of the cell `from`.
    pub fn place_under(&self, pixel: [f64; 2], from: &BigPoint) -> [f64; 2] {
        let [x, y] = self.step_in_cells(pixel);
        let ([left, top], [across, down]) = (self.corner(), (&self.anchor - from).roughly());
        [across + left + x, down + top + y]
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
    pub fn pixel_at(&self, from: &BigPoint, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, top] = self.place_under([0.0; 2], from);
        self.step_in_pixels([x - left, y - top])
    }

    /// The pixels that a step of so many cells covers.
    pub fn step_in_pixels(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (x, y) = (x * self.scale, y * self.scale);
        if self.hexagonal { [x - y / 2.0, y * HEXAGON_ROW] } else { [x, y] }
    }

    /// Two corners of a rectangle of pixels that holds all of `area`.
    pub(super) fn pixels_of(&self, area: &BigRect) -> [[u32; 2]; 2] {
        let area = area.grown(1);
        let [width, height] = area.size().roughly();
        let ([left, bottom], [right, top]) =
            (self.pixel_at(&area.min, [0.0, height]), self.pixel_at(&area.min, [width, 0.0]));
        [[left as u32, top as u32], [(right + 1.0) as u32, (bottom + 1.0) as u32]]
    }

    /// The square or hexagon that `pixel` lies in.
    pub fn cell_under(&self, pixel: [f64; 2]) -> BigPoint {
        let place = self.place_under(pixel, &self.anchor);
        let [x, y] = place.map(|cells| cells - cells.floor());
        let distance = |step: &Point| {
            let [x, y] = self.step_in_pixels([step.x as f64 + 0.5 - x, step.y as f64 + 0.5 - y]);
            x.hypot(y)
        };
        let steps = Rect::centred(1, 1).grown(self.hexagonal.into()).points();
        let step = steps.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
        &self.anchor + &BigPoint::new(whole(place[0]) + step.x, whole(place[1]) + step.y)
    }

    /// Moves the view by so many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let step = self.step_in_cells(pixels);
        for ((anchor, within), step) in
            [&mut self.anchor.x, &mut self.anchor.y].into_iter().zip(&mut self.within).zip(step)
        {
            let place = *within + step;
            let limit = BigInt::from(1) << HIGHEST_LEVEL;
            *anchor = (&*anchor + whole(place)).clamp(-&limit, limit);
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
    pub(super) fn part(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let mut part = Self { size, within: self.corner(), ..self.clone() };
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
    pub fn visible(&self) -> BigRect {
        self.visible_at(self.level())
    }

    fn visible_at(&self, level: Level) -> BigRect {
        BigRect::spanning(&self.cell_under([0.0; 2]), &self.cell_under(self.size.map(f64::from)))
            .grown(BigInt::from(2) << level.0)
    }

    /// What to sample: at [`Self::level`], or coarser if the samples would not fit in a texture.
    pub fn sampling(&self, longest_side: u32) -> (Level, BigRect) {
        let mut level = self.level();
        while level.most_samples_along(&self.visible_at(level)) > longest_side.into() {
            level.0 += 1;
        }
        (level, self.visible_at(level))
    }
}

fn whole(cells: f64) -> BigInt {
    BigInt::from_f64(cells.floor()).unwrap_or_default()
}
