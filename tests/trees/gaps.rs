//! Gaps, and random columns.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::cases::random_table;
use crate::common::{Noise, assert_close, column};

const GAP: f64 = f64::NAN;

/// What a single split predicts for a low value, a huge one and a gap.
fn stump(x: &[f64], y: &[f64]) -> Vec<f64> {
    let data = Dataset::new(column(x.to_vec()), y.to_vec()).unwrap();
    TreeRegressor::new().max_depth(1).fit(&data).unwrap().predict(&column([0.0, 1e300, GAP])).unwrap().to_vec()
}

#[test]
fn gaps_join_the_side_that_they_resemble_or_stand_alone() {
    let x = [1.0, GAP, 2.0, 3.0, -GAP, 4.0];
    assert_close(&stump(&x, &[0.0, 1.0, 0.0, 9.0, 1.0, 9.0]), &[0.5, 9.0, 0.5], 1e-12);
    assert_close(&stump(&x, &[0.0, 8.0, 0.0, 9.0, 8.0, 9.0]), &[0.0, 8.5, 8.5], 1e-12);
    assert_close(&stump(&x, &[0.0, 50.0, 0.0, 2.0, 50.0, 2.0]), &[1.0, 1.0, 50.0], 1e-12);
    assert_close(&stump(&[GAP, GAP], &[1.0, 3.0]), &[2.0; 3], 1e-12);
}

#[test]
fn a_gap_that_training_never_saw_follows_the_heavier_side() {
    assert_eq!(stump(&[1.0, 2.0, 3.0], &[5.0, 5.0, 7.0]), [5.0, 7.0, 5.0]);
    assert_eq!(stump(&[1.0, 2.0, 3.0], &[5.0, 7.0, 7.0]), [5.0, 7.0, 7.0]);
}

#[test]
fn a_full_tree_fits_distinct_rows_with_gaps_exactly() -> Result<()> {
    let mut noise = Noise(5);
    let x = Array2::from_shape_fn((200, 4), |(_, column)| match noise.below(3) {
        0 if column > 0 => GAP,
        _ => noise.uniform(),
    });
    let data = Dataset::new(x, (0..200).map(|_| noise.uniform()))?;
    assert_eq!(TreeRegressor::new().columns_per_split(1).fit(&data)?.predict(data.x())?.to_vec(), data.y());
    Ok(())
}

#[test]
fn shared_work_equals_plain_fits_with_gaps_and_random_columns() -> Result<()> {
    let (data, mut noise) = (random_table(3, 40, 3), Noise(1));
    let data = data.with_x(data.x().mapv(|value| if noise.below(5) == 0 { GAP } else { value }))?;
    let trees = [1, 3, 9].map(|depth| TreeClassifier::new().columns_per_split(1).max_depth(depth));
    let report = Checker::new().estimators(&trees, &data)?;
    assert!(report.passed(Check::AcrossFolds) && report.passed(Check::AcrossCandidates));

    let root = |seed| trees[0].fit(&data.clone().with_seed(seed)).unwrap().feature_importances();
    assert!((0..3).all(|column| (0..30).any(|seed| root(seed)[column] == 1.0)));
    Ok(())
}

#[test]
fn sorting_each_node_gives_the_tree_that_sorted_columns_do() -> Result<()> {
    // Three columns of 48 vary, so 3 a split and 4 look at the same ones. Only with 3 is each node sorted afresh.
    let mut noise = crate::common::Noise(3);
    let mut value = |column: usize| match noise.below(9) {
        _ if column % 16 != 5 => 1.0,
        0 => f64::NAN,
        level => level as f64,
    };
    let x = foldwise::ndarray::Array2::from_shape_fn((150, 48), |(_, column)| value(column));
    let data = Dataset::new(x, (0..150).map(|row| row * row % 3))?;
    let [sorted, kept] = [3, 4].map(|columns| TreeClassifier::new().columns_per_split(columns));
    // Rows of equal value are summed in another order, so the gains differ by rounding.
    let (one, other) = (sorted.fit(&data)?, kept.fit(&data)?);
    assert_eq!((one.leaf_count(), one.predict_proba(data.x())?), (other.leaf_count(), other.predict_proba(data.x())?));
    crate::common::assert_close(&one.feature_importances(), &other.feature_importances(), 1e-12);
    let predict = |tree| cross_val_predict(&tree, &data, KFold::new(4));
    assert_eq!(predict(sorted)?, predict(kept)?);
    assert!(one.leaf_count() > 20);
    Ok(())
}
