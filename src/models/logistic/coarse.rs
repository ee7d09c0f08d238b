//! The rows in `f32`, for passes that take half the time while the optimum is still far off.

use std::ops::Range;

use faer::{Accum, MatMut, MatRef};

use super::products::{Block, sum};
use crate::models::algebra::multiply;
use crate::models::vectors::vectorized;
use crate::pages::in_huge_pages;

/// Smaller values become 0, since products that underflow are slow. Its square is still a normal `f32`.
const NEGLIGIBLE: f64 = 1e-18;

fn narrow(values: &[f64], narrowed: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            for (slot, &value) in narrowed.iter_mut().zip(values) {
                *slot = if value.abs() < NEGLIGIBLE { 0.0 } else { value } as f32;
            }
        },
    );
}

pub(super) struct Coarse {
    values: Vec<f32>,
    columns: usize,
}

impl Coarse {
    pub(super) fn new(x: Block<'_>) -> Self {
        let mut values = in_huge_pages(vec![0.0; x.values.len()]);
        narrow(x.values, &mut values);
        Self { values, columns: x.columns }
    }

    /// The gradient over these blocks of rows. `to_residuals` replaces a block's scores by its residuals.
    pub(super) fn gradient(
        &self,
        parameters: &[f64],
        blocks: impl Iterator<Item = Range<usize>>,
        mut to_residuals: impl FnMut(Range<usize>, &mut [f64]),
    ) -> Vec<f64> {
        let (columns, width) = (self.columns, self.columns + 1);
        let outputs = parameters.len() / width;
        let mut narrowed = vec![0.0; parameters.len()];
        narrow(parameters, &mut narrowed);
        let coefficients = MatRef::from_column_major_slice(&narrowed, width, outputs).subrows(0, columns);
        let (mut gradient, mut by_row, mut scores) = (vec![0.0; parameters.len()], Vec::new(), Vec::new());
        for block in blocks {
            let rows = block.len();
            let x =
                MatRef::from_row_major_slice(&self.values[block.start * columns..block.end * columns], rows, columns);
            by_row.resize(rows * outputs, 0.0);
            multiply(MatMut::from_column_major_slice_mut(&mut by_row, rows, outputs), Accum::Replace, x, coefficients);

            scores.clear();
            for (products, output) in by_row.chunks_exact(rows).zip(parameters.chunks_exact(width)) {
                scores.extend(products.iter().map(|&product| f64::from(product) + output[columns]));
            }
            to_residuals(block, &mut scores);
            narrow(&scores, &mut by_row);

            let sums = MatMut::from_column_major_slice_mut(&mut gradient, width, outputs).subrows_mut(0, columns);
            multiply(sums, Accum::Add, x.transpose(), MatRef::from_column_major_slice(&by_row, rows, outputs));
            for (output, residuals) in gradient.chunks_exact_mut(width).zip(scores.chunks_exact(rows)) {
                output[columns] += sum(residuals) as f32;
            }
        }
        gradient.into_iter().map(f64::from).collect()
    }
}
