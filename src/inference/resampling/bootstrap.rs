//! The bootstrap of a statistic, and its three intervals.

use std::fmt;

use statrs::distribution::{ContinuousCDF, Normal};

use super::settings::{Resampling, Statistic, observed};
use crate::data::Rows;
use crate::error::{ErrorKind, Result, ensure};
use crate::inference::draws::stream;
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level, normal_margin, percent};
use crate::inference::p_value::tail_share;
use crate::stats::{mean, sample_std, sorted_quantile};
use crate::text::{counted, number};

/// BCa's acceleration leaves out at most about this many pieces, so that its cost does not grow
/// with the square of the rows. Its error from that is near 0.4 over this number.
const MOST_PIECES: usize = 500;

/// Evaluates a statistic on 9,999 draws, with replacement, of the rows or of whole groups.
///
/// [`Resampling`] has the options: strata, blocks for a time series, the draws and the seed.
///
/// ```
/// # use foldwise::prelude::*;
/// let waits = vec![1.0, 2.0, 2.0, 3.0, 4.0, 4.0, 6.0, 9.0, 14.0, 25.0];
/// let result = bootstrap(&waits, |sample| sample.iter().sum::<f64>() / sample.len() as f64)?;
/// let interval = result.bca(0.95)?;
/// assert!(interval.high() - 7.0 > 7.0 - interval.low());
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two rows or groups, the rows have times, or the statistic is not finite.
pub fn bootstrap<R: Rows>(rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<BootstrapDistribution> {
    Resampling::new().bootstrap(rows, statistic)
}

impl Resampling {
    /// As [`bootstrap`].
    ///
    /// # Errors
    /// The same, and if the settings do not suit the rows.
    pub fn bootstrap<R: Rows>(&self, rows: &R, statistic: impl Fn(&R) -> f64 + Sync) -> Result<BootstrapDistribution> {
        self.try_bootstrap(rows, &|sample| Ok(statistic(sample)))
    }

    pub(in crate::inference) fn try_bootstrap<R: Rows>(
        &self,
        rows: &R,
        statistic: Statistic<'_, R>,
    ) -> Result<BootstrapDistribution> {
        ensure!(self.draws >= 2, InvalidSetting, "draws = {} shows no spread; use 1,000 or more", self.draws);
        let plan = self.plan(rows.n_rows(), self.roles(rows)?)?;
        let estimate = observed(statistic(rows))?;
        let draw = |draw, picked: &mut _| plan.draw(&mut stream(self.seed, draw), picked);
        let run = self.begun()?;
        let mut sorted = run.evaluate(rows, (self.draws, "draw"), &draw, statistic)?;
        sorted.sort_unstable_by(f64::total_cmp);
        ensure!(
            (sorted[sorted.len() - 1].max(estimate) - sorted[0].min(estimate)).is_finite(),
            Undefined,
            "the spread of the statistic overflows; work in larger units"
        );
        let acceleration = match run.leave_each_out(rows, &plan, MOST_PIECES, statistic) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            left_out => left_out.map(|strata| acceleration(&strata)),
        };
        let (subject, covers) = ("statistic".into(), "the statistic's value in the population".into());
        let (sample, units) = (plan.describe(), plan.independent_units());
        Ok(BootstrapDistribution { estimate, sorted, acceleration, sample, units, subject, covers })
    }
}

/// A sixth of the skewness that the jackknife values of each stratum imply for the statistic.
fn acceleration(strata: &[Vec<f64>]) -> f64 {
    let influences = strata.iter().flat_map(|values| {
        let (centre, count) = (mean(values), values.len() as f64);
        values.iter().map(move |value| (centre - value) * ((count - 1.0) / count))
    });
    let influences: Vec<f64> = influences.collect();
    match influences.iter().copied().fold(0.0, f64::hypot) {
        0.0 => 0.0,
        norm => influences.iter().map(|influence| (influence / norm).powi(3)).sum::<f64>() / 6.0,
    }
}

/// A statistic's values over the draws of a [`bootstrap`].
#[derive(Debug, Clone)]
pub struct BootstrapDistribution {
    estimate: f64,
    /// At least two.
    sorted: Vec<f64>,
    acceleration: Result<f64>,
    sample: String,
    units: usize,
    subject: String,
    covers: String,
}

impl BootstrapDistribution {
    /// The statistic of the rows as they were given.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// The mean of the draws, less the estimate.
    pub fn bias(&self) -> f64 {
        mean(&self.sorted) - self.estimate
    }

    /// The standard deviation of the draws.
    pub fn standard_error(&self) -> f64 {
        sample_std(&self.sorted).unwrap_or(0.0)
    }

    /// The statistic of each draw, ascending.
    pub fn values(&self) -> &[f64] {
        &self.sorted
    }

    /// The middle `level` of the draws.
    ///
    /// # Errors
    /// If the level is not between 0 and 1, or there are too few draws for it: 39 at 0.95.
    pub fn percentile(&self, level: f64) -> Result<ConfidenceInterval> {
        self.interval(self.middle(level)?, level, "percentile")
    }

    /// The percentile interval, mirrored about the estimate.
    ///
    /// # Errors
    /// As for [`percentile`](Self::percentile).
    pub fn basic(&self, level: f64) -> Result<ConfidenceInterval> {
        let [low, high] = self.middle(level)?;
        self.interval([high, low].map(|bound| self.estimate - (bound - self.estimate)), level, "basic")
    }

    /// Efron's bias-corrected and accelerated interval, the best of the three for a skewed statistic.
    ///
    /// The acceleration comes from the jackknife. Past 500 rows or groups, that leaves out random
    /// pieces of several at a time.
    ///
    /// # Errors
    /// As for [`percentile`](Self::percentile); if the jackknife failed; or if the correction moves
    /// a bound beyond the draws.
    pub fn bca(&self, level: f64) -> Result<ConfidenceInterval> {
        self.middle(level)?;
        let (normal, acceleration) = (Normal::standard(), self.acceleration.clone()?);
        // Draws that tie with the estimate count as half below it.
        let [at_most, at_least] = [-1.0, 1.0].map(|sign| tail_share(self.estimate, &self.sorted, true, sign));
        let shift = normal.inverse_cdf((at_most + (1.0 - at_least)) / 2.0);
        let ends = [-1.0, 1.0].map(|sign| shift + sign * normal_margin(level));
        ensure!(
            shift.is_finite() && ends.iter().all(|end| acceleration * end < 1.0),
            Undefined,
            "the draws are too biased or skewed for BCa to correct; use `percentile`"
        );
        let shares = ends.map(|end| normal.cdf(shift + end / (1.0 - acceleration * end)));
        self.interval(self.quantiles(shares, level)?, level, "BCa")
    }

    pub(in crate::inference) fn about(self, subject: String, covers: String) -> Self {
        Self { subject, covers, ..self }
    }

    pub(in crate::inference) fn independent_units(&self) -> usize {
        self.units
    }

    fn middle(&self, level: f64) -> Result<[f64; 2]> {
        ensure_level(level)?;
        self.quantiles([0.5 - level / 2.0, 0.5 + level / 2.0], level)
    }

    fn quantiles(&self, shares: [f64; 2], level: f64) -> Result<[f64; 2]> {
        // The smallest of B draws stands for the 1 / (B + 1) quantile.
        let needed = (1.0 / shares[0].min(1.0 - shares[1]) - 1.0 - 1e-6).ceil();
        ensure!(
            self.sorted.len() as f64 >= needed,
            InvalidSetting,
            "{} cannot place the ends of this {} interval; it needs at least {needed}, or a lower level",
            counted(self.sorted.len(), "draw"),
            percent(level)
        );
        Ok(shares.map(|share| sorted_quantile(&self.sorted, share)))
    }

    fn interval(&self, bounds: [f64; 2], level: f64, kind: &str) -> Result<ConfidenceInterval> {
        let method = format!("{kind} bootstrap, {} draws of {}", self.sorted.len(), self.sample);
        let caption = Caption { subject: self.subject.clone(), method, covers: self.covers.clone(), fits: 0 };
        ConfidenceInterval::new(self.estimate, bounds, level, caption)
    }
}

impl fmt::Display for BootstrapDistribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [estimate, error, bias] = [self.estimate, self.standard_error(), self.bias()].map(number);
        write!(f, "{estimate} (standard error {error}, bias {bias}; {} draws of {})", self.sorted.len(), self.sample)
    }
}
