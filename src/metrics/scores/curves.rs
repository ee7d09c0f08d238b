//! What each threshold on a class's score would give.

use std::fmt::Debug;
use std::iter::once;

use super::ClassScores;
use crate::data::Real;
use crate::error::Result;

/// The constructors from plain slices of a curve that has `from_scores`.
macro_rules! curve_of_slices {
    () => {
        /// The curve of `class`, from the true classes and that class's scores.
        ///
        /// # Errors
        /// If the lengths differ, a score is not finite, or no row or every row is of the class.
        pub fn new<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(class: &C, truth: &[Y], scores: &[F]) -> Result<Self> {
            Self::from_scores(&ClassScores::of_slice(class, truth, scores, None)?)
        }

        /// As [`new`](Self::new), with a weight for each row.
        ///
        /// # Errors
        /// As for [`new`](Self::new), or if the weights are invalid.
        pub fn weighted<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(
            class: &C,
            truth: &[Y],
            scores: &[F],
            weights: &[f64],
        ) -> Result<Self> {
            Self::from_scores(&ClassScores::of_slice(class, truth, scores, Some(weights))?)
        }
    };
}

/// The true and false positive rates of predicting a class wherever its score is at least a threshold.
///
/// It starts at (0, 0), with an infinite threshold, and has one more point for each distinct score.
///
/// ```
/// # use foldwise::prelude::*;
/// let curve = RocCurve::new(&1, &[0, 1, 0, 1], &[0.1, 0.4, 0.4, 0.8])?;
/// assert_eq!(curve.thresholds(), [f64::INFINITY, 0.8, 0.4, 0.1]);
/// assert_eq!(curve.false_positive_rates(), [0.0, 0.0, 0.5, 1.0]);
/// assert_eq!(curve.true_positive_rates(), [0.0, 0.5, 1.0, 1.0]);
/// assert_eq!(curve.auc(), 0.875);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct RocCurve {
    thresholds: Vec<f64>,
    false_positive_rates: Vec<f64>,
    true_positive_rates: Vec<f64>,
    auc: f64,
}

impl RocCurve {
    curve_of_slices!();

    pub(crate) fn from_scores(scores: &ClassScores<'_>) -> Result<Self> {
        let ranking = scores.two_sided_ranking("the ROC curve")?;
        let (positives, negatives) = (ranking.positives(), ranking.negatives());
        let points = ranking.steps().map(|step| {
            (scores.threshold(step.score), step.false_positives / negatives, step.true_positives / positives)
        });
        let (thresholds, false_positive_rates, true_positive_rates) =
            once((f64::INFINITY, 0.0, 0.0)).chain(points).collect();
        Ok(Self { thresholds, false_positive_rates, true_positive_rates, auc: ranking.area_under_roc() })
    }

    /// Each point's threshold, in descending order. Points whose probabilities round to one number share it.
    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    /// Each point's false positive rate, from 0 up to 1.
    pub fn false_positive_rates(&self) -> &[f64] {
        &self.false_positive_rates
    }

    /// Each point's true positive rate, from 0 up to 1.
    pub fn true_positive_rates(&self) -> &[f64] {
        &self.true_positive_rates
    }

    /// The area under the curve, as [`RocAuc`](super::RocAuc) gives.
    pub fn auc(&self) -> f64 {
        self.auc
    }
}

/// The precision and recall of predicting a class wherever its score is at least a threshold.
///
/// It has one point for each distinct score, and none above them all, where precision is undefined.
///
/// ```
/// # use foldwise::prelude::*;
/// let curve = PrecisionRecallCurve::new(&1, &[1, 0, 0, 1], &[0.9, 0.5, 0.2, 0.2])?;
/// assert_eq!(curve.thresholds(), [0.9, 0.5, 0.2]);
/// assert_eq!(curve.precisions(), [1.0, 0.5, 0.5]);
/// assert_eq!(curve.recalls(), [0.5, 0.5, 1.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct PrecisionRecallCurve {
    thresholds: Vec<f64>,
    precisions: Vec<f64>,
    recalls: Vec<f64>,
    average_precision: f64,
}

impl PrecisionRecallCurve {
    curve_of_slices!();

    pub(crate) fn from_scores(scores: &ClassScores<'_>) -> Result<Self> {
        let ranking = scores.two_sided_ranking("the precision-recall curve")?;
        let (thresholds, precisions, recalls) = ranking
            .steps()
            .map(|step| (scores.threshold(step.score), step.precision(), step.true_positives / ranking.positives()))
            .collect();
        Ok(Self { thresholds, precisions, recalls, average_precision: ranking.average_precision() })
    }

    /// Each point's threshold, in descending order. Points whose probabilities round to one number share it.
    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    /// Each point's precision.
    pub fn precisions(&self) -> &[f64] {
        &self.precisions
    }

    /// Each point's recall, which rises to 1.
    pub fn recalls(&self) -> &[f64] {
        &self.recalls
    }

    /// The curve in one number, as [`AveragePrecision`](super::AveragePrecision) gives.
    pub fn average_precision(&self) -> f64 {
        self.average_precision
    }
}
