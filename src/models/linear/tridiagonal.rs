//! A symmetric matrix in a basis that makes it tridiagonal. Adding to its diagonal keeps it so, and each such
//! system is then solved in linear time. Finding the basis takes under half as long as finding eigenvectors.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::tridiag;
use faer::linalg::householder;
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::{Conj, MatMut, Par};

use crate::models::algebra::Matrix;

pub(super) struct Tridiagonal {
    /// Orthonormal columns.
    pub(super) basis: Matrix,
    diagonal: Vec<f64>,
    /// The entry before each of the diagonal's, of which the first is 0.
    beside: Vec<f64>,
}

/// One row of `L D Lᵀ`, in which `L` has a unit diagonal.
#[derive(Clone, Copy)]
pub(super) struct Pivot {
    /// The entry of `L` before the diagonal.
    pub(super) link: f64,
    pub(super) value: f64,
}

impl Tridiagonal {
    /// The matrix is not empty.
    pub(super) fn new(mut matrix: Matrix) -> Self {
        let size = matrix.nrows();
        let block = recommended_block_size::<f64>(size, size);
        let (mut reflections, mut basis) = (Matrix::zeros(block, size - 1), Matrix::identity(size, size));
        if size > 1 {
            let mut memory =
                MemBuffer::new(tridiag::tridiag_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
            let stack = MemStack::new(&mut memory);
            tridiag::tridiag_in_place(matrix.as_mut(), reflections.as_mut(), Par::Seq, stack, Default::default());
            let expand = |columns: MatMut<'_, f64>| {
                let scratch = householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>;
                householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
                    matrix.submatrix(1, 0, size - 1, size - 1),
                    reflections.as_ref(),
                    Conj::No,
                    columns,
                    Par::Seq,
                    MemStack::new(&mut MemBuffer::new(scratch(size, block, size))),
                );
            };
            let (left, right) = basis.subrows_mut(1, size - 1).split_at_col_mut(size / 2);
            rayon::join(|| expand(left), || expand(right));
        }
        let beside = (0..size).map(|row| row.checked_sub(1).map_or(0.0, |column| matrix[(row, column)])).collect();
        Self { basis, diagonal: (0..size).map(|row| matrix[(row, row)]).collect(), beside }
    }

    /// No eigenvalue exceeds it, by Gershgorin's theorem.
    pub(super) fn upper_bound(&self) -> f64 {
        let after = self.beside.iter().skip(1).chain([&0.0]);
        let sums = self
            .diagonal
            .iter()
            .zip(&self.beside)
            .zip(after)
            .map(|((on, before), after)| on + before.abs() + after.abs());
        sums.fold(0.0, f64::max)
    }

    /// The factors with `shift` added to the diagonal; `None` unless that is positive definite.
    pub(super) fn factors(&self, shift: f64) -> Option<Vec<Pivot>> {
        let mut before = 1.0;
        let pivot = |(on, beside): (&f64, &f64)| {
            let link = beside / before;
            before = on + shift - link * beside;
            (before > 0.0).then_some(Pivot { link, value: before })
        };
        self.diagonal.iter().zip(&self.beside).map(pivot).collect()
    }
}
