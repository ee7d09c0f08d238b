//! Scales, offsets, float types and memory order.

use foldwise::ndarray::{Array2, ShapeBuilder, array};
use foldwise::prelude::*;

use crate::common::assert_close;
use crate::{FITS, Table, changed, table};

fn fitted(model: Result<LinearModel>, data: &Table) -> Vec<f64> {
    model.unwrap().predict(data.x()).unwrap().to_vec()
}

#[test]
fn mixed_units_keep_every_coefficient() {
    let data = Dataset::new(array![[1e7, 0.0], [2e7, 1.0], [3e7, 1.0], [4e7, 0.0]], [1.0, 7.0, 8.0, 4.0]).unwrap();
    let model = LinearRegression::new().fit(&data).unwrap();
    assert_close(&[model.coefficients()[0] * 1e7, model.coefficients()[1]], &[1.0, 5.0], 1e-14);
}

#[test]
fn timestamps_work_as_well_as_small_numbers() {
    for columns in [3, 30] {
        let small = changed(&table(1, 21, columns), |_, _, x| (16.0 * x).round());
        let stamps = changed(&small, |_, _, x| x + 1.7e12);
        for fit in FITS {
            assert_close(&fitted(fit(&stamps), &stamps), &fitted(fit(&small), &small), 1e-11);
        }
    }
}

#[test]
fn one_time_in_two_units_is_collinear_despite_its_rounding() {
    let seconds = |row: usize| 1.7e9 + (row * row) as f64;
    let x = Array2::from_shape_fn((20, 2), |(row, j)| seconds(row) / [1.0, 86_400.0][j]);
    let data = Dataset::new(x, table(1, 20, 1).y().to_vec()).unwrap();
    let model = LinearRegression::new().fit(&data).unwrap();
    assert_close(&[model.coefficients()[1]], &[model.coefficients()[0] * 86_400.0], 1e-6);
}

#[test]
fn least_squares_ignores_extreme_scales() {
    let data = table(2, 40, 3);
    let held_out = |data: &Table| cross_val_predict(&LinearRegression::new(), data, LeaveOneOut).unwrap();
    let extreme = changed(&data, |_, j, x| x * [1e300, 1e-300, 1.0][j]);
    assert_close(&fitted(FITS[0](&extreme), &extreme), &fitted(FITS[0](&data), &data), 1e-12);
    assert_close(&held_out(&extreme), &held_out(&data), 1e-12);
}

#[test]
fn penalties_scale_with_the_data() {
    for (columns, scale) in [(3, 1e150), (3, 1e-150), (30, 1e150), (30, 1e-150)] {
        let data = table(3, 12, columns);
        let scaled = changed(&data, |_, _, x| x * scale).with_y(data.y().iter().map(|y| y * scale)).unwrap();
        let same = |actual: Result<LinearModel>, expected: Result<LinearModel>| {
            assert_close(actual.unwrap().coefficients(), expected.unwrap().coefficients(), 1e-9);
        };
        same(Ridge::new(2.0 * scale * scale).fit(&scaled), Ridge::new(2.0).fit(&data));
        same(ElasticNet::new(0.1 * scale * scale, 0.5).fit(&scaled), ElasticNet::new(0.1, 0.5).fit(&data));
    }
}

#[test]
fn a_penalty_spares_huge_columns_and_silences_tiny_ones() {
    for columns in [3, 30] {
        let data = table(4, 12, columns);
        let with = |huge: f64, tiny: f64| changed(&data, |_, j, x| x * [huge, tiny, 1.0][j.min(2)]);
        let (extreme, moderate) = (with(1e300, 1e-300), with(1e12, 0.0));
        for fit in &FITS[1..] {
            assert_close(&fitted(fit(&extreme), &extreme), &fitted(fit(&moderate), &moderate), 1e-9);
        }
    }
}

#[test]
fn a_column_that_varies_by_one_ulp_is_constant() {
    for columns in [3, 30] {
        let data = changed(&table(5, 12, columns), |i, j, x| if j == 1 { [1e30, 1e30f64.next_up()][i % 2] } else { x });
        for fit in FITS {
            assert_eq!(fit(&data).unwrap().coefficients()[1], 0.0);
        }
    }
    let single = Dataset::new(array![[0.1f32], [0.1f32.next_up()]], [0.0, 1.0]).unwrap();
    assert_eq!(LinearRegression::new().fit(&single).unwrap().coefficients(), [0.0]);
}

#[test]
fn float_types_and_memory_order_change_nothing() {
    let data = changed(&table(6, 30, 4), |_, _, x| f64::from(x as f32));
    let data = data.with_y(data.y().iter().map(|y| y.round())).unwrap();
    let (model, folds) = (Ridge::new(1.0), KFold::new(3));
    let expected = cross_val_predict(&model, &data, folds).unwrap();

    let by_column = Array2::from_shape_fn((30, 4).f(), |at| data.x()[at] as f32);
    assert_eq!(
        cross_val_predict(&model, &Dataset::new(by_column, data.y().to_vec()).unwrap(), folds).unwrap(),
        expected
    );
    let single_targets = data.with_y(data.y().iter().map(|&y| y as f32)).unwrap();
    assert_eq!(cross_val_predict(&model, &single_targets, folds).unwrap(), expected.mapv(|y| y as f32));
}
