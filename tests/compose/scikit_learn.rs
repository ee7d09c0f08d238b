//! Agreement with the values that `tests/reference/combining.py` stored.

use foldwise::datasets::{breast_cancer, diabetes, iris};
use foldwise::ndarray::{Array2, s};
use foldwise::prelude::*;

use crate::common::{assert_close, reference};

type Flags = Vec<[bool; 4]>;

#[derive(serde::Deserialize)]
struct Stored {
    calibrated: Vec<(String, String, bool, Vec<f64>)>,
    held_out: Vec<f64>,
    slope: f64,
    intercept: f64,
    stacked_classes: [Vec<f64>; 2],
    stacked_numbers: Vec<f64>,
    selected: Vec<Vec<usize>>,
    elimination_losses: Vec<f64>,
    multi_label: (Flags, Flags, Vec<f64>, Vec<f64>),
}

/// Both libraries solve logistic fits, and Platt's, only to a tolerance.
const ITERATIVE: f64 = 1e-5;

fn stored() -> Stored {
    reference("combining")
}

fn thirds<X, Y>(data: &Dataset<X, Y>) -> Splits {
    let mut splits = Splits::new(data.len());
    (0..3).for_each(|fold| splits.push_complement((fold..data.len()).step_by(3)));
    splits
}

fn classes(name: &str) -> Dataset<Array2<f64>, &'static str> {
    match (name, breast_cancer()) {
        ("iris", _) => iris(),
        ("cancer", all) => all.with_x(all.x().slice(s![.., ..2]).to_owned()).unwrap(),
        (_, all) => all,
    }
}

fn every_tenth<Y>(data: &Dataset<Array2<f64>, Y>) -> Array2<f64> {
    data.x().slice(s![..;10, ..]).to_owned()
}

#[test]
fn calibration_agrees() -> Result<()> {
    for (name, method, is_weighted, expected) in stored().calibrated {
        let mut data = classes(&name);
        if is_weighted {
            data = data.clone().with_weights((0..data.len()).map(|row| 1.0 + (row % 4) as f64))?;
        }
        let model =
            if name == "whole cancer" { KnnClassifier::new(7).boxed() } else { LogisticRegression::new(1.0).boxed() };
        let calibrate = if method == "sigmoid" { Calibrated::sigmoid } else { Calibrated::isotonic };
        let probabilities = calibrate(model, thirds(&data)).fit(&data)?.predict_proba(&every_tenth(&data))?;
        assert_close(probabilities.values(), &expected, ITERATIVE);
    }
    Ok(())
}

fn weak() -> LogisticRegression {
    LogisticRegression::new(100.0)
}

#[test]
fn held_out_probabilities_and_their_slope_and_intercept_agree() -> Result<()> {
    let (data, stored) = (classes("cancer"), stored());
    let malignant = cross_val_predict_proba(&weak(), &data, thirds(&data))?.of(&"malignant").to_vec();
    assert_close(malignant.iter().step_by(10), &stored.held_out, ITERATIVE);
    assert_close(&[CalibrationSlope::of("malignant").compute(data.y(), &malignant)?], &[stored.slope], ITERATIVE);
    let held_out = cross_validate(&weak(), &data, thirds(&data))?;
    assert!((held_out.score(CalibrationIntercept::of("malignant"))? - stored.intercept).abs() < ITERATIVE);
    assert_close(&[held_out.score(CalibrationSlope::of("malignant").distance())?], &[stored.slope - 1.0], ITERATIVE);
    Ok(())
}

#[test]
fn stacking_agrees() -> Result<()> {
    let (stored, logistic) = (stored(), || LogisticRegression::new(1.0));
    for (data, expected) in ["cancer", "iris"].map(classes).iter().zip(&stored.stacked_classes) {
        let model = Stack::new([weak(), logistic()], logistic(), thirds(data)).fit(data)?;
        assert_close(model.predict_proba(&every_tenth(data))?.values(), expected, ITERATIVE);
    }
    let (data, members) = (diabetes(), [Ridge::new(10.0).boxed(), KnnRegressor::new(9).boxed()]);
    let model = Stack::new(members, LinearRegression::new(), thirds(&data)).fit(&data)?;
    assert_close(&model.predict(&every_tenth(&data))?, &stored.stacked_numbers, 1e-9);
    Ok(())
}

#[test]
fn selection_agrees() -> Result<()> {
    let (data, stored) = (diabetes(), stored());
    let (folds, line) = (&thirds(&data), Ridge::new(0.0));
    let coefficients = |model: &LinearModel| model.coefficients().to_vec();
    let selected = [
        ForwardSelection::new(line, folds, Mse).keep(4).fit(&data)?,
        ForwardSelection::new(line, folds, Mse).fit(&data)?,
        RecursiveElimination::new(line, folds, Mse).keep(4).fit(&data)?,
        ForwardSelection::new(Ridge::new(1000.0), folds, Mae).keep(5).fit(&data)?,
        RecursiveElimination::new(Ridge::new(10.0), folds, Mse).by_importance(coefficients).fit(&data)?,
    ];
    assert_eq!(Vec::from_iter(selected.iter().map(FittedSelection::kept)), stored.selected);
    assert_close(selected[4].scores().iter().map(|(_, loss)| loss), &stored.elimination_losses, 1e-9);
    Ok(())
}

#[test]
fn multi_label_metrics_agree() -> Result<()> {
    let (truth, predicted, weights, expected) = stored().multi_label;
    let mut scores = vec![HammingLoss.compute_weighted(&truth, &predicted, &weights)?];
    macro_rules! score {
        ($($metric:ident),+) => {$(
            for average in [$metric::micro_average, $metric::macro_average, $metric::weighted_average, $metric::row_average] {
                scores.push(average().zero_division(0.0).compute_weighted(&truth, &predicted, &weights)?);
            }
        )+};
    }
    score!(Precision, Recall, F1, Jaccard);
    assert_close(&scores, &expected, 1e-14);
    Ok(())
}
