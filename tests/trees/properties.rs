//! What holds for every tree.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::cases::{
    Table, assert_no_leak, assert_search_is_plain, every_splitter, random_table, weighted_and_repeated,
};
use crate::common::{Noise, Plain, assert_close, seeded};

fn classifier() -> impl Strategy<Value = TreeClassifier> {
    let impurity = prop_oneof![Just(Impurity::Gini), Just(Impurity::Entropy)];
    (impurity, 1..8usize).prop_map(|(impurity, depth)| TreeClassifier::new().impurity(impurity).max_depth(depth))
}

fn as_numbers(data: &Table<usize>) -> Table<f64> {
    data.with_y(data.y().iter().map(|&class| 0.1 * class as f64)).unwrap()
}

fn with_rough_weights(data: Table<usize>) -> Table<usize> {
    let weights = (0..data.len()).map(|row| 0.1 * (row % 7) as f64);
    data.with_weights(weights).unwrap()
}

/// Whole numbers, many of which lie halfway between two training values.
fn probes() -> Array2<f64> {
    random_table(7, 80, 2).x().clone()
}

#[track_caller]
fn assert_same_trees(tree: TreeClassifier, [first, second]: [(&Table<usize>, &Array2<f64>); 2]) {
    let all = |(data, x): (&Table<usize>, _)| tree.fit(data).unwrap().predict_all(x, Wants::ALL).unwrap();
    let (one, other) = (all(first), all(second));
    assert_eq!(one.labels().unwrap(), other.labels().unwrap());
    assert_close(one.probabilities().unwrap().values(), other.probabilities().unwrap().values(), 1e-12);
    let numbers = |(data, x)| TreeRegressor::new().fit(&as_numbers(data)).unwrap().predict(x).unwrap();
    assert_close(&numbers(first), &numbers(second), 1e-12);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn weight_0_removes_a_row_and_weight_2_repeats_it(seed: u64, classes in 2..5usize, tree in classifier()) {
        let (weighted, repeated) = weighted_and_repeated(&random_table(seed, 40, classes), seed);
        assert_same_trees(tree, [(&weighted, &probes()), (&repeated, &probes())]);
    }

    #[test]
    fn row_order_changes_nothing(seed: u64, classes in 2..5usize, tree in classifier()) {
        let data = with_rough_weights(random_table(seed, 41, classes));
        let shuffled = data.select(&(0..41).map(|row| row * 17 % 41).collect::<Vec<_>>())?;
        assert_same_trees(tree, [(&data, &probes()), (&shuffled, &probes())]);
    }

    #[test]
    fn the_columns_units_change_nothing(seed: u64, classes in 2..5usize, tree in classifier()) {
        let data = random_table(seed, 40, classes);
        let convert = |x: &Array2<f64>| x * array![1e-9, 1.0, 1e300] + array![0.0, 1.7e9, 0.0];
        assert_same_trees(tree, [(&data, &probes()), (&data.with_x(convert(data.x()))?, &convert(&probes()))]);
    }

    #[test]
    fn the_labels_names_change_no_probability(seed: u64, classes in 2..5usize, tree in classifier()) {
        let data = with_rough_weights(random_table(seed, 40, classes));
        let renamed = data.with_y(data.y().iter().map(|class| 9 - class))?;
        let [one, other] = [&data, &renamed].map(|data| tree.fit(data).unwrap().predict_proba(&probes()).unwrap());
        (0..classes).for_each(|class| assert_close(&one.of(&class), &other.of(&(9 - class)), 1e-12));
    }

    #[test]
    fn a_stump_has_the_least_error_of_all_allowed_splits(seed: u64, leaf in 1..6usize) {
        let mut noise = Noise(seed);
        let data = random_table(seed, 25, 2).with_y((0..25).map(|_| noise.normal()))?;
        let error = |side: &[f64]| {
            let mean = side.iter().sum::<f64>() / side.len() as f64;
            if side.len() < leaf { f64::INFINITY } else { side.iter().map(|y| (y - mean).powi(2)).sum() }
        };
        let least = data.x().indexed_iter().fold(f64::INFINITY, |least, ((_, column), &threshold)| {
            let side = |left| (0..25).filter(|&row| (data.x()[[row, column]] <= threshold) == left).map(|row| data.y()[row]).collect::<Vec<_>>();
            least.min(error(&side(true)) + error(&side(false)))
        });
        let predicted = TreeRegressor::new().max_depth(1).min_leaf_rows(leaf).fit(&data)?.predict(data.x())?;
        let found: f64 = predicted.iter().zip(data.y()).map(|(predicted, y)| (predicted - y).powi(2)).sum();
        assert_close(&[found], &[least], 1e-12);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn shortcuts_match_the_plain_loop(seed: u64, classes in 2..5usize, tree in classifier(), weighted: bool) {
        let data = random_table(seed, 40, classes);
        let data = if weighted { with_rough_weights(data) } else { data };
        let trees = [tree, tree.max_depth(0), tree.max_depth(usize::MAX), tree.min_leaf_rows(3), tree.max_depth(2)];
        let scaled = trees.map(|tree| Pipeline::new(StandardScaler::new()).then(tree));
        let regressors = [3, 1, 30].map(|depth| TreeRegressor::new().max_depth(depth));
        for splits in every_splitter(&data) {
            assert_search_is_plain(&trees, &data, &splits, LogLoss, 1e-12);
            assert_search_is_plain(&scaled, &data, &splits, Accuracy, 0.0);
            assert_search_is_plain(&regressors, &as_numbers(&data), &splits, Mse, 1e-12);
            let (shared, plain) = (cross_validate(&tree, &data, &splits)?, cross_validate(&Plain(tree), &data, &splits)?);
            assert_eq!(shared.fold_predictions(), plain.fold_predictions());
        }
    }

    #[test]
    fn changing_held_out_targets_changes_no_prediction(seed: u64, classes in 2..5usize, tree in classifier()) {
        let data = random_table(seed, 40, classes);
        for splits in every_splitter(&data) {
            assert_no_leak(&tree, &data, &splits, 99);
            assert_no_leak(&TreeRegressor::new(), &as_numbers(&data), &splits, 1e300);
        }
    }
}
