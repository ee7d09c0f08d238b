//! Cross-validating estimators of unlike types together, so that pipelines share the steps that they begin with.
//!
//! Boxes share work only within one type. Here a pipeline is taken apart into its first step and the rest, and
//! those whose first steps are of one type become pipelines of one type, with the rest erased in turn.

use std::any::Any;

use super::first_step::{All, AnyEstimator, FirstStep, Unlike};
use super::{BoxedModel, Estimator, Fold, Folds, Scaling, offer_folds, partition, run_candidates};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, error};
use crate::order::pick;

fn typed<'a, E: Any, X: Rows + 'static, Y: Target + 'static>(all: All<'a, X, Y>) -> Vec<&'a E> {
    all.iter().map(|it| it.as_any().downcast_ref().expect("they were grouped by type")).collect()
}

impl<X: Rows + 'static, Y: Target + 'static, E: Estimator<X, Y> + 'static> AnyEstimator<X, Y> for E {
    fn limit(&self) -> Option<usize> {
        self.max_concurrent_fits()
    }

    fn opening(&self) -> Option<Box<dyn FirstStep<X, Y>>> {
        E::first_step()
    }

    fn shares_with(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| self.shares_work_with(other))
    }

    fn run(&self, all: All<'_, X, Y>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        run_candidates(&typed::<E, X, Y>(all), train, test, fold);
    }

    fn offer(&self, all: All<'_, X, Y>, data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        offer_folds(&typed::<E, X, Y>(all), data, scaling, folds);
    }
}

impl<'a, X: Rows + 'static, Y: Target + 'static> Unlike<'a, X, Y> {
    pub(crate) fn new(estimator: &'a (impl Estimator<X, Y> + 'static)) -> Self {
        Self(estimator)
    }

    pub(crate) fn as_any(&self) -> &'a dyn Any {
        self.0
    }

    pub(crate) fn opening(&self) -> Option<Box<dyn FirstStep<X, Y>>> {
        self.0.opening()
    }
}

impl<X: Rows + 'static, Y: Target + 'static> Estimator<X, Y> for Unlike<'_, X, Y> {
    type Model = BoxedModel<X, Y>;

    fn fit(&self, _train: &Dataset<X, Y>) -> Result<Self::Model> {
        Err(error!(Unsupported, "this view of an estimator only cross-validates; fit the estimator itself"))
    }

    /// This and `applies` are asked of the estimator itself, when its turn comes.
    fn uses_weights(&self) -> bool {
        true
    }

    fn applies(&self, _scaling: Scaling) -> bool {
        true
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.0.limit()
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.opening().map_or_else(|| self.0.shares_with(other.as_any()), |first| first.is_shared(self, other))
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        if let Some(first) = all[0].opening() {
            first.across_candidates(all, train, test, fold);
        }
        for same in partition(all, |one, other| one.as_any().type_id() == other.as_any().type_id()) {
            fold.among(&same, |fold| all[same[0]].0.run(&pick(all, &same), train, test, fold));
        }
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        match all[0].opening() {
            Some(first) => first.across_folds(all, data, scaling, folds),
            None => all[0].0.offer(all, data, scaling, folds),
        }
    }
}
