//! The linfa adapter, against linfa's own algorithm crates.

use foldwise::datasets::{diabetes, iris};
use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use linfa::dataset::Pr;
use linfa::traits::{Fit, Predict};
use linfa_linear::LinearRegression as LinfaLinear;
use linfa_logistic::{LogisticRegression as LinfaLogistic, MultiLogisticRegression};
use linfa_preprocessing::linear_scaling::LinearScaler;
use linfa_preprocessing::norm_scaling::NormScaler;
use linfa_svm::Svm;
use linfa_trees::DecisionTree;

fn theirs(x: &Array2<f64>) -> ndarray::Array2<f64> {
    ndarray::Array2::from_shape_fn(x.dim(), |position| x[position])
}

fn assert_close<'a>(actual: impl IntoIterator<Item = &'a f64>, expected: impl IntoIterator<Item = &'a f64>) {
    let (actual, expected): (Vec<_>, Vec<_>) = (actual.into_iter().collect(), expected.into_iter().collect());
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().zip(&expected).all(|(&a, &b)| (a - b).abs() < 1e-9), "{actual:?} is not {expected:?}");
}

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, part: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(part), "{error:?}");
}

/// Twenty rows on a line, of which the first `low` are "low", with two swapped at the border.
fn line(low: usize) -> Dataset<Array2<f64>, &'static str> {
    let mut y: Vec<_> = (0..20).map(|row| if row < low { "low" } else { "high" }).collect();
    y.swap(low - 1, low);
    Dataset::new(Array2::from_shape_fn((20, 1), |(row, _)| row as f64 / 4.0), y).unwrap()
}

#[test]
fn a_lone_column_reaches_the_right_class_whichever_is_more_frequent() -> Result<()> {
    let logistic = Linfa::binary_classifier(LinfaLogistic::default()).probabilities(|m, x| m.predict_probabilities(x));
    let margin = Linfa::binary_classifier(Svm::<_, bool>::params())
        .decision_scores(|svm, x| x.outer_iter().map(|row| svm.weighted_sum(&row) - svm.rho).collect::<Vec<_>>());
    let platt = Linfa::binary_classifier(Svm::<_, Pr>::params());
    let ends = array![[0.0], [5.0]];
    for data in [line(6), line(14)] {
        for low in
            [logistic.fit(&data)?.predict_proba(&ends)?.of(&"low"), platt.fit(&data)?.predict_proba(&ends)?.of(&"low")]
        {
            assert!(low[0] > 0.7 && low[1] < 0.3, "{low}");
        }
        let low = margin.fit(&data)?.decision_scores(&ends)?.of(&"low");
        assert!(low[0] > 0.0 && low[1] < 0.0, "{low}");
        assert_eq!(platt.fit(&data)?.predict(&ends)?, array!["low", "high"]);
    }
    Ok(())
}

#[test]
fn a_lone_column_reaches_the_right_class_when_only_one_is_ever_predicted() -> Result<()> {
    let flat = Linfa::classifier(LinfaLogistic::default().alpha(1e4)).probabilities(|m, x| m.predict_probabilities(x));
    for (low, share) in [(5, 0.25), (15, 0.75)] {
        let probability = flat.fit(&line(low))?.predict_proba(&array![[2.0]])?.of(&"low")[0];
        assert!((probability - share).abs() < 0.01, "{probability}");
    }
    Ok(())
}

#[test]
fn three_classes_of_an_enum_get_linfas_own_probabilities() -> Result<()> {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Species {
        Virginica,
        Setosa,
        Versicolor,
    }
    let rows: Vec<usize> = (0..150).step_by(5).collect();
    let species = [Species::Setosa, Species::Versicolor, Species::Virginica];
    let data = iris().with_y((0..150).map(|row| species[row / 50]))?.select(&rows)?;
    let adapted =
        Linfa::classifier(MultiLogisticRegression::default()).probabilities(|m, x| m.predict_probabilities(x));
    let model = adapted.fit(&data)?;

    let (x, codes) = (theirs(data.x()), data.y().iter().map(|&class| class as usize).collect::<ndarray::Array1<_>>());
    let direct = MultiLogisticRegression::default().fit(&linfa::Dataset::new(x.clone(), codes)).unwrap();
    assert_close(&model.predict_proba(data.x())?.of(&Species::Setosa), direct.predict_probabilities(&x).column(1));
    assert_eq!(model.predict(data.x())?[0], Species::Setosa);
    Ok(())
}

#[test]
fn a_regressor_predicts_as_linfa_does_in_any_memory_order() -> Result<()> {
    let data = diabetes();
    let x = theirs(data.x());
    let direct = LinfaLinear::new().fit(&linfa::Dataset::new(x.clone(), ndarray::Array1::from(data.y().to_vec())));
    let by_column = data.x().t().as_standard_layout().into_owned().reversed_axes();
    let model = Linfa::regressor(LinfaLinear::new()).fit(&data.with_x(by_column.clone())?)?;
    assert_close(&Model::<_, f64>::predict(&model, &by_column)?, &direct.unwrap().predict(&x));
    Ok(())
}

#[test]
fn steps_transform_as_linfa_does_and_pass_the_checks() -> Result<()> {
    let data = iris();
    let pca = Linfa::step(linfa_reduction::Pca::params(2));
    let direct = linfa_reduction::Pca::params(2).fit(&linfa::DatasetBase::from(theirs(data.x()))).unwrap();
    assert_close(&pca.fit(&data)?.transform(data.x())?, &direct.predict(&theirs(data.x())));

    let (scaler, norm) = (Linfa::step(LinearScaler::min_max()), Linfa::stateless_step(NormScaler::l2()));
    let small = Dataset::new(array![[3f32, 4.0], [5.0, 12.0]], [0, 1])?;
    assert_eq!(scaler.fit(&small)?.transform(&array![[4f32, 6.0]])?, array![[0.5, 0.25]]);
    assert_eq!(norm.fit(&small)?.transform(&array![[3f32, 4.0]])?, array![[0.6, 0.8]]);

    assert!(Checker::new().transformers([&pca, &pca.clone()], &data)?.passed(Check::SameAs));
    check_transformer(&scaler, &data)?;
    assert!(check_transformer(&norm, &data)?.passed(Check::Weights));

    let model = Pipeline::new(scaler).then(pca).then(Linfa::classifier(DecisionTree::params()));
    assert!(cross_val_score(&model, &data, StratifiedKFold::new(3), Accuracy)?.mean() > 0.85);
    Ok(())
}

#[test]
fn weights_are_refused_unless_declared_and_then_reach_linfa() -> Result<()> {
    let data = Dataset::new(array![[0.0], [0.0], [0.0]], ["a", "a", "b"])?.with_weights([1.0, 1.0, 5.0])?;
    let tree = Linfa::classifier(DecisionTree::params());
    assert_error(tree.fit(&data), ErrorKind::Unsupported, "DecisionTree does not declare");
    let tree = tree.using_weights();
    assert_eq!(tree.fit(&data)?.predict(&array![[0.0]])?, array!["b"]);
    assert_error(tree.fit(&data.with_weights([1e300; 3])?), ErrorKind::InvalidData, "`f32`");
    Ok(())
}

#[test]
fn the_checks_expose_a_false_claim_to_use_weights() {
    let linear = Linfa::regressor(LinfaLinear::new());
    let data = foldwise::datasets::ironslag();
    check_estimator(&linear, &data).unwrap();
    assert_error(check_estimator(&linear.using_weights(), &data), ErrorKind::InvalidOutput, "check Weights");
}

#[test]
fn the_checks_expose_ignored_weights_in_a_classifier_that_is_not_deterministic() {
    let bayes = Linfa::classifier(linfa_bayes::GaussianNb::<f64, usize>::params()).using_weights();
    assert_error(check_estimator(&bayes, &iris()), ErrorKind::InvalidOutput, "check Weights");
    assert_error(check_estimator(&bayes, &line(8)), ErrorKind::InvalidOutput, "check Weights");
    check_estimator(&Linfa::classifier(DecisionTree::params()).using_weights(), &iris()).unwrap();
}

#[test]
fn weights_that_sum_to_one_still_let_a_tree_split() -> Result<()> {
    let tree = Linfa::classifier(DecisionTree::params()).using_weights();
    let data = iris().with_weights([1.0 / 150.0; 150])?;
    assert!(cross_val_score(&tree, &data, StratifiedKFold::new(5), Accuracy)?.mean() > 0.9);
    Ok(())
}

#[test]
fn a_lone_score_rises_with_the_probability_when_the_rare_class_is_never_predicted() -> Result<()> {
    for rare in [true, false] {
        let x = Array2::from_shape_fn((60, 1), |(row, _)| (60 - row) as f64 / 30.0);
        let data = Dataset::new(x, (0..60).map(|row| [5, 15, 25, 40].contains(&row) == rare))?;
        let (positive, negative) = if rare { (14.0, 1.0) } else { (1.0, 14.0) };
        let svm = Linfa::binary_classifier(Svm::<_, Pr>::params().pos_neg_weights(positive, negative))
            .decision_scores(|svm, x| x.outer_iter().map(|row| svm.weighted_sum(&row) - svm.rho).collect::<Vec<_>>());
        let (model, ends) = (svm.fit(&data)?, array![[0.0], [2.0]]);
        assert!(model.predict(data.x())?.iter().all(|&class| class != rare));
        for values in [model.predict_proba(&ends)?.of(&rare), model.decision_scores(&ends)?.of(&rare)] {
            assert!(values[0] < values[1], "{values}");
        }
    }
    Ok(())
}

#[test]
fn a_tree_breaks_ties_at_random_and_says_so() -> Result<()> {
    let (tree, tied) = (Linfa::classifier(DecisionTree::params()), Dataset::new(array![[0.0], [0.0]], ["a", "b"])?);
    let winners = (0..64).map(|_| Ok(tree.fit(&tied)?.predict(tied.x())?[0])).collect::<Result<Vec<_>>>()?;
    assert!(winners.contains(&"a") && winners.contains(&"b"));
    assert!(!Estimator::<Array2<f64>, &str>::is_deterministic(&tree));
    Ok(())
}

#[test]
fn bad_input_is_refused_before_linfa_sees_it() -> Result<()> {
    let svm = Linfa::binary_classifier(Svm::<_, bool>::params());
    let model = svm.fit(&line(10))?;
    assert_error(model.predict(&array![[1.0, 2.0]]), ErrorKind::InvalidData, "2 columns but the fit saw 1");
    assert_error(
        model.predict(&array![[1.0], [f64::NAN]]),
        ErrorKind::InvalidData,
        "row 1, column 0: the value is NaN",
    );
    assert_error(svm.fit(&iris()), ErrorKind::InvalidData, "needs 2 classes but training has 3");
    Ok(())
}

#[test]
fn linfas_errors_and_panics_name_the_fold() {
    let negative = Linfa::binary_classifier(Svm::<_, bool>::params().pos_neg_weights(-1.0, 1.0));
    assert_error(
        cross_val_score(&negative, &line(10), KFold::new(2), Accuracy),
        ErrorKind::Custom,
        "fold 1 of 2, linfa: ",
    );
    // Isotonic regression asserts that there is one column.
    let isotonic = Linfa::regressor(linfa_linear::IsotonicRegression::new());
    let result = cross_val_score(&isotonic, &diabetes(), KFold::new(2), Mse);
    assert_error(result, ErrorKind::Custom, "fold 1 of 2, linfa: panicked: ");
}
