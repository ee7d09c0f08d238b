//! Where an observed value stands among those that chance gives.

use crate::order::order_of;
use crate::text::number;

/// Values this close, relative to their usual size, differ only by rounding.
pub(super) const ROUNDING: f64 = 1e-12;

/// Values this close, relative to their spread, tie. It allows for data whose offset is 100,000 times its spread.
const CLOSE: f64 = 1e-10;

/// Coarser rounding shows as at least this many clumps of values, whose inner gaps are at most this
/// part of any gap between them. Tenths near 1,000 in `f32` come to a 130th. Two outliers make up to 4 clumps.
const FEWEST_CLUMPS: usize = 5;
const INNER_GAP: f64 = 1.0 / 32.0;

/// The p-values against smaller values and against larger ones. Ties count as hits.
///
/// Random draws are joined by the observed arrangement, which a `complete` list already holds.
pub(super) fn tail_shares(observed: f64, by_chance: &[f64], complete: bool) -> [f64; 2] {
    let slack = rounding(observed, by_chance);
    [-1.0, 1.0].map(|sign| {
        let hits = by_chance.iter().filter(|&value| sign * value >= sign * observed - slack).count();
        let own = usize::from(!complete);
        (hits + own) as f64 / (by_chance.len() + own) as f64
    })
}

/// How far apart two values of a statistic may be that would be equal but for rounding.
///
/// That depends on the size and type of the data, which a statistic hides. But data with few digits
/// gives a statistic few true values, and rounding scatters each into a tight clump.
fn rounding(observed: f64, by_chance: &[f64]) -> f64 {
    let mut values: Vec<f64> = by_chance.iter().chain([&observed]).copied().filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let count = values.len();
    let Some(middle) = values.get(count / 2) else { return 0.0 };
    let half_spread = values[count * 3 / 4] / 2.0 - values[count / 4] / 2.0;
    let size = if observed.is_finite() { observed.abs().max(middle.abs()) } else { 0.0 };
    let least = (ROUNDING * size).max(2.0 * CLOSE * half_spread);

    let mut gaps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    let inner = &gaps[..gaps.len().saturating_sub(FEWEST_CLUMPS - 2)];
    let is_edge = |pair: &&[f64]| pair[0] <= INNER_GAP * pair[1].min(half_spread);
    // Unless values often repeat exactly, the data has too many digits for ties.
    match inner.windows(2).rfind(is_edge).filter(|_| gaps.len() < count / 2) {
        Some(pair) => least.max(pair[0] / INNER_GAP / 4.0),
        None => least,
    }
}

/// Holm's adjustment: rejecting each p-value that is then below a level keeps the chance of any
/// false rejection below that level.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let order = order_of(p_values.len(), &|a, b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![0.0; order.len()], 0.0);
    for (rank, &index) in order.iter().enumerate() {
        highest = (p_values[index] * (order.len() - rank) as f64).clamp(highest, 1.0);
        adjusted[index] = highest;
    }
    adjusted
}

/// `p = 0.042`.
pub(super) fn shown(p_value: f64) -> String {
    format!("p = {}", number(p_value))
}
