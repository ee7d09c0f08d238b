//! Each candidate's first failure.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::Error;
use crate::parallel::lock;

/// A failure stops only the candidate's later splits, so that the one reported does not depend on
/// the order in which threads or ranks finish.
pub(crate) struct Failures {
    first_splits: Vec<AtomicUsize>,
    errors: Mutex<BTreeMap<usize, Error>>,
}

impl Failures {
    pub(crate) fn new(candidates: usize) -> Self {
        Self { first_splits: (0..candidates).map(|_| AtomicUsize::new(usize::MAX)).collect(), errors: Mutex::default() }
    }

    pub(crate) fn grow(&mut self, candidates: usize) {
        self.first_splits.resize_with(candidates, || AtomicUsize::new(usize::MAX));
    }

    /// Whether the split comes before any on which the candidate failed.
    #[inline]
    pub(crate) fn allows(&self, candidate: usize, split: usize) -> bool {
        split < self.first_splits[candidate].load(Relaxed)
    }

    pub(crate) fn record(&self, candidate: usize, split: usize, error: Error) {
        let mut errors = lock(&self.errors);
        if split < self.first_splits[candidate].fetch_min(split, Relaxed) {
            errors.insert(candidate, error);
        }
    }

    pub(crate) fn of(&self, candidate: usize) -> Option<Error> {
        lock(&self.errors).get(&candidate).cloned()
    }
}
