//! The adapter for linfa 0.8, which is built on ndarray 0.16.

use linfa::DatasetBase;
use linfa::dataset::Pr;
use linfa::traits::{Fit, PredictInplace, Transformer};
use linfa_ndarray::Array1 as Column;
use ndarray::Array2;

use super::adapter::{AdaptedClassifier, AdaptedRegressor, AdaptedStep, IntoColumns, Library};
use crate::data::code_count;
use crate::error::{Error, Result, ensure};

type Matrix = linfa_ndarray::Array2<f64>;
type Unlabelled = DatasetBase<Matrix, Column<()>>;

/// Wraps linfa 0.8's estimators and transformers, given their parameters for `f64`.
///
/// Features that are not finite, or of the wrong width, are refused before linfa sees them, and
/// its panics become errors. Weighted data is refused unless you say `.using_weights()`.
///
/// linfa's trees and naive Bayes break ties in hash order, so a classifier declares that it is not
/// deterministic. For one that is, such as an SVM, say `.deterministic(true)`.
///
/// ```ignore
/// let svm = Linfa::binary_classifier(Svm::<_, Pr>::params().gaussian_kernel(30.0));
/// let model = Pipeline::new(Linfa::step(LinearScaler::standard())).then(svm);
/// cross_val_score(&model, &breast_cancer(), StratifiedKFold::new(5), RocAuc::of("malignant"))?;
/// ```
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Linfa;

impl Linfa {
    /// A classifier that takes `usize` classes, such as a tree or either logistic regression.
    pub fn classifier<P, E>(parameters: P) -> AdaptedClassifier<Self, P::Object>
    where
        P: Fit<Matrix, Column<usize>, E, Object: PredictInplace<Matrix, Column<usize>>> + Send + Sync + 'static,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x, codes, weights: Option<&[f64]>| fit(&parameters, x, codes, weights);
        AdaptedClassifier::new(fit, |model, x| Ok(predict(model, x))).deterministic(false)
    }

    /// A classifier that takes `bool` classes, such as an SVM. Any two labels will do, and linfa
    /// sees the larger as `true`. If it predicts `Pr`, those are its probabilities.
    pub fn binary_classifier<P, E, A: Answer>(parameters: P) -> AdaptedClassifier<Self, P::Object>
    where
        P: Fit<Matrix, Column<bool>, E, Object: PredictInplace<Matrix, Column<A>>> + Send + Sync + 'static,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x, codes: Vec<usize>, weights: Option<&[f64]>| {
            let classes = code_count(&codes);
            ensure!(
                classes == 2,
                InvalidData,
                "a binary classifier needs 2 classes but training has {classes}; use stratified folds if one is \
                 missing, or `Linfa::classifier` for more"
            );
            fit(&parameters, x, codes.into_iter().map(|code| code == 1).collect(), weights)
        };
        let classes = |model: &P::Object, x: &Matrix| {
            Ok(chances::<A>(model, x).into_iter().map(|chance| usize::from(chance > 0.5)).collect())
        };
        let classifier = AdaptedClassifier::new(fit, classes).deterministic(false);
        if A::IS_PROBABILITY { classifier.probabilities(|model, x| chances::<A>(model, x)) } else { classifier }
    }

    /// A regressor with one target.
    pub fn regressor<P, E>(parameters: P) -> AdaptedRegressor<Self, P::Object>
    where
        P: Fit<Matrix, Column<f64>, E, Object: PredictInplace<Matrix, Column<f64>>> + Send + Sync + 'static,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x, y, weights: Option<&[f64]>| fit(&parameters, x, y, weights);
        AdaptedRegressor::new(fit, |model, x| Ok(predict(model, x)))
    }

    /// A transformer that is fitted to the features, such as PCA or a scaler.
    pub fn step<P, E>(parameters: P) -> AdaptedStep<Self, P::Object>
    where
        P: Fit<Matrix, Column<()>, E, Object: Transformer<Unlabelled, Unlabelled>> + Send + Sync + 'static,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x: Matrix| {
            let no_targets = vec![(); x.nrows()];
            fit(&parameters, x, no_targets, None)
        };
        AdaptedStep::new(fit, transform)
    }

    /// A transformer that has no fit and treats each row alone, such as `NormScaler`.
    pub fn stateless_step<T>(transformer: T) -> AdaptedStep<Self, T>
    where
        T: Transformer<Unlabelled, Unlabelled> + Clone + Send + Sync + 'static,
    {
        let mut step = AdaptedStep::new(move |_| Ok(transformer.clone()), transform);
        step.declared.uses_weights = true;
        step
    }
}

macro_rules! using_weights {
    ($($adapter:ident),+) => {$(
        impl<M> $adapter<Linfa, M> {
            /// Declares that the algorithm honours linfa's row weights, as its trees do. Most
            /// others accept them and ignore them: [`check_estimator`](crate::check::check_estimator) tells.
            ///
            /// linfa takes weights for counts of rows, so any below 1 are scaled up until the lightest is 1.
            #[must_use]
            pub fn using_weights(mut self) -> Self {
                self.declared.uses_weights = true;
                self
            }
        }
    )+};
}

using_weights!(AdaptedClassifier, AdaptedRegressor);

fn fit<P, T, E>(parameters: &P, x: Matrix, y: Vec<T>, weights: Option<&[f64]>) -> Result<P::Object>
where
    P: Fit<Matrix, Column<T>, E>,
    E: std::error::Error + From<linfa::Error>,
{
    // To linfa, an empty list means no weights.
    let weights = weights.unwrap_or_default();
    // Its trees take a weight for a count, and make no leaf that weighs less than 1.
    let unit = weights.iter().copied().fold(1.0, f64::min);
    let weights: Column<f32> = weights.iter().map(|&weight| (weight / unit) as f32).collect();
    ensure!(
        weights.sum().is_finite(),
        InvalidData,
        "the weights do not fit the `f32` in which linfa holds them; bring them all nearer to 1"
    );
    let data = DatasetBase::new(x, Column::from(y)).with_weights(weights);
    parameters.fit(&data).map_err(|error| Error::custom(error.to_string()))
}

fn predict<T>(model: &impl PredictInplace<Matrix, Column<T>>, x: &Matrix) -> Vec<T> {
    let mut y = model.default_target(x);
    model.predict_inplace(x, &mut y);
    y.into_iter().collect()
}

fn transform(fitted: &impl Transformer<Unlabelled, Unlabelled>, x: Matrix) -> Result<Array2<f64>> {
    let no_targets = Column::from_elem(x.nrows(), ());
    fitted.transform(DatasetBase::new(x, no_targets)).records.into_columns()
}

/// What a binary classifier of linfa's says of a row: `bool` or `Pr`.
pub trait Answer: Sized + 'static {
    /// Whether it is `Pr`.
    const IS_PROBABILITY: bool;

    /// The chance of `true`.
    fn chance(self) -> f64;
}

fn chances<A: Answer>(model: &impl PredictInplace<Matrix, Column<A>>, x: &Matrix) -> Vec<f64> {
    predict(model, x).into_iter().map(A::chance).collect()
}

impl Answer for bool {
    const IS_PROBABILITY: bool = false;

    fn chance(self) -> f64 {
        self.into()
    }
}

impl Answer for Pr {
    const IS_PROBABILITY: bool = true;

    fn chance(self) -> f64 {
        (*self).into()
    }
}

impl Library for Linfa {
    const NAME: &str = "linfa";

    type Matrix = Matrix;

    fn matrix(x: Array2<f64>) -> Result<Matrix> {
        Matrix::from_shape_vec(x.dim(), x.into_raw_vec_and_offset().0).map_err(Error::custom)
    }
}

impl IntoColumns for Matrix {
    fn into_columns(self) -> Result<Array2<f64>> {
        Ok(Array2::from_shape_fn(self.dim(), |position| self[position]))
    }
}

impl IntoColumns for Column<f64> {
    fn into_columns(self) -> Result<Array2<f64>> {
        self.to_vec().into_columns()
    }
}
