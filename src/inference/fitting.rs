//! Scores, predictions and errors of the fits that a method makes for itself.

use crate::data::{Dataset, Predictions, Real, Rows, Target, ensure_finite};
use crate::error::{Error, ErrorKind, Result, error};
use crate::estimator::Estimator;
use crate::evaluate::Scores;
use crate::metrics::Scorer;
use crate::run::RunOptions;
use crate::split::Splitter;

/// As `cross_val_score`, under options whose clock and pool the run's other stages share.
pub(super) fn score_stage<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: &impl Splitter<X, Y>,
    scorer: &dyn Scorer<Y>,
    options: &RunOptions,
) -> Result<Scores> {
    options.score(estimator, data, splitter, scorer)
}

/// One finite number for each of `rows` rows.
pub(super) fn widened<Y: Real>(predicted: &Predictions<Y>, rows: usize) -> Result<Vec<f64>> {
    predicted.ensure_rows(rows)?;
    ensure_finite(predicted.labels()?, "the prediction")?;
    Ok(predicted.labels()?.iter().map(|value| value.widen()).collect())
}

/// Adds a remedy to a score that is undefined on rows that the caller did not choose.
pub(super) fn suggest_strata(error: Error, remedy: &str) -> Error {
    match error.kind() {
        ErrorKind::Undefined => error!(Undefined, "{error}; if a class is missing there, {remedy}"),
        _ => error,
    }
}
