//! Whether predicted probabilities come true as often as they say.

use std::fmt::Debug;

use super::ClassScores;
use super::ranking::Step;
use crate::data::Real;
use crate::error::{Result, ensure};
use crate::metrics::sum::RunningSum;

/// How a [`CalibrationCurve`] bins the probabilities. Equal probabilities always share a bin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CalibrationBins {
    /// This many bins of equal width from 0 to 1. A probability on an edge goes to the lower bin.
    Uniform(usize),
    /// This many bins of equal weight, as nearly as ties allow. Tied rows go where their middle falls.
    Quantile(usize),
}

impl CalibrationBins {
    /// A number for the bin of a probability whose rows are centred on this quantile.
    fn bin(self, probability: f64, quantile: f64) -> f64 {
        // A few ulps of slack keep 0.7 on the edge of ten bins, however 0.7 * 10 is rounded.
        const SLACK: f64 = 4.0 * f64::EPSILON;
        match self {
            Self::Uniform(bins) => (probability * bins as f64 * (1.0 - SLACK)).ceil().max(1.0).min(bins as f64),
            Self::Quantile(bins) => {
                // An edge belongs to the bin nearer the median, so that a class's bins mirror those of the rest.
                let inward = if quantile < 0.5 - SLACK { SLACK } else { -SLACK };
                ((quantile + inward) * bins as f64).floor()
            }
        }
    }
}

/// For bins of a class's predicted probability, how often the class was true. Calibrated
/// probabilities lie on the diagonal. The bins ascend, and empty ones are left out.
///
/// ```
/// # use foldwise::prelude::*;
/// let (truth, probabilities) = ([0, 0, 0, 1], [0.125, 0.375, 0.75, 1.0]);
/// let curve = CalibrationCurve::new(&1, &truth, &probabilities, CalibrationBins::Uniform(2))?;
/// assert_eq!(curve.predicted(), [0.25, 0.875]);
/// assert_eq!(curve.observed(), [0.0, 0.5]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "ReliabilityDiagram")]
pub struct CalibrationCurve {
    predicted: Vec<f64>,
    observed: Vec<f64>,
    shares: Vec<f64>,
}

impl CalibrationCurve {
    /// The curve of `class`, from the true classes and that class's probabilities.
    ///
    /// # Errors
    /// If the lengths differ, there are no rows or no bins, or a probability is not from 0 to 1.
    pub fn new<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(
        class: &C,
        truth: &[Y],
        probabilities: &[F],
        bins: CalibrationBins,
    ) -> Result<Self> {
        Self::from_scores(&ClassScores::of_probability_slice(class, truth, probabilities, None)?, bins)
    }

    /// As [`new`](Self::new), with a weight for each row.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if the weights are invalid.
    pub fn weighted<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(
        class: &C,
        truth: &[Y],
        probabilities: &[F],
        weights: &[f64],
        bins: CalibrationBins,
    ) -> Result<Self> {
        Self::from_scores(&ClassScores::of_probability_slice(class, truth, probabilities, Some(weights))?, bins)
    }

    pub(crate) fn from_scores(probabilities: &ClassScores<'_>, bins: CalibrationBins) -> Result<Self> {
        let (CalibrationBins::Uniform(count) | CalibrationBins::Quantile(count)) = bins;
        ensure!(count > 0, InvalidSetting, "there are 0 bins; ask for at least 1");
        let ranking = probabilities.ranking();
        let (total, weight_of) =
            (ranking.positives() + ranking.negatives(), |step: &Step| step.positives + step.negatives);

        let mut steps: Vec<(f64, Step)> = ranking.steps().map(|step| (0.0, step)).collect();
        steps.reverse();
        let mut below = RunningSum::default();
        for (bin, step) in &mut steps {
            *bin = bins.bin(step.score, (below.value() + weight_of(step) / 2.0) / total);
            below.add(weight_of(step));
        }
        let point = |bin: &[(f64, Step)]| {
            let sum = |term: &dyn Fn(&Step) -> f64| RunningSum::of(bin.iter().map(|(_, step)| term(step)));
            let weight = sum(&weight_of);
            (sum(&|step| weight_of(step) * step.score) / weight, sum(&|step| step.positives) / weight, weight / total)
        };
        let (predicted, observed, shares) = steps.chunk_by(|a, b| a.0 == b.0).map(point).collect();
        Ok(Self { predicted, observed, shares })
    }

    /// Each bin's mean predicted probability.
    pub fn predicted(&self) -> &[f64] {
        &self.predicted
    }

    /// The share of each bin's rows that are of the class.
    pub fn observed(&self) -> &[f64] {
        &self.observed
    }

    /// Each bin's share of all rows. A point that rests on few of them says little.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }
}
