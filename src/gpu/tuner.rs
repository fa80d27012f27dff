//! Times Life on a GPU, to find its speed and the shape of the kernel that suits it.

use web_time::Instant;

use super::Gpu;
use super::compiler::Effort;
use super::layout::Layout;
use super::pipelines::Pipelines;
use super::profile::Profile;
use super::shaders::Kernel;
use super::shape::{Splitting, Tuning};
use super::stepper::GpuStepper;
use crate::world::stepper::Stepper;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Edges, Fill, Point, Rect, Result, Rule, Size, Topology};

/// The worlds that are tried, in tiles a side, until one keeps the GPU busy.
const SIDES: [usize; 6] = [8, 16, 32, 64, 128, 256];
/// A timing is at least this long, so that starting and waiting for it count for little.
const TIMING_SECONDS: f64 = 0.002;
/// No larger world is tried after one whose passes take so long.
const LONG_PASS_SECONDS: f64 = 0.004;
/// Shapes take turns for so many rounds and keep their best time, which evens out clocks and other programs.
const ROUNDS: usize = 3;
/// A shape must be this much faster to replace the guess.
const MARGIN: f64 = 1.03;

/// A browser's answers take longer than a timing does. There, only a trial with the world itself tells a GPU's speed.
pub const CAN_TIME: bool = !crate::IS_IN_BROWSER;

/// Times the guessed shape. If `is_worth_tuning` at that rate, it times the others as well.
pub async fn measure(gpu: &Gpu, effort: Effort<'_>, is_worth_tuning: impl FnOnce(f64) -> bool) -> Result<Profile> {
    let guess = Tuning::guess(&gpu.info());
    let guessed = compile(gpu, &[guess], effort)?.remove(0);
    let mut track = Track::new(gpu, &guessed, SIDES[0]).await?;
    let mut rate = track.best_rate(&guessed).await?;
    let shortest_pass = track.tiles() * f64::from(guess.generations) / rate;
    for side in &SIDES[1..] {
        effort.check(gpu)?;
        track = match Track::new(gpu, &guessed, *side).await {
            Err(error) if error.is_out_of_memory() => break,
            larger => larger?,
        };
        let before = std::mem::replace(&mut rate, track.best_rate(&guessed).await?);
        // Four times the tiles run up to four times as fast while the GPU has room for them.
        if rate < 1.2 * before || track.tiles() * f64::from(guess.generations) / rate > LONG_PASS_SECONDS {
            break;
        }
    }
    let is_tuned = is_worth_tuning(rate);
    let (best, rate) = if is_tuned { track.best_shape(gpu, guess, effort).await? } else { (guess, rate) };
    // What a busy GPU gets through while a nearly idle one runs a single pass is what it runs at once.
    let busy_invocations = (rate * shortest_pass / f64::from(guess.generations)) as u32;
    Ok(Profile { tuning: Tuning { busy_invocations, ..best }, is_tuned, rate, start_seconds: 0.0 })
}

/// Only the kernels that a timing needs.
fn compile(gpu: &Gpu, shapes: &[Tuning], effort: Effort) -> Result<Vec<Pipelines>> {
    let wanted = |tuning: &Tuning| {
        let variant = tuning.shape().variant(gpu.info().backend, *tuning, Rule::life(), Some(Edges::Wrap), 1);
        (variant, vec![Kernel::Step(variant.passes()[0]), Kernel::ListAwake, Kernel::FetchBeyond, Kernel::Upload])
    };
    Pipelines::compile(gpu, &shapes.iter().map(wanted).collect::<Vec<_>>(), effort)
}

/// A torus of live soup, on which shapes are timed.
struct Track {
    map: TileMap,
    stepper: GpuStepper,
    /// Enough for [`TIMING_SECONDS`].
    passes: u32,
}

impl Track {
    async fn new(gpu: &Gpu, pipelines: &Pipelines, side: usize) -> Result<Self> {
        let size = Size::new((side * tile::WIDTH) as u64, (side * tile::HEIGHT) as u64)?;
        let map = TileMap::new(Topology::Grid(size, Edges::Wrap));
        let layout = Layout::new(&gpu.device.limits(), map.slot_count() as u64, 1)?;
        if layout.pages() > 1 {
            return Err(crate::Error::GpuMemory("a timing would need several textures".into()));
        }
        let mut stepper = GpuStepper::new(gpu, pipelines.clone(), None, Splitting::Always(1), layout, &map).await?;
        // A few random tiles, repeated out of step with the rows, are as lively as a soup and quicker to make.
        let few = Bitmap::soup(
            Rect::new(Point::default(), 61 * tile::WIDTH as i64, tile::HEIGHT as i64),
            Fill::Density(0.5),
            1,
        )?;
        let mut tiles = map.slots().zip(few.tiles.values().cycle().map(Tile::clone)).peekable();
        while tiles.peek().is_some() {
            stepper.write(&map, tiles.by_ref().take(stepper.atlas.tiles_per_transfer()).collect()).await?;
        }
        drop(tiles);
        Ok(Self { map, stepper, passes: 1 })
    }

    fn tiles(&self) -> f64 {
        self.map.slots().count() as f64
    }

    /// Tiles times generations in a second.
    async fn rate(&mut self, pipelines: &Pipelines) -> Result<f64> {
        let pass = pipelines.variant.passes()[0];
        self.stepper.reshape(pipelines.clone(), Splitting::Always(1));
        self.stepper.wake_all(&self.map);
        loop {
            let started = Instant::now();
            let awake = self.stepper.run(&self.map, pass, self.passes).await?;
            let seconds = started.elapsed().as_secs_f64();
            if seconds >= TIMING_SECONDS {
                return Ok(awake.max(1) as f64 * f64::from(self.passes * pass.generations) / seconds);
            }
            self.passes = (f64::from(self.passes) * 1.25 * TIMING_SECONDS / seconds).ceil() as u32;
        }
    }

    /// A first timing may include compiling, which some drivers finish at the first dispatch.
    async fn best_rate(&mut self, pipelines: &Pipelines) -> Result<f64> {
        let mut best = 0f64;
        for _ in 0..ROUNDS {
            best = best.max(self.rate(pipelines).await?);
        }
        Ok(best)
    }

    async fn rates(&mut self, gpu: &Gpu, shapes: &[Tuning], effort: Effort<'_>) -> Result<Vec<f64>> {
        let (compiled, mut rates) = (compile(gpu, shapes, effort)?, vec![0f64; shapes.len()]);
        for _ in 0..ROUNDS {
            for (pipelines, best) in compiled.iter().zip(&mut rates) {
                effort.check(gpu)?;
                *best = best.max(self.rate(pipelines).await?);
            }
        }
        Ok(rates)
    }

    /// Tries each change to `guess` by itself, and takes all that help.
    async fn best_shape(&mut self, gpu: &Gpu, guess: Tuning, effort: Effort<'_>) -> Result<(Tuning, f64)> {
        let changes: [&dyn Fn(Tuning) -> Tuning; 5] = [
            &|shape| shape,
            &|shape| Tuning { three_input_gates: !guess.three_input_gates, ..shape },
            &|shape| Tuning { generations: 4, ..shape },
            &|shape| Tuning { workgroup: 32, ..shape },
            &|shape| Tuning { workgroup: 128, ..shape },
        ];
        let rates = self.rates(gpu, &changes.map(|change| change(guess)), effort).await?;
        let mut helpful: Vec<_> =
            changes.iter().zip(rates.clone()).filter(|(_, rate)| *rate > MARGIN * rates[0]).collect();
        // The best comes last, and so has the last word.
        helpful.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let (single, rate) = helpful.last().map_or((guess, rates[0]), |(change, rate)| (change(guess), *rate));
        let combined = helpful.iter().fold(guess, |shape, (change, _)| change(shape));
        if combined == single {
            return Ok((single, rate));
        }
        let rates = self.rates(gpu, &[single, combined], effort).await?;
        Ok(if rates[1] > rates[0] { (combined, rates[1].max(rate)) } else { (single, rate) })
    }
}
