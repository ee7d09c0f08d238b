//! The trials of one search: what a strategy drives, and the table that they end in.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::candidates::ensure_few_enough;
use super::settings::Parts;
use super::table::{Circumstances, Standing};
use super::{Dropped, SearchTable, Trials};
use crate::data::{Dataset, EnclosingRun, Rows, Target};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::{AnyMemory, Entrants, Estimator, Folds, Likeness};
use crate::evaluate::{SearchLog, Setup, TrialScores};
use crate::metrics::{Goal, Scorer};
use crate::run::RunOptions;
use crate::split::Splits;
use crate::text::counted;

/// Fewer training rows than this say too little about a candidate to drop it.
const FEWEST_ROWS: f64 = 10.0;

/// The candidates at one budget, on one set of splits.
struct Stage<'a, X, Y, E> {
    scores: TrialScores<'a, X, Y>,
    budget: usize,
    /// Follows the word "dropped". `None` for the full stage.
    name: Option<String>,
    /// Built when first scored.
    estimators: BTreeMap<usize, E>,
    /// How many folds each candidate has been run on.
    progress: Vec<usize>,
    /// What passes keep for later ones, once there may be a candidate to come.
    memory: AnyMemory<'a, E, X, Y>,
}

impl<'a, X: Rows, Y: Target, E> Stage<'a, X, Y, E> {
    fn new(scores: TrialScores<'a, X, Y>, budget: usize, name: Option<String>) -> Self {
        Self {
            scores: scores.at_budget(budget),
            budget,
            name,
            estimators: BTreeMap::new(),
            progress: Vec::new(),
            memory: None,
        }
    }

    fn grow(&mut self, candidates: usize) -> Result<()> {
        self.progress.resize(candidates, 0);
        self.scores.grow(candidates)
    }

    fn folds(&self) -> usize {
        self.scores.aggregation().spans.len()
    }

    /// The splits of some folds, counted in the order that they are taken, with any between that only a
    /// reported scorer needs.
    fn splits_of(&self, folds: Range<usize>) -> Range<usize> {
        let (spans, all) = (&self.scores.aggregation().spans, self.scores.splits().len());
        let start_of = |fold: usize| if fold == 0 { 0 } else { spans.get(fold).map_or(all, |span| span.start) };
        match self.scores.is_forward() {
            true => start_of(spans.len() - folds.end)..start_of(spans.len() - folds.start),
            false => start_of(folds.start)..start_of(folds.end),
        }
    }
}

pub(super) struct SearchRun<'a, X, Y, P, E> {
    parts: &'a Parts<'a, X, Y, P, E>,
    data: &'a Dataset<X, Y>,
    options: &'a RunOptions,
    pub(super) candidates: Arc<Vec<P>>,
    log: SearchLog<Y>,
    /// The full one first, and the rest in the order of their use.
    stages: Vec<Stage<'a, X, Y, E>>,
    current: usize,
    dismissed: BTreeMap<usize, Dropped>,
}

impl<'a, X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>> SearchRun<'a, X, Y, P, E> {
    pub(super) fn new(
        parts: &'a Parts<'a, X, Y, P, E>,
        data: &'a Dataset<X, Y>,
        splits: Splits,
        options: &'a RunOptions,
    ) -> Result<Self> {
        let candidates = parts.list.clone().transpose()?.unwrap_or_default();
        let scorers: Vec<&dyn Scorer<Y>> = parts.scorers.iter().map(|scorer| &**scorer).collect();
        let log = SearchLog::open(&candidates, parts.saving.as_ref(), (data, &splits, &scorers), options)?;
        let mut full = Stage::new(TrialScores::new(data, splits, &scorers), parts.budget.unwrap_or(0), None);
        full.grow(candidates.len())?;
        Ok(Self { parts, data, options, candidates, log, stages: vec![full], current: 0, dismissed: BTreeMap::new() })
    }

    fn stage(&self) -> &Stage<'a, X, Y, E> {
        &self.stages[self.current]
    }

    /// The splits, budget and name of a stage at this share, if it is worth running.
    fn smaller(&self, share: f64) -> Result<Option<(Splits, usize, String)>> {
        let (full, present) = (self.stages[0].scores.splits(), self.stage());
        if let Some(whole) = self.parts.budget {
            let budget = (share * whole as f64).round() as usize;
            let is_new = (1..whole).contains(&budget) && budget != present.budget;
            return Ok(is_new.then(|| (full.clone(), budget, format!("at budget {budget} of {whole}"))));
        }
        let whole = full.mean_train_len();
        let Some(subsample) = self.parts.subsample.filter(|_| share * whole >= FEWEST_ROWS) else { return Ok(None) };
        let splits = subsample(self.data, full, share)?;
        let rows = splits.mean_train_len();
        // Whole groups may leave nothing to save, or give the stage before once more.
        let is_new = rows < whole && rows != present.scores.splits().mean_train_len();
        let with_weight = splits.iter().flat_map(|split| split.train()).filter(|&row| self.data.weight_of(row) > 0.0);
        let is_enough = with_weight.count() as f64 >= FEWEST_ROWS * splits.len() as f64;
        let name = format!("at {} of {whole:.0}", counted(rows.round() as usize, "training row"));
        Ok((is_new && is_enough).then_some((splits, 0, name)))
    }

    /// Ranks the candidates. `stop` says why the strategy did not finish, if it did not.
    pub(super) fn table(&mut self, stop: Option<Error>) -> Result<SearchTable> {
        self.current = 0;
        let reported = 1..self.parts.scorers.len();
        let full = &self.stages[0].scores;
        let running = (0..self.candidates.len()).filter(|id| !self.dismissed.contains_key(id));
        let running: Vec<usize> = running.filter(|&id| full.failure(id).is_none()).collect();
        let finished = |scores: &TrialScores<'_, X, Y>| -> Vec<_> {
            running.iter().filter_map(|&id| Some((id, scores.scores(id, 0).ok()?))).collect()
        };

        let mut ranked = finished(full);
        if let Some(stop) = stop.as_ref().filter(|_| ranked.is_empty()) {
            // The largest stage that has anything to go by.
            let mut stages = self.stages[..1].iter().chain(self.stages[1..].iter().rev()).map(|stage| &stage.scores);
            let any = |it: Vec<_>| Some(it).filter(|it| !it.is_empty());
            let found =
                stages.find_map(|scores| any(finished(scores)).or_else(|| any(scores.partial_scores(&running))));
            ranked =
                found.ok_or_else(|| stop.clone())?.into_iter().map(|(id, scores)| (id, scores.partial())).collect();
        }
        let mut ranked: BTreeMap<_, _> = ranked.into_iter().collect();
        let mut standing = |id: usize| match (ranked.remove(&id), self.dismissed.get(&id), full.failure(id)) {
            (Some(scores), ..) => {
                Standing::Scored { scores, reported: reported.clone().map(|it| full.scores(id, it)).collect() }
            }
            (_, Some(dropped), _) => Standing::Dropped(dropped.clone()),
            (.., Some(failure)) => Standing::Failed(failure),
            _ if stop.is_some() => Standing::Unfinished,
            _ => Standing::Dropped(self.dropped(id)),
        };
        let rows =
            self.log.settings.iter().enumerate().map(|(id, settings)| (settings.clone(), standing(id))).collect();
        let mut table = SearchTable::new(rows, self.parts.scorers[1..].iter().map(|scorer| scorer.name()).collect())?;
        let time = |id: usize| self.stages.iter().filter_map(|stage| stage.scores.times.get(id)).sum();
        let times = (0..self.candidates.len()).map(time).collect();
        table.circumstances = Circumstances { times, setup: Some(Setup::of(self.data, full.splits())) };
        Ok(table)
    }

    /// Whether the budget changes nothing in a candidate but its count of rounds.
    fn can_resume(&self, id: usize) -> bool {
        let built: Vec<&E> = self.stages.iter().filter_map(|stage| stage.estimators.get(&id)).collect();
        built.windows(2).all(|pair| pair[0].likeness(pair[1]) >= Likeness::SameRounds)
    }

    fn dropped(&self, id: usize) -> Dropped {
        let values = self.values(id);
        let by_folds = || format!("after {} of {} folds", values.len(), self.folds());
        Dropped { stage: self.stage().name.clone().unwrap_or_else(by_folds), values }
    }
}

impl<X: Rows, Y: Target, P: Debug, E: Estimator<X, Y>> Trials<P> for SearchRun<'_, X, Y, P, E> {
    fn candidates(&self) -> &[P] {
        &self.candidates
    }

    fn add(&mut self, candidate: P) -> Result<usize> {
        let listed = || error!(Unsupported, "a strategy cannot add to a search's list; use `Search::with_strategy`");
        let candidates = Arc::get_mut(&mut self.candidates).ok_or_else(listed)?;
        ensure_few_enough(candidates.len() + 1)?;
        self.log.add(&candidate)?;
        candidates.push(candidate);
        self.stages.iter_mut().try_for_each(|stage| stage.grow(candidates.len()))?;
        Ok(candidates.len() - 1)
    }

    fn score(&mut self, ids: &[usize], folds: usize) -> Result<()> {
        let stage = &mut self.stages[self.current];
        let end = folds.min(stage.folds());
        let mut by_start: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &id in ids {
            let unknown = || error!(InvalidSetting, "there is no candidate {id}; pass the ids that `add` gives");
            let params = self.candidates.get(id).ok_or_else(unknown)?;
            stage.estimators.entry(id).or_insert_with(|| (self.parts.build)(params, stage.budget));
            self.dismissed.remove(&id);
            by_start.entry(stage.progress[id]).or_default().push(id);
            stage.progress[id] = stage.progress[id].max(end);
        }
        let run = self.options.run(self.data)?;
        ids.iter().filter(|&&id| !self.can_resume(id)).for_each(|&id| run.paused().forget(id));
        let stage = &mut self.stages[self.current];
        let is_waiting = |(id, &folds): (usize, &usize)| folds == 0 && !self.dismissed.contains_key(&id);
        if stage.memory.is_none() && (self.parts.list.is_none() || stage.progress.iter().enumerate().any(is_waiting)) {
            stage.memory = stage.estimators.values().next().and_then(|estimator| estimator.memory());
        }
        by_start.range(..end).try_for_each(|(&start, members)| {
            run.paused().begin_pass(members, self.parts.budget.is_some_and(|whole| stage.budget < whole));
            let splits = stage.splits_of(start..end);
            let estimators: Vec<&E> = members.iter().map(|id| &stage.estimators[id]).collect();
            let _turn = self.parts.take_turn(&estimators);
            let (built, memory) = (&stage.estimators, &stage.memory);
            let entrants = Entrants { ids: members.clone(), find: Arc::new(move |id| built.get(&id)) };
            let recall = |data: &Dataset<X, Y>, folds: Folds<'_, Y>| {
                memory.iter().for_each(|memory| memory.across_folds(&entrants, data, folds));
            };
            stage.scores.run(&estimators, members, splits, self.options, Some((&self.log, &recall)))
        })
    }

    fn values(&self, id: usize) -> Vec<f64> {
        let (scores, folds) = (&self.stage().scores, self.stage().progress.get(id).map_or(0, |&folds| folds));
        let index = |fold: usize| if scores.is_forward() { self.folds() - 1 - fold } else { fold };
        (0..folds).map_while(|fold| scores.value(id, index(fold))).collect()
    }

    fn failure(&self, id: usize) -> Option<Error> {
        self.stage().scores.failure(id)
    }

    fn dismiss(&mut self, id: usize) {
        self.dismissed.insert(id, self.dropped(id));
        self.options.run(self.data).iter().for_each(|run| run.paused().forget(id));
    }

    fn expect(&mut self, candidates: usize) {
        let fits = candidates.saturating_mul(self.stage().scores.splits().len());
        self.options.run(self.data).iter().for_each(|run| run.expect(fits));
    }

    fn use_share(&mut self, share: f64) -> Result<bool> {
        ensure!((0.0..=1.0).contains(&share), InvalidSetting, "the share {share} is not between 0 and 1");
        if share == 1.0 {
            self.current = 0;
            return Ok(true);
        }
        let Some((splits, budget, name)) = self.smaller(share)? else { return Ok(false) };
        self.current = self.stages.iter().position(|it| it.name.as_ref() == Some(&name)).unwrap_or(self.stages.len());
        if self.current == self.stages.len() {
            let scores = TrialScores::new(self.data, splits, &[&*self.parts.scorers[0]]);
            self.stages.push(Stage::new(scores, budget, Some(name)));
        }
        self.stages[self.current].grow(self.candidates.len()).map(|()| true)
    }

    fn folds(&self) -> usize {
        self.stage().folds()
    }

    fn is_pooled(&self) -> bool {
        self.stage().scores.aggregation().is_pooled
    }

    fn goal(&self) -> Goal {
        self.parts.scorers[0].goal()
    }

    fn seed(&self) -> u64 {
        self.data.seed()
    }
}
