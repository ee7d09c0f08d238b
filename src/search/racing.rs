//! Dropping candidates, fold by fold, once they are shown to be worse than the leader.

use std::collections::{BTreeMap, BTreeSet};

use super::Trials;
use crate::error::{Result, ensure};

/// A leader that was lucky on the first folds can beat every other candidate there, so one test
/// drops no more than this share of the field.
const MOST_DROPPED_PERCENT: usize = 70;

/// When a race drops a candidate, for [`GridSearch::racing_with`](crate::GridSearch::racing_with).
///
/// After the first folds, and again as more come in, each candidate's fold scores are compared with
/// the leader's by a one-sided paired t-test. Those shown to be worse are dropped, the worst first
/// and at most 70% of the field at a time. A candidate that ties with the leader stays. If its
/// differences are all equal, so that t is undefined, the sign test decides. If a leader fails on a
/// later fold, those that it beat return.
///
/// The test is a screen, not evidence to report: it is repeated, and it ignores the overlap of the
/// training sets. Where the splits go forward in time, the latest folds come first.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new([15, 1], |&k| KnnRegressor::new(k), KFold::new(10), Rmse);
/// let tuned = search.racing_with(Racing::new().first_folds(5).level(0.05)).fit(&foldwise::datasets::diabetes())?;
/// assert!(tuned.table().rows()[1].dropped().is_some());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Racing {
    first_folds: Option<usize>,
    level: f64,
}

impl Default for Racing {
    fn default() -> Self {
        Self::new()
    }
}

impl Racing {
    /// The first test comes after a fifth of the folds, and at least 2. The level is 0.2.
    pub fn new() -> Self {
        Self { first_folds: None, level: 0.2 }
    }

    /// Scores every candidate on this many folds, at least 2, before dropping any.
    pub fn first_folds(self, folds: usize) -> Self {
        Self { first_folds: Some(folds), ..self }
    }

    /// Drops a candidate whose one-sided p-value is below this, which is above 0 and below 0.5.
    /// Lower is more careful, and costs more fits.
    pub fn level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    fn first_test(&self, folds: usize) -> usize {
        self.first_folds.unwrap_or((folds / 5).max(2))
    }

    pub(super) fn check<P>(&self, trials: &dyn Trials<P>) -> Result<()> {
        let (folds, level) = (trials.folds(), self.level);
        let first = self.first_test(folds);
        ensure!(first >= 2, InvalidSetting, "first_folds = {first}, but a paired test needs at least 2; raise it");
        ensure!(level > 0.0 && level < 0.5, InvalidSetting, "level = {level} is not between 0 and 0.5; try 0.1");
        ensure!(
            trials.is_pooled() || folds > first,
            InvalidSetting,
            "racing needs at least {} folds, but the splitter gives {folds}; use more folds, or repeats",
            first.saturating_add(1)
        );
        Ok(())
    }

    /// Races the `entrants`. Those that are not dismissed fail, or finish every fold.
    pub(super) fn race<P>(&self, trials: &mut dyn Trials<P>, entrants: &[usize]) -> Result<()> {
        let folds = trials.folds();
        let mut running = entrants.to_vec();
        let mut beaten_by: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut end = if trials.is_pooled() { folds } else { self.first_test(folds) };
        loop {
            trials.score(&running, end)?;
            let failed: Vec<usize> = running.extract_if(.., |member| trials.failure(*member).is_some()).collect();
            let returning: Vec<usize> = failed.iter().filter_map(|leader| beaten_by.remove(leader)).flatten().collect();
            if !returning.is_empty() {
                running.extend(returning);
                running.sort_unstable();
                continue;
            }
            if end == folds || running.is_empty() {
                return Ok(());
            }
            let (leader, beaten) = self.test(trials, &running);
            beaten.iter().for_each(|&member| trials.dismiss(member));
            running.retain(|member| !beaten.contains(member));
            beaten_by.entry(leader).or_default().extend(beaten);
            end = if running.len() == 1 { folds } else { next_test(end, folds) };
        }
    }

    /// Races each of the `entrants` against a `leader` that has every fold.
    ///
    /// `spread` is the standard deviation of one fold's gap between good candidates, or 0 if it is not known.
    /// Two or three gaps cannot show it, so the t-test alone keeps a leader that was lucky on the first folds.
    #[cfg(feature = "models")]
    pub(super) fn challenge<P>(
        &self,
        trials: &mut dyn Trials<P>,
        entrants: &[usize],
        leader: usize,
        spread: f64,
    ) -> Result<()> {
        // In standard errors: gaps that the folds to come may well close. Below them are near copies of the
        // leader. Found by replaying searches on twelve real data sets, for the least regret at a given cost.
        const OPEN: std::ops::Range<f64> = 0.1..1.0;
        // A normal gap is beyond this with a probability below the level.
        let hopeless = (-2.0 * self.level.ln()).sqrt();

        let (folds, to_beat) = (trials.folds(), trials.values(leader));
        let first = if trials.is_pooled() { folds } else { self.first_test(folds) };
        let mut end = if spread > 0.0 && first < folds && self.first_folds.is_none() { first / 2 } else { first };
        let mut running = entrants.to_vec();
        while end < folds && !running.is_empty() {
            trials.score(&running, end)?;
            running.retain(|&member| trials.failure(member).is_none());
            let error = spread * (1.0 / end as f64 - 1.0 / folds as f64).sqrt();
            let is_beaten = |member: &mut usize| {
                let gaps = to_beat.iter().zip(trials.values(*member)).map(|(lead, own)| (lead - own) / end as f64);
                let behind = if error > 0.0 { trials.goal().merit(gaps.sum()) / error } else { 0.0 };
                behind > hopeless
                    || (end >= first && !OPEN.contains(&behind) && trials.p_value(*member, leader) < self.level)
            };
            let beaten: Vec<usize> = running.extract_if(.., is_beaten).collect();
            beaten.into_iter().for_each(|member| trials.dismiss(member));
            end = next_test(end, folds).max(first);
        }
        trials.score(&running, folds)
    }

    /// The leader, and those to drop.
    fn test<P>(&self, trials: &dyn Trials<P>, running: &[usize]) -> (usize, BTreeSet<usize>) {
        let ranks = trials.ranks(running);
        let (leader, _) = ranks[0];
        let worst_first = ranks.iter().rev().map(|&(member, _)| member);
        let beaten = worst_first.filter(|&member| trials.p_value(member, leader) < self.level);
        (leader, beaten.take(running.len() * MOST_DROPPED_PERCENT / 100).collect())
    }
}

/// Growing steps keep the number of tests, and of passes over the data, logarithmic.
fn next_test(last: usize, folds: usize) -> usize {
    folds.min(last + (last / 4).max(1))
}
