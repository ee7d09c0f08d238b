//! Medians and quantiles of finite values.

/// The `share` quantile of at least one ascending value, interpolated as NumPy does by default.
pub(crate) fn sorted_quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if low == high { low } else { low * (1.0 - position.fract()) + high * position.fract() }
}

/// `(value, weight)` pairs by value and then by weight, so that sums over them do not depend on row order.
pub(crate) fn sorted_pairs(mut pairs: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    sort_pairs(&mut pairs);
    pairs
}

fn sort_pairs(pairs: &mut [(f64, f64)]) {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
}

/// Pairs that stand as [`sorted_pairs`] has them near each of these ascending quartiles of the weight. Where the weights
/// are equal, those places are known, and the rest need no sorting.
pub(crate) fn ordered_about(mut pairs: Vec<(f64, f64)>, shares: &[f64]) -> Vec<(f64, f64)> {
    /// A quantile is read from two neighbours, each within a place or two of its share of the count.
    const REACH: usize = 3;
    if pairs.len() < 64 * REACH || pairs.iter().any(|pair| pair.1 != pairs[0].1) {
        return sorted_pairs(pairs);
    }
    let (by_value, mut settled) = (|a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0), 0);
    for share in shares {
        let start = (share * pairs.len() as f64) as usize - REACH;
        // Each selection leaves the smaller values before its place.
        pairs[settled..].select_nth_unstable_by(start + 2 * REACH - settled, by_value);
        pairs[settled..start + 2 * REACH].select_nth_unstable_by(start - settled, by_value);
        sort_pairs(&mut pairs[start..start + 2 * REACH]);
        settled = start + 2 * REACH + 1;
    }
    pairs
}

/// The median of `(value, weight)` pairs: that of the values repeated by their weights. `None` if
/// none has weight.
pub(crate) fn weighted_median(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let pairs = ordered_about(pairs.into_iter().filter(|pair| pair.1 > 0.0).collect(), &[0.5]);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_in_order_about_each_quartile() {
        for count in 190..260 {
            let pairs: Vec<(f64, f64)> = (0..count).map(|index| ((index * 7919 % 251) as f64, 0.1)).collect();
            let (ordered, sorted) = (ordered_about(pairs.clone(), &[0.25, 0.5, 0.75]), sorted_pairs(pairs));
            for place in [count / 4, count / 2, 3 * count / 4] {
                assert_eq!(ordered[place - 2..=place + 2], sorted[place - 2..=place + 2]);
            }
        }
    }
}
