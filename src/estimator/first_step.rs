//! The view of an estimator by which pipelines of unlike types share their first step. `unlike.rs` implements it.

use std::any::Any;

use super::{Fold, Folds, Scaling};
use crate::data::Dataset;

/// Any estimator. Its hooks serve every fold, so it is never fitted itself.
pub struct Unlike<'a, X, Y>(pub(super) &'a dyn AnyEstimator<X, Y>);

pub(super) type All<'a, X, Y> = &'a [&'a Unlike<'a, X, Y>];

/// The hooks of all pipelines that begin with one type of step.
pub trait FirstStep<X, Y>: Any {
    /// Whether both begin with that type, and those steps share work.
    fn is_shared(&self, one: &Unlike<'_, X, Y>, other: &Unlike<'_, X, Y>) -> bool;
    /// As `Estimator::across_candidates`.
    fn across_candidates(&self, all: All<'_, X, Y>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>);
    /// As `Estimator::across_folds`.
    fn across_folds(&self, all: All<'_, X, Y>, data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>);
}

pub(super) trait AnyEstimator<X, Y>: Any + Sync {
    fn limit(&self) -> Option<usize>;
    fn opening(&self) -> Option<Box<dyn FirstStep<X, Y>>>;
    fn shares_with(&self, other: &dyn Any) -> bool;
    /// Here and below, all are of this one's type.
    fn run(&self, all: All<'_, X, Y>, train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>);
    fn offer(&self, all: All<'_, X, Y>, data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>);
}
