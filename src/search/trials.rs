//! The trials of one search: its ledger, with the candidates and estimators that have types.

use std::fmt::Debug;
use std::sync::Arc;

use super::candidates::ensure_few_enough;
use super::ledger::{Ledger, Workshop};
use super::settings::Parts;
use super::{SearchTable, Trials};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Error, Result, error};
use crate::estimator::{AnyMemory, Entrants, Estimator, Folds, Likeness};
use crate::evaluate::{Estimators, Fits, Gathered, Marker, SearchLog, TrialScores};
use crate::metrics::{Goal, Scorer};
use crate::order::listed;
use crate::run::RunOptions;
use crate::split::Splits;

pub(super) struct SearchRun<'a, X, Y, P, E> {
    ledger: Ledger<'a>,
    builder: Builder<'a, X, Y, P, E>,
}

struct Builder<'a, X, Y, P, E> {
    parts: &'a Parts<'a, X, Y, P, E>,
    data: &'a Dataset<X, Y>,
    candidates: Arc<Vec<P>>,
    stages: Vec<Stage<'a, X, Y, E>>,
}

struct Stage<'a, X, Y, E> {
    marker: Marker<'a, Y>,
    /// By candidate, and built when first scored.
    estimators: Vec<Option<E>>,
    /// What passes keep for later ones.
    memory: AnyMemory<'a, E, X, Y>,
}

impl<X, Y, E> Stage<'_, X, Y, E> {
    fn estimator(&self, id: usize) -> Option<&E> {
        self.estimators.get(id)?.as_ref()
    }
}

impl<'a, X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>> SearchRun<'a, X, Y, P, E> {
    pub(super) fn new(
        parts: &'a Parts<'a, X, Y, P, E>,
        data: &'a Dataset<X, Y>,
        splits: Splits,
        options: &'a RunOptions,
    ) -> Result<Self> {
        let candidates = parts.list.clone().transpose()?.unwrap_or_default();
        let mut builder = Builder { parts, data, candidates, stages: Vec::new() };
        let (scores, rows) = (builder.open_for(splits, parts.scorers.len()), data.bare());
        let printed = listed(builder.candidates.len(), &|id| format!("{:?}", builder.candidates[id]));
        let mut log = SearchLog::new(printed, std::any::type_name::<P>(), parts.saving.is_some())?;
        if let Some(saving) = &parts.saving {
            saving.open(&mut log, data, &scores, options)?;
        }
        Ok(Self { ledger: Ledger::new(rows, options, parts.budget, log, scores)?, builder })
    }

    /// The candidates, and their table. `stop` says why the strategy did not finish, if it did not.
    pub(super) fn finish(mut self, stop: Option<Error>) -> Result<(Arc<Vec<P>>, SearchTable)> {
        self.ledger.table(&self.builder, stop).map(|table| (self.builder.candidates, table))
    }
}

impl<X: Rows, Y: Target, P, E> Builder<'_, X, Y, P, E> {
    /// Opens a stage with so many of the scorers.
    fn open_for(&mut self, splits: Splits, scorers: usize) -> TrialScores {
        let scorers: Vec<&dyn Scorer<Y>> = listed(scorers, &|scorer| &*self.parts.scorers[scorer]);
        let (marker, scores) = Marker::new(self.data, splits, &scorers, self.parts.saving.as_ref().map(|it| it.sketch));
        self.stages.push(Stage { marker, estimators: Vec::new(), memory: None });
        scores
    }
}

impl<X: Rows, Y: Target, P, E: Estimator<X, Y>> Workshop for Builder<'_, X, Y, P, E> {
    fn open(&mut self, splits: Splits) -> TrialScores {
        self.open_for(splits, 1)
    }

    fn subsample(&self, full: &Splits, share: f64) -> Option<Result<Splits>> {
        Some(self.parts.subsample?(self.data, full, share))
    }

    fn build(&mut self, stage: usize, id: usize, budget: usize) {
        let estimators = &mut self.stages[stage].estimators;
        estimators.resize_with(self.candidates.len(), || None);
        estimators[id].get_or_insert_with(|| (self.parts.build)(&self.candidates[id], budget));
    }

    fn can_resume(&self, id: usize) -> bool {
        let mut built = self.stages.iter().filter_map(|stage| stage.estimator(id));
        built.next().is_none_or(|first| built.all(|other| first.likeness(other) >= Likeness::SameRounds))
    }

    fn remember(&mut self, stage: usize, id: usize) {
        let stage = &mut self.stages[stage];
        if stage.memory.is_none() {
            stage.memory = stage.estimator(id).and_then(|estimator| estimator.memory());
        }
    }

    fn lend(&self, stage: usize, members: &[usize], pass: &mut dyn FnMut(&dyn Fits) -> Result<()>) -> Result<()> {
        let Stage { marker, estimators, memory } = &self.stages[stage];
        let entrants = Entrants { ids: members.to_vec(), find: Arc::new(move |id| estimators.get(id)?.as_ref()) };
        let all = entrants.all();
        let _turn = self.parts.take_turn(&all);
        let recall = |data: &Dataset<X, Y>, folds: Folds<'_, Y>| {
            memory.iter().for_each(|memory| memory.across_folds(&entrants, data, folds));
        };
        pass(&Estimators { all: &all, data: self.data, marker, shortcut: &recall })
    }

    fn gathered(&self, stage: usize) -> &dyn Gathered {
        &self.stages[stage].marker
    }
}

impl<X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>> Trials<P> for SearchRun<'_, X, Y, P, E> {
    fn candidates(&self) -> &[P] {
        &self.builder.candidates
    }

    fn add(&mut self, candidate: P) -> Result<usize> {
        let listed = || error!(Unsupported, "a strategy cannot add to a search's list; use `Search::with_strategy`");
        let candidates = Arc::get_mut(&mut self.builder.candidates).ok_or_else(listed)?;
        ensure_few_enough(candidates.len() + 1)?;
        self.ledger.add(format!("{candidate:?}"))?;
        candidates.push(candidate);
        Ok(candidates.len() - 1)
    }

    fn score(&mut self, ids: &[usize], folds: usize) -> Result<()> {
        self.ledger.score(&mut self.builder, ids, folds)
    }

    fn values(&self, id: usize) -> Vec<f64> {
        self.ledger.values(id)
    }

    fn failure(&self, id: usize) -> Option<Error> {
        self.ledger.scores().failure(id)
    }

    fn dismiss(&mut self, id: usize) {
        self.ledger.dismiss(id);
    }

    fn expect(&mut self, candidates: usize) -> Result<()> {
        ensure_few_enough(self.candidates().len().saturating_add(candidates)).map(|()| self.ledger.expect(candidates))
    }

    fn use_share(&mut self, share: f64) -> Result<bool> {
        self.ledger.use_share(&mut self.builder, share)
    }

    fn folds(&self) -> usize {
        self.ledger.folds()
    }

    fn is_pooled(&self) -> bool {
        self.ledger.scores().aggregation().is_pooled
    }

    fn goal(&self) -> Goal {
        self.ledger.scores().goal()
    }

    fn seed(&self) -> u64 {
        self.ledger.rows.seed()
    }
}
