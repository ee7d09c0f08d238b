//! The leading eigenvectors of a Gram matrix, by block Lanczos iteration with full reorthogonalisation.
//!
//! No step depends on how many vectors are wanted, so asking for more changes no bit of the first.

use faer::{Accum, MatMut};

use crate::models::algebra::{Matrix, View, eigen, multiply, pivoted_qr, product, tabulate};
use crate::random::Random;

/// The vectors that are multiplied at once. On 3,000 × 3,000, this was a tenth quicker than 4 and as quick as 16.
const BLOCK: usize = 8;

/// A vector has converged when its residual is under this share of the largest eigenvalue. It is 45
/// roundings, which is little more than a full decomposition leaves.
const TOLERANCE: f64 = 1e-14;

/// Eigenvalues that differ by less than this share may be copies of one. It is far above the `1e-10`
/// to which the least that are used are known.
const TIE: f64 = 1e-7;

pub(super) struct Eigenpairs {
    /// Descending.
    pub(super) values: Vec<f64>,
    pub(super) vectors: Matrix,
}

/// It ends when it cannot vouch for the next eigenvalue, or when its basis is full.
pub(super) struct Lanczos<'a> {
    multiply: &'a dyn Fn(View<'_>) -> Matrix,
    most_vectors: usize,
    /// Orthonormal. The last block has yet to be multiplied.
    basis: Matrix,
    /// The Gram matrix in that basis is block tridiagonal. These are its blocks on and below the diagonal.
    blocks: Vec<[Matrix; 2]>,
    given: usize,
    /// Copies of the last eigenvalue given may remain, which only a new start would find.
    may_skip_copies: bool,
    random: Random,
}

impl<'a> Lanczos<'a> {
    /// For the matrix of this `size` that `multiply` applies. `most_vectors` is at most half of that.
    pub(super) fn new(
        size: usize,
        most_vectors: usize,
        multiply: &'a dyn Fn(View<'_>) -> Matrix,
        random: Random,
    ) -> Self {
        let basis = Matrix::zeros(size, 0);
        Self { multiply, most_vectors, basis, blocks: Vec::new(), given: 0, may_skip_copies: false, random }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.basis.ncols() >= self.most_vectors
    }

    fn step(&mut self) {
        let size = self.basis.nrows();
        if self.basis.ncols() == 0 {
            self.extend(Matrix::zeros(size, BLOCK), 1.0);
        }
        let start = self.basis.ncols() - BLOCK;
        let image = (self.multiply)(self.basis.subcols(start, BLOCK));
        self.extend(image.clone(), f64::EPSILON * image.norm_l2() / (size as f64).sqrt());
        let part = |start: usize| product(self.basis.subcols(start, BLOCK).transpose(), image.as_ref());
        self.blocks.push([part(start), part(start + BLOCK)]);
    }

    /// Adds what is new in `block` to the basis. `noise` on its entries gives it something new even
    /// where the basis holds all of it.
    fn extend(&mut self, mut block: Matrix, noise: f64) {
        for column in block.col_iter_mut() {
            column.iter_mut().for_each(|entry| *entry += noise * (self.random.uniform() - 0.5));
        }
        // A pass that takes little from orthonormal columns leaves only rounding. That is usually the second.
        for pass in 0..4 {
            let taken = remove_span(block.as_mut(), self.basis.as_ref());
            block = pivoted_qr(block).0;
            if pass > 0 && taken < 0.5 {
                break;
            }
        }
        append(&mut self.basis, block.as_ref());
    }

    /// The pairs after those given, up to the first that has not converged or is tied with one that has not.
    fn converged(&mut self) -> Option<Eigenpairs> {
        let size = self.blocks.len() * BLOCK;
        let entry = |row: usize, column: usize| {
            let block =
                (row / BLOCK).checked_sub(column / BLOCK).and_then(|below| self.blocks[column / BLOCK].get(below));
            block.map_or(0.0, |block| block[(row % BLOCK, column % BLOCK)])
        };
        let Eigenpairs { values, vectors } = Eigenpairs::of(tabulate(size, size, entry).as_ref())?;
        let residuals = product(self.blocks.last()?[1].as_ref(), vectors.subrows(size - BLOCK, BLOCK));
        let (first, limit) = (self.given, TOLERANCE * values[0]);
        let are_tied = |a: &f64, b: &f64| a - b <= TIE * a;
        // A copy that shows late has mixed with the vectors that were given.
        self.may_skip_copies = first > 0 && are_tied(&values[first - 1], &values[first]);
        for tied in values[first..].chunk_by(are_tied) {
            if self.may_skip_copies || (self.given..).take(tied.len()).any(|i| residuals.col(i).norm_l2() > limit) {
                break;
            }
            self.given += tied.len();
            // The basis holds no more copies of an eigenvalue than a block has columns.
            self.may_skip_copies = tied.len() >= BLOCK;
        }
        let vectors = product(self.basis.subcols(0, size), vectors.subcols(first, self.given - first));
        Some(Eigenpairs { values: values[first..self.given].to_vec(), vectors })
    }
}

impl Iterator for Lanczos<'_> {
    type Item = Eigenpairs;

    fn next(&mut self) -> Option<Eigenpairs> {
        if self.is_spent() || self.may_skip_copies {
            return None;
        }
        // Looking costs the cube of the basis, so it is done each time that has grown by an eighth.
        (0..=self.blocks.len() / 8).for_each(|_| self.step());
        self.converged()
    }
}

impl Eigenpairs {
    /// All those of the symmetric matrix with this lower triangle.
    pub(super) fn of(lower: View<'_>) -> Option<Self> {
        let (mut values, vectors) = eigen(lower)?;
        values.reverse();
        Some(Self { values, vectors: vectors.reverse_cols().to_owned() })
    }
}

/// Takes from each column its part in the span of the orthonormal `basis`, and gives the norm of those parts.
pub(super) fn remove_span(mut columns: MatMut<'_, f64>, basis: View<'_>) -> f64 {
    let parts = -product(basis.transpose(), columns.as_ref());
    multiply(columns.as_mut(), Accum::Add, basis, parts.as_ref());
    parts.norm_l2()
}

pub(super) fn append(matrix: &mut Matrix, columns: View<'_>) {
    let (rows, start) = matrix.shape();
    matrix.reserve(rows, (start + columns.ncols()).next_power_of_two());
    matrix.resize_with(rows, start + columns.ncols(), |row, column| columns[(row, column - start)]);
}
