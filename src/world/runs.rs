//! Reads a bitmap out as runs of cells, in reading order.

use super::tile::{self, HEIGHT, MOST_PLANES, Tile};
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

impl Bitmap {
    /// Visits the longest possible runs in reading order, until `visit` fails.
    pub fn try_for_each_run<E>(&self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        let mut tiles: Vec<(&Point, &Tile)> = self.tiles.iter().collect();
        tiles.sort_unstable_by_key(|&(&position, _)| position);
        let mut held = Run { start: Point::default(), length: 0, state: 0 };
        for band in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for y in 0..HEIGHT {
                for &(&position, tile) in band {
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

    /// Every cell in a state other than 0, in reading order. For small bitmaps.
    pub fn to_cells(&self) -> Vec<(Point, u8)> {
        let mut cells = Vec::new();
        let Ok(()) = self.try_for_each_run(|run| {
            cells.extend((0..run.length as i64).map(|along| (run.start + Point::new(along, 0), run.state)));
            Ok::<(), std::convert::Infallible>(())
        });
        cells
    }
}

/// Visits each run's column, length and state.
#[inline(always)]
fn runs_in_row<E>(tile: &Tile, y: usize, mut visit: impl FnMut(u32, u32, u8) -> Result<(), E>) -> Result<(), E> {
    if tile.iter().all(|plane| plane.0.iter().all(|word| word[y] == 0)) {
        return Ok(());
    }
    let mut rows = [0; MOST_PLANES];
    let (mut occupied, mut changes) = (0u128, 0u128);
    for (row, plane) in rows.iter_mut().zip(tile) {
        *row = plane.row(y);
        occupied |= *row;
        changes |= *row ^ *row << 1;
    }
    let (mut starts, mut ends) = (changes & occupied, changes & occupied << 1);
    while starts != 0 {
        let x = starts.trailing_zeros();
        let state = match &rows[..tile.len()] {
            [_] => 1,
            rows => tile::decode(rows.iter().rev().fold(0, |bits, row| bits << 1 | (row >> x & 1) as u16)),
        };
        visit(x, ends.trailing_zeros() - x, state)?;
        starts &= starts - 1;
        ends &= ends - 1;
    }
    Ok(())
}
