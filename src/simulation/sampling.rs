//! Takes the samples that a picture is drawn from.

use super::Simulation;
use crate::world::sample::{Level, Samples, Values, stride};
use crate::world::summary::BLOCKS;
use crate::world::tile;
use crate::{Point, Rect, Result};

impl Simulation {
    /// Samples that cover at least `area`.
    pub(crate) fn sample(&mut self, level: Level, area: Rect) -> Result<Samples> {
        self.attempt(|world| world.take_samples(level, area))
    }

    fn take_samples(&mut self, level: Level, area: Rect) -> Result<Samples> {
        let area = area.moved(Point::default() - self.origin);
        let (covered, values) = if level < Level::SUMMARIES {
            let positions = tile::touched_by(area);
            let slots: Vec<_> = positions.points().map(|position| self.tiles.map.slot(position)).collect();
            let covered = tile::cells_of(positions.min).union(tile::cells_of(positions.end - Point::new(1, 1)));
            (
                covered.blocks(level.width(), level.height()),
                self.tiles.stepper.sample(level, &slots, positions.width() as usize)?,
            )
        } else {
            let covered = area.blocks(level.width(), level.height());
            (covered, self.sample_summaries(level, covered)?)
        };
        Ok(Samples {
            level,
            origin: self.origin + Point::new(covered.min.x * level.width(), covered.min.y * level.height()),
            width: covered.width() as u32,
            height: covered.height() as u32,
            values,
            generation: self.generation,
            states: self.rule.states(),
            grid: self.topology.bounds(),
        })
    }

    /// Adds up the tiles' block counts for a rectangle of samples.
    fn sample_summaries(&mut self, level: Level, samples: Rect) -> Result<Values> {
        const PER_TILE: i64 = BLOCKS as i64;
        let merged = level.0 - Level::SUMMARIES.0;
        let to_blocks = |sample: Point| Point::new(sample.x << merged, sample.y << merged);
        let positions = Rect { min: to_blocks(samples.min), end: to_blocks(samples.end) }.blocks(PER_TILE, PER_TILE);
        let stride = stride(samples.width() as usize);
        let mut counts = vec![0; stride * samples.height() as usize];
        let mut add = |block: Point, count: u64| {
            let sample = Point::new(block.x >> merged, block.y >> merged);
            if samples.contains(sample) {
                counts[(sample.y - samples.min.y) as usize * stride + (sample.x - samples.min.x) as usize] += count;
            }
        };
        for (_, position, summary) in self.tiles.occupied(Some(positions))? {
            let corner = Point::new(position.x * PER_TILE, position.y * PER_TILE);
            if 1 << merged >= PER_TILE {
                add(corner, summary.population());
                continue;
            }
            for (y, row) in (0..).zip(summary.counts) {
                (0..).zip(row).for_each(|(x, count)| add(corner + Point::new(x, y), count.into()));
            }
        }
        Ok(Values::Host(counts.into_iter().map(|count| level.density(count)).collect()))
    }
}
