use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

fn score<Y>(d: &Draw, scorer: impl Scorer<Y>, truth: &[Y], predicted: &Predictions<Y>) -> Result<f64> {
    let weights = (d.below(2) == 0).then(|| d.weights());
    let truth = if d.below(20) == 0 { &truth[1..] } else { truth };
    let score = scorer.score(truth, predicted, weights.as_deref())?;
    assert!(score.is_finite());
    Ok(score)
}

fn numbers(d: &Draw, scorer: impl Scorer<f64>) -> Result<f64> {
    score(d, scorer, &d.values(d.rows), &d.values(d.rows).into())
}

fn labels(d: &Draw, scorer: impl Scorer<usize>) -> Result<f64> {
    score(d, scorer, &d.labels(), &d.labels().into())
}

fn probabilities(d: &Draw, scorer: impl Scorer<usize>) -> Result<f64> {
    let rows: Vec<[f64; 2]> = d.values(d.rows).iter().map(|value| [value / 1.1, 1.0 - value / 1.1]).collect();
    score(d, scorer, &d.labels(), &Probabilities::new([0, 1], Array2::from(rows))?.into())
}

fn margins(d: &Draw, scorer: impl Scorer<usize>) -> Result<f64> {
    score(d, scorer, &d.labels(), &DecisionScores::binary(0, 1, d.values(d.rows))?.into())
}

#[test]
fn metrics_survive() {
    assert_all_survive(
        400,
        entries![d;
            numbers(d, Mse)?, numbers(d, Rmse)?, numbers(d, Mae)?, numbers(d, R2)?, numbers(d, ExplainedVariance)?,
            numbers(d, R2.zero_division(d.real(0.0)))?, numbers(d, MaxError)?, numbers(d, MedianAbsoluteError)?,
            numbers(d, Mape)?, numbers(d, Msle)?, numbers(d, PoissonDeviance)?, numbers(d, GammaDeviance)?,
            numbers(d, Pinball::new(d.real(0.3)))?,
            labels(d, Accuracy)?, labels(d, BalancedAccuracy)?, labels(d, Mcc)?, labels(d, CohenKappa)?,
            labels(d, Precision::of(1).zero_division(d.real(0.0)))?, labels(d, Recall::macro_average())?,
            labels(d, F1::weighted_average())?, labels(d, Jaccard::micro_average())?, labels(d, Specificity::of(0))?,
            labels(d, FalsePositiveRate::macro_average())?, labels(d, FBeta::of(1, d.real(2.0)))?,
            labels(d, CostMatrix::new([0, 1], [[0.0, d.real(1.0)], [d.real(5.0), 0.0]]))?,
            probabilities(d, LogLoss)?, probabilities(d, Brier)?, probabilities(d, TopKAccuracy::new(d.count(1)))?,
            probabilities(d, RocAuc::one_vs_rest())?, probabilities(d, RocAuc::one_vs_one())?,
            margins(d, RocAuc::of(1))?, margins(d, AveragePrecision::of(1))?,
            probabilities(d, LogLoss::of(1))?, probabilities(d, Brier::of(1))?, probabilities(d, RocAuc::one_vs_rest().weighted_average())?,
            probabilities(d, CalibrationSlope::of(1).distance())?, probabilities(d, CalibrationIntercept::of(0).distance())?,
            { let value = d.real(1.0); probabilities(d, FnScorer::of_probabilities("any", Goal::Minimize, move |_, _| value))? },
            probabilities(d, FnScorer::of_weighted_probabilities("ratio", Goal::Minimize, |_, _, weights| 1.0 / weights[0]))?,
        ],
    );
}

pub fn held_out(d: &Draw) -> Result<HeldOut<usize>> {
    cross_validate(&TreeClassifier::new().max_depth(2), &d.classes()?, KFold::new(2))
}

#[test]
fn matrices_and_curves_survive() {
    assert_all_survive(
        100,
        entries![d;
            { let matrix = held_out(d)?.confusion_matrix(); format!("{matrix} {} {}", matrix.report(), matrix.normalized(Normalize::ByTruth)) },
            held_out(d)?.roc_curves(&1)?,
            held_out(d)?.precision_recall_curves(&1)?,
            held_out(d)?.calibration_curve(&1, CalibrationBins::Uniform(d.count(4)))?,
            held_out(d)?.calibration_curves(&1, CalibrationBins::Quantile(d.count(4)))?,
            CalibrationCurve::weighted(&0, &d.labels(), &d.values(d.rows).iter().map(|value| value / 1.1).collect::<Vec<_>>(), &d.weights(), CalibrationBins::Quantile(d.count(4)))?,
            { let curve = RocCurve::weighted(&0, &d.labels(), &d.values(d.rows), &d.weights())?; (curve.auc(), curve) },
            { let curve = PrecisionRecallCurve::weighted(&0, &d.labels(), &d.values(d.rows), &d.weights())?; (curve.average_precision(), curve) },
            { let matrix = ConfusionMatrix::weighted(&d.labels(), &d.labels(), &d.weights())?; (matrix.accuracy()?, matrix.of(&0).f1()?, matrix.report().to_string(), matrix.normalized(Normalize::ByTruth).to_array()?) },
        ],
    );
}
