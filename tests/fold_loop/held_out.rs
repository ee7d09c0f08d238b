use std::rc::Rc;
use std::time::Duration;

use foldwise::ndarray::{Array1, Array2, array};
use foldwise::prelude::*;

use crate::common::*;
use crate::spies::{Table, *};

fn five_targets() -> Table {
    Dataset::new(Array2::zeros((5, 1)), [3.0, 9.0, 1.0, 7.0, 5.0]).unwrap()
}

#[test]
fn fold_scores_are_summed_up_as_in_the_textbook() -> Result<()> {
    // Each row's absolute error, against a prediction of 0, is its own target.
    let data = Dataset::new(Array2::zeros((5, 1)), [0.87, 0.90, 0.83, 0.87, 0.93])?;
    let scores = cross_val_score(&fits(|_| Ok(0.0)), &data, LeaveOneOut, Mae)?;
    assert_close(&[scores.mean(), scores.std().unwrap()], &[0.88, 0.0014f64.sqrt()], 1e-14);
    assert!(scores.to_string().ends_with(" 0.880 (sd 0.037, 5 folds)"), "{scores}");
    assert!(format!("{scores:.4}").ends_with(" 0.8800 (sd 0.0374, 5 folds)"), "{scores}");
    Ok(())
}

#[test]
fn the_weighted_mean_counts_each_fold_by_its_rows() -> Result<()> {
    let scores = cross_val_score(&fits(|_| Ok(0.0)), &five_targets(), PredefinedSplit::new([0, 0, 0, 0, 1]), Mae)?;
    assert_eq!((scores.test_sizes(), scores.train_sizes()), (&[4, 1][..], &[1, 4][..]));
    let scores = cross_val_score(&fits(|_| Ok(0.0)), &five_targets(), PredefinedSplit::new([0, 1, 1, 1, 1]), Mae)?;
    assert_eq!(scores.values(), [3.0, 5.5]);
    assert_eq!((scores.mean(), scores.weighted_mean()), (4.25, 5.0));
    Ok(())
}

#[test]
fn one_value_has_no_spread() -> Result<()> {
    let scores = cross_val_score(&MeanBaseline, &counting_rows(10), HoldOut::new(0.3), Mse)?;
    assert_eq!(scores.std(), None);
    assert!(scores.to_string().ends_with("(1 fold)"), "{scores}");
    Ok(())
}

#[test]
fn one_row_folds_are_pooled() -> Result<()> {
    let data = five_targets();
    let scores = cross_val_score(&MeanBaseline, &data, LeaveOneOut, R2)?;
    assert_eq!(format!("{scores:.4}"), "pooled R² -0.5625 (5 folds)");
    assert_close(cross_val_score(&MeanBaseline, &data, LeaveOneOut, Pooled(R2))?.values(), &[-0.5625], 1e-14);
    let held_out = cross_validate(&MeanBaseline, &data, LeaveOneOut)?;
    assert_close(&[held_out.score(R2)?, held_out.score(Rmse)?], &[-0.5625, 12.5f64.sqrt()], 1e-14);
    Ok(())
}

#[test]
fn pooling_gives_one_value_a_repeat_from_either_entry_point() -> Result<()> {
    let (data, folds) = (counting_rows(11), KFold::new(3).repeats(4));
    let scores = cross_val_score(&MeanBaseline, &data, folds, Pooled(Mse))?;
    let held_out = cross_validate(&MeanBaseline, &data, folds)?;
    let squares: Vec<f64> = held_out.truth().iter().zip(held_out.predictions()).map(|(a, b)| (a - b).powi(2)).collect();
    let by_hand: Vec<f64> = squares.chunks(11).map(|repeat| repeat.iter().sum::<f64>() / 11.0).collect();
    assert_close(scores.values(), &by_hand, 1e-14);
    assert_eq!(held_out.fold_scores(Pooled(Mse))?, scores);
    assert_eq!(held_out.score(Mse)?, scores.mean());
    assert!(scores.is_pooled() && scores.to_string().ends_with("4 repeats, 12 folds in all)"), "{scores}");
    Ok(())
}

#[test]
fn ranking_metrics_refuse_pooling_over_folds() -> Result<()> {
    let data = Dataset::new(vec![(); 8], [0, 0, 0, 0, 0, 1, 1, 1])?;
    let held_out = cross_validate(&MostFrequentBaseline, &data, LeaveOneOut)?;
    assert_error(held_out.score(RocAuc::of(1)), ErrorKind::Unsupported, &["repeated stratified folds"]);
    let pooled = cross_val_score(&MostFrequentBaseline, &data, LeaveOneOut, Pooled(RocAuc::of(1)));
    assert_error(pooled, ErrorKind::Unsupported, &["repeated stratified folds"]);
    let single = cross_validate(&MostFrequentBaseline, &data, HoldOut::new(0.5).stratified())?;
    assert_eq!(single.score(RocAuc::of(1))?, 0.5);
    Ok(())
}

#[test]
fn pooled_probabilities_are_matched_by_class() -> Result<()> {
    let data = Dataset::new(vec![(); 4], ["a", "b", "b", "c"])?;
    let probabilities = cross_validate(&MostFrequentBaseline, &data, KFold::new(2).in_order())?.probabilities()?;
    assert_eq!(probabilities.classes(), ["a", "b", "c"]);
    assert_eq!(probabilities.values(), array![[0.0, 0.5, 0.5], [0.0, 0.5, 0.5], [0.5, 0.5, 0.0], [0.5, 0.5, 0.0]]);
    Ok(())
}

#[test]
fn held_out_predictions_come_with_the_callers_rows_and_their_folds() -> Result<()> {
    let data = counting_rows(8).select(&[1, 3, 5, 7])?;
    let held_out = cross_validate(&MeanBaseline, &data, PredefinedSplit::new([1, 0, 1, 0]))?;
    assert_eq!((held_out.rows(), &held_out.folds()[..]), (&[3, 7, 1, 5][..], &[0, 0, 1, 1][..]));
    assert_eq!((held_out.truth(), held_out.predictions()), (&[6.0, 14.0, 2.0, 10.0][..], &[6.0, 6.0, 10.0, 10.0][..]));
    let in_order = cross_val_predict(&MeanBaseline, &data, PredefinedSplit::new([1, 0, 1, 0]))?;
    assert_eq!(in_order, array![10.0, 6.0, 10.0, 6.0]);
    Ok(())
}

#[test]
fn forward_folds_predict_nothing_for_the_first_rows() -> Result<()> {
    let data = Dataset::new(column((0..6).map(f64::from)), (0..6).map(|x| f64::from(2 * x + 1)))?;
    let held_out = cross_validate(&LinearRegression::new(), &data, TimeSeriesSplit::new(2))?;
    assert_eq!(held_out.rows(), [2, 3, 4, 5]);
    assert_close(held_out.predictions(), &[5.0, 7.0, 9.0, 11.0], 1e-12);
    let one_a_row = cross_val_predict(&LinearRegression::new(), &data, TimeSeriesSplit::new(2));
    assert_error(one_a_row, ErrorKind::InvalidSplit, &["row 0 is tested 0 times", "cross_validate"]);
    let repeated = cross_val_predict(&MeanBaseline, &data, KFold::new(2).repeats(2));
    assert_error(repeated, ErrorKind::InvalidSplit, &["tested 2 times"]);
    Ok(())
}

#[test]
fn models_and_training_scores_come_on_request() -> Result<()> {
    let (data, folds) = (five_targets(), PredefinedSplit::new([0, 0, 1, 1, 1]));
    let held_out = CrossValidation::new(&folds).keep_models().training_scores().run(&MeanBaseline, &data)?;
    assert_close(&held_out.models().iter().map(MeanModel::mean).collect::<Vec<_>>(), &[13.0 / 3.0, 6.0], 1e-15);
    assert_close(held_out.training_scores(Mse)?.values(), &[56.0 / 9.0, 9.0], 1e-15);
    assert_error(held_out.training_scores(Pooled(Mse)), ErrorKind::Unsupported, &["overlap"]);

    let bare = cross_validate(&MeanBaseline, &data, &folds)?;
    assert_eq!(bare.predictions(), held_out.predictions());
    assert_error(bare.training_scores(Mse), ErrorKind::InvalidSetting, &[".training_scores()"]);
    Ok(())
}

#[test]
fn each_fold_is_charged_at_least_the_time_that_it_waited() -> Result<()> {
    let pause = Duration::from_millis(20);
    let slow_last = fits(|train| {
        std::thread::sleep(if has_row(train, 5) { Duration::ZERO } else { pause });
        Ok(0.0)
    });
    let held_out = cross_validate(&slow_last, &counting_rows(6), KFold::new(3).in_order())?;
    assert!(held_out.fit_times().len() == 3 && held_out.fit_times()[2] >= pause);
    Ok(())
}

#[test]
fn a_model_need_not_be_send() -> Result<()> {
    struct Local;
    struct LocalModel(Rc<f64>);
    impl Estimator<Array2<f64>, f64> for Local {
        type Model = LocalModel;
        fn fit(&self, _: &Table) -> Result<LocalModel> {
            Ok(LocalModel(Rc::new(5.0)))
        }
    }
    impl Model<Array2<f64>, f64> for LocalModel {
        fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
            Ok(Array1::from_elem(x.nrows(), *self.0))
        }
    }
    let search = GridSearch::new([()], |()| Pipeline::new(StandardScaler::new()).then(Local), KFold::new(2), Mse);
    let held_out = CrossValidation::new(LeaveOneOut).training_scores().run(&search, &five_targets())?;
    assert_eq!(held_out.score(Mse)?, 8.0);
    Ok(())
}

#[test]
fn one_look_at_the_test_set_can_serve_several_models() -> Result<()> {
    let mut last_two = Splits::new(5);
    last_two.push_complement([3, 4]);
    let (train, test) = train_test_split(five_targets(), last_two)?;
    assert_eq!((train.y(), test.len()), (&[3.0, 9.0, 1.0][..], 2));
    let verdicts = test.evaluate_all(&[&Constant(6.0), &Constant(0.0)])?;
    assert_eq!(verdicts[0].rows(), [3, 4]);
    assert_eq!([verdicts[0].score(Mae)?, verdicts[1].score(Mae)?], [1.0, 6.0]);
    assert_error(train_test_split(five_targets(), KFold::new(2)), ErrorKind::InvalidSetting, &["2 splits", "HoldOut"]);
    Ok(())
}

#[test]
fn training_predictions_that_cannot_fit_are_refused_before_any_fit() {
    let never = fits(|_| Err(Error::custom("fitted")));
    let result = CrossValidation::new(LeaveOneOut).training_scores().run(&never, &counting_rows(30_000));
    assert_error(result, ErrorKind::TooLarge, &["training rows", "fewer folds"]);
}

#[test]
fn a_verdict_keeps_what_belongs_to_its_rows() -> Result<()> {
    let data =
        five_targets().with_groups([7, 7, 8, 9, 9])?.with_times(10..15)?.with_weights([1.0, 1.0, 1.0, 2.0, 3.0])?;
    let verdict = train_test_split(data, HoldOut::latest_rows(2))?.1.evaluate(&Constant(6.0))?;
    assert_eq!((verdict.truth(), verdict.predictions()), (&[7.0, 5.0][..], &[6.0, 6.0][..]));
    assert_eq!((verdict.groups(), verdict.times()), (Some(&[2, 2][..]), Some(&[13, 14][..])));
    assert_eq!(verdict.weights(), Some(&[2.0, 3.0][..]));
    Ok(())
}

#[test]
fn scores_give_their_name_and_count_repeats_only_where_there_are_several() -> Result<()> {
    let pooled = |repeats| cross_val_score(&MeanBaseline, &five_targets(), KFold::new(2).repeats(repeats), Pooled(Mae));
    assert!(pooled(1)?.to_string().ends_with(" (2 folds)"), "{}", pooled(1)?);
    assert!(pooled(3)?.to_string().ends_with("3 repeats, 6 folds in all)"), "{}", pooled(3)?);
    let scorer = FnScorer::per_row("gap", Goal::Minimize, |truth: &f64, predicted| truth - predicted);
    assert_eq!(cross_val_score(&MeanBaseline, &five_targets(), KFold::new(2), scorer)?.name(), "gap");
    Ok(())
}
