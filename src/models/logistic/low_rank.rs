//! Inverting a sketch through the Gram matrix of its rows, by Woodbury's identity.

use super::penalty::Penalty;
use super::products::Block;
use super::sketch::Sketch;

/// A column's diagonal counts as at least this share of its rows' squares, since the identity subtracts terms of
/// that ratio. Six digits are then left.
const LEAST_DIAGONAL: f64 = 1e-10;

/// With `S` for the scales and `C` for the rows, the inverse is `S (I - Cᵀ (r I + C Cᵀ)⁻¹ C) S / r`,
/// where `r` is the penalised diagonal's ratio to the one that the scales came from.
pub(super) struct LowRank {
    rows: Vec<f64>,
    scales: Vec<f64>,
    total_curvature: f64,
    /// The mean share of the diagonal that is not the penalty's.
    unpenalised_share: f64,
    built_for_alpha: f64,
    ratio: f64,
}

impl LowRank {
    pub(super) fn new(sketch: Sketch, penalty: &Penalty) -> Self {
        let Sketch { mut rows, diagonal, total_curvature, .. } = sketch;
        let columns = diagonal.len();
        let mut squares = vec![0.0; columns];
        for row in rows.chunks_exact(columns) {
            squares.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
        }
        let penalised = |j: usize| (diagonal[j] + penalty.strengths[j]).max(LEAST_DIAGONAL * squares[j]).max(1e-300);
        let scales: Vec<f64> = (0..columns).map(|j| penalised(j).sqrt().recip()).collect();
        for row in rows.chunks_exact_mut(columns) {
            row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
        }
        let unpenalised_share = (0..columns).map(|j| diagonal[j] / penalised(j)).sum::<f64>() / columns as f64;
        Self { rows, scales, total_curvature, unpenalised_share, built_for_alpha: penalty.alpha, ratio: 1.0 }
    }

    pub(super) fn rows(&self) -> Block<'_> {
        let columns = self.scales.len();
        Block { values: &self.rows, rows: self.rows.len() / columns, columns }
    }

    /// Gives what to add to the diagonal of the rows' Gram matrix.
    pub(super) fn set_penalty(&mut self, penalty: &Penalty) -> f64 {
        let change = if self.built_for_alpha > 0.0 { penalty.alpha / self.built_for_alpha } else { 1.0 };
        self.ratio = self.unpenalised_share + (1.0 - self.unpenalised_share) * change;
        self.ratio
    }

    /// `solve_rows` applies the inverse of that Gram matrix.
    pub(super) fn solve(&self, vector: &mut [f64], solve_rows: &dyn Fn(&mut [f64])) {
        let (columns, per_ratio) = (self.scales.len(), 1.0 / self.ratio);
        let mut intercepts = Vec::new();
        for output in vector.chunks_exact_mut(columns + 1) {
            output.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
            intercepts.push(std::mem::take(&mut output[columns]));
        }
        let mut scores = self.rows().scores(vector);
        solve_rows(&mut scores);
        scores.iter_mut().for_each(|score| *score = -*score);
        self.rows().add_gradient(&scores, vector);
        for (output, intercept) in vector.chunks_exact_mut(columns + 1).zip(intercepts) {
            output.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale * per_ratio);
            output[columns] = intercept / self.total_curvature;
        }
    }
}
