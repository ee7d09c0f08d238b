//! One pass through the fold loop, which scores some candidates on some splits.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{SearchLog, TrialScores};
use crate::data::{BareRows, EnclosingRun};
use crate::error::{ErrorKind, Result};
use crate::parallel::lock;
use crate::random::digest_of;
use crate::run::{Checkpoint, RankShare, Record, Run, RunOptions};
use crate::stats;

/// Takes an index and a split.
pub(super) type IsWanted<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);
pub(super) type Found<'a> = &'a (dyn Fn(&Record) + Sync);

/// The estimators of a pass.
pub(crate) trait Fits: Sync {
    fn name(&self, index: usize) -> String;
    fn is_deterministic(&self, index: usize) -> bool;
    /// Those that share work.
    fn groups(&self) -> Vec<Vec<usize>>;
    /// Runs the wanted fits, hands over their scores, and gives the time that each estimator took.
    fn fit(&self, pass: &Pass<'_>, is_wanted: IsWanted<'_>, found: Found<'_>) -> Result<Vec<Duration>>;
}

impl TrialScores {
    /// Scores the estimators of these `members` on these splits. A candidate's failure is no error
    /// here. If the run is stopped short, the error says so and what was scored is kept.
    pub(crate) fn run(
        &mut self,
        fits: &dyn Fits,
        rows: &BareRows,
        members: &[usize],
        range: Range<usize>,
        options: &RunOptions,
        log: Option<&SearchLog>,
    ) -> Result<()> {
        let share = RankShare::agree(rows.context(), || {
            let names: Vec<String> = (0..members.len()).map(|index| fits.name(index)).collect();
            let (rows, search) = (rows.rows_digest(), log.map(|log| log.digest));
            digest_of(format_args!("{:?}", (rows, self.stage, search, self.scorer_names(), names, members, &range)))
        })?;

        // Candidates that share work stay on one rank, and so do splits that are scored together.
        let mut group_of = vec![0; members.len()];
        if share.is_shared() {
            for (group, indices) in fits.groups().into_iter().enumerate() {
                for index in indices {
                    let first = *self.first_groups.entry(members[index]).or_insert(group);
                    group_of[index] = if self.pools.is_some() { first } else { group };
                }
            }
        }
        let pass =
            Pass { scores: self, fits, members, range, run: options.run(rows)?, share, log, spent: Mutex::default() };
        let outcome = pass.complete(&group_of);
        let spent = std::mem::take(&mut *lock(&pass.spent));
        drop(pass);
        spent.into_iter().for_each(|(member, time)| self.times[member] += time);
        outcome
    }
}

/// An `index` counts among the members, and a `candidate` among all.
pub(crate) struct Pass<'a> {
    pub(super) scores: &'a TrialScores,
    pub(super) fits: &'a dyn Fits,
    pub(super) members: &'a [usize],
    pub(super) range: Range<usize>,
    pub(super) run: Arc<Run>,
    pub(super) share: RankShare,
    log: Option<&'a SearchLog>,
    /// By candidate.
    spent: Mutex<Vec<(usize, Duration)>>,
}

impl Pass<'_> {
    fn complete(&self, group_of: &[usize]) -> Result<()> {
        if let Some(log) = self.log.filter(|log| log.is_saved) {
            let replay = &mut || self.checkpoint().map_or(Ok(()), |file| self.resume(log, file));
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
        self.share.alongside_records(&self.run, &receive, &mut || {
            self.fit(&|index, split| !self.share.is_shared() || self.share.owns(unit(index, split)), &|record| {
                self.keep(record);
                self.share.send_record(record);
            })
        })?;
        self.checkpoint().map_or(Ok(()), Checkpoint::catch_up)?;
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
    pub(super) fn fit(&self, mine: IsWanted<'_>, found: Found<'_>) -> Result<()> {
        let is_wanted = |index: usize, split| self.scores.needs(self.members[index], split) && mine(index, split);
        let times = self.fits.fit(self, &is_wanted, found)?;
        lock(&self.spent).extend(self.members.iter().copied().zip(times));
        Ok(())
    }

    /// Takes note of a finished fit, with its value by the first scorer.
    pub(super) fn report(&self, (candidate, split): (usize, usize), score: Result<Option<f64>>, found: Found<'_>) {
        if let Err(error) = &score {
            found(&Record { candidate, column: 0, index: split, value: Err(error.clone()) });
        }
        self.run.report(candidate, split, score.as_ref().copied());
    }

    #[inline]
    pub(super) fn enter(&self, record: &Record) {
        self.scores.enter(record);
        if record.column == 0
            && record.value.is_ok()
            && self.run.is_watched()
            && let Some(values) = self.scores.count_in(record.candidate)
        {
            self.run.offer_best(self.scores.goal(), stats::mean(&values));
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
