//! Random soups. A seed gives the same cells on every system and with any number of threads.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::tile::{self, Bitplane};
use super::{Bitmap, Point, Rect};
use crate::error::invalid;
use crate::{Result, Rule, memory};

/// How full a soup is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fill {
    /// Each cell is alive with this probability.
    Density(f64),
    /// Exactly this many cells are alive.
    Cells(u64),
}

impl Default for Fill {
    fn default() -> Self {
        Self::Density(0.35)
    }
}

impl Fill {
    /// The default for `rule`. Under Larger than Life, a thin soup is far too even for anything to be born.
    pub fn suiting(rule: &Rule) -> Self {
        if rule.range() > 1 { Self::Density(0.5) } else { Self::default() }
    }
}

impl Bitmap {
    /// Random live cells inside `area`.
    pub fn soup(area: Rect, fill: Fill, seed: u64) -> Result<Self> {
        area.min.within_limit()?;
        area.end.within_limit()?;
        if area.width() < 1 || area.height() < 1 {
            return Err(invalid!("a soup needs at least one cell"));
        }
        let cells = area.moved(Point::default() - area.min);
        match fill {
            Fill::Density(density) if !(0.0..=1.0).contains(&density) => {
                return Err(invalid!("a density is from 0 to 1, not {density}"));
            }
            Fill::Cells(count) if count > cells.area() => {
                return Err(invalid!("{count} cells do not fit in {}x{}", cells.width(), cells.height()));
            }
            _ => memory::check(tile::bytes(tile::touched_by(cells).area(), 1))?,
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let bitplanes = match fill {
            Fill::Density(density) => with_density(cells, density, &mut random),
            Fill::Cells(count) => with_count(cells, count, &mut random),
        };
        let tiles = tile::touched_by(cells).points().zip(bitplanes).filter(|(_, tile)| !tile::is_empty(tile)).collect();
        Ok(Self { origin: area.min, bitplanes: 1, tiles })
    }

    /// Gives each cell of a two-state soup one of the `states` but 0, each as likely as the next.
    pub(crate) fn scatter_states(&mut self, states: u16, seed: u64) -> Result<()> {
        let bitplanes = tile::bitplanes_for(states);
        memory::check(tile::bytes(self.tiles.len() as u64, bitplanes - 1))?;
        self.bitplanes = bitplanes;
        self.tiles.par_iter_mut().for_each(|(position, tile)| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed ^ (position.y << 32 ^ position.x) as u64 ^ 1 << 63);
            let mut scattered = tile::empty(bitplanes);
            for (index, mut undecided) in tile[0].0.as_flattened().iter().copied().enumerate() {
                // Draw all the bits, and again for the cells that got 0 or too much.
                while undecided != 0 {
                    let (mut any, mut is_too_high) = (0, 0);
                    for (bit, bitplane) in scattered.iter_mut().enumerate() {
                        let (drawn, word) = (random.next_u32(), &mut bitplane.0.as_flattened_mut()[index]);
                        (*word, any) = (*word & !undecided | drawn & undecided, any | drawn);
                        is_too_high =
                            if (states - 1) >> bit & 1 == 1 { is_too_high & drawn } else { is_too_high | drawn };
                    }
                    undecided &= !any | is_too_high;
                }
            }
            *tile = scattered;
        });
        Ok(())
    }
}

/// The tiles that cover `cells`, in reading order.
fn with_density(cells: Rect, density: f64, random: &mut Xoshiro256PlusPlus) -> Vec<tile::Tile> {
    let seeds: Vec<_> = tile::touched_by(cells).points().map(|position| (position, random.next_u64())).collect();
    let fill = |(position, seed)| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bitplane = Bitplane::EMPTY;
        for pair in bitplane.0.as_flattened_mut().chunks_exact_mut(2) {
            let bits = biased_bits(density, &mut random);
            pair.copy_from_slice(&[bits as u32, (bits >> 32) as u32]);
        }
        crop_to_grid(&mut bitplane, position, cells);
        tile::Tile::from([bitplane])
    };
    seeds.into_par_iter().with_min_len(64).map(fill).collect()
}

fn crop_to_grid(bitplane: &mut Bitplane, position: Point, cells: Rect) {
    let grid = cells.moved(Point::default() - tile::cells_of(position).min);
    bitplane.crop(grid.intersection(tile::CELLS).unwrap_or(tile::CELLS));
}

/// Compares 64 random fractions with `density` at once, a binary digit at a time.
fn biased_bits(density: f64, random: &mut Xoshiro256PlusPlus) -> u64 {
    if density >= 1.0 {
        return u64::MAX;
    }
    let mut digits = (density * 2f64.powi(64)) as u64;
    let (mut below, mut undecided) = (0, u64::MAX);
    while undecided != 0 && digits != 0 {
        let differs = random.next_u64() & undecided;
        below |= if digits >> 63 == 1 { differs } else { 0 };
        undecided ^= differs;
        digits <<= 1;
    }
    below
}

/// Fills to just under the count by density, then adds the last few cells one by one.
fn with_count(cells: Rect, count: u64, random: &mut Xoshiro256PlusPlus) -> Vec<tile::Tile> {
    let positions = tile::touched_by(cells);
    if count > cells.area() / 2 {
        // Scattering the dead cells instead keeps free places easy to find.
        let mut tiles = with_count(cells, cells.area() - count, random);
        for (position, tile) in positions.points().zip(&mut tiles) {
            tile[0].combine(&Bitplane::EMPTY, |dead, _| !dead);
            crop_to_grid(&mut tile[0], position, cells);
        }
        return tiles;
    }
    let density = count.saturating_sub(4 * count.isqrt()) as f64 / cells.area() as f64;
    let (mut tiles, mut missing) = loop {
        let tiles = with_density(cells, density, random);
        if let Some(missing) = count.checked_sub(tiles.par_iter().with_min_len(256).map(|tile| tile[0].count()).sum()) {
            break (tiles, missing);
        }
    };
    let mut below = |end: i64| ((u128::from(random.next_u64()) * end as u128) >> 64) as i64;
    while missing > 0 {
        let (position, x, y) = tile::locate(Point::new(below(cells.width()), below(cells.height())));
        let tile = &mut tiles[(position.y * positions.width() + position.x) as usize];
        if tile::state(tile, x, y) == 0 {
            tile[0].set_row(y, 1 << x, 1 << x);
            missing -= 1;
        }
    }
    tiles
}
