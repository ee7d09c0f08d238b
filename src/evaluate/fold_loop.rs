//! The one loop that runs candidates over splits. It owns threads, checks and errors.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::RunOptions;
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result, ensure};
use crate::estimator::{Estimator, Folds, Outlet, Scaling, offer_folds, run_folds};
use crate::limits::ensure_fits;
use crate::parallel::lock;
use crate::split::Splits;

/// Takes a candidate's predictions for a split as they come, on any thread. An error fails the candidate.
pub(super) type Collect<'a, Y> = &'a (dyn Fn(usize, usize, Predictions<Y>) -> Result<()> + Sync);

pub(super) struct FoldLoop<'a, X, Y> {
    pub(super) data: &'a Dataset<X, Y>,
    /// Already checked against the data.
    pub(super) splits: &'a Splits,
    /// The splits to run now.
    pub(super) range: Range<usize>,
    pub(super) wants: Wants,
    pub(super) options: &'a RunOptions,
}

pub(super) struct Outcome {
    /// Each failed candidate's error on its first failing split.
    pub(super) failures: BTreeMap<usize, Error>,
    /// The time spent on each split that was run.
    pub(super) times: Vec<Duration>,
}

impl<X: Rows, Y: Target> FoldLoop<'_, X, Y> {
    pub(super) fn run<E: Estimator<X, Y>>(&self, candidates: &[&E], collect: Collect<'_, Y>) -> Result<Outcome> {
        let limit = candidates.iter().filter_map(|candidate| candidate.max_concurrent_fits()).min();
        ensure!(limit != Some(0), InvalidSetting, "`max_concurrent_fits` is 0; allow at least one fit");
        let number = |row| self.data.number_of(row);
        let ledger = Ledger::new(candidates.len(), self.splits, self.range.clone(), &number, collect)?;
        let folds = Folds::new(self.splits, self.wants, candidates.len(), limit.unwrap_or(usize::MAX), &ledger);
        let start = Instant::now();
        self.options.install(|| {
            offer_folds(candidates, self.data, Scaling::None, folds);
            run_folds(candidates, self.data, folds);
        })?;
        Ok(ledger.close(start.elapsed()))
    }
}

/// Which results have come in.
struct Ledger<'a, Y> {
    splits: &'a Splits,
    range: Range<usize>,
    number: &'a (dyn Fn(usize) -> usize + Sync),
    collect: Collect<'a, Y>,
    /// By candidate, then by split.
    done: Vec<AtomicBool>,
    /// For each candidate, the split from which on nothing is needed. A failure stops only later
    /// splits, so that the one reported does not depend on the order in which threads finish.
    ends: Vec<AtomicUsize>,
    failures: Mutex<BTreeMap<usize, Error>>,
    nanoseconds: Vec<AtomicU64>,
}

impl<'a, Y> Ledger<'a, Y> {
    fn new(
        candidates: usize,
        splits: &'a Splits,
        range: Range<usize>,
        number: &'a (dyn Fn(usize) -> usize + Sync),
        collect: Collect<'a, Y>,
    ) -> Result<Self> {
        ensure_fits::<bool>(&[candidates, range.len()], "the list of fits", "use fewer candidates or folds")?;
        Ok(Self {
            done: (0..candidates * range.len()).map(|_| AtomicBool::new(false)).collect(),
            ends: (0..candidates).map(|_| AtomicUsize::new(range.end)).collect(),
            failures: Mutex::default(),
            nanoseconds: range.clone().map(|_| AtomicU64::new(0)).collect(),
            splits,
            range,
            number,
            collect,
        })
    }

    /// `None` if the result is not needed.
    #[inline]
    fn slot(&self, candidate: usize, split: usize) -> Option<&AtomicBool> {
        let needed = (self.range.start..self.ends[candidate].load(Relaxed)).contains(&split);
        needed.then(|| &self.done[candidate * self.range.len() + split - self.range.start])
    }

    fn close(self, elapsed: Duration) -> Outcome {
        let timed: Vec<u64> = self.nanoseconds.into_iter().map(AtomicU64::into_inner).collect();
        // Splits that a shortcut served all at once have an even share of the run.
        let share = elapsed.div_f64(timed.len().max(1) as f64);
        let times = timed.iter().map(|&time| if time == 0 { share } else { Duration::from_nanos(time) }).collect();
        Outcome { failures: std::mem::take(&mut lock(&self.failures)), times }
    }
}

impl<Y> Outlet<Y> for Ledger<'_, Y> {
    fn is_pending(&self, candidate: usize, split: usize) -> bool {
        self.slot(candidate, split).is_some_and(|done| !done.load(Relaxed))
    }

    fn emit(&self, candidate: usize, split: usize, result: Result<Predictions<Y>>) {
        if self.slot(candidate, split).is_none_or(|done| done.swap(true, Relaxed)) {
            return;
        }
        let test = self.splits.at(split).test();
        let placed = |error: Error| {
            error.renumber(|position| test.get(position).map(|&row| (self.number)(row))).at(self.splits.place(split))
        };
        let checked = result.and_then(|predictions| predictions.ensure_rows(test.len()).map(|()| predictions));
        if let Err(error) =
            checked.map_err(placed).and_then(|predictions| (self.collect)(candidate, split, predictions))
        {
            let mut failures = lock(&self.failures);
            if split < self.ends[candidate].fetch_min(split, Relaxed) {
                failures.insert(candidate, error);
            }
        }
    }

    fn spent(&self, split: usize, time: Duration) {
        self.nanoseconds[split - self.range.start].fetch_add(time.as_nanos() as u64, Relaxed);
    }
}
