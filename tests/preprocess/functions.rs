use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;

use crate::common::{assert_error, column};
use crate::support::{Matrix, Probe, assert_matches_on_diabetes, names, output, rows_of, search_scores};

#[test]
fn polynomial_terms_match_scikit_learn() {
    assert_matches_on_diabetes(PolynomialFeatures::new(3), "polynomial");
}

#[test]
fn polynomial_terms_are_named_after_their_factors() {
    let terms = names(PolynomialFeatures::new(3), &rows_of(array![[2.0, 3.0]]));
    assert_eq!(terms, ["x0", "x1", "x0^2", "x0 x1", "x1^2", "x0^3", "x0^2 x1", "x0 x1^2", "x1^3"]);
}

#[test]
fn a_polynomial_that_cannot_fit_is_refused_at_once() {
    for (columns, degree) in [(1, usize::MAX), (30, usize::MAX), (30, 30), (5000, 2)] {
        let result = PolynomialFeatures::new(degree).fit(&rows_of(Matrix::ones((2, columns))));
        assert_error(result, ErrorKind::TooLarge, &["lower the degree"]);
    }
    let tall = rows_of(Matrix::ones((20_000, 1)));
    assert_error(PolynomialFeatures::new(900_000).fit(&tall), ErrorKind::TooLarge, &["20000 rows", "GiB"]);
    assert_error(PolynomialFeatures::new(0).fit(&tall), ErrorKind::InvalidSetting, &["degree 0"]);
    assert_eq!(output(PolynomialFeatures::new(usize::MAX), &rows_of(Matrix::ones((2, 0)))).dim(), (2, 0));
}

#[test]
fn a_power_that_overflows_names_its_row() {
    let step = PolynomialFeatures::new(2);
    assert_error(step.fit_transform(&rows_of(column([1.0, 1e200]))), ErrorKind::InvalidData, &["row 1", "overflows"]);
    assert_error(step.fit_transform(&rows_of(array![[1e20_f32]])), ErrorKind::InvalidData, &["row 0", "overflows"]);
}

#[test]
fn a_column_whose_powers_all_underflow_is_refused() {
    let (cube, small) = (PolynomialFeatures::new(3), array![[1.0, 1e-15_f32], [1e-20, 2e-15], [2.0, 0.0]]);
    assert_error(cube.fit(&rows_of(small.clone())), ErrorKind::InvalidData, &["column 1", "underflow", "scaler"]);
    assert!(cube.fit(&rows_of(small.mapv(f64::from))).is_ok());
}

/// The test runs itself again, with 2 GB of address space.
#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_memory_gives_an_error_and_not_an_abort() {
    if std::env::var_os("UNDER_A_LIMIT").is_none() {
        let script = "ulimit -v 2000000 && UNDER_A_LIMIT=1 exec \"$0\" a_limit_on_memory";
        let run = std::process::Command::new("sh").args(["-c", script]).arg(std::env::current_exe().unwrap()).output();
        let run = run.unwrap();
        return assert!(String::from_utf8_lossy(&run.stdout).contains("1 passed"), "{run:?}");
    }
    let data = rows_of(foldwise::ndarray::Array2::<f64>::ones((1000, 30)));
    assert_error(PolynomialFeatures::new(5).fit_transform(&data), ErrorKind::TooLarge, &["no room", "degree"]);
    assert_error(KFold::new(10).repeats(400_000).split(&data), ErrorKind::TooLarge, &["no room", "repeats"]);
    assert!(PolynomialFeatures::new(3).fit_transform(&data).is_ok());
}

#[test]
fn the_log_of_a_non_positive_value_names_the_callers_row() {
    let data = rows_of(array![[1.0, 1.0], [1.0, 2.0], [1.0, 3.0], [1.0, -4.0]]);
    let result = cross_val_score(&Pipeline::new(Elementwise::log()).then(Probe), &data, KFold::new(2).in_order(), Mse);
    assert_error(
        result,
        ErrorKind::InvalidData,
        &["step 1 (Elementwise), row 3", "column 1: the value is -4", "positive"],
    );
    assert_error(Elementwise::new(f64::recip).transform(&column([0.0])), ErrorKind::InvalidData, &["not finite"]);
}

#[test]
fn function_steps_carry_names() {
    let data = rows_of(column([4.0])).with_column_names(["mass"]).unwrap();
    assert_eq!(names(Elementwise::log(), &data), ["log(mass)"]);
    assert_eq!(names(Elementwise::new(f64::sqrt), &data), ["mass"]);
    assert_eq!(names(FnStep::new(|x: &Matrix| x * 2.0).named(["twice"]), &data), ["twice"]);
}

#[test]
fn a_closure_step_with_too_few_or_too_many_names_is_an_error() {
    let data = rows_of(array![[1.0, 2.0]]);
    let short = FnStep::new(|x: &Matrix| x * 2.0).named(["a"]);
    assert_error(short.fit_transform(&data), ErrorKind::InvalidOutput, &["2 columns", "1 name;"]);
    let long = FnStep::new(|x: &Matrix| x.mapv(|value| value as f32)).named(["a", "b", "c"]);
    assert_error(long.fit_transform(&data), ErrorKind::InvalidOutput, &["2 columns", "3 names"]);
}

#[test]
fn closures_are_equal_only_if_they_must_behave_alike() {
    let root = || Elementwise::new(|value| value.sqrt());
    let power = |exponent: f64| Elementwise::new(move |value| value.powf(exponent));
    let pointer = |function: fn(f64) -> f64| Elementwise::new(function);
    assert_eq!(root(), root());
    assert_ne!(root(), Elementwise::new(|value| value.cbrt()));
    assert_ne!(power(2.0), power(3.0));
    assert_ne!(pointer(f64::sin), pointer(f64::cos));
    let square = power(2.0);
    assert_eq!(square, square.clone());
}

#[test]
fn a_search_runs_a_closure_step_once_and_once_more_to_refit() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let lengths = || {
        FnStep::new(|texts: &Vec<&str>| {
            CALLS.fetch_add(1, Relaxed);
            Array2::from_shape_fn((texts.len(), 1), |(row, _)| texts[row].len() as f64)
        })
    };
    let data = rows_of(vec!["a", "bb", "ccc", "dddd", "ee", "f"]);
    search_scores(1..=3, |&degree| Pipeline::new(lengths()).then(PolynomialFeatures::new(degree)).then(Probe), &data);
    // Each time, two more calls try a half of the rows each.
    assert_eq!(CALLS.load(Relaxed), 2 * 3);
}

#[test]
fn a_closure_step_that_fails_or_loses_rows_is_an_error() {
    let data = rows_of(vec!["1", "x"]);
    let parse = FnStep::fallible(|texts: &Vec<&str>| {
        let parsed = texts.iter().enumerate().map(|(row, text)| text.parse().map_err(|e| Error::custom(e).in_row(row)));
        parsed.collect::<Result<Vec<f64>>>()
    });
    assert_error(parse.fit_transform(&data), ErrorKind::Custom, &["row 1"]);
    let first = FnStep::new(|texts: &Vec<&str>| vec![texts[0].len()]);
    assert_error(first.transform(data.x()), ErrorKind::InvalidOutput, &["1 row of 2"]);
}
