//! Any estimator can be erased, and its box is an estimator again.

use std::any::Any;
use std::fmt;

use super::boxed_memory::{ByType, Unboxing};
use super::erased::{BoxedEstimator, BoxedModel, Boxes, ErasedEstimator};
use super::{AnyMemory, Estimator, Fold, Folds, Likeness, Model, Scaling, Until, forward_model};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::order::try_listed;

/// `None` unless they are all of this type.
fn unbox<'a, E: Any, X, Y>(all: Boxes<'a, X, Y>) -> Option<Vec<&'a E>> {
    try_listed(all.len(), &|index| all[index].0.as_any().downcast_ref().ok_or(())).ok()
}

impl<X: Rows, Y: Target, E: Estimator<X, Y, Model: Send + Sync + 'static> + Send + 'static> ErasedEstimator<X, Y>
    for E
{
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn fit_erased(&self, train: &Dataset<X, Y>) -> Result<BoxedModel<X, Y>> {
        Ok(BoxedModel(Box::new(self.fit(train)?)))
    }

    fn fit_until_erased(&self, train: &Dataset<X, Y>, until: Until<'_, X, Y>) -> Result<BoxedModel<X, Y>> {
        Ok(BoxedModel(Box::new(self.fit_until(train, until)?)))
    }

    fn round_count_erased(&self) -> Option<usize> {
        self.round_count()
    }

    fn likeness_erased(&self, other: &dyn Any) -> Likeness {
        other.downcast_ref().map_or(Likeness::Unknown, |other| self.likeness(other))
    }

    fn memory_erased<'m>(&self) -> AnyMemory<'m, BoxedEstimator<X, Y>, X, Y>
    where
        X: 'm,
        Y: 'm,
    {
        Some(Box::new(Unboxing(self.memory()?)))
    }

    fn name_erased(&self) -> String {
        self.name()
    }

    fn uses_weights_erased(&self) -> bool {
        self.uses_weights()
    }

    fn is_deterministic_erased(&self) -> bool {
        self.is_deterministic()
    }

    fn max_concurrent_fits_erased(&self) -> Option<usize> {
        self.max_concurrent_fits()
    }

    fn applies_erased(&self, scaling: Scaling) -> bool {
        self.applies(scaling)
    }

    fn shares_work_with_erased(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| self.shares_work_with(other))
    }

    fn across_candidates_erased(&self, all: Boxes<'_, X, Y>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        if let Some(all) = unbox(all) {
            E::across_candidates(&all, train, test, fold);
        }
    }

    fn across_folds_erased(&self, all: Boxes<'_, X, Y>, data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        if let Some(all) = unbox(all) {
            E::across_folds(&all, data, scaling, folds);
        }
    }

    fn across_columns_erased(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        self.across_columns(subsets, data, scaling, folds);
    }
}

impl<X: Rows, Y: Target> Estimator<X, Y> for BoxedEstimator<X, Y> {
    type Model = BoxedModel<X, Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        self.0.fit_erased(train)
    }

    fn fit_until(&self, train: &Dataset<X, Y>, until: Until<'_, X, Y>) -> Result<Self::Model> {
        self.0.fit_until_erased(train, until)
    }

    fn round_count(&self) -> Option<usize> {
        self.0.round_count_erased()
    }

    fn likeness(&self, other: &Self) -> Likeness {
        self.0.likeness_erased(other.0.as_any())
    }

    fn name(&self) -> String {
        self.0.name_erased()
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights_erased()
    }

    fn is_deterministic(&self) -> bool {
        self.0.is_deterministic_erased()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.0.max_concurrent_fits_erased()
    }

    fn applies(&self, scaling: Scaling) -> bool {
        self.0.applies_erased(scaling)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.0.shares_work_with_erased(other.0.as_any())
    }

    fn memory<'m>(&self) -> AnyMemory<'m, Self, X, Y>
    where
        Self: 'm,
        X: 'm,
        Y: 'm,
    {
        Some(Box::new(ByType(Default::default())))
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        if let Some(first) = all.first() {
            first.0.across_candidates_erased(all, train, test, fold);
        }
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        if let Some(first) = all.first() {
            first.0.across_folds_erased(all, data, scaling, folds);
        }
    }

    fn across_columns(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        self.0.across_columns_erased(subsets, data, scaling, folds);
    }
}

impl<X, Y> Model<X, Y> for BoxedModel<X, Y> {
    forward_model!(|this, x, call| call(&*this.0, x));
    forward_model!(names of |this| *this.0);
}

impl<X, Y> fmt::Debug for BoxedEstimator<X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BoxedEstimator({})", self.0.name_erased())
    }
}

impl<X, Y> fmt::Debug for BoxedModel<X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BoxedModel").finish_non_exhaustive()
    }
}
