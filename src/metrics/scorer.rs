//! The trait behind every metric.

use std::ops::RangeInclusive;

use super::{RelativeScorer, TestSides};
use crate::data::{Predictions, Wants};
use crate::error::{Result, ensure};

/// The range of an error or a loss.
pub(super) const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=f64::INFINITY;

/// Which way a score is better. A loss keeps its sign.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Higher is better, as for accuracy.
    Maximize,
    /// Lower is better, as for an error or a loss.
    Minimize,
}

impl Goal {
    /// The score, negated if need be so that higher is better.
    pub(crate) fn merit(self, score: f64) -> f64 {
        match self {
            Self::Maximize => score,
            Self::Minimize => -score,
        }
    }
}

/// Whether a scorer takes the held-out rows of several folds together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pooling {
    /// Each fold is scored alone, and pooling on request is sound.
    Allowed,
    /// Each repeat's held-out rows are scored together, as by [`Pooled`](super::Pooled).
    Always,
    /// Pooling is refused: the metric ranks outputs, and each fold's come from another model.
    Refused,
}

/// A way to score predictions against the truth.
///
/// ```
/// # use foldwise::prelude::*;
/// /// The share of rows, by weight, that are predicted too low.
/// struct Shortfall;
///
/// impl Scorer<f64> for Shortfall {
///     fn name(&self) -> String {
///         "shortfall".into()
///     }
///     fn goal(&self) -> Goal {
///         Goal::Minimize
///     }
///     fn score(&self, truth: &[f64], predicted: &Predictions<f64>, weights: Option<&[f64]>) -> Result<f64> {
///         let predicted = predicted.labels()?;
///         let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
///         let short: f64 = (0..truth.len()).filter(|&row| predicted[row] < truth[row]).map(weight).sum();
///         Ok(short / (0..truth.len()).map(weight).sum::<f64>())
///     }
/// }
///
/// assert_eq!(Shortfall.compute(&[1.0, 2.0], &[0.0, 2.0])?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot score targets of type `{Y}`",
    note = "class labels take metrics such as `Accuracy` and `F1::of(class)`; `f32` and `f64` take `Mse` or `R2`"
)]
pub trait Scorer<Y>: Send + Sync {
    /// The name that results print. It includes any setting that changes the value.
    fn name(&self) -> String;

    /// Which way is better.
    fn goal(&self) -> Goal;

    /// Whether a score that is further toward the [`goal`](Self::goal) is always better. By default it is. One with
    /// an ideal value, such as a calibration slope, can be reported, but nothing is chosen by it.
    fn ranks(&self) -> bool {
        true
    }

    /// What it needs predicted. By default, labels.
    fn wants(&self) -> Wants {
        Wants::LABELS
    }

    /// Whether it takes several folds' rows together. By default, on request.
    fn pooling(&self) -> Pooling {
        Pooling::Allowed
    }

    /// The values that it can take, which no interval's bound leaves. By default, any.
    fn range(&self) -> RangeInclusive<f64> {
        f64::NEG_INFINITY..=f64::INFINITY
    }

    /// For each test side, whether the metric is itself there: defined, and the same quantity as on
    /// many rows. RMSE on one row is an absolute error, and balanced accuracy without a class is another average.
    ///
    /// If it is not so on every side, a run pools each repeat; where pooling is refused, it uses
    /// the sides that hold. By default a side needs two rows.
    fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
        sides.have_rows(2)
    }

    /// If it judges rows against their fold's training targets, how. Held-out rows are then scored
    /// that way, and [`score`](Self::score) is left with rows that have no training side. By default, `None`.
    fn relative(&self) -> Option<&dyn RelativeScorer<Y>> {
        None
    }

    /// The score of these rows. The fold loop turns a NaN or an infinity into an error.
    ///
    /// # Errors
    /// If the input is invalid, or the score is undefined on it.
    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64>;

    /// The score of two plain slices: the truth first.
    ///
    /// # Errors
    /// As for [`score`](Self::score).
    fn compute(&self, truth: &[Y], predicted: &[Y]) -> Result<f64>
    where
        Y: Clone,
    {
        self.score(truth, &predicted.to_vec().into(), None)
    }

    /// The score of two plain slices, with a weight for each row.
    ///
    /// # Errors
    /// As for [`score`](Self::score).
    fn compute_weighted(&self, truth: &[Y], predicted: &[Y], weights: &[f64]) -> Result<f64>
    where
        Y: Clone,
    {
        self.score(truth, &predicted.to_vec().into(), Some(weights))
    }

    /// If the unweighted score is one count of rows over another, `(hits, trials)`, from which a
    /// binomial interval follows. `None` by default, for invalid input, and if there are no trials.
    fn proportion(&self, _truth: &[Y], _predicted: &Predictions<Y>) -> Option<(usize, usize)> {
        None
    }
}

/// Refuses to choose by a scorer of which more is not always better, or always worse.
pub(crate) fn ensure_ranks<Y>(scorer: &dyn Scorer<Y>) -> Result<()> {
    ensure!(
        scorer.ranks(),
        Unsupported,
        "{} is best at an ideal value, so nothing can be ranked by it; rank by its `.distance()` or by a loss, and \
         pass it to `also_report`",
        scorer.name()
    );
    Ok(())
}

macro_rules! scorer_behind {
    ($pointer:ty) => {
        impl<Y, S: Scorer<Y> + ?Sized> Scorer<Y> for $pointer {
            fn name(&self) -> String {
                (**self).name()
            }

            fn goal(&self) -> Goal {
                (**self).goal()
            }

            fn ranks(&self) -> bool {
                (**self).ranks()
            }

            fn wants(&self) -> Wants {
                (**self).wants()
            }

            fn pooling(&self) -> Pooling {
                (**self).pooling()
            }

            fn relative(&self) -> Option<&dyn RelativeScorer<Y>> {
                (**self).relative()
            }

            fn holds_on(&self, sides: &TestSides<'_, Y>) -> Vec<bool> {
                (**self).holds_on(sides)
            }

            fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
                (**self).score(truth, predicted, weights)
            }

            fn range(&self) -> RangeInclusive<f64> {
                (**self).range()
            }

            fn proportion(&self, truth: &[Y], predicted: &Predictions<Y>) -> Option<(usize, usize)> {
                (**self).proportion(truth, predicted)
            }
        }
    };
}

scorer_behind!(&S);
scorer_behind!(Box<S>);

/// The scoring methods of a [`Scorer<Y>`] that has an inherent `on_slices(truth, predicted, weights)`.
/// Unlike the trait's defaults, they copy nothing.
macro_rules! score_on_slices {
    () => {
        #[inline]
        fn score(&self, truth: &[Y], predicted: &$crate::Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
            self.on_slices(truth, predicted.labels()?, weights)
        }

        fn compute(&self, truth: &[Y], predicted: &[Y]) -> Result<f64> {
            self.on_slices(truth, predicted, None)
        }

        fn compute_weighted(&self, truth: &[Y], predicted: &[Y], weights: &[f64]) -> Result<f64> {
            self.on_slices(truth, predicted, Some(weights))
        }
    };
}

/// The `range` and `holds_on` of a [`Scorer<Y>`].
macro_rules! range_and_needs {
    ($range:expr, |$this:pat_param, $sides:ident| $holds:expr) => {
        fn range(&self) -> std::ops::RangeInclusive<f64> {
            $range
        }

        #[inline(never)]
        fn holds_on(&self, $sides: &$crate::metrics::TestSides<'_, Y>) -> Vec<bool> {
            let $this = self;
            $holds
        }
    };
}

pub(super) use {range_and_needs, score_on_slices};
