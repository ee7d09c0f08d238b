//! The books of one search, whatever its types: who was scored on what, and the table that it ends in.

use std::collections::BTreeMap;
use std::ops::Range;

use super::table::{Circumstances, Standing};
use super::{Dropped, SearchTable};
use crate::data::{BareRows, EnclosingRun};
use crate::error::{Error, Result, ensure};
use crate::evaluate::{Fits, Gathered, SearchLog, Setup, TrialScores};
use crate::order::inserted;
use crate::run::RunOptions;
use crate::split::Splits;
use crate::text::counted;

/// Fewer training rows than this say too little about a candidate to drop it.
const FEWEST_ROWS: f64 = 10.0;

/// What a search needs its types for. Stages are counted in the order that they are opened.
pub(super) trait Workshop {
    /// Opens a stage with the first scorer alone.
    fn open(&mut self, splits: Splits) -> TrialScores;
    /// The splits with a share of each training side, if the targets allow that.
    fn subsample(&self, full: &Splits, share: f64) -> Option<Result<Splits>>;
    /// Builds a candidate's estimator for a stage, unless it has one.
    fn build(&mut self, stage: usize, id: usize, budget: usize);
    /// Whether the budget changes nothing in a candidate but its count of rounds.
    fn can_resume(&self, id: usize) -> bool;
    /// Has a stage keep what its passes have in common, if estimators like this candidate's can.
    fn remember(&mut self, stage: usize, id: usize);
    /// Gives `pass` the estimators of these candidates, which are built.
    fn lend(&self, stage: usize, members: &[usize], pass: &mut dyn FnMut(&dyn Fits) -> Result<()>) -> Result<()>;
    fn gathered(&self, stage: usize) -> &dyn Gathered;
}

/// The candidates at one budget, on one set of splits.
struct Stage {
    scores: TrialScores,
    budget: usize,
    /// Follows the word "dropped". `None` for the full stage.
    name: Option<String>,
    /// How many folds each candidate has been run on.
    progress: Vec<usize>,
}

impl Stage {
    fn new(scores: TrialScores, budget: usize, name: Option<String>) -> Self {
        Self { scores: scores.at_budget(budget), budget, name, progress: Vec::new() }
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

pub(super) struct Ledger<'a> {
    pub(super) rows: BareRows,
    options: &'a RunOptions,
    /// The whole budget of a fit, if the search has one.
    budget: Option<usize>,
    log: SearchLog,
    /// The full one first, and the rest in the order of their use.
    stages: Vec<Stage>,
    current: usize,
    dismissed: BTreeMap<usize, Dropped>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(
        rows: BareRows,
        options: &'a RunOptions,
        budget: Option<usize>,
        log: SearchLog,
        scores: TrialScores,
    ) -> Result<Self> {
        let mut full = Stage::new(scores, budget.unwrap_or(0), None);
        full.grow(log.settings.len())?;
        Ok(Self { rows, options, budget, log, stages: vec![full], current: 0, dismissed: BTreeMap::new() })
    }

    fn stage(&self) -> &Stage {
        &self.stages[self.current]
    }

    /// Those of the present stage.
    pub(super) fn scores(&self) -> &TrialScores {
        &self.stage().scores
    }

    fn candidates(&self) -> usize {
        self.log.settings.len()
    }

    pub(super) fn add(&mut self, settings: String) -> Result<()> {
        self.log.add(settings)?;
        self.stages.iter_mut().try_for_each(|stage| stage.grow(self.log.settings.len()))
    }

    pub(super) fn score(&mut self, workshop: &mut dyn Workshop, ids: &[usize], folds: usize) -> Result<()> {
        let (current, stage) = (self.current, &mut self.stages[self.current]);
        let end = folds.min(stage.folds());
        let mut by_start: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &id in ids {
            ensure!(
                id < stage.progress.len(),
                InvalidSetting,
                "there is no candidate {id}; pass the ids that `add` gives"
            );
            workshop.build(current, id, stage.budget);
            self.dismissed.remove(&id);
            by_start.entry(stage.progress[id]).or_default().push(id);
            stage.progress[id] = stage.progress[id].max(end);
        }
        let run = self.options.run(&self.rows)?;
        ids.iter().filter(|&&id| !workshop.can_resume(id)).for_each(|&id| run.paused().forget(id));
        // Passes keep their work only once there may be a candidate to come.
        let is_waiting = |(id, &folds): (usize, &usize)| folds == 0 && !self.dismissed.contains_key(&id);
        if let Some(&id) = ids.first()
            && (self.log.listed == 0 || stage.progress.iter().enumerate().any(is_waiting))
        {
            workshop.remember(current, id);
        }
        by_start.range(..end).try_for_each(|(&start, members)| {
            run.paused().begin_pass(members, self.budget.is_some_and(|whole| stage.budget < whole));
            let splits = stage.splits_of(start..end);
            workshop.lend(current, members, &mut |fits| {
                stage.scores.run(fits, &self.rows, members, splits.clone(), self.options, Some(&self.log))
            })
        })
    }

    pub(super) fn values(&self, id: usize) -> Vec<f64> {
        let (scores, folds) = (self.scores(), self.stage().progress.get(id).map_or(0, |&folds| folds));
        let index = |fold: usize| if scores.is_forward() { self.folds() - 1 - fold } else { fold };
        (0..folds).map_while(|fold| scores.value(id, index(fold))).collect()
    }

    pub(super) fn folds(&self) -> usize {
        self.stage().folds()
    }

    pub(super) fn dismiss(&mut self, id: usize) {
        self.dismissed.insert(id, self.dropped(id));
        self.options.run(&self.rows).iter().for_each(|run| run.paused().forget(id));
    }

    pub(super) fn expect(&self, candidates: usize) {
        let fits = candidates.saturating_mul(self.scores().splits().len());
        self.options.run(&self.rows).iter().for_each(|run| run.expect(fits));
    }

    pub(super) fn use_share(&mut self, workshop: &mut dyn Workshop, share: f64) -> Result<bool> {
        ensure!((0.0..=1.0).contains(&share), InvalidSetting, "the share {share} is not between 0 and 1");
        if share == 1.0 {
            self.current = 0;
            return Ok(true);
        }
        let Some((splits, budget, name)) = self.smaller(workshop, share)? else { return Ok(false) };
        self.current = self.stages.iter().position(|it| it.name.as_ref() == Some(&name)).unwrap_or(self.stages.len());
        if self.current == self.stages.len() {
            self.stages.push(Stage::new(workshop.open(splits), budget, Some(name)));
        }
        self.stages[self.current].grow(self.log.settings.len()).map(|()| true)
    }

    /// The splits, budget and name of a stage at this share, if it is worth running.
    fn smaller(&self, workshop: &dyn Workshop, share: f64) -> Result<Option<(Splits, usize, String)>> {
        let (full, present) = (self.stages[0].scores.splits(), self.stage());
        if let Some(whole) = self.budget {
            let budget = (share * whole as f64).round() as usize;
            let is_new = (1..whole).contains(&budget) && budget != present.budget;
            return Ok(is_new.then(|| (full.clone(), budget, format!("at budget {budget} of {whole}"))));
        }
        let whole = full.mean_train_len();
        let subsample = (share * whole >= FEWEST_ROWS).then(|| workshop.subsample(full, share));
        let Some(splits) = subsample.flatten().transpose()? else { return Ok(None) };
        let rows = splits.mean_train_len();
        // Whole groups may leave nothing to save, or give the stage before once more.
        let is_new = rows < whole && rows != present.scores.splits().mean_train_len();
        let with_weight = splits.iter().flat_map(|split| split.train()).filter(|&row| self.rows.weight_of(row) > 0.0);
        let is_enough = with_weight.count() as f64 >= FEWEST_ROWS * splits.len() as f64;
        let name = format!("at {} of {whole:.0}", counted(rows.round() as usize, "training row"));
        Ok((is_new && is_enough).then_some((splits, 0, name)))
    }

    /// Ranks the candidates. `stop` says why the strategy did not finish, if it did not.
    pub(super) fn table(&mut self, workshop: &dyn Workshop, stop: Option<Error>) -> Result<SearchTable> {
        self.current = 0;
        let full = &self.stages[0].scores;
        let reported = full.scorer_names().split_off(1);
        let running = (0..self.candidates()).filter(|id| !self.dismissed.contains_key(id));
        let running: Vec<usize> = running.filter(|&id| full.failure(id).is_none()).collect();
        let finished = |scores: &TrialScores| -> Vec<_> {
            running.iter().filter_map(|&id| Some((id, scores.scores(id, 0).ok()?))).collect()
        };

        let mut ranked = finished(full);
        if let Some(stop) = stop.as_ref().filter(|_| ranked.is_empty()) {
            // The largest stage that has anything to go by.
            let any = |it: Vec<_>| Some(it).filter(|it| !it.is_empty());
            let found = [0].into_iter().chain((1..self.stages.len()).rev()).find_map(|stage| {
                let scores = &self.stages[stage].scores;
                any(finished(scores)).or_else(|| any(scores.partial_scores(workshop.gathered(stage), &running)))
            });
            ranked =
                found.ok_or_else(|| stop.clone())?.into_iter().map(|(id, scores)| (id, scores.partial())).collect();
        }
        let mut ranked: BTreeMap<_, _> = inserted(ranked);
        let mut standing = |id: usize| match (ranked.remove(&id), self.dismissed.get(&id), full.failure(id)) {
            (Some(scores), ..) => {
                Standing::Scored { scores, reported: (1..=reported.len()).map(|it| full.scores(id, it)).collect() }
            }
            (_, Some(dropped), _) => Standing::Dropped(dropped.clone()),
            (.., Some(failure)) => Standing::Failed(failure),
            _ if stop.is_some() => Standing::Unfinished,
            _ => Standing::Dropped(self.dropped(id)),
        };
        let rows =
            self.log.settings.iter().enumerate().map(|(id, settings)| (settings.clone(), standing(id))).collect();
        let mut table = SearchTable::new(rows, reported)?;
        let time = |id: usize| self.stages.iter().filter_map(|stage| stage.scores.times.get(id)).sum();
        let times = (0..self.candidates()).map(time).collect();
        table.circumstances = Circumstances { times, setup: Some(Setup::of(&self.rows, full.splits())) };
        Ok(table)
    }

    fn dropped(&self, id: usize) -> Dropped {
        let values = self.values(id);
        let by_folds = || format!("after {} of {} folds", values.len(), self.folds());
        Dropped { stage: self.stage().name.clone().unwrap_or_else(by_folds), values }
    }
}
