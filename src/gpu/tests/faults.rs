//! GPUs that misbehave. Where a fault can strike at many points, it is tried at each.

use pollster::block_on;

use super::{after, on_tiles, soup};
use crate::faults::Fault;
use crate::gpu::stepper::GpuStepper;
use crate::gpu::{Effort, Gpu, Plan};
use crate::world::sample::Level;
use crate::world::stepper::{Pass, Stepper};
use crate::world::tile_map::TileMap;
use crate::{Backend, Bitmap, Error, KernelShape, Pattern, Point, Rect, Result, Simulation};

/// Fixed, so that other tests' tuning cannot change it, and there is no other shape to fall back on.
const SHAPE: KernelShape =
    KernelShape { generations: Some(8), workgroup: Some(64), three_input_gates: Some(false), rows: None };

/// A plane that must grow past the first atlas, and that has tiles to free where the dots die.
fn scattered() -> Pattern {
    let pattern = Pattern { topology: crate::Topology::Plane, ..soup(200) };
    let dots = (1..200).map(|index| (Point::new(400 * index, 900), 1));
    Pattern { cells: Bitmap::from_cells(pattern.cells.to_cells().into_iter().chain(dots)).unwrap(), ..pattern }
}

type Call = fn(&mut Simulation) -> Result<String>;

/// Every kind of call, with what it tells.
const CALLS: [Call; 8] = [
    |world| world.advance(11 - world.generation()).map(|()| String::new()),
    |world| world.population().map(|count| count.to_string()),
    |world| world.set_cells(&[(Point::new(5, 5), 1), (Point::new(-100, 99), 1)]).map(|()| String::new()),
    |world| world.sample(Level(1), &Rect::centred(300, 300).into()).map(|samples| samples.raster.width.to_string()),
    |world| world.advance(27 - world.generation()).map(|()| String::new()),
    |world| world.bounding_box().map(|bounds| format!("{bounds:?}")),
    |world| world.population().map(|count| count.to_string()),
    |world| world.to_pattern()?.to_rle(),
];

fn right_answers(pattern: Pattern) -> Vec<String> {
    let mut world = on_tiles(pattern, &Backend::Cpu).unwrap();
    CALLS.iter().map(|call| call(&mut world).unwrap()).collect()
}

/// Hands `test` a GPU on which `fault` strikes at its first occasion, then at its second, and so on.
fn at_every_occasion(fault: Fault, pattern: &Pattern, mut test: impl FnMut(&Gpu)) {
    let sound = Gpu::open(None).unwrap();
    // The shaders are compiled and tested once, so that the faults strike the world itself.
    Simulation::new(pattern.clone(), &Backend::Gpu(sound.clone(), SHAPE)).unwrap();
    for occasion in 1.. {
        let gpu = sound.forgiven();
        gpu.faults.plan(fault, occasion);
        test(&gpu);
        if gpu.faults.pending(fault).is_some() {
            return assert!(occasion > 10, "{fault:?} had only {occasion} occasions");
        }
    }
}

#[test]
fn work_that_is_silently_left_undone_is_caught() {
    for pattern in [scattered(), soup(200)] {
        let expected = right_answers(pattern.clone());
        for fault in [Fault::Skip, Fault::SkipDispatch, Fault::Zeros] {
            at_every_occasion(fault, &pattern, |gpu| {
                let outcome =
                    Simulation::new(pattern.clone(), &Backend::Gpu(gpu.clone(), SHAPE)).and_then(|mut world| {
                        CALLS.iter().zip(&expected).try_for_each(|(call, expected)| {
                            call(&mut world).map(|answer| assert!(answer == *expected, "{fault:?} gave a wrong answer"))
                        })
                    });
                let has_struck = gpu.faults.pending(fault).is_none();
                assert_eq!(matches!(outcome, Err(Error::GpuFailed(_))), has_struck, "{fault:?}: {outcome:?}");
            });
        }
    }
}

#[test]
fn a_world_that_may_choose_is_replayed_on_the_cpu_and_loses_nothing() {
    let expected = right_answers(scattered());
    at_every_occasion(Fault::Skip, &scattered(), |gpu| {
        let mut world = on_tiles(scattered(), &Backend::Prefer(gpu.clone())).unwrap();
        block_on(world.change_places(Some(gpu.clone()))).unwrap();
        assert!(CALLS.map(|call| call(&mut world).unwrap()) == expected[..]);
        let has_struck = gpu.faults.pending(Fault::Skip).is_none();
        assert_eq!((world.gpu().is_none(), world.take_notice().is_some()), (has_struck, has_struck));
    });
}

#[test]
fn a_refused_allocation_leaves_cells_generation_and_counts_in_step() {
    let expected = right_answers(scattered());
    at_every_occasion(Fault::Allocate, &scattered(), |gpu| {
        let start = || Simulation::new(scattered(), &Backend::Gpu(gpu.clone(), SHAPE));
        let mut world = start().inspect_err(|error| assert!(error.is_out_of_memory())).or_else(|_| start()).unwrap();
        // A call that fails can be made again, and must then come to the same.
        let answer = |call: Call| {
            call(&mut world).or_else(|error| if error.is_out_of_memory() { call(&mut world) } else { Err(error) })
        };
        assert!(CALLS.map(answer).map(Result::unwrap) == expected[..]);
    });
}

#[test]
fn with_no_memory_left_a_grid_still_runs_counts_and_saves() {
    let gpu = Gpu::open(None).unwrap();
    let mut world = Simulation::new(soup(300), &Backend::Gpu(gpu.clone(), SHAPE)).unwrap();
    gpu.faults.plan(Fault::GpuMemory, 1);
    world.advance(21).unwrap();
    let expected = after(soup(300), &Backend::Cpu, 21);
    assert_eq!(world.population().unwrap(), expected.cells.population());
    assert!(world.to_pattern().unwrap() == expected);
}

/// A stepper that holds a soup, with its map.
fn loaded_stepper(gpu: &Gpu) -> Result<(GpuStepper, TileMap)> {
    let Pattern { cells, rule, topology, .. } = soup(300);
    let map = TileMap::new(topology);
    let plan = block_on(Plan::new(gpu, SHAPE, rule, topology.edges(), map.slot_count() as u64, Effort::full()))?;
    let mut stepper = block_on(plan.stepper(&map))?;
    block_on(
        stepper.write(&map, cells.tiles.into_iter().map(|(position, tile)| (map.slot(position), tile)).collect()),
    )?;
    Ok((stepper, map))
}

const PASS: Pass = Pass { generations: 2, odd: false, looks_ahead: false };

#[test]
fn later_passes_do_not_make_up_for_one_that_was_left_out() {
    at_every_occasion(Fault::SkipDispatch, &soup(300), |gpu| {
        let outcome = loaded_stepper(gpu).and_then(|(mut stepper, map)| block_on(stepper.run(&map, PASS, 6)));
        assert_eq!(outcome.is_err(), gpu.faults.pending(Fault::SkipDispatch).is_none());
    });
}

#[test]
fn memory_that_loses_its_contents_is_not_an_empty_or_sleeping_world() {
    type Use = fn(&mut GpuStepper, &TileMap) -> Result<()>;
    let run: Use = |stepper, map| block_on(stepper.run(map, PASS, 1)).map(drop);
    let uses = [
        run,
        |stepper, map| block_on(stepper.survey(map, 0)).map(drop),
        |stepper, _| block_on(stepper.read(&[1])).map(drop),
    ];
    let sound = Gpu::open(None).unwrap();
    for (use_it, loses_links) in uses.map(|use_it| (use_it, false)).into_iter().chain([(run, true)]) {
        let gpu = sound.forgiven();
        let (mut stepper, map) = loaded_stepper(&gpu).unwrap();
        use_it(&mut stepper, &map).unwrap();
        let mut encoder = gpu.encoder("wipe");
        match loses_links {
            true => encoder.clear_buffer(&stepper.atlas.links, 0, None),
            false => stepper.atlas.wipe(&gpu, &mut encoder),
        }
        gpu.submit(encoder);
        assert!(matches!(use_it(&mut stepper, &map), Err(Error::GpuFailed(_))));
    }
}

#[test]
fn a_lost_device_is_an_error_and_never_an_empty_world() {
    let gpu = Gpu::open(None).unwrap();
    let mut world = Simulation::new(soup(300), &Backend::Gpu(gpu.clone(), SHAPE)).unwrap();
    world.advance(8).unwrap();
    gpu.device.destroy();
    assert!(matches!(world.advance(100), Err(Error::GpuFailed(_))));
    assert!(matches!(world.population(), Err(Error::GpuFailed(_))));
    assert!(matches!(world.to_pattern(), Err(Error::GpuFailed(_))));
}

#[test]
fn any_kernel_that_is_rejected_or_wrong_keeps_the_world_off_the_gpu() {
    // Life on a torus has ten kernels. The injected mistake is in reading cells, which two of them do not do.
    let rejected = (1..=10).map(|kernel| (Fault::Compile, kernel, "does not compile"));
    let wrong = [1, 2, 3, 4, 6, 7, 8, 10].map(|kernel| (Fault::Miscompile, kernel, "test soup wrong"));
    let (sound, pattern) = (Gpu::open(None).unwrap(), soup(300));
    // So that the kernels are compiled in order.
    let effort = Effort { threads: 1, ..Effort::full() };
    for (fault, kernel, cause) in rejected.chain(wrong) {
        let gpu = sound.forgiven();
        gpu.faults.plan(fault, kernel);
        let refusal = block_on(Plan::new(&gpu, SHAPE, pattern.rule, pattern.topology.edges(), 10, effort)).err();
        assert!(
            refusal.as_ref().is_some_and(|error| error.to_string().contains(cause)),
            "{fault:?} {kernel}: {refusal:?}"
        );
        // It can still draw.
        gpu.check().unwrap();
    }
}
