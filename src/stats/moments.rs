//! Means and spreads of a few finite values, safe from overflow and underflow.

/// A power of two near `magnitude`, whose reciprocal is finite too. Dividing by it is exact.
pub(crate) fn binary_unit(magnitude: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    f64::from_bits(magnitude.clamp(f64::MIN_POSITIVE, f64::MAX / 4.0).to_bits() & EXPONENT)
}

/// The largest absolute value, or 0 if there is none.
pub(crate) fn largest_magnitude<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

fn unit_of(values: &[f64]) -> f64 {
    binary_unit(largest_magnitude(values))
}

/// The mean of at least one value. Equal values have exactly that value as their mean.
pub(crate) fn mean(values: &[f64]) -> f64 {
    mean_by(values, |_| 1.0)
}

/// The weights must have a positive sum.
pub(crate) fn weighted_mean(values: &[f64], weights: &[f64]) -> f64 {
    let unit = unit_of(weights);
    mean_by(values, |index| weights[index] / unit)
}

fn mean_by(values: &[f64], weight: impl Fn(usize) -> f64) -> f64 {
    let unit = unit_of(values);
    let total: f64 = (0..values.len()).map(&weight).sum();
    let about = |centre: f64| {
        let terms = values.iter().enumerate().map(|(index, value)| weight(index) * (value / unit - centre));
        centre + terms.sum::<f64>() / total
    };
    // The second pass takes back the first one's rounding.
    about(about(0.0)) * unit
}

/// The standard deviation with `n - 1`; `None` for fewer than two values.
pub(crate) fn sample_std(values: &[f64]) -> Option<f64> {
    (values.len() > 1).then(|| {
        let (unit, centre) = (unit_of(values), mean(values));
        let squares: f64 = values.iter().map(|value| (value / unit - centre / unit).powi(2)).sum();
        (squares / (values.len() - 1) as f64).sqrt() * unit
    })
}
