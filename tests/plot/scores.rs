use std::fmt::Debug;

use foldwise::ndarray::Array1;
use foldwise::{plot, prelude::*};

use crate::common::assert_error;
use crate::svg::{BLUE, GREY, ORANGE, Svg, VERMILION, assert_near, labels, named, pixel};

/// Predicts the row's number times this, and fails if this is NaN.
#[derive(Clone, Copy)]
struct Times(f64);

impl Estimator<Vec<f64>, f64> for Times {
    type Model = Self;

    fn fit(&self, _train: &Dataset<Vec<f64>, f64>) -> Result<Self> {
        if self.0.is_nan() { Err(Error::custom("diverged")) } else { Ok(*self) }
    }
}

impl Model<Vec<f64>, f64> for Times {
    fn predict(&self, x: &Vec<f64>) -> Result<Array1<f64>> {
        Ok(x.iter().map(|row| row * self.0).collect())
    }
}

/// Rows numbered from 1, whose targets are 0: the error of `Times` is the mean number times its factor.
fn rows(count: u32) -> Dataset<Vec<f64>, f64> {
    Dataset::new(Vec::from_iter((1..=count).map(f64::from)), vec![0.0; count as usize]).unwrap()
}

fn in_order(folds: usize) -> KFold {
    KFold::new(folds).in_order()
}

fn scores(factor: f64, folds: u32) -> Scores {
    cross_val_score(&Times(factor), &rows(folds), in_order(folds as usize), Mae).unwrap()
}

fn curve<P: Debug>(values: impl Candidates<Params = P>, factor: fn(&P) -> f64) -> Svg {
    let curve = validation_curve(values, |value| Times(factor(value)), &rows(3), in_order(3), Mae).unwrap();
    Svg::of(plot::validation_curve(&curve, "k"))
}

/// A search over three numbers, of which the last is the factor.
fn search(candidates: Vec<(f64, f64, f64)>, racing: bool) -> Result<plot::Picture> {
    let search = GridSearch::new(candidates, |p: &(f64, f64, f64)| Times(p.2), KFold::new(10), Mae);
    let tuned = if racing { search.racing() } else { search }.fit_without_refit(&rows(20))?;
    plot::heat_map(&tuned, ["a", "b"], |p| (p.0, p.1))
}

#[test]
fn each_model_has_a_dot_a_fold_and_a_bar_at_the_mean() {
    let svg = Svg::of(plot::fold_scores([("low", &scores(1.0, 3)), ("high", &scores(10.0, 3))]));
    let dots = svg.marks("circle", BLUE);
    assert_eq!(dots.len(), 6);
    for (dot, (value, model)) in dots.iter().zip([1.0, 2.0, 3.0, 10.0, 20.0, 30.0].into_iter().zip([0, 0, 0, 1, 1, 1]))
    {
        assert!((dot.number("cx") - pixel(&svg.x_ticks(), value)).abs() <= 2.0);
        assert!((dot.number("cy") - named(&svg.y_ticks(), ["low", "high"][model])).abs() < 15.0);
    }
    assert!((svg.marks("polyline", VERMILION)[1].points()[0].0 - pixel(&svg.x_ticks(), 20.0)).abs() <= 2.0);
    assert_eq!(svg.marks("polyline", GREY).len(), 3);
    svg.assert_has(&[&format!("{} (lower is better)", scores(1.0, 3).name())]);
}

#[test]
fn folds_of_different_splits_are_not_joined() {
    let other_rows = cross_val_score(&Times(1.0), &rows(6), in_order(3), Mae).unwrap();
    assert!(Svg::of(plot::fold_scores([(1, &scores(1.0, 3)), (2, &other_rows)])).marks("polyline", GREY).is_empty());
}

#[test]
fn one_fold_or_thousands_or_many_models_are_drawn() {
    let one = cross_val_score(&Times(0.0), &rows(4), HoldOut::new(0.5), Mae).unwrap();
    assert_eq!(Svg::of(plot::fold_scores([("one", &one)])).marks("circle", BLUE).len(), 1);
    assert!(Svg::of(plot::fold_scores([("many", &scores(1e300, 2_500))])).bytes < 50_000);
    assert_eq!(Svg::of(plot::fold_scores((0..100).map(|model| (model, &one)))).y_ticks().len(), 100);
    assert_error(plot::fold_scores((0..101).map(|model| (model, &one))), ErrorKind::TooLarge, &["101 models"]);
    assert_error(plot::fold_scores((0..0).map(|model| (model, &one))), ErrorKind::InvalidSetting, &["no scores"]);
}

#[test]
fn two_metrics_do_not_share_an_axis() {
    let squared = cross_val_score(&Times(1.0), &rows(3), in_order(3), Mse).unwrap();
    let drawn = plot::fold_scores([("first", &scores(1.0, 3)), ("second", &squared)]);
    assert_error(drawn, ErrorKind::InvalidSetting, &["first", "second", "one metric"]);
}

#[test]
fn a_curve_runs_through_the_means_in_a_band_of_one_deviation() {
    // Held-out errors are k × (1, 2, 3), and training errors k × (2.5, 2, 1.5).
    let svg = curve(grid![k = [3, 1]], |p| f64::from(p.k));
    svg.assert_at(&svg.marks("polyline", ORANGE), &[(1.0, 2.0), (3.0, 6.0)]);
    svg.assert_at(&svg.marks("polygon", ORANGE), &[(1.0, 1.0), (3.0, 3.0), (3.0, 9.0), (1.0, 3.0)]);
    svg.assert_at(&svg.marks("polygon", BLUE), &[(1.0, 1.5), (3.0, 4.5), (3.0, 7.5), (1.0, 2.5)]);
    assert_eq!(labels(&svg.x_ticks()), ["1", "2", "3"]);
    svg.assert_has(&["k", "training", "held out", "mean ± sd of 3 folds"]);
}

#[test]
fn settings_that_span_decades_get_a_log_axis() {
    let svg = curve([0.01, 0.1, 10.0], |_| 1.0);
    assert_eq!(labels(&svg.x_ticks()), ["0.01", "0.1", "1", "10"]);
    let expected = ["0.01", "0.1", "10"].map(|tick| (named(&svg.x_ticks(), tick), pixel(&svg.y_ticks(), 2.0)));
    assert_near(&svg.marks("circle", ORANGE), &expected);
    svg.assert_has(&["k (log scale)"]);
    curve([1e-300, 1e300], |&value| value).assert_has(&["1e-300", "1", "1e300"]);
}

#[test]
fn other_settings_are_evenly_spaced() {
    assert_eq!(labels(&curve([10.0, 0.0, 0.001], |_| 1.0).x_ticks()), ["0", "0.001", "10"]);
    assert_eq!(labels(&curve([Some(2), None], |_| 1.0).x_ticks()), ["Some(2)", "None"]);
    assert_eq!(labels(&curve(["<b>&"], |_| 1.0).x_ticks()), ["<b>&"]);
    assert!(curve(Vec::from_iter((0..500).map(Some)), |_| 1.0).texts().len() < 70);
}

#[test]
fn a_learning_curve_is_drawn_against_training_rows() {
    let mut curve =
        LearningCurve::new(HoldOut::new(0.5), Mae).fractions([0.5, 1.0]).run(&Times(1.0), &rows(16)).unwrap();
    let svg = Svg::of(plot::learning_curve(&curve));
    let means = [0, 1].map(|point| curve.points[point].training.mean());
    svg.assert_at(&svg.marks("circle", BLUE), &[(4.0, means[0]), (8.0, means[1])]);
    svg.assert_has(&["training rows"]);
    curve.points.clear();
    assert_error(plot::learning_curve(&curve), ErrorKind::InvalidData, &["no points"]);
}

#[test]
fn a_tile_shows_its_best_candidate_and_the_winner_is_brightest_and_outlined() {
    let candidates = vec![(10., 1., 9.), (10., 1., 2.), (2., 1., 4.), (2., 1., f64::NAN), (2., 0.5, f64::NAN)];
    let svg = Svg::of(search(candidates, false));
    assert_eq!((labels(&svg.x_ticks()), labels(&svg.y_ticks())), (vec!["2", "10"], vec!["0.5", "1"]));
    // The two ends of viridis.
    assert_eq!([svg.tile("10", "1"), svg.tile("2", "1")], [Some(("21.000", "#FEE825")), Some(("42.000", "#440154"))]);
    assert_eq!((svg.tile("2", "0.5").unwrap().0, svg.tile("10", "0.5")), ("×", None));
    let outline = svg.marks("polyline", VERMILION)[0].points();
    assert!(outline.iter().all(|&(x, y)| x > named(&svg.x_ticks(), "2") && y > named(&svg.y_ticks(), "0.5")));
    svg.assert_has(&["a", "b", "failed", "a tile shows its best or chosen candidate"]);
    assert!(!svg.has("dropped"));
}

#[test]
fn a_dropped_candidate_is_marked_and_has_no_score() {
    let svg = Svg::of(search(vec![(1.0, 0.0, 1.0), (2.0, 0.0, 2.0), (3.0, 0.0, 50.0)], true));
    assert_eq!([svg.tile("1", "0").unwrap().0, svg.tile("3", "0").unwrap().0], ["10.500", "↓"]);
    svg.assert_has(&["dropped"]);
}

#[test]
fn settings_are_rounded_only_as_far_as_they_stay_distinct() {
    let svg = Svg::of(search(vec![(0.316227766, 1.00001234, 1.0), (1e-9, 1.00002345, 1.0)], false));
    assert_eq!((labels(&svg.x_ticks()), labels(&svg.y_ticks())), (vec!["1e-9", "0.316"], vec!["1.00001", "1.00002"]));
}

#[test]
fn a_heat_map_holds_from_one_value_of_a_setting_to_a_hundred() {
    let factor = |index: u32| if index == 7 { f64::NAN } else { f64::from(index) };
    let draw = |count| search((0..count).map(|i| (f64::from(i), f64::from(i % 3), factor(i))).collect(), false);
    assert_eq!(Svg::of(draw(1)).tile("0", "0").unwrap().0, "0.000");
    assert_eq!(Svg::of(draw(100)).marks("text", "").iter().map(|text| &text.text).collect::<Vec<_>>(), ["×"]);
    assert_error(draw(101), ErrorKind::TooLarge, &["101 values of `a`"]);
}

#[test]
fn a_search_shows_its_best_so_far_and_its_scores_by_setting() -> Result<()> {
    // The error is twice the factor.
    let factors = [4.0, 5.0, f64::NAN, 2.0, 1e9, 3.0, 1.0];
    let candidates = (1..).map(f64::from).zip(factors).map(|(a, factor)| (a, 0.0, factor)).collect::<Vec<_>>();
    let search = GridSearch::new(candidates, |p: &(f64, f64, f64)| Times(p.2), KFold::new(3), Mae);
    let tuned = search.fit_without_refit(&rows(3))?;
    let svg = Svg::of(plot::best_so_far(&tuned));
    svg.assert_at(&svg.marks("circle", BLUE), &[(1.0, 8.0), (2.0, 10.0), (4.0, 4.0), (6.0, 6.0), (7.0, 2.0)]);
    svg.assert_at(&svg.marks("circle", GREY), &[(3.0, 10.8), (5.0, 10.8)]);
    svg.assert_at(&svg.marks("polyline", VERMILION), &[(1.0, 8.0), (4.0, 8.0), (4.0, 4.0), (7.0, 4.0), (7.0, 2.0)]);

    let svg = Svg::of(plot::setting_scores(&tuned, "a", |p| (p.0 > 5.0).then_some(10.0 - p.0)));
    svg.assert_at(&svg.marks("circle", BLUE), &[(3.0, 2.0), (4.0, 6.0)]);
    svg.assert_at(&svg.marks("circle", VERMILION), &[(3.0, 2.0)]);
    assert_error(plot::setting_scores(&tuned, "b", |_| None::<f64>), ErrorKind::InvalidSetting, &["`b`"]);
    Ok(())
}
