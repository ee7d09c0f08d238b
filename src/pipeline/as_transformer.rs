//! A pipeline of steps alone.

use super::numbered::{Numbered, Output, numbered};
use super::steps::rests;
use super::{FittedPipeline, Pipeline};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Scaling, Transformed, TransformedFold, Transformer, share_steps};
use crate::order::pick;

// A pipeline declares that it uses weights because it refuses them itself, naming the step.

impl<X, Y, T: Transformer<X, Y>> Transformer<X, Y> for Pipeline<T> {
    type Fitted = FittedPipeline<T::Fitted>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        let watched = train.watched();
        let (fitted, place) = self.first().guarded(train, || self.step.fit(&watched))?;
        if watched.is_read() {
            train.note_step::<T::Fitted>(&place, false);
        }
        Ok(FittedPipeline::new(fitted, place, train))
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Output<T, X, Y>)> {
        self.first().fit(train, false)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.step.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.step.max_concurrent_fits()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.step.same_as(&other.step)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.step.shares_work_with(&other.step)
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
        Numbered::share(&numbered(all), train, test, emit);
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Output<T, X, Y>, Scaling)> {
        self.first().defer(data, pending)
    }
}

impl<X, Y, T: Transformer<X, Y>, Next, Rest, FittedNext, FittedRest> Transformer<X, Y>
    for Pipeline<T, Pipeline<Next, Rest>>
where
    Pipeline<Next, Rest>: Transformer<Transformed<T, X, Y>, Y, Fitted = FittedPipeline<FittedNext, FittedRest>>,
    FittedPipeline<FittedNext, FittedRest>: crate::estimator::Transform<Transformed<T, X, Y>>,
{
    type Fitted = FittedPipeline<T::Fitted, FittedPipeline<FittedNext, FittedRest>>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        let (first, output) = self.first().fit(train, false)?;
        Ok(first.followed_by(self.rest.fit(&output)?))
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Output<Self, X, Y>)> {
        let (first, output) = self.first().fit(train, false)?;
        let (rest, output) = self.rest.fit_transform(&output)?;
        Ok((first.followed_by(rest), output))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.step.is_deterministic() && self.rest.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        [self.step.max_concurrent_fits(), self.rest.max_concurrent_fits()].into_iter().flatten().min()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.step.same_as(&other.step) && self.rest.same_as(&other.rest)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.step.shares_work_with(&other.step)
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, X, Y>>),
    ) where
        X: Rows,
        Y: Target,
    {
        Numbered::share(&numbered(all), train, test, &mut |same, result| {
            let (train, test) = match result {
                Ok(fold) => fold,
                Err(error) => return emit(same, Err(error)),
            };
            share_steps(&rests(all, same), &train, &test, &mut |inner, result| {
                emit(&pick(same, inner), result);
            });
        });
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Output<Self, X, Y>, Scaling)> {
        let (output, pending) = self.first().defer(data, pending)?;
        self.rest.defer(&output, pending)
    }
}
