//! Devices with small limits.

use pollster::block_on;

use super::{after, on_tiles, soup};
use crate::gpu::layout::Layout;
use crate::gpu::{Gpu, atlas};
use crate::render::Camera;
use crate::world::tile;
use crate::world::tile_map::TileMap;
use crate::{Backend, Framing, Look, Pattern, Photographer, Rect, Simulation, Size, Soup};

fn with_limits(change: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    let adapter = Gpu::open(None).unwrap().adapter;
    let mut limits = adapter.limits();
    change(&mut limits);
    pollster::block_on(Gpu::with_limits(adapter, limits)).unwrap()
}

/// One whose textures each hold 512 tiles, and that binds so many pairs of them.
fn tiny(pages: u32) -> Gpu {
    with_limits(|limits| {
        (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 1);
        limits.max_storage_textures_per_shader_stage = pages;
    })
}

fn explosive() -> Pattern {
    "x = 1, y = 1, rule = B1/S1\no!".parse().unwrap()
}

#[test]
fn ten_billion_cells_fit_the_least_that_vulkan_promises() {
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 4096,
        max_texture_array_layers: 256,
        max_buffer_size: 1 << 30,
        max_storage_textures_per_shader_stage: 4,
        ..Default::default()
    };
    let slots = tile::touched_by(Rect::centred(100_000, 100_000)).area();
    for (slots, bitplanes) in (1..=slots).rev().step_by(997).flat_map(|slots| [(slots, 1), (slots / 4, 9)]) {
        let layout = Layout::new(&limits, slots, bitplanes).unwrap();
        let [width, height, layers] = layout.texture_size().map(u64::from);
        assert!(layout.slots() as u64 >= slots && layout.pages() <= 4, "{layout:?}");
        assert!(height <= 4096 && layers <= 256 && 16 * width * height * layers < 1 << 30, "{layout:?}");
    }
    assert!(Layout::new(&limits, 3 * slots, 1).is_err_and(|error| error.is_out_of_memory()));
}

#[test]
fn a_world_spreads_over_layers_and_over_pages() {
    let expected = after(soup(4500), &Backend::Cpu, 17);
    for gpu in [with_limits(|limits| limits.max_texture_dimension_2d = 256), tiny(4)] {
        assert!(after(soup(4500), &Backend::gpu(gpu), 17) == expected);
    }
    let with_states =
        || Soup { rule: "345/2/4".parse().unwrap(), ..Soup::default() }.pattern(Size::new(4500, 4500).unwrap());
    let gpu = with_limits(|limits| (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 6));
    assert!(after(with_states().unwrap(), &Backend::gpu(gpu), 8) == after(with_states().unwrap(), &Backend::Cpu, 8));
}

#[test]
fn a_pass_cut_between_submissions_is_the_same_pass() {
    let large = || soup(16_000);
    assert!(TileMap::new(large().topology).slot_count() > atlas::SLOTS_PER_SLICE);
    assert!(after(large(), &Backend::gpu(Gpu::open(None).unwrap()), 8) == after(large(), &Backend::Cpu, 8));
}

#[test]
fn the_plane_grows_into_more_pages_and_then_stops_at_an_exact_generation() {
    let backend = Backend::gpu(tiny(2));
    assert!(Simulation::new(soup(4000), &backend).is_err_and(|error| error.is_out_of_memory()));

    let mut world = Simulation::new(explosive(), &backend).unwrap();
    assert!(world.advance(100_000).unwrap_err().is_out_of_memory());
    // One page holds a square of 2,700 cells.
    assert!(world.generation() > 1400, "{}", world.generation());
    assert!(world.to_pattern().unwrap() == after(explosive(), &Backend::Cpu, world.generation()));
}

#[test]
fn a_world_that_may_choose_leaves_a_gpu_that_it_outgrows() {
    let gpu = tiny(2);
    let mut world = on_tiles(explosive(), &Backend::Prefer(gpu.clone())).unwrap();
    block_on(world.change_places(Some(gpu.clone()))).unwrap();
    assert!(world.gpu().is_some());
    world.advance(2000).unwrap();
    assert!(world.gpu().is_none() && world.take_notice().unwrap().contains("too large"));
    assert!(world.to_pattern().unwrap() == after(explosive(), &Backend::Cpu, 2000));

    block_on(world.change_places(Some(gpu))).unwrap();
    assert!(world.gpu().is_none() && world.take_notice().unwrap().contains("too large"));
}

#[test]
fn pictures_are_the_same_within_4096_texels() {
    let small = with_limits(|limits| limits.max_texture_dimension_2d = 4096);
    let folder = tempfile::tempdir().unwrap();
    for (width, height, cell_size) in [(4096, 40, 1.0), (40, 5000, 1.0), (12_000, 64, 0.5)] {
        let picture = |gpu: &Gpu, backend: Backend| {
            let pattern = Soup::default().pattern(Size::new(width, height).unwrap()).unwrap();
            let (mut world, path) = (Simulation::new(pattern, &backend).unwrap(), folder.path().join("a.png"));
            let mut photographer = Photographer::new(gpu, Look::default()).unwrap();
            photographer.save_png(&mut world, Framing { cell_size: Some(cell_size), image_size: None }, &path).unwrap();
            gpu.check().unwrap();
            std::fs::read(path).unwrap()
        };
        let expected = picture(&Gpu::open(None).unwrap(), Backend::Cpu);
        assert!(picture(&small, Backend::gpu(small.clone())) == expected, "{width}x{height}");
    }
}

#[test]
fn a_4k_window_has_samples_that_fit_at_every_zoom() {
    let mut world = Simulation::new(Pattern::default(), &Backend::Cpu).unwrap();
    for (step, hexagonal) in (0..40).flat_map(|step| [(step, false), (step, true)]) {
        let camera = Camera::new(&Rect::centred(1, 1).into(), 1.3 * 0.87f64.powi(step), [3840, 2160], hexagonal);
        let (level, area) = camera.sampling(4096);
        let samples = world.sample(level, &area).unwrap().raster;
        assert!(samples.width.max(samples.height) <= 4096 && level.0 <= camera.level().0 + 2, "{camera:?}");
    }
    assert_eq!(Camera::new(&Rect::centred(1, 1).into(), 1.0, [3840, 2160], false).sampling(4096).0.0, 0);
}
