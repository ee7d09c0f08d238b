//! The one loop that runs candidates over splits. It owns threads, checks and errors.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::data::{Dataset, EnclosingRun, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result, ensure};
use crate::estimator::{Estimator, Folds, Outlet, Scaling, offer_folds, partition, run_folds};
use crate::limits::ensure_fits;
use crate::run::Run;
use crate::split::Splits;

pub(super) struct FoldLoop<'a, X, Y> {
    pub(super) data: &'a Dataset<X, Y>,
    /// Already checked against the data.
    pub(super) splits: &'a Splits,
    /// The splits to run now.
    pub(super) range: Range<usize>,
    pub(super) wants: Wants,
    pub(super) run: &'a Arc<Run>,
    /// Whether a candidate's result on a split is needed from this process.
    pub(super) is_wanted: &'a (dyn Fn(usize, usize) -> bool + Sync),
    /// Takes each such result once, as it comes, on any thread.
    pub(super) take: &'a (dyn Fn(usize, usize, Result<Predictions<Y>>) + Sync),
}

impl<X: Rows, Y: Target> FoldLoop<'_, X, Y> {
    /// Runs until nothing is wanted or the run stops, and gives the time spent on each split.
    pub(super) fn run<E: Estimator<X, Y>>(&self, candidates: &[&E]) -> Result<Vec<Duration>> {
        let limit = candidates.iter().filter_map(|candidate| candidate.max_concurrent_fits()).min();
        ensure!(limit != Some(0), InvalidSetting, "`max_concurrent_fits` is 0; allow at least one fit");
        let (count, splits) = (candidates.len(), self.range.len());
        ensure_fits::<bool>(&[count, splits], "the list of fits", "use fewer candidates or folds")?;
        let ledger = Ledger {
            fold_loop: self,
            done: (0..count * splits).map(|_| AtomicBool::new(false)).collect(),
            due: AtomicUsize::new(0),
            nanoseconds: (0..splits).map(|_| AtomicU64::new(0)).collect(),
        };
        let folds = Folds::new(self.splits, self.wants, count, limit.unwrap_or(usize::MAX), &ledger);
        let data = self.run.enclose(self.data);

        // Candidates that share a leading step go through a fold together, so none would be fully
        // scored until the last fold. A run that may end early takes them in growing waves, at the
        // price of fitting that step once a wave.
        let in_waves = self.run.may_end_early() && partition(candidates, E::shares_work_with).len() < count;
        let start = Instant::now();
        self.run.install(|| {
            let smallest_wave = if in_waves { rayon::current_num_threads().div_ceil(splits.max(1)) } else { count };
            let mut due = 0;
            while due < count && !self.run.is_stopped() {
                due += smallest_wave.max(due / 2);
                ledger.due.store(due, Relaxed);
                offer_folds(candidates, &data, Scaling::None, folds);
                run_folds(candidates, &data, folds);
            }
        });

        // Splits that a shortcut served all at once have an even share of the run.
        let share = start.elapsed().div_f64(splits.max(1) as f64);
        let timed = ledger.nanoseconds.into_iter().map(AtomicU64::into_inner);
        Ok(timed.map(|time| if time == 0 { share } else { Duration::from_nanos(time) }).collect())
    }
}

/// Which results have come in.
struct Ledger<'a, X, Y> {
    fold_loop: &'a FoldLoop<'a, X, Y>,
    /// By candidate, then by split.
    done: Vec<AtomicBool>,
    /// How many of the candidates, from the first, work is started for.
    due: AtomicUsize,
    nanoseconds: Vec<AtomicU64>,
}

impl<X, Y> Ledger<'_, X, Y> {
    /// `None` if the result is not needed, or is already in.
    #[inline]
    fn open_slot(&self, candidate: usize, split: usize) -> Option<&AtomicBool> {
        let FoldLoop { range, is_wanted, .. } = self.fold_loop;
        let done = range.contains(&split).then(|| &self.done[candidate * range.len() + split - range.start])?;
        (!done.load(Relaxed) && is_wanted(candidate, split)).then_some(done)
    }
}

impl<X: Rows, Y: Target> Outlet<Y> for Ledger<'_, X, Y> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.open_slot(candidate, split).is_some() && !self.fold_loop.run.is_stopped()
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        candidate < self.due.load(Relaxed) && self.is_pending(candidate, split)
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<Predictions<Y>>) {
        let FoldLoop { data, splits, run, take, .. } = self.fold_loop;
        if self.open_slot(candidate, split).is_none_or(|done| done.swap(true, Relaxed))
            || result.as_ref().is_err_and(|error| run.is_interruption(error))
        {
            return;
        }
        let test = splits.test_rows(split..split + 1);
        let placed = |error: Error| {
            error.renumber(|position| test.get(position).map(|&row| data.number_of(row))).at(splits.place(split))
        };
        let checked = result.and_then(|predictions| predictions.ensure_rows(test.len()).map(|()| predictions));
        take(candidate, split, checked.map_err(placed));
    }

    fn spent(&self, split: usize, time: Duration) {
        self.nanoseconds[split - self.fold_loop.range.start].fetch_add(time.as_nanos() as u64, Relaxed);
    }
}
