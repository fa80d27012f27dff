//! Yardsticks for the benchmark: a one-cell-per-texel shader, and the device's copy bandwidth.

use std::time::Duration;

use web_time::Instant;

use super::Gpu;
use crate::{Bitmap, Point, Rect, Result};

pub const SHADER: &str = include_str!("../../shaders/baseline.wgsl");
/// The cells across one workgroup of that shader.
const WORKGROUP_SIDE: u32 = 16;

/// See [`super::yardsticks::one_cell_per_texel`].
pub async fn one_cell_per_texel(
    gpu: &Gpu,
    cells: &Bitmap,
    grid: Rect,
    generations: usize,
) -> Result<(Duration, Bitmap)> {
    use wgpu::TextureUsages as Usage;
    let side = grid.width() as u32;
    let usage = Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
    let texture = || gpu.texture("baseline", [side, side, 1], wgpu::TextureFormat::R32Uint, usage);
    let textures = [texture()?, texture()?];
    let texels: Vec<u32> = grid.points().map(|cell| cells.get(cell).into()).collect();
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * side), rows_per_image: None };
    gpu.queue.write_texture(textures[0].as_image_copy(), bytemuck::cast_slice(&texels), layout, textures[0].size());

    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("baseline"),
        layout: None,
        module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("baseline"), source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
    let group = |from: usize| {
        let resources = [&views[from], &views[1 - from]].map(wgpu::BindingResource::TextureView);
        gpu.bind("baseline", &pipeline.get_bind_group_layout(0), resources)
    };
    let groups = [group(0)?, group(1)?];
    let run = |generations: usize| {
        timed(gpu, |encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            for group in groups.iter().cycle().take(generations) {
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(side / WORKGROUP_SIDE, side / WORKGROUP_SIDE, 1);
            }
        })
    };
    // This warms the driver up, and leaves the first texture as it was.
    run(1)?;
    let time = run(generations)?;

    let result = &textures[generations % 2];
    let reading = gpu.start_reading(gpu.encoder("baseline"), size_of_val(&texels[..]), |encoder, buffer| {
        encoder.copy_texture_to_buffer(
            result.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            result.size(),
        );
    })?;
    let state_of = |(cell, texel): (Point, &[u8])| (texel[0] != 0).then_some((cell, texel[0]));
    Ok((
        time,
        reading.finish(|bytes| Bitmap::from_cells(grid.points().zip(bytes.chunks(4)).filter_map(state_of))).await??,
    ))
}

/// Bytes read plus bytes written each second, when the device copies one buffer to another.
pub fn copy_bandwidth(gpu: &Gpu) -> Result<f64> {
    const COPIES: usize = 8;
    let size = gpu.device.limits().max_buffer_size.min(if gpu.is_hardware() { 512 << 20 } else { 64 << 20 });
    let (from, to) = (gpu.storage("copy source", size as usize)?, gpu.storage("copy target", size as usize)?);
    let copy = |encoder: &mut wgpu::CommandEncoder| {
        (0..COPIES).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, size))
    };
    timed(gpu, copy)?;
    Ok(2.0 * COPIES as f64 * size as f64 / timed(gpu, copy)?.as_secs_f64())
}

fn timed(gpu: &Gpu, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<Duration> {
    let mut encoder = gpu.encoder("yardstick");
    record(&mut encoder);
    let started = Instant::now();
    gpu.wait_for(gpu.submit(encoder))?;
    Ok(started.elapsed())
}
