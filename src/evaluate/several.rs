//! Held-out predictions of several estimators, and scores of predictions that are made of theirs.

use std::sync::Mutex;

use super::cross_validation::kept;
use super::{Answers, HeldOut, Scores};
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::limits::ensure_fits;
use crate::metrics::Scorer;
use crate::parallel::lock;
use crate::run::{Failures, FoldLoop, RunOptions};
use crate::split::Splits;

impl RunOptions {
    /// Each estimator's held-out predictions on these checked splits, or its first failure.
    pub(crate) fn hold_out_all<X: Rows, Y: Target>(
        &self,
        estimators: &[impl Estimator<X, Y>],
        data: &Dataset<X, Y>,
        splits: Splits,
        in_full: bool,
    ) -> Result<Vec<Result<HeldOut<Y>>>> {
        let (count, folds, run) = (estimators.len(), splits.len(), &self.run(data)?);
        let answers = Answers::new(data, splits);
        // A row's number, truth and prediction, and about as much again for its probabilities.
        ensure_fits::<[(usize, Y, Y); 2]>(
            &[count, answers.truth.y.len()],
            "the predictions",
            "use fewer models or repeats",
        )?;
        let slots: Vec<_> = (0..count * folds).map(|_| Mutex::new(None)).collect();
        let failures = Failures::new(count);
        let take = |estimator: usize, split: usize, result: Result<Predictions<Y>>| {
            run.report(estimator, split, result.as_ref().map(|_| None));
            match result {
                Ok(predicted) => {
                    *lock(&slots[estimator * folds + split]) = Some(kept(&answers, split, predicted, in_full))
                }
                Err(error) => failures.record(estimator, split, error),
            }
        };
        run.plan(count * folds);
        let is_wanted = &|estimator, split| failures.allows(estimator, split);
        let fold_loop = FoldLoop { run, range: 0..folds, is_wanted, take: &take };
        let times = fold_loop.predict(&Vec::from_iter(estimators), data, &answers.splits, Wants::ALL)?;
        run.fault()?;

        let held_out = |estimator: usize| {
            if let Some(failure) = failures.of(estimator) {
                return Ok(Err(failure));
            }
            let slots = slots[estimator * folds..][..folds].iter();
            let by_fold =
                slots.map(|slot| lock(slot).take().ok_or_else(|| run.stop_reason())).collect::<Result<_>>()?;
            let time = times.by_candidate[estimator].div_f64(folds as f64);
            Ok(HeldOut::new(answers.clone(), by_fold, vec![time; folds]))
        };
        (0..count).map(held_out).collect()
    }
}

impl<Y: Target, M> HeldOut<Y, M> {
    /// As [`fold_scores`](Self::fold_scores), of other predictions for the same test sides, such as a blend of
    /// several models'.
    ///
    /// # Errors
    /// The same, and unless there are predictions for each fold's rows.
    pub fn fold_scores_of(&self, by_fold: &[Predictions<Y>], scorer: impl Scorer<Y>) -> Result<Scores> {
        let (given, folds) = (by_fold.len(), self.splits().len());
        ensure!(given == folds, InvalidData, "there are {folds} folds but predictions for {given}; give them for each");
        self.splits()
            .iter()
            .zip(by_fold)
            .try_for_each(|(split, predicted)| predicted.ensure_rows(split.test().len()))?;
        self.answers.score_all(&self.answers.metric(&scorer), by_fold)
    }
}
