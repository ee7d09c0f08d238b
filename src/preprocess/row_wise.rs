//! Catching a closure that looks across rows.
//!
//! It is run on all the rows, and on two shuffled halves. Where its output is of a type that cannot be
//! compared, such as the user's structs, both versions go on to the step that makes numbers of them.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, aview1};

use super::{Categorical, Categories};
use crate::data::{Dataset, Real, Rows};
use crate::error::{Error, Result, error};
use crate::estimator::Transform;
use crate::random::{DEFAULT_SEED, Random};

/// [`Transform::transform_dataset`] for a closure that is given all the rows at once.
pub(super) fn transform_checked<X: Rows, Y, T: Transform<X, Output: 'static>>(
    step: &T,
    data: &Dataset<X, Y>,
) -> Result<Dataset<T::Output, Y>> {
    let output = transform_with_doubts(step, data)?;
    let mut rows: Vec<usize> = (0..data.len()).collect();
    Random::new(DEFAULT_SEED, 0).shuffle(&mut rows);
    let mut doubts = output.doubts().to_vec();
    for half in rows.chunks(data.len().div_ceil(2)) {
        let alone = || step.transform(&data.x().select_rows(half, None)).map_err(|_| looks_across_rows());
        let pair = [output.x().select_rows(half, None), alone()?];
        match differ(&pair[0], &pair[1]) {
            // A closure that draws noise differs from itself too, which shows nothing.
            Some(true) if differ(&pair[1], &alone()?) == Some(false) => return Err(looks_across_rows()),
            Some(_) => {}
            None => doubts.push(pair.into()),
        }
    }
    Ok(output.with_doubts(doubts))
}

/// [`Transform::transform_dataset`], which also settles the doubts about an earlier closure if it can.
pub(super) fn transform_with_doubts<X, Y, T: Transform<X, Output: 'static>>(
    step: &T,
    data: &Dataset<X, Y>,
) -> Result<Dataset<T::Output, Y>> {
    let x = step.transform(data.x()).map_err(|error| data.locate(error))?;
    let output = data.with_features(x)?.named(step.column_names(data.column_names()));
    let mut doubts = Vec::new();
    for pair in data.doubts() {
        let (Ok(among_all), Ok(alone)) = (step.transform(&pair[0]), step.transform(&pair[1])) else { continue };
        match differ(&among_all, &alone) {
            Some(true) => return Err(looks_across_rows()),
            Some(false) => {}
            None => doubts.push([among_all, alone].into()),
        }
    }
    Ok(output.with_doubts(doubts))
}

/// An encoder's input, once the doubts about an earlier closure are settled.
pub(super) fn settled_categories<X: Categorical, Y>(data: &Dataset<X, Y>) -> Result<Cow<'_, Categories>> {
    for pair in data.doubts() {
        if let (Ok(among_all), Ok(alone)) = (pair[0].categories(None), pair[1].categories(None))
            && categories_differ(&among_all, &alone)
        {
            return Err(looks_across_rows());
        }
    }
    data.x().categories(None)
}

fn looks_across_rows() -> Error {
    error!(
        Leak,
        "an `FnStep` gives a row other features among other rows, so held-out rows would reach each other's; make \
         each output row from its own input row, and learn anything else in a step such as `Imputer`, \
         `TargetEncoder` or a `Transformer` of your own"
    )
}

/// `None` for a type that it cannot compare.
type Comparison = fn(&dyn Any, &dyn Any) -> Option<bool>;

fn differ(first: &dyn Any, second: &dyn Any) -> Option<bool> {
    let comparisons: &[Comparison] = &[
        differ_as_floats::<f64>,
        differ_as_floats::<f32>,
        #[cfg(feature = "sparse")]
        differ_as_sparse,
        #[cfg(feature = "tables")]
        differ_as_tables,
        |first, second| Some(categories_differ(first.downcast_ref()?, second.downcast_ref()?)),
        differ_as_text::<Vec<String>>,
        differ_as_text::<Vec<&str>>,
        differ_as_text::<Vec<bool>>,
        differ_as_text::<Vec<usize>>,
        differ_as_text::<Vec<i64>>,
    ];
    comparisons.iter().find_map(|differ| differ(first, second))
}

fn categories_differ(first: &Categories, second: &Categories) -> bool {
    let is_same = |column| first.column(column).zip(second.column(column)).is_some_and(|(one, other)| one.eq(other));
    !(0..first.n_columns().max(second.n_columns())).all(is_same)
}

#[cfg(feature = "tables")]
fn differ_as_tables(first: &dyn Any, second: &dyn Any) -> Option<bool> {
    let (first, second) = (first.downcast_ref::<crate::data::Table>()?, second.downcast_ref::<crate::data::Table>()?);
    let differs = first.columns().zip(second.columns()).any(|((_, one), (_, other))| {
        match one.as_numbers().zip(other.as_numbers()) {
            Some((one, other)) => numbers_differ(aview1(one), aview1(other)),
            None => one != other,
        }
    });
    Some(first.names() != second.names() || differs)
}

fn differ_as_text<T: Debug + 'static>(first: &dyn Any, second: &dyn Any) -> Option<bool> {
    Some(format!("{:?}", first.downcast_ref::<T>()?) != format!("{:?}", second.downcast_ref::<T>()?))
}

fn differ_as_floats<F: Real>(first: &dyn Any, second: &dyn Any) -> Option<bool> {
    let (first, second) = (as_matrix::<F>(first)?, as_matrix::<F>(second)?);
    let mut columns = first.columns().into_iter().zip(second.columns());
    Some(first.dim() != second.dim() || columns.any(|(one, other)| numbers_differ(one, other)))
}

/// Whether they differ by more than batching a matrix product could explain.
fn numbers_differ<F: Real>(first: ArrayView1<'_, F>, second: ArrayView1<'_, F>) -> bool {
    let largest = first.iter().filter(|value| value.is_finite()).fold(0.0, |all, it| it.widen().abs().max(all));
    // A third of the digits may go to the order of a long sum.
    let tolerance = F::epsilon().widen().powf(2.0 / 3.0) * largest;
    first.iter().zip(second).any(|(&a, &b)| (a - b).widen().abs() > tolerance || a.is_nan() != b.is_nan())
}

/// As [`numbers_differ`].
#[cfg(feature = "sparse")]
fn differ_as_sparse(first: &dyn Any, second: &dyn Any) -> Option<bool> {
    let (first, second) = (first.downcast_ref::<sprs::CsMat<f64>>()?, second.downcast_ref::<sprs::CsMat<f64>>()?);
    let mut largest = std::collections::HashMap::<usize, f64>::new();
    for (value, (_, column)) in first.iter().filter(|(value, _)| value.is_finite()) {
        largest.entry(column).and_modify(|all| *all = value.abs().max(*all)).or_insert(value.abs());
    }
    let differs_at = |(_, (row, column))| {
        let [a, b] = [first, second].map(|x| x.get(row, column).copied().unwrap_or(0.0));
        let tolerance = f64::EPSILON.powf(2.0 / 3.0) * largest.get(&column).unwrap_or(&0.0);
        (a - b).abs() > tolerance || a.is_nan() != b.is_nan()
    };
    Some(first.shape() != second.shape() || first.iter().chain(second.iter()).any(differs_at))
}

fn as_matrix<F: Real>(output: &dyn Any) -> Option<ArrayView2<'_, F>> {
    let column =
        output.downcast_ref::<Array1<F>>().map(|it| it.view()).or(output.downcast_ref::<Vec<F>>().map(|it| aview1(it)));
    output.downcast_ref::<Array2<F>>().map(|it| it.view()).or(column.map(|column| column.insert_axis(Axis(1))))
}
