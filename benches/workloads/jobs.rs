//! The jobs, each through the ordinary public call. `benches/peers/workloads.py` has their twins.

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::input::Input;

/// What a job found.
pub struct Outcome {
    /// The mean score of the best candidate.
    pub score: f64,
    /// Every fold's score, one candidate after another.
    pub fold_scores: Vec<f64>,
}

pub fn ten_folds() -> KFold {
    KFold::new(10)
}

pub fn run<F: Real>(name: &str, input: &Input<F>) -> Result<Outcome> {
    let Input { numbers, classes, counts } = input;
    let knn = |k| scaled(KnnClassifier::new(k));
    let ridge = |&alpha: &f64| scaled(Ridge::new(alpha));
    let lasso = |&alpha: &f64| scaled(Lasso::new(alpha));
    let logistic = |&alpha: &f64| scaled(LogisticRegression::new(alpha));
    let tree = |&depth: &usize| TreeClassifier::new().max_depth(depth);
    let inner_folds = KFold::new(3).in_order();
    match name {
        "small" => score(&knn(5), classes, ten_folds(), Accuracy),
        "fold-loop" => score(&PredictMean, numbers, ten_folds(), Mse),
        "knn-cv" => score(&knn(19), classes, ten_folds(), Accuracy),
        "knn-unscaled" => score(&KnnClassifier::new(5), classes, ten_folds(), Accuracy),
        "ridge-cv" => score(&ridge(&1.0), numbers, ten_folds(), Mse),
        "lasso-cv" => score(&lasso(&0.02), numbers, ten_folds(), Mse),
        "logistic-cv" => score(&logistic(&1.0), classes, ten_folds(), LogLoss),
        "tree-cv" => score(&tree(&8), classes, ten_folds(), Accuracy),
        "knn-loo" => score(&knn(19), classes, LeaveOneOut, Accuracy),
        "ols-loo" => score(&scaled(LinearRegression::new()), numbers, LeaveOneOut, Mse),
        "knn-grid" => {
            let weightings = |k| [(k, Weighting::Uniform), (k, Weighting::Distance)];
            let build = |&(k, weighting): &_| scaled(KnnClassifier::new(k).weighting(weighting));
            search((1..50).step_by(2).flat_map(weightings).collect(), build, classes, ten_folds(), Accuracy)
        }
        "ridge-grid" => search(powers_of_ten(-2.0, 5.0, 50), ridge, numbers, ten_folds(), Mse),
        "lasso-grid" => search(powers_of_ten(-4.0, 0.0, 100), lasso, numbers, ten_folds(), Mse),
        "logistic-grid" => search(powers_of_ten(-2.0, 4.0, 20), logistic, classes, ten_folds(), LogLoss),
        "tree-grid" => search((1..=20).collect(), tree, classes, ten_folds(), Accuracy),
        "forest-grid" => {
            let counts = |columns| (20..=100).step_by(20).map(move |trees| (trees, columns));
            let build = |&(trees, columns): &_| ForestClassifier::new(trees).columns_per_split(columns);
            search([2, 4, 8].into_iter().flat_map(counts).collect(), build, classes, ten_folds(), Accuracy)
        }
        "onehot-ridge" => {
            let prepare = Join::new(
                Pipeline::new(Columns::at(0..4)).then(StandardScaler::new()),
                Pipeline::new(Columns::at(4..8)).then(OneHotEncoder::new().sparse()),
            );
            score(&Pipeline::new(prepare).then(Ridge::new(1.0)), numbers, ten_folds(), Mse)
        }
        "mixed-grid" => {
            let prepare = Join::new(
                Pipeline::new(Columns::at(0..4)).then(Imputer::mean()).then(StandardScaler::new()),
                Pipeline::new(Columns::at(4..8)).then(OneHotEncoder::new()),
            );
            let build = |&alpha: &f64| Pipeline::new(prepare.clone()).then(Ridge::new(alpha));
            search(powers_of_ten(-2.0, 4.0, 20), build, numbers, ten_folds(), Mse)
        }
        "imputed-loo" => {
            let model = Pipeline::new(Imputer::mean()).then(StandardScaler::new()).then(Ridge::new(1.0));
            score(&model, numbers, LeaveOneOut, Mse)
        }
        "pca-wide" => score(&Pipeline::new(Pca::new(10)).then(Ridge::new(1.0)), numbers, ten_folds(), Mse),
        "wide-loo" => search(powers_of_ten(0.0, 6.0, 20), |&alpha| Ridge::new(alpha), numbers, LeaveOneOut, Mse),
        "text-grid" => {
            search(powers_of_ten(-1.0, 2.0, 10), |&alpha| LogisticRegression::new(alpha), counts, ten_folds(), LogLoss)
        }
        "knn-nested" => {
            let search = GridSearch::new([1, 5, 15, 45], |&k| knn(k), inner_folds, Accuracy);
            score(&search, classes, ten_folds(), Accuracy)
        }
        "ridge-nested" => {
            let search = GridSearch::new(powers_of_ten(-2.0, 5.0, 8), ridge, inner_folds, Mse);
            score(&search, numbers, ten_folds(), Mse)
        }
        _ => Err(Error::custom(format!("no job is called {name}"))),
    }
}

fn scaled<E>(model: E) -> Pipeline<StandardScaler, Pipeline<E>> {
    Pipeline::new(StandardScaler::new()).then(model)
}

/// As `numpy.logspace`.
fn powers_of_ten(first: f64, last: f64, count: u32) -> Vec<f64> {
    (0..count).map(|step| 10f64.powf(first + (last - first) * f64::from(step) / f64::from(count - 1))).collect()
}

fn score<X: Rows, Y: Target>(
    model: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Outcome> {
    let scores = cross_val_score(model, data, splitter, scorer)?;
    Ok(Outcome { score: scores.mean(), fold_scores: scores.values().to_vec() })
}

fn search<P: Clone + Send + Sync + std::fmt::Debug, X: Rows, Y: Target, E: Estimator<X, Y, Model: Send>>(
    candidates: Vec<P>,
    build: impl Fn(&P) -> E + Send + Sync,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Outcome> {
    let tuned = GridSearch::new(candidates, build, splitter, scorer).fit(data)?;
    let mut fold_scores = Vec::new();
    for row in tuned.table().rows() {
        fold_scores.extend(row.scores()?.values());
    }
    Ok(Outcome { score: tuned.best_scores().mean(), fold_scores })
}

/// A custom estimator that does next to nothing, which leaves the loop's own cost.
struct PredictMean;
struct Mean(f64);

impl<F> Estimator<Array2<F>, f64> for PredictMean {
    type Model = Mean;

    fn fit(&self, train: &Dataset<Array2<F>, f64>) -> Result<Mean> {
        Ok(Mean(train.y().iter().sum::<f64>() / train.y().len() as f64))
    }
}

impl<F> Model<Array2<F>, f64> for Mean {
    fn predict(&self, x: &Array2<F>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.0))
    }
}
