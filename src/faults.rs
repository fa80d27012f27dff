//! Faults on demand, for the tests. Without the `faults` feature none ever strikes.
//!
//! `TERALIFE_FAULT` gives the program some: `Lose=40` loses its first GPU at the 40th submission,
//! and `Memory=500` leaves the process 500 MB in all. Several are separated by commas.

use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Fault {
    /// An adapter will not open.
    Open,
    /// The driver rejects a shader.
    Compile,
    /// A shader compiles, and computes something else.
    Miscompile,
    /// An allocation is refused.
    Allocate,
    /// Recorded commands do not run, and nothing says so.
    Skip,
    /// The same, for a single dispatch.
    SkipDispatch,
    /// What is read back is all zeros.
    Zeros,
    /// The device is lost at a submission.
    Lose,
    /// The window's worker panics after an edit.
    Panic,
    /// Not an event: the number is the megabytes that the process may hold.
    Memory,
    /// Nor is this: the number is the bytes that a GPU may hold.
    GpuMemory,
}

/// Faults, each with the occasions still to come up to the one on which it strikes.
#[derive(Debug, Default)]
pub struct Faults(Mutex<Vec<(Fault, u64)>>);

impl Faults {
    pub fn from_environment() -> Self {
        let text =
            if cfg!(feature = "faults") { std::env::var("TERALIFE_FAULT").unwrap_or_default() } else { String::new() };
        let parse = |entry: &str| {
            let (name, number) = entry.split_once('=')?;
            Some((serde_json::from_value(name.into()).ok()?, number.parse().ok()?))
        };
        let entries = text.split_terminator(',').map(|entry| parse(entry).expect("a fault is written Name=number"));
        Self(Mutex::new(entries.collect()))
    }

    #[cfg(feature = "faults")]
    pub fn plan(&self, fault: Fault, occasion: u64) {
        self.0.lock().unwrap().push((fault, occasion));
    }

    #[cfg(feature = "faults")]
    pub fn cancel(&self) {
        self.0.lock().unwrap().clear();
    }

    /// The number that goes with `fault`, if it has yet to strike.
    pub fn pending(&self, fault: Fault) -> Option<u64> {
        let planned = cfg!(feature = "faults").then(|| self.0.lock().unwrap_or_else(PoisonError::into_inner))?;
        planned.iter().find(|&&(kind, _)| kind == fault).map(|&(_, number)| number)
    }

    /// Counts an occasion for `fault`, and says whether it strikes on this one.
    pub fn strikes(&self, fault: Fault) -> bool {
        let is_due = |(kind, occasions): &mut (Fault, u64)| {
            *occasions -= u64::from(*kind == fault);
            *occasions == 0
        };
        cfg!(feature = "faults")
            && self.0.lock().unwrap_or_else(PoisonError::into_inner).extract_if(.., is_due).count() > 0
    }
}
