//! The session on a GPU that fails or is short of memory, and history's budget.

use std::time::Duration;

use pollster::FutureExt;
use teralife::faults::Fault;
use teralife::{Backend, BigPoint, Bitmap, Cells, Count, Gpu, Pattern, Point, Size, Soup};

use crate::app::history::{History, Step, Story};
use crate::app::messages::Edit;
use crate::app::session::Session;
use crate::app::waypoint::Waypoint;
use crate::host::Autosave;

fn session(backend: Backend) -> Session {
    let mut session = Session::new(&backend.into(), Autosave::new(None));
    session.replace(Soup::default().pattern(Size::new(150, 150).unwrap()).unwrap(), false).block_on().unwrap();
    session
}

pub fn pattern_of(session: &mut Session) -> Pattern {
    session.world.snapshot().block_on().and_then(Pattern::try_from).unwrap()
}

fn run(session: &mut Session, generations: u64) {
    session.advance(&(session.world.exact_generation() + generations), Duration::MAX).block_on().unwrap();
}

fn draw_line(session: &mut Session, y: i64) {
    session
        .edit(Edit::Stroke {
            origin: BigPoint::default(),
            cells: (0..40).map(|x| Point::new(x, y)).collect(),
            pen: Some(1),
        })
        .block_on()
        .unwrap();
}

#[test]
fn rewinding_replays_through_edits_and_rule_changes() {
    let mut session = session(Backend::Cpu);
    let mut seen = Vec::new();
    for generation in 0..30 {
        match generation {
            10 => draw_line(&mut session, 3),
            20 => session.set_rule("HighLife".parse().unwrap(), None).block_on().unwrap(),
            _ => {}
        }
        seen.push(pattern_of(&mut session));
        run(&mut session, 1);
    }
    for expected in seen.iter().rev() {
        session.rewind(&Count::from(expected.generation)).block_on().unwrap();
        session.advance(&expected.generation.into(), Duration::MAX).block_on().unwrap();
        assert!(pattern_of(&mut session) == *expected, "generation {}", expected.generation);
    }
}

#[test]
fn a_checkpoint_that_is_copied_in_bands_is_whole_and_has_an_edit_made_between_them() {
    let mut session = Session::new(&Backend::Cpu.into(), Autosave::new(None));
    session.replace(Soup::default().pattern(Size::new(7500, 7001).unwrap()).unwrap(), false).block_on().unwrap();
    let mut gains = || session.advance(&8u8.into(), Duration::ZERO).block_on().unwrap() != Count::ZERO;
    assert!(!gains() && !gains());
    draw_line(&mut session, 3400);
    let drawn = pattern_of(&mut session);
    while session.advance(&8u8.into(), Duration::ZERO).block_on().unwrap() == Count::ZERO {}
    session.rewind(&Count::ZERO).block_on().unwrap();
    assert!(pattern_of(&mut session) == drawn);
}

#[test]
fn a_drawing_outlives_its_gpu() {
    let gpu = Gpu::open(None).unwrap();
    let mut session = session(Backend::gpu(gpu.clone()));
    run(&mut session, 16);
    draw_line(&mut session, 1);
    draw_line(&mut session, 5);
    let drawn = pattern_of(&mut session);
    gpu.device.destroy();
    assert!(session.salvage().block_on().map(|world| world.try_into().unwrap()) == Some(drawn));
    assert!(session.take_notice().is_some_and(|notice| notice.contains("running on the CPU")));

    session.undo().block_on().unwrap();
    let mut expected = self::session(Backend::Cpu);
    run(&mut expected, 16);
    draw_line(&mut expected, 1);
    assert!(pattern_of(&mut session) == pattern_of(&mut expected));
}

#[test]
fn back_reset_and_new_soup_need_room_for_one_world_on_the_gpu() {
    let gpu = Gpu::open(None).unwrap();
    let soup = |seed| Waypoint::Recipe(Soup { seed, ..Soup::default() }.into(), Size::new(3000, 3000).unwrap());
    let mut session = Session::new(&Backend::gpu(gpu.clone()).into(), Autosave::new(None));
    session.replace(soup(1), false).block_on().unwrap();
    let start = pattern_of(&mut session);
    let held = gpu.device.generate_allocator_report().unwrap().total_allocated_bytes;
    gpu.faults.plan(Fault::GpuMemory, held + held / 8);

    run(&mut session, 9);
    session.rewind(&Count::from(8u8)).block_on().unwrap();
    run(&mut session, 8);
    session.reset().block_on().unwrap();
    assert!(pattern_of(&mut session) == start);
    session.replace(soup(2), false).block_on().unwrap();
    session.undo().block_on().unwrap();
    assert!(session.world.gpu().is_some() && pattern_of(&mut session) == start);
}

#[test]
fn a_world_that_cannot_be_loaded_leaves_the_last_one_and_its_edits() {
    let gpu = Gpu::open(None).unwrap();
    let mut session = session(Backend::gpu(gpu.clone()));
    draw_line(&mut session, 1);
    let drawn = pattern_of(&mut session);
    let next = || Soup { seed: 9, ..Soup::default() }.pattern(Size::new(200, 200).unwrap()).unwrap();
    gpu.faults.plan(Fault::Allocate, 1);
    assert!(session.replace(next(), false).block_on().unwrap_err().is_out_of_memory());
    assert!(session.has_unsaved_work() && pattern_of(&mut session) == drawn);

    // Nor is there room for the last one again, until later.
    gpu.faults.plan(Fault::Allocate, 1);
    gpu.faults.plan(Fault::Allocate, 2);
    assert!(session.replace(next(), false).block_on().is_err());
    session.undo().block_on().unwrap();
    assert!(session.has_unsaved_work() && pattern_of(&mut session) == drawn);
}

#[test]
fn history_keeps_to_its_budget_and_keeps_the_newest_step() {
    let cell = Cells::from(Bitmap::from_cells([(Point::default(), 1)]).unwrap());
    let (mut history, mut story) = (History::default(), Story::default());
    (0..10).for_each(|_| history.record(Step::Edit(vec![cell.clone()])));
    history.trim(&mut story, 4 * cell.bytes());
    assert_eq!(history.undo.len(), 4);
    history.trim(&mut story, 0);
    assert_eq!(history.undo.len(), 1);
}

#[test]
fn of_a_huge_world_the_surroundings_of_the_edits_are_kept() {
    let mut session = Session::new(&Backend::Cpu.into(), Autosave::new(None));
    session
        .replace(Waypoint::Recipe(Soup::default().into(), Size::new(12_000, 12_000).unwrap()), false)
        .block_on()
        .unwrap();
    [-5000, 5000].into_iter().for_each(|y| draw_line(&mut session, y));
    let drawn = pattern_of(&mut session).cells;
    session.replace(Pattern::default(), false).block_on().unwrap();
    session.restore(session.set_aside()[0].id).block_on().unwrap();
    let kept = pattern_of(&mut session).cells;
    assert!(kept.population() < 30_000);
    assert!(
        (0..40).flat_map(|x| [-5000, 5000].map(|y| Point::new(x, y))).all(|cell| kept.get(cell) == drawn.get(cell))
    );
}

#[test]
fn a_living_windows_work_is_offered_to_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Session::new(&Backend::Cpu.into(), Autosave::new(Some(folder.path().into())));
    let mut first = open();
    first.replace(Pattern::default(), false).block_on().unwrap();
    draw_line(&mut first, 0);
    first.keep_edits().block_on().unwrap();
    while !first.autosaved_files()[0].exists() {
        assert_eq!(first.take_notice(), None);
        std::thread::yield_now();
    }
    assert!(open().set_aside().is_empty());
    drop(first);
    let (mut second, third) = (open(), open());
    assert_eq!((second.set_aside().len(), third.set_aside().len(), second.has_unsaved_work()), (1, 0, false));
    second.discard(second.set_aside()[0].id);
    drop((second, third));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
