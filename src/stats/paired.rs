//! Nadeau and Bengio's corrected t, for scores from splits whose training rows overlap.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{mean, sample_std};

/// The mean of some fold scores or paired differences, with its corrected standard error.
#[derive(Debug, Clone)]
pub(crate) struct CorrectedT {
    pub(crate) mean: f64,
    pub(crate) standard_error: f64,
    distribution: StudentsT,
}

impl CorrectedT {
    /// `test_to_train` is a split's test rows over its training rows; 0 gives the plain t.
    /// `None` for fewer than two values.
    pub(crate) fn new(values: &[f64], test_to_train: f64) -> Option<Self> {
        let count = values.len() as f64;
        let standard_error = sample_std(values)? * (1.0 / count + test_to_train).sqrt();
        Some(Self { mean: mean(values), standard_error, distribution: StudentsT::new(0.0, 1.0, count - 1.0).ok()? })
    }

    /// With no spread, 0 if the mean is 0 and infinite otherwise.
    pub(crate) fn t(&self) -> f64 {
        if self.mean == 0.0 { 0.0 } else { self.mean / self.standard_error }
    }

    /// Two-sided, against a mean of 0.
    pub(crate) fn p_value(&self) -> f64 {
        2.0 * self.distribution.sf(self.t().abs())
    }

    /// Half the width of the two-sided interval at a level strictly between 0 and 1.
    pub(crate) fn margin(&self, level: f64) -> f64 {
        // Bisection, since statrs's `inverse_cdf` drifts from 100,000 degrees of freedom on.
        // Positive floats are ordered as their bits are, so it ends within 64 steps.
        let (mut low, mut high) = (0u64, 1e100f64.to_bits());
        while high - low > 1 {
            let middle = low.midpoint(high);
            let is_beyond = 2.0 * self.distribution.sf(f64::from_bits(middle)) <= 1.0 - level;
            *(if is_beyond { &mut high } else { &mut low }) = middle;
        }
        self.standard_error * f64::from_bits(high)
    }
}
