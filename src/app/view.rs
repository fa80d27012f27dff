//! Where the window looks: the camera, and what it stays aimed at until the user moves it.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::FromPrimitive;
use serde::{Deserialize, Serialize};
use teralife::render::Camera;
use teralife::{BigPoint, BigRect, Count, Edges, Point, Rect, Size, Topology, roughly};

use super::messages::Status;

/// A cell's size in a soup that covers the window, in points.
const CELL_POINTS: f64 = 3.0;
/// The most that a cell on the plane measures in points: in a new pattern, which will grow, and after Fit.
const NEW_CELL_POINTS: f64 = 16.0;
const FITTED_CELL_POINTS: f64 = 48.0;
/// The least that a cell measures in a close look, in points.
const CLOSE_CELL_POINTS: f64 = 8.0;

/// In pixels across a cell. Only a world that needs it can be seen from further out.
const LEAST_SCALE: f64 = 1.0 / (1u64 << 47) as f64;

/// Where a ship is at one generation, and how it goes on from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub centre: BigPoint,
    pub generation: Count,
    pub period: u64,
    pub displacement: Point,
}

/// How a link has its world seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outlook {
    /// All of this, as large as fits, so that a phone shows what a desktop did.
    Area(BigRect),
    /// The middle of the world, with cells of so many points.
    Zoom(f64),
    /// All the live cells, wherever they go.
    Following,
}

impl Default for Outlook {
    fn default() -> Self {
        Self::Zoom(CELL_POINTS)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Aim {
    /// An area whatever the grid, as large as fits.
    Area(BigRect),
    /// The middle of an area, with cells of so many points.
    Middle(BigRect, f64),
    /// A grid that covers the window, behind the panels too.
    Cover,
    /// The whole grid, or on the plane this area, as large as fits.
    Whole {
        area: BigRect,
        most_points: f64,
        scale: Option<f64>,
    },
    /// All the live cells, wherever they go.
    Everything,
    Ship(Course),
    /// As the user has left it.
    Free,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub camera: Camera,
    aim: Aim,
    /// From `--cell-size`.
    cell_size: Option<f64>,
    pixels_per_point: f64,
    /// The part of that which is the user's choice, and not the screen's.
    interface_zoom: f64,
    /// The pixels that no panel covers.
    #[serde(with = "corners")]
    room: egui::Rect,
    /// The scale below which there is nothing more to see.
    least_scale: f64,
}

impl View {
    pub fn new(cell_size: Option<f64>) -> Self {
        Self {
            camera: Camera::new(&origin(), 1.0, [1, 1], false),
            aim: Aim::Free,
            cell_size,
            pixels_per_point: 1.0,
            interface_zoom: 1.0,
            room: egui::Rect::ZERO,
            least_scale: LEAST_SCALE,
        }
    }

    /// The `window` is in points.
    pub fn resize(&mut self, window: egui::Vec2, pixels_per_point: f32, interface_zoom: f32) {
        let size = window * pixels_per_point;
        self.camera.size = [size.x, size.y].map(|pixels| (pixels.round() as u32).max(1));
        (self.pixels_per_point, self.interface_zoom) = (pixels_per_point.into(), interface_zoom.into());
    }

    /// Follows the world's shape, and the `room` in points that the panels leave.
    pub fn update(&mut self, room: egui::Rect, status: &Status) {
        const LEAST_ROOM: egui::Vec2 = egui::Vec2::splat(32.0);
        self.room =
            egui::Rect::from_center_size(room.center(), room.size().max(LEAST_ROOM)) * self.pixels_per_point as f32;
        self.camera.hexagonal = status.rule.is_hexagonal();
        let extent = status.bounds.as_ref().map_or([1.0; 2], |bounds| bounds.union(&origin()).size().roughly());
        self.least_scale = LEAST_SCALE.min(extent[0].max(extent[1]).recip()).min(self.camera.scale());
        match (self.aim.clone(), status.topology.bounds().map(BigRect::from)) {
            (Aim::Cover, Some(grid)) => {
                self.camera = Camera::new(&grid, self.covering_scale(), self.camera.size, self.camera.hexagonal)
            }
            (Aim::Whole { scale, .. }, Some(grid)) => {
                self.centre_on(&grid, scale.unwrap_or(self.fitting(&grid, f64::MAX)))
            }
            (Aim::Whole { area, most_points, scale }, None) => {
                self.centre_on(&area, scale.unwrap_or(self.fitting(&area, most_points)))
            }
            (Aim::Area(area), _) => self.centre_on(&area, self.fitting(&area, f64::MAX)),
            (Aim::Middle(area, points), _) => {
                let scale = points * self.pixels_per_point;
                self.centre_on(&area, if scale > 1.0 { scale.round() } else { scale })
            }
            _ => {}
        }
    }

    fn fitting(&self, area: &BigRect, most_points: f64) -> f64 {
        let room = [self.room.width(), self.room.height()].map(f64::from);
        Camera::fitting_scale(area, room, self.camera.hexagonal, most_points * self.pixels_per_point)
    }

    /// The pixel in the middle of the room.
    pub fn middle(&self) -> [f64; 2] {
        [self.room.center().x, self.room.center().y].map(f64::from)
    }

    fn centre_on(&mut self, area: &BigRect, scale: f64) {
        let (size, middle) = (self.camera.size, self.middle());
        self.camera = Camera::new(area, scale, size, self.camera.hexagonal);
        self.camera.pan([0, 1].map(|axis| (f64::from(size[axis]) / 2.0 - middle[axis]).round()));
    }

    /// Frames a world that has just been opened.
    pub fn show_new(&mut self, status: &Status) {
        if self.aim == Aim::Everything && status.bounds.is_some() && !status.covers_window {
            return self.follow(None, status);
        }
        if matches!(&self.aim, Aim::Middle(area, _) if status.topology.bounds().map(BigRect::from).as_ref() == Some(area))
        {
            return;
        }
        // Patterns grow, so a new one gets some room.
        let area = status.bounds.clone().unwrap_or_else(origin);
        let area = area.grown(area.size().x.max(area.size().y) / 8 + 24);
        self.aim = match status.covers_window {
            true => Aim::Cover,
            false => Aim::Whole { area, most_points: NEW_CELL_POINTS, scale: self.cell_size },
        };
    }

    pub fn take_up(&mut self, outlook: Outlook, status: &Status) {
        let whole = status.topology.bounds().map(BigRect::from).or(status.bounds.clone()).unwrap_or_else(origin);
        match outlook {
            Outlook::Area(area) => self.aim = Aim::Area(area),
            Outlook::Zoom(points) => self.aim = Aim::Middle(whole, points),
            Outlook::Following => self.follow(None, status),
        }
    }

    /// What would bring back the present view.
    pub fn outlook(&self) -> Outlook {
        match &self.aim {
            Aim::Everything => Outlook::Following,
            Aim::Area(area) => Outlook::Area(area.clone()),
            _ => {
                let cells =
                    [self.room.width(), self.room.height()].map(|pixels| f64::from(pixels) / self.camera.scale());
                let [width, height] = cells.map(|cells| BigInt::from_f64(cells.max(1.0)).unwrap_or_default());
                let min = &self.camera.cell_under(self.middle()) - &BigPoint::new(&width / 2, &height / 2);
                Outlook::Area(BigRect { end: &min + &BigPoint::new(width, height), min })
            }
        }
    }

    /// A grid that just covers the window does so again, unless a panel `is_in_the_way`.
    pub fn fit(&mut self, status: &Status, is_in_the_way: bool) {
        let area = status.bounds.clone().unwrap_or_else(origin);
        let covers = status.covers_window && status.topology.bounds() == self.covering_size().map(Size::centred);
        self.aim = match covers && !is_in_the_way {
            true => Aim::Cover,
            false => {
                Aim::Whole { area: area.grown(area.size().x / 50 + 1), most_points: FITTED_CELL_POINTS, scale: None }
            }
        };
    }

    /// Centres a small area, and zooms in if its cells would be hard to see.
    pub fn close_in_on(&mut self, area: &BigRect) {
        self.aim = Aim::Free;
        self.centre_on(area, self.camera.scale().max(CLOSE_CELL_POINTS * self.pixels_per_point));
    }

    pub fn is_following(&self) -> bool {
        matches!(self.aim, Aim::Everything | Aim::Ship(_))
    }

    /// Follows a ship, or else all the cells.
    pub fn follow(&mut self, ship: Option<Course>, status: &Status) {
        if let (None, Some(bounds)) = (&ship, &status.bounds) {
            self.centre_on(
                bounds,
                self.fitting(&bounds.grown(bounds.size().x.max(bounds.size().y) / 6), NEW_CELL_POINTS),
            );
        }
        self.aim = ship.map_or(Aim::Everything, Aim::Ship);
        self.keep_up(status);
    }

    pub fn stop_following(&mut self) {
        self.aim = Aim::Free;
    }

    /// Once for each frame of the world. The worker does the same to a copy, and so samples what will be in view.
    pub fn keep_up(&mut self, status: &Status) {
        match (self.aim.clone(), &status.bounds) {
            (Aim::Everything, Some(bounds)) => self.ease_towards(bounds),
            (Aim::Ship(course), _) => self.ride_along(&course, status),
            _ => {}
        }
    }

    /// Small changes are spread over frames, and the smallest ignored, but no cell is ever out of view.
    fn ease_towards(&mut self, bounds: &BigRect) {
        const EASING: f64 = 0.12;
        /// Shares of the room: what the cells fill at least and at most, and how far they may be off centre.
        const FILL: [f64; 2] = [0.5, 0.85];
        const PLAY: f64 = 0.04;
        let (room, middle) = ([self.room.width(), self.room.height()].map(f64::from), self.middle());
        let cells = bounds.size().roughly();
        let extent_in = |camera: &Camera| {
            let ([across, _], [slant, down]) =
                (camera.step_in_pixels([cells[0], 0.0]), camera.step_in_pixels([0.0, cells[1]]));
            [across - slant, down]
        };
        let (scale, [width, height]) = (self.camera.scale(), extent_in(&self.camera));
        let full = scale * (room[0] / width).min(room[1] / height);
        let wanted =
            scale.clamp(FILL[0] * full, FILL[1] * full).min(scale.max(NEW_CELL_POINTS * self.pixels_per_point));
        if (wanted / scale).ln().abs() > 0.02 {
            self.camera.zoom_to((scale * (wanted / scale).powf(EASING)).min(full), middle);
        }
        let (centre, extent) =
            (self.camera.pixel_at(&bounds.min, cells.map(|cells| cells / 2.0)), extent_in(&self.camera));
        let offset = [0, 1].map(|axis| centre[axis] - middle[axis]);
        if (0..2).any(|axis| offset[axis].abs() > room[axis]) {
            return self.centre_on(bounds, self.camera.scale());
        }
        self.camera.pan([0, 1].map(|axis| {
            let eased = (EASING * (offset[axis].abs() - PLAY * room[axis])).floor();
            let needed = (offset[axis].abs() - (room[axis] - extent[axis]) / 2.0).floor();
            eased.max(needed).max(0.0).copysign(offset[axis])
        }));
    }

    fn ride_along(&mut self, course: &Course, status: &Status) {
        let (elapsed, period) =
            (BigInt::from(status.generation.clone()) - BigInt::from(course.generation.clone()), course.period.into());
        let [(x, past_x), (y, past_y)] =
            [course.displacement.x, course.displacement.y].map(|cells| (&elapsed * cells).div_mod_floor(&period));
        let mut cell = &course.centre + &BigPoint::new(x, y);
        if let Topology::Grid(size, Edges::Wrap) = status.topology {
            let grid = size.centred();
            let wrapped = |place: BigInt, min: i64, side: i64| (place - min).mod_floor(&side.into()) + min;
            cell = BigPoint::new(wrapped(cell.x, grid.min.x, grid.width()), wrapped(cell.y, grid.min.y, grid.height()));
        }
        self.centre_on(&BigRect::spanning(&cell, &cell), self.camera.scale());
        self.camera.pan(self.camera.step_in_pixels([past_x, past_y].map(|past| roughly(&past) / course.period as f64)));
    }

    /// A cell's size in points.
    pub fn cell_points(&self) -> f64 {
        self.camera.scale() / self.pixels_per_point
    }

    fn covering_scale(&self) -> f64 {
        self.cell_size
            .map_or((CELL_POINTS * self.pixels_per_point / self.interface_zoom + 1e-3).round(), |size| size.max(1.0))
    }

    /// The grid that would just cover the window.
    pub fn covering_size(&self) -> Option<Size> {
        let camera = Camera::new(&origin(), self.covering_scale(), self.camera.size, self.camera.hexagonal);
        let [width, height] = camera.step_in_cells(camera.size.map(f64::from));
        Size::new(width.ceil() as u64, height.ceil() as u64).ok()
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.aim = Aim::Free;
        self.camera.pan(pixels);
    }

    /// Zooms about `pixel`, or about the middle. A ship is still followed.
    pub fn zoom_to(&mut self, scale: f64, mut pixel: Option<[f64; 2]>) {
        match self.aim {
            Aim::Ship(_) => pixel = None,
            _ => self.aim = Aim::Free,
        }
        self.camera.zoom_to(scale.max(self.least_scale), pixel.unwrap_or(self.middle()));
    }

    /// Zooms about the middle, so that a cell measures at least so many points.
    pub fn enlarge_to(&mut self, points: f64) {
        self.zoom_to((points * self.pixels_per_point).ceil(), None);
    }
}

fn origin() -> BigRect {
    Rect::centred(1, 1).into()
}

mod corners {
    use super::*;

    pub fn serialize<S: serde::Serializer>(area: &egui::Rect, out: S) -> Result<S::Ok, S::Error> {
        [area.min, area.max].map(<[f32; 2]>::from).serialize(out)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(input: D) -> Result<egui::Rect, D::Error> {
        <[[f32; 2]; 2]>::deserialize(input).map(|corners| corners.map(egui::Pos2::from).into())
    }
}
