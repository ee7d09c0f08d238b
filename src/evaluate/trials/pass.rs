//! One pass through the fold loop, which scores some candidates on some splits.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{SearchLog, TrialScores};
use crate::data::{Dataset, EnclosingRun, Predictions, Rows, Target, Wants};
use crate::error::{Error, ErrorKind, Result};
use crate::estimator::{Estimator, partition};
use crate::evaluate::Scores;
use crate::metrics::Scorer;
use crate::parallel::lock;
use crate::random::digest_of;
use crate::run::{Checkpoint, FoldLoop, RankShare, Record, Run, RunOptions, Shortcut};
use crate::split::{Splits, Splitter};
use crate::stats;

impl RunOptions {
    /// One estimator's scores, as `cross_val_score` gives them.
    pub(crate) fn score<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splitter: &impl Splitter<X, Y>,
        scorer: &dyn Scorer<Y>,
    ) -> Result<Scores> {
        let mut scores = TrialScores::new(data, data.checked_splits(splitter)?, &[scorer]);
        scores.grow(1)?;
        scores.run(&[estimator], &[0], 0..scores.splits().len(), self, None)?;
        scores.scores(0, 0)
    }
}

/// Runs the fold loop on some candidates. It hides their type, so that the rest is not compiled again for each.
type Predict<'a, Y> = &'a (dyn Fn(&FoldLoop<'_, Predictions<Y>>, &Splits, Wants) -> Result<()> + Sync);

impl<X: Rows, Y: Target> TrialScores<'_, X, Y> {
    /// Scores the `estimators` of these `members` on these splits. A candidate's failure is no error
    /// here. If the run is stopped short, the error says so and what was scored is kept.
    pub(crate) fn run<E: Estimator<X, Y>>(
        &mut self,
        estimators: &[&E],
        members: &[usize],
        range: Range<usize>,
        options: &RunOptions,
        search: Option<(&SearchLog<Y>, Shortcut<'_, X, Y>)>,
    ) -> Result<()> {
        let (log, shortcut) = search.unzip();
        let shortcut = shortcut.unwrap_or(&|_, _| ());
        let data = self.data;
        let share = RankShare::agree(data.context(), || {
            let scorers: Vec<String> = self.columns.iter().map(|column| column.metric.scorer.name()).collect();
            let names: Vec<String> = estimators.iter().map(|estimator| estimator.name()).collect();
            let (rows, search) = (data.rows_digest(), log.map(|log| log.digest));
            digest_of(format_args!("{:?}", (rows, self.stage, search, scorers, names, members, &range)))
        })?;

        // Candidates that share work stay on one rank, and so do splits that are scored together.
        let mut group_of = vec![0; members.len()];
        if share.is_shared() {
            for (group, indices) in partition(estimators, E::shares_work_with).into_iter().enumerate() {
                for index in indices {
                    let first = *self.first_groups.entry(members[index]).or_insert(group);
                    group_of[index] = if self.pools.is_some() { first } else { group };
                }
            }
        }
        let spent = Mutex::new(Vec::new());
        let predict: Predict<'_, Y> = &|it, splits, wants| {
            it.predict_after(shortcut, estimators, data, splits, wants)
                .map(|times| lock(&spent).extend(members.iter().zip(times.by_candidate)))
        };
        let pass = Pass { scores: self, predict, members, range, run: options.run(data)?, share, log };
        let outcome = pass.complete(&group_of, &|index| estimators[index].is_deterministic());
        drop(pass);
        lock(&spent).iter().for_each(|&(&member, time)| self.times[member] += time);
        outcome
    }
}

/// An `index` counts among the members, and a `candidate` among all.
pub(super) struct Pass<'a, X, Y> {
    pub(super) scores: &'a TrialScores<'a, X, Y>,
    predict: Predict<'a, Y>,
    pub(super) members: &'a [usize],
    pub(super) range: Range<usize>,
    pub(super) run: Arc<Run>,
    pub(super) share: RankShare,
    pub(super) log: Option<&'a SearchLog<Y>>,
}

impl<X: Rows, Y: Target> Pass<'_, X, Y> {
    fn complete(&self, group_of: &[usize], is_deterministic: &dyn Fn(usize) -> bool) -> Result<()> {
        if let Some(log) = self.log.filter(|log| log.sketch.is_some()) {
            let replay = || self.checkpoint().map_or(Ok(()), |file| self.resume(log, file, is_deterministic));
            self.share.alongside_records(&self.run, &|record| self.enter(&record), replay)?;
        }
        if self.run.is_watched() {
            self.run.plan(self.gaps());
        }

        let unit = |index: usize, split: usize| match &self.scores.pools {
            Some(pools) => group_of[index] * pools.spans.len() + pools.value_of(split).unwrap_or(0),
            None => group_of[index] * self.range.len() + split,
        };
        let receive = |record: Record| {
            self.keep(&record);
            self.run.advance(usize::from(record.column == 0));
        };
        self.share.alongside_records(&self.run, &receive, || {
            self.fit(&|index, split| !self.share.is_shared() || self.share.owns(unit(index, split)), &|record| {
                self.keep(record);
                self.share.send_record(record);
            })
        })?;
        if self.run.is_stopped() && self.gaps() > 0 { Err(self.run.stop_reason()) } else { Ok(()) }
    }

    fn checkpoint(&self) -> Option<&Checkpoint> {
        self.log?.checkpoint.as_ref()
    }

    /// How many fits are still needed.
    fn gaps(&self) -> usize {
        let gaps = |&member: &usize| self.range.clone().filter(|&split| self.scores.needs(member, split)).count();
        self.members.iter().map(gaps).sum()
    }

    /// Runs the needed fits that are `mine`, and hands their scores to `found`.
    pub(super) fn fit(
        &self,
        mine: &(dyn Fn(usize, usize) -> bool + Sync),
        found: &(dyn Fn(&Record) + Sync),
    ) -> Result<()> {
        let (columns, sketch) = (&self.scores.columns, self.log.and_then(|log| log.sketch));
        // Labels alone may hide a change to the model from a checkpoint.
        let for_sketch = sketch.map(|_| Wants::ALL);
        let wants = columns.iter().map(|column| column.metric.scorer.wants()).chain(for_sketch);
        let fold_loop = FoldLoop {
            run: &self.run,
            range: self.range.clone(),
            is_wanted: &|index, split| self.scores.needs(self.members[index], split) && mine(index, split),
            take: &|index, split, predicted: Result<Predictions<Y>>| {
                let candidate = self.members[index];
                if let (Some(sketch), Ok(predicted)) = (sketch, &predicted) {
                    self.scores.sketch(sketch, candidate, split, predicted, found);
                }
                let score = predicted.and_then(|predicted| self.score(candidate, split, predicted, found));
                if let Err(error) = &score {
                    found(&Record { candidate, column: 0, index: split, value: Err(error.clone()) });
                }
                self.run.report(candidate, split, score.as_ref().copied());
            },
        };
        (self.predict)(&fold_loop, self.scores.splits(), wants.reduce(|all, next| all | next).unwrap_or(Wants::LABELS))
    }

    /// Scores a split, and its pool if that is now whole. Gives the split's value by the first scorer.
    #[inline]
    fn score(
        &self,
        candidate: usize,
        split: usize,
        predicted: Predictions<Y>,
        found: &dyn Fn(&Record),
    ) -> Result<Option<f64>> {
        let TrialScores { answers, columns, pools, gathered, .. } = self.scores;
        let enter = |column: usize, index: usize, value: Result<f64>| {
            let first = if column == 0 { Some(value.clone()?) } else { None };
            found(&Record { candidate, column, index, value });
            Ok::<_, Error>(first)
        };
        let metrics = || columns.iter().map(|column| &column.metric).enumerate();
        let mut first = None;
        for (column, metric) in metrics().filter(|(_, metric)| !metric.aggregation.is_pooled) {
            if let Some(index) = metric.aggregation.value_of(split) {
                first = first.or(enter(column, index, answers.score_split(metric.scorer, split, &predicted))?);
            }
        }

        let Some((pool, whole)) = pools.as_ref().and_then(|it| it.value_of(split).map(|pool| (pool, &it.spans[pool])))
        else {
            return Ok(first);
        };
        let mut gathered = lock(gathered);
        let parts = gathered.entry((candidate, pool)).or_default();
        parts.insert(split, predicted);
        if parts.len() == whole.len() {
            let parts: Vec<_> = std::mem::take(parts).into_values().collect();
            drop(gathered);
            for (column, metric) in metrics().filter(|(_, metric)| metric.aggregation.is_pooled) {
                let spans = metric.aggregation.spans.iter().enumerate();
                for (index, span) in spans.filter(|(_, span)| whole.contains(&span.start)) {
                    let parts = &parts[span.start - whole.start..span.end - whole.start];
                    enter(column, index, answers.score_span(metric.scorer, span.clone(), parts))?;
                }
            }
        }
        Ok(first)
    }

    #[inline]
    pub(super) fn enter(&self, record: &Record) {
        self.scores.enter(record);
        if record.column == 0
            && record.value.is_ok()
            && self.run.is_watched()
            && let Some(values) = self.scores.count_in(record.candidate)
        {
            self.run.offer_best(self.scores.columns[0].metric.scorer.goal(), stats::mean(&values));
        }
    }

    /// Enters a new result, and stores it.
    #[inline]
    fn keep(&self, record: &Record) {
        self.enter(record);
        let stored = match (&record.value, self.checkpoint()) {
            // A nested search's file is no fault of the candidate.
            (Err(error), _) if error.kind() == ErrorKind::Storage => Err(error.clone()),
            // A failed fit is tried again on the next run, since its cause may have been mended.
            (Err(_), _) if record.column == 0 => Ok(()),
            (_, Some(checkpoint)) => {
                checkpoint.append(self.scores.stage, record, record.column >= self.scores.columns.len())
            }
            (_, None) => Ok(()),
        };
        if let Err(error) = stored {
            self.run.halt(error);
        }
    }
}
