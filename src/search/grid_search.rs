//! Trying every candidate, and refitting the best.

use std::fmt::Debug;
use std::sync::Arc;

use super::{Candidates, SearchTable, Tuned};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Estimator, fit_checked};
use crate::evaluate::{RunOptions, ScoreBoard, run_option_methods};
use crate::metrics::Scorer;
use crate::split::Splitter;

/// Cross-validates each candidate on the same splits, and refits the best on all the rows.
///
/// It is an estimator, so passing it to `cross_val_score` is nested cross-validation. A candidate
/// that fails is left unranked in the table; the search fails only if none is left.
#[derive(Clone)]
#[doc(alias = "GridSearchCV")]
pub struct GridSearch<P, F, S, M> {
    candidates: Result<Arc<Vec<P>>>,
    build: F,
    splitter: S,
    scorer: M,
    options: RunOptions,
}

impl<P, F, S, M> GridSearch<P, F, S, M> {
    /// A search over [`grid!`](crate::grid) or any iterator of settings. `build` makes a
    /// candidate's estimator.
    pub fn new<E>(candidates: impl Candidates<Params = P>, build: F, splitter: S, scorer: M) -> Self
    where
        F: Fn(&P) -> E,
    {
        let candidates = candidates.into_candidates().map(Arc::new);
        Self { candidates, build, splitter, scorer, options: RunOptions::default() }
    }

    run_option_methods!();

    fn estimators<E>(&self) -> impl Iterator<Item = E>
    where
        F: Fn(&P) -> E,
    {
        self.candidates.iter().flat_map(|candidates| candidates.iter()).map(&self.build)
    }
}

impl<X, Y, P, F, E, S, M> Estimator<X, Y> for GridSearch<P, F, S, M>
where
    X: Rows,
    Y: Target,
    P: Debug + Send + Sync,
    F: Fn(&P) -> E + Sync,
    E: Estimator<X, Y>,
    S: Splitter<X, Y>,
    M: Scorer<Y>,
{
    type Model = Tuned<P, E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let candidates = self.candidates.clone()?;
        let estimators: Vec<E> = self.estimators().collect();
        let everyone: Vec<usize> = (0..estimators.len()).collect();
        let mut board = ScoreBoard::new(train, train.checked_splits(&self.splitter)?, &[&self.scorer], everyone.len())?;
        board.run(&estimators, &everyone, 0..board.splits().len(), &self.options)?;

        let results =
            candidates.iter().enumerate().map(|(index, params)| (format!("{params:?}"), board.scores(index, 0)));
        let table = SearchTable::new(results.collect())?;
        drop(board);
        let model = fit_checked(&estimators[table.best_index()], train).map_err(|error| error.at("refit"))?;
        Ok(Tuned::new(candidates, table, model))
    }

    /// Each candidate is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.estimators().all(|estimator| estimator.is_deterministic())
    }

    /// One search at a time, since each already runs as many fits as its candidates allow.
    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimators().find_map(|estimator| estimator.max_concurrent_fits()).map(|_| 1)
    }
}
