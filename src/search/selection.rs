//! Rules that choose a winner other than the best mean.

use std::cmp::Ordering;
use std::sync::Arc;

use super::ranking::rounding;
use super::{SearchTable, Trials};
use crate::error::{Result, ensure, error};
use crate::evaluate::Scores;
use crate::order::{listed, order_of};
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
type Rule<'a, P> = dyn Fn(&[Finalist<'_, P>]) -> Result<usize> + Send + Sync + 'a;

pub(super) struct Selection<'a, P> {
    rule: Arc<Rule<'a, P>>,
    needs_standard_error: bool,
}

impl<'a, P> Selection<'a, P> {
    pub(super) fn custom(rule: impl Fn(&[Finalist<'_, P>]) -> Option<usize> + Send + Sync + 'a) -> Self {
        let refused = || error!(InvalidSetting, "the selection rule accepts no candidate; relax it, or add candidates");
        Self { rule: Arc::new(move |finalists| rule(finalists).ok_or_else(refused)), needs_standard_error: false }
    }

    pub(super) fn one_standard_error<K: PartialOrd>(complexity: impl Fn(&P) -> K + Send + Sync + 'a) -> Self {
        Self { rule: Arc::new(move |finalists| simplest_near_best(finalists, &complexity)), needs_standard_error: true }
    }

    pub(super) fn check(&self, trials: &dyn Trials<P>) -> Result<()> {
        if !self.needs_standard_error {
            return Ok(());
        }
        ensure!(
            !trials.is_pooled(),
            Unsupported,
            "the one-standard-error rule needs a score for each fold, but these are pooled, and the spread of repeats \
             is no standard error; pass the metric without `Pooled`, on folds large enough for it"
        );
        let folds = trials.folds();
        ensure!(
            folds >= 2,
            InvalidSetting,
            "the one-standard-error rule needs at least 2 folds, but the splitter gives {folds}; use more folds, or \
             repeats"
        );
        Ok(())
    }

    pub(super) fn apply(&self, candidates: &[P], table: SearchTable) -> Result<SearchTable> {
        let scored = fully_scored(&table);
        let finalists = listed(scored.len(), &|place| {
            let (index, scores) = scored[place];
            Finalist { index, params: &candidates[index], scores, reported: table.rows()[index].reported() }
        });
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

/// Those candidates' indices and scores, best first.
fn fully_scored(table: &SearchTable) -> Vec<(usize, &Scores)> {
    let rows = table.rows();
    let by_rank = order_of(rows.len(), &|a, b| rows[a].rank().cmp(&rows[b].rank()));
    by_rank.into_iter().filter_map(|index| Some((index, rows[index].full_scores()?))).collect()
}

impl<P> Clone for Selection<'_, P> {
    fn clone(&self) -> Self {
        Self { rule: self.rule.clone(), needs_standard_error: self.needs_standard_error }
    }
}

fn simplest_near_best<P, K: PartialOrd>(finalists: &[Finalist<'_, P>], complexity: impl Fn(&P) -> K) -> Result<usize> {
    let best = finalists[0].scores;
    // Repeats test the same rows again, so they count as no more folds than would test each row once.
    let most_folds = if best.repeats() > 1 { 1.0 + 1.0 / best.test_to_train() } else { f64::INFINITY };
    let standard_error = best.std().unwrap_or(0.0) / most_folds.min(best.values().len() as f64).sqrt();
    let floor = best.goal().merit(best.mean()) - standard_error - rounding(best.values());
    let mut simplest = 0;
    for (position, finalist) in finalists.iter().enumerate() {
        if best.goal().merit(finalist.scores.mean()) < floor {
            continue;
        }
        let this = finalist.index;
        match complexity(finalist.params).partial_cmp(&complexity(finalists[simplest].params)) {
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
