use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::simulation::draw;
use crate::{Echo, stored, stored_regression, stored_rows};

#[test]
fn cv_plus_and_jackknife_plus_match_mapie() {
    let ((data, folds), model) = (stored_regression(), LinearRegression::new());
    for (name, fitted) in
        [("cv_plus", cv_plus(&model, &data, folds)), ("jackknife_plus", jackknife_plus(&model, &data))]
    {
        let intervals = fitted.unwrap().intervals(&stored_rows("/regression/new"), 0.9).unwrap();
        let [low, high]: [Vec<f64>; 2] = stored(&format!("/regression/{name}"));
        assert_close(intervals.low(), &low, 1e-10);
        assert_close(intervals.high(), &high, 1e-10);
    }
}

#[test]
fn the_rank_is_the_exact_finite_sample_one() {
    let data = Dataset::new(vec![0f32; 99], (1..100u8).map(f32::from)).unwrap();
    let fitted = cv_plus(&Echo, &data, KFold::new(3)).unwrap();
    for (level, rank) in [(0.55, 55.0), (0.07, 7.0), (0.901, 91.0), (0.99, 99.0), (1e-300, 1.0)] {
        let intervals = fitted.intervals(&vec![0.0], level).unwrap();
        assert_eq!((intervals.low()[0], intervals.high()[0]), (-rank, rank));
    }
    assert_error(fitted.intervals(&vec![0.0], 0.991), ErrorKind::InvalidSetting, &["unbounded", "99/100"]);
    assert!(fitted.intervals(&vec![], 0.9).unwrap().low().is_empty());
    let mut new = vec![0.0; 300];
    new[299] = f32::NAN;
    assert_error(fitted.intervals(&new, 0.9), ErrorKind::InvalidData, &["row 299", "NaN"]);
}

#[test]
fn new_targets_are_covered_about_as_often_as_the_level() {
    let noise = &mut Noise(8);
    let (data, new) = (draw::<f64>(200, noise), draw::<f64>(600, noise));
    let intervals = cv_plus(&LinearRegression::new(), &data, KFold::new(5)).unwrap().intervals(new.x(), 0.8).unwrap();
    let covered = (0..600).filter(|&row| (intervals.low()[row]..intervals.high()[row]).contains(&new.y()[row])).count();
    assert!((430..530).contains(&covered), "{covered}");
}

#[test]
fn data_and_splits_without_the_guarantee_are_refused() {
    let data = Dataset::new(vec![0.0; 6], [1.0; 6]).unwrap();
    let refusal = |data: Result<Dataset<_, f64>>, folds| cv_plus(&MeanBaseline, &data.unwrap(), folds);
    assert_error(refusal(data.clone().with_groups(0..6), KFold::new(2)), ErrorKind::Unsupported, &["groups"]);
    assert_error(refusal(data.clone().with_times(0..6), KFold::new(2)), ErrorKind::Unsupported, &["times"]);
    assert_error(refusal(data.clone().with_weights([1.0; 6]), KFold::new(2)), ErrorKind::Unsupported, &["weights"]);
    assert_error(refusal(Ok(data), KFold::new(2).repeats(2)), ErrorKind::InvalidSplit, &["tested once"]);
}
