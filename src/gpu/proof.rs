//! No world runs on shaders that have not first matched the CPU on a small soup, on the same GPU.

use super::Gpu;
use super::compiler::Effort;
use super::layout::{Layout, SLOTS_PER_LINE};
use super::pipelines::Pipelines;
use super::shaders::Variant;
use super::shape::Splitting;
use super::stepper::GpuStepper;
use crate::cpu::CpuStepper;
use crate::world::sample::{Level, Values};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap};
use crate::{Bitmap, Edges, Fill, Point, Rect, Result, Size, Topology};

/// Tiles across the soup: one at each edge, and one that touches neither.
const COLUMNS: usize = 3;

/// Every kernel that a world can need, compiled and tested.
pub async fn proven_pipelines(gpu: &Gpu, variant: Variant, effort: Effort<'_>) -> Result<Pipelines> {
    if let Some(pipelines) = gpu.pipelines.proven(&variant) {
        return Ok(pipelines);
    }
    let pipelines = Pipelines::compile(gpu, &[(variant, variant.kernels())], effort)?.remove(0);
    prove(gpu, &pipelines, effort).await?;
    gpu.pipelines.add_proven(pipelines.clone());
    Ok(pipelines)
}

async fn prove(gpu: &Gpu, pipelines: &Pipelines, effort: Effort<'_>) -> Result<()> {
    let variant = pipelines.variant;
    let (map, soup) = soup_for(variant)?;
    let layout = Layout::with_pages(variant.pages, variant.bitplanes());
    let mut on_gpu = GpuStepper::new(gpu, pipelines.clone(), None, Splitting::Always(1), layout, &map).await?;
    let mut on_cpu = CpuStepper::new(&variant.rule);
    on_cpu.resize(map.slot_count());
    for (pass, splits) in variant.passes().into_iter().zip([1, 8].into_iter().cycle()) {
        effort.check(gpu)?;
        on_gpu.reshape(pipelines.clone(), Splitting::Always(splits));
        if outcome(gpu, &mut on_gpu, &map, &soup, pass).await? != outcome(gpu, &mut on_cpu, &map, &soup, pass).await? {
            return Err(gpu.unfit(format!("it gets a test soup wrong under {}", variant.rule)));
        }
    }
    Ok(())
}

/// A soup that ends within its last tiles, and is long enough to reach every page.
fn soup_for(variant: Variant) -> Result<(TileMap, Vec<(Slot, Tile)>)> {
    let rows = 2 + ((variant.pages - 1) * SLOTS_PER_LINE).div_ceil(COLUMNS);
    let (width, height) = ((COLUMNS * tile::WIDTH - 37) as u64, (rows * tile::HEIGHT - 37) as u64);
    let (size, edges) = match variant.edges {
        Some(Edges::Sphere) if variant.pages == 1 => (Size::new(width, width)?, variant.edges),
        Some(Edges::Sphere) => (Size::new(width, height)?, Some(Edges::CrossSurface)),
        edges => (Size::new(width, height)?, edges),
    };
    let area = Rect::new(Point::default(), size.width().into(), size.height().into());
    let mut map = TileMap::new(edges.map_or(Topology::Plane, |edges| Topology::Grid(size, edges)));
    if edges.is_none() {
        map.insert(tile::touched_by(area).points());
    }
    let mut soup = Bitmap::soup(area, Fill::Density(0.4), 1)?;
    soup.scatter_states(variant.rule.states(), 1)?;
    let tiles = soup.tiles.into_iter().map(|(position, tile)| (map.slot(position), tile)).collect();
    Ok((map, tiles))
}

/// All that a stepper can tell about a world.
#[derive(PartialEq)]
struct Outcome {
    tiles: Vec<Tile>,
    summaries: Vec<(Slot, Summary)>,
    states_and_densities: [Vec<u8>; 2],
}

/// Each pass starts from the fresh soup, because under many rules it soon dies out.
async fn outcome(
    gpu: &Gpu,
    stepper: &mut dyn Stepper,
    map: &TileMap,
    soup: &[(Slot, Tile)],
    pass: Pass,
) -> Result<Outcome> {
    stepper.write(map, soup.to_vec()).await?;
    stepper.wake_all(map);
    stepper.run(map, pass, 2).await?;
    let slots: Vec<Slot> = map.slots().collect();
    let mut summaries = stepper.survey(map, 0).await?;
    summaries.sort_unstable_by_key(|&(slot, _)| slot);
    let mut sample = async |level| match stepper.sample(level, &slots[slots.len() - COLUMNS..], COLUMNS).await? {
        Values::Host(bytes) => Ok(bytes),
        Values::Device(buffer) => gpu.read(&buffer).await,
    };
    let states_and_densities = [sample(Level::CELLS).await?, sample(Level(2)).await?];
    Ok(Outcome { tiles: stepper.read(&slots).await?, summaries, states_and_densities })
}
