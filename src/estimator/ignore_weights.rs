//! Opting out of the rule that weights reach every fit.

use super::pointers::forward_declarations;
use super::{Estimator, Scaling, Transformed, TransformedFold, Transformer, Wrapper};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::forward_to_inner;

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

impl<X, Y, E: Estimator<X, Y>> Wrapper<X, Y> for IgnoreWeights<E> {
    type Inner = E;

    fn inner(&self) -> &E {
        &self.0
    }

    fn data(&self, train: Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        Ok(train.without_weights())
    }

    fn is_row_wise(&self) -> bool {
        true
    }

    fn changes_data_like(&self, _other: &Self) -> bool {
        true
    }

    fn changes_predictions_like(&self, _other: &Self) -> bool {
        true
    }

    fn removes_weights(&self) -> bool {
        true
    }
}

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for IgnoreWeights<E> {
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        self.0.fit(&self.data(train.clone())?)
    }

    forward_to_inner!(X, Y, |_, model| model);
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

    forward_declarations!(|this| this.0);

    fn uses_weights(&self) -> bool {
        true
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
        let steps: Vec<&T> = all.iter().map(|wrapper| &wrapper.0).collect();
        T::across_candidates(&steps, &train.clone().without_weights(), test, &mut |same, result| {
            emit(same, result.and_then(|(output, test)| Ok((reweighted(output, train, name)?, test))));
        });
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Transformed<T, X, Y>, Y>, Scaling)> {
        let (output, scaling) = self.0.defer(&data.clone().without_weights(), pending)?;
        // The model would learn a deferred scaler with the weights that this step must not see.
        if (scaling != pending || scaling == Scaling::ByColumn) && data.weights().is_some() {
            return None;
        }
        Some((reweighted(output, data, || self.0.name()).ok()?, scaling))
    }
}
