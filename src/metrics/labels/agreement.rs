//! Scores of how well the predicted classes agree with the true ones, over all classes at once.

use std::ops::Range;

use super::{ClassCounts, ConfusionMatrix};
use crate::data::{Label, Predictions};
use crate::error::{Result, ensure};
use crate::metrics::scorer::{range_and_needs, score_on_slices};
use crate::metrics::sum::{RunningSum, pairwise};
use crate::metrics::weights::Weights;
use crate::metrics::zero_division::offer_zero_division;
use crate::metrics::{Goal, Scorer, ZeroDivision};

const MORE_CLASSES: &str = "score rows of several classes, as stratified splits give";

/// The share of rows whose class is predicted right.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Accuracy.compute(&["a", "b", "b", "c"], &["a", "b", "c", "c"])?, 0.75);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Accuracy;

impl Accuracy {
    #[inline(never)]
    fn on_slices<Y: Label>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
        let weights = Weights::checked(truth.len(), predicted.len(), weights)?;
        if !weights.are_given() {
            let of_block = |rows: Range<usize>| hits(&truth[rows.clone()], &predicted[rows]) as f64;
            return Ok(pairwise(0..truth.len(), &of_block) / weights.total());
        }
        Ok(weights.share_where(&|row| truth[row] == predicted[row]))
    }
}

fn hits<Y: Label>(truth: &[Y], predicted: &[Y]) -> usize {
    truth.iter().zip(predicted).filter(|(y, p)| y == p).count()
}

impl<Y: Label> Scorer<Y> for Accuracy {
    fn name(&self) -> String {
        "accuracy".into()
    }

    fn goal(&self) -> Goal {
        Goal::Maximize
    }

    range_and_needs!(0.0..=1.0, |_, sides| sides.suit_a_mean());

    score_on_slices!();

    #[inline(never)]
    fn proportion(&self, truth: &[Y], predicted: &Predictions<Y>) -> Option<(usize, usize)> {
        let predicted = predicted.labels().ok()?;
        Weights::checked(truth.len(), predicted.len(), None).ok()?;
        Some((hits(truth, predicted), truth.len()))
    }
}

/// Makes a scorer, to be maximised, from its least value, a name and a score of every class's counts.
/// Each closure is given the metric.
macro_rules! counts_scorer {
    ($metric:ty, $least:literal, |$named:pat_param| $name:expr, |$scored:pat_param, $classes:ident| $score:expr) => {
        impl $metric {
            #[inline(never)]
            fn on_slices<Y: Label>(&self, truth: &[Y], predicted: &[Y], weights: Option<&[f64]>) -> Result<f64> {
                let ($scored, $classes) =
                    (self, &ConfusionMatrix::of_single_labels(truth, predicted, weights)?.scaled_counts());
                $score
            }
        }

        impl<Y: Label> Scorer<Y> for $metric {
            fn name(&self) -> String {
                let $named = self;
                $name.into()
            }

            fn goal(&self) -> Goal {
                Goal::Maximize
            }

            range_and_needs!($least..=1.0, |_, sides| sides.have_every_class());

            score_on_slices!();
        }
    };
}

/// The mean recall of the classes that are true in the scored rows, so that a rare one counts in full.
///
/// It is undefined on rows of one class, where it would be plain accuracy under another name.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(BalancedAccuracy.compute(&[0, 0, 0, 1], &[0, 0, 0, 0])?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct BalancedAccuracy;

counts_scorer!(BalancedAccuracy, 0.0, |_| "balanced accuracy", |_, classes| balanced_accuracy(classes));

fn balanced_accuracy(classes: &[ClassCounts]) -> Result<f64> {
    let recalls: Vec<f64> = classes.iter().filter_map(|class| class.recall().ok()).collect();
    ensure!(
        recalls.len() > 1,
        Undefined,
        "balanced accuracy is undefined, since every row is of one class; {MORE_CLASSES}"
    );
    Ok(crate::stats::mean(&recalls))
}

/// The Matthews correlation of true and predicted classes: 1 is perfect, and 0 is chance.
///
/// It is undefined if the truth or the predictions are all of one class.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(Mcc.compute(&[0, 0, 1, 1], &[1, 1, 0, 0])?, -1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "matthews_corrcoef")]
pub struct Mcc;

counts_scorer!(Mcc, -1.0, |_| "MCC", |_, classes| matthews(classes));
counts_scorer!(ZeroDivision<Mcc>, -1.0, |this| this.full_name::<Y>(), |this, classes| {
    this.or_stand_in(matthews(classes))
});

fn matthews(classes: &[ClassCounts]) -> Result<f64> {
    // The covariance and the variances of the one-hot columns, summed over the classes.
    let covariance = sum(classes, |c| c.true_positives * c.true_negatives - c.false_positives * c.false_negatives);
    let of_truth = sum(classes, |class| class.support() * class.negatives());
    let of_predictions = sum(classes, |class| class.predicted_positives() * class.predicted_negatives());
    ensure!(of_truth > 0.0, Undefined, "MCC is undefined, since every row is of one class; {MORE_CLASSES}");
    ensure!(
        of_predictions > 0.0,
        Undefined,
        "MCC is undefined, since every row is predicted as one class; count that as chance with \
         `Mcc.zero_division(0.0)`"
    );
    // Equal variances skip the roots, so that perfect predictions give exactly 1.
    let spread = if of_truth == of_predictions { of_truth } else { of_truth.sqrt() * of_predictions.sqrt() };
    Ok((covariance / spread).clamp(-1.0, 1.0))
}

/// Cohen's kappa: 1 less the share of rows predicted wrong over the share that chance would get wrong.
///
/// It is undefined if the truth and the predictions are all of the same class.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(CohenKappa.compute(&[0, 0, 1, 1], &[0, 1, 1, 1])?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CohenKappa;

counts_scorer!(CohenKappa, -1.0, |_| "Cohen's kappa", |_, classes| kappa(classes));
counts_scorer!(ZeroDivision<CohenKappa>, -1.0, |this| this.full_name::<Y>(), |this, classes| {
    this.or_stand_in(kappa(classes))
});

fn kappa(classes: &[ClassCounts]) -> Result<f64> {
    let wrong = sum(classes, |class| class.false_negatives) * sum(classes, ClassCounts::support);
    let wrong_by_chance = sum(classes, |class| class.support() * class.predicted_negatives());
    ensure!(
        wrong_by_chance > 0.0,
        Undefined,
        "Cohen's kappa is undefined, since every row is of one class and predicted so; {MORE_CLASSES}"
    );
    Ok(1.0 - wrong / wrong_by_chance)
}

fn sum(classes: &[ClassCounts], term: impl Fn(&ClassCounts) -> f64) -> f64 {
    RunningSum::of(classes.iter().map(term))
}

offer_zero_division!(Mcc, CohenKappa);
