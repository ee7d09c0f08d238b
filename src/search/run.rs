//! Running a search: the strategy's trials, then the choice and the refit.

use std::fmt::Debug;
use std::sync::atomic::Ordering::Relaxed;

use super::trials::SearchRun;
use super::{Search, Strategy, Tuned};
use crate::data::{Dataset, Rows, Target};
use crate::error::{ErrorKind, Result, ensure};
use crate::estimator::Estimator;
use crate::metrics::ensure_ranks;
use crate::run::RunOptions;

impl<X: Rows, Y: Target, P: Debug, E: Estimator<X, Y, Model: Send>, S: Strategy<P>> Search<'_, X, Y, P, E, S> {
    /// Runs the search, and refits the winner on all of `train`.
    ///
    /// [`Estimator::fit`] does the same, with the refit on the calling thread, which allows a model that is not `Send`.
    ///
    /// # Errors
    /// As for [`fit_without_refit`](Self::fit_without_refit), and if the refit fails.
    pub fn fit(&self, train: &Dataset<X, Y>) -> Result<Tuned<P, E::Model>> {
        self.search_and_refit(train, RunOptions::refit)
    }
}

/// Takes the winner's index and estimator.
type Refit<X, Y, E> = fn(&RunOptions, usize, &E, &Dataset<X, Y>) -> Result<<E as Estimator<X, Y>>::Model>;

impl<X: Rows, Y: Target, P: Debug, E, S: Strategy<P>> Search<'_, X, Y, P, E, S> {
    fn search_and_refit(&self, train: &Dataset<X, Y>, refit: Refit<X, Y, E>) -> Result<Tuned<P, E::Model>>
    where
        E: Estimator<X, Y>,
    {
        let options = self.options.begin(train)?;
        let (searched, train) = self.search(train, &options)?;
        let winner = self.build(searched.best_params());
        let _turn = self.parts.take_turn(&[&winner]);
        refit(&options, searched.table().best_index(), &winner, &train).map(|model| searched.with_model(model))
    }

    /// Does all that [`fit`](Estimator::fit) does but refit the winner, so the result cannot predict.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let search = GridSearch::new([5, 119], |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy);
    /// assert_eq!(*search.fit_without_refit(&foldwise::datasets::iris())?.best_params(), 5);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the candidates or a setting are invalid, the data cannot be split as asked, or every
    /// candidate fails.
    #[doc(alias = "refit")]
    pub fn fit_without_refit(&self, data: &Dataset<X, Y>) -> Result<Tuned<P>>
    where
        E: Estimator<X, Y>,
    {
        self.search(data, &self.options.begin(data)?).map(|(searched, _)| searched)
    }

    /// Gives the result, with the data as the winner is to be refitted on it.
    fn search(&self, data: &Dataset<X, Y>, options: &RunOptions) -> Result<(Tuned<P>, Dataset<X, Y>)>
    where
        E: Estimator<X, Y>,
    {
        let parts = &self.parts;
        parts.list.clone().transpose()?;
        ensure!(
            parts.budget != Some(0),
            InvalidSetting,
            "the budget is 0; give the most that one fit may use, such as its epochs"
        );
        ensure_ranks(&*parts.scorers[0])?;
        let splits = data.checked_splits(&*parts.splitter)?;
        let for_refit = data.under(&splits);
        let mut trials = SearchRun::new(parts, data, splits, options)?;
        parts.selection.iter().try_for_each(|selection| selection.check(&trials))?;
        let stop = match self.strategy.run(&mut trials) {
            // An enclosing run must not take a partial search's winner for the real one.
            Err(error) if error.kind() != ErrorKind::Stopped || data.is_stopped() => return Err(error),
            ended => ended.err(),
        };
        let (candidates, mut table) = trials.finish(stop)?;
        if let Some(selection) = &parts.selection {
            table = selection.apply(&candidates, table)?;
        }
        Ok((Tuned::new(candidates, table), for_refit))
    }

    /// A candidate's estimator, with the whole budget.
    fn build(&self, params: &P) -> E {
        (self.parts.build)(params, self.parts.budget.unwrap_or(0))
    }

    fn listed_estimators(&self) -> impl Iterator<Item = E> {
        self.parts.list.iter().flatten().flat_map(|list| list.iter()).map(|params| self.build(params))
    }
}

impl<X, Y, P, E, S> Estimator<X, Y> for Search<'_, X, Y, P, E, S>
where
    X: Rows,
    Y: Target,
    P: Debug + Send + Sync,
    E: Estimator<X, Y>,
    S: Strategy<P> + Sync,
{
    type Model = Tuned<P, E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        self.search_and_refit(train, RunOptions::refit_here)
    }

    fn name(&self) -> String {
        if self.parts.list.is_some() { "GridSearch" } else { "Search" }.into()
    }

    /// Each candidate is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        !self.parts.has_met_chance.load(Relaxed)
            && self.listed_estimators().all(|estimator| estimator.is_deterministic())
    }

    /// One search at a time, since each already runs as many fits as its candidates allow.
    fn max_concurrent_fits(&self) -> Option<usize> {
        self.listed_estimators().find_map(|estimator| estimator.max_concurrent_fits()).map(|_| 1)
    }
}
