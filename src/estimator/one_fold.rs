//! Sharing work among candidates inside a job that has a fold to itself.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::{Estimator, Folds, Sink, run_candidates};
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::split::Splits;

type Take<'a, Y> = &'a (dyn Fn(usize, Result<Predictions<Y>>) + Sync);

/// Hands `take` each candidate's predictions for `rows`, once, after a fit to the training side of this split.
pub(crate) fn predict_each<X: Rows, Y: Target, E: Estimator<X, Y>>(
    all: &[&E],
    (splits, split): (&Splits, usize),
    [train, rows]: [&Dataset<X, Y>; 2],
    wants: Wants,
    take: Take<'_, Y>,
) {
    let sink = Once { done: all.iter().map(|_| AtomicBool::new(false)).collect(), take };
    let positions = Vec::from_iter(0..rows.len());
    let folds = Folds::new(splits, wants, all.len(), 1, &sink).over(rows.row_keys().of(&positions));
    folds.visit(split, &|fold| run_candidates(all, train, rows.x(), fold));
}

struct Once<'a, Y> {
    done: Vec<AtomicBool>,
    take: Take<'a, Y>,
}

impl<Y> Sink<Predictions<Y>> for Once<'_, Y> {
    fn is_pending(&self, candidate: usize, _split: usize) -> bool {
        !self.done[candidate].load(Relaxed)
    }

    fn is_due(&self, candidate: usize, split: usize) -> bool {
        self.is_pending(candidate, split)
    }

    fn emit(&self, candidate: usize, _split: usize, result: Result<Predictions<Y>>) {
        if !self.done[candidate].swap(true, Relaxed) {
            (self.take)(candidate, result);
        }
    }

    fn spent(&self, _split: usize, _time: Duration) {}
}
