//! Agreement with the values that `tests/reference/metrics.py` stored from scikit-learn.

use std::collections::BTreeMap;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;

use crate::common::{assert_close, reference};
use crate::scorers::{self, Scorers};

const TOLERANCE: f64 = 1e-12;

#[derive(Deserialize)]
struct Cases {
    classification: Vec<Classification>,
    regression: Vec<Regression>,
}

#[derive(Deserialize)]
struct Classification {
    name: String,
    truth: Vec<i32>,
    predicted: Vec<i32>,
    classes: Vec<i32>,
    probabilities: Vec<f64>,
    weights: Option<Vec<f64>>,
    values: BTreeMap<String, f64>,
    lists: BTreeMap<String, Vec<f64>>,
}

#[derive(Deserialize)]
struct Regression {
    name: String,
    outputs: usize,
    truth: Vec<f64>,
    predicted: Vec<f64>,
    weights: Option<Vec<f64>>,
    values: BTreeMap<String, f64>,
}

fn cases() -> Cases {
    reference("metrics")
}

impl Classification {
    fn table(&self) -> Probabilities<i32> {
        let values = Array2::from_shape_vec((self.truth.len(), self.classes.len()), self.probabilities.clone());
        Probabilities::new(self.classes.clone(), values.unwrap()).unwrap()
    }

    /// The last class and its probabilities, which the stored curves are of.
    fn last_class(&self) -> (i32, Vec<f64>) {
        let class = *self.classes.last().unwrap();
        (class, self.table().of(&class).to_vec())
    }

    fn weights_or_ones(&self) -> Vec<f64> {
        self.weights.clone().unwrap_or_else(|| vec![1.0; self.truth.len()])
    }
}

fn assert_values<Y>(
    case: &str,
    expected: &BTreeMap<String, f64>,
    scorers: Scorers<Y>,
    score: impl Fn(&dyn Scorer<Y>) -> Result<f64>,
) {
    for (name, expected) in expected {
        let scorer = scorers.iter().find(|scorer| scorer.name() == *name).unwrap_or_else(|| panic!("no {name}"));
        let actual = score(scorer.as_ref()).unwrap();
        assert!((actual - expected).abs() <= TOLERANCE * expected.abs(), "{case}: {name} is {actual}, not {expected}");
    }
}

#[test]
fn every_metric_of_classes_agrees() {
    for case in cases().classification {
        let predicted = Predictions::new(Some(case.predicted.clone().into()), Some(case.table()), None);
        assert_values(&case.name, &case.values, scorers::of_classes(&case.classes), |scorer| {
            scorer.score(&case.truth, &predicted, case.weights.as_deref())
        });
    }
}

#[test]
fn every_regression_metric_agrees_on_one_output_and_on_several() {
    fn check<Y: Quantity>(case: &Regression, truth: &[Y], predicted: &[Y]) {
        assert_values(&case.name, &case.values, scorers::of_quantities(), |scorer| match &case.weights {
            Some(weights) => scorer.compute_weighted(truth, predicted, weights),
            None => scorer.compute(truth, predicted),
        });
    }
    for case in cases().regression {
        match case.outputs {
            1 => check(&case, &case.truth, &case.predicted),
            _ => check(&case, case.truth.as_chunks::<3>().0, case.predicted.as_chunks().0),
        }
    }
}

#[test]
fn every_scorer_has_a_stored_value() {
    let Cases { classification, regression } = cases();
    for scorer in scorers::of_classes(&[0, 1, 2]) {
        assert!(classification.iter().any(|case| case.values.contains_key(&scorer.name())), "{}", scorer.name());
    }
    for scorer in scorers::of_quantities::<f64>() {
        assert!(regression.iter().all(|case| case.values.contains_key(&scorer.name())), "{}", scorer.name());
    }
}

#[test]
fn plain_slices_of_scores_agree() -> Result<()> {
    for case in cases().classification {
        let ((class, scores), truth, weights) = (case.last_class(), &case.truth, &case.weights_or_ones());
        for (name, actual) in [
            (format!("ROC AUC of {class}"), RocAuc::of(class).compute_weighted(truth, &scores, weights)?),
            (
                format!("average precision of {class}"),
                AveragePrecision::of(class).compute_weighted(truth, &scores, weights)?,
            ),
            (format!("Brier score of {class}"), Brier::of(class).compute_weighted(truth, &scores, weights)?),
            (format!("log loss of {class}"), LogLoss::of(class).compute_weighted(truth, &scores, weights)?),
            ("log loss".into(), LogLoss.compute_weighted(truth, &case.table(), weights)?),
        ] {
            assert_close([&actual], [&case.values[&name]], TOLERANCE);
        }
    }
    Ok(())
}

#[test]
fn confusion_matrices_agree_however_normalized() -> Result<()> {
    for case in cases().classification {
        let matrix = ConfusionMatrix::weighted(&case.truth, &case.predicted, &case.weights_or_ones())?;
        assert_eq!(matrix.classes(), case.classes);
        assert_close(&matrix.to_array()?, &case.lists["matrix None"], TOLERANCE);
        for (by, key) in [(Normalize::ByTruth, "true"), (Normalize::ByPrediction, "pred"), (Normalize::ByTotal, "all")]
        {
            assert_close(&matrix.normalized(by).to_array()?, &case.lists[&format!("matrix {key}")], TOLERANCE);
        }
    }
    Ok(())
}

#[test]
fn roc_and_precision_recall_curves_agree() -> Result<()> {
    for case in cases().classification {
        let ((class, scores), truth) = (case.last_class(), &case.truth);
        let (roc, recall) = match &case.weights {
            None => (RocCurve::new(&class, truth, &scores)?, PrecisionRecallCurve::new(&class, truth, &scores)?),
            Some(weights) => (
                RocCurve::weighted(&class, truth, &scores, weights)?,
                PrecisionRecallCurve::weighted(&class, truth, &scores, weights)?,
            ),
        };
        assert_eq!(roc.thresholds()[1..], case.lists["thresholds"]);
        assert_eq!(recall.thresholds(), case.lists["thresholds"]);
        assert_close(roc.false_positive_rates(), &case.lists["false positive rates"], TOLERANCE);
        assert_close(roc.true_positive_rates(), &case.lists["true positive rates"], TOLERANCE);
        assert_close(recall.precisions(), &case.lists["precisions"], TOLERANCE);
        assert_close(recall.recalls(), &case.lists["recalls"], TOLERANCE);
        let areas = ["ROC AUC", "average precision"].map(|name| case.values[&format!("{name} of {class}")]);
        assert_close(&[roc.auc(), recall.average_precision()], &areas, TOLERANCE);
    }
    Ok(())
}

#[test]
fn calibration_curves_agree() -> Result<()> {
    let mut compared = 0;
    for case in cases().classification {
        let (class, probabilities) = case.last_class();
        for (bins, key) in [(CalibrationBins::Uniform(10), "uniform"), (CalibrationBins::Quantile(10), "quantile")] {
            let Some(observed) = case.lists.get(&format!("{key} observed")) else { continue };
            let curve = CalibrationCurve::weighted(&class, &case.truth, &probabilities, &case.weights_or_ones(), bins)?;
            assert_close(curve.observed(), observed, TOLERANCE);
            assert_close(curve.predicted(), &case.lists[&format!("{key} predicted")], TOLERANCE);
            compared += 1;
        }
    }
    assert_eq!(compared, 7);
    Ok(())
}
