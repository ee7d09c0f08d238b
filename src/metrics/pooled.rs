//! Scoring a repeat's held-out rows together.

use std::ops::RangeInclusive;

use super::{Goal, Pooling, RelativeScorer, Scorer, TestSides};
use crate::data::{Predictions, Wants};
use crate::error::{Error, Result, error};

/// Scores each repeat's held-out rows together, in place of each fold's on their own.
///
/// A run does so by itself where a fold is too small for the metric; this asks for it on any folds.
/// There is one value a repeat, and their spread is no standard error, so comparing and the
/// one-standard-error rule refuse it, and a race runs every fold.
/// Ranking metrics such as AUC refuse to be pooled.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 5], [3.0, 9.0, 1.0, 7.0, 5.0])?;
/// let halves = KFold::new(2).in_order();
/// assert_eq!(cross_val_score(&MeanBaseline, &data, halves, MaxError)?.values().len(), 2);
/// assert_eq!(cross_val_score(&MeanBaseline, &data, halves, Pooled(MaxError))?.values(), [5.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pooled<S>(pub S);

impl<Y, S: Scorer<Y>> Scorer<Y> for Pooled<S> {
    fn name(&self) -> String {
        format!("pooled {}", self.0.name())
    }

    fn goal(&self) -> Goal {
        self.0.goal()
    }

    fn ranks(&self) -> bool {
        self.0.ranks()
    }

    fn wants(&self) -> Wants {
        self.0.wants()
    }

    fn pooling(&self) -> Pooling {
        Pooling::Always
    }

    fn range(&self) -> RangeInclusive<f64> {
        self.0.range()
    }

    fn relative(&self) -> Option<&dyn RelativeScorer<Y>> {
        self.0.relative().filter(|_| self.0.pooling() != Pooling::Refused)
    }

    fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        self.0.holds_on(sides)
    }

    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
        if self.0.pooling() == Pooling::Refused {
            return Err(pooling_refused(&self.0.name()));
        }
        self.0.score(truth, predicted, weights)
    }

    fn proportion(&self, truth: &[Y], predicted: &Predictions<Y>) -> Option<(usize, usize)> {
        self.0.proportion(truth, predicted)
    }
}

pub(crate) fn pooling_refused(name: &str) -> Error {
    error!(
        Unsupported,
        "{name} cannot be pooled over folds, since it would rank the outputs of different models; score each \
         fold on its own, with repeated stratified folds such as `StratifiedKFold::new(5).repeats(10)`"
    )
}
