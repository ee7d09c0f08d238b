//! What a bootstrap found, and its three intervals.

use std::fmt;

use statrs::distribution::{ContinuousCDF, Normal};

use crate::error::{Result, ensure};
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level, normal_margin, percent};
use crate::inference::p_value::tail_shares;
use crate::stats::{mean, sample_std, sorted_quantile, t_margin};
use crate::text::{counted, number};

/// A statistic's values over the draws of a [`bootstrap`](super::bootstrap()).
///
/// Draws of a few groups or blocks vary too little. With G of them, each interval is therefore
/// stretched about the estimate, by √(G / (G − 1)) and by Student's margin over the normal one.
#[derive(Debug, Clone)]
pub struct BootstrapDistribution {
    pub(super) estimate: f64,
    /// At least two.
    pub(super) sorted: Vec<f64>,
    pub(super) left_out: usize,
    pub(super) acceleration: Result<f64>,
    pub(super) sample: String,
    /// The number of groups or blocks, which is at least 2.
    pub(super) bundles: Option<usize>,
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

    /// How many draws failed or had no finite value, and so are not among the [`values`](Self::values).
    pub fn left_out(&self) -> usize {
        self.left_out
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
    /// a bound beyond the draws, unless several share the outermost value, as they do for a minimum.
    pub fn bca(&self, level: f64) -> Result<ConfidenceInterval> {
        self.middle(level)?;
        let (normal, acceleration) = (Normal::standard(), self.acceleration.clone()?);
        // Draws that tie with the estimate count as half below it.
        let [at_most, at_least] = tail_shares(self.estimate, &self.sorted, true);
        let shift = normal.inverse_cdf((at_most + (1.0 - at_least)) / 2.0);
        let ends = [-1.0, 1.0].map(|sign| shift + sign * normal_margin(level));
        ensure!(
            shift.is_finite() && ends.iter().all(|end| acceleration * end < 1.0),
            Undefined,
            "the draws are too biased or skewed for BCa to correct; use `percentile`"
        );
        let [low, high] = ends.map(|end| normal.cdf(shift + end / (1.0 - acceleration * end)));
        // Where the outermost draws tie, more draws would find nothing further out.
        let (sorted, last, step) = (&self.sorted, self.sorted.len() - 1, 1.0 / self.sorted.len() as f64);
        let low = if sorted[0] == sorted[1] { low.max(step) } else { low };
        let high = if sorted[last] == sorted[last - 1] { high.min(1.0 - step) } else { high };
        self.interval(self.quantiles([low, high], level)?, level, "BCa")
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
        let stretch = |count: f64| (count / (count - 1.0)).sqrt() * t_margin(count - 1.0, level) / normal_margin(level);
        let stretch = self.bundles.map(|count| stretch(count as f64).max(1.0));
        let bounds =
            stretch.map_or(bounds, |stretch| bounds.map(|end| self.estimate + stretch * (end - self.estimate)));
        let (subject, covers) = ("statistic".into(), "the statistic's value in the population".into());
        let caption = Caption { subject, method: format!("{kind} bootstrap, {}", self.drawn()), covers, fits: 0 };
        ConfidenceInterval::new(self.estimate, bounds, level, caption)
    }

    /// `999 draws of 20 rows`.
    fn drawn(&self) -> String {
        let failed =
            if self.left_out == 0 { String::new() } else { format!(", {} left out as undefined", self.left_out) };
        format!("{} draws of {}{failed}", self.sorted.len() + self.left_out, self.sample)
    }
}

impl fmt::Display for BootstrapDistribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [estimate, error, bias] = [self.estimate, self.standard_error(), self.bias()].map(number);
        write!(f, "{estimate} (standard error {error}, bias {bias}; {})", self.drawn())
    }
}
