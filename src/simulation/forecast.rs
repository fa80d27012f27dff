//! What is about to happen to each cell in a small area, and how many live neighbours it has.

use serde::{Deserialize, Serialize};

use super::{EngineName, Options, World};
use crate::error::invalid;
use crate::world::paving::Paving;
use crate::{Backend, BigPoint, BigRect, Bitmap, Point, Rect, Result, Snapshot, Topology};

/// An area's next generation. It is worked out on a copy, by the same stepper as any other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forecast {
    /// The cell of the world that places count from.
    pub origin: BigPoint,
    /// Every cell of the area that lies in the world, in reading order.
    pub cells: Vec<CellForecast>,
}

/// One cell of a [`Forecast`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellForecast {
    /// From the forecast's origin.
    pub place: Point,
    /// Its state now.
    pub state: u8,
    /// Its state in the next generation.
    pub next_state: u8,
    /// Its live neighbours. `None` under a table, weights or triangles, where that number explains nothing.
    pub neighbours: Option<u32>,
}

impl Forecast {
    /// The most cells in an area.
    pub const MOST_CELLS: u64 = 1 << 16;
    /// The longest range of a rule.
    pub const LONGEST_RANGE: u32 = 10;
}

impl World {
    /// Looks one generation ahead in `area`, and changes nothing.
    pub async fn forecast(&mut self, area: &BigRect) -> Result<Forecast> {
        let (rule, extent) = (self.rule, self.topology.extent().map(BigRect::from));
        let Some(area) = area.intersection(extent.as_ref().unwrap_or(area)) else { return Ok(Forecast::default()) };
        let [width, height] = area.size().roughly();
        if width * height > Forecast::MOST_CELLS as f64 || rule.range() > Forecast::LONGEST_RANGE {
            let (cells, range) = (Forecast::MOST_CELLS, Forecast::LONGEST_RANGE);
            return Err(invalid!("a forecast is for up to {cells} cells, under a rule of range {range} at most"));
        }
        // Triangles point up and down by turns, and must do so in the copy too.
        let paving = Paving::of(self.topology);
        let is_odd = (&area.min.x + &area.min.y + paving.parity - paving.origin.x - paving.origin.y).bit(0);
        let places = Rect::new(Point::new(is_odd.into(), 0), width as i64, height as i64);
        let origin = &area.min - &places.min.into();
        let now = self.read_as_seen(&origin, places.grown(rule.range().into())).await?;

        let mut copy = Self::vacant(&Options { backend: Backend::Cpu, engine: EngineName::Tiles, memory_limit: None });
        let generation = u8::from(self.generation.bit(0));
        let start = Snapshot { cells: now.clone().into(), rule, generation: generation.into(), ..Snapshot::default() };
        copy.load(start).await?;
        copy.advance_to(&(generation + 1).into()).await?;
        let next = copy.read(&places.into()).await?.into_bitmap()?;

        let steps = rule.counted_neighbours();
        let count = |place: Point, steps: &[Point]| {
            steps.iter().filter(|&&step| rule.is_live_state(now.get(place + step))).count() as u32
        };
        let of_cell = |place| CellForecast {
            place,
            state: now.get(place),
            next_state: next.get(place),
            neighbours: steps.as_deref().map(|steps| count(place, steps)),
        };
        Ok(Forecast { cells: places.points().map(of_cell).collect(), origin })
    }

    /// The cells at `places` from `origin`, with what shows across any joined edge.
    async fn read_as_seen(&mut self, origin: &BigPoint, places: Rect) -> Result<Bitmap> {
        if self.topology == Topology::Plane {
            let cells = self.read(&BigRect::from(places).moved(origin)).await?;
            return cells.moved(&(&BigPoint::default() - origin))?.into_bitmap();
        }
        let (paving, origin) = (Paving::of(self.topology), origin.near()?);
        let sources = Vec::from_iter(places.points().filter_map(|place| Some((place, paving.fold(origin + place)?))));
        let mask = Bitmap::from_cells(sources.iter().map(|&(_, source)| (source, 1)))?;
        let cells = self.read_under(&mask.into()).await?.into_bitmap()?;
        Bitmap::from_cells(sources.into_iter().map(|(place, source)| (place, cells.get(source))))
    }
}
