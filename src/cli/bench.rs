//! `teralife bench`: the whole measurement in one command. Every timed result is checked too.

use std::time::Instant;

use serde_json::json;

use super::args::BenchArgs;
use super::{Failure, describe, print, tell, usage};
use crate::error::invalid;
use crate::gpu::baseline;
use crate::simulation::BackendName;
use crate::{Backend, Fill, Gpu, KernelShape, Pattern, Rect, Result, Simulation, Size, Soup, Topology};

/// Short cases repeat on a fresh soup until this many seconds have passed, and the best time counts.
const SECONDS_PER_CASE: f64 = 0.6;
/// The side of the square that is checked in a large world.
const CHECKED_SIDE: i64 = 256;

const RULES: [&str; 4] = ["B36/S23", "B2/S34H", "B3/S2-i34q", "345/2/4"];

#[derive(Clone)]
struct Case {
    name: String,
    size: Size,
    generations: u64,
    soup: Soup,
    /// Generations to run before the clock starts.
    head_start: u64,
}

impl Case {
    fn new(name: &str, [width, height]: [u64; 2], generations: u64) -> Result<Self> {
        let soup = Soup { fill: Fill::Density(0.5), seed: 1, ..Soup::default() };
        // One pass first, so that compiling shaders and touching memory are not timed.
        Ok(Self { name: name.into(), size: Size::new(width, height)?, generations, soup, head_start: 8 })
    }

    /// The seconds that it takes, and whether the result is right.
    fn measure(&self, backend: &Backend) -> Result<(f64, bool)> {
        let (began, mut best) = (Instant::now(), f64::MAX);
        loop {
            let mut world = Simulation::new(self.soup.pattern(self.size)?, backend)?;
            world.advance(self.head_start)?;
            let (witness, area) = self.witness(&mut world)?;
            let started = Instant::now();
            world.advance(self.generations)?;
            best = best.min(started.elapsed().as_secs_f64());
            if began.elapsed().as_secs_f64() > SECONDS_PER_CASE {
                let mut witness = Simulation::new(witness, &Backend::Cpu)?;
                witness.advance(self.generations)?;
                return Ok((best, witness.region(area)? == world.region(area)?));
            }
        }
    }

    /// A world for the CPU to check the result with, and the area in which the two must agree.
    /// Nothing travels faster than a cell a generation, so of a large world a part is enough.
    fn witness(&self, world: &mut Simulation) -> Result<(Pattern, Rect)> {
        let area = Rect::centred(CHECKED_SIDE, CHECKED_SIDE);
        let cone = area.grown(self.generations as i64);
        if !self.size.centred().encloses(cone) {
            return Ok((world.to_pattern()?, self.size.centred()));
        }
        Ok((
            Pattern { cells: world.region(cone)?, rule: world.rule(), topology: Topology::Plane, ..Pattern::default() },
            area,
        ))
    }
}

/// The size and generations for the huge case: about a second's work, or what fits.
fn huge(backend: &Backend) -> Result<Case> {
    match backend {
        Backend::Gpu(gpu, _) if gpu.info().device_type == wgpu::DeviceType::DiscreteGpu => {
            Case::new("huge", [65_536; 2], 1024)
        }
        Backend::Gpu(gpu, _) if !gpu.is_hardware() => Case::new("huge", [8192; 2], 256),
        _ => Case::new("huge", [16_384; 2], 256),
    }
}

#[derive(Default)]
struct Report {
    json: bool,
    rows: Vec<serde_json::Value>,
    all_correct: bool,
}

impl Report {
    fn line(&self, line: impl std::fmt::Display) -> Result<(), Failure> {
        if self.json { Ok(()) } else { print(line) }
    }

    fn add(&mut self, backend: &str, case: &Case, (seconds, correct): (f64, bool)) -> Result<f64, Failure> {
        let Case { name, size, generations, .. } = case;
        let rate = size.centred().area() as f64 * *generations as f64 / seconds;
        self.all_correct &= correct;
        self.rows.push(json!({
            "backend": backend, "case": name, "size": size.to_string(), "rule": case.soup.rule.to_string(),
            "generations": generations, "seconds": seconds, "cell_updates_per_second": rate, "correct": correct,
        }));
        let (size, check) = (size.to_string(), if correct { "ok" } else { "WRONG" });
        self.line(format_args!(
            "{backend:8}{name:32}{size:>12}{generations:>13}{seconds:>10.5}{:>16.1}  {check}",
            rate / 1e9
        ))?;
        Ok(rate)
    }

    fn time(&mut self, case: &Case, backend: &Backend) -> Result<Option<f64>, Failure> {
        let name = if matches!(backend, Backend::Cpu) { "cpu" } else { "gpu" };
        match case.measure(backend) {
            Err(error) if error.is_out_of_memory() => {
                tell(format_args!("skipped {name} {}: {error}", case.name));
                Ok(None)
            }
            measured => self.add(name, case, measured?).map(Some),
        }
    }

    /// Returns the rate for the huge case.
    fn common_cases(&mut self, backend: &Backend) -> Result<Option<f64>, Failure> {
        let slow = matches!(backend, Backend::Gpu(gpu, _) if !gpu.is_hardware());
        self.time(&Case::new("small", [64; 2], 128)?, backend)?;
        self.time(&Case::new("window", [1920, 1080], 256)?, backend)?;
        self.time(&Case::new("large", [4096; 2], 1024)?, backend)?;
        let rate = self.time(&huge(backend)?, backend)?;
        for rule in ["B3/S23"].into_iter().chain(RULES) {
            let mut case = Case::new(&format!("rule {rule}"), [4096; 2], if slow { 32 } else { 128 })?;
            case.soup.rule = rule.parse().map_err(crate::Error::from)?;
            self.time(&case, backend)?;
        }
        // Gliders keep this one from falling asleep altogether. Its rate counts the soup's own area.
        let mut settled = Case { head_start: 8192, ..Case::new("settled, on the open plane", [1024; 2], 1024)? };
        settled.soup.edges = None;
        self.time(&settled, backend)?;
        Ok(rate)
    }

    /// Returns the gain over the plain shader, and the share of the copy bandwidth that one-generation passes reach.
    fn gpu_cases(&mut self, gpu: &Gpu) -> Result<(Option<f64>, Option<f64>), Failure> {
        let backend = Backend::gpu(gpu.clone());
        let rate = self.common_cases(&backend)?;

        let plain = Case::new("one cell per texel", [4096; 2], if gpu.is_hardware() { 128 } else { 4 })?;
        let pattern = plain.soup.pattern(plain.size)?;
        let (time, cells) =
            baseline::one_cell_per_texel(gpu, &pattern.cells, plain.size.centred(), plain.generations as usize)?;
        let mut on_cpu = Simulation::new(pattern, &Backend::Cpu)?;
        on_cpu.advance(plain.generations)?;
        let plain_rate = self.add("gpu", &plain, (time.as_secs_f64(), on_cpu.to_pattern()?.cells == cells))?;

        let single = Case { name: "one generation a pass".into(), generations: 32, ..huge(&backend)? };
        let shape = KernelShape { generations: Some(1), ..KernelShape::default() };
        let single_rate = self.time(&single, &Backend::Gpu(gpu.clone(), shape))?;
        // A generation reads and writes a 16-byte texel for each row of a tile.
        let bytes_per_update = 2.0 * 16.0 / crate::world::tile::WIDTH as f64;
        let bandwidth = baseline::copy_bandwidth(gpu)?;
        Ok((rate.map(|rate| rate / plain_rate), single_rate.map(|rate| rate * bytes_per_update / bandwidth)))
    }

    fn sweep(&mut self, gpu: &Gpu) -> Result<(), Failure> {
        let huge = huge(&Backend::gpu(gpu.clone()))?;
        for case in [Case::new("", [1920, 1080], 256)?, Case { generations: huge.generations / 4, ..huge }] {
            for (generations, rows) in
                [8, 4, 2].into_iter().flat_map(|generations| [128, 64, 16].map(|rows| (generations, rows)))
            {
                for (workgroup, inputs) in [(32, 2), (64, 2), (64, 3), (128, 3)] {
                    let shape = KernelShape {
                        generations: Some(generations),
                        rows: Some(rows),
                        workgroup: Some(workgroup),
                        three_input_gates: Some(inputs == 3),
                    };
                    let name = format!("pass {generations} rows {rows} group {workgroup} gate {inputs}");
                    self.time(&Case { name, ..case.clone() }, &Backend::Gpu(gpu.clone(), shape))?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(feature = "window")]
fn bench_window(args: &BenchArgs) -> Result<(), Failure> {
    use crate::app::{Probe, Settings};
    let large = Size::new(16_384, 16_384)?;
    let mut probe = Probe::new(large);
    let (backend, adapter) = (args.backend, args.adapter.clone());
    crate::app::run(
        Settings { playing: true, speed: f64::INFINITY, backend, adapter, ..Settings::default() },
        Some(&mut probe),
    )?;
    let (frames, timings) = (probe.timings.frames_per_second, probe.timings);
    let [answer, wait] =
        [timings.answers.into_iter().max().unwrap_or_default(), timings.longest_frame].map(|time| time.as_millis());
    if args.json {
        return print(json!({ "frames_per_second": frames, "slowest_pause_ms": answer, "longest_frame_ms": wait }));
    }
    print(format_args!("The default soup at full speed: {frames:.0} frames a second."))?;
    print(format_args!(
        "A {large} soup at full speed: the slowest pause showed in {answer} ms, and the longest frame took {wait} ms."
    ))
}

pub fn bench(args: &BenchArgs) -> Result<(), Failure> {
    #[cfg(feature = "window")]
    if args.window {
        return bench_window(args);
    }
    let gpu = match (args.backend, Gpu::open(args.adapter.as_deref())) {
        (BackendName::Cpu, _) if args.sweep => {
            return Err(usage("--sweep times the GPU kernel, so it cannot go with --backend cpu"));
        }
        (BackendName::Cpu, _) => None,
        (BackendName::Auto, Err(error)) if !args.sweep && args.adapter.is_none() => {
            tell(format_args!("skipped the GPU: {error}"));
            None
        }
        (_, gpu) => Some(gpu?),
    };
    let system = sysinfo::System::new_with_specifics(
        sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
    );
    let vectors = format!("{:?}", fearless_simd::Level::new());
    let cpu = format!(
        "{}, {} threads, {}",
        system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()),
        rayon::current_num_threads(),
        vectors.split('(').next().unwrap_or_default(),
    );
    let adapter = gpu.as_ref().map(|gpu| describe(&gpu.info()));
    let version = format!("{} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);

    let mut report = Report { json: args.json, all_correct: true, ..Report::default() };
    report.line(format_args!(
        "teralife {version}\ncpu: {cpu}\ngpu: {}\n",
        adapter.as_deref().unwrap_or("not measured")
    ))?;
    report
        .line("backend case (a 50% soup)                       size  generations   seconds  10^9 updates/s  check")?;
    if args.backend != BackendName::Gpu && !args.sweep {
        report.common_cases(&Backend::Cpu)?;
    }
    let (gain, share) = match &gpu {
        Some(gpu) if args.sweep => report.sweep(gpu).map(|()| (None, None))?,
        Some(gpu) => report.gpu_cases(gpu)?,
        None => (None, None),
    };
    if let Some((gain, share)) = gain.zip(share) {
        report.line(format_args!("\nThe GPU's huge case runs {gain:.0} times as fast as one cell per texel."))?;
        report.line(format_args!("One generation a pass moves {:.0}% of the GPU's copy bandwidth.", 100.0 * share))?;
    }
    if args.json {
        print(json!({
            "version": version, "cpu": cpu, "adapter": adapter, "results": report.rows, "correct": report.all_correct,
            "gain_over_one_cell_per_texel": gain, "share_of_copy_bandwidth": share,
        }))?;
    }
    if report.all_correct { Ok(()) } else { Err(invalid!("a result was wrong; please report this table").into()) }
}
