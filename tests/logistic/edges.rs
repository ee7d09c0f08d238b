//! Extreme units, degenerate data, and fits that have no answer.

use foldwise::ndarray::{Array2, Axis, ShapeBuilder, array, concatenate};
use foldwise::prelude::*;

use crate::cases::{Table, named, random_table};
use crate::common::{Noise, assert_close, assert_error, column};

const UNPENALISED: fn() -> LogisticRegression = || LogisticRegression::new(0.0);

/// One row in four is of class 1 at `low`, and three in four at `high`.
fn quarters(low: f64, high: f64) -> Table<u8> {
    Dataset::new(column([[low; 4], [high; 4]].concat()), [0, 0, 0, 1, 0, 1, 1, 1]).unwrap()
}

#[test]
fn timestamps_and_extreme_units_give_the_observed_shares() -> Result<()> {
    for (low, high) in [(1_700_000_000.0, 1_700_001_000.0), (1e-9, 2e-9), (-1e300, 1e300), (1e-300, 3e-300)] {
        let model = UNPENALISED().fit(&quarters(low, high))?;
        assert_close(&model.predict_proba(&column([low, high]))?.of(&1), &[0.25, 0.75], 1e-7);
        assert_close(&model.coefficients(&0).unwrap(), &[-(9f64.ln()) / (high - low)], 1e-6);
    }
    Ok(())
}

#[test]
fn collinear_columns_share_a_coefficient_and_constant_ones_get_none() -> Result<()> {
    let data = quarters(0.0, 1.0);
    let x = concatenate![Axis(1), *data.x(), data.x() * 10.0 + 0.1, column([7.0; 8])];
    let coefficients = UNPENALISED().fit(&data.with_x(x)?)?.coefficients(&1).unwrap();
    assert_close(&coefficients, &[9f64.ln() / 2.0, 9f64.ln() / 20.0, 0.0], 1e-6);
    Ok(())
}

#[test]
fn with_no_usable_column_the_probabilities_are_the_class_shares() -> Result<()> {
    let cases = [(Array2::zeros((4, 0)), 0.0), (Array2::ones((4, 5)), 0.0), (column([1.0, 2.0, 3.0, 4.0]), f64::MAX)];
    for (x, alpha) in cases {
        let model = LogisticRegression::new(alpha).fit(&Dataset::new(&x, ["a", "b", "c", "c"])?)?;
        assert_close(model.predict_proba(&x)?.values().row(0), &[0.25, 0.25, 0.5], 1e-9);
    }
    Ok(())
}

#[test]
fn the_faintest_penalties_fit_as_none_does() -> Result<()> {
    for alpha in [1e-12, 1e-300, 5e-324] {
        let model = LogisticRegression::new(alpha).fit(&quarters(0.0, 1.0))?;
        assert_close(&model.coefficients(&1).unwrap(), &[9f64.ln()], 1e-6);
    }
    Ok(())
}

#[test]
fn two_separated_rows_balance_any_penalty() -> Result<()> {
    // At the optimum, alpha × b = 2 / (1 + exp(b)).
    for slope in [0.5f64, 5.0, 50.0, 400.0] {
        let alpha = 2.0 / (1.0 + slope.exp()) / slope;
        let model = LogisticRegression::new(alpha).fit(&Dataset::new(column([-1.0, 1.0]), [0, 1])?)?;
        assert_close(&model.coefficients(&1).unwrap(), &[slope], 1e-6);
    }
    Ok(())
}

#[test]
fn separation_with_no_penalty_is_an_error_that_names_alpha() -> Result<()> {
    let refused = |data: Table<usize>| {
        assert_error(UNPENALISED().fit(&data), ErrorKind::NotConverged, &["separate", "`alpha`"]);
    };
    refused(Dataset::new(column([1.0, 2.0, 3.0, 4.0]), [0, 0, 1, 1])?);
    refused(Dataset::new(column([1.0, 2.0, 2.0, 3.0]), [0, 0, 1, 1])?);
    refused(Dataset::new(array![[1.0, 5.0, 2.0], [3.0, 4.0, 9.0]], [0, 1])?);
    for seed in 0..20 {
        // Only the first row is separated: a column is 1 there alone, seen directly or through a sum.
        let data = random_table(seed, 60, 2 + seed as usize % 2);
        let flag = column((0..60).map(|row| f64::from(row == 0) + (seed % 3) as f64 * data.x()[[row, 1]]));
        refused(data.with_x(concatenate![Axis(1), *data.x(), flag])?);
    }
    assert_error(UNPENALISED().fit(&named("iris")), ErrorKind::NotConverged, &["separate"]);
    Ok(())
}

#[test]
fn classes_that_barely_overlap_are_not_taken_for_separated() -> Result<()> {
    let data = Dataset::new(column([-50.0, -20.0, -0.01, 0.01, 20.0, 50.0]), [0, 0, 1, 0, 1, 1])?;
    assert_eq!(UNPENALISED().fit(&data)?.predict(data.x())?, array![0, 0, 0, 1, 1, 1]);
    Ok(())
}

#[test]
fn a_column_that_only_well_fitted_rows_have_is_not_taken_for_separation() -> Result<()> {
    // It flags both extremes of the first column, which hold opposite classes, so its best coefficient is finite.
    let mut noise = Noise(2);
    let mut x = noise.matrix(2500, 200);
    let y: Vec<bool> = x.column(0).iter().map(|&x| noise.uniform() < 1.0 / (1.0 + (-5.0 * x).exp())).collect();
    let flags = x.column(0).mapv(|x| f64::from(x.abs() > 2.0));
    x.column_mut(1).assign(&flags);
    let data = Dataset::new(x, y)?;
    assert!(UNPENALISED().fit(&data)?.coefficients(&true).unwrap()[0] > 5.0);
    Ok(())
}

#[test]
fn running_out_of_iterations_is_an_error_in_a_search_too() -> Result<()> {
    let (data, hurried) = (named("iris"), |&alpha: &f64| LogisticRegression::new(alpha).max_iterations(2));
    assert_error(hurried(&1.0).fit(&data), ErrorKind::NotConverged, &["2 iterations", "`max_iterations`"]);
    let search = GridSearch::new([1.0, 1.0001], hurried, KFold::new(2), Accuracy);
    assert!(search.fit(&data).is_err_and(|error| error.to_string().contains("2 iterations")));
    Ok(())
}

#[test]
fn decision_scores_are_log_odds_even_where_probabilities_round_to_1() -> Result<()> {
    for data in [named("iris"), named("wide cancer")] {
        let model = LogisticRegression::new(1000.0).fit(&data)?;
        let all = model.predict_all(data.x(), Wants::ALL)?;
        let from_odds = all.decision_scores()?.values().mapv(|score| 1.0 / (1.0 + (-score).exp()));
        assert_close(&from_odds, all.probabilities()?.values(), 1e-12);
        assert_eq!(all.labels()?, all.probabilities()?.most_probable().to_vec());
    }
    let model = LogisticRegression::new(1.0).fit(&named("iris"))?;
    let far = model.decision_scores(&array![[5.0, 3.0, 1e3, 1.0], [5.0, 3.0, 2e3, 1.0]])?.of("virginica");
    assert!(1e3 < far[0] && far[0] < far[1]);
    assert_eq!(model.predict_all(&Array2::<f64>::zeros((0, 4)), Wants::ALL)?.labels()?.len(), 0);
    Ok(())
}

#[test]
fn column_major_f32_features_fit_as_their_f64_values_do() -> Result<()> {
    let data = random_table(1, 30, 3);
    let narrow = data.with_x(Array2::from_shape_fn((30, 3).f(), |index| data.x()[index] as f32))?;
    let settings = LogisticRegression::new(1.0);
    assert_eq!(settings.fit(&narrow)?.predict_proba(narrow.x())?, settings.fit(&data)?.predict_proba(data.x())?);
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_place() -> Result<()> {
    let (data, invalid) = (quarters(0.0, 1.0), ErrorKind::InvalidData);
    for alpha in [-1.0, f64::NAN, f64::INFINITY] {
        assert_error(LogisticRegression::new(alpha).fit(&data), ErrorKind::InvalidSetting, &["`alpha`"]);
    }
    let one_class = data.clone().with_weights(data.y().iter().map(|&y| f64::from(y)))?;
    assert_error(UNPENALISED().fit(&one_class), invalid, &["only one class, 1", "stratified"]);
    assert_error(UNPENALISED().fit(&quarters(0.0, f64::NAN)), invalid, &["row 4", "Imputer"]);
    let model = UNPENALISED().fit(&data)?;
    assert_error(model.predict(&array![[1.0, 2.0]]), invalid, &["2 columns"]);
    assert_error(model.predict_proba(&column([0.0, f64::MAX])), invalid, &["row 1", "overflows"]);
    assert_eq!(model.coefficients(&2), None);
    Ok(())
}
