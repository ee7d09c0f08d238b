//! The estimator that a wrapper describes, and its model.

use std::sync::Arc;

use super::{Estimator, Model, Wrapper, fit_checked, forward_model};
use crate::data::{Dataset, Predictions, RowKeys, Wants};
use crate::error::Result;

/// The estimator that a [`Wrapper`] describes; see there for an example.
#[derive(Debug, PartialEq)]
pub struct Wrapped<W>(Arc<W>);

impl<W> Wrapped<W> {
    /// An estimator from a wrapper.
    pub fn new(wrapper: W) -> Self {
        Self(Arc::new(wrapper))
    }
}

impl<W> Clone for Wrapped<W> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<X, Y, W: Wrapper<X, Y> + Send> Wrapper<X, Y> for Wrapped<W> {
    type Inner = W::Inner;

    fn inner(&self) -> &W::Inner {
        self.0.inner()
    }

    fn data(&self, train: Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        self.0.data(train)
    }

    fn predictions(&self, predicted: Predictions<Y>) -> Result<Predictions<Y>> {
        self.0.predictions(predicted)
    }

    fn is_row_wise(&self) -> bool {
        self.0.is_row_wise()
    }

    fn changes_data_like(&self, other: &Self) -> bool {
        self.0.changes_data_like(&other.0)
    }

    fn changes_predictions_like(&self, other: &Self) -> bool {
        self.0.changes_predictions_like(&other.0)
    }

    fn removes_weights(&self) -> bool {
        self.0.removes_weights()
    }
}

impl<X, Y: Clone, W: Wrapper<X, Y> + Send> Estimator<X, Y> for Wrapped<W> {
    type Model = WrappedModel<W, <W::Inner as Estimator<X, Y>>::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        Ok(WrappedModel { model: fit_checked(self.0.inner(), &self.0.data(train.clone())?)?, wrapper: self.0.clone() })
    }

    crate::forward_to_inner!(X, Y, |this, model| WrappedModel { model, wrapper: this.0.clone() });
}

/// A fitted [`Wrapped`].
#[derive(Debug, Clone, PartialEq)]
pub struct WrappedModel<W, M> {
    wrapper: Arc<W>,
    model: M,
}

impl<W, M> WrappedModel<W, M> {
    /// The inner estimator's model.
    pub fn inner(&self) -> &M {
        &self.model
    }
}

impl<X, Y: Clone, W: Wrapper<X, Y>, M: Model<X, Y>> Model<X, Y> for WrappedModel<W, M> {
    crate::predict_by_predict_all!(X, Y);

    fn predict_all(&self, x: &X, wants: Wants) -> Result<Predictions<Y>> {
        self.adapted(self.model.predict_all(x, wants)?)
    }

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        self.adapted(self.model.predict_rows(x, keys, wants)?)
    }

    forward_model!(names of |this| this.model);
}

impl<W, M> WrappedModel<W, M> {
    fn adapted<X, Y: Clone>(&self, predicted: Predictions<Y>) -> Result<Predictions<Y>>
    where
        W: Wrapper<X, Y>,
    {
        // A regressor that is asked for probabilities alone gives nothing, and that is no error.
        if predicted.holds() == Predictions::<Y>::new(None, None, None).holds() {
            return Ok(predicted);
        }
        self.wrapper.predictions(predicted)
    }
}
