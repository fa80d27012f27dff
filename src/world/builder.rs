//! Builds a bitmap from runs of cells, quickly when they come in reading order.

use super::tile::{self, HEIGHT, MOST_BITPLANES, WIDTH};
use super::{Bitmap, Point, Rect, Transform};
use crate::{Error, Result, memory};

#[derive(Default)]
pub struct BitmapBuilder {
    bitmap: Bitmap,
    /// The first cell of the tile row that is being gathered as plain bits.
    row_start: Point,
    columns: u128,
    row: [u128; MOST_BITPLANES],
    /// Memory has been checked for this many bytes of tiles.
    allowance: u64,
    /// Whether more than the allowance is refused without asking.
    is_capped: bool,
}

impl BitmapBuilder {
    /// One that refuses to take more than `bytes`, which the caller has made sure of.
    pub fn capped_at(bytes: u64) -> Self {
        Self { allowance: bytes, is_capped: true, ..Self::default() }
    }

    /// Gives `state` to `length` cells from `start` rightward.
    #[inline]
    pub fn set(&mut self, start: Point, length: u64, state: u8) -> Result<()> {
        let column = start.x.wrapping_sub(self.row_start.x) as u64;
        if state == 1
            && start.y == self.row_start.y
            && column.saturating_add(length) <= WIDTH as u64
            && self.bitmap.bitplanes == 1
        {
            let bits = ((1 << length) - 1) << column;
            self.columns |= bits;
            self.row[0] |= bits;
            return Ok(());
        }
        self.set_anywhere(start, length, state)
    }

    /// Brings to life the cells from `start` rightward whose bits are set, lowest first.
    #[inline]
    pub fn set_alive(&mut self, start: Point, mut bits: u64) -> Result<()> {
        while bits != 0 {
            // This moves on to the tile row of the first cell, and the others in that row can join it at once.
            let first = bits.trailing_zeros();
            self.set(start + Point::new(first.into(), 0), 1, 1)?;
            let column = start.x + i64::from(first) - self.row_start.x;
            let in_row = u128::from(bits >> first) << column & ((1 << WIDTH) - 1);
            self.columns |= in_row;
            self.row[0] |= in_row;
            self.row[1..self.bitmap.bitplanes].iter_mut().for_each(|bitplane| *bitplane &= !in_row);
            bits ^= ((in_row >> column) as u64) << first;
        }
        Ok(())
    }

    /// Gives the `states` to the cells from `start` rightward, or down if they are a column. None has been set before.
    pub fn set_states(&mut self, mut start: Point, mut states: &[u8], is_column: bool) -> Result<()> {
        let any_bits = |states: &[u8]| states.iter().fold(0, |bits, state| bits | state);
        self.make_room((states.len() / WIDTH) as u64, tile::bitplanes_for(u16::from(any_bits(states) | 1) + 1))?;
        while !states.is_empty() {
            let (position, x, y) = tile::locate(start);
            let (room, step) = if is_column { (HEIGHT - y, Point::new(0, 1)) } else { (WIDTH - x, Point::new(1, 0)) };
            let piece = &states[..states.len().min(room)];
            if any_bits(piece) != 0 {
                let tile = self.bitmap.tiles.entry(position).or_insert_with(|| tile::empty(self.bitmap.bitplanes));
                if is_column {
                    tile::add_states_to_column(tile, x, y, piece);
                } else {
                    tile::add_states_to_row(tile, x, y, piece);
                }
            }
            (start, states) = (start + step.times(piece.len() as i64), &states[piece.len()..]);
        }
        Ok(())
    }

    /// Takes in `other`, which has set none of the same cells.
    pub fn absorb(&mut self, other: Self) -> Result<()> {
        let other = other.finish();
        self.make_room(other.tiles.len() as u64, other.bitplanes)?;
        for (position, tile) in other.with_bitplanes(self.bitmap.bitplanes).tiles {
            match self.bitmap.tiles.get_mut(&position) {
                Some(own) => own.iter_mut().zip(&tile).for_each(|(own, bitplane)| own.combine(bitplane, |a, b| a | b)),
                None => _ = self.bitmap.tiles.insert(position, tile),
            }
        }
        Ok(())
    }

    fn make_room(&mut self, more_tiles: u64, bitplanes: usize) -> Result<()> {
        self.allow(self.bitmap.tiles.len() as u64 + more_tiles, bitplanes.max(self.bitmap.bitplanes))?;
        if bitplanes > self.bitmap.bitplanes {
            self.bitmap = std::mem::take(&mut self.bitmap).with_bitplanes(bitplanes);
        }
        Ok(())
    }

    fn set_anywhere(&mut self, mut start: Point, mut length: u64, state: u8) -> Result<()> {
        start.within_limit()?;
        Point::new(start.x.saturating_add_unsigned(length.saturating_sub(1)), 0).within_limit()?;
        self.make_room(length / WIDTH as u64, tile::bitplanes_for(u16::from(state.max(1)) + 1))?;
        let bitplanes = self.bitmap.bitplanes;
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
            for (bitplane, row) in self.row[..bitplanes].iter_mut().enumerate() {
                *row = if state >> bitplane & 1 == 1 { *row | bits } else { *row & !bits };
            }
            start.x += taken as i64;
            length -= taken;
        }
        Ok(())
    }

    /// Fails unless memory has room for so many tiles, and for a simulation's second copy of them.
    pub fn allow(&mut self, tiles: u64, bitplanes: usize) -> Result<()> {
        let needed = tile::bytes(tiles, bitplanes);
        if needed > self.allowance && self.is_capped {
            return Err(Error::Memory { needed, free: self.allowance });
        } else if needed > self.allowance {
            let allowance = needed.saturating_add(needed / 16);
            memory::check_growth(self.bitmap.bytes(), allowance.saturating_mul(2))?;
            self.allowance = allowance;
        }
        Ok(())
    }

    /// The same, for a rectangle of so many `cells` beside what it holds.
    pub fn allow_more(&mut self, cells: usize, states: u16) -> Result<()> {
        self.allow((self.bitmap.tiles.len() + cells / (WIDTH * HEIGHT)) as u64, tile::bitplanes_for(states))
    }

    fn flush(&mut self) {
        if self.columns == 0 {
            return;
        }
        let (position, _, y) = tile::locate(self.row_start);
        let tile = self.bitmap.tiles.entry(position).or_insert_with(|| tile::empty(self.bitmap.bitplanes));
        for (bitplane, row) in tile.iter_mut().zip(&mut self.row) {
            bitplane.set_row(y, self.columns, std::mem::take(row));
        }
        self.columns = 0;
    }

    pub fn finish(mut self) -> Bitmap {
        self.flush();
        self.bitmap.tiles.retain(|_, tile| !tile::is_empty(tile));
        self.bitmap
    }
}

impl Bitmap {
    /// The given cells with their states. Of two states for one cell, the later counts.
    pub fn from_cells(cells: impl IntoIterator<Item = (Point, u8)>) -> Result<Self> {
        let mut builder = BitmapBuilder::default();
        cells.into_iter().try_for_each(|(cell, state)| builder.set(cell, 1, state))?;
        Ok(builder.finish())
    }

    /// Live cells all over the `areas`.
    pub fn filled(areas: impl IntoIterator<Item = Rect>) -> Result<Self> {
        let mut builder = BitmapBuilder::default();
        for area in areas {
            (area.min.y..area.end.y)
                .try_for_each(|y| builder.set(Point::new(area.min.x, y), area.width() as u64, 1))?;
        }
        Ok(builder.finish())
    }

    /// The cells turned or reflected about the centre of `frame`.
    pub fn transformed(&self, transform: Transform, frame: Rect) -> Result<Self> {
        let corner = transform.frame(frame).min;
        let last = frame.end - frame.min - Point::new(1, 1);
        let mut builder = BitmapBuilder::default();
        self.try_for_each_run(|run| {
            (0..run.length as i64).try_for_each(|along| {
                builder.set(corner + transform.cell(run.start + Point::new(along, 0) - frame.min, last), 1, run.state)
            })
        })?;
        Ok(builder.finish())
    }

    /// With each cell's state changed to the one at that index of `states`, which keeps 0 and 1.
    pub(crate) fn with_states(self, states: &[u8]) -> Result<Self> {
        if states.iter().enumerate().all(|(old, &new)| usize::from(new) == old % 2) {
            let mut odd = self.with_bitplanes(1);
            odd.tiles.retain(|_, tile| !tile::is_empty(tile));
            return Ok(odd);
        }
        let mut builder = BitmapBuilder::default();
        self.try_for_each_run(|run| builder.set(run.start, run.length, states[usize::from(run.state)]))?;
        Ok(builder.finish())
    }
}
