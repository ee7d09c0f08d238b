use foldwise::prelude::*;

use crate::common::assert_error;
use crate::fixtures::*;

fn folds_before_drop(table: &SearchTable) -> Vec<Option<usize>> {
    table.rows().iter().map(|row| row.dropped().map(|dropped| dropped.values().len())).collect()
}

#[test]
fn a_candidate_is_dropped_when_the_one_sided_paired_t_passes_the_level() -> Result<()> {
    // The gaps 1, 2, 3 have t = √12 on 2 degrees of freedom, so p = (1 - √(12 / 14)) / 2 = 0.03709.
    let scores = [[11.0, 52.0, 33.0, 0.0], [10.0, 50.0, 30.0, 0.0]];
    let race = |level| dictated(&scores, gain()).racing_with(Racing::new().first_folds(3).level(level)).fit(&zeros(4));
    assert_eq!(folds_before_drop(race(0.0371)?.table()), [None, Some(3)]);
    assert_eq!(folds_before_drop(race(0.0370)?.table()), [None, None]);
    Ok(())
}

#[test]
fn a_dropped_candidate_is_marked_and_never_outranks_a_finisher() -> Result<()> {
    let scores = [[8.0, 8.1, 99.0, 99.0], [9.0, 9.0, 0.0, 0.0]];
    let tuned = dictated(&scores, gain()).racing().fit(&zeros(4))?;
    assert_eq!(ranks(tuned.table()), [None, Some(1)]);
    assert_eq!(tuned.best_scores().values(), scores[1]);
    assert_error(tuned.table().rows()[0].scores(), ErrorKind::Undefined, &["dropped"]);
    assert!(tuned.table().to_string().ends_with("dropped after 2 of 4 folds, scoring 8.050"));
    Ok(())
}

#[test]
fn a_dropped_candidate_is_fitted_no_more_and_no_fold_is_fitted_twice() -> Result<()> {
    let log = Log::default();
    let build = |&by: &usize| log.watch(Scripted(move |_, row| (by * (100 + row)) as f64));
    let tuned = GridSearch::new(1..=20, build, KFold::new(10).in_order(), Mae).racing().fit(&zeros(10))?;
    // Each test drops at most 70%: 20 run on two folds, then 6, then 2, then 1 on six, and the refit.
    assert_eq!((*tuned.best_params(), log.take().len()), (1, 20 * 2 + 6 + 2 + 6 + 1));
    Ok(())
}

#[test]
fn the_runners_up_outlast_a_lucky_start() -> Result<()> {
    let scores = [[1.0, 1.1, 1.0, 1.0], [9.0, 9.0, 0.0, 0.0], [8.0, 8.1, 8.0, 8.0], [2.0, 2.1, 2.0, 2.0]];
    let tuned = dictated(&scores, gain()).racing().fit(&zeros(4))?;
    assert_eq!((*tuned.best_params(), folds_before_drop(tuned.table())), (2, vec![Some(2), None, None, Some(2)]));
    Ok(())
}

#[test]
fn tied_candidates_all_finish() -> Result<()> {
    let tuned = dictated(&[[0.3; 10], [0.1 + 0.2; 10], [0.3; 10]], gain()).racing().fit(&zeros(10))?;
    assert_eq!(ranks(tuned.table()), [Some(1); 3]);
    Ok(())
}

#[test]
fn a_constant_gap_is_judged_by_the_sign_test() -> Result<()> {
    let leader = [0.9, 0.7, 0.8, 0.6, 0.9, 0.7, 0.8];
    let scores = [leader, leader.map(|score| score - 0.01)];
    let tuned = dictated(&scores, gain()).racing_with(Racing::new().level(0.05)).fit(&zeros(7))?;
    // 1/32 is the first power of a half below 0.05.
    assert_eq!(folds_before_drop(tuned.table()), [None, Some(5)]);
    Ok(())
}

#[test]
fn those_beaten_by_a_leader_that_later_fails_return() -> Result<()> {
    let scores = [[1.0, 1.1, 1.0, 1.1], [9.0, 9.0, 9.0, f64::NAN], [5.0, 5.2, 5.0, 5.2]];
    let tuned = dictated(&scores, gain()).racing().fit(&zeros(4))?;
    assert_eq!(ranks(tuned.table()), [Some(2), None, Some(1)]);
    assert_eq!(tuned.best_scores().values(), scores[2]);
    Ok(())
}

#[test]
fn a_race_in_which_all_fail_is_an_error() {
    let search = dictated(&[[f64::NAN; 3], [1.0, 1.0, f64::NAN]], gain()).racing();
    assert_error(search.fit_without_refit(&zeros(3)), ErrorKind::Custom, &["no candidate"]);
}

#[test]
fn a_race_that_cannot_test_is_refused_before_any_fit() {
    let (log, data) = (Log::default(), zeros(10));
    let build = |_: &u8| log.watch(MeanBaseline);
    let refused = |folds, racing, part| {
        let search = GridSearch::new([1, 2], build, KFold::new(folds), Mse).racing_with(racing);
        assert_error(search.fit(&data), ErrorKind::InvalidSetting, &[part]);
    };
    refused(2, Racing::new(), "at least 3 folds");
    refused(5, Racing::new().first_folds(usize::MAX), "the splitter gives 5");
    refused(5, Racing::new().first_folds(1), "first_folds = 1");
    refused(5, Racing::new().level(f64::NAN), "level = NaN");
    assert!(log.take().is_empty());
}

#[test]
fn a_pooled_report_is_whole_although_a_race_takes_the_folds_in_several_passes() -> Result<()> {
    let scores = [[1.0, 1.1, 1.0, 1.0, 1.0], [9.0, 9.0, 2.0, 4.0, 6.0]];
    let tuned = dictated(&scores, gain()).also_report(Pooled(Mae)).racing().fit(&zeros(5))?;
    assert_eq!(tuned.table().best_row().reported()[0].clone()?.values(), [6.0]);
    Ok(())
}
