//! Whether a world holds what it held before, perhaps in another place.

use std::convert::Infallible;

use super::{Options, Simulation};
use crate::world::tile;
use crate::{Bitmap, Edges, Point, Rect, Result, Snapshot};

/// One generation, kept for comparing later ones with.
pub struct Remembered {
    generation: u64,
    population: u64,
    bounds: Option<Rect>,
    cells: Bitmap,
    /// On a torus, the population of each row.
    rows: Vec<u64>,
}

impl Remembered {
    pub fn of(world: &mut Simulation) -> Result<Self> {
        let (population, bounds, cells) = (world.population()?, world.bounding_box()?, world.to_pattern()?.cells);
        let rows = torus_of(world).map_or(Vec::new(), |torus| count_rows(&cells, torus));
        Ok(Self { generation: world.generation(), population, bounds, cells, rows })
    }

    /// How far the cells have moved, if they are what `world` holds now and will evolve as before.
    pub fn recurs_in(&self, world: &mut Simulation) -> Result<Option<Point>> {
        let other_phase = world.rule().alternates() && self.generation % 2 != world.generation() % 2;
        // On a triangular grid, a step to a cell of the other kind gives another future.
        let is_triangular = world.rule().ranged().is_some_and(|rule| rule.is_triangular());
        let is_even_step = |step: Point| !is_triangular || (step.x + step.y) % 2 == 0;
        if other_phase || world.population()? != self.population {
            return Ok(None);
        } else if let Some(torus) = torus_of(world) {
            return Ok(self.shortest_way_round(&world.to_pattern()?.cells, torus, is_even_step));
        }
        let (Some(before), Some(now)) = (self.bounds, world.bounding_box()?) else { return Ok(None) };
        let displacement = now.min - before.min;
        // Near a dead or twisted edge, a moved copy has another future.
        let [width, height] = world.topology().sides();
        let nears_edge = width > 0 && displacement.x != 0 || height > 0 && displacement.y != 0;
        if before.moved(displacement) != now || nears_edge || !is_even_step(displacement) {
            return Ok(None);
        }
        let moved_back = world.to_pattern()?.cells.moved(Point::default() - displacement);
        Ok((moved_back.aligned_to(self.cells.origin)? == self.cells).then_some(displacement))
    }

    /// Bounding boxes say nothing of cells that lie across a torus's edge, but the counts of rows and columns do.
    fn shortest_way_round(&self, now: &Bitmap, torus: Rect, is_allowed: impl Fn(Point) -> bool) -> Option<Point> {
        if *now == self.cells {
            return Some(Point::default());
        }
        let downs = rotations(&self.rows, &count_rows(now, torus));
        if downs.is_empty() {
            return None;
        }
        let acrosses = rotations(&count_columns(&self.cells, torus), &count_columns(now, torus));
        let strips = self.cells.strips();
        // The populations are equal, so it is enough that every old cell is found.
        let is_moved_by = |step: Point| {
            let is_found = |cell: Point, state: u8| {
                let Point { x, y } = cell + step - torus.min;
                now.get(torus.min + Point::new(x.rem_euclid(torus.width()), y.rem_euclid(torus.height()))) == state
            };
            strips.iter().all(|strip| {
                let search = strip.try_for_each_run(|run| {
                    (0..run.length as i64)
                        .all(|along| is_found(run.start + Point::new(along, 0), run.state))
                        .then_some(())
                        .ok_or(())
                });
                search.is_ok()
            })
        };
        let length = |step: Point| i128::from(step.x).pow(2) + i128::from(step.y).pow(2);
        downs.into_iter().fold(None, |best, down| {
            let steps = acrosses.iter().map(|&across| Point::new(across, down));
            let mut shorter = steps.take_while(|&step| best.is_none_or(|best| length(step) < length(best)));
            shorter.find(|&step| is_allowed(step) && is_moved_by(step)).or(best)
        })
    }
}

/// Whether `world` recurs in so many generations, which it then has run.
pub fn recurs_after(world: &mut Simulation, period: u64) -> Result<bool> {
    let remembered = Remembered::of(world)?;
    world.advance(period)?;
    Ok(remembered.recurs_in(world)?.is_some())
}

/// Bisects for the first generation from `start` on in which something `holds`, as it does from then to the `last`.
/// Gives it with its population. `holds` may run the world on.
pub fn first_where(
    mut start: Snapshot,
    last: u64,
    options: &Options,
    mut holds: impl FnMut(&mut Simulation) -> Result<bool>,
) -> Result<(u64, u64)> {
    let mut world = Simulation::start(start.clone(), options)?;
    let mut candidates = world.generation()..last;
    loop {
        let middle = candidates.start.midpoint(candidates.end);
        world.advance(middle - world.generation())?;
        if candidates.is_empty() {
            return Ok((middle, world.population()?));
        }
        let reached = world.snapshot()?;
        match holds(&mut world)? {
            true => candidates.end = middle,
            false => (candidates.start, start) = (middle + 1, reached),
        }
        world.load(start.clone())?;
    }
}

fn torus_of(world: &Simulation) -> Option<Rect> {
    world.topology().bounds().filter(|_| world.topology().edges() == Some(Edges::Wrap))
}

fn count_rows(cells: &Bitmap, torus: Rect) -> Vec<u64> {
    let mut counts = vec![0; torus.height() as usize];
    for (&position, tile) in &cells.tiles {
        let top = cells.origin.y + tile::cells_of(position).min.y - torus.min.y;
        for word in tile::occupied(tile).0 {
            counts[top as usize..]
                .iter_mut()
                .zip(word)
                .for_each(|(count, bits)| *count += u64::from(bits.count_ones()));
        }
    }
    counts
}

fn count_columns(cells: &Bitmap, torus: Rect) -> Vec<u64> {
    let mut counts = vec![0; torus.width() as usize];
    let Ok(()) = cells.try_for_each_run(|run| {
        counts[(run.start.x - torus.min.x) as usize..][..run.length as usize].iter_mut().for_each(|count| *count += 1);
        Ok::<(), Infallible>(())
    });
    counts
}

/// The steps that may turn the ring `before` into `now`, shortest first. A rolling hash finds all true ones, and rarely
/// another.
fn rotations(before: &[u64], now: &[u64]) -> Vec<i64> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let hash = |counts: &[u64]| counts.iter().fold(0, |hash: u64, &count| hash.wrapping_mul(BASE).wrapping_add(count));
    let (wanted, length) = (hash(before), now.len() as i64);
    let to_move_last = 1u64.wrapping_sub(BASE.wrapping_pow(length as u32));
    let (mut rolling, mut steps) = (hash(now), Vec::new());
    for (step, &first) in (0..).zip(now) {
        if rolling == wanted {
            steps.push(if 2 * step > length { step - length } else { step });
        }
        rolling = rolling.wrapping_mul(BASE).wrapping_add(first.wrapping_mul(to_move_last));
    }
    steps.sort_by_key(|step: &i64| step.abs());
    steps
}
