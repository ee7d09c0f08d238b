use foldwise::prelude::*;

use crate::common::assert_error;
use crate::fixtures::*;

/// The best has a mean of 10 and a standard error of 1.
const SCORES: [[f64; 2]; 5] = [[8.9, 8.9], [9.0, 9.0], [9.5, 9.5], [9.0, 11.0], [f64::NAN, 20.0]];

#[test]
fn the_simplest_candidate_within_one_standard_error_is_chosen_and_refitted() -> Result<()> {
    let data = zeros(2);
    let tuned = dictated(&SCORES, gain()).one_standard_error(|&index| index).fit(&data)?;
    assert_eq!((*tuned.best_params(), tuned.best_scores().mean(), tuned.predict(data.x())?[1]), (1, 9.0, 9.0));
    assert_eq!(tuned.table().best_row().rank(), Some(3));
    assert!(tuned.table().to_string().lines().nth(3).unwrap().ends_with("chosen"));
    Ok(())
}

#[test]
fn for_a_loss_the_standard_error_is_added() -> Result<()> {
    let scores = [[11.1, 11.1], [10.9, 10.9], [9.0, 11.0]];
    assert_eq!(*dictated(&scores, Mae).one_standard_error(|&index| index).fit(&zeros(2))?.best_params(), 1);
    Ok(())
}

#[test]
fn among_equally_simple_candidates_the_better_mean_wins() -> Result<()> {
    let search = dictated(&SCORES, gain()).one_standard_error(|&index| (index == 3, "linear"));
    assert_eq!(*search.fit(&zeros(2))?.best_params(), 2);
    Ok(())
}

#[test]
fn a_complexity_of_nan_is_an_error() {
    let search = dictated(&SCORES, gain()).one_standard_error(|_| f64::NAN);
    assert_error(
        search.fit_without_refit(&zeros(2)),
        ErrorKind::InvalidSetting,
        &["complexity of candidate 3 ", "NaN"],
    );
}

#[test]
fn the_rule_refuses_pooling_and_a_single_fold_before_any_fit() {
    let (log, data) = (Log::default(), zeros(10));
    let build = |_: &u8| log.watch(MeanBaseline);
    let pooled = GridSearch::new([1, 2], build, KFold::new(2).repeats(3), Pooled(Mse));
    assert_error(pooled.one_standard_error(|&p| p).fit(&data), ErrorKind::Unsupported, &["without `Pooled`"]);
    let single = GridSearch::new([1, 2], build, HoldOut::new(0.2), Mse);
    assert_error(single.one_standard_error(|&p| p).fit(&data), ErrorKind::InvalidSetting, &["at least 2 folds"]);
    assert!(log.take().is_empty());
}

#[test]
fn a_custom_rule_sees_the_scored_candidates_best_first() -> Result<()> {
    let search = dictated(&SCORES, gain()).also_report(Mse).select_with(|finalists| {
        assert_eq!(finalists.iter().map(|it| it.index).collect::<Vec<_>>(), [3, 2, 1, 0]);
        finalists.iter().position(|it| it.reported[0].as_ref().is_ok_and(|mse| mse.mean() < 100.0))
    });
    assert_eq!(*search.fit(&zeros(2))?.best_params(), 2);
    Ok(())
}

#[test]
fn a_custom_rule_that_chooses_no_finalist_is_an_error() {
    let choosing = |position| dictated(&SCORES, gain()).select_with(move |_| position).fit_without_refit(&zeros(2));
    assert_error(choosing(None), ErrorKind::InvalidSetting, &["accepts no candidate"]);
    assert_error(choosing(Some(4)), ErrorKind::InvalidOutput, &["position 4 of 4 finalists"]);
}
