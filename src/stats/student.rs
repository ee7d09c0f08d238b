//! Student's t distribution, for any positive degrees of freedom.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of a t at least this far from 0, on either side.
pub(crate) fn t_p_value(degrees: f64, t: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees).map_or(1.0, |distribution| 2.0 * distribution.sf(t.abs()))
}

/// How many standard errors a two-sided interval reaches to each side, at a level strictly between 0 and 1.
pub(crate) fn t_margin(degrees: f64, level: f64) -> f64 {
    // Bisection, since statrs's `inverse_cdf` drifts from 100,000 degrees of freedom on.
    // Positive floats are ordered as their bits are, so it ends within 64 steps.
    let (mut low, mut high) = (0u64, 1e100f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        let is_beyond = t_p_value(degrees, f64::from_bits(middle)) <= 1.0 - level;
        *(if is_beyond { &mut high } else { &mut low }) = middle;
    }
    f64::from_bits(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_scipys_at_many_degrees_of_freedom() {
        assert!((t_margin(19_999.0, 0.95) - 1.960082611089815).abs() < 1e-8);
    }
}
