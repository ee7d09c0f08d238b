use std::collections::{BTreeMap, BTreeSet};

use foldwise::prelude::*;

use crate::common::assert_error;
use crate::fixtures::*;

/// 2 folds of `zeros(180)` have 90 training rows, so the rungs have 10, 30 and 90.
fn halve(candidates: usize, score: impl Fn(usize, usize) -> f64 + Copy + Sync) -> Result<Tuned<usize>> {
    let build = |&candidate: &usize| Scripted(move |rows, _| score(candidate, rows));
    GridSearch::new(0..candidates, build, KFold::new(2), gain()).halving().fit_without_refit(&zeros(180))
}

fn finishers(table: &SearchTable) -> Vec<usize> {
    (0..table.rows().len()).filter(|&index| table.rows()[index].rank().is_some()).collect()
}

#[test]
fn the_rows_triple_while_the_best_30_percent_go_on() -> Result<()> {
    let log = Log::default();
    let build = |&by: &u8| log.watch(Scripted(move |_, _| f64::from(by)));
    let tuned = GridSearch::new(0..100, build, KFold::new(2), Mae).halving().fit(&zeros(180))?;
    let mut fits = BTreeMap::new();
    log.take().iter().for_each(|rows| *fits.entry(rows.len()).or_insert(0) += 1);
    assert_eq!(fits, BTreeMap::from([(10, 200), (30, 60), (90, 18), (180, 1)]));
    assert_eq!(finishers(tuned.table()), Vec::from_iter(0..9));
    assert_eq!(tuned.best_scores().test_sizes(), [90, 90]);
    assert_eq!(tuned.table().rows()[99].dropped().unwrap().to_string(), "dropped at 10 training rows of 90");
    Ok(())
}

#[test]
fn a_high_score_on_a_small_rung_never_outranks_a_full_one() -> Result<()> {
    let tuned = halve(10, |candidate, rows| candidate as f64 + 1000.0 / rows as f64)?;
    assert_eq!((*tuned.best_params(), finishers(tuned.table())), (9, vec![8, 9]));
    assert!(tuned.table().rows()[0].dropped().unwrap().values()[0] > tuned.best_scores().mean());
    Ok(())
}

#[test]
fn a_candidate_that_fails_only_on_small_rungs_can_win() -> Result<()> {
    let score = |candidate, rows| match (candidate, rows) {
        (0, ..90) | (1, _) => f64::NAN,
        (0, _) => 100.0,
        _ => candidate as f64,
    };
    let tuned = halve(10, score)?;
    assert_eq!(*tuned.best_params(), 0);
    assert!(tuned.table().rows()[1].failure().is_some());
    Ok(())
}

#[test]
fn finalists_that_fail_are_replaced_by_the_next_best() -> Result<()> {
    let tuned = halve(10, |candidate, rows| if candidate >= 6 && rows == 90 { f64::NAN } else { candidate as f64 })?;
    assert_eq!(finishers(tuned.table()), [4, 5]);
    Ok(())
}

#[test]
fn a_rung_that_cannot_tell_candidates_apart_drops_none() -> Result<()> {
    let tuned = halve(10, |candidate, rows| if rows == 10 { 0.0 } else { candidate as f64 })?;
    assert_eq!(*tuned.best_params(), 9);
    Ok(())
}

#[test]
fn rungs_keep_groups_whole_and_rare_classes_in() -> Result<()> {
    let log = Log::default();
    let is_rare = |row: &usize| row % 100 == 7;
    let data = numbered((0..400).map(|row| is_rare(&row))).with_groups((0..400).map(|row| row / 4))?;
    GridSearch::new(0..3, |_| log.watch(MostFrequentBaseline), StratifiedKFold::new(2), Accuracy)
        .halving()
        .fit(&data)?;
    let fits = log.take();
    assert_eq!(fits[0].len(), 24);
    assert!(fits.iter().all(|rows| has_whole_groups(rows, 4) && rows.iter().any(is_rare)));
    Ok(())
}

/// The distinct sizes of the training sets, ascending.
fn rung_sizes(data: &Numbered) -> Result<Vec<usize>> {
    let log = Log::default();
    GridSearch::new(0..3, |_| log.watch(MeanBaseline), KFold::new(2), Mae).halving().fit_without_refit(data)?;
    Ok(Vec::from_iter(log.take().iter().map(Vec::len).collect::<BTreeSet<_>>()))
}

#[test]
fn rows_of_weight_0_do_not_count_towards_the_fewest_that_a_rung_needs() -> Result<()> {
    // Of 20 and 60 training rows, about 5 and 15 have weight.
    let data = zeros(360).with_weights((0..360).map(|row| f64::from(row % 4 == 0)))?;
    assert_eq!(rung_sizes(&data)?, [60, 180]);
    assert_eq!(rung_sizes(&data.without_weights())?, [20, 60, 180]);
    Ok(())
}

#[test]
fn rungs_that_whole_groups_make_alike_cut_the_field_once() -> Result<()> {
    // A ninth and a third of two groups are both one group.
    let data = zeros(180).with_groups((0..180).map(|row| row / 60))?;
    let search = GridSearch::new(0..20, |&by: &u8| Scripted(move |_, _| f64::from(by)), KFold::new(3), Mae);
    assert_eq!(finishers(search.halving().fit(&data)?.table()), Vec::from_iter(0..6));
    Ok(())
}

#[test]
fn too_little_data_for_a_rung_gives_the_full_search() -> Result<()> {
    let tuned = dictated(&[[1.0; 4], [2.0; 4], [4.0; 4], [3.0; 4]], gain()).halving().fit(&zeros(4))?;
    assert_eq!(ranks(tuned.table()), [4, 3, 1, 2].map(Some));
    Ok(())
}

#[test]
fn the_closure_gets_each_rungs_budget_and_the_refit_gets_it_all() -> Result<()> {
    let data = zeros(4);
    let build = |&by: &usize, budget| Scripted(move |_, _| (1000 * budget + by) as f64);
    let search = GridSearch::with_budget(0..16, 40, build, KFold::new(2), Pooled(gain()));
    let tuned = search.halving_with(Halving::new().rungs(4).growth(2.0).keep(0.5)).fit(&data)?;
    let rows = tuned.table().rows();
    assert_eq!([7, 11, 13].map(|index| rows[index].dropped().unwrap().values()[0]), [5007.0, 10011.0, 20013.0]);
    assert_eq!(rows[7].dropped().unwrap().to_string(), "dropped at budget 5 of 40");
    assert_eq!((tuned.best_scores().mean(), tuned.predict(data.x())?[0]), (40015.0, 40015.0));
    Ok(())
}

#[test]
fn bad_rungs_and_budgets_are_refused() {
    let refused = |budget, halving, part| {
        let search = GridSearch::with_budget(0..9, budget, |_, _| MeanBaseline, KFold::new(2), Mse);
        assert_error(search.halving_with(halving).fit(&zeros(4)), ErrorKind::InvalidSetting, &[part]);
    };
    refused(0, Halving::new(), "budget is 0");
    refused(9, Halving::new().rungs(usize::MAX), "between 2 and 64");
    refused(9, Halving::new().growth(1.0), "growth = 1");
    refused(9, Halving::new().keep(f64::NAN), "keep = NaN");
}
