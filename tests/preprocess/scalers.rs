use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};
use crate::support::{assert_matches_on_diabetes, output, rows_of};

#[test]
fn scalers_match_scikit_learn() {
    assert_matches_on_diabetes(StandardScaler::new(), "standard");
    assert_matches_on_diabetes(MinMaxScaler::new(), "min_max");
    assert_matches_on_diabetes(RobustScaler::new(), "robust");
}

#[test]
fn no_unit_or_offset_changes_a_scaled_column() {
    for (offset, unit) in [(1e9, 1.0), (0.0, 1e-17), (0.0, 1e300), (0.0, 1e-300)] {
        let data = rows_of(column([1.0, 2.0, 3.0].map(|value| offset + value * unit)));
        assert_close(&output(StandardScaler::new(), &data), &[-1.224745, 0.0, 1.224745], 1e-6);
        assert_close(&output(MinMaxScaler::new(), &data), &[0.0, 0.5, 1.0], 1e-12);
        assert_close(&output(RobustScaler::new(), &data), &[-1.0, 0.0, 1.0], 1e-12);
    }
}

#[test]
fn a_column_that_varies_by_one_ulp_is_constant_for_every_scaler() {
    macro_rules! check {
        ($($scaler:ident),+) => {$(
            let wide = rows_of(column([0.3, 0.3_f64.next_up(), 0.3, 0.3_f64.next_up()]));
            assert_eq!($scaler::new().fit(&wide).unwrap().transform(&column([0.3, 9.0])).unwrap(), column([0.0; 2]));
            let narrow = rows_of(array![[7e8_f32], [7e8_f32.next_up()]]);
            assert_eq!(output($scaler::new(), &narrow), array![[0.0], [0.0]]);
        )+};
    }
    check!(StandardScaler, MinMaxScaler, RobustScaler);
}

#[test]
fn a_mostly_zero_column_is_scaled_by_its_whole_range() {
    let data = rows_of(column([0.0, 0.0, 0.0, 0.0, 0.0, 1e-9, 0.0, 0.0, 4e-9]));
    assert_eq!(RobustScaler::new().fit(&data).unwrap().ranges(), [4e-9]);
}

#[test]
fn equal_fractional_weights_give_the_unweighted_quartiles() {
    for weight in [1.0, 0.1, 1e-300] {
        let data = rows_of(column([1.0, 2.0, 4.0, 8.0])).with_weights([weight; 4]).unwrap();
        let scaler = RobustScaler::new().fit(&data).unwrap();
        // The quartiles are 1.75 and 5.
        assert_close([&scaler.origins()[0], &scaler.ranges()[0]], &[3.0, 3.25], 1e-12);
    }
}

#[test]
fn scalers_pass_gaps_on_to_an_imputer() {
    let data = rows_of(array![[1.0, f64::NAN], [f64::NAN, f64::NAN], [3.0, f64::NAN]]);
    macro_rules! check {
        ($($step:expr => $expected:expr),+) => {$(
            let filled = output(Pipeline::new($step).then(Imputer::mean()), &data);
            assert_close(filled.column(0), &$expected, 1e-12);
            assert_error($step.fit_transform(&rows_of(column([f64::NAN, f64::INFINITY]))), ErrorKind::InvalidData, &["row 1", "inf"]);
        )+};
    }
    check!(
        StandardScaler::new() => [-1.0, 0.0, 1.0],
        MinMaxScaler::new() => [0.0, 0.5, 1.0],
        RobustScaler::new() => [-1.0, 0.0, 1.0],
        VarianceThreshold::new(0.0) => [1.0, 2.0, 3.0],
        Elementwise::new(|value| value.max(2.0)) => [2.0, 2.5, 3.0]
    );
}

#[test]
fn a_gap_that_reaches_a_model_is_named_with_the_remedy() {
    let x = array![[1.0, 2.0], [3.0, f64::NAN], [4.0, 0.0], [0.0, 1.0]];
    let data = rows_of(x).with_column_names(["age", "dose"]).unwrap();
    let scaled = || Pipeline::new(StandardScaler::new());
    for model in [scaled().then(Ridge::new(1.0)).boxed(), scaled().then(KnnRegressor::new(1)).boxed()] {
        let parts = ["row 1, column 1 (dose): the value is NaN", "Imputer"];
        assert_error(cross_val_score(&model, &data, LeaveOneOut, Mse), ErrorKind::InvalidData, &parts);
    }
}

#[test]
fn a_result_that_overflows_is_an_error() {
    let (tiny, far) = (rows_of(column([1e-300, 2e-300])), column([0.0, 1e300]));
    let parts = ["row 1", "overflows"];
    assert_error(StandardScaler::new().fit(&tiny).unwrap().transform(&far), ErrorKind::InvalidData, &parts);
    assert_error(RobustScaler::new().fit(&tiny).unwrap().transform(&far), ErrorKind::InvalidData, &parts);
    let widest = rows_of(column([f64::MIN, f64::MAX]));
    assert_error(MinMaxScaler::new().fit(&widest), ErrorKind::InvalidData, &["column 0: the range overflows"]);
}

#[test]
fn a_training_row_that_overflows_is_an_error_at_the_fit() {
    let lopsided = rows_of(column([f64::MAX, f64::MAX, f64::MAX, f64::MIN]));
    assert_error(StandardScaler::new().fit_transform(&lopsided), ErrorKind::InvalidData, &["row 3", "overflows"]);
    let weightless = rows_of(column([1e-300, 2e-300, 1e300])).with_weights([1.0, 1.0, 0.0]).unwrap();
    assert_error(StandardScaler::new().fit_transform(&weightless), ErrorKind::InvalidData, &["row 2", "overflows"]);
}
