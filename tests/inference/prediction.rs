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
fn each_group_has_one_vote_whatever_its_size() {
    // Residuals 1 to 8 are one group's, and 10, 20 and 30 have a group each.
    let y = (1..=8).chain([10, 20, 30]).map(f64::from);
    let data = Dataset::new(vec![0.0; 11], y).unwrap().with_groups((0..11).map(|row| row.max(7))).unwrap();
    let fitted = jackknife_plus(&Echo, &data).unwrap();
    for (level, bound) in [(0.1, 4.0), (0.2, 8.0), (0.4, 10.0), (0.8, 30.0)] {
        assert_eq!(fitted.intervals(&vec![0.0], level).unwrap().high()[0], bound);
    }
    assert_error(fitted.intervals(&vec![0.0], 0.81), ErrorKind::InvalidSetting, &["4 groups", "4/5"]);
}

#[test]
fn forward_residuals_go_around_a_fit_on_the_latest_rows() {
    let data = Dataset::new(vec![(); 6], [0.0, 2.0, 4.0, 10.0, 5.0, 15.0]).unwrap().with_times(0..6).unwrap();
    let bounds = |folds| {
        let intervals = cv_plus(&MeanBaseline, &data, folds).unwrap().intervals(&vec![()], 0.5).unwrap();
        [intervals.low()[0], intervals.high()[0]]
    };
    // The residuals are 8, 1 and 10.8, and the mean of all is 6.
    assert_close(&bounds(TimeSeriesSplit::new(3).horizon(1)), &[-2.0, 14.0], 1e-12);
    // They are 6, 5 and 10, and the mean from the last window on is 10.
    assert_close(&bounds(TimeSeriesSplit::new(3).horizon(1).window(1)), &[4.0, 16.0], 1e-12);
}

#[test]
fn jackknife_plus_keeps_fewer_models_as_the_rows_grow() {
    let models = |rows: usize| {
        let data = Dataset::new(vec![0.0; rows], vec![1.0; rows]).unwrap();
        jackknife_plus(&Echo, &data).unwrap().held_out().models().len()
    };
    assert_eq!([500, 2000, 40_000].map(models), [500, 125, 10]);
    let data = Dataset::new(vec![0.0; 40_000], vec![1.0; 40_000]).unwrap();
    assert_error(cv_plus(&Echo, &data, LeaveOneOut).map(drop), ErrorKind::TooLarge, &["fewer folds"]);
}

#[test]
fn data_and_splits_without_the_guarantee_are_refused() {
    let data = Dataset::new(vec![0.0; 6], [1.0; 6]).unwrap();
    let refusal = |data: Result<Dataset<_, f64>>, folds| cv_plus(&MeanBaseline, &data.unwrap(), folds);
    assert!(refusal(data.clone().with_times(0..6), KFold::new(2)).unwrap_err().to_string().contains("time"));
    assert_error(refusal(data.clone().with_weights([1.0; 6]), KFold::new(2)), ErrorKind::Unsupported, &["weights"]);
    assert_error(refusal(Ok(data), KFold::new(2).repeats(2)), ErrorKind::InvalidSplit, &["tested once"]);
}
