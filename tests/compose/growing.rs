//! What a model gets from saying that it grows.

use foldwise::prelude::*;

use crate::common::{Plain, assert_close, assert_error};
use crate::descent::{Boxed, Capped, DISGUISES, Descent, Flaw, data};

const FOLDS: usize = 4;

/// Searches both with the shortcuts and without, expects the same table, and gives the rounds that the first ran.
fn rounds_of_search(spy: &Descent, search: impl Fn(fn(Boxed) -> Boxed) -> Result<Tuned<usize>>) -> usize {
    let table = |tuned: Tuned<usize>| tuned.table().rows().iter().map(|row| format!("{row:?}")).collect::<Vec<_>>();
    spy.grown();
    let shared = table(search(|model| model).unwrap());
    let rounds = spy.grown();
    assert_eq!(shared, table(search(|model| Plain(model).boxed()).unwrap()));
    rounds
}

/// Nine rates, of which three go from a budget of 3 to 9, and two on to 27.
fn rounds_of_halving(spy: &Descent, build: impl Fn(Descent) -> Boxed + Sync) -> usize {
    rounds_of_search(spy, |hide| {
        let build = |&rate: &usize, budget| hide(build(spy.with(0.02 * rate as f64, budget)));
        GridSearch::with_budget(1..=9, 27, build, KFold::new(FOLDS), Mse).fit_without_refit(&data(1))
    })
}

const RESUMED: usize = FOLDS * (9 * 3 + 3 * 6 + 2 * 18);
const RESTARTED: usize = FOLDS * (9 * 3 + 3 * 9 + 2 * 27);

#[test]
fn one_fit_a_fold_serves_every_count_in_a_grid() {
    let spy = Descent::new(1);
    for disguise in DISGUISES {
        let rounds = rounds_of_search(&spy, |hide| {
            let build = |&code: &usize| hide(disguise(spy.with(if code > 100 { 0.1 } else { 0.2 }, code % 100)));
            GridSearch::new([7, 120, 0, 30, 2, 105, 7], build, KFold::new(FOLDS), Mse).fit_without_refit(&data(1))
        });
        assert_eq!(rounds, FOLDS * (30 + 20));
    }
}

#[test]
fn halving_resumes_the_fits_that_go_on() {
    let spy = Descent::new(1);
    DISGUISES.into_iter().for_each(|disguise| assert_eq!(rounds_of_halving(&spy, disguise), RESUMED));
}

#[test]
fn halving_starts_again_where_a_fit_is_too_large_to_keep() {
    let mut spy = Descent::new(1);
    spy.bytes = 1 << 30;
    assert_eq!(rounds_of_halving(&spy, DISGUISES[0]), RESTARTED);
}

#[test]
fn halving_starts_again_where_the_budget_changes_more_than_the_count() {
    let builds: [fn(Descent) -> Boxed; 3] = [
        |model| model.with(model.rate + 1e-3 * model.rounds as f64, model.rounds).boxed(),
        |model| Pipeline::new(Pca::new(model.rounds.min(20))).then(model).boxed(),
        |model| Wrapped::new(Capped(model.clone(), Some(model.rounds))).boxed(),
    ];
    let spy = Descent::new(1);
    builds.into_iter().for_each(|build| assert_eq!(rounds_of_halving(&spy, build), RESTARTED));
}

#[test]
fn a_cancelled_fit_stops_between_rounds() {
    let search = CrossValidation::new(KFold::new(2)).time_budget(std::time::Duration::from_millis(20));
    assert_error(search.score(&Descent::new(usize::MAX), &data(1), Mse), ErrorKind::Stopped, &[]);
}

#[test]
fn the_checker_passes_sound_growth_and_names_what_is_unsound() -> Result<()> {
    for disguise in DISGUISES {
        assert!(
            Checker::new()
                .skip(Check::Weights)
                .estimators([&disguise(Descent::new(9))], &data(1))?
                .passed(Check::Growth)
        );
    }
    for (flaw, words) in [(Flaw::RateFollowsCount, "after 1 of 9 rounds"), (Flaw::CannotRewind, "CAN_REWIND")] {
        let mut model = Descent::new(9);
        model.flaw = flaw;
        assert_error(check_estimator(&model.boxed(), &data(1)), ErrorKind::InvalidOutput, &["check Growth", words]);
    }
    Ok(())
}

#[test]
fn a_validation_curve_over_the_count_takes_one_fit_a_fold() -> Result<()> {
    let spy = Descent::new(1);
    for disguise in DISGUISES {
        let curve = |hide: fn(Boxed) -> Boxed| {
            let build = |&rounds: &usize| hide(disguise(spy.with(0.1, rounds)));
            let points = validation_curve([20, 1, 5], build, &data(1), KFold::new(FOLDS), Mse)?.points;
            Ok::<_, Error>(Vec::from_iter(
                points.iter().flat_map(|it| [it.training.values(), it.held_out.values()].concat()),
            ))
        };
        let plain = curve(|model| Plain(model).boxed())?;
        assert_eq!(spy.grown(), FOLDS * 26);
        assert_close(&curve(|model| model)?, &plain, 1e-12);
        assert_eq!(spy.grown(), FOLDS * 20);
    }
    Ok(())
}
