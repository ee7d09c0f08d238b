//! The options that every kind of run takes.

use std::fmt;
use std::sync::Arc;

use super::Run;
use super::state::Settings;
use crate::data::{Context, Dataset};
use crate::error::Result;

#[derive(Clone, Default)]
pub(crate) struct RunOptions {
    pub(crate) settings: Settings,
    begun: Option<Arc<Run>>,
}

impl RunOptions {
    /// Starts the clock. A run that goes through the fold loop several times passes the result to
    /// each, so that they share one budget, one pool and one bar.
    pub(crate) fn begin<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Self> {
        Ok(Self { begun: Some(self.run(data)?), ..Self::default() })
    }

    pub(crate) fn run<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Arc<Run>> {
        self.run_in(data.context())
    }

    fn run_in(&self, context: &Context) -> Result<Arc<Run>> {
        self.begun.clone().map_or_else(|| Run::new(&self.settings, context).map(Arc::new), Ok)
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunOptions")
            .field("jobs", &self.settings.jobs)
            .field("time_budget", &self.settings.time_budget)
            .finish_non_exhaustive()
    }
}

/// The builder methods for a struct with an `options: RunOptions` field.
macro_rules! run_option_methods {
    () => {
        /// Runs the fits on this many threads, from 1 to 1,024, and not on as many as rayon's current pool has.
        /// Results are the same for any count.
        #[must_use]
        pub fn jobs(mut self, jobs: usize) -> Self {
            self.options.settings.jobs = Some(jobs);
            self
        }

        /// Calls `observer` after each fit, those of nested runs too, on the thread that ran it.
        #[must_use]
        pub fn observe(mut self, observer: impl Fn(&$crate::run::FinishedFit<'_>) + Send + Sync + 'static) -> Self {
            self.options.settings.observers.push(std::sync::Arc::new(observer));
            self
        }

        /// Starts no more fits once this much time has passed. A search then refits the best
        /// candidate so far, marked as partial; any other run fails as
        /// [`Stopped`](crate::ErrorKind::Stopped).
        #[must_use]
        pub fn time_budget(mut self, budget: std::time::Duration) -> Self {
            self.options.settings.time_budget = Some(budget);
            self
        }

        /// Stops when the handle is cancelled, as [`time_budget`](Self::time_budget) does.
        #[must_use]
        pub fn cancel_with(mut self, handle: &$crate::run::CancelHandle) -> Self {
            self.options.settings.cancel = Some(handle.clone());
            self
        }

        /// Shows a bar with the time left and the best score so far, if standard error is a
        /// terminal. Nested runs share one. It needs the feature `progress`.
        #[cfg(feature = "progress")]
        #[must_use]
        pub fn progress(mut self) -> Self {
            self.options.settings.progress = true;
            self
        }
    };
}

pub(crate) use run_option_methods;
