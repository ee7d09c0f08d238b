//! Results from textbooks and from arithmetic on paper.

use approx::assert_abs_diff_eq;
use foldwise::datasets::ironslag;
use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{assert_close, column};
use crate::{FITS, auto, table};

#[test]
fn ironslag_prefers_the_quadratic() {
    let (data, line) = (ironslag(), LinearRegression::new());
    let quadratic = Pipeline::new(PolynomialFeatures::new(2)).then(line);
    let log_log = Pipeline::new(Elementwise::log()).then(TransformedTarget::log(line));
    let models = [line.boxed(), quadratic.boxed(), TransformedTarget::log(line).boxed(), log_log.boxed()];
    for (model, expected) in models.iter().zip([19.5564, 17.8525, 18.4419, 20.4542]) {
        assert_abs_diff_eq!(cross_val_score(model, &data, LeaveOneOut, Mse).unwrap().mean(), expected, epsilon = 5e-5);
    }

    let powers = PolynomialFeatures::new(2).fit(&data).unwrap().transform(data.x()).unwrap();
    let model = line.fit(&data.with_x(powers).unwrap()).unwrap();
    assert_abs_diff_eq!(model.intercept(), 24.49262, epsilon = 5e-6);
    assert_abs_diff_eq!(model.coefficients(), &[-1.39334, 0.05452][..], epsilon = 5e-6);
}

#[test]
fn auto_is_right_to_degree_ten_without_a_scaler() {
    let expected = [24.2315, 19.2482, 19.3350, 19.4244, 19.0332, 18.9786, 18.8330, 18.9612, 19.0686, 19.4909];
    let data = auto(1);
    for (degree, expected) in (1..).zip(expected) {
        let model = Pipeline::new(PolynomialFeatures::new(degree)).then(LinearRegression::new());
        assert_abs_diff_eq!(cross_val_score(&model, &data, LeaveOneOut, Mse).unwrap().mean(), expected, epsilon = 5e-5);
    }
}

#[test]
fn collinear_columns_get_the_least_norm_once_standardised() {
    let fit = |x| LinearRegression::new().fit(&Dataset::new(x, [2.0, 4.0, 6.0, 10.0]).unwrap()).unwrap();
    assert_close(fit(array![[1.0, 1.1], [2.0, 2.1], [3.0, 3.1], [5.0, 5.1]]).coefficients(), &[1.0, 1.0], 1e-12);
    assert_close(fit(array![[1.0, 0.1], [2.0, 0.2], [3.0, 0.3], [5.0, 0.5]]).coefficients(), &[1.0, 10.0], 1e-12);
}

#[test]
fn more_columns_than_rows_get_the_least_norm_once_standardised() {
    let data = Dataset::new(array![[0.0, 0.0, 0.0], [1.0, 2.0, -4.0]], [1.0, 13.0]).unwrap();
    assert_close(LinearRegression::new().fit(&data).unwrap().coefficients(), &[4.0, 2.0, -1.0], 1e-12);
}

#[test]
fn a_tiny_ridge_penalty_splits_collinear_columns_in_their_own_units() {
    let data = Dataset::new(array![[1.0, 2.0], [2.0, 4.0], [4.0, 8.0], [5.0, 10.0]], [6.0, 8.0, 22.0, 24.0]).unwrap();
    for alpha in [1e-14, 1e-300] {
        assert_close(Ridge::new(alpha).fit(&data).unwrap().coefficients(), &[1.0, 2.0], 1e-12);
    }
}

#[test]
fn a_row_of_weight_zero_reaches_neither_the_scaler_nor_the_ridge() {
    let data = Dataset::new(column([0.0, 1.0, 2.0, 1000.0]), [0.0, 1.0, 2.0, 0.0]).unwrap();
    let data = data.with_weights([1.0, 1.0, 1.0, 0.0]).unwrap();
    let model = Pipeline::new(StandardScaler::new()).then(Ridge::new(1.0)).fit(&data).unwrap();
    assert_close(&model.predict(&column([2.0])).unwrap(), &[1.75], 1e-14);
}

#[test]
fn weights_equal_removing_and_repeating_rows() {
    for columns in [4, 14, 40] {
        let data = table(1, 15, columns);
        let weighted = data.clone().with_weights((0..15).map(|row| f64::from(row % 3))).unwrap();
        let copies: Vec<usize> = (0..15).flat_map(|row| vec![row; row % 3]).collect();
        for fit in FITS {
            let (actual, expected) = (fit(&weighted).unwrap(), fit(&data.select(&copies).unwrap()).unwrap());
            assert_close(&actual.predict(data.x()).unwrap(), &expected.predict(data.x()).unwrap(), 1e-9);
        }
    }
}

#[test]
fn nets_without_absolute_values_are_ridge_and_least_squares() {
    let data = table(2, 20, 3);
    assert_close(
        ElasticNet::new(0.5, 0.0).fit(&data).unwrap().coefficients(),
        Ridge::new(10.0).fit(&data).unwrap().coefficients(),
        1e-12,
    );
    assert_eq!(Lasso::new(0.0).fit(&data).unwrap(), LinearRegression::new().fit(&data).unwrap());
}
