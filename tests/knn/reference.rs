//! Results known from scikit-learn or from paper.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;

use crate::common::{assert_close, reference};
use crate::{on_a_line, scaled};

#[derive(Deserialize)]
struct Stored {
    x: Vec<[f64; 11]>,
    queries: Vec<[f64; 11]>,
    numbers: Vec<f64>,
    classes: Vec<u8>,
    cases: Vec<Case>,
    scaled_leave_one_out: Vec<f64>,
}

#[derive(Deserialize)]
struct Case {
    k: usize,
    by_distance: bool,
    p: Option<f64>,
    means: Vec<f64>,
    probabilities: Vec<f64>,
}

#[test]
fn every_distance_and_weighting_matches_scikit_learn() -> Result<()> {
    let stored: Stored = reference("knn");
    let numbers = Dataset::new(Array2::from(stored.x), stored.numbers)?;
    let (classes, queries) = (numbers.with_y(stored.classes)?, Array2::from(stored.queries));
    for case in stored.cases {
        let weighting = if case.by_distance { Weighting::Distance } else { Weighting::Uniform };
        let distance = case.p.map_or(Distance::Chebyshev, Distance::Minkowski);
        let regressor = KnnRegressor::new(case.k).weighting(weighting).distance(distance).fit(&numbers)?;
        assert_close(&regressor.predict(&queries)?, &case.means, 1e-12);
        let classifier = KnnClassifier::new(case.k).weighting(weighting).distance(distance).fit(&classes)?;
        assert_close(classifier.predict_proba(&queries)?.values(), &case.probabilities, 1e-12);
    }
    Ok(())
}

#[test]
fn leave_one_out_after_a_scaler_matches_scikit_learn() -> Result<()> {
    let stored: Stored = reference("knn");
    let data = Dataset::new(Array2::from(stored.x), stored.numbers)?;
    let held_out = cross_validate(&scaled(KnnRegressor::new(5).weighting(Weighting::Distance)), &data, LeaveOneOut)?;
    assert_close(held_out.predictions(), &stored.scaled_leave_one_out, 1e-12);
    Ok(())
}

#[test]
fn test_rows_are_never_their_own_neighbours() -> Result<()> {
    let data = on_a_line((1..=6).map(f64::from), "ABABAB".chars());
    let scores = cross_val_score(&KnnClassifier::new(1), &data, KFold::new(3).in_order(), Accuracy)?;
    assert_eq!(scores.values(), [0.5, 0.0, 0.5]);

    let pairs = on_a_line([1.0, 2.0, 4.0, 5.0], "AABB".chars());
    assert_eq!(cross_val_score(&KnnClassifier::new(1), &pairs, LeaveOneOut, Accuracy)?.mean(), 1.0);
    assert_eq!(cross_val_score(&KnnClassifier::new(1), &data, LeaveOneOut, Accuracy)?.mean(), 0.0);
    Ok(())
}

#[test]
fn probabilities_are_paired_by_class_and_not_by_position() -> Result<()> {
    let data = on_a_line([0.0, 10.0, 20.0, 1.0, 11.0, 21.0], [0, 1, 2, 1, 2, 3]).with_groups([0, 0, 0, 1, 1, 1])?;
    let held_out = cross_validate(&KnnClassifier::new(1), &data, KFold::new(2))?;
    assert_eq!(held_out.score(Accuracy)?, 0.0);
    assert_close(&[held_out.score(LogLoss)?], &[36.04], 1e-3);
    Ok(())
}

#[test]
fn leaving_a_group_out_takes_its_near_copies_too() -> Result<()> {
    let data = on_a_line([0.0, 10.0, 20.0, 30.0, 0.1, 10.1, 20.1, 30.1], [0, 1].repeat(4));
    let data = data.with_groups([0, 1, 2, 3].repeat(2))?;
    assert_eq!(cross_val_score(&KnnClassifier::new(1), &data, LeaveOneOut, Accuracy)?.values(), [0.0; 4]);
    Ok(())
}

#[test]
fn one_row_folds_are_scored_together() -> Result<()> {
    let data = on_a_line([1.0, 2.0, 3.0, 4.0, 11.0, 12.0, 13.0, 14.0], [0, 0, 0, 0, 1, 1, 1, 1]);
    let held_out = cross_validate(&KnnClassifier::new(1), &data, LeaveOneOut)?;
    assert_eq!(held_out.fold_scores(F1::of(1))?.values(), [1.0]);
    assert_eq!((held_out.score(F1::of(1))?, held_out.score(Mcc)?), (1.0, 1.0));
    Ok(())
}
