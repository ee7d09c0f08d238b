use foldwise::plot::{self, Outcomes, Picture};
use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

/// The SVG text, in which no number is infinite.
fn svg(picture: Result<Picture>) -> Result<String> {
    let text = picture?.to_string();
    assert!(!text.contains("inf"), "{text}");
    Ok(text)
}

fn outcomes(d: &Draw) -> Outcomes {
    Outcomes::new(&d.values(d.rows), &d.values(d.rows - usize::from(d.below(20) == 0)))
}

fn held_out(d: &Draw) -> Result<HeldOut<f64>> {
    cross_validate(&MeanBaseline, &d.numbers()?, d.folds())
}

/// Any finite number, of either sign, can be a score.
fn first_target() -> impl Scorer<f64> {
    FnScorer::weighted("first target", Goal::Maximize, |truth: &[f64], _, _| truth[0])
}

/// A setting that is not finite is rightly shown as such.
fn settings(d: &Draw) -> Vec<f64> {
    d.values(d.below(4)).into_iter().filter(|value| value.is_finite()).collect()
}

fn listed_splits(d: &Draw) -> Splits {
    let mut splits = Splits::new(d.count(700));
    (0..d.below(3)).for_each(|_| splits.push([d.count(0), d.count(1)], [d.count(699)]));
    splits
}

#[test]
fn pictures_survive() {
    assert_all_survive(
        60,
        entries![d;
            svg(plot::predicted_vs_actual(outcomes(d)))?,
            svg(plot::residuals(outcomes(d)))?,
            svg(plot::normal_qq(outcomes(d)))?,
            svg(plot::normal_qq(&held_out(d)?))?,
            svg(plot::fold_map(&KFold::new(d.count(3)).split(&d.numbers()?)?, d.values(2 * d.rows).as_chunks().0))?,
            svg(plot::split_map(&HoldOut::new(0.5).split(&d.numbers()?)?, d.count(0), d.values(2 * d.rows).as_chunks().0))?,
            svg(plot::subgroups(&held_out(d)?.by(d.labels())?.scores(first_target())?))?,
            svg(plot::horizons([("", &cross_validate(&LastValueBaseline, &d.numbers()?, TimeSeriesSplit::new(3))?.by_horizon()?.scores(Mae)?)]))?,
            svg(plot::splits(&Bootstrap::new(d.count(2)).split(&d.numbers()?)?))?,
            svg(plot::splits(&listed_splits(d)))?,
            svg(plot::fold_scores(vec![("", &held_out(d)?.fold_scores(first_target())?); d.below(3)]))?,
            svg(plot::validation_curve(&validation_curve(settings(d), |_| MeanBaseline, &d.numbers()?, d.folds(), first_target())?, ""))?,
            svg(plot::learning_curve(&learning_curve(&MeanBaseline, &d.numbers()?, KFold::new(2), Mae)?))?,
            svg(plot::best_so_far(&GridSearch::new(settings(d), |&alpha| Ridge::new(alpha), KFold::new(2), Mae).fit(&d.numbers()?)?))?,
            svg(plot::setting_scores(&GridSearch::new(settings(d), |&alpha| Ridge::new(alpha), KFold::new(2), Mae).fit(&d.numbers()?)?, "", |&alpha| Some(alpha)))?,
            svg(plot::heat_map(&GridSearch::new(settings(d), |&alpha| Ridge::new(alpha), KFold::new(2), Mae).fit(&d.numbers()?)?, ["", ""], |&alpha| (alpha, d.count(1))))?,
            svg(plot::confusion_matrix(&ConfusionMatrix::weighted(&d.labels(), &d.labels(), &d.weights())?))?,
            svg(plot::roc([("", vec![&RocCurve::weighted(&0, &d.labels(), &d.values(d.rows), &d.weights())?; d.below(3)])]))?,
            svg(plot::calibration(vec![("", &crate::scoring::held_out(d)?.calibration_curve(&1, CalibrationBins::Uniform(d.count(4)))?); d.below(3)]))?,
            svg(plot::precision_recall([("", [&PrecisionRecallCurve::weighted(&0, &d.labels(), &d.values(d.rows), &d.weights())?])]))?,
        ],
    );
}
