//! Reads a bitmap out as runs of cells, in reading order.

use std::ops::Range;
use std::sync::Arc;

use super::tile::{self, HEIGHT, MOST_BITPLANES, Tile};
use super::{Bitmap, Point};

/// Adjacent cells of one row that share a state other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The leftmost cell.
    pub start: Point,
    /// At least 1.
    pub length: u64,
    /// From 1 to 255.
    pub state: u8,
}

/// Whole rows of a bitmap, which one thread can read by itself.
pub(crate) struct Strip<'a> {
    origin: Point,
    /// Each line, with the rows of it that belong here.
    parts: Vec<(Line<'a>, Range<usize>)>,
}

/// The tiles at one height, from left to right.
type Line<'a> = Arc<[(Point, &'a Tile)]>;

impl Strip<'_> {
    pub fn try_for_each_run<E>(&self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        let mut held = Run { start: Point::default(), length: 0, state: 0 };
        for (tiles, rows) in &self.parts {
            for y in rows.clone() {
                for &(position, tile) in tiles.iter() {
                    let corner = self.origin + tile::cells_of(position).min + Point::new(0, y as i64);
                    runs_in_row(tile, y, |x, length, state| {
                        let start = corner + Point::new(x.into(), 0);
                        if state == held.state && start == held.start + Point::new(held.length as i64, 0) {
                            held.length += u64::from(length);
                            return Ok(());
                        }
                        let finished = std::mem::replace(&mut held, Run { start, length: length.into(), state });
                        if finished.length > 0 { visit(finished) } else { Ok(()) }
                    })?;
                }
            }
        }
        if held.length > 0 { visit(held) } else { Ok(()) }
    }
}

impl Bitmap {
    /// Visits the longest possible runs in reading order, until `visit` fails.
    pub fn try_for_each_run<E>(&self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        self.strips().iter().try_for_each(|strip| strip.try_for_each_run(&mut visit))
    }

    /// The bitmap from top to bottom, in pieces of a few million cells.
    pub(crate) fn strips(&self) -> Vec<Strip<'_>> {
        const TILE_ROWS_PER_STRIP: usize = 1 << 14;
        let mut tiles: Vec<(Point, &Tile)> = self.tiles.iter().map(|(&position, tile)| (position, tile)).collect();
        tiles.sort_unstable_by_key(|&(position, _)| position);
        let (mut strips, mut parts, mut tile_rows) = (Vec::new(), Vec::new(), 0);
        for line in tiles.chunk_by(|a, b| a.0.y == b.0.y).map(Arc::<[_]>::from) {
            let step = TILE_ROWS_PER_STRIP.div_ceil(line.len());
            for rows in (0..HEIGHT).step_by(step).map(|first| first..HEIGHT.min(first + step)) {
                tile_rows += rows.len() * line.len();
                parts.push((line.clone(), rows));
                if tile_rows >= TILE_ROWS_PER_STRIP {
                    strips.push(Strip { origin: self.origin, parts: std::mem::take(&mut parts) });
                    tile_rows = 0;
                }
            }
        }
        strips.push(Strip { origin: self.origin, parts });
        strips
    }

    /// Every cell in a state other than 0, in reading order. For small bitmaps.
    pub fn to_cells(&self) -> Vec<(Point, u8)> {
        self.list_cells(|cell, state| Some((cell, state)))
    }

    /// What `pick` makes of each of those.
    pub(crate) fn list_cells<T>(&self, pick: impl Fn(Point, u8) -> Option<T>) -> Vec<T> {
        let mut cells = Vec::new();
        let Ok(()) = self.try_for_each_run(|run| {
            cells.extend((0..run.length as i64).filter_map(|along| pick(run.start + Point::new(along, 0), run.state)));
            Ok::<(), std::convert::Infallible>(())
        });
        cells
    }
}

/// Visits each run's column, length and state.
#[inline(always)]
fn runs_in_row<E>(tile: &Tile, y: usize, mut visit: impl FnMut(u32, u32, u8) -> Result<(), E>) -> Result<(), E> {
    if tile.iter().all(|bitplane| bitplane.0.iter().all(|word| word[y] == 0)) {
        return Ok(());
    }
    let mut rows = [0; MOST_BITPLANES];
    let (mut occupied, mut changes) = (0u128, 0u128);
    for (row, bitplane) in rows.iter_mut().zip(tile) {
        *row = bitplane.row(y);
        occupied |= *row;
        changes |= *row ^ *row << 1;
    }
    let (mut starts, mut ends) = (changes & occupied, changes & occupied << 1);
    while starts != 0 {
        let x = starts.trailing_zeros();
        let state = match &rows[..tile.len()] {
            [_] => 1,
            rows => rows.iter().rev().fold(0, |bits, row| bits << 1 | (row >> x & 1) as u8),
        };
        visit(x, ends.trailing_zeros() - x, state)?;
        starts &= starts - 1;
        ends &= ends - 1;
    }
    Ok(())
}

/// Bitmaps are equal when every cell has the same state.
impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        if (self.origin, self.bitplanes) == (other.origin, other.bitplanes) {
            return self.tiles == other.tiles;
        }
        let found_in_other = |run: Run| {
            let same = (0..run.length as i64).all(|along| other.get(run.start + Point::new(along, 0)) == run.state);
            same.then_some(()).ok_or(())
        };
        self.population() == other.population() && self.try_for_each_run(found_in_other).is_ok()
    }
}
