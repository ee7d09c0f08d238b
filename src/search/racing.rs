//! Dropping candidates, fold by fold, once they are shown to be worse than the leader.

use std::collections::{BTreeMap, BTreeSet};

use super::Trials;
use super::ranking::{ranked, rounding};
use super::selection::ensure_folds;
use crate::error::{Result, ensure};
use crate::metrics::Goal;
use crate::stats::CorrectedT;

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
        let (first, level) = (self.first_test(trials.folds()), self.level);
        ensure!(first >= 2, InvalidSetting, "first_folds = {first}, but a paired test needs at least 2; raise it");
        ensure!(level > 0.0 && level < 0.5, InvalidSetting, "level = {level} is not between 0 and 0.5; try 0.1");
        if trials.is_pooled() { Ok(()) } else { ensure_folds("racing", trials.folds(), first.saturating_add(1)) }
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
    #[cfg(feature = "models")]
    pub(super) fn challenge<P>(&self, trials: &mut dyn Trials<P>, entrants: &[usize], leader: usize) -> Result<()> {
        let (folds, to_beat) = (trials.folds(), trials.values(leader));
        let mut running = entrants.to_vec();
        let mut end = if trials.is_pooled() { folds } else { self.first_test(folds) };
        while end < folds && !running.is_empty() {
            trials.score(&running, end)?;
            running.retain(|&member| trials.failure(member).is_none());
            let is_beaten = |member: &mut usize| p_value(&trials.values(*member), &to_beat, trials.goal()) < self.level;
            let beaten: Vec<usize> = running.extract_if(.., is_beaten).collect();
            beaten.into_iter().for_each(|member| trials.dismiss(member));
            end = next_test(end, folds);
        }
        trials.score(&running, folds)
    }

    /// The leader, and those to drop.
    fn test<P>(&self, trials: &dyn Trials<P>, running: &[usize]) -> (usize, BTreeSet<usize>) {
        let values = |member: usize| trials.values(member);
        let ranks = ranked(running.iter().map(|&member| (member, values(member))), trials.goal());
        let (leader, to_beat) = (ranks[0].0, values(ranks[0].0));
        let worst_first = ranks.iter().rev().map(|&(member, _)| member);
        let beaten = worst_first.filter(|&member| p_value(&values(member), &to_beat, trials.goal()) < self.level);
        (leader, beaten.take(running.len() * MOST_DROPPED_PERCENT / 100).collect())
    }
}

/// Growing steps keep the number of tests, and of passes over the data, logarithmic.
fn next_test(last: usize, folds: usize) -> usize {
    folds.min(last + (last / 4).max(1))
}

/// One-sided, against the hypothesis that the candidate is as good as the leader.
fn p_value(candidate: &[f64], leader: &[f64], goal: Goal) -> f64 {
    // Halved, so that no difference overflows.
    let gaps: Vec<f64> = leader.iter().zip(candidate).map(|(lead, own)| goal.merit(lead / 2.0 - own / 2.0)).collect();
    let noise = rounding(candidate).max(rounding(leader)) / 2.0;
    match CorrectedT::new(&gaps, 0.0).filter(|test| test.mean > noise) {
        None => 1.0,
        // Scores that count rows often differ by one row twice running, which is no certainty.
        Some(test) if test.standard_error <= noise => 0.5f64.powf(gaps.len() as f64),
        Some(test) => test.p_value() / 2.0,
    }
}
