//! A pipeline that ends in an estimator.
//!
//! It declares that it uses weights because it refuses them itself, naming the step.

use super::memory::KeptSteps;
use super::numbered::{Numbered, numbered, place};
use super::steps::{first_steps, rests};
use super::unlike::Opener;
use super::{FittedPipeline, Pipeline};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::Result;
use crate::estimator::{
    AnyMemory, Estimator, FirstStep, Fold, Folds, Likeness, Model, Scaling, Transform, Transformed, Transformer,
    Unlike, Until, fit_checked, may_shortcut, offer_folds, partition, run_candidates, run_folds,
};

impl<E> Pipeline<E> {
    fn placed<X, Y>(&self, data: &Dataset<X, Y>, result: Result<Predictions<Y>>) -> Result<Predictions<Y>>
    where
        E: Estimator<X, Y>,
    {
        result.map_err(|error| data.name_column(error).at(place(self.number, &self.step.name())))
    }
}

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for Pipeline<E> {
    type Model = FittedPipeline<E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let place = place(self.number, &self.step.name());
        let model = fit_checked(&self.step, train).map_err(|error| error.at(&place))?;
        Ok(FittedPipeline::new(model, place, train))
    }

    fn fit_until(&self, train: &Dataset<X, Y>, until: Until<'_, X, Y>) -> Result<Self::Model> {
        let place = place(self.number, &self.step.name());
        let model = until.fit(&self.step, train).map_err(|error| error.at(&place))?;
        Ok(FittedPipeline::new(model, place, train))
    }

    fn round_count(&self) -> Option<usize> {
        self.step.round_count()
    }

    fn likeness(&self, other: &Self) -> Likeness {
        self.step.likeness(&other.step)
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

    fn applies(&self, scaling: Scaling) -> bool {
        self.step.applies(scaling)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.step.shares_work_with(&other.step)
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        let placed = |candidate: usize, result| all[candidate].placed(train, result);
        fold.adapted(&placed, |fold| run_candidates(&first_steps(all), train, test, fold));
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        let placed = |candidate: usize, result| all[candidate].placed(data, result);
        folds.adapted(&placed, |folds| offer_folds(&first_steps(all), data, scaling, folds));
    }

    fn across_columns(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        if may_shortcut(&[&self.step], data) && (scaling == Scaling::None || self.step.applies(scaling)) {
            folds.adapted(&|_, result| self.placed(data, result), |folds| {
                self.step.across_columns(subsets, data, scaling, folds)
            });
        }
    }
}

impl<X, Y, T: Transformer<X, Y>, Next, Rest, FittedNext, FittedRest> Estimator<X, Y>
    for Pipeline<T, Pipeline<Next, Rest>>
where
    Pipeline<Next, Rest>: Estimator<Transformed<T, X, Y>, Y, Model = FittedPipeline<FittedNext, FittedRest>>,
    FittedPipeline<FittedNext, FittedRest>: Model<Transformed<T, X, Y>, Y>,
{
    type Model = FittedPipeline<T::Fitted, FittedPipeline<FittedNext, FittedRest>>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let (first, output) = self.first().fit(train, true)?;
        Ok(first.followed_by(self.rest.fit(&output)?))
    }

    fn fit_until(&self, train: &Dataset<X, Y>, until: Until<'_, X, Y>) -> Result<Self::Model> {
        let (first, output) = self.first().fit(train, true)?;
        let rest = until.after_step(|watched| first.transform(watched), |until| self.rest.fit_until(&output, until))?;
        Ok(first.followed_by(rest))
    }

    fn round_count(&self) -> Option<usize> {
        self.rest.round_count()
    }

    fn likeness(&self, other: &Self) -> Likeness {
        let is_same_input = self.step.same_as(&other.step) && self.step.is_deterministic();
        if is_same_input { self.rest.likeness(&other.rest) } else { Likeness::Unknown }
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

    fn memory<'m>(&self) -> AnyMemory<'m, Self, X, Y>
    where
        Self: 'm,
        X: Rows + 'm,
        Y: Target + 'm,
    {
        Some(Box::new(KeptSteps::<Pipeline<Next, Rest>, Transformed<T, X, Y>, Y>(Default::default())))
    }

    /// The first step's `defer` decides.
    fn applies(&self, _scaling: Scaling) -> bool {
        true
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.step.shares_work_with(&other.step)
    }

    fn across_candidates(all: &[&Self], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        Self::serve_candidates(all, train, test, fold);
    }

    fn across_folds(all: &[&Self], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        Self::serve_folds(all, data, scaling, folds);
    }

    /// Only a step that leaves the features as they are, as a deferred scaler does, is the same on any columns.
    fn across_columns(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
    where
        X: Rows,
        Y: Target,
    {
        if let Some((output, scaling)) = self.first().defer(data, scaling)
            && scaling != Scaling::ByColumn
            && std::ptr::addr_eq(output.x(), data.x())
        {
            self.rest.across_columns(subsets, &output, scaling, folds);
        }
    }

    fn first_step() -> Option<Box<dyn FirstStep<X, Y>>>
    where
        Self: 'static,
        X: Rows + 'static,
        Y: Target + 'static,
    {
        Some(Box::new(Opener::<T, Transformed<T, X, Y>, Y>(|any| {
            let Self { step, rest, number } = any.downcast_ref().expect("it came with the opener");
            Pipeline { step, rest: Unlike::new(rest), number: *number }
        })))
    }
}

/// The hooks, whatever estimator the rest is.
impl<T, Rest> Pipeline<T, Rest> {
    pub(super) fn serve_candidates<X: Rows, Y: Target>(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        fold: Fold<'_, Y>,
    ) where
        T: Transformer<X, Y>,
        Rest: Estimator<Transformed<T, X, Y>, Y>,
    {
        Numbered::share(&numbered(all), train, test, &mut |same, result| match result {
            Ok((train, test)) => {
                fold.among(same, |fold| run_candidates(&rests(all, same), &train, &test, fold));
            }
            Err(error) => same.iter().for_each(|&candidate| fold.emit(candidate, Err(error.clone()))),
        });
    }

    pub(super) fn serve_folds<X: Rows, Y: Target>(
        all: &[&Self],
        data: &Dataset<X, Y>,
        scaling: Scaling,
        folds: Folds<'_, Y>,
    ) where
        T: Transformer<X, Y>,
        Rest: Estimator<Transformed<T, X, Y>, Y>,
    {
        for same in partition(&first_steps(all), T::same_as) {
            let Some((output, scaling)) = all[same[0]].first().defer(data, scaling) else { continue };
            let rests = rests(all, &same);
            folds.among(&same, |folds| {
                offer_folds(&rests, &output, scaling, folds);
                // The step learned nothing, so the folds can be cut from its output.
                if scaling == Scaling::None {
                    run_folds(&rests, &output, folds);
                }
            });
        }
    }
}
