use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::simulation::draw;
use crate::{Echo, bounds, scores_of, stored, stored_regression};

#[test]
fn fifteen_neighbours_are_not_clearly_better_than_seven() {
    let (seven, fifteen) = (scores_of(&[0.89, 0.86, 0.90, 0.87, 0.88]), scores_of(&[0.88, 0.89, 0.86, 0.91, 0.91]));
    let comparison = compare(&fifteen, &seven).unwrap();
    assert!((comparison.t() - 0.4396).abs() < 5e-5 && (comparison.p_value() - 0.6829).abs() < 5e-5);
    assert_close(&[comparison.difference()], &[0.01], 1e-12);
    assert!(comparison.to_string().ends_with("t = 0.440, two-sided p = 0.683"), "{comparison}");
}

#[test]
fn a_comparison_of_real_fits_matches_scikit_learn_and_scipy() {
    let (data, folds) = stored_regression();
    let line = cross_val_score(&LinearRegression::new(), &data, &folds, Mse).unwrap();
    let comparison = compare(&line, &cross_val_score(&KnnRegressor::new(3), &data, &folds, Mse).unwrap()).unwrap();
    let [low, high] = bounds(comparison.interval(0.95));
    assert_close(&[comparison.t(), comparison.p_value(), low, high], &stored::<[f64; 4]>("/regression/compared"), 1e-9);
}

#[test]
fn the_margin_is_scipys_t_quantile_for_2_folds_and_30() {
    for &(folds, quantile) in &stored::<Vec<(usize, f64)>>("/t_quantiles")[..2] {
        let comparison = compare(&scores_of(&[0.0, 1.0].repeat(folds / 2)), &scores_of(&vec![0.5; folds])).unwrap();
        assert_close(&[bounds(comparison.interval(0.95))[1] / comparison.standard_error()], &[quantile], 1e-8);
    }
}

#[test]
fn repeats_do_not_shrink_the_standard_error() {
    let p_value = |repeats| {
        let score = |errors: [f64; 3]| {
            let data = Dataset::new(errors.to_vec(), [0.0; 3]).unwrap();
            cross_val_score(&Echo, &data, KFold::new(3).repeats(repeats), Mae).unwrap()
        };
        compare(&score([2.0, 3.0, 4.0]), &score([1.0; 3])).unwrap().p_value()
    };
    // Differences of 1, 2 and 3 have variance 2/3, so t = 2 / √(2/3 · (1/3 + 1/2)). This is SciPy's p at 9 degrees.
    assert_close(&[p_value(300)], &[0.02507], 5e-3);
}

#[test]
fn zero_spread_and_rounding_give_defined_results() {
    let rounded = compare(&scores_of(&[0.1 + 0.2; 4]), &scores_of(&[0.3; 4])).unwrap();
    assert_eq!((rounded.difference(), rounded.t(), rounded.p_value()), (0.0, 0.0, 1.0));
    let constant = compare(&scores_of(&[1.1, 2.2, 3.3, 4.7]), &scores_of(&[1.2, 2.3, 3.4, 4.8]));
    assert_error(constant, ErrorKind::Undefined, &["-0.100", "no spread"]);
}

#[test]
fn scores_that_a_search_selected_or_that_are_of_other_targets_are_refused() {
    let (data, folds) = (draw::<f64>(30, &mut Noise(1)), KFold::new(5));
    let baseline = cross_val_score(&MeanBaseline, &data, folds, Mse).unwrap();
    let tuned = GridSearch::new(1..9, |&k| KnnRegressor::new(k), folds, Mse).fit(&data).unwrap();
    assert_error(compare(tuned.best_scores(), &baseline), ErrorKind::Leak, &["search", "compare_estimators"]);
    assert_error(compare(&baseline, tuned.best_scores()), ErrorKind::Leak, &["search"]);
    let logged = data.with_y(data.y().iter().map(|y| (y + 9.0).ln())).unwrap();
    let logged = cross_val_score(&MeanBaseline, &logged, folds, Mse).unwrap();
    assert_error(compare(&logged, &baseline), ErrorKind::InvalidData, &["different targets", "TransformedTarget"]);
}

#[test]
fn scores_that_cannot_be_paired_are_refused() {
    let data = draw::<f64>(20, &mut Noise(1));
    let score = |folds: KFold, scorer: &dyn Scorer<f64>| cross_val_score(&MeanBaseline, &data, folds, scorer).unwrap();
    let plain = score(KFold::new(4), &Mse);
    assert_error(compare(&plain, &score(KFold::new(4).seed(1), &Mse)), ErrorKind::InvalidSplit, &["different splits"]);
    assert_error(compare(&plain, &score(KFold::new(4), &Mae)), ErrorKind::InvalidData, &["one metric"]);
    let pooled = score(KFold::new(4).repeats(3), &Pooled(Mse));
    assert_error(compare(&pooled, &pooled), ErrorKind::Unsupported, &["no standard error", "Pooled"]);
    let single = cross_val_score(&MeanBaseline, &data, HoldOut::new(0.5), Mse).unwrap();
    assert_error(compare(&single, &single), ErrorKind::Undefined, &["one split"]);
    assert_error(compare_all([("a", &plain)]), ErrorKind::InvalidSetting, &["two models"]);
    assert_error(compare_all([("a", &plain), ("b", &single)]), ErrorKind::InvalidSplit, &["a and b: "]);
}

#[test]
fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
    let all = [[5.0, 6.0, 7.0, 8.0], [4.0, 4.0, 6.0, 6.0], [3.0, 2.0, 5.1, 4.0]].map(|values| scores_of(&values));
    let table = compare_all(["a", "b", "c"].into_iter().zip(&all)).unwrap();
    let raw: Vec<f64> = table.rows().iter().map(|row| row.comparison().p_value()).collect();
    assert!(raw[0] < raw[1] && raw[1] < raw[2] && raw[2] < 2.0 * raw[0]);
    let adjusted: Vec<f64> = table.rows().iter().map(ComparisonRow::adjusted_p_value).collect();
    assert_eq!(adjusted, [3.0 * raw[0]; 3]);
    assert_eq!(table.rows()[2].names(), ("b", "c"));
    assert_eq!(table.to_string().lines().count(), 4);

    let all = [[9.0, 9.1, 9.0, 9.1], [2.0, 2.0, 2.3, 2.0], [1.0, 3.0, 1.0, 2.0]].map(|values| scores_of(&values));
    let table = compare_all((1..).zip(&all)).unwrap();
    let factors: Vec<f64> =
        table.rows().iter().map(|row| row.adjusted_p_value() / row.comparison().p_value()).collect();
    assert_close(&factors, &[3.0, 2.0, 1.0], 1e-15);
}

#[test]
fn equal_models_are_seldom_told_apart() {
    let rejects = |&seed: &u64| {
        let data = draw::<f64>(30, &mut Noise(seed << 32));
        let on_column = |column| data.with_x(data.x().select(foldwise::ndarray::Axis(1), &[column])).unwrap();
        let [a, b] =
            [0, 1].map(|column| cross_val_score(&KnnRegressor::new(3), &on_column(column), KFold::new(5), Mse));
        compare(&a.unwrap(), &b.unwrap()).unwrap().p_value() <= 0.05
    };
    assert!((0..100).filter(rejects).count() <= 8);
}
