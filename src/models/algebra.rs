//! The few routines of faer that the models and Bayesian search use, each compiled once.
//!
//! They run on one thread whatever faer's global setting, so that threads change no bit.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::qr::{col_pivoting, no_pivoting};
use faer::linalg::{evd, householder, matmul, svd, triangular_inverse, triangular_solve};
use faer::traits::RealField;
use faer::{Accum, Conj, Mat, MatMut, MatRef, Par};

pub(crate) type Matrix = Mat<f64>;
pub(crate) type View<'a> = MatRef<'a, f64>;

pub(super) fn as_column(values: &[f64]) -> View<'_> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}

pub(crate) fn product(left: View<'_>, right: View<'_>) -> Matrix {
    let mut result = Mat::zeros(left.nrows(), right.ncols());
    multiply(result.as_mut(), Accum::Replace, left, right);
    result
}

/// Writes or adds the product to `result`.
pub(crate) fn multiply<T: RealField>(result: MatMut<'_, T>, how: Accum, left: MatRef<'_, T>, right: MatRef<'_, T>) {
    matmul::matmul(result, how, left, right, T::one(), Par::Seq);
}

pub(crate) fn apply(matrix: View<'_>, vector: &[f64]) -> Vec<f64> {
    product(matrix, as_column(vector)).col_as_slice(0).to_vec()
}

/// `matrix` times its transpose, in the lower triangle. What lies above has no meaning.
pub(crate) fn lower_gram(matrix: View<'_>) -> Matrix {
    let mut result = Mat::zeros(matrix.nrows(), matrix.nrows());
    add_lower_gram(&mut result, matrix);
    result
}

/// Adds `matrix` times its transpose to the lower triangle. What lies above the diagonal has no meaning afterwards.
pub(crate) fn add_lower_gram(sum: &mut Matrix, matrix: View<'_>) {
    let size = matrix.nrows();
    // faer's tiles are 48 rows tall, and overhang a small triangle by half its area. Narrow strips took 20 to 40%
    // less time on 21 to 400 rows. Each reads the matrix again, so it must lie in the cache as faer wants it.
    if matrix.row_stride() == 1 && size <= 512 && size * matrix.ncols() <= 1 << 20 {
        let width = 8 * size.div_ceil(200).max(1);
        for start in (0..size).step_by(width) {
            let (below, width) = (matrix.subrows(start, size - start), width.min(size - start));
            let strip = sum.submatrix_mut(start, start, size - start, width);
            multiply(strip, Accum::Add, below, below.subrows(0, width).transpose());
        }
        return;
    }
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(sum.as_mut(), lower, Accum::Add, matrix, full, matrix.transpose(), full, 1.0, Par::Seq);
}

/// Copies the lower triangle to the upper.
pub(crate) fn mirrored(mut matrix: Matrix) -> Matrix {
    for column in 0..matrix.ncols() {
        for row in 0..column {
            matrix[(row, column)] = matrix[(column, row)];
        }
    }
    matrix
}

/// The Cholesky factor in the lower triangle, or `None` if the matrix is not positive definite.
pub(crate) fn cholesky(mut matrix: Matrix) -> Option<Matrix> {
    let mut memory =
        MemBuffer::new(llt::factor::cholesky_in_place_scratch::<f64>(matrix.nrows(), Par::Seq, Default::default()));
    let stack = MemStack::new(&mut memory);
    llt::factor::cholesky_in_place(matrix.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
    Some(matrix)
}

/// Turns the Cholesky factor of a matrix into that of the matrix plus `column` times its transpose.
pub(super) fn add_to_cholesky(lower: MatMut<'_, f64>, mut column: Matrix) -> Option<()> {
    llt::update::rank_r_update_clobber(lower, column.as_mut(), Diag::ones(1).as_mut()).ok()
}

/// Applies the inverse of the matrix that has this Cholesky factor.
pub(crate) fn solve_cholesky(lower: View<'_>, mut right: MatMut<'_, f64>) {
    triangular_solve::solve_lower_triangular_in_place(lower, right.as_mut(), Par::Seq);
    triangular_solve::solve_upper_triangular_in_place(lower.transpose(), right, Par::Seq);
}

pub(crate) fn solve_lower(lower: View<'_>, mut right: Matrix) -> Matrix {
    triangular_solve::solve_lower_triangular_in_place(lower, right.as_mut(), Par::Seq);
    right
}

/// The transpose of a lower triangle's inverse.
pub(super) fn inverse_transposed(lower: View<'_>) -> Matrix {
    let mut upper = Mat::zeros(lower.nrows(), lower.nrows());
    triangular_inverse::invert_lower_triangular(upper.as_mut().transpose_mut(), lower, Par::Seq);
    upper
}

/// The ascending eigenvalues of a symmetric matrix, and its eigenvectors.
pub(crate) fn eigen(matrix: View<'_>) -> Option<(Vec<f64>, Matrix)> {
    let size = matrix.nrows();
    let (mut values, mut vectors) = (Diag::zeros(size), Mat::zeros(size, size));
    let scratch =
        evd::self_adjoint_evd_scratch::<f64>(size, evd::ComputeEigenvectors::Yes, Par::Seq, Default::default());
    let mut memory = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut memory);
    evd::self_adjoint_evd(matrix, values.as_mut(), Some(vectors.as_mut()), Par::Seq, stack, Default::default()).ok()?;
    Some((values.column_vector().iter().copied().collect(), vectors))
}

/// The left singular vectors, the descending singular values and the right singular vectors.
pub(super) fn thin_svd(matrix: View<'_>) -> Option<(Matrix, Vec<f64>, Matrix)> {
    let (rows, columns) = matrix.shape();
    let (size, thin) = (rows.min(columns), svd::ComputeSvdVectors::Thin);
    let (mut left, mut values, mut right) = (Mat::zeros(rows, size), Diag::zeros(size), Mat::zeros(columns, size));
    let mut memory = MemBuffer::new(svd::svd_scratch::<f64>(rows, columns, thin, thin, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut memory);
    svd::svd(matrix, values.as_mut(), Some(left.as_mut()), Some(right.as_mut()), Par::Seq, stack, Default::default())
        .ok()?;
    Some((left, values.column_vector().iter().copied().collect(), right))
}

/// The R of a QR factorisation.
pub(super) fn triangular_factor(mut matrix: Matrix) -> Matrix {
    let (rows, columns) = matrix.shape();
    let mut reflections = reflections_for(&matrix);
    let scratch = no_pivoting::factor::qr_in_place_scratch::<f64>(
        rows,
        columns,
        reflections.nrows(),
        Par::Seq,
        Default::default(),
    );
    let mut memory = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut memory);
    no_pivoting::factor::qr_in_place(matrix.as_mut(), reflections.as_mut(), Par::Seq, stack, Default::default());
    upper_triangle(&matrix)
}

/// Q and R of a matrix that is not wide, and the order in which their product has its columns.
pub(crate) fn pivoted_qr(mut matrix: Matrix) -> (Matrix, Matrix, Vec<usize>) {
    let (rows, columns) = matrix.shape();
    let mut reflections = reflections_for(&matrix);
    let (block, mut order, mut inverse) = (reflections.nrows(), vec![0usize; columns], vec![0; columns]);
    let to_factor =
        col_pivoting::factor::qr_in_place_scratch::<usize, f64>(rows, columns, block, Par::Seq, Default::default());
    let to_expand =
        householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>(rows, block, columns);
    let mut memory = MemBuffer::new(to_factor.or(to_expand));
    let stack = MemStack::new(&mut memory);
    let (factors, blocks) = (matrix.as_mut(), reflections.as_mut());
    col_pivoting::factor::qr_in_place(factors, blocks, &mut order, &mut inverse, Par::Seq, stack, Default::default());
    let mut q = Mat::identity(rows, columns);
    householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        matrix.as_ref(),
        reflections.as_ref(),
        Conj::No,
        q.as_mut(),
        Par::Seq,
        stack,
    );
    (q, upper_triangle(&matrix), order)
}

fn reflections_for(matrix: &Matrix) -> Matrix {
    let (rows, columns) = matrix.shape();
    Mat::zeros(no_pivoting::factor::recommended_block_size::<f64>(rows, columns), rows.min(columns))
}

fn upper_triangle(matrix: &Matrix) -> Matrix {
    let (rows, columns) = matrix.shape();
    tabulate(rows.min(columns), columns, |row, column| if row <= column { matrix[(row, column)] } else { 0.0 })
}

/// The matrix of `entry(row, column)`.
pub(crate) fn tabulate(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut matrix = Mat::zeros(rows, columns);
    for column in 0..columns {
        for (row, value) in matrix.col_as_slice_mut(column).iter_mut().enumerate() {
            *value = entry(row, column);
        }
    }
    matrix
}

pub(super) fn stacked(top: View<'_>, bottom: View<'_>) -> Matrix {
    let entry = |i: usize, j: usize| i.checked_sub(top.nrows()).map_or_else(|| top[(i, j)], |i| bottom[(i, j)]);
    tabulate(top.nrows() + bottom.nrows(), top.ncols(), entry)
}
