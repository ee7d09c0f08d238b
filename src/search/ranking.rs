//! Comparing candidates by their fold scores.

use crate::metrics::Goal;
use crate::order::sorted_by;
use crate::stats::{self, CorrectedT};

/// Scores this close, relative to the largest fold score, differ only by rounding and are tied.
const TIE: f64 = 8.0 * f64::EPSILON;

/// How far rounding may have moved these scores, or their mean.
pub(super) fn rounding(values: &[f64]) -> f64 {
    TIE * stats::largest_magnitude(values)
}

/// Takes candidates with their fold scores, and gives each with its rank, best first. Tied
/// candidates share a rank, and come in the order of their indices.
pub(crate) fn ranked<V: AsRef<[f64]>>(all: impl IntoIterator<Item = (usize, V)>, goal: Goal) -> Vec<(usize, usize)> {
    let mut listed = Vec::new();
    for (index, values) in all {
        listed.push(summary(index, values.as_ref(), goal));
    }
    ranks_of(&listed)
}

fn summary(index: usize, values: &[f64], goal: Goal) -> (usize, f64, f64) {
    (index, goal.merit(stats::mean(values)), rounding(values))
}

/// Each candidate is its index, its merit and its rounding.
fn ranks_of(listed: &[(usize, f64, f64)]) -> Vec<(usize, usize)> {
    let scored = sorted_by(listed, &|a, b| b.1.total_cmp(&a.1));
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

/// One-sided, against the hypothesis that the candidate is as good as the leader.
pub(super) fn p_value(candidate: &[f64], leader: &[f64], goal: Goal) -> f64 {
    // Halved, so that no difference overflows.
    let gaps: Vec<f64> = leader.iter().zip(candidate).map(|(lead, own)| goal.merit(lead / 2.0 - own / 2.0)).collect();
    let noise = rounding(candidate).max(rounding(leader)) / 2.0;
    match CorrectedT::new(&gaps, 0.0).filter(|test| test.mean > noise) {
        None => 1.0,
        // Scores that count rows often differ by one row twice running, which is no certainty.
        Some(test) if test.standard_error <= noise => 0.5f64.powf(gaps.len() as f64),
        Some(test) => test.p_value() / 2.0,
    }
}
