//! The errors that every metric gives for bad rows and bad settings.

use foldwise::ErrorKind::{InvalidData, InvalidSetting, Undefined, Unsupported};
use foldwise::prelude::*;

use crate::common::assert_error;
use crate::scorers::{self, Scorers, from_votes};

fn assert_rows_are_checked<Y>(scorers: Scorers<Y>, truth: [Y; 3], three: Predictions<Y>, none: Predictions<Y>) {
    for scorer in scorers {
        assert_error(scorer.score(&truth[..2], &three, None), InvalidData, &["2 rows but 3 predictions"]);
        assert_error(scorer.score(&[], &none, None), InvalidData, &["no rows"]);
        for (weights, message) in [
            (&[1.0][..], "3 rows but 1 weight;"),
            (&[1.0, -2.0, 1.0], "row 1: the weight is -2"),
            (&[1.0, 1.0, f64::NAN], "row 2: the weight is NaN"),
            (&[f64::INFINITY, 1.0, 1.0], "row 0: the weight is inf"),
            (&[f64::MAX; 3], "overflows"),
            (&[0.0; 3], "weight 0"),
        ] {
            assert_error(scorer.score(&truth, &three, Some(weights)), InvalidData, &[message]);
        }
    }
}

#[test]
fn every_metric_checks_lengths_and_weights() {
    assert_rows_are_checked(scorers::of_three_classes(), [0, 1, 2], from_votes(&[[1, 2, 3]; 3]), from_votes(&[]));
    assert_rows_are_checked(scorers::of_quantities(), [1.0, 2.0, 3.0], vec![2.0; 3].into(), vec![].into());
    assert_error(ConfusionMatrix::new(&[1, 2], &[1]), InvalidData, &["2 rows but 1 prediction;"]);
    assert_error(RocAuc::of(1).compute(&[0, 1], &[0.5]), InvalidData, &["2 rows but 1 prediction;"]);
}

#[test]
fn every_regression_metric_names_the_row_that_is_not_finite() {
    for rows in [3, 700] {
        let good: Vec<f64> = (1..=rows).map(f64::from).collect();
        for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let mut bad = good.clone();
            bad[2] = value;
            for scorer in scorers::of_quantities() {
                assert_error(scorer.compute(&bad, &good), InvalidData, &[&format!("row 2: the target is {value}")]);
                assert_error(scorer.compute(&good, &bad), InvalidData, &[&format!("row 2: the prediction is {value}")]);
            }
        }
    }
    assert_error(Mse.compute(&[[1.0, 2.0]], &[[1.0, f64::NAN]]), InvalidData, &["output 1, row 0"]);
    assert_error(Mse.compute(&[[0.0; 0]], &[[]]), InvalidData, &["at least one output"]);
}

#[test]
fn scores_must_be_finite_and_probabilities_from_0_to_1() {
    assert_error(RocAuc::of(1).compute(&[0, 1], &[0.5, f64::NAN]), InvalidData, &["row 1: the score is NaN"]);
    assert_error(RocCurve::new(&1, &[0, 1], &[f64::INFINITY, 0.0]), InvalidData, &["row 0: the score is inf"]);
    assert_error(Brier::of(1).compute(&[0, 1], &[0.5, 1.5]), InvalidData, &["row 1: the probability is 1.5"]);
    let curve = CalibrationCurve::new(&1, &[0, 1], &[-0.5, 0.5], CalibrationBins::Uniform(2));
    assert_error(curve, InvalidData, &["row 0: the probability is -0.5"]);
}

#[test]
fn settings_are_checked_when_used() {
    let labels = [0, 1];
    assert_error(Pinball::new(90.0).compute(&[1.0], &[2.0]), InvalidSetting, &["quantile is 90"]);
    assert_error(FBeta::of(1, -2.0).compute(&labels, &labels), InvalidSetting, &["beta is -2"]);
    assert_error(FBeta::macro_average(f64::NAN).compute(&labels, &labels), InvalidSetting, &["beta is NaN"]);
    assert_error(F1::of(1).zero_division(f64::NAN).compute(&labels, &labels), InvalidSetting, &["is NaN"]);
    assert_error(Mcc.zero_division(7.0).compute(&labels, &labels), InvalidSetting, &["is 7"]);
    assert_error(TopKAccuracy::new(0).score(&[0], &from_votes(&[[1; 3]]), None), InvalidSetting, &["k is 0"]);
    assert_error(CalibrationCurve::new(&1, &[1], &[0.5], CalibrationBins::Quantile(0)), InvalidSetting, &["0 bins"]);
}

#[test]
fn a_cost_matrix_is_square_finite_and_complete() {
    let cost = |classes: [i32; 2], costs: &[&[f64]]| {
        CostMatrix::new(classes, costs.iter().map(|row| row.to_vec())).compute(&[0, 1], &[1, 1])
    };
    assert_error(cost([0, 1], &[&[0.0, 1.0], &[1.0]]), InvalidSetting, &["2 by 1", "number 2"]);
    assert_error(cost([0, 1], &[&[0.0, 1.0]]), InvalidSetting, &["1 by 2"]);
    assert_error(cost([0, 1], &[&[0.0, 1.0], &[f64::NAN, 0.0]]), InvalidSetting, &["a cost is NaN"]);
    assert_error(cost([0, 2], &[&[0.0, 1.0], &[1.0, 0.0]]), InvalidSetting, &["class 1 has no costs"]);
    assert_error(cost([0, 0], &[&[0.0, 1.0], &[1.0, 0.0]]), InvalidSetting, &["class 0 is listed twice"]);
}

#[test]
fn a_metric_says_which_kind_of_prediction_it_lacks() {
    let labels = Predictions::from(vec![0, 1]);
    assert_error(LogLoss.score(&[0, 1], &labels, None), Unsupported, &["predict_proba"]);
    assert_error(RocAuc::of(1).score(&[0, 1], &labels, None), Unsupported, &["predict_proba", "decision_scores"]);
}

#[test]
fn a_misspelt_class_is_no_perfect_score() {
    let predicted = from_votes(&[[1, 2, 3]; 2]);
    assert_error(Brier::of(7).score(&[0, 1], &predicted, None), Undefined, &["class 7"]);
    assert_error(LogLoss::of(7).score(&[0, 1], &predicted, None), Undefined, &["class 7"]);
}

#[test]
fn a_closure_is_not_handed_weighted_rows_unless_it_takes_weights() -> Result<()> {
    let first = FnScorer::new("first", Goal::Minimize, |y: &[f64], p| y[0] - p[0]);
    assert_error(first.compute_weighted(&[5.0], &[3.0], &[2.0]), Unsupported, &["first", "FnScorer::weighted"]);
    let weighted = FnScorer::weighted("first", Goal::Minimize, |y: &[f64], p, w| w[0] * (y[0] - p[0]));
    assert_eq!(weighted.compute_weighted(&[5.0], &[3.0], &[2.0])?, 4.0);
    assert_eq!(weighted.compute(&[5.0], &[3.0])?, 2.0);
    Ok(())
}

#[test]
fn a_closure_that_gives_nan_is_an_error() {
    let ratio = FnScorer::per_row("ratio", Goal::Minimize, |y: &f64, p| p / y);
    assert_error(ratio.compute(&[1.0, 0.0], &[1.0, 0.0]), Undefined, &["row 1: ratio is NaN"]);
    let constant = FnScorer::new("constant", Goal::Minimize, |_: &[f64], _| f64::NAN);
    assert_error(constant.compute(&[1.0], &[1.0]), Undefined, &["constant is NaN"]);
}
