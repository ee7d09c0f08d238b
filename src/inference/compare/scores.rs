//! The comparison that costs no fits: of two models' scores on the same splits.

use super::Comparison;
use crate::error::{Result, ensure, error};
use crate::evaluate::Scores;
use crate::inference::fold_error::FoldShape;
use crate::inference::interval::Caption;

/// Probes of the same targets agree this well, even where one data set holds them as `f32`.
const SAME_PROBE: f64 = 1e-4;

/// Tests whether two models' scores on the same splits differ, at no new fits.
/// [`compare_estimators`](crate::inference::compare_estimators) refits, and finds more.
///
/// The plain paired t takes folds to be independent, and so finds differences that are not there.
/// This is Nadeau and Bengio's corrected t, whose standard error is sd · √(1 / k + test rows /
/// training rows). Repeats bring no new data, so k is the number of folds in one pass over the rows.
/// Splits that go forward in time are allowed their memory.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = foldwise::datasets::ironslag();
/// let line = cross_val_score(&LinearRegression::new(), &data, KFold::new(10), Mse)?;
/// let flat = cross_val_score(&MeanBaseline, &data, KFold::new(10), Mse)?;
/// let comparison = compare(&line, &flat)?;
/// assert!(comparison.difference() < 0.0 && comparison.t() < -1.0);
/// println!("{comparison}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splits, the targets or the metrics differ; if a search selected either scores; if they
/// are pooled; or if there is only one fold, or every fold has the same difference, other than 0.
pub fn compare(first: &Scores, second: &Scores) -> Result<Comparison> {
    ensure_comparable(first, second)?;
    let differences: Vec<f64> = first.values().iter().zip(second.values()).map(|(one, other)| one - other).collect();
    let shape = FoldShape { test_to_train: first.test_to_train(), overlap_in_time: first.overlap_in_time() };
    let one_fold = || error!(Undefined, "one split has no spread; use several folds, or `compare_verdicts`");
    let error = shape.standard_error(&differences).ok_or_else(one_fold)?;
    let (kind, covers) = match shape.overlap_in_time.is_some() {
        true => ("forward folds", "the first model's score less the second's, over periods like those tested"),
        false => ("folds", "the first model's expected score less the second's, over training sets of this size"),
    };
    let method = format!("corrected t on {} {kind}", differences.len());
    Comparison::new(
        [first.mean(), second.mean()],
        error,
        Caption { subject: first.title(), method, covers: covers.into(), fits: 0 },
    )
}

fn ensure_comparable(first: &Scores, second: &Scores) -> Result<()> {
    ensure!(
        first.title() == second.title() && first.goal() == second.goal(),
        InvalidData,
        "the scores are of {} and of {}; score both models with one metric, on the same data",
        first.title(),
        second.title()
    );
    ensure!(
        first.fingerprint() == second.fingerprint(),
        InvalidSplit,
        "the scores come from different splits, so they cannot be paired; use one splitter and seed for both"
    );
    let differ = |(one, other): (f64, f64)| (one - other).abs() > SAME_PROBE * one.abs().max(other.abs());
    ensure!(
        !first.targets_probe().zip(second.targets_probe()).is_some_and(differ),
        InvalidData,
        "the scores are of different targets or weights, so they are in different units; score both models on one \
         data set, and put a model of transformed targets in `TransformedTarget`"
    );
    ensure!(
        !first.is_selected() && !second.is_selected(),
        Leak,
        "a search selected these scores as its best, so they are partly luck; pass the search itself to \
         `compare_estimators`, or to `cross_val_score`"
    );
    ensure!(
        !first.is_pooled() && !second.is_pooled(),
        Unsupported,
        "the spread of {} over repeats is no standard error; use `compare_estimators`, or larger folds without `Pooled`",
        first.name()
    );
    ensure!(
        first.folds() == second.folds(),
        InvalidSplit,
        "the scores are of different folds, so they cannot be paired; run both to the end, on the same targets"
    );
    Ok(())
}
