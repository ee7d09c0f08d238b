//! What all regression metrics share: one output of the target at a time, and the checks on it.

use crate::data::Real;
use crate::error::{Error, Result, ensure, error};
use crate::metrics::weights::Weights;
use crate::metrics::{Side, TestSides};

/// A target that regression metrics score: `f32`, `f64`, or an array of either with one number an
/// output. The score of an array is the plain mean of its outputs' scores.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Mae.compute(&[[1.0, 10.0], [2.0, 20.0]], &[[2.0, 10.0], [3.0, 30.0]])?, 3.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// Class labels are not quantities:
///
/// ```compile_fail,E0277
/// # use foldwise::prelude::*;
/// Mse.compute(&["cat"], &["dog"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "a regression metric cannot score targets of type `{Self}`",
    label = "this needs `f32`, `f64` or an array of them as the target",
    note = "for class labels, use a metric such as `Accuracy` or `F1::of(class)`",
    note = "for integer quantities, convert them: `y.iter().map(|&value| value as f64)`",
    note = "for references, as an array view yields, pass `view.to_vec()` or `view.iter().copied()`"
)]
pub trait Quantity: Copy + Send + Sync + sealed::Outputs {}

#[diagnostic::do_not_recommend]
impl<Y: Copy + Send + Sync + sealed::Outputs> Quantity for Y {}

mod sealed {
    pub trait Outputs {
        const COUNT: usize;

        fn output(&self, index: usize) -> f64;
    }
}

impl<F: Real> sealed::Outputs for F {
    const COUNT: usize = 1;

    #[inline]
    fn output(&self, _: usize) -> f64 {
        self.widen()
    }
}

impl<F: Real, const N: usize> sealed::Outputs for [F; N] {
    const COUNT: usize = N;

    #[inline]
    fn output(&self, index: usize) -> f64 {
        self[index].widen()
    }
}

/// The true and predicted values of one output. Its closures take the truth first.
pub(super) struct Output<'a, Y> {
    truth: &'a [Y],
    predicted: &'a [Y],
    weights: Weights<'a>,
    index: usize,
}

/// The mean of each output's score.
///
/// The values are searched for NaN and infinity only once `score` has failed or is not finite, which
/// saves a pass. A score that could hide one calls [`Output::ensure_finite`] itself.
#[inline]
pub(super) fn mean_over_outputs<Y: Quantity>(
    truth: &[Y],
    predicted: &[Y],
    weights: Option<&[f64]>,
    score: impl Fn(&Output<'_, Y>) -> Result<f64>,
) -> Result<f64> {
    let weights = Weights::checked(truth.len(), predicted.len(), weights)?;
    ensure!(Y::COUNT > 0, InvalidData, "the target is an empty array; give at least one output");
    let mut mean = 0.0;
    for index in 0..Y::COUNT {
        let output = Output { truth, predicted, weights, index };
        match score(&output) {
            Ok(score) if score.is_finite() => mean += score / Y::COUNT as f64,
            outcome => return Err(output.explain(outcome.err())),
        }
    }
    Ok(mean)
}

impl<Y: Quantity> Output<'_, Y> {
    #[inline]
    pub(super) fn mean(&self, term: impl Fn(f64, f64) -> f64 + Send + Sync) -> f64 {
        self.weights.mean(|rows| {
            let pairs = self.truth[rows.clone()].iter().zip(&self.predicted[rows]);
            pairs.map(|(truth, predicted)| term(truth.output(self.index), predicted.output(self.index)))
        })
    }

    /// The term and the weight of each row whose weight is not 0.
    pub(super) fn terms<T>(&self, term: impl Fn(f64, f64) -> T) -> impl Iterator<Item = (T, f64)> {
        self.weights.present().map(move |(row, weight)| {
            let (truth, predicted) = self.pair(row);
            (term(truth, predicted), weight)
        })
    }

    /// The largest magnitude of a term that is not NaN.
    pub(super) fn largest(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        self.terms(term).fold(0.0, |largest, (term, _)| term.abs().max(largest))
    }

    /// Fails on the first row whose values the `metric` is undefined for. `rule` says what it needs.
    pub(super) fn ensure_domain(&self, metric: &str, rule: &str, holds: impl Fn(f64, f64) -> bool) -> Result<()> {
        self.first_breaking(holds).map_or(Ok(()), |(row, (truth, predicted))| {
            let error = error!(Undefined, "{metric} is undefined for a true {truth} predicted as {predicted}; {rule}");
            Err(error.in_row(row))
        })
    }

    pub(super) fn ensure_finite(&self) -> Result<()> {
        let fault = self.first_breaking(|truth, predicted| truth.is_finite() && predicted.is_finite());
        fault.map_or(Ok(()), |(row, (truth, predicted))| {
            let (what, value) = if truth.is_finite() { ("prediction", predicted) } else { ("target", truth) };
            Err(error!(InvalidData, "the {what} is {value}; it must be a finite number").in_row(row))
        })
    }

    fn pair(&self, row: usize) -> (f64, f64) {
        (self.truth[row].output(self.index), self.predicted[row].output(self.index))
    }

    fn first_breaking(&self, holds: impl Fn(f64, f64) -> bool) -> Option<(usize, (f64, f64))> {
        let mut pairs = self.weights.present().map(|(row, _)| (row, self.pair(row)));
        pairs.find(|&(_, (truth, predicted))| !holds(truth, predicted))
    }

    /// Why there is no score: a value that is not finite, else the metric's own reason, else overflow.
    #[cold]
    fn explain(&self, reason: Option<Error>) -> Error {
        let overflow = || error!(InvalidData, "the score overflows; check the predictions, or rescale the target");
        let error = self.ensure_finite().err().or(reason).unwrap_or_else(overflow);
        if Y::COUNT > 1 { error.at(format!("output {}", self.index)) } else { error }
    }
}

/// Whether each side has two rows, and a truth that varies in every output that varies among all the sides.
pub(super) fn have_varied_truth<Y: Quantity>(sides: &TestSides<'_, Y>) -> Vec<bool> {
    let varies = |side: &Side<'_, Y>, index: usize| {
        let mut values = side.counted().map(|y| y.output(index));
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    let varied: Vec<usize> = (0..Y::COUNT).filter(|&index| varies(sides.held_out(), index)).collect();
    sides.each(|side| side.counted().nth(1).is_some() && varied.iter().all(|&index| varies(side, index)))
}

/// Makes a scorer from its kind, its name, and the score of one [`Output`]. Each closure is given the metric.
///
/// A `mean` is a loss averaged over rows, `rows(n)` one that is itself from `n` rows on, and
/// `explained` a share of the truth's variance.
macro_rules! regression_scorer {
    (@mean) => {
        regression_scorer!(@rules Minimize, $crate::metrics::scorer::NOT_NEGATIVE, |sides| sides.suit_a_mean());
    };
    (@rows $least:literal) => {
        regression_scorer!(@rules Minimize, $crate::metrics::scorer::NOT_NEGATIVE, |sides| sides.have_rows($least));
    };
    (@explained) => {
        regression_scorer!(@rules Maximize, f64::NEG_INFINITY..=1.0, |sides| super::output::have_varied_truth(sides));
    };
    (@rules $goal:ident, $range:expr, |$sides:ident| $holds:expr) => {
        fn goal(&self) -> $crate::metrics::Goal {
            $crate::metrics::Goal::$goal
        }

        $crate::metrics::scorer::range_and_needs!($range, |_, $sides| $holds);
    };
    (
        $metric:ty, $kind:ident $(($least:literal))?,
        |$named:pat_param| $name:expr, |$scored:pat_param, $output:ident| $score:expr
    ) => {
        impl $metric {
            #[inline(never)]
            fn on_slices<Y: $crate::metrics::Quantity>(
                &self,
                truth: &[Y],
                predicted: &[Y],
                weights: Option<&[f64]>,
            ) -> Result<f64> {
                let $scored = self;
                $crate::metrics::regression::output::mean_over_outputs(truth, predicted, weights, |$output| $score)
            }
        }

        impl<Y: $crate::metrics::Quantity> $crate::Scorer<Y> for $metric {
            fn name(&self) -> String {
                let $named = self;
                $name.into()
            }

            regression_scorer!(@$kind $($least)?);

            $crate::metrics::scorer::score_on_slices!();
        }
    };
}

pub(super) use regression_scorer;
