//! Predicting a number from the nearest rows.

use std::marker::PhantomData;

use ndarray::{Array1, Array2};

use super::estimator::knn_estimator;
use super::fitted::Fitted;
use super::questions::Answers;
use super::settings::Settings;
use super::task::Task;
use super::training::Targets;
use crate::data::{Predictions, Real, Wants, ensure_finite};
use crate::error::Result;
use crate::estimator::Model;

/// Predicts the mean target of the `k` nearest training rows. The search is exact.
///
/// Tied distances, weights and shared work are as for [`KnnClassifier`](crate::models::KnnClassifier).
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0], [2.0], [9.0]], [10.0, 20.0, 90.0])?;
/// let model = KnnRegressor::new(2).fit(&data)?;
/// assert_eq!(model.predict(&array![[0.0], [8.0]])?, array![15.0, 55.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "KNeighborsRegressor")]
pub struct KnnRegressor(Settings);

knn_estimator!(KnnRegressor, Real, KnnRegressorModel, Numbers<Y>);

/// A fitted [`KnnRegressor`], which has an example. It holds a copy of the training rows.
#[derive(Debug, Clone, PartialEq)]
pub struct KnnRegressorModel<Y>(pub(super) Fitted<Numbers<Y>>);

impl<F: Real, Y: Real> Model<Array2<F>, Y> for KnnRegressorModel<Y> {
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        Ok(self.0.predict(x, Wants::LABELS)?.labels()?.to_vec().into())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.0.input_names.as_deref()
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Numbers<Y>(PhantomData<Y>);

impl<Y: Real> Task<Y> for Numbers<Y> {
    fn encode(y: &[Y]) -> Result<(Self, Targets)> {
        ensure_finite(y, "the target")?;
        Ok((Self(PhantomData), Targets::Numbers(y.iter().map(|number| number.widen()).collect())))
    }

    fn decode(&self, answers: Answers<'_>, wants: Wants) -> Predictions<Y> {
        Predictions::new(wants.labels.then(|| answers.iter().map(Y::narrow).collect()), None, None)
    }
}
