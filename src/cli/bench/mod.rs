//! `teralife bench`: the whole measurement in one command. Every timed result is checked too.

mod case;
mod choice;
mod engines;
mod search;
mod sweep;
#[cfg(feature = "window")]
mod window;

use std::time::Instant;

use serde_json::json;
use teralife::{Backend, BackendName, Gpu, KernelShape, invalid, yardsticks};

use self::case::{Case, huge, on_tiles};
use super::args::BenchArgs;
use super::{Failure, describe, print, tell, usage};

/// One of each family, with how many times fewer generations it is given. Each stays lively on a soup for those.
const RULES: [(&str, u64); 12] = [
    ("B3/S23", 1),
    ("B36/S23", 1),
    ("B2/S34H", 1),
    ("B3/S2-i34q", 1),
    ("345/2/4", 1),
    ("LifeHistory", 1),
    ("LifeSuper", 2),
    ("WireWorld", 4),
    ("Langtons-Loops", 16),
    ("Bosco", 16),
    ("R7,C0,S1-88,B1-88,NC", 16),
    ("R100,C0,S1-20200,B1-20200", 16),
];

#[derive(Default)]
struct Report {
    json: bool,
    rows: Vec<serde_json::Value>,
    /// What goes into the JSON besides the rows.
    findings: serde_json::Map<String, serde_json::Value>,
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
            "{backend:8}{name:32}{size:>12}{generations:>13}{seconds:>10.5}{:>16.2}  {check}",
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
        for (rule, fewer) in RULES {
            let (side, generations) = if slow && fewer > 4 { (1024, 128) } else { (4096, if slow { 32 } else { 128 }) };
            let mut case = Case::new(&format!("rule {rule}"), [side; 2], generations / fewer)?;
            case.soup.rule = rule.parse().map_err(teralife::Error::from)?;
            self.time(&case, backend)?;
        }
        // Gliders keep this one from falling asleep altogether. Its rate counts the soup's own area.
        let mut settled = Case { head_start: 8192, ..Case::new("settled, on the open plane", [1024; 2], 1024)? };
        settled.soup.edges = None;
        self.time(&settled, backend)?;
        Ok(rate)
    }

    fn heading(&self) -> Result<(), Failure> {
        self.line(
            "\nbackend case (a 50% soup)                       size  generations   seconds  10^9 updates/s  check",
        )
    }

    /// Measures the adapter afresh, which also renews what is cached about it.
    fn tune(&mut self, gpu: &Gpu) -> Result<(), Failure> {
        let started = Instant::now();
        let (shape, busy) = yardsticks::tune(gpu)?;
        let seconds = started.elapsed().as_secs_f64();
        let KernelShape { generations, workgroup, three_input_gates, .. } = shape;
        let tuning = json!({
            "generations": generations, "workgroup": workgroup, "three_input_gates": three_input_gates,
            "busy_invocations": busy,
        });
        self.findings.insert("tuning".into(), json!({ "shape": tuning, "seconds": seconds }));
        let shape = sweep::name_of(shape);
        self.line(format_args!("tuned in {seconds:.2} s: {shape}, busy from {busy} invocations"))
    }

    fn gpu_cases(&mut self, gpu: &Gpu) -> Result<(), Failure> {
        let backend = Backend::gpu(gpu.clone());
        let rate = self.common_cases(&backend)?;

        let plain = Case::new("one cell per texel", [4096; 2], if gpu.is_hardware() { 128 } else { 4 })?;
        let pattern = plain.soup.pattern(plain.size)?;
        let (time, cells) =
            yardsticks::one_cell_per_texel(gpu, &pattern.cells, plain.size.centred(), plain.generations as usize)?;
        let mut on_cpu = on_tiles(pattern, &Backend::Cpu)?;
        on_cpu.advance(plain.generations)?;
        let plain_rate = self.add("gpu", &plain, (time.as_secs_f64(), on_cpu.to_pattern()?.cells == cells))?;

        let single = Case { name: "one generation a pass".into(), generations: 32, ..huge(&backend)? };
        let shape = KernelShape { generations: Some(1), ..KernelShape::default() };
        let single_rate = self.time(&single, &Backend::Gpu(gpu.clone(), shape))?;
        let bandwidth = yardsticks::copy_bandwidth(gpu)?;
        let Some((rate, single_rate)) = rate.zip(single_rate) else { return Ok(()) };
        let (gain, share) = (rate / plain_rate, single_rate * yardsticks::BYTES_PER_UPDATE / bandwidth);
        self.findings.insert("gain_over_one_cell_per_texel".into(), gain.into());
        self.findings.insert("share_of_copy_bandwidth".into(), share.into());
        self.line(format_args!("\nThe GPU's huge case runs {gain:.0} times as fast as one cell per texel."))?;
        self.line(format_args!("One generation a pass moves {:.0}% of the GPU's copy bandwidth.", 100.0 * share))
    }
}

pub fn bench(args: &BenchArgs) -> Result<(), Failure> {
    #[cfg(feature = "window")]
    if args.window {
        return window::bench(args);
    }
    let open = || Gpu::open(args.adapter.as_deref()).and_then(|gpu| yardsticks::check(&gpu).map(|()| gpu));
    let gpu = match args.backend {
        BackendName::Cpu if args.sweep => {
            return Err(usage("--sweep times the GPU kernel, so it cannot go with --backend cpu"));
        }
        BackendName::Cpu => None,
        BackendName::Auto if !args.sweep && args.adapter.is_none() => {
            open().inspect_err(|error| tell(format_args!("skipped the GPU: {error}"))).ok()
        }
        _ => Some(open()?),
    };
    let system = sysinfo::System::new_with_specifics(
        sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
    )
    .ok();
    let vectors = format!("{:?}", fearless_simd::Level::new());
    let cpu = format!(
        "{}, {} threads, {}",
        system.as_ref().and_then(|system| system.cpus().first()).map_or("unknown", |cpu| cpu.brand().trim()),
        rayon::current_num_threads(),
        vectors.split('(').next().unwrap_or_default(),
    );
    let adapter = gpu.as_ref().map(|gpu| describe(&gpu.info()));
    let version = format!("{} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);

    let mut report = Report { json: args.json, all_correct: true, ..Report::default() };
    report
        .line(format_args!("teralife {version}\ncpu: {cpu}\ngpu: {}", adapter.as_deref().unwrap_or("not measured")))?;
    gpu.iter().try_for_each(|gpu| report.tune(gpu))?;
    if !args.sweep {
        report.heading()?;
        if args.backend != BackendName::Gpu {
            report.common_cases(&Backend::Cpu)?;
        }
        gpu.iter().try_for_each(|gpu| report.gpu_cases(gpu))?;
        let cpu = (args.backend != BackendName::Gpu).then_some(Backend::Cpu);
        report.searches(cpu.into_iter().chain(gpu.clone().map(Backend::gpu)))?;
    }
    if let Some(gpu) = gpu.as_ref().filter(|_| args.sweep || args.full) {
        report.sweep(gpu)?;
    }
    if let Some(gpu) = gpu.as_ref().filter(|_| args.full) {
        report.choices(gpu)?;
    }
    if args.full && args.backend != BackendName::Gpu {
        report.engines()?;
    }
    if args.json {
        let mut all = json!({
            "version": version, "cpu": cpu, "adapter": adapter, "results": report.rows, "correct": report.all_correct,
            "gain_over_one_cell_per_texel": null, "share_of_copy_bandwidth": null,
        });
        report.findings.into_iter().for_each(|(name, finding)| all[name] = finding);
        print(all)?;
    }
    if report.all_correct { Ok(()) } else { Err(invalid!("a result was wrong; please report this table").into()) }
}
