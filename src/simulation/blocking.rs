//! A world for callers that can wait.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use num_traits::ToPrimitive;
use pollster::block_on;

use super::{Forecast, Options, PasteMode, World};
use crate::error::invalid;
use crate::pattern::array;
use crate::{
    Backend, BigPoint, BigRect, Bitmap, Cells, Count, Error, Level, Pattern, Point, Rect, Result, Samples, Size,
    Snapshot, memory,
};

/// A [`World`] whose calls return when they are done.
///
/// The calls that take or give `u64`, [`Rect`], [`Bitmap`] and [`Pattern`] suit all but the vastest worlds.
pub struct Simulation(World);

impl Deref for Simulation {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

impl From<World> for Simulation {
    fn from(world: World) -> Self {
        Self(world)
    }
}

impl Simulation {
    /// Starts from `pattern`, at its generation.
    pub fn new(pattern: Pattern, backend: &Backend) -> Result<Self> {
        Self::start(pattern.into(), &backend.clone().into())
    }

    /// The same for a world of any size, and with all the options.
    pub fn start(snapshot: Snapshot, options: &Options) -> Result<Self> {
        let mut simulation = Self(World::vacant(options));
        simulation.load(snapshot).map(|()| simulation)
    }

    /// The present generation, or `u64::MAX` if it is beyond that. [`Self::advance`] never takes it there.
    pub fn generation(&self) -> u64 {
        self.0.generation.to_u64().unwrap_or(u64::MAX)
    }

    /// See [`World::plan_to_end_at`].
    pub fn plan_to_reach(&mut self, generation: u64) {
        self.plan_to_end_at(generation.into());
    }

    /// Runs exactly so many generations.
    ///
    /// If the world [runs out of memory](crate::Error::is_out_of_memory), it stands at
    /// [`Self::generation`] and can still be read.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_for(generations, Duration::MAX).map(drop)
    }

    /// Runs up to so many generations, and at least one. Stops soon after `time`, and returns how many it ran.
    pub fn advance_for(&mut self, generations: u64, time: Duration) -> Result<u64> {
        let start = self.generation();
        let end = start.checked_add(generations);
        let end = end.ok_or_else(|| invalid!("too many generations: past 2^64 - 1, only `advance_to` goes on"))?;
        while self.generation() == start && generations > 0 {
            self.advance_towards(&end.into(), time)?;
        }
        Ok(self.generation() - start)
    }

    /// Like [`World::exact_population`]. It fails if the cells are too many for the type.
    pub fn population(&mut self) -> Result<u64> {
        let population = self.exact_population()?.to_u64();
        population.ok_or_else(|| invalid!("the population is past 2^64 - 1; `exact_population` gives it"))
    }

    /// The smallest rectangle around the cells in any state but 0. It fails if they lie far past [`Point::LIMIT`].
    pub fn bounding_box(&mut self) -> Result<Option<Rect>> {
        let near = |bounds: BigRect| bounds.near_part().filter(|&part| BigRect::from(part) == bounds);
        let too_far = || invalid!("a coordinate is past the limit of 2^60; `exact_bounds` gives it");
        self.exact_bounds()?.map(|bounds| near(bounds).ok_or_else(too_far)).transpose()
    }

    /// A copy of the cells in `area`.
    pub fn region(&mut self, area: Rect) -> Result<Bitmap> {
        self.read(&area.into())?.into_bitmap()
    }

    /// The states in `area` in reading order, with its size. By default that is the grid, or else the pattern's box.
    pub fn to_array(&mut self, area: Option<&BigRect>) -> Result<(Size, Vec<u8>)> {
        let is_chosen = area.is_some() || self.topology.bounds().is_some();
        let area = match area {
            Some(area) => area.clone(),
            None if is_chosen => self.topology.frame_around(None),
            None => self.topology.frame_around(self.exact_bounds()?),
        };
        let size = array::size_to_write(&area.size(), is_chosen)?;
        let bytes = size.centred().area();
        memory::check(bytes)?;
        let (cells, frame) = array::framed(self.read(&area)?, &area)?;
        let mut states = memory::zeroed(bytes as usize).ok_or(Error::Memory { needed: bytes, free: 0 })?;
        cells.spell_out(frame, &mut states);
        Ok((size, states.into()))
    }

    /// Saves those states as `.npy` or `.pbm`.
    pub fn save_array(&mut self, area: &BigRect, path: &Path) -> Result<()> {
        array::size_to_write(&area.size(), true)?;
        let cells = self.read(area)?;
        self.snapshot_with(cells).save_area(area, path)
    }

    /// A copy of the whole world, from which a run resumes exactly. A tree is expanded, if that can be done.
    pub fn to_pattern(&mut self) -> Result<Pattern> {
        self.snapshot()?.try_into()
    }

    /// Gives each of the cells a state. Fails, changing nothing, if one lies outside the grid.
    pub fn set_cells(&mut self, cells: &[(Point, u8)]) -> Result<()> {
        let difference = self.difference_for_cells(&BigPoint::default(), cells)?;
        self.apply_difference(&difference)
    }

    /// Replaces all of `area` with what `cells` has there. Fails, changing nothing, if that leaves the grid.
    pub fn replace(&mut self, area: Rect, cells: Bitmap) -> Result<()> {
        let difference = self.difference_for_area(&area.into(), cells.cropped(area).into())?;
        self.apply_difference(&difference)
    }
}

macro_rules! waiting_for {
    ($($name:ident($($argument:ident: $type:ty),*) -> $value:ty;)*) => {
        impl Simulation {
            $(
                #[doc = concat!("Waits for [`World::", stringify!($name), "`].")]
                pub fn $name(&mut self, $($argument: $type),*) -> Result<$value> {
                    block_on(self.0.$name($($argument),*))
                }
            )*
        }
    };
}

waiting_for! {
    advance_to(goal: &Count) -> ();
    advance_towards(goal: &Count, time: Duration) -> ();
    exact_population() -> Count;
    population_in(area: &BigRect) -> Count;
    forecast(area: &BigRect) -> Forecast;
    exact_bounds() -> Option<BigRect>;
    read(area: &BigRect) -> Cells;
    read_under(mask: &Cells) -> Cells;
    sample(level: Level, area: &BigRect) -> Samples;
    snapshot() -> Snapshot;
    snapshot_bytes() -> u64;
    take_snapshot() -> Snapshot;
    load(snapshot: Snapshot) -> ();
    load_on_cpu(snapshot: Snapshot, error: &Error) -> ();
    give_up_gpu(error: Error) -> ();
    difference_for_cells(origin: &BigPoint, cells: &[(Point, u8)]) -> Cells;
    difference_for_area(area: &BigRect, cells: Cells) -> Cells;
    difference_for_overlay(cells: Cells) -> Cells;
    difference_for_paste(cells: Cells, mode: PasteMode) -> Cells;
    difference_for_move(lifted: Cells, cells: Cells) -> Cells;
    apply_difference(difference: &Cells) -> ();
}
