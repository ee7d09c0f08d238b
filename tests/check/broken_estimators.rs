use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::assert_error;
use crate::{classes, layouts, numbers};

type Data = Dataset<Array2<f64>, f64>;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    ShortOutput,
    NotANumber,
    OtherPredictAll,
    CentresTestRows,
    IgnoresWeights,
    MasksByWeight,
    SquaresWeights,
    DividesByRows,
    ServesFirstCandidate,
    SeesAllTargets,
    AssumesComplement,
    IgnoresScaling,
    IgnoresWeightsAcrossFolds,
    WrongForOneRow,
    OffBy1e7,
}

/// Predicts the mean target plus `slope` times the first column, with both hooks and one fault.
#[derive(Clone, Copy)]
struct Line {
    slope: f64,
    fault: Fault,
}

struct FittedLine(Line, f64);

impl Line {
    fn with(fault: Fault) -> Self {
        Self { slope: 0.5, fault }
    }
}

impl Estimator<Array2<f64>, f64> for Line {
    type Model = FittedLine;

    fn fit(&self, train: &Data) -> Result<FittedLine> {
        let weight = |row: usize| match (self.fault, train.weights().map_or(1.0, |weights| weights[row])) {
            (Fault::IgnoresWeights, _) => 1.0,
            (Fault::MasksByWeight, weight) => weight.min(1.0),
            (Fault::SquaresWeights, weight) => weight * weight,
            (_, weight) => weight,
        };
        let total: f64 =
            (0..train.len()).map(|row| if self.fault == Fault::DividesByRows { 1.0 } else { weight(row) }).sum();
        Ok(FittedLine(*self, (0..train.len()).map(|row| weight(row) * train.y()[row]).sum::<f64>() / total))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_candidates(all: &[&Self], train: &Data, test: &Array2<f64>, fold: Fold<'_, f64>) {
        for (index, line) in all.iter().enumerate() {
            let line = if line.fault == Fault::ServesFirstCandidate { all[0] } else { line };
            fold.emit(index, line.fit(train).and_then(|model| model.predict_all(test, fold.wants())));
        }
    }

    fn applies(&self, _scaling: Scaling) -> bool {
        true
    }

    fn across_folds(all: &[&Self], data: &Data, scaling: Scaling, folds: Folds<'_, f64>) {
        if scaling != Scaling::None && all[0].fault != Fault::IgnoresScaling {
            return;
        }
        folds.for_each(|fold| {
            let split = folds.splits().get(fold.index()).unwrap();
            for (index, line) in all.iter().enumerate() {
                let rows: Vec<usize> = match line.fault {
                    Fault::SeesAllTargets => (0..data.len()).collect(),
                    Fault::AssumesComplement => (0..data.len()).filter(|row| !split.test().contains(row)).collect(),
                    Fault::WrongForOneRow if split.test().len() == 1 => split.train().skip(1).collect(),
                    _ => split.train().collect(),
                };
                let train = data.select(&rows).unwrap();
                let train =
                    if line.fault == Fault::IgnoresWeightsAcrossFolds { train.without_weights() } else { train };
                let predicted = line.fit(&train).unwrap().predict(&data.x().select_rows(split.test(), None)).unwrap();
                fold.emit(index, Ok((predicted * if line.fault == Fault::OffBy1e7 { 1.0 + 1e-7 } else { 1.0 }).into()));
            }
        });
    }
}

impl Model<Array2<f64>, f64> for FittedLine {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        let line = &x.column(0) * self.0.slope + self.1;
        Ok(match self.0.fault {
            Fault::ShortOutput => Array1::from_elem(1, self.1),
            Fault::NotANumber => line * f64::NAN,
            Fault::CentresTestRows => &line - line.mean().unwrap(),
            _ => line,
        })
    }

    fn predict_all(&self, x: &Array2<f64>, _wants: Wants) -> Result<Predictions<f64>> {
        Ok((self.predict(x)? + f64::from(self.0.fault == Fault::OtherPredictAll)).into())
    }
}

#[test]
fn a_sound_estimator_passes_every_check_with_groups_and_times() -> Result<()> {
    for data in layouts(numbers()) {
        let report = Checker::new().estimators(&[1.0, 2.0].map(|slope| Line { slope, fault: Fault::None }), &data)?;
        assert!(!report.to_string().contains("skipped"), "{report}");
    }
    Ok(())
}

#[test]
fn each_fault_fails_its_own_check_with_a_remedy() {
    use ErrorKind::{InvalidOutput, Leak};
    for (fault, kind, parts) in [
        (Fault::ShortOutput, InvalidOutput, ["Line, check Output", "1 result for 9 rows"]),
        (Fault::NotANumber, InvalidOutput, ["check Output", "predicts NaN"]),
        (Fault::OtherPredictAll, InvalidOutput, ["check Output", "make it agree"]),
        (Fault::CentresTestRows, Leak, ["check RowIndependence", "treat each row alone"]),
        (Fault::IgnoresWeights, InvalidOutput, ["check Weights", "weight 0"]),
        (Fault::DividesByRows, InvalidOutput, ["check Weights", "weight 0"]),
        (Fault::MasksByWeight, InvalidOutput, ["check Weights", "repeated rows"]),
        (Fault::SquaresWeights, InvalidOutput, ["check Weights", "repeated rows"]),
        (Fault::SeesAllTargets, Leak, ["check HeldOutTargets", "under k-fold"]),
        (Fault::AssumesComplement, Leak, ["check HeldOutTargets", "leave out or repeat"]),
        (Fault::IgnoresScaling, InvalidOutput, ["check AcrossFolds", "with a deferred scaler"]),
        (Fault::IgnoresWeightsAcrossFolds, InvalidOutput, ["check AcrossFolds", "with weights"]),
        (Fault::WrongForOneRow, InvalidOutput, ["check AcrossFolds", "under leave-one-out"]),
        (Fault::OffBy1e7, InvalidOutput, ["check AcrossFolds", "`Checker::tolerance`"]),
    ] {
        assert_error(check_estimator(&Line::with(fault), &numbers()), kind, &parts);
    }
}

#[test]
fn only_several_candidates_show_a_hook_that_mixes_them_up() {
    let lines = [1.0, 2.0].map(|slope| Line { slope, fault: Fault::ServesFirstCandidate });
    assert!(check_estimator(&lines[1], &numbers()).is_ok());
    let result = Checker::new().estimators(&lines, &numbers());
    assert_error(result, ErrorKind::InvalidOutput, &["candidate 2 (Line), check AcrossCandidates"]);
}

#[test]
fn a_stated_tolerance_is_honoured_and_a_senseless_one_refused() {
    let check = |tolerance| Checker::new().tolerance(tolerance).estimators([&Line::with(Fault::OffBy1e7)], &numbers());
    assert!(check(1e-6).is_ok());
    assert_error(check(f64::NAN), ErrorKind::InvalidSetting, &["tolerance is NaN"]);
    assert_error(
        Checker::new().estimators::<_, _, _, Line>([], &numbers()),
        ErrorKind::InvalidSetting,
        &["no candidates"],
    );
}

#[test]
fn labels_that_change_between_fits_fail_unless_declared() -> Result<()> {
    let calls = AtomicUsize::new(0);
    let fickle = FnEstimator::new(
        |_: &Dataset<Array2<f64>, &str>| Ok(["low", "high"][calls.fetch_add(1, Relaxed) % 2]),
        |&class, x| Ok(Array1::from_elem(x.nrows(), class)),
    );
    let parts = ["check Determinism", r#"is "high", not "low""#, "`is_deterministic`"];
    assert_error(check_estimator(&fickle, &classes()), ErrorKind::InvalidOutput, &parts);
    let report = check_estimator(&fickle.deterministic(false), &classes())?;
    assert!(report.passed(Check::RowIndependence) && !report.passed(Check::Determinism));
    Ok(())
}

#[test]
fn a_fit_that_draws_rows_must_still_ignore_those_of_weight_zero() {
    let every_other = |heeds_weights: bool| {
        let fit = move |train: &Data| {
            let weight = |row: usize| train.weights().filter(|_| heeds_weights).map_or(1.0, |weights| weights[row]);
            Ok((0..train.len()).step_by(2).map(|row| weight(row) * train.y()[row]).sum::<f64>())
        };
        let estimator = FnEstimator::new(fit, |&sum, x| Ok(Array1::from_elem(x.nrows(), sum)));
        check_estimator(&estimator.using_weights(), &numbers())
    };
    assert!(every_other(true).unwrap().to_string().contains("it draws or splits rows"));
    assert_error(every_other(false), ErrorKind::InvalidOutput, &["check Weights", "rows of weight 0 change"]);
}

#[test]
fn too_few_rows_are_an_error_and_never_a_panic() {
    assert!(check_estimator(&MeanBaseline, &numbers().select(&[0]).unwrap()).is_err());
    for rows in 2..6 {
        check_estimator(&MeanBaseline, &numbers().select(&(0..rows).collect::<Vec<_>>()).unwrap()).unwrap();
    }
}
