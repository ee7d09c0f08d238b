use foldwise::prelude::*;

use crate::common::{assert_close, assert_error};
use crate::fixtures::*;

#[test]
fn a_search_of_one_candidate_fits_once_a_fold_and_once_more() -> Result<()> {
    let log = Log::default();
    let sizes = |data: &Numbered<usize>, splitter: &dyn Splitter<Vec<usize>, usize>| {
        GridSearch::new([()], |()| log.watch(MostFrequentBaseline), splitter, Accuracy).fit(data)?;
        Ok::<_, Error>(log.take().iter().map(Vec::len).collect::<Vec<_>>())
    };
    let classes = |rows: usize| numbered((0..rows).map(|row| row % 3));
    assert_eq!(sizes(&classes(150), &StratifiedKFold::new(5))?, [120, 120, 120, 120, 120, 150]);
    assert_eq!(sizes(&classes(81), &KFold::new(10))?.len(), 11);
    assert_eq!(sizes(&classes(81), &LeaveOneOut)?.len(), 82);
    Ok(())
}

#[test]
fn the_textbook_search_for_k_picks_15() -> Result<()> {
    let scores = [
        [0.85, 0.82, 0.88, 0.80, 0.85],
        [0.89, 0.86, 0.90, 0.87, 0.88],
        [0.88, 0.89, 0.86, 0.91, 0.91],
        [0.82, 0.83, 0.81, 0.84, 0.85],
    ];
    let tuned = dictated(&scores, gain()).fit(&zeros(5))?;
    assert_eq!([3, 7, 15, 31][*tuned.best_params()], 15);
    let rows: Vec<&Scores> = tuned.table().rows().iter().map(SearchRow::scores).collect::<Result<_>>()?;
    assert_close(&rows.iter().map(|scores| scores.mean()).collect::<Vec<_>>(), &[0.84, 0.88, 0.89, 0.83], 1e-14);
    assert_close(&[rows[1].std().unwrap(), rows[2].std().unwrap()], &[0.0158, 0.0212], 1e-3);
    assert_eq!(ranks(tuned.table()), [3, 2, 1, 4].map(Some));
    Ok(())
}

#[test]
fn the_lowest_loss_wins_and_keeps_its_sign() -> Result<()> {
    let tuned = dictated(&[[3.0, 3.0], [1.0, -2.0], [0.0, 4.0]], Mse).fit(&zeros(2))?;
    assert_eq!((*tuned.best_params(), tuned.best_scores().mean()), (1, 2.5));
    Ok(())
}

#[test]
fn a_search_with_no_score_at_all_is_an_error() {
    let search = GridSearch::new([1, 2], |_| MeanBaseline, LeaveOneOut, R2);
    assert_error(search.fit(&numbered([3.0; 5])), ErrorKind::Undefined, &["no candidate", "constant"]);
}

#[test]
fn candidates_tied_up_to_rounding_share_a_rank_and_the_first_wins() -> Result<()> {
    let tuned = dictated(&[[0.1, 0.1], [0.3, 0.3], [0.1 + 0.2, 0.1 + 0.2], [0.2, 0.2]], gain()).fit(&zeros(2))?;
    assert_eq!(ranks(tuned.table()), [4, 1, 1, 3].map(Some));
    assert_eq!(*tuned.best_params(), 1);
    Ok(())
}

#[test]
fn a_candidate_that_fails_on_one_fold_is_marked_and_unranked() -> Result<()> {
    let tuned = dictated(&[[9.0, f64::NAN, 9.0], [1.0, 2.0, 3.0]], gain()).fit(&zeros(3))?;
    assert_error(tuned.table().rows()[0].scores(), ErrorKind::Custom, &["fold 2 of 3", "diverged"]);
    let printed = "\
rank  settings   gain     sd
   1  1         2.000  1.000
   -  0             -      -  failed: fold 2 of 3: diverged";
    assert_eq!(tuned.table().to_string(), printed);
    Ok(())
}

#[test]
fn a_failed_refit_is_named() {
    struct FailsOnAllRows;
    impl Estimator<Vec<usize>, f64> for FailsOnAllRows {
        type Model = MeanModel;
        fn fit(&self, train: &Numbered) -> Result<MeanModel> {
            if train.len() == 4 { Err(Error::custom("out of memory")) } else { MeanBaseline.fit(train) }
        }
    }
    let search = GridSearch::new([()], |()| FailsOnAllRows, KFold::new(2), Mse);
    assert_error(search.fit(&zeros(4)), ErrorKind::Custom, &["refit: out of memory"]);
}

#[test]
fn a_search_scores_with_weights() -> Result<()> {
    let data = numbered([0.0, 10.0, 0.0, 10.0]).with_weights([9.0, 1.0, 9.0, 1.0])?;
    let tuned = GridSearch::new([()], |()| MeanBaseline, KFold::new(2).in_order(), Mse).fit(&data)?;
    assert_close(tuned.best_scores().values(), &[9.0, 9.0], 1e-14);
    assert!(tuned.table().to_string().contains("weighted"));
    Ok(())
}

#[test]
fn other_scorers_are_reported_while_the_first_ranks() -> Result<()> {
    let search = dictated(&[[2.0, 2.0], [0.0, 3.0]], Mse).also_report(Mae).also_report(Pooled(Rmse)).also_report(R2);
    let tuned = search.fit(&zeros(2))?;
    assert_eq!(*tuned.best_params(), 0);
    let reported = tuned.table().rows()[1].reported();
    assert_eq!(reported[0].clone()?.values(), [0.0, 3.0]);
    assert_close(reported[1].clone()?.values(), &[4.5f64.sqrt()], 1e-15);
    assert_error(reported[2].clone(), ErrorKind::Undefined, &["constant"]);
    assert!(tuned.table().to_string().lines().next().unwrap().contains("pooled"));
    Ok(())
}

#[test]
fn without_refit_the_results_are_the_same_and_one_fit_is_saved() -> Result<()> {
    let (log, data) = (Log::default(), zeros(6));
    let search = GridSearch::new([1.0, 2.0], |&by| log.watch(Scripted(move |_, _| by)), KFold::new(3), gain());
    let with = search.fit(&data)?;
    assert_eq!(log.take().len(), 7);
    let without = search.fit_without_refit(&data)?;
    assert_eq!(log.take().len(), 6);
    assert_eq!((without.best_params(), without.table().to_string()), (&2.0, with.table().to_string()));
    Ok(())
}

#[test]
fn the_thread_count_changes_nothing() -> Result<()> {
    let data = zeros(120);
    let wobbly = |&by: &usize| Scripted(move |rows, row| ((by * 7 + rows + row * by) as f64).sin());
    let search = GridSearch::new(0..30, wobbly, KFold::new(6), gain()).racing().halving();
    let [one, three] = [1, 3].map(|jobs| search.clone().jobs(jobs).fit(&data));
    assert_eq!(format!("{:?}", one?.table()), format!("{:?}", three?.table()));
    Ok(())
}

#[test]
fn the_refit_cross_fits_as_the_folds_did() -> Result<()> {
    // Six stores by four days. Folds that ignore time encode the first day too; forward ones give it 0.
    let y = (0..24).map(|row| f64::from(row * row));
    let data = Dataset::new((0..24).map(|row| row % 4).collect::<Vec<_>>(), y)?;
    let data = data.with_groups((0..24).map(|row| row / 4))?.with_times((0..24).map(|row| row % 4))?;
    let build = |_: &()| Pipeline::new(TargetEncoder::regression()).then(MinMaxScaler::new()).then(MeanBaseline);
    let splitter = KFold::new(3).ignoring_time();
    let tuned = GridSearch::new([()], build, splitter, Mse).fit(&data)?;
    // The first day's targets are the lowest, so its encodings are below the mean.
    let encoded = tuned.best_model().rest().first();
    assert!(encoded.origins()[0] < 0.0, "{encoded:?}");
    Ok(())
}
