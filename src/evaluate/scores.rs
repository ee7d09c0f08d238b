//! One metric's values over the folds.

use std::fmt;
use std::sync::Arc;

use crate::metrics::{Goal, Pooling, Scorer};
use crate::split::Splits;
use crate::stats;
use crate::text::{counted, metric_title, number};

/// What scores need to know of their splits. All the candidates of a search share one.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Layout {
    pub(super) fingerprint: u64,
    pub(super) train_sizes: Vec<usize>,
    pub(super) test_sizes: Vec<usize>,
    /// The held-out rows, or their weight, in each split and in each repeat.
    pub(super) split_weights: Vec<f64>,
    pub(super) repeat_weights: Vec<f64>,
}

impl Layout {
    /// `weights` are those of the test rows, one split after another.
    pub(super) fn new(splits: &Splits, weights: Option<&[f64]>) -> Self {
        let weight = |range| {
            let span = splits.test_span(range);
            weights.map_or(span.len() as f64, |weights| weights[span].iter().sum())
        };
        Self {
            fingerprint: splits.fingerprint(),
            train_sizes: splits.iter().map(|split| split.train_len()).collect(),
            test_sizes: splits.iter().map(|split| split.test().len()).collect(),
            split_weights: (0..splits.len()).map(|split| weight(split..split + 1)).collect(),
            repeat_weights: splits.repeats().map(weight).collect(),
        }
    }
}

/// One metric's value on each fold, or on each repeat if it is [`Pooled`](crate::metrics::Pooled).
///
/// It prints as `accuracy 0.958 (sd 0.021, 10 folds)`; a precision, as in `{scores:.5}`, sets the
/// decimals. The standard deviation is the spread of the folds, not a confidence interval.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let scores = cross_val_score(&MeanBaseline, &data, KFold::new(2).in_order(), Mse)?;
/// assert_eq!(scores.mean(), 27.5);
/// assert!(format!("{scores:.1}").ends_with("27.5 (sd 2.1, 2 folds)"));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub(super) name: String,
    pub(super) goal: Goal,
    pub(super) pooled: bool,
    pub(super) weighted: bool,
    /// Finite, and at least one.
    pub(super) values: Vec<f64>,
    pub(super) layout: Arc<Layout>,
}

impl Scores {
    pub(super) fn new<Y>(scorer: &dyn Scorer<Y>, weighted: bool, values: Vec<f64>, layout: Arc<Layout>) -> Self {
        let pooled = scorer.pooling() == Pooling::Always;
        Self { name: scorer.name(), goal: scorer.goal(), pooled, weighted, values, layout }
    }

    /// The values, in the order of the splits.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The plain mean of the values.
    pub fn mean(&self) -> f64 {
        stats::mean(&self.values)
    }

    /// The mean with each value weighted by its held-out rows, or by their weight.
    pub fn weighted_mean(&self) -> f64 {
        let weights = if self.pooled { &self.layout.repeat_weights } else { &self.layout.split_weights };
        // Only a scorer that ignores weights can give values when no held-out row has any.
        if weights.iter().all(|&weight| weight == 0.0) {
            self.mean()
        } else {
            stats::weighted_mean(&self.values, weights)
        }
    }

    /// The sample standard deviation of the values; `None` if there is only one.
    pub fn std(&self) -> Option<f64> {
        stats::sample_std(&self.values)
    }

    /// The metric's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Which way is better.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Whether there is one value a repeat, in place of one a fold.
    pub fn is_pooled(&self) -> bool {
        self.pooled
    }

    /// Whether the rows had weights.
    pub fn is_weighted(&self) -> bool {
        self.weighted
    }

    /// The [fingerprint](Splits::fingerprint) of the splits.
    pub fn fingerprint(&self) -> u64 {
        self.layout.fingerprint
    }

    /// The number of training rows in each split.
    pub fn train_sizes(&self) -> &[usize] {
        &self.layout.train_sizes
    }

    /// The number of test rows in each split.
    pub fn test_sizes(&self) -> &[usize] {
        &self.layout.test_sizes
    }

    /// The number of repeats that the splits form. Each random hold-out or bootstrap draw is one.
    pub fn repeats(&self) -> usize {
        self.layout.repeat_weights.len()
    }

    /// The name, marked if the rows had weights.
    pub(crate) fn title(&self) -> String {
        metric_title(&self.name, self.weighted)
    }

    /// The mean test size over the mean training size, as the corrected t needs.
    pub(crate) fn test_to_train(&self) -> f64 {
        let total = |sizes: &[usize]| sizes.iter().map(|&size| size as f64).sum::<f64>();
        total(self.test_sizes()) / total(self.train_sizes())
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let shown = |value: f64| precision.map_or_else(|| number(value), |decimals| format!("{value:.decimals$}"));
        let spread = self.std().map(|std| format!("sd {}, ", shown(std))).unwrap_or_default();
        let folds = counted(self.test_sizes().len(), "fold");
        let count = match self.values.len() {
            repeats if self.pooled && repeats > 1 => format!("{repeats} repeats, {folds} in all"),
            _ => folds,
        };
        write!(f, "{} {} ({spread}{count})", self.title(), shown(self.mean()))
    }
}
