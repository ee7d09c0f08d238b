//! Where an observed value stands among those that chance gives.

use crate::stats::order_of;
use crate::text::number;

/// Values this close, relative to their usual size, differ only by rounding.
pub(super) const ROUNDING: f64 = 1e-12;

/// The p-value against larger values, or against smaller ones if `sign` is -1. Ties count as hits.
///
/// Random draws are joined by the observed arrangement, which a complete list already holds.
pub(super) fn tail_share(observed: f64, by_chance: &[f64], complete: bool, sign: f64) -> f64 {
    let mut sizes: Vec<f64> = by_chance.iter().map(|value| value.abs()).collect();
    let usual = *sizes.select_nth_unstable_by(by_chance.len() / 2, f64::total_cmp).1;
    let bar = sign * observed - ROUNDING * usual.max(observed.abs());
    let hits = by_chance.iter().filter(|&value| sign * value >= bar).count();
    let own = usize::from(!complete);
    (hits + own) as f64 / (by_chance.len() + own) as f64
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
