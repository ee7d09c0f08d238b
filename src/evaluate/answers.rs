//! The held-out truth of a set of splits, against which predictions are scored.

use std::ops::Range;
use std::sync::Arc;

use super::Scores;
use super::scores::Layout;
use crate::data::{Dataset, Predictions, Rows, Target, Wants};
use crate::error::{Error, Result, ensure};
use crate::estimator::Model;
use crate::metrics::{Pooling, Scorer, pooling_refused};
use crate::split::Splits;

/// The targets, weights and numbers of some rows.
#[derive(Debug, Clone)]
pub(crate) struct Truth<Y> {
    pub(crate) y: Vec<Y>,
    pub(crate) weights: Option<Vec<f64>>,
    /// In the caller's data.
    pub(crate) numbers: Vec<usize>,
}

impl<Y: Target> Truth<Y> {
    pub(crate) fn of<X>(data: &Dataset<X, Y>, rows: &[usize]) -> Self {
        Self {
            y: rows.iter().map(|&row| data.y()[row].clone()).collect(),
            weights: data.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect()),
            numbers: rows.iter().map(|&row| data.number_of(row)).collect(),
        }
    }

    /// Has a model predict all the rows, and gives their truth beside its predictions.
    pub(super) fn beside<X>(
        model: &(impl Model<X, Y> + ?Sized),
        data: &Dataset<X, Y>,
        wants: Wants,
    ) -> Result<(Self, Predictions<Y>)> {
        let predicted = model.predict_all(data.x(), wants).map_err(|error| data.locate(error))?;
        predicted.ensure_rows(data.len())?;
        Ok((Self::of(data, &(0..data.len()).collect::<Vec<_>>()), predicted))
    }
}

impl<Y> Truth<Y> {
    /// Scores the predictions for a stretch of these rows. The result is finite.
    #[inline]
    pub(crate) fn score(&self, scorer: &dyn Scorer<Y>, span: Range<usize>, predicted: &Predictions<Y>) -> Result<f64> {
        let weights = self.weights.as_ref().map(|weights| &weights[span.clone()]);
        let numbered = |error: Error| error.renumber(|position| self.numbers[span.clone()].get(position).copied());
        let score = scorer.score(&self.y[span.clone()], predicted, weights).map_err(numbered)?;
        ensure!(
            score.is_finite(),
            Undefined,
            "{} is {score} on these rows; check the predictions, or use a metric that is defined on them",
            scorer.name()
        );
        Ok(score)
    }
}

/// Checked splits, with the truth of their test rows, one split after another.
#[derive(Debug, Clone)]
pub(crate) struct Answers<Y> {
    pub(crate) splits: Splits,
    pub(crate) truth: Truth<Y>,
    pub(crate) repeats: Vec<Range<usize>>,
    layout: Arc<Layout>,
}

impl<Y> Answers<Y> {
    pub(super) fn repeat_of(&self, split: usize) -> usize {
        self.repeats.partition_point(|repeat| repeat.end <= split)
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.layout.fingerprint
    }
}

impl<Y: Target> Answers<Y> {
    pub(crate) fn new<X: Rows>(data: &Dataset<X, Y>, splits: Splits) -> Self {
        let truth = Truth::of(data, splits.test_rows(0..splits.len()));
        let layout = Arc::new(Layout::new(&splits, truth.weights.as_deref()));
        Self { repeats: splits.repeats().collect(), splits, truth, layout }
    }

    pub(crate) fn score_split(&self, scorer: &dyn Scorer<Y>, split: usize, predicted: &Predictions<Y>) -> Result<f64> {
        let score = self.truth.score(scorer, self.splits.test_span(split..split + 1), predicted);
        score.map_err(|error| error.at(self.splits.place(split)))
    }

    /// Scores the rows of one repeat together, given the predictions for each of its splits.
    pub(crate) fn score_repeat(&self, scorer: &dyn Scorer<Y>, repeat: usize, parts: &[Predictions<Y>]) -> Result<f64> {
        if parts.len() > 1 && scorer.pooling() == Pooling::Refused {
            return Err(pooling_refused(&scorer.name()));
        }
        let span = self.splits.test_span(self.repeats[repeat].clone());
        self.truth.score(scorer, span, &Predictions::stack(parts)).map_err(|error| match self.repeats.len() {
            1 => error,
            repeats => error.at(format!("repeat {} of {repeats}", repeat + 1)),
        })
    }

    /// Wraps one value a split, or one a repeat if the scorer pools.
    pub(crate) fn scores(&self, scorer: &dyn Scorer<Y>, values: Vec<f64>) -> Scores {
        Scores::new(scorer, self.truth.weights.is_some(), values, self.layout.clone())
    }
}
