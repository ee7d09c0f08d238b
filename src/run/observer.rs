//! Watching a run, and stopping it, from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::Error;

/// One candidate's fit on one fold, as an observer is told of it.
///
/// ```
/// # use foldwise::prelude::*;
/// let (sender, receiver) = std::sync::mpsc::channel();
/// CrossValidation::new(KFold::new(3))
///     .observe(move |fit| sender.send((fit.fold, fit.score)).unwrap())
///     .score(&MeanBaseline, &foldwise::datasets::ironslag(), Mse)?;
/// assert_eq!(receiver.iter().count(), 3);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct FinishedFit<'a> {
    /// The candidate's index; 0 outside a search.
    pub candidate: usize,
    /// The split's index. In a run of whole cross-validations, such as a permutation test, that one's.
    pub fold: usize,
    /// Whether it is a winner's fit on all the rows, which comes last. Its `fold` is 0.
    pub is_refit: bool,
    /// The indices of the enclosing folds, outermost first. It is empty unless the run is nested.
    pub outer_folds: &'a [usize],
    /// Its score, if the run scores each fold as it comes.
    pub score: Option<f64>,
    /// Why it failed, if it did.
    pub error: Option<&'a Error>,
    /// How many fits of its run have finished, this one included.
    pub finished: usize,
    /// How many its run has planned so far. A search in stages plans one stage at a time.
    pub planned: usize,
    /// The best mean among its run's candidates that are scored on every fold.
    pub best_score: Option<f64>,
}

/// Stops a run from another thread, an observer or a signal handler. Clones share one flag.
///
/// ```
/// # use foldwise::prelude::*;
/// let handle = CancelHandle::new();
/// let run = CrossValidation::new(KFold::new(3)).cancel_with(&handle);
/// handle.cancel();
/// let error = run.score(&MeanBaseline, &foldwise::datasets::ironslag(), Mse).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Stopped);
/// ```
#[derive(Debug, Clone, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts no more fits. Those in flight finish.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
