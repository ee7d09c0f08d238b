//! Turning the trials' losses into values that a Gaussian process can fit.

use super::domain::Point;
use super::process::Sample;
use crate::order::order_of;
use crate::stats::{self, sorted_quantile};

/// The process is fitted to no more trials than this, so that a proposal's cost stops growing.
const MOST_MODELLED: usize = 300;

/// Gaps to the best loss are measured by this quantile of them. It is high, so that it does not shrink as
/// trials gather at one optimum. In that unit, the model tells apart gaps from `NARROWEST` to `WIDEST`.
const TYPICAL: f64 = 0.65;
const NARROWEST: f64 = 0.02;
const WIDEST: f64 = 100.0;

pub(super) struct Outcome {
    pub(super) point: Point,
    /// `None` if the candidate failed.
    pub(super) loss: Option<f64>,
    /// The standard error that comes of folds which were not run.
    pub(super) error: f64,
}

/// The log of each loss's gap to the best, best first. That spreads out the good and tames the very bad.
/// Gaps well below `noise` count as none, and a failure as the worst. `None` if all are alike.
pub(super) fn sample_of(outcomes: &[&Outcome], noise: f64) -> Option<Sample> {
    let best = outcomes.iter().filter_map(|outcome| outcome.loss).reduce(f64::min)?;
    // Halved, so that no difference overflows.
    let gaps: Vec<f64> =
        outcomes.iter().map(|it| it.loss.map_or(f64::INFINITY, |loss| loss / 2.0 - best / 2.0)).collect();
    let order = order_of(gaps.len(), &|a, b| gaps[a].total_cmp(&gaps[b]));
    let above: Vec<f64> = order.iter().map(|&trial| gaps[trial]).filter(|gap| *gap > 0.0 && gap.is_finite()).collect();
    let unit = if above.is_empty() { 1.0 } else { sorted_quantile(&above, TYPICAL) };
    let worst = above.last().map_or(1.0, |gap| (gap / unit).min(WIDEST));
    let offset = (noise / 2.0 / unit).clamp(NARROWEST, 1.0);

    let mut sample = Sample::default();
    for trial in modelled(&order) {
        let shifted = (gaps[trial] / unit).min(worst) + offset;
        sample.points.push(outcomes[trial].point.clone());
        sample.values.push(shifted.ln());
        sample.variances.push((outcomes[trial].error / 2.0 / unit / shifted).min(1.0).powi(2));
    }
    let mean = stats::mean(&sample.values);
    let deviation = stats::sample_std(&sample.values).filter(|_| gaps.iter().any(|&gap| gap > 0.0))?;
    sample.values.iter_mut().for_each(|value| *value = (*value - mean) / deviation);
    sample.variances.iter_mut().for_each(|variance| *variance /= deviation * deviation);
    Some(sample)
}

/// Of many trials, a third are the best, a third the latest, and the rest are spread over the ranks.
fn modelled(order: &[usize]) -> Vec<usize> {
    let (count, third) = (order.len(), MOST_MODELLED / 3);
    let stride = count.saturating_sub(2 * third).div_ceil(third).max(1);
    let is_kept =
        |rank: usize| rank < third || order[rank] + third >= count || (count - 1 - rank).is_multiple_of(stride);
    (0..count).filter(|&rank| is_kept(rank)).map(|rank| order[rank]).collect()
}
