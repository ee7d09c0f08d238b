//! What several steps need.

use ndarray::Array2;

use crate::data::{ColumnNames, Dataset, Real, ensure_finite_matrix};
use crate::error::{Result, error};
use crate::estimator::{Scaling, Transform, Transformed, Transformer};

/// An input column's name, or `x0`, `x1` and so on if it has none.
pub(super) fn name_of(input: Option<&ColumnNames>, column: usize) -> String {
    input.and_then(|names| names.get(column)).cloned().unwrap_or_else(|| format!("x{column}"))
}

/// [`Transformer::defer`] for a step that learns nothing. The plain loop is left to report an error.
#[expect(clippy::type_complexity, reason = "it is the trait method's")]
pub(super) fn run_once<X, Y, T: Transformer<X, Y>>(
    step: &T,
    data: &Dataset<X, Y>,
    pending: Scaling,
) -> Option<(Dataset<Transformed<T, X, Y>, Y>, Scaling)> {
    let fitted = (pending == Scaling::None).then(|| step.fit(data))?.ok()?;
    Some((fitted.transform_dataset(data).ok()?, Scaling::None))
}

/// The row and column of the first value that is NaN or infinite.
pub(super) fn first_non_finite<F: Real>(x: &Array2<F>) -> Option<(usize, usize)> {
    ensure_finite_matrix(x.view()).err()?;
    x.indexed_iter().find(|(_, value)| !value.is_finite()).map(|(position, _)| position)
}

/// Gives `output` back if it is finite. Otherwise it blames the input, or an overflow.
pub(super) fn finite_output<F: Real>(input: &Array2<F>, output: Array2<F>, remedy: &str) -> Result<Array2<F>> {
    let Some((row, column)) = first_non_finite(&output) else { return Ok(output) };
    ensure_finite_matrix(input.view())?;
    Err(error!(InvalidData, "output column {column} overflows to infinity; {remedy}").in_row(row))
}

/// The remedy where a learned shift and scale overflow.
pub(super) const FAR_FROM_TRAINING: &str = "the row is too far from the training rows, so correct or drop it";
