//! Fits meet the conditions that define their objective's minimum, whatever the shape of the data.

use foldwise::ndarray::{Array1, Array2, Axis, array};
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, seeded};
use crate::{Table, changed, table};

/// The slope of half the mean squared error must balance the penalties' in every coefficient.
#[track_caller]
fn assert_optimal(data: &Table, model: &LinearModel, l1: f64, l2: f64) {
    let y = Array1::from(data.y().to_vec());
    let residuals = &y - &model.predict(data.x()).unwrap();
    assert!(residuals.mean().unwrap().abs() < 1e-9 * y.std(0.0));
    for (column, &coefficient) in data.x().axis_iter(Axis(1)).zip(model.coefficients()) {
        let slope = (&column - column.mean().unwrap()).dot(&residuals) / y.len() as f64 - l2 * coefficient;
        let excess = if coefficient == 0.0 { slope.abs() - l1 } else { (slope - l1.copysign(coefficient)).abs() };
        assert!(excess <= 1e-9 * column.std(0.0) * y.std(0.0), "{excess:e} at {coefficient}, under {l1} and {l2}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_fit_is_optimal(
        seed: u64,
        rows in 2..30usize,
        columns in 1..50usize,
        power in -7.0..1.0,
        l1_ratio in prop::sample::select(vec![1.0, 0.999, 0.5, 0.01]),
        has_twins: bool,
    ) {
        let (original, alpha) = (table(seed, rows, columns), 10f64.powf(power));
        let data = changed(&original, |i, j, x| if has_twins && j % 4 == 3 { original.x()[(i, j - 3)] } else { x });
        let net = ElasticNet::new(alpha, l1_ratio).fit(&data).unwrap();
        assert_optimal(&data, &net, alpha * l1_ratio, alpha * (1.0 - l1_ratio));
        assert_optimal(&data, &Ridge::new(alpha).fit(&data).unwrap(), 0.0, alpha / rows as f64);
        assert_optimal(&data, &LinearRegression::new().fit(&data).unwrap(), 0.0, 0.0);
    }
}

#[test]
fn very_wide_data_needs_no_square_of_the_columns() {
    // A square of these would take 13 GB.
    let data = table(1, 3, 40_000);
    assert_optimal(&data, &Ridge::new(1e6).fit(&data).unwrap(), 0.0, 1e6 / 3.0);
    assert_optimal(&data, &Lasso::new(5.0).fit(&data).unwrap(), 5.0, 0.0);
}

#[test]
fn an_elastic_net_can_use_far_more_columns_than_rows() {
    let data = table(1, 4, 600);
    let net = ElasticNet::new(0.01, 1e-4).fit(&data).unwrap();
    assert!(net.coefficients().iter().filter(|&&coefficient| coefficient != 0.0).count() > 100);
    assert_optimal(&data, &net, 1e-6, 0.01 - 1e-6);
}

#[test]
fn one_huge_column_does_not_drown_the_others_in_a_wide_ridge() {
    // From 1e8 up, the column's penalty is below rounding, so its scale changes no prediction.
    let data = table(3, 10, 25);
    let predictions = |scale: f64| {
        let data = changed(&data, |_, j, x| if j == 7 { x * scale } else { x });
        let model = Ridge::new(50.0).fit(&data).unwrap();
        assert_optimal(&data, &model, 0.0, 5.0);
        model.predict(data.x()).unwrap()
    };
    assert_close(&predictions(1e100), &predictions(1e8), 1e-9);
}

#[test]
fn many_blocks_of_collinear_rows_are_fitted_as_one() {
    let original = table(4, 1500, 4);
    let data = changed(&original, |i, j, x| if j == 0 { x } else { f64::from(i / 500 == j - 1) });
    assert_optimal(&data, &LinearRegression::new().fit(&data).unwrap(), 0.0, 0.0);
}

#[test]
fn a_lasso_with_many_optima_takes_the_least_norm() {
    // Alone, a column would get 4 less the penalty.
    let twins = Dataset::new(array![[-1.0, -1.0, 1.0], [1.0, 1.0, -1.0]], [-4.0, 4.0]).unwrap();
    assert_close(Lasso::new(1.0).fit(&twins).unwrap().coefficients(), &[1.0, 1.0, -1.0], 1e-9);
}

/// Each penalty's fold scores are the same alone and among the others.
#[track_caller]
fn assert_grid_has_no_say(data: &Table, folds: KFold, alphas: &[f64]) {
    let tuned = GridSearch::new(alphas.to_vec(), |&alpha| Lasso::new(alpha), folds, Mse).fit(data).unwrap();
    for (row, &alpha) in tuned.table().rows().iter().zip(alphas) {
        let alone = Plain(Lasso::new(alpha));
        assert_close(row.scores().unwrap().values(), cross_val_score(&alone, data, folds, Mse).unwrap().values(), 1e-7);
    }
}

#[test]
fn a_lasso_with_many_optima_scores_the_same_in_any_grid() {
    let x = array![[1., 1., 0.], [0., 0., 1.], [1., 0., 1.], [0., 0., 0.], [0., 0., 0.], [0., 1., 1.]];
    let data = Dataset::new(x, [1.0, 6.0, 7.0, 9.0, 5.0, 2.0]).unwrap();
    assert_grid_has_no_say(&data, KFold::new(2).in_order(), &[1.0, 0.1]);

    for seed in 0..60 {
        let (noise, rows, levels) = (&mut Noise(seed), 8 + seed as usize % 7 * 8, 2 + seed as usize % 9);
        let codes: Vec<usize> = (0..3 * rows).map(|_| noise.below(levels)).collect();
        let x = Array2::from_shape_fn((rows, 3 * levels), |(i, j)| f64::from(codes[3 * i + j / levels] == j % levels));
        let data = Dataset::new(x, (0..rows).map(|_| noise.below(10) as f64)).unwrap();
        assert_grid_has_no_say(&data, KFold::new(3), &[1.0, 0.3, 0.1, 0.01, 1e-4]);
        assert_optimal(&data, &Lasso::new(0.01).fit(&data).unwrap(), 0.01, 0.0);
    }
}
