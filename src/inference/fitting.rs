//! The predictions of the fits that a method makes for itself.

use crate::data::{Predictions, Real, ensure_finite};
use crate::error::Result;

/// One finite number for each of `rows` rows.
pub(super) fn widened<Y: Real>(predicted: &Predictions<Y>, rows: usize) -> Result<Vec<f64>> {
    predicted.ensure_rows(rows)?;
    ensure_finite(predicted.labels()?, "the prediction")?;
    Ok(predicted.labels()?.iter().map(|value| value.widen()).collect())
}
