//! Running a search: any rungs of halving, then the full stage, then the choice and the refit.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Range;

use super::build::Build;
use super::halving::{FEWEST_KEPT, Field};
use super::reports::Reports;
use super::saving::Saving;
use super::table::Standing;
use super::{Dropped, GridSearch, SearchTable, Tuned};
use crate::data::{Dataset, Rows, Target};
use crate::error::{ErrorKind, Result};
use crate::estimator::{Estimator, fit_checked};
use crate::evaluate::{Journal, ScoreBoard};
use crate::metrics::{Goal, Scorer};
use crate::random::digest_of;
use crate::run::{Identity, RunOptions};
use crate::split::{Splits, Splitter};

/// Scores these candidates on these splits of a board. It hides the estimators' type, so that
/// racing and halving are not compiled again for each.
type Fill<'a, X, Y> = Box<dyn Fn(&mut ScoreBoard<'a, X, Y>, &[usize], Range<usize>) -> Result<()> + 'a>;

/// The candidates at one budget, on one set of splits.
pub(super) struct Stage<'a, X, Y> {
    pub(super) board: ScoreBoard<'a, X, Y>,
    pub(super) goal: Goal,
    fill: Fill<'a, X, Y>,
    /// How many splits each candidate has been run on.
    progress: Vec<usize>,
}

impl<X: Rows, Y: Target> Stage<'_, X, Y> {
    /// Runs these candidates on the splits before `end` that they have not yet been run on.
    pub(super) fn run_until(&mut self, members: &[usize], end: usize) -> Result<()> {
        let mut by_start: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &member in members {
            by_start.entry(std::mem::replace(&mut self.progress[member], end)).or_default().push(member);
        }
        by_start.range(..end).try_for_each(|(&start, members)| (self.fill)(&mut self.board, members, start..end))
    }

    pub(super) fn has_failed(&self, member: usize) -> bool {
        self.board.failure(member).is_some()
    }

    fn standing(&self, member: usize, scorers: usize) -> Standing {
        let reported = || (1..scorers).map(|scorer| self.board.scores(member, scorer)).collect();
        let scored = |scores| Standing::Scored { scores, reported: reported() };
        let unscored = |_| self.board.failure(member).map_or(Standing::Unfinished, Standing::Failed);
        self.board.scores(member, 0).map_or_else(unscored, scored)
    }
}

impl<P, F, S, M, R, C> GridSearch<P, F, S, M, R, C> {
    /// Runs the search, and refits the winner on all of `train`. It is [`Estimator::fit`], repeated
    /// here so that the compiler can say why a search is not an estimator.
    ///
    /// # Errors
    /// As for [`fit_without_refit`](Self::fit_without_refit), and if the refit fails.
    pub fn fit<X: Rows, Y: Target, Fitted>(&self, train: &Dataset<X, Y>) -> Result<Tuned<P, Fitted>>
    where
        P: Debug,
        F: Build<P, Y, Estimator: Estimator<X, Y, Model = Fitted>>,
        S: Splitter<X, Y>,
        M: Scorer<Y>,
        R: Reports<Y>,
        C: Saving<X, Y>,
    {
        let (searched, train) = self.search(train)?;
        let winner = self.build.build(searched.best_params(), None);
        Ok(searched.with_model(fit_checked(&winner, &train).map_err(|error| error.at("refit"))?))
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
    pub fn fit_without_refit<X: Rows, Y: Target>(&self, data: &Dataset<X, Y>) -> Result<Tuned<P>>
    where
        P: Debug,
        F: Build<P, Y, Estimator: Estimator<X, Y>>,
        S: Splitter<X, Y>,
        M: Scorer<Y>,
        R: Reports<Y>,
        C: Saving<X, Y>,
    {
        self.search(data).map(|(searched, _)| searched)
    }

    /// Gives the result, with the data as the winner is to be refitted on it.
    fn search<X: Rows, Y: Target>(&self, data: &Dataset<X, Y>) -> Result<(Tuned<P>, Dataset<X, Y>)>
    where
        P: Debug,
        F: Build<P, Y, Estimator: Estimator<X, Y>>,
        S: Splitter<X, Y>,
        M: Scorer<Y>,
        R: Reports<Y>,
        C: Saving<X, Y>,
    {
        let candidates = self.candidates.clone()?;
        let splits = data.checked_splits(&self.splitter)?;
        let for_refit = data.under(&splits);
        let folds = splits.len();
        let mut scorers: Vec<&dyn Scorer<Y>> = vec![&self.scorer];
        self.reports.append_to(&mut scorers);
        self.racing.iter().try_for_each(|racing| racing.check(&self.scorer, folds))?;
        self.selection.iter().try_for_each(|selection| selection.check(&self.scorer, folds))?;

        let options = self.options.begin(data)?;
        let settings: Vec<String> = candidates.iter().map(|params| format!("{params:?}")).collect();
        let journal = match self.saving.checkpoint(data) {
            None => Journal::new(&settings),
            Some((path, fingerprint)) => {
                let scorers = digest_of(scorers.iter().map(|scorer| scorer.name()).collect::<Vec<_>>().join("\n"));
                let identity =
                    Identity { data: fingerprint, splits: splits.fingerprint(), scorers, candidates: &settings };
                Journal::with_checkpoint(path, &identity, data, &options)?
            }
        };
        let new_stage = |splits, scorers, budget| self.stage(data, splits, scorers, budget, &journal, &options);

        let mut field = Field::new(candidates.len());
        for rung in self.build.rungs(data, &splits)? {
            if field.running.len() > FEWEST_KEPT {
                field.climb(&rung, &mut new_stage(rung.splits.clone(), &scorers[..1], rung.budget)?)?;
            }
        }
        let mut stage = new_stage(splits, &scorers, None)?;
        let outrun = match &self.racing {
            Some(racing) => racing.run(&mut stage, &field.running),
            None => stage.run_until(&field.running, folds).map(|()| Vec::new()),
        };
        let outrun = match outrun.and_then(|outrun| field.replace_failures(&mut stage).map(|()| outrun)) {
            Ok(outrun) => outrun,
            // An enclosing run must not take a partial search's winner for the real one.
            Err(error) if error.kind() != ErrorKind::Stopped || data.is_stopped() => return Err(error),
            Err(error) if (0..candidates.len()).all(|member| stage.board.scores(member, 0).is_err()) => {
                return Err(error);
            }
            Err(_) => Vec::new(),
        };

        let mut dropped: BTreeMap<usize, Dropped> = field.reserves.into_iter().chain(outrun).collect();
        let result = |(index, settings): (usize, String)| {
            let standing = dropped.remove(&index).map(Standing::Dropped);
            (settings, standing.unwrap_or_else(|| stage.standing(index, scorers.len())))
        };
        let reported_names = scorers[1..].iter().map(|scorer| scorer.name()).collect();
        let mut table = SearchTable::new(settings.into_iter().enumerate().map(result).collect(), reported_names)?;
        if let Some(selection) = &self.selection {
            table = selection.apply(&candidates, table)?;
        }
        Ok((Tuned::new(candidates, table), for_refit))
    }

    /// Every board of a search is made here, one stage after another.
    fn stage<'a, X: Rows, Y: Target>(
        &'a self,
        data: &'a Dataset<X, Y>,
        splits: Splits,
        scorers: &[&'a dyn Scorer<Y>],
        budget: Option<usize>,
        journal: &'a Journal,
        options: &'a RunOptions,
    ) -> Result<Stage<'a, X, Y>>
    where
        F: Build<P, Y, Estimator: Estimator<X, Y> + 'a>,
    {
        let estimators: Vec<_> = self.estimators(budget).collect();
        Ok(Stage {
            board: ScoreBoard::new(data, splits, scorers, estimators.len())?
                .in_search(journal, self.build.budget(budget)),
            goal: scorers[0].goal(),
            progress: vec![0; estimators.len()],
            fill: Box::new(move |board, members, splits| board.run(&estimators, members, splits, options)),
        })
    }

    fn estimators<Y>(&self, budget: Option<usize>) -> impl Iterator<Item = F::Estimator>
    where
        F: Build<P, Y>,
    {
        let candidates = self.candidates.iter().flat_map(|candidates| candidates.iter());
        candidates.map(move |params| self.build.build(params, budget))
    }
}

impl<X, Y, P, F, S, M, R, C> Estimator<X, Y> for GridSearch<P, F, S, M, R, C>
where
    X: Rows,
    Y: Target,
    P: Debug + Send + Sync,
    F: Build<P, Y, Estimator: Estimator<X, Y>>,
    S: Splitter<X, Y>,
    M: Scorer<Y>,
    R: Reports<Y>,
    C: Saving<X, Y>,
{
    type Model = Tuned<P, <F::Estimator as Estimator<X, Y>>::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        Self::fit(self, train)
    }

    /// Each candidate is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.estimators(None).all(|estimator| estimator.is_deterministic())
    }

    /// One search at a time, since each already runs as many fits as its candidates allow.
    fn max_concurrent_fits(&self) -> Option<usize> {
        self.estimators(None).find_map(|estimator| estimator.max_concurrent_fits()).map(|_| 1)
    }
}
