//! Holding a model that grows to plain fits of each count.

use std::fmt::Debug;

use super::Check;
use super::report::Outcome;
use super::snapshot::{ReadTargets, Snapshot, difference};
use super::trials::spread;
use crate::data::{Predictions, Wants};
use crate::error::{ErrorKind, Result};
use crate::estimator::{Judgement, Until};
use crate::text::counted;

/// The most counts, besides 1, that get a plain fit.
const COUNTS_COMPARED: usize = 3;

/// Fits to this end, or plainly, and predicts the test rows.
type Fit<'a, X, Y> = &'a dyn Fn(Option<Until<'_, X, Y>>) -> Result<Predictions<Y>>;

/// One deterministic candidate of so many `rounds` on one fold, without its type.
pub(super) fn check<X, Y: Debug>(
    fit: Fit<'_, X, Y>,
    rounds: usize,
    test: &X,
    read: ReadTargets<Y>,
    tolerance: f64,
) -> Result<Outcome> {
    let snapshot = |predicted: Result<_>| predicted.map(|it| Snapshot::of_predictions(&it, Wants::ALL, read));
    let mut counts: Vec<usize> = [0].into_iter().chain(spread(rounds, COUNTS_COMPARED)).map(|at| at + 1).collect();
    counts.dedup();
    let best = counts[counts.len() / 2];

    let mut watched = Vec::new();
    let judge = &mut |round: usize, predicted| {
        watched.extend(counts.contains(&round).then(|| snapshot(predicted)));
        Ok(if round <= best { Judgement::Best } else { Judgement::GoOn })
    };
    let kept = snapshot(fit(Some(Until::Judged {
        watched: test,
        keys: crate::data::RowKeys::UNKNOWN,
        wants: Wants::ALL,
        judge,
    })));
    if watched.is_empty() && kept.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported) {
        return Ok(Outcome::Skipped("a wrapper does not forward `fit_until`"));
    }
    let kept = Ok(kept.map_err(|error| Check::Growth.blame(error))?);
    if watched.len() != counts.len() {
        return Err(Check::Growth.failure(format!("not all of its {rounds} rounds were judged; judge each once")));
    }

    for (&count, watched) in counts.iter().zip(&watched) {
        let plain = snapshot(fit((count < rounds).then_some(Until::Round(count))));
        Check::Growth.expect_none(
            difference(watched, &plain, tolerance),
            &format!("after {count} of {rounds} rounds, beside a plain fit of {count}"),
            "let no round depend on the count or on what was predicted, and have `predict_watched` agree with `model`",
        )?;
        Check::Growth.expect_none(
            difference(&kept, &plain, tolerance).filter(|_| count == best),
            &format!("in the model of round {count}, once the fit has gone on"),
            "have `model` copy what later rounds change, or leave them out if it `CAN_REWIND`",
        )?;
    }
    Ok(Outcome::Passed(counted(counts.len(), "count") + " compared"))
}
