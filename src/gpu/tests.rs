use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::pipelines::Kernel;
use super::shaders::StepVariant;
use super::{Gpu, atlas, baseline};
use crate::render::renderer;
use crate::world::stepper::Pass;
use crate::world::{seam, tile_map};
use crate::{Backend, Error, Pattern, Rule, Simulation, Size, Soup};

fn every_shader() -> Vec<String> {
    let mut shaders = [baseline::SHADER, renderer::PAINT, renderer::DRAW].map(String::from).to_vec();
    for (rule, generations) in [("B3/S23", 8), ("B03/S23", 4), ("B2-a/S12", 1), ("2/13/256", 2)] {
        let rule: Rule = rule.parse().unwrap();
        let step = StepVariant {
            circuits: rule.circuits(),
            states: rule.states(),
            dead_edges: true,
            seams: true,
            workgroup: 64,
            three_input_gates: false,
        };
        let kernels = [
            Kernel::Step(Pass { generations, odd: false }),
            Kernel::ListAwake,
            Kernel::Upload,
            Kernel::Survey,
            Kernel::Sample,
        ];
        shaders.extend(kernels.map(|kernel| kernel.source(&step).0));
    }
    shaders
}

fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl() {
    for source in every_shader() {
        let module = parse(&source);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        assert!(!spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap().is_empty());

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);

        let mut text = String::new();
        let direct3d =
            hlsl::Writer::new(&mut text, &Default::default(), &Default::default()).write(&module, &info, None).unwrap();
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{:?}", direct3d.entry_point_names);
    }
}

#[test]
fn structs_have_one_size_in_rust_and_wgsl() {
    let modules: Vec<_> = every_shader().iter().map(|source| parse(source)).collect();
    for (name, size) in [
        ("Links", size_of::<tile_map::Links>()),
        ("Patch", size_of::<seam::Patch>()),
        ("Entry", size_of::<atlas::SurveyEntry>()),
        ("Paint", size_of::<renderer::Paint>()),
        ("View", size_of::<renderer::View>()),
    ] {
        let size_in = |module: &naga::Module| {
            let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
            Some(found.inner.size(module.to_ctx()) as usize)
        };
        assert_eq!(modules.iter().find_map(size_in), Some(size), "{name}");
    }
}

fn soup(side: u64) -> Pattern {
    Soup::default().pattern(Size::new(side, side).unwrap()).unwrap()
}

fn with_limits(change: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    let adapter = Gpu::open(None).unwrap().adapter;
    let mut limits = adapter.limits();
    change(&mut limits);
    Gpu::with_limits(adapter, limits).unwrap()
}

fn after(pattern: Pattern, backend: &Backend, generations: u64) -> Pattern {
    let mut world = Simulation::new(pattern, backend).unwrap();
    world.advance(generations).unwrap();
    world.to_pattern().unwrap()
}

#[test]
fn a_lost_device_is_an_error_and_never_an_empty_world() {
    let gpu = Gpu::open(None).unwrap();
    let mut world = Simulation::new(soup(300), &Backend::gpu(gpu.clone())).unwrap();
    world.advance(8).unwrap();
    gpu.device.destroy();
    assert!(matches!(world.advance(100), Err(Error::GpuFailed(_))));
    assert!(matches!(world.population(), Err(Error::GpuFailed(_))));
    assert!(matches!(world.to_pattern(), Err(Error::GpuFailed(_))));
}

#[test]
fn a_world_larger_than_the_texture_limit_spreads_over_layers() {
    let gpu = with_limits(|limits| limits.max_texture_dimension_2d = 256);
    assert!(after(soup(4500), &Backend::gpu(gpu), 16) == after(soup(4500), &Backend::Cpu, 16));
}

#[test]
fn a_pass_cut_between_submissions_is_the_same_pass() {
    let large = || soup(16_000);
    assert!(tile_map::TileMap::new(large().topology).slot_count() > atlas::SLICE);
    assert!(after(large(), &Backend::gpu(Gpu::open(None).unwrap()), 8) == after(large(), &Backend::Cpu, 8));
}

#[test]
fn outgrowing_the_gpu_stops_at_an_exact_generation() {
    let gpu = with_limits(|limits| (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 1));
    let backend = Backend::gpu(gpu);
    assert!(Simulation::new(soup(4000), &backend).is_err_and(|error| error.is_out_of_memory()));

    let explosive: Pattern = "x = 1, y = 1, rule = B1/S1\no!".parse().unwrap();
    let mut world = Simulation::new(explosive.clone(), &backend).unwrap();
    assert!(world.advance(100_000).unwrap_err().is_out_of_memory());
    assert!(world.generation() > 500);
    assert!(world.to_pattern().unwrap() == after(explosive, &Backend::Cpu, world.generation()));
}

#[test]
fn a_preferred_gpu_that_is_too_small_leaves_the_world_on_the_cpu() {
    let gpu = with_limits(|limits| (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 1));
    let mut world = Simulation::new(soup(4000), &Backend::Prefer(gpu)).unwrap();
    world.advance(10).unwrap();
    assert!(world.gpu().is_none());
    assert!(world.to_pattern().unwrap() == after(soup(4000), &Backend::Cpu, 10));
}
