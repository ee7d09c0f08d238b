//! Runs made of whole jobs, such as one cross-validation for each permutation of the targets.

use std::sync::OnceLock;

use super::record::{parse_values, value_fields};
use super::{Failures, RunOptions, Spread};
use crate::data::{Dataset, EnclosingRun};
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
        let run = self.run(data)?;
        let spread = Spread::agree(data.context(), || data.rows_digest() ^ count as u64)?;
        let data = run.enclose(data);
        let results: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
        let failures = Failures::new(1);
        let store = |index: usize, result: Result<Vec<f64>>| match result {
            Ok(values) => drop(results[index].set(values)),
            Err(error) => failures.record(0, index, error),
        };

        let run_one = |index: usize| {
            if !spread.owns(index) || !failures.allows(0, index) || run.is_stopped() {
                return;
            }
            let context = data.context().in_fold(index, data.context().exemptions);
            let result = job(index, &data.clone().with_context(context));
            if !result.as_ref().is_err_and(|error| run.is_interruption(error)) {
                spread.send(|| [vec![index.to_string()], value_fields(result.as_deref())].concat());
                run.report(0, index, result.as_ref().map(|_| None));
                store(index, result);
            }
        };
        let receive = |fields: &[String]| {
            let (index, values) = fields.split_first()?;
            store(index.parse().ok().filter(|&index| index < count)?, parse_values(values)?);
            run.advance(1);
            Some(())
        };
        // A job may itself run as many fits as the limit allows.
        let most_at_once = fit_limit.map_or(usize::MAX, |_| 1);
        run.plan(count);
        spread.alongside(&run, &receive, || {
            run.install(|| parallel::for_each(count, most_at_once, &run_one));
            Ok(())
        })?;

        failures.of(0).map_or(Ok(()), Err)?;
        results.into_iter().map(|result| result.into_inner().ok_or_else(|| run.stop_reason())).collect()
    }
}
