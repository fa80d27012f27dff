//! Times a soup search, from its start to its haul.

use std::time::Instant;

use serde_json::json;
use teralife::census::Outcome;
use teralife::search::{Haul, Search, Symmetry, Terms};
use teralife::{Backend, Result, Rule};

use super::Report;
use crate::cli::Failure;

/// Whether the general engine finds each object in the first soup that is named for it.
fn is_borne_out(haul: &Haul) -> Result<bool> {
    haul.finds().into_iter().try_fold(true, |all, find| {
        let outcome = Outcome::of(&haul.terms().soup(find.samples[0])?, None, &Backend::Cpu, |_| true)?;
        Ok(all && outcome.census.is_some_and(|census| census.count_of(&find.object.apgcode) > 0))
    })
}

impl Report {
    pub(super) fn searches(&mut self, backends: impl Iterator<Item = Backend>) -> Result<(), Failure> {
        self.line("\nsearch of B3/S23 in C1       soups   seconds     soups/s  check")?;
        let mut findings = Vec::new();
        for backend in backends {
            let (name, soups) = match &backend {
                Backend::Gpu(gpu, _) => ("gpu", if gpu.is_hardware() { 5_000_000 } else { 5000 }),
                _ => ("cpu", 100_000 * rayon::current_num_threads() as u64),
            };
            let (terms, started) = (Terms::new(Rule::life(), Symmetry::default(), Some("k_bench"))?, Instant::now());
            let haul = Search::start(Haul::new(terms), 0..soups, &backend)?.finish()?;
            let seconds = started.elapsed().as_secs_f64();
            let (rate, correct) = (soups as f64 / seconds, is_borne_out(&haul)?);
            self.all_correct &= correct;
            self.line(format_args!(
                "{name:22}{soups:>12}{seconds:>10.2}{rate:>12.0}  {}",
                if correct { "ok" } else { "WRONG" }
            ))?;
            findings.push(json!({ "backend": name, "soups": soups, "seconds": seconds, "correct": correct }));
        }
        self.findings.insert("searches".into(), findings.into());
        Ok(())
    }
}
