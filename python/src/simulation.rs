//! A running world, behind `teralife.World`.

use std::path::PathBuf;
use std::time::Instant;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use teralife::census::{Census, Identity, Outcome};
use teralife::render::Picture;
use teralife::search::Symmetry;
use teralife::{
    ArrayLayout, BigRect, Count, Fill, Format, Framing, Gpu, Look, Options, Pattern, Photographer, Result, Setup,
    Snapshot, Start, invalid,
};

use crate::calls::{TICK, call, call_aside, check_for_stop, warn};
use crate::choices::{Choices, named};
use crate::forks;
use crate::numbers::{Small, Whole, to_int};
use crate::shared::Shared;

#[pyclass(frozen, module = "teralife._native")]
pub struct Simulation {
    shared: Shared,
    #[pyo3(get)]
    seed: Option<u64>,
}

impl Simulation {
    fn start(snapshot: Snapshot, seed: Option<u64>, options: Options) -> Result<Self> {
        Ok(Self { shared: Shared::start(snapshot, options)?, seed })
    }

    fn open(py: Python, choices: &Choices, start: impl FnOnce(Setup) -> Result<Start> + Send) -> PyResult<Self> {
        call(py, || {
            let (snapshot, seed, options) = choices.open(start(choices.setup()?)?)?;
            Self::start(snapshot, seed, options)
        })
    }

    /// Runs `study` on a copy of the world.
    fn study(
        &self,
        py: Python,
        study: impl FnOnce(&Pattern, &Options, &dyn Fn() -> bool) -> Result<String> + Send + 'static,
    ) -> PyResult<String> {
        let (pattern, options) = self.shared.with(py, |world, options| Ok((world.to_pattern()?, options.clone())))?;
        call_aside(py, move |keep_going| study(&pattern, &options, keep_going))
    }
}

fn unseeded(snapshot: Snapshot) -> Start {
    Start::Pattern(snapshot.into(), None)
}

fn area_in(region: Option<&str>) -> Result<Option<BigRect>> {
    region.map(|region| named("region", region)).transpose()
}

#[pymethods]
impl Simulation {
    #[staticmethod]
    fn find(py: Python, text: PathBuf, choices: Choices) -> PyResult<Self> {
        Self::open(py, &choices, |setup| setup.find(text).map(unseeded))
    }

    #[staticmethod]
    fn read(py: Python, file: &[u8], seed: Option<u64>, choices: Choices) -> PyResult<Self> {
        Self::open(py, &choices, |setup| Ok(Start::Pattern(setup.read(file, "bytes")?.into(), seed)))
    }

    #[staticmethod]
    fn read_array(
        py: Python,
        bytes: PyReadonlyArray1<u8>,
        layout: (String, Vec<u64>, bool),
        choices: Choices,
    ) -> PyResult<Self> {
        let (bytes, (number_type, shape, is_by_column)) = (bytes.as_slice()?, layout);
        Self::open(py, &choices, |setup| {
            setup.read_array(ArrayLayout::new(&number_type, &shape, is_by_column)?, bytes).map(unseeded)
        })
    }

    #[staticmethod]
    fn random(
        py: Python,
        density: Option<f64>,
        cells: Option<Small>,
        seed: Option<Small>,
        choices: Choices,
    ) -> PyResult<Self> {
        let fill = cells.map(|cells| Fill::Cells(cells.0)).or(density.map(Fill::Density));
        Self::open(py, &choices, |setup| setup.soup(fill, seed.map(|seed| seed.0)))
    }

    #[staticmethod]
    fn soup(py: Python, id: &str, symmetry: &str, choices: Choices) -> PyResult<Self> {
        Self::open(py, &choices, |setup| {
            setup.place(symmetry.parse::<Symmetry>()?.soup(id, setup.rule())?).map(unseeded)
        })
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.shared.with(py, |world, options| Self::start(world.snapshot()?, self.seed, options.clone()))
    }

    fn advance(&self, py: Python, generations: Whole) -> PyResult<()> {
        let mut left = generations.0;
        while left != Count::ZERO {
            check_for_stop(py)?;
            self.shared.with(py, |world, _| {
                let goal = world.exact_generation() + &left;
                world.advance_towards(&goal, TICK).map(|()| left = goal - world.exact_generation())
            })?;
        }
        Ok(())
    }

    fn populations<'py>(&self, py: Python<'py>, generations: Whole, every: Whole) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (Whole(generations), Whole(every)) = (generations, every);
        let (mut due, end) = self.shared.with(py, |world, _| {
            if every == Count::ZERO {
                return Err(invalid!("every: expected a whole number from 1 up"));
            }
            // Each passes through a list of Python's integers.
            teralife::memory::check(u64::try_from(&generations / &every * 48u8).unwrap_or(u64::MAX))?;
            let (start, end) = (world.exact_generation().clone(), world.exact_generation() + generations);
            world.plan_to_end_at(end.clone());
            Ok((start, end))
        })?;
        let (mut series, mut has_ended) = (Vec::new(), false);
        while !has_ended {
            check_for_stop(py)?;
            let more = self.shared.with(py, |world, _| {
                let (started, mut more) = (Instant::now(), Vec::new());
                while !has_ended && started.elapsed() < TICK {
                    world.advance_towards((&due).min(&end), TICK)?;
                    if *world.exact_generation() > due {
                        return Err(invalid!("the world was advanced from elsewhere while its populations were taken"));
                    } else if *world.exact_generation() == due {
                        more.push(world.exact_population()?);
                        due += &every;
                    }
                    has_ended = *world.exact_generation() >= end;
                }
                Ok(more)
            })?;
            more.iter().try_for_each(|population| to_int(py, population).map(|population| series.push(population)))?;
        }
        Ok(series)
    }

    fn generation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_int(py, &self.shared.with(py, |world, _| Ok(world.exact_generation().clone()))?)
    }

    fn population<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_int(py, &self.shared.with(py, |world, _| world.exact_population())?)
    }

    fn bounding_box<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let numbers = |bounds: BigRect| {
            [&bounds.min.x, &bounds.min.y, &bounds.size().x, &bounds.size().y].map(|number| to_int(py, number))
        };
        self.shared
            .with(py, |world, _| world.exact_bounds())?
            .map(|bounds| numbers(bounds).into_iter().collect())
            .transpose()
    }

    /// The rule with its suffix, and what the edges are called.
    fn rule(&self, py: Python) -> PyResult<(String, &'static str)> {
        self.shared.with(py, |world, _| Ok((world.rule_text(), world.topology().name_of_edges())))
    }

    fn shape(&self, py: Python) -> PyResult<Option<(i64, i64)>> {
        self.shared.with(py, |world, _| Ok(world.topology().bounds().map(|grid| (grid.height(), grid.width()))))
    }

    /// The engine, and the GPU if the world is on one.
    fn place(&self, py: Python) -> PyResult<(String, Option<String>)> {
        self.shared.with(py, |world, _| Ok((world.engine_name().to_string(), world.gpu().map(|gpu| gpu.info().name))))
    }

    fn to_array<'py>(&self, py: Python<'py>, region: Option<&str>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let (size, states) = self.shared.with(py, |world, _| world.to_array(area_in(region)?.as_ref()))?;
        states.into_pyarray(py).reshape([size.height(), size.width()].map(|side| side as usize))
    }

    /// As RLE, or as macrocell if the world is a tree and that `may_be_tree`.
    fn to_file(&self, py: Python, may_be_tree: bool) -> PyResult<Vec<u8>> {
        self.shared.with(py, |world, _| {
            let (snapshot, mut file) = (world.snapshot()?, Vec::new());
            let format = if may_be_tree && snapshot.cells.is_tree() { Format::Macrocell } else { Format::Rle };
            snapshot.write(format, &mut file, "text").map(|()| file)
        })
    }

    fn save(&self, py: Python, path: PathBuf, region: Option<&str>) -> PyResult<()> {
        let caveat = self.shared.with(py, |world, _| {
            let caveat = Format::of(&path)?.check(&world.rule(), world.topology())?;
            match area_in(region)? {
                Some(area) => world.save_array(&area, &path),
                None => world.snapshot()?.save(&path),
            }
            .map(|()| caveat)
        })?;
        warn(py, caveat)
    }

    fn save_picture(&self, py: Python, path: PathBuf, region: Option<&str>, theme: &str) -> PyResult<()> {
        self.shared.with(py, |world, _| {
            let (look, framing) = (Look { theme: theme.parse()?, grid_lines: false }, Framing::default());
            let camera = area_in(region)?.map(|area| framing.still_of(world, &area)).transpose()?;
            let gpu = world.gpu().cloned().map_or_else(|| forks::check_gpu().and_then(|()| Gpu::open(None)), Ok)?;
            match (Photographer::new(&gpu, look)?, camera) {
                (mut photographer, Some(camera)) => photographer.save_view(world, camera, path),
                (mut photographer, None) => photographer.save_png(world, framing, path),
            }
        })
    }

    fn sketch(&self, py: Python) -> PyResult<Vec<u8>> {
        self.shared.with(py, |world, _| Picture::sketch(world, Look::default().theme)?.to_png())
    }

    /// As JSON.
    fn identify(&self, py: Python, limit: Option<Small>) -> PyResult<String> {
        let limit = limit.map(|limit| limit.0);
        self.study(py, move |pattern, options, keep_going| {
            Ok(Identity::of(pattern, limit, &options.backend, |_| keep_going())?.report(pattern, limit).to_string())
        })
    }

    /// As JSON.
    fn census(&self, py: Python, limit: Option<Small>) -> PyResult<String> {
        self.study(py, move |pattern, options, keep_going| {
            Census::check_rule(&pattern.rule)?;
            let outcome = Outcome::of(pattern, limit.map(|limit| limit.0), &options.backend, |_| keep_going())?;
            Ok(outcome.report(pattern)?.to_string())
        })
    }
}
