//! Nested cross-validation that shows what each outer fold chose.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::sync::Arc;

use super::{Search, Strategy, Tuned};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::{Estimator, fit_checked};
use crate::evaluate::{FoldScorer, Scores};
use crate::metrics::Scorer;
use crate::order::listed;
use crate::run::{Local, Message, RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::text::{TextTable, number, number_or_dash, with_short_numbers};

/// Runs the whole search on each outer training side, and scores its winner on the test side.
///
/// The scores are those of `cross_val_score(&search, ..)`. This adds
/// each fold's winner, so that you can see whether the choice is stable.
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
/// If the data cannot be split as asked, a search fails or a score is
/// undefined.
pub fn nested_cross_validate<X: Rows, Y: Target, P, E, S>(
    search: &Search<'_, X, Y, P, E, S>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<NestedScores<P>>
where
    P: Debug + Send + Sync,
    E: Estimator<X, Y>,
    S: Strategy<P> + Sync,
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
    pub fn run<X: Rows, Y: Target, P, E, S>(
        &self,
        search: &Search<'_, X, Y, P, E, S>,
        data: &Dataset<X, Y>,
    ) -> Result<NestedScores<P>>
    where
        Outer: Splitter<X, Y>,
        Metric: Scorer<Y>,
        P: Debug + Send + Sync,
        E: Estimator<X, Y>,
        S: Strategy<P> + Sync,
    {
        if let Some(list) = search.parts.list.clone().transpose()? {
            let (scores, inner_means, winners) = self.outer_folds(search, data, |tuned| tuned.table().best_index())?;
            return Ok(NestedScores { scores, inner_means, winners, candidates: list });
        }
        // Each outer fold has candidates of its own, and those that print alike count as one.
        let (scores, inner_means, found) = self.outer_folds(search, data, |tuned| Local(tuned.into_best_params()))?;
        let (mut candidates, mut known) = (Vec::new(), BTreeMap::new());
        let mut index_of = |winner: P| {
            *known.entry(format!("{winner:?}")).or_insert_with(|| {
                candidates.push(winner);
                candidates.len() - 1
            })
        };
        let winners = found.into_iter().filter_map(|Local(winner)| winner).map(&mut index_of).collect();
        Ok(NestedScores { scores, inner_means, winners, candidates: Arc::new(candidates) })
    }

    /// The outer scores, each winner's inner mean, and what `winner` keeps of each search.
    fn outer_folds<X: Rows, Y: Target, P, Fitted, T: Message>(
        &self,
        search: &impl Estimator<X, Y, Model = Tuned<P, Fitted>>,
        data: &Dataset<X, Y>,
        winner: fn(Tuned<P, Fitted>) -> T,
    ) -> Result<(Scores, Vec<f64>, Vec<T>)>
    where
        Outer: Splitter<X, Y>,
        Metric: Scorer<Y>,
        Tuned<P, Fitted>: crate::estimator::Model<X, Y>,
    {
        let outer = FoldScorer::new(data, data.checked_splits(&self.splitter)?, &self.scorer);
        let (mut scores, found) =
            outer.run(&self.options, data, search.max_concurrent_fits(), &|_, train, test, score| {
                let tuned = fit_checked(search, train)?;
                score(&tuned, test)?;
                Ok((tuned.best_scores().mean(), winner(tuned)))
            })?;
        let (inner_means, winners) = found.into_iter().unzip();
        Ok((scores.remove(0), inner_means, winners))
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
        listed(self.winners.len(), &|fold| &self.candidates[self.winners[fold]])
    }

    /// The mean inner score with which each outer fold's winner won, by the search's own scorer.
    pub fn inner_means(&self) -> &[f64] {
        &self.inner_means
    }

    /// Each candidate that won, with its number of outer folds, most first.
    pub fn wins(&self) -> Vec<(&P, usize)> {
        let wins = commonest_first(&self.winners);
        listed(wins.len(), &|place| (&self.candidates[wins[place].0], wins[place].1))
    }

    /// An outer fold's score, unless it is pooled with others.
    pub(crate) fn outer_value(&self, fold: usize) -> Option<f64> {
        let index = self.scores.folds().binary_search_by_key(&(fold, fold + 1), |span| (span.start, span.end));
        index.ok().map(|index| self.scores.values()[index])
    }
}

/// Each of the values, with its count.
fn commonest_first(values: &[usize]) -> Vec<(usize, usize)> {
    let mut counts = BTreeMap::new();
    values.iter().for_each(|&value| *counts.entry(value).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

impl<P: Debug> fmt::Display for NestedScores<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outer = format!("outer {}", self.scores.title());
        let mut table = TextTable::new(["fold", "winner", "inner score", &outer], &[1]);
        for (fold, winner) in self.winners().into_iter().enumerate() {
            let outer = number_or_dash(self.outer_value(fold));
            let inner = number(self.inner_means[fold]);
            table.push([(fold + 1).to_string(), with_short_numbers(&format!("{winner:?}")), inner, outer]);
        }
        let (favourite, wins) = self.wins()[0];
        let favourite = with_short_numbers(&format!("{favourite:?}"));
        fmt::Display::fmt(&table, f)?;
        write!(f, "\n{}; {favourite} won {wins} of {}", self.scores, self.winners.len())
    }
}
