//! One timed and checked run of a soup.

use std::time::Instant;

use teralife::{Backend, EngineName, Fill, Options, Pattern, Rect, Result, Simulation, Size, Soup, Topology};

/// Short cases repeat on a fresh soup until this many seconds have passed, and the best time counts.
const SECONDS_PER_CASE: f64 = 0.6;
/// The side of the square that is checked in a large world.
const CHECKED_SIDE: i64 = 256;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub size: Size,
    pub generations: u64,
    pub soup: Soup,
    /// Generations to run before the clock starts.
    pub head_start: u64,
}

impl Case {
    pub fn new(name: &str, [width, height]: [u64; 2], generations: u64) -> Result<Self> {
        let soup = Soup { fill: Fill::Density(0.5), seed: 1, ..Soup::default() };
        // One pass first, so that compiling shaders and touching memory are not timed.
        Ok(Self { name: name.into(), size: Size::new(width, height)?, generations, soup, head_start: 8 })
    }

    /// The seconds that it takes, and whether the result is right.
    pub fn measure(&self, backend: &Backend) -> Result<(f64, bool)> {
        let (mut began, mut best) = (None, f64::MAX);
        loop {
            let mut world = on_tiles(self.soup.pattern(self.size)?, backend)?;
            world.advance(self.head_start)?;
            let (witness, area) = self.witness(&mut world)?;
            let started = Instant::now();
            // From here, so that compiling does not use up the repeats.
            let began = *began.get_or_insert(started);
            world.advance(self.generations)?;
            best = best.min(started.elapsed().as_secs_f64());
            if began.elapsed().as_secs_f64() > SECONDS_PER_CASE {
                let mut witness = on_tiles(witness, &Backend::Cpu)?;
                witness.advance(self.generations)?;
                return Ok((best, witness.region(area)? == world.region(area)?));
            }
        }
    }

    /// A world for the CPU to check the result with, and the area in which the two must agree.
    /// Nothing travels further in a generation than the rule's range, so of a large world a part is enough.
    fn witness(&self, world: &mut Simulation) -> Result<(Pattern, Rect)> {
        let area = Rect::centred(CHECKED_SIDE, CHECKED_SIDE);
        let cone = area.grown(self.generations as i64 * i64::from(self.soup.rule.range()));
        if !self.size.centred().encloses(cone) {
            return Ok((world.to_pattern()?, self.size.centred()));
        }
        Ok((
            Pattern { cells: world.region(cone)?, rule: world.rule(), topology: Topology::Plane, ..Pattern::default() },
            area,
        ))
    }
}

/// Cell updates are the tiles' to make.
pub fn on_tiles(pattern: Pattern, backend: &Backend) -> Result<Simulation> {
    Simulation::start(pattern.into(), &Options { engine: EngineName::Tiles, ..backend.clone().into() })
}

/// The size and generations for the huge case: about a second's work, or what fits.
pub fn huge(backend: &Backend) -> Result<Case> {
    match backend {
        Backend::Gpu(gpu, _) if gpu.has_own_memory() => Case::new("huge", [65_536; 2], 1024),
        Backend::Gpu(gpu, _) if !gpu.is_hardware() => Case::new("huge", [8192; 2], 256),
        _ => Case::new("huge", [16_384; 2], 256),
    }
}
