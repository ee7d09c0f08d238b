//! Runs made of whole jobs, such as one cross-validation for each permutation of the targets.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::RunOptions;
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::limits::ensure_fits;
use crate::parallel;

/// Gives a few numbers for the job at an index. It must derive whatever it fits from the data set
/// that it is handed, which carries the run and the job's own seed.
pub(crate) type Job<'a, X, Y> = &'a (dyn Fn(usize, &Dataset<X, Y>) -> Result<Vec<f64>> + Sync);

impl RunOptions {
    /// Runs `count` jobs in parallel and gives their results in order, or the first one's error.
    ///
    /// `fit_limit` is the estimator's `max_concurrent_fits`.
    pub(crate) fn run_jobs<X: Send + Sync, Y: Send + Sync>(
        &self,
        data: &Dataset<X, Y>,
        count: usize,
        fit_limit: Option<usize>,
        job: Job<'_, X, Y>,
    ) -> Result<Vec<Vec<f64>>> {
        ensure!(fit_limit != Some(0), InvalidSetting, "`max_concurrent_fits` is 0; allow at least one fit");
        ensure_fits::<[u64; 16]>(&[count], "the results", "ask for fewer")?;
        let results: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
        let end = AtomicUsize::new(count);
        // A job may itself run as many fits as the limit allows.
        let most_at_once = fit_limit.map_or(usize::MAX, |_| 1);
        self.install(|| {
            parallel::for_each(count, most_at_once, &|index| {
                if index < end.load(Relaxed) {
                    let context = data.context().in_fold(index, data.context().exemptions);
                    if results[index].get_or_init(|| job(index, &data.clone().with_context(context))).is_err() {
                        end.fetch_min(index, Relaxed);
                    }
                }
            });
        })?;
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
