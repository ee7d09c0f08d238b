//! One step of a pipeline, by itself, so that its handling is not compiled again for whatever follows it.

use super::{FittedPipeline, Pipeline};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Scaling, Transformed, TransformedFold, Transformer, ensure_weights_used};
use crate::order::{holds_for_all, listed};

pub(super) type Output<T, X, Y> = Dataset<Transformed<T, X, Y>, Y>;

/// Takes the indices of steps that are the same, and their transformed fold.
type Emit<'a, T, X, Y> = &'a mut dyn FnMut(&[usize], Result<TransformedFold<T, X, Y>>);

pub(crate) struct Numbered<'a, T> {
    pub(super) step: &'a T,
    /// Counted from 1, for errors.
    pub(super) number: usize,
}

impl<Step, Rest> Pipeline<Step, Rest> {
    pub(super) fn first(&self) -> Numbered<'_, Step> {
        Numbered { step: &self.step, number: self.number }
    }
}

pub(super) fn numbered<'a, Step, Rest>(all: &[&'a Pipeline<Step, Rest>]) -> Vec<Numbered<'a, Step>> {
    listed(all.len(), &|index| all[index].first())
}

/// `step 2 (Ridge)`.
pub(super) fn place(number: usize, name: &str) -> String {
    format!("step {number} ({name})")
}

impl<T> Numbered<'_, T> {
    /// Runs a fit of the step under the rule on weights, and gives the step's place with it.
    pub(super) fn guarded<X, Y, R>(&self, train: &Dataset<X, Y>, fit: impl FnOnce() -> Result<R>) -> Result<(R, String)>
    where
        T: Transformer<X, Y>,
    {
        let place = place(self.number, &self.step.name());
        match ensure_weights_used(train, self.step.uses_weights(), || self.step.name()).and_then(|()| fit()) {
            Ok(fitted) => Ok((fitted, place)),
            Err(error) => Err(train.locate(error).at(place)),
        }
    }

    /// `is_in_model` says that the fitted step goes into a model, and not to the caller.
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    #[inline(never)]
    pub(crate) fn fit<X, Y>(
        &self,
        train: &Dataset<X, Y>,
        is_in_model: bool,
    ) -> Result<(FittedPipeline<T::Fitted>, Output<T, X, Y>)>
    where
        T: Transformer<X, Y>,
    {
        let name = || place(self.number, &self.step.name());
        let fit = || train.fit_step(name, is_in_model, |train| self.step.fit_transform(train));
        let ((fitted, output), place) = self.guarded(train, fit)?;
        Ok((FittedPipeline::new(fitted, place, train), output))
    }

    #[inline(never)]
    pub(crate) fn defer<X, Y>(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Output<T, X, Y>, Scaling)>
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

    /// The steps' shortcut within one fold.
    #[inline(never)]
    pub(crate) fn share<X: Rows, Y: Target>(all: &[Self], train: &Dataset<X, Y>, test: &X, emit: Emit<'_, T, X, Y>)
    where
        T: Transformer<X, Y>,
    {
        let steps = listed(all.len(), &|index| all[index].step);
        if train.weights().is_some() && !holds_for_all(steps.len(), &|step| steps[step].uses_weights()) {
            return;
        }
        let watched = train.watched();
        T::across_candidates(&steps, &watched, test, &mut |same, result| {
            if !same.is_empty() && holds_for_all(same.len(), &|member| same[member] < all.len()) {
                let place = || place(all[same[0]].number, &steps[same[0]].name());
                let result = result.map(|(output, test)| (train.adopt(output, watched.is_read().then(place)), test));
                emit(same, result.map_err(|error| train.name_column(error).at(place())));
            }
        });
    }
}
