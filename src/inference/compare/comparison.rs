//! The difference between two scores, however it was found.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Result, ensure};
use crate::inference::interval::{Caption, ConfidenceInterval, ensure_level};
use crate::inference::p_value::{ROUNDING, shown};
use crate::inference::standard_error::StandardError;
use crate::text::number;

/// A larger t comes from rounding alone, as of predictions in `f32`.
const LARGEST_T: f64 = 1e5;

/// The difference between two models' scores, from [`compare_estimators`](crate::inference::compare_estimators),
/// [`compare`](super::compare()) or [`compare_verdicts`](crate::inference::compare_verdicts).
#[derive(Debug, Clone)]
pub struct Comparison {
    difference: f64,
    error: StandardError,
    /// The most by which two values of the metric can differ.
    widest: f64,
    caption: Caption,
}

impl Comparison {
    /// The caption's subject names the metric.
    pub(in crate::inference) fn new([first, second]: [f64; 2], error: StandardError, caption: Caption) -> Result<Self> {
        // A t has no scale, so it would take rounding for a real difference, or for a real spread.
        let rounding = ROUNDING * first.abs().max(second.abs());
        let difference = if (first - second).abs() <= rounding { 0.0 } else { first - second };
        ensure!(
            difference.is_finite() && error.value.is_finite(),
            Undefined,
            "the difference or its spread overflows; work in larger units"
        );
        ensure!(
            difference == 0.0 || error.value > rounding.max(difference.abs() / LARGEST_T),
            Undefined,
            "the scores differ by {} everywhere, so there is no spread to judge that by; use other folds or more rows",
            number(difference)
        );
        let caption = Caption { subject: format!("difference in {}", caption.subject), ..caption };
        Ok(Self { difference, error, widest: f64::INFINITY, caption })
    }

    /// Keeps the bounds to what a metric with this range allows.
    pub(in crate::inference) fn within(self, range: &RangeInclusive<f64>) -> Self {
        Self { widest: (range.end() - range.start()).max(self.difference.abs()), ..self }
    }

    pub(super) fn subject(&self) -> &str {
        &self.caption.subject
    }

    /// The first model's score less the second's. For a loss, negative favours the first.
    pub fn difference(&self) -> f64 {
        self.difference
    }

    /// The difference's standard error.
    pub fn standard_error(&self) -> f64 {
        self.error.value
    }

    /// The difference over its standard error.
    pub fn t(&self) -> f64 {
        self.error.t(self.difference)
    }

    /// The two-sided p-value, against no difference.
    pub fn p_value(&self) -> f64 {
        self.error.p_value(self.difference)
    }

    /// The difference's confidence interval. It holds 0 if the p-value is above 1 − `level`, and only then.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn interval(&self, level: f64) -> Result<ConfidenceInterval> {
        ensure_level(level)?;
        let bounds = self.error.plain_bounds(self.difference, level).map(|end| end.clamp(-self.widest, self.widest));
        ConfidenceInterval::new(self.difference, bounds, level, self.caption.clone())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval(0.95) {
            Ok(interval) => interval.fmt(f)?,
            Err(error) => error.fmt(f)?,
        }
        write!(f, "\n  t = {}, two-sided {}", number(self.t()), shown(self.p_value()))
    }
}
