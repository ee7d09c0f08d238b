//! Bias and standard error from leaving out one row, group or block at a time.

use std::fmt;

use super::plan::Plan;
use super::settings::{Resampling, Statistic, observed};
use crate::data::Rows;
use crate::error::{Result, ensure};
use crate::inference::draws::stream;
use crate::stats::{mean, sample_std};
use crate::text::number;

/// Estimates a statistic's bias and standard error by leaving out each row, or each group, in turn.
///
/// It suits smooth statistics; for a median or another quantile, use the [`bootstrap`](super::bootstrap()).
///
/// ```
/// # use foldwise::prelude::*;
/// let result = jackknife(&vec![2.0, 4.0, 9.0], |sample| sample.iter().sum::<f64>() / sample.len() as f64)?;
/// assert_eq!(result.estimate(), 5.0);
/// assert!((result.standard_error() - (13.0f64 / 3.0).sqrt()).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two rows or groups, the rows have times, or the statistic is not finite.
pub fn jackknife<R: Rows>(rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<JackknifeEstimate> {
    Resampling::new().jackknife(rows, statistic)
}

/// What the [`jackknife`] found.
#[derive(Debug, Clone, PartialEq)]
pub struct JackknifeEstimate {
    estimate: f64,
    bias: f64,
    standard_error: f64,
    values: Vec<f64>,
    sample: String,
}

impl JackknifeEstimate {
    /// The statistic of all the rows, with no correction.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// How far the estimate is expected to lie above the truth.
    pub fn bias(&self) -> f64 {
        self.bias
    }

    /// The estimate's standard error.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The statistic without each row, group or block, one stratum after another.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

impl fmt::Display for JackknifeEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [estimate, error, bias] = [self.estimate, self.standard_error, self.bias].map(number);
        write!(f, "{estimate} (standard error {error}, bias {bias}; jackknife of {})", self.sample)
    }
}

impl Resampling {
    /// As [`jackknife`]. With [`blocks`](Self::blocks), it leaves out one block at a time.
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn jackknife<R: Rows>(&self, rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<JackknifeEstimate> {
        let plan = self.plan(rows.n_rows(), self.roles(rows)?)?;
        let estimate = observed(Ok(statistic(rows)))?;
        let strata = self.leave_each_out(rows, &plan, usize::MAX, &|sample| Ok(statistic(sample)))?;
        let bias: f64 = strata.iter().map(|values| (values.len() - 1) as f64 * (mean(values) - estimate)).sum();
        let standard_error = strata.iter().map(|values| jackknife_spread(values)).fold(0.0, f64::hypot);
        ensure!(
            bias.is_finite() && standard_error.is_finite(),
            Undefined,
            "the bias or the standard error overflows; work in larger units"
        );
        Ok(JackknifeEstimate { estimate, bias, standard_error, values: strata.concat(), sample: plan.describe() })
    }

    /// For each stratum, the statistic without each of its pieces, of which there are about `most` at most.
    pub(super) fn leave_each_out<R: Rows>(
        &self,
        rows: &R,
        plan: &Plan,
        most: usize,
        statistic: Statistic<'_, R>,
    ) -> Result<Vec<Vec<f64>>> {
        let pieces = plan.pieces(most, &mut stream(self.seed, self.draws));
        let count = pieces.counts.iter().sum();
        let pick = |piece, picked: &mut _| plan.leave_out(&pieces, piece, picked);
        let place = |piece: usize| format!("jackknife sample {} of {count}", piece + 1);
        let values =
            self.evaluate(rows, count, &pick, statistic, &|piece, value| value.map_err(|e| e.at(place(piece))))?;
        let mut values = values.into_iter();
        Ok(pieces.counts.iter().map(|&count| values.by_ref().take(count).collect()).collect())
    }
}

/// The standard error that a statistic's values without each of some equal pieces imply.
pub(in crate::inference) fn jackknife_spread(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    sample_std(values).map_or(0.0, |spread| spread * ((count - 1.0) / count.sqrt()))
}
