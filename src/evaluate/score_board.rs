//! Scoring candidates as their predictions come in, so that none need be kept.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::fold_loop::FoldLoop;
use super::journal::ensure_repeated;
use super::score_sheet::ScoreSheet;
use super::{Answers, Journal, Scores};
use crate::data::{Dataset, EnclosingRun, Predictions, Rows, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::estimator::{Estimator, partition};
use crate::metrics::Scorer;
use crate::parallel::lock;
use crate::random::{digest_of, mix};
use crate::run::RunOptions;
use crate::run::{Checkpoint, Record, Run, Spread, Stored};
use crate::split::Splits;
use crate::stats;

/// The scores of several candidates on one set of splits. It can be filled a part at a time.
pub(crate) struct ScoreBoard<'a, X, Y> {
    data: &'a Dataset<X, Y>,
    answers: Answers<Y>,
    sheet: ScoreSheet<'a, Y>,
    journal: Option<&'a Journal>,
    /// Tells this board's records from those of the search's other stages.
    stage: u64,
    /// For pooled scorers, by candidate and repeat. A race takes a repeat's splits in several passes.
    unfinished: Mutex<BTreeMap<(usize, usize), Parts<Y>>>,
    /// The group in which each candidate first ran on a cluster, which says where its parts are.
    first_groups: BTreeMap<usize, usize>,
}

impl<'a, X: Rows, Y: Target> ScoreBoard<'a, X, Y> {
    /// `splits` must be checked against the data, and there must be at least one scorer. A
    /// candidate fails if the first is undefined; the others are only reported.
    pub(crate) fn new(
        data: &'a Dataset<X, Y>,
        splits: Splits,
        scorers: &[&'a dyn Scorer<Y>],
        candidates: usize,
    ) -> Result<Self> {
        let answers = Answers::new(data, splits);
        let sheet = ScoreSheet::new(&answers, scorers, candidates)?;
        let (unfinished, first_groups) = Default::default();
        Ok(Self { data, stage: answers.fingerprint(), answers, sheet, journal: None, unfinished, first_groups })
    }

    /// Makes it a stage of a search. `budget` tells apart stages that have the same splits.
    pub(crate) fn in_search(self, journal: &'a Journal, budget: usize) -> Self {
        Self { journal: Some(journal), stage: mix(self.stage, budget as u64), ..self }
    }

    pub(crate) fn splits(&self) -> &Splits {
        &self.answers.splits
    }

    /// Scores the `members` of `all` the candidates on these splits. A candidate's failure is no
    /// error here. If the run is stopped short, the error says so and the board keeps what it has.
    pub(crate) fn run<E: Estimator<X, Y>>(
        &mut self,
        all: &[E],
        members: &[usize],
        range: Range<usize>,
        options: &RunOptions,
    ) -> Result<()> {
        let candidates: Vec<&E> = members.iter().map(|&member| &all[member]).collect();
        let run = options.run(self.data)?;
        let spread = Spread::agree(self.data.context(), || {
            let scorers: Vec<String> = self.sheet.columns.iter().map(|column| column.scorer.name()).collect();
            let names: Vec<String> = candidates.iter().map(|candidate| candidate.name()).collect();
            let (rows, search) = (self.data.rows_digest(), self.journal.map(|journal| journal.digest));
            digest_of(format_args!("{:?}", (rows, self.stage, search, scorers, names, members, &range)))
        })?;

        // Candidates that share work stay on one rank, and so do splits that are scored together.
        let mut group_of = vec![0; members.len()];
        if spread.is_shared() {
            for (group, indices) in partition(&candidates, E::shares_work_with).into_iter().enumerate() {
                for index in indices {
                    let first = *self.first_groups.entry(members[index]).or_insert(group);
                    group_of[index] = if self.pools() { first } else { group };
                }
            }
        }
        Pass { board: self, candidates: &candidates, members, group_of, range, run, spread }.complete()
    }

    fn pools(&self) -> bool {
        self.sheet.columns.iter().any(|column| column.pooled)
    }

    /// A candidate's values by the first scorer, up to the first that has not been run.
    pub(crate) fn values_so_far(&self, candidate: usize) -> Vec<f64> {
        self.sheet.values_so_far(candidate, 0)
    }

    /// Why a candidate has failed, if it has.
    pub(crate) fn failure(&self, candidate: usize) -> Option<Error> {
        self.sheet.failure(candidate)
    }

    /// A candidate's scores by the scorer at this index, or why it has none.
    pub(crate) fn scores(&self, candidate: usize, scorer: usize) -> Result<Scores> {
        Ok(self.answers.scores(self.sheet.columns[scorer].scorer, self.sheet.values(candidate, scorer)?))
    }
}

/// The predictions that have come in for one repeat, by split.
type Parts<Y> = BTreeMap<usize, Predictions<Y>>;

/// One filling of a board. An `index` counts among the members, a `candidate` among all.
struct Pass<'a, X, Y, E> {
    board: &'a ScoreBoard<'a, X, Y>,
    candidates: &'a [&'a E],
    members: &'a [usize],
    group_of: Vec<usize>,
    range: Range<usize>,
    run: Arc<Run>,
    spread: Spread,
}

impl<X: Rows, Y: Target, E: Estimator<X, Y>> Pass<'_, X, Y, E> {
    fn complete(&self) -> Result<()> {
        if self.board.journal.is_some_and(|journal| journal.is_checkpointed) {
            let replay = || self.checkpoint().map_or(Ok(()), |checkpoint| self.resume(checkpoint));
            self.spread.alongside_records(&self.run, &|record| self.enter(&record), replay)?;
            self.run.plan(self.gaps());
        } else {
            self.run.plan(self.members.len() * self.range.len());
        }

        let (answers, pools, group_of) = (&self.board.answers, self.board.pools(), &self.group_of);
        let unit = |index: usize, split: usize| match pools {
            true => group_of[index] * answers.repeats.len() + answers.repeat_of(split),
            false => group_of[index] * self.range.len() + split,
        };
        let receive = |record: Record| {
            self.keep(&record);
            self.run.advance(usize::from(record.column == 0));
        };
        self.spread.alongside_records(&self.run, &receive, || {
            self.fit(&|index, split| self.spread.owns(unit(index, split)), &|record| {
                self.keep(record);
                self.spread.send_record(record);
            })
        })?;
        if self.run.is_stopped() && self.gaps() > 0 { Err(self.run.stop_reason()) } else { Ok(()) }
    }

    fn checkpoint(&self) -> Option<&Checkpoint> {
        self.board.journal?.checkpoint.as_ref()
    }

    #[inline]
    fn needs(&self, index: usize, split: usize) -> bool {
        self.board.sheet.needs(&self.board.answers, self.members[index], split)
    }

    /// How many fits are still needed.
    fn gaps(&self) -> usize {
        (0..self.members.len()).map(|index| self.range.clone().filter(|&split| self.needs(index, split)).count()).sum()
    }

    /// Runs the needed fits that are `mine`, and hands their scores to `found`.
    fn fit(&self, mine: &(dyn Fn(usize, usize) -> bool + Sync), found: &(dyn Fn(&Record) + Sync)) -> Result<()> {
        let columns = &self.board.sheet.columns;
        let fold_loop = FoldLoop {
            data: self.board.data,
            splits: self.board.splits(),
            range: self.range.clone(),
            wants: columns.iter().fold(columns[0].scorer.wants(), |all, column| all | column.scorer.wants()),
            run: &self.run,
            is_wanted: &|index, split| self.needs(index, split) && mine(index, split),
            take: &|index, split, predicted| {
                let candidate = self.members[index];
                let score = predicted.and_then(|predicted| self.score(candidate, split, predicted, found));
                if let Err(error) = &score {
                    found(&Record { candidate, column: 0, index: split, value: Err(error.clone()) });
                }
                self.run.report(candidate, split, score.as_ref().copied());
            },
        };
        fold_loop.run(self.candidates).map(drop)
    }

    /// Scores a split, and its repeat if that is now whole. Gives the split's value by the first scorer.
    #[inline]
    fn score(
        &self,
        candidate: usize,
        split: usize,
        predicted: Predictions<Y>,
        found: &dyn Fn(&Record),
    ) -> Result<Option<f64>> {
        let ScoreBoard { answers, sheet, .. } = self.board;
        let by_each = |pooled: bool, index: usize, score: &dyn Fn(&dyn Scorer<Y>) -> Result<f64>| {
            let mut first = None;
            for (column, entry) in sheet.columns.iter().enumerate().filter(|(_, entry)| entry.pooled == pooled) {
                let value = score(entry.scorer);
                if column == 0 {
                    first = Some(value.clone()?);
                }
                found(&Record { candidate, column, index, value });
            }
            Ok::<_, Error>(first)
        };
        let first = by_each(false, split, &|scorer| answers.score_split(scorer, split, &predicted))?;
        if self.board.pools() {
            let repeat = answers.repeat_of(split);
            let mut unfinished = lock(&self.board.unfinished);
            let parts = unfinished.entry((candidate, repeat)).or_default();
            parts.insert(split, predicted);
            if parts.len() == answers.repeats[repeat].len() {
                let parts: Vec<_> = std::mem::take(parts).into_values().collect();
                drop(unfinished);
                by_each(true, repeat, &|scorer| answers.score_repeat(scorer, repeat, &parts))?;
            }
        }
        Ok(first)
    }

    #[inline]
    fn enter(&self, record: &Record) {
        let sheet = &self.board.sheet;
        sheet.enter(record);
        if record.column == 0
            && record.value.is_ok()
            && self.run.is_watched()
            && let Some(values) = sheet.count_in(record.candidate)
        {
            self.run.offer_best(sheet.columns[0].scorer.goal(), stats::mean(&values));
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
            (_, Some(checkpoint)) => checkpoint.append(self.board.stage, record),
            (_, None) => Ok(()),
        };
        if let Err(error) = stored {
            self.run.halt(error);
        }
    }

    /// Enters what earlier runs stored for this pass, after repeating one fit to see that it still holds.
    fn resume(&self, checkpoint: &Checkpoint) -> Result<()> {
        let ScoreBoard { answers, sheet, journal, stage, .. } = self.board;
        let index_of: BTreeMap<usize, usize> = self.members.iter().copied().zip(0..).collect();
        // Later splits wait for their own pass, or a race would see more than it did the first time.
        let located = |stored: &Stored| {
            let Record { candidate, column, index, .. } = stored.record;
            let splits =
                if sheet.columns.get(column)?.pooled { answers.repeats.get(index)?.clone() } else { index..index + 1 };
            self.range.contains(&splits.start).then_some((*index_of.get(&candidate)?, splits))
        };
        let due: Vec<_> =
            checkpoint.stored(*stage).iter().filter_map(|stored| Some((stored, located(stored)?))).collect();

        let repeatable = due
            .iter()
            .find(|(stored, (index, _))| stored.record.column == 0 && self.candidates[*index].is_deterministic());
        if let Some((stored, (index, splits))) = repeatable
            && journal.is_some_and(Journal::claim_verification)
        {
            self.run.plan(splits.len());
            self.fit(&|other, split| other == *index && splits.contains(&split), &|record| sheet.enter(record))?;
            let Record { candidate, index, .. } = stored.record;
            // With neither a failure nor a value, the run was stopped first.
            if let Some(repeated) = sheet.failure(candidate).map(Err).or(sheet.value(candidate, index).map(Ok)) {
                ensure_repeated(checkpoint, stored, repeated)?;
            }
        }
        for (stored, _) in due {
            self.enter(&stored.record);
            self.spread.send_record(&stored.record);
        }
        Ok(())
    }
}
