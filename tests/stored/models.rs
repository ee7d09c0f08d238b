//! The built-in models.

use foldwise::ndarray::array;
use foldwise::prelude::*;
use serde_json::json;

use crate::common::column;
use crate::support::*;

#[test]
fn linear_models_are_stored() -> Result<()> {
    assert_stored("linear", &Ridge::new(0.3).fit(&quantities())?, regression).refuses(
        "coefficients",
        json!([1.0]),
        "`centre` has length 3, not 1",
    );
    Ok(())
}

#[test]
fn logistic_models_are_stored() -> Result<()> {
    assert_stored("logistic-binary", &LogisticRegression::new(0.3).fit(&classes(2))?, classification)
        .refuses("classes", json!([1, 0]), "out of order")
        .refuses("classes", json!([0, 1, 2]), "`parameters` has length 1, not 3");
    assert_stored("logistic", &LogisticRegression::new(0.3).fit(&classes(3))?, classification).refuses(
        "parameters/2",
        json!([1.0]),
        "row 2: `parameters` has length 1, not 4",
    );
    Ok(())
}

#[test]
fn nearest_neighbours_are_stored() -> Result<()> {
    let classifier = KnnClassifier::new(3).weighting(Weighting::Distance).distance(Distance::Minkowski(1.5));
    assert_stored("knn-classifier", &classifier.fit(&classes(3))?, classification)
        .refuses("neighbours/k", json!(13), "k = 13 exceeds")
        .refuses("neighbours/distance", json!({"Minkowski": 0.5}), "p = 0.5")
        .refuses("y/0", json!(3), "`y` holds 3");
    assert_stored("knn-regressor", &KnnRegressor::new(2).fit(&quantities())?, regression)
        .refuses("neighbours/columns", json!(4), "`x` has length 36, not 12 × 4")
        .refuses("neighbours/weights/0", json!(0.0), "above 0");
    Ok(())
}

#[test]
fn nearest_neighbours_keep_the_precision_of_their_ties() -> Result<()> {
    // 0.2 is as far from 0.1 as from 0.3, but for the rounding of `f32`.
    let data = Dataset::new(array![[0.1_f32], [0.3]], [0.0_f32, 1.0])?;
    let fitted = KnnRegressor::new(1).fit(&data)?;
    let loaded: KnnRegressorModel<f32> = reloaded(&fitted);
    assert_eq!((loaded.predict(&array![[0.2_f32]])?[0], &loaded), (0.5, &fitted));
    Ok(())
}

#[test]
fn an_infinite_power_survives_json() -> Result<()> {
    let fitted = KnnRegressor::new(2).distance(Distance::Minkowski(f64::INFINITY)).fit(&quantities())?;
    assert_eq!(regression(&reloaded::<KnnRegressorModel<f64>>(&fitted))?, regression(&fitted)?);
    Ok(())
}

#[test]
fn trees_are_stored() -> Result<()> {
    let branch = json!({"branch": {"column": 0, "threshold": 1.0}});
    assert_stored("tree-regressor", &TreeRegressor::new().max_depth(2).fit(&quantities())?, regression)
        .refuses("shape/nodes/0", json!("leaf"), "past the last leaf")
        .refuses("shape/nodes/2", branch, "ends before the last leaf")
        .refuses("shape/nodes/0/branch/column", json!(3), "`column` holds 3");
    assert_stored("tree-classifier", &TreeClassifier::new().max_depth(2).fit(&classes(3))?, classification)
        .refuses("classes", json!([0, 1]), "`shares` holds 2")
        .refuses("votes/0/winner", json!(3), "`winner` is 3");
    Ok(())
}

#[test]
fn forests_and_where_their_gaps_go_are_stored() -> Result<()> {
    let mut x = quantities().x().clone();
    x.iter_mut().step_by(4).for_each(|value| *value = f64::NAN);
    let forest = ForestRegressor::new(2).max_depth(2).fit(&quantities().with_x(x.clone())?)?;
    assert_stored("forest-regressor", &forest, |forest| Ok(forest.predict(&x)?.to_vec()))
        .refuses("members", json!([]), "`members` is empty")
        .refuses("members/0/v2/gaps_go_left", json!([]), "`gaps_go_left` has length 0");
    let stopped = EarlyStopping::new(ForestClassifier::new(2).max_depth(2), HoldOut::new(0.3), Accuracy);
    assert_stored("stopped-forest", &stopped.fit(&classes(3))?, classification)
        .refuses("model/v1/classes", json!([1, 0]), "`classes`")
        .refuses("rounds", json!(3), "never scored");
    Ok(())
}

#[test]
fn a_tree_from_before_gaps_refuses_them() {
    let file: serde_json::Value = serde_json::from_str(include_str!("../data/stored/tree-regressor.json")).unwrap();
    let tree: TreeRegressorModel = serde_json::from_value(file["stored"].clone()).unwrap();
    let gaps = foldwise::ndarray::Array2::from_elem((1, 3), f64::NAN);
    crate::common::assert_error(tree.predict(&gaps), ErrorKind::InvalidData, &["NaN", "Imputer"]);
}

#[test]
fn a_deep_tree_and_extreme_targets_are_stored() -> Result<()> {
    let x = column((0..300).map(f64::from));
    let deep = TreeClassifier::new().fit(&Dataset::new(x.clone(), (0..300).map(|row| row % 2))?)?;
    assert!(deep.depth() > 128, "JSON nests no deeper than this");
    assert_eq!(reloaded::<TreeClassifierModel<i32>>(&deep), deep);
    for unit in [1e-300, 1e300] {
        let extreme = TreeRegressor::new().fit(&Dataset::new(x.clone(), (0..300).map(|y| f64::from(y) * unit))?)?;
        assert_eq!(reloaded::<TreeRegressorModel>(&extreme), extreme);
    }
    Ok(())
}

#[test]
fn a_tuned_threshold_is_stored() -> Result<()> {
    let tuner = ThresholdTuner::new(LogisticRegression::new(0.3), 0_u8, StratifiedKFold::new(2), Accuracy);
    assert_stored("threshold", &tuner.fit(&classes(2))?, classification).refuses("negative", json!(0), "both classes");
    Ok(())
}

#[test]
fn the_winner_of_a_search_loads_with_owned_labels() -> Result<()> {
    let data = foldwise::datasets::iris();
    let grid = grid![k = [3, 15], weighting = [Weighting::Distance], distance = [Distance::Manhattan]];
    let knn = |k, weighting, distance| KnnClassifier::new(k).weighting(weighting).distance(distance);
    let search = GridSearch::new(
        grid,
        |p| Pipeline::new(StandardScaler::new()).then(knn(p.k, p.weighting, p.distance)),
        StratifiedKFold::new(2),
        Accuracy,
    );
    let tuned = search.fit(&data)?;

    type Winner = FittedPipeline<FittedStandardScaler, FittedPipeline<KnnClassifierModel<String>>>;
    let loaded: Tuned<serde_json::Value, Winner> = reloaded(&tuned);
    assert_eq!(loaded.candidates()[1], json!({"k": 15, "weighting": "Distance", "distance": "Manhattan"}));
    assert_eq!(loaded.predict(data.x())?.to_vec(), tuned.predict(data.x())?.to_vec());
    assert_eq!(loaded.predict_proba(data.x())?.values(), tuned.predict_proba(data.x())?.values());
    Ok(())
}
