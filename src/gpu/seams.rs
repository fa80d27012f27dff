//! The tables for a grid's joined edges. They never change.

use super::Gpu;
use super::courier::Courier;
use super::pipelines::Pipelines;
use super::shaders::WINDOW_HEIGHT;
use crate::Result;
use crate::world::tile::HALO;
use crate::world::tile_map::TileMap;

pub struct Seams {
    /// Bindings 1 to 3 of `schedule.wgsl`.
    tables: [wgpu::Buffer; 3],
    /// Group 1 for `fetch_beyond`, and how many invocations it needs. `None` if no edges are joined.
    pub fetch: Option<(wgpu::BindGroup, u32)>,
}

impl Seams {
    pub async fn new(gpu: &Gpu, pipelines: &Pipelines, courier: &mut Courier, map: &TileMap) -> Result<Self> {
        let bitplanes = pipelines.variant.bitplanes();
        let rows = map.seams.len() * bitplanes * WINDOW_HEIGHT;
        let beyond = gpu.storage("beyond", rows * size_of::<[u32; 4]>())?;
        let tables = [beyond, table(gpu, courier, &map.seams).await?, table(gpu, courier, &map.patches).await?];
        let mut seams = Self { tables, fetch: None };

        let is_patched = |&index: &usize| {
            let [first, end] = map.seams[index / WINDOW_HEIGHT / bitplanes];
            let row = (index % WINDOW_HEIGHT) as i32 - HALO as i32;
            map.patches[first as usize..end as usize].iter().any(|patch| patch.covers_row(row))
        };
        let patched: Vec<u32> = (0..rows).filter(is_patched).map(|index| index as u32).collect();
        if !patched.is_empty() {
            let group = seams.bind_with(gpu, pipelines, &table(gpu, courier, &patched).await?)?;
            seams.fetch = Some((group, patched.len() as u32));
        }
        Ok(seams)
    }

    /// Group 1 for the kernels of a pass, with `list` as binding 0.
    pub fn bind_with(&self, gpu: &Gpu, pipelines: &Pipelines, list: &wgpu::Buffer) -> Result<wgpu::BindGroup> {
        gpu.bind(
            "pass",
            &pipelines.pass_layout,
            [list].into_iter().chain(&self.tables).map(wgpu::Buffer::as_entire_binding),
        )
    }
}

/// A shader's array cannot be empty, so there is room for one entry at least.
async fn table<T: bytemuck::Pod>(gpu: &Gpu, courier: &mut Courier, entries: &[T]) -> Result<wgpu::Buffer> {
    let buffer = gpu.storage("seams", size_of_val(entries).max(size_of::<T>()))?;
    courier.begin_by_sending(entries, &buffer).await?.finish().await.map(|()| buffer)
}
