//! Builds a bitmap from runs of cells, quickly when they come in reading order.

use super::tile::{self, MOST_PLANES, WIDTH};
use super::{Bitmap, Point};
use crate::{Result, memory};

#[derive(Default)]
pub struct BitmapBuilder {
    bitmap: Bitmap,
    /// The first cell of the tile row that is being gathered as plain bits.
    row_start: Point,
    columns: u128,
    row: [u128; MOST_PLANES],
    /// Memory has been checked for this many bytes of tiles.
    allowance: u64,
}

impl BitmapBuilder {
    /// Gives `state` to `length` cells from `start` rightward.
    #[inline]
    pub fn set(&mut self, start: Point, length: u64, state: u8) -> Result<()> {
        let column = start.x.wrapping_sub(self.row_start.x) as u64;
        if state == 1
            && start.y == self.row_start.y
            && column.saturating_add(length) <= WIDTH as u64
            && self.bitmap.planes == 1
        {
            let bits = ((1 << length) - 1) << column;
            self.columns |= bits;
            self.row[0] |= bits;
            return Ok(());
        }
        self.set_anywhere(start, length, state)
    }

    /// Brings to life the cells from `start` rightward whose bits are set, lowest first.
    pub fn set_alive(&mut self, start: Point, mut bits: u64) -> Result<()> {
        while bits != 0 {
            let first = bits.trailing_zeros();
            let length = (bits >> first).trailing_ones();
            self.set(start + Point::new(first.into(), 0), length.into(), 1)?;
            bits &= bits.wrapping_add(1 << first);
        }
        Ok(())
    }

    fn set_anywhere(&mut self, mut start: Point, mut length: u64, state: u8) -> Result<()> {
        start.within_limit()?;
        Point::new(start.x.saturating_add_unsigned(length.saturating_sub(1)), 0).within_limit()?;
        let planes = self.bitmap.planes.max(tile::planes_for(u16::from(state.max(1)) + 1));
        self.allow(self.bitmap.tiles.len() as u64 + length / WIDTH as u64, planes)?;
        if planes > self.bitmap.planes {
            self.bitmap = std::mem::take(&mut self.bitmap).with_planes(planes);
        }
        while length > 0 {
            let (_, column, _) = tile::locate(start);
            let row_start = start - Point::new(column as i64, 0);
            if row_start != self.row_start {
                self.flush();
                self.row_start = row_start;
            }
            let taken = length.min((WIDTH - column) as u64);
            let bits = ((1 << taken) - 1) << column;
            self.columns |= bits;
            for (plane, row) in self.row[..planes].iter_mut().enumerate() {
                *row = if tile::encode(state) >> plane & 1 == 1 { *row | bits } else { *row & !bits };
            }
            start.x += taken as i64;
            length -= taken;
        }
        Ok(())
    }

    /// Fails unless memory has room for so many tiles, and for a simulation's second copy of them.
    pub fn allow(&mut self, tiles: u64, planes: usize) -> Result<()> {
        let needed = tile::bytes(tiles, planes);
        if needed > self.allowance {
            let allowance = needed.saturating_add(needed / 16);
            memory::check_growth(self.bitmap.bytes(), allowance.saturating_mul(2))?;
            self.allowance = allowance;
        }
        Ok(())
    }

    fn flush(&mut self) {
        if self.columns == 0 {
            return;
        }
        let (position, _, y) = tile::locate(self.row_start);
        let tile = self.bitmap.tiles.entry(position).or_insert_with(|| tile::empty(self.bitmap.planes));
        for (plane, row) in tile.iter_mut().zip(&mut self.row) {
            plane.set_row(y, self.columns, std::mem::take(row));
        }
        self.columns = 0;
    }

    pub fn finish(mut self) -> Bitmap {
        self.flush();
        self.bitmap.tiles.retain(|_, tile| !tile::is_empty(tile));
        self.bitmap
    }
}
