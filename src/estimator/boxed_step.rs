//! Any step can be erased, and its box is a step again.

use std::any::Any;
use std::fmt;

use super::erased_step::{BoxedStep, Emit, Erased, ErasedStep, ErasedTransform, FittedBoxedStep};
use super::{Scaling, Transform, Transformer};
use crate::data::{ColumnNames, Dataset, Rows, Target};
use crate::error::Result;

impl<X, T: Transform<X> + Send + Sync + 'static> ErasedTransform<X, T::Output> for Erased<T> {
    fn as_any(&self) -> &dyn Any {
        &self.0
    }

    fn transform(&self, x: &X) -> Result<T::Output> {
        self.0.transform(x)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.0.column_names(input)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.0.input_names()
    }
}

impl<X: Rows, Y: Target, Z: Rows, T> ErasedStep<X, Y, Z> for Erased<T>
where
    T: Transformer<X, Y, Fitted: Transform<X, Output = Z> + Send + Sync + 'static> + Send + 'static,
{
    fn as_any(&self) -> &dyn Any {
        &self.0
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(FittedBoxedStep<X, Z>, Dataset<Z, Y>)> {
        self.0.fit_transform(train).map(|(fitted, output)| (FittedBoxedStep(Box::new(Erased(fitted))), output))
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights()
    }

    fn is_deterministic(&self) -> bool {
        self.0.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.0.max_concurrent_fits()
    }

    fn same_as(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| self.0.same_as(other))
    }

    fn shares_work_with(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| self.0.shares_work_with(other))
    }

    fn across_candidates(&self, all: &[&dyn Any], train: &Dataset<X, Y>, test: &X, emit: Emit<'_, Y, Z>) {
        if let Some(all) = all.iter().map(|step| step.downcast_ref()).collect::<Option<Vec<_>>>() {
            T::across_candidates(&all, train, test, emit);
        }
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Z, Y>, Scaling)> {
        self.0.defer(data, pending)
    }
}

impl<X, Y, Z: Rows> Transformer<X, Y> for BoxedStep<X, Y, Z> {
    type Fitted = FittedBoxedStep<X, Z>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        Ok(self.fit_transform(train)?.0)
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<Z, Y>)> {
        train.fit_step(|| self.0.name(), false, |train| self.0.fit_transform(train))
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights()
    }

    fn is_deterministic(&self) -> bool {
        self.0.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.0.max_concurrent_fits()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.0.same_as(other.0.as_any())
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.0.shares_work_with(other.0.as_any())
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, emit: Emit<'_, Y, Z>) {
        if let Some(first) = all.first() {
            first.0.across_candidates(&all.iter().map(|step| step.0.as_any()).collect::<Vec<_>>(), train, test, emit);
        }
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Z, Y>, Scaling)> {
        self.0.defer(data, pending)
    }
}

impl<X, Z: Rows> Transform<X> for FittedBoxedStep<X, Z> {
    type Output = Z;

    fn transform(&self, x: &X) -> Result<Z> {
        self.0.transform(x)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.0.column_names(input)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.0.input_names()
    }
}

impl<X, Y, Z> fmt::Debug for BoxedStep<X, Y, Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BoxedStep({})", self.0.name())
    }
}

impl<X, Z> fmt::Debug for FittedBoxedStep<X, Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FittedBoxedStep").finish_non_exhaustive()
    }
}
