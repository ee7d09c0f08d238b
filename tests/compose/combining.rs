//! Calibration, ensembles, stacks and several targets, under the rules.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::datasets::{diabetes, iris};
use foldwise::ndarray::{Array1, Array2, array};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};

type Matrix = Array2<f64>;

/// Predicts the first column plus a constant, and counts its fits.
struct Shifted<'a>(f64, &'a AtomicUsize);
struct Shift(f64);

impl Estimator<Matrix, f64> for Shifted<'_> {
    type Model = Shift;

    fn fit(&self, _: &Dataset<Matrix, f64>) -> Result<Shift> {
        self.1.fetch_add(1, Relaxed);
        Ok(Shift(self.0))
    }
}

impl Model<Matrix, f64> for Shift {
    fn predict(&self, x: &Matrix) -> Result<Array1<f64>> {
        Ok(&x.column(0) + self.0)
    }
}

fn counting() -> Result<Dataset<Matrix, f64>> {
    Dataset::new(column((0..12).map(f64::from)), (0..12).map(f64::from))
}

#[test]
fn an_ensemble_finds_the_weights_that_cancel_and_refits_only_those() -> Result<()> {
    let fits = [const { AtomicUsize::new(0) }; 3];
    let members = [Shifted(50.0, &fits[0]), Shifted(3.0, &fits[1]), Shifted(-1.0, &fits[2])];
    let model = Ensemble::new(members, KFold::new(3), Mse).fit(&counting()?)?;
    assert_eq!(model.weights(), [0.0, 0.25, 0.75]);
    assert_eq!(fits.each_ref().map(|fits| fits.load(Relaxed)), [3, 4, 4]);
    assert_eq!(model.predict(&array![[7.0]])?[0], 7.0);
    Ok(())
}

#[test]
fn a_stack_over_time_trains_its_head_on_the_tested_rows_alone() -> Result<()> {
    let (fits, data) = (AtomicUsize::new(0), counting()?.with_times(0..12)?);
    let model = Stack::new([Shifted(0.0, &fits)], MeanBaseline, TimeSeriesSplit::new(2)).fit(&data)?;
    assert_eq!(model.head().mean(), 7.5);
    assert!(Stack::new([Shifted(0.0, &fits)], MeanBaseline, KFold::new(2)).fit(&data).is_err());
    Ok(())
}

fn combinations() -> [BoxedEstimator<Matrix, bool>; 7] {
    let (folds, knn) = (StratifiedKFold::new(3), KnnClassifier::new(1));
    let members = || [knn.boxed(), TreeClassifier::new().boxed()];
    [
        Calibrated::sigmoid(knn, folds).boxed(),
        Calibrated::isotonic(knn, folds).boxed(),
        Ensemble::new(members(), folds, Brier).boxed(),
        Stack::new(members(), LogisticRegression::new(1.0), folds).boxed(),
        Leaderboard::new(folds, Accuracy).add("k-NN", knn).add("tree", TreeClassifier::new()).boxed(),
        Pipeline::new(ForwardSelection::new(knn, folds, Accuracy).keep(2)).then(knn).boxed(),
        Pipeline::new(RecursiveElimination::new(knn, folds, Accuracy).keep(6)).then(knn).boxed(),
    ]
}

#[test]
fn nested_on_noise_each_scores_chance() -> Result<()> {
    let (mut noise, mut means) = (Noise(3), [0.0; 7]);
    for _ in 0..6 {
        let data = Dataset::new(noise.matrix(60, 8), (0..60).map(|row| row % 2 == 0))?;
        for (mean, estimator) in means.iter_mut().zip(combinations()) {
            *mean += cross_val_score(&estimator, &data, StratifiedKFold::new(3), Accuracy)?.mean() / 6.0;
        }
    }
    // The standard error of 360 guesses is 0.026.
    assert!(means.iter().all(|mean| (mean - 0.5).abs() < 0.08), "{means:?}");
    Ok(())
}

#[test]
fn inner_folds_keep_groups_whole() -> Result<()> {
    // Each group is one random row four times, so a neighbour from its own group would always be right.
    let rows = Vec::from_iter((0..240).map(|row| row / 4));
    let x = Noise(5).matrix(60, 3).select_rows(&rows, None);
    let data = Dataset::new(x, rows.iter().map(|group| group % 2 == 0))?;
    let boldest = |data: &Dataset<Matrix, bool>, which: usize| -> Result<f64> {
        Ok(combinations()[which].fit(data)?.predict_proba(data.x())?.values().fold(0.0, |most, &p| p.max(most)))
    };
    for which in [0, 1, 3] {
        assert!(boldest(&data, which)? > 0.9);
        assert!(boldest(&data.clone().with_groups(&rows)?, which)? < 0.8);
    }
    Ok(())
}

#[test]
fn they_pass_the_checker() -> Result<()> {
    let numbers = diabetes().select(&Vec::from_iter(0..45))?;
    let (folds, members) = (KFold::new(3), || [Ridge::new(1.0).boxed(), MeanBaseline.boxed()]);
    check_estimator(&Ensemble::new(members(), folds, Mse), &numbers)?;
    check_estimator(&Stack::new(members(), Ridge::new(1.0), folds), &numbers)?;
    check_estimator(&Leaderboard::new(folds, Mse).add("ridge", Ridge::new(1.0)), &numbers)?;
    check_transformer(&ForwardSelection::new(Ridge::new(1.0), folds, Mse).keep(2), &numbers)?;
    let classes = numbers.with_y(numbers.y().iter().map(|&y| y > 130.0))?;
    check_estimator(&Calibrated::sigmoid(LogisticRegression::new(1.0), StratifiedKFold::new(3)), &classes)?;
    Ok(())
}

#[test]
fn a_class_of_one_row_is_calibrated_to_about_its_share() -> Result<()> {
    let iris = iris();
    let data = iris.with_y(iris.y().iter().enumerate().map(|(row, &y)| if row == 70 { "odd" } else { y }))?;
    let model = Calibrated::sigmoid(LogisticRegression::new(1.0), KFold::new(5)).fit(&data)?;
    assert!(model.predict_proba(data.x())?.of(&"odd").iter().all(|&p| p > 0.001 && p < 0.05));
    Ok(())
}

#[test]
fn each_target_gets_the_model_that_it_would_alone() -> Result<()> {
    let data = diabetes();
    let both = data.with_y(data.y().iter().map(|&y| [y, y.ln()]))?;
    let predicted = cross_val_predict(&PerTarget::new(Ridge::new(1.0)), &both, KFold::new(3))?;
    let second = cross_val_predict(&Ridge::new(1.0), &data.with_y(data.y().iter().map(|y| y.ln()))?, KFold::new(3))?;
    assert_close(predicted.iter().map(|both| &both[1]), &second, 1e-9);

    let ragged = Dataset::new(vec![(); 2], [vec![1.0, 2.0], vec![3.0]])?;
    assert_error(PerTarget::new(MeanBaseline).fit(&ragged), ErrorKind::InvalidData, &["1 targets, not 2"]);
    Ok(())
}

#[test]
fn a_failed_member_is_named_and_nothing_is_ranked_by_a_slope() {
    let (members, folds, slope) = ([5, 500].map(KnnClassifier::new), KFold::new(3), CalibrationSlope::of("setosa"));
    assert_error(Ensemble::new(members, folds, Brier).fit(&iris()), ErrorKind::InvalidSetting, &["member 2, fold 1"]);
    assert_error(Ensemble::new(members, folds, slope).fit(&iris()), ErrorKind::Unsupported, &["`.distance()`"]);
    let search = GridSearch::new([5], |&k| KnnClassifier::new(k), folds, Pooled(slope));
    assert_error(search.fit(&iris()), ErrorKind::Unsupported, &["ideal value"]);
}

#[test]
fn a_closure_scores_probabilities() -> Result<()> {
    let said = Probabilities::new([0, 1], array![[0.75, 0.25], [0.5, 0.5]])?.into();
    let first = FnScorer::of_probabilities("first", Goal::Maximize, |_, p| p.of(&1)[0]);
    assert_eq!(first.score(&[0, 1], &said, None)?, 0.25);
    assert_error(
        first.score(&[0, 1], &said, Some(&[2.0, 1.0])),
        ErrorKind::Unsupported,
        &["of_weighted_probabilities"],
    );
    let total = FnScorer::of_weighted_probabilities("total", Goal::Maximize, |_, p, w| p.of(&1)[0] * w[0]);
    assert_eq!(total.score(&[0, 1], &said, Some(&[2.0, 1.0]))?, 0.5);
    Ok(())
}
