//! How a leaderboard's entries did.

use std::sync::Arc;
use std::time::Duration;

use super::{Entry, Leaderboard};
use crate::compose::ensemble::DEFAULT_ROUNDS;
use crate::compose::{Combinable, EnsembleModel};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Error, Result, error};
use crate::estimator::BoxedModel;
use crate::estimator::tools::fit_checked;
use crate::evaluate::{HeldOut, Scores};
use crate::inference::{ConfidenceInterval, compare};
use crate::metrics::Scorer;
use crate::search::ranked;

/// The chance that an interval misses.
const RISK: f64 = 0.05;

/// What [`Leaderboard::run`] finds. It prints as a table, best first.
pub struct Standings<'a, X, Y> {
    /// Best first, and the failed last. The first has a rank.
    rows: Vec<LeaderboardRow<Y>>,
    /// One for each row.
    entries: Vec<Arc<Entry<X, Y>>>,
    pub(super) scorers: Vec<Arc<dyn Scorer<Y> + 'a>>,
    pub(crate) data: Dataset<X, Y>,
}

/// One entry's result, in [`Standings`].
#[derive(Debug, Clone)]
pub struct LeaderboardRow<Y> {
    name: String,
    is_baseline: bool,
    rank: Option<usize>,
    held_out: Result<HeldOut<Y>>,
    scores: Result<Scores>,
    reported: Vec<Result<Scores>>,
    difference: Result<ConfidenceInterval>,
}

impl<Y> LeaderboardRow<Y> {
    /// The name that it was added under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is the model that ignores the features.
    pub fn is_baseline(&self) -> bool {
        self.is_baseline
    }

    /// 1 for the best mean. Tied entries share a rank, and one that failed has none.
    pub fn rank(&self) -> Option<usize> {
        self.rank
    }

    /// Its scores by the scorer that ranks.
    ///
    /// # Errors
    /// If it failed.
    pub fn scores(&self) -> Result<&Scores> {
        self.scores.as_ref().map_err(Error::clone)
    }

    /// Its scores by each scorer given to [`also_report`](Leaderboard::also_report), or why there are none.
    pub fn reported(&self) -> &[Result<Scores>] {
        &self.reported
    }

    /// Its held-out predictions, for any other metric or picture.
    ///
    /// # Errors
    /// If a fit failed.
    pub fn held_out(&self) -> Result<&HeldOut<Y>> {
        self.held_out.as_ref().map_err(Error::clone)
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&Error> {
        self.scores.as_ref().err()
    }

    /// Its score less the best one's, with a 95% interval from [`compare`].
    ///
    /// The best was picked for its score, and any rival might have been, so the interval is widened by Bonferroni's
    /// rule for their number: its own [`level`](ConfidenceInterval::level) is higher.
    ///
    /// # Errors
    /// If it failed or is the best, or the scores allow no interval, as on one split or where they are pooled.
    pub fn difference(&self) -> Result<&ConfidenceInterval> {
        self.difference.as_ref().map_err(Error::clone)
    }

    /// Whether the data cannot tell it from the best: it has rank 1, or its interval holds 0. `None` without either.
    pub fn may_be_best(&self) -> Option<bool> {
        if self.rank == Some(1) { Some(true) } else { self.difference.as_ref().ok().map(|it| it.contains(0.0)) }
    }
}

impl<Y: Target> LeaderboardRow<Y> {
    /// The time that all its folds took to fit and predict, with an even share of work that served several entries.
    pub fn time(&self) -> Option<Duration> {
        self.held_out.as_ref().ok().map(|held_out| held_out.fit_times().iter().sum())
    }
}

impl<'a, X: Rows, Y: Target> Standings<'a, X, Y> {
    pub(super) fn new(
        board: &Leaderboard<'a, X, Y>,
        data: &Dataset<X, Y>,
        all: Vec<Result<HeldOut<Y>>>,
    ) -> Result<Self> {
        let Leaderboard { entries, scorers, .. } = board;
        let row = |(index, held_out): (usize, Result<HeldOut<Y>>)| {
            let score =
                |scorer: &Arc<dyn Scorer<Y> + 'a>| held_out.as_ref().map_err(Error::clone)?.fold_scores(&**scorer);
            let (scores, reported) = (score(&scorers[0]), scorers[1..].iter().map(score).collect());
            let difference = Err(error!(Undefined, "this is the best model, so it has no difference from it"));
            let (name, is_baseline) = (entries[index].name.clone(), index + 1 == entries.len());
            LeaderboardRow { name, is_baseline, rank: None, held_out, scores, reported, difference }
        };
        let mut rows: Vec<_> = all.into_iter().enumerate().map(row).collect();
        let scored =
            rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.scores.as_ref().ok()?.values())));
        let ranks = ranked(scored, scorers[0].goal());
        let best = ranks.first().map_or(0, |&(index, _)| index);
        let nothing_scored =
            |error: Error| error.at(format!("no model could be scored; with {:?}", entries[best].name));
        let best_scores = rows[best].scores.clone().map_err(nothing_scored)?;

        let level = 1.0 - RISK / (ranks.len() - 1).max(1) as f64;
        ranks.iter().for_each(|&(index, rank)| rows[index].rank = Some(rank));
        for (_, row) in rows.iter_mut().enumerate().filter(|&(index, _)| index != best) {
            row.difference = row.scores().and_then(|scores| compare(scores, &best_scores)?.interval(level));
        }
        let mut placed: Vec<_> = rows.into_iter().zip(entries.iter().cloned()).collect();
        placed.sort_by_key(|(row, _)| row.rank.unwrap_or(usize::MAX));
        let (rows, entries) = placed.into_iter().unzip();
        Ok(Self { rows, entries, scorers: scorers.clone(), data: data.clone() })
    }

    /// Refits the best entry on all the rows. That may be the baseline.
    ///
    /// # Errors
    /// If every model that was added failed, or the refit does.
    pub fn fit_best(&self) -> Result<BoxedModel<X, Y>> {
        self.ensure_any_scored()?;
        let train = self.data.under(self.best().held_out()?.splits());
        fit_checked(&self.entries[0].estimator, &train)
            .map_err(|error| error.at(format!("refit of {:?}", self.best().name)))
    }

    /// The [`Ensemble`](crate::compose::Ensemble) of the entries that have a rank, the baseline too. Its weights come
    /// from the predictions that are at hand, so the only new fits are the refits of those that get weight.
    ///
    /// # Errors
    /// As for [`fit_best`](Self::fit_best).
    pub fn ensemble<Kind>(&self) -> Result<EnsembleModel<BoxedModel<X, Y>, Y, Kind>>
    where
        Y: Combinable<Kind>,
    {
        self.ensure_any_scored()?;
        let scored = self.rows.iter().zip(&self.entries).filter(|(row, _)| row.rank.is_some());
        let members = scored.map(|(row, entry)| Ok((row.name.clone(), &entry.estimator, row.held_out()?)));
        EnsembleModel::fit(&members.collect::<Result<Vec<_>>>()?, &self.data, &*self.scorers[0], DEFAULT_ROUNDS)
    }

    /// The baseline must not stand in for models that never ran.
    fn ensure_any_scored(&self) -> Result<()> {
        let first = self.rows.iter().find(|row| !row.is_baseline).expect("a model was added");
        first.scores().map(drop).map_err(|error| error.at(format!("every model failed; with {:?}", first.name)))
    }
}

impl<X, Y> Standings<'_, X, Y> {
    /// One row an entry: the best first, and those that failed last. Of tied ones, the first added comes first.
    pub fn rows(&self) -> &[LeaderboardRow<Y>] {
        &self.rows
    }

    /// The first row.
    pub fn best(&self) -> &LeaderboardRow<Y> {
        &self.rows[0]
    }

    /// The row of this name.
    pub fn row(&self, name: &str) -> Option<&LeaderboardRow<Y>> {
        self.rows.iter().find(|row| row.name == name)
    }
}
