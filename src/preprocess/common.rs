//! What several steps need.

use std::ops::Range;

use ndarray::{Array2, Axis, aview1};

use crate::data::{
    BareRows, ColumnNames, Dataset, Real, ensure_finite_matrix, ensure_no_infinity, first_non_finite_cell,
};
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

/// Each column's value and weight in each of these rows, without the missing values.
pub(super) fn present_values<'a, F: Real>(
    x: &'a Array2<F>,
    rows: &'a [(usize, f64)],
) -> impl Iterator<Item = Vec<(f64, f64)>> {
    // Up to a cache line of columns is read at a time, in no more room than a quarter of the rows take.
    let at_once = (x.ncols() / 8).clamp(1, 8);
    (0..x.ncols()).step_by(at_once).flat_map(move |first| read_columns(x, rows, first..x.ncols().min(first + at_once)))
}

#[inline(never)]
fn read_columns<F: Real>(x: &Array2<F>, rows: &[(usize, f64)], columns: Range<usize>) -> Vec<Vec<(f64, f64)>> {
    let mut all: Vec<Vec<(f64, f64)>> = columns.clone().map(|_| Vec::with_capacity(rows.len())).collect();
    for &(row, weight) in rows {
        for (pairs, column) in all.iter_mut().zip(columns.clone()) {
            let value = x[[row, column]].widen();
            pairs.extend((!value.is_nan()).then_some((value, weight)));
        }
    }
    all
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

/// The declarations of a step on `$X` that learns nothing, treats each row alone, and has `PartialEq`.
macro_rules! learns_nothing {
    ($X:ty) => {
        fn uses_weights(&self) -> bool {
            true
        }

        fn same_as(&self, other: &Self) -> bool {
            self == other
        }

        fn defer(
            &self,
            data: &Dataset<$X, Y>,
            pending: $crate::estimator::Scaling,
        ) -> Option<(Dataset<$crate::estimator::Transformed<Self, $X, Y>, Y>, $crate::estimator::Scaling)> {
            $crate::preprocess::common::run_once(self, data, pending)
        }
    };
}

pub(super) use learns_nothing;

/// Gives `output` back if it is finite. Otherwise it blames the input, or an overflow.
#[inline(never)]
pub(super) fn finite_output<F: Real>(input: &Array2<F>, output: Array2<F>, remedy: &str) -> Result<Array2<F>> {
    let Some((row, column)) = first_non_finite_cell(output.view()) else { return Ok(output) };
    ensure_finite_matrix(input.view())?;
    Err(error!(InvalidData, "output column {column} overflows to infinity; {remedy}").in_row(row))
}

/// For a step that maps each value alone: gives `output` back if it is finite but for the input's gaps.
/// `complaint` ends a sentence about the value at fault.
#[inline(never)]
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

/// Each column's mean and deviation, without its gaps, and whether there were any. A column that has nothing else is
/// constant.
#[inline(never)]
pub(super) fn standardization_around_gaps<F: Real>(x: &Array2<F>, train: &BareRows) -> Result<(Standardization, bool)> {
    Standardization::fit(x.view(), train.weights()).map(|whole| (whole, false)).or_else(|_| {
        ensure_no_infinity(x.view())?;
        let rows = weighted_rows(train)?;
        let of_column = |pairs: Vec<(f64, f64)>| {
            let (values, weights): (Vec<F>, Vec<f64>) =
                pairs.into_iter().map(|(value, weight)| (F::narrow(value), weight)).unzip();
            if values.is_empty() {
                return Ok((0.0, 0.0));
            }
            let alone = Standardization::fit(aview1(&values).insert_axis(Axis(1)), Some(&weights))?;
            Ok((alone.means[0], alone.deviations[0]))
        };
        let (means, deviations) = present_values(x, &rows).map(of_column).collect::<Result<_>>()?;
        Ok((Standardization { means, deviations }, true))
    })
}

/// The complaint where a learned shift and scale overflow.
pub(super) const FAR_FROM_TRAINING: &str = "so far from the training rows that it overflows; correct or drop it";
