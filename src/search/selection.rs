//! Rules that choose a winner other than the best mean.

use std::cmp::Ordering;
use std::sync::Arc;

use super::SearchTable;
use super::ranking::rounding;
use crate::error::{Result, ensure, error};
use crate::evaluate::Scores;
use crate::metrics::{Pooling, Scorer};
use crate::text::counted;

/// A candidate that was scored on every fold, as [`select_with`](crate::GridSearch::select_with)
/// shows it to a rule.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finalist<'a, P> {
    /// Its index among all the candidates.
    pub index: usize,
    /// Its settings.
    pub params: &'a P,
    /// Its scores by the scorer that ranks.
    pub scores: &'a Scores,
    /// As [`SearchRow::reported`](crate::search::SearchRow::reported).
    pub reported: &'a [Result<Scores>],
}

/// Takes the finalists, best first, and gives the winner's position among them.
type Rule<P> = dyn Fn(&[Finalist<'_, P>]) -> Result<usize> + Send + Sync;

pub(super) struct Selection<P> {
    rule: Arc<Rule<P>>,
    needs_standard_error: bool,
}

impl<P> Selection<P> {
    pub(super) fn custom(rule: impl Fn(&[Finalist<'_, P>]) -> Option<usize> + Send + Sync + 'static) -> Self {
        let refused = || error!(InvalidSetting, "the selection rule accepts no candidate; relax it, or add candidates");
        Self { rule: Arc::new(move |finalists| rule(finalists).ok_or_else(refused)), needs_standard_error: false }
    }

    /// `complexities` has one value for each candidate.
    pub(super) fn one_standard_error<C: PartialOrd + Send + Sync + 'static>(complexities: Vec<C>) -> Self {
        Self {
            rule: Arc::new(move |finalists| simplest_near_best(finalists, &complexities)),
            needs_standard_error: true,
        }
    }

    pub(super) fn check<Y>(&self, scorer: &dyn Scorer<Y>, folds: usize) -> Result<()> {
        if self.needs_standard_error { ensure_spread("the one-standard-error rule", scorer, folds, 2) } else { Ok(()) }
    }

    pub(super) fn apply(&self, candidates: &[P], table: SearchTable) -> Result<SearchTable> {
        let rows = table.rows();
        let finalist = |(index, params): (usize, _)| {
            let row = &rows[index];
            Some(Finalist { index, params, scores: row.full_scores()?, reported: row.reported() })
        };
        let mut finalists: Vec<_> = candidates.iter().enumerate().filter_map(finalist).collect();
        finalists.sort_by_key(|finalist| rows[finalist.index].rank());
        let position = (self.rule)(&finalists)?;
        ensure!(
            position < finalists.len(),
            InvalidOutput,
            "the selection rule chose position {position} of {}; return a position in the slice that it is given",
            counted(finalists.len(), "finalist")
        );
        let winner = finalists[position].index;
        table.with_winner(winner)
    }
}

impl<P> Clone for Selection<P> {
    fn clone(&self) -> Self {
        Self { rule: self.rule.clone(), needs_standard_error: self.needs_standard_error }
    }
}

fn simplest_near_best<P, C: PartialOrd>(finalists: &[Finalist<'_, P>], complexities: &[C]) -> Result<usize> {
    let best = finalists[0].scores;
    let standard_error = best.std().unwrap_or(0.0) / (best.values().len() as f64).sqrt();
    let floor = best.goal().merit(best.mean()) - standard_error - rounding(best.values());
    let mut simplest = 0;
    for (position, finalist) in finalists.iter().enumerate() {
        if best.goal().merit(finalist.scores.mean()) < floor {
            continue;
        }
        let this = finalist.index;
        match complexities[this].partial_cmp(&complexities[finalists[simplest].index]) {
            Some(Ordering::Less) => simplest = position,
            Some(_) => {}
            None => {
                return Err(error!(
                    InvalidSetting,
                    "the complexity of candidate {this} cannot be put in order; return a value that is never NaN"
                ));
            }
        }
    }
    Ok(simplest)
}

/// Refuses a scorer or a number of folds from which `method` can get no standard error.
pub(super) fn ensure_spread<Y>(method: &str, scorer: &dyn Scorer<Y>, folds: usize, fewest: usize) -> Result<()> {
    ensure!(
        scorer.pooling() != Pooling::Always,
        Unsupported,
        "{method} needs a score for each fold, but {} gives one a repeat, whose spread is no standard error; pass \
         the metric without `Pooled`",
        scorer.name()
    );
    ensure!(
        folds >= fewest,
        InvalidSetting,
        "{method} needs at least {fewest} folds, but the splitter gives {folds}; use more folds, or repeats"
    );
    Ok(())
}
