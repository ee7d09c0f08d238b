//! Medians and quantiles of finite values.

/// The `share` quantile of at least one ascending value, interpolated as NumPy does by default.
pub(crate) fn sorted_quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if low == high { low } else { low * (1.0 - position.fract()) + high * position.fract() }
}

/// `(value, weight)` pairs by value and then by weight, so that sums over them do not depend on row order.
pub(crate) fn sorted_pairs(mut pairs: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    pairs
}

/// The median of `(value, weight)` pairs: that of the values repeated by their weights. `None` if
/// none has weight.
pub(crate) fn weighted_median(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let pairs = sorted_pairs(pairs.into_iter().filter(|pair| pair.1 > 0.0).collect());
    let half = pairs.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
    // Weights of 0.1 must find the exact half as weights of 1 do.
    let slack = half * f64::EPSILON * pairs.len() as f64;
    let mut below = 0.0;
    let middle = pairs.iter().position(|pair| {
        below += pair.1;
        below >= half - slack
    })?;
    let next = pairs.get(middle + 1).filter(|_| below <= half + slack).unwrap_or(&pairs[middle]);
    Some(pairs[middle].0.midpoint(next.0))
}
