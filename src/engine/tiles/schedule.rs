//! A world's tiles on a stepper: their summaries, and the growing and shrinking of the plane.

use rustc_hash::FxHashMap;

use crate::cpu::CpuStepper;
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap, VOID};
use crate::{Point, Rect, Result, Rule, Topology};

/// Tiles read at a time, to bound the memory in transit.
const TILES_PER_READ: usize = 8192;

/// What a world's tiles hold, as of one phase.
#[derive(Default)]
struct Counts {
    summaries: Vec<Summary>,
    population: u64,
    in_odd_states: u64,
}

impl Counts {
    /// Returns the summary that the tile had.
    fn enter(&mut self, slot: Slot, summary: Summary) -> Summary {
        let old = std::mem::replace(&mut self.summaries[slot as usize], summary);
        self.population = self.population + summary.population() - old.population();
        self.in_odd_states = self.in_odd_states + u64::from(summary.odd) - u64::from(old.odd);
        old
    }

    fn is_occupied(&self, slot: Slot) -> bool {
        self.summaries.get(slot as usize).is_some_and(|summary| !summary.is_empty())
    }
}

pub struct Schedule {
    pub map: TileMap,
    pub stepper: Box<dyn Stepper>,
    bounded: bool,
    /// The rule's.
    range: u32,
    /// Passes that look ahead let tiles alternate in their sleep, so they alternate between these two.
    /// Under other passes, the one that is not of the present phase is empty.
    counts: [Counts; 2],
    phase: usize,
    /// Whether the counts of the present phase are up to date.
    surveyed: bool,
    /// For each slot, whether all the tiles within [`Self::reach`] are known to exist.
    is_surrounded: Vec<bool>,
    /// The tiles that were found occupied and not surrounded since the plane last grew.
    frontier: Vec<Slot>,
    /// How many tiles became empty since the plane last shrank.
    emptied: usize,
    /// The generations that can run before the plane must grow.
    room: u64,
    last_pass: Option<Pass>,
    /// How many tiles the next pass may have to compute, roughly. 0 is exact.
    pub awake: usize,
    /// How often every tile has been woken.
    #[cfg(test)]
    pub wakings: u64,
}

impl Schedule {
    pub async fn new(map: TileMap, mut stepper: Box<dyn Stepper>, bounded: bool, range: u32) -> Result<Self> {
        stepper.reserve(map.slot_count()).await?;
        Ok(Self { range, ..Self::unreserved(map, stepper, bounded) })
    }

    /// An empty plane under Life.
    pub fn none() -> Self {
        let mut stepper = Box::new(CpuStepper::new(&Rule::life()));
        stepper.resize(1);
        Self::unreserved(TileMap::new(Topology::Plane), stepper, false)
    }

    fn unreserved(map: TileMap, stepper: Box<dyn Stepper>, bounded: bool) -> Self {
        Self {
            counts: Default::default(),
            phase: 0,
            map,
            stepper,
            bounded,
            range: 1,
            surveyed: false,
            is_surrounded: Vec::new(),
            frontier: Vec::new(),
            emptied: 0,
            room: 0,
            last_pass: None,
            awake: 0,
            #[cfg(test)]
            wakings: 0,
        }
    }

    /// Whether `pass` will find tiles asleep, as opposed to waking them all.
    pub fn repeats(&self, pass: Pass) -> bool {
        self.last_pass.is_some_and(|last| pass.continues(last))
    }

    /// The length of the next passes on the way through so many `generations`, and how many of them to run.
    ///
    /// Long passes go furthest, but a change of length wakes every tile. So a world that is mostly
    /// asleep keeps to the short pass that a ragged step has left it with.
    pub fn best_passes(&self, generations: u64, longest: u32) -> (u32, u64) {
        /// What leaving a length and coming back to it costs, in passes over all tiles.
        const COST_OF_CHANGE: f64 = 2.0;
        let ideal = 1 << generations.min(longest.into()).ilog2();
        let last = self.last_pass.map_or(ideal, |pass| pass.generations);
        let [long, short] = [ideal, last].map(|length| (length, generations / u64::from(length)));
        if last >= ideal || !generations.is_multiple_of(last.into()) {
            return long;
        }
        let extra_passes = (short.1 - long.1) as f64;
        let is_cheaper = extra_passes * (self.awake as f64) < COST_OF_CHANGE * (self.map.slot_count() - 1) as f64;
        // If one such pass is needed anyway it comes first, and shows how much is awake.
        let is_needed = generations & u64::from(last) != 0;
        if is_cheaper {
            short
        } else if is_needed {
            (last, 1)
        } else {
            long
        }
    }

    /// Runs from 1 to `count` passes, and returns how many. If memory runs out, none has run.
    pub async fn run(&mut self, pass: Pass, mut count: u32) -> Result<u32> {
        if !self.bounded {
            if self.room < pass.generations.into() {
                self.make_room().await?;
            }
            count = count.min(self.room as u32 / pass.generations);
            self.room -= u64::from(count * pass.generations);
        }
        if !self.repeats(pass) {
            self.stepper.wake_all(&self.map);
            self.counts[1 - self.phase] = Counts::default();
            self.last_pass = Some(pass);
            #[cfg(test)]
            {
                self.wakings += 1;
            }
        }
        self.surveyed = false;
        self.awake = self.stepper.run(&self.map, pass, count).await?;
        self.phase ^= usize::from(pass.looks_ahead && count % 2 == 1);
        if !self.bounded && self.emptied > self.map.slot_count() / 16 {
            self.shrink().await?;
        }
        Ok(count)
    }

    /// In an endless world, all the tiles this near to an occupied one are made. Then no more are
    /// needed until life has had time to cross that distance.
    fn reach(&self) -> i64 {
        i64::from(self.range).max(tile::WIDTH as i64)
    }

    async fn make_room(&mut self) -> Result<()> {
        self.survey().await?;
        self.frontier.sort_unstable();
        self.frontier.dedup();
        let occupied =
            Vec::from_iter(self.frontier.iter().copied().filter(|&slot| self.is_occupied_in_any_phase(slot)));
        let mut missing = Vec::new();
        for &slot in &occupied {
            self.map.for_each_within(slot, self.reach(), |position, near| {
                missing.extend((near == VOID).then_some(position))
            });
        }
        self.insert(missing).await?;
        occupied.into_iter().for_each(|slot| self.is_surrounded[slot as usize] = true);
        self.frontier.clear();
        self.room = self.reach() as u64 / u64::from(self.range);
        Ok(())
    }

    fn is_occupied_in_any_phase(&self, slot: Slot) -> bool {
        self.counts.iter().any(|counts| counts.is_occupied(slot))
    }

    async fn insert(&mut self, mut positions: Vec<Point>) -> Result<()> {
        if positions.is_empty() {
            return Ok(());
        }
        positions.sort_unstable();
        positions.dedup();
        self.stepper.reserve(self.map.slot_count_with(positions.len())).await?;
        let slots = self.map.insert(positions);
        self.surveyed = false;
        self.stepper.relink(&self.map, &slots);
        Ok(())
    }

    /// Frees the tiles with nothing in or around them. This must directly follow a pass.
    async fn shrink(&mut self) -> Result<()> {
        // A tile that has just emptied still holds cells in its other copy.
        let mut needed = vec![false; self.map.slot_count()];
        self.survey().await?.into_iter().for_each(|slot| needed[slot as usize] = true);
        for slot in self.map.slots() {
            if self.is_occupied_in_any_phase(slot) {
                self.map.for_each_within(slot, self.reach(), |_, near| needed[near as usize] = true);
            } else {
                self.is_surrounded[slot as usize] = false;
            }
        }
        let unneeded: Vec<Slot> = self.map.slots().filter(|&slot| !needed[slot as usize]).collect();
        self.map.remove(&unneeded);
        self.emptied = 0;
        self.stepper.relink(&self.map, &unneeded);
        Ok(())
    }

    /// Brings the summaries up to date, and returns the slots that had changed.
    async fn survey(&mut self) -> Result<Vec<Slot>> {
        if self.surveyed {
            return Ok(Vec::new());
        }
        let changes = self.stepper.survey(&self.map, self.phase).await?;
        let counts = &mut self.counts[self.phase];
        counts.summaries.resize(self.map.slot_count(), Summary::default());
        self.is_surrounded.resize(self.map.slot_count(), false);
        for &(slot, summary) in &changes {
            let old = counts.enter(slot, summary);
            self.emptied += usize::from(summary.is_empty() && !old.is_empty());
            if !self.bounded && !summary.is_empty() && !self.is_surrounded[slot as usize] {
                self.frontier.push(slot);
            }
        }
        self.surveyed = true;
        Ok(changes.into_iter().map(|(slot, _)| slot).collect())
    }

    /// As of the last survey, which on the plane is never long ago.
    pub fn last_population(&self) -> u64 {
        self.counts[0].population.max(self.counts[1].population)
    }

    /// The cells in any state but 0, and those in odd states.
    pub async fn populations(&mut self) -> Result<[u64; 2]> {
        self.survey().await?;
        Ok([self.counts[self.phase].population, self.counts[self.phase].in_odd_states])
    }

    /// The tiles that hold cells, among the `positions` or anywhere.
    pub async fn occupied(&mut self, positions: Option<Rect>) -> Result<impl Iterator<Item = (Slot, Point, &Summary)>> {
        self.survey().await?;
        let (map, summaries) = (&self.map, &self.counts[self.phase].summaries);
        // Look up a small rectangle, but sift the tiles for a large one.
        let small = positions.filter(|positions| positions.area() < map.slot_count() as u64);
        let looked_up = small.into_iter().flat_map(Rect::points).map(|position| map.slot(position));
        let sifted = 1..if small.is_some() { 1 } else { map.slot_count() as Slot };
        let tiles = looked_up.chain(sifted).map(|slot| (slot, map.position(slot), &summaries[slot as usize]));
        Ok(tiles.filter(move |(_, position, summary)| {
            !summary.is_empty() && positions.is_none_or(|all| all.contains(*position))
        }))
    }

    /// Their slots and positions.
    pub async fn list_occupied(&mut self, positions: Option<Rect>) -> Result<(Vec<Slot>, Vec<Point>)> {
        Ok(self.occupied(positions).await?.map(|(slot, position, _)| (slot, position)).unzip())
    }

    /// Copies of them.
    pub async fn read_occupied(&mut self, positions: Option<Rect>) -> Result<FxHashMap<Point, Tile>> {
        let (slots, positions) = self.list_occupied(positions).await?;
        Ok(positions.into_iter().zip(self.stepper.read(&slots).await?).collect())
    }

    /// All of them, copied only from a GPU. If this succeeds, nothing else may follow.
    pub async fn take_occupied(&mut self) -> Result<FxHashMap<Point, Tile>> {
        let (slots, positions) = self.list_occupied(None).await?;
        Ok(positions.into_iter().zip(self.stepper.take(&slots).await?).collect())
    }

    /// Copies of the tiles at `positions`, empty where there is none.
    pub async fn read(&mut self, positions: &[Point]) -> Result<Vec<Tile>> {
        self.stepper.read(&positions.iter().map(|&position| self.map.slot(position)).collect::<Vec<_>>()).await
    }

    /// Replaces tiles. On a bounded grid they must be inside it.
    pub async fn write(&mut self, tiles: Vec<(Point, Tile)>) -> Result<()> {
        let positions = tiles.iter().map(|&(position, _)| position);
        self.insert(positions.filter(|&position| self.map.slot(position) == VOID).collect()).await?;
        self.awake += tiles.len();
        (self.surveyed, self.room) = (false, 0);
        let tiles = tiles.into_iter().map(|(position, tile)| (self.map.slot(position), tile)).collect();
        self.stepper.write(&self.map, tiles).await
    }

    /// Continues on another stepper, and returns the present one. If that fails, nothing has changed.
    pub async fn move_to(&mut self, mut stepper: Box<dyn Stepper>) -> Result<Box<dyn Stepper>> {
        stepper.reserve(self.map.slot_count()).await?;
        for slots in self.list_occupied(None).await?.0.chunks(TILES_PER_READ) {
            stepper.write(&self.map, slots.iter().copied().zip(self.stepper.read(slots).await?).collect()).await?;
        }
        self.last_pass = None;
        Ok(std::mem::replace(&mut self.stepper, stepper))
    }
}
