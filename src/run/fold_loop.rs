//! The one loop that every fit goes through. It owns the threads, stopping and the rule that a result comes once.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::Run;
use crate::data::{Dataset, EnclosingRun, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result, ensure};
use crate::estimator::{Estimator, Folds, Scaling, Sink, offer_folds, partition, run_folds};
use crate::limits::ensure_fits;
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

/// The time that a pass took, divided up in two ways.
pub(crate) struct Times {
    pub(crate) by_split: Vec<Duration>,
    /// Work that served several candidates is shared evenly among them.
    pub(crate) by_candidate: Vec<Duration>,
}

impl<T> FoldLoop<'_, T> {
    /// Runs `job` for each wanted split of a single candidate. `limit` is its `max_concurrent_fits`.
    pub(super) fn map(&self, limit: Option<usize>, job: &(dyn Fn(usize) -> Result<T> + Sync)) -> Result<()> {
        let work = |results: &Results<'_, T>, most_at_once| {
            parallel::for_each(self.range.len(), most_at_once, &|offset| {
                let split = self.range.start + offset;
                if results.is_pending(0, split) {
                    results.emit(0, split, job(split));
                }
            });
        };
        self.drive(1, limit, &work).map(drop)
    }

    /// Runs `work` on the run's threads.
    fn drive(
        &self,
        candidates: usize,
        limit: Option<usize>,
        work: &(dyn Fn(&Results<'_, T>, usize) + Sync),
    ) -> Result<Times> {
        ensure!(limit != Some(0), InvalidSetting, "`max_concurrent_fits` is 0; allow at least one fit");
        let splits = self.range.len();
        ensure_fits::<bool>(&[candidates, splits], "the list of fits", "use fewer candidates or folds")?;
        let results = Results {
            fold_loop: self,
            done: (0..candidates * splits).map(|_| AtomicBool::new(false)).collect(),
            due: AtomicUsize::new(candidates),
            nanoseconds: (0..splits).map(|_| AtomicU64::new(0)).collect(),
            charges: (0..candidates).map(|_| AtomicU64::new(0)).collect(),
        };
        let start = Instant::now();
        self.run.install(|| work(&results, limit.unwrap_or(usize::MAX)));

        // Splits that a shortcut served all at once have an even share of the run.
        let share = start.elapsed().div_f64(splits.max(1) as f64);
        let timed = results.nanoseconds.into_iter().map(AtomicU64::into_inner);
        let by_split: Vec<_> = timed.map(|time| if time == 0 { share } else { Duration::from_nanos(time) }).collect();
        let by_candidate = match candidates {
            1 => vec![by_split.iter().sum()],
            _ => results.charges.into_iter().map(|time| Duration::from_nanos(time.into_inner())).collect(),
        };
        Ok(Times { by_split, by_candidate })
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
        let (run, count) = (self.run, candidates.len());
        let take = |candidate, split: usize, result: Result<Predictions<Y>>| {
            let test = splits.test_rows(split..split + 1);
            let placed = |error: Error| {
                let error = error.renumber(|position| test.get(position).map(|&row| data.number_of(row)));
                data.name_column(error).at(splits.place(split))
            };
            let checked = result.and_then(|predictions| predictions.ensure_rows(test.len()).map(|()| predictions));
            (self.take)(candidate, split, checked.map_err(placed));
        };
        let data = run.enclose(data);

        // Candidates that share a leading step go through a fold together, so none would be fully
        // scored until the last fold. A run that may end early takes them in growing waves, at the
        // price of fitting that step once a wave.
        let in_waves = run.may_end_early() && partition(candidates, E::shares_work_with).len() < count;
        let limit = candidates.iter().filter_map(|candidate| candidate.max_concurrent_fits()).min();
        FoldLoop { take: &take, range: self.range.clone(), ..*self }.drive(count, limit, &|results, most_at_once| {
            let folds = Folds::new(splits, wants, count, most_at_once, results);
            let smallest_wave =
                if in_waves { rayon::current_num_threads().div_ceil(self.range.len().max(1)) } else { count };
            let mut due = 0;
            while due < count && !run.is_stopped() {
                due += smallest_wave.max(due / 2);
                results.due.store(due, Relaxed);
                shortcut(&data, folds);
                offer_folds(candidates, &data, Scaling::None, folds);
                run_folds(candidates, &data, folds);
            }
        })
    }
}

/// Which results have come in.
struct Results<'a, T> {
    fold_loop: &'a FoldLoop<'a, T>,
    /// By candidate, then by split.
    done: Vec<AtomicBool>,
    /// How many of the candidates, from the first, work is started for.
    due: AtomicUsize,
    /// By split, and by candidate.
    nanoseconds: Vec<AtomicU64>,
    charges: Vec<AtomicU64>,
}

impl<T> Results<'_, T> {
    /// `None` if the result is not needed, or is already in.
    #[inline]
    fn open_slot(&self, candidate: usize, split: usize) -> Option<&AtomicBool> {
        let FoldLoop { range, is_wanted, .. } = self.fold_loop;
        let done = range.contains(&split).then(|| &self.done[candidate * range.len() + split - range.start])?;
        (!done.load(Relaxed) && is_wanted(candidate, split)).then_some(done)
    }
}

impl<T> Sink<T> for Results<'_, T> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.open_slot(candidate, split).is_some() && !self.fold_loop.run.is_stopped()
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        candidate < self.due.load(Relaxed) && self.is_pending(candidate, split)
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<T>) {
        let FoldLoop { run, take, .. } = self.fold_loop;
        let is_new = self.open_slot(candidate, split).is_some_and(|done| !done.swap(true, Relaxed));
        if is_new && !result.as_ref().is_err_and(|error| run.is_interruption(error)) {
            take(candidate, split, result);
        }
    }

    fn origin(&self, candidate: usize) -> Option<usize> {
        Some(candidate)
    }

    fn is_timed(&self) -> bool {
        self.charges.len() > 1
    }

    fn charge(&self, candidate: usize, time: Duration) {
        self.charges[candidate].fetch_add(time.as_nanos() as u64, Relaxed);
    }

    fn spent(&self, split: usize, time: Duration) {
        self.nanoseconds[split - self.fold_loop.range.start].fetch_add(time.as_nanos() as u64, Relaxed);
    }
}
