//! Evenly spaced values between two ends.

use super::Grid;
use super::list::ensure_few_enough;
use crate::error::{Result, ensure};

/// `count` values from `low` to `high`, both included exactly, with equal differences.
///
/// Use it in [`grid!`](crate::grid), or as a search's candidates. The search reports ends that are
/// reversed or not finite, and a `count` too small to reach both.
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(linspace(0.0, 1.0, 5).into_candidates()?, [0.0, 0.25, 0.5, 0.75, 1.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub fn linspace(low: f64, high: f64, count: usize) -> Grid<f64> {
    Grid(Interval { low, high, logarithmic: false }.spaced(count).map_err(|error| error.at("linspace")))
}

/// `count` values from `low` to `high`, both included exactly, with equal ratios.
///
/// The ends are **values, not exponents**, as in NumPy's `geomspace`. The search reports an end
/// that is not positive, and all that it does for [`linspace`].
///
/// ```
/// # use foldwise::prelude::*;
/// assert_eq!(logspace(0.1, 100.0, 4).into_candidates()?, [0.1, 1.0, 10.0, 100.0]);
/// assert!(logspace(-3.0, 3.0, 7).into_candidates().is_err());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[doc(alias = "geomspace")]
pub fn logspace(low: f64, high: f64, count: usize) -> Grid<f64> {
    Grid(Interval { low, high, logarithmic: true }.spaced(count).map_err(|error| error.at("logspace")))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) logarithmic: bool,
}

impl Interval {
    /// Refuses bad ends. They may be equal only if `one_point` is wanted.
    pub(crate) fn check(self, one_point: bool) -> Result<()> {
        let Self { low, high, logarithmic } = self;
        ensure!(
            low.is_finite() && high.is_finite(),
            InvalidSetting,
            "the range is from {low:?} to {high:?}; give finite ends"
        );
        ensure!(
            !logarithmic || (low > 0.0 && high > 0.0),
            InvalidSetting,
            "the range is from {low:?} to {high:?}, but a log scale needs positive ends; give values such as \
             1e-3, not exponents"
        );
        ensure!(
            low < high || (low == high && one_point),
            InvalidSetting,
            "the range from {low:?} to {high:?} is empty or reversed; put the low end first"
        );
        Ok(())
    }

    /// The value that is `part` out of `whole` of the way along.
    pub(crate) fn at(self, part: f64, whole: f64) -> f64 {
        let between = |low: f64, high: f64| match (low * (whole - part) + high * part) / whole {
            // Dividing last keeps round values round, but can overflow.
            value if value.is_finite() => value,
            _ => low * (1.0 - part / whole) + high * (part / whole),
        };
        let Self { low, high, logarithmic } = self;
        let value = if logarithmic { 10f64.powf(between(low.log10(), high.log10())) } else { between(low, high) };
        value.clamp(low, high)
    }

    /// The share of the way along at which a value lies.
    #[cfg(feature = "models")]
    pub(crate) fn position_of(self, value: f64) -> f64 {
        // Halved, so that no difference overflows.
        let [low, high, value] =
            [self.low, self.high, value].map(|it| if self.logarithmic { it.ln() } else { it / 2.0 });
        if low < high { (value - low) / (high - low) } else { 0.5 }
    }

    fn spaced(self, count: usize) -> Result<Vec<f64>> {
        self.check(count == 1)?;
        ensure_few_enough(count)?;
        ensure!(
            count >= 2 || self.low == self.high,
            InvalidSetting,
            "count = {count} cannot reach both {:?} and {:?}; ask for at least 2 values",
            self.low,
            self.high
        );
        let value = |step: usize| match step {
            0 => self.low,
            _ if step == count - 1 => self.high,
            _ => self.at(step as f64, (count - 1) as f64),
        };
        Ok((0..count).map(value).collect())
    }
}
