//! Takes the samples that a picture is drawn from.

use num_traits::ToPrimitive;

use super::Schedule;
use crate::world::sample::{Level, Raster, Values, density, stride};
use crate::world::summary::BLOCKS;
use crate::world::tile;
use crate::world::tile_map::VOID;
use crate::{BigPoint, BigRect, Point, Rect, Result};

/// Samples that cover at least `area`, of tiles whose lattice starts at `origin`.
pub async fn sample(tiles: &mut Schedule, origin: Point, level: Level, area: &BigRect) -> Result<Raster> {
    let (area, size) = (area.moved(&(Point::default() - origin).into()), level.size_in_tiles());
    let (covered, values) = if level < Level::SUMMARIES {
        let (across, down) = level.per_tile();
        let positions = area.blocks(&BigPoint::new(tile::WIDTH, tile::HEIGHT));
        let [columns, rows] = lengths(&positions);
        let slots = match positions.near() {
            Ok(positions) => positions.points().map(|position| tiles.map.slot(position)).collect(),
            Err(_) => vec![VOID; columns * rows],
        };
        let in_samples = |position: &BigPoint| BigPoint::new(&position.x * across, &position.y * down);
        let covered = BigRect { min: in_samples(&positions.min), end: in_samples(&positions.end) };
        (covered, tiles.stepper.sample(level, &slots, columns).await?)
    } else {
        let covered = area.blocks(&size);
        let values = from_summaries(tiles, level, &covered).await?;
        (covered, values)
    };
    let [width, height] = lengths(&covered).map(|length| length as u32);
    let origin = &covered.min.zip(&size, |samples, cells| samples * cells) + &origin.into();
    Ok(Raster { level, sample_size: size.roughly(), origin, width, height, values })
}

fn lengths(area: &BigRect) -> [usize; 2] {
    let BigPoint { x, y } = area.size();
    [x, y].map(|length| length.to_usize().unwrap_or(0))
}

/// Adds up the tiles' block counts for a rectangle of samples.
async fn from_summaries(tiles: &mut Schedule, level: Level, covered: &BigRect) -> Result<Values> {
    const PER_TILE: i64 = BLOCKS as i64;
    let ([width, height], merged) = (lengths(covered), level.0 - Level::SUMMARIES.0);
    let mut counts = vec![0; stride(width) * height];
    let blocks = BigRect {
        min: covered.min.map(|samples| samples << merged),
        end: covered.end.map(|samples| samples << merged),
    };
    if let (Some(blocks), Ok(samples)) = (blocks.near_part(), covered.near()) {
        let merged = merged.min(62);
        let mut add = |block: Point, count: u64| {
            let sample = Point::new(block.x >> merged, block.y >> merged);
            if samples.contains(sample) {
                counts[(sample.y - samples.min.y) as usize * stride(width) + (sample.x - samples.min.x) as usize] +=
                    count;
            }
        };
        let positions: Rect = blocks.blocks(PER_TILE, PER_TILE);
        for (_, position, summary) in tiles.occupied(Some(positions)).await? {
            let corner = Point::new(position.x * PER_TILE, position.y * PER_TILE);
            if 1 << merged >= PER_TILE {
                add(corner, summary.population());
                continue;
            }
            for (y, row) in (0..).zip(summary.counts) {
                (0..).zip(row).for_each(|(x, count)| add(corner + Point::new(x, y), count.into()));
            }
        }
    }
    let [across, down] = level.size_in_tiles().roughly();
    let area = ((across * down) as f32).min(f32::MAX);
    Ok(Values::Host(counts.into_iter().map(|count| density(count, area)).collect()))
}
