//! Ordering candidates by their mean score.

use crate::metrics::Goal;
use crate::stats;

/// Scores this close, relative to the largest fold score, differ only by rounding and are tied.
const TIE: f64 = 8.0 * f64::EPSILON;

/// How far rounding may have moved these scores, or their mean.
pub(super) fn rounding(values: &[f64]) -> f64 {
    TIE * stats::largest_magnitude(values)
}

/// Takes candidates with their fold scores, and gives each with its rank, best first. Tied
/// candidates share a rank, and come in the order of their indices.
pub(crate) fn ranked<V: AsRef<[f64]>>(all: impl IntoIterator<Item = (usize, V)>, goal: Goal) -> Vec<(usize, usize)> {
    let summary = |(index, values): (usize, V)| {
        let values = values.as_ref();
        (index, goal.merit(stats::mean(values)), rounding(values))
    };
    let listed: Vec<(usize, f64, f64)> = all.into_iter().map(summary).collect();
    let order = stats::order_of(listed.len(), &|a, b| listed[b].1.total_cmp(&listed[a].1));
    let scored: Vec<_> = order.iter().map(|&position| listed[position]).collect();
    let mut ranks = Vec::with_capacity(scored.len());
    let mut leader = 0;
    for (position, &(index, merit, slack)) in scored.iter().enumerate() {
        if scored[leader].1 - merit > slack.max(scored[leader].2) {
            leader = position;
        }
        ranks.push((leader + 1, index));
    }
    ranks.sort_unstable();
    ranks.into_iter().map(|(rank, index)| (index, rank)).collect()
}
