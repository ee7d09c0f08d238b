//! What several steps need.

use ndarray::{Array2, Axis, aview1};

use crate::data::{ColumnNames, Dataset, Real, ensure_finite_matrix, ensure_no_infinity, first_non_finite_cell};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure, error};
use crate::estimator::{Scaling, Transform, Transformed, TransformedFold, Transformer, partition};
use crate::stats::Standardization;

/// An input column's name, or `x0`, `x1` and so on if it has none.
pub(super) fn name_of(input: Option<&ColumnNames>, column: usize) -> String {
    input.and_then(|names| names.get(column)).cloned().unwrap_or_else(|| format!("x{column}"))
}

/// The position and weight of each row that has any weight: all that a step may learn from.
pub(super) fn weighted_rows<X, Y>(train: &Dataset<X, Y>) -> Result<Vec<(usize, f64)>> {
    let weighted = (0..train.len()).map(|row| (row, train.weight_of(row)));
    let rows: Vec<_> = weighted.filter(|&(_, weight)| weight > 0.0).collect();
    ensure!(!rows.is_empty(), InvalidData, "{NO_TRAINING_WEIGHT}");
    Ok(rows)
}

/// [`weighted_rows`] by ascending weight, so that no total of weights depends on the order of the rows.
pub(super) fn lightest_first<X, Y>(train: &Dataset<X, Y>) -> Result<Vec<(usize, f64)>> {
    let mut rows = weighted_rows(train)?;
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(rows)
}

/// One column's value and weight in each of these rows, without the missing values.
pub(super) fn present_values<F: Real>(x: &Array2<F>, column: usize, rows: &[(usize, f64)]) -> Vec<(f64, f64)> {
    let pairs = rows.iter().map(|&(row, weight)| (x[[row, column]].widen(), weight));
    pairs.filter(|(value, _)| !value.is_nan()).collect()
}

/// [`Transformer::across_candidates`] for steps whose `fit` draws on work done once for them all.
#[expect(clippy::type_complexity, reason = "it is the trait method's")]
pub(super) fn emit_each<X, Y, T: Transformer<X, Y>>(
    all: &[&T],
    train: &Dataset<X, Y>,
    test: &X,
    emit: &mut dyn FnMut(&[usize], Result<TransformedFold<T, X, Y>>),
    fit: impl Fn(&T) -> Result<T::Fitted>,
) {
    for same in partition(all, T::same_as) {
        let fitted = fit(all[same[0]]).map_err(|error| train.locate(error));
        emit(&same, fitted.and_then(|fitted| Ok((fitted.transform_dataset(train)?, fitted.transform(test)?))));
    }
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

/// Gives `output` back if it is finite. Otherwise it blames the input, or an overflow.
pub(super) fn finite_output<F: Real>(input: &Array2<F>, output: Array2<F>, remedy: &str) -> Result<Array2<F>> {
    let Some((row, column)) = first_non_finite_cell(output.view()) else { return Ok(output) };
    ensure_finite_matrix(input.view())?;
    Err(error!(InvalidData, "output column {column} overflows to infinity; {remedy}").in_row(row))
}

/// For a step that maps each value alone: gives `output` back if it is finite but for the input's gaps.
/// `complaint` ends a sentence about the value at fault.
pub(super) fn finite_but_for_gaps<F: Real>(input: &Array2<F>, output: Array2<F>, complaint: &str) -> Result<Array2<F>> {
    if first_non_finite_cell(output.view()).is_none() {
        return Ok(output);
    }
    ensure_no_infinity(input.view())?;
    match input.indexed_iter().find(|&(cell, value)| !value.is_nan() && !output[cell].is_finite()) {
        None => Ok(output),
        Some(((row, column), value)) => {
            Err(error!(InvalidData, "the value is {value:?}, {complaint}").in_row(row).in_column(column))
        }
    }
}

/// Each column's mean and deviation, without its gaps. A column that has nothing else is constant.
pub(super) fn standardization_around_gaps<F: Real, Y>(train: &Dataset<Array2<F>, Y>) -> Result<Standardization> {
    let x = train.x();
    Standardization::fit(x.view(), train.weights()).or_else(|_| {
        ensure_no_infinity(x.view())?;
        let rows = weighted_rows(train)?;
        let of_column = |column| {
            let (values, weights): (Vec<F>, Vec<f64>) =
                present_values(x, column, &rows).into_iter().map(|(value, weight)| (F::narrow(value), weight)).unzip();
            if values.is_empty() {
                return Ok((0.0, 0.0));
            }
            let alone = Standardization::fit(aview1(&values).insert_axis(Axis(1)), Some(&weights))?;
            Ok((alone.means[0], alone.deviations[0]))
        };
        let (means, deviations) = (0..x.ncols()).map(of_column).collect::<Result<_>>()?;
        Ok(Standardization { means, deviations })
    })
}

/// The complaint where a learned shift and scale overflow.
pub(super) const FAR_FROM_TRAINING: &str = "so far from the training rows that it overflows; correct or drop it";
