//! The two float types, and the checks on arrays of them.

use std::fmt::{Debug, Display};

use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::error::{Error, Result, ensure, error};

/// `f32` or `f64`. Built-in models, steps and metrics take either, and compute in `f64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `f32` or `f64`",
    label = "this needs floating-point numbers",
    note = "for class labels, use a classifier and a metric such as `Accuracy`",
    note = "for integer quantities, convert them: `.map(|&value| value as f64)`",
    note = "for references, as an array view yields, pass `view.to_vec()` or `view.iter().copied()`"
)]
pub trait Real: num_traits::Float + Debug + Display + Send + Sync + 'static + sealed::Sealed {
    /// The same value as an `f64`.
    fn widen(self) -> f64;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

impl Real for f64 {
    #[inline]
    fn widen(self) -> f64 {
        self
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    #[inline]
    fn widen(self) -> f64 {
        f64::from(self)
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

/// Only a finite value times 0 is 0. Unlike `is_finite` with an early exit, that vectorises well.
#[inline(always)]
pub(crate) fn all_finite<F: Real>(values: &[F]) -> bool {
    f64::from_bits(values.iter().fold(0, |bits, value| bits | (value.widen() * 0.0).to_bits())) == 0.0
}

#[inline(never)]
fn first_non_finite<F: Real>(values: &[F]) -> Option<usize> {
    const CHUNK: usize = 1 << 20;
    let finite = if values.len() > CHUNK { values.par_chunks(CHUNK).all(all_finite) } else { all_finite(values) };
    if finite {
        return None;
    }
    values.iter().position(|value| !value.is_finite())
}

/// Refuses NaN and infinity, naming the row. `what` is one value's name, such as "the target".
#[inline(never)]
pub(crate) fn ensure_finite<F: Real>(values: &[F], what: &str) -> Result<()> {
    match first_non_finite(values) {
        None => Ok(()),
        Some(row) => Err(error!(InvalidData, "{what} is {}; it must be a finite number", values[row]).in_row(row)),
    }
}

/// The row and column of the first value that is NaN or infinite.
#[inline(never)]
pub(crate) fn first_non_finite_cell<F: Real>(x: ArrayView2<'_, F>) -> Option<(usize, usize)> {
    if x.as_slice_memory_order().is_some_and(|values| first_non_finite(values).is_none()) {
        return None;
    }
    x.indexed_iter().find(|(_, value)| !value.is_finite()).map(|(position, _)| position)
}

/// Refuses NaN and infinity, naming the row and the column.
#[inline(never)]
pub(crate) fn ensure_finite_matrix<F: Real>(x: ArrayView2<'_, F>) -> Result<()> {
    let Some((row, column)) = first_non_finite_cell(x) else { return Ok(()) };
    Err(not_finite(x[[row, column]].widen()).in_row(row).in_column(column))
}

pub(super) fn not_finite(value: f64) -> Error {
    let remedy = if value.is_nan() { "fill the gaps with an earlier `Imputer` step" } else { "replace or drop it" };
    error!(InvalidData, "the value is {value}, not a finite number; {remedy}")
}

/// Refuses features of another width than those that were fitted.
pub(crate) fn ensure_width(columns: usize, fitted: usize) -> Result<()> {
    ensure!(
        columns == fitted,
        InvalidData,
        "x has {columns} columns but the fit saw {fitted}; pass the same columns as in training"
    );
    Ok(())
}
