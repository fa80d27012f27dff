//! Parts of a dish. It is cut into upright *strips*, and those into *bands* of twelve rows.

use crate::world::ones;
use crate::{Point, Rect};

pub const STRIPS: usize = 64;
pub const STRIP_WIDTH: usize = 24;
pub const BANDS: usize = 64;
pub const BAND_HEIGHT: usize = 12;

#[derive(Clone)]
pub struct Bands {
    /// The strips that have any.
    pub strips: u64,
    /// For each strip, a bit for each band from the top.
    pub in_strip: [u64; STRIPS],
}

impl Bands {
    pub const NONE: Self = Self { strips: 0, in_strip: [0; STRIPS] };

    #[inline(always)]
    pub fn add(&mut self, strip: usize, bands: u64) {
        self.in_strip[strip % STRIPS] |= bands;
        self.strips |= u64::from(bands != 0) << (strip % STRIPS);
    }

    /// Brings `strips` up to date, after a change to some of those that are `touched`.
    #[inline(always)]
    pub fn recount(&mut self, touched: u64) {
        let filled = ones(touched).fold(0, |filled, strip| filled | u64::from(self.in_strip[strip] != 0) << strip);
        self.strips = self.strips & !touched | filled;
    }

    pub fn count(&self) -> u32 {
        ones(self.strips).map(|strip| self.in_strip[strip].count_ones()).sum()
    }

    /// The heights at which there are any.
    #[inline(always)]
    pub fn heights(&self) -> u64 {
        ones(self.strips).fold(0, |all, strip| all | self.in_strip[strip])
    }

    /// Around all their cells.
    pub fn bounds(&self) -> Option<Rect> {
        let heights = Some(self.heights()).filter(|&heights| heights != 0)?;
        let corner = |strip: u32, band: u32| {
            Point::new((strip as usize * STRIP_WIDTH) as i64, (band as usize * BAND_HEIGHT) as i64)
        };
        let min = corner(self.strips.trailing_zeros(), heights.trailing_zeros());
        Some(Rect { min, end: corner(self.strips.ilog2() + 1, heights.ilog2() + 1) })
    }

    /// Each strip and band.
    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = (usize, usize)> {
        ones(self.strips).flat_map(|strip| ones(self.in_strip[strip]).map(move |band| (strip, band)))
    }

    pub fn clear(&mut self) {
        ones(std::mem::take(&mut self.strips)).for_each(|strip| self.in_strip[strip] = 0);
    }
}
