//! The population over a whole run, in a bounded number of points.

use teralife::{Count, roughly};

/// When there are more points, they are thinned to the lowest and highest in each of these stretches.
const MOST_POINTS: usize = 1024;
const STRETCHES: f64 = 256.0;

#[derive(Default)]
pub struct Graph {
    /// The generation of the first point.
    pub start: Count,
    /// Generations since then, in rising order, and populations.
    pub points: Vec<[f64; 2]>,
}

impl Graph {
    /// Drops what was known of this generation and later ones.
    pub fn add(&mut self, generation: &Count, population: &Count) {
        if self.points.is_empty() || *generation < self.start {
            *self = Self { start: generation.clone(), points: Vec::new() };
        }
        let elapsed = roughly(&(generation - &self.start));
        self.points.truncate(self.points.partition_point(|&[earlier, _]| earlier < elapsed));
        if self.points.len() >= MOST_POINTS {
            let stretch_of = |point: &[f64; 2]| (point[0] / elapsed * STRETCHES) as u32;
            let extremes = |stretch: &[[f64; 2]]| {
                let by_population = |a: &[f64; 2], b: &[f64; 2]| a[1].total_cmp(&b[1]);
                [stretch.iter().copied().min_by(by_population), stretch.iter().copied().max_by(by_population)]
            };
            let kept = self.points.chunk_by(|a, b| stretch_of(a) == stretch_of(b)).flat_map(extremes).flatten();
            self.points = kept.chain([self.points[0]]).collect();
            self.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            self.points.dedup();
        }
        self.points.push([elapsed, roughly(population)]);
    }

    /// The generations that it covers, and its highest population.
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.points.iter().map(|point| point[axis]).fold(0.0, f64::max))
    }
}
