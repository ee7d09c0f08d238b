//! Scorers made from closures.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::weights::Weights;
use super::{Goal, Scorer, TestSides};
use crate::data::{Predictions, Probabilities, Target, Wants};
use crate::error::{Result, ensure, error};

type OfRow<'a, Y> = dyn Fn(&Y, &Y) -> f64 + Send + Sync + 'a;
type OfSlices<'a, Y> = dyn Fn(&[Y], &[Y]) -> f64 + Send + Sync + 'a;
type OfWeightedSlices<'a, Y> = dyn Fn(&[Y], &[Y], &[f64]) -> f64 + Send + Sync + 'a;
type OfProbabilities<'a, Y> = dyn Fn(&[Y], &Probabilities<Y>) -> f64 + Send + Sync + 'a;
type OfWeightedProbabilities<'a, Y> = dyn Fn(&[Y], &Probabilities<Y>, &[f64]) -> f64 + Send + Sync + 'a;

#[derive(Clone)]
enum Closure<'a, Y> {
    Row(Arc<OfRow<'a, Y>>),
    Slices(Arc<OfSlices<'a, Y>>),
    WeightedSlices(Arc<OfWeightedSlices<'a, Y>>),
    Probabilities(Arc<OfProbabilities<'a, Y>>),
    WeightedProbabilities(Arc<OfWeightedProbabilities<'a, Y>>),
}

/// A scorer from a closure, which takes the truth first. A NaN or an infinity from it is an error.
///
/// To give errors of your own, implement [`Scorer`].
///
/// ```
/// # use foldwise::prelude::*;
/// let near = FnScorer::per_row("within 1", Goal::Maximize, |y: &f64, p| f64::from((y - p).abs() <= 1.0));
/// assert_eq!(near.compute_weighted(&[1.0, 5.0], &[1.5, 9.0], &[3.0, 1.0])?, 0.75);
///
/// let gap = FnScorer::new("gap", Goal::Minimize, |y: &[f64], p| y.iter().sum::<f64>() - p.iter().sum::<f64>());
/// assert_eq!(gap.compute(&[1.0, 5.0], &[1.5, 2.0])?, 2.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "make_scorer")]
pub struct FnScorer<'a, Y> {
    name: String,
    goal: Goal,
    closure: Closure<'a, Y>,
}

impl<'a, Y: Target> FnScorer<'a, Y> {
    /// From the truth and the predictions of all rows. It refuses weighted rows, which it would misjudge.
    pub fn new(name: impl Into<String>, goal: Goal, score: impl Fn(&[Y], &[Y]) -> f64 + Send + Sync + 'a) -> Self {
        Self { name: name.into(), goal, closure: Closure::Slices(Arc::new(score)) }
    }

    /// From the truth, the predictions and the weights of all rows. Rows without weights get 1 each.
    pub fn weighted(
        name: impl Into<String>,
        goal: Goal,
        score: impl Fn(&[Y], &[Y], &[f64]) -> f64 + Send + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), goal, closure: Closure::WeightedSlices(Arc::new(score)) }
    }

    /// From one row's truth and prediction. The score is the weighted mean over the rows.
    pub fn per_row(name: impl Into<String>, goal: Goal, score: impl Fn(&Y, &Y) -> f64 + Send + Sync + 'a) -> Self {
        Self { name: name.into(), goal, closure: Closure::Row(Arc::new(score)) }
    }

    /// From the truth and the probabilities of all rows. It refuses weighted rows.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let boldness = FnScorer::of_probabilities("boldness", Goal::Maximize, |_, p| p.of(&"setosa").std(0.0));
    /// let scores = cross_val_score(&KnnClassifier::new(5), &foldwise::datasets::iris(), KFold::new(5), boldness)?;
    /// assert!(scores.mean() > 0.4);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn of_probabilities(
        name: impl Into<String>,
        goal: Goal,
        score: impl Fn(&[Y], &Probabilities<Y>) -> f64 + Send + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), goal, closure: Closure::Probabilities(Arc::new(score)) }
    }

    /// From the truth, the probabilities and the weights of all rows. Rows without weights get 1 each.
    pub fn of_weighted_probabilities(
        name: impl Into<String>,
        goal: Goal,
        score: impl Fn(&[Y], &Probabilities<Y>, &[f64]) -> f64 + Send + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), goal, closure: Closure::WeightedProbabilities(Arc::new(score)) }
    }
}

impl<Y: Target> Scorer<Y> for FnScorer<'_, Y> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn goal(&self) -> Goal {
        self.goal
    }

    fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        match self.closure {
            Closure::Row(_) => sides.suit_a_mean(),
            _ => sides.have_rows(2),
        }
    }

    fn wants(&self) -> Wants {
        match self.closure {
            Closure::Probabilities(_) | Closure::WeightedProbabilities(_) => Wants::PROBABILITIES,
            _ => Wants::LABELS,
        }
    }

    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
        let name = &self.name;
        let rows =
            if self.wants().labels { predicted.labels()?.len() } else { predicted.probabilities()?.values().nrows() };
        let checked = Weights::checked(truth.len(), rows, weights)?;
        let not_finite = |score: f64| error!(Undefined, "{name} is {score}; its closure must give a finite number");
        let or_ones = || weights.map_or_else(|| Cow::Owned(vec![1.0; rows]), Cow::Borrowed);
        let ensure_unweighted = |remedy: &str| {
            ensure!(
                weights.is_none(),
                Unsupported,
                "the rows have weights, which the closure of {name} does not take; use {remedy}"
            );
            Ok(())
        };
        let score = match &self.closure {
            Closure::Row(score) => {
                let predicted = predicted.labels()?;
                let of_row = |row: usize| score(&truth[row], &predicted[row]);
                let mean = checked.mean(|rows| rows.map(of_row));
                if !mean.is_finite()
                    && let Some((row, _)) = checked.present().find(|&(row, _)| !of_row(row).is_finite())
                {
                    return Err(not_finite(of_row(row)).in_row(row));
                }
                mean
            }
            Closure::Slices(score) => {
                ensure_unweighted("`FnScorer::weighted` or `FnScorer::per_row`")?;
                score(truth, predicted.labels()?)
            }
            Closure::Probabilities(score) => {
                ensure_unweighted("`FnScorer::of_weighted_probabilities`")?;
                score(truth, predicted.probabilities()?)
            }
            Closure::WeightedSlices(score) => score(truth, predicted.labels()?, &or_ones()),
            Closure::WeightedProbabilities(score) => score(truth, predicted.probabilities()?, &or_ones()),
        };
        if score.is_finite() { Ok(score) } else { Err(not_finite(score)) }
    }
}

impl<Y> fmt::Debug for FnScorer<'_, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnScorer").field("name", &self.name).field("goal", &self.goal).finish_non_exhaustive()
    }
}
