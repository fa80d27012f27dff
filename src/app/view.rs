//! Where the window looks: the camera, and what it stays aimed at until the user moves it.

use teralife::render::Camera;
use teralife::{BigRect, Rect, Size};

use super::messages::Status;

/// A cell's size in a soup that covers the window, in points.
const CELL_POINTS: f64 = 3.0;
/// The most that fitting enlarges a cell, in points.
const FITTED_CELL_POINTS: f64 = 16.0;
/// The least that a cell measures in a close look, in points.
const CLOSE_CELL_POINTS: f64 = 8.0;
/// The room that fitting leaves for the bars at the top and bottom, in points.
const BAR_POINTS: f64 = 44.0;

/// In pixels across a cell. Only a world that needs it can be seen from further out.
const LEAST_SCALE: f64 = 1.0 / (1u64 << 47) as f64;

enum Aim {
    /// The whole grid, or on the plane this area, at a given scale or one that fits.
    Whole(BigRect, Option<f64>),
    /// As the user has left it.
    Free,
}

pub struct View {
    pub camera: Camera,
    aim: Aim,
    /// From `--cell-size`.
    cell_size: Option<f64>,
    pixels_per_point: f64,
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
            least_scale: LEAST_SCALE,
        }
    }

    /// Follows the window's size and the world's shape.
    pub fn update(&mut self, size: [u32; 2], pixels_per_point: f64, status: &Status) {
        let hexagonal = status.rule.is_hexagonal();
        (self.camera.size, self.camera.hexagonal, self.pixels_per_point) = (size, hexagonal, pixels_per_point);
        let extent = status.bounds.as_ref().map_or([1.0; 2], |bounds| bounds.union(&origin()).size().roughly());
        self.least_scale = LEAST_SCALE.min(extent[0].max(extent[1]).recip()).min(self.camera.scale());
        let Aim::Whole(area, scale) = &self.aim else { return };
        let area = &status.topology.bounds().map_or_else(|| area.clone(), BigRect::from);
        let [width, height] = size.map(f64::from);
        let room = [width, (height - 2.0 * BAR_POINTS * pixels_per_point).max(height / 2.0)];
        let scale = scale
            .unwrap_or_else(|| Camera::fitting_scale(area, room, hexagonal, FITTED_CELL_POINTS * pixels_per_point));
        self.camera = Camera::new(area, scale, size, hexagonal);
    }

    /// Frames a world that has just been opened.
    pub fn show_new(&mut self, status: &Status) {
        let scale = if status.covers_window { Some(self.covering_scale()) } else { self.cell_size };
        // Patterns grow, so a new one gets some room.
        let area = status.bounds.clone().unwrap_or_else(origin);
        self.aim = Aim::Whole(area.grown(area.size().x.max(area.size().y) / 8 + 24), scale);
    }

    pub fn fit(&mut self, status: &Status) {
        let area = status.bounds.clone().unwrap_or_else(origin);
        let fills_window = status.covers_window && status.topology.bounds() == self.covering_size().map(Size::centred);
        self.aim = Aim::Whole(area.grown(area.size().x / 50 + 1), fills_window.then(|| self.covering_scale()));
    }

    /// Centres a small area, and zooms in if its cells would be hard to see.
    pub fn close_in_on(&mut self, area: &BigRect) {
        let scale = self.camera.scale().max(CLOSE_CELL_POINTS * self.pixels_per_point);
        (self.aim, self.camera) = (Aim::Free, Camera::new(area, scale, self.camera.size, self.camera.hexagonal));
    }

    fn covering_scale(&self) -> f64 {
        self.cell_size.map_or((CELL_POINTS * self.pixels_per_point).round(), |size| size.max(1.0))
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

    /// Zooms about `pixel`, or about the centre.
    pub fn zoom_to(&mut self, scale: f64, pixel: Option<[f64; 2]>) {
        self.aim = Aim::Free;
        self.camera.zoom_to(
            scale.max(self.least_scale),
            pixel.unwrap_or(self.camera.size.map(|pixels| f64::from(pixels) / 2.0)),
        );
    }
}

fn origin() -> BigRect {
    Rect::centred(1, 1).into()
}
