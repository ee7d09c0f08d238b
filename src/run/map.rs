//! Passes through the fold loop that keep every result: one for each split, or for each of any other jobs.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::jobs::Jobs;
use super::{FoldLoop, Local, Message, Run, RunOptions};
use crate::data::{BareRows, Context, Dataset, Predictions, Rows, Target, Wants};
use crate::error::Result;
use crate::estimator::{Estimator, SideCopier, fit_checked};
use crate::order::{listed, try_listed};
use crate::parallel::lock;
use crate::split::Splits;

/// Gives the result at an index. It must derive whatever it fits from the data set that it is
/// handed, which carries the run and the job's own seed.
type Job<'a, X, Y, T> = &'a (dyn Fn(usize, &Dataset<X, Y>) -> Result<T> + Sync);
/// Gives the result for a split's index, training side and test side.
type SplitJob<'a, X, Y, T> = &'a (dyn Fn(usize, &Dataset<X, Y>, &Dataset<X, Y>) -> Result<T> + Sync);

impl RunOptions {
    /// Runs `count` jobs, such as one cross-validation for each permutation of the targets, and gives
    /// their results in order, or the first one's error. `limit` is the estimator's `max_concurrent_fits`.
    #[inline(never)]
    pub(crate) fn map<X: Send + Sync, Y: Send + Sync, T: Message>(
        &self,
        data: &Dataset<X, Y>,
        count: usize,
        limit: Option<usize>,
        job: Job<'_, X, Y, T>,
    ) -> Result<Vec<T>> {
        collect(&self.run(data)?, &data.bare(), count, &mut |fold_loop| {
            let data = fold_loop.run.enclose(data);
            // A job may itself run as many fits as the limit allows.
            fold_loop.map(limit.map(|limit| limit.min(1)), &|index| {
                let context = data.context().in_fold(index, data.context().exemptions);
                job(index, &data.watched().with_context(context))
            })
        })
    }

    /// Runs a job on each of these checked splits, for questions that need the fitted model itself.
    pub(crate) fn map_splits<X: Rows, Y: Target, T: Message>(
        &self,
        data: &Dataset<X, Y>,
        splits: &Splits,
        limit: Option<usize>,
        job: SplitJob<'_, X, Y, T>,
    ) -> Result<Vec<T>> {
        collect(&self.run(data)?, &data.bare(), splits.len(), &mut |fold_loop| {
            let data = fold_loop.run.enclose(data);
            let copier = SideCopier::new(&data, splits);
            fold_loop.map(limit, &|index| {
                let with_seed = |train: &Dataset<X, Y>, test: &Dataset<X, Y>| {
                    job(index, train, &test.clone().with_context(train.context().clone()))
                };
                copier.with_sides(index, &data, &with_seed).flatten().map_err(|error| error.at(splits.place(index)))
            })
        })
    }

    /// The predictions for each of these checked splits' test rows, and the time that each took.
    pub(crate) fn predict<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
    ) -> Result<(Vec<Predictions<Y>>, Vec<Duration>)> {
        self.predict_keeping(estimator, data, splits, wants, &|_, predicted| predicted)
    }

    /// As [`predict`](Self::predict), holding only what `keep` makes of each split's predictions as they come.
    pub(crate) fn predict_keeping<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splits: &Splits,
        wants: Wants,
        keep: &(dyn Fn(usize, Predictions<Y>) -> Predictions<Y> + Sync),
    ) -> Result<(Vec<Predictions<Y>>, Vec<Duration>)> {
        let mut times = Vec::new();
        let predictions = collect(&self.run(data)?, &data.bare(), splits.len(), &mut |fold_loop| {
            let take = |candidate, split, result: Result<_>| {
                (fold_loop.take)(candidate, split, result.map(|predicted| Local(keep(split, predicted))))
            };
            let FoldLoop { run, is_wanted, .. } = *fold_loop;
            let fold_loop = FoldLoop { run, range: fold_loop.range.clone(), is_wanted, take: &take };
            fold_loop.predict(&[estimator], data, splits, wants).map(|spent| times = spent.by_split)
        })?;
        Ok((predictions.into_iter().map(|Local(predicted)| predicted).collect(), times))
    }

    /// Fits the chosen candidate on all the rows, as the last fit of a run that has [begun](Self::begin).
    pub(crate) fn refit<X: Send + Sync, Y: Send + Sync, E: Estimator<X, Y, Model: Send>>(
        &self,
        candidate: usize,
        estimator: &E,
        data: &Dataset<X, Y>,
    ) -> Result<E::Model> {
        let model = Mutex::new(None);
        self.refit_by(candidate, &data.bare(), &mut |fold_loop, context| {
            let data = data.clone().with_context(context);
            fold_loop.map(None, &|_| fit_checked(estimator, &data).map(|it| *lock(&model) = Some(it)).map(Local))
        })?;
        Ok(lock(&model).take().expect("the one job has run"))
    }

    /// [`refit`](Self::refit) on this thread, which a model that is not `Send` cannot leave.
    pub(crate) fn refit_here<X, Y, E: Estimator<X, Y>>(
        &self,
        candidate: usize,
        estimator: &E,
        data: &Dataset<X, Y>,
    ) -> Result<E::Model> {
        let mut model = None;
        self.refit_by(candidate, &data.bare(), &mut |fold_loop, context| {
            let data = data.clone().with_context(context);
            fold_loop.map_here(&mut |_| fit_checked(estimator, &data).map(|it| model = Some(it)).map(Local))
        })?;
        Ok(model.expect("the one job has run"))
    }

    /// `fit` takes a loop of one job, and the context for its data.
    fn refit_by(&self, candidate: usize, rows: &BareRows, fit: Refit<'_>) -> Result<()> {
        let run = Arc::new(self.run(rows)?.for_refit(candidate));
        // Every rank refits, so a search inside this fit can still be shared among them.
        let context = Context { ranks: rows.context().ranks.clone(), ..run.enclose(rows).context().clone() };
        collect(&run, rows, 1, &mut |fold_loop| {
            let take = |candidate, job, result: Result<_>| {
                (fold_loop.take)(candidate, job, result.map_err(|it| it.at("refit")))
            };
            fit(&FoldLoop { take: &take, range: fold_loop.range.clone(), ..*fold_loop }, context.clone())
        })
        .map(drop)
    }
}

type Refit<'a> = &'a mut dyn FnMut(&FoldLoop<'_, Local<()>>, Context) -> Result<()>;

/// Has `fill` run this rank's share of `count` jobs, and gives the results of all.
#[inline(never)]
fn collect<T: Message>(
    run: &Arc<Run>,
    rows: &BareRows,
    count: usize,
    fill: &mut dyn FnMut(&FoldLoop<'_, T>) -> Result<()>,
) -> Result<Vec<T>> {
    let jobs = Jobs::new(run, rows, count, T::IS_SENT)?;
    let results = Mutex::new(listed(count, &|_| None));
    let store = |index: usize, value: T| lock(&results)[index] = Some(value);
    let take = |_, index: usize, result: Result<T>| match result {
        Ok(value) => {
            jobs.finish(index, Ok(&|fields| value.write(fields)));
            store(index, value);
        }
        Err(error) => jobs.finish(index, Err(error)),
    };
    jobs.run(&|index, fields| T::read(fields).map(|value| store(index, value)), &mut |is_wanted| {
        fill(&FoldLoop { run, range: 0..count, is_wanted, take: &take })
    })?;
    try_listed(count, &|index| lock(&results)[index].take().ok_or_else(|| run.stop_reason()))
}
