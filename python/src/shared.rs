//! A world that Python's threads share, and that a fork may inherit.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use teralife::{Backend, Options, Result, Simulation, Snapshot, World, invalid};

use crate::calls::{guarded, warn};
use crate::forks;

pub struct Shared(Mutex<Held>);

impl Shared {
    pub fn start(snapshot: Snapshot, options: Options) -> Result<Self> {
        let world = Simulation::start(snapshot, &options)?;
        Ok(Self(Mutex::new(Held { world, options, forks: forks::count(), is_in_call: false })))
    }

    /// The lock is never held together with the GIL, so neither other threads nor signal handlers can deadlock on it.
    pub fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Simulation, &Options) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (value, notice) = py.detach(|| {
            let held = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            guarded(|| {
                held.adopt()?;
                if std::mem::replace(&mut held.is_in_call, true) {
                    return Err(invalid!("an earlier fault has ruined this world"));
                }
                let value = work(&mut held.world, &held.options);
                held.is_in_call = false;
                Ok((value?, held.world.take_notice()))
            })
        })?;
        warn(py, notice).map(|()| value)
    }
}

struct Held {
    world: Simulation,
    options: Options,
    /// As of its last use. See [`forks`].
    forks: u32,
    /// It stays true after a panic, which may have left the cells half changed.
    is_in_call: bool,
}

impl Held {
    /// Lets go of what only the parent of a fork can use.
    fn adopt(&mut self) -> Result<()> {
        if self.forks != forks::count()
            && let Err(refusal) = forks::check_gpu()
        {
            self.world.leave_scout_behind();
            if self.world.gpu().is_some() {
                return Err(refusal);
            }
            self.world.give_up_gpu(refusal)?;
            self.world.take_notice();
            (self.options.backend, self.forks) = (Backend::Cpu, forks::count());
        }
        Ok(())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.forks != forks::count() {
            // Freeing it could wait for a thread or a driver that this process lacks.
            std::mem::forget(std::mem::replace(&mut self.world, World::vacant(&Options::default()).into()));
        }
    }
}
