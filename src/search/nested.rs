//! Nested cross-validation that shows what each outer fold chose.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::sync::Arc;

use super::{GridSearch, Tuned};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Estimator, Model, fit_checked};
use crate::evaluate::{FoldScorer, Scores, score_on};
use crate::metrics::Scorer;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::text::{TextTable, number, with_short_numbers};

/// Runs the whole search on each outer training side, and scores its winner on the test side.
///
/// The scores are those of `cross_val_score(&search, ..)`, which also takes a pooled scorer. This
/// adds each fold's winner, so that you can see whether the choice is stable.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new([1, 15], |&k| KnnRegressor::new(k), KFold::new(4), Rmse);
/// let nested = nested_cross_validate(&search, &foldwise::datasets::diabetes(), KFold::new(5), Rmse)?;
/// assert_eq!(nested.wins(), [(&15, 5)]);
/// println!("{nested}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the outer scorer is pooled, the data cannot be split as asked, a search fails or a score is
/// undefined.
pub fn nested_cross_validate<X: Rows, Y: Target, P, F, S, M, R, C, Winner: Model<X, Y>>(
    search: &GridSearch<P, F, S, M, R, C>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<NestedScores<P>>
where
    GridSearch<P, F, S, M, R, C>: Estimator<X, Y, Model = Tuned<P, Winner>>,
{
    NestedCrossValidation::new(splitter, scorer).run(search, data)
}

/// [`nested_cross_validate`] with options.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new([0.1, 10.0], |&alpha| Ridge::new(alpha), KFold::new(4), Mse);
/// let nested = NestedCrossValidation::new(KFold::new(3), R2).jobs(1).run(&search, &foldwise::datasets::diabetes())?;
/// assert_eq!(nested.winners().len(), 3);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct NestedCrossValidation<Outer, Metric> {
    splitter: Outer,
    scorer: Metric,
    options: RunOptions,
}

impl<Outer, Metric> NestedCrossValidation<Outer, Metric> {
    /// With these outer splits, and this scorer for their test sides.
    pub fn new(splitter: Outer, scorer: Metric) -> Self {
        Self { splitter, scorer, options: RunOptions::default() }
    }

    run_option_methods!();

    /// As [`nested_cross_validate`].
    ///
    /// # Errors
    /// The same.
    pub fn run<X: Rows, Y: Target, P, F, S, M, R, C, Winner: Model<X, Y>>(
        &self,
        search: &GridSearch<P, F, S, M, R, C>,
        data: &Dataset<X, Y>,
    ) -> Result<NestedScores<P>>
    where
        Outer: Splitter<X, Y>,
        Metric: Scorer<Y>,
        GridSearch<P, F, S, M, R, C>: Estimator<X, Y, Model = Tuned<P, Winner>>,
    {
        let candidates = search.candidates.clone()?;
        let scorer = &self.scorer;
        let outer = FoldScorer::new(data, data.checked_splits(&self.splitter)?, scorer, "`nested_cross_validate`")?;
        let by_split =
            self.options.run_splits(data, outer.splits(), search.max_concurrent_fits(), &|train, test| {
                let tuned = fit_checked(search, train)?;
                Ok(vec![score_on(&tuned, test, scorer)?, tuned.best_scores().mean(), tuned.table().best_index() as f64])
            })?;
        Ok(NestedScores {
            scores: outer.scores(&by_split, 0),
            inner_means: by_split.iter().map(|numbers| numbers[1]).collect(),
            winners: by_split.iter().map(|numbers| numbers[2] as usize).collect(),
            candidates,
        })
    }
}

/// What [`nested_cross_validate`] finds. It prints as a table with one row an outer fold.
#[derive(Debug, Clone, PartialEq)]
pub struct NestedScores<P> {
    pub(super) scores: Scores,
    pub(super) inner_means: Vec<f64>,
    pub(super) winners: Vec<usize>,
    pub(super) candidates: Arc<Vec<P>>,
}

impl<P> NestedScores<P> {
    /// The outer folds' scores: an honest estimate for the search as a whole.
    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    /// Each outer fold's winner.
    pub fn winners(&self) -> Vec<&P> {
        self.winners.iter().map(|&winner| &self.candidates[winner]).collect()
    }

    /// The mean inner score with which each outer fold's winner won, by the search's own scorer.
    pub fn inner_means(&self) -> &[f64] {
        &self.inner_means
    }

    /// Each candidate that won, with its number of outer folds, most first.
    pub fn wins(&self) -> Vec<(&P, usize)> {
        let mut counts = BTreeMap::new();
        self.winners.iter().for_each(|&winner| *counts.entry(winner).or_insert(0) += 1);
        let mut wins: Vec<_> = counts.into_iter().map(|(winner, count)| (&self.candidates[winner], count)).collect();
        wins.sort_by_key(|&(_, count)| Reverse(count));
        wins
    }
}

impl<P: Debug> fmt::Display for NestedScores<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outer = format!("outer {}", self.scores.title());
        let mut table = TextTable::new(["fold", "winner", "inner score", &outer], &[1]);
        for (fold, winner) in self.winners().into_iter().enumerate() {
            let [inner, outer] = [self.inner_means[fold], self.scores.values()[fold]].map(number);
            table.push([(fold + 1).to_string(), with_short_numbers(&format!("{winner:?}")), inner, outer]);
        }
        let (favourite, wins) = self.wins()[0];
        let favourite = with_short_numbers(&format!("{favourite:?}"));
        write!(f, "{table}\n{}; {favourite} won {wins} of {}", self.scores, self.winners.len())
    }
}
