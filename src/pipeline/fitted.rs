//! A pipeline's fitted steps.

use super::End;
use crate::data::{ColumnNames, Dataset};
use crate::error::Result;
use crate::estimator::{Model, Transform, forward_model};

/// A fitted [`Pipeline`](super::Pipeline): a model or a transform, as its last step is.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedPipeline<Step, Rest = End> {
    pub(super) step: Step,
    pub(super) rest: Rest,
    /// The step's number and name, for errors.
    pub(super) place: String,
    pub(super) input_names: Option<ColumnNames>,
}

impl<Step> FittedPipeline<Step> {
    pub(super) fn new<X, Y>(step: Step, place: String, input: &Dataset<X, Y>) -> Self {
        Self { step, rest: End, place, input_names: input.column_names().cloned() }
    }

    pub(super) fn followed_by<Rest>(self, rest: Rest) -> FittedPipeline<Step, Rest> {
        FittedPipeline { step: self.step, rest, place: self.place, input_names: self.input_names }
    }
}

impl<Step, Rest> FittedPipeline<Step, Rest> {
    /// The first fitted step.
    pub fn first(&self) -> &Step {
        &self.step
    }

    /// The steps after the first. The second is `rest().first()`.
    pub fn rest(&self) -> &Rest {
        &self.rest
    }

    /// The last fitted step: usually the model, whose learned values can then be read.
    pub fn last(&self) -> &<Self as Tail>::Step
    where
        Self: Tail,
    {
        &self.tail().step
    }

    /// The names of the columns that reach the last step, in the order of its coefficients.
    pub fn feature_names(&self) -> Option<&[String]>
    where
        Self: Tail,
    {
        self.tail().input_names.as_deref()
    }

    fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.name_column(self.input_names.as_deref()).at(&self.place))
    }

    /// The first step's output. Its names are left off, as the next step would take them for the caller's.
    fn first_output<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<Step::Output, Y>>
    where
        Step: Transform<X>,
    {
        Ok(self.placed(self.step.transform_dataset(data))?.named(None))
    }
}

/// Finds a [`FittedPipeline`]'s last step.
pub trait Tail {
    /// Its type.
    type Step;

    /// The pipeline of that step alone.
    fn tail(&self) -> &FittedPipeline<Self::Step>;
}

impl<Step> Tail for FittedPipeline<Step> {
    type Step = Step;

    fn tail(&self) -> &Self {
        self
    }
}

impl<Step, Next, Rest> Tail for FittedPipeline<Step, FittedPipeline<Next, Rest>>
where
    FittedPipeline<Next, Rest>: Tail,
{
    type Step = <FittedPipeline<Next, Rest> as Tail>::Step;

    fn tail(&self) -> &FittedPipeline<Self::Step> {
        self.rest.tail()
    }
}

impl<X, Y, M: Model<X, Y>> Model<X, Y> for FittedPipeline<M> {
    forward_model!(|this, x, call| this.placed(call(&this.step, x)));

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

impl<X, Y, T: Transform<X>, Next, Rest> Model<X, Y> for FittedPipeline<T, FittedPipeline<Next, Rest>>
where
    FittedPipeline<Next, Rest>: Model<T::Output, Y>,
{
    forward_model!(|this, x, call| call(&this.rest, &this.placed(transformed(&this.step, x))?));

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

impl<X, T: Transform<X>> Transform<X> for FittedPipeline<T> {
    type Output = T::Output;

    fn transform(&self, x: &X) -> Result<T::Output> {
        self.placed(transformed(&self.step, x))
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.step.column_names(input)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }

    fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<Self::Output, Y>> {
        let data = data.in_columns(self.input_names.as_deref())?;
        Ok(self.first_output(&data)?.named(self.column_names(data.column_names())))
    }
}

impl<X, T: Transform<X>, Next, Rest> Transform<X> for FittedPipeline<T, FittedPipeline<Next, Rest>>
where
    FittedPipeline<Next, Rest>: Transform<T::Output>,
{
    type Output = <FittedPipeline<Next, Rest> as Transform<T::Output>>::Output;

    fn transform(&self, x: &X) -> Result<Self::Output> {
        self.rest.transform(&self.placed(transformed(&self.step, x))?)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.rest.column_names(self.step.column_names(input).as_ref())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }

    fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<Self::Output, Y>> {
        let data = data.in_columns(self.input_names.as_deref())?;
        Ok(self.rest.transform_dataset(&self.first_output(&data)?)?.named(self.column_names(data.column_names())))
    }
}

/// A fitted step's output. Whatever the step's own attributes, this can be in `precompiled`.
#[inline(never)]
pub(crate) fn transformed<X, T: Transform<X>>(step: &T, x: &X) -> Result<T::Output> {
    step.transform(x)
}
