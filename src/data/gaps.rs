//! The check on features in which NaN is a gap.

use ndarray::ArrayView2;

use super::{Real, first_non_finite_cell};
use crate::error::{Result, error};

/// Refuses infinity, naming the row and the column.
#[inline(never)]
pub(crate) fn ensure_no_infinity<F: Real>(x: ArrayView2<'_, F>) -> Result<()> {
    let infinite = first_non_finite_cell(x).and_then(|_| x.indexed_iter().find(|(_, value)| value.is_infinite()));
    let Some(((row, column), value)) = infinite else { return Ok(()) };
    Err(error!(InvalidData, "the value is {value}; replace it, with NaN if it is missing")
        .in_row(row)
        .in_column(column))
}
