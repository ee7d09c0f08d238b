//! Nadeau and Bengio's corrected t, for scores from splits whose training rows overlap.

use super::{mean, sample_std, t_p_value};

/// The mean of some fold scores or paired differences, with its corrected standard error.
#[derive(Debug, Clone)]
pub(crate) struct CorrectedT {
    pub(crate) mean: f64,
    pub(crate) standard_error: f64,
    degrees: f64,
}

impl CorrectedT {
    /// `test_to_train` is a split's test rows over its training rows; 0 gives the plain t.
    /// `None` for fewer than two values.
    pub(crate) fn new(values: &[f64], test_to_train: f64) -> Option<Self> {
        let count = values.len() as f64;
        let standard_error = sample_std(values)? * (1.0 / count + test_to_train).sqrt();
        Some(Self { mean: mean(values), standard_error, degrees: count - 1.0 })
    }

    /// With no spread, 0 if the mean is 0 and infinite otherwise.
    pub(crate) fn t(&self) -> f64 {
        if self.mean == 0.0 { 0.0 } else { self.mean / self.standard_error }
    }

    /// Two-sided, against a mean of 0.
    pub(crate) fn p_value(&self) -> f64 {
        t_p_value(self.degrees, self.t())
    }
}
