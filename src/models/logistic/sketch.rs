//! One output's Hessian as a diagonal plus a few rows, for when the whole matrix costs too much.
//!
//! Where there are many columns, most of a class's curvature lies in few rows: its own, or those
//! near the boundary. These are kept. The rest are taken to be spread as the rows are in general.

use super::problem::Problem;
use crate::models::algebra::{Matrix, pivoted_qr, product, tabulate};
use crate::models::vectors::{add_scaled, dot};

/// The most directions in which the columns' correlation is followed. With none, 100 classes took 2.7 times as
/// long. Other counts were not timed.
pub(super) const FACTORS: usize = 4;

/// The columns' covariance, as a few common factors and what these leave of each variance.
pub(super) struct Factors {
    /// Of the factors that are stronger than chance would make them.
    loadings: Vec<Vec<f64>>,
    unexplained: Vec<f64>,
}

impl Factors {
    /// By a step of subspace iteration from evenly spaced rows. There must be [`FACTORS`] rows.
    pub(super) fn new(problem: &Problem) -> Self {
        let (x, rows) = (problem.x().matrix(), problem.rows());
        let weighted =
            |scores: Matrix| tabulate(rows, FACTORS, |row, i| problem.weights[row].sqrt() * scores[(row, i)]);
        let start = tabulate(problem.columns, FACTORS, |column, i| x[(i * rows / FACTORS, column)]);
        let (orthonormal, ..) = pivoted_qr(weighted(product(x, start.as_ref())));
        let found = product(x.transpose(), weighted(orthonormal).as_ref());

        // The largest eigenvalue of uncorrelated columns, by Marchenko and Pastur.
        let by_chance = (1.0 + (problem.columns as f64 / rows as f64).sqrt()).powi(2);
        let mut loadings: Vec<Vec<f64>> = (0..FACTORS).map(|i| found.col_as_slice(i).to_vec()).collect();
        loadings.retain(|factor| dot(factor, factor) > by_chance);
        let unexplained =
            |column: usize| loadings.iter().fold(1.0, |left, factor| left - factor[column].powi(2)).max(0.0);
        Self { unexplained: (0..problem.columns).map(unexplained).collect(), loadings }
    }

    /// Whether fewer were found than were sought, so that no strong one is missing.
    pub(super) fn hold_all_correlation(&self) -> bool {
        self.loadings.len() < FACTORS
    }
}

/// About `centre`, the Hessian in the coefficients is `diagonal` plus the cross-products of `rows`.
pub(super) struct Sketch {
    pub(super) centre: Vec<f64>,
    pub(super) rows: Vec<f64>,
    pub(super) diagonal: Vec<f64>,
    pub(super) total_curvature: f64,
}

impl Sketch {
    /// Keeps every row, and so is exact.
    pub(super) fn whole(problem: &Problem, curvatures: &[f64]) -> Self {
        let all: Vec<(usize, f64)> = curvatures.iter().copied().enumerate().collect();
        Self::of_rows(problem, &all, &vec![0.0; problem.width()])
    }

    /// For each output, keeps the `count` rows of most curvature, which must be fewer than all.
    pub(super) fn of_each_output(
        problem: &Problem,
        mut curvatures: Vec<f64>,
        count: usize,
        factors: &Factors,
    ) -> impl Iterator<Item = Self> {
        let kept: Vec<_> = curvatures.chunks_exact_mut(problem.rows()).map(|own| take_largest(own, count)).collect();
        let mut others = vec![0.0; problem.outputs * problem.width()];
        problem.x().add_gradient(&curvatures, &mut others);
        kept.into_iter().enumerate().map(move |(output, kept)| {
            let others = &others[output * problem.width()..][..problem.width()];
            Self::of_rows(problem, &kept, others).with_spread(others, factors)
        })
    }

    /// `others` has the sums of the other rows and then of 1, each times its curvature.
    fn of_rows(problem: &Problem, kept: &[(usize, f64)], others: &[f64]) -> Self {
        let x = problem.x();
        let (mut centre, mut total_curvature) = (others[..x.columns].to_vec(), others[x.columns] + f64::MIN_POSITIVE);
        for &(row, curvature) in kept {
            add_scaled(&mut centre, curvature, x.row(row));
            total_curvature += curvature;
        }
        centre.iter_mut().for_each(|moment| *moment /= total_curvature);
        let mut rows = Vec::with_capacity((kept.len() + 1 + FACTORS) * x.columns);
        for &(row, curvature) in kept {
            let root = curvature.sqrt();
            rows.extend(x.row(row).iter().zip(&centre).map(|(value, centre)| root * (value - centre)));
        }
        Self { centre, rows, diagonal: vec![0.0; x.columns], total_curvature }
    }

    /// Adds the other rows: their own mean, and the general covariance about it.
    fn with_spread(mut self, others: &[f64], factors: &Factors) -> Self {
        let curvature = others[self.centre.len()].max(f64::MIN_POSITIVE);
        let root = curvature.sqrt();
        self.rows.extend(others.iter().zip(&self.centre).map(|(moment, centre)| moment / root - root * centre));
        self.rows.extend(factors.loadings.iter().flatten().map(|loading| root * loading));
        Self { diagonal: factors.unexplained.iter().map(|variance| curvature * variance).collect(), ..self }
    }
}

/// The `count` largest values with their positions, where 0 is left.
fn take_largest(values: &mut [f64], count: usize) -> Vec<(usize, f64)> {
    let mut all: Vec<(usize, f64)> = values.iter().copied().enumerate().collect();
    all.select_nth_unstable_by(count, |(_, a), (_, b)| b.total_cmp(a));
    all[..count].iter().for_each(|&(position, _)| values[position] = 0.0);
    all[..count].to_vec()
}
