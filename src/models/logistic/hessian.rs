//! A Hessian of the loss, kept so that it can be factorised again for another penalty.

use faer::{Mat, MatMut, MatRef};

use super::kernels::{add_rows, vectorised};
use super::problem::{Penalty, Problem};
use super::products::{Block, dot, sum};
use crate::models::algebra::{add_lower_gram, cholesky, lower_gram, solve_cholesky};

/// Rows scaled and multiplied at a time.
const GRAM_ROWS: usize = 256;

/// The least share of the diagonal that is added to it, so that a singular matrix has a factor.
const LEAST_DAMPING: f64 = 1e-14;

/// In the wide form a column's penalty counts as at least this share of its curvature, since the
/// form subtracts terms of that ratio.
const LEAST_WIDE_PENALTY: f64 = 1e-10;

pub(super) struct Hessian {
    /// The mean of the rows, weighted by curvature. About it the intercept is orthogonal to every
    /// column, however far outliers have pulled the plain mean.
    centre: Vec<f64>,
    /// The lower triangle of a Gram matrix: of the parameters, or in the wide form of the rows.
    gram: Mat<f64>,
    wide: Option<Wide>,
    /// The Cholesky factor, with the penalty.
    factor: Option<Mat<f64>>,
}

/// With `S` for the scales and `C` for the rows, the inverse is `S (I - Cᵀ (r I + C Cᵀ)⁻¹ C) S / r`,
/// where `r` is the penalty's ratio to the one that the scales came from.
struct Wide {
    rows: Vec<f64>,
    scales: Vec<f64>,
    total_curvature: f64,
    built_for_alpha: f64,
    ratio: f64,
}

impl Hessian {
    /// Of one output, given each row's weighted second derivative.
    pub(super) fn of_one_output(problem: &Problem, curvatures: &[f64], penalty: &Penalty) -> Self {
        let centre = weighted_centre(problem, curvatures);
        let roots: Vec<f64> = curvatures.iter().map(|curvature| curvature.sqrt()).collect();
        if problem.rows() > problem.columns {
            return Self { gram: gram(problem, &centre, &roots), centre, wide: None, factor: None };
        }

        let mut rows = Vec::with_capacity(problem.rows() * problem.columns);
        let mut squares = vec![0.0; problem.columns];
        for (row, root) in roots.iter().enumerate() {
            rows.extend(problem.x().row(row).iter().zip(&centre).map(|(value, centre)| root * (value - centre)));
            squares.iter_mut().zip(&rows[row * problem.columns..]).for_each(|(sum, value)| *sum += value * value);
        }
        let scale = |(square, strength): (&f64, &f64)| strength.max(LEAST_WIDE_PENALTY * square).max(1e-300).powf(-0.5);
        let scales: Vec<f64> = squares.iter().zip(&penalty.strengths).map(scale).collect();
        for row in rows.chunks_exact_mut(problem.columns) {
            row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
        }
        let gram = lower_gram(Block { values: &rows, ..problem.x() }.matrix());
        let total_curvature = sum(curvatures).max(f64::MIN_POSITIVE);
        let wide = Wide { rows, scales, total_curvature, built_for_alpha: penalty.alpha, ratio: 1.0 };
        Self { centre, gram, wide: Some(wide), factor: None }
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
        Self { centre, gram, wide: None, factor: None }
    }

    /// Factorises the Hessian plus this penalty.
    pub(super) fn set_penalty(&mut self, penalty: &Penalty) {
        self.factor = None;
        if let Some(wide) = &mut self.wide {
            wide.ratio = if wide.built_for_alpha > 0.0 { penalty.alpha / wide.built_for_alpha } else { 1.0 };
        }
        let added = self.wide.as_ref().map_or_else(|| penalty.strengths.clone(), |wide| vec![wide.ratio]);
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
            add_rows(&self.centre, &[-intercept], &mut output[..columns]);
        }
        let solve = |sides: &mut [f64]| {
            let (size, count) = (self.gram.nrows(), sides.len() / self.gram.nrows());
            solve_cholesky(factor.as_ref(), MatMut::from_column_major_slice_mut(sides, size, count));
        };
        match &self.wide {
            None => solve(vector),
            Some(wide) => wide.solve(vector, &solve),
        }
        for output in vector.chunks_exact_mut(columns + 1) {
            output[columns] -= dot(&self.centre, &output[..columns]);
        }
    }
}

impl Wide {
    fn solve(&self, vector: &mut [f64], solve_rows: &dyn Fn(&mut [f64])) {
        let columns = self.scales.len();
        let rows = Block { values: &self.rows, rows: self.rows.len() / columns, columns };
        let mut intercepts = Vec::new();
        for output in vector.chunks_exact_mut(columns + 1) {
            output.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
            intercepts.push(std::mem::take(&mut output[columns]));
        }
        let mut scores = rows.scores(vector);
        solve_rows(&mut scores);
        scores.iter_mut().for_each(|score| *score = -*score);
        rows.add_gradient(&scores, vector);
        for (output, intercept) in vector.chunks_exact_mut(columns + 1).zip(intercepts) {
            output.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale / self.ratio);
            output[columns] = intercept / self.total_curvature;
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
        vectorised(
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
