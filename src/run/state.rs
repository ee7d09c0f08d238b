//! A run in progress: its pool, its clock and its watchers.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::{CancelHandle, FinishedFit};
use crate::data::{Context, Dataset, EnclosingRun, PausedFits, SharedValues};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::metrics::Goal;
use crate::parallel::{lock, on_threads};

const MAX_JOBS: usize = 1024;

type Observer = Arc<dyn Fn(&FinishedFit<'_>) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) jobs: Option<usize>,
    pub(crate) observers: Vec<Observer>,
    pub(crate) cancel: Option<CancelHandle>,
    pub(crate) time_budget: Option<Duration>,
    #[cfg(feature = "progress")]
    pub(crate) progress: bool,
}

#[derive(Default)]
pub(crate) struct Run {
    enclosing: Option<Arc<Run>>,
    outer_folds: Vec<usize>,
    jobs: Option<usize>,
    /// The winner, if this is its refit.
    refitted: Option<usize>,
    /// Its own, and those of the enclosing runs.
    observers: Vec<Observer>,
    cancel: Option<CancelHandle>,
    deadline: Option<Instant>,
    /// Why another rank has stopped.
    stop: OnceLock<Error>,
    /// What ends it with no result, such as a full disk.
    fault: OnceLock<Error>,
    passes: AtomicUsize,
    planned: AtomicUsize,
    /// The fits that a strategy expects beyond those that are planned.
    expected: AtomicUsize,
    finished: AtomicUsize,
    best_score: Mutex<Option<f64>>,
    paused: PausedFits,
    shared: Arc<SharedValues>,
    /// Only the outermost run has one, though a nested run may be what asks for it.
    #[cfg(feature = "progress")]
    bar: OnceLock<Arc<super::bar::Bar>>,
}

impl Run {
    pub(super) fn new(options: &Settings, context: &Context) -> Result<Self> {
        let jobs = options.jobs.unwrap_or(1);
        ensure!(
            (1..=MAX_JOBS).contains(&jobs),
            InvalidSetting,
            "jobs = {jobs} is not between 1 and {MAX_JOBS}; leave `.jobs` out to use every core"
        );
        let enclosing =
            context.enclosing_run().and_then(|run| (run as Arc<dyn Any + Send + Sync>).downcast::<Self>().ok());
        let inherited = enclosing.iter().flat_map(|run| &run.observers);
        let run = Self {
            observers: options.observers.iter().chain(inherited).cloned().collect(),
            enclosing,
            outer_folds: context.path.clone(),
            jobs: options.jobs,
            cancel: options.cancel.clone(),
            deadline: options.time_budget.and_then(|budget| Instant::now().checked_add(budget)),
            ..Self::default()
        };
        #[cfg(feature = "progress")]
        if options.progress {
            run.outermost().bar.get_or_init(|| Arc::new(super::bar::Bar::new()));
            run.outermost().advance(0);
        }
        Ok(run)
    }

    /// The run goes on for the winner's refit. The time budget and an earlier cancel are what ended
    /// the search, and must not cost it its result, so only a later cancel reaches this fit.
    pub(super) fn for_refit(&self, winner: usize) -> Self {
        let finished = self.finished.load(Relaxed);
        Self {
            enclosing: self.enclosing.clone(),
            outer_folds: self.outer_folds.clone(),
            jobs: self.jobs,
            refitted: Some(winner),
            observers: self.observers.clone(),
            cancel: self.cancel.clone().filter(|handle| !handle.is_cancelled()),
            shared: self.shared.clone(),
            planned: finished.into(),
            finished: finished.into(),
            best_score: Mutex::new(*lock(&self.best_score)),
            #[cfg(feature = "progress")]
            bar: self.bar.clone(),
            ..Self::default()
        }
    }

    /// The data as this run's fits get it: they can see the run, and are not spread over ranks.
    pub(crate) fn enclose<X, Y>(self: &Arc<Self>, data: &Dataset<X, Y>) -> Dataset<X, Y> {
        data.watched().with_context(self.context_within(data.context()))
    }

    fn context_within(self: &Arc<Self>, outer: &Context) -> Context {
        let run = Arc::downgrade(self);
        let mut context = Context { run: Some(run), ranks: None, ..outer.clone() };
        // A later pass, as for the next point of a learning curve, counts its folds from 1 again.
        let pass = self.passes.fetch_add(1, Relaxed) + 1;
        context.file_suffix.extend((pass > 1).then_some(("pass", pass)));
        context
    }

    /// Runs `work` on the threads that were asked for, if any.
    pub(crate) fn install(&self, work: impl FnOnce() + Send) {
        match self.jobs {
            Some(jobs) => on_threads(jobs, work),
            None => work(),
        }
    }

    /// Whether it was given a way to stop early and keep what it has.
    pub(crate) fn may_end_early(&self) -> bool {
        self.cancel.is_some() || self.deadline.is_some()
    }

    pub(crate) fn halt(&self, reason: Error) {
        if reason.kind() == ErrorKind::Stopped { &self.stop } else { &self.fault }.get_or_init(|| reason);
    }

    /// Why results are missing, once it has stopped.
    pub(crate) fn stop_reason(&self) -> Error {
        self.fault.get().or(self.stop.get()).cloned().unwrap_or_else(|| match &self.enclosing {
            Some(enclosing) if enclosing.is_stopped() => error!(Stopped, "the enclosing run was stopped"),
            _ if self.cancel.as_ref().is_some_and(CancelHandle::is_cancelled) => {
                error!(Stopped, "the run was cancelled before every fold was done")
            }
            _ => error!(Stopped, "the time budget ran out before every fold was done; allow more time"),
        })
    }

    /// The error that ends the run whether or not results are missing.
    pub(crate) fn fault(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Whether this error only means that a fit gave up because of the stop.
    pub(crate) fn is_interruption(&self, error: &Error) -> bool {
        error.kind() == ErrorKind::Stopped && self.is_stopped()
    }

    /// Whether anyone wants to hear of its fits. Quick fits skip the counting otherwise.
    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        #[cfg(feature = "progress")]
        if self.outermost().bar.get().is_some() {
            return true;
        }
        !self.observers.is_empty()
    }

    pub(crate) fn plan(&self, fits: usize) {
        self.planned.fetch_add(fits, Relaxed);
        self.advance(0);
    }

    pub(crate) fn expect(&self, fits: usize) {
        self.expected.store(fits, Relaxed);
    }

    fn planned(&self) -> usize {
        self.planned.load(Relaxed).saturating_add(self.expected.load(Relaxed))
    }

    /// Counts finished fits, and gives the total.
    pub(crate) fn advance(&self, fits: usize) -> usize {
        let finished = self.finished.fetch_add(fits, Relaxed) + fits;
        #[cfg(feature = "progress")]
        if let Some(bar) = self.bar.get() {
            bar.show(finished, self.planned(), *lock(&self.best_score));
        }
        finished
    }

    /// Takes note of a candidate that is scored on every fold.
    pub(crate) fn offer_best(&self, goal: Goal, mean: f64) {
        let mut best = lock(&self.best_score);
        if best.is_none_or(|best| goal.merit(mean) > goal.merit(best)) {
            *best = Some(mean);
        }
    }

    #[inline]
    pub(crate) fn report(&self, candidate: usize, fold: usize, outcome: Result<Option<f64>, &Error>) {
        if !self.is_watched() {
            return;
        }
        let (finished, planned) = (self.advance(1), self.planned());
        let (score, error) = (outcome.ok().flatten(), outcome.err());
        let (outer_folds, best_score) = (&self.outer_folds[..], *lock(&self.best_score));
        let (candidate, is_refit) = (self.refitted.unwrap_or(candidate), self.refitted.is_some());
        let fit = FinishedFit { candidate, fold, is_refit, outer_folds, score, error, finished, planned, best_score };
        self.observers.iter().for_each(|observer| observer(&fit));
    }

    #[cfg(feature = "progress")]
    fn outermost(&self) -> &Self {
        self.enclosing.as_ref().map_or(self, |run| run.outermost())
    }
}

impl EnclosingRun for Run {
    fn paused(&self) -> &PausedFits {
        &self.paused
    }

    fn shared(&self) -> &SharedValues {
        &self.shared
    }

    #[inline]
    fn is_stopped(&self) -> bool {
        self.fault.get().is_some()
            || self.stop.get().is_some()
            || self.cancel.as_ref().is_some_and(CancelHandle::is_cancelled)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.enclosing.as_ref().is_some_and(|run| run.is_stopped())
    }
}
