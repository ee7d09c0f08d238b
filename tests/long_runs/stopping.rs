use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::*;

/// Counts fits, and cancels during the one with this number, counted from 1.
fn cancelling<'a>(
    at: usize,
    count: &'a AtomicUsize,
    handle: &'a CancelHandle,
) -> impl Fn(&Table) -> Result<()> + Sync + 'a {
    move |_| {
        if count.fetch_add(1, SeqCst) + 1 == at {
            handle.cancel();
        }
        Ok(())
    }
}

#[test]
fn a_cancelled_search_refits_the_best_fully_scored_candidate_and_says_so() -> Result<()> {
    let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
    // Three candidates are whole, and the best of all, the fourth, has one fold.
    let on_fit = cancelling(3 * FOLDS + 1, &count, &handle);
    let tuned = search(&OFFSETS, &on_fit).jobs(1).cancel_with(&handle).fit(&data())?;
    assert_eq!((*tuned.best_params(), count.load(SeqCst)), (0.5, 3 * FOLDS + 2));
    assert!(tuned.is_partial() && tuned.table().to_string().contains("partial"), "{}", tuned.table());
    assert_eq!(
        tuned.table().rows().iter().map(SearchRow::rank).collect::<Vec<_>>(),
        [Some(3), Some(1), Some(2), None, None, None]
    );

    let whole = search(&OFFSETS, &quietly).fit(&data())?;
    assert!(!whole.is_partial());
    assert_eq!(tuned.best_scores(), whole.table().rows()[1].scores()?);
    Ok(())
}

#[test]
fn a_budget_that_is_not_reached_changes_nothing() -> Result<()> {
    let timed = search(&OFFSETS, &quietly).time_budget(Duration::MAX).cancel_with(&CancelHandle::new()).fit(&data())?;
    assert_eq!(outcome(&timed), outcome(&search(&OFFSETS, &quietly).fit(&data())?));
    Ok(())
}

#[test]
fn with_no_candidate_fully_scored_a_stop_is_an_error() {
    let result = search(&OFFSETS, &quietly).time_budget(Duration::ZERO).fit(&data());
    assert_error(result, ErrorKind::Stopped, &["time budget"]);
    let run = CrossValidation::new(KFold::new(3)).time_budget(Duration::ZERO);
    assert_error(run.score(&MeanBaseline, &data(), Mse), ErrorKind::Stopped, &["time budget"]);
    assert_error(run.run(&MeanBaseline, &data()), ErrorKind::Stopped, &["time budget"]);
}

#[test]
fn a_stopped_race_still_finishes_with_a_candidate_or_says_why_not() {
    for at in 1..FITS {
        let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
        let on_fit = cancelling(at, &count, &handle);
        match search(&OFFSETS, &on_fit).racing().jobs(1).cancel_with(&handle).fit(&data()) {
            Ok(tuned) => assert_eq!(tuned.best_scores().values().len(), FOLDS),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Stopped, "{error}"),
        }
        assert!(count.load(SeqCst) <= at + 1);
    }
}

#[test]
fn stopping_the_outer_run_stops_inner_searches_and_yields_no_score_from_them() {
    let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
    // Late in the last outer fold, where a partial inner search would complete the outer run.
    let at = 2 * FITS - 1;
    let on_fit = cancelling(at, &count, &handle);
    let run = CrossValidation::new(KFold::new(2)).jobs(1).cancel_with(&handle);
    assert_error(run.score(&search(&OFFSETS, &on_fit), &data(), Mse), ErrorKind::Stopped, &["cancelled"]);
    assert_eq!(count.load(SeqCst), at);
}

#[test]
fn a_long_fit_can_see_the_stop_and_is_not_marked_as_failed() -> Result<()> {
    let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
    let cancel = cancelling(FOLDS + 1, &count, &handle);
    let on_fit = |train: &Table| {
        cancel(train)?;
        if train.is_stopped() { Err(Error::new(ErrorKind::Stopped, "gave up")) } else { Ok(()) }
    };
    let tuned = search(&OFFSETS, &on_fit).jobs(1).cancel_with(&handle).fit(&data())?;
    assert!(tuned.is_partial() && tuned.table().rows().iter().all(|row| row.failure().is_none()));
    Ok(())
}
