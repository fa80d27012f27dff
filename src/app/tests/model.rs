//! Random use of a session against a model that simply remembers every world, while allocations fail.

use std::time::Duration;

use pollster::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use teralife::faults::Fault;
use teralife::{
    Backend, BigPoint, Bitmap, Edges, EngineName, Gpu, Options, Pattern, Point, Rect, Result, Rule, Simulation, Size,
    Soup, Topology, Transform, memory,
};

use super::session::pattern_of;
use crate::app::messages::{Edit, Reworking};
use crate::app::rework::Rework;
use crate::app::session::Session;
use crate::app::waypoint::Waypoint;
use crate::host::Autosave;

#[derive(Clone, Debug)]
enum Action {
    Draw(Vec<Point>),
    Turn(Rect),
    Run(u64),
    Back(u64),
    Undo,
    Redo,
    Reset,
    Resize(Size),
    SetRule(Rule),
    NewSoup(u64),
}

/// A world, and the worlds that it has run on from: those in rising order, and the first of all.
#[derive(Clone)]
struct State {
    now: Pattern,
    past: Vec<Pattern>,
    start: Option<Pattern>,
}

#[derive(Clone)]
enum Step {
    /// The cells before an edit, on whatever grid there is by now.
    Cells(Bitmap),
    World(Box<State>),
}

#[derive(Clone)]
struct Model {
    state: State,
    is_running: bool,
    undo: Vec<Step>,
    redo: Vec<Step>,
}

/// Odd seeds are on the open plane.
fn soup(seed: u64) -> (Soup, Size) {
    (Soup { seed, edges: seed.is_multiple_of(2).then_some(Edges::Wrap), ..Soup::default() }, Size::new(30, 20).unwrap())
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut world = Simulation::new(pattern.clone(), &Backend::Cpu).unwrap();
    world.advance(generations).unwrap();
    world.to_pattern().unwrap()
}

fn under(rule: Rule, pattern: &Pattern) -> Pattern {
    let cells = pattern.cells.to_cells().into_iter().filter(|&(_, state)| u16::from(state) < rule.states());
    Pattern { rule, cells: Bitmap::from_cells(cells).unwrap(), ..pattern.clone() }
}

impl Model {
    fn new(now: Pattern) -> Self {
        Self {
            state: State { now, past: Vec::new(), start: None },
            is_running: false,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    fn record(&mut self, step: Step) {
        self.undo.push(step);
        self.redo.clear();
    }

    fn change(&mut self, state: State) {
        let old = std::mem::replace(&mut self.state, state);
        self.record(Step::World(old.into()));
        self.is_running = false;
    }

    fn edit(&mut self, cells: impl IntoIterator<Item = (Point, u8)>) {
        let old = self.state.now.cells.clone();
        self.state.now.cells = Bitmap::from_cells(old.to_cells().into_iter().chain(cells)).unwrap();
        self.record(Step::Cells(old));
        self.is_running = false;
    }

    fn start_running(&mut self) {
        if !std::mem::replace(&mut self.is_running, true) {
            self.record(Step::World(self.state.clone().into()));
            self.note_present();
        }
    }

    fn note_present(&mut self) {
        let State { now, past, start } = &mut self.state;
        past.retain(|earlier| earlier.generation < now.generation);
        past.push(now.clone());
        if start.as_ref().is_none_or(|start| start.generation >= now.generation) {
            *start = Some(now.clone());
        }
    }

    fn travel(&mut self, step: Option<Step>) -> Option<Step> {
        self.is_running &= step.is_none();
        Some(match step? {
            Step::Cells(cells) => Step::Cells(std::mem::replace(&mut self.state.now.cells, cells)),
            Step::World(state) => Step::World(std::mem::replace(&mut self.state, *state).into()),
        })
    }

    /// `None` if the action is to be refused.
    fn apply(&mut self, action: &Action) -> Option<()> {
        let State { now, past, start } = self.state.clone();
        let grid = now.topology.bounds().unwrap_or(Rect::centred(1 << 20, 1 << 20));
        match *action {
            Action::Draw(ref cells) => {
                let ink = u8::from(now.cells.get(cells[0]) != 1);
                self.edit(cells.iter().filter(|&&cell| grid.contains(cell)).map(|&cell| (cell, ink)));
            }
            Action::Turn(area) => {
                let lifted = now.cells.cropped(area);
                let turned = lifted.transformed(Transform::Clockwise, area).unwrap().to_cells();
                turned.iter().all(|&(cell, _)| grid.contains(cell)).then_some(())?;
                self.edit(lifted.to_cells().into_iter().map(|(cell, _)| (cell, 0)).chain(turned));
            }
            Action::Run(generations) => {
                self.start_running();
                self.state.now = after(&now, generations);
            }
            Action::Back(generations) => {
                let target = now.generation.checked_sub(generations)?;
                let from = past.iter().rfind(|earlier| earlier.generation <= target)?;
                self.start_running();
                self.state.past.retain(|earlier| earlier.generation <= target);
                self.state.now = after(from, target - from.generation);
            }
            Action::Undo => {
                let step = self.undo.pop();
                let reverse = self.travel(step);
                self.redo.extend(reverse);
            }
            Action::Redo => {
                let step = self.redo.pop();
                let reverse = self.travel(step);
                self.undo.extend(reverse);
            }
            Action::Reset => {
                if let Some(first) = &start {
                    let past = past.into_iter().filter(|earlier| earlier.generation <= first.generation).collect();
                    self.change(State { now: under(now.rule, first), past, start });
                }
            }
            Action::Resize(_) if now.topology == Topology::Plane => {}
            Action::Resize(size) => {
                let larger = grid.union(size.centred());
                self.state.now.topology =
                    Topology::Grid(Size::new(larger.width() as u64, larger.height() as u64).unwrap(), Edges::Wrap);
                if self.is_running && larger != grid {
                    self.note_present();
                }
            }
            Action::SetRule(rule) => self.change(State { now: under(rule, &now), past, start }),
            Action::NewSoup(seed) => {
                let (soup, size) = soup(seed);
                self.change(Self::new(soup.pattern(size).unwrap()).state);
            }
        }
        Some(())
    }
}

fn perform(session: &mut Session, action: &Action) -> Result<()> {
    match action.clone() {
        Action::Draw(cells) => {
            session.edit(Edit::Stroke { origin: BigPoint::default(), cells, pen: Some(1) }).block_on()
        }
        Action::Turn(area) => {
            let rework = Rework::Transform(Transform::Clockwise);
            session
                .rework(Reworking { area: area.into(), rework, is_held: false, continues: false })
                .block_on()
                .map(drop)
        }
        Action::Run(generations) => {
            session.advance(&(session.world.exact_generation() + generations), Duration::MAX).block_on().map(drop)
        }
        Action::Back(generations) => {
            let target = u64::try_from(session.world.exact_generation()).unwrap().checked_sub(generations);
            let target = target.ok_or_else(|| teralife::invalid!("before generation 0"))?;
            session.rewind(&target.into()).block_on()?;
            session.world.advance_to(&target.into()).block_on()
        }
        Action::Undo => session.undo().block_on().map(drop),
        Action::Redo => session.redo().block_on().map(drop),
        Action::Reset => session.reset().block_on(),
        Action::Resize(size) => session.cover(size).block_on(),
        Action::SetRule(rule) => session.set_rule(rule, None).block_on(),
        Action::NewSoup(seed) => session.replace(Waypoint::Recipe(soup(seed).0.into(), soup(seed).1), true).block_on(),
    }
}

fn any_action() -> impl Strategy<Value = Action> {
    let cell = || (-18i64..18, -12i64..12).prop_map(|(x, y)| Point::new(x, y));
    prop_oneof![
        4 => prop::collection::vec(cell(), 1..6).prop_map(Action::Draw),
        1 => (cell(), cell()).prop_map(|(a, b)| Action::Turn(Rect::spanning(a, b))),
        4 => (1u64..12).prop_map(Action::Run),
        3 => (1u64..8).prop_map(Action::Back),
        4 => Just(Action::Undo),
        3 => Just(Action::Redo),
        1 => Just(Action::Reset),
        2 => (20u64..130, 10u64..40).prop_map(|(width, height)| Action::Resize(Size::new(width, height).unwrap())),
        2 => prop::sample::select(&["Life", "HighLife", "345/2/4", "B03/S23"]).prop_map(|rule| Action::SetRule(rule.parse().unwrap())),
        1 => any::<u64>().prop_map(Action::NewSoup),
    ]
}

/// Each action with whether each of its requests for memory is refused.
fn any_use() -> impl Strategy<Value = Vec<(Action, Vec<bool>)>> {
    let refusals = (0usize..6, prop::sample::select(&[1, 1, 2, 50]))
        .prop_map(|(granted, refused)| [vec![false; granted], vec![true; refused]].concat());
    prop::collection::vec((any_action(), prop_oneof![5 => Just(Vec::new()), 1 => refusals]), 1..40)
}

fn follow(options: &Options, seed: u64, actions: &[(Action, Vec<bool>)], refuse: impl Fn(&[bool])) {
    let mut session = Session::new(options, Autosave::new(None));
    perform(&mut session, &Action::NewSoup(seed)).unwrap();
    session.forget_history();
    let mut model = Model::new(pattern_of(&mut session));
    // The cells after the last edit, unless the user has taken that back or changed their states.
    let mut drawing = None;
    for (action, refusals) in actions {
        let before = model.clone();
        let is_possible = model.apply(action).is_some();
        refuse(refusals);
        let outcome = perform(&mut session, action);
        refuse(&[]);
        let (now, status) = (pattern_of(&mut session), session.status().block_on().unwrap());
        match &outcome {
            Ok(()) => assert!(is_possible && now == model.state.now, "{action:?}: {now:?} for {:?}", model.state.now),
            Err(error) => {
                assert!(
                    !is_possible || !refusals.is_empty() && error.to_string().contains("memory"),
                    "{action:?}: {error}"
                );
                model = before;
            }
        }
        match action {
            Action::Draw(_) | Action::Turn(_) if outcome.is_ok() && status.work.is_some() => {
                drawing = Some(now.cells.clone())
                    .filter(|_| matches!(model.undo.last(), Some(Step::Cells(old)) if *old != now.cells))
                    .or(drawing)
            }
            Action::Undo | Action::Redo | Action::SetRule(_) => drawing = None,
            _ => {}
        }
        let history = (!model.undo.is_empty(), !model.redo.is_empty());
        if now != model.state.now
            || (status.can_undo, status.can_redo) != history
            || model.state.past.first().is_some_and(|first| !session.remembers(first.generation))
        {
            // Without memory, history may go, and if not even the old world can be loaded again, that too.
            assert!(!refusals.is_empty(), "{action:?} has changed history");
            assert!(
                now == model.state.now
                    || refusals.iter().filter(|&&refused| refused).count() > 1 && now.cells.is_empty(),
                "{action:?}: {outcome:?}"
            );
            break;
        }
    }
    if let Some(drawing) = drawing {
        assert!(session.has_unsaved_work());
        session.replace(Pattern::default(), false).block_on().unwrap();
        let is_kept = session.set_aside().iter().any(|work| {
            session.restore(work.id).block_on().unwrap();
            pattern_of(&mut session).cells == drawing
        });
        assert!(is_kept, "the drawing is lost");
    }
}

fn refuse_main_memory(refusals: &[bool]) {
    memory::REFUSALS.set(Vec::from(refusals).into_iter());
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn while_main_memory_is_refused(actions in any_use()) {
        follow(&Backend::Cpu.into(), 0, &actions, refuse_main_memory);
    }

    #[test]
    fn in_a_tree(actions in any_use()) {
        let options = Options { backend: Backend::Cpu, engine: EngineName::HashLife, memory_limit: None };
        follow(&options, 1, &actions, refuse_main_memory);
    }
}

#[test]
fn while_the_gpu_refuses_memory() {
    let gpu = Gpu::open(None).unwrap();
    proptest!(seeded(12), |(actions in any_use())| {
        follow(&Backend::gpu(gpu.clone()).into(), 0, &actions, |refusals| {
            gpu.faults.cancel();
            (1..).zip(refusals).filter(|&(_, &refused)| refused).for_each(|(occasion, _)| gpu.faults.plan(Fault::Allocate, occasion));
        });
    });
}
