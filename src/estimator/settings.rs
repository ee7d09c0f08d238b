//! The trait for a model's settings: its hyperparameters.

use super::first_step::FirstStep;
use super::{AnyMemory, BoxedEstimator, Fold, Folds, Likeness, Model, Scaling, Until};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, error};
use crate::text::short_type_name;

/// Settings that can be fitted to give a [`Model`]. Only [`fit`](Self::fit) is required.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array1;
///
/// struct PredictFirst;
/// struct First(f64);
///
/// impl<X: Rows> Estimator<X, f64> for PredictFirst {
///     type Model = First;
///     fn fit(&self, train: &Dataset<X, f64>) -> Result<First> {
///         Ok(First(train.y()[0]))
///     }
/// }
///
/// impl<X: Rows> Model<X, f64> for First {
///     fn predict(&self, x: &X) -> Result<Array1<f64>> {
///         Ok(Array1::from_elem(x.n_rows(), self.0))
///     }
/// }
///
/// let data = Dataset::new(vec!['a', 'b'], [7.0, 9.0])?;
/// assert_eq!(PredictFirst.fit(&data)?.predict(data.x())?[1], 7.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// Settings and model are two types, so an estimator that was never fitted cannot predict:
///
/// ```compile_fail,E0599
/// # use foldwise::prelude::*;
/// fn predict_unfitted(settings: impl Estimator<Vec<char>, f64>) {
///     settings.predict(&vec!['a']);
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an estimator for features `{X}` and targets `{Y}`",
    note = "a pipeline must end in an estimator: add one with `.then(..)`",
    note = "classifiers take class labels, regressors take `f32` or `f64`, and both take an `Array2` of floats",
    note = "for a `Table`, encode it first: `Pipeline::new(TableEncoder::new()).then(model)`",
    note = "`Categories` need an encoder before the model, such as `OneHotEncoder::new()`",
    note = "only linear and logistic models take a sparse matrix; before another, add `Densify::new()`"
)]
pub trait Estimator<X, Y>: Sync {
    /// What a fit learns.
    type Model: Model<X, Y>;

    /// Learns from the training rows.
    ///
    /// # Errors
    /// If the settings or the data do not allow a fit. Wrap your own errors with
    /// [`Error::custom`](crate::Error::custom).
    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model>;

    /// The name that errors use. By default, the type's.
    fn name(&self) -> String {
        short_type_name::<Self>()
    }

    /// Whether the fit honours [`Dataset::weights`]. By default it does not, and weighted data is
    /// refused unless the estimator is wrapped in [`IgnoreWeights`](super::IgnoreWeights).
    fn uses_weights(&self) -> bool {
        false
    }

    /// Whether the same data, with the same [`Dataset::seed`], gives the same model. By default it does.
    fn is_deterministic(&self) -> bool {
        true
    }

    /// The most fits that may run at once, as for a model on a GPU. By default there is no limit.
    fn max_concurrent_fits(&self) -> Option<usize> {
        None
    }

    /// How many rounds a fit has, if the model [grows](super::Grow). By default it does not.
    fn round_count(&self) -> Option<usize> {
        None
    }

    /// How alike the two are. By default that is not known. If equal settings say that they are the
    /// [same](Likeness::Same), one fit of a `Bagging` of them serves every count of members.
    fn likeness(&self, _other: &Self) -> Likeness
    where
        Self: Sized,
    {
        Likeness::Unknown
    }

    /// A fit of a model that [grows](super::Grow), which ends where it is told to.
    ///
    /// # Errors
    /// As [`fit`](Self::fit). By default, always, with [`Unsupported`](crate::ErrorKind::Unsupported).
    fn fit_until(&self, _train: &Dataset<X, Y>, _until: Until<'_, X, Y>) -> Result<Self::Model> {
        let remedy = match self.round_count() {
            None => "use a model that grows, such as a forest, or implement `Grow`",
            Some(_) => "stop the model inside its wrapper, or tell `forward_to_inner!` how to wrap a model",
        };
        Err(error!(Unsupported, "{} cannot be fitted round by round; {remedy}", self.name()))
    }

    /// Whether the two hooks can serve both candidates with shared work. By default they cannot,
    /// and each hook sees one candidate at a time. It must be symmetric and transitive.
    fn shares_work_with(&self, _other: &Self) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// A shortcut that serves several candidates within one fold, such as one neighbour search
    /// for every `k`.
    ///
    /// It must [emit](Fold::emit) what fitting each on `train` and predicting `test` would give.
    /// Whatever it does not emit runs in the plain loop, so to decline, or to leave bad input for
    /// `fit` to report, just return.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// use foldwise::ndarray::Array1;
    ///
    /// /// Predicts a multiple of the mean target.
    /// struct Shrunk(f64);
    /// struct Constant(f64);
    /// # impl Model<Vec<()>, f64> for Constant {
    /// #     fn predict(&self, x: &Vec<()>) -> Result<Array1<f64>> {
    /// #         Ok(Array1::from_elem(x.len(), self.0))
    /// #     }
    /// # }
    ///
    /// impl Estimator<Vec<()>, f64> for Shrunk {
    ///     type Model = Constant;
    ///
    ///     fn fit(&self, train: &Dataset<Vec<()>, f64>) -> Result<Constant> {
    ///         Ok(Constant(self.0 * MeanBaseline.fit(train)?.mean()))
    ///     }
    ///
    ///     fn shares_work_with(&self, _other: &Self) -> bool {
    ///         true
    ///     }
    ///
    ///     // One mean serves every multiple.
    ///     fn across_candidates(all: &[&Self], train: &Dataset<Vec<()>, f64>, test: &Vec<()>, fold: Fold<'_, f64>) {
    ///         let Ok(baseline) = MeanBaseline.fit(train) else { return };
    ///         for (index, candidate) in all.iter().enumerate() {
    ///             fold.emit(index, Constant(candidate.0 * baseline.mean()).predict_all(test, fold.wants()));
    ///         }
    ///     }
    /// }
    ///
    /// let data = Dataset::new(vec![(); 4], [4.0, 5.0, 6.0, 5.0])?;
    /// let tuned = GridSearch::new([0.5, 1.0, 2.0], |&by| Shrunk(by), KFold::new(2), Mse).fit(&data)?;
    /// assert_eq!(*tuned.best_params(), 1.0);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    fn across_candidates(_all: &[&Self], _train: &Dataset<X, Y>, _test: &X, _fold: Fold<'_, Y>)
    where
        Self: Sized,
        X: Rows,
        Y: Target,
    {
    }

    /// Whether [`across_folds`](Self::across_folds) applies this deferred step itself. By default it
    /// does not: the hook is then only ever given [`Scaling::None`], and a pipeline runs the step in each fold.
    fn applies(&self, _scaling: Scaling) -> bool {
        false
    }

    /// A shortcut that serves several folds from one look at all the rows, such as leave-one-out
    /// from leverages. Whatever it does not [emit](Folds::emit) runs fold by fold.
    ///
    /// `scaling` is a step that is still to be learned from each split's training rows and applied
    /// to the features. It is only ever one that every candidate [`applies`](Self::applies).
    ///
    /// **This hook sees held-out targets**, so its author answers for keeping them out of each
    /// split's predictions. `check_estimator` tests that.
    fn across_folds(_all: &[&Self], _data: &Dataset<X, Y>, _scaling: Scaling, _folds: Folds<'_, Y>)
    where
        Self: Sized,
        X: Rows,
        Y: Target,
    {
    }

    /// A shortcut for choosing columns. Each of `subsets` is a candidate, which is this estimator on those columns
    /// alone, in ascending order. Otherwise it is as [`across_folds`](Self::across_folds), and **sees held-out targets**.
    fn across_columns(&self, _subsets: &[&[usize]], _data: &Dataset<X, Y>, _scaling: Scaling, _folds: Folds<'_, Y>)
    where
        Self: Sized,
        X: Rows,
        Y: Target,
    {
    }

    /// A pipeline's way to share its first step with pipelines of other types.
    #[doc(hidden)]
    fn first_step() -> Option<Box<dyn FirstStep<X, Y>>>
    where
        Self: Sized + 'static,
        X: Rows + 'static,
        Y: Target + 'static,
    {
        None
    }

    /// What keeps a pipeline's transformed folds between the passes of a search.
    #[doc(hidden)]
    fn memory<'m>(&self) -> AnyMemory<'m, Self, X, Y>
    where
        Self: Sized + 'm,
        X: Rows + 'm,
        Y: Target + 'm,
    {
        None
    }

    /// Erases the type, so that one search can span model families. Candidates of one type still
    /// share work.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let build = |&family: &&str| if family == "ridge" { Ridge::new(0.1).boxed() } else { MeanBaseline.boxed() };
    /// let search = GridSearch::new(["mean", "ridge"], build, KFold::new(5), Mse);
    /// assert_eq!(*search.fit(&foldwise::datasets::diabetes())?.best_params(), "ridge");
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    fn boxed(self) -> BoxedEstimator<X, Y>
    where
        Self: Sized + Send + 'static,
        Self::Model: Send + Sync + 'static,
        X: Rows,
        Y: Target,
    {
        BoxedEstimator(Box::new(self))
    }
}
