//! Intervals, tests, the bootstrap and the jackknife.

#[path = "../common/mod.rs"]
mod common;

mod chance;
mod compare;
mod dependent;
#[expect(dead_code, reason = "the coverage benchmark uses the rest")]
mod designs;
mod estimates;
mod generalization;
mod permutation;
mod prediction;
mod resampling;
mod simulation;
mod test_set;
mod worst_designs;

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use serde::de::DeserializeOwned;

/// The stored value at this JSON pointer.
fn stored<T: DeserializeOwned>(pointer: &str) -> T {
    serde_json::from_value(common::reference::<serde_json::Value>("inference").pointer(pointer).unwrap().clone())
        .unwrap()
}

fn stored_rows(pointer: &str) -> Array2<f64> {
    stored::<Vec<[f64; 2]>>(pointer).into()
}

/// The data and the folds behind the stored regression values.
fn stored_regression() -> (Dataset<Array2<f64>, f64>, PredefinedSplit) {
    let data = Dataset::new(stored_rows("/regression/x"), stored::<Vec<f64>>("/regression/y")).unwrap();
    let folds = PredefinedSplit::new((0..data.len()).map(|row| row % 5));
    (data, folds)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn bounds(interval: Result<ConfidenceInterval>) -> [f64; 2] {
    interval.map(|interval| [interval.low(), interval.high()]).unwrap()
}

/// Predicts each row's feature, so that a test chooses the predictions.
struct Echo;

impl<Y: Clone> Estimator<Vec<Y>, Y> for Echo {
    type Model = Echo;

    fn fit(&self, _: &Dataset<Vec<Y>, Y>) -> Result<Echo> {
        Ok(Echo)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl<Y: Clone> Model<Vec<Y>, Y> for Echo {
    fn predict(&self, x: &Vec<Y>) -> Result<Array1<Y>> {
        Ok(x.clone().into())
    }
}

/// An [`Echo`] that shows each training set to a closure.
struct Spy<F>(F);

impl<Y: Clone, F: Fn(&Dataset<Vec<Y>, Y>) + Sync> Estimator<Vec<Y>, Y> for Spy<F> {
    type Model = Echo;

    fn fit(&self, train: &Dataset<Vec<Y>, Y>) -> Result<Echo> {
        (self.0)(train);
        Ok(Echo)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

/// Leave-one-out mean absolute errors that are exactly these values.
fn scores_of(values: &[f64]) -> Scores {
    let data = Dataset::new(values.to_vec(), vec![0.0; values.len()]).unwrap();
    cross_val_score(&Echo, &data, LeaveOneOut, Mae).unwrap()
}
