//! Copies a large world for a checkpoint a band at a time, so that input is answered between bands.

use std::time::Duration;

use teralife::{BigRect, Cells, EngineName, Result, Snapshot};
use web_time::Instant;

use super::{Session, Stamp};

/// About a few milliseconds' worth.
const BYTES_PER_BAND: u64 = 2 << 20;

pub struct PartialCopy {
    stamp: Stamp,
    cells: Option<Cells>,
    /// The last is copied first.
    bands_left: Vec<BigRect>,
}

impl Session {
    /// Whether a copy of this very world is under way, and so has been found to fit.
    pub(super) fn is_copying(&self) -> bool {
        self.partial_copy.as_ref().is_some_and(|copy| copy.stamp == self.stamp())
    }

    /// `None` if `time` was not enough. The next call goes on from there, unless the world has changed.
    pub(super) async fn copy_world(&mut self, time: Duration) -> Result<Option<Snapshot>> {
        let (started, is_under_way) = (Instant::now(), self.is_copying());
        let mut copy = match self.partial_copy.take().filter(|_| is_under_way) {
            Some(copy) => copy,
            None => PartialCopy { stamp: self.stamp(), cells: None, bands_left: self.bands().await? },
        };
        if copy.bands_left.is_empty() {
            return self.world.snapshot().await.map(Some);
        }
        while let Some(band) = copy.bands_left.pop() {
            let part = self.world.read(&band).await?;
            copy.cells = Some(match copy.cells.take() {
                Some(cells) => cells.difference(part)?,
                None => part,
            });
            if started.elapsed() >= time && !copy.bands_left.is_empty() {
                self.partial_copy = Some(copy);
                return Ok(None);
            }
        }
        Ok(Some(self.world.snapshot_with(copy.cells.unwrap_or_default())))
    }

    /// None for a world that is quick to copy whole.
    async fn bands(&mut self) -> Result<Vec<BigRect>> {
        let count = self.world.snapshot_bytes().await? / BYTES_PER_BAND;
        if count <= 1 || self.world.engine_name() != EngineName::Tiles {
            return Ok(Vec::new());
        }
        let Some(bounds) = self.world.exact_bounds().await? else { return Ok(Vec::new()) };
        let band = |index: u64| {
            let mut band = bounds.clone();
            [band.min.y, band.end.y] = [index, index + 1].map(|index| &bounds.min.y + bounds.size().y * index / count);
            band
        };
        Ok((0..count).map(band).collect())
    }
}
