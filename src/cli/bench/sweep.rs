//! Times the GPU kernel's shapes, and sets the best beside the one that tuning chose.

use serde_json::json;
use teralife::{Backend, Gpu, KernelShape};

use super::Report;
use super::case::{Case, huge};
use crate::cli::Failure;

/// Such as "pass 8 rows 64 group 32 gate 3". What the shape leaves open is left out.
pub fn name_of(KernelShape { generations, rows, workgroup, three_input_gates }: KernelShape) -> String {
    let inputs = three_input_gates.map(|three| 2 + u32::from(three));
    let parts = [("pass", generations), ("rows", rows), ("group", workgroup), ("gate", inputs)];
    parts.iter().filter_map(|(name, value)| Some(format!("{name} {}", (*value)?))).collect::<Vec<_>>().join(" ")
}

impl Report {
    pub(super) fn sweep(&mut self, gpu: &Gpu) -> Result<(), Failure> {
        self.heading()?;
        let huge = huge(&Backend::gpu(gpu.clone()))?;
        let (mut findings, mut lines) = (Vec::new(), String::new());
        for case in [Case::new("", [1920, 1080], 256)?, Case { generations: huge.generations / 4, ..huge }] {
            let Some((best, rate)) = self.best_shape(gpu, &case)? else { continue };
            let tuned = Case { name: "as tuned".into(), ..case };
            let share = self.time(&tuned, &Backend::gpu(gpu.clone()))?.unwrap_or(0.0) / rate;
            let (size, best) = (tuned.size.to_string(), name_of(best));
            lines += &format!(
                "\nBest at {size}: {best}, {:.1} x 10^9 updates/s. The tuned shape reaches {:.0}% of that.",
                rate / 1e9,
                100.0 * share
            );
            findings
                .push(json!({ "size": size, "shape": best, "cell_updates_per_second": rate, "share_as_tuned": share }));
        }
        self.findings.insert("best_shapes".into(), findings.into());
        self.line(lines)
    }

    /// Tries all the shapes that are compiled differently, and then each number of rows in the best of each length.
    fn best_shape(&mut self, gpu: &Gpu, case: &Case) -> Result<Option<(KernelShape, f64)>, Failure> {
        let mut fastest = |shapes: Vec<KernelShape>| {
            let mut timed = Vec::new();
            for shape in shapes {
                let rate =
                    self.time(&Case { name: name_of(shape), ..case.clone() }, &Backend::Gpu(gpu.clone(), shape))?;
                timed.extend(rate.map(|rate| (shape, rate)));
            }
            Ok::<_, Failure>(timed.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)))
        };
        let mut finalists = Vec::new();
        for generations in [8, 4, 2].map(Some) {
            let with_group = |workgroup| {
                [false, true].map(Some).map(|three_input_gates| KernelShape {
                    generations,
                    rows: None,
                    workgroup,
                    three_input_gates,
                })
            };
            let best = fastest([32, 64, 128, 256].map(Some).into_iter().flat_map(with_group).collect())?;
            finalists
                .extend(best.iter().flat_map(|&(shape, _)| {
                    [128, 64, 32, 16, 8].map(|rows| KernelShape { rows: Some(rows), ..shape })
                }));
        }
        fastest(finalists)
    }
}
