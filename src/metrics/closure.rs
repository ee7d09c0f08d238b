//! Scorers made from closures.

use std::fmt;
use std::sync::Arc;

use super::scorer::score_on_slices;
use super::weights::Weights;
use super::{Goal, Scorer, TestSides};
use crate::data::Target;
use crate::error::{Result, ensure, error};

type OfRow<'a, Y> = dyn Fn(&Y, &Y) -> f64 + Send + Sync + 'a;
type OfSlices<'a, Y> = dyn Fn(&[Y], &[Y]) -> f64 + Send + Sync + 'a;
type OfWeightedSlices<'a, Y> = dyn Fn(&[Y], &[Y], &[f64]) -> f64 + Send + Sync + 'a;

#[derive(Clone)]
enum Closure<'a, Y> {
    Row(Arc<OfRow<'a, Y>>),
    Slices(Arc<OfSlices<'a, Y>>),
    WeightedSlices(Arc<OfWeightedSlices<'a, Y>>),
}

/// A scorer from a closure, which takes the truth first. A NaN or an infinity from it is an error.
///
/// To score probabilities, or to give errors of your own, implement [`Scorer`].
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

    fn on_slices(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
        let (name, checked) = (&self.name, Weights::checked(truth.len(), predicted.len(), weights)?);
        let not_finite = |score: f64| error!(Undefined, "{name} is {score}; its closure must give a finite number");
        let score = match (&self.closure, weights) {
            (Closure::Row(score), _) => {
                let of_row = |row: usize| score(&truth[row], &predicted[row]);
                let mean = checked.mean(|rows| rows.map(of_row));
                if !mean.is_finite()
                    && let Some((row, _)) = checked.present().find(|&(row, _)| !of_row(row).is_finite())
                {
                    return Err(not_finite(of_row(row)).in_row(row));
                }
                mean
            }
            (Closure::WeightedSlices(score), Some(weights)) => score(truth, predicted, weights),
            (Closure::WeightedSlices(score), None) => score(truth, predicted, &vec![1.0; truth.len()]),
            (Closure::Slices(score), _) => {
                ensure!(
                    weights.is_none(),
                    Unsupported,
                    "the rows have weights, which the closure of {name} does not take; use `FnScorer::weighted` or \
                     `FnScorer::per_row`"
                );
                score(truth, predicted)
            }
        };
        if score.is_finite() { Ok(score) } else { Err(not_finite(score)) }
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
            Closure::Slices(_) | Closure::WeightedSlices(_) => sides.have_rows(2),
        }
    }

    score_on_slices!();
}

impl<Y> fmt::Debug for FnScorer<'_, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnScorer").field("name", &self.name).field("goal", &self.goal).finish_non_exhaustive()
    }
}
