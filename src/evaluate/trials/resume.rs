//! Taking scores from a checkpoint, after repeating a few of its fits to see that they still hold.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;

use super::SearchLog;
use super::checks::Checks;
use super::pass::Pass;
use crate::error::Result;
use crate::order::{inserted, sorted_by};
use crate::parallel::lock;
use crate::run::{Checkpoint, Record, Stored};
use crate::stats;

/// How far a repeated value may be from the stored one, relative to its size: rounding on another
/// processor, or a solver's tolerance once its path has other candidates.
const ROUNDING: f64 = 1e-9;
const SOLVER_TOLERANCE: f64 = 1e-4;

/// A stored value of a member, with the splits that it comes from.
struct Due<'a> {
    member: usize,
    stored: &'a Stored,
    splits: Range<usize>,
}

impl Pass<'_> {
    /// Enters what earlier runs stored for this pass.
    pub(super) fn resume(&self, log: &SearchLog, checkpoint: &Checkpoint) -> Result<()> {
        let mut due = Vec::new();
        for (member, &candidate) in self.members.iter().enumerate() {
            for stored in checkpoint.stored(self.scores.stage, candidate) {
                let Record { column, index, .. } = stored.record;
                let splits = self
                    .scores
                    .columns
                    .get(column)
                    .map_or(Some(index..index.saturating_add(1)), |column| column.spans().get(index).cloned());
                // Later splits wait for their own pass, or a race would see more than it did the first time.
                due.extend(splits.filter(|it| self.range.contains(&it.start)).map(|splits| Due {
                    member,
                    stored,
                    splits,
                }));
            }
        }
        let mut repeated = self.repeat(&self.choose(log, checkpoint, &due))?;
        // A nested search may only now have met a candidate that is not deterministic.
        let member_of = |candidate| self.members.iter().position(|&member| member == candidate);
        repeated.retain(|record| member_of(record.candidate).is_some_and(|member| self.fits.is_deterministic(member)));
        self.ensure_agreement(log, checkpoint, &due, &repeated)?;
        for Due { member, stored, .. } in due {
            let record = Record { candidate: self.members[member], ..stored.record.clone() };
            self.enter(&record);
            self.share.send_record(&record);
        }
        Ok(())
    }

    /// The members and splits to fit again: one of the leader's, and others spread over members and splits.
    fn choose(&self, log: &SearchLog, checkpoint: &Checkpoint, due: &[Due<'_>]) -> BTreeSet<(usize, usize)> {
        let last_stage = checkpoint.last_stage();
        let mut checks = lock(&log.checks);
        let checks = checks.get_or_insert_with(|| {
            let goal = self.scores.goal();
            let all = checkpoint.all_stored().filter(|&(stage, _)| stage == last_stage).map(|(_, stored)| stored);
            match log.listed {
                0 => Checks::new(checkpoint, all, goal),
                listed => Checks::new(checkpoint, (0..listed).map(|it| checkpoint.stored(last_stage, it)), goal),
            }
        });
        let of_column = |column: usize| -> Vec<&Due<'_>> {
            due.iter()
                .filter(|due| due.stored.record.column == column && self.fits.is_deterministic(due.member))
                .collect()
        };
        // Format 1 has no sketches.
        let fits =
            Some(of_column(self.scores.columns.len())).filter(|it| !it.is_empty()).unwrap_or_else(|| of_column(0));

        let mut chosen: Vec<&&Due<'_>> = Vec::new();
        if self.scores.stage == last_stage {
            chosen.extend(fits.iter().find(|fit| Some(fit.stored.record.candidate) == checks.leader));
            checks.leader = checks.leader.filter(|_| chosen.is_empty());
        }
        checks.allowed += checks.earned_by_value * due.len() as f64;
        let cost = fits.first().map_or(1, |fit| fit.splits.len());
        let count = (checks.allowed as usize / cost).min(fits.len());
        checks.allowed -= (count * cost) as f64;
        // Steps of the golden ratio keep evenly spaced fits from all being on one split.
        let position = |nth: usize| (nth as f64 + ((nth + 1) as f64 * 0.618).fract()) / count as f64;
        chosen.extend((0..count).map(|nth| &fits[(position(nth) * fits.len() as f64) as usize]));
        inserted(chosen.into_iter().flat_map(|fit| fit.splits.clone().map(|split| (fit.member, split))))
    }

    fn repeat(&self, fits: &BTreeSet<(usize, usize)>) -> Result<Vec<Record>> {
        let repeated = Mutex::new(Vec::new());
        if !fits.is_empty() {
            self.run.plan(fits.len());
            self.fit(&|member, split| fits.contains(&(member, split)), &|record| lock(&repeated).push(record.clone()))?;
        }
        let key = |record: &Record| (record.column, record.candidate, record.index);
        Ok(sorted_by(&lock(&repeated), &|a, b| key(a).cmp(&key(b))))
    }

    fn ensure_agreement(&self, log: &SearchLog, file: &Checkpoint, due: &[Due<'_>], repeated: &[Record]) -> Result<()> {
        let columns = &self.scores.columns;
        for now in repeated {
            let of_column =
                |due: &&Due<'_>| self.members[due.member] == now.candidate && due.stored.record.column == now.column;
            let stored: BTreeMap<_, _> =
                inserted(due.iter().filter(of_column).map(|due| (due.stored.record.index, due.stored)));
            let change = match (stored.get(&now.index).map(|stored| (stored, &stored.record.value)), &now.value) {
                (_, Err(error)) if now.column == 0 => format!("now fails ({error})"),
                (None, _) | (Some((_, Err(_))), Err(_)) => continue,
                (Some((then, Ok(before))), Ok(value)) => {
                    let has_other_list = log.listed > 0 && (then.listed < log.listed || file.has_others());
                    // A score near 0, as R² may be, is no more exact than those on the other folds.
                    let size = stats::largest_magnitude(stored.values().filter_map(|it| it.record.value.as_ref().ok()));
                    if (value - before).abs() <= size * if has_other_list { SOLVER_TOLERANCE } else { ROUNDING } {
                        continue;
                    }
                    match columns.get(now.column) {
                        Some(column) => {
                            format!("scored {before} and now scores {value} by {}", column.scorer)
                        }
                        None => "now gives other predictions or scores".into(),
                    }
                }
                _ => "has a score that was defined and is not, or the reverse".into(),
            };
            return Err(file.refusal(format!(
                "a stored fit of `{}` {change}, so the code has changed, or the estimator is not deterministic and \
                 should say so",
                log.settings[now.candidate]
            )));
        }
        Ok(())
    }
}
