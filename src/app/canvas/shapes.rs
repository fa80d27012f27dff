//! The cells of lines and rectangles. Each is counted from the end that the pointer holds.

use teralife::{BigPoint, Point, Rect};

use super::Tool;

/// A drag that zooms out on its way could cross billions of cells.
const LONGEST_SIDE: i64 = 50_000;

fn length_of(step: Point) -> i64 {
    step.x.abs().max(step.y.abs())
}

fn if_near(start: &BigPoint) -> Option<Point> {
    start.near().ok().filter(|&start| length_of(start) <= LONGEST_SIDE)
}

/// The cells after `start`, up to the origin, each touching the one before.
pub fn line_from(start: &BigPoint) -> Vec<Point> {
    let Some(start) = if_near(start) else { return vec![Point::default()] };
    let steps = length_of(start);
    let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    (1..=steps).map(|step| start + Point::new(along(-start.x, step), along(-start.y, step))).collect()
}

/// A line, or the outline of a rectangle, between `start` and the origin.
pub fn cells_of(tool: Tool, start: &BigPoint) -> Vec<Point> {
    let Some(first) = if_near(start) else { return Vec::new() };
    if tool == Tool::Line {
        return [first].into_iter().chain(line_from(start)).collect();
    }
    let (across, down) = (Point::new(first.x, 0), Point::new(0, first.y));
    let sides =
        [first, Point::default()].into_iter().flat_map(|end| [across, down].map(|corner| Rect::spanning(end, corner)));
    let mut cells = Vec::from_iter(sides.flat_map(Rect::points));
    cells.sort_unstable();
    cells.dedup();
    cells
}
