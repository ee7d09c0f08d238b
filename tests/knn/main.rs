//! The k-nearest-neighbour models.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod exactness;
mod reference;
mod shortcuts;
mod ties;
mod units;
mod weights;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

const DISTANCES: [Distance; 4] =
    [Distance::Euclidean, Distance::Manhattan, Distance::Chebyshev, Distance::Minkowski(2.5)];

const WEIGHTINGS: [Weighting; 2] = [Weighting::Uniform, Weighting::Distance];

fn scaled<E>(model: E) -> Pipeline<StandardScaler, Pipeline<E>> {
    Pipeline::new(StandardScaler::new()).then(model)
}

fn on_a_line<Y>(x: impl IntoIterator<Item = f64>, y: impl IntoIterator<Item = Y>) -> Dataset<Array2<f64>, Y> {
    Dataset::new(common::column(x), y).unwrap()
}

fn predict_at<Y: Clone>(settings: impl Estimator<Array2<f64>, Y>, data: &Dataset<Array2<f64>, Y>, x: f64) -> Y {
    settings.fit(data).unwrap().predict(&common::column([x])).unwrap()[0].clone()
}

fn probabilities_at<Y>(settings: impl Estimator<Array2<f64>, Y>, data: &Dataset<Array2<f64>, Y>, x: f64) -> Vec<f64> {
    settings.fit(data).unwrap().predict_proba(&common::column([x])).unwrap().values().row(0).to_vec()
}
