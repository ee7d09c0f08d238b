//! The one loop that every fit goes through. It owns the threads, stopping and the rule that a result comes once.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Run;
use super::pending::{Pending, Times};
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result};
use crate::estimator::{Estimator, Folds, Scaling, Sink, offer_folds, partition, run_folds};
use crate::order::listed;
use crate::parallel;
use crate::split::Splits;

pub(crate) type Shortcut<'a, X, Y> = &'a (dyn Fn(&Dataset<X, Y>, Folds<'_, Y>) + Sync);

/// One pass, which gives a `T` for each candidate and split that is wanted.
pub(crate) struct FoldLoop<'a, T> {
    pub(crate) run: &'a Arc<Run>,
    /// The splits to run now.
    pub(crate) range: Range<usize>,
    /// Whether a candidate's result on a split is needed from this process.
    pub(crate) is_wanted: &'a (dyn Fn(usize, usize) -> bool + Sync),
    /// Takes each such result once, as it comes, on any thread.
    pub(crate) take: &'a (dyn Fn(usize, usize, Result<T>) + Sync),
}

impl<T> FoldLoop<'_, T> {
    /// Runs `job` for each wanted split of a single candidate. `limit` is its `max_concurrent_fits`.
    pub(super) fn map(&self, limit: Option<usize>, job: &(dyn Fn(usize) -> Result<T> + Sync)) -> Result<()> {
        let pending = self.pending(1)?;
        let work = |most_at_once| {
            parallel::for_each(self.range.len(), most_at_once, &|offset| {
                self.visit(&pending, offset, &mut |it| job(it))
            });
        };
        pending.drive(limit, &work).map(drop)
    }

    /// The same on this thread, for a job that cannot leave it.
    pub(super) fn map_here(&self, job: &mut dyn FnMut(usize) -> Result<T>) -> Result<()> {
        self.pending(1).map(|pending| (0..self.range.len()).for_each(|offset| self.visit(&pending, offset, job)))
    }

    fn visit(&self, pending: &Pending<'_>, offset: usize, job: &mut dyn FnMut(usize) -> Result<T>) {
        let split = self.range.start + offset;
        if pending.is_pending(0, split) {
            Results { pending, take: self.take }.emit(0, split, job(split));
        }
    }

    fn pending(&self, candidates: usize) -> Result<Pending<'_>> {
        Pending::new(self.run, candidates, self.range.clone(), self.is_wanted)
    }
}

impl<Y: Target> FoldLoop<'_, Predictions<Y>> {
    /// Has the candidates predict the test sides of these checked splits: by their shortcuts first,
    /// and then by plain fits.
    pub(crate) fn predict<X: Rows, E: Estimator<X, Y>>(
        &self,
        candidates: &[&E],
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
    ) -> Result<Times> {
        self.predict_after(&|_, _| (), candidates, data, splits, wants)
    }

    /// As [`predict`](Self::predict), with a shortcut that goes before the candidates' own.
    pub(crate) fn predict_after<X: Rows, E: Estimator<X, Y>>(
        &self,
        shortcut: Shortcut<'_, X, Y>,
        candidates: &[&E],
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
    ) -> Result<Times> {
        // Candidates that share a leading step go through a fold together, so none would be fully
        // scored until the last fold. A run that may end early takes them in growing waves, at the
        // price of fitting that step once a wave.
        let in_waves = self.run.may_end_early() && partition(candidates, E::shares_work_with).len() < candidates.len();
        let limits = listed(candidates.len(), &|candidate| candidates[candidate].max_concurrent_fits());
        self.drive(&limits, in_waves, data, (splits, wants), &|data, folds| {
            shortcut(data, folds);
            offer_folds(candidates, data, Scaling::None, folds);
            run_folds(candidates, data, folds);
        })
    }

    /// `limits` has each candidate's `max_concurrent_fits`.
    #[inline(never)]
    fn drive<X: Rows>(
        &self,
        limits: &[Option<usize>],
        in_waves: bool,
        data: &Dataset<X, Y>,
        (splits, wants): (&Splits, Wants),
        work: Shortcut<'_, X, Y>,
    ) -> Result<Times> {
        let take = |candidate, split: usize, result: Result<Predictions<Y>>| {
            let test = splits.test_rows(split..split + 1);
            let placed = |error: Error| {
                let error = error.renumber(&|position| test.get(position).map(|&row| data.number_of(row)));
                data.name_column(error).at(splits.place(split))
            };
            let checked = result.and_then(|predictions| predictions.ensure_rows(test.len()).map(|()| predictions));
            (self.take)(candidate, split, checked.map_err(placed));
        };
        let (data, pending) = (self.run.enclose(data), self.pending(limits.len())?);
        let results = Results { pending: &pending, take: &take };
        pending.drive(limits.iter().copied().flatten().min(), &|most_at_once| {
            let folds = Folds::new(splits, wants, limits.len(), most_at_once, &results);
            pending.by_waves(in_waves, &|| work(&data, folds));
        })
    }
}

/// Hands on each result that is pending.
struct Results<'a, T> {
    pending: &'a Pending<'a>,
    take: &'a (dyn Fn(usize, usize, Result<T>) + Sync),
}

impl<T> Sink<T> for Results<'_, T> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.pending.is_pending(candidate, split)
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        self.pending.is_due(candidate, split)
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<T>) {
        if self.pending.accepts(candidate, split, result.as_ref().err()) {
            (self.take)(candidate, split, result);
        }
    }

    fn origin(&self, candidate: usize) -> Option<usize> {
        Some(candidate)
    }

    fn is_timed(&self) -> bool {
        self.pending.charges.len() > 1
    }

    fn charge(&self, candidate: usize, time: Duration) {
        self.pending.charges[candidate].fetch_add(time.as_nanos() as u64, Relaxed);
    }

    fn spent(&self, split: usize, time: Duration) {
        self.pending.spent(split, time);
    }
}
