use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::{ROWS, classes, layouts, numbers};

type Boxed<Y> = BoxedEstimator<Array2<f64>, Y>;

#[track_caller]
fn assert_passed(report: Result<CheckReport>, checks: &[Check]) {
    let report = report.unwrap();
    let always = [Check::Output, Check::Determinism, Check::RowIndependence, Check::Weights];
    assert!(always.iter().chain(checks).all(|&check| report.passed(check)), "{report}");
}

const BOTH_HOOKS: [Check; 3] = [Check::AcrossCandidates, Check::AcrossFolds, Check::HeldOutTargets];

#[test]
fn the_baselines_pass() {
    assert_passed(check_estimator(&MeanBaseline, &numbers()), &[]);
    assert_passed(check_estimator(&MostFrequentBaseline, &classes()), &[]);
}

#[test]
fn least_squares_and_ridge_pass_with_groups_and_times() {
    assert_passed(check_estimator(&LinearRegression::new(), &numbers()), &BOTH_HOOKS[1..]);
    for data in layouts(numbers()) {
        assert_passed(Checker::new().estimators(&[0.1, 30.0].map(Ridge::new), &data), &BOTH_HOOKS[..1]);
    }
}

#[test]
fn the_iterative_solvers_pass_at_their_tolerance() {
    let checker = Checker::new().tolerance(1e-6);
    assert_passed(checker.estimators(&[0.05, 0.5].map(Lasso::new), &numbers()), &BOTH_HOOKS[..1]);
    assert_passed(checker.estimators(&[0.05, 0.5].map(|alpha| ElasticNet::new(alpha, 0.5)), &numbers()), &[]);
    let checker = Checker::new().tolerance(1e-5);
    assert_passed(checker.estimators(&[0.1, 1.0].map(LogisticRegression::new), &classes()), &BOTH_HOOKS[..1]);
}

#[test]
fn the_iterative_solvers_pass_alone_with_no_options() {
    assert_passed(check_estimator(&Lasso::new(0.1), &numbers()), &[]);
    assert_passed(check_estimator(&LogisticRegression::new(1.0), &classes()), &[]);
}

#[test]
fn neighbours_pass_although_k_counts_rows() {
    let classifiers = [KnnClassifier::new(5), KnnClassifier::new(2).weighting(Weighting::Distance)];
    assert_passed(Checker::new().estimators(&classifiers, &classes()), &BOTH_HOOKS);
    for data in layouts(numbers()) {
        assert_passed(Checker::new().estimators(&[1, 3].map(KnnRegressor::new), &data), &BOTH_HOOKS[..1]);
    }
}

#[test]
fn trees_pass_although_a_leaf_size_counts_rows() {
    let classifiers =
        [TreeClassifier::new(), TreeClassifier::new().max_depth(2), TreeClassifier::new().min_leaf_rows(4)];
    assert_passed(Checker::new().estimators(&classifiers, &classes()), &BOTH_HOOKS[..1]);
    let regressors = [TreeRegressor::new(), TreeRegressor::new().max_depth(2), TreeRegressor::new().min_leaf_rows(4)];
    assert_passed(Checker::new().estimators(&regressors, &numbers()), &BOTH_HOOKS[..1]);
}

#[test]
fn pipelines_and_wrappers_pass() {
    let scaled = |alpha| Pipeline::new(Elementwise::log()).then(StandardScaler::new()).then(Ridge::new(alpha)).boxed();
    let reduced = |components| Pipeline::new(Pca::new(components)).then(KnnRegressor::new(3)).boxed();
    let all: [Boxed<f64>; 5] =
        [scaled(0.1), scaled(9.0), reduced(1), reduced(2), TransformedTarget::log(Ridge::new(1.0)).boxed()];
    assert_passed(Checker::new().estimators(&all, &numbers()), &BOTH_HOOKS);

    let sampled = Pipeline::new(RandomOverSampler::new()).then(KnnClassifier::new(3)).boxed();
    assert_passed(check_estimator(&sampled, &classes()), &[]);
    Checker::new().skip(Check::Weights).estimators([&IgnoreWeights(Ridge::new(1.0)).boxed()], &numbers()).unwrap();
}

#[test]
fn searches_pass_although_their_folds_move_with_the_rows() {
    let search = GridSearch::new([2, 3, 5, 8], |&k| KnnRegressor::new(k), KFold::new(3), Mse);
    assert_passed(check_estimator(&search, &numbers()), &[]);
    let data = classes().with_y(classes().y().iter().map(|&class| class == "high")).unwrap();
    let tuner = ThresholdTuner::new(KnnClassifier::new(5), true, StratifiedKFold::new(3), Accuracy);
    assert_passed(check_estimator(&tuner, &data), &[]);
}

#[test]
fn numeric_steps_pass() {
    let (data, checker) = (numbers(), Checker::new());
    assert_passed(checker.transformers(&[StandardScaler::new(); 2], &data), &[Check::Defer, Check::SameAs]);
    assert_passed(check_transformer(&StandardScaler::new(), &data.with_x(data.x().mapv(|x| x as f32)).unwrap()), &[]);
    assert_passed(check_transformer(&MinMaxScaler::new(), &data), &[]);
    assert_passed(check_transformer(&RobustScaler::new(), &data), &[]);
    assert_passed(checker.transformers(&[1, 2, 2].map(Pca::new), &data), &[Check::AcrossCandidates, Check::SameAs]);
    assert_passed(checker.transformers(&[1, 2].map(PolynomialFeatures::new), &data), &[Check::Defer]);
    assert_passed(checker.transformers(&[0.0, 2.0].map(VarianceThreshold::new), &data), &[]);
    assert_passed(checker.transformers(&[1, 2].map(SelectKBest::regression), &data), &[]);
    assert_passed(checker.transformers(&[1, 2].map(SelectKBest::anova), &classes()), &[]);
    assert_passed(checker.transformers(&[Elementwise::log(), Elementwise::new(f64::sqrt)], &data), &[Check::Defer]);
    assert_passed(check_transformer(&FnStep::new(|x: &Array2<f64>| x * 2.0), &data), &[Check::Defer]);
    assert_passed(check_transformer(&Join::new(Columns::at([2, 0]), StandardScaler::new()), &data), &[]);

    let gaps = data.with_x(data.x().mapv(|x| if x > 21.0 { f64::NAN } else { x })).unwrap();
    let imputers =
        [Imputer::mean(), Imputer::median().with_indicators(), Imputer::most_frequent(), Imputer::constant(1.0)];
    assert_passed(checker.transformers(&imputers, &gaps), &[]);
}

#[test]
fn steps_that_change_rows_or_weights_pass() {
    assert_passed(check_transformer(&BalancedWeights::new(), &classes()), &[]);
    assert_passed(check_transformer(&RandomOverSampler::new(), &classes()), &[]);
    assert_passed(check_transformer(&RandomUnderSampler::new(), &classes()), &[]);
}

#[test]
fn steps_on_categories_and_structs_pass() {
    let towns: Vec<Option<usize>> = (0..ROWS).map(|row| (row % 5 > 0).then_some(row * row % 11)).collect();
    let (data, checker) = (numbers().with_x(towns.clone()).unwrap(), Checker::new());
    let one_hot = [OneHotEncoder::new(), OneHotEncoder::new().min_count(4), OneHotEncoder::new().max_categories(3)];
    assert_passed(checker.transformers(&one_hot, &data), &[]);
    assert_passed(check_transformer(&OrdinalEncoder::new(), &data), &[]);
    assert_passed(check_transformer(&TargetEncoder::regression(), &data), &[]);
    assert_passed(check_transformer(&TargetEncoder::classification(), &classes().with_x(towns).unwrap()), &[]);

    let number = Columns::new().numeric("town", |town: &Option<usize>| town.map(|town| town as f64));
    assert_passed(check_transformer(&number, &data), &[]);
    let label = Columns::new().categorical("town", |town: &Option<usize>| town);
    let filled = Pipeline::new(label).then(Imputer::most_frequent()).then(OneHotEncoder::new());
    assert_passed(check_transformer(&filled, &data), &[]);
}

#[test]
fn a_lone_logistic_fit_passes_on_any_data() {
    for (seed, classes) in (0..12).zip([3.0, 4.0].into_iter().cycle()) {
        let mut noise = crate::common::Noise(seed);
        let x = noise.matrix(60, 6);
        let y: Vec<u8> =
            x.column(0).iter().map(|x| ((x.tanh() + 1.0 + noise.uniform()) / 3.0 * classes) as u8).collect();
        assert_passed(check_estimator(&LogisticRegression::new(1.0), &Dataset::new(x, y).unwrap()), &[]);
    }
}
