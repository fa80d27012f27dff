//! The tables that a pass of range 1 goes by: a world's joined edges, and a large rule table.

use super::Gpu;
use super::courier::Courier;
use super::pipelines::Pipelines;
use super::shaders::WINDOW_HEIGHT;
use crate::Result;
use crate::rule::Method;
use crate::rule::logic::program::Program;
use crate::world::tile::HALO;
use crate::world::tile_map::TileMap;

/// Group 1 for each kernel.
pub struct Seams {
    pub list_group: wgpu::BindGroup,
    pub step_group: wgpu::BindGroup,
    /// With how many invocations `fetch_beyond` needs. `None` if no edges are joined.
    pub fetch: Option<(wgpu::BindGroup, u32)>,
}

impl Seams {
    /// For an atlas of so many `slots`.
    pub async fn new(
        gpu: &Gpu,
        pipelines: &Pipelines,
        courier: &mut Courier,
        map: &TileMap,
        slots: usize,
    ) -> Result<Self> {
        let bitplanes = pipelines.variant.bitplanes();
        let rows = map.seams.len() * bitplanes * WINDOW_HEIGHT;
        let (awake, beyond) = (gpu.storage("awake", 4 * slots)?, gpu.storage("beyond", rows * size_of::<[u32; 4]>())?);
        let (seams, patches) = (courier.table(&map.seams).await?, courier.table(&map.patches).await?);
        let entries: Vec<u32> = match pipelines.variant.rule.method() {
            Method::Near(Program::Lookup(lookup)) => {
                lookup.steps.iter().flat_map(|step| &step.entries).map(|&entry| entry.into()).collect()
            }
            _ => Vec::new(),
        };
        let entries = courier.table(&entries).await?;

        let is_patched = |&index: &usize| {
            let [first, end] = map.seams[index / WINDOW_HEIGHT / bitplanes];
            let row = (index % WINDOW_HEIGHT) as i32 - HALO as i32;
            map.patches[first as usize..end as usize].iter().any(|patch| patch.covers_row(row))
        };
        let patched: Vec<u32> = (0..rows).filter(is_patched).map(|index| index as u32).collect();
        let bind = |first, third| gpu.bind_pass(pipelines, [first, &beyond, third, &patches]);
        let patched_rows = courier.table(&patched).await?;
        let fetch = (!patched.is_empty()).then_some((bind(&patched_rows, &seams)?, patched.len() as u32));
        Ok(Self { list_group: bind(&awake, &seams)?, step_group: bind(&awake, &entries)?, fetch })
    }
}
