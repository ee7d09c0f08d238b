//! A pipeline of steps alone, and the handling of a leading step that estimators share.

use super::steps::{first_steps, rests};
use super::{FittedPipeline, Pipeline};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Scaling, Transformed, TransformedFold, Transformer, ensure_weights_used, share_steps};
use crate::order::{holds_for_all, pick};

type Output<T, X, Y> = Dataset<Transformed<T, X, Y>, Y>;

impl<T, Rest> Pipeline<T, Rest> {
    /// Runs a fit of the first step under the rule on weights, and gives the step's place with it.
    fn guarded<X, Y, R>(&self, train: &Dataset<X, Y>, fit: impl FnOnce() -> Result<R>) -> Result<(R, String)>
    where
        T: Transformer<X, Y>,
    {
        let place = self.place(&self.step.name());
        match ensure_weights_used(train, self.step.uses_weights(), || self.step.name()).and_then(|()| fit()) {
            Ok(fitted) => Ok((fitted, place)),
            Err(error) => Err(train.locate(error).at(place)),
        }
    }

    /// `is_in_model` says that the fitted step goes into a model, and not to the caller.
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    pub(super) fn fit_first<X, Y>(
        &self,
        train: &Dataset<X, Y>,
        is_in_model: bool,
    ) -> Result<(FittedPipeline<T::Fitted>, Output<T, X, Y>)>
    where
        T: Transformer<X, Y>,
    {
        let fit =
            || train.fit_step(|| self.place(&self.step.name()), is_in_model, |train| self.step.fit_transform(train));
        let ((fitted, output), place) = self.guarded(train, fit)?;
        Ok((FittedPipeline::new(fitted, place, train), output))
    }

    pub(super) fn defer_first<X, Y>(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Output<T, X, Y>, Scaling)>
    where
        T: Transformer<X, Y>,
    {
        let allowed = data.weights().is_none() || self.step.uses_weights();
        let watched = data.watched();
        let (output, scaling) = allowed.then(|| self.step.defer(&watched, pending))??;
        // It was given held-out rows, so it must not have read a target. Nor may it drop steps that are pending.
        let is_whole = pending != Scaling::ByColumn || (scaling == pending && output.expansion().is_some());
        (output.len() == data.len() && !watched.is_read() && is_whole).then(|| (data.adopt(output, None), scaling))
    }

    /// The first steps' shortcut within one fold.
    pub(super) fn share_first<X: Rows, Y: Target>(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        mut emit: impl FnMut(&[usize], Result<TransformedFold<T, X, Y>>),
    ) where
        T: Transformer<X, Y>,
    {
        let steps = first_steps(all);
        if train.weights().is_some() && !holds_for_all(steps.len(), &|step| steps[step].uses_weights()) {
            return;
        }
        let watched = train.watched();
        T::across_candidates(&steps, &watched, test, &mut |same, result| {
            if !same.is_empty() && holds_for_all(same.len(), &|member| same[member] < all.len()) {
                let place = || all[same[0]].place(&steps[same[0]].name());
                let result = result.map(|(output, test)| (train.adopt(output, watched.is_read().then(place)), test));
                emit(same, result.map_err(|error| train.name_column(error).at(place())));
            }
        });
    }
}

// A pipeline declares that it uses weights because it refuses them itself, naming the step.

impl<X, Y, T: Transformer<X, Y>> Transformer<X, Y> for Pipeline<T> {
    type Fitted = FittedPipeline<T::Fitted>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        let watched = train.watched();
        let (fitted, place) = self.guarded(train, || self.step.fit(&watched))?;
        if watched.is_read() {
            train.note_step::<T::Fitted>(&place, false);
        }
        Ok(FittedPipeline::new(fitted, place, train))
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Output<T, X, Y>)> {
        self.fit_first(train, false)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.step.is_deterministic()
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
        Self::share_first(all, train, test, emit);
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Output<T, X, Y>, Scaling)> {
        self.defer_first(data, pending)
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
        let (first, output) = self.fit_first(train, false)?;
        Ok(first.followed_by(self.rest.fit(&output)?))
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Output<Self, X, Y>)> {
        let (first, output) = self.fit_first(train, false)?;
        let (rest, output) = self.rest.fit_transform(&output)?;
        Ok((first.followed_by(rest), output))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.step.is_deterministic() && self.rest.is_deterministic()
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
        Self::share_first(all, train, test, |same, result| {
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
        let (output, pending) = self.defer_first(data, pending)?;
        self.rest.defer(&output, pending)
    }
}
