//! Steps with their types erased. `boxed_step.rs` puts them in and takes them out.

use std::any::Any;

use super::Scaling;
use crate::data::{ColumnNames, Dataset};
use crate::error::Result;

/// A step of any type that turns an `X` into a `Z`, made by [`Transformer::boxed_step`](super::Transformer::boxed_step).
pub struct BoxedStep<X, Y, Z>(pub(super) Box<dyn ErasedStep<X, Y, Z>>);

/// A fitted [`BoxedStep`].
pub struct FittedBoxedStep<X, Z>(pub(super) Box<dyn ErasedTransform<X, Z>>);

impl<X, Z> FittedBoxedStep<X, Z> {
    /// The fitted step behind the box, if it is a `T`, so that its learned values can be read.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        self.0.as_any().downcast_ref()
    }
}

/// Keeps the erased traits, whose methods have the same names, off the types inside.
pub(super) struct Erased<T>(pub(super) T);

pub(super) type Emit<'a, Y, Z> = &'a mut dyn FnMut(&[usize], Result<(Dataset<Z, Y>, Z)>);

pub(super) trait ErasedTransform<X, Z>: Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn transform(&self, x: &X) -> Result<Z>;
    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames>;
    fn input_names(&self) -> Option<&[String]>;
}

pub(super) trait ErasedStep<X, Y, Z>: Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(FittedBoxedStep<X, Z>, Dataset<Z, Y>)>;
    fn name(&self) -> String;
    fn uses_weights(&self) -> bool;
    fn is_deterministic(&self) -> bool;
    fn max_concurrent_fits(&self) -> Option<usize>;
    fn same_as(&self, other: &dyn Any) -> bool;
    fn shares_work_with(&self, other: &dyn Any) -> bool;
    fn across_candidates(&self, all: &[&dyn Any], train: &Dataset<X, Y>, test: &X, emit: Emit<'_, Y, Z>);
    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Z, Y>, Scaling)>;
}
