//! What the linear and the logistic models need of a sparse matrix.

use ndarray::Array2;
use sprs::CsMat;

use super::Entries;
use crate::data::{Dataset, ensure_finite_sparse, to_dense};
use crate::error::Result;
use crate::metrics::RunningSum;

/// Up to this many cells, a dense fit takes a few milliseconds at most.
const FEW_CELLS: usize = 1 << 16;

/// Whether a dense copy is small, or no larger than the matrix, in which a value and its index take two cells.
/// The dense solvers then serve, since they share work across folds.
pub(in crate::models) fn is_as_good_as_dense(x: &CsMat<f64>) -> bool {
    is_shape_as_good_as_dense(x.shape(), x.nnz())
}

pub(in crate::models) fn is_shape_as_good_as_dense((rows, columns): (usize, usize), stored: usize) -> bool {
    rows.saturating_mul(columns) <= FEW_CELLS.max(2 * stored)
}

pub(in crate::models) fn as_dense<Y>(data: &Dataset<CsMat<f64>, Y>) -> Result<Dataset<Array2<f64>, Y>> {
    Ok(data.with_features(to_dense(data.x())?)?.named(data.column_names().cloned()))
}

impl Entries for CsMat<f64> {
    type Value = f64;

    fn width(&self) -> usize {
        self.cols()
    }

    fn ensure_finite(&self) -> Result<()> {
        ensure_finite_sparse(self)
    }

    fn usual_values(&self) -> Vec<f64> {
        vec![0.0; self.cols()]
    }

    fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let (is_by_rows, starts, indices, values) = (self.is_csr(), self.indptr(), self.indices(), self.data());
        for (outer, places) in starts.iter_outer_sz().enumerate() {
            for (&inner, &value) in indices[places.clone()].iter().zip(&values[places]) {
                let (row, column) = if is_by_rows { (outer, inner) } else { (inner, outer) };
                visit(row, column, value);
            }
        }
    }
}

/// Some rows of a matrix in compressed-row form, read in place. They may repeat.
pub(in crate::models) struct SomeRows<'a> {
    pub(in crate::models) x: &'a CsMat<f64>,
    pub(in crate::models) rows: &'a [usize],
}

impl SomeRows<'_> {
    pub(in crate::models) fn is_as_good_as_dense(&self) -> bool {
        let stored = self.rows.iter().map(|&row| self.x.indptr().nnz_in_outer_sz(row)).sum();
        is_shape_as_good_as_dense((self.rows.len(), self.x.cols()), stored)
    }
}

impl Entries for SomeRows<'_> {
    type Value = f64;

    fn width(&self) -> usize {
        self.x.cols()
    }

    /// The other rows must be finite too.
    fn ensure_finite(&self) -> Result<()> {
        self.x.ensure_finite()
    }

    fn usual_values(&self) -> Vec<f64> {
        self.x.usual_values()
    }

    fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, f64)) {
        for (position, &row) in self.rows.iter().enumerate() {
            let entries = self.x.outer_view(row).expect("a split's rows are the matrix's");
            entries.iter().for_each(|(column, &value)| visit(position, column, value));
        }
    }
}

/// `level + (row - centre) · coefficients` for each row of a matrix in compressed-row form.
///
/// A row of zeros has one score, and each stored value takes its column's term out of that again. The
/// sum is compensated, so that the huge term of a column far from 0 leaves no trace.
pub(in crate::models) fn sparse_scores(x: &CsMat<f64>, centre: &[f64], coefficients: &[f64], level: f64) -> Vec<f64> {
    let mut of_zeros = RunningSum::default();
    centre.iter().zip(coefficients).for_each(|(centre, coefficient)| of_zeros.add(-centre * coefficient));
    let score = |row: sprs::CsVecView<'_, f64>| {
        let (mut absent, mut present) = (of_zeros, level);
        for (column, value) in row.iter() {
            absent.add(centre[column] * coefficients[column]);
            present += (value - centre[column]) * coefficients[column];
        }
        present + absent.value()
    };
    x.outer_iterator().map(score).collect()
}
