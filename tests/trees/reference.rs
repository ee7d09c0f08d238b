//! Trees on real data, beside scikit-learn's.

use foldwise::prelude::*;
use serde::Deserialize;

use crate::cases::{Table, every_nth_row, named, three_interleaved_folds};
use crate::common::{assert_close, reference};

#[derive(Deserialize)]
struct Case {
    data: String,
    criterion: String,
    depth: usize,
    leaf: usize,
    weighted: bool,
    every_fifth_row: Vec<f64>,
    importances: Option<Vec<f64>>,
    losses: Option<Vec<f64>>,
}

impl Case {
    fn weigh<Y>(&self, data: Table<Y>) -> Table<Y> {
        let weights = (0..data.len()).map(|row| 0.3 + (row % 7) as f64);
        if self.weighted { data.with_weights(weights).unwrap() } else { data }
    }

    #[track_caller]
    fn assert_matches(&self, importances: &[f64], scores: &Scores) {
        self.importances.iter().for_each(|expected| assert_close(importances, expected, 1e-9));
        self.losses.iter().for_each(|expected| assert_close(scores.values(), expected, 1e-9));
    }
}

#[test]
fn classification_trees_match_scikit_learn() -> Result<()> {
    for case in reference::<Vec<Case>>("trees").iter().filter(|case| case.criterion != "squared_error") {
        let data = case.weigh(named(&case.data));
        let impurity = if case.criterion == "gini" { Impurity::Gini } else { Impurity::Entropy };
        let tree = TreeClassifier::new().impurity(impurity).max_depth(case.depth).min_leaf_rows(case.leaf);
        let model = tree.fit(&data)?;
        assert_close(model.predict_proba(&every_nth_row(&data, 5))?.values(), &case.every_fifth_row, 1e-9);
        let scores = cross_val_score(&tree, &data, three_interleaved_folds(data.len()), LogLoss)?;
        case.assert_matches(&model.feature_importances(), &scores);
    }
    Ok(())
}

#[test]
fn regression_trees_match_scikit_learn() -> Result<()> {
    for case in reference::<Vec<Case>>("trees").iter().filter(|case| case.criterion == "squared_error") {
        let data = case.weigh(foldwise::datasets::diabetes());
        let tree = TreeRegressor::new().max_depth(case.depth).min_leaf_rows(case.leaf);
        let model = tree.fit(&data)?;
        assert_close(&model.predict(&every_nth_row(&data, 5))?, &case.every_fifth_row, 1e-9);
        let scores = cross_val_score(&tree, &data, three_interleaved_folds(data.len()), Mse)?;
        case.assert_matches(&model.feature_importances(), &scores);
    }
    Ok(())
}
