//! The contract between a search and the strategy that drives it.

use super::ranking::{p_value, ranked};
use crate::error::{Error, Result};
use crate::metrics::Goal;

/// Decides which candidates a search scores, and on how many folds.
///
/// The search does the rest: shared work, threads, observers, stopping, checkpoints, ranks, the table and
/// the refit. The winner is the best of those that were scored on every fold, and not dismissed. To be resumed or spread over
/// ranks, a strategy must decide from the scores and the [seed](Trials::seed) alone.
///
/// ```
/// use foldwise::prelude::*;
/// use foldwise::search::{Search, Strategy, Trials};
///
/// /// Doubles `k` until the score gets worse.
/// struct Doubling;
///
/// impl Strategy<usize> for Doubling {
///     fn run(&self, trials: &mut dyn Trials<usize>) -> Result<()> {
///         let mut best = f64::NEG_INFINITY;
///         for k in (0..).map(|power| 1 << power) {
///             let id = trials.add(k)?;
///             trials.score(&[id], trials.folds())?;
///             match trials.merit(id) {
///                 Some(merit) if merit > best => best = merit,
///                 _ => break,
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let search = Search::with_strategy(Doubling, |&k| KnnRegressor::new(k), KFold::new(5), Rmse);
/// assert!(*search.fit(&foldwise::datasets::diabetes())?.best_params() > 2);
/// # Ok::<(), foldwise::Error>(())
/// ```
pub trait Strategy<P> {
    /// Runs the trials.
    ///
    /// # Errors
    /// If a setting is invalid. Pass on every error of `trials`: one of them says that the search was stopped.
    fn run(&self, trials: &mut dyn Trials<P>) -> Result<()>;
}

/// A search in progress, as its [`Strategy`] sees it. A candidate's id is its index in
/// [`candidates`](Self::candidates).
pub trait Trials<P> {
    /// The candidates so far.
    fn candidates(&self) -> &[P];

    /// Enters a candidate, and gives its id.
    ///
    /// # Errors
    /// If the search was given a list, or has a checkpoint and a candidate that prints the same.
    fn add(&mut self, candidate: P) -> Result<usize>;

    /// Scores these candidates, together, on those of the first `folds` folds that they lack. Where the
    /// splits go forward in time the latest come first, as they are the most like the final fit.
    ///
    /// # Errors
    /// If an id is unknown, or the search is stopped or cannot go on. A candidate's
    /// [`failure`](Self::failure) is no error.
    fn score(&mut self, ids: &[usize], folds: usize) -> Result<()>;

    /// A candidate's scores so far, in the order that the folds are taken.
    fn values(&self, id: usize) -> Vec<f64>;

    /// Why a candidate has failed, if it has.
    fn failure(&self, id: usize) -> Option<Error>;

    /// Gives up on a candidate, until it is scored again. The table says how far it got.
    fn dismiss(&mut self, id: usize);

    /// Says how many more candidates will be added, at most, so that the progress shown is of the whole search.
    ///
    /// # Errors
    /// If that is more than a search can hold.
    fn expect(&mut self, candidates: usize) -> Result<()>;

    /// Has what follows use this share, above 0 and at most 1, of each training side, or of the budget
    /// if the search has one. Scores and failures are then those at that share. A search starts at 1, and
    /// must end there.
    ///
    /// It gives `false`, and changes nothing, if a share below 1 would be too small to judge by, or no
    /// different from the whole or from the present one.
    ///
    /// # Errors
    /// If the share is out of range, or the smaller splits cannot be made.
    fn use_share(&mut self, share: f64) -> Result<bool>;

    /// How many scores a candidate has in full: one a fold, or one a repeat if they are pooled.
    fn folds(&self) -> usize;

    /// Whether each score comes from several folds together, so that their spread is no standard error.
    fn is_pooled(&self) -> bool;

    /// Which way a score is better.
    fn goal(&self) -> Goal;

    /// The [seed](crate::Dataset::seed) of the data that is searched on.
    fn seed(&self) -> u64;

    /// The mean of a candidate's scores so far, negated if need be so that higher is better. `None` if it
    /// has none, or has failed.
    fn merit(&self, id: usize) -> Option<f64> {
        let values = self.values(id);
        (!values.is_empty() && self.failure(id).is_none()).then(|| self.goal().merit(crate::stats::mean(&values)))
    }

    /// Those of these candidates that have a [`merit`](Self::merit), best first, each as its id and its rank
    /// from 1. As in the table, means that differ only by rounding share a rank, and the lower id comes first.
    fn ranks(&self, ids: &[usize]) -> Vec<(usize, usize)> {
        let running = ids.iter().filter(|&&id| self.failure(id).is_none()).map(|&id| (id, self.values(id)));
        ranked(running.filter(|(_, values)| !values.is_empty()), self.goal())
    }

    /// A one-sided paired t-test on the folds that both have: a small value says that the candidate is worse
    /// than its `rival`. It is 1 if it is not behind, or they share fewer than two folds. If the differences
    /// are all equal, it is the sign test's.
    ///
    /// It ignores the overlap of the training sets, so it is a screen and not evidence to report.
    fn p_value(&self, id: usize, rival: usize) -> f64 {
        p_value(&self.values(id), &self.values(rival), self.goal())
    }
}
