//! What a linear fit learns.

use std::marker::PhantomData;

use ndarray::{Array1, Array2};

use super::expanded::Expanded;
use super::frame::Frame;
use super::penalty::Penalty;
use super::problem::Problem;
use super::sample::{FEW_ROWS, Features, Sample};
use crate::data::{ColumnNames, Dataset, Real, ensure_width};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::Model;
use crate::models::vectors::dot;

/// A fitted [`LinearRegression`](super::LinearRegression), [`Ridge`](super::Ridge),
/// [`Lasso`](super::Lasso) or [`ElasticNet`](super::ElasticNet), which predicts numbers of type `Y`.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[0.0], [1.0], [2.0]], [1.0, 3.0, 5.0])?;
/// let model: LinearModel = LinearRegression::new().fit(&data)?;
/// assert!((model.coefficients()[0] - 2.0).abs() < 1e-12);
/// assert!((model.intercept() - 1.0).abs() < 1e-12);
/// assert!((model.predict(&array![[10.0]])?[0] - 21.0).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct LinearModel<Y = f64> {
    pub(super) plane: Plane,
    pub(super) target: PhantomData<Y>,
    pub(super) input_names: Option<ColumnNames>,
}

/// Predictions start from the middle of the training rows. From the intercept, they would cancel on
/// columns far from 0.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Plane {
    pub(super) coefficients: Vec<f64>,
    pub(super) centre: Vec<f64>,
    /// The prediction at the centre.
    pub(super) level: f64,
}

impl<Y: Real> LinearModel<Y> {
    #[inline(never)]
    pub(super) fn fit<F: Real>(penalty: Penalty, train: &Dataset<Array2<F>, Y>) -> Result<Self> {
        let plane = match Expanded::with(train, |expanded| Plane::solve(penalty, &expanded.problem()?).ok()) {
            Some(plane) => plane,
            None => Plane::fit(penalty, &Sample::new(train)?)?,
        };
        Ok(Self { plane, input_names: train.column_names().cloned(), target: PhantomData })
    }
}

impl<Y> LinearModel<Y> {
    /// One for each column, in the units of the features that the model was given. A column that
    /// was constant in training has 0.
    #[doc(alias = "coef_")]
    pub fn coefficients(&self) -> &[f64] {
        &self.plane.coefficients
    }

    /// The prediction where every feature is 0. It is never penalised.
    pub fn intercept(&self) -> f64 {
        self.plane.intercept()
    }
}

impl<F: Real, Y: Real> Model<Array2<F>, Y> for LinearModel<Y> {
    #[inline(never)]
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        narrowed(self.plane.predict(x)?, || x.ensure_finite())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

/// Refuses a prediction that is not finite. `ensure_finite` blames the features, if they are the cause.
pub(super) fn narrowed<Y: Real>(
    predictions: Vec<f64>,
    ensure_finite: impl FnOnce() -> Result<()>,
) -> Result<Array1<Y>> {
    let predictions: Vec<Y> = predictions.into_iter().map(Y::narrow).collect();
    if let Some(row) = predictions.iter().position(|prediction| !prediction.is_finite()) {
        ensure_finite()?;
        return Err(
            error!(InvalidData, "the prediction overflows; check this row, or scale the target down").in_row(row)
        );
    }
    Ok(predictions.into())
}

impl Plane {
    fn fit(penalty: Penalty, train: &Sample<'_>) -> Result<Self> {
        penalty.check()?;
        Self::solve(penalty, &Problem::new(train)?)
    }

    fn solve(penalty: Penalty, problem: &Problem<'_>) -> Result<Self> {
        let solution = problem.solve(&[penalty]).pop().ok_or_else(|| not_converged(penalty))?;
        Self::new(&problem.frame, &solution.coefficients)
    }

    fn new(frame: &Frame, standardized: &[f64]) -> Result<Self> {
        // Smaller floats have too few digits for a coefficient that adds anything to the fit.
        const LEAST_PRECISE: f64 = 1e-312;
        let coefficient = |(column, &standardized): (usize, &f64)| {
            let per_unit = standardized * frame.factors[column];
            let coefficient =
                if per_unit == 0.0 { 0.0 } else { per_unit * (frame.target_deviation * frame.per_unit[column]) };
            let has_underflowed = coefficient.abs() < LEAST_PRECISE && per_unit != 0.0 && standardized.abs() > 1e-9;
            if !coefficient.is_finite() || has_underflowed {
                let remedy = "bring the column's scale nearer to the target's, or add a `StandardScaler` step";
                return Err(
                    error!(InvalidData, "the coefficient is beyond the range of `f64`; {remedy}").in_column(column)
                );
            }
            Ok(coefficient)
        };
        let features = 0..frame.features();
        let at_centre = features.clone().map(|j| -frame.offsets[j] * frame.factors[j] * standardized[j]).sum();
        Self {
            coefficients: standardized.iter().enumerate().map(coefficient).collect::<Result<_>>()?,
            centre: features.map(|j| frame.origins[j] / frame.per_unit[j]).collect(),
            level: frame.target(at_centre),
        }
        .checked()
    }

    pub(super) fn checked(self) -> Result<Self> {
        ensure!(
            self.intercept().is_finite(),
            InvalidData,
            "the intercept overflows; scale the target down, or add a `StandardScaler` step"
        );
        Ok(self)
    }

    fn intercept(&self) -> f64 {
        self.level - dot(&self.centre, &self.coefficients)
    }

    fn predict(&self, x: &dyn Features) -> Result<Vec<f64>> {
        ensure_width(x.columns(), self.centre.len())?;
        let rows: Vec<usize> = (0..x.rows()).collect();
        let mut predictions = Vec::with_capacity(rows.len());
        for rows in rows.chunks(FEW_ROWS) {
            let mut block = x.block(rows);
            for position in 0..rows.len() {
                let row = &mut block.col_as_slice_mut(position)[..self.centre.len()];
                row.iter_mut().zip(&self.centre).for_each(|(value, centre)| *value -= centre);
                predictions.push(self.level + dot(row, &self.coefficients));
            }
        }
        Ok(predictions)
    }
}

pub(super) fn not_converged(penalty: Penalty) -> Error {
    match penalty {
        Penalty::Net(net) if net.is_iterative() => error!(
            NotConverged,
            "the fit with alpha = {:?} did not reach its tolerance of {:?} in {}; raise `max_iterations`, \
             `tolerance` or alpha, add a `StandardScaler` step, or drop nearly collinear columns",
            net.alpha,
            net.tolerance,
            crate::text::counted(net.max_iterations, "iteration")
        ),
        _ => error!(NotConverged, "the features could not be factorised; add a `StandardScaler` step, or drop columns"),
    }
}
