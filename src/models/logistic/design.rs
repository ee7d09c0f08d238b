//! Between the user's units and the solver's: centred columns of variance 1, and a mean loss.

use faer::Mat;
use ndarray::{Array2, ArrayView2, Zip};
use rayon::prelude::*;

use super::hessian::Hessian;
use super::penalty::Penalty;
use super::problem::Problem;
use super::products::Block;
use crate::data::Real;
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::models::algebra::{product, thin_svd};
use crate::models::proximal::OVERWHELMING;
use crate::pages::in_huge_pages;
use crate::stats::Standardization;

/// With no penalty, columns are made orthogonal if others explain all but this share of one's variance. A Hessian
/// that passes keeps about ten digits.
const NEARLY_COLLINEAR: f64 = 1e-5;

/// The fewest values that are worth handing to another thread to copy. Flat on 50,000 × 50.
const VALUES_A_JOB: usize = 1 << 15;

pub(super) struct Design {
    pub(super) problem: Problem,
    pub(super) means: Vec<f64>,
    /// What each centred column was multiplied by; 0 for a constant one.
    factors: Vec<f64>,
    total_weight: f64,
    /// Whether the penalty is on the standardised columns, as after a `StandardScaler`.
    pub(super) stands_in_for_scaler: bool,
    /// The relative rounding error of a standardised value.
    noise: f64,
    /// If the problem's columns are combinations of the standardised ones: one column for each.
    basis: Option<Mat<f64>>,
}

impl Design {
    /// Every row of `x` has a weight. `rows` are those where it is positive, and `codes` their classes.
    #[inline(never)]
    pub(super) fn new<F: Real>(
        x: ArrayView2<'_, F>,
        weights: &[f64],
        rows: &[usize],
        codes: Vec<usize>,
        classes: usize,
    ) -> Result<Self> {
        let outputs = ensure_room(rows.len().max(x.ncols()), classes)?;
        let scaling = Standardization::fit(x, Some(weights))?;
        let (factors, total_weight) = (scaling.factors(), weights.iter().sum::<f64>());
        let shares = rows.iter().map(|&row| weights[row] / total_weight).collect();
        let problem = Problem::new(standardised(x, rows, &scaling.means, &factors), outputs, codes, shares);
        if let Some(column) = problem.reach.iter().position(|reach| !reach.is_finite()) {
            return Err(
                error!(InvalidData, "the values span more than the largest number; scale them down").in_column(column)
            );
        }
        let offset =
            scaling.means.iter().zip(&factors).fold(1.0, |most, (mean, factor)| (mean * factor).abs().max(most));
        Ok(Self {
            problem,
            means: scaling.means,
            factors,
            total_weight,
            stands_in_for_scaler: false,
            noise: F::epsilon().widen() * offset,
            basis: None,
        })
    }

    /// Replaces nearly collinear columns by an orthonormal basis of their span, which gives the
    /// solution of least norm. It is for a fit with no penalty, since it would mix the columns' units.
    pub(super) fn without_collinearity(self) -> Result<Self> {
        let (problem, none) = (&self.problem, self.penalty(0.0));
        if problem.rows() > problem.columns {
            let mut correlations = Hessian::of_one_output(problem, &problem.weights, &none);
            correlations.set_penalty(&none);
            if correlations.least_pivot() > NEARLY_COLLINEAR {
                return Ok(self);
            }
        }
        let x = problem.x().matrix();
        let weighted = Mat::from_fn(x.nrows(), x.ncols(), |row, column| problem.weights[row].sqrt() * x[(row, column)]);
        let (_, singular, directions) = thin_svd(weighted.as_ref())
            .ok_or_else(|| error!(NotConverged, "the columns' rank is unclear; raise `alpha`"))?;
        let least = (4.0 * self.noise).max(64.0 * f64::EPSILON * singular[0]).min(singular[0] / 2.0);
        let rank = singular.iter().take_while(|&&value| value > least).count();
        let basis = Mat::from_fn(x.ncols(), rank, |column, index| directions[(column, index)] / singular[index]);
        let rotated = product(x, basis.as_ref());
        let values = rotated.row_iter().flat_map(|row| row.iter().copied()).collect();
        let Problem { outputs, codes, weights, .. } = self.problem;
        Ok(Self { problem: Problem::new(values, outputs, codes, weights), basis: Some(basis), ..self })
    }

    pub(super) fn penalty(&self, alpha: f64) -> Penalty {
        // Any penalty holds a constant column's coefficient at 0.
        let strength = |&factor: &f64| if factor > 0.0 { self.strength(alpha, factor).min(OVERWHELMING) } else { 1.0 };
        let mut strengths = match self.basis {
            None => self.factors.iter().map(strength).collect(),
            Some(_) => vec![0.0; self.problem.columns],
        };
        strengths.push(0.0);
        Penalty { alpha, strengths }
    }

    fn strength(&self, alpha: f64, factor: f64) -> f64 {
        let per_unit = if self.stands_in_for_scaler { 1.0 } else { factor };
        (alpha.sqrt() / self.total_weight.sqrt() * per_unit).powi(2)
    }

    /// The solver's parameters as those of the centred columns in the user's units, one row an output.
    pub(super) fn in_user_units(&self, parameters: &[f64], alpha: f64) -> Result<Array2<f64>> {
        let (outputs, columns) = (self.problem.outputs, self.factors.len());
        let solved = Block { values: parameters, rows: outputs, columns: self.problem.width() };
        let coefficients = solved.matrix().subcols(0, self.problem.columns);
        let rotated = self.basis.as_ref().map(|basis| product(coefficients, basis.transpose()));
        let coefficients = rotated.as_ref().map_or(coefficients, Mat::as_ref);
        let parameters =
            Array2::from_shape_fn((outputs, columns + 1), |(output, column)| match self.factors.get(column) {
                Some(&factor) if self.strength(alpha, factor) < OVERWHELMING => coefficients[(output, column)] * factor,
                Some(_) => 0.0,
                None => solved.row(output)[self.problem.columns],
            });
        ensure!(
            parameters.iter().all(|parameter| parameter.is_finite()),
            InvalidData,
            "a coefficient is past the largest number; scale the columns up, as `StandardScaler` does"
        );
        Ok(parameters)
    }
}

/// Picks and scales the rows in one go, since a second copy would cost as much as ten passes.
fn standardised<F: Real>(x: ArrayView2<'_, F>, rows: &[usize], means: &[f64], factors: &[f64]) -> Vec<f64> {
    let (mut values, width) = (in_huge_pages(vec![0.0; rows.len() * x.ncols()]), x.ncols().max(1));
    values.par_chunks_mut(width).zip(rows).with_min_len(VALUES_A_JOB.div_ceil(width)).for_each(|(slots, &row)| {
        let terms = Zip::from(slots).and(x.row(row)).and(means).and(factors);
        terms.for_each(|slot, value, mean, factor| *slot = (value.widen() - mean) * factor);
    });
    values
}

/// The number of outputs, if there is room for this many values of each.
pub(super) fn ensure_room(values: usize, classes: usize) -> Result<usize> {
    let outputs = if classes == 2 { 1 } else { classes };
    let remedy = "merge classes, or use a regressor if the target is a quantity";
    ensure_fits::<f64>(&[values, outputs], "a value for every class", remedy).map(|()| outputs)
}
