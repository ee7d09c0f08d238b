//! From scores to probabilities, and to the loss and its derivatives.
//!
//! A probability near 1 is never subtracted from 1: under a weak penalty, the optimum is decided
//! by how far short of 1 it falls.

use super::kernels::exp_of_negative;
use super::products::sum;
use crate::models::vectors::vectorized;

/// The most rows that one call of [`to_residuals`] takes. Its buffers then take 10 KB of the stack at most.
pub(super) const MOST_ROWS: usize = 256;

/// Each class's probability, one class after another, from scores held one output after another.
pub(super) fn probabilities(mut scores: Vec<f64>, outputs: usize) -> Vec<f64> {
    let rows = scores.len() / outputs;
    if outputs == 1 {
        scores.splice(0..0, std::iter::repeat_n(0.0, rows));
    }
    let (mut largest, mut totals) = (vec![0.0; rows], vec![0.0; rows]);
    vectorized(
        #[inline(always)]
        || exponentiate(&mut scores, &mut largest),
    );
    for class in scores.chunks_exact(rows.max(1)) {
        totals.iter_mut().zip(class).for_each(|(total, value)| *total += value);
    }
    for class in scores.chunks_exact_mut(rows.max(1)) {
        class.iter_mut().zip(&totals).for_each(|(value, total)| *value /= total);
    }
    scores
}

/// Finds each row's largest score, and replaces each score by `exp(score - largest)`.
#[inline(always)]
fn exponentiate(scores: &mut [f64], largest: &mut [f64]) {
    let rows = largest.len().max(1);
    largest.fill(f64::MIN);
    for class in scores.chunks_exact(rows) {
        for (largest, &score) in largest.iter_mut().zip(class) {
            *largest = if score > *largest { score } else { *largest };
        }
    }
    for class in scores.chunks_exact_mut(rows) {
        for (score, largest) in class.iter_mut().zip(&*largest) {
            *score = exp_of_negative(*score - largest);
        }
    }
}

/// What is summed over the rows, apart from the gradient.
#[derive(Clone)]
pub(super) struct Sums {
    /// `None` if it is not wanted, which saves a logarithm a row.
    pub(super) loss: Option<f64>,
    /// The loss's second derivative in each output's intercept.
    pub(super) curvatures: Vec<f64>,
}

/// Replaces each score by the weighted loss's derivative in it, and adds to `sums`.
pub(super) fn to_residuals(scores: &mut [f64], codes: &[usize], weights: &[f64], sums: &mut Sums) {
    vectorized(
        #[inline(always)]
        || match sums.curvatures.len() {
            1 => two_classes(scores, codes, weights, sums),
            _ => many_classes(scores, codes, weights, sums),
        },
    );
}

#[inline(always)]
fn two_classes(scores: &mut [f64], codes: &[usize], weights: &[f64], sums: &mut Sums) {
    let sign = |code: usize| if code == 1 { 1.0 } else { -1.0 };
    let (mut odds, mut curvatures) = ([0.0; MOST_ROWS], [0.0; MOST_ROWS]);
    let rows = scores.len();
    let (odds, curvatures) = (&mut odds[..rows], &mut curvatures[..rows]);
    let (codes, weights) = (&codes[..rows], &weights[..rows]);
    for row in 0..rows {
        odds[row] = exp_of_negative(-scores[row].abs());
    }
    if let Some(loss) = &mut sums.loss {
        for row in 0..rows {
            *loss += weights[row] * ((-sign(codes[row]) * scores[row]).max(0.0) + odds[row].ln_1p());
        }
    }
    for row in 0..rows {
        let likelier = 1.0 / (1.0 + odds[row]);
        let rarer = odds[row] * likelier;
        let wrong = if sign(codes[row]) * scores[row] > 0.0 { rarer } else { likelier };
        scores[row] = -sign(codes[row]) * weights[row] * wrong;
        curvatures[row] = weights[row] * likelier * rarer;
    }
    sums.curvatures[0] += sum(curvatures);
}

#[inline(always)]
fn many_classes(scores: &mut [f64], codes: &[usize], weights: &[f64], sums: &mut Sums) {
    let rows = codes.len();
    let mut room = [[0.0; MOST_ROWS]; 5];
    let [own_scores, largest, others, per_total, curvatures] = room.each_mut().map(|values| &mut values[..rows]);
    let weights = &weights[..rows];
    for row in 0..rows {
        own_scores[row] = scores[codes[row] * rows + row];
    }
    exponentiate(scores, largest);
    for row in 0..rows {
        per_total[row] = std::mem::take(&mut scores[codes[row] * rows + row]);
    }
    for class in scores.chunks_exact(rows) {
        for row in 0..rows {
            others[row] += class[row];
        }
    }
    for row in 0..rows {
        let own = per_total[row];
        if let Some(loss) = &mut sums.loss {
            *loss += weights[row] * (largest[row] - own_scores[row] + (own - 1.0 + others[row]).ln_1p());
        }
        per_total[row] = 1.0 / (own + others[row]);
        scores[codes[row] * rows + row] = -others[row];
    }
    for (class, curvature) in scores.chunks_exact_mut(rows).zip(&mut sums.curvatures) {
        for row in 0..rows {
            let residual = class[row] * per_total[row];
            class[row] = weights[row] * residual;
            curvatures[row] = class[row].abs() * (1.0 - residual.abs());
        }
        *curvature += sum(curvatures).max(0.0);
    }
}
