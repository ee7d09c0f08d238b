//! Estimators and models with their types erased. `boxed.rs` puts them in and takes them out.

use std::any::Any;

use super::{AnyMemory, Fold, Folds, Likeness, Model, Scaling, Until};
use crate::data::Dataset;
use crate::error::Result;

/// An estimator of any type, made by [`Estimator::boxed`](super::Estimator::boxed).
pub struct BoxedEstimator<X, Y>(pub(super) Box<dyn ErasedEstimator<X, Y>>);

/// The model of a [`BoxedEstimator`].
pub struct BoxedModel<X, Y>(pub(super) Box<dyn ErasedModel<X, Y>>);

impl<X, Y> BoxedEstimator<X, Y> {
    pub(crate) fn as_any(&self) -> &dyn Any {
        self.0.as_any()
    }

    /// For boxes that hold this one's type.
    pub(super) fn inner_memory<'m>(&self) -> AnyMemory<'m, Self, X, Y>
    where
        X: 'm,
        Y: 'm,
    {
        self.0.memory_erased()
    }
}

impl<X, Y> BoxedModel<X, Y> {
    /// The model behind the box, if it is an `M`, so that its learned values can be read.
    pub fn downcast_ref<M: Any>(&self) -> Option<&M> {
        (*self.0).as_any().downcast_ref()
    }
}

pub(super) trait ErasedModel<X, Y>: Model<X, Y> + Send + Sync {
    fn as_any(&self) -> &dyn Any;
}

impl<X, Y, M: Model<X, Y> + Send + Sync + 'static> ErasedModel<X, Y> for M {
    fn as_any(&self) -> &dyn Any {
        self
    }
}

pub(super) type Boxes<'a, X, Y> = &'a [&'a BoxedEstimator<X, Y>];

pub(super) trait ErasedEstimator<X, Y>: Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn fit_erased(&self, train: &Dataset<X, Y>) -> Result<BoxedModel<X, Y>>;
    fn fit_until_erased(&self, train: &Dataset<X, Y>, until: Until<'_, X, Y>) -> Result<BoxedModel<X, Y>>;
    fn round_count_erased(&self) -> Option<usize>;
    fn likeness_erased(&self, other: &dyn Any) -> Likeness;
    fn memory_erased<'m>(&self) -> AnyMemory<'m, BoxedEstimator<X, Y>, X, Y>
    where
        X: 'm,
        Y: 'm;
    fn name_erased(&self) -> String;
    fn uses_weights_erased(&self) -> bool;
    fn is_deterministic_erased(&self) -> bool;
    fn max_concurrent_fits_erased(&self) -> Option<usize>;
    fn applies_erased(&self, scaling: Scaling) -> bool;
    fn shares_work_with_erased(&self, other: &dyn Any) -> bool;
    fn across_candidates_erased(&self, all: Boxes<'_, X, Y>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>);
    fn across_folds_erased(&self, all: Boxes<'_, X, Y>, data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>);
    fn across_columns_erased(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>);
}
