//! Shapes that take the solver's other routes, checked by the condition that defines the optimum.

use foldwise::ndarray::{Array1, Array2, Axis, array};
use foldwise::prelude::*;

use crate::cases::{Given, Table, assert_search_is_plain};
use crate::common::{Noise, assert_close};

/// Correlated columns whose units span `decades`, about a centre for each class.
fn clusters(rows: usize, columns: usize, classes: usize, decades: f64) -> Table<usize> {
    let mut noise = Noise(5);
    let y: Vec<usize> = (0..rows).map(|row| row % classes).collect();
    let x = noise.matrix(classes, columns).select(Axis(0), &y) + noise.matrix(rows, columns) + noise.matrix(rows, 1);
    Dataset::new(x * Array1::logspace(10.0, 0.0, decades, columns), y).unwrap()
}

/// At the optimum, a class's residuals sum to 0, and times a column to `alpha` times its coefficient.
#[track_caller]
fn assert_optimal(data: &Table<usize>, alpha: f64) {
    let model = LogisticRegression::new(alpha).fit(data).unwrap();
    let log_odds = model.decision_scores(data.x()).unwrap();
    for class in model.classes() {
        // From the log-odds, since 1 less a probability has too few digits.
        let signs = Array1::from_iter(data.y().iter().map(|y| if y == class { 1.0 } else { -1.0 }));
        let residuals = &signs / (1.0 + (&signs * log_odds.of(class)).exp());
        let sizes = residuals.abs();
        assert!(residuals.sum().abs() <= 1e-5 * sizes.sum());
        let imbalance = residuals.dot(data.x()) - alpha * model.coefficients(class).unwrap();
        let worst = (imbalance.abs() / sizes.dot(&data.x().abs())).fold(0.0, |worst, share| share.max(worst));
        assert!(worst <= 1e-5, "class {class} is off by {worst}");
    }
}

#[test]
fn more_columns_than_rows_reach_the_optimum() {
    for (classes, decades, alpha) in [(2, 0.0, 1.0), (2, 6.0, 1.0), (2, 1.0, 1e-5), (3, 3.0, 1.0), (6, 0.0, 0.1)] {
        assert_optimal(&clusters(18, 300, classes, decades), alpha);
    }
}

#[test]
fn a_hundred_classes_reach_the_optimum() {
    assert_optimal(&clusters(200, 15, 100, 0.5), 3.0);
}

#[test]
fn two_classes_in_many_columns_reach_the_optimum() {
    for (decades, alpha) in [(0.0, 1.0), (2.0, 1e-3)] {
        assert_optimal(&clusters(240, 160, 2, decades), alpha);
    }
}

#[test]
fn many_classes_in_many_columns_reach_the_optimum() {
    assert_optimal(&clusters(64, 70, 16, 0.0), 1.0);
}

#[test]
fn a_path_through_many_columns_matches_the_plain_loop() -> Result<()> {
    let data = clusters(80, 80, 8, 0.0);
    let path = [100.0, 30.0].map(|alpha| Pipeline::new(StandardScaler::new()).then(LogisticRegression::new(alpha)));
    assert_search_is_plain(&path, &data, &Given(HoldOut::new(0.2).stratified().split(&data)?), LogLoss, 1e-6);
    Ok(())
}

#[test]
fn a_large_array_of_one_hot_columns_reaches_the_optimum_shifted_or_not() {
    // Over a million cells, so that only those that differ from their column's usual value are read.
    let (rows, mut noise) = (2100, Noise(4));
    let (mut x, mut y) = (Array2::zeros((rows, 502)), Vec::new());
    for mut row in x.rows_mut() {
        let (first, second, number) = (noise.below(100), 100 + noise.below(400), noise.normal());
        (row[first], row[second], row[500]) = (1.0, 1.0, 1e3 * number);
        y.push(usize::from(first < 30) + usize::from(number + noise.normal() > 0.0));
    }
    assert_optimal(&Dataset::new(&x, y.clone()).unwrap(), 1.0);
    let shifted = 3.0 * x - Array1::linspace(0.1, 2.0, 502);
    assert_optimal(&Dataset::new(shifted, y.iter().map(|&class| class.min(1))).unwrap(), 0.1);
}

#[test]
fn many_constant_or_equal_columns_reach_the_optimum() {
    let data = clusters(64, 2, 4, 0.0);
    let x = Array2::from_shape_fn(
        (64, 70),
        |(row, column)| if column % 3 == 2 { 1.0 } else { data.x()[[row, column % 3]] },
    );
    assert_optimal(&data.with_x(x).unwrap(), 1.0);
}

#[test]
fn separable_classes_under_a_faint_penalty_reach_the_optimum() {
    for classes in [2, 3] {
        assert_optimal(&clusters(30, 12, classes, 1.0), 1e-7);
    }
}

#[test]
fn a_first_step_that_saturates_every_row_is_not_taken_for_convergence() {
    let mut noise = Noise(1);
    for _ in 0..10 {
        let x = noise.matrix(4, 40) + noise.matrix(4, 1);
        assert_optimal(&Dataset::new(x, [1, 0, 2, 0]).unwrap(), 1e-8);
    }
}

#[test]
fn one_huge_value_does_not_blur_the_rest_of_its_column() {
    let data = clusters(60, 2, 2, 0.0);
    for outlier in [1e9, -1e9] {
        let mut x = data.x().clone();
        x[[0, 0]] = outlier;
        assert_optimal(&data.with_x(x).unwrap(), 1.0);
    }
}

#[test]
fn one_huge_value_does_not_stop_a_fit_of_twelve_classes() {
    for (columns, outlier, alpha) in [(3, -1e9, 1.0), (6, 1e9, 1.0), (6, -1e9, 1e-4)] {
        let data = clusters(120, columns, 12, 0.0);
        let mut x = data.x().clone();
        x[[0, 0]] = outlier;
        assert_optimal(&data.with_x(x).unwrap(), alpha);
    }
}

#[test]
fn classes_that_columns_in_huge_units_separate_are_fitted() -> Result<()> {
    // As in a table of pairs of countries: each class has its own GDP, which the penalty hardly touches.
    for seed in 0..8 {
        let mut noise = Noise(seed);
        let (gdp, mut x) = (noise.matrix(7, 1).exp() * 1e11, noise.matrix(42, 4).exp() * array![10.0, 1e9, 1e9, 1.0]);
        (0..42).for_each(|row| x[[row, 3]] = gdp[[row % 7, 0]]);
        let data = Dataset::new(x, (0..42).map(|row| row % 7))?;
        let probabilities = LogisticRegression::new(1e-4).fit(&data)?.predict_proba(data.x())?;
        assert!((0..42).all(|row| probabilities.values()[[row, row % 7]] > 1.0 - 1e-9));
    }
    Ok(())
}

#[test]
fn raw_powers_with_no_penalty_fit_as_centred_powers_do() -> Result<()> {
    let mut noise = Noise(3);
    let t: Vec<f64> = (0..120).map(|_| noise.uniform()).collect();
    let y: Vec<bool> = t.iter().map(|t| noise.uniform() < 0.3 + 0.4 * t).collect();
    let fitted = |offset: f64| {
        let x = Array2::from_shape_fn((120, 6), |(row, power)| (t[row] + offset).powi(power as i32 + 1));
        LogisticRegression::new(0.0).fit(&Dataset::new(&x, y.clone())?)?.predict_proba(&x)
    };
    assert_close(fitted(4.0)?.values(), fitted(-0.5)?.values(), 1e-5);
    Ok(())
}

#[test]
fn the_thread_count_changes_no_bit() {
    // Large enough that each pass is shared between threads. The strong penalty keeps it short.
    let data = clusters(520, 200, 8, 0.0);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| LogisticRegression::new(1e6).fit(&data).unwrap())
    };
    assert_eq!(fit(1), fit(3));
}
