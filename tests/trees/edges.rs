//! Ties, extreme values and bad input.

use foldwise::ndarray::{Array2, ShapeBuilder, array};
use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};

#[test]
fn any_two_different_values_are_told_apart() -> Result<()> {
    let columns = [
        [0.0, 10.0, 20.0, 30.0].map(|seconds| 1_700_000_000.0 + seconds),
        [1e-9, 2e-9, 3e-9, 4e-9],
        [0.0, 1.0, 1f64.next_up(), 2.0],
        [0.0, 1f64.next_down(), 1.0, 2.0],
        [f64::MIN, -1e308, 1e308, f64::MAX],
        [1.0, 1.6e308, 1.7e308, f64::MAX],
        [-1.0, 0.0, 5e-324, 1.0],
    ];
    for x in columns.map(column) {
        let model = TreeClassifier::new().fit(&Dataset::new(&x, [0, 0, 1, 1])?)?;
        assert_eq!(model.predict(&x)?, array![0, 0, 1, 1], "{x}");
        assert_eq!((model.depth(), model.leaf_count()), (1, 2));
    }
    Ok(())
}

#[test]
fn the_two_zeros_are_one_value() -> Result<()> {
    assert_eq!(TreeClassifier::new().fit(&Dataset::new(column([-0.0, 0.0]), [0, 1])?)?.leaf_count(), 1);
    Ok(())
}

#[test]
fn targets_of_any_offset_or_size_are_split_alike() -> Result<()> {
    let x = column((0..6).map(f64::from));
    for (offset, unit) in [(0.0, 1.0), (1e15, 1.0), (0.0, 1e-300), (-1.7e308, 1e307)] {
        let in_units = |values: [f64; 6]| values.map(|y| offset + unit * y);
        let data = Dataset::new(&x, in_units([1.0, 3.0, 8.0, 6.0, 7.0, 11.0]))?;
        let predicted = TreeRegressor::new().max_depth(1).fit(&data)?.predict(&x)?;
        assert_close(&predicted, &in_units([2.0, 2.0, 8.0, 8.0, 8.0, 8.0]), 4e-16);
    }
    Ok(())
}

#[test]
fn a_huge_target_or_weight_hides_no_small_one() -> Result<()> {
    let (x, y) = (column((0..5).map(f64::from)), array![f64::MAX, f64::MIN, 1e-300, 3e-300, 2e-300]);
    let data = Dataset::new(&x, y.clone())?;
    for data in [data.clone(), data.with_weights([1e300, 1.0, 1e-300, 1.0, 1e20])?] {
        let model = TreeRegressor::new().fit(&data)?;
        assert_eq!(model.predict(&x)?, y);
        let classes = data.with_y([0, 1, 2, 0, 1])?;
        assert_eq!(TreeClassifier::new().fit(&classes)?.predict(&x)?.to_vec(), classes.y());
    }
    Ok(())
}

#[test]
fn a_split_that_gains_nothing_opens_the_way_to_one_that_does() -> Result<()> {
    let data = Dataset::new(array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0, 1, 1, 0])?;
    let model = TreeClassifier::new().fit(&data)?;
    assert_eq!(model.predict(data.x())?.to_vec(), data.y());
    assert_eq!(model.feature_importances(), [0.0, 1.0]);
    Ok(())
}

#[test]
fn of_tied_splits_the_most_even_wins_and_then_the_first_column() -> Result<()> {
    let x = Array2::from_shape_fn((128, 2), |(row, _)| (row / 2) as f64);
    assert_eq!(TreeClassifier::new().fit(&Dataset::new(&x, (0..128).map(|row| row % 2))?)?.depth(), 6);
    let halves = Dataset::new(x, (0..128).map(|row| row / 64))?;
    assert_eq!(TreeClassifier::new().fit(&halves)?.feature_importances(), [1.0, 0.0]);
    Ok(())
}

#[test]
fn a_tied_leaf_follows_its_parent_whatever_the_labels_are_called() -> Result<()> {
    for (common, rare) in [("a", "b"), ("b", "a")] {
        let data = Dataset::new(column([0.0, 0.0, 1.0, 1.0]), [common, common, common, rare])?;
        assert_eq!(TreeClassifier::new().fit(&data)?.predict(&column([1.0]))?[0], common);
    }
    let even = Dataset::new(column([0.0, 0.0]), ["b", "a"])?;
    assert_eq!(TreeClassifier::new().fit(&even)?.predict(even.x())?[0], "a");
    Ok(())
}

#[test]
fn a_chain_of_two_thousand_nodes_needs_almost_no_stack() {
    let work = || {
        let data = Dataset::new(column((0..2000).map(f64::from)), (0..2000).map(|row| row % 2)).unwrap();
        let model = TreeClassifier::new().fit(&data).unwrap().clone();
        assert_eq!(model.depth(), 1999);
        assert_eq!(model.predict(data.x()).unwrap().to_vec(), data.y());
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn with_nothing_to_split_the_tree_is_one_leaf() -> Result<()> {
    let data = Dataset::new(column([1.0, 2.0, 3.0]), [1.0, 2.0, 6.0])?;
    let no_columns = data.with_x(Array2::zeros((3, 0)))?;
    let tree = TreeRegressor::new();
    for (tree, data) in [(tree.max_depth(0), &data), (tree.min_leaf_rows(usize::MAX), &data), (tree, &no_columns)] {
        let model = tree.fit(data)?;
        assert_eq!(model.predict(data.x())?, array![3.0, 3.0, 3.0]);
        assert_eq!(model.feature_importances(), vec![0.0; data.x().ncols()]);
    }
    let one_row = Dataset::new(column([1.0]), ["only"])?;
    assert_eq!(TreeClassifier::new().fit(&one_row)?.predict_proba(one_row.x())?.values(), array![[1.0]]);
    Ok(())
}

#[test]
fn column_major_f32_features_and_targets_work() -> Result<()> {
    let x = Array2::from_shape_vec((3, 2).f(), vec![5f32, 5.0, 5.0, 1.0, 3.0, 2.0]).unwrap();
    let data = Dataset::new(x, [1f32, 9.0, 4.0])?;
    assert_eq!(TreeRegressor::new().fit(&data)?.predict(data.x())?, array![1.0, 9.0, 4.0]);
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_place() -> Result<()> {
    let data = Dataset::new(column([1.0, 2.0, 3.0, 4.0]), [1.0, 2.0, 3.0, 4.0])?;
    let (tree, invalid) = (TreeRegressor::new(), ErrorKind::InvalidData);
    let scores = |tree, data: &Dataset<_, _>| cross_val_score(&tree, data, KFold::new(2).in_order(), Mse);
    assert_error(scores(tree.min_leaf_rows(0), &data), ErrorKind::InvalidSetting, &["`min_leaf_rows` is 0"]);
    assert_error(scores(tree, &data.with_x(column([1.0, f64::INFINITY, 3.0, 4.0]))?), invalid, &["row 1", "inf"]);
    assert_error(scores(tree, &data.clone().with_weights([1.0, 1.0, 0.0, 0.0])?), invalid, &["fold 1", "weight 0"]);
    let bad_target = data.with_y([1.0, 2.0, f64::INFINITY, 4.0])?.with_weights([0.0, 1.0, 1.0, 1.0])?;
    assert_error(tree.fit(&bad_target), invalid, &["row 2", "target"]);
    assert_error(tree.fit(&data)?.predict(&array![[1.0, 2.0]]), invalid, &["2 columns"]);
    Ok(())
}
