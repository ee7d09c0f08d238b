//! Metrics, matrices and curves of cross-validated and test-set predictions.

use foldwise::ErrorKind::{InvalidData, Undefined, Unsupported};
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};

/// Takes each row's one feature as its probability of class 1, and learns nothing.
struct Forecast;

impl Estimator<Vec<f64>, i32> for Forecast {
    type Model = Self;

    fn fit(&self, _: &Dataset<Vec<f64>, i32>) -> Result<Self> {
        Ok(Self)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl Model<Vec<f64>, i32> for Forecast {
    fn predict(&self, x: &Vec<f64>) -> Result<Array1<i32>> {
        Ok(self.predict_proba(x)?.most_probable())
    }

    fn predict_proba(&self, x: &Vec<f64>) -> Result<Probabilities<i32>> {
        Probabilities::new([0, 1], x.iter().map(|&p| [1.0 - p, p]).collect::<Vec<_>>().into())
    }
}

fn forecasts() -> Result<Dataset<Vec<f64>, i32>> {
    Dataset::new(vec![0.25, 0.75, 0.875, 0.125, 0.25, 0.75], [0, 1, 0, 0, 1, 1])?
        .with_weights([3.0, 2.0, 1.0, 1.0, 1.0, 4.0])
}

#[test]
fn the_held_out_matrix_counts_weights_once_a_repeat() -> Result<()> {
    let matrix = cross_validate(&Forecast, &forecasts()?, KFold::new(2).repeats(3))?.confusion_matrix();
    assert_eq!(matrix.to_array()?, Array2::from(vec![[12.0, 3.0], [3.0, 18.0]]));
    Ok(())
}

#[test]
fn each_fold_has_its_own_curves() -> Result<()> {
    let held_out = cross_validate(&Forecast, &forecasts()?, KFold::new(2).in_order())?;
    let roc = held_out.roc_curves(&1)?;
    assert_eq!(roc.iter().map(RocCurve::auc).collect::<Vec<_>>(), [0.75, 1.0]);
    assert_eq!(roc[1].true_positive_rates(), [0.0, 0.8, 1.0, 1.0]);
    assert_eq!(held_out.fold_scores(RocAuc::of(1))?.values(), [0.75, 1.0]);
    assert_eq!(held_out.precision_recall_curves(&1)?[0].precisions(), [0.0, 2.0 / 3.0, 1.0 / 3.0]);
    assert_eq!(held_out.calibration_curves(&1, CalibrationBins::Uniform(2))?[1].observed(), [0.5, 1.0]);
    assert_eq!(held_out.calibration_curve(&1, CalibrationBins::Uniform(2))?.observed(), [0.2, 6.0 / 7.0]);
    Ok(())
}

#[test]
fn a_verdict_has_a_matrix_and_curves() -> Result<()> {
    let (_, test) = train_test_split(forecasts()?, PredefinedSplit::from_pairs([(vec![3, 4, 5], vec![0, 1, 2])]))?;
    let verdict = test.evaluate(&Forecast)?;
    assert_eq!(verdict.confusion_matrix().to_array()?, Array2::from(vec![[3.0, 1.0], [0.0, 2.0]]));
    assert_eq!(verdict.roc_curve(&1)?.auc(), 0.75);
    assert_eq!(verdict.precision_recall_curve(&1)?.average_precision(), 2.0 / 3.0);
    assert_eq!(verdict.calibration_curve(&1, CalibrationBins::Uniform(2))?.observed(), [0.0, 2.0 / 3.0]);
    Ok(())
}

#[test]
fn test_rows_without_weight_give_an_empty_matrix_and_no_score() -> Result<()> {
    let data = forecasts()?.with_weights([0.0, 0.0, 0.0, 1.0, 1.0, 1.0])?;
    let (_, test) = train_test_split(data, PredefinedSplit::from_pairs([(vec![3, 4, 5], vec![0, 1, 2])]))?;
    let matrix = test.evaluate(&Forecast)?.confusion_matrix();
    assert_error(matrix.accuracy(), Undefined, &["weight 0"]);
    assert_eq!(matrix.report().to_string().lines().count(), 1);
    Ok(())
}

#[test]
fn auc_under_leave_one_out_suggests_repeated_stratified_folds() -> Result<()> {
    let data = Dataset::new(vec![(); 6], [0, 1, 0, 1, 0, 1])?;
    let (model, remedy) = (MostFrequentBaseline, ["repeated stratified folds"]);
    assert_error(cross_val_score(&model, &data, LeaveOneOut, RocAuc::of(1)), Undefined, &remedy);
    assert_error(cross_val_score(&model, &data, LeaveOneOut, Pooled(RocAuc::of(1))), Unsupported, &remedy);
    let held_out = cross_validate(&model, &data, LeaveOneOut)?;
    assert_error(held_out.score(RocAuc::one_vs_rest()), Unsupported, &remedy);
    assert_error(held_out.score(AveragePrecision::of(1)), Unsupported, &remedy);
    assert_error(held_out.roc_curves(&1), Undefined, &["fold 1 of 6", remedy[0]]);
    Ok(())
}

#[test]
fn classes_are_paired_by_label_and_not_by_position() -> Result<()> {
    let data = Dataset::new(column([0.0, 10.0, 20.0, 1.0, 11.0, 21.0]), [0, 1, 2, 1, 2, 3])?;
    let held_out = cross_validate(&KnnClassifier::new(1), &data.with_groups([0, 0, 0, 1, 1, 1])?, KFold::new(2))?;
    assert_eq!(held_out.score(Accuracy)?, 0.0);
    assert_close(held_out.fold_scores(LogLoss)?.values(), &[36.04365; 2], 1e-6);
    assert_close([&held_out.score(LogLoss)?], [&36.04365], 1e-6);
    Ok(())
}

#[test]
fn weights_reach_the_score() -> Result<()> {
    let data = Dataset::new(vec![(); 4], [0.0, 10.0, 0.0, 10.0])?.with_weights([9.0, 1.0, 9.0, 1.0])?;
    assert_eq!(cross_val_score(&MeanBaseline, &data, KFold::new(2).in_order(), Mse)?.mean(), 9.0);
    assert_eq!(cross_validate(&MeanBaseline, &data, KFold::new(2).in_order())?.score(Mse)?, 9.0);
    Ok(())
}

#[test]
fn a_metric_names_the_row_by_its_number_in_the_data() -> Result<()> {
    let data = Dataset::new(vec![(); 4], [1.0, 2.0, 3.0, 0.0])?;
    assert_error(
        cross_val_score(&MeanBaseline, &data, KFold::new(2).in_order(), Mape),
        Undefined,
        &["fold 2 of 2, row 3"],
    );
    let weightless = data.with_weights([1.0, 1.0, 0.0, 0.0])?;
    let folds = PredefinedSplit::from_pairs([(vec![0, 1], vec![2, 3])]);
    assert_error(cross_val_score(&MeanBaseline, &weightless, folds, Mse), InvalidData, &["weight 0"]);
    Ok(())
}
