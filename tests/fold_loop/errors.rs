use std::sync::atomic::AtomicUsize;

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::*;
use crate::spies::{Table, *};

#[test]
fn an_error_names_the_fold_and_the_step() {
    let count = AtomicUsize::new(0);
    let failing = fits(|train| if has_row(train, 4) { Ok(0.0) } else { Err(Error::custom("no row 4")) });
    let pipeline = Pipeline::new(Shift { by: 1.0, fits: &count }).then(failing);
    let error = cross_val_score(&pipeline, &counting_rows(6), KFold::new(3).in_order(), Mse).unwrap_err();
    assert_eq!(error.to_string(), "fold 3 of 3, step 2 (Fits): no row 4");
    assert_eq!(error.kind(), ErrorKind::Custom);
}

#[test]
fn a_custom_error_can_be_recovered_as_the_source() {
    let failing = fits(|_| "x".parse().map_err(Error::custom));
    let error = cross_val_score(&failing, &counting_rows(4), KFold::new(2), Mse).unwrap_err();
    assert!(std::error::Error::source(&error).unwrap().is::<std::num::ParseFloatError>());
}

#[test]
fn the_first_failing_fold_is_reported_however_late_it_ends() {
    let failing = fits(|train| {
        if !has_row(train, 0) {
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
        Err(Error::custom("always"))
    });
    let result = CrossValidation::new(KFold::new(4).in_order()).jobs(4).score(&failing, &counting_rows(8), Mse);
    assert_error(result, ErrorKind::Custom, &["fold 1 of 4"]);
}

#[test]
fn a_bad_value_is_named_by_the_callers_row_number_on_either_side() {
    let mut x = column((0..12).map(f64::from));
    x[[9, 0]] = f64::INFINITY;
    let data = Dataset::new(x, (0..12).map(f64::from)).unwrap().select(&[2, 3, 8, 9, 10, 11]).unwrap();
    let pipeline = Pipeline::new(StandardScaler::new()).then(MeanBaseline);
    for (train, test) in [(vec![2, 3, 4], vec![0]), (vec![0, 1], vec![2, 3])] {
        let mut splits = Splits::new(6);
        splits.push(train, test);
        let parts = ["step 1 (StandardScaler), row 9, column 0: the value is inf"];
        assert_error(cross_val_score(&pipeline, &data, &splits, Mse), ErrorKind::InvalidData, &parts);
        assert_error(cross_val_score(&Plain(pipeline.clone()), &data, &splits, Mse), ErrorKind::InvalidData, &parts);
    }
}

#[test]
fn too_few_predictions_are_refused_with_both_lengths() {
    struct One;
    impl Estimator<Array2<f64>, f64> for One {
        type Model = One;
        fn fit(&self, _: &Table) -> Result<One> {
            Ok(One)
        }
    }
    impl Model<Array2<f64>, f64> for One {
        fn predict(&self, _: &Array2<f64>) -> Result<Array1<f64>> {
            Ok(Array1::zeros(1))
        }
    }
    let (data, parts) = (counting_rows(6), ["3 rows but 1 prediction"]);
    assert_error(cross_val_score(&One, &data, KFold::new(2), Mse), ErrorKind::InvalidOutput, &parts);
    assert_error(cross_val_predict(&One, &data, KFold::new(2)), ErrorKind::InvalidOutput, &parts);
    let (_, test) = train_test_split(data, HoldOut::new(0.5)).unwrap();
    assert_error(test.evaluate(&One), ErrorKind::InvalidOutput, &parts);
}

#[test]
fn a_nan_prediction_is_an_error_and_no_score() {
    let error = cross_val_score(&fits(|_| Ok(f64::NAN)), &counting_rows(4), KFold::new(2).in_order(), Mse).unwrap_err();
    assert!(error.to_string().starts_with("fold 1 of 2, row 0"), "{error}");
}

#[test]
fn a_scorer_that_returns_nan_is_an_error() {
    struct Broken;
    impl Scorer<f64> for Broken {
        fn name(&self) -> String {
            "broken".into()
        }
        fn goal(&self) -> Goal {
            Goal::Minimize
        }
        fn score(&self, _: &[f64], _: &Predictions<f64>, _: Option<&[f64]>) -> Result<f64> {
            Ok(f64::NAN)
        }
    }
    let result = cross_val_score(&MeanBaseline, &counting_rows(4), KFold::new(2), Broken);
    assert_error(result, ErrorKind::Undefined, &["fold 1 of 2", "broken is NaN"]);
}

#[test]
fn an_overlapping_split_is_refused_before_any_fit() {
    struct Overlap;
    impl Splitter<Array2<f64>, f64> for Overlap {
        fn split(&self, data: &Table) -> Result<Splits> {
            let mut splits = Splits::new(data.len());
            splits.push([0, 1, 2, 3], [2, 3]);
            Ok(splits)
        }
    }
    let never = fits(|_| panic!("fitted"));
    assert_error(
        cross_val_score(&never, &counting_rows(4), Overlap, Mse),
        ErrorKind::Leak,
        &["row 2 is on both sides"],
    );
    assert_error(train_test_split(counting_rows(4), Overlap), ErrorKind::Leak, &["row 2"]);
}

#[test]
fn a_select_rows_that_drops_rows_is_caught() {
    struct Lossy(usize);
    impl Rows for Lossy {
        fn n_rows(&self) -> usize {
            self.0
        }
        fn select_rows(&self, rows: &[usize], _: Option<Self>) -> Self {
            Lossy(rows.len() - 1)
        }
    }
    let data = Dataset::new(Lossy(6), [0.0; 6]).unwrap();
    let result = cross_val_score(&MeanBaseline, &data, KFold::new(2), Mse);
    assert_error(result, ErrorKind::InvalidOutput, &["asked for 3 rows but gave 2"]);
}

#[test]
fn absurd_thread_counts_are_refused() {
    for jobs in [0, usize::MAX] {
        let result = CrossValidation::new(KFold::new(2)).jobs(jobs).score(&MeanBaseline, &counting_rows(4), Mse);
        assert_error(result, ErrorKind::InvalidSetting, &["jobs"]);
    }
}
