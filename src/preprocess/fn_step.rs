//! A step that learns nothing, from one closure.

use std::any::Any;
use std::fmt;

use ndarray::Array2;

use super::closure::Closure;
use super::common::learns_nothing;
use super::row_wise::transform_checked;
use crate::data::{ColumnNames, Dataset, Real, Rows};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, Transformer};
use crate::text::counted;

/// Turns any [`Rows`] into any other with a closure. It learns nothing, so it is its own fitted form.
///
/// Each output row must depend on its own input row alone. A closure that gives a row other values
/// among other rows, as a mean or a moving average does, is a [`Leak`](crate::ErrorKind::Leak) error: to
/// find out, it is also run on two halves of the rows. To learn from the rows, implement [`Transformer`].
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::{Array2, array};
///
/// let lengths = FnStep::new(|texts: &Vec<&str>| {
///     Array2::from_shape_fn((texts.len(), 1), |(row, _)| texts[row].len() as f64)
/// });
/// assert_eq!(lengths.transform(&vec!["a", "four"])?, array![[1.0], [4.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[doc(alias = "FunctionTransformer")]
pub struct FnStep<X, Output> {
    pub(super) function: Closure<X, Result<Output>>,
    pub(super) names: Option<ColumnNames>,
}

impl<X, Output> FnStep<X, Output> {
    /// A step from a closure that cannot fail.
    pub fn new(function: impl Fn(&X) -> Output + Send + Sync + 'static) -> Self {
        Self::fallible(move |x| Ok(function(x)))
    }

    /// A step from a closure that can fail. [`Error::in_row`](crate::Error::in_row) names the row.
    pub fn fallible(function: impl Fn(&X) -> Result<Output> + Send + Sync + 'static) -> Self {
        Self { function: Closure::new(function), names: None }
    }

    /// Names the output columns, in order. A float matrix of another width is then an error.
    #[must_use]
    pub fn named(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }
}

impl<X: Rows, Y, Output: Rows + 'static> Transformer<X, Y> for FnStep<X, Output> {
    type Fitted = Self;

    fn fit(&self, _train: &Dataset<X, Y>) -> Result<Self> {
        Ok(self.clone())
    }

    learns_nothing!(X);
}

fn width_of<F: Real>(output: &dyn Any) -> Option<usize> {
    output.downcast_ref::<Array2<F>>().map(Array2::ncols)
}

impl<X: Rows, Output: Rows + 'static> Transform<X> for FnStep<X, Output> {
    type Output = Output;

    fn transform(&self, x: &X) -> Result<Output> {
        let output = self.function.call(x)?;
        let (given, made) = (x.n_rows(), output.n_rows());
        ensure!(
            made == given,
            InvalidOutput,
            "the closure made {} of {given}; give one row for each",
            counted(made, "row")
        );
        if let Some((names, width)) = self.names.as_ref().zip(width_of::<f64>(&output).or(width_of::<f32>(&output))) {
            ensure!(
                names.len() == width,
                InvalidOutput,
                "the closure made {} but `named` has {}; name each once",
                counted(width, "column"),
                counted(names.len(), "name")
            );
        }
        Ok(output)
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.names.clone()
    }

    fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<Output, Y>> {
        transform_checked(self, data)
    }
}

// Deriving these would ask the same of `X` and `Output`.

impl<X, Output> Clone for FnStep<X, Output> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), names: self.names.clone() }
    }
}

impl<X, Output> PartialEq for FnStep<X, Output> {
    fn eq(&self, other: &Self) -> bool {
        self.function == other.function && self.names == other.names
    }
}

impl<X, Output> fmt::Debug for FnStep<X, Output> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnStep").field("names", &self.names).finish_non_exhaustive()
    }
}
