//! The training rows, centred and weighted as they are read, so that they need not be copied.

use std::ops::Range;

use faer::{Accum, MatMut};

use super::lanczos::remove_span;
use crate::models::algebra::{Matrix, View, add_lower_gram, multiply, product};

/// The rows that are multiplied by a few vectors at once. They stay in the cache between the two
/// products. Of 8, 16 and 32, this was the quickest on 1,000 to 5,000 columns.
const ROWS_A_PRODUCT: usize = 32;

/// The rows that are added to a Gram matrix at once: enough to outweigh reading and writing it. It is not tuned.
const ROWS_A_SUM: usize = 256;

/// Rows whose cross-products are the covariances. Each is a column of the matrices that this gives.
pub(super) struct Centred<'a> {
    pub(super) rows: usize,
    pub(super) write_row: &'a dyn Fn(usize, &mut [f64]),
    /// Orthonormal directions that count as taken out of the rows.
    pub(super) removed: Matrix,
}

impl Centred<'_> {
    pub(super) fn columns(&self) -> usize {
        self.removed.nrows()
    }

    pub(super) fn to_matrix(&self) -> Matrix {
        let mut all = Matrix::zeros(self.columns(), self.rows);
        self.write(0..self.rows, &mut all);
        self.remove_from(all.as_mut());
        all
    }

    pub(super) fn lower_covariance(&self) -> Matrix {
        let mut sum = Matrix::zeros(self.columns(), self.columns());
        self.for_each_part(ROWS_A_SUM, |mut part| {
            self.remove_from(part.as_mut());
            add_lower_gram(&mut sum, part.as_ref());
        });
        sum
    }

    pub(super) fn total_variance(&self) -> f64 {
        let mut sum = 0.0;
        self.for_each_part(ROWS_A_SUM, |mut part| {
            self.remove_from(part.as_mut());
            sum += part.squared_norm_l2();
        });
        sum
    }

    /// Reads the rows once.
    pub(super) fn covariance_times(&self, vectors: View<'_>) -> Matrix {
        let (mut vectors, mut image) = (vectors.to_owned(), Matrix::zeros(self.columns(), vectors.ncols()));
        self.remove_from(vectors.as_mut());
        // In this order, faer reads the rows in place.
        let across = vectors.transpose().to_owned();
        self.for_each_part(ROWS_A_PRODUCT, |part| {
            let scores = product(across.as_ref(), part.as_ref());
            multiply(image.as_mut(), Accum::Add, part.as_ref(), scores.transpose());
        });
        self.remove_from(image.as_mut());
        image
    }

    fn for_each_part(&self, size: usize, mut visit: impl FnMut(MatMut<'_, f64>)) {
        let mut part = Matrix::zeros(self.columns(), size.min(self.rows));
        for first in (0..self.rows).step_by(size) {
            let rows = first..self.rows.min(first + size);
            self.write(rows.clone(), &mut part);
            visit(part.subcols_mut(0, rows.len()));
        }
    }

    fn write(&self, rows: Range<usize>, matrix: &mut Matrix) {
        rows.enumerate().for_each(|(place, row)| (self.write_row)(row, matrix.col_as_slice_mut(place)));
    }

    /// The second pass removes the rounding of the first.
    fn remove_from(&self, mut vectors: MatMut<'_, f64>) {
        if self.removed.ncols() > 0 {
            remove_span(vectors.as_mut(), self.removed.as_ref());
            remove_span(vectors, self.removed.as_ref());
        }
    }
}
