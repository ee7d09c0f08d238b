//! Successive halving: cheap trials for all, and dearer ones for those that do best.

use super::Dropped;
use super::ranking::ranked;
use super::run::Stage;
use crate::data::{Rows, Target};
use crate::error::{Result, ensure};
use crate::split::Splits;

const MAX_RUNGS: usize = 64;

/// A rung keeps at least this many, so that the last word is always had at full size.
pub(super) const FEWEST_KEPT: usize = 2;

/// The rungs of successive halving, for [`GridSearch::halving_with`](crate::GridSearch::halving_with).
///
/// Each rung cross-validates the candidates that are left on a share of the training rows or of the
/// budget, and keeps the best. The last rung has all of it, and only its scores are ranked. A rung
/// is left out if it would have under 10 training rows with weight, a budget under 1, or no more than
/// the rung before.
///
/// Candidates tied for first place all go on. So does one that fails on a small rung, as k-NN does
/// when `k` exceeds the rows; one that goes on by merit and then fails is replaced by the next best.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new(1..=8, |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy);
/// let tuned = search.halving_with(Halving::new().rungs(2).growth(2.0).keep(0.5)).fit(&foldwise::datasets::iris())?;
/// assert!(tuned.table().rows().iter().any(|row| row.dropped().is_some()));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Halving {
    rungs: usize,
    growth: f64,
    keep: f64,
}

impl Default for Halving {
    fn default() -> Self {
        Self::new()
    }
}

impl Halving {
    /// Three rungs, on a ninth, a third and all of the resource, each keeping 30% of its candidates.
    /// That is 30% of a full search's work, if work is proportional to the resource.
    pub fn new() -> Self {
        Self { rungs: 3, growth: 3.0, keep: 0.3 }
    }

    /// The number of rungs, the last included, from 2 to 64. More start smaller, and cost less.
    pub fn rungs(self, rungs: usize) -> Self {
        Self { rungs, ..self }
    }

    /// The factor, above 1, by which the rows or the budget grow from one rung to the next.
    #[doc(alias = "factor")]
    pub fn growth(self, growth: f64) -> Self {
        Self { growth, ..self }
    }

    /// The share of a rung's candidates that go on, above 0 and below 1.
    pub fn keep(self, keep: f64) -> Self {
        Self { keep, ..self }
    }

    /// Each rung's share of the resource, smallest first, without the last rung.
    pub(super) fn shares(&self) -> Result<Vec<f64>> {
        let Self { rungs, growth, keep } = *self;
        ensure!(
            (2..=MAX_RUNGS).contains(&rungs),
            InvalidSetting,
            "rungs = {rungs} is not between 2 and {MAX_RUNGS}; try 3"
        );
        ensure!(growth > 1.0 && growth.is_finite(), InvalidSetting, "growth = {growth} is not above 1; try 3");
        ensure!(keep > 0.0 && keep < 1.0, InvalidSetting, "keep = {keep} is not between 0 and 1; try 0.3");
        let mut shares: Vec<f64> =
            std::iter::successors(Some(1.0 / growth), |share| Some(share / growth)).take(rungs - 1).collect();
        shares.reverse();
        Ok(shares)
    }

    pub(super) fn rung(&self, splits: Splits, budget: Option<usize>, stage: String) -> Rung {
        Rung { splits, budget, stage, keep: self.keep }
    }
}

/// A round of halving before the last.
pub struct Rung {
    pub(super) splits: Splits,
    pub(super) budget: Option<usize>,
    /// Follows the word "dropped".
    stage: String,
    keep: f64,
}

/// Who is still in a search.
pub(super) struct Field {
    /// Ascending.
    pub(super) running: Vec<usize>,
    /// Ascending: those of `running` that earned their place on the latest rung that scored them.
    pub(super) on_merit: Vec<usize>,
    /// Those that a rung dropped, with the strongest last.
    pub(super) reserves: Vec<(usize, Dropped)>,
}

impl Field {
    pub(super) fn new(candidates: usize) -> Self {
        Self { running: (0..candidates).collect(), on_merit: Vec::new(), reserves: Vec::new() }
    }

    /// Scores those that are running on a rung, and drops the worst.
    pub(super) fn climb<X: Rows, Y: Target>(&mut self, rung: &Rung, stage: &mut Stage<'_, X, Y>) -> Result<()> {
        stage.run_until(&self.running, rung.splits.len())?;
        let values = |member: usize| stage.board.values_so_far(member);
        let scored = self.running.extract_if(.., |member| !stage.has_failed(*member));
        let ranks = ranked(scored.map(|member| (member, values(member))), stage.goal);
        let tied_for_first = ranks.partition_point(|&(_, rank)| rank == 1);
        let quota = (rung.keep * ranks.len() as f64).round() as usize;
        let (kept, cut) = ranks.split_at(quota.max(tied_for_first).max(FEWEST_KEPT).min(ranks.len()));

        let dropped = |member: usize| Dropped { stage: rung.stage.clone(), values: values(member) };
        self.reserves.extend(cut.iter().rev().map(|&(member, _)| (member, dropped(member))));
        self.on_merit.retain(|member| self.running.binary_search(member).is_ok());
        self.on_merit.extend(kept.iter().map(|&(member, _)| member));
        self.running.extend(kept.iter().map(|&(member, _)| member));
        self.on_merit.sort_unstable();
        self.running.sort_unstable();
        Ok(())
    }

    /// After the last rung, scores a reserve in place of each that earned its place and then failed.
    pub(super) fn replace_failures<X: Rows, Y: Target>(&mut self, stage: &mut Stage<'_, X, Y>) -> Result<()> {
        loop {
            let places = self.on_merit.iter().filter(|&&member| stage.has_failed(member)).count();
            let called = self.reserves.drain(self.reserves.len().saturating_sub(places)..);
            self.on_merit = called.map(|(member, _)| member).collect();
            if self.on_merit.is_empty() {
                return Ok(());
            }
            self.on_merit.sort_unstable();
            stage.run_until(&self.on_merit, stage.board.splits().len())?;
        }
    }
}
