//! A join with a sparse branch is sparse.

use ndarray::Array2;
use sprs::CsMat;

use crate::data::{Real, SparseRows, by_rows};
use crate::preprocess::{Beside, BranchOutput};

/// A matrix whose rows are quick to read.
trait Side: BranchOutput {
    fn stored(&self) -> usize;

    /// Writes a row's values, with its columns starting at `first`.
    fn write_row(&self, row: usize, first: usize, output: &mut SparseRows);
}

impl<F: Real> Side for Array2<F> {
    fn stored(&self) -> usize {
        self.iter().filter(|value| !value.is_zero()).count()
    }

    #[inline]
    fn write_row(&self, row: usize, first: usize, output: &mut SparseRows) {
        for column in 0..self.ncols() {
            let value = self[[row, column]].widen();
            if value != 0.0 {
                output.push(first + column, value);
            }
        }
    }
}

impl Side for CsMat<f64> {
    fn stored(&self) -> usize {
        self.nnz()
    }

    #[inline]
    fn write_row(&self, row: usize, first: usize, output: &mut SparseRows) {
        let places = self.indptr().outer_inds_sz(row);
        for (column, &value) in self.indices()[places.clone()].iter().zip(&self.data()[places]) {
            output.push(first + column, value);
        }
    }
}

fn side_by_side(left: &impl Side, right: &impl Side) -> CsMat<f64> {
    let mut joined = SparseRows::new(left.n_rows(), left.stored() + right.stored());
    for row in 0..left.n_rows() {
        left.write_row(row, 0, &mut joined);
        right.write_row(row, left.width(), &mut joined);
        joined.end_row();
    }
    joined.finish(left.width() + right.width())
}

impl BranchOutput for CsMat<f64> {
    fn width(&self) -> usize {
        self.cols()
    }

    fn without_columns(rows: usize) -> Self {
        Self::zero((rows, 0))
    }
}

impl Beside<Self> for CsMat<f64> {
    type Joined = Self;

    fn beside(&self, right: &Self) -> Self {
        side_by_side(&*by_rows(self), &*by_rows(right))
    }
}

impl<F: Real> Beside<Array2<F>> for CsMat<f64> {
    type Joined = Self;

    fn beside(&self, right: &Array2<F>) -> Self {
        side_by_side(&*by_rows(self), right)
    }
}

impl<F: Real> Beside<CsMat<f64>> for Array2<F> {
    type Joined = CsMat<f64>;

    fn beside(&self, right: &CsMat<f64>) -> CsMat<f64> {
        side_by_side(self, &*by_rows(right))
    }
}
