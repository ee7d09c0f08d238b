//! What `StandardScaler` would learn without a few rows, from sums over all of them.

use super::space::{Scale, scaled};
use super::training::Training;
use crate::stats::{Standardization, is_rounding_noise};

/// The least share of the weight, and of each column's sum of squares, that must remain. Subtraction then
/// loses four bits at most, far less than would move a tie.
const LEAST_REMAINING: f64 = 1.0 / 16.0;

/// The weighted sums of the standardised rows and of their squares, with weights that sum to 1.
pub(super) struct Totals {
    means: Vec<f64>,
    pub(super) factors: Vec<f64>,
    weight: f64,
    moments: Vec<[f64; 2]>,
}

impl Totals {
    /// `None` if a column is so near constant that splits could disagree on it, or spans the whole
    /// range of floats.
    pub(super) fn new(training: &Training<'_>) -> Option<Self> {
        let x = &training.x;
        let view = x.view();
        let whole = Standardization::fit(view, training.weights.as_deref()).ok()?;
        let factors = whole.factors();
        for (column, &factor) in view.columns().into_iter().zip(&factors) {
            let (low, high) = column.fold((f64::MAX, f64::MIN), |(low, high), x| (x.min(low), x.max(high)));
            // No subset's standard deviation exceeds half the range.
            let always_constant = is_rounding_noise::<f64>(0.51 * (high - low), low.abs().min(high.abs()));
            if !(high - low).is_finite() || (factor == 0.0 && !always_constant) {
                return None;
            }
        }
        let weight = (0..x.rows).map(|row| training.weight_of(row)).sum();
        let mut totals = Self { means: whole.means, factors, weight, moments: Vec::new() };
        totals.moments = totals.moments_of(training, 0..x.rows);
        Some(totals)
    }

    fn moments_of(&self, training: &Training<'_>, rows: impl Iterator<Item = usize>) -> Vec<[f64; 2]> {
        let mut moments = vec![[0.0; 2]; self.means.len()];
        for row in rows {
            let share = training.weight_of(row) / self.weight;
            let values = scaled(training.x.row(row), &self.means, &self.factors);
            for ([sum, squares], value) in moments.iter_mut().zip(values) {
                *sum += share * value;
                *squares += share * value * value;
            }
        }
        moments
    }

    /// `None` if the subtraction cancels, or leaves a column nearly constant.
    pub(super) fn without(&self, training: &Training<'_>, held_out: &[usize]) -> Option<Scale> {
        let left = 1.0 - held_out.iter().map(|&row| training.weight_of(row) / self.weight).sum::<f64>();
        let held = self.moments_of(training, held_out.iter().copied());
        let (mut means, mut factors) = (self.means.clone(), self.factors.clone());
        let (mut least, mut most) = (f64::INFINITY, 0.0);
        for column in (0..means.len()).filter(|&column| self.factors[column] > 0.0) {
            let ([sum, squares], [held_sum, held_squares]) = (self.moments[column], held[column]);
            let shift = (sum - held_sum) / left;
            let spread = squares - held_squares - left * shift * shift;
            let deviation = (spread / left).sqrt();
            means[column] += shift / self.factors[column];
            factors[column] /= deviation;
            let keeps_digits = left >= LEAST_REMAINING && spread >= LEAST_REMAINING * squares;
            let varies = !is_rounding_noise::<f64>(0.5 / factors[column], means[column]);
            // A scaler's factor saturates for a spread near the smallest float.
            if !(keeps_digits && varies && factors[column].max(self.factors[column]) < f64::MAX / 2.0) {
                return None;
            }
            (least, most) = (deviation.min(least), deviation.max(most));
        }
        Some(Scale { means, factors, distortion: (most / least).max(1.0) })
    }
}
