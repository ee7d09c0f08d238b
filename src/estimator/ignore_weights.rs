//! Opting out of the rule that weights reach every fit.

use super::{Estimator, Fold, Folds, Scaling, Transformed, TransformedFold, Transformer};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};

/// Fits an estimator or a step as if the data had no weights. Later steps and scores still use them.
///
/// Without it, weighted data is refused by whatever does not declare that it uses weights.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 2], [0.0, 8.0])?.with_weights([3.0, 1.0])?;
/// assert_eq!(MeanBaseline.fit(&data)?.mean(), 2.0);
/// assert_eq!(IgnoreWeights(MeanBaseline).fit(&data)?.mean(), 4.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IgnoreWeights<T>(pub T);

fn unwrapped<'a, T>(all: &[&'a IgnoreWeights<T>]) -> Vec<&'a T> {
    all.iter().map(|wrapper| &wrapper.0).collect()
}

/// Gives a step's output the weights that its input had.
fn reweighted<X, Z, Y>(
    output: Dataset<Z, Y>,
    input: &Dataset<X, Y>,
    name: impl FnOnce() -> String,
) -> Result<Dataset<Z, Y>> {
    let Some(weights) = input.weights() else { return Ok(output) };
    ensure!(
        output.has_rows_of(input) && output.weights().is_none(),
        Unsupported,
        "{} changes rows or weights, so the data's weights cannot bypass it; have it use them",
        name()
    );
    output.with_weights(weights.iter().copied())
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
        Ok((fitted, reweighted(output, train, || self.0.name())?))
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

    fn learns_from_targets(&self) -> bool {
        self.0.learns_from_targets()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.0.same_as(&other.0)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.0.shares_work_with(&other.0)
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<T, X, Y>>),
    ) where
        X: Rows,
        Y: Target,
    {
        let name = || all.first().map(|step| step.0.name()).unwrap_or_default();
        T::across_candidates(&unwrapped(all), &train.clone().without_weights(), test, &mut |same, result| {
            emit(same, result.and_then(|(output, test)| Ok((reweighted(output, train, name)?, test))));
        });
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Transformed<T, X, Y>, Y>, Scaling)> {
        let (output, scaling) = self.0.defer(&data.clone().without_weights(), pending)?;
        // The model would learn a deferred scaler with the weights that this step must not see.
        if scaling != pending && data.weights().is_some() {
            return None;
        }
        Some((reweighted(output, data, || self.0.name()).ok()?, scaling))
    }
}
