//! Errors, and data too small or too strange to learn from.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{Plain, assert_close, assert_error, column, seeded};
use crate::{FITS, changed, table};

#[test]
fn settings_out_of_range_are_refused() {
    let (data, kind) = (table(1, 9, 2), ErrorKind::InvalidSetting);
    assert_error(Ridge::new(-1.0).fit(&data), kind, &["alpha is -1"]);
    assert_error(Lasso::new(f64::INFINITY).fit(&data), kind, &["alpha is inf"]);
    assert_error(ElasticNet::new(1.0, 1.5).fit(&data), kind, &["l1_ratio is 1.5"]);
    assert_error(Lasso::new(1.0).tolerance(0.0).fit(&data), kind, &["tolerance is 0"]);
    assert_error(Lasso::new(1.0).max_iterations(0).fit(&data), kind, &["`max_iterations` is 0"]);
    assert_error(
        cross_val_score(&Ridge::new(f64::NAN), &data, LeaveOneOut, Mse),
        kind,
        &["fold 1 of 9", "alpha is NaN"],
    );
}

#[test]
fn a_bad_penalty_fails_only_its_own_candidate() {
    let search = GridSearch::new([1.0, -1.0, 1e9], |&alpha| Ridge::new(alpha), KFold::new(3), Mse);
    let tuned = search.fit(&table(1, 30, 2)).unwrap();
    assert_eq!(tuned.table().rows().iter().map(|row| row.rank()).collect::<Vec<_>>(), [Some(1), None, Some(2)]);
}

#[test]
fn a_lasso_that_runs_out_of_iterations_says_what_to_change() {
    let (data, hasty) = (table(1, 40, 30), Lasso::new(1e-3).max_iterations(1));
    let parts = ["alpha = 0.001", "1 iteration;", "raise `max_iterations`"];
    assert_error(hasty.fit(&data), ErrorKind::NotConverged, &parts);
    assert_error(cross_val_score(&hasty, &data, KFold::new(8), Mse), ErrorKind::NotConverged, &parts);
}

#[test]
fn values_that_are_not_finite_are_named() {
    let (data, kind) = (table(1, 40, 3), ErrorKind::InvalidData);
    let weightless = data.clone().with_weights((0..40).map(|row| f64::from(row != 5))).unwrap();
    for (bad, data) in [(f64::NAN, &data), (f64::INFINITY, &data), (f64::NAN, &weightless)] {
        let broken = changed(data, |i, j, x| if (i, j) == (5, 1) { bad } else { x });
        for fit in FITS {
            assert_error(fit(&broken), kind, &["row 5", "column 1"]);
            assert_error(fit(data).unwrap().predict(broken.x()), kind, &["row 5", "column 1"]);
            assert_error(fit(&data.with_y([bad; 40]).unwrap()), kind, &["row 0", "the target"]);
        }
        assert_error(cross_val_score(&Ridge::new(1.0), &broken, LeaveOneOut, Mse), kind, &["row 5", "column 1"]);
        assert_error(cross_val_score(&Lasso::new(1.0), &broken, KFold::new(4), Mse), kind, &["row 5", "column 1"]);
    }
}

#[test]
fn results_beyond_the_floats_are_errors() {
    let fit = |x: f64, y: f64| FITS[0](&Dataset::new(column([0.0, x]), [0.0, y]).unwrap());
    assert_error(fit(1e-300, 1e300), ErrorKind::InvalidData, &["column 0", "range"]);
    assert_error(fit(1e300, 1e-300), ErrorKind::InvalidData, &["column 0", "range"]);
    assert_error(
        fit(1.0, 1e300).unwrap().predict(&column([1.0, 1e300])),
        ErrorKind::InvalidData,
        &["row 1", "overflows"],
    );
    assert_error(fit(1.0, 1.0).unwrap().predict(&array![[1.0, 2.0]]), ErrorKind::InvalidData, &["2 columns"]);
}

#[test]
fn with_nothing_to_learn_from_the_fit_is_the_mean() {
    for fit in FITS {
        let intercept = |x: Array2<f64>, y: &[f64]| fit(&Dataset::new(x, y.to_vec()).unwrap()).unwrap().intercept();
        assert_eq!(intercept(Array2::zeros((2, 0)), &[1.0, 4.0]), 2.5);
        assert_eq!(intercept(array![[3.0, 7.0]], &[5.0]), 5.0);
        assert_eq!(intercept(column([1.0, 2.0, 4.0]), &[0.1; 3]), 0.1);
    }
    let no_columns = Dataset::new(Array2::<f64>::zeros((3, 0)), [1.0, 3.0, 7.0]).unwrap();
    assert_close(&cross_val_predict(&Ridge::new(1.0), &no_columns, LeaveOneOut).unwrap(), &[5.0, 4.0, 2.0], 1e-15);
}

const SIZES: &[f64] = &[0.0, 1.0, 1.0, 1.0, 3.0, 1e300, 1e-300, 5e-324, f64::MAX];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn extreme_input_gives_finite_numbers_or_an_error(
        rows in 2..6usize,
        columns in 0..7usize,
        values in prop::collection::vec((select(SIZES), select(&[1.0, -1.0, 0.3][..])), 40),
        weights in prop::collection::vec(select(&SIZES[..8]), 6),
        alpha in select(SIZES),
        l1_ratio in select(&[0.0, 1e-300, 0.5, 1.0][..]),
    ) {
        let mut values = values.into_iter().map(|(size, factor)| size * factor);
        let x = Array2::from_shape_simple_fn((rows, columns), || values.next().unwrap());
        let data = Dataset::new(x, values.take(rows)).unwrap();
        let data = data.clone().with_weights(weights[..rows].to_vec()).unwrap_or(data);
        let net = ElasticNet::new(alpha, l1_ratio).max_iterations(20);
        for model in [Ridge::new(alpha).fit(&data), net.fit(&data)].into_iter().flatten() {
            prop_assert!(model.intercept().is_finite() && model.coefficients().iter().all(|c| c.is_finite()));
        }
        let held_out = [
            cross_val_predict(&Ridge::new(alpha), &data, LeaveOneOut),
            cross_val_predict(&net, &data, KFold::new(2)),
            cross_val_predict(&Plain(net), &data, KFold::new(2)),
        ];
        prop_assert!(held_out.iter().flatten().flatten().all(|prediction| prediction.is_finite()));
    }
}
