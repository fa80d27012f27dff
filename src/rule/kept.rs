//! Definitions that are too large to copy. Each different one is kept once, until the program ends,
//! so that a [`Rule`](super::Rule) can be `Copy`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, PoisonError};

/// Compares by address.
pub struct Kept<T: 'static>(pub &'static T);

pub struct Keeper<T: 'static>(Mutex<BTreeMap<String, &'static T>>);

impl<T> Keeper<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// The one that `text` defines, which is made unless it has been before.
    pub fn keep<E>(&self, text: &str, make: impl FnOnce() -> Result<T, E>) -> Result<Kept<T>, E> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = kept().get(text) {
            return Ok(Kept(known));
        }
        let made = make()?;
        Ok(Kept(kept().entry(text.to_owned()).or_insert_with(|| Box::leak(Box::new(made)))))
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Kept<T> {}

impl<T> PartialEq for Kept<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Kept<T> {}

impl<T: fmt::Display> fmt::Debug for Kept<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
