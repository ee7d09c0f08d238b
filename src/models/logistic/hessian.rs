//! A Hessian of the loss, kept so that it can be factorised again for another penalty.

use faer::{Mat, MatMut, MatRef};

use super::kernels::add_rows;
use super::low_rank::LowRank;
use super::penalty::Penalty;
use super::problem::Problem;
use super::products::sum;
use super::sketch::Sketch;
use crate::models::algebra::{add_lower_gram, cholesky, lower_gram, solve_cholesky};
use crate::models::vectors::{add_scaled, dot, vectorized};

/// Rows scaled and multiplied at a time. Flat on 50 to 1,000 columns.
const GRAM_ROWS: usize = 256;

/// The least share of the diagonal that is added to it, so that a singular matrix has a factor. It is about 50
/// roundings.
const LEAST_DAMPING: f64 = 1e-14;

pub(super) struct Hessian {
    /// The mean of the rows, weighted by curvature. About it the intercept is orthogonal to every
    /// column, however far outliers have pulled the plain mean.
    centre: Vec<f64>,
    /// The lower triangle of a Gram matrix: of the parameters, or of `low_rank`'s rows.
    gram: Mat<f64>,
    low_rank: Option<LowRank>,
    /// The Cholesky factor, with the penalty.
    factor: Option<Mat<f64>>,
}

impl Hessian {
    /// Of one output, given each row's weighted second derivative.
    pub(super) fn of_one_output(problem: &Problem, curvatures: &[f64], penalty: &Penalty) -> Self {
        if problem.rows() <= problem.columns {
            return Self::of_sketch(Sketch::whole(problem, curvatures), penalty);
        }
        let centre = weighted_centre(problem, curvatures);
        let roots: Vec<f64> = curvatures.iter().map(|curvature| curvature.sqrt()).collect();
        Self { gram: gram(problem, &centre, &roots), centre, low_rank: None, factor: None }
    }

    pub(super) fn of_sketch(sketch: Sketch, penalty: &Penalty) -> Self {
        let (centre, low_rank) = (sketch.centre.clone(), LowRank::new(sketch, penalty));
        Self { centre, gram: lower_gram(low_rank.rows().matrix()), low_rank: Some(low_rank), factor: None }
    }

    /// Of all the classes together. `curvatures` has each row's total.
    pub(super) fn of_all_classes(problem: &Problem, mut probabilities: Vec<f64>, curvatures: &[f64]) -> Self {
        let (centre, width) = (weighted_centre(problem, curvatures), problem.width());
        probabilities.iter_mut().zip(problem.weights.iter().cycle()).for_each(|(p, weight)| *p *= weight.sqrt());
        let mut gram = gram(problem, &centre, &probabilities);
        // Classes k and l meet with curvature -p_k p_l, and p_k (1 - p_k) is the sum of those products.
        for class in 0..problem.outputs {
            gram.as_mut().submatrix_mut(class * width, class * width, width, width).fill(0.0);
        }
        for later in (0..problem.outputs).map(|class| class * width) {
            for earlier in (0..later).step_by(width) {
                for (i, j) in (0..width).flat_map(|j| (0..width).map(move |i| (i, j))) {
                    let product = gram[(later + i, earlier + j)];
                    gram[(later + i, earlier + j)] = -product;
                    gram[(later + i, later + j)] += product;
                    gram[(earlier + i, earlier + j)] += product;
                }
            }
        }
        Self { centre, gram, low_rank: None, factor: None }
    }

    /// Factorises the Hessian plus this penalty.
    pub(super) fn set_penalty(&mut self, penalty: &Penalty) {
        self.factor = None;
        let added = match &mut self.low_rank {
            None => penalty.strengths.clone(),
            Some(low_rank) => vec![low_rank.set_penalty(penalty)],
        };
        let mut damping = LEAST_DAMPING;
        while self.factor.is_none() && damping < 1.0 {
            let mut damped = self.gram.clone();
            for (index, added) in (0..damped.nrows()).zip(added.iter().cycle()) {
                damped[(index, index)] = damped[(index, index)] * (1.0 + damping) + added + f64::MIN_POSITIVE;
            }
            self.factor = cholesky(damped);
            damping *= 10.0;
        }
    }

    /// The least pivot of the factorisation, or 0 if there is none.
    pub(super) fn least_pivot(&self) -> f64 {
        let least = |factor: &Mat<f64>| (0..self.gram.nrows()).map(|i| factor[(i, i)]).fold(f64::MAX, f64::min);
        self.factor.as_ref().map_or(0.0, least).powi(2)
    }

    /// Applies the inverse to the parameters of one or more outputs, or nothing if there is no factor.
    pub(super) fn solve(&self, vector: &mut [f64]) {
        let Some(factor) = &self.factor else { return };
        let columns = self.centre.len();
        for output in vector.chunks_exact_mut(columns + 1) {
            let intercept = output[columns];
            add_scaled(&mut output[..columns], -intercept, &self.centre);
        }
        let solve = |sides: &mut [f64]| {
            let (size, count) = (self.gram.nrows(), sides.len() / self.gram.nrows());
            solve_cholesky(factor.as_ref(), MatMut::from_column_major_slice_mut(sides, size, count));
        };
        match &self.low_rank {
            None => solve(vector),
            Some(low_rank) => low_rank.solve(vector, &solve),
        }
        for output in vector.chunks_exact_mut(columns + 1) {
            output[columns] -= dot(&self.centre, &output[..columns]);
        }
    }
}

fn weighted_centre(problem: &Problem, curvatures: &[f64]) -> Vec<f64> {
    let mut centre = vec![0.0; problem.columns];
    add_rows(problem.x().values, curvatures, &mut centre);
    let total = sum(curvatures).max(f64::MIN_POSITIVE);
    centre.iter().map(|moment| moment / total).collect()
}

/// The Gram matrix of the centred rows with a 1 appended, repeated side by side once for each set
/// of `factors`, which scale the rows.
fn gram(problem: &Problem, centre: &[f64], factors: &[f64]) -> Mat<f64> {
    let (x, sets) = (problem.x(), factors.len() / problem.rows());
    let size = sets * problem.width();
    let factors_of = |row: usize| factors[row..].iter().step_by(x.rows);
    let rows: Vec<usize> = (0..x.rows).filter(|&row| factors_of(row).any(|&factor| factor > 0.0)).collect();
    let (mut gram, mut scaled) = (Mat::zeros(size, size), vec![0.0; GRAM_ROWS.min(rows.len()) * size]);
    for rows in rows.chunks(GRAM_ROWS) {
        let scaled = &mut scaled[..rows.len() * size];
        vectorized(
            #[inline(always)]
            || {
                for (&row, copies) in rows.iter().zip(scaled.chunks_exact_mut(size)) {
                    for output in 0..sets {
                        let copy = &mut copies[output * problem.width()..][..problem.width()];
                        write_centred(x.row(row), centre, factors[output * x.rows + row], copy);
                    }
                }
            },
        );
        add_lower_gram(&mut gram, MatRef::from_column_major_slice(scaled, size, rows.len()));
    }
    gram
}

#[inline(always)]
fn write_centred(row: &[f64], centre: &[f64], factor: f64, copy: &mut [f64]) {
    let (centre, values) = (&centre[..row.len()], &mut copy[..row.len()]);
    for column in 0..row.len() {
        values[column] = factor * (row[column] - centre[column]);
    }
    copy[row.len()] = factor;
}
