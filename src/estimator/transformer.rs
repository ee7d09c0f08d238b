//! The traits for steps that turn features into other features.

use super::erased_step::{BoxedStep, Erased};
use super::{Scaling, partition};
use crate::data::{ColumnNames, Dataset, Rows, Target};
use crate::error::Result;
use crate::order::pick;
use crate::text::short_type_name;

/// The features that the step `T` makes of `X`.
pub type Transformed<T, X, Y> = <<T as Transformer<X, Y>>::Fitted as Transform<X>>::Output;

/// A fold's training set and test features, after the step `T`.
pub type TransformedFold<T, X, Y> = (Dataset<Transformed<T, X, Y>, Y>, Transformed<T, X, Y>);

/// The settings of a preprocessing step. In a pipeline it is fitted anew in every fold. Only
/// [`fit`](Self::fit) is required.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::Array2;
///
/// /// A text's length, as a share of the longest in training.
/// struct RelativeLength;
/// struct Longest(usize);
///
/// impl<Y> Transformer<Vec<&str>, Y> for RelativeLength {
///     type Fitted = Longest;
///     fn fit(&self, train: &Dataset<Vec<&str>, Y>) -> Result<Longest> {
///         Ok(Longest(train.x().iter().map(|text| text.len()).fold(1, usize::max)))
///     }
/// }
///
/// impl Transform<Vec<&str>> for Longest {
///     type Output = Array2<f64>;
///     fn transform(&self, x: &Vec<&str>) -> Result<Array2<f64>> {
///         Ok(Array2::from_shape_fn((x.len(), 1), |(row, _)| x[row].len() as f64 / self.0 as f64))
///     }
/// }
///
/// let fitted = RelativeLength.fit(&Dataset::new(vec!["a", "four"], [0, 1])?)?;
/// assert_eq!(fitted.transform(&vec!["to"])?[[0, 0]], 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a step for features `{X}` and targets `{Y}`",
    note = "only the last step of a pipeline can be an estimator; each one before it must be a `Transformer`",
    note = "a pipeline on a `Table` starts with `TableEncoder::new()`, or takes `Columns::numbers()` for a step on numbers",
    note = "before a step that takes no sparse matrix, add `Densify::new()`"
)]
pub trait Transformer<X, Y>: Sync {
    /// What a fit learns.
    type Fitted: Transform<X>;

    /// Learns from the training rows. If it reads their targets, those rows cannot be held out
    /// after it: a search or a score that would do so is a [`Leak`](crate::ErrorKind::Leak) error.
    ///
    /// # Errors
    /// If the settings or the data do not allow a fit.
    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted>;

    /// Fits, and gives the training set for the next step. Pipelines train through this.
    ///
    /// It may cross-fit, or change rows and weights; [`Transform::transform`] never does.
    ///
    /// # Errors
    /// If fitting or transforming fails.
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<Transformed<Self, X, Y>, Y>)> {
        train.fit_step(
            || self.name(),
            false,
            |train| {
                let fitted = self.fit(train)?;
                fitted.transform_dataset(train).map(|output| (fitted, output))
            },
        )
    }

    /// The name that errors use. By default, the type's.
    fn name(&self) -> String {
        short_type_name::<Self>()
    }

    /// Whether the fit honours [`Dataset::weights`], or learns nothing that they could change. By
    /// default it does not, and weighted data is refused unless the step is wrapped in
    /// [`IgnoreWeights`](super::IgnoreWeights).
    fn uses_weights(&self) -> bool {
        false
    }

    /// Whether the same data, with the same [`Dataset::seed`], gives the same fit. By default it does.
    fn is_deterministic(&self) -> bool {
        true
    }

    /// As [`Estimator::max_concurrent_fits`](super::Estimator::max_concurrent_fits). A pipeline has the least limit
    /// of its steps.
    fn max_concurrent_fits(&self) -> Option<usize> {
        None
    }

    /// Whether the two are interchangeable, so that a search fits them once a fold.
    fn same_as(&self, _other: &Self) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Whether [`across_candidates`](Self::across_candidates) can serve both with shared work. By
    /// default, if they are the same.
    fn shares_work_with(&self, other: &Self) -> bool
    where
        Self: Sized,
    {
        self.same_as(other)
    }

    /// Serves several candidates within one fold. `emit` takes the indices of candidates that are
    /// the same, and their transformed fold. Whatever it does not emit runs in the plain loop.
    ///
    /// By default each distinct step is fitted once. Override it if distinct settings share work,
    /// as one decomposition serves every number of components.
    #[expect(clippy::type_complexity, reason = "the callback reads better than a name for it")]
    fn across_candidates(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, X, Y>>),
    ) where
        Self: Sized,
        X: Rows,
        Y: Target,
    {
        for same in partition(all, Self::same_as) {
            let fitted = all[same[0]].fit_transform(train).map_err(|error| train.locate(error));
            emit(&same, fitted.and_then(|(fitted, train)| Ok((train, fitted.transform(test)?))));
        }
    }

    /// Lets the step skip the folds, given all the rows and any scaling that is still `pending`.
    ///
    /// A step that learns nothing, and treats each row alone, returns the transformed data, if no
    /// scaling is pending. `StandardScaler` returns the data as it is, with itself as pending. Any
    /// other step must return `None`, the default: **learning from `data` here would leak.**
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    fn defer(
        &self,
        _data: &Dataset<X, Y>,
        _pending: Scaling,
    ) -> Option<(Dataset<Transformed<Self, X, Y>, Y>, Scaling)> {
        None
    }

    /// Erases the type, so that one search can try unlike steps. Steps of one type still share work.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let scaler = |robust| if robust { RobustScaler::new().boxed_step() } else { StandardScaler::new().boxed_step() };
    /// let build = |&robust: &bool| Pipeline::new(scaler(robust)).then(KnnClassifier::new(5));
    /// let tuned = GridSearch::new([false, true], build, KFold::new(5), Accuracy).fit(&foldwise::datasets::iris())?;
    /// assert!(tuned.best_scores().mean() > 0.9);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    fn boxed_step(self) -> BoxedStep<X, Y, Transformed<Self, X, Y>>
    where
        Self: Sized + Send + 'static,
        Self::Fitted: Send + Sync + 'static,
        X: Rows,
        Y: Target,
    {
        BoxedStep(Box::new(Erased(self)))
    }
}

/// Hands each group of steps that share work to their shortcut. `emit` counts among `all`.
#[expect(clippy::type_complexity, reason = "it is the trait method's")]
pub fn share_steps<X: Rows, Y: Target, T: Transformer<X, Y>>(
    all: &[&T],
    train: &Dataset<X, Y>,
    test: &X,
    emit: &mut dyn FnMut(&[usize], Result<TransformedFold<T, X, Y>>),
) {
    for group in partition(all, T::shares_work_with) {
        T::across_candidates(&pick(all, &group), train, test, &mut |same, result| {
            emit(&same.iter().filter_map(|&index| group.get(index).copied()).collect::<Vec<_>>(), result);
        });
    }
}

/// A fitted step. See [`Transformer`] for an example.
pub trait Transform<X> {
    /// The features that it makes.
    type Output: Rows;

    /// One output row for each input row, in order.
    ///
    /// # Errors
    /// If `x` does not suit the step.
    fn transform(&self, x: &X) -> Result<Self::Output>;

    /// The names of the output columns, given those of the input. By default there are none.
    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        None
    }

    /// As [`Model::input_names`](super::Model::input_names).
    fn input_names(&self) -> Option<&[String]> {
        None
    }

    /// Transforms a data set's features and column names, and keeps the rest. Rows whose targets
    /// the fit has read cannot be held out afterwards.
    ///
    /// # Errors
    /// If the columns' names do not match, or transforming fails or changes the number of rows.
    fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<Self::Output, Y>> {
        let data = data.in_columns(self.input_names())?;
        let x = self.transform(data.x()).map_err(|error| data.locate(error))?;
        Ok(data.with_features(x)?.mark_reads_by::<Self>().named(self.column_names(data.column_names())))
    }
}
