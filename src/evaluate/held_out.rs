//! The held-out predictions of one run.

use std::ops::Range;
use std::time::Duration;

use super::{Answers, Scores, Verdict};
use crate::data::{Predictions, Probabilities, Target};
use crate::error::{Result, ensure, error};
use crate::metrics::{Pooled, Pooling, Scorer};
use crate::split::Splits;
use crate::stats;

/// What each fold's model predicted for the rows that it did not train on.
///
/// [`rows`](Self::rows), [`folds`](Self::folds), [`truth`](Self::truth) and
/// [`predictions`](Self::predictions) run side by side, one fold after another. A row comes once
/// for each time that it was tested.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let held_out = cross_validate(&MeanBaseline, &data, KFold::new(2).in_order())?;
/// assert_eq!(held_out.folds(), [0, 0, 1, 1]);
/// assert_eq!(held_out.predictions(), [7.0, 7.0, 2.0, 2.0]);
/// assert_eq!(held_out.fold_scores(Mse)?.values(), [26.0, 29.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct HeldOut<Y, M = ()> {
    pub(crate) answers: Answers<Y>,
    by_fold: Vec<Predictions<Y>>,
    labels: Vec<Y>,
    fit_times: Vec<Duration>,
    models: Vec<M>,
    on_training: Option<Vec<Verdict<Y>>>,
}

impl<Y: Target> HeldOut<Y> {
    pub(super) fn new(answers: Answers<Y>, by_fold: Vec<Predictions<Y>>, fit_times: Vec<Duration>) -> Result<Self> {
        let truth_of = |fold: usize| &answers.truth.y[answers.splits.test_span(fold..fold + 1)];
        let by_fold = Predictions::abridged_alike(by_fold, truth_of);
        let labels = by_fold.iter().map(Predictions::labels).collect::<Result<Vec<_>>>()?.concat();
        Ok(Self { answers, by_fold, labels, fit_times, models: Vec::new(), on_training: None })
    }

    pub(super) fn with_kept<M>(self, models: Vec<M>, on_training: Option<Vec<Verdict<Y>>>) -> HeldOut<Y, M> {
        let Self { answers, by_fold, labels, fit_times, .. } = self;
        HeldOut { answers, by_fold, labels, fit_times, models, on_training }
    }
}

impl<Y: Target, M> HeldOut<Y, M> {
    /// One score a fold, or a repeat where folds are too small for the metric, as
    /// [`cross_val_score`](super::cross_val_score) gives.
    ///
    /// # Errors
    /// If the score is undefined on a fold, or needs a kind of prediction that the model lacks.
    pub fn fold_scores(&self, scorer: impl Scorer<Y>) -> Result<Scores> {
        self.answers.score_all(&self.answers.metric(&scorer), &self.by_fold)
    }

    /// The score of the held-out rows together. With repeats that are large enough for the metric, the mean of each one's.
    ///
    /// # Errors
    /// If the score is undefined, or the metric ranks predictions, as AUC does, and there are several folds.
    pub fn score(&self, scorer: impl Scorer<Y>) -> Result<f64> {
        if scorer.pooling() != Pooling::Refused {
            return Ok(self.fold_scores(Pooled(scorer))?.mean());
        }
        let score =
            |repeat: &Range<usize>| self.answers.score_span(&scorer, repeat.clone(), &self.by_fold[repeat.clone()]);
        Ok(stats::mean(&self.answers.repeats.iter().map(score).collect::<Result<Vec<_>>>()?))
    }

    /// Each fold's score on its own training rows. Far better than the held-out one means overfitting.
    ///
    /// # Errors
    /// Unless the run was asked for [`training_scores`](super::CrossValidation::training_scores);
    /// if the scorer is pooled; or if the score is undefined.
    pub fn training_scores(&self, scorer: impl Scorer<Y>) -> Result<Scores> {
        let not_asked =
            || error!(InvalidSetting, "training rows were not predicted; add `.training_scores()` to the run");
        let on_training = self.on_training.as_ref().ok_or_else(not_asked)?;
        ensure!(
            scorer.pooling() != Pooling::Always,
            Unsupported,
            "training sets overlap, so their rows cannot be pooled; pass the metric without `Pooled`"
        );
        let score = |(split, verdict): (usize, &Verdict<Y>)| {
            verdict.score(&scorer).map_err(|error| error.at(self.splits().place(split)))
        };
        Ok(self.answers.training_scores(&scorer, on_training.iter().enumerate().map(score).collect::<Result<_>>()?))
    }

    /// The row of each held-out prediction, by its number in the data set that you built.
    pub fn rows(&self) -> &[usize] {
        &self.answers.truth.numbers
    }

    /// The fold of each held-out prediction, as an index into [`splits`](Self::splits).
    pub fn folds(&self) -> Vec<usize> {
        let splits = self.splits().iter().enumerate();
        splits.flat_map(|(index, split)| std::iter::repeat_n(index, split.test().len())).collect()
    }

    /// The true target of each held-out prediction.
    pub fn truth(&self) -> &[Y] {
        &self.answers.truth.y
    }

    /// The weight of each held-out prediction's row.
    pub fn weights(&self) -> Option<&[f64]> {
        self.answers.truth.weights.as_deref()
    }

    /// The held-out predictions.
    pub fn predictions(&self) -> &[Y] {
        &self.labels
    }

    /// The held-out probabilities, over every class that any fold trained on.
    ///
    /// # Errors
    /// If the model gives none, or they were too many to [keep](super::CrossValidation::in_full).
    pub fn probabilities(&self) -> Result<Probabilities<Y>> {
        Predictions::stack(&self.by_fold).probabilities().cloned()
    }

    /// All that each fold's model predicted for its test rows.
    pub fn fold_predictions(&self) -> &[Predictions<Y>] {
        &self.by_fold
    }

    /// The splits that were run.
    pub fn splits(&self) -> &Splits {
        &self.answers.splits
    }

    /// The time that each fold took to fit and predict. Work done once for all folds is shared evenly.
    pub fn fit_times(&self) -> &[Duration] {
        &self.fit_times
    }

    /// Each fold's model, if the run was asked to [`keep_models`](super::CrossValidation::keep_models).
    pub fn models(&self) -> &[M] {
        &self.models
    }
}
