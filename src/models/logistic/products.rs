//! Products of a block of rows with the parameters, and with residuals.

use std::ops::Range;

use faer::{Accum, MatMut, MatRef};

use super::kernels::{add_rows, multiply_rows};
use crate::models::algebra::multiply;

/// With more outputs than this, a matrix product beats one pass an output. With 8, five classes were 19% slower;
/// with 0, two classes were 34% slower.
const FEW_OUTPUTS: usize = 4;

/// Consecutive rows of a row-major matrix. Scores and residuals are held one output after another.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) values: &'a [f64],
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<'a> Block<'a> {
    #[inline]
    pub(super) fn part(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.columns..rows.end * self.columns], rows: rows.len(), ..self }
    }

    #[inline]
    pub(super) fn row(self, row: usize) -> &'a [f64] {
        self.part(row..row + 1).values
    }

    pub(super) fn matrix(self) -> MatRef<'a, f64> {
        MatRef::from_row_major_slice(self.values, self.rows, self.columns)
    }

    /// Every row's score for every output.
    pub(super) fn scores(self, parameters: &[f64]) -> Vec<f64> {
        let mut scores = vec![0.0; self.rows * (parameters.len() / (self.columns + 1))];
        if self.rows > 0 {
            self.write_scores(parameters, &mut scores);
        }
        scores
    }

    /// There must be a row.
    pub(super) fn write_scores(self, parameters: &[f64], scores: &mut [f64]) {
        let (columns, outputs) = (self.columns, scores.len() / self.rows);
        if outputs > FEW_OUTPUTS {
            let coefficients = MatRef::from_column_major_slice(parameters, columns + 1, outputs).subrows(0, columns);
            let scores = MatMut::from_column_major_slice_mut(scores, self.rows, outputs);
            multiply(scores, Accum::Replace, self.matrix(), coefficients);
        }
        for (output, scores) in parameters.chunks_exact(columns + 1).zip(scores.chunks_exact_mut(self.rows)) {
            if outputs <= FEW_OUTPUTS {
                multiply_rows(self.values, &output[..columns], scores);
            }
            let intercept = output[columns];
            scores.iter_mut().for_each(|score| *score += intercept);
        }
    }

    /// Adds each output's sum of rows times residuals. The intercept's column is all ones.
    pub(super) fn add_gradient(self, residuals: &[f64], gradient: &mut [f64]) {
        let (columns, outputs) = (self.columns, residuals.len() / self.rows);
        if outputs > FEW_OUTPUTS {
            let sums = MatMut::from_column_major_slice_mut(gradient, columns + 1, outputs).subrows_mut(0, columns);
            let residuals = MatRef::from_column_major_slice(residuals, self.rows, outputs);
            multiply(sums, Accum::Add, self.matrix().transpose(), residuals);
        }
        for (output, residuals) in gradient.chunks_exact_mut(columns + 1).zip(residuals.chunks_exact(self.rows)) {
            if outputs <= FEW_OUTPUTS {
                add_rows(self.values, residuals, &mut output[..columns]);
            }
            output[columns] += sum(residuals);
        }
    }
}

pub(super) fn sum(values: &[f64]) -> f64 {
    ndarray::aview1(values).sum()
}

/// `start + factor × step`.
pub(super) fn moved(start: &[f64], factor: f64, step: &[f64]) -> Vec<f64> {
    start.iter().zip(step).map(|(start, step)| start + factor * step).collect()
}
