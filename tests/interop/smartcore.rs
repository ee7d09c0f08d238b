use foldwise::datasets::{iris, ironslag};
use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use smartcore::decomposition::pca::{PCA, PCAParameters};
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};
use smartcore::linear::linear_regression::LinearRegression;
use smartcore::metrics::distance::Distances;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::tree::decision_tree_classifier::DecisionTreeClassifier;

use crate::common::{assert_close, assert_error, column};

#[test]
fn probabilities_reach_the_right_labels_whatever_their_order_in_the_data() -> Result<()> {
    let data = Dataset::new(column([0.0, 1.0, 2.0, 10.0, 11.0, 12.0]), ["owl", "owl", "cat", "dog", "dog", "dog"])?;
    let knn = Smartcore::classifier(KNNClassifier::fit, KNNClassifierParameters::default().with_k(3))
        .probabilities(|knn, x| knn.predict_proba(x));
    let (model, x) = (knn.fit(&data)?, column([0.5, 11.0]));
    assert_eq!(model.predict(&x)?, array!["owl", "dog"]);
    assert_close(&model.predict_proba(&x)?.of(&"owl"), &[2.0 / 3.0, 0.0], 1e-12);

    let tree = Smartcore::classifier(DecisionTreeClassifier::fit, Default::default());
    let tree = tree.probabilities(|tree, x| tree.predict_proba(x)).fit(&data)?;
    assert_eq!(tree.predict_proba(&x)?.of(&"dog"), array![0.0, 1.0]);
    Ok(())
}

#[test]
fn least_squares_gives_the_textbook_error_on_ironslag_in_either_float_type() -> Result<()> {
    let (linear, data) = (Smartcore::regressor(LinearRegression::fit, Default::default()), ironslag());
    let narrow = Dataset::new(data.x().mapv(|value| value as f32), data.y().iter().map(|&value| value as f32))?;
    let wide = cross_val_score(&linear, &data, LeaveOneOut::new(), Mse)?.mean();
    let narrow = cross_val_score(&linear, &narrow, LeaveOneOut::new(), Mse)?.mean();
    assert_close(&[wide, narrow], &[19.5564; 2], 1e-5);
    Ok(())
}

#[test]
fn a_step_transforms_as_smartcore_does_and_adapters_pass_the_checks() -> Result<()> {
    let (data, parameters) = (iris(), PCAParameters::default().with_n_components(2));
    let pca = Smartcore::step(PCA::fit, parameters.clone());
    let direct = PCA::fit(data.x(), parameters).unwrap().transform(data.x()).unwrap();
    assert_eq!(pca.fit(&data)?.transform(data.x())?, direct);
    check_transformer(&pca, &data)?;

    let forest = RandomForestClassifierParameters::default().with_n_trees(3);
    assert!(
        check_estimator(&Smartcore::classifier(RandomForestClassifier::fit, forest), &data)?.passed(Check::Determinism)
    );
    Ok(())
}

#[test]
fn bad_input_is_refused_before_smartcore_sees_it() -> Result<()> {
    let tree = Smartcore::classifier(DecisionTreeClassifier::fit, Default::default());
    let data = Dataset::new(column([0.0, 1.0, f64::NAN, 3.0]), [0, 1, 0, 1])?;
    assert_error(tree.fit(&data.select(&[1, 2])?), ErrorKind::InvalidData, &["row 2, column 0: the value is NaN"]);
    assert_error(tree.fit(&data.with_x(Array2::<f64>::zeros((4, 0)))?), ErrorKind::InvalidData, &["no columns"]);
    let data = data.select(&[0, 1, 3])?;
    assert_error(
        tree.fit(&data)?.predict(&array![[1.0, 2.0]]),
        ErrorKind::InvalidData,
        &["2 columns but the fit saw 1"],
    );
    assert_error(tree.fit(&data.with_weights([1.0; 3])?), ErrorKind::Unsupported, &["DecisionTreeClassifier does not"]);

    let linear = Smartcore::regressor(LinearRegression::fit, Default::default());
    let data = Dataset::new(column([0.0, 1.0]), [0.0, f64::INFINITY])?;
    assert_error(linear.fit(&data), ErrorKind::InvalidData, &["row 1: the target is inf"]);
    Ok(())
}

#[test]
fn features_on_which_smartcore_would_overflow_the_stack_are_refused() -> Result<()> {
    let knn = Smartcore::classifier(KNNClassifier::fit, KNNClassifierParameters::default());
    let fit = |largest: f64| knn.fit(&Dataset::new(column([0.0, 1.0, -largest, largest]), [0, 1, 0, 1])?);
    assert_error(fit(1e300), ErrorKind::InvalidData, &["row 2, column 0: the value is -1e300", "scaler"]);
    fit(1e150).map(drop)
}

#[test]
fn smartcores_errors_and_panics_name_the_fold() -> Result<()> {
    let data = Dataset::new(column((0..8).map(f64::from)), (0..8).map(|row| row % 2))?;
    let score = |k, power| {
        let parameters = KNNClassifierParameters::default().with_k(k).with_distance(Distances::minkowski(power));
        cross_val_score(&Smartcore::classifier(KNNClassifier::fit, parameters), &data, KFold::new(2), Accuracy)
    };
    assert_error(score(0, 2), ErrorKind::Custom, &["fold 1 of 2, smartcore: Fit failed"]);
    assert_error(score(2, 0), ErrorKind::Custom, &["fold 1 of 2, smartcore: panicked: p must be at least 1"]);
    Ok(())
}
