//! The one answer of a fit whose optimum is not unique: that of least norm on standardised columns.
//!
//! Every optimum has the same scores, and uses only features whose slope equals their penalty, each
//! with one sign. The method of multipliers finds the least of them: a faint ridge penalty picks it,
//! and each round takes back what that penalty did to the scores.
//!
//! Thresholds and counts that give no origin, named or not, are choices, not tuned.

use super::{Columns, Curvature, Quadratic, Term, Tolerance};
use crate::models::vectors::{add_scaled, dot};

/// A fainter one would need fewer rounds, but the rounding of the pulls is divided by it.
const RIDGE: f64 = 1e-6;

/// A slope within this share of its penalty equals it.
const TIE: f64 = 1e-8;

/// A change of the scores, or a coefficient, that is 0.
const NEGLIGIBLE: f64 = 1e-10;

/// While a tied coefficient rests at 0, rounds can stand still at a change of about 1e-9. After the last
/// round, one of this size is accepted: a tenth of the accuracy that the guide states.
const HARMLESS: f64 = 1e-7;

const MOST_ROUNDS: usize = 8;

/// The parameters of least norm that are as good as those of `optimum`. Where columns are too nearly
/// collinear for that to converge, its own are better than a point that is no optimum.
pub(in crate::models) fn least_norm(x: &Columns, optimum: &Quadratic<'_>, penalty: &[Term]) -> Vec<f64> {
    let (found, outputs) = (&optimum.parameters, penalty.len() / x.width());
    if penalty.iter().any(|term| term.l2 > 0.0) {
        return found.clone();
    }
    let term = |(index, slope): (usize, f64)| {
        let (term, at) = (penalty[index], found[index]);
        let slack = (TIE * term.above).max(16.0 * x.rounding).min(1e-3 * term.above);
        match if at == 0.0 { -slope } else { at } {
            _ if (index + 1) % x.width() == 0 => Term::FREE,
            _ if term.is_smooth() => Term::new(0.0, RIDGE),
            _ if at == 0.0 && slope.abs() + slack < term.above => Term::HELD_AT_ZERO,
            sign if sign > 0.0 => Term { below: f64::NEG_INFINITY, above: 0.0, l2: RIDGE },
            _ => Term { below: 0.0, above: f64::INFINITY, l2: RIDGE },
        }
    };
    let ridge: Vec<Term> = optimum.gradient().into_iter().enumerate().map(term).collect();
    // Any curvature serves that is 0 for just the same changes, and an even one is best conditioned.
    let even = match outputs {
        1 => Curvature::of_one_output(&x.shares[..]),
        _ => Curvature::of_softmax(vec![1.0 / outputs as f64; outputs * x.rows()], &x.shares),
    };
    let mut start = found.clone();
    if outputs % 2 == 0 && penalty[0].selects() {
        (0..x.width() - 1).for_each(|column| shift_classes(&mut start[column..], x.width()));
    }
    let mut least = Quadratic::new(x, even, start, vec![0.0; outputs * x.rows()]);
    for round in 1..=MOST_ROUNDS {
        if least.minimize(&ridge, Tolerance { share: 0.0, least: 0.0, rounds: 100 }).is_none() {
            break;
        }
        let change = least.change_of_slopes();
        let allowed = if round < MOST_ROUNDS { NEGLIGIBLE } else { HARMLESS };
        if dot(&change, &least.moved) <= allowed * allowed {
            let cleaned = |(&new, &old): (&f64, &f64)| match new.abs() > NEGLIGIBLE {
                true => new,
                false if old.abs() > NEGLIGIBLE => 0.0,
                false => old,
            };
            return least.parameters.iter().zip(found).map(cleaned).collect();
        }
        add_scaled(&mut least.slopes, 1.0, &change);
    }
    found.clone()
}

/// With an even number of classes, a column's coefficients, which stand `width` apart, can all move
/// together until one of the middle two is 0. There is such a tie for many columns, and this settles it at once.
fn shift_classes(parameters: &mut [f64], width: usize) {
    let mut sorted: Vec<f64> = parameters.iter().step_by(width).copied().collect();
    sorted.sort_by(f64::total_cmp);
    let (mean, half) = (sorted.iter().sum::<f64>() / sorted.len() as f64, sorted.len() / 2);
    let shift = mean.max(sorted[half - 1]).min(sorted[half]);
    parameters.iter_mut().step_by(width).for_each(|parameter| *parameter -= shift);
}
