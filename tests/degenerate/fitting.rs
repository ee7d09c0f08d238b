use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::draw::Sample;
use crate::{Draw, assert_all_survive, entries};

type Matrix = Array2<f64>;

fn predict<Y: Target>(d: &Draw, estimator: BoxedEstimator<Matrix, Y>, data: Sample<Y>) -> Result<Vec<Predictions<Y>>> {
    match d.below(3) {
        0 => Ok(vec![estimator.fit(&data)?.predict_all(d.numbers()?.x(), Wants::ALL)?]),
        1 => Ok(cross_validate(&estimator, &data, d.folds())?.fold_predictions().to_vec()),
        _ => {
            let scaled = Pipeline::new(StandardScaler::new()).then(estimator);
            Ok(cross_validate(&scaled, &data, d.folds())?.fold_predictions().to_vec())
        }
    }
}

pub fn regress(d: &Draw, estimator: BoxedEstimator<Matrix, f64>) -> Result<Vec<Predictions<f64>>> {
    predict(d, estimator, d.numbers()?)
}

pub fn classify(d: &Draw, estimator: BoxedEstimator<Matrix, usize>) -> Result<Vec<Predictions<usize>>> {
    predict(d, estimator, d.classes()?)
}

fn distance(d: &Draw) -> Distance {
    d.pick(&[Distance::Euclidean, Distance::Manhattan, Distance::Chebyshev, Distance::Minkowski(d.real(3.0))])
}

fn weighting(d: &Draw) -> Weighting {
    d.pick(&[Weighting::Uniform, Weighting::Distance])
}

#[test]
fn models_survive() {
    assert_all_survive(
        100,
        entries![d;
            regress(d, MeanBaseline.boxed())?,
            regress(d, LinearRegression::new().boxed())?,
            regress(d, Ridge::new(d.real(1.0)).boxed())?,
            regress(d, Lasso::new(d.real(0.01)).tolerance(d.real(1e-8)).max_iterations(d.count(100).min(1000)).boxed())?,
            regress(d, ElasticNet::new(d.real(0.01), d.real(0.5)).boxed())?,
            regress(d, KnnRegressor::new(d.count(3)).distance(distance(d)).weighting(weighting(d)).boxed())?,
            regress(d, TreeRegressor::new().max_depth(d.count(3)).min_leaf_rows(d.count(2)).boxed())?,
            regress(d, TransformedTarget::log(LinearRegression::new()).boxed())?,
            regress(d, ForestRegressor::new(d.count(3)).columns_per_split(d.count(1)).min_leaf_rows(d.count(2)).boxed())?,
            regress(d, Bagging::new(Ridge::new(1.0), d.count(3)).boxed())?,
            regress(d, EarlyStopping::new(ForestRegressor::new(d.count(3)).max_depth(d.count(2)), HoldOut::latest(0.3), Mse).boxed())?,
            classify(d, EarlyStopping::new(ForestClassifier::new(4), HoldOut::new(d.real(0.3)), LogLoss).patience(d.count(2)).refit().boxed())?,
            classify(d, MostFrequentBaseline.boxed())?,
            classify(d, KnnClassifier::new(d.count(3)).distance(distance(d)).weighting(weighting(d)).boxed())?,
            classify(d, LogisticRegression::new(d.real(1.0)).max_iterations(d.count(100)).boxed())?,
            classify(d, LogisticRegression::new(d.real(1.0)).l1_ratio(d.real(1.0)).max_iterations(30).boxed())?,
            classify(d, TreeClassifier::new().max_depth(d.count(3)).impurity(d.pick(&[Impurity::Gini, Impurity::Entropy])).boxed())?,
            classify(d, ThresholdTuner::new(TreeClassifier::new(), 1, KFold::new(d.count(2)), Accuracy).boxed())?,
        ],
    );
}

pub fn transform<Y, T, Fitted>(d: &Draw, step: T, data: Sample<Y>) -> Result<(Matrix, Option<Matrix>)>
where
    T: Transformer<Matrix, Y, Fitted = Fitted>,
    Fitted: Transform<Matrix, Output = Matrix>,
{
    let (fitted, train) = step.fit_transform(&data)?;
    Ok((train.x().clone(), fitted.transform(d.numbers()?.x()).ok()))
}

/// Scalers, and steps that only pick rows or columns, pass a NaN on, for an imputer to fill.
fn filled<T>(step: T) -> Pipeline<T, Pipeline<Imputer>> {
    Pipeline::new(step).then(Imputer::constant(0.0))
}

#[test]
fn steps_survive() {
    assert_all_survive(
        300,
        entries![d;
            transform(d, filled(StandardScaler::new()), d.numbers()?)?,
            transform(d, filled(MinMaxScaler::new()), d.numbers()?)?,
            transform(d, filled(RobustScaler::new()), d.numbers()?)?,
            transform(d, PolynomialFeatures::new(d.count(2)), d.numbers()?)?,
            transform(d, filled(Elementwise::log()), d.numbers()?)?,
            transform(d, d.pick(&[Imputer::mean(), Imputer::median(), Imputer::most_frequent()]).with_indicators(), d.numbers()?)?,
            transform(d, Imputer::constant(d.real(0.0)), d.numbers()?)?,
            transform(d, OneHotEncoder::new().max_categories(d.count(4)).min_count(d.count(1)), d.numbers()?)?,
            transform(d, OrdinalEncoder::new(), d.numbers()?)?,
            transform(d, TargetEncoder::regression().smoothing(d.real(1.0)).folds(d.count(3)), d.numbers()?)?,
            transform(d, TargetEncoder::classification(), d.classes()?)?,
            transform(d, Pca::new(d.count(2)), d.numbers()?)?,
            transform(d, filled((d.below(2) == 0).then(|| Pca::new(d.count(1)).boxed_step())), d.numbers()?)?,
            transform(d, filled(VarianceThreshold::new(d.real(0.0))), d.numbers()?)?,
            transform(d, filled(SelectKBest::anova(d.count(1))), d.classes()?)?,
            transform(d, filled(SelectKBest::regression(d.count(1))), d.numbers()?)?,
            transform(d, filled(Join::new(Columns::at([d.count(0)]), StandardScaler::new())), d.numbers()?)?,
            transform(d, filled(BalancedWeights::new()), d.classes()?)?,
            transform(d, filled(RandomOverSampler::new()), d.classes()?)?,
            transform(d, filled(RandomUnderSampler::new()), d.classes()?)?,
            transform(d, filled(Columns::named(vec!["a"; d.below(3)])), d.numbers()?.with_column_names(["a", "b"])?)?,
            filled(Columns::new().numeric("", |row: &f64| *row)).fit_transform(&d.numbers()?.with_x(d.values(d.rows))?)?.1.x(),
            Pipeline::new(Columns::new().categorical("", |row: &usize| row)).then(Imputer::most_frequent()).then(OneHotEncoder::new()).fit_transform(&d.numbers()?.with_x(d.labels())?)?.1.x(),
        ],
    );
}

#[test]
fn what_a_fit_learned_survives() {
    assert_all_survive(
        100,
        entries![d;
            { let line = Ridge::new(d.real(1.0)).fit(&d.numbers()?)?; (line.coefficients().to_vec(), line.intercept()) },
            { let model = LogisticRegression::new(1.0).max_iterations(30).fit(&d.classes()?)?; (model.coefficients(&0), model.intercept(&1)) },
            TreeRegressor::new().fit(&d.numbers()?)?.feature_importances(),
            TreeClassifier::new().fit(&d.classes()?)?.feature_importances(),
            { let tuned = ThresholdTuner::new(TreeClassifier::new(), 1, KFold::new(2), Accuracy).fit(&d.classes()?)?; (tuned.threshold(), tuned.best_score()) },
            { let (forest, missed) = ForestClassifier::new(3).fit_with_out_of_bag(&d.classes()?)?; (forest.feature_importances(), missed.score(LogLoss)?) },
            StandardScaler::new().fit(&d.numbers()?)?,
            RobustScaler::new().fit(&d.numbers()?)?,
            Imputer::mean().fit(&d.numbers()?)?.fills(),
            Pca::new(d.count(1)).fit(&d.numbers()?)?,
            SelectKBest::anova(1).fit(&d.classes()?)?.scores(),
            SelectKBest::regression(1).fit(&d.numbers()?)?.scores(),
        ],
    );
}

/// What is finite stays so, at the ends of the range of `f32`.
fn narrowed<Y>(data: Sample<Y>) -> Result<Dataset<Array2<f32>, Y>> {
    let narrow = |value: f64| if value.is_finite() { (value as f32).clamp(f32::MIN, f32::MAX) } else { value as f32 };
    data.with_x(data.x().mapv(narrow))
}

#[test]
fn f32_features_survive() {
    assert_all_survive(
        60,
        entries![d;
            cross_val_predict(&Ridge::new(d.real(1.0)), &narrowed(d.numbers()?)?, d.folds())?,
            cross_val_predict(&TreeRegressor::new(), &narrowed(d.numbers()?)?, d.folds())?,
            cross_val_predict(&ForestRegressor::new(2), &narrowed(d.numbers()?)?, d.folds())?,
            cross_validate(&KnnClassifier::new(d.count(3)).weighting(weighting(d)), &narrowed(d.classes()?)?, d.folds())?.probabilities()?,
            LogisticRegression::new(1.0).max_iterations(30).fit(&narrowed(d.classes()?)?)?.predict_proba(narrowed(d.numbers()?)?.x())?,
            filled(StandardScaler::new()).fit_transform(&narrowed(d.numbers()?)?)?.1.x(),
            Pca::new(d.count(1)).fit_transform(&narrowed(d.numbers()?)?)?.1.x(),
        ],
    );
}
