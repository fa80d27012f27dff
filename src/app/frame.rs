//! All that the window shows of one moment of the world.

use teralife::{Level, Rect, Result, World};

use super::messages::{Frame, Status, Watch};
use crate::host;

/// A grid up to this size is sampled whole, so that cells keep their colours out of view.
const SMALL_GRID: u64 = 1 << 20;
/// In whole tiles, this still fits in any device's textures.
const SMALL_GRID_SIDE: i64 = 2016;

pub async fn take(world: &mut World, mut status: Status, watch: Option<&Watch>) -> Result<Frame> {
    let Some(Watch { view, longest_side, selection, wants_forecast }) = watch else {
        return Ok(Frame { status, samples: None, forecast: None });
    };
    let mut view = view.clone();
    view.keep_up(&status);
    let (level, seen) = view.camera.sampling(*longest_side);
    let is_small = |grid: Rect| grid.area() <= SMALL_GRID && grid.width().max(grid.height()) <= SMALL_GRID_SIDE;
    let sampled = match status.topology.bounds() {
        Some(grid) if level == Level::CELLS && is_small(grid) => grid.into(),
        Some(grid) => seen.intersection(&grid.into()).unwrap_or_else(|| Rect::new(grid.min, 1, 1).into()),
        None => seen.clone(),
    };
    // A frame is worth showing without these. If the world itself has failed, sampling says so.
    let forecast = if *wants_forecast { world.forecast(&seen).await.ok() } else { None };
    if let Some(area) = selection {
        status.selected = world.population_in(area).await.ok();
    }
    let samples = match host::IS_PAGE {
        true => world.sample_to_main_memory(level, &sampled).await?,
        false => world.sample(level, &sampled).await?,
    };
    Ok(Frame { samples: Some(samples), status, forecast })
}
