//! Opting out of the rule that weights reach every fit.

use super::{Estimator, Fold, Folds, Scaling, Transformed, Transformer};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};

/// Fits an estimator or a step as if the data had no weights. Later steps and scores still use them.
///
/// Without it, weighted data is refused by whatever does not declare that it uses weights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IgnoreWeights<T>(pub T);

fn unwrapped<'a, T>(all: &[&'a IgnoreWeights<T>]) -> Vec<&'a T> {
    all.iter().map(|wrapper| &wrapper.0).collect()
}

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for IgnoreWeights<E> {
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        self.0.fit(&train.clone().without_weights())
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.0.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.0.max_concurrent_fits()
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.0.shares_work_with(&other.0)
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        E::across_candidates(&unwrapped(all), &train.clone().without_weights(), test, fold);
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        // A deferred scaler needs the weights that the estimator must not see.
        if scaling == Scaling::None || data.weights().is_none() {
            E::across_folds(&unwrapped(all), &data.clone().without_weights(), scaling, folds);
        }
    }
}

impl<X, Y, T: Transformer<X, Y>> Transformer<X, Y> for IgnoreWeights<T> {
    type Fitted = T::Fitted;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<T::Fitted> {
        self.0.fit(&train.clone().without_weights())
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(T::Fitted, Dataset<Transformed<T, X, Y>, Y>)> {
        let (fitted, output) = self.0.fit_transform(&train.clone().without_weights())?;
        let Some(weights) = train.weights() else { return Ok((fitted, output)) };
        let same_rows =
            (0..output.len()).map(|row| output.number_of(row)).eq((0..train.len()).map(|row| train.number_of(row)));
        ensure!(
            same_rows && output.weights().is_none(),
            Unsupported,
            "{} changes rows or weights, so the data's weights cannot bypass it; have it use them",
            self.0.name()
        );
        Ok((fitted, output.with_weights(weights.iter().copied())?))
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.0.is_deterministic()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.0.same_as(&other.0)
    }
}
