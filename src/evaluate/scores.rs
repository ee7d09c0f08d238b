//! One metric's values over the folds.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Aggregation;
use crate::metrics::Goal;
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
    /// As [`Scores::overlap_in_time`].
    pub(super) overlap_in_time: Option<usize>,
}

impl Layout {
    /// `weights` are those of the test rows, one split after another.
    pub(super) fn new(splits: &Splits, weights: Option<&[f64]>, is_forward: bool) -> Self {
        let most_tests = || {
            let mut tests = vec![0; splits.n_rows()];
            splits.test_rows(0..splits.len()).iter().for_each(|&row| tests[row] += 1);
            tests.into_iter().fold(1, usize::max)
        };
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
            overlap_in_time: is_forward.then(most_tests),
        }
    }
}

/// One metric's value on each fold.
///
/// Where a metric is not itself on every test side, as RMSE is not on one row, there is one value for
/// each repeat's rows together, and the name says [`pooled`](Self::is_pooled). A metric that cannot be
/// pooled, such as AUC, has values for the [`folds`](Self::folds) on which it is defined.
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
#[derive(Debug, Clone)]
pub struct Scores {
    pub(super) name: String,
    pub(super) goal: Goal,
    pub(super) weighted: bool,
    /// Finite, and one for each of the aggregation's spans.
    pub(super) values: Vec<f64>,
    pub(super) layout: Arc<Layout>,
    pub(super) aggregation: Arc<Aggregation>,
    pub(super) is_partial: bool,
    pub(super) is_selected: bool,
    pub(super) targets_probe: Option<f64>,
}

/// A search's winner has the scores that its own cross-validation gives.
impl PartialEq for Scores {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.goal, self.weighted, &self.values) == (&other.name, other.goal, other.weighted, &other.values)
            && (&self.layout, &self.aggregation) == (&other.layout, &other.aggregation)
    }
}

impl Scores {
    /// The values, in the order of the splits.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The splits that each value comes from, by their indices.
    pub fn folds(&self) -> &[Range<usize>] {
        &self.aggregation.spans
    }

    /// The plain mean of the values.
    pub fn mean(&self) -> f64 {
        stats::mean(&self.values)
    }

    /// The mean with each value weighted by its held-out rows, or by their weight.
    pub fn weighted_mean(&self) -> f64 {
        let weight = |span: &Range<usize>| self.layout.split_weights[span.clone()].iter().sum::<f64>().min(f64::MAX);
        let weights: Vec<f64> = self.folds().iter().map(weight).collect();
        // Only a scorer that ignores weights can give values when no held-out row has any.
        if weights.iter().all(|&weight| weight == 0.0) {
            self.mean()
        } else {
            stats::weighted_mean(&self.values, &weights)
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

    /// Whether each value comes from the rows of several folds together.
    pub fn is_pooled(&self) -> bool {
        self.aggregation.is_pooled
    }

    /// Whether they are from a search that was stopped before any candidate had its full trial.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether a search chose a candidate for these scores, which makes them optimistic.
    pub fn is_selected(&self) -> bool {
        self.is_selected
    }

    pub(crate) fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    pub(crate) fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    /// Says that the values are those of these spans alone, since the rest are unfinished.
    pub(super) fn on_only(self, spans: Vec<Range<usize>>) -> Self {
        Self { aggregation: Arc::new(Aggregation { is_pooled: self.is_pooled(), spans }), ..self.partial() }
    }

    /// If the splits go forward in time, the most test sides that one row is in.
    pub(crate) fn overlap_in_time(&self) -> Option<usize> {
        self.layout.overlap_in_time
    }

    /// The metric's value for some held-out targets against each other, if it scores labels. On the same
    /// splits, another value means other targets.
    pub(crate) fn targets_probe(&self) -> Option<f64> {
        self.targets_probe
    }

    /// The spread of the folds. That of pooled repeats is far smaller, and would pass for a standard error.
    pub(crate) fn fold_std(&self) -> Option<f64> {
        self.std().filter(|_| !self.is_pooled())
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
        let spread = self.fold_std().map(|std| format!("sd {}, ", shown(std))).unwrap_or_default();
        let (used, all) = (self.aggregation.splits(), self.test_sizes().len());
        let folds = counted(all, "fold");
        let count = match self.values.len() {
            _ if self.is_partial => format!("stopped after {used} of {folds}"),
            _ if used < all => format!("defined on {used} of {folds}"),
            repeats if self.is_pooled() && repeats > 1 => format!("{repeats} repeats, {folds} in all"),
            _ => folds,
        };
        write!(f, "{} {} ({spread}{count})", self.title(), shown(self.mean()))
    }
}
