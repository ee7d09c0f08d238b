use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::{Table, *};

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
fn with_no_score_at_all_a_stop_is_an_error() {
    let result = search(&OFFSETS, &quietly).time_budget(Duration::ZERO).fit(&data());
    assert_error(result, ErrorKind::Stopped, &["time budget"]);
    let run = CrossValidation::new(KFold::new(3)).time_budget(Duration::ZERO);
    assert_error(run.score(&MeanBaseline, &data(), Mse), ErrorKind::Stopped, &["time budget"]);
    assert_error(run.run(&MeanBaseline, &data()), ErrorKind::Stopped, &["time budget"]);
}

#[test]
fn a_stopped_race_has_a_winner_on_the_folds_that_are_finished() -> Result<()> {
    let whole = search(&OFFSETS, &quietly).fit(&data())?;
    for at in 1..2 * OFFSETS.len() {
        let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
        let on_fit = cancelling(at, &count, &handle);
        let tuned = search(&OFFSETS, &on_fit).racing().jobs(1).cancel_with(&handle).fit(&data())?;
        assert!(tuned.is_partial() && count.load(SeqCst) == at + 1);
        let folds = tuned.best_scores().values().len();
        for (row, in_full) in
            tuned.table().rows().iter().zip(whole.table().rows()).filter(|(row, _)| row.rank().is_some())
        {
            assert_eq!(row.scores()?.values(), &in_full.scores()?.values()[..folds]);
        }
    }
    Ok(())
}

#[test]
fn a_stopped_search_that_shares_its_folds_or_pools_them_has_a_partial_winner() -> Result<()> {
    let data = foldwise::datasets::diabetes().select(&(0..40).collect::<Vec<_>>())?;
    let build = |&k: &usize| Pipeline::new(MinMaxScaler::new()).then(KnnRegressor::new(k));
    for (folds, printed) in [(4, "stopped after 3 of 4 folds"), (40, "stopped after 3 of 40 folds")] {
        // The fold in flight serves all three candidates, and is finished.
        let handle = CancelHandle::new();
        let stop = handle.clone();
        let search = GridSearch::new([1, 5, 9], build, KFold::new(folds), Rmse).observe(move |fit| {
            if fit.finished == 7 {
                stop.cancel()
            }
        });
        let tuned = search.jobs(1).cancel_with(&handle).fit(&data)?;
        assert!(tuned.is_partial() && tuned.table().rows().iter().all(|row| row.rank().is_some()), "{tuned}");
        assert!(tuned.best_scores().to_string().contains(printed), "{}", tuned.best_scores());
    }
    Ok(())
}

#[test]
fn a_cancel_reaches_the_refit_only_if_it_comes_during_it() {
    let handle = CancelHandle::new();
    let on_fit = |train: &Table| {
        if train.len() == 24 {
            handle.cancel()
        }
        if train.is_stopped() { Err(Error::new(ErrorKind::Stopped, "gave up")) } else { Ok(()) }
    };
    assert_error(search(&OFFSETS, &on_fit).cancel_with(&handle).fit(&data()), ErrorKind::Stopped, &["cancelled"]);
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

#[test]
fn a_stop_during_the_last_fit_leaves_the_result_whole() -> Result<()> {
    let (count, handle) = (AtomicUsize::new(0), CancelHandle::new());
    let on_fit = cancelling(FOLDS, &count, &handle);
    let run = CrossValidation::new(KFold::new(FOLDS)).jobs(1).cancel_with(&handle);
    assert_eq!(run.score(&Offset { offset: 0.0, on_fit: &on_fit }, &data(), Mse)?.values().len(), FOLDS);
    Ok(())
}

#[test]
fn a_real_failure_is_not_taken_for_a_stop() {
    let handle = CancelHandle::new();
    let on_fit = |_: &Table| {
        handle.cancel();
        Err(Error::custom("diverged"))
    };
    let run = CrossValidation::new(KFold::new(2)).jobs(1).cancel_with(&handle);
    let failed = run.run(&Offset { offset: 0.0, on_fit: &on_fit }, &data());
    assert_error(failed, ErrorKind::Custom, &["diverged"]);
    let gives_up = Offset { offset: 0.0, on_fit: &|_| Err(Error::new(ErrorKind::Stopped, "gave up")) };
    assert_error(cross_val_score(&gives_up, &data(), KFold::new(2), Mse), ErrorKind::Stopped, &["gave up"]);
}

#[test]
fn an_inner_search_that_runs_out_of_its_own_time_says_so() {
    let inner = search(&OFFSETS, &quietly).time_budget(Duration::ZERO);
    assert_error(cross_val_score(&inner, &data(), KFold::new(2), Mse), ErrorKind::Stopped, &["time budget"]);
}

#[test]
fn a_failed_permutation_starts_no_later_one() {
    let count = AtomicUsize::new(0);
    let on_fit = |_: &Table| if count.fetch_add(1, SeqCst) < 6 { Ok(()) } else { Err(Error::custom("diverged")) };
    let test = PermutationTest::new(KFold::new(2), 50).jobs(1);
    assert_error(test.run(&Offset { offset: 0.0, on_fit: &on_fit }, &data(), Mse), ErrorKind::Custom, &["diverged"]);
    assert_eq!(count.load(SeqCst), 7);
}

#[test]
fn a_cancel_stops_a_run_of_several_estimators_with_training_scores() {
    let handle = CancelHandle::new();
    handle.cancel();
    let run = CrossValidation::new(KFold::new(FOLDS)).training_scores().cancel_with(&handle);
    assert_error(run.run_all(&[MeanBaseline; 2], &data()).map(drop), ErrorKind::Stopped, &[]);
}
