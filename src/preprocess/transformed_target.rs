//! Fitting a regressor to a function of the target.

use ndarray::Array1;

use super::closure::Function;
use crate::data::{Dataset, Predictions, Real, RowKeys, Wants, ensure_finite};
use crate::error::{Result, error};
use crate::estimator::{Estimator, Model, Wrapper, forward_model};
use crate::stats::largest_magnitude;

/// Fits a regressor to a function of the target, and maps its predictions back.
///
/// Scores are therefore on the original scale, and can be compared with any other model's.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a', 'b'], [1.0, 100.0])?;
/// let geometric_mean: f64 = TransformedTarget::log(MeanBaseline).fit(&data)?.predict(data.x())?[0];
/// assert!((geometric_mean - 10.0).abs() < 1e-12);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "TransformedTargetRegressor")]
pub struct TransformedTarget<E> {
    pub(super) estimator: E,
    forward: Function,
    pub(super) back: Function,
    must_invert: bool,
}

impl<E> TransformedTarget<E> {
    /// Trains on `forward(y)` and predicts `back(prediction)`. It is an error, which names the row, if a
    /// result is not finite, or if `back` does not undo `forward` on a training target.
    pub fn new(
        estimator: E,
        forward: impl Fn(f64) -> f64 + Send + Sync + 'static,
        back: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { estimator, forward: Function::custom(forward), back: Function::custom(back), must_invert: true }
    }

    /// Trains on the natural logarithm, so every training target must be positive.
    pub fn log(estimator: E) -> Self {
        Self { estimator, forward: Function::Log, back: Function::Exp, must_invert: false }
    }

    /// Allows a `back` that does not undo `forward`, as when it corrects a bias or `forward` clips.
    #[must_use]
    pub fn inexact_inverse(self) -> Self {
        Self { must_invert: false, ..self }
    }

    fn ensure_inverts<Y: Real>(&self, y: &[Y]) -> Result<()> {
        // Leaves room for a steep function, or for constants rounded to `f32`.
        const TOLERANCE: f64 = 1e-6;
        if !self.must_invert {
            return Ok(());
        }
        let y: Vec<f64> = y.iter().map(|value| value.widen()).collect();
        let floor = TOLERANCE * largest_magnitude(&y);
        let returned = |value: f64| self.back.of(self.forward.of(value));
        let is_undone = |&value: &f64| (returned(value) - value).abs() <= TOLERANCE * value.abs().max(floor);
        let Some(row) = y.iter().position(|value| !is_undone(value)) else { return Ok(()) };
        let remedy = "pass the inverse of `forward`, or say `.inexact_inverse()` if that is meant";
        Err(error!(InvalidSetting, "the target {:?} comes back as {:?}; {remedy}", y[row], returned(y[row]))
            .in_row(row))
    }
}

const PREDICTION: &str = "the prediction on the transformed scale";

fn mapped<Y: Real>(function: &Function, values: &[Y], what: &str) -> Result<Vec<Y>> {
    function.ensure_present()?;
    ensure_finite(values, what)?;
    let results: Vec<Y> = values.iter().map(|value| Y::narrow(function.of(value.widen()))).collect();
    match results.iter().position(|result| !result.is_finite()) {
        None => Ok(results),
        Some(row) => Err(error!(InvalidData, "{what} is {:?}, {}", values[row], function.complaint()).in_row(row)),
    }
}

/// A fitted [`TransformedTarget`].
#[derive(Debug, Clone, PartialEq)]
pub struct TransformedTargetModel<M> {
    pub(super) model: M,
    pub(super) back: Function,
}

impl<M> TransformedTargetModel<M> {
    /// The model of the transformed target, whose learned values are on that scale.
    pub fn inner(&self) -> &M {
        &self.model
    }
}

impl<X, Y: Real, E: Estimator<X, Y>> Estimator<X, Y> for TransformedTarget<E> {
    type Model = TransformedTargetModel<E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        Ok(TransformedTargetModel { model: self.estimator.fit(&self.data(train.clone())?)?, back: self.back.clone() })
    }

    crate::forward_to_inner!(X, Y, |this, model| TransformedTargetModel { model, back: this.back.clone() });
}

impl<X, Y: Real, E: Estimator<X, Y>> Wrapper<X, Y> for TransformedTarget<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.estimator
    }

    fn data(&self, train: Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        let y = mapped(&self.forward, train.y(), "the target").and_then(|y| self.ensure_inverts(train.y()).map(|()| y));
        train.with_y(y.map_err(|error| train.locate(error))?)
    }

    fn predictions(&self, predicted: Predictions<Y>) -> Result<Predictions<Y>> {
        match predicted.labels() {
            Ok(values) => mapped(&self.back, values, PREDICTION).map(Predictions::from),
            Err(_) => Ok(Predictions::new(None, None, None)),
        }
    }

    fn is_row_wise(&self) -> bool {
        true
    }

    fn changes_predictions_like(&self, other: &Self) -> bool {
        self.back == other.back
    }

    fn changes_data_like(&self, other: &Self) -> bool {
        // Where the inverse is checked, it decides whether there is any data.
        let checked = |it: &Self| it.must_invert.then(|| it.back.clone());
        self.forward == other.forward && checked(self) == checked(other)
    }
}

impl<X, Y: Real, M: Model<X, Y>> Model<X, Y> for TransformedTargetModel<M> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        mapped(&self.back, &self.model.predict(x)?.to_vec(), PREDICTION).map(Array1::from)
    }

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        if !wants.labels {
            return self.predict_all(x, wants);
        }
        mapped(&self.back, self.model.predict_rows(x, keys, Wants::LABELS)?.labels()?, PREDICTION)
            .map(Predictions::from)
    }

    forward_model!(names of |this| this.model);
}
