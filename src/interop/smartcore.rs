//! The adapter for smartcore 0.7, through its ndarray bindings.

use ndarray::Array2;
use smartcore::api::{Predictor, Transformer};
use smartcore::error::Failed;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::adapter::{AdaptedClassifier, AdaptedRegressor, AdaptedStep, IntoColumns, Library};
use crate::error::{Error, Result, error};

/// Past this a squared distance can be infinite. smartcore's neighbour tree then recurses until the
/// stack overflows, which ends the process and cannot be caught.
const LARGEST_FEATURE: f64 = 1e150;

/// Wraps smartcore 0.7's estimators and transformers, given their `fit` function and its parameters.
///
/// Features that are NaN, beyond ±1e150 or of the wrong width are refused before smartcore sees
/// them, and its panics become errors. Weighted data is refused. Models draw from the seed in their
/// parameters, so they are declared deterministic; if you turn on smartcore's `std_rand` feature
/// and give no seed, say `.deterministic(false)`.
///
/// Its k-NN has probabilities. Its tree's `predict_proba` only restates the predicted class as 0 or 1.
///
/// `SVC` and `SVR` are not supported: they borrow their training data and parameters, so they
/// cannot outlive a fit. For `XGRegressor`, which lacks smartcore's `Predictor` trait, and for
/// models of integer features, use an [`FnEstimator`](crate::interop::FnEstimator).
///
/// ```
/// # use foldwise::prelude::*;
/// use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
///
/// let knn = Smartcore::classifier(KNNClassifier::fit, KNNClassifierParameters::default().with_k(15))
///     .probabilities(|knn, x| knn.predict_proba(x));
/// let scores = cross_val_score(&knn, &foldwise::datasets::iris(), StratifiedKFold::new(5), LogLoss)?;
/// assert!(scores.mean() < 0.2);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Smartcore;

impl Smartcore {
    /// A classifier, such as `RandomForestClassifier::fit`.
    pub fn classifier<M: Predictor<Array2<f64>, Vec<usize>>, P: Clone + Send + Sync + 'static>(
        fit: impl Fn(&Array2<f64>, &Vec<usize>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> AdaptedClassifier<Self, M> {
        AdaptedClassifier::new(move |x, y, _| fit(&x, &y, parameters.clone()).map_err(Error::custom), predict)
    }

    /// A regressor, such as `RidgeRegression::fit`.
    pub fn regressor<M: Predictor<Array2<f64>, Vec<f64>>, P: Clone + Send + Sync + 'static>(
        fit: impl Fn(&Array2<f64>, &Vec<f64>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> AdaptedRegressor<Self, M> {
        AdaptedRegressor::new(move |x, y, _| fit(&x, &y, parameters.clone()).map_err(Error::custom), predict)
    }

    /// A transformer, such as `PCA::fit`.
    pub fn step<M: Transformer<Array2<f64>>, P: Clone + Send + Sync + 'static>(
        fit: impl Fn(&Array2<f64>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> AdaptedStep<Self, M> {
        AdaptedStep::new(
            move |x| fit(&x, parameters.clone()).map_err(Error::custom),
            |fitted: &M, x| fitted.transform(&x).map_err(Error::custom),
        )
    }
}

fn predict<T>(model: &impl Predictor<Array2<f64>, Vec<T>>, x: &Array2<f64>) -> Result<Vec<T>> {
    model.predict(x).map_err(Error::custom)
}

impl Library for Smartcore {
    const NAME: &str = "smartcore";

    type Matrix = Array2<f64>;

    fn matrix(x: Array2<f64>) -> Result<Array2<f64>> {
        let Some(((row, column), value)) = x.indexed_iter().find(|(_, value)| value.abs() > LARGEST_FEATURE) else {
            return Ok(x);
        };
        let limit = format!("the ±{LARGEST_FEATURE:e} that smartcore can square");
        Err(error!(InvalidData, "the value is {value:e}, beyond {limit}; put a scaler first")
            .in_row(row)
            .in_column(column))
    }
}

impl IntoColumns for DenseMatrix<f64> {
    fn into_columns(self) -> Result<Array2<f64>> {
        Ok(Array2::from_shape_fn(self.shape(), |position| *self.get(position)))
    }
}
